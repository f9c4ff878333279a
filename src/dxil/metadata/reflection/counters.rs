//! `dx.counters`: how many instructions of each kind a module has, counted as DXC counts them.

use crate::Result;
use crate::dxil::analysis::GROUP_SHARED;
use crate::dxil::reflect::{Counter, metadata_names};
use crate::ir::ops::Counters;
use crate::ir::{
    BinaryOp, CastOp, FastMap, InstructionId, Linkage, Module, Op, Predicate, Type, TypeId, Value,
};
use crate::support::code::Coded;

/// The counter for each mark in the table of operations.
const OF_OPERATIONS: [(Counters, Counter); 15] = [
    (Counters::ATOMIC, Counter::Atomics),
    (Counters::BARRIER, Counter::Barriers),
    (Counters::FLOATS, Counter::Floats),
    (Counters::INTS, Counter::Ints),
    (Counters::UINTS, Counter::Uints),
    (Counters::GS_CUT, Counter::Cuts),
    (Counters::GS_EMIT, Counter::Emits),
    (Counters::SIG_LD, Counter::SignatureLoads),
    (Counters::SIG_ST, Counter::SignatureStores),
    (Counters::TEX_BIAS, Counter::BiasedSamples),
    (Counters::TEX_CMP, Counter::Comparisons),
    (Counters::TEX_GRAD, Counter::GradientSamples),
    (Counters::TEX_LOAD, Counter::Loads),
    (Counters::TEX_NORM, Counter::Samples),
    (Counters::TEX_STORE, Counter::Stores),
];

/// A number for each [`Counter`].
pub(super) struct Counts([u64; Counter::VARIANTS.len()]);

/// The counters of one kind of array.
#[derive(Clone, Copy)]
struct Memory {
    bytes: Counter,
    accesses: Counter,
}

const LOCAL: Memory =
    Memory { bytes: Counter::LocalArrayBytes, accesses: Counter::LocalArrayAccesses };
const STATIC: Memory =
    Memory { bytes: Counter::StaticArrayBytes, accesses: Counter::StaticArrayAccesses };
const SHARED: Memory =
    Memory { bytes: Counter::SharedArrayBytes, accesses: Counter::SharedArrayAccesses };

impl Counts {
    pub(super) fn of(module: &Module) -> Result<Self> {
        let mut counts = Self([0; Counter::VARIANTS.len()]);
        let instructions = || module.functions.ids().flat_map(|function| module.body(function));
        let mut layout = None;
        let values = module.globals.ids().map(Value::Global);
        for variable in values.chain(instructions().map(Value::Instruction)) {
            if let Some((memory, ty)) = array(module, variable) {
                let layout = layout.get_or_insert_with(|| module.layout());
                counts.add(memory.bytes, layout.alloc_size(ty)?);
            }
        }
        let mut variables = FastMap::default();
        for id in instructions() {
            counts.add(Counter::Instructions, 1);
            if let (Op::Load(_) | Op::Store(_), &[pointer, ..]) =
                (module[id].op, module.operands(id))
                && let Some((memory, _)) = array(module, variable(module, pointer, &mut variables))
            {
                counts.add(memory.accesses, 1);
            } else if let Some(call) = module.dx_call(id) {
                let marks = call.op.definition().counters;
                let marked = OF_OPERATIONS.iter().filter(|(mark, _)| marks.contains(*mark));
                marked.for_each(|&(_, counter)| counts.add(counter, 1));
            } else if let Some(counter) = of_instruction(module, id) {
                counts.add(counter, 1);
            }
        }
        Ok(counts)
    }

    fn add(&mut self, counter: Counter, amount: u64) {
        let count = &mut self.0[counter as usize];
        *count = count.wrapping_add(amount);
    }

    /// Replaces the module's own.
    pub(super) fn write(&self, module: &mut Module) {
        let mut list = Vec::new();
        for (name, &count) in Counter::NAMES.iter().zip(&self.0) {
            if count != 0 {
                let count = module.intern_integer(32, count);
                list.push(Some(module.intern_metadata_string(name)));
                list.push(Some(module.intern_metadata_value(count)));
            }
        }
        module.remove_named_metadata(metadata_names::COUNTERS);
        if !list.is_empty() {
            let list = module.intern_metadata_tuple(&list);
            module.set_named_metadata(metadata_names::COUNTERS, &[list]);
        }
    }
}

/// The memory and type of a variable that is a writable array.
fn array(module: &Module, variable: Value) -> Option<(Memory, TypeId)> {
    let memory = match variable {
        Value::Instruction(id) if matches!(module[id].op, Op::Alloca { .. }) => LOCAL,
        Value::Global(id) => match module[id] {
            global if global.address_space == GROUP_SHARED => SHARED,
            global if global.is_constant || global.address_space != 0 => return None,
            global if global.symbol.linkage == Linkage::Internal => STATIC,
            _ => return None,
        },
        _ => return None,
    };
    let ty = module.pointee(module.type_of(variable)?)?;
    matches!(module[ty], Type::Array { .. }).then_some((memory, ty))
}

/// What a pointer points into. `known` has where each chain ends, so that each is walked once.
fn variable(module: &Module, mut pointer: Value, known: &mut FastMap<Value, Value>) -> Value {
    let mut chain = Vec::new();
    while let Some((
        Op::GetElementPtr { .. } | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast),
        &[base, ..],
    )) = module.operation(pointer)
    {
        // A pointer stands for itself while it is being walked, which ends a cycle.
        if let Some(&end) = known.get(&pointer) {
            pointer = end;
            break;
        }
        known.insert(pointer, pointer);
        chain.push(pointer);
        pointer = base;
    }
    known.extend(chain.into_iter().map(|link| (link, pointer)));
    pointer
}

fn of_instruction(module: &Module, id: InstructionId) -> Option<Counter> {
    use {BinaryOp as B, CastOp as C};
    let is_float = module[module.scalar_type(module[id].ty)].is_floating_point();
    Some(match module[id].op {
        Op::Binary { .. } if is_float => Counter::Floats,
        Op::Binary { op: B::Add | B::Sub | B::Mul | B::SDiv | B::SRem | B::AShr, .. }
        | Op::Cast(C::Trunc | C::SExt) => Counter::Ints,
        Op::Binary { .. } | Op::Cast(C::ZExt) => Counter::Uints,
        Op::Cast(C::FpToUi | C::FpToSi | C::UiToFp | C::SiToFp | C::FpTrunc | C::FpExt) => {
            Counter::Floats
        }
        Op::Compare { predicate, .. } if predicate <= Predicate::FTrue => Counter::Floats,
        Op::Compare { .. } => Counter::Ints,
        Op::CompareExchange { .. } | Op::AtomicRmw { .. } => Counter::Atomics,
        Op::Fence(_) => Counter::Fences,
        Op::Branch { targets } if targets.len() > 1 => Counter::Branches,
        _ => return None,
    })
}
