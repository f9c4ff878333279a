//! A function's code while it is built. It enters the IR only once it is whole and checked.

use std::collections::HashMap;

use crate::ir::{self, TypeId};

pub(super) const FIRST_BLOCK: usize = 0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Operand {
    pub(super) source: Source,
    pub(super) ty: TypeId,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Constant(ir::Value),
    Symbol(usize),
    Parameter(usize),
    Instruction(usize),
}

pub(super) struct Instruction {
    /// Its list of blocks, if it has one, is still empty.
    pub(super) op: ir::Op,
    pub(super) ty: TypeId,
    pub(super) operands: Vec<Operand>,
    /// A terminator's targets, or the block that each of a phi's operands comes from.
    pub(super) blocks: Vec<usize>,
    pub(super) home: usize,
    /// A kind of metadata that it carries with the value 1, such as `dx.precise`.
    pub(super) mark: Option<&'static str>,
}

#[derive(Default)]
pub(super) struct Block {
    pub(super) name: String,
    /// Phis, or the first block's allocas.
    pub(super) head: Vec<usize>,
    pub(super) code: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Body {
    pub(super) blocks: Vec<Block>,
    pub(super) instructions: Vec<Instruction>,
    /// The zero that each variable starts as.
    pub(super) variables: Vec<Operand>,
    /// What a variable holds at the end of a block, as far as the block is written.
    pub(super) latest: HashMap<(usize, usize), Operand>,
    /// Each phi that stands for a variable at the start of its block, with that variable.
    pub(super) variable_phis: Vec<(usize, usize)>,
}

impl Body {
    pub(super) const PHI: ir::Op = ir::Op::Phi { blocks: ir::List::EMPTY };

    /// Adds an instruction to the head or to the end of a block, as its kind demands.
    pub(super) fn push(
        &mut self,
        home: usize,
        op: ir::Op,
        ty: TypeId,
        operands: Vec<Operand>,
    ) -> usize {
        let (index, block) = (self.instructions.len(), &mut self.blocks[home]);
        match op {
            ir::Op::Phi { .. } | ir::Op::Alloca { .. } => block.head.push(index),
            _ => block.code.push(index),
        }
        self.instructions.push(Instruction {
            op,
            ty,
            operands,
            blocks: Vec::new(),
            home,
            mark: None,
        });
        index
    }

    pub(super) fn result(&self, index: usize) -> Operand {
        Operand { source: Source::Instruction(index), ty: self.instructions[index].ty }
    }

    pub(super) fn terminator(&self, block: usize) -> Option<&Instruction> {
        let last = &self.instructions[*self.blocks[block].code.last()?];
        last.op.is_terminator().then_some(last)
    }

    pub(super) fn successors(&self, block: usize) -> &[usize] {
        self.terminator(block).map_or(&[], |terminator| &terminator.blocks)
    }

    pub(super) fn contents(&self, block: usize) -> impl Iterator<Item = usize> {
        self.blocks[block].head.iter().chain(&self.blocks[block].code).copied()
    }

    /// What a variable holds now. If the block has not set it, a phi stands for what comes in.
    pub(super) fn read(&mut self, variable: usize, block: usize) -> Operand {
        match self.latest.get(&(variable, block)) {
            Some(&known) => known,
            None if block == FIRST_BLOCK => self.variables[variable],
            None => {
                let phi = self.push(block, Self::PHI, self.variables[variable].ty, Vec::new());
                self.variable_phis.push((phi, variable));
                self.latest.insert((variable, block), self.result(phi));
                self.result(phi)
            }
        }
    }

    /// For messages. Names need not differ, so the number is given too.
    pub(super) fn label(&self, block: usize) -> String {
        format!("block {block} {:?}", self.blocks[block].name)
    }
}
