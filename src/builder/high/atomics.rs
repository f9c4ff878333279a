//! Atomic updates of places, and barriers.

use super::body::Body;
use super::expr::{Expr, Place};
use super::lvalue::{Cells, LValue, Root};
use super::shape::{self, code_type, expected};
use crate::builder::{AddressSpace, Atomic, Barrier, Cast, Handle, Op, Value};
use crate::info::{DataType, ResourceClass, ScalarType};
use crate::{Error, Result};

/// What an atomic operation works on.
enum Target {
    Pointer(Value),
    View(Handle, [Value; 3]),
    Nowhere,
}

/// Atomics. They take a 32- or 64-bit scalar in a UAV, in group-shared memory or in a record.
impl Body<'_> {
    /// Updates an integer, and returns what it was. `Min` and `Max` follow its sign, and
    /// `Exchange` takes a float too.
    #[track_caller]
    pub fn atomic(&self, op: Atomic, place: Place, value: impl Into<Expr>) -> Expr {
        self.compute("atomic", || {
            let lvalue = self.lvalue(place)?;
            let ty = atomic_type(&lvalue, op == Atomic::Exchange)?;
            let op = match op {
                Atomic::Min if ty.is_unsigned() => Atomic::UMin,
                Atomic::Max if ty.is_unsigned() => Atomic::UMax,
                _ => op,
            };
            let value = self.as_word(value.into(), ty)?;
            let old = match self.target(&lvalue, ty)? {
                Target::Nowhere => return Ok(self.zero(ty)),
                Target::Pointer(pointer) => self.emit(|f| f.atomic(op, pointer, value)),
                Target::View(view, [x, y, z]) => {
                    self.emit(|f| f.op(Op::AtomicBinOp, (view, op, x, y, z, value)))
                }
            };
            Ok(self.define_scalar(ty, self.emit(|f| f.cast(Cast::Bits, old, code_type(ty)))))
        })
    }

    /// Stores `new` if the place has the bits of `expected`, and returns what it was.
    #[track_caller]
    pub fn compare_exchange(
        &self,
        place: Place,
        expected: impl Into<Expr>,
        new: impl Into<Expr>,
    ) -> Expr {
        self.compute("compare_exchange", || {
            let lvalue = self.lvalue(place)?;
            let ty = atomic_type(&lvalue, true)?;
            let (expected, new) =
                (self.as_word(expected.into(), ty)?, self.as_word(new.into(), ty)?);
            let old = match self.target(&lvalue, ty)? {
                Target::Nowhere => return Ok(self.zero(ty)),
                Target::Pointer(pointer) => {
                    self.emit(|f| f.compare_exchange(pointer, expected, new))
                }
                Target::View(view, [x, y, z]) => {
                    self.emit(|f| f.op(Op::AtomicCompareExchange, (view, x, y, z, expected, new)))
                }
            };
            Ok(self.define_scalar(ty, self.emit(|f| f.cast(Cast::Bits, old, code_type(ty)))))
        })
    }

    /// See [`FunctionBuilder::barrier`](crate::builder::FunctionBuilder::barrier).
    #[track_caller]
    pub fn barrier(&self, barrier: Barrier) {
        self.attempt("barrier", || {
            self.emit(|f| f.barrier(barrier));
            Ok(())
        });
    }

    /// Whether other threads can reach a place, as they must for an atomic operation.
    pub(crate) fn is_shared(&self, place: Place) -> bool {
        let is_shared = self.attempt("is_shared", || {
            let lvalue = self.lvalue(place)?;
            let pointer = match &lvalue.root {
                Root::Buffer { handle, .. } | Root::Texel { handle, .. } => {
                    return Ok(handle.class == ResourceClass::Uav);
                }
                Root::Storage { leaves, leaf, .. } => match leaves[*leaf].cells {
                    Cells::Array(pointer) | Cells::Single(pointer) => pointer,
                    Cells::Variables(_) => return Ok(false),
                },
                Root::Object { pointer, .. } => *pointer,
                root => return Ok(matches!(root, Root::Nowhere)),
            };
            Ok(self.emit(|f| f.address_space(pointer))? != AddressSpace::Private)
        });
        // An earlier error is the one to report.
        is_shared.unwrap_or(true)
    }

    fn as_word(&self, value: Expr, ty: ScalarType) -> Result<Value> {
        let value = self.scalar(value, ty)?;
        Ok(self.emit(|f| f.cast(Cast::Bits, value, code_type(shape::unsigned(ty)))))
    }

    fn target(&self, lvalue: &LValue, ty: ScalarType) -> Result<Target> {
        let (view, coordinates) = match &lvalue.root {
            Root::Buffer { handle, element } => {
                (*handle, self.buffer_address(lvalue, *element).to_vec())
            }
            Root::Texel { handle, coordinates } => {
                let is_whole = self.texel_type(*handle)?.components == 1;
                handle.expect("texels of one component", is_whole)?;
                handle.expect("a texture with one sample", !handle.kind.is_multisampled())?;
                (*handle, coordinates.clone())
            }
            Root::Nowhere => return Ok(Target::Nowhere),
            Root::Signature { .. } => {
                return Err(Error::invalid("an input or an output has no atomic operations"));
            }
            Root::Storage { .. } => {
                return self.word_pointer(self.storage_addresses(lvalue)?[0], ty);
            }
            Root::Object { .. } => {
                return self.word_pointer(self.object_addresses(lvalue)?[0], ty);
            }
        };
        view.expect("a UAV", view.class == ResourceClass::Uav)?;
        let coordinate = |axis: usize| coordinates.get(axis).copied().unwrap_or(Value::UNDEFINED);
        Ok(Target::View(view, std::array::from_fn(coordinate)))
    }

    fn word_pointer(&self, pointer: Value, ty: ScalarType) -> Result<Target> {
        if !ty.is_float() {
            return Ok(Target::Pointer(pointer));
        }
        self.emit(|f| {
            let space = f.address_space(pointer)?;
            let word = f.module.pointer_type(code_type(shape::unsigned(ty)), space);
            Ok(Target::Pointer(f.cast(Cast::Bits, pointer, word)))
        })
    }
}

fn atomic_type(lvalue: &LValue, takes_floats: bool) -> Result<ScalarType> {
    use ScalarType::{F32, I32, I64, U32, U64};
    match lvalue.ty {
        _ if lvalue.bit_field.is_some() => Err(Error::invalid("a bit-field has no address")),
        DataType::Scalar(ty @ (I32 | U32 | I64 | U64)) => Ok(ty),
        DataType::Scalar(F32) if takes_floats => Ok(F32),
        _ => Err(expected("an integer of 32 or 64 bits", &lvalue.ty)),
    }
}
