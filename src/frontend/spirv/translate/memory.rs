//! Variables, access chains, loads, stores, atomics and barriers.

use spirv::{MemorySemantics, Op, Scope};

use super::Translator;
use crate::Result;
use crate::builder::Atomic;
use crate::builder::high::Expr;
use crate::frontend::spirv::instruction::{Id, Instruction};
use crate::frontend::vulkan::invocation::Fence;
use crate::frontend::vulkan::operations::{signed, unsigned};
use crate::frontend::vulkan::pointers::Pointer;
use crate::frontend::vulkan::{uint, unsupported};

/// Whether it is an atomic operation with a result.
pub(in crate::frontend::spirv) fn is_atomic(op: Op) -> bool {
    op != Op::AtomicStore && (Op::AtomicLoad..=Op::AtomicXor).contains(&op)
        || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT)
}

impl Translator<'_, '_> {
    /// Any instruction that neither branches nor calls.
    pub(super) fn straight_line(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let (f, invocation) = (self.f, self.invocation);
        match (instruction.op, instruction.words) {
            (Op::Variable, &[pointer, id, _, ref initializer @ ..]) => {
                if self.cx.scan.uses(id) || self.is_query(pointer) {
                    self.declare(
                        id,
                        pointer,
                        initializer.first().copied(),
                        !self.cx.scan.is_stored_first(id),
                    )?;
                    self.describe_variable(id, instruction.span);
                }
            }
            (Op::AccessChain | Op::InBoundsAccessChain, &[ty, id, base, ref indices @ ..]) => {
                self.cx.declarations.ty(ty)?;
                let mut pointer = self.pointer(base)?;
                for &index in indices {
                    if self.is_non_uniform(id) || self.is_non_uniform(index) {
                        pointer = pointer.non_uniform();
                    }
                    pointer = invocation.element(&pointer, self.value(index)?)?;
                }
                self.define_pointer(id, pointer);
            }
            (Op::Load, &[ty, id, pointer, ..]) => {
                self.cx.declarations.ty(ty)?;
                match self.pointer(pointer)? {
                    resource @ (Pointer::Descriptor(_) | Pointer::SampledImage { .. }) => {
                        self.define_resource(ty, id, resource)
                    }
                    pointer => self.define(instruction, invocation.load(&pointer)?)?,
                }
            }
            (Op::Store, &[pointer, value, ..]) => {
                invocation.store(&self.pointer(pointer)?, self.value(value)?)?
            }
            (Op::CopyMemory, &[target, source, ..]) => {
                invocation
                    .store(&self.pointer(target)?, invocation.load(&self.pointer(source)?)?)?;
            }
            (Op::ArrayLength, &[_, _, block, member]) => {
                let array = invocation.element(&self.pointer(block)?, uint(member))?;
                self.define(instruction, invocation.array_length(&array)?)?;
            }
            (Op::AtomicStore, &[pointer, _, semantics, value]) => {
                self.fence(semantics, MemorySemantics::RELEASE)?;
                invocation.atomic(Atomic::Exchange, &self.pointer(pointer)?, self.value(value)?)?;
            }
            (op, &[_, _, pointer, _, semantics, ..]) if is_atomic(op) => {
                self.fence(semantics, MemorySemantics::RELEASE)?;
                let pointer = self.pointer(pointer)?;
                let old = self.atomic(instruction, &pointer)?;
                self.fence(semantics, MemorySemantics::ACQUIRE)?;
                self.define(instruction, old)?;
            }
            (Op::ControlBarrier, &[execution, scope, semantics]) => {
                let syncs_group =
                    self.cx.declarations.integer(execution)? <= Scope::Workgroup as u32;
                invocation.barrier(syncs_group, self.memory(Some(scope), semantics)?);
            }
            (Op::MemoryBarrier, &[scope, semantics]) => {
                invocation.barrier(false, self.memory(Some(scope), semantics)?)
            }
            (Op::DemoteToHelperInvocation, _) => f.discard(),
            (Op::EmitVertex, _) => invocation.emit_vertex()?,
            (Op::EndPrimitive, _) => f.restart_strip(0),
            (Op::EmitStreamVertex | Op::EndStreamPrimitive, &[stream]) => {
                match self.cx.declarations.integer(stream)? {
                    0 if instruction.op == Op::EmitStreamVertex => invocation.emit_vertex()?,
                    0 => f.restart_strip(0),
                    _ => return Err(unsupported("a geometry stream other than the first")),
                }
            }
            (Op::SetMeshOutputsEXT, &[vertices, primitives]) => {
                invocation.set_mesh_outputs([self.value(vertices)?, self.value(primitives)?]);
            }
            _ => self.resource_instruction(instruction)?,
        }
        Ok(())
    }

