//! The graphs against their definitions, on random control flow.

use proptest::prelude::*;

use super::{Cfg, Dominators, Loops, Uses};
use crate::ir::{
    BinaryOp, BlockId, FunctionId, List, MathFlags, Module, Op, Position, Type, Value,
};

/// A function whose block `n` has the successors `targets[n]`.
fn function_with(targets: &[Vec<usize>]) -> (Module, FunctionId, Vec<BlockId>) {
    let mut module = Module::empty();
    let void = module.intern_type(Type::Void);
    let ty = Type::Function { result: void, parameters: List::EMPTY, variadic: false };
    let ty = module.intern_type(ty);
    let function = module.add_function("f", ty);
    let blocks: Vec<_> = targets.iter().map(|_| module.add_block()).collect();
    for (&block, targets) in blocks.iter().zip(targets) {
        let targets = module.add_list(targets.iter().map(|&at| blocks[at % blocks.len()]));
        let terminator = module.add_instruction(Op::Switch { targets }, void, []);
        module.append_block(function, block);
        module.append(block, terminator);
    }
    (module, function, blocks)
}

/// The blocks that paths from `starts` reach without entering `avoided`.
fn reached(module: &Module, starts: &[BlockId], avoided: Option<BlockId>) -> Vec<BlockId> {
    let (mut seen, mut pending) = (Vec::new(), starts.to_vec());
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && !seen.contains(&block) {
            seen.push(block);
            pending.extend(module.successors(block));
        }
    }
    seen
}

proptest! {
    #![proptest_config(crate::info::arbitrary::seeded(300))]

    #[test]
    fn graphs_match_their_definitions(
        targets in prop::collection::vec(prop::collection::vec(0..12usize, 0..4), 1..12)
    ) {
        let (module, function, blocks) = function_with(&targets);
        let cfg = Cfg::new(&module, function);
        let (dominators, post) = (Dominators::new(&cfg), Dominators::post(&cfg));
        let live = reached(&module, &blocks[..1], None);
        let exits = |start, avoided| {
            reached(&module, &[start], avoided).iter().any(|&end| module.successors(end).is_empty())
        };
        for &above in &blocks {
            prop_assert_eq!(cfg.is_reachable(above), live.contains(&above));
            let bypassing = reached(&module, &blocks[..1], Some(above));
            for &below in &live {
                prop_assert_eq!(dominators.dominates(above, below), !bypassing.contains(&below));
                let expected = exits(below, None) && !exits(below, Some(above));
                prop_assert_eq!(post.dominates(above, below), expected);
            }
        }

        let loops = Loops::new(&cfg, &dominators);
        for (id, each) in loops.iter() {
            let sources = cfg.predecessors(each.header).iter();
            let latches = Vec::from_iter(sources.filter(|&&from| dominators.dominates(each.header, from)));
            let mut has_exit = false;
            for &block in &live {
                let ahead = reached(&module, &[block], Some(each.header));
                let is_member = block == each.header || latches.iter().any(|latch| ahead.contains(latch));
                prop_assert_eq!(loops.contains(id, block), is_member);
                has_exit |= is_member && module.successors(block).iter().any(|&to| !loops.contains(id, to));
            }
            prop_assert_eq!(each.has_exit, has_exit);
        }
    }
}

#[test]
fn a_cycle_with_two_entries_is_irreducible() {
    let is_irreducible = |targets: &[Vec<usize>]| {
        let (module, function, _) = function_with(targets);
        let cfg = Cfg::new(&module, function);
        Loops::new(&cfg, &Dominators::new(&cfg)).irreducible_edge().is_some()
    };
    assert!(is_irreducible(&[vec![1, 2], vec![2], vec![1]]));
    assert!(!is_irreducible(&[vec![1], vec![2], vec![1]]));
}

#[test]
fn a_deep_nest_needs_no_deep_stack() {
    const DEPTH: usize = 30_000;
    let headers = (0..DEPTH).map(|level| vec![level + 1]);
    let latches = (0..DEPTH).map(|level| vec![DEPTH - 1 - level, DEPTH + level + 1]);
    let (module, function, _) =
        function_with(&Vec::from_iter(headers.chain(latches).chain([vec![]])));
    let cfg = Cfg::new(&module, function);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    assert_eq!(loops.iter().filter(|(_, each)| each.parent.is_some()).count(), DEPTH - 1);
}

#[test]
fn edits_keep_order_phis_and_uses_right() {
    let (mut module, function, blocks) = function_with(&[vec![1], vec![]]);
    let (word, one) = (module.intern_type(Type::Integer(32)), module.intern_integer(32, 1));
    let add = Op::Binary { op: BinaryOp::Add, flags: MathFlags::NONE };
    let first = module.add_instruction(add, word, [one, one]);
    let second = module.add_instruction(add, word, [Value::Instruction(first), one]);
    let phi = module.add_instruction(add, word, []);
    module.set_incoming(phi, &[(blocks[0], Value::Instruction(second))]);
    module.insert(Position::Start(blocks[0]), second);
    module.insert(Position::Before(second), first);
    module.insert(Position::Start(blocks[1]), phi);

    let tail = module.split_block(second);
    module.rename_incoming(function, &[(blocks[0], tail)].into_iter().collect());
    assert_eq!(Vec::from_iter(module.blocks_of(function)), [blocks[0], tail, blocks[1]]);
    assert_eq!(Vec::from_iter(module.instructions_of(blocks[0])), [first]);

    let mut uses = Uses::among(&module, module.body(function));
    uses.replace(&mut module, Value::Instruction(second), Value::Instruction(first));
    module.remove(second);
    assert_eq!(Vec::from_iter(module.incoming(phi)), [(tail, Value::Instruction(first))]);
    assert_eq!(module.successors(tail), [blocks[1]]);
    assert_eq!(module.parent_block(second), None);
}
