//! Writes a module's debug information as LLVM's nodes and calls, in the form that DXC gives them.
//!
//! It runs after the last pass, and after the code has been written without it. `scopes` gives
//! instructions their locations, `values` adds the calls that say what variables hold, and `types`
//! and `globals` describe the rest.

mod globals;
mod scopes;
mod types;
mod values;

use std::sync::Arc;

use crate::ir::debug::{SourceTypeId, Tables};
use crate::ir::text::DebugField::{self, Node, Number, Text};
use crate::ir::{FastMap, FastSet, MetadataId, Module};
use crate::support::limits::debug::ASSIGNMENTS;
use crate::{Result, SourceMap, Span};

const LANGUAGE_C_PLUS_PLUS: u64 = 4;
const FULL_DEBUG: u64 = 1;
/// What a linker does if two modules disagree on a flag.
const WARNING: u64 = 2;
const MODULE_FLAGS: [(&str, u64); 2] = [("Dwarf Version", 4), ("Debug Info Version", 3)];
/// LLVM refuses a file without a name, and SPIR-V need not name any.
const UNNAMED: &str = "<source>";
const PRODUCER: &str = concat!("dxpack ", env!("CARGO_PKG_VERSION"));

/// What a debugger needs besides the code: the sources, and how they were compiled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DebugInfo {
    /// What the code's spans refer to. Its first file is the main one.
    pub sources: Arc<SourceMap>,
    /// Each macro of the command line, as `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The compiler's arguments, without the names of its input and outputs.
    pub arguments: Vec<String>,
}

impl DebugInfo {
    /// With no defines and no arguments.
    pub fn new(sources: impl Into<Arc<SourceMap>>) -> Self {
        Self { sources: sources.into(), defines: Vec::new(), arguments: Vec::new() }
    }

    /// The path and the text of each file that is embedded, the main one first.
    pub(super) fn files(&self) -> Vec<(&str, &str)> {
        let mut seen = FastSet::default();
        let files = self.sources.files().enumerate().filter(|&(position, (path, text))| {
            // Text that no file holds, such as the predefined macros, has a name in brackets. Blank
            // lines stand for a file that SPIR-V only names, which a debugger must ask for.
            let is_placeholder = text.len() > 1 && text.bytes().all(|byte| byte == b'\n');
            (position == 0 || !path.starts_with('<')) && !is_placeholder && seen.insert(path)
        });
        files.map(|(_, file)| file).collect()
    }

    pub(crate) fn write(&self, module: &mut Module) -> Result<()> {
        let tables = module.debug.take().unwrap_or_default();
        ASSIGNMENTS.check(tables.assignments.len()).map_err(|error| {
            error.with_help("compile without debug information, or unroll fewer loops")
        })?;
        let main_path = self.sources.files().next().map_or(UNNAMED, |(path, _)| path);
        let mut writer = Writer::new(module, &tables, &self.sources, main_path);
        for function in writer.module.functions.ids() {
            if writer.module.entry_block(function).is_some() {
                writer.locate_instructions(function);
                writer.describe_values(function)?;
            }
        }
        let unit = writer.compile_unit();

        let mut flags = Vec::from_iter(
            module.named_metadata("llvm.module.flags").into_iter().flatten().flatten().copied(),
        );
        for (key, value) in MODULE_FLAGS {
            let [behaviour, value] = [WARNING, value].map(|number| {
                let number = module.intern_integer(32, number);
                Some(module.intern_metadata_value(number))
            });
            let key = Some(module.intern_metadata_string(key));
            flags.push(module.intern_metadata_tuple(&[behaviour, key, value]));
        }
        let files = self.files().into_iter();
        let contents = Vec::from_iter(files.map(|(path, text)| strings(module, &[path, text])));
        let [defines, arguments] =
            [&self.defines, &self.arguments].map(|list| strings(module, list));
        let main = strings(module, &[main_path]);
        module.set_named_metadata("llvm.dbg.cu", &[unit]);
        module.set_named_metadata("llvm.module.flags", &flags);
        module.set_named_metadata("dx.source.contents", &contents);
        module.set_named_metadata("dx.source.defines", &[defines]);
        module.set_named_metadata("dx.source.mainFileName", &[main]);
        module.set_named_metadata("dx.source.args", &[arguments]);
        Ok(())
    }
}

fn strings(module: &mut Module, texts: &[impl AsRef<str>]) -> MetadataId {
    let operands = texts.iter().map(|text| Some(module.intern_metadata_string(text.as_ref())));
    let operands = Vec::from_iter(operands);
    module.intern_metadata_tuple(&operands)
}

struct Writer<'a> {
    module: &'a mut Module,
    tables: &'a Tables,
    sources: &'a SourceMap,
    main_path: &'a str,
    files: FastMap<&'a str, MetadataId>,
    types: FastMap<SourceTypeId, MetadataId>,
    scalars: FastMap<crate::info::ScalarType, MetadataId>,
    enums: Vec<Option<MetadataId>>,
    scopes: scopes::Scopes,
    values: values::Nodes,
}

impl<'a> Writer<'a> {
    fn new(
        module: &'a mut Module,
        tables: &'a Tables,
        sources: &'a SourceMap,
        main_path: &'a str,
    ) -> Self {
        let (files, types, scalars, enums, scopes, values) = Default::default();
        Self { module, tables, sources, main_path, files, types, scalars, enums, scopes, values }
    }

    fn file(&mut self, path: &'a str) -> MetadataId {
        let (module, path) = (&mut *self.module, if path.is_empty() { UNNAMED } else { path });
        let add = || module.add_debug_node("DIFile", &[("filename", Text(path.as_bytes()))]);
        *self.files.entry(path).or_insert_with(add)
    }

    /// The file and the line of a declaration. One without a span is at line 0 of the main file.
    fn place(&mut self, declaration: Span) -> (MetadataId, DebugField<'static>) {
        let (path, line) = self.sources.line(declaration).unwrap_or((self.main_path, 0));
        (self.file(path), Number(line.into()))
    }

    fn list(&mut self, nodes: &[Option<MetadataId>]) -> DebugField<'static> {
        Node(Some(self.module.intern_metadata_tuple(nodes)))
    }

    /// A handle for a node that its own operands refer to. [`define`](Self::define) completes it.
    fn reserve(&mut self) -> MetadataId {
        self.module.add(crate::ir::Metadata::String(crate::ir::Text::EMPTY))
    }

    fn define(&mut self, reserved: MetadataId, like: MetadataId) -> MetadataId {
        self.module[reserved] = self.module[like];
        reserved
    }

    fn compile_unit(&mut self) -> MetadataId {
        let unit = self.reserve();
        let globals = self.globals(unit);
        let subprograms = std::mem::take(&mut self.scopes.subprograms);
        let enums = std::mem::take(&mut self.enums);
        let fields = [
            ("language", Number(LANGUAGE_C_PLUS_PLUS)),
            ("file", Node(Some(self.file(self.main_path)))),
            ("producer", Text(PRODUCER.as_bytes())),
            ("emissionKind", Number(FULL_DEBUG)),
            ("enums", self.list(&enums)),
            ("subprograms", self.list(&subprograms)),
            ("globals", if globals.is_empty() { Node(None) } else { self.list(&globals) }),
        ];
        let node = self.module.add_distinct_debug_node("DICompileUnit", &fields);
        self.define(unit, node)
    }
}
