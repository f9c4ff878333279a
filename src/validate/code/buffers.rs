//! Operations on buffers, and what loads, stores and atomics on textures share with them.

use super::call::Call;
use super::handles::{Handles, View};
use crate::info::{ResourceClass, ResourceFlags, ResourceKind};
use crate::ir::ops::{DxOp, Operand};
use crate::ir::{FastMap, Op, Type};
use crate::validate::Rule;

/// `bufferLoad` and `bufferStore` take any buffer. The `rawBuffer` operations take no typed one.
fn is_raw(call: &Call<'_>) -> bool {
    !matches!(call.dx.op, DxOp::BufferLoad | DxOp::BufferStore)
}

fn is_typed(view: View) -> bool {
    matches!(view.kind, Some(ResourceKind::TypedBuffer | ResourceKind::TextureBuffer))
}

fn is_64_bits_wide(call: &Call<'_>) -> bool {
    let overload = call.dx.overload().map(|ty| call.scope.module[ty]);
    matches!(overload, Some(Type::Integer(64) | Type::Double))
}

pub(super) fn load(call: &Call<'_>, handles: &Handles<'_>) {
    let view = handles.view(call, Operand::Handle);
    check_is_readable(call, view);
    check_address(call, view, call.gives(Operand::ElementOffset));
}

pub(super) fn store(call: &Call<'_>, handles: &Handles<'_>) {
    let view = handles.view(call, Operand::Handle);
    if call.dx.op == DxOp::RawBufferVectorStore {
        call.fault_if(
            !call.gives(Operand::Value),
            Rule::InstrUndefinedValueForUAVStore,
            "it stores undef",
        );
    } else if !check_mask(call, !is_raw(call) && is_typed(view)) {
        return;
    }
    check_is_writable(call, view);
    let has_offset =
        call.gives(Operand::ElementOffset) || call.given(Operand::Coordinate).nth(1) == Some(true);
    check_address(call, view, has_offset);
}

/// Only an element of a structured buffer has an offset after its index.
fn check_address(call: &Call<'_>, view: View, has_offset: bool) {
    let op = call.dx.op;
    if is_raw(call) {
        let message = "the alignment is not a constant";
        call.fault_if(
            call.dx.integer(Operand::Alignment).is_none(),
            Rule::InstrConstAlignForRawBuf,
            message,
        );
        call.fault_if(
            !call.scope.has_model(3) && is_64_bits_wide(call),
            Rule::Sm64bitRawBufferLoadStore,
            format_args!("{op} of 64-bit values needs shader model 6.3"),
        );
    }
    if view.kind == Some(ResourceKind::StructuredBuffer) {
        let message = "the offset into the structured buffer's element is undef";
        call.fault_if(!has_offset, Rule::InstrCoordinateCountForStructBuf, message);
    } else if view.kind == Some(ResourceKind::RawBuffer) || (is_typed(view) && !is_raw(call)) {
        call.fault_if(
            has_offset,
            Rule::InstrCoordinateCountForRawTypedBuf,
            format_args!("an offset into an element is given, and {view} takes only an index"),
        );
    } else {
        call.fault(
            Rule::InstrResourceKindForBufferLoadStore,
            format_args!("{op} cannot be used on {view}"),
        );
    }
}

pub(super) fn check_is_readable(call: &Call<'_>, view: View) {
    let is_readable = view.is(ResourceClass::Srv) || view.is(ResourceClass::Uav);
    call.fault_if(
        !is_readable,
        Rule::InstrResourceClassForLoad,
        format_args!("{} needs an SRV or a UAV, not {view}", call.dx.op),
    );
}

pub(super) fn check_is_writable(call: &Call<'_>, view: View) {
    call.fault_if(
        !view.is(ResourceClass::Uav),
        Rule::InstrResourceClassForUAVStore,
        format_args!("{} needs a UAV, not {view}", call.dx.op),
    );
}

/// A store's mask must select exactly the values that it gives. False if it is not a constant.
pub(super) fn check_mask(call: &Call<'_>, is_typed: bool) -> bool {
    let Some(mask) = call.constant(Operand::Mask) else { return false };
    let given: u64 =
        call.given(Operand::Value).zip(0..).map(|(is_given, bit)| u64::from(is_given) << bit).sum();
    call.fault_if(
        is_typed && mask != 0b1111,
        Rule::InstrWriteMaskForTypedUAVStore,
        format_args!("the mask is {mask}, and a typed store writes all four components"),
    );
    call.fault_if(
        !matches!(mask, 0b1 | 0b11 | 0b111 | 0b1111),
        Rule::InstrWriteMaskGapForUAV,
        format_args!("the mask is {mask}, not 1, 3, 7 or 15"),
    );
    if mask & !given != 0 {
        call.fault(
            Rule::InstrUndefinedValueForUAVStore,
            format_args!("the mask {mask} selects a value that is undef"),
        );
    } else if mask != given {
        let message = format!("the mask is {mask}, and the values that are given make {given}");
        call.fault(Rule::InstrWriteMaskMatchValueForUAVStore, message);
    }
    true
}

