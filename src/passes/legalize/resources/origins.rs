//! Follows a handle back to the resource that it was created for.

use crate::dxil::analysis::Analysis;
use crate::ir::ops::{DxOp, Operand};
use crate::ir::{FastMap, Module, Op, Value};
use crate::support::code::Coded;
use crate::support::wire::index;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    /// A position among the module's resources.
    Resource(usize),
    /// The handle before any annotation: one from the heap, a parameter, or one that is unknown.
    Other(Value),
}

pub(super) struct Origins {
    /// For the code of each class, the resource that each range ID names.
    by_range: [Vec<usize>; 4],
    /// By first register, space and class.
    by_binding: FastMap<[u64; 3], usize>,
    by_variable: FastMap<Value, usize>,
}

impl Origins {
    pub(super) fn new(module: &Module, analysis: &Analysis) -> Self {
        let (by_range, by_binding, by_variable) = Default::default();
        let mut origins = Self { by_range, by_binding, by_variable };
        for (position, resource) in analysis.info.resources.iter().enumerate() {
            let (class, binding) = (resource.class.to_code(), resource.binding);
            origins.by_range[index(class)].push(position);
            if binding.is_assigned() {
                let key = [binding.register, binding.space, class].map(u64::from);
                origins.by_binding.insert(key, position);
            }
            let symbol = analysis.symbols.get(position).copied().flatten();
            let variable = symbol.and_then(|symbol| variable_of(module, symbol));
            origins.by_variable.extend(variable.map(|variable| (variable, position)));
        }
        origins
    }

    pub(super) fn of(&self, module: &Module, handle: Value) -> Origin {
        let annotation = module.dx_call_of(handle).filter(|call| call.op == DxOp::AnnotateHandle);
        let created = annotation.and_then(|call| call.operand(Operand::Handle)).unwrap_or(handle);
        self.resource(module, created).map_or(Origin::Other(created), Origin::Resource)
    }

    fn resource(&self, module: &Module, created: Value) -> Option<usize> {
        let call = module.dx_call_of(created)?;
        let found = match call.op {
            DxOp::CreateHandle => {
                let ranges = self.by_range.get(index(call.integer(Operand::ResourceClass)?))?;
                ranges.get(index(call.integer(Operand::RangeId)?))
            }
            DxOp::CreateHandleFromBinding => {
                let field = |at| module.integer_member(call.operand(Operand::Binding)?, at);
                self.by_binding.get(&[field(0)?, field(2)?, field(3)?])
            }
            DxOp::CreateHandleForLib => match module.operation(call.operand(Operand::Resource)?)? {
                (Op::Load(_), &[pointer]) => self.by_variable.get(&variable_of(module, pointer)?),
                _ => None,
            },
            _ => None,
        };
        found.copied()
    }
}

/// The global that a pointer is an element or a cast of. From shader model 6.6 a library's
/// metadata casts the global to its HLSL type.
pub(super) fn variable_of(module: &Module, pointer: Value) -> Option<Value> {
    let base = match module.operation(pointer) {
        Some((Op::Cast(_) | Op::GetElementPtr { .. }, &[base, ..])) => base,
        _ => pointer,
    };
    matches!(base, Value::Global(_)).then_some(base)
}
