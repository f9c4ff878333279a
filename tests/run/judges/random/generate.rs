//! Makes a program from a seed.
//!
//! It guards all that DXIL leaves open: divisors, shift counts, indices and conversions. Floats stay
//! quarters up to 1024, so that their sums and products are exact however a driver orders them.

use dxpack::builder::{Binary, Compare};
use dxpack::info::ScalarType::{self, Bool, F32, I32, U32};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::program::{Expression, Memory, Operation, Program, Statement, THREADS, VARIABLES};

/// Values at which identities and range checks change.
const INTEGERS: [i64; 16] =
    [0, 0, 1, 1, 2, 3, 4, 7, 8, 31, 255, -1, -2, -8, 0x7FFF_FFFF, -0x8000_0000];
const FLOATS: [f64; 9] = [0.0, 1.0, 1.0, -1.0, 2.0, 0.5, -0.25, 3.75, 100.0];
/// The words of output that the program may use as memory. Its results follow them.
const SCRATCH_WORDS: u32 = 4;

pub fn program(seed: u32) -> Program {
    let seed = seed.to_le_bytes().repeat(8);
    let mut generator =
        Generator { random: TestRng::from_seed(RngAlgorithm::ChaCha, &seed), subroutines: 0 };
    let input = (0..THREADS * Memory::Input.words()).map(|_| generator.input_word()).collect();
    let mut subroutines = Vec::new();
    for _ in 0..generator.below(3) {
        subroutines.push(generator.block(2, Context { may_return: true, ..Context::default() }));
        generator.subroutines += 1;
    }
    let mut main = generator.prologue();
    for _ in 0..3 {
        main.extend(generator.block(3, Context::default()));
        if generator.below(3) == 0 {
            main.push(Statement::ReadNeighbour(generator.below(THREADS)));
        }
    }
    main.extend(epilogue());
    Program { input, subroutines, main, is_precise: generator.below(4) == 0 }
}

/// The jumps that a statement may make.
#[derive(Clone, Copy, Default)]
struct Context {
    may_break: bool,
    may_continue: bool,
    may_return: bool,
}

struct Generator {
    random: TestRng,
    subroutines: u32,
}

