//! Global variables and functions as they are declared: each must be used, and an entry must have
//! the parameters of its stage.

use super::scope::Scope;
use super::types::{Types, is_object_name};
use crate::analysis::GROUP_SHARED;
use crate::info::{DxilVersion, Entry, NodeIoFlags, NodeLaunch, ShaderStage};
use crate::ir::{
    Attribute, FastSet, Function, FunctionId, Global, GlobalId, InstructionId, Linkage, Op,
    SideTable, Type, TypeId, Value,
};
use crate::terminal::Escaped;
use crate::validate::Rule;

pub(super) struct Symbols<'a> {
    scope: &'a Scope<'a>,
    globals: SideTable<Global, Usage>,
    functions: SideTable<Function, Usage>,
    /// Types that were searched, and hold no resource.
    without_objects: FastSet<TypeId>,
}

/// Metadata is no user.
#[derive(Clone, Copy, Default)]
struct Usage {
    is_used: bool,
    /// For a variable, by an instruction. For a function, by anything but a call.
    is_misusable: bool,
}

impl<'a> Symbols<'a> {
    pub(super) fn new(scope: &'a Scope<'a>) -> Self {
        let (globals, functions, without_objects) = Default::default();
        Self { scope, globals, functions, without_objects }
    }

    #[inline]
    pub(super) fn note_uses(&mut self, user: InstructionId) {
        let module = self.scope.module;
        for &operand in module.operands(user) {
            self.note_use(operand, Some(module[user].op));
        }
    }

    /// `user` is `None` for a constant.
    #[inline]
    fn note_use(&mut self, value: Value, user: Option<Op>) {
        let (usage, is_misusable) = match value {
            Value::Global(global) => (&mut self.globals[global], user.is_some()),
            Value::Function(function) => {
                (&mut self.functions[function], !matches!(user, Some(Op::Call { .. })))
            }
            _ => return,
        };
        usage.is_used = true;
        usage.is_misusable |= is_misusable;
    }

    /// Once every instruction has been noted.
    pub(super) fn check(&mut self, types: &mut Types<'_>) {
        let (scope, module) = (self.scope, self.scope.module);
        let in_constants =
            module.constants.iter().flat_map(|(_, constant)| &module[constant.operands()]);
        let initializers = module.globals.iter().filter_map(|(_, global)| global.initializer);
        in_constants.copied().chain(initializers).for_each(|value| self.note_use(value, None));

        let places = 0..if scope.info.is_library() { scope.info.resources.len() } else { 0 };
        let resources: FastSet<_> =
            places.filter_map(|place| scope.resource_variable(place)).collect();
        for id in module.globals.ids() {
            self.check_global(id, resources.contains(&Value::Global(id)), types);
        }
        for id in module.functions.ids().take_while(|_| !scope.findings.is_full()) {
            match module[id].is_definition {
                true => check_parameters(scope, id, types),
                false => self.check_external(id),
            }
            if module[id].is_definition || !(module.is_intrinsic(id) || module.declares_dx_op(id)) {
                self.check_own_function(id, types);
            }
        }
    }

    fn check_global(&self, id: GlobalId, is_resource: bool, types: &mut Types<'_>) {
        let (scope, module) = (self.scope, self.scope.module);
        let (global, usage) = (&module[id], self.globals[id]);
        let is_memory = global.address_space == GROUP_SHARED
            || (global.address_space == 0 && global.symbol.linkage == Linkage::Internal);
        // Before shader model 6.6 a library tracks helper lanes in this variable.
        let is_helper_flag = scope.info.is_library()
            && &module[global.symbol.name] == b"dx.ishelper"
            && module[global.ty] == Type::Integer(32);
        if is_memory {
            types.check_stored(global.ty, id.into());
        }
        match is_memory || is_resource || is_helper_flag {
            true if !usage.is_used => {
                scope.fault(Rule::DeclUsedInternal, id, "nothing uses the variable")
            }
            false if usage.is_misusable => {
                let message = "an instruction uses a variable that is not internal, group-shared or a library's resource";
                scope.fault(Rule::DeclNotUsedExternal, id, message);
            }
            _ => {}
        }
    }

    fn check_external(&self, id: FunctionId) {
        let (scope, module) = (self.scope, self.scope.module);
        let usage = self.functions[id];
        let (rule, message) = if module.is_lifetime_marker(id)
            && scope.info.dxil_version >= DxilVersion::new(1, 6)
        {
            return;
        } else if !module.declares_dx_op(id) && !scope.info.is_library() {
            (Rule::DeclDxilFnExtern, "the function has no body, and is not that of an operation")
        } else if !usage.is_used {
            (Rule::DeclUsedExternalFunction, "the function is declared, and nothing calls it")
        } else if usage.is_misusable {
            (Rule::DeclFnIsCalled, "the function's address is taken")
        } else {
            return;
        };
        scope.fault(rule, id, message);
    }

    /// For a function that is neither an operation nor an intrinsic.
    fn check_own_function(&mut self, id: FunctionId, types: &Types<'_>) {
        let (scope, module) = (self.scope, self.scope.module);
        if let Some(object) = self.find_object(module[id].ty, types) {
            let name = scope.type_name(object);
            return scope.fault(
                Rule::DeclResourceInFnSig,
                id,
                format_args!("the function takes or returns a {name}"),
            );
        }
        for attribute in module.function_attributes(id).iter().filter(|_| !scope.info.is_library())
        {
            let &Attribute::String { key, value } = attribute else { continue };
            let is_known = matches!(
                (&module[key], &module[value]),
                (b"fp32-denorm-mode", b"any" | b"ftz" | b"preserve")
                    | (b"waveops-include-helper-lanes", _)
            );
            if !is_known {
                let (key, value) = (module.text(key), module.text(value));
                scope.fault(
                    Rule::DeclFnAttribute,
                    id,
                    format_args!("DXIL has no attribute {key:?}={value:?}"),
                );
            }
        }
        for attachment in &module[module[id].attachments] {
            let name = module.text(module[attachment.kind].name);
            scope.fault(
                Rule::MetaUsed,
                id,
                format_args!("!{} is attached to the function", Escaped(&name)),
            );
        }
    }

    /// A resource, or another object, among the types that a function's type is made of.
    fn find_object(&mut self, function: TypeId, types: &Types<'_>) -> Option<TypeId> {
        let module = self.scope.module;
        let (mut pending, mut searched) = (vec![function], Vec::new());
        while let Some(ty) = pending.pop() {
            if !self.without_objects.insert(ty) {
                continue;
            }
            searched.push(ty);
            if module
                .struct_name(ty)
                .is_some_and(|name| is_object_name(&String::from_utf8_lossy(name)))
            {
                for ty in &searched {
                    self.without_objects.remove(ty);
                }
                return Some(ty);
            }
            match module[ty] {
                Type::Pointer { pointee, .. } => pending.push(pointee),
                Type::Array { .. } => pending.push(types.leaf(ty)),
                Type::Struct { fields, .. } => pending.extend(&module[fields]),
                Type::Function { result, parameters, .. } => {
                    pending.extend(module[parameters].iter().chain([&result]))
                }
                _ => {}
            }
        }
        None
    }
}

fn check_parameters(scope: &Scope<'_>, function: FunctionId, types: &Types<'_>) {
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
            format_args!("the input of a node of launch type {} must be {record}", node.launch);
        scope.fault(Rule::DeclNodeLaunchInputType, function, message);
    }
}
