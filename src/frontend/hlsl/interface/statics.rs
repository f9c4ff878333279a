//! Starts the globals that code can change.
//!
//! An entry has its own copy of each `static`. But a function that a library exports must find one
//! as its last call left it, so those statics are variables of the module. An entry initializes them
//! when it starts, and so does the module's constructor, which a linker calls for the entries
//! of other libraries.

use std::cell::RefCell;

use crate::builder::high::{self, Global};
use crate::frontend::hlsl::lower::{Lowerer, Place, Reach};
use crate::frontend::hlsl::tree::{Effects, ExprId, Modifiers, Program, Storage, VariableId};
use crate::support::FastMap;
use crate::{Error, Result};

/// Each is declared when a function first needs it, since that takes its initializer's value.
#[derive(Default)]
pub(super) struct SharedStatics {
    globals: RefCell<FastMap<VariableId, Option<Global>>>,
    /// All that exported functions use, shared or not.
    reached: Vec<VariableId>,
}

impl SharedStatics {
    /// `exported` is what the functions that are no entries reach.
    pub(super) fn among(program: &Program, exported: &Reach) -> Result<Self> {
        let mut shared = FastMap::default();
        for &id in &exported.globals {
            let (variable, is_computed) = (&program[id], computed_value(program, id).is_some());
            let problem = match variable.storage {
                Storage::Static | Storage::StaticLocal
                    if program.types.has_objects(variable.ty) =>
                {
                    if variable.modifiers.contains(Modifiers::CONST) {
                        continue;
                    }
                    "a static resource that an exported function uses must be const"
                }
                Storage::StaticLocal if variable.is_assigned && is_computed => {
                    "in an exported function, a static that changes needs a constant initializer"
                }
                Storage::Static | Storage::StaticLocal if variable.is_assigned => {
                    shared.insert(id, None);
                    continue;
                }
                Storage::Static if is_computed && !is_foldable(program, id) => {
                    shared.insert(id, None);
                    continue;
                }
                _ => continue,
            };
            return Err(Error::invalid(problem).at(variable.span));
        }
        Ok(Self { globals: shared.into(), reached: exported.globals.clone() })
    }

    fn has(&self, id: VariableId) -> bool {
        self.globals.borrow().contains_key(&id)
    }

    /// Whether the module needs a constructor.
    pub(super) fn are_computed(&self, program: &Program) -> bool {
        self.globals.borrow().keys().any(|&id| computed_value(program, id).is_some())
    }
}

/// An initializer that is no plain constant.
fn computed_value(program: &Program, id: VariableId) -> Option<ExprId> {
    program[id].initializer.filter(|&value| program[value].effects > Effects::Constant)
}

/// Whether its initializer only calls intrinsics on constants.
fn is_foldable(program: &Program, id: VariableId) -> bool {
    use crate::frontend::hlsl::tree::Use;
    program[id].uses.iter().all(|used| match *used {
        Use::Global(other) => {
            program[other].is_constant() && computed_value(program, other).is_none()
        }
        Use::Function(_) => false,
    })
}

pub(super) fn start_entry(lowerer: &mut Lowerer<'_, '_>, mut reach: Reach) -> Result<()> {
    // Another library's function may call any that this one exports.
    if reach.functions.iter().any(|&id| lowerer.program[id].body.is_none()) {
        reach.globals.extend(&lowerer.interface.shared.statics.reached);
        reach.globals.sort_unstable_by_key(|id| id.index());
        reach.globals.dedup();
    }
    copy_assigned_constants(lowerer, &reach)?;
    start(lowerer, reach, true)
}

/// For an exported function, whose caller has initialized what the module shares.
pub(super) fn start_export(lowerer: &mut Lowerer<'_, '_>, reach: Reach) -> Result<()> {
    start(lowerer, reach, false)
}

fn start(lowerer: &mut Lowerer<'_, '_>, mut reach: Reach, initializes: bool) -> Result<()> {
    let (program, statics) = (lowerer.program, &lowerer.interface.shared.statics);
    // As in C++, an initializer may use any static before it, and any that starts as a constant.
    // A member's place is that of its definition, so the order is that of the initializers.
    reach.globals.sort_by_key(|&id| {
        let is_dynamic =
            program[id].storage == Storage::Static && computed_value(program, id).is_some();
        (is_dynamic, program[id].initializer.map(|value| value.index()))
    });
    for run in reach.globals.chunk_by(|&a, &b| !statics.has(a) && !statics.has(b)) {
        let id = run[0];
        if !statics.has(id) {
            lowerer.initialize_statics(&Reach { functions: Vec::new(), globals: run.into() })?;
            continue;
        }
        lowerer.f.set_location(program[id].span);
        let place = shared_place(lowerer, id).map_err(|error| error.at(program[id].span))?;
        lowerer.bind(id, Place::Data(place))?;
        if let Some(value) = computed_value(program, id).filter(|_| initializes) {
            let value = lowerer.value(value)?.data()?;
            lowerer.f.store(place, value);
        }
    }
    Ok(())
}

fn shared_place(lowerer: &mut Lowerer<'_, '_>, id: VariableId) -> Result<high::Place> {
    let (f, program, statics) = (lowerer.f, lowerer.program, &lowerer.interface.shared.statics);
    if let Some(Some(known)) = statics.globals.borrow().get(&id) {
        return Ok(f.global(known));
    }
    let variable = &program[id];
    let initial = match variable.initializer.filter(|_| computed_value(program, id).is_none()) {
        Some(constant) => lowerer.value(constant)?.data()?,
        None => f.zero(program.types.data_type(variable.ty)?),
    };
    // Two functions may each have a static of one name.
    let name = format!("{}.static{}", program.names.text(variable.name), id.index());
    let global = f.private_global(&name, initial);
    let place = f.global(&global);
    statics.globals.borrow_mut().insert(id, Some(global));
    Ok(place)
}

/// With `-Gec` code can assign to a constant, which changes only its own copy.
fn copy_assigned_constants(lowerer: &Lowerer<'_, '_>, reach: &Reach) -> Result<()> {
    let (f, program, interface) = (lowerer.f, lowerer.program, lowerer.interface);
    for &id in &reach.globals {
        if matches!(program[id].storage, Storage::Uniform(_))
            && program[id].is_assigned
            && lowerer.options.is_backward_compatible
            && let Place::ConstData(constant) = interface.global(f, program, id)?
        {
            interface.places.borrow_mut().insert(id, Place::Data(f.variable_with(constant)));
        }
    }
    Ok(())
}
