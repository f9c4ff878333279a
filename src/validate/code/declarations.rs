//! Global variables and functions as they are declared: which may be external, which must be used,
//! and what a function may take and carry.

use super::parameters;
use super::scope::Scope;
use super::types::{Types, is_object_name};
use crate::dxil::analysis::GROUP_SHARED;
use crate::info::DxilVersion;
use crate::ir::{
    Attribute, FastSet, Function, FunctionId, Global, GlobalId, InstructionId, Linkage, Op,
    SideTable, Type, TypeId, Value,
};
use crate::support::terminal::Escaped;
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
    by_instruction: bool,
    by_other_than_call: bool,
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
            if matches!(operand, Value::Global(_) | Value::Function(_)) {
                self.note_use(operand, Some(&module[user].op));
            }
        }
    }

    /// `user` is `None` for a constant.
    #[inline]
    fn note_use(&mut self, value: Value, user: Option<&Op>) {
        let usage = match value {
            Value::Global(global) => &mut self.globals[global],
            Value::Function(function) => &mut self.functions[function],
            _ => return,
        };
        usage.is_used = true;
        usage.by_instruction |= user.is_some();
        usage.by_other_than_call |= !matches!(user, Some(Op::Call { .. }));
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
                true => parameters::check(scope, id, types),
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
            false if usage.by_instruction => {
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
        } else if usage.by_other_than_call {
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
