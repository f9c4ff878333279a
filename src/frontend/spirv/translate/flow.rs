//! Blocks, branches and calls.
//!
//! A block is written once a branch to it has been, so its dominators come first, and code behind a
//! constant condition is never seen. Calls nest as deeply as the source's do, so the callers wait on
//! a stack.

use std::collections::BTreeSet;
use std::ops::Range;

use spirv::Op;

use super::{Operand, Translator};
use crate::builder::high::{Expr, Place};
use crate::builder::{Block, Value};
use crate::frontend::spirv::declarations::Type;
use crate::frontend::spirv::instruction::{Id, Instruction, not_a};
use crate::frontend::spirv::module::Function;
use crate::frontend::vulkan::operations::unsigned;
use crate::frontend::vulkan::scalar_of;
use crate::support::FastMap;
use crate::{Error, Result};

/// One inlined call.
struct Frame<'a> {
    function: &'a Function,
    /// The builder's block for each of the function's that a branch has named.
    blocks: FastMap<usize, Block>,
    /// Those of them that are still to be written.
    pending: BTreeSet<usize>,
    current: usize,
    /// What is left of the current block.
    instructions: Range<usize>,
    phis: FastMap<Id, Place>,
    /// The loops around the current block, the innermost last.
    loops: Vec<Loop>,
    /// Where a return goes and leaves its value. A function of one block needs neither.
    exit: Option<Block>,
    result: Option<Place>,
    returned: Option<Expr>,
    /// The ID of the call's result.
    call: Option<Id>,
}

#[derive(Clone, Copy)]
struct Loop {
    header: usize,
    merge: usize,
    /// The one block that jumps back to the header.
    latch: Block,
    /// How many subgroup operations came before the loop.
    earlier_operations: usize,
}

