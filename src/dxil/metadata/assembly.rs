//! Metadata as LLVM 3.7 assembly: it is put into a module of its own, and that is printed.

use std::convert::Infallible;
use std::fmt;

use super::emit::{Emitter, placeholder};
use super::{Metadata, Symbol};
use crate::ir::text::Printer;
use crate::ir::{self, FastMap, List, Module, Type, Value};

impl Metadata {
    /// The text to append to a module's assembly, with nodes numbered from `first_node`.
    ///
    /// `spell` returns a symbol with its type, such as `void (%Payload*)* @miss`. Where it returns
    /// `None`, a function is taken to be `void ()`, and a resource becomes an undefined pointer
    /// to a struct that the text defines.
    pub fn to_assembly(
        &self,
        first_node: u32,
        spell: impl Fn(&Symbol) -> Option<String>,
    ) -> String {
        let mut module = Module::empty();
        let (mut spelled, mut functions) = (FastMap::default(), FastMap::default());
        let symbol = |module: &mut Module, symbol: &Symbol| {
            let value = match (spell(symbol), symbol) {
                (Some(text), _) => {
                    let id = *spelled.entry(text).or_insert_with_key(|text| {
                        let text = module.add_text(text);
                        module.add(ir::Metadata::String(text))
                    });
                    return Ok::<_, Infallible>(id);
                }
                (None, Symbol::Function(name)) => {
                    *functions.entry(name.clone()).or_insert_with(|| declare(module, name))
                }
                (None, Symbol::Resource(index)) => placeholder(module, self.placeholders[*index]),
            };
            Ok(module.intern_metadata_value(value))
        };
        let Ok(()) = Emitter { module: &mut module, symbol }.all(self);
        Printer::new(&module).metadata_alone(first_node, spelled.into_values().collect())
    }
}

fn declare(module: &mut Module, name: &str) -> Value {
    let result = module.intern_type(Type::Void);
    let ty =
        module.intern_type(Type::Function { result, parameters: List::EMPTY, variadic: false });
    Value::Function(module.add_function(name, ty))
}

impl fmt::Display for Metadata {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_assembly(0, |_| None))
    }
}
