//! The scalars of a value. Most values have one, which takes no allocation.

use std::ops::Deref;
use std::sync::Arc;

use crate::builder::Value;

/// It is cheap to clone.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Scalars {
    One(Value),
    /// Never exactly one.
    Many(Arc<[Value]>),
}

impl Deref for Scalars {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        match self {
            Self::One(scalar) => std::slice::from_ref(scalar),
            Self::Many(scalars) => scalars,
        }
    }
}

impl From<&[Value]> for Scalars {
    fn from(scalars: &[Value]) -> Self {
        match *scalars {
            [scalar] => Self::One(scalar),
            _ => Self::Many(scalars.into()),
        }
    }
}

impl From<Vec<Value>> for Scalars {
    fn from(scalars: Vec<Value>) -> Self {
        scalars.as_slice().into()
    }
}

impl FromIterator<Value> for Scalars {
    fn from_iter<I: IntoIterator<Item = Value>>(scalars: I) -> Self {
        let mut scalars = scalars.into_iter().fuse();
        match (scalars.next(), scalars.next()) {
            (Some(first), Some(second)) => {
                // Most are vectors, which then take one allocation.
                let (mut vector, mut length) = ([first, second, first, first], 2);
                for (slot, scalar) in vector[2..].iter_mut().zip(&mut scalars) {
                    (*slot, length) = (scalar, length + 1);
                }
                Self::Many(match scalars.next() {
                    None => vector[..length].into(),
                    Some(fifth) => vector.into_iter().chain([fifth]).chain(scalars).collect(),
                })
            }
            (Some(only), None) => Self::One(only),
            (None, _) => Self::Many(Arc::default()),
        }
    }
}
