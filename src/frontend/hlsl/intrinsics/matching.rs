//! Finds the form of an intrinsic that fits a call, and the types of its parameters and its result.
//!
//! Forms are not ranked as overloads are: the first that fits is taken. It fits if each argument has
//! a shape that can be splatted or truncated to its parameter's. Components convert freely, except
//! where the type says what is meant, as it does for `asuint` and for atomics.

use smallvec::SmallVec;

use super::built_ins::RAY_DESC;
use super::table::{Extent, Formal, Geometry, Kind, Length, Row, Scalars};
use super::{Family, IntrinsicId, fold};
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::options::{HlslVersion, Options};
use crate::frontend::hlsl::tree::{Category, Parameter, Parameters, Passing};
use crate::frontend::hlsl::types::{
    Access, Numeric, Object, ObjectKind, Scalar, Shape, Type, TypeId, Types,
};
use crate::info::ResourceKind;
use crate::{Diagnostic, Span};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Argument {
    pub(crate) ty: TypeId,
    pub(crate) category: Category,
    /// Its value, if it is a constant scalar.
    pub(crate) constant: Option<Number>,
}

pub(crate) struct Query<'a> {
    pub(crate) family: Family,
    pub(crate) receiver: Option<TypeId>,
    pub(crate) template_arguments: &'a [TypeId],
    pub(crate) arguments: &'a [Argument],
    pub(crate) span: Span,
}

pub(crate) struct Resolved {
    pub(crate) id: IntrinsicId,
    /// None has a literal type.
    pub(crate) parameters: Parameters,
    /// It has a literal type only if the call is a constant.
    pub(crate) result: TypeId,
    pub(crate) category: Category,
    pub(crate) constant: Option<Number>,
}

pub(crate) enum Mismatch {
    /// A function of the source may still fit.
    NoForm(Forms),
    Error(Box<Diagnostic>),
}

/// The forms that were tried.
pub(crate) struct Forms(&'static [Row], Geometry);

impl Forms {
    pub(crate) fn none() -> Self {
        Self(&[], Geometry::of(None))
    }

    pub(crate) fn spelled(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|row| spelled(row, self.1))
    }
}

pub(crate) fn resolve(
    query: &Query<'_>,
    types: &mut Types,
    options: &Options,
) -> Result<Resolved, Mismatch> {
    let receiver = query.receiver.and_then(|ty| types.object(ty));
    let geometry = Geometry::of(receiver.map(|object| object.kind));
    for row in query.family.0 {
        let mut matcher = Matcher {
            row,
            query,
            options,
            receiver,
            geometry,
            shared: None,
            each: Shape::Scalar,
            lengths: [None; 3],
        };
        if matcher.bind_all(types).is_some() {
            matcher
                .check_template_arguments(types)
                .map_err(|error| Mismatch::Error(error.into()))?;
            return Ok(matcher.resolved(types));
        }
    }
    Err(Mismatch::NoForm(Forms(query.family.0, geometry)))
}

/// One form, and what the arguments so far have said about its variables.
struct Matcher<'a> {
    row: &'static Row,
    query: &'a Query<'a>,
    options: &'a Options,
    receiver: Option<Object>,
    geometry: Geometry,
    /// The common type of the components of the shared parameters.
    shared: Option<Scalar>,
    /// The shape of [`Extent::Each`].
    each: Shape,
    /// [`Length::L`], [`Length::M`] and [`Length::N`].
    lengths: [Option<u32>; 3],
}

/// A promoted minimum precision is converted wherever it would be without 16-bit types.
fn matched_scalar(numeric: Numeric, scalars: Scalars) -> Scalar {
    let is_converted = |&it: &Scalar| scalars.accepts(it) && !scalars.contains(it);
    numeric.promoted_from.filter(is_converted).unwrap_or(numeric.scalar)
}

