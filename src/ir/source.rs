//! Where in the source an instruction comes from.
//!
//! Every instruction has one handle to a [`SourceLoc`]. Passes only carry it, so that a late error
//! can name the user's line, and so that debug information can be written after the last pass.

use super::debug::{AssignmentId, PrototypeId, ScopeId};
use super::{Id, InstructionId, Module, Text};
use crate::{Error, Span};

pub(crate) type SourceLocId = Id<SourceLoc>;
pub(crate) type FrameId = Id<Frame>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SourceLoc {
    pub(crate) span: Span,
    pub(crate) frame: FrameId,
    /// For a debugger: the block of statements that it is in, and the latest assignment before it.
    pub(crate) scope: Option<ScopeId>,
    pub(crate) after: Option<AssignmentId>,
}

impl SourceLoc {
    pub(crate) fn new(span: Span, frame: FrameId, scope: Option<ScopeId>) -> Self {
        Self { span, frame, scope, after: None }
    }
}

/// The body of a source function, once for each place where it is written or inlined.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frame {
    /// Empty if the front end has not named it.
    pub(crate) name: Text,
    pub(crate) declaration: Span,
    pub(crate) prototype: Option<PrototypeId>,
    /// The call that it was inlined at. That location is older than the frame, so chains end.
    pub(crate) inlined_at: Option<SourceLocId>,
}

impl Module {
    /// [`Span::NONE`] for an instruction without a location.
    pub(crate) fn span_of(&self, instruction: InstructionId) -> Span {
        self.span_at(self[instruction].source)
    }

    pub(crate) fn span_at(&self, location: Option<SourceLocId>) -> Span {
        location.map_or(Span::NONE, |location| self[location].span)
    }

    /// The calls that led to a location, innermost first.
    pub(crate) fn call_sites(&self, location: Option<SourceLocId>) -> impl Iterator<Item = Span> {
        let caller = |&location: &SourceLocId| self[self[location].frame].inlined_at;
        std::iter::successors(location, caller).skip(1).map(|call| self[call].span)
    }

    /// Points an error at a location, and at the calls that led there.
    pub(crate) fn locate(&self, mut error: Error, location: Option<SourceLocId>) -> Error {
        const MOST_CALLS_SHOWN: usize = 8;
        // An entry's body is inlined at its own name, which is no call in the source.
        let frames = std::iter::successors(location, |&at| self[self[at].frame].inlined_at);
        let calls = frames.zip(self.call_sites(location));
        let calls =
            calls.filter(|&(at, call)| !call.is_none() && call != self[self[at].frame].declaration);
        for (_, call) in calls.take(MOST_CALLS_SHOWN) {
            error = error.with_label(call, "called from here");
        }
        error.at(self.span_at(location))
    }
}
