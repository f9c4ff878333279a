//! Payloads, hit attributes and records: what an operation takes as a pointer to one struct.

use super::body::Body;
use super::expr::{Expr, Form, Place};
use super::lvalue::{LValue, Root};
use super::object_types::{ObjectForm, unique_struct};
use super::shape::{self, code_type};
use crate::builder::value::ValueList;
use crate::builder::{AddressSpace, ModuleBuilder, Op, Type, Value};
use crate::info::{DataType, Packing, ScalarType};
use crate::support::wire::index;
use crate::{Error, Result, ir};

/// A type as an object holds it.
pub(super) struct ObjectType {
    pub(super) packed: DataType,
    pub(super) structure: Type,
    form: ObjectForm,
}

impl ObjectType {
    pub(super) fn new(module: &mut ModuleBuilder, ty: &DataType, form: ObjectForm) -> Result<Self> {
        shape::check_sized(ty)?;
        let packed = ty.packed(Packing::Structured)?;
        let structure = match (&packed, form.memory_type(module, &packed)) {
            (DataType::Struct(_), structure) => structure,
            (_, only_member) => unique_struct(module, "Object", &[only_member]),
        };
        Ok(Self { packed, structure, form })
    }

    pub(super) fn at(self, pointer: Value) -> LValue {
        let is_wrapped = !matches!(self.packed, DataType::Struct(_));
        let path = if is_wrapped { vec![0.into()] } else { Vec::new() };
        LValue::new(self.packed, Root::Object { pointer, path, form: self.form })
    }
}

/// The scalar, vector or matrix that an lvalue is in.
struct Holder {
    form: ObjectForm,
    address: Value,
    /// It is a matrix's struct, which is taken for the vector that it stands for.
    is_cast: bool,
}

