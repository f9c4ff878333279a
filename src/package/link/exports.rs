//! Chooses what a linked library offers, and under which names.

use super::forwarding::add_caller;
use super::import::{Importer, external_name};
use super::library::Library;
use crate::info::{Entry, Exports};
use crate::ir::{AttributeKind, FastMap, FastSet, FunctionId, Linkage, Module, Value};
use crate::{Error, ErrorKind, ModuleInfo, Result};

#[derive(Default)]
pub(super) struct Offered {
    /// With their patch-constant functions.
    pub(super) entries: Vec<FunctionId>,
    names: Vec<(FunctionId, Vec<String>)>,
    /// Whether any function is no entry's.
    pub(super) has_functions: bool,
}

impl Offered {
    /// Imports them, and adds the entries and the subobjects to `info`.
    pub(super) fn import(
        libraries: &[Library<'_>],
        importer: &mut Importer<'_>,
        info: &mut ModuleInfo,
        mut exports: Exports,
        only_shaders: bool,
    ) -> Result<Self> {
        let mut offered = Self::default();
        let mut patch_functions = FastSet::default();
        for (index, library) in libraries.iter().enumerate() {
            let (module, mut of_entries) = (&library.module, FastSet::default());
            for (entry, function) in library.entries() {
                let patch_function = library.patch_function(entry);
                of_entries.extend(patch_function.into_iter().chain([function]));
                let names = exports.names_of(&entry.name);
                if names.is_empty() {
                    continue;
                }
                let renamed = |name: &String| Entry { name: name.clone(), ..entry.clone() };
                info.entries.extend(names.iter().map(renamed));
                offered.add_entry(importer.function(index, function)?, names);
                if let (Some(hull), Some(function)) = (&entry.hull, patch_function) {
                    let copy = importer.function(index, function)?;
                    if patch_functions.insert(copy) {
                        offered.add_entry(copy, vec![hull.patch_constant_function.clone()]);
                    }
                }
            }
            for (id, function) in module.functions.iter() {
                let is_candidate = function.is_definition
                    && !only_shaders
                    && !of_entries.contains(&id)
                    && external_name(module, Value::Function(id)).is_some();
                let names =
                    is_candidate.then(|| exports.names_of(&module.text(function.symbol.name)));
                if let Some(names) = names.filter(|names| !names.is_empty()) {
                    offered.names.push((importer.function(index, id)?, names));
                    offered.has_functions = true;
                }
            }
        }
        let (names, mut errors) = (offered.names.iter().flat_map(|it| &it.1), Vec::new());
        exports.check(&Vec::from_iter(names.map(String::as_str)), &mut errors);
        if !errors.is_empty() {
            return Err(Error::listing(ErrorKind::Invalid, errors));
        }
        merge_subobjects(libraries, info)?;
        Ok(offered)
    }

    fn add_entry(&mut self, function: FunctionId, names: Vec<String>) {
        self.entries.push(function);
        self.names.push((function, names));
    }

    /// Hides every other function. An export is a new function that calls the hidden one, so that
    /// the inliner copies the body there and into each caller.
    pub(super) fn publish(&self, module: &mut Module) {
        for id in module.functions.ids() {
            if module[id].is_definition && external_name(module, Value::Function(id)).is_some() {
                let name = module.add_text([module.function_name(id), b".local"].concat());
                (module[id].symbol.name, module[id].symbol.linkage) = (name, Linkage::Internal);
            }
        }
        for &(id, ref names) in &self.names {
            match &names[..] {
                [name] if module.has_function_flag(id, AttributeKind::NO_INLINE) => {
                    let name = module.add_text(name);
                    (module[id].symbol.name, module[id].symbol.linkage) = (name, Linkage::External);
                }
                _ => {
                    for name in names {
                        let caller = add_caller(module, id, name, module[id].ty);
                        module[caller].attributes = module[id].attributes;
                    }
                }
            }
        }
        // Only so can a hidden function take a resource.
        for id in module.functions.ids() {
            if module[id].symbol.linkage == Linkage::Internal
                && module.has_function_flag(id, AttributeKind::NO_INLINE)
            {
                module[id].attributes = None;
            }
        }
    }
}

/// A header that several libraries include gives each the same subobjects.
fn merge_subobjects(libraries: &[Library<'_>], info: &mut ModuleInfo) -> Result<()> {
    let mut seen = FastMap::default();
    for library in libraries {
        for subobject in &library.analysis.info.subobjects {
            match seen.insert(&subobject.name, (library.name, subobject)) {
                None => info.subobjects.push(subobject.clone()),
                Some((_, earlier)) if earlier == subobject => {}
                Some((first, _)) => {
                    let (name, second) = (&subobject.name, library.name);
                    let message = format!("subobject {name:?} differs in {first} and {second}");
                    return Err(Error::invalid(message));
                }
            }
        }
    }
    Ok(())
}
