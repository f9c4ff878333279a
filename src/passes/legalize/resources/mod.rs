//! What is done to resources once the code is final, in DXC's order: those that no code uses are
//! removed, the rest get their counters and registers, and only then do handles name bindings.
//!
//! Until then, code outside libraries reaches a resource by `createHandle` in every shader model,
//! since a range ID tells apart even resources that share a register or have none. The index of
//! such a call is relative to the resource's first register only while that is unassigned.

pub(crate) mod choices;
mod counters;
pub(crate) mod non_uniform;
mod origins;
mod registers;
pub(crate) mod unset;

use crate::Result;
use crate::dxil::analysis::Analysis;
use crate::info::{Binding, Resource, ResourceClass, ShaderFlags, ShaderModel};
use crate::ir::ops::{DxOp, Operand, Slot};
use crate::ir::{
    BinaryOp, ConstantKind, FastSet, FunctionId, InstructionId, MathFlags, Module, Op, Position,
    Value,
};
use crate::support::code::Coded;
use crate::support::wire::index;
use origins::{Origin, Origins};

/// What a compiler chooses about its resources.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ResourceRules {
    /// A library's unused resources always go.
    pub(crate) remove_unused: bool,
    /// The registers that a removed resource stated are given to no other.
    pub(crate) reserve_unused: bool,
}

/// A call that creates or annotates a handle, or that updates a counter.
#[derive(Clone, Copy)]
struct HandleCall {
    id: InstructionId,
    op: DxOp,
    origin: Origin,
}

/// `functions` are all that stay, and `symbols` all that they reach, which is kept up to date.
pub(super) fn finalize(
    module: &mut Module,
    analysis: &mut Analysis,
    functions: &[FunctionId],
    symbols: &mut FastSet<Value>,
    rules: ResourceRules,
) -> Result<()> {
    let origins = Origins::new(module, analysis);
    let calls = handle_calls(module, &origins, functions);
    let info = &mut analysis.info;
    counters::add_counters(module, &mut info.resources, &calls);

    let mut is_kept = vec![!rules.remove_unused && !info.is_library(); info.resources.len()];
    for call in &calls {
        match (call.origin, call.op) {
            (Origin::Resource(position), _) => is_kept[position] = true,
            // Its range is no constant, so it could be any resource.
            (_, DxOp::CreateHandle | DxOp::CreateHandleFromBinding) => is_kept.fill(true),
            _ => {}
        }
    }
    for (is_kept, symbol) in is_kept.iter_mut().zip(&analysis.symbols) {
        let variable = symbol.and_then(|symbol| origins::variable_of(module, symbol));
        *is_kept |= variable.is_some_and(|variable| symbols.contains(&variable));
    }

    let was_assigned = Vec::from_iter(info.resources.iter().map(|it| it.binding.is_assigned()));
    if let Some(space) = info.auto_binding_space.or((!info.is_library()).then_some(0)) {
        registers::assign(&mut info.resources, &is_kept, space, rules.reserve_unused)?;
    }
    let range_ids = range_ids(&info.resources, &is_kept);
    let mut by_binding = None;
    for call in calls.iter().filter(|call| call.op == DxOp::CreateHandle) {
        let Origin::Resource(position) = call.origin else { continue };
        let resource = &info.resources[position];
        if !was_assigned[position] {
            offset_index(module, call.id, resource.binding.register);
        }
        if info.shader_model < ShaderModel::ANNOTATED_HANDLES {
            let range_id = module.intern_integer(32, range_ids[position]);
            module.set_dx_operand(call.id, Operand::RangeId, range_id);
            continue;
        }
        let callee = match by_binding {
            Some(known) => known,
            None => module.declare_dx_op(DxOp::CreateHandleFromBinding, None, info.flags)?,
        };
        by_binding = Some(callee);
        symbols.remove(&module.operands(call.id)[0]);
        symbols.insert(Value::Function(callee));
        create_from_binding(module, call.id, callee, resource)?;
    }

    analysis.symbols.resize(is_kept.len(), None);
    retain(&mut analysis.symbols, &is_kept);
    retain(&mut analysis.info.resources, &is_kept);
    Ok(())
}

fn handle_calls(module: &Module, origins: &Origins, functions: &[FunctionId]) -> Vec<HandleCall> {
    let code = functions.iter().flat_map(|&function| module.body(function));
    let calls = code.filter_map(|id| module.dx_call(id)).filter_map(|call| {
        let handle = match call.op {
            DxOp::CreateHandle | DxOp::CreateHandleFromBinding | DxOp::AnnotateHandle => {
                Value::Instruction(call.id)
            }
            DxOp::BufferUpdateCounter => call.operand(Operand::Handle)?,
            _ => return None,
        };
        Some(HandleCall { id: call.id, op: call.op, origin: origins.of(module, handle) })
    });
    calls.collect()
}

/// For each resource, how many of its class are kept before it.
fn range_ids(resources: &[Resource], is_kept: &[bool]) -> Vec<u64> {
    let mut counts = [0; ResourceClass::METADATA_ORDER.len()];
    let ids = resources.iter().zip(is_kept).map(|(resource, &is_kept)| {
        let count = &mut counts[index(resource.class.to_code())];
        std::mem::replace(count, *count + u64::from(is_kept))
    });
    ids.collect()
}

fn retain<T>(items: &mut Vec<T>, is_kept: &[bool]) {
    let mut is_kept = is_kept.iter();
    items.retain(|_| is_kept.next() == Some(&true));
}

fn offset_index(module: &mut Module, creation: InstructionId, first_register: u32) {
    let index = module.dx_call(creation).and_then(|call| call.operand(Operand::Index));
    let Some((index, ty)) = index.and_then(|index| Some((index, module.type_of(index)?))) else {
        return;
    };
    let register = match module.integer(index) {
        _ if first_register == 0 => return,
        Some(index) => module.intern_integer(32, index.wrapping_add(first_register.into())),
        None => {
            let add = Op::Binary { op: BinaryOp::Add, flags: MathFlags::NONE };
            let first = module.intern_integer(32, first_register.into());
            Value::Instruction(module.emit(Position::Before(creation), add, ty, [index, first]))
        }
    };
    module.set_dx_operand(creation, Operand::Index, register);
}

/// Turns a `createHandle` into a `createHandleFromBinding`.
fn create_from_binding(
    module: &mut Module,
    creation: InstructionId,
    callee: FunctionId,
    resource: &Resource,
) -> Result<()> {
    let &[.., index, is_non_uniform] = module.operands(creation) else { return Ok(()) };
    let Binding { space, register, .. } = resource.binding;
    let words = [register, resource.binding.last(), space];
    let [first, last, space] = words.map(|word| module.intern_integer(32, word.into()));
    let class = module.intern_integer(8, resource.class.to_code().into());
    let fields = ConstantKind::Aggregate(module.add_list([first, last, space, class]));
    let ty = module.slot_type(Slot::ResBind, None, ShaderFlags::empty())?;
    let binding = module.intern_constant(ty, fields);
    let opcode = module.intern_integer(32, DxOp::CreateHandleFromBinding.to_code().into());
    let operands = [Value::Function(callee), opcode, binding, index, is_non_uniform];
    module[creation].operands = module.add_list(operands);
    Ok(())
}
