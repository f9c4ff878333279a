//! What a PSV0 part holds that its writer would pass over in silence.

use std::collections::HashSet;

use super::{Psv, RecordSize};
use crate::info::{ScalarSet, SemanticKind};
use crate::support::wire::index;
use crate::{Error, Result};

impl<'a> Psv<'a> {
    /// Refuses dependencies that the register counts leave no room for.
    pub(crate) fn check_dependencies(&self) -> Result<()> {
        let size = |set: &ScalarSet| set.iter().count();
        let tables = self.dependencies.streams.iter().chain([&self.dependencies.patch_constants]);
        let given: usize =
            tables.flat_map(|table| table.inputs.iter().chain([&table.view_id])).map(size).sum();
        let mut stored = 0;
        for (shape, inputs, outputs) in self.shapes().filter(|_| self.has(RecordSize::Signatures)) {
            let table = self.dependencies.table(shape);
            let view_id = (self.uses_view_id && shape.has_view_id()).then_some(table.view_id);
            let scalars = table.rows(inputs).chain(view_id).flat_map(ScalarSet::iter);
            stored += scalars.filter(|&scalar| scalar < outputs).count();
        }
        match stored == given {
            true => Ok(()),
            false => Err(Error::invalid("dependencies name scalars that the part has no room for")
                .with_help("raise input_registers or output_registers, or set uses_view_id")),
        }
    }

    /// Takes over what Microsoft's validator leaves to the writer: the arrangement of the
    /// string and index tables, and the names of system values.
    pub(crate) fn arrange_like(&mut self, other: &Psv<'a>) {
        self.kept.tables.clone_from(&other.kept.tables);
        let own = self.inputs.iter_mut().chain(&mut self.outputs).chain(&mut self.patch_constants);
        for (own, other) in own.zip(other.elements()) {
            if own.kind != SemanticKind::Arbitrary && own.kind == other.kind {
                own.semantic.clone_from(&other.semantic);
            }
        }
    }

    /// The validator demands that the string table ends in zeros, at a whole word.
    pub(crate) fn has_unpadded_strings(&self) -> bool {
        self.kept.tables.as_ref().is_some_and(|[strings, _]| {
            !strings.table.len().is_multiple_of(4)
                || strings.table.last().is_some_and(|&byte| byte != 0)
        })
    }

    /// Names a string or a semantic index that nothing refers to, which the validator refuses.
    pub(crate) fn unused_table_item(&self) -> Option<String> {
        let [strings, indices] = self.kept.tables.as_ref()?;
        let size = strings.table.len();
        let used: HashSet<_> = strings.offsets.iter().map(|&offset| index(offset)).collect();
        let mut offset = 0;
        for name in strings.table.split_inclusive(|&byte| byte == 0) {
            let is_padding = name == [0] && (offset == 0 || offset + 4 > size);
            if !is_padding && !used.contains(&offset) {
                return Some(format!(
                    "nothing uses the name at offset {offset} of the string table"
                ));
            }
            offset += name.len();
        }
        let runs = indices.offsets.iter().zip(self.elements());
        let used: HashSet<_> = runs
            .flat_map(|(&start, element)| (index(start)..).take(element.indices.len()))
            .collect();
        let unused = (0..indices.table.len() / 4).find(|word| !used.contains(word))?;
        Some(format!("nothing uses word {unused} of the table of semantic indices"))
    }
}
