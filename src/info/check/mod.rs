//! The rules that a [`ModuleInfo`] must keep before any part is generated from it.
//!
//! Each file checks one piece of the description, and reports to an `Audit`. The validator takes
//! the same errors, each with the [`Rule`] that Microsoft's validator raises for it, and
//! adds the rules that packing has no need of.

mod audit;
mod entry;
mod library;
mod resources;
mod rule;
mod signature;
mod versions;

use std::borrow::Cow;

use audit::Audit;
pub(crate) use audit::{Purpose, Subject};
pub use rule::Rule;

use super::ModuleInfo;
use crate::{Error, Placed, Result};

impl ModuleInfo {
    /// Checks what building a container checks: the validator version, the entries, the
    /// signatures and the bindings. The error lists every fault.
    pub fn check(&self) -> Result<()> {
        let errors = self.errors(Purpose::Packing).into_iter();
        Error::all(errors.map(|Placed { place, error }| place.introduce(self, error)))
    }

    /// One without a [rule](Error::rule) is refused only by packing.
    pub(crate) fn errors(&self, purpose: Purpose) -> Vec<Placed<Subject>> {
        let mut audit = Audit { purpose, subject: Subject::Module, errors: Vec::new() };
        versions::check(self, &mut audit);
        if let Err(error) = self.check_entry_count() {
            audit.report(None, error);
        }
        (0..self.entries.len()).for_each(|index| entry::check(self, index, &mut audit));
        resources::check(self, &mut audit);
        audit.subject = Subject::Module;
        library::check(self, &mut audit);
        audit.errors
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
}
