//! Types and values as the caller holds them.

use smallvec::{SmallVec, smallvec};

use super::owner::{Id, Owner};
use crate::info::ComponentType;
use crate::ir::{self, TypeId};

/// A scalar type, or one that a [`ModuleBuilder`](super::ModuleBuilder) made. Equal types compare equal.
///
/// Integers have no sign: operations say how they read them. `I16` and `F16` are minimum
/// precision unless the module has the flag
/// [`NATIVE_LOW_PRECISION`](crate::info::ShaderFlags::NATIVE_LOW_PRECISION).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(pub(super) TypeForm);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TypeForm {
    Scalar(Primitive),
    Made(Owner, TypeId),
}

/// The types that need no module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Primitive {
    Void,
    Bool,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
}

impl Primitive {
    pub(super) const ALL: [Self; 9] = [
        Self::Void,
        Self::Bool,
        Self::I8,
        Self::I16,
        Self::I32,
        Self::I64,
        Self::F16,
        Self::F32,
        Self::F64,
    ];

    pub(super) fn shape(self) -> ir::Type {
        match self {
            Self::Void => ir::Type::Void,
            Self::Bool => ir::Type::Integer(1),
            Self::I8 => ir::Type::Integer(8),
            Self::I16 => ir::Type::Integer(16),
            Self::I32 => ir::Type::Integer(32),
            Self::I64 => ir::Type::Integer(64),
            Self::F16 => ir::Type::Half,
            Self::F32 => ir::Type::Float,
            Self::F64 => ir::Type::Double,
        }
    }
}

impl Type {
    /// The result of a function that returns nothing.
    pub const VOID: Self = Self(TypeForm::Scalar(Primitive::Void));
    /// `i1`
    pub const BOOL: Self = Self(TypeForm::Scalar(Primitive::Bool));
    /// `i8`, which DXIL has only as a constant operand of an operation.
    pub const I8: Self = Self(TypeForm::Scalar(Primitive::I8));
    /// `i16`
    pub const I16: Self = Self(TypeForm::Scalar(Primitive::I16));
    /// `i32`
    pub const I32: Self = Self(TypeForm::Scalar(Primitive::I32));
    /// `i64`
    pub const I64: Self = Self(TypeForm::Scalar(Primitive::I64));
    /// `half`
    pub const F16: Self = Self(TypeForm::Scalar(Primitive::F16));
    /// `float`
    pub const F32: Self = Self(TypeForm::Scalar(Primitive::F32));
    /// `double`
    pub const F64: Self = Self(TypeForm::Scalar(Primitive::F64));

    /// What code holds a component of a signature element or of a texel in.
    pub(super) fn of_component(component: ComponentType) -> Self {
        use ComponentType as C;
        match component {
            C::I16 | C::U16 => Self::I16,
            C::Bool | C::I32 | C::U32 | C::PackedI8 | C::PackedU8 => Self::I32,
            C::I64 | C::U64 => Self::I64,
            C::F16 | C::SNormF16 | C::UNormF16 => Self::F16,
            C::F32 | C::SNormF32 | C::UNormF32 => Self::F32,
            C::F64 | C::SNormF64 | C::UNormF64 => Self::F64,
        }
    }
}

coded_enum! {
    /// The memory that a pointer points into.
    pub enum AddressSpace {
        /// A thread's own memory, constant globals, and payloads.
        Private = 0,
        /// What the threads of a group share.
        GroupShared = 3,
        /// The records of a work graph.
        NodeRecord = 6,
    }
}

/// A constant, the address of a global, a parameter, or the result of an instruction.
///
/// Rust's numbers and booleans convert to it. Such a literal has no width of its own: it takes
/// the type of the other operand or of the parameter, and `I32` or `F32` where nothing tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub(super) Form);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Literal(Literal, Option<Type>),
    /// A constant or an address, which all the functions of a module can use.
    OfModule(Owner, Operand),
    /// A global that may not be in the IR yet.
    Symbol(Id),
    /// A parameter or an instruction's result.
    OfFunction(Owner, Operand),
}

/// A value of the IR that has been checked, with its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Operand {
    pub(super) value: ir::Value,
    pub(super) ty: TypeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Literal {
    Undefined,
    Zero,
    /// As bytes, whose alignment keeps a [`Value`] small.
    Integer([u8; 8]),
    Float([u8; 8]),
}

impl Literal {
    pub(super) const fn integer(value: i64) -> Self {
        Self::Integer(value.to_le_bytes())
    }

    const fn float(value: f64) -> Self {
        Self::Float(value.to_le_bytes())
    }
}

impl Value {
    /// LLVM's `undef`, of the type that its place needs. It fills an operation's unused operands.
    pub const UNDEFINED: Self = Self(Form::Literal(Literal::Undefined, None));

    /// What a call returns after an error.
    pub(super) const NONE: Self = Self(Form::Symbol(Id::NONE));

    /// An integer constant. It must fit the type as a signed or as an unsigned number.
    pub const fn int(ty: Type, value: i64) -> Self {
        Self(Form::Literal(Literal::integer(value), Some(ty)))
    }

    /// A floating-point constant, rounded to the nearest of its type.
    pub const fn float(ty: Type, value: f64) -> Self {
        Self(Form::Literal(Literal::float(value), Some(ty)))
    }

    /// The zero of a scalar, or an aggregate of zeros.
    pub const fn zero(ty: Type) -> Self {
        Self(Form::Literal(Literal::Zero, Some(ty)))
    }

    pub(super) const fn undefined(ty: Type) -> Self {
        Self(Form::Literal(Literal::Undefined, Some(ty)))
    }

    pub(super) fn is_constant(self) -> bool {
        matches!(
            self.0,
            Form::Literal(..) | Form::OfModule(_, Operand { value: ir::Value::Constant(_), .. })
        )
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
        Self(Form::Literal(Literal::integer(value.into()), None))
    }
}

impl From<u32> for Value {
    fn from(value: u32) -> Self {
        Self(Form::Literal(Literal::integer(value.into()), None))
    }
}

impl From<f32> for Value {
    fn from(value: f32) -> Self {
        f64::from(value).into()
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        Self(Form::Literal(Literal::float(value), None))
    }
}

/// A list of values: `()`, or a tuple, array, slice or `Vec` of whatever converts to [`Value`].
pub trait Values {
    /// The values, in order.
    fn into_values(self) -> Vec<Value>;

    /// The same, without an allocation for a few.
    #[doc(hidden)]
    fn into_list(self) -> ValueList
    where
        Self: Sized,
    {
        self.into_values().into()
    }
}

pub(super) type ValueList = SmallVec<[Value; 8]>;

impl<T: Into<Value>, const N: usize> Values for [T; N] {
    fn into_values(self) -> Vec<Value> {
        self.map(T::into).into()
    }

    fn into_list(self) -> ValueList {
        self.into_iter().map(T::into).collect()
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

    fn into_list(self) -> ValueList {
        self.iter().copied().map(T::into).collect()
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

            #[allow(non_snake_case, reason = "each field is named after its type")]
            fn into_list(self) -> ValueList {
                let ($first, $($rest),*) = self;
                smallvec![$first.into(), $($rest.into()),*]
            }
        }
        tuples!($($rest)*);
    };
}

// As many as the longest operation takes.
tuples!(A B C D E F G H I J K L M N O P Q);