impl Matcher<'_> {
    /// `None` if the form does not fit.
    fn bind_all(&mut self, types: &Types) -> Option<()> {
        let mut formals = self.row.formals(self.geometry);
        for argument in self.query.arguments {
            self.bind(formals.next()?, argument, types)?;
        }
        formals.next().is_none_or(|next| next.is_optional).then_some(())
    }

    fn bind(&mut self, formal: &Formal, argument: &Argument, types: &Types) -> Option<()> {
        let object = types.object(argument.ty).map(|object| object.kind);
        let fits = match formal.kind {
            Kind::Number { scalars, is_shared, extent } => {
                let numeric = types.numeric(argument.ty)?;
                let scalar = matched_scalar(numeric, scalars);
                self.bind_shape(extent, numeric.shape)?;
                if is_shared {
                    // A literal stays one only where it can give the result its type.
                    let reaches_result =
                        matches!(self.row.result.kind, Kind::Number { is_shared: true, .. });
                    let scalar = match reaches_result {
                        _ if types.is_narrow_enum(argument.ty) => {
                            self.of_enum(scalar, scalars, types)
                        }
                        true => scalar,
                        false => concrete(scalar, argument.constant, scalars),
                    };
                    self.shared = Some(self.shared.map_or(scalar, |shared| shared.common(scalar)));
                }
                scalars.accepts(scalar)
            }
            Kind::Struct => types.record(argument.ty).is_some() && !types.has_objects(argument.ty),
            Kind::Ray => {
                types.record(argument.ty).is_some_and(|it| it.is_built_in && it.name == RAY_DESC)
            }
            Kind::Object(objects) => objects.accepts(object?),
            Kind::PairedTexture => {
                let kind = match self.geometry.is_array {
                    true => ResourceKind::Texture2DArray,
                    false => ResourceKind::Texture2D,
                };
                object? == ObjectKind::View(kind, Access::Read)
            }
            Kind::String => types[argument.ty] == Type::String,
            Kind::Templated => !types.has_objects(argument.ty) && argument.ty != types.void,
            _ => true,
        };
        fits.then_some(())
    }

    /// The common type of the shared arguments but the enums, before minimum precisions are promoted.
    fn declared(&self, types: &Types) -> Option<Scalar> {
        let pairs = self.row.formals(self.geometry).zip(self.query.arguments);
        let shared = pairs.filter(|(formal, argument)| {
            matches!(formal.kind, Kind::Number { is_shared: true, .. })
                && !types.is_narrow_enum(argument.ty)
        });
        let numerics = shared.filter_map(|(_, argument)| types.numeric(argument.ty));
        numerics.map(Numeric::declared_scalar).reduce(Scalar::common)
    }

    /// What an enum brings to the shared type. Like a `bool`, it gives way to any other number.
    fn of_enum(&self, underlying: Scalar, scalars: Scalars, types: &Types) -> Scalar {
        match self.declared(types) {
            None if scalars.contains(Scalar::Bool) => underlying,
            Some(Scalar::Bool) => Scalar::I32,
            _ => Scalar::Bool,
        }
    }

    fn bind_shape(&mut self, extent: Extent, shape: Shape) -> Option<()> {
        match (extent, shape) {
            (_, Shape::Scalar) => {}
            (Extent::Each, _) => {
                self.each = match (self.each, shape) {
                    (Shape::Scalar, _) => shape,
                    (Shape::Vector(first), Shape::Vector(second)) => {
                        Shape::Vector(first.min(second))
                    }
                    (Shape::Matrix { rows, columns }, Shape::Matrix { .. }) => Shape::Matrix {
                        rows: rows.min(shape.rows()),
                        columns: columns.min(shape.columns()),
                    },
                    _ => return None,
                };
            }
            (Extent::Vector(length), Shape::Vector(given)) => self.bind_length(length, given)?,
            (Extent::Matrix(height, width), Shape::Matrix { rows, columns }) => {
                self.bind_length(height, rows)?;
                self.bind_length(width, columns)?;
            }
            _ => return None,
        }
        Some(())
    }

    fn bind_length(&mut self, length: Length, given: u32) -> Option<()> {
        match length.on(self.geometry) {
            Ok(needed) => return (given >= needed).then_some(()),
            Err(variable) => {
                let least = &mut self.lengths[variable];
                *least = Some(least.map_or(given, |least| least.min(given)));
            }
        }
        Some(())
    }

    fn shape(&self, extent: Extent) -> Shape {
        let value = |length: Length| {
            length.on(self.geometry).unwrap_or_else(|variable| self.lengths[variable].unwrap_or(1))
        };
        match extent {
            Extent::Single => Shape::Scalar,
            Extent::Each => self.each,
            Extent::Vector(length) => Shape::Vector(value(length)),
            Extent::Matrix(rows, columns) => {
                Shape::Matrix { rows: value(rows), columns: value(columns) }
            }
        }
    }

    /// The type of a number's components. It is a literal type if all that it depends on are.
    fn scalar(
        &self,
        scalars: Scalars,
        is_shared: bool,
        argument: Option<&Argument>,
        types: &Types,
    ) -> Scalar {
        let own = || {
            let argument = argument?;
            Some(concrete(
                matched_scalar(types.numeric(argument.ty)?, scalars),
                argument.constant,
                scalars,
            ))
        };
        let found = if is_shared { self.shared } else { own() };
        match found.filter(|&scalar| scalars.contains(scalar)).unwrap_or(scalars.default()) {
            scalar if self.options.has_16_bit_types => scalar,
            Scalar::F16 => Scalar::MinF16,
            Scalar::I16 => Scalar::MinI16,
            Scalar::U16 => Scalar::MinU16,
            scalar => scalar,
        }
    }

    /// The type that holds the shared parameters' literals when the call is computed at run time.
    fn holder_of_literals(&self, literal: Scalar, scalars: Scalars) -> Scalar {
        let integers = self.query.arguments.iter().filter_map(|it| it.constant?.integer());
        let wanted = match literal {
            Scalar::LiteralInt if integers.clone().all(|it| i32::try_from(it).is_ok()) => {
                Scalar::I32
            }
            Scalar::LiteralInt if integers.clone().all(|it| u32::try_from(it).is_ok()) => {
                Scalar::U32
            }
            Scalar::LiteralInt => Scalar::I64,
            _ => literal.concrete(),
        };
        if scalars.contains(wanted) { wanted } else { scalars.default() }
    }

    /// The type of a parameter, or without an argument of the result.
    fn type_of(&self, formal: &Formal, argument: Option<&Argument>, types: &mut Types) -> TypeId {
        let element = self.receiver.and_then(|object| object.element);
        let given = argument.or(self.query.arguments.last()).map_or(types.error, |it| it.ty);
        match formal.kind {
            Kind::Void => types.void,
            Kind::Number { scalars, is_shared, extent } => {
                let scalar = match self.scalar(scalars, is_shared, argument, types) {
                    literal if literal.is_literal() => self.holder_of_literals(literal, scalars),
                    scalar => scalar,
                };
                let shape = self.shape(extent);
                let mut numeric = Numeric::new(scalar.within_new(shape), shape);
                if self.options.has_16_bit_types
                    && is_shared
                    && argument.is_none()
                    && let Some(declared) = self.declared(types)
                {
                    numeric = numeric.computed_from(declared);
                }
                types.intern(Type::Numeric(numeric))
            }
            Kind::Element | Kind::Record => element.map_or(types.error, |ty| types.plain(ty)),
            Kind::Gathered => match element.and_then(|ty| types.numeric(ty)) {
                Some(texel) => types.vector(texel.scalar, 4),
                None => types.error,
            },
            Kind::Templated => match (self.query.template_arguments.first(), types[given]) {
                (Some(&ty), _) => ty,
                _ if argument.is_none() || self.options.version < HlslVersion::V2018 => types.uint,
                (_, Type::Numeric(Numeric { scalar: Scalar::LiteralInt, shape, .. })) => {
                    types.shaped(Scalar::U32, shape)
                }
                _ => without_literals(given, types),
            },
            Kind::New(kind) => types.intern(Type::Object(Object { element, ..Object::new(kind) })),
            // Both choices of `select` must be of one kind, which the checker's conversion enforces.
            Kind::Object(_) if matches!(self.row.result.kind, Kind::Object(_)) => {
                self.query.arguments.last().map_or(given, |last| last.ty)
            }
            _ => without_literals(given, types),
        }
    }

    fn check_template_arguments(&self, types: &Types) -> Result<(), Diagnostic> {
        let (name, span) = (self.row.name, self.query.span);
        let mut formals = self.row.formals(self.geometry).take(self.query.arguments.len());
        let is_templated = |formal: &Formal| matches!(formal.kind, Kind::Templated);
        let error = |message: String| Diagnostic::error("template-argument", message).at(span);
        let needs_2018 = |what: &str| {
            error(format!("'{name}' takes {what} only from HLSL 2018")).with_help("pass -HV 2018")
        };
        let is_old = self.options.version < HlslVersion::V2018;
        match *self.query.template_arguments {
            [] => {
                let stored = formals.zip(self.query.arguments).find(|(it, _)| is_templated(it));
                match stored {
                    Some((_, value)) if is_old && types.leaf_count(value.ty) != 1 => {
                        Err(needs_2018("more than a scalar"))
                    }
                    _ => Ok(()),
                }
            }
            _ if !is_templated(&self.row.result) && !formals.any(is_templated) => {
                Err(error(format!("'{name}' takes no template arguments")))
            }
            _ if is_old => Err(needs_2018("a template argument")),
            [ty] if types.data_type(ty).is_ok() && types.object(ty).is_none() => Ok(()),
            _ => Err(error(format!("'{name}' takes one type, which must hold only numbers"))),
        }
    }

    fn resolved(&self, types: &mut Types) -> Resolved {
        let pairs = self.row.formals(self.geometry).zip(self.query.arguments);
        let parameters = pairs.map(|(formal, argument)| {
            let passing = match (formal.kind, formal.passing) {
                // A payload is passed where it is, if it is anywhere.
                (Kind::Struct, Passing::Reference) if argument.category != Category::Place => {
                    Passing::In
                }
                (_, passing) => passing,
            };
            Parameter { ty: self.type_of(formal, Some(argument), types), passing }
        });
        let parameters = parameters.collect();
        let category = match (self.row.result.kind, self.receiver.map(|object| object.kind)) {
            (Kind::Record, Some(ObjectKind::NodeInput { is_writable: false, .. })) => {
                Category::ConstPlace
            }
            (Kind::Record, _) => Category::Place,
            _ => Category::Value,
        };
        let (result, constant) = match self.folded(types) {
            Some((scalar, number)) => (types.scalar(scalar), Some(number)),
            None => (self.type_of(&self.row.result, None, types), None),
        };
        Resolved { id: IntrinsicId(self.row), parameters, result, category, constant }
    }

    /// The result of a call on constant scalars.
    fn folded(&self, types: &Types) -> Option<(Scalar, Number)> {
        let scalar_of = |formal: &Formal, argument| match formal.kind {
            Kind::Number { scalars, is_shared, extent } if self.shape(extent) == Shape::Scalar => {
                Some(self.scalar(scalars, is_shared, argument, types))
            }
            _ => None,
        };
        let (mut numbers, mut operand_type) = (SmallVec::<[_; 4]>::new(), None);
        for (formal, argument) in self.row.formals(self.geometry).zip(self.query.arguments) {
            let (number, to) = (argument.constant?, scalar_of(formal, Some(argument))?);
            numbers.push(number.converted(types.numeric(argument.ty)?.scalar, to)?);
            operand_type = Some(to);
        }
        let (from, to) = (operand_type?, scalar_of(&self.row.result, None)?);
        Some((to, fold::call(self.row.lowering, &numbers, from, to, self.options.version)?))
    }
}

