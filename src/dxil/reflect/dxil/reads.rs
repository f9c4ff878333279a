//! Which bytes of each constant or texture buffer the code reads.

use std::collections::hash_map::Entry;

use crate::dxil::analysis::Analysis;
use crate::info::{Resource, ResourceClass, ResourceKind, ShaderFlags};
use crate::ir::ops::{DxOp, Operand};
use crate::ir::{BinaryOp, CastOp, FastMap, InstructionId, Module, Op, Type, TypeId, Value};
use crate::support::code::Coded;

const ROW_BYTES: u64 = 16;

/// How far a handle or an index is followed back. DXC's own take a few steps.
const MAX_STEPS: u32 = 32;

/// The reads of each of a module's resources.
#[derive(PartialEq)]
pub(crate) struct Reads {
    buffers: Vec<BufferReads>,
    /// Some handle could not be traced to its buffer.
    has_unknown_buffer: bool,
}

#[derive(Clone, Default, PartialEq)]
struct BufferReads {
    /// The first byte of each scalar that is read, sorted. Of a computed place, its constant part.
    offsets: Vec<u64>,
    has_computed_place: bool,
    /// As a texture buffer is.
    is_read_in_words: bool,
}

/// A load of a row, whose scalars `extractvalue` then picks.
#[derive(Clone, Copy)]
struct Row {
    buffer: usize,
    offset: u64,
    scalar_bytes: u64,
}

impl Reads {
    pub(crate) fn gather(module: &Module, analysis: &Analysis) -> Self {
        let buffers = vec![BufferReads::default(); analysis.info.resources.len()];
        let mut reads = Self { buffers, has_unknown_buffer: false };
        let instructions = || module.functions.ids().flat_map(|function| module.body(function));
        let finder = BufferFinder::new(module, analysis);

        let (mut rows, mut constant_parts) = (FastMap::default(), FastMap::default());
        for call in instructions().filter_map(|id| module.dx_call(id)) {
            let place = match call.op {
                DxOp::CBufferLoad => call.operand(Operand::ByteOffset),
                DxOp::CBufferLoadLegacy => call.operand(Operand::Register),
                DxOp::BufferLoad => call.operand(Operand::Index),
                _ => continue,
            };
            let buffer = call.operand(Operand::Handle).and_then(|handle| finder.find(handle));
            let (Some(buffer), Some(place)) = (buffer, place) else {
                // Most loads from views are not from a texture buffer.
                reads.has_unknown_buffer |= call.op != DxOp::BufferLoad;
                continue;
            };
            reads.buffers[buffer].has_computed_place |= module.integer(place).is_none();
            reads.buffers[buffer].is_read_in_words |= call.op == DxOp::BufferLoad;
            let start = u64::from(constant_part(module, place, MAX_STEPS, &mut constant_parts));
            if call.op == DxOp::CBufferLoad {
                reads.buffers[buffer].offsets.push(start);
                continue;
            }
            let scalar_bytes = scalar_bytes(module, call.overload(), analysis.info.flags);
            let row = Row { buffer, offset: start * ROW_BYTES, scalar_bytes };
            rows.insert(call.id, row);
        }

        let is_struct = |&id: &InstructionId| matches!(module[module[id].ty], Type::Struct { .. });
        for user in instructions() {
            let wholes =
                module.operands(user).iter().filter_map(|it| it.as_instruction().filter(is_struct));
            for row in wholes.filter_map(|whole| rows.get(&whole)) {
                let offsets = &mut reads.buffers[row.buffer].offsets;
                let scalars = match module[user].op {
                    Op::ExtractValue { indices } => {
                        let picked = module[indices].first().map_or(0, |&at| at.min(ROW_BYTES));
                        picked..picked + 1
                    }
                    _ => 0..ROW_BYTES / row.scalar_bytes,
                };
                offsets.extend(scalars.map(|scalar| row.offset + scalar * row.scalar_bytes));
            }
        }
        reads.buffers.iter_mut().for_each(|buffer| buffer.offsets.sort_unstable());
        reads
    }

    /// Whether a read starts in these bytes. As in Direct3D, a computed index counts as 0, which
    /// suits DXC's code: it adds the index to the array's own start.
    pub(super) fn touch(&self, resource: usize, offset: u32, size: u32) -> bool {
        // A 16-bit variable may be read as half of a word.
        let start = if self.buffers[resource].is_read_in_words { offset & !3 } else { offset };
        self.start_within(resource, start.into(), u64::from(offset) + u64::from(size))
    }

    /// Whether any compiler's code can read these bytes.
    pub(crate) fn may_touch(&self, resource: usize, offset: u32, size: u32) -> bool {
        // A 16-bit variable may be read as half of a word.
        let (start, end) = (u64::from(offset), u64::from(offset) + u64::from(size));
        self.has_unknown_buffer
            || self.buffers[resource].has_computed_place
            || self.start_within(resource, start - start % 4, end)
    }