impl<'a> Translator<'a, '_> {
    pub(super) fn write_function(&mut self, entry: Id) -> Result<()> {
        let mut frames = vec![self.begin_call(entry, &[], None)?];
        while let Some(frame) = frames.last_mut() {
            if self.f.has_failed() {
                return Ok(());
            }
            if let Some(index) = frame.instructions.next() {
                let instruction = self.cx.module.instruction(index);
                self.invocation.set_location(instruction.span);
                let callee = self
                    .instruction(instruction, frame)
                    .map_err(|error| instruction.blame(error))?;
                frames.extend(callee);
            } else if let Some(block) = frame.pending.pop_first() {
                self.begin_block(frame, block)?;
            } else {
                frame.exit.into_iter().for_each(|exit| self.f.with_low(|f| f.switch_to(exit)));
                let returned = frame.result.map(|result| self.f.load(result)).or(frame.returned);
                self.operands.extend(frame.call.zip(returned.map(Operand::Value)));
                if frame.call.is_some() {
                    self.end_described_call();
                }
                frames.pop();
            }
        }
        Ok(())
    }

    fn begin_call(&mut self, callee: Id, arguments: &[Id], call: Option<Id>) -> Result<Frame<'a>> {
        let (module, declarations) = (self.cx.module, self.cx.declarations);
        let function = module.function(callee)?;
        if arguments.len() != function.parameters.len() {
            return Err(not_a("a function of that many parameters", callee));
        }
        for (&parameter, &argument) in function.parameters.iter().zip(arguments) {
            let operand = self.operand(argument)?;
            self.operands.insert(parameter, operand);
        }
        self.begin_described_call(callee, function, call.is_none());
        let instructions = function.blocks[0].instructions.clone();
        let last = instructions.clone().next_back().map(|index| module.instruction(index).op);
        let is_straight = matches!(last, Some(Op::Return | Op::ReturnValue));
        let result = match declarations.ty(function.result_type)? {
            Type::Void => None,
            _ if is_straight => None,
            _ => Some(self.f.variable(declarations.data(function.result_type)?)),
        };
        Ok(Frame {
            function,
            blocks: FastMap::default(),
            pending: BTreeSet::new(),
            current: 0,
            instructions,
            phis: FastMap::default(),
            loops: Vec::new(),
            exit: (!is_straight).then(|| self.f.with_low(|f| f.block("returned"))),
            result,
            returned: None,
            call,
        })
    }

    fn begin_block(&mut self, frame: &mut Frame<'a>, index: usize) -> Result<()> {
        let (block, own) = (&frame.function.blocks[index], frame.blocks[&index]);
        (frame.current, frame.instructions) = (index, block.instructions.clone());
        while frame.loops.pop_if(|open| open.merge <= index).is_some() {}
        if let Some(merge) = block.loop_merge {
            let latch = self.f.with_low(|f| {
                let latch = f.block("latch");
                f.switch_to(latch);
                f.jump(own);
                latch
            });
            let earlier_operations = self.invocation.subgroup_operations.get();
            frame.loops.push(Loop {
                header: index,
                merge: block_index(frame, merge)?,
                latch,
                earlier_operations,
            });
        }
        self.f.with_low(|f| f.switch_to(own));
        if block.loop_merge.is_some() {
            self.invocation.count_iteration();
        }
        Ok(())
    }

    /// Returns the frame of a call that has to be written next.
    fn instruction(
        &mut self,
        instruction: Instruction<'_>,
        frame: &mut Frame<'a>,
    ) -> Result<Option<Frame<'a>>> {
        match (instruction.op, instruction.words) {
            (Op::FunctionCall, &[_, id, callee, ref arguments @ ..]) => {
                return self.begin_call(callee, arguments, Some(id)).map(Some);
            }
            (Op::Phi, &[ty, id, ..]) => {
                let variable = self.phi(frame, id, ty)?;
                self.define(instruction, self.f.load(variable))?;
            }
            (Op::SelectionMerge | Op::LoopMerge, _) => {}
            (Op::Branch, &[target]) => self.jump(frame, target)?,
            (Op::BranchConditional, &[condition, if_true, if_false, ..]) => {
                let condition = self.value(condition)?;
                match self.f.integer_value(condition) {
                    Some(known) => self.jump(frame, if known != 0 { if_true } else { if_false })?,
                    None => {
                        let [if_true, if_false] =
                            [self.edge(frame, if_true)?, self.edge(frame, if_false)?];
                        let condition = self.scalar(condition)?;
                        self.f.with_low(|f| f.branch(condition, if_true, if_false));
                    }
                }
            }
            (Op::Switch, &[selector, default, ref cases @ ..]) => {
                self.switch(frame, selector, default, cases)?
            }
            (Op::Return | Op::ReturnValue, returned) => {
                let value = returned.first().map(|&id| self.value(id)).transpose()?;
                match (frame.exit, frame.result.zip(value)) {
                    (None, _) => frame.returned = value,
                    (Some(exit), result) => {
                        result.into_iter().for_each(|(result, value)| self.f.store(result, value));
                        self.leave_loop(frame.loops.last().copied(), exit);
                    }
                }
            }
            (Op::Kill | Op::TerminateInvocation, _) => self.invocation.kill(),
            (Op::IgnoreIntersectionKHR, _) => self.invocation.end_hit(false),
            (Op::TerminateRayKHR, _) => self.invocation.end_hit(true),
            (Op::Unreachable, _) => self.invocation.terminate(),
            (Op::EmitMeshTasksEXT, &[x, y, z, ..]) => {
                self.invocation.emit_mesh_tasks([
                    self.value(x)?,
                    self.value(y)?,
                    self.value(z)?,
                ])?;
            }
            _ => self.straight_line(instruction)?,
        }
        Ok(None)
    }

    fn scalar(&self, value: Expr) -> Result<Value> {
        match self.f.scalars(value)[..] {
            [scalar] => Ok(scalar),
            _ => Err(Error::malformed(
                "the SPIR-V is not valid: a branch depends on what is no scalar",
            )),
        }
    }

    fn phi(&self, frame: &mut Frame<'_>, id: Id, ty: Id) -> Result<Place> {
        let ty = self.cx.declarations.data(ty)?;
        Ok(*frame.phis.entry(id).or_insert_with(|| self.f.variable(ty)))
    }

    /// Sets the phis of a block for a branch from the current one, and returns where to branch to.
    ///
    /// A phi's variable is read only at the start of its block, so setting it is harmless if the
    /// branch goes elsewhere.
    fn edge(&mut self, frame: &mut Frame<'a>, label: Id) -> Result<Block> {
        let (function, index) = (frame.function, block_index(frame, label)?);
        for incoming in
            function.phis.get(&(function.blocks[frame.current].label, label)).into_iter().flatten()
        {
            let variable = self.phi(frame, incoming.phi, incoming.ty)?;
            self.f.store(variable, self.value(incoming.value)?);
        }
        if let Ok(position) = frame.loops.binary_search_by_key(&index, |open| open.header) {
            return Ok(frame.loops[position].latch);
        }
        Ok(*frame.blocks.entry(index).or_insert_with(|| {
            frame.pending.insert(index);
            self.f.with_low(|f| f.block("block"))
        }))
    }

    fn jump(&mut self, frame: &mut Frame<'a>, label: Id) -> Result<()> {
        let (target, index) = (self.edge(frame, label)?, block_index(frame, label)?);
        self.leave_loop(
            frame.loops.last().copied().filter(|innermost| innermost.merge == index),
            target,
        );
        Ok(())
    }

    /// Jumps. A block that only leads out of a loop is no part of it, so a driver would run its
    /// subgroup operations once, for the lanes of all iterations. An edge back keeps it inside.
    fn leave_loop(&self, left: Option<Loop>, target: Block) {
        match left
            .filter(|left| left.earlier_operations < self.invocation.subgroup_operations.get())
        {
            Some(left) => {
                let always = self.f.break_condition();
                self.f.with_low(|f| f.branch(always, target, left.latch));
            }
            None => self.f.with_low(|f| f.jump(target)),
        }
    }

    fn switch(
        &mut self,
        frame: &mut Frame<'a>,
        selector: Id,
        default: Id,
        cases: &[u32],
    ) -> Result<()> {
        let selector = unsigned(self.f, self.value(selector)?);
        let bytes = scalar_of(self.f, selector).size();
        let labelled = cases.chunks_exact(if bytes == 8 { 3 } else { 2 }).map(|case| match *case {
            [low, high, label] => ((u64::from(high) << 32 | u64::from(low)).cast_signed(), label),
            _ => (i64::from(case[0] & u32::MAX >> (32 - 8 * bytes.min(4))), case[1]),
        });
        if let Some(known) = self.f.integer_value(selector) {
            return self.jump(
                frame,
                labelled.clone().find(|case| case.0 == known).map_or(default, |case| case.1),
            );
        }
        let mut targets = FastMap::default();
        let mut target = |label| match targets.get(&label) {
            Some(&block) => Ok(block),
            None => self.edge(frame, label).inspect(|&block| _ = targets.insert(label, block)),
        };
        let default = target(default)?;
        let cases = labelled
            .map(|(value, label)| Ok((value, target(label)?)))
            .collect::<Result<Vec<_>>>()?;
        let selector = self.scalar(selector)?;
        self.f.with_low(|f| f.switch(selector, &cases, default));
        Ok(())
    }
}

fn block_index(frame: &Frame<'_>, label: Id) -> Result<usize> {
    let index = frame.function.block_indices.get(&label).copied();
    index.filter(|&index| index > 0).ok_or_else(|| not_a("the target of a branch", label))
}