impl Generator {
    fn below(&mut self, bound: u32) -> u32 {
        self.random.random_range(0..bound)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.random_range(0..choices.len())]
    }

    fn input_word(&mut self) -> u32 {
        match self.below(3) {
            0 => self.random.random(),
            1 => self.below(16),
            _ => self.pick(&[0, 1, u32::MAX, 1 << 31]),
        }
    }

    /// Some variables and words start as constants, which gives the passes something to fold.
    fn prologue(&mut self) -> Vec<Statement> {
        let mut initial = |ty, index| match self.below(4) {
            0 => self.constant(ty),
            _ => convert(ty, load(Memory::Input, index)),
        };
        let mut statements = Vec::new();
        for ((variable, ty), index) in VARIABLES.into_iter().enumerate().zip(0..) {
            statements.push(Statement::Assign { variable, value: initial(ty, index) });
        }
        for memory in [Memory::Local, Memory::Shared] {
            for index in 0..memory.words() {
                let value = initial(U32, 12 + index);
                statements.push(Statement::Store {
                    memory,
                    index: integer(U32, index.into()),
                    value,
                });
            }
        }
        statements
    }

    fn block(&mut self, depth: u32, context: Context) -> Vec<Statement> {
        (0..=self.below(4)).map(|_| self.statement(depth, context)).collect()
    }

    fn statement(&mut self, depth: u32, context: Context) -> Statement {
        let jumps = [
            (context.may_break, Statement::Break),
            (context.may_continue, Statement::Continue),
            (context.may_return, Statement::Return),
        ];
        let (may_jump, jump) = jumps[self.below(3) as usize].clone();
        match self.below(if depth == 0 { 9 } else { 15 }) {
            5 | 6 => {
                let memory = self.pick(&[Memory::Local, Memory::Shared, Memory::Output]);
                Statement::Store { memory, index: self.index(1), value: self.expression(U32, 2) }
            }
            7 if may_jump => Statement::If {
                condition: self.expression(Bool, 2),
                then: vec![jump],
                otherwise: Vec::new(),
            },
            8 if self.subroutines > 0 => Statement::Call(self.below(self.subroutines) as usize),
            9..=11 => Statement::If {
                condition: self.expression(Bool, 2),
                then: self.block(depth - 1, context),
                otherwise: if self.below(2) == 0 {
                    self.block(depth - 1, context)
                } else {
                    Vec::new()
                },
            },
            12 | 13 => Statement::Repeat {
                count: self.index(1),
                body: self
                    .block(depth - 1, Context { may_break: true, may_continue: true, ..context }),
            },
            14 => Statement::Switch {
                selector: self.index(1),
                cases: (0..2 + self.below(2))
                    .map(|_| self.block(depth - 1, Context { may_break: true, ..context }))
                    .collect(),
            },
            _ => {
                let variable = self.random.random_range(0..VARIABLES.len());
                Statement::Assign { variable, value: self.expression(VARIABLES[variable], 3) }
            }
        }
    }

    /// A `uint` below 4.
    fn index(&mut self, depth: u32) -> Expression {
        match self.below(5) {
            0 | 1 => integer(U32, self.below(4).into()),
            2 => node(U32, Operation::Min, [self.expression(U32, depth), integer(U32, 3)]),
            3 => binary(Binary::Rem, self.expression(U32, depth), integer(U32, 4)),
            _ => binary(Binary::And, self.expression(U32, depth), integer(U32, 3)),
        }
    }

    fn constant(&mut self, ty: ScalarType) -> Expression {
        match ty {
            Bool => integer(ty, self.below(2).into()),
            _ if ty.is_float() => float(ty, self.pick(&FLOATS)),
            _ => integer(ty, self.pick(&INTEGERS)),
        }
    }

    fn leaf(&mut self, ty: ScalarType) -> Expression {
        let variables: Vec<_> =
            (0..VARIABLES.len()).filter(|&variable| VARIABLES[variable] == ty).collect();
        match self.below(8) {
            0..=2 => self.constant(ty),
            3 if ty == U32 => node(ty, self.pick(&[Operation::Thread, Operation::Round]), []),
            _ => node(ty, Operation::Variable(self.pick(&variables)), []),
        }
    }

    fn expression(&mut self, ty: ScalarType, depth: u32) -> Expression {
        use Compare::{Eq, Ge, Gt, Le, Lt, Ne};
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        let other = self.pick(&VARIABLES);
        match self.below(12) {
            0 => self.leaf(ty),
            1 => convert(ty, self.expression(other, depth)),
            2 => {
                let (condition, [first, second]) =
                    (self.expression(Bool, depth), self.pair(ty, depth));
                node(ty, Operation::Select, [condition, first, second])
            }
            3..=9 if ty == Bool && other != Bool => node(
                Bool,
                Operation::Compare(self.pick(&[Eq, Ne, Lt, Le, Gt, Ge])),
                self.pair(other, depth),
            ),
            _ if ty == Bool => node(
                Bool,
                Operation::Binary(self.pick(&[Binary::And, Binary::Or, Binary::Xor])),
                self.pair(ty, depth),
            ),
            3 => node(ty, self.pick(&[Operation::Min, Operation::Max]), self.pair(ty, depth)),
            4 | 5 if ty == U32 => {
                let memory =
                    self.pick(&[Memory::Input, Memory::Output, Memory::Local, Memory::Shared]);
                node(ty, Operation::Load(memory), [self.index(depth)])
            }
            6 if ty == U32 && other == F32 => {
                let positive =
                    node(F32, Operation::Max, [self.expression(F32, depth), float(F32, 0.25)]);
                node(ty, Operation::Bits, [positive])
            }
            6 if ty == U32 && !other.is_float() && other != Bool => {
                node(ty, Operation::CountBits, [self.expression(other, depth)])
            }
            _ if ty.is_float() => self.float_arithmetic(ty, depth),
            _ => self.integer_arithmetic(ty, depth),
        }
    }

    /// Equal operands are common, as in `x - x`.
    fn pair(&mut self, ty: ScalarType, depth: u32) -> [Expression; 2] {
        let first = self.expression(ty, depth);
        let second = if self.below(8) == 0 { first.clone() } else { self.expression(ty, depth) };
        [first, second]
    }

    fn float_arithmetic(&mut self, ty: ScalarType, depth: u32) -> Expression {
        let [left, right] = self.pair(ty, depth);
        let exact = match self.pick(&[Binary::Add, Binary::Sub, Binary::Mul, Binary::Div]) {
            Binary::Div => {
                to_quarters(binary(Binary::Div, left, float(ty, self.pick(&[1.0, -2.0, 0.5, 8.0]))))
            }
            Binary::Mul => to_quarters(binary(Binary::Mul, left, right)),
            operator => binary(operator, left, right),
        };
        let above = node(ty, Operation::Max, [exact, float(ty, -1024.0)]);
        node(ty, Operation::Min, [above, float(ty, 1024.0)])
    }

    fn integer_arithmetic(&mut self, ty: ScalarType, depth: u32) -> Expression {
        use Binary::{Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub, Xor};
        let [left, right] = self.pair(ty, depth);
        let operator = self.pick(&[Add, Add, Sub, Sub, Mul, And, Or, Xor, Div, Rem, Shl, Shr]);
        let is_constant = self.below(2) == 0;
        let right = match operator {
            Div | Rem if is_constant => integer(ty, self.pick(&[1, 2, 3, 4, 16, -2, -7])),
            Div | Rem => binary(Or, binary(And, right, integer(ty, 255)), integer(ty, 1)),
            Shl | Shr if is_constant => integer(ty, self.below(8 * ty.size()).into()),
            Shl | Shr => binary(And, right, integer(ty, (8 * ty.size() - 1).into())),
            _ => right,
        };
        binary(operator, left, right)
    }
}

