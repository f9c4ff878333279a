//! The reflection of buffers, variables and types.
//!
//! These are no COM objects: each is a table of methods and its data, and lives as long as the
//! shader's reflection. A lookup that finds nothing returns an object whose `GetDesc` fails, since
//! callers chain lookups without checking them.

use std::ffi::{CString, c_char};
use std::sync::{Arc, LazyLock};

use dxpack::reflect;

use super::descriptions::{self, BufferDescription, Named, TypeDescription, VariableDescription};
use crate::abi::{Out, Shared, Status, Text, guard};
use crate::com::{Method, not_implemented};

#[repr(C)]
pub struct Buffer {
    methods: Shared<Method>,
    named: Option<Named<BufferDescription>>,
    variables: Vec<Variable>,
}

#[repr(C)]
pub struct Variable {
    methods: Shared<Method>,
    named: Option<Named<VariableDescription>>,
    ty: Type,
    buffer: Shared<Buffer>,
}

#[repr(C)]
pub struct Type {
    methods: Shared<Method>,
    named: Option<Named<TypeDescription>>,
    members: Vec<(CString, Type)>,
}

static BUFFER: &[Method] = methods![describe_buffer, variable_at, variable_named];
static VARIABLE: &[Method] = methods![describe_variable, type_of, buffer_of, interface_slot];
static TYPE: &[Method] = methods![
    describe_type,
    member_at,
    member_named,
    member_name,
    is_same,
    /* GetSubType */ no_type,
    /* GetBaseClass */ no_type,
    interface_count,
    /* GetInterfaceByIndex */ no_type,
    /* IsOfType */ is_same,
    /* ImplementsInterface */ not_implemented,
];

pub static NO_BUFFER: LazyLock<Buffer> = LazyLock::new(|| Buffer {
    methods: Shared(BUFFER.as_ptr()),
    named: None,
    variables: Vec::new(),
});
pub static NO_VARIABLE: LazyLock<Variable> = LazyLock::new(|| Variable {
    methods: Shared(VARIABLE.as_ptr()),
    named: None,
    ty: Type::missing(),
    buffer: Shared(&*NO_BUFFER),
});

pub fn describe<T: Copy>(named: Option<&Named<T>>, out: Out<T>) -> Status {
    describe_or(Status::FAIL, named, out)
}

pub fn describe_or<T: Copy>(missing: Status, named: Option<&Named<T>>, out: Out<T>) -> Status {
    guard(|| out.set(named.ok_or(missing)?.description))
}

pub fn has_name<T>(named: Option<&Named<T>>, name: &Text) -> bool {
    named.is_some_and(|named| Some(&*named.name) == name.get())
}

impl Buffer {
    /// It is in an `Arc` so that its variables can point back to it.
    pub fn new(buffer: &reflect::Buffer) -> Arc<Self> {
        Arc::new_cyclic(|this| {
            let variable = |variable: &reflect::Variable| Variable {
                methods: Shared(VARIABLE.as_ptr()),
                named: Some(descriptions::variable(variable)),
                ty: Type::new(&variable.ty),
                buffer: Shared(this.as_ptr()),
            };
            let (named, variables) = (
                Some(descriptions::buffer(buffer)),
                buffer.variables.iter().map(variable).collect(),
            );
            Self { methods: Shared(BUFFER.as_ptr()), named, variables }
        })
    }

    pub fn has_name(&self, name: &Text) -> bool {
        has_name(self.named.as_ref(), name)
    }

    pub fn variable(&self, name: &Text) -> Option<&Variable> {
        self.variables.iter().find(|variable| has_name(variable.named.as_ref(), name))
    }
}

impl Type {
    /// Reflection limits how deep types nest.
    fn new(ty: &reflect::Type) -> Self {
        let members =
            ty.members.iter().map(|member| (descriptions::owned(&member.name), Self::new(member)));
        Self { named: Some(descriptions::ty(ty)), members: members.collect(), ..Self::missing() }
    }

    fn missing() -> Self {
        Self { methods: Shared(TYPE.as_ptr()), named: None, members: Vec::new() }
    }
}

extern "system" fn describe_buffer(this: &Buffer, out: Out<BufferDescription>) -> Status {
    describe(this.named.as_ref(), out)
}

extern "system" fn variable_at(this: &Buffer, index: u32) -> &Variable {
    this.variables.get(index as usize).unwrap_or(&NO_VARIABLE)
}

extern "system" fn variable_named(this: &Buffer, name: Text) -> &Variable {
    this.variable(&name).unwrap_or(&NO_VARIABLE)
}

extern "system" fn describe_variable(this: &Variable, out: Out<VariableDescription>) -> Status {
    describe(this.named.as_ref(), out)
}

extern "system" fn type_of(this: &Variable) -> &Type {
    &this.ty
}

extern "system" fn buffer_of(this: &Variable) -> *const Buffer {
    this.buffer.0
}

extern "system" fn interface_slot(_: &Variable, _index: u32) -> u32 {
    u32::MAX
}

extern "system" fn describe_type(this: &Type, out: Out<TypeDescription>) -> Status {
    describe(this.named.as_ref(), out)
}

extern "system" fn member_at(this: &Type, index: u32) -> &Type {
    this.members.get(index as usize).map_or(&NO_VARIABLE.ty, |(_, ty)| ty)
}

extern "system" fn member_named(this: &Type, name: Text) -> &Type {
    let found = this.members.iter().find(|(member, _)| Some(&**member) == name.get());
    found.map_or(&NO_VARIABLE.ty, |(_, ty)| ty)
}

extern "system" fn member_name(this: &Type, index: u32) -> *const c_char {
    this.members.get(index as usize).map_or(std::ptr::null(), |(name, _)| name.as_ptr())
}

extern "system" fn is_same(this: &Type, other: *const Type) -> Status {
    if std::ptr::eq(this, other) { Status::OK } else { Status::FALSE }
}

extern "system" fn no_type() -> *const Type {
    std::ptr::null()
}

extern "system" fn interface_count(_: &Type) -> u32 {
    0
}
