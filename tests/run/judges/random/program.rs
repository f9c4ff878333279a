//! A small structured language, in which every program that `generate` makes has one right result.

use dxpack::builder::{Binary, Compare};
use dxpack::info::ScalarType::{self, Bool, F32, F64, I32, I64, U32, U64};

pub const THREADS: u32 = 8;

/// The type of each variable.
pub const VARIABLES: [ScalarType; 11] = [U32, U32, U32, I32, I32, F32, F32, Bool, U64, I64, F64];

#[derive(Debug)]
pub struct Program {
    pub input: Vec<u32>,
    /// They share the variables and memory of their caller. Each calls only those before it.
    pub subroutines: Vec<Vec<Statement>>,
    pub main: Vec<Statement>,
    pub is_precise: bool,
}

/// An array of `uint`s. Each thread has its own stretch of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    Input,
    Output,
    Local,
    Shared,
}

impl Memory {
    /// How many words each thread has.
    pub fn words(self) -> u32 {
        match self {
            Self::Input => 16,
            Self::Output => 32,
            Self::Local | Self::Shared => 4,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Statement {
    Assign {
        variable: usize,
        value: Expression,
    },
    Store {
        memory: Memory,
        index: Expression,
        value: Expression,
    },
    If {
        condition: Expression,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    /// The count is evaluated once, before the first round.
    Repeat {
        count: Expression,
        body: Vec<Statement>,
    },
    /// Case N is for the value N, and the last one is the default.
    Switch {
        selector: Expression,
        cases: Vec<Vec<Statement>>,
    },
    Break,
    Continue,
    Return,
    Call(usize),
    /// Between two barriers, variable 0 takes the first shared word of the thread this far on.
    ReadNeighbour(u32),
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub ty: ScalarType,
    pub operation: Operation,
    pub operands: Vec<Expression>,
}

#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Integer(i64),
    Float(f64),
    Variable(usize),
    Thread,
    /// The round of this function's innermost loop, or 0.
    Round,
    Load(Memory),
    /// Division, remainder and the right shift follow the sign of the type.
    Binary(Binary),
    Compare(Compare),
    Select,
    Convert,
    /// The bits of a `float` that is above zero, as a `uint`.
    Bits,
    Min,
    Max,
    Floor,
    CountBits,
}
