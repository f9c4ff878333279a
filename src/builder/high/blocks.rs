//! Control flow that is given as a graph, among values of the higher layer.

use super::body::Body;
use crate::builder::{Block, Compare, FunctionBuilder, Value};

/// Unstructured control flow.
impl<'m> Body<'m> {
    /// Like [`low`](Self::low), where the body is shared. `write` must not use the body.
    pub fn with_low<T>(&self, write: impl FnOnce(&mut FunctionBuilder<'m>) -> T) -> T {
        self.emit(write)
    }

    /// Jumps to a block of the lower layer, out of any scopes. They stay open, and must be ended.
    pub fn leave_to(&self, target: Block) {
        self.jump_away(target);
    }

    /// A `true` that no pass folds. A branch on it keeps a block that leaves a loop within the
    /// loop, as [`break_`](Self::break_) does after a wave operation.
    pub fn break_condition(&self) -> Value {
        *self.tables.borrow_mut().break_condition.get_or_insert_with(|| {
            self.emit(|f| {
                f.in_prologue(|f| {
                    let marker = f.module.break_marker();
                    let element = f.element_pointer(marker, [0]);
                    let zero = f.load(element);
                    f.compare(Compare::Eq, zero, 0)
                })
            })
        })
    }

    /// Whether a call has failed, so that [`finish`](Self::finish) will return its error.
    pub fn has_failed(&self) -> bool {
        self.emit(|f| !f.can_run())
    }
}
