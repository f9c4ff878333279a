//! The variables that are declared outside functions.

use super::Writer;
use super::types::TAG_MEMBER;
use crate::ir::text::DebugField::{Node, Number, Text};
use crate::ir::{FastMap, MetadataId, Value};

impl Writer<'_> {
    /// One that is split over several of the module's globals is listed whole, and then each part is.
    pub(super) fn globals(&mut self, unit: MetadataId) -> Vec<Option<MetadataId>> {
        let by_name = self.module.globals.iter().map(|(id, global)| {
            (self.module.text(global.symbol.name).into_owned(), Value::Global(id))
        });
        let (by_name, mut nodes) = (FastMap::from_iter(by_name), Vec::new());
        for global in &self.tables.globals {
            let (whole, (file, line)) = (self.ty(global.ty), self.place(global.declaration));
            let is_split = global.symbols.len() > 1;
            let own = global.symbols.first().filter(|_| !is_split).map(|(symbol, _)| symbol);
            let mut entries = vec![(global.name.clone(), whole, own, global.is_static)];
            for (position, (symbol, piece)) in global.symbols.iter().enumerate() {
                if is_split && by_name.contains_key(symbol) {
                    let name = format!("{}.{position}", global.name);
                    let fields = [
                        ("tag", Number(TAG_MEMBER)),
                        ("name", Text(name.as_bytes())),
                        ("baseType", Node(Some(whole))),
                        ("size", Number(piece.bits)),
                        ("offset", Number(piece.offset)),
                    ];
                    let member = self.module.add_debug_node("DIDerivedType", &fields);
                    entries.push((name, member, Some(symbol), false));
                }
            }
            for (name, ty, symbol, is_static) in entries {
                let address = symbol.and_then(|symbol| by_name.get(symbol));
                let address = address.map(|&address| self.module.intern_metadata_value(address));
                let linkage_name = symbol.filter(|&it| *it != name).map_or("", String::as_str);
                let fields = [
                    ("name", Text(name.as_bytes())),
                    ("linkageName", Text(linkage_name.as_bytes())),
                    ("scope", Node(Some(unit))),
                    ("file", Node(Some(file))),
                    ("line", line),
                    ("type", Node(Some(ty))),
                    ("isLocal", Number(is_static.into())),
                    ("isDefinition", Number(1)),
                    ("variable", Node(address)),
                ];
                nodes.push(Some(self.module.add_debug_node("DIGlobalVariable", &fields)));
            }
        }
        nodes
    }
}
