//! Source locations, and what a source asks of its loops, branches and floating-point code.

use super::body::{Body, Scope};
use super::expr::{Expr, Place};
use super::flow::Loop;
use super::lvalue::{Cells, Root};
use super::places::each_leaf;
use crate::builder::{Binary, Block, Compare, FunctionBuilder, Type, Value, Variable};
use crate::ir::{ControlFlowHint, Unrolling};
use crate::{Error, Result, Span};

/// Whether to unroll a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoopHint {
    /// It is unrolled if it is small, or if a texel offset or a choice of resource depends on it.
    #[default]
    None,
    /// HLSL's `[unroll]`: it is an error if the number of iterations is not a constant. A signed
    /// counter is taken not to overflow.
    ///
    /// With a count, **the loop ends after that many iterations**, as in DXC. Its first
    /// [`break_if`](Body::break_if) outside any other scope is taken for its condition, which is
    /// still evaluated once more.
    Unroll(Option<u32>),
    /// HLSL's `[loop]`: neither dxpack nor the driver unrolls it.
    DontUnroll,
    /// HLSL's `[fastopt]`, which changes nothing, as in DXC.
    FastOpt,
}

/// How the driver should run an `if` or a `switch`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BranchHint {
    /// As it likes. The optimiser turns short arms into selects.
    #[default]
    None,
    /// HLSL's `[branch]`: it stays a branch.
    Branch,
    /// HLSL's `[flatten]`: all arms may run, and the results be selected.
    Flatten,
    /// HLSL's `[forcecase]`, for a `switch` only.
    ForceCase,
}

/// The count of `[unroll(n)]`. It becomes one more reason to leave the loop.
#[derive(Clone, Copy)]
pub(super) struct IterationLimit {
    count: u32,
    finished: Variable,
    is_tested: bool,
}

/// Locations and hints.
impl Body<'_> {
    /// See [`FunctionBuilder::set_location`]. At [`begin_inline`](Self::begin_inline) the current
    /// location is the call's, and it is current again after [`end_inline`](Self::end_inline).
    pub fn set_location(&self, span: Span) {
        self.emit(|f| f.set_location(span));
    }

    /// See [`FunctionBuilder::set_source_name`].
    pub fn set_source_name(&self, name: &str, declaration: Span) {
        self.emit(|f| f.set_source_name(name, declaration));
    }

    /// Keeps all the floating-point code that a value is computed from as it is written, like
    /// HLSL's `precise`. That reaches back through variables, memory and conditions.
    #[track_caller]
    pub fn mark_precise(&self, value: impl Into<Expr>) {
        self.attempt("mark_precise", || {
            let scalars = self.data(value.into(), None)?.scalars;
            self.emit(|f| scalars.iter().for_each(|&scalar| f.mark_precise(scalar)));
            Ok(())
        });
    }

    /// [Marks](Self::mark_precise) every value that is stored in a variable or a global, or in a
    /// member of one. Call it before the first store.
    #[track_caller]
    pub fn mark_precise_place(&self, place: Place) {
        self.attempt("mark_precise_place", || {
            each_leaf(&self.lvalue(place)?, &mut |part| {
                match &part.root {
                    Root::Storage { leaves, leaf, .. } => {
                        self.emit(|f| match &leaves[*leaf].cells {
                            Cells::Variables(variables) => {
                                variables.iter().for_each(|&each| f.mark_precise_variable(each));
                            }
                            Cells::Array(address) | Cells::Single(address) => {
                                f.mark_precise(*address)
                            }
                        })
                    }
                    Root::Object { pointer, .. } => self.emit(|f| f.mark_precise(*pointer)),
                    // Its leaves say whether they are precise.
                    Root::Signature { .. } => {}
                    _ => {
                        return Err(Error::invalid("a place in a resource cannot be precise")
                            .with_help("mark each value that is stored there"));
                    }
                }
                Ok(())
            })
        });
    }

    /// Before the loop starts.
    pub(super) fn start_counting(&self, hint: LoopHint) -> Result<Option<IterationLimit>> {
        let LoopHint::Unroll(Some(count)) = hint else { return Ok(None) };
        if count == 0 {
            return Err(Error::invalid("could not unroll the loop: the count must be at least 1"));
        }
        self.emit(|f| {
            let finished = f.variable(Type::I32);
            f.set(finished, 0);
            Ok(Some(IterationLimit { count, finished, is_tested: false }))
        })
    }

    /// Adds the limit to a `break_if`'s condition, if that is the condition of a loop with one.
    pub(super) fn or_at_limit(&self, condition: Value) -> Value {
        match self.scopes.borrow_mut().last_mut() {
            Some(Scope::Loop(Loop { limit: Some(limit), is_continuing, .. }))
                if !limit.is_tested =>
            {
                limit.is_tested = true;
                self.emit(|f| {
                    let finished = f.get(limit.finished);
                    let last = limit.count - u32::from(*is_continuing);
                    let is_at_limit = f.compare(Compare::Eq, finished, last);
                    f.binary(Binary::Or, condition, is_at_limit)
                })
            }
            _ => condition,
        }
    }

    /// At the end of an iteration.
    pub(super) fn count_iteration(&self, limit: IterationLimit, exit: Block) {
        let finished = self.emit(|f| {
            let before = f.get(limit.finished);
            let finished = f.add(before, 1);
            f.set(limit.finished, finished);
            finished
        });
        if !limit.is_tested {
            self.leave_if(self.emit(|f| f.compare(Compare::Eq, finished, limit.count)), exit);
        }
    }
}

impl FunctionBuilder<'_> {
    /// The current block is the loop's header.
    pub(super) fn describe_loop(&mut self, hint: LoopHint) {
        let unrolling = match hint {
            LoopHint::None | LoopHint::FastOpt => Unrolling::Allowed,
            LoopHint::Unroll(_) => self.module.settings.hinted_unrolling,
            LoopHint::DontUnroll => Unrolling::Forbidden,
        };
        self.module.settings.legalize |= unrolling != Unrolling::Allowed;
        let (ir, header) = (&mut self.module.ir, self.blocks[self.current]);
        (ir[header].unrolling, ir[header].source) = (unrolling, ir.current_source);
    }

    /// The current block ends in the branch.
    pub(super) fn describe_branch(&mut self, hint: BranchHint) {
        let hint = match hint {
            BranchHint::None => return,
            BranchHint::Branch => ControlFlowHint::Branch,
            BranchHint::Flatten => ControlFlowHint::Flatten,
            BranchHint::ForceCase => ControlFlowHint::ForceCase,
        };
        let ir = &mut self.module.ir;
        let branch = ir.terminator(self.blocks[self.current]);
        if let Some(branch) = branch.filter(|&branch| !ir.operands(branch).is_empty()) {
            ir.set_control_flow_hint(branch, hint);
        }
    }
}
