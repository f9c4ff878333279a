//! The module under construction, and how it keeps the first error.

use std::fmt;
use std::panic::Location;

use super::owner::Owner;
use super::tables::{Declaration, Extent, NamedStruct, Resources, Symbols};
use super::value::{Literal, Primitive};
use crate::info::{ComponentType, SemanticKind};
use crate::ir::ops::DxOp;
use crate::ir::{self, FastMap, TypeId};
use crate::{Error, ModuleInfo, Result};

/// Builds one shader or library: its types, resources, globals and functions.
///
/// After an error every method does nothing, and [`finish`](Self::finish) reports the first one.
/// A type, value or function of another builder is such an error.
pub struct ModuleBuilder {
    pub(super) owner: Owner,
    pub(super) info: ModuleInfo,
    pub(super) ir: ir::Module,
    pub(super) structs: FastMap<String, NamedStruct>,
    pub(super) extents: FastMap<TypeId, Extent>,
    pub(super) declarations: FastMap<(DxOp, Option<TypeId>), Declaration>,
    // Nearly every call needs some of these, and the IR's own tables are slower to search.
    pub(super) scalar_types: [Option<TypeId>; Primitive::ALL.len()],
    pub(super) pointer_types: FastMap<(TypeId, u32), TypeId>,
    pub(super) literals: FastMap<(TypeId, Literal), ir::Value>,
    pub(super) symbols: Symbols,
    pub(super) resources: Resources,
    /// The entry that each entry function and patch-constant function belongs to.
    pub(super) entries: FastMap<String, usize>,
    pub(super) settings: Settings,
    pub(super) debug_info: Option<crate::debug::DebugInfo>,
    /// The call of the higher layer that is running, which an error below it is blamed on.
    pub(super) outer_call: Option<CallSite>,
    error: Option<Error>,
}

/// What [`ModuleBuilder::finish`] does besides writing the code.
pub(super) struct Settings {
    pub(super) optimize: bool,
    /// The higher layer has written code that is not DXIL until it has been inlined.
    pub(super) legalize: bool,
    /// `None` leaves it to whether the code is optimised.
    pub(super) remove_unused_resources: Option<bool>,
    pub(super) reserve_unused_registers: bool,
    /// What the hint to unroll a loop means.
    pub(super) hinted_unrolling: ir::Unrolling,
    /// Whether comparisons are `fast` like arithmetic, and so may assume that nothing is NaN.
    pub(super) has_fast_comparisons: bool,
    pub(super) may_alias: bool,
    /// Whether an operation of another stage or shader model is an error as soon as it is called.
    pub(super) check_availability: bool,
    pub(super) validate: bool,
    /// `None` leaves it to whether a buffer has a type.
    pub(super) reflect: Option<bool>,
    pub(super) strip_names: bool,
}

/// A public method, and the line that called it.
#[derive(Clone, Copy)]
pub(super) struct CallSite {
    pub(super) method: &'static str,
    pub(super) caller: &'static Location<'static>,
}

impl ModuleBuilder {
    /// Starts a module with the shader model, entries, options and subobjects of `info`.
    ///
    /// Signature elements without a location are packed. What follows from the code is computed
    /// by [`finish`](Self::finish), and need not be given.
    pub fn new(mut info: ModuleInfo) -> Self {
        // HLSL declares it as a bool, but the validator takes only an integer.
        let elements = info
            .entries
            .iter_mut()
            .flat_map(|entry| entry.inputs.iter_mut().chain(&mut entry.outputs));
        for element in elements.filter(|element| element.kind == SemanticKind::IsFrontFace) {
            element.component_type = ComponentType::U32;
        }
        let error = info.pack_signatures().err();
        let mut entries = FastMap::default();
        for (index, entry) in info.entries.iter().enumerate() {
            entries.extend(entry.function_names().map(|name| (name.clone(), index)));
        }
        let mut resources = Resources::default();
        info.resources.iter().for_each(|resource| resources.add(resource, true));
        Self {
            owner: Owner::unique(),
            resources,
            info,
            ir: ir::Module::empty(),
            structs: FastMap::default(),
            extents: FastMap::default(),
            declarations: FastMap::default(),
            settings: Settings {
                optimize: false,
                legalize: false,
                remove_unused_resources: None,
                reserve_unused_registers: false,
                hinted_unrolling: ir::Unrolling::Required,
                has_fast_comparisons: false,
                may_alias: false,
                check_availability: true,
                validate: true,
                reflect: None,
                strip_names: false,
            },
            debug_info: None,
            outer_call: None,
            scalar_types: [None; Primitive::ALL.len()],
            pointer_types: FastMap::default(),
            literals: FastMap::with_capacity_and_hasher(56, Default::default()),
            symbols: Symbols::default(),
            entries,
            error,
        }
    }

