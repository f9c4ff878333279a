//! What an expression is while it is lowered.
//!
//! Data is the builder's `Expr`, and lives in its `Place`. DXIL cannot store a resource, so a
//! struct or an array that holds objects is kept as its parts.

use std::rc::Rc;

use crate::builder::high::{self, Expr, HandleVariable};
use crate::builder::{Handle, ResourceId};
use crate::frontend::hlsl::intrinsics::{ObjectValue, ObjectVariable};
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) enum Value {
    /// The result of a `void` function, and whatever no code can use, such as a string.
    Void,
    /// A value of a type without objects.
    Data(Expr),
    Handle(Handle),
    /// An array of global resources, or a part of one, from its `first` register on.
    Resources {
        resource: ResourceId,
        first: Expr,
    },
    /// An element of a heap, by its index, before it is converted to a resource.
    Descriptor(Expr),
    /// An object that is no resource: a stream, a ray query, a node's record.
    Object(ObjectValue),
    /// The slots of a struct, or the elements of an array.
    Parts(Rc<[Value]>),
}

#[derive(Clone)]
pub(crate) enum Place {
    Data(high::Place),
    /// Data that nothing can change, such as a constant buffer's or an input's. It is read only
    /// where it is needed.
    ConstData(high::Place),
    Handle(HandleVariable),
    Object(ObjectVariable),
    /// The slots of a struct, the elements of an array, or the rows of a matrix.
    Parts(Rc<[Place]>),
    /// The one of these that an index picks at run time.
    Choice {
        index: Expr,
        options: Rc<[Place]>,
    },
    /// A value that is never assigned, and so needs no storage.
    Value(Value),
    /// A global resource. Its handle is made where it is used.
    Resource(ResourceId),
    Foreign(super::Foreign),
}

impl Value {
    pub(crate) fn data(&self) -> Result<Expr> {
        match self {
            Self::Data(value) => Ok(*value),
            _ => Err(Error::invalid("an object cannot be used as a number here")),
        }
    }

    pub(crate) fn handle(&self) -> Result<Handle> {
        match self {
            Self::Handle(handle) => Ok(*handle),
            _ => Err(Error::invalid("a resource is needed here")),
        }
    }
}

impl Place {
    /// Whether reading it later gives what reading it now does.
    pub(crate) fn is_immutable(&self) -> bool {
        match self {
            Self::ConstData(_) | Self::Value(_) | Self::Resource(_) => true,
            Self::Data(_) | Self::Handle(_) | Self::Object(_) | Self::Foreign(_) => false,
            Self::Parts(parts) | Self::Choice { options: parts, .. } => {
                parts.iter().all(Self::is_immutable)
            }
        }
    }

    /// The builder's place, if it is data that has one.
    pub(crate) fn data(&self) -> Result<high::Place> {
        match self {
            Self::Data(place) | Self::ConstData(place) => Ok(*place),
            _ => Err(Error::invalid("a variable or an element of a buffer is needed here")),
        }
    }
}
