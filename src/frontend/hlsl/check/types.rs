//! From specifiers and dimensions to types.

use super::Checker;
use super::scopes::{Entity, Wanted};
use super::templates::Argument;
use crate::Span;
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::{
    BaseType, Dimensions, Path, Qualifiers, Segment, SpecifierId, TemplateArgument, TypeName,
};
use crate::frontend::hlsl::tree::{Modifiers, VariableId};
use crate::frontend::hlsl::types::{Coherence, Numeric, Object, Scalar, Type, TypeId};
use crate::info::MatrixOrder;
use crate::support::limits::data::DEPTH;

/// What a specifier says.
#[derive(Clone, Copy)]
pub(super) struct Specified {
    pub(super) ty: TypeId,
    /// With the `const` of a typedef.
    pub(super) modifiers: Modifiers,
    /// Its `const` and `volatile`, and those of a typedef.
    pub(super) qualifiers: Modifiers,
    default_order: Option<MatrixOrder>,
    /// What it names, if that is by an identifier alone, before its qualifiers apply.
    named: Option<TypeId>,
    is_dependent: bool,
}

impl Checker<'_> {
    /// `auto` is an error here, so a variable looks for it first.
    pub(super) fn specifier(&mut self, id: SpecifierId) -> Specified {
        let specifier = &self.syntax[id];
        let (span, plain) = (specifier.span, Modifiers::empty());
        let check = |this: &mut Self| match &specifier.base {
            BaseType::Named(path) => this.path_type(path),
            BaseType::Record(record) => (this.record(record), plain),
            BaseType::Enum(enumeration) => (this.enumeration(enumeration), plain),

            BaseType::Auto => (this.invalid_type(span, "'auto' needs an initializer"), plain),
        };
        let (checked, is_dependent) = self.with_dependence(|this| this.nested(span, check));
        let (ty, qualifiers) = checked.unwrap_or((self.program.types.error, plain));
        let Qualifiers { modifiers, default_order, .. } = specifier.qualifiers;
        let is_identifier = matches!(&specifier.base, BaseType::Named(path)
            if !path.is_qualified() && path.last.arguments.is_none());
        Specified {
            ty: self.qualify(ty, specifier.qualifiers, span),
            modifiers: modifiers | qualifiers & Modifiers::CONST,
            qualifiers: qualifiers | modifiers.qualifiers(),
            default_order,
            named: is_identifier.then_some(ty),
            is_dependent,
        }
    }

    /// That of a variable, a field, a parameter or a result.
    pub(super) fn declaration_specifier(&mut self, id: SpecifierId) -> Specified {
        let specified = self.specifier(id);
        if let BaseType::Named(path) = &self.syntax[id].base {
            self.warn_of_promotion(specified.ty, &path.last);
        }
        specified
    }

    pub(super) fn path_type(&mut self, path: &Path) -> (TypeId, Modifiers) {
        match self.resolve(path, Wanted::Type) {
            Some(entity) => self.entity_type(entity, &path.last),
            None => (self.program.types.error, Modifiers::empty()),
        }
    }

    pub(super) fn note_dependence(&mut self, variable: VariableId, specified: Specified) {
        if self.context.instance_depth > 0 && !specified.is_dependent {
            self.independent.insert(variable);
        }
    }

    /// The type of an expression, or the one that a variable was declared with.
    pub(super) fn decltype(&mut self, name: &Segment) -> Entity {
        let Some(&[TemplateArgument::Value(written)]) = name.arguments.map(|it| &self.syntax[it])
        else {
            return Entity::of_type(self.program.types.error);
        };
        let value = self.unevaluated(written);
        let path = self.syntax.as_path(written).filter(|_| !self.has_error(&[value]));
        let qualifiers = match path.and_then(|path| self.resolve(&path, Wanted::Any)) {
            Some(Entity::Variable(id)) if self.is_read_only(id) => Modifiers::CONST,
            _ => Modifiers::empty(),
        };
        Entity::Type { ty: self.concrete_type(self.type_of(value)), qualifiers }
    }

    /// The type that a name stands for with its template arguments, and its qualifiers.
    pub(super) fn entity_type(&mut self, entity: Entity, name: &Segment) -> (TypeId, Modifiers) {
        if let Entity::Type { ty, qualifiers } = entity
            && (name.arguments.is_none() || name.name == kw::DECLTYPE)
        {
            return (ty, qualifiers);
        }
        let Some(arguments) = self.template_arguments(name) else {
            return (self.program.types.error, Modifiers::empty());
        };
        let ty = match entity {
            // Within its own body, a template's name is the instance.
            Entity::Type { ty, .. } if self.instances.contains_key(&ty) => {
                let template = self.instances[&ty].template;
                return self.entity_type(Entity::Template(template), name);
            }
            Entity::Template(template) => match self.instantiate(template, &arguments, name.span) {
                Some(Entity::Type { ty, qualifiers }) => return (ty, qualifiers),
                Some(_) => self.not_a_type(name),
                None => self.program.types.error,
            },
            Entity::Vector => self.numeric_template(false, &arguments, name.span),
            Entity::Matrix => self.numeric_template(true, &arguments, name.span),
            Entity::Object(kind) => self.object_type(kind, &arguments, name.span),
            Entity::Type { .. } => self
                .invalid_type(name.span, format!("'{}' is not a template", self.text(name.name))),
            _ => self.not_a_type(name),
        };
        (ty, Modifiers::empty())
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

    /// A type with its qualifiers.
    pub(super) fn type_name(&mut self, name: TypeName) -> (TypeId, Modifiers) {
        let Specified { ty, qualifiers, .. } = self.specifier(name.specifier);
        (self.with_dimensions(ty, name.dimensions, self.syntax[name.specifier].span), qualifiers)
    }

    /// The type that a declaration gives a name. Unlike a template's argument, it obeys `pack_matrix`.
    pub(super) fn declared_type(
        &mut self,
        specified: Specified,
        dimensions: Dimensions,
        span: Span,
    ) -> TypeId {
        // DXC applies it as it parses, to a specifier that names a matrix. So it reaches neither a
        // typedef of an array nor a type that depends on a template's arguments.
        let order = specified.default_order.filter(|_| !specified.is_dependent);
        let ty = match (order, self.program.types[specified.ty]) {
            (Some(_), Type::Numeric(numeric @ Numeric { order: None, .. }))
                if numeric.shape.is_matrix() =>
            {
                self.program.types.intern(Type::Numeric(Numeric { order, ..numeric }))
            }
            _ => specified.ty,
        };
        self.with_dimensions(ty, dimensions, span)
    }

    /// In a signature, DXC gives an input neither the order nor the `unorm` or `snorm` of its typedef.
    pub(super) fn signature_type(&mut self, specified: Specified, ty: TypeId) -> Option<TypeId> {
        let types = &mut self.program.types;
        let (Type::Numeric(declared), Type::Numeric(named)) = (types[ty], types[specified.named?])
        else {
            return None;
        };
        let order = declared.order.filter(|_| named.order.is_none());
        let norm = declared.norm.filter(|_| named.norm.is_none());
        let plain = Numeric { order, norm, ..declared };
        (plain != declared).then(|| types.intern(Type::Numeric(plain)))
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
                let scalar = if is_unsigned { old.scalar.unsigned()? } else { old.scalar };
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
