//! Pointers into variables of every storage class: how they narrow, and are read and written.

use std::rc::Rc;

use super::descriptors::Binding;
use super::invocation::Invocation;
use super::shader::{GlobalId, GlobalKind};
use super::stage_io::VaryingPointer;
use super::{last_addressable, system, uint, unsupported};
use crate::builder::Atomic;
use crate::builder::high::{Body, Expr, Intrinsic, Place, RayQuery};
use crate::info::{DataType, ScalarType, ShaderStage};
use crate::{Error, Result};

/// A larger value stays in memory, where it is copied in a loop and indexed in place.
const MOST_UNROLLED_SCALARS: u32 = 64;

#[derive(Clone)]
pub(crate) enum Pointer {
    Memory(Place, Memory),
    Varying(VaryingPointer),
    /// Components of an input or an output, in this order.
    Swizzled(VaryingPointer, Rc<[u32]>),
    /// An image, a sampler, both in one, or an acceleration structure. Or an array of descriptors.
    Descriptor(Binding),
    /// An image and a sampler that are bound apart.
    SampledImage {
        image: Binding,
        sampler: Binding,
    },
    RayQuery(RayQuery),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Memory {
    /// Of the invocation or its workgroup.
    Variable,
    /// A buffer or a texel. A runtime-sized array in it starts `offset` bytes in, or later.
    Resource { offset: u32, is_writable: bool },
}

/// An index as a `uint` that is at most `last`. A negative one becomes `last`.
pub(crate) fn clamped(f: &Body<'_>, index: Expr, last: u32) -> Expr {
    match f.integer_value(index) {
        Some(known) => uint(u32::try_from(known).unwrap_or(last).min(last)),
        None if last == 0 => uint(0),
        None => f.intrinsic(Intrinsic::Min, [f.convert(index, ScalarType::U32), uint(last)]),
    }
}

/// The type of a member, an element, a column or a component, and the index made safe.
pub(crate) fn part(f: &Body<'_>, whole: &DataType, index: Expr) -> Result<(DataType, Expr)> {
    let (ty, count) = match whole {
        DataType::Scalar(scalar) => ((*scalar).into(), 1),
        DataType::Vector(scalar, length) => ((*scalar).into(), *length),
        DataType::Matrix(matrix) => (DataType::Vector(matrix.scalar, matrix.columns), matrix.rows),
        DataType::Array(array) => (array.element.clone(), array.length),
        DataType::Struct(structure) => {
            let position = f.integer_value(index).and_then(|at| u32::try_from(at).ok());
            let member = position.and_then(|at| Some((structure.members.get(at as usize)?, at)));
            let (member, at) =
                member.ok_or_else(|| Error::invalid(format!("{whole} has no such member")))?;
            return Ok((member.ty.clone(), uint(at)));
        }
    };
    Ok((ty, clamped(f, index, count.saturating_sub(1))))
}

fn not_data() -> Error {
    unsupported("a resource or a ray query that is stored or chosen at run time")
}

impl Invocation<'_, '_> {
    pub(crate) fn global(&self, id: GlobalId) -> Result<Pointer> {
        let global = &self.cx.shader.globals[id];
        let keeps_access = matches!(self.cx.shader.stage, ShaderStage::Hull);
        Ok(match (&global.kind, self.places[id]) {
            (GlobalKind::Varying(_), Some(variable)) if !keeps_access => {
                Pointer::Memory(variable, Memory::Variable)
            }
            (GlobalKind::Varying(_), _) => Pointer::Varying(VaryingPointer::to(id)),
            (GlobalKind::Descriptor(descriptor), _) => {
                let whole = Binding::of(id);
                match descriptor.length {
                    Some(_) => Pointer::Descriptor(whole),
                    None => self.descriptor_at(whole, uint(0))?,
                }
            }
            (GlobalKind::PushConstants(contents) | GlobalKind::ShaderRecord(contents), _) => {
                let at = match global.kind {
                    GlobalKind::ShaderRecord(_) => system::shader_record(self.cx.options),
                    _ => system::push_constants(self.cx.options)?,
                };
                let place = system::constant_buffer(self.f, &global.name, contents.clone(), at);
                Pointer::Memory(place, Memory::Resource { offset: 0, is_writable: false })
            }
            (_, Some(place)) => Pointer::Memory(place, Memory::Variable),
            (_, None) => {
                return Err(Error::invalid(format!(
                    "{:?} is not in the entry's interface",
                    global.name
                )));
            }
        })
    }

    /// A member, an element, a column or a component.
    pub(crate) fn element(&self, whole: &Pointer, index: Expr) -> Result<Pointer> {
        let f = self.f;
        match whole {
            &Pointer::Memory(place, mut memory) => {
                let ty = f.type_of(place);
                let position = match (&ty, &mut memory) {
                    (DataType::Array(array), Memory::Resource { offset, .. })
                        if array.length == 0 =>
                    {
                        clamped(f, index, last_addressable(*offset, array.stride))
                    }
                    (DataType::Struct(structure), Memory::Resource { offset, .. }) => {
                        let last = structure.members.iter().map(|member| member.offset).max();
                        *offset = offset.saturating_add(last.unwrap_or(0));
                        part(f, &ty, index)?.1
                    }
                    _ => part(f, &ty, index)?.1,
                };
                Ok(Pointer::Memory(f.element(place, position), memory))
            }
            Pointer::Varying(varying) => self.varying_element(varying, index).map(Pointer::Varying),
            Pointer::Swizzled(vector, positions) => {
                let last = u32::try_from(positions.len().saturating_sub(1)).unwrap_or(0);
                let positions = f.vector(Vec::from_iter(positions.iter().map(|&at| uint(at))));
                let position = f.index(positions, clamped(f, index, last));
                self.varying_element(vector, position).map(Pointer::Varying)
            }
            Pointer::Descriptor(array) if array.is_array() => self.descriptor_at(*array, index),
            _ => Err(not_data()),
        }
    }

