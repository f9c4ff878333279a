//! Control flow and variables, in generated programs that have a reference interpreter.

use dxpack::ModuleInfo;
use dxpack::builder::{
    Binary, Block, Compare, FunctionBuilder, Linkage, ModuleBuilder, Shader, Type, Variable,
};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::builder::{Built, built, compute, model, shader};

const VARIABLES: usize = 4;

#[derive(Clone, Debug)]
pub enum Statement {
    /// `a = a * 3 + b + number`
    Mix(usize, usize, u32),
    Copy(usize, usize),
    /// On the two lowest bits of a variable. The last arm is the default.
    Switch(usize, Vec<Vec<Statement>>),
    Repeat(u32, Vec<Statement>),
    /// Leaves the innermost loop, or the program, and makes what follows it dead code.
    Break,
}

pub fn programs() -> Vec<Vec<Statement>> {
    let variable = || 0..VARIABLES;
    let simple = prop_oneof![
        4 => (variable(), variable(), 0..100u32).prop_map(|(a, b, n)| Statement::Mix(a, b, n)),
        2 => (variable(), variable()).prop_map(|(a, b)| Statement::Copy(a, b)),
        1 => Just(Statement::Break),
    ];
    let statement = simple.prop_recursive(4, 60, 4, move |inner| {
        let list = prop::collection::vec(inner, 0..4);
        prop_oneof![
            (variable(), prop::collection::vec(list.clone(), 1..4))
                .prop_map(|(on, arms)| Statement::Switch(on, arms)),
            (0..4u32, list).prop_map(|(count, body)| Statement::Repeat(count, body)),
        ]
    });
    let (program, mut runner) =
        (prop::collection::vec(statement, 3..8), TestRunner::deterministic());
    (0..60).map(|_| program.new_tree(&mut runner).unwrap().current()).collect()
}

/// What the function that [`compile`] makes of a program gives.
pub fn evaluate(program: &[Statement], input: u32) -> u32 {
    fn run(statements: &[Statement], state: &mut [u32; VARIABLES]) -> Option<()> {
        for statement in statements {
            match *statement {
                Statement::Mix(a, b, n) => {
                    state[a] = state[a].wrapping_mul(3).wrapping_add(state[b]).wrapping_add(n);
                }
                Statement::Copy(a, b) => state[a] = state[b],
                Statement::Switch(on, ref arms) => {
                    run(arms.get(state[on] as usize & 3).or(arms.last())?, state)?;
                }
                Statement::Repeat(count, ref body) => {
                    _ = (0..count).try_for_each(|_| run(body, state))
                }
                Statement::Break => return None,
            }
        }
        Some(())
    }
    let mut state = [input, 0, 0, 0];
    run(program, &mut state);
    state.iter().fold(0, |sum, &term| sum.wrapping_mul(31).wrapping_add(term))
}

/// A library with `i32 @pN(i32)` for each program.
pub fn compile(programs: &[Vec<Statement>]) -> dxpack::Result<Shader> {
    let mut module = ModuleBuilder::new(ModuleInfo::library(model(3)));
    for (number, program) in programs.iter().enumerate() {
        let function =
            module.declare(&format!("p{number}"), Linkage::Export, Type::I32, &[Type::I32]);
        let mut f = module.define(function);
        let (state, end) = ([(); VARIABLES].map(|()| f.variable(Type::I32)), f.block("end"));
        let input = f.parameter(0);
        f.set(state[0], input);
        emit(&mut f, program, &state, end, end);
        f.switch_to(end);
        let sum = state.iter().fold(0.into(), |sum, &variable| {
            let (sum, term) = (f.mul(sum, 31), f.get(variable));
            f.add(sum, term)
        });
        f.ret([sum]);
        f.finish()?;
    }
    module.finish()
}

fn emit(f: &mut FunctionBuilder, list: &[Statement], state: &[Variable], next: Block, exit: Block) {
    for statement in list {
        let after = f.block("after");
        match *statement {
            Statement::Mix(a, b, number) => {
                let (old, other) = (f.get(state[a]), f.get(state[b]));
                let new = f.mul(old, 3);
                let new =
                    [other, number.into()].into_iter().fold(new, |sum, term| f.add(sum, term));
                f.set(state[a], new);
                continue;
            }
            Statement::Copy(a, b) => {
                let value = f.get(state[b]);
                f.set(state[a], value);
                continue;
            }
            Statement::Switch(on, ref arms) => {
                let value = f.get(state[on]);
                let bits = f.binary(Binary::And, value, 3);
                let cases: Vec<_> =
                    (0..).zip(arms).map(|(case, _)| (case, f.block("case"))).collect();
                f.switch(bits, &cases, cases[cases.len() - 1].1);
                for (arm, (_, block)) in arms.iter().zip(cases) {
                    f.switch_to(block);
                    emit(f, arm, state, after, exit);
                }
            }
            // The counter is a phi of the caller's, beside those that the variables get.
            Statement::Repeat(count, ref body) => {
                let (before, [head, start, latch]) =
                    (f.current_block(), ["head", "body", "latch"].map(|name| f.block(name)));
                f.jump(head);
                f.switch_to(head);
                let counter = f.phi(Type::I32);
                let goes_on = f.compare(Compare::ULt, counter, count);
                f.branch(goes_on, start, after);
                f.switch_to(latch);
                let stepped = f.add(counter, 1);
                f.jump(head);
                f.add_incoming(counter, before, 0);
                f.add_incoming(counter, latch, stepped);
                f.switch_to(start);
                emit(f, body, state, latch, after);
            }
            Statement::Break => f.jump(exit),
        }
        f.switch_to(after);
    }
    f.jump(next);
}

pub fn all() -> Vec<Built> {
    vec![built("generated programs", compile(&programs()))]
}

#[test]
fn a_variable_that_a_loop_leaves_alone_gets_no_phi() {
    let with_loop = |uses_variable: bool| {
        let shader = shader(compute(0), |f| {
            let (variable, [head, after]) =
                (f.variable(Type::I32), ["head", "after"].map(|name| f.block(name)));
            f.set(variable, 7);
            f.jump(head);
            f.switch_to(head);
            f.branch(false, head, after);
            f.switch_to(after);
            let seven = if uses_variable { f.get(variable) } else { 7.into() };
            f.add(seven, 1);
        });
        shader.unwrap().bitcode().to_vec()
    };
    assert_eq!(with_loop(true), with_loop(false));
}

#[test]
fn a_very_long_function_needs_no_deep_stack() {
    let shader = shader(compute(0), |f| {
        let (variable, end) = (f.variable(Type::BOOL), f.block("end"));
        let first = f.op(dxpack::builder::Op::WaveIsFirstLane, ());
        f.set(variable, first);
        for _ in 0..10_000 {
            let next = f.block("next");
            f.branch(first, next, end);
            f.switch_to(next);
        }
        f.jump(end);
        f.switch_to(end);
        let value = f.get(variable);
        f.select(value, 1, 2);
    });
    dxpack::ir::Module::parse(shader.unwrap().bitcode()).unwrap();
}
