//! The records that declare globals and functions, and the tables of names.

use super::abbreviations::{self, GlobalFields};
use super::{Fields, Writer};
use crate::Result;
use crate::ir::codes::{block, explicit_type, module as code, symbol};
use crate::ir::{FastMap, Function, Global, GlobalSymbol, Text};
use crate::support::code::Coded;

/// The numbers of the sections, from 1.
type Sections = FastMap<Text, u64>;

/// A global's record ends after this many fields if the others are all zero.
const PLAIN_GLOBAL_FIELDS: usize = 6;

/// A record's code, the number of a value or a block, and its name.
pub(super) type Name = (u64, u64, Text);

impl<'m> Writer<'m> {
    /// In the order of their numbers.
    fn symbols(&self) -> impl Iterator<Item = &'m GlobalSymbol> + use<'m> {
        let globals = self.module.globals.iter().map(|(_, global)| &global.symbol);
        globals.chain(self.module.functions.iter().map(|(_, function)| &function.symbol))
    }

    pub(super) fn write_symbols(&mut self) -> Result<()> {
        let module = self.module;
        for (_, comdat) in module.comdats.iter() {
            let leading = [comdat.selection.into(), comdat.name.len() as u64];
            self.write_text(code::COMDAT, &leading, &module[comdat.name])?;
        }
        for (code, text) in [(code::TRIPLE, module.triple), (code::DATA_LAYOUT, module.data_layout)]
        {
            if !text.is_empty() {
                self.write_text(code, &[], &module[text])?;
            }
        }
        let mut sections = Sections::default();
        for section in self.symbols().map(|symbol| symbol.section) {
            if !section.is_empty() && !sections.contains_key(&section) {
                sections.insert(section, sections.len() as u64 + 1);
                self.write_text(code::SECTION_NAME, &[], &module[section])?;
            }
        }
        let global_types =
            module.globals.iter().filter_map(|(_, global)| self.types.get(global.ty));
        if let Some(ty) = global_types.max() {
            let alignment = self.symbols().map(|symbol| symbol.alignment.0).max();
            self.stream.define(abbreviations::of_globals(&GlobalFields {
                ty,
                alignment: alignment.unwrap_or(0).into(),
                section: sections.len() as u64,
            }));
        }
        for (_, global) in module.globals.iter() {
            self.write(|writer, fields| writer.global_record(global, &sections, fields))?;
        }
        for (_, function) in module.functions.iter() {
            self.write(|writer, fields| writer.function_record(function, &sections, fields))?;
        }
        Ok(())
    }

    fn global_record(
        &self,
        global: &Global,
        sections: &Sections,
        fields: &mut Fields,
    ) -> Result<u64> {
        let symbol = &global.symbol;
        let initializer = global.initializer.map(|value| self.value_number(value)).transpose()?;
        let address_space = u64::from(global.address_space) << 2;
        fields.extend([
            self.type_number(global.ty)?,
            address_space | explicit_type::GLOBAL | u64::from(global.is_constant),
            initializer.map_or(0, |number| number + 1),
            symbol.linkage.to_code().into(),
        ]);
        fields.extend(placement(symbol, sections));
        fields.extend([
            u64::from(global.thread_local_mode),
            symbol.unnamed_address.into(),
            global.externally_initialized.into(),
        ]);
        fields.extend(linking(symbol));
        if fields[PLAIN_GLOBAL_FIELDS..].iter().all(|&field| field == 0) {
            fields.truncate(PLAIN_GLOBAL_FIELDS);
        }
        Ok(code::GLOBAL)
    }

    fn function_record(
        &self,
        function: &Function,
        sections: &Sections,
        fields: &mut Fields,
    ) -> Result<u64> {
        let symbol = &function.symbol;
        let [collector, prologue, prefix, personality] = [0; 4];
        fields.extend([
            self.type_number(function.ty)?,
            function.calling_convention.into(),
            (!function.is_definition).into(),
            symbol.linkage.to_code().into(),
            self.attribute_list_number(function.attributes),
        ]);
        fields.extend(placement(symbol, sections));
        fields.extend([collector, symbol.unnamed_address.into(), prologue]);
        fields.extend(linking(symbol));
        fields.extend([prefix, personality]);
        Ok(code::FUNCTION)
    }

    pub(super) fn write_symbol_names(&mut self) -> Result<()> {
        self.write_names(
            (0..).zip(self.symbols()).map(|(number, named)| (symbol::VALUE, number, named.name)),
        )
    }

    /// Passes over empty names.
    pub(super) fn write_names(&mut self, names: impl IntoIterator<Item = Name>) -> Result<()> {
        let mut names: Vec<_> = names.into_iter().filter(|(_, _, name)| !name.is_empty()).collect();
        if names.is_empty() {
            return Ok(());
        }
        names.sort_by_key(|&(_, _, name)| &self.module[name]);
        self.stream.enter(block::SYMBOL_TABLE);
        for (code, number, name) in names {
            self.write_text(code, &[number], &self.module[name])?;
        }
        self.stream.leave()
    }
}

fn placement(symbol: &GlobalSymbol, sections: &Sections) -> [u64; 3] {
    let section = sections.get(&symbol.section).copied().unwrap_or(0);
    [symbol.alignment.0.into(), section, symbol.visibility.into()]
}

fn linking(symbol: &GlobalSymbol) -> [u64; 2] {
    [symbol.dll_storage.into(), symbol.comdat.map_or(0, |comdat| comdat.index() as u64 + 1)]
}
