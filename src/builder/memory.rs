//! Pointers, loads and stores, atomics and barriers.

use smallvec::SmallVec;

use super::function::FunctionBuilder;
use super::owner::ensure;
use super::value::{AddressSpace, Operand, Type, Value, Values};
use crate::ir::ops::DxOp;
use crate::ir::{self, Access, AtomicOp, Atomicity, Ordering, TypeId};
use crate::support::code::Coded;
use crate::{Error, Result};

coded_enum! {
    /// What an atomic update does to an integer. The numbers are those of
    /// [`Op::AtomicBinOp`](super::Op::AtomicBinOp).
    pub enum Atomic {
        Add = 0,
        And = 1,
        Or = 2,
        Xor = 3,
        /// Signed.
        Min = 4,
        /// Signed.
        Max = 5,
        UMin = 6,
        UMax = 7,
        Exchange = 8,
    }
}

impl Atomic {
    fn on_memory(self) -> AtomicOp {
        match self {
            Self::Add => AtomicOp::Add,
            Self::And => AtomicOp::And,
            Self::Or => AtomicOp::Or,
            Self::Xor => AtomicOp::Xor,
            Self::Min => AtomicOp::Min,
            Self::Max => AtomicOp::Max,
            Self::UMin => AtomicOp::UMin,
            Self::UMax => AtomicOp::UMax,
            Self::Exchange => AtomicOp::Exchange,
        }
    }
}

bitflags::bitflags! {
    /// What a barrier waits for. It needs at least one kind of memory.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Barrier: u32 {
        /// Every thread of the group reaches the barrier.
        const SYNC_GROUP = 1;
        /// Writes to UAVs are seen by the whole device.
        const DEVICE_UAVS = 2;
        /// Writes to UAVs are seen by the group.
        const GROUP_UAVS = 4;
        /// Writes to group-shared memory are seen by the group.
        const GROUP_SHARED = 8;
    }
}

const ATOMICITY: Atomicity =
    Atomicity { ordering: Ordering::SequentiallyConsistent, single_thread: false };

struct Pointer {
    operand: Operand,
    pointee: TypeId,
    address_space: u32,
}

