//! Multiplies the factors that many products have in common first.
//!
//! `v * a * b` for a vector `v` then computes `a * b` once, and not `v * a` for each component.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::{MOST_NODES, arithmetic, each_tree, emit, inner_node};
use crate::ir::{BinaryOp, FastMap, FunctionId, InstructionId, Module, Type, Value};

type Values = SmallVec<[Value; 6]>;

/// Returns whether any product changed.
pub(super) fn share_products(module: &mut Module, function: FunctionId) -> bool {
    let mut products = Vec::new();
    // With 16 bits, another order overflows too easily.
    let is_root = |module: &Module, id: InstructionId| {
        matches!(arithmetic(module, id), Some((BinaryOp::Mul, ..)))
            && module[module[id].ty] != Type::Half
    };
    each_tree(module, function, is_root, |module, root, nodes| {
        let factors = factors_of(module, root, nodes);
        products.extend((factors.len() > 2).then_some((root, factors)));
    });
    let mut counts = FastMap::<_, usize>::default();
    for (root, factors) in &products {
        let block = module.parent_block(*root);
        factors.iter().for_each(|&factor| *counts.entry((block, factor)).or_default() += 1);
    }
    let mut starts = FastMap::<_, usize>::default();
    for (root, factors) in &mut products {
        let block = module.parent_block(*root);
        factors.sort_by_key(|&factor| (Reverse(counts.get(&(block, factor))), factor));
        *starts.entry((block, factors[0], factors[1])).or_default() += 1;
    }
    products.retain(|(root, factors)| {
        starts.get(&(module.parent_block(*root), factors[0], factors[1])) > Some(&1)
    });
    for (root, factors) in &products {
        let product = factors[1..].iter().fold(factors[0], |so_far, &factor| {
            emit(module, *root, BinaryOp::Mul, [so_far, factor])
        });
        module.replace(*root, product);
    }
    !products.is_empty()
}

fn factors_of(module: &Module, root: InstructionId, nodes: &mut Vec<InstructionId>) -> Values {
    let (mut factors, mut pending) =
        (Values::new(), Values::from_slice(&[Value::Instruction(root)]));
    while let Some(value) = pending.pop() {
        let node = inner_node(module, value, root).filter(|_| nodes.len() < MOST_NODES);
        match node.and_then(|id| arithmetic(module, id)) {
            Some((BinaryOp::Mul, left, right)) => {
                nodes.extend(node);
                pending.extend([right, left]);
            }
            _ => factors.push(value),
        }
    }
    factors
}