/// Payloads of mesh shaders.
impl Body<'_> {
    /// Group-shared memory that [`dispatch_mesh`](Self::dispatch_mesh) takes without a copy.
    #[track_caller]
    pub fn group_shared_payload(&self, name: &str, ty: impl Into<DataType>) -> Place {
        self.locate("group_shared_payload", || {
            let ty = self.object_type(&ty.into(), ObjectForm::Scalar)?;
            let pointer = self.emit(|f| f.module.group_shared(name, ty.structure));
            Ok(ty.at(pointer))
        })
    }

    /// Ends an amplification shader by starting a `uint3` of mesh shaders' groups.
    #[track_caller]
    pub fn dispatch_mesh(&self, groups: impl Into<Expr>, payload: Place) {
        self.attempt("dispatch_mesh", || {
            self.declare_payload(&self.lvalue(payload)?.ty.packed(Packing::Structured)?);
            Ok(self.op(Op::DispatchMesh, (groups, payload)))
        });
    }

    /// What the amplification shader gave to a mesh shader. It can only be read.
    #[track_caller]
    pub fn mesh_payload(&self, ty: impl Into<DataType>) -> Place {
        self.locate("mesh_payload", || {
            let ty = self.object_type(&ty.into(), ObjectForm::Scalar)?;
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

    pub(super) fn object_type(&self, ty: &DataType, form: ObjectForm) -> Result<ObjectType> {
        self.emit(|f| ObjectType::new(f.module, ty, form))
    }

    /// The pointer that an operation takes a value by, and the copy if one had to be made.
    pub(super) fn as_object(&self, op: Op, value: Expr) -> Result<(Value, Option<LValue>)> {
        let form = if op == Op::DispatchMesh { ObjectForm::Scalar } else { ObjectForm::Vector };
        if let Form::Place(place) = value.0
            && let LValue { ty, root: Root::Object { pointer, path, .. }, .. } =
                self.lvalue(place)?
        {
            let whole = self.object_type(&ty, form)?;
            let operand = self.emit(|f| f.operand(pointer, None))?;
            let pointee =
                self.emit(|f| f.module.ir.pointee(operand.ty).map(|ty| f.module.public_type(ty)));
            // DXC never passes on the payload that a shader was given, so drivers need not expect it.
            let is_incoming = matches!(operand.value, ir::Value::Argument(_));
            if path.len() <= 1 && pointee == Some(whole.structure) && !is_incoming {
                return Ok((pointer, None));
            }
            // Other threads may still write group-shared memory, so it must not be copied.
            if matches!(ty, DataType::Struct(_)) && self.is_group_shared(pointer)? {
                return Ok((self.emit(|f| f.element_pointer(pointer, path)), None));
            }
        }
        let ty = self.object_type(&self.ty(value)?, form)?;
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

    pub(super) fn read_object(&self, lvalue: &LValue) -> Result<ValueList> {
        let scalar = shape::scalar_of(&lvalue.ty)?;
        self.code_type(scalar)?;
        let Holder { form, address: holder, .. } = self.holder(lvalue)?;
        let loaded = if form == ObjectForm::Vector && lvalue.is_whole_vector() {
            self.emit(|f| {
                let vector = f.load(holder);
                lvalue.component_offsets().map(|at| f.extract(vector, at)).collect()
            })
        } else {
            let addresses = self.object_addresses(lvalue)?.into_iter();
            Vec::from_iter(addresses.map(|address| self.emit(|f| f.load(address))))
        };
        Ok(loaded.into_iter().map(|it| self.converted(it, form.stored(scalar), scalar)).collect())
    }

    pub(super) fn write_object(&self, lvalue: &LValue, scalars: &[Value]) -> Result<()> {
        let scalar = shape::scalar_of(&lvalue.ty)?;
        let Holder { form, address: holder, .. } = self.holder(lvalue)?;
        let stored = form.stored(scalar);
        let values = Vec::from_iter(scalars.iter().map(|&it| self.converted(it, scalar, stored)));
        if form == ObjectForm::Vector && lvalue.is_whole_vector() {
            let components = lvalue.component_offsets().zip(values);
            let vector = self.vector_of(stored, lvalue.ty.scalar_count(), components);
            self.emit(|f| f.store(holder, vector));
        } else {
            for (address, value) in self.object_addresses(lvalue)?.into_iter().zip(values) {
                self.emit(|f| f.store(address, value));
            }
        }
        Ok(())
    }

    /// The address of each component of a scalar, vector or matrix.
    pub(super) fn object_addresses(&self, lvalue: &LValue) -> Result<Vec<Value>> {
        let holder = self.holder(lvalue)?;
        let (start, path) = match &lvalue.root {
            _ if !lvalue.is_in_vector() => {
                return Ok(vec![holder.address; shape::count(&lvalue.ty)]);
            }
            // Proton's translator crashes on a `getelementptr` that starts at a vector.
            Root::Object { pointer, path, .. } if !holder.is_cast => (*pointer, &path[..]),
            _ => (holder.address, &[][..]),
        };
        let base = self.sum_of(lvalue.offset.terms.iter().copied());
        let addresses = lvalue.component_offsets().map(|component| {
            let position = self.offset_by(base, lvalue.offset.constant + component);
            self.emit(|f| f.element_pointer(start, [path, &[position]].concat()))
        });
        Ok(addresses.collect())
    }

    fn holder(&self, lvalue: &LValue) -> Result<Holder> {
        let &Root::Object { pointer, ref path, form } = &lvalue.root else {
            return Err(Error::invalid("the place is not in a payload or a record"));
        };
        let (address, length) = self.emit(|f| {
            let address =
                if path.is_empty() { pointer } else { f.element_pointer(pointer, &path[..]) };
            let pointee = f.operand(address, None).map(|it| f.module.ir.pointee(it.ty))?;
            Ok::<_, Error>((address, pointee.and_then(|ty| matrix_length(&f.module.ir, ty))))
        })?;
        let Some(length) = length else { return Ok(Holder { form, address, is_cast: false }) };
        let flat = DataType::Vector(shape::scalar_of(&lvalue.ty)?, length);
        Ok(Holder { form, address: self.reinterpreted(address, &flat)?, is_cast: true })
    }

    /// The same address, as that of another type.
    pub(super) fn reinterpreted(&self, address: Value, ty: &DataType) -> Result<Value> {
        self.emit(|f| {
            let pointee = ObjectForm::Vector.memory_type(f.module, ty);
            let pointer = f.module.pointer_type(pointee, AddressSpace::Private);
            let (address, pointer) = (f.operand(address, None)?, f.module.ty(pointer)?);
            let cast = f.push(ir::Op::Cast(ir::CastOp::Bitcast), pointer, &[address])?;
            Ok(f.value(cast))
        })
    }

    /// One of LLVM's vectors, from the position and the value of each component.
    pub(super) fn vector_of(
        &self,
        scalar: ScalarType,
        length: u32,
        components: impl IntoIterator<Item = (u32, Value)>,
    ) -> Value {
        let mut scalars = vec![Value::undefined(code_type(scalar)); index(length)];
        components.into_iter().for_each(|(at, value)| scalars[index(at)] = value);
        let constants = scalars.iter().map(|&it| match it.is_constant() {
            true => it,
            false => Value::undefined(code_type(scalar)),
        });
        self.emit(|f| {
            let ty = f.module.vector_type(code_type(scalar), length);
            let start = f.module.aggregate(ty, Vec::from_iter(constants));
            let computed = (0..).zip(&scalars).filter(|(_, value)| !value.is_constant());
            computed.fold(start, |vector, (at, &value)| f.insert(vector, at, value))
        })
    }
}

/// The components of the matrix that a struct stands for.
fn matrix_length(module: &ir::Module, ty: ir::TypeId) -> Option<u32> {
    let ir::Type::Struct { fields, .. } = module[ty] else { return None };
    let ir::Type::Array { element, length: rows } = module[*module[fields].first()?] else {
        return None;
    };
    (rows * module.member_count(element)?).try_into().ok()
}
