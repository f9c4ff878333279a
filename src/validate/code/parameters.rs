//! What a function with a body takes: an entry has the parameters of its stage, and a node the
//! input of its launch type.

use super::scope::Scope;
use super::types::Types;
use crate::info::{Entry, NodeIoFlags, NodeLaunch, ShaderStage};
use crate::ir::{FunctionId, Type, TypeId};
use crate::validate::Rule;

pub(super) fn check(scope: &Scope<'_>, function: FunctionId, types: &Types<'_>) {
    const PAYLOAD: (&str, Rule) = ("payload", Rule::DeclPayloadStruct);
    let module = scope.module;
    let Some((result, parameters)) = module.signature(module[function].ty) else { return };
    let entry = scope.caller(function).entry;
    entry.into_iter().for_each(|entry| check_node(scope, function, entry));
    let expected: &[(&str, Rule)] = match entry.map(|entry| entry.stage) {
        Some(ShaderStage::AnyHit | ShaderStage::ClosestHit) => {
            &[PAYLOAD, ("attributes", Rule::DeclAttrStruct)]
        }
        Some(ShaderStage::Miss) => &[PAYLOAD],
        Some(ShaderStage::Callable) => &[("parameter", Rule::DeclParamStruct)],
        _ => &[],
    };
    let is_shader = entry.is_some() || !scope.hulls_of(function).is_empty();
    if is_shader && module[result] != Type::Void {
        scope.fault(Rule::DeclShaderReturnVoid, function, "the shader returns a value");
    }

    let is_struct = |ty: TypeId| matches!(module[ty], Type::Struct { .. } | Type::Opaque { .. });
    let mut passed = parameters.iter().map(|&ty| module.pointee(ty).unwrap_or(ty));
    if expected.is_empty() {
        if is_shader && !parameters.is_empty() {
            scope.fault(Rule::FlowFunctionCall, function, "a shader of this stage has parameters");
        }
        if let Some(position) =
            passed.position(|ty| is_struct(types.leaf(ty))).filter(|_| !scope.info.is_library())
        {
            scope.fault(
                Rule::DeclFnFlattenParam,
                function,
                format_args!("parameter {position} is a struct"),
            );
        }
        return;
    }
    for &(name, rule) in expected {
        match passed.next() {
            None => scope.fault(
                Rule::DeclShaderMissingArg,
                function,
                format_args!("the shader does not take its {name}"),
            ),
            Some(ty) if !is_struct(ty) => {
                scope.fault(rule, function, format_args!("the type of the {name} is not a struct"))
            }
            Some(_) => {}
        }
    }
    if passed.next().is_some() {
        let (count, most) = (parameters.len(), expected.len());
        scope.fault(
            Rule::DeclExtraArgs,
            function,
            format_args!("the shader has {count} parameters, and its stage has {most}"),
        );
    }
}

fn check_node(scope: &Scope<'_>, function: FunctionId, entry: &Entry) {
    let Some(node) = &entry.node else { return };
    if entry.stage == ShaderStage::Compute {
        scope.fault(Rule::MetaComputeWithNode, function, "the compute shader has a launch type");
    }
    if node.inputs.len() > 1 {
        scope.fault(
            Rule::DeclMultipleNodeInputs,
            function,
            format_args!("the node has {} inputs", node.inputs.len()),
        );
    }
    let dispatch = NodeIoFlags::THREAD | NodeIoFlags::GROUP;
    let (granularity, record) = match node.launch {
        NodeLaunch::Broadcasting => (dispatch, "a DispatchNodeInputRecord"),
        NodeLaunch::Coalescing => (NodeIoFlags::GROUP, "GroupNodeInputRecords"),
        NodeLaunch::Thread => (NodeIoFlags::THREAD, "a ThreadNodeInputRecord"),
    };
    // A node without an input is given an empty one, whatever its launch type.
    let records = node
        .inputs
        .iter()
        .filter(|input| !input.flags.contains(NodeIoFlags::INPUT | NodeIoFlags::EMPTY));
    for _ in records.filter(|input| input.flags & dispatch != granularity) {
        let message =
            format!("the input of a node of launch type {} must be {record}", node.launch);
        scope.fault(Rule::DeclNodeLaunchInputType, function, message);
    }
}
