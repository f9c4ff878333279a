//! Where the checks of a description leave what they find.

use std::ops::RangeInclusive;

use super::Rule;
use crate::info::{ModuleInfo, SignatureKind};
use crate::support::limits;
use crate::{Error, Placed};

/// The piece of a description that a fault is in. The numbers are places in its lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Module,
    Entry(usize),
    Element { entry: usize, signature: SignatureKind, element: usize },
    Resource(usize),
}

impl Subject {
    /// Leads the message with the subject's name.
    pub(crate) fn introduce(self, info: &ModuleInfo, error: Error) -> Error {
        match self {
            Self::Module => error,
            Self::Entry(entry) => {
                error.within(format_args!("entry {:?}", info.entries[entry].name))
            }
            Self::Element { entry, signature, element } => {
                let element = &info.entries[entry].signature(signature)[element];
                Self::Entry(entry)
                    .introduce(info, error.within(format_args!("{signature} {element}")))
            }
            Self::Resource(resource) => error.within(&info.resources[resource]),
        }
    }
}

/// Whom a check is for. In a few places the validator is stricter than packing needs to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Packing,
    Validation,
}

pub(super) struct Audit {
    pub(super) purpose: Purpose,
    /// What is being checked now.
    pub(super) subject: Subject,
    pub(super) errors: Vec<Placed<Subject>>,
}

impl Audit {
    #[cold]
    pub(super) fn report(&mut self, rule: impl Into<Option<Rule>>, error: Error) {
        let rule = rule.into();
        // Errors that the validator accepts must not crowd out those that it refuses.
        let room = if rule.is_some() { 2 * limits::FAULTS } else { limits::FAULTS };
        if self.errors.len() < room {
            self.errors.push(Placed { place: self.subject, error: error.with_rule(rule) });
        }
    }

    /// Reports a number outside its range, and returns whether it is within.
    pub(super) fn within(
        &mut self,
        rule: impl Into<Option<Rule>>,
        what: &str,
        value: u32,
        range: RangeInclusive<u32>,
    ) -> bool {
        let is_within = range.contains(&value);
        if !is_within {
            self.report(rule, out_of_range(what, value, range));
        }
        is_within
    }

    /// The parts store names as C strings, which a NUL would cut short.
    pub(super) fn name(&mut self, what: &str, name: &str) {
        if name.contains('\0') {
            let error = Error::invalid(format!("the {what} name {name:?} holds a NUL"));
            self.report(None, error.with_help("remove it from the name"));
        }
    }
}

#[cold]
fn out_of_range(what: &str, value: u32, range: RangeInclusive<u32>) -> Error {
    let (least, most) = range.into_inner();
    Error::invalid(format!("{what} is {value}, but must be from {least} to {most}"))
}
