//! What another language adds to the tree and its lowering. GLSL is such a dialect.
//!
//! Its globals and its [`Foreign`](tree::ExprKind::Foreign) nodes are its own to write. Unlike HLSL,
//! it evaluates arguments and assignments from left to right.

use super::{Lowerer, Place};
use crate::builder::high::Expr;
use crate::frontend::hlsl::tree::{self, ExprId, VariableId};
use crate::{Error, Result};

/// A place that only the dialect can narrow, read and write.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "compile"), expect(dead_code, reason = "only GLSL has them"))]
pub(crate) struct Foreign(pub(crate) usize);

pub(crate) trait Dialect {
    /// The place of a uniform or group-shared global.
    fn global(&self, variable: VariableId) -> Result<Foreign>;
    /// A member, an element, a row or a component.
    fn element(&self, whole: Foreign, index: Expr) -> Result<Foreign>;
    /// Components of a vector, each at most once.
    fn swizzled(&self, vector: Foreign, positions: &[u32]) -> Result<Foreign>;
    fn load(&self, place: Foreign) -> Result<Expr>;
    fn store(&self, place: Foreign, value: Expr) -> Result<()>;
    /// Writes a foreign node, whose arguments have not been evaluated.
    fn evaluate(
        &self,
        lowerer: &mut Lowerer<'_, '_>,
        id: u32,
        arguments: &[ExprId],
        node: &tree::Expr,
    ) -> Result<Place>;
}

impl<'a> Lowerer<'a, '_> {
    #[cfg(feature = "compile")]
    pub(crate) fn with_dialect(self, dialect: &'a dyn Dialect) -> Self {
        Self { dialect: Some(dialect), ..self }
    }

    pub(super) fn dialect(&self) -> Result<&'a dyn Dialect> {
        self.dialect.ok_or_else(|| Error::invalid("this is no HLSL"))
    }
}
