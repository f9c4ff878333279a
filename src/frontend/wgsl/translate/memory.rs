//! Indexing, loads, stores, atomics and barriers.

use naga::{
    AddressSpace, ArraySize, AtomicFunction, Expression, Handle, Statement, StorageAccess, Type,
    TypeInner,
};

use super::{BindingArray, Clamp, Element, Node, Operand, Translator, misplaced, uint};
use crate::builder::high::{Expr, Intrinsic, Place};
use crate::builder::{Atomic, Barrier, Compare};
use crate::frontend::vulkan::{last_addressable, pair, unsupported};
use crate::frontend::wgsl::types;
use crate::info::ScalarType;
use crate::{Error, ErrorKind, Result};

const MAX_LOADED_SCALARS: u32 = 1 << 16;
const MOST_UNROLLED_SCALARS: u32 = 64;

impl Translator<'_> {
    /// `base[index]`, for an index that may be out of bounds. A negative one is clamped to the end.
    pub(super) fn access(&self, base: Node, index: Node) -> Result<Operand> {
        // naga does not see that a call's result can depend on a branch within the callee.
        let is_non_uniform =
            self.frame.has_calls || self.frame.info[index].uniformity.non_uniform_result.is_some();
        let known = self.f.integer_value(self.value(index)?);
        let position = match (known, self.last_index(base, known.is_some())?) {
            (Some(known), last) => {
                uint(u32::try_from(known).unwrap_or(u32::MAX).min(last.unwrap_or(u32::MAX)))
            }
            (None, Some(0)) => uint(0),
            (None, Some(last)) => self
                .f
                .intrinsic(Intrinsic::Min, [self.converted(index, ScalarType::U32)?, uint(last)]),
            (None, None) => self.converted(index, ScalarType::U32)?,
        };
        self.part(self.operand(base)?, position, is_non_uniform && known.is_none())
    }

    /// What an index into `base` is clamped to, if it is. A constant always is: that costs nothing,
    /// and DXIL refuses one that is out of bounds.
    fn last_index(&self, base: Node, is_constant: bool) -> Result<Option<u32>> {
        let module = self.cx.module;
        let clamp = match self.operand(base)? {
            Operand::BindingArray(array) => {
                return Ok(array.length.map(|length| length.saturating_sub(1)));
            }
            Operand::Pointer(_, clamp) => clamp,
            _ => self.default_clamp(),
        };
        let ty = match self.type_of(base) {
            TypeInner::Pointer { base, .. } => &module.types[*base].inner,
            ty => ty,
        };
        let length = match (ty, clamp.runtime_array_start) {
            (TypeInner::Array { size: ArraySize::Dynamic, stride, .. }, Some(start)) => {
                return Ok(Some(last_addressable(start, *stride)));
            }
            _ if !clamp.fixed_lengths && !is_constant => None,
            (TypeInner::Array { size: ArraySize::Dynamic, stride, .. }, _) if is_constant => {
                (u32::MAX / 2).checked_div(*stride)
            }
            (TypeInner::Array { size, .. }, _) => types::length(module, *size)?,
            (
                TypeInner::Vector { size, .. }
                | TypeInner::ValuePointer { size: Some(size), .. }
                | TypeInner::Matrix { columns: size, .. },
                _,
            ) => Some((*size).into()),
            _ => None,
        };
        Ok(length.map(|length| length.saturating_sub(1)))
    }

    /// For values, variables and workgroup memory.
    pub(super) fn default_clamp(&self) -> Clamp {
        Clamp { fixed_lengths: self.cx.target.checks.clamps_indices, ..Clamp::NEVER }
    }

    /// A member, an element, a column or a component.
    pub(super) fn part(
        &self,
        whole: Operand,
        index: Expr,
        is_non_uniform: bool,
    ) -> Result<Operand> {
        Ok(match whole {
            Operand::Unused => Operand::Unused,
            Operand::Value(whole) => Operand::Value(self.f.index(whole, index)),
            Operand::Pointer(whole, clamp) => Operand::Pointer(self.f.element(whole, index), clamp),
            Operand::BindingArray(array) => self.bound_element(array, index, is_non_uniform),
            _ => return Err(misplaced("a composite")),
        })
    }

    /// A caller of `naga_31` may bring a module that its naga read from SPIR-V. Such a module reaches
    /// into its output variables without emitting the access.
    pub(super) fn unemitted_part(&self, mut node: Node) -> Result<Operand> {
        let mut indices = Vec::new();
        while let Expression::AccessIndex { base, index } = self.frame.function.expressions[node] {
            indices.push(index);
            node = base;
        }
        indices
            .into_iter()
            .try_rfold(self.operand(node)?, |whole, at| self.part(whole, uint(at), false))
    }

    pub(super) fn bound_element(
        &self,
        array: BindingArray,
        index: Expr,
        is_non_uniform: bool,
    ) -> Operand {
        let f = &self.f;
        let handle = |index: Expr| f.handle_at(array.resource, index, is_non_uniform);
        match array.element {
            Element::Resource => Operand::Resource(handle(index)),
            Element::Buffer(clamp) => Operand::Pointer(f.buffer(handle(index)), clamp),
            Element::HeapSampler { indices, first } => {
                Operand::Resource(handle(f.load(f.element(indices, f.add(index, uint(first))))))
            }
        }
    }

    /// The type of the atomic that `pointer` leads to, if other threads may be writing it.
    fn atomic_type(&self, pointer: Node) -> Option<ScalarType> {
        let TypeInner::Pointer { base, space } = *self.type_of(pointer) else { return None };
        match (&self.cx.module.types[base].inner, space) {
            (_, AddressSpace::Storage { access }) if !access.contains(StorageAccess::STORE) => None,
            (TypeInner::Atomic(scalar), _) => types::scalar(*scalar).ok(),
            _ => None,
        }
    }

    /// DXIL has no atomic load or store, and a plain one may be cached or moved out of a loop.
    pub(super) fn load(&self, pointer: Node) -> Result<Expr> {
        if let TypeInner::Pointer { base, .. } = *self.type_of(pointer)
            && matches!(self.operand(pointer)?, Operand::Pointer(..))
        {
            self.check_scalars(base, MAX_LOADED_SCALARS, "one value")?;
        }

        Ok(match (self.operand(pointer)?, self.atomic_type(pointer)) {
            (Operand::Value(value), _) => value,
            (Operand::Pointer(place, _), Some(scalar)) if !scalar.is_float() => {
                self.f.atomic(Atomic::Or, place, Expr::int(scalar, 0))
            }
            // In memory, a large value is copied in a loop, and then indexed in place.
            (Operand::Pointer(place, _), _)
                if self.f.type_of(place).scalar_count() > MOST_UNROLLED_SCALARS =>
            {
                self.f.variable_with(place).into()
            }
            (Operand::Pointer(place, _), _) => self.f.load(place),
            _ => return Err(misplaced("a pointer")),
        })
    }

    /// The builder has these limits too, but cannot tell the place in the source.
    pub(super) fn check_scalars(&self, ty: Handle<Type>, most: u32, what: &str) -> Result<()> {
        if self.cx.types.scalar_count(ty) <= most {
            return Ok(());
        }
        Err(Error::new(ErrorKind::LimitExceeded, format!("more than {most} scalars in {what}")))
    }

    /// Whether `load` is a large load that only `next` uses, to copy it between two variables. Then
    /// it can stay in memory, and the builder writes the copy as a loop.
    pub(super) fn is_copied_by(&self, load: Node, next: Option<&Statement>) -> bool {
        let (function, info) = (self.frame.function, &self.frame.info[load]);
        let (Some(&Statement::Store { value, .. }), &Expression::Load { pointer: from }) =
            (next, &function.expressions[load])
        else {
            return false;
        };
        let is_large = info
            .ty
            .handle()
            .is_some_and(|ty| self.cx.types.scalar_count(ty) > MOST_UNROLLED_SCALARS);
        // Two places of one type are the same or apart, so the order of the parts does not matter.
        value == load && is_large && info.ref_count == 1 && self.place(from).is_ok()
    }

    pub(super) fn store(&self, pointer: Node, value: Node) -> Result<()> {
        let (place, value) = (self.place(pointer)?, self.value(value)?);
        match self.atomic_type(pointer) {
            Some(_) => _ = self.f.atomic(Atomic::Exchange, place, value),
            None => self.f.store(place, value),
        }
        Ok(())
    }

    /// Returns the old value, or for a comparison the old value and whether it was replaced.
    pub(super) fn atomic(
        &self,
        place: Place,
        function: AtomicFunction,
        operand: Node,
        result: Option<Node>,
    ) -> Result<()> {
        let (f, value) = (&self.f, self.value(operand)?);
        let is_exchange = function == AtomicFunction::Exchange { compare: None };
        if self.scalar_of(operand)?.is_float() && !is_exchange {
            return Err(unsupported("atomic arithmetic on floating-point numbers"));
        }
        let old = match function {
            AtomicFunction::Add => f.atomic(Atomic::Add, place, value),
            AtomicFunction::Subtract => f.atomic(Atomic::Add, place, f.neg(value)),
            AtomicFunction::And => f.atomic(Atomic::And, place, value),
            AtomicFunction::InclusiveOr => f.atomic(Atomic::Or, place, value),
            AtomicFunction::ExclusiveOr => f.atomic(Atomic::Xor, place, value),
            AtomicFunction::Min => f.atomic(Atomic::Min, place, value),
            AtomicFunction::Max => f.atomic(Atomic::Max, place, value),
            AtomicFunction::Exchange { compare: None } => f.atomic(Atomic::Exchange, place, value),
            AtomicFunction::Exchange { compare: Some(expected) } => {
                let expected = self.value(expected)?;
                let old = f.compare_exchange(place, expected, value);
                pair(f, [old, f.compare(Compare::Eq, old, expected)])?
            }
        };
        result.into_iter().for_each(|result| self.define(result, Operand::Value(old)));
        Ok(())
    }

    /// DXIL has no barrier for a subgroup, whose lanes run together, so that one only orders memory.
    pub(super) fn barrier(&self, memory: naga::Barrier, is_control: bool) {
        use naga::Barrier as Memory;
        let has_group = self.cx.entry.stage.compute_like();
        let mut barrier = Barrier::empty();
        barrier.set(Barrier::DEVICE_UAVS, memory.intersects(Memory::STORAGE | Memory::TEXTURE));
        let is_shared = memory.intersects(Memory::WORK_GROUP | Memory::SUB_GROUP);
        barrier.set(Barrier::GROUP_SHARED, is_shared && has_group);
        if is_control && has_group && memory != Memory::SUB_GROUP {
            // A barrier must order some memory.
            if barrier.is_empty() {
                barrier = Barrier::GROUP_SHARED;
            }
            barrier |= Barrier::SYNC_GROUP;
        }
        if !barrier.is_empty() {
            self.f.barrier(barrier);
        }
    }
}
