//! Takes a parameter or a result apart into the scalars, vectors and matrices that get a semantic.
//!
//! An array of structs gives one leaf for each member, with the rows of all its elements. A semantic
//! on something outer overrides those within it, and counts upwards through the rows in the order of
//! memory, so two members of `S s[2] : A` get the indices 0, 2 and 1, 3.

use super::layout::slots;
use crate::frontend::hlsl::tree::{Annotations, Modifiers, Program};
use crate::frontend::hlsl::types::{Numeric, Shape, Type, TypeId};
use crate::info::MatrixOrder;
use crate::{Diagnostic, Span};

/// More rows than any signature holds, so that counting them is cheap.
const MAX_ROWS: u32 = 1024;

#[derive(Clone)]
pub(super) struct Semantic {
    /// Without its index.
    pub(super) name: String,
    pub(super) span: Span,
    /// One for each row.
    pub(super) indices: Vec<u32>,
}

pub(super) struct Leaf {
    pub(super) numeric: Numeric,
    pub(super) columns: u32,
    pub(super) semantic: Option<Semantic>,
    /// Its interpolation, and whether it is precise.
    pub(super) modifiers: Modifiers,
    pub(super) span: Span,
}

/// In the order of the leaves of the builder's type.
pub(super) fn flatten(
    program: &Program,
    ty: TypeId,
    annotations: &Annotations,
    modifiers: Modifiers,
    span: Span,
) -> Result<Vec<Leaf>, Box<Diagnostic>> {
    let error = |message: &str| {
        let message = format!("'{}' {message}", program.types.display(ty));
        Err(Box::new(Diagnostic::error("signature", message).at(span)))
    };
    if program.types.has_objects(ty) {
        return error("cannot be an input or an output of a shader");
    }
    if program.types.leaf_count(ty) > MAX_ROWS
        || program.types.data_type(ty).is_ok_and(|it| it.is_unsized())
    {
        return error("is too large for a signature");
    }
    let mut flattener = Flattener { program, leaves: Vec::new() };
    flattener.declaration(
        ty,
        annotations,
        Context { modifiers, span, elements: 1, is_named: false },
    );
    Ok(flattener.leaves)
}

/// What a part takes from the declarations around it.
#[derive(Clone, Copy)]
struct Context {
    modifiers: Modifiers,
    span: Span,
    /// The product of the arrays' lengths.
    elements: u32,
    is_named: bool,
}

struct Flattener<'p> {
    program: &'p Program,
    leaves: Vec<Leaf>,
}

impl Flattener<'_> {
    fn declaration(&mut self, ty: TypeId, annotations: &Annotations, context: Context) {
        let Some((semantic, span)) = annotations.semantic.filter(|_| !context.is_named) else {
            return self.collect(ty, context);
        };
        let first = self.leaves.len();
        self.collect(ty, Context { is_named: true, ..context });
        let text = self.program.names.text(semantic);
        let name = text.trim_end_matches(|c: char| c.is_ascii_digit());
        for leaf in &mut self.leaves[first..] {
            leaf.semantic = Some(Semantic { name: name.into(), span, indices: Vec::new() });
        }
        let mut next = text[name.len()..].parse().unwrap_or(0);
        for _ in 0..context.elements.min(MAX_ROWS) {
            self.number(ty, first, &mut next);
        }
    }

    fn collect(&mut self, ty: TypeId, context: Context) {
        let types = &self.program.types;
        match types[ty] {
            _ if types.leaf_count(ty) == 0 => {}
            Type::Array { element, length } => {
                let elements = context.elements.saturating_mul(length);
                self.collect(element, Context { elements, ..context });
            }
            Type::Record(id) => {
                for (slot, fields) in slots(&types.records[id]) {
                    let Some(field) = fields.first() else {
                        self.collect(slot, context);
                        continue;
                    };
                    let inherited = match field.modifiers.intersects(Modifiers::INTERPOLATION) {
                        true => context.modifiers - Modifiers::INTERPOLATION,
                        false => context.modifiers,
                    };
                    let (modifiers, span) = (inherited | field.modifiers, field.span);
                    self.declaration(
                        slot,
                        &field.annotations,
                        Context { modifiers, span, ..context },
                    );
                }
            }
            _ => {
                let Context { modifiers, span, .. } = context;
                let leaf = types.numeric(ty).map(|numeric| {
                    let (_, columns) = self.rows_and_columns(numeric);
                    Leaf { numeric, columns, semantic: None, modifiers, span }
                });
                self.leaves.extend(leaf);
            }
        }
    }

    /// Gives the next indices to the rows of one value, and returns the leaf after its last.
    fn number(&mut self, ty: TypeId, leaf: usize, next: &mut u32) -> usize {
        let types = &self.program.types;
        match types[ty] {
            _ if types.leaf_count(ty) == 0 => leaf,
            Type::Array { element, length } => {
                (0..length).fold(leaf, |_, _| self.number(element, leaf, next))
            }
            Type::Record(id) => types.records[id]
                .slots
                .iter()
                .fold(leaf, |leaf, &slot| self.number(slot, leaf, next)),
            _ => {
                let rows = types.numeric(ty).map_or(0, |it| self.rows_and_columns(it).0);
                let first = std::mem::replace(next, next.saturating_add(rows));
                if let Some(semantic) =
                    self.leaves.get_mut(leaf).and_then(|it| it.semantic.as_mut())
                {
                    semantic.indices.extend((0..rows).map(|row| first.saturating_add(row)));
                }
                leaf + 1
            }
        }
    }

    /// A column-major matrix takes a row of the signature for each of its columns.
    fn rows_and_columns(&self, numeric: Numeric) -> (u32, u32) {
        match numeric.shape {
            Shape::Matrix { rows, columns }
                if self.program.types.order_of(numeric) == MatrixOrder::ColumnMajor =>
            {
                (columns, rows)
            }
            shape => (shape.rows(), shape.columns()),
        }
    }
}
