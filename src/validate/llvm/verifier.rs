//! What the parts of the verifier share.

use std::cell::{OnceCell, RefCell};

use crate::ir::{FastSet, Layout, MetadataId, Module, Type, TypeId, Value};
use crate::validate::{Findings, Place, Rule};

/// The outcome of a check that stops at its first fault, which the error describes.
pub(super) type Verdict = Result<(), &'static str>;

#[inline]
pub(super) fn require(condition: bool, otherwise: &'static str) -> Verdict {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// A list of any length that many instructions can share, with the type that it must suit.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Shared {
    Mask(Value, TypeId),
    Range(MetadataId, TypeId),
}

pub(super) struct Verifier<'a> {
    pub(super) module: &'a Module,
    pub(super) findings: &'a Findings,
    shared: RefCell<FastSet<Shared>>,
    /// Most shaders never need it.
    layout: OnceCell<RefCell<Layout<'a>>>,
}

impl<'a> Verifier<'a> {
    pub(super) fn new(module: &'a Module, findings: &'a Findings) -> Self {
        Self { module, findings, shared: RefCell::default(), layout: OnceCell::new() }
    }

    #[inline]
    pub(super) fn report(&self, place: impl Into<Place>, verdict: Verdict) {
        if let Err(message) = verdict {
            self.findings.fault(Rule::BitcodeValid, place, message);
        }
    }

    /// Checking a list only for the first instruction that has it keeps the time linear.
    pub(super) fn is_first_use(&self, list: Shared) -> bool {
        self.shared.borrow_mut().insert(list)
    }

    /// Whether memory can hold a value of the type.
    pub(super) fn is_sized(&self, ty: TypeId) -> bool {
        let module = self.module;
        let element = match module[ty] {
            Type::Array { element, .. } => module[element],
            other => other,
        };
        let layout = || self.layout.get_or_init(|| module.layout().into());
        element.is_floating_point()
            || matches!(element, Type::Integer(_))
            || layout().borrow_mut().alloc_size(ty).is_ok()
    }
}
