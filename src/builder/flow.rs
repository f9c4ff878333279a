//! Blocks, terminators, phis and variables.

use std::collections::HashSet;

use super::function::{FIRST_BLOCK, FunctionBuilder};
use super::owner::{Id, ensure, expect_count};
use super::value::{Operand, Type, Value, Values};
use crate::ir::{self, BlockId, List, Position};
use crate::{Error, Result};

/// A basic block of one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(Id);

/// A scalar or vector that code may set many times. The builder places the phis for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(Id);

impl Variable {
    /// What a call returns after an error.
    pub(super) const NONE: Self = Self(Id::NONE);
}

/// Control flow.
impl FunctionBuilder<'_> {
    /// Makes an empty block. Only messages use its name, which need not be unique.
    pub fn block(&mut self, name: &str) -> Block {
        let block = self.module.ir.add_block();
        self.module.ir[block].name = self.module.ir.add_text(name);
        self.blocks.push(block);
        self.terminated.push(false);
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
        self.attempt("switch_to", |f| f.block_index(block).map(|index| f.current = index));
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

    /// Makes a variable, which is zero until it is set.
    #[track_caller]
    pub fn variable(&mut self, ty: Type) -> Variable {
        let id = self.attempt("variable", |f| {
            let id = f.module.data_type(ty)?;
            if f.module.bits(f.module.ir.scalar_type(id)).is_none() {
                return Err(Error::invalid(format!("it cannot hold {}", f.module.name(id)))
                    .with_help("keep arrays and structs in memory, with `alloca`"));
            }
            f.add_variable(id, Value::zero(ty))
        });
        id.unwrap_or(Variable::NONE)
    }

    pub(super) fn add_variable(&mut self, ty: ir::TypeId, unset: Value) -> Result<Variable> {
        let unset = self.operand(unset, Some(ty))?;
        let alloca = self.allocate(ty)?;
        self.variables.push(alloca);
        self.latest.push((FIRST_BLOCK, unset));
        Ok(Variable(self.owner.id(self.variables.len() - 1)))
    }

    /// Gives a variable a value from here on.
    #[track_caller]
    pub fn set(&mut self, variable: Variable, value: impl Into<Value>) {
        self.attempt("set", |f| {
            let variable = f.owner.index_of(variable.0, "variable", "function")?;
            let value = f.operand(value.into(), Some(f.latest[variable].1.ty))?;
            let void = f.module.ty(Type::VOID)?;
            f.push(ir::Op::Store(f.access(value.ty)), void, &[f.variables[variable], value])?;
            f.latest[variable] = (f.current, value);
            Ok(())
        });
    }

    /// What a variable holds here.
    #[track_caller]
    pub fn get(&mut self, variable: Variable) -> Value {
        self.compute("get", |f| {
            let variable = f.owner.index_of(variable.0, "variable", "function")?;
            let (block, known) = f.latest[variable];
            if block == f.current {
                return Ok(known);
            }
            // A variable can still be read once the block has its terminator.
            let (block, op) = (f.blocks[f.current], ir::Op::Load(f.access(known.ty)));
            let ir = &mut f.module.ir;
            let load = ir.add_instruction(op, known.ty, [f.variables[variable].value]);
            ir.insert(ir.terminator(block).map_or(Position::End(block), Position::Before), load);
            let loaded = Operand { value: ir::Value::Instruction(load), ..known };
            f.latest[variable] = (f.current, loaded);
            Ok(loaded)
        })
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
