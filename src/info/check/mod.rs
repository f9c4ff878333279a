//! The rules that a [`ModuleInfo`] must keep before any part is generated from it.

mod entry;
mod resources;
mod signature;
mod versions;

use std::borrow::Cow;
use std::collections::HashSet;

use super::{ModuleInfo, SubobjectKind};
use crate::{Error, Result};

impl ModuleInfo {
    /// Checks what building a container checks: the validator version, the entries, the
    /// signatures and the bindings. Gives the first fault.
    pub fn check(&self) -> Result<()> {
        versions::check(self)?;
        self.check_entry_count()?;
        for entry in &self.entries {
            entry::check(self, entry)
                .map_err(|error| error.within(format!("entry {:?}", entry.name)))?;
        }
        resources::check(self)?;
        match self.is_library() {
            true => self.check_library(),
            false => self.check_not_library(),
        }
    }

    /// The checked description, with any signature elements that lack a location packed.
    pub(crate) fn completed(&self) -> Result<Cow<'_, Self>> {
        let mut info = Cow::Borrowed(self);
        if self.needs_packing() {
            info.to_mut().pack_signatures()?;
        }
        info.check().map(|()| info)
    }

    fn check_entry_count(&self) -> Result<()> {
        let profile = self.profile;
        if profile.profile_prefix().is_none() {
            return Err(Error::invalid(format!("{profile} is not a profile"))
                .with_help(format!("a {profile} shader is an entry of a library")));
        }
        match self.entries.as_slice() {
            _ if self.is_library() => Ok(()),
            [] => Err(Error::invalid(format!("a {profile} module needs one entry, and has none"))
                .with_help("mark the entry function, or use the library profile")),
            [entry] if entry.stage == profile => Ok(()),
            [entry] => Err(Error::invalid(format!(
                "entry {:?} is a {} shader, but the module's profile is {profile}",
                entry.name, entry.stage
            ))
            .with_help("make the stage and the profile agree")),
            [first, second, ..] => Err(Error::invalid(format!(
                "a {profile} module needs one entry, and has {}, starting with {:?} and {:?}",
                self.entries.len(),
                first.name,
                second.name
            ))
            .with_help("build each entry on its own, or use the library profile")),
        }
    }

    fn check_not_library(&self) -> Result<()> {
        if self.functions.is_empty() && self.imports.is_empty() && self.subobjects.is_empty() {
            return Ok(());
        }
        let message =
            format!("a {} module cannot have functions, imports or subobjects", self.profile);
        Err(Error::invalid(message).with_help("use the library profile"))
    }

    fn check_library(&self) -> Result<()> {
        if !self.root_signature.is_empty() {
            return Err(Error::invalid("a library cannot embed a root signature")
                .with_help("make it a global or local root-signature subobject"));
        }
        distinct_names("entry", self.entries.iter().map(|entry| &entry.name))?;
        distinct_names("function", self.functions.iter().map(|function| &function.name))?;
        distinct_names("import", self.imports.iter())?;
        distinct_names("subobject", self.subobjects.iter().map(|subobject| &subobject.name))?;
        for function in &self.functions {
            let lists = [
                ("resource", &function.resources, self.resources.len()),
                ("import", &function.imports, self.imports.len()),
            ];
            for (what, used, count) in lists {
                if let Some(index) = used.iter().find(|&&index| index >= count) {
                    return Err(Error::invalid(format!(
                        "function {:?} uses {what} {index}, but the module has {count}",
                        function.name
                    )));
                }
            }
        }
        self.subobjects.iter().try_for_each(|subobject| match &subobject.kind {
            SubobjectKind::Association { subobject, exports } => {
                exports.iter().chain([subobject]).try_for_each(|export| name("export", export))
            }
            SubobjectKind::HitGroup { any_hit, closest_hit, intersection, .. } => {
                [any_hit, closest_hit, intersection]
                    .iter()
                    .try_for_each(|shader| name("shader", shader))
            }
            _ => Ok(()),
        })
    }
}

/// The parts store names as C strings, which a NUL would cut short.
fn name(what: &str, name: &str) -> Result<()> {
    match name.contains('\0') {
        true => Err(Error::invalid(format!("the {what} name {name:?} holds a NUL"))
            .with_help("remove it from the name")),
        false => Ok(()),
    }
}

fn distinct_names<'a>(what: &str, mut names: impl Iterator<Item = &'a String>) -> Result<()> {
    let mut seen = HashSet::new();
    names.try_for_each(|text| match seen.insert(text) || text.is_empty() {
        true => name(what, text),
        false => Err(Error::invalid(format!("the {what} name {text:?} is used twice"))
            .with_help("rename one of them")),
    })
}

fn within(what: &str, value: u32, range: std::ops::RangeInclusive<u32>) -> Result<()> {
    match range.contains(&value) {
        true => Ok(()),
        false => Err(Error::invalid(format!(
            "{what} is {value}, but must be from {} to {}",
            range.start(),
            range.end()
        ))),
    }
}
