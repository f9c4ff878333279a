//! Blocks, terminators, phis and variables.

use std::collections::HashSet;

use super::body::{self, Body, FIRST_BLOCK, Operand, Source};
use super::function::expect_count;
use super::{FunctionBuilder, Id, Type, Value, Values, ensure};
use crate::ir::{self, List};
use crate::{Error, Result};

/// A basic block of one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(Id);

/// A scalar or vector that code may set many times. The builder places the phis for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(Id);

const BRANCH: ir::Op = ir::Op::Branch { targets: List::EMPTY };

/// Control flow.
impl FunctionBuilder<'_> {
    /// Makes an empty block. Only messages use its name, which need not be unique.
    pub fn block(&mut self, name: &str) -> Block {
        self.body.blocks.push(body::Block { name: name.to_owned(), ..body::Block::default() });
        Block(self.owner.id(self.body.blocks.len() - 1))
    }

    /// The block that instructions go to.
    pub fn current_block(&self) -> Block {
        Block(self.owner.id(self.current))
    }

    /// Whether the current block has its terminator, so that nothing more can go into it.
    pub fn is_terminated(&self) -> bool {
        self.body.terminator(self.current).is_some()
    }

    /// Makes `block` the current one. Blocks may be filled in any order, and returned to.
    #[track_caller]
    pub fn switch_to(&mut self, block: Block) {
        self.attempt("switch_to", |f| f.block_index(block).map(|index| f.current = index));
    }

    /// Ends the block with a jump.
    #[track_caller]
    pub fn jump(&mut self, target: Block) {
        self.attempt("jump", |f| f.terminate(BRANCH, Vec::new(), &[target]));
    }

    /// Ends the block with a choice of two.
    #[track_caller]
    pub fn branch(&mut self, condition: impl Into<Value>, if_true: Block, if_false: Block) {
        self.attempt("branch", |f| {
            let condition = f.typed(condition.into(), Type::BOOL)?;
            f.terminate(BRANCH, vec![condition], &[if_true, if_false])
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
            f.terminate(ir::Op::Switch { targets: List::EMPTY }, operands, &targets)
        });
    }

    /// Ends the block by returning: `ret(())`, or `ret([value])`.
    #[track_caller]
    pub fn ret(&mut self, result: impl Values) {
        self.attempt("ret", |f| {
            let (ty, values) = (f.signature(f.symbol)?.0, result.into_values());
            expect_count(values.len(), (f.module.ir[ty] != ir::Type::Void).into(), "results")?;
            let operands =
                values.iter().map(|&it| f.operand(it, Some(ty))).collect::<Result<_>>()?;
            f.terminate(ir::Op::Return, operands, &[])
        });
    }

    /// Ends a block whose end is never reached, as after [`IgnoreHit`](super::Op::IgnoreHit).
    /// The validator takes this in libraries only.
    #[track_caller]
    pub fn unreachable(&mut self) {
        self.attempt("unreachable", |f| f.terminate(ir::Op::Unreachable, Vec::new(), &[]));
    }

    /// Adds a phi at the start of the current block. [`add_incoming`](Self::add_incoming) fills it.
    #[track_caller]
    pub fn phi(&mut self, ty: Type) -> Value {
        self.compute("phi", |f| {
            ensure(f.current != FIRST_BLOCK, || "the first block has no predecessors".into())?;
            let ty = f.module.data_type(ty)?;
            let phi = f.body.push(f.current, Body::PHI, ty, Vec::new());
            Ok(f.body.result(phi))
        })
    }

    /// Says what a phi is when control comes `from` a block. Each predecessor needs one value.
    #[track_caller]
    pub fn add_incoming(&mut self, phi: Value, from: Block, value: impl Into<Value>) {
        self.attempt("add_incoming", |f| {
            let (phi, from) = (f.operand(phi, None)?, f.block_index(from)?);
            let value = f.operand(value.into(), Some(phi.ty))?;
            let Source::Instruction(index) = phi.source else { return Err(not_a_phi()) };
            let is_variable = f.body.variable_phis.binary_search_by_key(&index, |it| it.0).is_ok();
            let phi = &mut f.body.instructions[index];
            if phi.op != Body::PHI || is_variable {
                return Err(not_a_phi());
            }
            phi.operands.push(value);
            phi.blocks.push(from);
            Ok(())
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
            let zero = f.operand(Value::zero(ty), None)?;
            f.body.variables.push(zero);
            Ok(f.owner.id(f.body.variables.len() - 1))
        });
        Variable(id.unwrap_or(Id::NONE))
    }

    /// Gives a variable a value from here on.
    #[track_caller]
    pub fn set(&mut self, variable: Variable, value: impl Into<Value>) {
        self.attempt("set", |f| {
            let variable = f.owner.index_of(variable.0, "variable", "function")?;
            let value = f.operand(value.into(), Some(f.body.variables[variable].ty))?;
            f.expect_open()?;
            f.body.latest.insert((variable, f.current), value);
            Ok(())
        });
    }

    /// What a variable holds here.
    #[track_caller]
    pub fn get(&mut self, variable: Variable) -> Value {
        self.compute("get", |f| {
            let variable = f.owner.index_of(variable.0, "variable", "function")?;
            Ok(f.body.read(variable, f.current))
        })
    }

    fn block_index(&self, block: Block) -> Result<usize> {
        self.owner.index_of(block.0, "block", "function")
    }

    fn terminate(&mut self, op: ir::Op, operands: Vec<Operand>, targets: &[Block]) -> Result<()> {
        let targets = targets.iter().map(|&it| self.block_index(it)).collect::<Result<Vec<_>>>()?;
        if targets.contains(&FIRST_BLOCK) {
            return Err(Error::invalid("nothing may jump to the first block")
                .with_help("start the loop in a block of its own"));
        }
        let void = self.module.ty(Type::VOID)?;
        let index = self.append(op, void, operands)?;
        self.body.instructions[index].blocks = targets;
        Ok(())
    }
}

fn not_a_phi() -> Error {
    Error::invalid("the value was not made by `phi`")
}
