//! Finds the functions and globals that an entry reaches.

use std::collections::hash_map::Entry;

use crate::frontend::hlsl::tree::{Effects, FunctionId, Program, Storage, Use, VariableId};
use crate::support::FastMap;
use crate::support::limits::hlsl::INLINED_NODES;
use crate::{Diagnostic, Result};

pub(crate) struct Reach {
    /// Each after those that it calls.
    pub(crate) functions: Vec<FunctionId>,
    /// In the order of their declarations.
    pub(crate) globals: Vec<VariableId>,
}

#[derive(Clone, Copy)]
enum Visit {
    Open,
    /// With its size once all calls are inlined.
    Done(u64),
}

impl Reach {
    /// A `static` whose initializer may do more than compute it is always reached.
    ///
    /// # Errors
    ///
    /// If a function calls itself, or is too large with its calls inlined.
    pub(crate) fn of(program: &Program, roots: &[FunctionId]) -> Result<Self> {
        let has_effects = |&&id: &&VariableId| {
            let initializer = program[id].initializer.map(|value| program[value].effects);
            program[id].storage == Storage::Static && initializer > Some(Effects::Reads)
        };
        let statics = program.globals.iter().filter(has_effects).map(|&id| Use::Global(id));
        let mut reach = Self { functions: Vec::new(), globals: Vec::new() };
        let mut visits = FastMap::default();
        for root in roots.iter().map(|&id| Use::Function(id)).chain(statics) {
            reach.visit(program, root, &mut visits)?;
        }
        reach.globals.sort_unstable_by_key(|id| id.index());
        Ok(reach)
    }

    fn visit(
        &mut self,
        program: &Program,
        root: Use,
        visits: &mut FastMap<Use, Visit>,
    ) -> Result<()> {
        let uses = |item| match item {
            Use::Function(id) => &program[id].uses,
            Use::Global(id) => &program[id].uses,
        };
        let mut path: Vec<(Use, std::slice::Iter<'_, Use>)> = Vec::new();
        let mut next = Some(root);
        loop {
            match next.map(|item| (item, visits.entry(item))) {
                Some((item, Entry::Vacant(entry))) => {
                    entry.insert(Visit::Open);
                    path.push((item, uses(item).iter()));
                }
                Some((Use::Function(id), Entry::Occupied(entry))) => {
                    let cycle = path.iter().map(|step| step.0);
                    if let Visit::Open = entry.get() {
                        return Err(recursion(program, id, cycle).into());
                    }
                }
                Some(_) => {}
                None => {
                    let Some((item, _)) = path.pop() else { return Ok(()) };
                    let size = self.finish(program, item, visits)?;
                    visits.insert(item, Visit::Done(size));
                }
            }
            next = path.last_mut().and_then(|(_, rest)| rest.next().copied());
        }
    }

    fn finish(
        &mut self,
        program: &Program,
        item: Use,
        visits: &FastMap<Use, Visit>,
    ) -> Result<u64> {
        let id = match item {
            Use::Function(id) => id,
            Use::Global(id) => {
                self.globals.push(id);
                return Ok(0);
            }
        };
        self.functions.push(id);
        let sizes = program[id].uses.iter().map(|used| match visits.get(used) {
            Some(&Visit::Done(size)) => size,
            _ => 0,
        });
        let size = sizes.fold(u64::from(program[id].size), u64::saturating_add);
        INLINED_NODES.check(size).map_err(|error| {
            error.with_help("every call is inlined, so call it from a loop").at(program[id].span)
        })?;
        Ok(size)
    }
}

fn recursion(
    program: &Program,
    function: FunctionId,
    path: impl Iterator<Item = Use>,
) -> Diagnostic {
    let name = |id: FunctionId| program.names.text(program[id].name);
    let cycle =
        path.skip_while(|&item| item != Use::Function(function)).filter_map(|item| match item {
            Use::Function(id) => Some(name(id)),
            Use::Global(_) => None,
        });
    let cycle = Vec::from_iter(cycle.chain([name(function)])).join(" -> ");
    Diagnostic::error("recursion", format!("'{}' calls itself: {cycle}", name(function)))
        .at(program[function].span)
        .with_help("a shader has no stack, so write it as a loop")
}
