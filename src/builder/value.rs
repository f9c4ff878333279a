//! Values as the caller holds them.

use super::{Id, Owner, Type};
use crate::ir;

/// A constant, the address of a global, a parameter, or the result of an instruction.
///
/// Rust's numbers and booleans convert to it. Such a literal has no width of its own: it takes
/// the type of the other operand or of the parameter, and `I32` or `F32` where nothing tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub(super) Form);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Literal(Literal, Option<Type>),
    Interned(Owner, ir::Value, ir::TypeId),
    Global(Id),
    Parameter(Id),
    Instruction(Id),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Literal {
    Undefined,
    Zero,
    Integer(i64),
    /// The bits of an `f64`.
    Float(u64),
}

impl Value {
    /// LLVM's `undef`, of the type that its place needs. It fills an operation's unused operands.
    pub const UNDEFINED: Self = Self(Form::Literal(Literal::Undefined, None));

    /// What a call gives after a mistake.
    pub(super) const NONE: Self = Self(Form::Instruction(Id::NONE));

    /// An integer constant. It must fit the type as a signed or as an unsigned number.
    pub const fn int(ty: Type, value: i64) -> Self {
        Self(Form::Literal(Literal::Integer(value), Some(ty)))
    }

    /// A floating-point constant, rounded to the nearest of its type.
    pub const fn float(ty: Type, value: f64) -> Self {
        Self(Form::Literal(Literal::Float(value.to_bits()), Some(ty)))
    }

    /// The zero of a scalar, or an aggregate of zeros.
    pub const fn zero(ty: Type) -> Self {
        Self(Form::Literal(Literal::Zero, Some(ty)))
    }

    pub(super) fn has_own_type(self) -> bool {
        !matches!(self.0, Form::Literal(_, None))
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::int(Type::BOOL, value.into())
    }
}

impl From<i32> for Value {
    fn from(value: i32) -> Self {
        Self(Form::Literal(Literal::Integer(value.into()), None))
    }
}

impl From<u32> for Value {
    fn from(value: u32) -> Self {
        Self(Form::Literal(Literal::Integer(value.into()), None))
    }
}

impl From<f32> for Value {
    fn from(value: f32) -> Self {
        f64::from(value).into()
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        Self(Form::Literal(Literal::Float(value.to_bits()), None))
    }
}

/// A list of values: `()`, or a tuple, array, slice or `Vec` of whatever converts to [`Value`].
pub trait Values {
    /// The values, in order.
    fn into_values(self) -> Vec<Value>;
}

impl<T: Into<Value>, const N: usize> Values for [T; N] {
    fn into_values(self) -> Vec<Value> {
        self.map(T::into).into()
    }
}

impl<T: Into<Value>> Values for Vec<T> {
    fn into_values(self) -> Vec<Value> {
        self.into_iter().map(T::into).collect()
    }
}

impl<T: Into<Value> + Copy> Values for &[T] {
    fn into_values(self) -> Vec<Value> {
        self.to_vec().into_values()
    }
}

impl<T: Values + Clone> Values for &T {
    fn into_values(self) -> Vec<Value> {
        T::clone(self).into_values()
    }
}

impl Values for () {
    fn into_values(self) -> Vec<Value> {
        Vec::new()
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        #[doc(hidden)]
        impl<$first: Into<Value>, $($rest: Into<Value>),*> Values for ($first, $($rest),*) {
            #[allow(non_snake_case, reason = "each field is named after its type")]
            fn into_values(self) -> Vec<Value> {
                let ($first, $($rest),*) = self;
                vec![$first.into(), $($rest.into()),*]
            }
        }
        tuples!($($rest)*);
    };
}

// As many as the longest operation takes.
tuples!(A B C D E F G H I J K L M N O P Q);
