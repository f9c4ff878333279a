//! Gives a counter to each structured UAV whose counter the code updates.

use super::HandleCall;
use super::origins::Origin;
use crate::info::{Resource, ResourceClass, ResourceFlags, ResourceKind};
use crate::ir::ops::{DxOp, Operand};
use crate::ir::{ConstantKind, FastSet, InstructionId, Module};

/// Every annotation of such a buffer says so, not only the one that the update uses.
pub(super) fn add_counters(module: &mut Module, resources: &mut [Resource], calls: &[HandleCall]) {
    let updates = calls.iter().filter(|call| call.op == DxOp::BufferUpdateCounter);
    let counted = FastSet::from_iter(updates.map(|call| call.origin));
    for &origin in &counted {
        if let Origin::Resource(position) = origin
            && let resource = &mut resources[position]
            && (resource.class, resource.kind)
                == (ResourceClass::Uav, ResourceKind::StructuredBuffer)
        {
            resource.flags |= ResourceFlags::COUNTER;
        }
    }
    for call in calls {
        if call.op == DxOp::AnnotateHandle && counted.contains(&call.origin) {
            annotate_counter(module, call.id);
        }
    }
}

fn annotate_counter(module: &mut Module, annotation: InstructionId) -> Option<()> {
    let operand = module.dx_call(annotation)?.operand(Operand::Properties)?;
    let (old, ty) = (module.resource_properties(operand)?, module.type_of(operand)?);
    if old.is_uav() && old.kind() == Some(ResourceKind::StructuredBuffer) {
        let words = old.with(ResourceFlags::COUNTER).words();
        let fields = words.map(|word| module.intern_integer(32, word.into()));
        let fields = ConstantKind::Aggregate(module.add_list(fields));
        let new = module.intern_constant(ty, fields);
        module.set_dx_operand(annotation, Operand::Properties, new);
    }
    Some(())
}
