//! Turns a branch around a little arithmetic into selects.
//!
//! ```text
//! head: br %c, then, join          head: %a = add %x, 1
//! then: %a = add %x, 1       =>          %r = select %c, %a, %x
//! join: %r = phi %a, %x
//! ```
//!
//! Later branches are taken first, so an arm that was a branch itself is one block by then.

use crate::ir::ops::{DxOp, Effects};
use crate::ir::{
    BinaryOp, BlockId, Cfg, ControlFlowHint, FastMap, FunctionId, InstructionId, Module, Op,
    Position, Value,
};

/// Every lane now runs both arms, so each must be short.
const MOST_INSTRUCTIONS: usize = 6;
/// With the source's `[flatten]`. The driver gets the hint for longer arms.
const MOST_FLATTENED_INSTRUCTIONS: usize = 64;
/// A phi is rewritten for each branch that goes, so it may not be much longer.
const MOST_EDGES: usize = 32;

struct Converter<'m> {
    module: &'m mut Module,
    /// How many edges lead to each block.
    edges: FastMap<BlockId, usize>,
}

/// Returns whether any branch went.
pub(super) fn form_selects(module: &mut Module, function: FunctionId, cfg: &Cfg) -> bool {
    let blocks = cfg.reverse_postorder();
    let edges = blocks.iter().map(|&block| (block, cfg.predecessors(block).len())).collect();
    let (mut converter, mut is_changed) = (Converter { module, edges }, false);
    for &head in blocks.iter().rev() {
        is_changed |= converter.flatten(head, cfg).is_some();
    }
    if is_changed {
        module.resolve_aliases(function);
    }
    is_changed
}

impl Converter<'_> {
    fn flatten(&mut self, head: BlockId, cfg: &Cfg) -> Option<()> {
        let module = &mut *self.module;
        let branch = module.terminator(head)?;
        let (condition, [if_true, if_false]) = module.conditional_branch(head)?;
        if if_true == if_false || module.has_control_flow_hint(branch, ControlFlowHint::Branch) {
            return None;
        }
        let is_asked = module.has_control_flow_hint(branch, ControlFlowHint::Flatten);
        let is_arm = |arm| self.edges.get(&arm) == Some(&1) && is_short(module, arm, is_asked);
        let end_of = |arm| module.jump_target(arm).filter(|_| is_arm(arm));
        let join = match (end_of(if_true), end_of(if_false)) {
            (Some(join), Some(other)) if join == other => join,
            (Some(join), _) if join == if_false => join,
            (_, Some(join)) if join == if_true => join,
            _ => return None,
        };
        let sources = [if_true, if_false].map(|arm| if arm == join { head } else { arm });
        let values = |module: &Module, phi| {
            let value_from =
                |source| Some(module.incoming(phi).find(|&(from, _)| from == source)?.1);
            value_from(sources[0]).zip(value_from(sources[1]))
        };
        let can_select = |phi: InstructionId| {
            let is_number = module.is_number(module[phi].ty);
            values(module, phi).is_some_and(|(first, second)| is_number || first == second)
        };
        let edges = self.edges.get_mut(&join).filter(|edges| **edges <= MOST_EDGES)?;
        // A phi that stays for other edges makes each select an instruction more than before.
        let selects =
            module.phis(join).filter(|&phi| values(module, phi).is_some_and(|(a, b)| a != b));
        let selects = selects.count();
        let is_longer = *edges > 2 && !is_asked && selects > 2;
        if is_longer || cfg.rank(join) <= cfg.rank(head) || !module.phis(join).all(can_select) {
            return None;
        }

        *edges -= 1;
        let is_last_edge = *edges == 1;
        for arm in sources.into_iter().filter(|&source| source != head) {
            let mut instructions = Vec::from_iter(module.instructions_of(arm));
            instructions.pop();
            instructions.into_iter().for_each(|id| module.insert(Position::Before(branch), id));
            module.remove_block(arm);
        }
        for phi in Vec::from_iter(module.phis(join)) {
            let (first, second) = values(module, phi)?;
            let chosen = match first == second {
                true => first,
                false => {
                    let operands = [condition, first, second];
                    Value::Instruction(module.emit(
                        Position::Before(branch),
                        Op::Select,
                        module[phi].ty,
                        operands,
                    ))
                }
            };
            let others = module.incoming(phi).filter(|(source, _)| !sources.contains(source));
            let incoming = Vec::from_iter(others.chain([(head, chosen)]));
            match is_last_edge {
                true => module.replace(phi, chosen),
                false => module.set_incoming(phi, &incoming),
            }
        }
        module.make_jump(branch, join);
        if is_last_edge {
            self.absorb(head, join);
        }
        Some(())
    }

    /// Merges a short block into the one that jumps to it, so that the two can be an arm.
    fn absorb(&mut self, head: BlockId, join: BlockId) -> Option<()> {
        let module = &mut *self.module;
        let is_short = module.instructions_of(join).nth(MOST_FLATTENED_INSTRUCTIONS).is_none();
        let next = module
            .jump_target(join)
            .filter(|next| is_short && self.edges.get(next) <= Some(&MOST_EDGES))?;
        module.remove(module.terminator(head)?);
        module.move_rest(module.first_instruction(join)?, head);
        module.remove_block(join);
        for phi in Vec::from_iter(module.phis(next)) {
            let sources = module[phi].op.incoming_blocks();
            module[sources]
                .iter_mut()
                .filter(|source| **source == join)
                .for_each(|source| *source = head);
        }
        Some(())
    }
}

fn is_short(module: &Module, arm: BlockId, is_asked: bool) -> bool {
    let most = if is_asked { MOST_FLATTENED_INSTRUCTIONS } else { MOST_INSTRUCTIONS };
    module.instructions_of(arm).nth(most + 1).is_none()
        && module.instructions_of(arm).all(|id| can_run_in_any_lane(module, id, is_asked))
}

/// Whether it is harmless in lanes that would have skipped it, and cheap unless the source asks.
fn can_run_in_any_lane(module: &Module, instruction: InstructionId, is_asked: bool) -> bool {
    use BinaryOp::{SDiv, SRem, UDiv, URem};
    use DxOp::{Dot2, Dot3, Dot4, FAbs, FMad, FMax, FMin, Frc, IMax, IMin, Saturate, UMax, UMin};
    use DxOp::{Round_ne, Round_ni, Round_pi, Round_z};
    match module[instruction].op {
        Op::Binary { op: UDiv | SDiv | URem | SRem, .. } => {
            let is_float = module[module[instruction].ty].is_floating_point();
            is_float
                || module
                    .operands(instruction)
                    .last()
                    .is_some_and(|&by| module.constant(by).is_some())
        }
        Op::Binary { .. } | Op::Cast(_) | Op::Compare { .. } | Op::Select => true,
        Op::ExtractValue { .. } | Op::Branch { .. } => true,
        _ => module.dx_call(instruction).is_some_and(|call| match call.op {
            FAbs | Saturate | FMax | FMin | IMax | IMin | UMax | UMin | FMad | Frc => true,
            Dot2 | Dot3 | Dot4 | Round_ne | Round_ni | Round_pi | Round_z => true,
            op => {
                let definition = op.definition();
                is_asked
                    && definition.class == "unary"
                    && definition.effects == Effects::Pure
                    && !op.is_convergent()
            }
        }),
    }
}
