//! The names that the language defines, and the arguments of its templates.

use super::Checker;
use super::scopes::{Entity, ScopeKind};
use super::templates::Argument;
use crate::Span;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::intrinsics::{self, Namespace};
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::types::{
    Numeric, Object, ObjectKind, Scalar, Shape, TemplateForm, Type, TypeId, numeric_named,
};
use crate::info::{MAX_VECTOR_LENGTH, ResourceKind};
use crate::support::symbol::Symbol;

const TEXEL_BYTES: u32 = 16;

impl Checker<'_> {
    pub(super) fn built_in(&mut self, name: Symbol) -> Option<Entity> {
        let text = self.program.names.text(name);
        let types = &mut self.program.types;
        let ty = match name {
            kw::VOID => types.void,
            kw::STRING => types.intern(Type::String),
            kw::VECTOR => return Some(Entity::Vector),
            kw::MATRIX => return Some(Entity::Matrix),
            kw::RESOURCE_HEAP => return Some(Entity::Heap { is_sampler: false }),
            kw::SAMPLER_HEAP => return Some(Entity::Heap { is_sampler: true }),
            kw::DX => {
                let scope =
                    self.add_named_scope(self.global, ScopeKind::BuiltIn(Namespace::Dx), "dx");
                return Some(Entity::Namespace(scope));
            }
            _ => {
                if let Some((written, shape)) = numeric_named(text) {
                    let scalar = with_precision(written, self.options.has_16_bit_types)?;
                    let promoted_from =
                        Some(written).filter(|&it| it.is_min_precision() && it != scalar);
                    types.intern(Type::Numeric(Numeric {
                        promoted_from,
                        ..Numeric::new(scalar, shape)
                    }))
                } else if intrinsics::function(Namespace::Global, text).is_some() {
                    return Some(Entity::Intrinsic(Namespace::Global));
                } else if let Some(kind) = ObjectKind::named(text) {
                    return Some(Entity::Object(kind));
                } else if let Some((scalar, value)) = intrinsics::constant(text) {
                    return Some(Entity::Constant(Number::Integer(value), types.scalar(scalar)));
                } else {
                    let text = text.to_owned();
                    intrinsics::built_in_record(&text, types, &mut self.program.names)?
                }
            }
        };
        Some(Entity::of_type(ty))
    }

    pub(super) fn built_in_member(&self, namespace: Namespace, name: Symbol) -> Option<Entity> {
        match name {
            kw::HIT_OBJECT if namespace == Namespace::Dx => {
                Some(Entity::Object(ObjectKind::HitObject))
            }
            _ => self.intrinsic_family(namespace, name).map(|_| Entity::Intrinsic(namespace)),
        }
    }

    /// `vector<…>` with one length, or `matrix<…>` with two.
    pub(super) fn numeric_template(
        &mut self,
        is_matrix: bool,
        arguments: &[Argument],
        span: Span,
    ) -> TypeId {
        let types = &mut self.program.types;
        let element = match arguments.first() {
            None => Some(Type::Numeric(Numeric::new(Scalar::F32, Shape::Scalar))),
            Some(argument) => argument.ty().map(|ty| types[ty]),
        };
        let Some(Type::Numeric(element @ Numeric { shape: Shape::Scalar, .. })) = element else {
            return self
                .invalid_type(span, "the components of a vector or a matrix must be scalars");
        };
        let most = if !is_matrix && self.options.has_model(9) { MAX_VECTOR_LENGTH } else { 4 };
        let length = |position: usize| match arguments.get(position) {
            None => Some(4),
            Some(argument) => argument.count().filter(|length| (1..=most).contains(length)),
        };
        let shape = match is_matrix {
            true => length(1).zip(length(2)).map(|(rows, columns)| Shape::Matrix { rows, columns }),
            false => length(1).map(Shape::Vector),
        };
        match shape {
            _ if arguments.len() > 2 + usize::from(is_matrix) => {
                self.invalid_type(span, "too many template arguments")
            }
            Some(shape) => types.intern(Type::Numeric(Numeric { shape, ..element })),
            None => self.invalid_type(span, format!("a length must be a number from 1 to {most}")),
        }
    }

    pub(super) fn object_type(
        &mut self,
        kind: ObjectKind,
        arguments: &[Argument],
        span: Span,
    ) -> TypeId {
        use {Argument as A, TemplateForm as F};
        let mut object = Object::new(kind);
        let count = |argument: &Argument| argument.count().or(argument.bits());
        let fits = match (kind.template_form(), arguments) {
            (F::None, []) => true,
            (F::Texel | F::TexelAndSamples, []) => {
                object.element = Some(self.program.types.vector(Scalar::F32, 4));
                true
            }
            (F::Texel | F::TexelAndSamples | F::Element, &[A::Type(element, _)]) => {
                object.element = Some(element);
                true
            }
            (F::TexelAndSamples | F::ElementAndCount, [A::Type(element, _), number]) => {
                object.element = Some(*element);
                let number = if kind.is_patch() { number.count() } else { count(number) };
                number.map(|number| object.numbers[0] = number).is_some()
            }
            (F::Numbers, [_] | [_, _]) => {
                let mut pairs = object.numbers.iter_mut().zip(arguments);
                pairs.all(|(number, argument)| count(argument).map(|it| *number = it).is_some())
            }
            _ => false,
        };
        if !fits {
            let form = match kind.template_form() {
                F::None => "",
                F::Texel | F::Element => "<type>",
                F::TexelAndSamples | F::ElementAndCount => "<type, count>",
                F::Numbers => "<flags>",
            };
            return self
                .invalid_type(span, format!("this type is written '{}{form}'", kind.name()));
        }
        if object.element.is_some_and(|element| !self.require_complete(element, span)) {
            return self.program.types.error;
        }
        match self.element_problem(object) {
            Some(problem) => self.invalid_type(span, problem),
            None => self.program.types.intern(Type::Object(object)),
        }
    }

    fn element_problem(&self, object: Object) -> Option<String> {
        use ResourceKind::{ConstantBuffer, TextureBuffer};
        let (types, element) = (&self.program.types, object.element?);
        let problem = match (object.kind, types[element]) {
            (ObjectKind::View(kind, _), Type::Numeric(texel))
                if kind.is_typed() && !texel.shape.is_matrix() =>
            {
                let bytes = texel.scalar.lowered().size() * texel.shape.count();
                (bytes > TEXEL_BYTES || texel.shape.count() > 4)
                    .then_some("fit in four 32-bit words")?
            }
            (ObjectKind::View(kind, _), _) if kind.is_typed() => "be a scalar or a vector",
            (ObjectKind::View(ConstantBuffer | TextureBuffer, _), ty) => {
                (!matches!(ty, Type::Record(_))).then_some("be a struct")?
            }
            _ if types.has_objects(element) => "not be or hold an object",
            (_, Type::Array { length: 0, .. }) => "have a length",
            (kind, _) if kind.is_patch() && object.numbers[0] == 0 => "come at least once",
            _ => return None,
        };
        Some(format!(
            "the element of {} must {problem}, unlike '{}'",
            object.kind.name(),
            types.display(element)
        ))
    }
}

/// With 16-bit types, `half` and the minimum precisions are those. Without, they have no names.
fn with_precision(scalar: Scalar, has_16_bit_types: bool) -> Option<Scalar> {
    use Scalar::*;
    match (scalar, has_16_bit_types) {
        (Half | MinF16 | MinF10, true) => Some(F16),
        (MinI16 | MinI12, true) => Some(I16),
        (MinU16, true) => Some(U16),
        (F16 | I16 | U16, false) => None,
        _ => Some(scalar),
    }
}
