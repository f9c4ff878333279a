//! A tiny compiler: one assignment over float buffers becomes a compute shader.
//!
//! `cargo run --example expression -- "out[i] = a[i] * 2 + b[i]" out.dxil [6.6]`
//!
//! `i` is the thread's index. The buffer that is assigned is at `u0`, and the others are at `t0`,
//! `t1`, … in the order of their first use. Numbers are floats, and integers within an index.

use std::collections::HashMap;
use std::error::Error;

use dxpack::ModuleInfo;
use dxpack::builder::{Binary, Cast, FunctionBuilder, Handle, ModuleBuilder, Op, Type, Value};
use dxpack::info::{Binding, Entry, Resource, ResourceKind, ShaderModel};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const PRECEDENCE: [&[(&str, Binary)]; 2] =
    [&[("+", Binary::Add), ("-", Binary::Sub)], &[("*", Binary::Mul), ("/", Binary::Div)]];
const FUNCTIONS: [(&str, Op); 4] =
    [("abs", Op::FAbs), ("sqrt", Op::Sqrt), ("sin", Op::Sin), ("cos", Op::Cos)];
const MAX_DEPTH: u32 = 100;

/// Gives the signed container.
pub fn compile(source: &str, model: ShaderModel) -> Result<Vec<u8>> {
    let mut module = ModuleBuilder::new(ModuleInfo::new(model, Entry::compute("main", [64, 1, 1])));
    let mut f = module.define_entry("main");
    let thread = f.op(Op::ThreadId, [0]);
    let mut parser = Parser { rest: source, f, thread, buffers: HashMap::new(), depth: 0 };
    parser.assignment()?;
    parser.f.ret(());
    parser.f.finish()?;
    Ok(module.finish()?.container().finish()?)
}

/// Emits code as it parses.
struct Parser<'a> {
    rest: &'a str,
    f: FunctionBuilder<'a>,
    thread: Value,
    buffers: HashMap<&'a str, Handle>,
    depth: u32,
}

impl<'a> Parser<'a> {
    fn assignment(&mut self) -> Result<()> {
        let name = self.word();
        if !name.starts_with(char::is_alphabetic) {
            return Err("expected the name of a buffer at the start".into());
        }
        let (target, index) = self.element(name)?;
        self.expect("=")?;
        let value = self.expression(0, Type::F32)?;
        self.f.store_structured(target, index, 0, [value]);
        if self.rest.trim().is_empty() { Ok(()) } else { Err(self.expected("an operator")) }
    }

    fn expression(&mut self, level: usize, ty: Type) -> Result<Value> {
        let Some(operators) = PRECEDENCE.get(level) else { return self.operand(ty) };
        let mut left = self.expression(level + 1, ty)?;
        while let Some(&(_, operator)) = operators.iter().find(|(sign, _)| self.eat(sign)) {
            let right = self.expression(level + 1, ty)?;
            left = self.f.binary(operator, left, right);
        }
        Ok(left)
    }

    fn operand(&mut self, ty: Type) -> Result<Value> {
        let mut is_negative = false;
        while self.eat("-") {
            is_negative = !is_negative;
        }
        let value = self.atom(ty)?;
        Ok(if is_negative { self.f.sub(Value::zero(ty), value) } else { value })
    }

    fn atom(&mut self, ty: Type) -> Result<Value> {
        let word = self.word();
        let value = match FUNCTIONS.iter().find(|(name, _)| *name == word) {
            Some(&(_, function)) => {
                let argument = self.enclosed("(", Type::F32, ")")?;
                self.f.op(function, [argument])
            }
            None if word.is_empty() => self.enclosed("(", ty, ")")?,
            None if word == "i" => self.thread,
            None if word.starts_with(char::is_alphabetic) => {
                let (buffer, index) = self.element(word)?;
                self.f.load_structured(buffer, Type::F32, index, 0, 1)[0]
            }
            None => {
                let number = match ty {
                    Type::F32 => word.parse().ok().map(|number| Value::float(ty, number)),
                    _ => word.parse().ok().map(|number| Value::int(ty, number)),
                };
                number.ok_or_else(|| format!("{word:?} is not a number that can stand here"))?
            }
        };
        Ok(self.f.cast(Cast::Signed, value, ty))
    }

    /// The buffer of this name, which is declared at its first use, and the index that follows.
    fn element(&mut self, name: &'a str) -> Result<(Handle, Value)> {
        let resource = match u32::try_from(self.buffers.len())? {
            0 => Resource::uav(ResourceKind::StructuredBuffer),
            n => Resource::srv(ResourceKind::StructuredBuffer).at(Binding::single(0, n - 1)),
        };
        let buffer = *self.buffers.entry(name).or_insert_with(|| {
            let resource = self.f.module().resource(resource.named(name));
            self.f.handle(resource)
        });
        Ok((buffer, self.enclosed("[", Type::I32, "]")?))
    }

    fn enclosed(&mut self, open: &str, ty: Type, close: &str) -> Result<Value> {
        self.expect(open)?;
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("brackets nest more than {MAX_DEPTH} deep").into());
        }
        let value = self.expression(0, ty)?;
        self.depth -= 1;
        self.expect(close).map(|()| value)
    }

    /// The name or number that comes next, which may be empty.
    fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
        &text[..text.len() - self.rest.len()]
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, sign: &str) -> Result<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    fn expected(&self, what: &str) -> Box<dyn Error> {
        match self.rest.trim() {
            "" => format!("expected {what} at the end").into(),
            rest => format!("expected {what} before {rest:?}").into(),
        }
    }
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let given = arguments.next().zip(arguments.next());
    let (source, path) = given.ok_or("usage: expression SOURCE OUT.dxil [SHADER_MODEL]")?;
    let model = arguments.next().as_deref().unwrap_or("6.0").parse()?;
    Ok(std::fs::write(path, compile(&source, model)?)?)
}
