//! Runs a program on the CPU.

#![allow(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "these are the conversions under test"
)]

use std::collections::HashMap;

use dxpack::builder::{Binary, Compare};
use dxpack::info::ScalarType;

use super::program::{Expression, Memory, Operation, Program, Statement, THREADS, VARIABLES};

/// What the output buffer holds at the end.
pub fn output(program: &Program) -> Vec<u32> {
    let mut threads: Vec<_> = (0..THREADS).map(|id| Thread::new(program, id)).collect();
    // Barriers stand only at the top level, so the threads can keep in step there.
    for statement in &program.main {
        let shared: Vec<_> =
            threads.iter().map(|thread| thread.memory[&Memory::Shared][0]).collect();
        for thread in &mut threads {
            match statement {
                Statement::ReadNeighbour(step) => {
                    thread.variables[0] =
                        Number::Integer(shared[((thread.id + step) % THREADS) as usize].into());
                }
                _ => drop(thread.statement(statement, 0)),
            }
        }
    }
    threads.iter().flat_map(|thread| thread.memory[&Memory::Output].clone()).collect()
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Number {
    /// Within the range of its type.
    Integer(i128),
    Float(f64),
}

impl Number {
    fn word(self) -> u32 {
        match self {
            Self::Integer(value) => value as u32,
            Self::Float(_) => unreachable!("a float is used as an integer"),
        }
    }

    fn converted(self, ty: ScalarType) -> Self {
        match self {
            Self::Integer(value) if ty == ScalarType::Bool => Self::Integer((value != 0).into()),
            Self::Float(value) if ty == ScalarType::Bool => Self::Integer((value != 0.0).into()),
            Self::Integer(value) if ty.is_float() => Self::Float(value as f64),
            Self::Float(_) if ty.is_float() => self,
            Self::Float(value) => Self::Integer(value as i128),
            Self::Integer(value) => {
                let spare_bits = 128 - 8 * ty.size();
                let top = value << spare_bits;
                Self::Integer(match ty.is_signed() {
                    true => top >> spare_bits,
                    false => (top.cast_unsigned() >> spare_bits).cast_signed(),
                })
            }
        }
    }
}

enum Jump {
    Break,
    Continue,
    Return,
}

struct Thread<'a> {
    program: &'a Program,
    id: u32,
    variables: [Number; VARIABLES.len()],
    memory: HashMap<Memory, Vec<u32>>,
}

impl<'a> Thread<'a> {
    fn new(program: &'a Program, id: u32) -> Self {
        let zeroed = [Memory::Output, Memory::Local, Memory::Shared];
        let mut memory =
            HashMap::from(zeroed.map(|memory| (memory, vec![0; memory.words() as usize])));
        let input = program.input.chunks(Memory::Input.words() as usize).nth(id as usize);
        memory.insert(Memory::Input, input.unwrap().into());
        Self { program, id, variables: VARIABLES.map(|_| Number::Integer(0)), memory }
    }

    fn block(&mut self, statements: &[Statement], round: u32) -> Option<Jump> {
        statements.iter().find_map(|statement| self.statement(statement, round))
    }

    fn statement(&mut self, statement: &Statement, round: u32) -> Option<Jump> {
        match statement {
            Statement::Assign { variable, value } => {
                self.variables[*variable] = self.value(value, round)
            }
            Statement::Store { memory, index, value } => {
                let (index, value) =
                    (self.value(index, round).word(), self.value(value, round).word());
                self.memory.get_mut(memory).unwrap()[index as usize] = value;
            }
            Statement::If { condition, then, otherwise } => {
                let holds = self.value(condition, round).word() != 0;
                return self.block(if holds { then } else { otherwise }, round);
            }
            Statement::Repeat { count, body } => {
                for round in 0..self.value(count, round).word() {
                    match self.block(body, round) {
                        Some(Jump::Break) => break,
                        Some(Jump::Return) => return Some(Jump::Return),
                        Some(Jump::Continue) | None => {}
                    }
                }
            }
            Statement::Switch { selector, cases } => {
                let chosen = (self.value(selector, round).word() as usize).min(cases.len() - 1);
                return self
                    .block(&cases[chosen], round)
                    .filter(|jump| !matches!(jump, Jump::Break));
            }
            Statement::Break => return Some(Jump::Break),
            Statement::Continue => return Some(Jump::Continue),
            Statement::Return => return Some(Jump::Return),
            Statement::Call(callee) => drop(self.block(&self.program.subroutines[*callee], 0)),
            Statement::ReadNeighbour(_) => unreachable!("a barrier is not at the top level"),
        }
        None
    }

    fn value(&self, expression: &Expression, round: u32) -> Number {
        use Number::{Float, Integer};
        let operands: Vec<_> =
            expression.operands.iter().map(|operand| self.value(operand, round)).collect();
        let result = match (expression.operation, &operands[..]) {
            (Operation::Integer(value), []) => Integer(value.into()),
            (Operation::Float(value), []) => Float(value),
            (Operation::Variable(variable), []) => self.variables[variable],
            (Operation::Thread, []) => Integer(self.id.into()),
            (Operation::Round, []) => Integer(round.into()),
            (Operation::Load(memory), [index]) => {
                Integer(self.memory[&memory][index.word() as usize].into())
            }
            (Operation::Binary(operator), &[Integer(a), Integer(b)]) => {
                Integer(on_integers(operator, a, b))
            }
            (Operation::Binary(Binary::Add), [Float(a), Float(b)]) => Float(a + b),
            (Operation::Binary(Binary::Sub), [Float(a), Float(b)]) => Float(a - b),
            (Operation::Binary(Binary::Mul), [Float(a), Float(b)]) => Float(a * b),
            (Operation::Binary(Binary::Div), [Float(a), Float(b)]) => Float(a / b),
            (Operation::Compare(test), &[a, b]) => Integer(holds(test, a, b).into()),
            (Operation::Select, &[condition, a, b]) => {
                if condition.word() != 0 {
                    a
                } else {
                    b
                }
            }
            (Operation::Convert, &[value]) => value,
            (Operation::Bits, &[Float(value)]) => Integer((value as f32).to_bits().into()),
            (Operation::Min, &[a, b]) => {
                if a < b {
                    a
                } else {
                    b
                }
            }
            (Operation::Max, &[a, b]) => {
                if a > b {
                    a
                } else {
                    b
                }
            }
            (Operation::Floor, [Float(value)]) => Float(value.floor()),
            (Operation::CountBits, [Integer(value)]) => {
                Integer((value << (128 - 8 * expression.operands[0].ty.size())).count_ones().into())
            }
            _ => unreachable!("{expression:?} is ill-typed"),
        };
        result.converted(expression.ty)
    }
}

fn on_integers(operator: Binary, a: i128, b: i128) -> i128 {
    match operator {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a.wrapping_mul(b),
        Binary::Div => a / b,
        Binary::Rem => a % b,
        Binary::Shl => a << b,
        Binary::Shr => a >> b,
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        _ => unreachable!("{operator:?} is not generated"),
    }
}

fn holds(test: Compare, a: Number, b: Number) -> bool {
    match test {
        Compare::Eq => a == b,
        Compare::Ne => a != b,
        Compare::Lt => a < b,
        Compare::Le => a <= b,
        Compare::Gt => a > b,
        Compare::Ge => a >= b,
        _ => unreachable!("{test:?} is not generated"),
    }
}
