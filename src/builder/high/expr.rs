//! Values and places as the caller holds them.

use crate::builder::owner::Id;
use crate::builder::value::{self, Literal};
use crate::builder::{Handle, Value};
use crate::info::ScalarType;

/// A scalar, vector, matrix, array or struct that a [`Body`](super::Body) has computed.
///
/// Rust's numbers and booleans convert to it. Such a literal takes the type of the other operand,
/// or of the place that it goes to, and is an `int`, `uint` or `float` where nothing tells.
/// A [`Place`] converts to it too, and is read each time that the expression is used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expr(pub(super) Form);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    /// `ty` is only a default unless the literal `is_typed`.
    Literal {
        number: Number,
        ty: ScalarType,
        is_typed: bool,
    },
    Computed(Id),
    Place(Place),
    /// A handle, or anything else that only an operation can take.
    Opaque(Value),
    /// The result of what returns nothing.
    Void,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Number {
    Integer(i64),
    Float(f64),
}

impl Number {
    /// The literal of the layer below, which takes the type that its place needs.
    pub(super) fn untyped(self) -> Value {
        match self {
            Self::Integer(number) => Value(value::Form::Literal(Literal::integer(number), None)),
            Self::Float(number) => number.into(),
        }
    }
}

/// Somewhere that holds a value, and that can be read, written or narrowed to a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place(pub(super) Id);

impl Expr {
    /// An operand of [`op`](super::Body::op) that does not apply.
    pub const UNDEFINED: Self = Self(Form::Opaque(Value::UNDEFINED));

    /// What a call returns after an error.
    pub(super) const NONE: Self = Self(Form::Computed(Id::NONE));

    /// A constant of any scalar type. It must fit as a signed or as an unsigned number.
    pub const fn int(ty: ScalarType, value: i64) -> Self {
        Self(Form::Literal { number: Number::Integer(value), ty, is_typed: true })
    }

    /// A constant of a floating-point type, rounded to the nearest.
    pub const fn float(ty: ScalarType, value: f64) -> Self {
        Self(Form::Literal { number: Number::Float(value), ty, is_typed: true })
    }

    const fn untyped(number: Number, ty: ScalarType) -> Self {
        Self(Form::Literal { number, ty, is_typed: false })
    }

    pub(super) fn is_untyped(self) -> bool {
        matches!(self.0, Form::Literal { is_typed: false, .. })
    }
}

impl From<bool> for Expr {
    fn from(value: bool) -> Self {
        Self::int(ScalarType::Bool, value.into())
    }
}

impl From<i32> for Expr {
    fn from(value: i32) -> Self {
        Self::untyped(Number::Integer(value.into()), ScalarType::I32)
    }
}

impl From<u32> for Expr {
    fn from(value: u32) -> Self {
        Self::untyped(Number::Integer(value.into()), ScalarType::U32)
    }
}

impl From<f32> for Expr {
    fn from(value: f32) -> Self {
        f64::from(value).into()
    }
}

impl From<f64> for Expr {
    fn from(value: f64) -> Self {
        Self::untyped(Number::Float(value), ScalarType::F32)
    }
}

impl From<Place> for Expr {
    fn from(place: Place) -> Self {
        Self(Form::Place(place))
    }
}

impl From<Handle> for Expr {
    fn from(handle: Handle) -> Self {
        Self(Form::Opaque(handle.into()))
    }
}

/// A list of values: `()`, or a tuple, array, slice or `Vec` of whatever converts to [`Expr`].
pub trait Exprs {
    /// The values, in order.
    fn into_exprs(self) -> Vec<Expr>;
}

impl<T: Into<Expr>, const N: usize> Exprs for [T; N] {
    fn into_exprs(self) -> Vec<Expr> {
        self.into_iter().map(T::into).collect()
    }
}

impl<T: Into<Expr>> Exprs for Vec<T> {
    fn into_exprs(self) -> Vec<Expr> {
        self.into_iter().map(T::into).collect()
    }
}

impl<T: Into<Expr> + Copy> Exprs for &[T] {
    fn into_exprs(self) -> Vec<Expr> {
        self.iter().copied().map(T::into).collect()
    }
}

impl<T: Exprs + Clone> Exprs for &T {
    fn into_exprs(self) -> Vec<Expr> {
        T::clone(self).into_exprs()
    }
}

impl Exprs for () {
    fn into_exprs(self) -> Vec<Expr> {
        Vec::new()
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        #[doc(hidden)]
        impl<$first: Into<Expr>, $($rest: Into<Expr>),*> Exprs for ($first, $($rest),*) {
            #[allow(non_snake_case, reason = "each field is named after its type")]
            fn into_exprs(self) -> Vec<Expr> {
                let ($first, $($rest),*) = self;
                vec![$first.into(), $($rest.into()),*]
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);
