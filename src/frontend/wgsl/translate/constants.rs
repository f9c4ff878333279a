//! Constant expressions. naga has folded them down to literals and constructors.

use naga::{Arena, Expression, Literal};

use super::{Node, Operand, Translator, misplaced};
use crate::builder::high::Expr;
use crate::frontend::vulkan::unsupported;
use crate::frontend::wgsl::locate;
use crate::info::ScalarType;
use crate::{Error, Result};

/// A constant expression, in the function's arena or in the module's.
#[derive(Clone, Copy)]
enum Constant {
    Local(Node),
    Global(Node),
}

impl Translator<'_> {
    pub(super) fn local_constant(&self, node: Node) -> Result<Expr> {
        match self.frame.function.expressions[node] {
            Expression::Literal(literal) => literal_value(literal),
            _ => self.constant(Constant::Local(node)),
        }
    }

    pub(super) fn global_constant(&self, node: Node) -> Result<Expr> {
        self.constant(Constant::Global(node))
    }

    /// Evaluates the parts first, without recursion: constants can name each other in long chains.
    fn constant(&self, root: Constant) -> Result<Expr> {
        let (mut pending, mut parts) = (vec![root], Vec::new());
        while let Some(&constant) = pending.last() {
            if self.known(constant).is_some() {
                pending.pop();
                continue;
            }
            let waiting = pending.len();
            parts.clear();
            for part in self.parts(constant) {
                match self.known(part) {
                    Some(value) => parts.push(value),
                    None => pending.push(part),
                }
            }
            if pending.len() == waiting {
                let (arena, node) = self.locate(constant);
                let value = self.assemble(&arena[node], &parts);
                let value = value.map_err(|error| error.at(locate(arena.get_span(node))))?;
                match constant {
                    Constant::Local(node) => self.define(node, Operand::Value(value)),
                    Constant::Global(node) => self.constants[node.index()].set(Some(value)),
                }
            }
        }
        self.known(root).ok_or_else(|| misplaced("a constant"))
    }

    fn locate(&self, constant: Constant) -> (&Arena<Expression>, Node) {
        match constant {
            Constant::Local(node) => (&self.frame.function.expressions, node),
            Constant::Global(node) => (&self.cx.module.global_expressions, node),
        }
    }

    fn known(&self, constant: Constant) -> Option<Expr> {
        match constant {
            Constant::Local(node) => match self.frame.results[node.index()].get()? {
                Operand::Value(value) => Some(value),
                _ => None,
            },
            Constant::Global(node) => self.constants[node.index()].get(),
        }
    }

    fn parts(&self, constant: Constant) -> Vec<Constant> {
        let sibling = |&node: &Node| match constant {
            Constant::Local(_) => Constant::Local(node),
            Constant::Global(_) => Constant::Global(node),
        };
        let (arena, node) = self.locate(constant);
        match &arena[node] {
            Expression::Constant(named) => {
                vec![Constant::Global(self.cx.module.constants[*named].init)]
            }
            Expression::Compose { components, .. } => components.iter().map(sibling).collect(),
            Expression::Splat { value, .. } => vec![sibling(value)],
            _ => Vec::new(),
        }
    }

    fn assemble(&self, expression: &Expression, parts: &[Expr]) -> Result<Expr> {
        Ok(match (expression, parts) {
            (Expression::Literal(literal), _) => literal_value(*literal)?,
            (Expression::ZeroValue(ty), _) => self.f.zero(&self.cx.types.data(*ty)?),
            (Expression::Constant(_), &[value]) => value,
            (Expression::Compose { ty, .. }, _) => {
                self.f.construct(&self.cx.types.data(*ty)?, parts)
            }
            (Expression::Splat { size, .. }, &[value]) => {
                self.f.vector(&[value; 4][..*size as usize])
            }
            (Expression::Override(_), _) => {
                return Err(Error::invalid("an override constant has not been given its value"));
            }
            _ => {
                return Err(unsupported(format_args!("the constant {expression:?}")));
            }
        })
    }
}

fn literal_value(literal: Literal) -> Result<Expr> {
    Ok(match literal {
        Literal::Bool(value) => value.into(),
        Literal::I16(value) => Expr::int(ScalarType::I16, value.into()),
        Literal::U16(value) => Expr::int(ScalarType::U16, value.into()),
        Literal::I32(value) => Expr::int(ScalarType::I32, value.into()),
        Literal::U32(value) => Expr::int(ScalarType::U32, value.into()),
        Literal::I64(value) => Expr::int(ScalarType::I64, value),
        Literal::U64(value) => Expr::int(ScalarType::U64, value.cast_signed()),
        Literal::F16(value) => Expr::float(ScalarType::F16, value.to_f64()),
        Literal::F32(value) => Expr::float(ScalarType::F32, value.into()),
        Literal::F64(value) => Expr::float(ScalarType::F64, value),
        Literal::AbstractInt(_) | Literal::AbstractFloat(_) => {
            return Err(misplaced("of a concrete type"));
        }
    })
}
