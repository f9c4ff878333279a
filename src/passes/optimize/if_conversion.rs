//! Turns a branch around a little arithmetic into selects.
//!
//! ```text
//! head: br %c, then, join          head: %a = add %x, 1
//! then: %a = add %x, 1       =>          %r = select %c, %a, %x
//! join: %r = phi %a, %x
//! ```

use crate::ir::ops::DxOp;
use crate::ir::{
    BinaryOp, BlockId, Cfg, ControlFlowHint, FunctionId, InstructionId, Module, Op, Position, Type,
};

/// Every lane now runs both arms, so each must be short.
const MOST_INSTRUCTIONS: usize = 4;

/// Tells whether any branch went.
pub(crate) fn form_selects(module: &mut Module, function: FunctionId) -> bool {
    let cfg = Cfg::new(module, function);
    let mut is_changed = false;
    for &head in cfg.reverse_postorder() {
        is_changed |= flatten(module, &cfg, head).is_some();
    }
    if is_changed {
        module.resolve_aliases(function);
    }
    is_changed
}

fn flatten(module: &mut Module, cfg: &Cfg, head: BlockId) -> Option<()> {
    let branch = module.terminator(head)?;
    let (Op::Branch { .. }, &[condition], &[if_true, if_false]) =
        (module[branch].op, module.operands(branch), module.successors(head))
    else {
        return None;
    };
    if if_true == if_false || module.has_control_flow_hint(branch, ControlFlowHint::Branch) {
        return None;
    }
    let end_of = |arm| module.jump_target(arm).filter(|_| is_short_arm(module, cfg, arm));
    let join = match (end_of(if_true), end_of(if_false)) {
        (Some(join), Some(other)) if join == other => join,
        (Some(join), _) if join == if_false => join,
        (_, Some(join)) if join == if_true => join,
        _ => return None,
    };
    let is_number = |phi: InstructionId| {
        let ty = module[module[phi].ty];
        ty.is_floating_point() || matches!(ty, Type::Integer(_))
    };
    if cfg.predecessors(join).len() != 2 || !module.phis(join).all(is_number) {
        return None;
    }

    let sources = [if_true, if_false].map(|arm| if arm == join { head } else { arm });
    for arm in sources.into_iter().filter(|&source| source != head) {
        let mut instructions = Vec::from_iter(module.instructions_of(arm));
        instructions.pop();
        instructions.into_iter().for_each(|id| module.insert(Position::Before(branch), id));
        module.remove_block(arm);
    }
    for phi in Vec::from_iter(module.phis(join)) {
        let value_from = |source| module.incoming(phi).find(|&(from, _)| from == source);
        let operands = [condition, value_from(sources[0])?.1, value_from(sources[1])?.1];
        module.insert(Position::Before(branch), phi);
        (module[phi].op, module[phi].operands) = (Op::Select, module.add_list(operands));
    }
    module.make_jump(branch, join);
    Some(())
}

fn is_short_arm(module: &Module, cfg: &Cfg, arm: BlockId) -> bool {
    cfg.predecessors(arm).len() == 1
        && module.instructions_of(arm).nth(MOST_INSTRUCTIONS + 1).is_none()
        && module.instructions_of(arm).all(|id| is_cheap_and_harmless(module, id))
}

/// Whether it can run in lanes that would have skipped it.
fn is_cheap_and_harmless(module: &Module, instruction: InstructionId) -> bool {
    use BinaryOp::{SDiv, SRem, UDiv, URem};
    use DxOp::{FAbs, FMax, FMin, IMax, IMin, Saturate, UMax, UMin};
    match module[instruction].op {
        Op::Binary { op: UDiv | SDiv | URem | SRem, .. } => {
            module.operands(instruction).last().is_some_and(|&by| module.constant(by).is_some())
        }
        Op::Binary { .. } | Op::Cast(_) | Op::Compare { .. } | Op::Select => true,
        Op::ExtractValue { .. } | Op::Branch { .. } => true,
        _ => module.dx_call(instruction).is_some_and(|call| {
            matches!(call.op, FAbs | Saturate | FMax | FMin | IMax | IMin | UMax | UMin)
        }),
    }
}
