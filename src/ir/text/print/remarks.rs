//! The comments that a listing has after instructions.

use std::fmt::Write;

use super::Printer;
use crate::info::{ComponentType, ResourceFlags, ResourceKind};
use crate::ir::ops::DxOp;
use crate::ir::text::debug_nodes::DebugRecord;
use crate::ir::{InstructionId, MetadataId, Module, Value};
use crate::support::code::Coded;
use crate::support::limits::text::SCOPES_SEARCHED;

impl Printer<'_> {
    pub(super) fn write_remarks(&mut self, id: InstructionId) {
        let module = self.module;
        let call = module.call(id);
        match call.filter(|&(callee, _)| module.function_name(callee).starts_with(b"llvm.dbg.")) {
            Some((_, &[.., Value::Metadata(variable), Value::Metadata(expression)])) => {
                self.write_variable(variable, expression);
            }
            _ => self.write_source_position(id),
        }
        if let Some((callee, &[opcode, ref arguments @ ..])) = call
            && module.is_dx_op_function(callee)
            && let Some(opcode) = module.integer(opcode)
        {
            self.write_operation(opcode, arguments);
        }
    }

    fn write_source_position(&mut self, id: InstructionId) {
        if let Some(location) = self.module.notes(id).location.filter(|location| location.line != 0)
        {
            self.write(" ; line:");
            self.write_number(location.line);
            self.write(" col:");
            self.write_number(location.column);
        }
    }

    fn write_variable(&mut self, variable: MetadataId, expression: MetadataId) {
        let module = self.module;
        let Some(variable) = DebugRecord::of(module, variable) else { return };
        let name = |record: &DebugRecord<'_>| {
            record
                .reference("name")
                .and_then(|name| module.metadata_string(name))
                .unwrap_or_default()
        };
        self.write(" ; var:");
        self.write_string(name(&variable));
        self.write(" ");
        self.write_node(expression);
        let outer = |record: &DebugRecord<'_>| DebugRecord::of(module, record.reference("scope")?);
        let mut scopes = std::iter::successors(outer(&variable), outer).take(SCOPES_SEARCHED);
        if let Some(function) = scopes.find(|scope| scope.kind.name == "DISubprogram") {
            self.write(" func:");
            self.write_string(name(&function));
        }
    }

    /// Such as `; Sin(value)`.
    fn write_operation(&mut self, opcode: u64, arguments: &[Value]) {
        self.write("  ; ");
        let Some(op) = opcode.try_into().ok().and_then(DxOp::with_code) else {
            self.write("invalid DXIL opcode #");
            return self.write_number(opcode);
        };
        self.write(crate::support::code::name_of(op));
        self.write("(");
        self.write(op.definition().parameter_list());
        self.write(")");
        if let (DxOp::AnnotateHandle, &[_, properties]) = (op, arguments)
            && let Some(resource) = resource_type(self.module, properties)
        {
            _ = write!(self.out, "  resource: {resource}");
        }
    }
}

/// Spells the two words that annotate a handle, much as HLSL would.
fn resource_type(module: &Module, properties: Value) -> Option<String> {
    let properties = module.resource_properties(properties)?;
    let Some(kind) = properties.kind() else {
        return Some("<invalid resource properties>".into());
    };
    let has = |flag| properties.flags().contains(flag);
    let if_uav = |is_set: bool, text| if is_set && properties.is_uav() { text } else { "" };
    let prefix = [
        if_uav(has(ResourceFlags::GLOBALLY_COHERENT), "globallycoherent "),
        if_uav(has(ResourceFlags::REORDER_COHERENT), "reordercoherent "),
        if_uav(true, if has(ResourceFlags::RASTERIZER_ORDERED) { "ROV" } else { "RW" }),
    ]
    .concat();
    Some(match kind {
        ResourceKind::ConstantBuffer => "CBuffer".into(),
        ResourceKind::TextureBuffer => "TBuffer".into(),
        ResourceKind::AccelerationStructure => "RTAccelerationStructure".into(),
        ResourceKind::Sampler if properties.is_comparison() => "SamplerComparisonState".into(),
        ResourceKind::Sampler => "SamplerState".into(),
        ResourceKind::RawBuffer => format!("{prefix}ByteAddressBuffer"),
        ResourceKind::StructuredBuffer => {
            let counter = if_uav(has(ResourceFlags::COUNTER), ", counter");
            format!("{prefix}{kind}<stride={}{counter}>", properties.size_bytes())
        }
        _ if kind.is_feedback() => {
            format!("{kind}<{}>", properties.feedback_kind()?)
        }
        _ => {
            let count = properties.components();
            let count = if count > 1 { format!("{count}x") } else { String::new() };
            match properties.component_type()? {
                ComponentType::Bool => format!("{prefix}{kind}<{count}I1>"),
                component => format!("{prefix}{kind}<{count}{component:?}>"),
            }
        }
    })
}
