//! Merges the libraries' resources by name.

use super::handles::Handles;
use super::import::Imported;
use super::library::Library;
use crate::info::{Resource, ResourceFlags};
use crate::ir::{FastMap, FunctionId, Module, Value};
use crate::{Error, ModuleInfo, Result};

/// Fills `info.resources`, and returns the symbol of each. `functions` are all that can run.
pub(super) fn merge(
    libraries: &[Library<'_>],
    imported: &Imported,
    functions: &[FunctionId],
    module: &mut Module,
    info: &mut ModuleInfo,
) -> Result<Vec<Option<Value>>> {
    let mut used =
        Vec::from_iter(imported.resources.iter().map(|(&global, &origin)| (origin, global)));
    used.sort_unstable();
    let mut handles = Handles::new(module, info);
    // Within one library, several resources may have one name.
    let mut by_name = FastMap::<_, Vec<usize>>::default();
    let (mut symbols, mut last_libraries) = (Vec::new(), Vec::new());
    for ((library, position), global) in used {
        let resource = &libraries[library].analysis.info.resources[position];
        let namesakes = by_name.entry(&resource.name).or_default();
        let others = namesakes.iter().copied().filter(|&at| last_libraries[at] != library);
        let fits = |&at: &usize| difference(&handles.info.resources[at], resource).is_none();
        if let Some(merged) = others.clone().find(fits).or_else(|| others.clone().next()) {
            let earlier = std::mem::replace(&mut last_libraries[merged], library);
            let names = [earlier, library].map(|at| libraries[at].name);
            join(&mut handles.info.resources[merged], resource, names)?;
            handles.positions.insert(global, merged);
        } else {
            let name = match namesakes.len() {
                0 => resource.name.clone(),
                count => format!("{}.{count}", resource.name),
            };
            namesakes.push(symbols.len());
            handles.positions.insert(global, symbols.len());
            symbols.push(Some(handles.declare(&libraries[library], position, &name)?));
            last_libraries.push(library);
        }
    }
    functions.iter().try_for_each(|&function| handles.rewrite(function))?;
    Ok(symbols)
}

/// What makes two resources of one name more than one.
fn difference(first: &Resource, second: &Resource) -> Option<&'static str> {
    // Only code gives a buffer its counter, so one library may know of it and another not.
    let of_code = ResourceFlags::COUNTER | ResourceFlags::ATOMIC64;
    let shape = |it: &Resource| {
        (it.class, it.kind, it.flags - of_code, it.component_type, it.components, it.sampler_kind)
    };
    let layouts = first.data_type.as_ref().zip(second.data_type.as_ref());
    let (one, other) = (first.binding, second.binding);
    Some(match () {
        () if shape(first) != shape(second) => "type",
        () if first.size_bytes != second.size_bytes => "layout",
        () if layouts.is_some_and(|(one, other)| one != other) => "layout",
        () if one.count != other.count => "length",
        () if one.is_assigned() && other.is_assigned() && one != other => "register",
        () => return None,
    })
}

fn join(known: &mut Resource, other: &Resource, [first, second]: [&str; 2]) -> Result<()> {
    if let Some(difference) = difference(known, other) {
        let name = &known.name;
        let message =
            format!("resource {name:?} has one {difference} in {first} and another in {second}");
        return Err(Error::invalid(message).with_help("compile both from the same declaration"));
    }
    known.flags |= other.flags;
    known.binding = if other.binding.is_assigned() { other.binding } else { known.binding };
    if known.data_type.is_none() {
        (known.data_type, known.is_one_variable) = (other.data_type.clone(), other.is_one_variable);
    }
    Ok(())
}