/// The type that a literal has as an argument that does not decide the result's type.
fn concrete(scalar: Scalar, constant: Option<Number>, scalars: Scalars) -> Scalar {
    let wanted = match (scalar, constant.and_then(Number::integer)) {
        (Scalar::LiteralInt, Some(value)) if u32::try_from(value).is_ok() => Scalar::U32,
        (Scalar::LiteralInt, Some(value)) if value > 0 => Scalar::U64,
        (Scalar::LiteralInt, Some(value)) if i32::try_from(value).is_err() => Scalar::I64,
        _ if scalar.is_literal() => scalar.concrete(),
        _ => return scalar,
    };
    if scalars.contains(wanted) { wanted } else { scalars.default() }
}

fn without_literals(ty: TypeId, types: &mut Types) -> TypeId {
    match types[ty] {
        Type::Numeric(numeric) if numeric.scalar.is_literal() => {
            types.shaped(numeric.scalar.concrete(), numeric.shape)
        }
        _ => ty,
    }
}

impl Length {
    /// Its value on a view, or else which variable it is.
    pub(super) fn on(self, geometry: Geometry) -> Result<u32, usize> {
        match self {
            Self::Fixed(length) => Ok(length),
            Self::L => Err(0),
            Self::M => Err(1),
            Self::N => Err(2),
            Self::Coordinates => Ok(geometry.coordinates()),
            Self::CoordinatesAndLevel => {
                Ok(geometry.coordinates() + u32::from(geometry.has_levels))
            }
            Self::Offsets | Self::Directions => Ok(geometry.directions),
        }
    }
}

