//! Removes the resources that no code makes a handle to, and renumbers the ranges of the rest.

use crate::dxil::analysis::Analysis;
use crate::ir::ops::{DxOp, Operand};
use crate::ir::{FastMap, FastSet, FunctionId, Module, Op, Value};
use crate::support::code::Coded;

/// How code names a resource outside libraries. A class is its code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name {
    Range { class: u64, id: u64 },
    Binding { class: u64, space: u64, register: u64 },
}

/// `functions` are all that stay, and `symbols` all that they reach.
pub(crate) fn remove_unused_resources(
    module: &mut Module,
    analysis: &mut Analysis,
    functions: &[FunctionId],
    symbols: &FastSet<Value>,
) -> Option<()> {
    let (mut names, mut by_range) = (FastSet::default(), Vec::new());
    let code = functions.iter().flat_map(|&function| module.body(function));
    // A name that is no constant could be any resource, so then all stay.
    for call in code.filter_map(|id| module.dx_call(id)) {
        if call.op == DxOp::CreateHandle {
            let (class, id) =
                (call.integer(Operand::ResourceClass)?, call.integer(Operand::RangeId)?);
            names.insert(Name::Range { class, id });
            by_range.push((call.id, Name::Range { class, id }));
        } else if call.op == DxOp::CreateHandleFromBinding {
            let field = |index| module.integer_member(call.operand(Operand::Binding)?, index);
            names.insert(Name::Binding { class: field(3)?, space: field(2)?, register: field(0)? });
        }
    }

    let (mut old_counts, mut new_counts) = (FastMap::default(), FastMap::default());
    let mut new_ids = FastMap::default();
    let old_symbols = std::mem::take(&mut analysis.symbols);
    for (index, resource) in std::mem::take(&mut analysis.info.resources).into_iter().enumerate() {
        let class = u64::from(resource.class.to_code());
        let next_id = |counts: &mut FastMap<u64, u64>| {
            *counts.entry(class).and_modify(|id| *id += 1).or_default()
        };
        let range = Name::Range { class, id: next_id(&mut old_counts) };
        let (space, register) = (resource.binding.space.into(), resource.binding.register.into());
        let symbol = old_symbols.get(index).copied().flatten();
        // From shader model 6.6 a library's metadata casts the global to its HLSL type.
        let global = symbol.map(|symbol| match module.operation(symbol) {
            Some((Op::Cast(_), &[global])) => global,
            _ => symbol,
        });
        if names.contains(&range)
            || names.contains(&Name::Binding { class, space, register })
            || global.is_some_and(|global| symbols.contains(&global))
        {
            new_ids.insert(range, next_id(&mut new_counts));
            analysis.info.resources.push(resource);
            analysis.symbols.push(symbol);
        }
    }

    // A call's operands start with its callee and its opcode.
    let position = 2 + DxOp::CreateHandle.definition().position(Operand::RangeId)?;
    for (call, range) in by_range {
        if let Some(&id) = new_ids.get(&range) {
            module.operands_mut(call)[position] = module.intern_integer(32, id);
        }
    }
    Some(())
}