    fn start_within(&self, resource: usize, start: u64, end: u64) -> bool {
        let offsets = &self.buffers[resource].offsets;
        offsets.get(offsets.partition_point(|&read| read < start)).is_some_and(|&read| read < end)
    }
}

fn scalar_bytes(module: &Module, scalar: Option<TypeId>, flags: ShaderFlags) -> u64 {
    ROW_BYTES / scalar.map_or(4, |scalar| module.constant_row_length(scalar, flags) as u64)
}

/// What is left of a sum when all that is computed at run time is 0. Of a choice, the least.
fn constant_part(
    module: &Module,
    value: Value,
    steps: u32,
    known: &mut FastMap<Value, u32>,
) -> u32 {
    if let Some(constant) = module.integer(value) {
        return constant.try_into().unwrap_or(0);
    }
    let Some(steps) = steps.checked_sub(1) else { return 0 };
    // A value counts as 0 while it is being worked out, which ends a loop.
    match known.entry(value) {
        Entry::Occupied(found) => return *found.get(),
        Entry::Vacant(slot) => slot.insert(0),
    };
    let mut part = |&operand: &Value| constant_part(module, operand, steps, known);
    let constant = match module.operation(value) {
        Some((Op::Binary { op: BinaryOp::Add, .. }, [left, right])) => {
            part(left).wrapping_add(part(right))
        }
        Some((Op::Binary { op: BinaryOp::Or, .. }, [left, right])) => part(left) | part(right),
        Some((Op::Select, [_, choices @ ..]) | (Op::Phi { .. }, choices)) => {
            choices.iter().map(part).min().unwrap_or(0)
        }
        _ => 0,
    };
    known.insert(value, constant);
    constant
}

/// Finds the constant or texture buffer behind a handle, as its index among the module's resources.
struct BufferFinder<'m> {
    module: &'m Module,
    /// By class and range ID.
    by_range: FastMap<[u64; 2], usize>,
    /// By first register, space and class.
    by_binding: FastMap<[u64; 3], usize>,
    by_variable: FastMap<Value, usize>,
}

impl<'m> BufferFinder<'m> {
    fn new(module: &'m Module, analysis: &Analysis) -> Self {
        let (by_range, by_binding, by_variable) = Default::default();
        let mut finder = Self { module, by_range, by_binding, by_variable };
        for class in [ResourceClass::ConstantBuffer, ResourceClass::Srv] {
            for (range, (at, resource)) in (0..).zip(analysis.info.resources_of(class)) {
                let Resource { kind, binding, .. } = *resource;
                if class == ResourceClass::Srv && kind != ResourceKind::TextureBuffer {
                    continue;
                }
                let class = u64::from(class.to_code());
                finder.by_range.insert([class, range], at);
                finder
                    .by_binding
                    .insert([binding.register.into(), binding.space.into(), class], at);
                let symbol = analysis.symbols.get(at).copied().flatten();
                finder.by_variable.extend(symbol.map(|symbol| (pointer_base(module, symbol), at)));
            }
        }
        finder
    }

    fn find(&self, mut handle: Value) -> Option<usize> {
        let module = self.module;
        for _ in 0..MAX_STEPS {
            let call = module.dx_call_of(handle)?;
            match call.op {
                DxOp::AnnotateHandle => handle = call.operand(Operand::Handle)?,
                DxOp::CreateHandle => {
                    let range =
                        [call.integer(Operand::ResourceClass)?, call.integer(Operand::RangeId)?];
                    return self.by_range.get(&range).copied();
                }
                DxOp::CreateHandleFromBinding => {
                    let binding = call.operand(Operand::Binding)?;
                    let [register, space, class] =
                        [0, 2, 3].map(|at| module.integer_member(binding, at));
                    return self.by_binding.get(&[register?, space?, class?]).copied();
                }
                DxOp::CreateHandleForLib => {
                    let loaded = module.operation(call.operand(Operand::Resource)?)?;
                    let (Op::Load(_), &[pointer]) = loaded else { return None };
                    return self.by_variable.get(&pointer_base(module, pointer)).copied();
                }
                _ => return None,
            }
        }
        None
    }
}

/// The variable that a pointer is a cast or an element of.
fn pointer_base(module: &Module, mut pointer: Value) -> Value {
    for _ in 0..MAX_STEPS {
        match module.operation(pointer) {
            Some((Op::Cast(CastOp::Bitcast) | Op::GetElementPtr { .. }, &[base, ..])) => {
                pointer = base;
            }
            _ => break,
        }
    }
    pointer
}
