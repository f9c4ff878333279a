//! Writes a program with blocks, variables and scalar instructions. Calls are written in place.

use dxpack::builder::{
    Barrier, Binary, Block, Cast, Compare, FunctionBuilder, Handle, ModuleBuilder, Op, Type, Value,
    Variable,
};
use dxpack::info::{Resource, ResourceKind, ScalarType};

use super::program::{Expression, Memory, Operation, Program, Statement, THREADS, VARIABLES};

pub fn write(module: &mut ModuleBuilder, program: &Program) -> dxpack::Result<()> {
    let input = module.resource(Resource::srv(ResourceKind::RawBuffer));
    let output = module.resource(Resource::uav(ResourceKind::RawBuffer));
    let local = module.array_type(Type::I32, Memory::Local.words());
    let shared = module.array_type(Type::I32, THREADS * Memory::Shared.words());
    let shared = module.group_shared("shared", shared);
    let mut f = module.define_entry("main");
    f.set_precise(program.is_precise);
    let mut writer = Writer {
        program,
        thread: f.op(Op::FlattenedThreadIdInGroup, ()),
        variables: VARIABLES.map(|ty| f.variable(type_of(ty))).into(),
        input: f.handle(input),
        output: f.handle(output),
        local: f.alloca(local),
        shared,
        f,
    };
    writer.block(&program.main, Context::default());
    writer.f.ret(());
    writer.f.finish()
}

fn type_of(ty: ScalarType) -> Type {
    match ty {
        ScalarType::Bool => Type::BOOL,
        ScalarType::F32 => Type::F32,
        ScalarType::F64 => Type::F64,
        ScalarType::I64 | ScalarType::U64 => Type::I64,
        _ => Type::I32,
    }
}

#[derive(Clone, Copy, Default)]
struct Context {
    on_break: Option<Block>,
    on_continue: Option<Block>,
    on_return: Option<Block>,
    round: Option<Variable>,
}

struct Writer<'a> {
    f: FunctionBuilder<'a>,
    program: &'a Program,
    thread: Value,
    variables: Vec<Variable>,
    input: Handle,
    output: Handle,
    local: Value,
    shared: Value,
}

