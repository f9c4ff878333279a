//! Typed fields to values and back, and the macro that declares a record from one table.

use crate::Error;
use crate::amdgpu::value::ValueError;
use crate::amdgpu::{Map, Value, yaml};
use crate::support::code::{Coded, name_of};
use crate::support::terminal::joined;

pub(super) trait Field: Sized {
    fn read(value: Value) -> Result<Self, ValueError>;

    /// `None` leaves the key out.
    fn write(self) -> Option<Value>;

    /// The field when its key is missing, unless the key is required.
    fn absent() -> Option<Self> {
        None
    }
}

pub(super) fn take<T: Field>(map: &mut Map, key: &str) -> Result<T, ValueError> {
    let missing = || Error::invalid(format!("the required key `{key}` is missing")).into();
    match map.remove(key) {
        Some(value) => T::read(value).map_err(|fault| fault.under(key)),
        None => T::absent().ok_or_else(missing),
    }
}

/// As in LLVM, a string counts as the number or boolean that it spells, but not the reverse.
fn coerced(value: &Value) -> Value {
    match value {
        Value::String(text) => yaml::untagged(text),
        Value::Bool(_) | Value::Int(_) | Value::UInt(_) => value.clone(),
        _ => Value::Nil,
    }
}

macro_rules! scalar_fields {
    ($($type:ty: $wanted:literal, $read:expr;)+) => {$(
        impl Field for $type {
            fn read(value: Value) -> Result<Self, ValueError> {
                $read(coerced(&value)).ok_or_else(|| value.instead_of($wanted).into())
            }

            fn write(self) -> Option<Value> {
                Some(self.into())
            }
        }
    )+};
}

scalar_fields! {
    u64: "an unsigned integer", |value: Value| value.as_u64();
    u32: "an unsigned 32-bit integer", |value: Value| value.as_u64()?.try_into().ok();
    bool: "true or false", |value| if let Value::Bool(value) = value { Some(value) } else { None };
}

impl Field for String {
    fn read(value: Value) -> Result<Self, ValueError> {
        match value {
            Value::String(text) => Ok(text),
            Value::Array(_) | Value::Map(_) => Err(value.instead_of("a string").into()),
            _ => Err(value
                .instead_of("a string")
                .with_help("in YAML, put `!str` before it: quotes alone do not make a string")
                .into()),
        }
    }

    fn write(self) -> Option<Value> {
        Some(self.into())
    }
}

impl<E: Coded> Field for E {
    fn read(value: Value) -> Result<Self, ValueError> {
        value.as_str().and_then(crate::support::code::with_exact_name).ok_or_else(|| {
            let help = format!("the names are {}", joined(E::NAMES.iter(), ", "));
            value.instead_of("a known name").with_help(help).into()
        })
    }

    fn write(self) -> Option<Value> {
        Some(name_of(self).into())
    }
}

impl<T: Field> Field for Option<T> {
    fn read(value: Value) -> Result<Self, ValueError> {
        T::read(value).map(Some)
    }

    fn write(self) -> Option<Value> {
        self?.write()
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Field> Field for Vec<T> {
    fn read(value: Value) -> Result<Self, ValueError> {
        let Value::Array(items) = value else { return Err(value.instead_of("an array").into()) };
        let items = items.into_iter().zip(0_u64..);
        items.map(|(item, index)| T::read(item).map_err(|fault| fault.under(index))).collect()
    }

    fn write(self) -> Option<Value> {
        Some(Value::Array(self.into_iter().filter_map(T::write).collect()))
    }
}

impl<const N: usize> Field for [u32; N] {
    fn read(value: Value) -> Result<Self, ValueError> {
        let wrong_size = value.instead_of(&format!("an array of {N} integers"));
        Vec::read(value)?.try_into().map_err(|_| wrong_size.into())
    }

    fn write(self) -> Option<Value> {
        Some(self.into())
    }
}

/// Declares a struct whose fields are the keys of a map. A field that is no `Option` is required.
macro_rules! record {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[$field_meta:meta])* $field:ident: $type:ty = $key:literal,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $(
                $(#[$field_meta])*
                #[doc = concat!("Its key is `", $key, "`.")]
                pub $field: $type,
            )+
            /// The keys that dxpack does not know. They are written back as they are.
            pub other: Map,
        }

        impl $name {
            pub(in crate::amdgpu) fn from_entries(mut map: Map) -> Result<Self, ValueError> {
                $(let $field = field::take(&mut map, $key)?;)+
                Ok(Self { $($field,)+ other: map })
            }

            fn into_entries(self) -> Map {
                let mut map = self.other;
                let known = [$(($key, self.$field.write())),+];
                map.extend(known.into_iter().filter_map(|(key, value)| Some((key, value?))));
                map
            }
        }

        impl Field for $name {
            fn read(value: Value) -> Result<Self, ValueError> {
                match value {
                    Value::Map(map) => Self::from_entries(map),
                    other => Err(other.instead_of("a map").into()),
                }
            }

            fn write(self) -> Option<Value> {
                Some(self.into_entries().into())
            }
        }
    };
}

pub(super) use record;