/// A form as a message shows it, such as `Sample(SamplerState, float2, [int2 offset])`.
fn spelled(row: &Row, geometry: Geometry) -> String {
    let length = |length: Length| match length.on(geometry) {
        Ok(length) => length.to_string(),
        Err(_) => format!("{length:?}"),
    };
    let mut parameters = Vec::new();
    for formal in row.formals(geometry) {
        let ty = match formal.kind {
            Kind::Number { scalars, extent, .. } => match (scalars.name(), extent) {
                (name, Extent::Single) => name.to_owned(),
                (name, Extent::Each) => format!("{name} of any shape"),
                (name, Extent::Vector(count)) => format!("vector<{name}, {}>", length(count)),
                (name, Extent::Matrix(rows, columns)) => {
                    format!("matrix<{name}, {}, {}>", length(rows), length(columns))
                }
            },
            Kind::Object(objects) => objects.name().into(),
            Kind::PairedTexture if geometry.is_array => "Texture2DArray".into(),
            Kind::PairedTexture => "Texture2D".into(),
            Kind::Struct => "struct".into(),
            Kind::Ray => RAY_DESC.into(),
            Kind::String => "string".into(),
            Kind::Rest => {
                parameters.push("...".into());
                break;
            }
            _ => "T".into(),
        };
        let direction = match formal.passing {
            Passing::In => "",
            Passing::Out => "out ",
            Passing::InOut | Passing::Reference => "inout ",
        };
        let text = format!("{direction}{ty}{}", formal.role.suffix());
        parameters.push(if formal.is_optional { format!("[{text}]") } else { text });
    }
    format!("{}({})", row.name, parameters.join(", "))
}
