//! The tree that MsgPack metadata and its YAML form both stand for.

use std::cmp::Ordering;
use std::fmt;

use super::Map;
use crate::support::limits;
use crate::support::terminal::Escaped;
use crate::{Error, Result};

/// A value in MsgPack metadata.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// No value.
    Nil,
    /// `true` or `false`.
    Bool(bool),
    /// A negative integer. Readers and `From` give [`UInt`](Self::UInt) for every other one.
    Int(i64),
    /// An integer from zero up.
    UInt(u64),
    /// A float. As in LLVM, it is stored in 32 bits whenever it is in their normal range.
    Float(f64),
    /// Text.
    String(String),
    /// Bytes. YAML has no form for them.
    Binary(Vec<u8>),
    /// A list.
    Array(Vec<Value>),
    /// Values by key.
    Map(Map),
}

/// A key in a [`Map`]. Keys sort by kind, in the order of these variants, and then by value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Key {
    /// An integer, such as a register's number. MsgPack holds those from -2⁶³ to 2⁶⁴ - 1.
    Integer(i128),
    /// No value.
    Nil,
    /// `true` or `false`.
    Bool(bool),
    /// A float.
    Float(f64),
    /// Text, which sorts bytewise.
    String(String),
}

impl Value {
    /// The number, if this is an integer from zero up.
    pub fn as_u64(&self) -> Option<u64> {
        match *self {
            Self::UInt(number) => Some(number),
            Self::Int(number) => number.try_into().ok(),
            _ => None,
        }
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The items, if this is an array.
    pub fn as_array(&self) -> Option<&[Value]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    /// The entries, if this is a map.
    pub fn as_map(&self) -> Option<&Map> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// The error for finding this value where `wanted` is needed.
    pub(super) fn instead_of(&self, wanted: &str) -> Error {
        let found = match self {
            Self::Nil => "nil".into(),
            Self::Bool(value) => format!("the boolean {value}"),
            Self::Int(number) => format!("the integer {number}"),
            Self::UInt(number) => format!("the integer {number}"),
            Self::Float(number) => format!("the float {number:?}"),
            Self::String(text) => format!("the string {}", Quoted(text)),
            Self::Binary(_) => "binary data".into(),
            Self::Array(items) => format!("an array of {}", items.len()),
            Self::Map(_) => "a map".into(),
        };
        Error::invalid(format!("expected {wanted}, found {found}"))
    }

    pub(super) fn into_key(self) -> Result<Key> {
        Ok(match self {
            Self::Nil => Key::Nil,
            Self::Bool(value) => Key::Bool(value),
            Self::Int(number) => Key::Integer(number.into()),
            Self::UInt(number) => Key::Integer(number.into()),
            Self::Float(number) => Key::Float(number),
            Self::String(text) => Key::String(text),
            _ => return Err(self.instead_of("a number or a string as a key")),
        })
    }
}

/// The start of a user's text, for a message.
pub(super) struct Quoted<'a>(pub(super) &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(60) {
            Some((end, _)) => write!(f, "`{}…`", Escaped(&self.0[..end])),
            None => write!(f, "`{}`", Escaped(self.0)),
        }
    }
}

impl Key {
    pub(super) fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Integer(_) => 0,
            Self::Nil => 1,
            Self::Bool(_) => 2,
            Self::Float(_) => 3,
            Self::String(_) => 4,
        }
    }
}

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => a.cmp(b),
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Float(a), Self::Float(b)) => a.total_cmp(b),
            (Self::String(a), Self::String(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => number.fmt(f),
            Self::Nil => f.pad("nil"),
            Self::Bool(value) => value.fmt(f),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::String(text) => f.pad(text),
        }
    }
}

macro_rules! conversions {
    ($($from:ty => $to:ty: $convert:expr;)+) => {$(
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                $convert(value)
            }
        }
    )+};
}

conversions! {
    bool => Value: Value::Bool;
    u32 => Value: |number: u32| Value::UInt(number.into());
    u64 => Value: Value::UInt;
    i32 => Value: |number: i32| i64::from(number).into();
    i64 => Value: |number: i64| number.try_into().map_or(Value::Int(number), Value::UInt);
    f64 => Value: Value::Float;
    &str => Value: |text: &str| Value::String(text.into());
    String => Value: Value::String;
    Vec<Value> => Value: Value::Array;
    Map => Value: Value::Map;
    u32 => Key: |number: u32| Key::Integer(number.into());
    u64 => Key: |number: u64| Key::Integer(number.into());
    i32 => Key: |number: i32| Key::Integer(number.into());
    &str => Key: |text: &str| Key::String(text.into());
    String => Key: Key::String;
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Self::Array(items.map(Into::into).into())
    }
}

/// Bounds the memory and the printed size of the trees that one operation builds.
#[derive(Default)]
pub(super) struct Meter(usize);

impl Meter {
    /// Counts `values` keys or values at a level of nesting. Deep ones print with a long indent.
    pub(super) fn count(&mut self, values: usize, depth: usize) -> Result<()> {
        limits::NESTING.check(depth)?;
        self.0 = self.0.saturating_add(values.saturating_mul(64 + 2 * depth));
        limits::amdgpu::METADATA_MEMORY.check(self.0).map(drop)
    }
}

/// An error about one value in a tree. Its place is the keys and indices that lead there.
pub(super) type ValueError = crate::Placed<Vec<Key>>;

impl ValueError {
    pub(super) fn under(mut self, step: impl Into<Key>) -> Self {
        self.place.insert(0, step.into());
        self
    }
}

impl From<Error> for ValueError {
    fn from(error: Error) -> Self {
        Self { place: Vec::new(), error }
    }
}

impl From<ValueError> for Error {
    fn from(ValueError { place: path, error }: ValueError) -> Self {
        // Field names below the root bring their own dot.
        let steps = path.iter().enumerate().map(|(depth, step)| match step {
            Key::String(name) if depth == 0 || name.starts_with('.') => Escaped(name).to_string(),
            Key::String(name) => format!("[{}]", Quoted(name)),
            index => format!("[{index}]"),
        });
        if path.is_empty() { error } else { error.within(steps.collect::<String>()) }
    }
}