    /// The description so far.
    pub fn info(&self) -> &ModuleInfo {
        &self.info
    }

    /// Whether [`finish`](Self::finish) optimises the code. At first it does not.
    ///
    /// That inlines functions, splits and promotes memory, folds constants, simplifies, and removes
    /// repeated and dead code and unused resources.
    pub fn set_optimize(&mut self, optimize: bool) {
        self.settings.optimize = optimize;
    }

    /// Whether [`finish`](Self::finish) removes the resources that no code uses, before it assigns
    /// registers. At first it does if it optimises. DXC always does.
    pub fn set_remove_unused_resources(&mut self, remove: bool) {
        self.settings.remove_unused_resources = Some(remove);
    }

    /// Whether the registers that a removed resource stated are kept from the others, as with
    /// `dxc -flegacy-resource-reservation`. At first they are not.
    pub fn set_reserve_unused_registers(&mut self, reserve: bool) {
        self.settings.reserve_unused_registers = reserve;
    }

    /// Lets a loop that cannot be unrolled stay a loop, in spite of its hint.
    #[cfg(feature = "hlsl")]
    pub(crate) fn tolerate_failed_unrolling(&mut self) {
        self.settings.hinted_unrolling = ir::Unrolling::Wanted;
    }

    /// Lets comparisons that are not precise assume that nothing is NaN, as HLSL's do.
    #[cfg(feature = "hlsl")]
    pub(crate) fn make_comparisons_fast(&mut self) {
        self.settings.has_fast_comparisons = true;
    }

    /// Whether two resources may be the same memory, as with `dxc -res-may-alias`.
    ///
    /// At first they may not, which the shader promises to the driver from shader model 6.7.
    pub fn set_may_alias(&mut self, may_alias: bool) {
        self.settings.may_alias = may_alias;
    }

    /// Whether calling an operation that the stage or the shader model lacks is an error at once.
    /// At first it is. Otherwise, as in DXC, validation refuses only the calls that remain.
    pub fn set_check_availability(&mut self, check: bool) {
        self.settings.check_availability = check;
    }

    /// Whether [`finish`](Self::finish) refuses what DXIL's rules forbid. At first it does.
    pub fn set_validate(&mut self, validate: bool) {
        self.settings.validate = validate;
    }

    /// Whether the container gets reflection: names, and the types of buffers.
    ///
    /// At first it does if any resource has a [`data_type`](crate::info::Resource::data_type).
    pub fn set_reflection(&mut self, reflect: bool) {
        self.settings.reflect = Some(reflect);
    }

    pub(super) fn status(&self) -> Result<()> {
        self.error.clone().map_or(Ok(()), Err)
    }

    pub(super) fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    pub(super) fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    /// Runs one public call, unless an earlier one has failed.
    #[track_caller]
    pub(super) fn attempt<T>(
        &mut self,
        call: &str,
        run: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Option<T> {
        let caller = Location::caller();
        let result = (!self.has_failed()).then(|| run(self))?;
        result.map_err(|error| self.fail(self.in_call(error, call, caller))).ok()
    }

    /// Like [`attempt`](Self::attempt), for a call that is made of other public calls.
    #[track_caller]
    pub(super) fn attempt_outer<T>(
        &mut self,
        method: &'static str,
        run: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Option<T> {
        let outer = self.outer_call;
        self.outer_call.get_or_insert(CallSite { method, caller: Location::caller() });
        let result = self.attempt(method, run);
        self.outer_call = outer;
        result.filter(|_| !self.has_failed())
    }

    /// The error comes out at `finish`, so it has to say which line made it.
    pub(super) fn in_call(
        &self,
        error: Error,
        call: impl fmt::Display,
        caller: &Location<'_>,
    ) -> Error {
        let (call, caller): (&dyn fmt::Display, _) = match &self.outer_call {
            Some(outer) => (&outer.method, outer.caller),
            None => (&call, caller),
        };
        error.within(format!("`{call}` at {}:{}", caller.file(), caller.line()))
    }
}

impl fmt::Debug for ModuleBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut summary = f.debug_struct("ModuleBuilder");
        summary.field("info", &self.info).field("error", &self.error).finish_non_exhaustive()
    }
}
