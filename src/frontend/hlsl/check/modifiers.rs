//! Which modifiers and annotations each kind of declaration can have.

use super::Checker;
use crate::Span;
use crate::frontend::hlsl::tree::{Annotations, Modifiers as M};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Declared {
    Global,
    Local,
    Parameter,
    Field,
    Function,
    Method,
    Typedef,
}

impl Declared {
    fn name(self) -> &'static str {
        match self {
            Self::Global => "global variable",
            Self::Local => "local variable",
            Self::Parameter => "parameter",
            Self::Field => "field",
            Self::Function => "function",
            Self::Method => "method",
            Self::Typedef => "typedef",
        }
    }

    fn allowed(self) -> M {
        M::PRECISE
            | match self {
                Self::Global => {
                    M::CONST | M::STATIC | M::EXTERN | M::UNIFORM | M::GROUP_SHARED | M::SHARED
                }
                Self::Local => M::CONST | M::STATIC | M::VOLATILE,
                Self::Parameter => {
                    M::CONST
                        | M::UNIFORM
                        | M::GROUP_SHARED
                        | M::IN
                        | M::OUT
                        | M::INTERPOLATION
                        | M::INPUT_PRIMITIVE
                        | M::MESH
                }
                Self::Field => M::INTERPOLATION,
                Self::Function => {
                    M::CONST | M::STATIC | M::EXTERN | M::INLINE | M::EXPORT | M::INTERPOLATION
                }
                Self::Method => M::CONST | M::STATIC | M::INLINE,
                Self::Typedef => M::CONST | M::VOLATILE,
            }
    }
}

/// No declaration has one of each. DXC takes `shared static`, and `shared` has no effect.
const EXCLUSIVE: [(M, M); 5] = [
    (M::STATIC, M::EXTERN.union(M::UNIFORM).union(M::EXPORT)),
    (M::GROUP_SHARED, M::EXTERN.union(M::IN).union(M::OUT)),
    (M::UNIFORM, M::OUT.union(M::INTERPOLATION).union(M::INPUT_PRIMITIVE)),
    (M::NO_INTERPOLATION, M::INTERPOLATION.difference(M::NO_INTERPOLATION)),
    (M::INPUT_PRIMITIVE, M::INTERPOLATION),
];

fn keyword(modifiers: M) -> String {
    let name = modifiers.iter_names().next().map_or("", |(name, _)| name);
    name.replace("ADJACENCY", "ADJ").replace('_', "").to_ascii_lowercase()
}

impl Checker<'_> {
    pub(super) fn check_modifiers(&mut self, modifiers: M, declared: Declared, span: Span) {
        if modifiers.is_empty() {
            return;
        }
        let misplaced = modifiers - declared.allowed();
        let clash = EXCLUSIVE
            .iter()
            .find(|pair| modifiers.intersects(pair.0) && modifiers.intersects(pair.1));
        let direction = if modifiers.contains(M::PAYLOAD) { M::IN } else { M::OUT };
        let message = if !misplaced.is_empty() {
            format!("'{}' is not a valid modifier for a {}", keyword(misplaced), declared.name())
        } else if let Some(&(first, second)) = clash {
            format!(
                "'{}' and '{}' cannot be used together",
                keyword(modifiers & first),
                keyword(modifiers & second)
            )
        } else if modifiers.intersects(M::MESH) && !modifiers.contains(direction) {
            format!(
                "a '{}' parameter must be '{}'",
                keyword(modifiers & M::MESH),
                keyword(direction)
            )
        } else {
            return;
        };
        self.error(span, message);
    }

    /// What registers and semantics mean is for `interface` to check.
    pub(super) fn check_annotations(&mut self, annotations: &Annotations, declared: Declared) {
        let is_private = matches!(declared, Declared::Local | Declared::Typedef);
        if let Some((_, span)) = annotations.semantic.filter(|_| is_private) {
            self.error(span, format!("a {} cannot have a semantic", declared.name()));
        }
        let is_in_block = declared == Declared::Global && self.context.block.is_some();
        if let Some(offset) = annotations.pack_offset().filter(|_| !is_in_block) {
            self.error(offset.span, "only a member of a constant buffer can have a packoffset");
        }
        for subscript in annotations.registers().iter().filter_map(|register| register.subscript) {
            let value = self.unevaluated(subscript);
            let value = self.convert(value, self.program.types.int);
            let number = self.constant(value).and_then(|it| it.integer());
            if number.is_none_or(i64::is_negative) && !self.has_error(&[value]) {
                self.error(self.syntax[subscript].span, "this must be a constant of 0 or more");
            }
        }
        if let Some(access) =
            annotations.payload_access().first().filter(|_| declared != Declared::Field)
        {
            self.error(access.span, "only a field of a payload can have access qualifiers");
        }
    }
}
