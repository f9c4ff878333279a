//! Writes a program through the higher layer. A subroutine is a real function, which takes the
//! variables and the local array by reference and the buffers as handles.

use dxpack::builder::high::{
    Body, Expr, Global, Intrinsic, LoopHint, Parameter, Place, Subroutine,
};
use dxpack::builder::{Barrier, Binary, Compare, ModuleBuilder};
use dxpack::info::{DataType, Resource, ResourceKind, ScalarType};

use super::program::{Expression, Memory, Operation, Program, Statement, THREADS, VARIABLES};

pub fn write(module: &mut ModuleBuilder, program: &Program) -> dxpack::Result<()> {
    let words = |memory: Memory| DataType::array_with_stride(ScalarType::U32, memory.words(), 4);
    let shared =
        Global::group_shared(module, "shared", DataType::array(words(Memory::Shared)?, THREADS)?);
    let buffers = [
        Resource::srv(ResourceKind::StructuredBuffer).with_type(words(Memory::Input)?),
        Resource::uav(ResourceKind::StructuredBuffer).with_type(words(Memory::Output)?),
    ];
    let state: Vec<_> =
        VARIABLES.map(DataType::from).into_iter().chain([words(Memory::Local)?]).collect();
    let mut parameters: Vec<_> = state.iter().cloned().map(Parameter::InOut).collect();
    parameters.extend(buffers.clone().map(Parameter::Resource));
    parameters.push(Parameter::In(ScalarType::U32.into()));

    let mut subroutines = Vec::new();
    for (index, body) in program.subroutines.iter().enumerate() {
        let subroutine = Subroutine::declare(module, &format!("sub{index}"), &parameters, None);
        let f = Body::subroutine(module, &subroutine);
        let writer = Writer {
            state: (0..state.len()).map(|index| f.parameter_place(index)).collect(),
            buffers: [0, 1].map(|index| f.parameter_handle(state.len() + index)),
            thread: f.parameter(state.len() + 2),
            shared: f.global(&shared),
            subroutines: &subroutines,
            f,
        };
        writer.finish(body, program)?;
        subroutines.push(subroutine);
    }
    let f = Body::entry(module, "main");
    let writer = Writer {
        state: state.iter().map(|ty| f.variable(ty)).collect(),
        buffers: buffers.map(|buffer| f.bind(buffer)),
        thread: f.input("SV_GroupIndex"),
        shared: f.global(&shared),
        subroutines: &subroutines,
        f,
    };
    writer.finish(&program.main, program)
}

struct Writer<'a> {
    f: Body<'a>,
    /// The variables, and then the local array.
    state: Vec<Place>,
    /// The input and the output.
    buffers: [dxpack::builder::Handle; 2],
    thread: Expr,
    shared: Place,
    subroutines: &'a [Subroutine],
}

impl Writer<'_> {
    fn finish(self, body: &[Statement], program: &Program) -> dxpack::Result<()> {
        self.f.set_precise(program.is_precise);
        self.block(body, Expr::int(ScalarType::U32, 0));
        self.f.finish()
    }

    fn block(&self, statements: &[Statement], round: Expr) {
        statements.iter().for_each(|statement| self.statement(statement, round));
    }

    fn statement(&self, statement: &Statement, round: Expr) {
        let f = &self.f;
        match statement {
            Statement::Assign { variable, value } => {
                f.store(self.state[*variable], self.value(value, round))
            }
            Statement::Store { memory, index, value } => {
                f.store(self.word(*memory, self.value(index, round)), self.value(value, round));
            }
            Statement::If { condition, then, otherwise } => {
                f.begin_if(self.value(condition, round));
                self.block(then, round);
                if !otherwise.is_empty() {
                    f.begin_else();
                    self.block(otherwise, round);
                }
                f.end_if();
            }
            Statement::Repeat { count, body } => {
                let (count, counter) =
                    (self.value(count, round), f.variable_with(Expr::int(ScalarType::U32, 0)));
                // No count is above 3, so a limit changes no result.
                let hints = [LoopHint::None, LoopHint::Unroll(Some(3)), LoopHint::DontUnroll];
                f.begin_loop_with(hints[body.len() % hints.len()]);
                f.break_if(f.compare(Compare::Ge, counter, count));
                self.block(body, counter.into());
                f.begin_continuing();
                f.store(counter, f.add(counter, 1));
                f.end_loop();
            }
            Statement::Switch { selector, cases } => {
                let (default, numbered) = cases.split_last().unwrap();
                f.begin_switch(self.value(selector, round));
                for (number, case) in (0..).zip(numbered) {
                    f.begin_case(&[number]);
                    self.block(case, round);
                }
                f.begin_default(&[]);
                self.block(default, round);
                f.end_switch();
            }
            Statement::Break => f.break_(),
            Statement::Continue => f.continue_(),
            Statement::Return => f.ret(()),
            Statement::Call(callee) => {
                let places = self.state.iter().map(|&place| Expr::from(place));
                let arguments = places.chain(self.buffers.map(Expr::from)).chain([self.thread]);
                f.call(&self.subroutines[*callee], arguments.collect::<Vec<_>>());
            }
            Statement::ReadNeighbour(step) => {
                f.barrier(Barrier::SYNC_GROUP | Barrier::GROUP_SHARED);
                let neighbour = f.binary(Binary::Rem, f.add(self.thread, *step), THREADS);
                f.store(self.state[0], f.element(f.element(self.shared, neighbour), 0));
                f.barrier(Barrier::SYNC_GROUP | Barrier::GROUP_SHARED);
            }
        }
    }

    fn word(&self, memory: Memory, index: Expr) -> Place {
        let f = &self.f;
        let words = match memory {
            Memory::Input => f.element(f.buffer(self.buffers[0]), self.thread),
            Memory::Output => f.element(f.buffer(self.buffers[1]), self.thread),
            Memory::Shared => f.element(self.shared, self.thread),
            Memory::Local => self.state[VARIABLES.len()],
        };
        f.element(words, index)
    }

    fn value(&self, expression: &Expression, round: Expr) -> Expr {
        let (f, ty) = (&self.f, expression.ty);
        let operands: Vec<_> =
            expression.operands.iter().map(|operand| self.value(operand, round)).collect();
        match expression.operation {
            Operation::Integer(value) => Expr::int(ty, value),
            Operation::Float(value) => Expr::float(ty, value),
            Operation::Variable(variable) => f.load(self.state[variable]),
            Operation::Thread => self.thread,
            Operation::Round => f.convert(round, ty),
            Operation::Load(memory) => f.load(self.word(memory, operands[0])),
            Operation::Binary(operator) => f.binary(operator, operands[0], operands[1]),
            Operation::Compare(test) => f.compare(test, operands[0], operands[1]),
            Operation::Select => f.select(operands[0], operands[1], operands[2]),
            Operation::Convert => f.convert(operands[0], ty),
            Operation::Bits => f.bitcast(operands[0], ty),
            Operation::Min => f.intrinsic(Intrinsic::Min, operands),
            Operation::Max => f.intrinsic(Intrinsic::Max, operands),
            Operation::Floor => f.intrinsic(Intrinsic::Floor, operands),
            Operation::CountBits => f.intrinsic(Intrinsic::CountBits, operands),
        }
    }
}
