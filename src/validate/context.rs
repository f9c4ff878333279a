//! What the rules are given, and where they leave their faults.

use std::cell::RefCell;
use std::fmt::Display;

use super::{Fault, Rule};
use crate::ModuleInfo;
use crate::dxil::analysis::Analysis;
use crate::info::check::Subject;
use crate::info::{Entry, ShaderModel};
use crate::ir::{BlockId, FunctionId, GlobalId, InstructionId, MetadataId, Module};
use crate::support::limits;

/// The part of a module that holds a fault. Every handle converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Module,
    Global(GlobalId),
    Function(FunctionId),
    Block(BlockId),
    Instruction(InstructionId),
    Metadata(MetadataId),
    /// An entry, an element of a signature or a resource, by its place in the description.
    Declared(Subject),
}

macro_rules! places {
    ($($variant:ident($handle:ty)),+) => {$(
        impl From<$handle> for Place {
            fn from(handle: $handle) -> Self {
                Self::$variant(handle)
            }
        }
    )+};
}

places! {
    Global(GlobalId), Function(FunctionId), Block(BlockId), Instruction(InstructionId),
    Metadata(MetadataId), Declared(Subject)
}

impl<T: Into<Self>> From<Option<T>> for Place {
    fn from(handle: Option<T>) -> Self {
        handle.map_or(Self::Module, Into::into)
    }
}

/// Collects faults, up to the cap. It is shared, so that a rule can report while it borrows.
/// Their places are put into words at the end, for all faults at once.
#[derive(Default)]
pub(crate) struct Findings(RefCell<Vec<(Place, Fault<Rule>)>>);

impl Findings {
    /// Records a fault. `message` says what is wrong here, with the values; the rule's table row
    /// supplies the advice. It is not formatted once the cap is reached.
    #[cold]
    #[inline(never)]
    pub(crate) fn fault(&self, rule: Rule, place: impl Into<Place>, message: impl Display) {
        if !self.is_full() {
            let fault = Fault::of_rule(rule, message.to_string());
            self.0.borrow_mut().push((place.into(), fault));
        }
    }

    pub(super) fn has(&self, rule: Rule) -> bool {
        self.0.borrow().iter().any(|(_, fault)| fault.rule == rule)
    }

    pub(crate) fn count(&self) -> usize {
        self.0.borrow().len()
    }

    /// Whether further faults would be dropped, so that a walk may stop.
    pub(crate) fn is_full(&self) -> bool {
        self.count() >= limits::FAULTS
    }

    pub(super) fn into_vec(self) -> Vec<(Place, Fault<Rule>)> {
        self.0.into_inner()
    }
}

/// A module whose metadata has been read, as the rules see it.
///
/// `info` is unchecked: any count or index in it may be out of range. Where the metadata holds a
/// number that its enum lacks, the fault is already reported and `info` has a stand-in.
pub(crate) struct Context<'a> {
    pub(crate) module: &'a Module,
    pub(crate) info: &'a ModuleInfo,
    /// `info`, with the function of each entry and the symbol of each resource.
    pub(crate) analysis: &'a Analysis,
    pub(crate) findings: &'a Findings,
}

impl<'a> Context<'a> {
    /// See [`Findings::fault`].
    #[cold]
    #[inline(never)]
    pub(crate) fn fault(&self, rule: Rule, place: impl Into<Place>, message: impl Display) {
        self.findings.fault(rule, place, message);
    }

    /// Whether the shader model is 6.`minor` or later.
    pub(crate) fn has_model(&self, minor: u32) -> bool {
        self.info.shader_model >= ShaderModel::new(6, minor)
    }

    /// The entries that name a function, with that function.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (FunctionId, &'a Entry)> + use<'a> {
        let entries = self.analysis.entry_functions.iter().zip(&self.info.entries);
        entries.filter_map(|(function, entry)| Some(((*function)?, entry)))
    }
}
