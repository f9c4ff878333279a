//! Objects that a C++ caller can hold: counted references, and a table of methods per interface.

use std::any::Any;
use std::ffi::c_void;
use std::sync::Arc;

use crate::abi::{Guid, Out, Outcome, Shared, Status, Ulong, guard, narrow};

/// An interface pointer, as the caller gets it.
pub type Pointer = *const c_void;
pub type Method = Shared<c_void>;

/// A table of methods, in their order.
macro_rules! methods {
    ($($method:expr),+ $(,)?) => { &[$($crate::abi::Shared($method as *const std::ffi::c_void)),+] };
}

/// The same, after those of `IUnknown`.
macro_rules! unknown_and {
    ($($method:expr),+ $(,)?) => {
        methods![$crate::com::query_interface, $crate::com::add_reference, $crate::com::release, $($method),+]
    };
}

/// Interfaces of which each extends the one before, so that one table serves them all.
pub struct Interface {
    pub ids: &'static [Guid],
    pub methods: &'static [Method],
}

/// What an interface pointer points to.
#[repr(C)]
struct Face {
    methods: Shared<Method>,
    object: Shared<Object>,
}

/// It lives in an `Arc`, whose count is the one that `AddRef` and `Release` change.
pub struct Object {
    interfaces: &'static [Interface],
    faces: Box<[Face]>,
    value: Box<dyn Any + Send + Sync>,
}

impl Object {
    /// The first interface is the one that [`give`](Self::give) returns.
    pub fn new(interfaces: &'static [Interface], value: impl Any + Send + Sync) -> Arc<Self> {
        Arc::new_cyclic(|object| {
            let face = |it: &Interface| Face {
                methods: Shared(it.methods.as_ptr()),
                object: Shared(object.as_ptr()),
            };
            Self {
                interfaces,
                faces: interfaces.iter().map(face).collect(),
                value: Box::new(value),
            }
        })
    }

    /// Gives the caller a reference, as the first interface.
    pub fn give(self: Arc<Self>, out: Out<Pointer>) -> Outcome {
        self.query(Some(&Guid::UNKNOWN), out)
    }

    /// Gives the caller a reference, as the interface that it asks for.
    pub fn query(self: Arc<Self>, id: Option<&Guid>, out: Out<Pointer>) -> Outcome {
        out.clear();
        let id = id.ok_or(Status::POINTER)?;
        let found =
            self.interfaces.iter().position(|it| *id == Guid::UNKNOWN || it.ids.contains(id));
        out.set(std::ptr::from_ref(&self.faces[found.ok_or(Status::NO_INTERFACE)?]).cast())?;
        std::mem::forget(self);
        Ok(())
    }
}

/// The object that a method was called on.
#[repr(transparent)]
pub struct This(*const Face);

impl This {
    fn object(&self) -> *const Object {
        // SAFETY: the caller found the method through a face, of an object that it holds.
        unsafe { (*self.0).object.0 }
    }

    /// The object's data. A table is only ever given to objects of one type.
    pub fn get<T: Any>(&self) -> &T {
        // SAFETY: the caller's reference keeps the object alive during the call.
        let value = unsafe { &(*self.object()).value };
        value.downcast_ref().expect("a method is in the table of another class")
    }

    /// One more reference.
    fn share(&self) -> Arc<Object> {
        // SAFETY: the pointer is that of an `Arc`, which the caller's reference keeps alive.
        unsafe {
            Arc::increment_strong_count(self.object());
            Arc::from_raw(self.object())
        }
    }
}

pub extern "system" fn query_interface(this: This, id: Option<&Guid>, out: Out<Pointer>) -> Status {
    guard(|| this.share().query(id, out))
}

pub extern "system" fn add_reference(this: This) -> Ulong {
    let object = std::mem::ManuallyDrop::new(this.share());
    Ulong::from(narrow(Arc::strong_count(&object)))
}

pub extern "system" fn release(this: This) -> Ulong {
    // SAFETY: the caller gives up a reference that `query` or `add_reference` leaked for it.
    let object = unsafe { Arc::from_raw(this.object()) };
    Ulong::from(narrow(Arc::strong_count(&object) - 1))
}

/// Fills a slot whatever its parameters are, since the caller cleans those up.
pub extern "system" fn not_implemented() -> Status {
    Status::NOT_IMPLEMENTED
}
