//! Blocks, terminators and phis.

use std::collections::HashSet;

use super::dominance::FIRST_BLOCK;
use super::function::FunctionBuilder;
use super::owner::{Id, ensure, expect_count};
use super::value::{Operand, Type, Value, Values};
use crate::ir::{self, BlockId, List};
use crate::{Error, Result};

/// A basic block of one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(Id);

/// Control flow.
impl FunctionBuilder<'_> {
    /// Makes an empty block. Only messages use its name, which need not be unique.
    pub fn block(&mut self, name: &str) -> Block {
        let block = self.module.ir.add_block();
        self.module.ir[block].name = self.module.ir.add_text(name);
        self.blocks.push(block);
        self.terminated.push(false);
        self.dominance.add_block();
        Block(self.owner.id(self.blocks.len() - 1))
    }

    /// The block that instructions go to.
    pub fn current_block(&self) -> Block {
        Block(self.owner.id(self.current))
    }

    /// Whether the current block has its terminator, so that nothing more can go into it.
    pub fn is_terminated(&self) -> bool {
        self.terminated[self.current]
    }

    /// Makes `block` the current one. Blocks may be filled in any order, and returned to.
    #[track_caller]
    pub fn switch_to(&mut self, block: Block) {
        self.attempt("switch_to", |f| {
            f.current = f.block_index(block)?;
            f.dominance.enter_unsealed(f.current);
            f.variables.forget();
            Ok(())
        });
    }

    /// Ends the block with a jump.
    #[track_caller]
    pub fn jump(&mut self, target: Block) {
        self.attempt("jump", |f| {
            let targets = f.targets(&[target])?;
            f.terminate(ir::Op::Branch { targets }, &[])
        });
    }

    /// Ends the block with a choice of two.
    #[track_caller]
    pub fn branch(&mut self, condition: impl Into<Value>, if_true: Block, if_false: Block) {
        self.attempt("branch", |f| {
            let condition = f.typed(condition.into(), Type::BOOL)?;
            let targets = f.targets(&[if_true, if_false])?;
            f.terminate(ir::Op::Branch { targets }, &[condition])
        });
    }

    /// Ends the block with a choice by an integer's value.
    #[track_caller]
    pub fn switch(&mut self, value: impl Into<Value>, cases: &[(i64, Block)], default: Block) {
        self.attempt("switch", |f| {
            let value = f.operand(value.into(), None)?;
            let is_integer = matches!(f.module.ir[value.ty], ir::Type::Integer(_));
            ensure(is_integer, || {
                format!("expected an integer, found {}", f.module.name(value.ty))
            })?;
            let (mut operands, mut targets, mut seen) =
                (vec![value], vec![default], HashSet::new());
            for &(case, target) in cases {
                let label = f.operand(Value::int(f.module.public_type(value.ty), case), None)?;
                ensure(seen.insert(f.integer(label)), || format!("case {case} is given twice"))?;
                operands.push(label);
                targets.push(target);
            }
            let targets = f.targets(&targets)?;
            f.terminate(ir::Op::Switch { targets }, &operands)
        });
    }

    /// Ends the block by returning: `ret(())`, or `ret([value])`.
    #[track_caller]
    pub fn ret(&mut self, result: impl Values) {
        self.attempt("ret", |f| {
            let (ty, values) = (f.signature(f.symbol)?.0, result.into_values());
            expect_count(values.len(), (f.module.ir[ty] != ir::Type::Void).into(), "results")?;
            let operands = values
                .iter()
                .map(|&value| f.operand(value, Some(ty)))
                .collect::<Result<Vec<_>>>()?;
            f.terminate(ir::Op::Return, &operands)
        });
    }

    /// Ends a block whose end is never reached, as after [`IgnoreHit`](super::Op::IgnoreHit).
    /// The validator takes this in libraries only.
    #[track_caller]
    pub fn unreachable(&mut self) {
        self.attempt("unreachable", |f| f.terminate(ir::Op::Unreachable, &[]));
    }

    /// Adds a phi at the start of the current block. [`add_incoming`](Self::add_incoming) fills it.
    #[track_caller]
    pub fn phi(&mut self, ty: Type) -> Value {
        self.compute("phi", |f| {
            ensure(f.current != FIRST_BLOCK, || "the first block has no predecessors".into())?;
            let ty = f.module.data_type(ty)?;
            f.push(ir::Op::Phi { blocks: List::EMPTY }, ty, &[])
        })
    }

    /// Says what a phi is when control comes `from` a block. Each predecessor needs one value.
    #[track_caller]
    pub fn add_incoming(&mut self, phi: Value, from: Block, value: impl Into<Value>) {
        self.attempt("add_incoming", |f| {
            let (phi, from) = (f.operand(phi, None)?, f.block_index(from)?);
            let value = f.operand(value.into(), Some(phi.ty))?;
            match phi.value {
                ir::Value::Instruction(id) if matches!(f.module.ir[id].op, ir::Op::Phi { .. }) => {
                    f.incoming.entry(id).or_default().push((f.blocks[from], value.value));
                    Ok(())
                }
                _ => Err(Error::invalid("the value was not made by `phi`")),
            }
        });
    }

    /// Like [`switch_to`](Self::switch_to), for a block that has all its forward edges.
    pub(super) fn switch_to_sealed(&mut self, block: Block) {
        if let Ok(index) = self.block_index(block) {
            self.current = index;
            self.dominance.enter_sealed(index);
        }
    }

    /// Announces an edge whose terminator comes later.
    pub(super) fn promise_edge(&mut self, source: Block, target: Block) {
        if let (Ok(source), Ok(target)) = (self.block_index(source), self.block_index(target)) {
            self.dominance.add_edge(source, target);
        }
    }

    fn block_index(&self, block: Block) -> Result<usize> {
        self.owner.index_of(block.0, "block", "function")
    }

    fn targets(&mut self, targets: &[Block]) -> Result<List<BlockId>> {
        let start = self.module.ir.block_ids.len();
        for &target in targets {
            let index = self.block_index(target)?;
            if index == FIRST_BLOCK {
                return Err(Error::invalid("nothing may jump to the first block")
                    .with_help("start the loop in a block of its own"));
            }
            if self.dominance.is_sealed(index) && self.module.outer_call.is_none() {
                return Err(Error::invalid(
                    "only the higher layer may jump to a block that it made",
                )
                .with_help("jump to a block of your own"));
            }
            self.dominance.add_edge(self.current, index);
            self.module.ir.block_ids.push(self.blocks[index]);
        }
        Ok(self.module.ir.block_ids.since(start))
    }

    fn terminate(&mut self, op: ir::Op, operands: &[Operand]) -> Result<()> {
        let void = self.module.ty(Type::VOID)?;
        self.push(op, void, operands)?;
        self.terminated[self.current] = true;
        Ok(())
    }
}
