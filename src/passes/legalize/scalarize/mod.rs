//! Takes vectors, matrices and structs apart, once a linked shader's calls are inlined.
//!
//! Libraries pass them whole, and a shader may have only scalars and flat arrays of scalars. The
//! builder writes scalars from the start, so only the linker needs this. `values` turns each
//! instruction into one for every scalar, and `memory` gives each variable flat arrays.

mod memory;
mod values;

use crate::Result;
use crate::ir::{FunctionId, Module, Type, TypeId};
use crate::passes::optimize::dce::remove_dead_code;
use crate::support::limits::LINKED_SCALARS;

/// `functions` are all that can run.
pub(crate) fn scalarize(module: &mut Module, functions: &[FunctionId]) -> Result<()> {
    let mut memory = memory::Memory::new(module, functions);
    for &function in functions {
        values::scalarize_values(module, function, &mut memory)?;
        remove_dead_code(module, function);
    }
    Ok(())
}

/// A library keeps its vectors, so only two kinds of variable become flat arrays: group-shared
/// memory that is cast, which older validators refuse, and a struct that holds an array of arrays,
/// which no variable may be once the struct is split.
pub(crate) fn flatten_for_library(module: &mut Module, functions: &[FunctionId]) -> Result<()> {
    let mut memory = memory::Memory::new(module, functions);
    if memory.keep_for_library(module) {
        for &function in functions {
            values::scalarize_accesses(module, function, &mut memory)?;
            remove_dead_code(module, function);
        }
    }
    Ok(())
}

/// Whether values of this type are taken apart. DXIL's own structs are not.
fn is_compound(module: &Module, ty: TypeId) -> bool {
    matches!(module[ty], Type::Vector { .. } | Type::Array { .. } | Type::Struct { .. })
        && !module.is_dx_struct(ty)
}

/// One of the scalars that a type holds.
struct Leaf {
    ty: TypeId,
    /// The member to take at each level.
    path: Vec<u64>,
}

/// In the order of memory.
fn leaves_of(module: &Module, ty: TypeId) -> Result<Vec<Leaf>> {
    let (mut leaves, mut pending) = (Vec::new(), vec![Leaf { ty, path: Vec::new() }]);
    let mut visited = 0u64;
    while let Some(Leaf { ty, path }) = pending.pop() {
        let Some(count) = module.member_count(ty).filter(|_| is_compound(module, ty)) else {
            leaves.push(Leaf { ty, path });
            continue;
        };
        visited = visited.saturating_add(count);
        LINKED_SCALARS.check(visited)?;
        let members = (0..count).rev().filter_map(|index| {
            Some(Leaf { ty: module.member_type(ty, index)?, path: [&path[..], &[index]].concat() })
        });
        pending.extend(members);
    }
    Ok(leaves)
}