/// Writes every variable and word of memory to the output.
fn epilogue() -> Vec<Statement> {
    let mut words = Vec::new();
    for (variable, ty) in VARIABLES.into_iter().enumerate() {
        let value = node(ty, Operation::Variable(variable), []);
        if ty.is_float() {
            words.push(convert(U32, convert(I32, binary(Binary::Mul, value, float(ty, 4.0)))));
            continue;
        }
        if ty.size() == 8 {
            words.push(convert(U32, binary(Binary::Shr, value.clone(), integer(ty, 32))));
        }
        words.push(convert(U32, value));
    }
    for memory in [Memory::Local, Memory::Shared] {
        words.extend((0..memory.words()).map(|index| load(memory, index)));
    }
    let store = |(index, value): (u32, _)| Statement::Store {
        memory: Memory::Output,
        index: integer(U32, index.into()),
        value,
    };
    (SCRATCH_WORDS..).zip(words).map(store).collect()
}

fn node<const N: usize>(
    ty: ScalarType,
    operation: Operation,
    operands: [Expression; N],
) -> Expression {
    Expression { ty, operation, operands: operands.into() }
}

/// The value is wrapped to the range of the type.
fn integer(ty: ScalarType, value: i64) -> Expression {
    let value = match ty {
        U32 => value & 0xFFFF_FFFF,
        _ => value,
    };
    node(ty, Operation::Integer(value), [])
}

fn float(ty: ScalarType, value: f64) -> Expression {
    node(ty, Operation::Float(value), [])
}

fn binary(operator: Binary, left: Expression, right: Expression) -> Expression {
    node(left.ty, Operation::Binary(operator), [left, right])
}

fn load(memory: Memory, index: u32) -> Expression {
    node(U32, Operation::Load(memory), [integer(U32, index.into())])
}

/// Rounds down to a quarter. DXIL rounds no doubles, and a product of quarters fits a float.
fn to_quarters(value: Expression) -> Expression {
    let ty = value.ty;
    let scaled = convert(F32, binary(Binary::Mul, value, float(ty, 4.0)));
    binary(Binary::Mul, convert(ty, node(F32, Operation::Floor, [scaled])), float(ty, 0.25))
}

fn convert(to: ScalarType, value: Expression) -> Expression {
    let from = value.ty;
    let in_range = match (from.is_float(), to.is_float()) {
        _ if from == to => return value,
        (false, true) if from != Bool => binary(Binary::Rem, value, integer(from, 1000)),
        (true, false) if to.is_unsigned() => node(from, Operation::Max, [value, float(from, 0.0)]),
        _ => value,
    };
    node(to, Operation::Convert, [in_range])
}