/// Memory.
impl FunctionBuilder<'_> {
    /// The address of memory that lasts for the call. It starts undefined.
    #[track_caller]
    pub fn alloca(&mut self, ty: Type) -> Value {
        self.compute("alloca", |f| {
            let ty = f.module.data_type(ty)?;
            f.allocate(ty)
        })
    }

    /// The address of an element or field of what `pointer` points to, one level for each index.
    ///
    /// This is LLVM's `getelementptr` without its leading 0. A field's index is a constant.
    #[track_caller]
    pub fn element_pointer(&mut self, pointer: Value, indices: impl Values) -> Value {
        self.compute("element_pointer", |f| {
            let Pointer { operand: pointer, pointee: mut ty, address_space: space } =
                f.pointer(pointer)?;
            let (mut operands, mut is_constant) =
                (SmallVec::<[_; 4]>::from_slice(&[pointer, f.operand(0.into(), None)?]), true);
            for index in indices.into_values() {
                let index = f.typed(index, Type::I32)?;
                let number = f.integer(index);
                ensure(number.is_some() || f.module.ir.struct_name(ty).is_none(), || {
                    format!("the index of a field of {} must be a constant", f.module.name(ty))
                })?;
                ty = f.member_type(ty, number.unwrap_or(0))?;
                is_constant &= number.is_some();
                operands.push(index);
            }
            // Direct3D defines what an index past group-shared memory does, so LLVM may not assume.
            let in_bounds = is_constant || space != AddressSpace::GroupShared.to_code();
            let ty = f.module.pointer(ty, space);
            f.push(ir::Op::GetElementPtr { in_bounds }, ty, &operands)
        })
    }

    /// Reads what a pointer points to.
    #[track_caller]
    pub fn load(&mut self, pointer: Value) -> Value {
        self.compute("load", |f| {
            let Pointer { operand: pointer, pointee: ty, .. } = f.pointer(pointer)?;
            f.push(ir::Op::Load(f.access(ty)), ty, &[pointer])
        })
    }

    /// Writes through a pointer.
    #[track_caller]
    pub fn store(&mut self, pointer: Value, value: impl Into<Value>) {
        self.attempt("store", |f| {
            let Pointer { operand: pointer, pointee: ty, .. } = f.pointer(pointer)?;
            let (value, void) = (f.operand(value.into(), Some(ty))?, f.module.ty(Type::VOID)?);
            f.push(ir::Op::Store(f.access(ty)), void, &[pointer, value])
        });
    }

    /// Updates an integer in group-shared memory or in a node's record, and returns what it was.
    #[track_caller]
    pub fn atomic(&mut self, op: Atomic, pointer: Value, value: impl Into<Value>) -> Value {
        self.compute("atomic", |f| {
            let Pointer { operand: pointer, pointee: ty, .. } = f.atomic_pointer(pointer)?;
            let value = f.operand(value.into(), Some(ty))?;
            let op =
                ir::Op::AtomicRmw { op: op.on_memory(), atomicity: ATOMICITY, volatile: false };
            f.push(op, ty, &[pointer, value])
        })
    }

    /// Like [`atomic`](Self::atomic), but stores `new` if the integer is `expected`.
    #[track_caller]
    pub fn compare_exchange(
        &mut self,
        pointer: Value,
        expected: impl Into<Value>,
        new: impl Into<Value>,
    ) -> Value {
        self.compute("compare_exchange", |f| {
            let Pointer { operand: pointer, pointee: ty, .. } = f.atomic_pointer(pointer)?;
            let expected = f.operand(expected.into(), Some(ty))?;
            let (new, boolean) = (f.operand(new.into(), Some(ty))?, f.module.ty(Type::BOOL)?);
            let fields = f.module.ir.add_list([ty, boolean]);
            let pair =
                f.module.ir.intern_type(ir::Type::Struct { name: None, packed: false, fields });
            let (success, failure) = (ATOMICITY, ATOMICITY.ordering);
            let op = ir::Op::CompareExchange { success, failure, volatile: false, weak: false };
            let outcome = f.push(op, pair, &[pointer, expected, new])?;
            f.member(outcome, 0)
        })
    }

    /// Waits for memory, and with [`SYNC_GROUP`](Barrier::SYNC_GROUP) for the group's threads.
    #[track_caller]
    pub fn barrier(&mut self, barrier: Barrier) {
        self.attempt("barrier", |f| {
            let mut barrier = barrier & Barrier::all();
            ensure(!Barrier::SYNC_GROUP.contains(barrier), || "it names no memory".into())?;
            // The wider fence holds the narrower, and the validator refuses both together.
            if barrier.contains(Barrier::DEVICE_UAVS) {
                barrier -= Barrier::GROUP_UAVS;
            }
            f.operation(DxOp::Barrier, None, &[barrier.bits().into()])
        });
    }

    pub(super) fn allocate(&mut self, ty: TypeId) -> Result<Operand> {
        let op = ir::Op::Alloca { alignment: self.module.alignment(ty) };
        let pointer = self.module.pointer(ty, AddressSpace::Private.to_code());
        let count = self.operand(1.into(), None)?;
        self.push(op, pointer, &[count])
    }

    pub(super) fn address_space(&mut self, pointer: Value) -> Result<AddressSpace> {
        let code = self.pointer(pointer)?.address_space;
        Ok(AddressSpace::with_code(code).unwrap_or(AddressSpace::Private))
    }

    pub(super) fn access(&self, ty: TypeId) -> Access {
        Access { alignment: self.module.alignment(ty), ..Access::default() }
    }

    fn pointer(&mut self, value: Value) -> Result<Pointer> {
        let operand = self.operand(value, None)?;
        match self.module.ir[operand.ty] {
            ir::Type::Pointer { pointee, address_space } => {
                Ok(Pointer { operand, pointee, address_space })
            }
            _ => Err(Error::invalid(format!(
                "expected a pointer, found {}",
                self.module.name(operand.ty)
            ))),
        }
    }

    fn atomic_pointer(&mut self, value: Value) -> Result<Pointer> {
        let pointer = self.pointer(value)?;
        let is_word = matches!(self.module.ir[pointer.pointee], ir::Type::Integer(32 | 64));
        ensure(is_word && pointer.address_space != AddressSpace::Private.to_code(), || {
            let found = self.module.name(pointer.operand.ty);
            format!("expected a pointer to a shared i32 or i64, found {found}")
        })?;
        Ok(pointer)
    }
}