    /// Components of a vector, each at most once.
    pub(crate) fn swizzled(&self, vector: &Pointer, positions: &[u32]) -> Result<Pointer> {
        Ok(match vector {
            Pointer::Memory(place, memory) => {
                Pointer::Memory(self.f.swizzled(*place, positions), *memory)
            }
            Pointer::Varying(vector) => Pointer::Swizzled(vector.clone(), positions.into()),
            Pointer::Swizzled(vector, earlier) => {
                let positions =
                    positions.iter().filter_map(|&at| earlier.get(at as usize).copied());
                Pointer::Swizzled(vector.clone(), positions.collect())
            }
            _ => return Err(not_data()),
        })
    }

    pub(crate) fn load(&self, pointer: &Pointer) -> Result<Expr> {
        let f = self.f;
        match pointer {
            &Pointer::Memory(place, memory)
                if f.type_of(place).scalar_count() > MOST_UNROLLED_SCALARS =>
            {
                let is_constant = matches!(memory, Memory::Resource { is_writable: false, .. });
                Ok(if is_constant { place } else { f.variable_with(place) }.into())
            }
            Pointer::Memory(place, _) => Ok(f.load(*place)),
            Pointer::Varying(varying) => self.load_varying(varying),
            Pointer::Swizzled(vector, positions) => {
                Ok(f.shuffle(self.load_varying(vector)?, positions))
            }
            _ => Err(not_data()),
        }
    }

    pub(crate) fn store(&self, pointer: &Pointer, value: Expr) -> Result<()> {
        match pointer {
            Pointer::Varying(varying) => self.store_varying(varying, value),
            Pointer::Swizzled(vector, positions) => {
                (0..).zip(positions.iter()).try_for_each(|(from, &to)| {
                    let component = self.varying_element(vector, uint(to))?;
                    self.store_varying(&component, self.f.index(value, uint(from)))
                })
            }
            _ => self.writable(pointer).map(|place| self.f.store(place, value)),
        }
    }

    pub(super) fn writable(&self, pointer: &Pointer) -> Result<Place> {
        match *pointer {
            Pointer::Memory(_, Memory::Resource { is_writable: false, .. }) => {
                Err(Error::invalid("this resource is read-only"))
            }
            Pointer::Memory(place, Memory::Resource { .. }) => {
                self.check_side_effect().map(|()| place)
            }
            Pointer::Memory(place, _) => Ok(place),
            _ => Err(not_data()),
        }
    }

    /// A control shader's code runs twice, so it would write twice.
    pub(super) fn check_side_effect(&self) -> Result<()> {
        match self.cx.shader.stage {
            ShaderStage::Hull => {
                Err(unsupported("a write to a resource in a tessellation control shader"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn array_length(&self, array: &Pointer) -> Result<Expr> {
        match array {
            Pointer::Memory(place, _) => Ok(self.f.array_length(*place)),
            _ => Err(unsupported("the length of an array of descriptors")),
        }
    }

    fn atomic_place(&self, pointer: &Pointer) -> Result<(Place, ScalarType)> {
        let place = self.writable(pointer)?;
        let scalar = super::scalar_of(self.f, place.into());
        if scalar.size() == 8 {
            self.require(6, "a 64-bit atomic");
        }
        Ok((place, scalar))
    }

    /// Returns the old value. `Min` and `Max` follow the sign of `value`.
    pub(crate) fn atomic(&self, op: Atomic, pointer: &Pointer, value: Expr) -> Result<Expr> {
        let (f, (place, scalar)) = (self.f, self.atomic_place(pointer)?);
        if scalar.is_float() && op != Atomic::Exchange {
            return Err(unsupported("atomic arithmetic on floating-point numbers"));
        }
        let is_unsigned = super::scalar_of(f, value).is_unsigned();
        let converted = f.convert(value, scalar);
        Ok(match op {
            Atomic::Min if is_unsigned => f.atomic(Atomic::UMin, place, converted),
            Atomic::Max if is_unsigned => f.atomic(Atomic::UMax, place, converted),
            Atomic::Min | Atomic::Max if scalar.is_unsigned() => {
                return Err(unsupported(
                    "a signed atomic minimum or maximum of an unsigned variable",
                ));
            }
            _ => f.atomic(op, place, converted),
        })
    }

    pub(crate) fn compare_exchange(
        &self,
        pointer: &Pointer,
        expected: Expr,
        new: Expr,
    ) -> Result<Expr> {
        Ok(self.f.compare_exchange(self.atomic_place(pointer)?.0, expected, new))
    }

    /// DXIL has no atomic load, and a plain one may be cached or moved out of a loop.
    pub(crate) fn atomic_load(&self, pointer: &Pointer) -> Result<Expr> {
        if let Pointer::Memory(_, Memory::Resource { is_writable: false, .. }) = pointer {
            return self.load(pointer);
        }
        let (place, scalar) = self.atomic_place(pointer)?;
        Ok(match scalar.is_float() {
            true => {
                self.f.compare_exchange(place, Expr::float(scalar, 0.0), Expr::float(scalar, 0.0))
            }
            false => self.f.atomic(Atomic::Or, place, Expr::int(scalar, 0)),
        })
    }
}