/// DXC looks at the resource only if the offset is a constant, and reckons in signed 32 bits.
pub(super) fn load_constants(call: &Call<'_>, handles: &Handles<'_>) {
    const ROW_BYTES: u32 = 16;
    let integer = |operand| call.dx.integer(operand).and_then(|value| u32::try_from(value).ok());
    let row_start = integer(Operand::Register).map(|row| row.wrapping_mul(ROW_BYTES));
    let Some(offset) = row_start.or(integer(Operand::ByteOffset)) else { return };
    let view = handles.view(call, Operand::Handle);
    let size = view.size_bytes.cast_signed();
    if !view.is(ResourceClass::ConstantBuffer) {
        let message = format!("{} needs a constant buffer, not {view}", call.dx.op);
        call.fault(Rule::InstrCBufferClassForCBufferHandle, message);
    } else if size > 0 && offset.cast_signed() >= size {
        let message = format!("it reads at byte {offset} of a constant buffer of {size} bytes");
        call.fault(Rule::InstrCBufferOutOfBound, message);
    }
}

pub(super) fn atomic(call: &Call<'_>, handles: &Handles<'_>) {
    let message = "64-bit atomics need shader model 6.6";
    call.fault_if(
        !call.scope.has_model(6) && is_64_bits_wide(call),
        Rule::SmOpcodeInInvalidFunction,
        message,
    );
    let view = handles.view(call, Operand::Handle);
    call.fault_if(
        !view.is(ResourceClass::Uav),
        Rule::InstrAtomicIntrinNonUAV,
        format_args!("{} needs a UAV, not {view}", call.dx.op),
    );
}

/// `checkAccessFullyMapped` takes the last field of what a load or a sample gave.
pub(super) fn status(call: &Call<'_>) {
    let module = call.scope.module;
    let is_status = match call.dx.operand(Operand::Status).and_then(|status| module.operation(status)) {
        Some((Op::ExtractValue { indices }, &[result])) => module.type_of(result).is_some_and(|ty| {
            module.struct_name(ty).is_some_and(|name| name.starts_with(b"dx.types.ResRet."))
                && matches!(module[indices], [field] if field.checked_add(1) == module.member_count(ty))
        }),
        _ => false,
    };
    let message = "the operand is not the status field of a load's or a sample's result";
    call.fault_if(!is_status, Rule::InstrCheckAccessFullyMapped, message);
}

/// For the range ID of each UAV whose counter was updated, whether it went up.
#[derive(Default)]
pub(super) struct Counters(FastMap<u64, bool>);

impl Counters {
    pub(super) fn update(&mut self, call: &Call<'_>, handles: &Handles<'_>) {
        let view = handles.view(call, Operand::Handle);
        let checks = [
            (view.is(ResourceClass::Uav), Rule::InstrBufferUpdateCounterOnUAV, "is no UAV"),
            (
                view.kind == Some(ResourceKind::StructuredBuffer),
                Rule::SmCounterOnlyOnStructBuf,
                "is no structured buffer",
            ),
            (
                view.flags.contains(ResourceFlags::COUNTER),
                Rule::InstrBufferUpdateCounterOnResHasCounter,
                "has no counter",
            ),
        ];
        for (holds, rule, lack) in checks {
            call.fault_if(
                !holds,
                rule,
                format_args!("it updates the counter of {view}, which {lack}"),
            );
        }
        let Some(step) = call.constant(Operand::Increment) else { return };

        // DXC compares directions only for the handles of `createHandle`.
        let creation = call
            .dx
            .operand(Operand::Handle)
            .and_then(|handle| call.scope.module.dx_call_of(handle));
        if let Some(range) = creation.and_then(|creation| creation.integer(Operand::RangeId)) {
            let goes_up = step == 1;
            let message = "one counter is both incremented and decremented";
            call.fault_if(
                *self.0.entry(range).or_insert(goes_up) != goes_up,
                Rule::InstrOnlyOneAllocConsume,
                message,
            );
        }
    }
}
