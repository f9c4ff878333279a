//! Writes the code of a call. Its row says how, and the other files here hold the longer ways.

pub(super) mod buffers;
pub(super) mod math;
pub(super) mod memory;
pub(super) mod nodes;
pub(super) mod stages;
pub(super) mod tessellation;
pub(super) mod textures;

use super::IntrinsicId;
use super::objects::ObjectValue;
use super::table::{Geometry, Kind, Lowering, Role};
use crate::builder::high::{Body, Expr, Intrinsic};
use crate::builder::{Handle, Op};
use crate::frontend::hlsl::lower::{Lowerer, Place, Value};
use crate::frontend::hlsl::tree::{Parameter, Passing};
use crate::frontend::hlsl::types::{Numeric, Object, ObjectKind, TypeId, Types};
use crate::{Error, Result, Span};

pub(crate) struct Call<'a> {
    pub(crate) id: IntrinsicId,
    pub(crate) receiver: Option<(Place, TypeId)>,
    /// A value for `In`, a variable that the caller copies for `Out` and `InOut`, and the
    /// argument's own place for `Reference`.
    pub(crate) arguments: &'a [Place],
    pub(crate) parameters: &'a [Parameter],
    pub(crate) result: TypeId,
    pub(crate) span: Span,
}

pub(crate) fn lower(lowerer: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Result<Place> {
    let (f, types) = (lowerer.f, &lowerer.program.types);
    Site { f, types, lowerer, call }.lower().map_err(|error| error.at(call.span))
}

/// A call that is being lowered.
pub(crate) struct Site<'s, 'a, 'm> {
    pub(super) f: &'a Body<'m>,
    types: &'a Types,
    lowerer: &'s mut Lowerer<'a, 'm>,
    call: &'s Call<'s>,
}

impl Site<'_, '_, '_> {
    fn lower(&mut self) -> Result<Place> {
        let row = self.call.id.0;
        let result = match row.lowering {
            Lowering::Math(function) => math::intrinsic(self, function)?,
            Lowering::Bits => math::bits(self)?,
            Lowering::Operation(op) => self.operation(op)?,
            Lowering::Transposed(op) => {
                self.f.intrinsic(Intrinsic::Transpose, [self.operation(op)?])
            }
            Lowering::Value(lower) => lower(self)?,
            Lowering::Effect(lower) => return lower(self).map(|()| Place::Value(Value::Void)),
            Lowering::Location(lower) => return lower(self),
            Lowering::Refused(help) => {
                let message = format!("'{}' has no equivalent in DXIL", row.name);
                return Err(Error::unsupported(message).with_help(help));
            }
        };
        Ok(Place::Value(match row.result.kind {
            Kind::Void => Value::Void,
            Kind::New(ObjectKind::HitObject) => Value::Object(ObjectValue::HitObject(result)),
            _ => Value::Data(self.fitted(result, self.call.result)),
        }))
    }

    /// A number with the components and the exact shape of a type.
    fn fitted(&self, value: Expr, ty: TypeId) -> Expr {
        let Some(numeric) = self.types.numeric(ty) else { return value };
        let value = self.f.convert(value, numeric.scalar.lowered());
        let wanted = self.types.numeric_data_type(numeric);
        // The builder does not tell a scalar from a vector of one, or a row from a matrix of one.
        match std::mem::discriminant(&self.f.type_of(value)) == std::mem::discriminant(&wanted) {
            true => value,
            false => self.f.construct(wanted, [value]),
        }
    }

    fn operation(&mut self, op: Op) -> Result<Expr> {
        let mut operands = Vec::with_capacity(1 + self.count());
        if self.call.receiver.is_some() {
            operands.push(operand(&self.receiver()?)?);
        }
        for position in 0..self.count() {
            operands.push(match self.call.parameters[position].passing {
                Passing::In => operand(&self.value(position)?)?,
                _ => self.call.arguments[position].data()?.into(),
            });
        }
        Ok(self.f.op(op, operands))
    }

    /// How many arguments were given.
    fn count(&self) -> usize {
        self.call.arguments.len()
    }

    fn value(&mut self, position: usize) -> Result<Value> {
        self.lowerer.load(&self.call.arguments[position], self.call.parameters[position].ty)
    }

    pub(super) fn data(&mut self, position: usize) -> Result<Expr> {
        self.value(position)?.data()
    }

    fn handle(&mut self, position: usize) -> Result<Handle> {
        self.value(position)?.handle()
    }

    /// Gives an `out` parameter its value, if it has an argument.
    fn set(&self, position: usize, value: Expr) -> Result<()> {
        if let Some(place) = self.call.arguments.get(position) {
            self.f.store(place.data()?, self.fitted(value, self.call.parameters[position].ty));
        }
        Ok(())
    }

    fn numeric(&self, ty: TypeId) -> Result<Numeric> {
        let error = || Error::invalid(format!("'{}' is not a number", self.types.display(ty)));
        self.types.numeric(ty).ok_or_else(error)
    }

    fn receiver(&mut self) -> Result<Value> {
        let (place, ty) = self.call.receiver.as_ref().ok_or_else(|| self.wrong_receiver())?;
        self.lowerer.load(place, *ty)
    }

    /// The receiver of a texture's or a buffer's method.
    fn view(&mut self) -> Result<Handle> {
        self.receiver()?.handle()
    }

    fn receiver_type(&self) -> Option<Object> {
        self.types.object(self.call.receiver.as_ref()?.1)
    }

    /// The type between the receiver's angle brackets, with its qualifiers.
    fn element_type(&self) -> Result<TypeId> {
        self.receiver_type().and_then(|object| object.element).ok_or_else(|| self.wrong_receiver())
    }

    fn geometry(&self) -> Geometry {
        Geometry::of(self.receiver_type().map(|object| object.kind))
    }

    /// The position and the role of each argument.
    fn roles(&self) -> impl Iterator<Item = (usize, Role)> + use<> {
        let formals = self.call.id.0.formals(self.geometry()).take(self.count());
        formals.map(|formal| formal.role).enumerate()
    }

    fn wrong_receiver(&self) -> Error {
        Error::invalid(format!("'{}' cannot be called on this object", self.call.id.name()))
    }
}

fn operand(value: &Value) -> Result<Expr> {
    match *value {
        Value::Handle(handle) => Ok(handle.into()),
        Value::Object(object) => Ok(object.operand()),
        _ => value.data(),
    }
}
