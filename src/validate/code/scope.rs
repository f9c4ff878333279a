//! What the rules on code share: the module, and what is looked up or computed once for it.

use std::cell::{OnceCell, RefCell, RefMut};
use std::fmt::Display;

use super::users::Users;
use crate::ModuleInfo;
use crate::dxil::analysis::Analysis;
use crate::info::{Entry, ShaderModel, ShaderStage};
use crate::ir::{CastOp, FastMap, FunctionId, Layout, Module, Op, TypeId, Value};
use crate::validate::{Findings, Place, Rule};

pub(super) struct Scope<'a> {
    pub(super) module: &'a Module,
    pub(super) info: &'a ModuleInfo,
    pub(super) analysis: &'a Analysis,
    pub(super) findings: &'a Findings,
    /// The place in `info.entries` of each function that is an entry.
    entries: FastMap<FunctionId, usize>,
    /// The hull shaders that each patch-constant function serves, by their places.
    hulls: FastMap<FunctionId, Vec<usize>>,
    // Most shaders need neither.
    layout: OnceCell<RefCell<Layout<'a>>>,
    users: OnceCell<Users>,
}

/// A function, with the stage that its code runs in.
#[derive(Clone, Copy)]
pub(super) struct Caller<'a> {
    pub(super) function: FunctionId,
    /// `Library` for a library's function that any stage may call.
    pub(super) stage: ShaderStage,
    /// If it is one.
    pub(super) entry: Option<&'a Entry>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(module: &'a Module, analysis: &'a Analysis, findings: &'a Findings) -> Self {
        let info = &analysis.info;
        let functions = analysis.entry_functions.iter().zip(0..);
        let entries = functions.filter_map(|(&function, place)| Some((function?, place))).collect();
        let (layout, users) = (OnceCell::new(), OnceCell::new());
        let hulls = hulls_by_patch_constant_function(module, info);
        Self { module, info, analysis, findings, entries, hulls, layout, users }
    }

    #[cold]
    pub(super) fn fault(&self, rule: Rule, place: impl Into<Place>, message: impl Display) {
        self.findings.fault(rule, place, message);
    }

    /// Whether the shader model is 6.`minor` or later.
    pub(super) fn has_model(&self, minor: u32) -> bool {
        self.info.shader_model >= ShaderModel::new(6, minor)
    }

    pub(super) fn entry_place(&self, function: FunctionId) -> Option<usize> {
        self.entries.get(&function).copied()
    }

    /// Empty unless it is a patch-constant function.
    pub(super) fn hulls_of(&self, function: FunctionId) -> &[usize] {
        self.hulls.get(&function).map_or(&[], Vec::as_slice)
    }

    pub(super) fn caller(&self, function: FunctionId) -> Caller<'a> {
        let entry = self.entry_place(function).and_then(|place| self.info.entries.get(place));
        let stage = match entry {
            _ if !self.info.is_library() => self.info.profile,
            Some(entry) => entry.stage,
            None if self.hulls.contains_key(&function) => ShaderStage::Hull,
            None => ShaderStage::Library,
        };
        Caller { function, stage, entry }
    }

    /// The variable of the resource at this place in `info.resources`. From shader model 6.6 it
    /// holds a handle, and the metadata casts it to the resource's type.
    pub(super) fn resource_variable(&self, place: usize) -> Option<Value> {
        let symbol = (*self.analysis.symbols.get(place)?)?;
        match self.module.operation(symbol) {
            Some((Op::Cast(CastOp::Bitcast), &[variable])) if self.has_model(6) => Some(variable),
            _ => Some(symbol),
        }
    }

    pub(super) fn layout(&self) -> RefMut<'_, Layout<'a>> {
        self.layout.get_or_init(|| self.module.layout().into()).borrow_mut()
    }

    /// In bytes. A type without a size is a fault at `place`, which needs the size.
    pub(super) fn size_of(&self, ty: TypeId, place: impl Into<Place>) -> Option<u64> {
        let size = self.layout().alloc_size(ty);
        size.map_err(|error| self.fault(Rule::BitcodeValid, place, error.message())).ok()
    }

    pub(super) fn users(&self) -> &Users {
        self.users.get_or_init(|| Users::new(self.module))
    }

    /// As a listing shows it.
    pub(super) fn type_name(&self, ty: TypeId) -> String {
        crate::ir::text::type_name(self.module, ty)
    }
}

fn hulls_by_patch_constant_function(
    module: &Module,
    info: &ModuleInfo,
) -> FastMap<FunctionId, Vec<usize>> {
    let mut by_name: FastMap<&[u8], Vec<usize>> = FastMap::default();
    for (place, entry) in info.entries.iter().enumerate() {
        if let Some(hull) = entry.hull.as_ref().filter(|_| entry.stage == ShaderStage::Hull) {
            by_name.entry(hull.patch_constant_function.as_bytes()).or_default().push(place);
        }
    }
    let served = |function| Some((function, by_name.remove(module.function_name(function))?));
    module.functions.ids().filter_map(served).collect()
}
