//! Puts a metadata tree into an IR module.

use smallvec::SmallVec;

use super::tree::Placeholder;
use super::{Metadata, Node, Symbol};
use crate::dxil::analysis::Analysis;
use crate::info::{Entry, names};
use crate::ir::{ConstantKind, FastMap, FunctionId, MetadataId, Module, Type, Value};
use crate::{Error, Result};

pub(crate) fn functions_by_name(module: &Module) -> FastMap<&[u8], FunctionId> {
    module.functions.ids().map(|id| (module.function_name(id), id)).collect()
}

pub(super) fn emit(module: &mut Module, metadata: &Metadata, analysis: &Analysis) -> Result<()> {
    let declared = functions_by_name(module);
    let named = analysis.info.entries.iter().flat_map(Entry::function_names);
    let mut functions =
        FastMap::from_iter(named.filter_map(|name| Some((name, *declared.get(name.as_bytes())?))));
    // Outside libraries an entry's name need not be its function's.
    let entries = analysis.info.entries.iter().zip(&analysis.entry_functions);
    functions.extend(entries.filter_map(|(entry, id)| Some((&entry.name, (*id)?))));

    for optional in [names::VALIDATOR_VERSION, names::RESOURCES, names::VIEW_ID_STATE] {
        if metadata.named().all(|(name, _)| name != optional) {
            module.remove_named_metadata(optional);
        }
    }
    let symbol = |module: &mut Module, symbol: &Symbol| {
        let value = match symbol {
            Symbol::Function(name) => match functions.get(name) {
                Some(&function) => Value::Function(function),
                None => return Err(Error::invalid(format!("the module has no function {name:?}"))),
            },
            Symbol::Resource(index) => match analysis.symbols.get(*index) {
                Some(&Some(symbol)) => symbol,
                _ => placeholder(module, metadata.placeholders[*index]),
            },
        };
        Ok(module.intern_metadata_value(value))
    };
    Emitter { module, symbol }.all(metadata)
}

pub(super) struct Emitter<'a, F> {
    pub(super) module: &'a mut Module,
    /// Returns the operand that stands for a symbol.
    pub(super) symbol: F,
}

impl<E, F: FnMut(&mut Module, &Symbol) -> Result<MetadataId, E>> Emitter<'_, F> {
    pub(super) fn all(mut self, metadata: &Metadata) -> Result<(), E> {
        for (name, nodes) in metadata.named() {
            let nodes: SmallVec<[_; 4]> = self.list(nodes)?.into_iter().flatten().collect();
            self.module.set_named_metadata(name, &nodes);
        }
        Ok(())
    }

    fn list(&mut self, nodes: &[Node]) -> Result<SmallVec<[Option<MetadataId>; 16]>, E> {
        let mut list = SmallVec::with_capacity(nodes.len());
        for node in nodes {
            list.push(self.node(node)?);
        }
        Ok(list)
    }

    fn node(&mut self, node: &Node) -> Result<Option<MetadataId>, E> {
        let value = match node {
            Node::Null => return Ok(None),
            Node::String(text) => return Ok(Some(self.module.intern_metadata_string(text))),
            Node::Tuple(operands) => {
                let operands = self.list(operands)?;
                return Ok(Some(self.module.intern_metadata_tuple(&operands)));
            }
            Node::Bool(value) => self.module.intern_integer(1, (*value).into()),
            Node::I8(value) => self.module.intern_integer(8, (*value).into()),
            Node::I32(value) => self.module.intern_integer(32, (*value).into()),
            Node::I64(value) => self.module.intern_integer(64, *value),
            Node::F32(value) => {
                let ty = self.module.intern_type(Type::Float);
                self.module.intern_constant(ty, ConstantKind::Float(value.to_bits().into()))
            }
            Node::Bytes(bytes) => self.array(8, bytes),
            Node::Words(words) => self.array(32, words),
            Node::Symbol(symbol) => return (self.symbol)(self.module, symbol).map(Some),
        };
        Ok(Some(self.module.intern_metadata_value(value)))
    }

    fn array(&mut self, bits: u32, numbers: &[impl Copy + Into<u64>]) -> Value {
        let element = self.module.intern_type(Type::Integer(bits));
        let ty = self.module.intern_type(Type::Array { element, length: numbers.len() as u64 });
        let data = self.module.add_list(numbers.iter().map(|&number| number.into()));
        self.module.intern_constant(ty, ConstantKind::Data(data))
    }
}

pub(super) fn placeholder(module: &mut Module, placeholder: Placeholder) -> Value {
    let scalar = module.intern_type(match (placeholder.is_float, placeholder.bits) {
        (true, 16) => Type::Half,
        (true, 32) => Type::Float,
        (true, _) => Type::Double,
        (false, bits) => Type::Integer(bits),
    });
    let element = match placeholder.components {
        1 => scalar,
        length => module.intern_type(Type::Vector { element: scalar, length }),
    };
    let (name, fields) = (module.add_text(placeholder.struct_name()), module.add_list([element]));
    let pointee = module.intern_type(Type::Struct { name: Some(name), packed: false, fields });
    let pointer = module.intern_type(Type::Pointer { pointee, address_space: 0 });
    module.intern_constant(pointer, ConstantKind::Undef)
}
