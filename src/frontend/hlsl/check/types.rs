//! From specifiers and dimensions to types.

use super::Checker;
use super::scopes::{Entity, Wanted};
use super::templates::Argument;
use crate::Span;
use crate::frontend::hlsl::syntax::{
    BaseType, Dimensions, Qualifiers, Segment, SpecifierId, TypeName,
};
use crate::frontend::hlsl::tree::Modifiers;
use crate::frontend::hlsl::types::{Coherence, Numeric, Object, Scalar, Type, TypeId};
use crate::info::MatrixOrder;
use crate::support::limits::data::DEPTH;

/// What a specifier says.
#[derive(Clone, Copy)]
pub(super) struct Specified {
    pub(super) ty: TypeId,
    /// With the `const` of a typedef.
    pub(super) modifiers: Modifiers,
    default_order: Option<MatrixOrder>,
}

impl Checker<'_> {
    /// `auto` is an error here, so a variable looks for it first.
    pub(super) fn specifier(&mut self, id: SpecifierId) -> Specified {
        let specifier = &self.syntax[id];
        let span = specifier.span;
        let checked = self.nested(span, |this| match &specifier.base {
            BaseType::Named(path) => match this.resolve(path, Wanted::Type) {
                Some(entity) => this.entity_type(entity, &path.last),
                None => (this.program.types.error, false),
            },
            BaseType::Record(record) => (this.record(record), false),
            BaseType::Enum(enumeration) => (this.enumeration(enumeration), false),
            BaseType::Of(expr) => {
                let expr = this.unevaluated(*expr);
                (this.concrete_type(this.type_of(expr)), false)
            }
            BaseType::Auto => (this.invalid_type(span, "'auto' needs an initializer"), false),
        });
        let (ty, is_const) = checked.unwrap_or((self.program.types.error, false));
        let Qualifiers { mut modifiers, default_order, .. } = specifier.qualifiers;
        modifiers |= if is_const { Modifiers::CONST } else { Modifiers::empty() };
        Specified { ty: self.qualify(ty, specifier.qualifiers, span), modifiers, default_order }
    }

    /// The type that a name stands for with its template arguments, and whether that is `const`.
    pub(super) fn entity_type(&mut self, entity: Entity, name: &Segment) -> (TypeId, bool) {
        let Some(arguments) = self.template_arguments(name) else {
            return (self.program.types.error, false);
        };
        let ty = match (entity, name.arguments) {
            (Entity::Type { ty, is_const }, None) => {
                self.warn_of_promotion(ty, name);
                return (ty, is_const);
            }
            // Within its own body, a template's name is the instance.
            (Entity::Type { ty, .. }, Some(_)) if self.instances.contains_key(&ty) => {
                let template = self.instances[&ty];
                return self.entity_type(Entity::Template(template), name);
            }
            (Entity::Template(template), _) => {
                match self.instantiate(template, &arguments, name.span) {
                    Some(Entity::Type { ty, is_const }) => return (ty, is_const),
                    Some(_) => self.not_a_type(name),
                    None => self.program.types.error,
                }
            }
            (Entity::Vector, _) => self.numeric_template(false, &arguments, name.span),
            (Entity::Matrix, _) => self.numeric_template(true, &arguments, name.span),
            (Entity::Object(kind), _) => self.object_type(kind, &arguments, name.span),
            (Entity::Type { .. }, Some(_)) => self
                .invalid_type(name.span, format!("'{}' is not a template", self.text(name.name))),
            _ => self.not_a_type(name),
        };
        (ty, false)
    }

    /// No hardware has the two smallest precisions.
    fn warn_of_promotion(&mut self, ty: TypeId, name: &Segment) {
        let Type::Numeric(numeric) = self.program.types[ty] else { return };
        let (written, promoted) = match numeric.promoted_from.unwrap_or(numeric.scalar) {
            Scalar::MinF10 => ("min10float", "min16float"),
            Scalar::MinI12 => ("min12int", "min16int"),
            _ => return,
        };
        if self.text(name.name).starts_with(written) {
            self.warn("conversion", name.span, format!("'{written}' is promoted to '{promoted}'"));
        }
    }

    fn not_a_type(&mut self, name: &Segment) -> TypeId {
        self.invalid_type(name.span, format!("'{}' is not a type", self.text(name.name)))
    }

    pub(super) fn type_name(&mut self, name: TypeName) -> TypeId {
        let element = self.specifier(name.specifier).ty;
        self.with_dimensions(element, name.dimensions, self.syntax[name.specifier].span)
    }

    /// The type that a declaration gives a name. Unlike a template's argument, it obeys `pack_matrix`.
    pub(super) fn declared_type(
        &mut self,
        specified: Specified,
        dimensions: Dimensions,
        span: Span,
    ) -> TypeId {
        let ty = match specified.default_order {
            None => specified.ty,
            default => self
                .map_innermost(specified.ty, &|ty| match ty {
                    Type::Numeric(numeric) if numeric.shape.is_matrix() => {
                        Some(Type::Numeric(Numeric { order: numeric.order.or(default), ..numeric }))
                    }
                    _ => None,
                })
                .unwrap_or(specified.ty),
        };
        self.with_dimensions(ty, dimensions, span)
    }

    pub(super) fn with_dimensions(
        &mut self,
        mut ty: TypeId,
        dimensions: Dimensions,
        span: Span,
    ) -> TypeId {
        for &length in self.syntax[dimensions].iter().rev() {
            let length = match length.map(|length| self.integer_constant(length)) {
                None => 0,
                Some(None) => return self.program.types.error,
                Some(Some(length)) => match Argument::Value(length).count() {
                    Some(length @ 1..) => length,
                    _ => {
                        return self
                            .invalid_type(span, format!("an array cannot have {length} elements"));
                    }
                },
            };
            if !self.require_complete(ty, span) {
                return self.program.types.error;
            }
            if let Type::Array { length: 0, .. } | Type::String = self.program.types[ty] {
                return self
                    .invalid_type(span, format!("an array cannot hold '{}'", self.spelled(ty)));
            }
            ty = self.program.types.array(ty, length);
            if !self.check_depth(ty, span) {
                return self.program.types.error;
            }
        }
        ty
    }

    pub(super) fn check_depth(&mut self, ty: TypeId, span: Span) -> bool {
        DEPTH
            .check(self.program.types.depth(ty))
            .map_err(|error| self.error(span, error.message()))
            .is_ok()
    }

    /// What a literal's type becomes where nothing gives it another.
    pub(super) fn concrete_type(&mut self, ty: TypeId) -> TypeId {
        match self.program.types[ty] {
            Type::Numeric(Numeric { scalar, shape, .. }) if scalar.is_literal() => {
                self.program.types.shaped(scalar.concrete(), shape)
            }
            _ => ty,
        }
    }

    fn qualify(&mut self, ty: TypeId, qualifiers: Qualifiers, span: Span) -> TypeId {
        let Qualifiers { is_unsigned, order, norm, coherence, .. } = qualifiers;
        let is_numeric = is_unsigned || order.is_some() || norm.is_some();
        if self.is_error(ty) || !is_numeric && coherence == Coherence::Group {
            return ty;
        }
        let qualified = self.map_innermost(ty, &|ty| match ty {
            Type::Numeric(old) if coherence == Coherence::Group => {
                let scalar = if is_unsigned { unsigned(old.scalar)? } else { old.scalar };
                let fits = (order.is_none() || old.shape.is_matrix())
                    && (norm.is_none() || scalar.is_float());
                let new =
                    Numeric { scalar, order: order.or(old.order), norm: norm.or(old.norm), ..old };
                fits.then_some(Type::Numeric(new))
            }
            Type::Object(object) if !is_numeric && object.kind.can_be_coherent() => {
                Some(Type::Object(Object { coherence, ..object }))
            }
            _ => None,
        });
        qualified.unwrap_or_else(|| {
            let rule = match (order, norm) {
                _ if !is_numeric => "only a UAV can be 'globallycoherent' or 'reordercoherent'",
                (Some(_), _) => "only a matrix can be 'row_major' or 'column_major'",
                (_, Some(_)) => "only floating-point types can be 'snorm' or 'unorm'",
                _ => "only integers can be 'unsigned'",
            };
            self.invalid_type(span, format!("{rule}, and this is '{}'", self.spelled(ty)))
        })
    }

    /// The same arrays around another element.
    fn map_innermost(&mut self, ty: TypeId, map: &dyn Fn(Type) -> Option<Type>) -> Option<TypeId> {
        let mapped = match self.program.types[ty] {
            Type::Array { element, length } => {
                Type::Array { element: self.map_innermost(element, map)?, length }
            }
            other => map(other)?,
        };
        Some(self.program.types.intern(mapped))
    }
}

fn unsigned(scalar: Scalar) -> Option<Scalar> {
    match scalar {
        Scalar::MinI16 | Scalar::MinI12 => Some(Scalar::MinU16),
        Scalar::I16 => Some(Scalar::U16),
        Scalar::I32 => Some(Scalar::U32),
        Scalar::I64 => Some(Scalar::U64),
        _ => scalar.is_unsigned().then_some(scalar),
    }
}
