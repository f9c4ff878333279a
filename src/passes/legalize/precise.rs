//! Spreads `precise` backwards from the values that a front end has marked.
//!
//! Whatever a marked value is computed from loses its `fast` flags, or as a call gets `dx.precise`.
//! That reaches through operands, through memory to every store in the same variable, and to the
//! conditions that decide whether the code runs. Other uses of those values stay as they are.
//!
//! No pass may use a `fast` identity before this one.

use crate::ir::{
    BlockId, Cfg, Dominators, FastMap, FastSet, FunctionId, InstructionId, MathFlags, Module, Op,
    Type, Value,
};

/// `functions` are all that can run.
pub(crate) fn propagate_precise(module: &mut Module, functions: &[FunctionId]) {
    let marks = std::mem::take(&mut module.precise_marks);
    if marks.is_empty() {
        return;
    }
    let (mut writers, mut deciders) = (FastMap::<Value, Vec<Value>>::default(), FastMap::default());
    for &function in functions {
        find_deciders(module, function, &mut deciders);
        for id in module
            .body(function)
            .filter(|&id| !matches!(module[id].op, Op::Load(_) | Op::GetElementPtr { .. }))
        {
            for &pointer in module.operands(id).iter().filter(|&&value| is_pointer(module, value)) {
                writers.entry(base_of(module, pointer)).or_default().push(Value::Instruction(id));
            }
        }
    }

    let (mut pending, mut reached) = (Vec::from_iter(marks), FastSet::default());
    while let Some(value) = pending.pop() {
        // A marked value may have died, and may then name aliases.
        let value = module.resolved(value);
        if !reached.insert(value) {
            continue;
        }
        if is_pointer(module, value) {
            pending.extend(writers.remove(&base_of(module, value)).unwrap_or_default());
        }
        let Value::Instruction(id) = value else { continue };
        pending.extend_from_slice(module.operands(id));
        let sources = &module[module[id].op.incoming_blocks()];
        pending
            .extend(sources.iter().filter_map(|&at| module.terminator(at)).map(Value::Instruction));
        pending.extend(
            module.parent_block(id).and_then(|at| deciders.remove(&at)).unwrap_or_default(),
        );
    }
    // In the code's order, so that the output does not depend on that of a hash table.
    for id in Vec::from_iter(functions.iter().flat_map(|&function| module.body(function))) {
        if reached.contains(&Value::Instruction(id)) {
            make_precise(module, id);
        }
    }
}

fn make_precise(module: &mut Module, id: InstructionId) {
    let is_float = module[module.scalar_type(module[id].ty)].is_floating_point();
    match &mut module[id].op {
        Op::Binary { flags, .. } if is_float => *flags = MathFlags::NONE,
        Op::Compare { flags, .. } => *flags = MathFlags::NONE,
        Op::Call { .. } if is_float => module.set_precise_call(id),
        _ => {}
    }
}

/// A function is not counted, as nothing is stored in it.
fn is_pointer(module: &Module, value: Value) -> bool {
    !matches!(value, Value::Function(_))
        && module.type_of(value).is_some_and(|ty| matches!(module[ty], Type::Pointer { .. }))
}

/// The variable, parameter or call that an address is computed from.
fn base_of(module: &Module, mut pointer: Value) -> Value {
    const MOST_STEPS: usize = 64;
    for _ in 0..MOST_STEPS {
        let Some((Op::GetElementPtr { .. } | Op::Cast(_), &[base, ..])) = module.operation(pointer)
        else {
            break;
        };
        pointer = base;
    }
    pointer
}

/// Notes for each block the branches that it is control dependent on.
fn find_deciders(
    module: &Module,
    function: FunctionId,
    deciders: &mut FastMap<BlockId, Vec<Value>>,
) {
    let cfg = Cfg::new(module, function);
    let post_dominators = Dominators::post(&cfg);
    for &block in cfg.reverse_postorder() {
        let (join, branch) = (post_dominators.immediate(block), module.terminator(block));
        for &target in module.successors(block) {
            let mut next = Some(target);
            while let Some(decided) = next.filter(|_| next != join) {
                let known = deciders.entry(decided).or_default();
                known.extend(branch.map(Value::Instruction));
                next = post_dominators.immediate(decided);
            }
        }
    }
}