    fn atomic(&mut self, instruction: Instruction<'_>, pointer: &Pointer) -> Result<Expr> {
        let (f, invocation) = (self.f, self.invocation);
        let number = |number| {
            self.cx.declarations.scalar(instruction.word(0)?).map(|it| Expr::int(it, number))
        };
        let (op, value) = match (instruction.op, instruction.rest(5)) {
            (Op::AtomicLoad, _) => return invocation.atomic_load(pointer),
            (Op::AtomicCompareExchange, &[_, new, expected]) => {
                return invocation.compare_exchange(
                    pointer,
                    self.value(expected)?,
                    self.value(new)?,
                );
            }
            (Op::AtomicIIncrement, _) => (Atomic::Add, number(1)?),
            (Op::AtomicIDecrement, _) => (Atomic::Add, number(-1)?),
            (op, _) => {
                let value = self.value(instruction.word(5)?)?;
                match op {
                    Op::AtomicExchange => (Atomic::Exchange, value),
                    Op::AtomicIAdd | Op::AtomicFAddEXT => (Atomic::Add, value),
                    Op::AtomicISub => (Atomic::Add, f.neg(value)),
                    Op::AtomicSMin | Op::AtomicFMinEXT => (Atomic::Min, signed(f, value)),
                    Op::AtomicUMin => (Atomic::Min, unsigned(f, value)),
                    Op::AtomicSMax | Op::AtomicFMaxEXT => (Atomic::Max, signed(f, value)),
                    Op::AtomicUMax => (Atomic::Max, unsigned(f, value)),
                    Op::AtomicAnd => (Atomic::And, value),
                    Op::AtomicOr => (Atomic::Or, value),
                    Op::AtomicXor => (Atomic::Xor, value),
                    _ => return Err(unsupported(format_args!("the instruction Op{op:?}"))),
                }
            }
        };
        invocation.atomic(op, pointer, value)
    }

    /// DXIL's atomics order nothing else, so one that releases or acquires gets a barrier.
    fn fence(&self, semantics: Id, side: MemorySemantics) -> Result<()> {
        let orders =
            side | MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::SEQUENTIALLY_CONSISTENT;
        if self.cx.declarations.integer(semantics)? & orders.bits() != 0 {
            self.invocation.barrier(false, self.memory(None, semantics)?);
        }
        Ok(())
    }

    fn memory(&self, scope: Option<Id>, semantics: Id) -> Result<Fence> {
        let semantics =
            MemorySemantics::from_bits_truncate(self.cx.declarations.integer(semantics)?);
        let scope = scope
            .map(|scope| self.cx.declarations.integer(scope))
            .transpose()?
            .and_then(Scope::from_u32);
        Ok(Fence {
            resources: semantics
                .intersects(MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY),
            workgroup: semantics.intersects(MemorySemantics::WORKGROUP_MEMORY),
            is_within_group: matches!(
                scope,
                Some(Scope::Workgroup | Scope::Subgroup | Scope::Invocation)
            ),
        })
    }
}
