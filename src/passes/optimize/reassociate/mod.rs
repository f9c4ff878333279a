//! Reorders `fast` sums and products, and the `or`s of bit-fields, where that saves instructions.
//!
//! A tree of arithmetic whose inner results have no other use is read as a sum of products. `sums`
//! writes that again with constants joined and common factors taken out, and the tree is replaced
//! if the result is shorter. `bit_fields` does the same for `or`s.
//! `products` then orders factors so that products can share their start.
//!
//! It reads `use_count`, so dead code elimination comes right before it.

mod bit_fields;
mod products;
mod sums;

use super::dce::remove_dead_code;
use crate::ir::{
    BinaryOp, FastSet, FunctionId, InstructionId, MathFlags, Module, Op, Position, Value,
};

/// A larger tree is taken in parts, so that the work on each is bounded.
const MOST_NODES: usize = 48;

/// Returns whether anything changed. Equal instructions are left to merge.
pub(crate) fn reassociate(module: &mut Module, function: FunctionId) -> bool {
    let is_shorter =
        sums::shorten_sums(module, function) | bit_fields::join_bit_fields(module, function);
    if is_shorter {
        module.resolve_aliases(function);
        remove_dead_code(module, function);
    }
    let is_shared = products::share_products(module, function);
    if is_shared {
        module.resolve_aliases(function);
    }
    is_shorter || is_shared
}

/// The operator and operands of a scalar `fast` addition, subtraction or multiplication.
fn arithmetic(module: &Module, id: InstructionId) -> Option<(BinaryOp, Value, Value)> {
    use BinaryOp::{Add, Mul, Sub};
    match (module[id].op, module.operands(id)) {
        (Op::Binary { op: op @ (Add | Sub | Mul), flags: MathFlags::FAST }, &[left, right]) => {
            module[module[id].ty].is_floating_point().then_some((op, left, right))
        }
        _ => None,
    }
}

/// The instruction, if only `root`'s tree uses it. Code stays in its block, and so out of loops.
fn inner_node(module: &Module, value: Value, root: InstructionId) -> Option<InstructionId> {
    let is_inner = |&id: &InstructionId| {
        id == root
            || (module[id].use_count == 1 && module.parent_block(id) == module.parent_block(root))
    };
    value.as_instruction().filter(is_inner)
}

fn emit(module: &mut Module, root: InstructionId, op: BinaryOp, operands: [Value; 2]) -> Value {
    let op = Op::Binary { op, flags: MathFlags::FAST };
    Value::Instruction(module.emit(Position::Before(root), op, module[root].ty, operands))
}

/// Calls `visit` with the root of each tree, from the last. It lists the nodes that it takes.
fn each_tree(
    module: &mut Module,
    function: FunctionId,
    is_root: impl Fn(&Module, InstructionId) -> bool,
    mut visit: impl FnMut(&mut Module, InstructionId, &mut Vec<InstructionId>),
) {
    let candidates = module.body(function).filter(|&id| is_root(module, id));
    let (mut taken, mut nodes) = (FastSet::default(), Vec::new());
    for root in Vec::from_iter(candidates).into_iter().rev() {
        if !taken.remove(&root) {
            nodes.clear();
            visit(module, root, &mut nodes);
            taken.extend(nodes.iter().copied().filter(|&node| node != root));
        }
    }
}