impl Writer<'_> {
    fn block(&mut self, statements: &[Statement], context: Context) {
        statements.iter().for_each(|statement| self.statement(statement, context));
    }

    /// Fills `start` with these statements, and goes on to `next` unless they jump.
    fn fill(&mut self, start: Block, statements: &[Statement], context: Context, next: Block) {
        self.f.switch_to(start);
        self.block(statements, context);
        if !self.f.is_terminated() {
            self.f.jump(next);
        }
    }

    fn statement(&mut self, statement: &Statement, context: Context) {
        match statement {
            Statement::Assign { variable, value } => {
                let value = self.value(value, context);
                self.f.set(self.variables[*variable], value);
            }
            Statement::Store { memory, index, value } => {
                let (index, value) = (self.value(index, context), self.value(value, context));
                let address = self.address(*memory, self.thread, index);
                match memory {
                    Memory::Output => self.f.store_raw(self.output, address, [value]),
                    _ => self.f.store(address, value),
                }
            }
            Statement::If { condition, then, otherwise } => {
                let [first, second, end] = ["then", "else", "end"].map(|name| self.f.block(name));
                let condition = self.value(condition, context);
                self.f.branch(condition, first, second);
                self.fill(first, then, context, end);
                self.fill(second, otherwise, context, end);
                self.f.switch_to(end);
            }
            Statement::Repeat { count, body } => self.repeat(count, body, context),
            Statement::Switch { selector, cases } => {
                let (selector, end) = (self.value(selector, context), self.f.block("end"));
                let starts: Vec<_> = cases.iter().map(|_| self.f.block("case")).collect();
                let (&default, numbered) = starts.split_last().unwrap();
                self.f.switch(
                    selector,
                    &Vec::from_iter((0..).zip(numbered.iter().copied())),
                    default,
                );
                for (&start, case) in starts.iter().zip(cases) {
                    self.fill(start, case, Context { on_break: Some(end), ..context }, end);
                }
                self.f.switch_to(end);
            }
            Statement::Break => self.f.jump(context.on_break.unwrap()),
            Statement::Continue => self.f.jump(context.on_continue.unwrap()),
            Statement::Return => self.f.jump(context.on_return.unwrap()),
            Statement::Call(callee) => {
                let (start, end) = (self.f.block("call"), self.f.block("return"));
                self.f.jump(start);
                let context = Context { on_return: Some(end), ..Context::default() };
                self.fill(start, &self.program.subroutines[*callee], context, end);
                self.f.switch_to(end);
            }
            Statement::ReadNeighbour(step) => {
                self.f.barrier(Barrier::SYNC_GROUP | Barrier::GROUP_SHARED);
                let neighbour = self.f.add(self.thread, *step);
                let neighbour = self.f.binary(Binary::URem, neighbour, THREADS);
                let address = self.address(Memory::Shared, neighbour, Value::zero(Type::I32));
                let word = self.f.load(address);
                self.f.set(self.variables[0], word);
                self.f.barrier(Barrier::SYNC_GROUP | Barrier::GROUP_SHARED);
            }
        }
    }

    fn repeat(&mut self, count: &Expression, body: &[Statement], context: Context) {
        let [header, start, latch, end] =
            ["header", "body", "latch", "end"].map(|name| self.f.block(name));
        let (count, round) = (self.value(count, context), self.f.variable(Type::I32));
        self.f.set(round, 0);
        self.f.jump(header);
        self.f.switch_to(header);
        let current = self.f.get(round);
        let goes_on = self.f.compare(Compare::ULt, current, count);
        self.f.branch(goes_on, start, end);
        let inner = Context {
            on_break: Some(end),
            on_continue: Some(latch),
            round: Some(round),
            ..context
        };
        self.fill(start, body, inner, latch);
        self.f.switch_to(latch);
        let next = self.f.add(current, 1);
        self.f.set(round, next);
        self.f.jump(header);
        self.f.switch_to(end);
    }

    /// A pointer, or for a buffer a byte offset.
    fn address(&mut self, memory: Memory, thread: Value, index: Value) -> Value {
        if memory == Memory::Local {
            return self.f.element_pointer(self.local, [index]);
        }
        let start = self.f.mul(thread, memory.words());
        let word = self.f.add(start, index);
        match memory {
            Memory::Shared => self.f.element_pointer(self.shared, [word]),
            _ => self.f.mul(word, 4),
        }
    }

    fn value(&mut self, expression: &Expression, context: Context) -> Value {
        let operands: Vec<_> =
            expression.operands.iter().map(|operand| self.value(operand, context)).collect();
        let (to, ty) = (expression.ty, type_of(expression.ty));
        let from = expression.operands.first().map_or(to, |operand| operand.ty);
        let by_type = |float, signed, unsigned| match from {
            _ if from.is_float() => float,
            _ if from.is_signed() => signed,
            _ => unsigned,
        };
        let f = &mut self.f;
        match expression.operation {
            Operation::Integer(value) => Value::int(ty, value),
            Operation::Float(value) => Value::float(ty, value),
            Operation::Variable(variable) => f.get(self.variables[variable]),
            Operation::Thread => self.thread,
            Operation::Round => context.round.map_or(Value::zero(ty), |round| f.get(round)),
            Operation::Load(memory) => {
                let address = self.address(memory, self.thread, operands[0]);
                match memory {
                    Memory::Input => self.f.load_raw(self.input, ty, address, 1)[0],
                    Memory::Output => self.f.load_raw(self.output, ty, address, 1)[0],
                    _ => self.f.load(address),
                }
            }
            Operation::Binary(operator) => {
                let operator = match operator {
                    Binary::Div if from.is_unsigned() => Binary::UDiv,
                    Binary::Rem if from.is_unsigned() => Binary::URem,
                    Binary::Shr if from.is_unsigned() => Binary::UShr,
                    _ => operator,
                };
                f.binary(operator, operands[0], operands[1])
            }
            Operation::Compare(test) => {
                let test = match test {
                    Compare::Lt if from.is_unsigned() => Compare::ULt,
                    Compare::Le if from.is_unsigned() => Compare::ULe,
                    Compare::Gt if from.is_unsigned() => Compare::UGt,
                    Compare::Ge if from.is_unsigned() => Compare::UGe,
                    _ => test,
                };
                f.compare(test, operands[0], operands[1])
            }
            Operation::Select => f.select(operands[0], operands[1], operands[2]),
            Operation::Convert if to == ScalarType::Bool => {
                f.compare(Compare::Ne, operands[0], Value::zero(type_of(from)))
            }
            Operation::Convert => {
                let is_signed = if from.is_float() { to.is_signed() } else { from.is_signed() };
                f.cast(if is_signed { Cast::Signed } else { Cast::Unsigned }, operands[0], ty)
            }
            Operation::Bits => f.cast(Cast::Bits, operands[0], ty),
            Operation::Min => f.op(by_type(Op::FMin, Op::IMin, Op::UMin), &operands[..]),
            Operation::Max => f.op(by_type(Op::FMax, Op::IMax, Op::UMax), &operands[..]),
            Operation::Floor => f.op(Op::Round_ni, &operands[..]),
            Operation::CountBits => f.op(Op::Countbits, &operands[..]),
        }
    }
}
