//! Payloads, hit attributes and records: what an operation takes as a pointer to one struct.
//!
//! Such a struct is laid out as in a structured buffer, whatever offsets its type was given.

use super::body::Body;
use super::expr::{Expr, Form, Place};
use super::location::{Location, Root};
use super::shape::{self, code_type, in_memory};
use crate::builder::{AddressSpace, ModuleBuilder, Op, Type, Value};
use crate::info::{DataType, Packing};
use crate::{Error, Result, ir};

/// A type as an object holds it.
pub(super) struct ObjectType {
    pub(super) packed: DataType,
    pub(super) structure: Type,
}

impl ObjectType {
    pub(super) fn new(module: &mut ModuleBuilder, ty: &DataType) -> Result<Self> {
        shape::check_sized(ty)?;
        let packed = ty.packed(Packing::Structured)?;
        let structure = match (&packed, member_type(module, &packed)) {
            (DataType::Struct(_), structure) => structure,
            (_, only_member) => unique_struct(module, "Object", &[only_member]),
        };
        Ok(Self { packed, structure })
    }

    pub(super) fn at(self, pointer: Value) -> Location {
        let is_wrapped = !matches!(self.packed, DataType::Struct(_));
        let path = if is_wrapped { vec![0.into()] } else { Vec::new() };
        Location::new(self.packed, Root::Object { pointer, path })
    }
}

fn member_type(module: &mut ModuleBuilder, ty: &DataType) -> Type {
    match ty {
        DataType::Scalar(scalar) => code_type(in_memory(*scalar)),
        DataType::Vector(scalar, length) => {
            module.array_type(code_type(in_memory(*scalar)), *length)
        }
        DataType::Matrix(matrix) => {
            module.array_type(code_type(in_memory(matrix.scalar)), ty.scalar_count())
        }
        DataType::Array(array) => {
            let element = member_type(module, &array.element);
            module.array_type(element, array.length)
        }
        DataType::Struct(structure) => {
            let fields = structure.members.iter().map(|member| member_type(module, &member.ty));
            let fields: Vec<_> = fields.collect();
            unique_struct(module, &structure.name, &fields)
        }
    }
}

/// Two data types may have one name, which two structs of LLVM may not.
pub(super) fn unique_struct(module: &mut ModuleBuilder, name: &str, fields: &[Type]) -> Type {
    let (mut candidate, mut number) = (format!("struct.{name}"), 0);
    while module.structs.get(&candidate).is_some_and(|known| {
        !known.fields.iter().map(|&field| module.public_type(field)).eq(fields.iter().copied())
    }) {
        number += 1;
        candidate = format!("struct.{name}.{number}");
    }
    module.struct_type(&candidate, fields)
}

/// Payloads of mesh shaders.
impl Body<'_> {
    /// Group-shared memory that [`dispatch_mesh`](Self::dispatch_mesh) takes without a copy.
    #[track_caller]
    pub fn group_shared_payload(&self, name: &str, ty: impl Into<DataType>) -> Place {
        self.locate("group_shared_payload", || {
            let ty = self.object_type(&ty.into())?;
            let pointer = self.emit(|f| f.module.group_shared(name, ty.structure));
            Ok(ty.at(pointer))
        })
    }

    /// Ends an amplification shader by starting a `uint3` of mesh shaders' groups.
    #[track_caller]
    pub fn dispatch_mesh(&self, groups: impl Into<Expr>, payload: Place) {
        self.attempt("dispatch_mesh", || {
            self.declare_payload(&self.location(payload)?.ty.packed(Packing::Structured)?);
            Ok(self.op(Op::DispatchMesh, (groups, payload)))
        });
    }

    /// What the amplification shader gave to a mesh shader. It can only be read.
    #[track_caller]
    pub fn mesh_payload(&self, ty: impl Into<DataType>) -> Place {
        self.locate("mesh_payload", || {
            let ty = self.object_type(&ty.into())?;
            self.declare_payload(&ty.packed);
            let pointer = self.emit(|f| {
                let overload = f.module.pointer_type(ty.structure, AddressSpace::Private);
                f.in_prologue(|f| f.op_as(Op::GetMeshPayload, overload, ()))
            });
            Ok(ty.at(pointer))
        })
    }

    fn declare_payload(&self, packed: &DataType) {
        self.emit(|f| {
            if let Some(entry) = f.entry_mut().filter(|entry| entry.payload_bytes == 0) {
                entry.payload_bytes = packed.size();
            }
        });
    }

    pub(super) fn object_type(&self, ty: &DataType) -> Result<ObjectType> {
        self.emit(|f| ObjectType::new(f.module, ty))
    }

    /// The pointer that an operation takes a value by, and the copy if one had to be made.
    pub(super) fn as_object(&self, value: Expr) -> Result<(Value, Option<Location>)> {
        if let Form::Place(place) = value.0
            && let Location { ty, root: Root::Object { pointer, path }, .. } =
                self.location(place)?
        {
            let whole = self.object_type(&ty)?;
            let pointee = self.emit(|f| {
                let pointer = f.operand(pointer, None)?;
                Ok::<_, Error>(f.module.ir.pointee(pointer.ty).map(|ty| f.module.public_type(ty)))
            })?;
            if path.len() <= 1 && pointee == Some(whole.structure) {
                return Ok((pointer, None));
            }
            // Other threads may still write group-shared memory, so it must not be copied.
            if matches!(ty, DataType::Struct(_)) && self.is_group_shared(pointer)? {
                return Ok((self.emit(|f| f.element_pointer(pointer, path)), None));
            }
        }
        let ty = self.object_type(&self.ty(value)?)?;
        let pointer = self.emit(|f| f.alloca(ty.structure));
        let copy = ty.at(pointer);
        self.assign(&copy, value).map(|()| (pointer, Some(copy)))
    }

    fn is_group_shared(&self, pointer: Value) -> Result<bool> {
        self.emit(|f| {
            let ty = f.operand(pointer, None)?.ty;
            Ok(matches!(f.module.ir[ty], ir::Type::Pointer { address_space: 1.., .. }))
        })
    }

    pub(super) fn read_object(&self, location: &Location) -> Result<Vec<Value>> {
        let scalar = shape::scalar_of(&location.ty)?;
        self.code_type(scalar)?;
        let load =
            |address| self.converted(self.emit(|f| f.load(address)), in_memory(scalar), scalar);
        Ok(self.object_addresses(location).into_iter().map(load).collect())
    }

    pub(super) fn write_object(&self, location: &Location, scalars: &[Value]) -> Result<()> {
        let scalar = shape::scalar_of(&location.ty)?;
        for (address, &value) in self.object_addresses(location).into_iter().zip(scalars) {
            let value = self.converted(value, scalar, in_memory(scalar));
            self.emit(|f| f.store(address, value));
        }
        Ok(())
    }

    /// The address of each component of a scalar, vector or matrix.
    pub(super) fn object_addresses(&self, location: &Location) -> Vec<Value> {
        let Root::Object { pointer, path } = &location.root else { return Vec::new() };
        let base = self.sum_of(location.offset.terms.iter().copied());
        let addresses = location.component_offsets().map(|component| {
            let mut path = path.clone();
            if location.is_in_vector() {
                path.push(self.offset_by(base, location.offset.constant + component));
            }
            self.emit(|f| f.element_pointer(*pointer, path))
        });
        addresses.collect()
    }
}
