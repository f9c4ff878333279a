//! The caps on reflection.

use crate::support::limits::Budget;
pub(super) use crate::support::limits::reflection::{JSON_BYTES, TYPE_DEPTH};
use crate::{Error, ErrorKind, Result};

/// Checks the depth of a member, which is how a type that holds itself is found.
pub(super) fn check_nesting(member: &str, depth: usize) -> Result<()> {
    let most = TYPE_DEPTH.max;
    if depth <= most {
        return Ok(());
    }
    let message = format!("member {member:?} is within more than {most} structs, or within itself");
    Err(Error::new(ErrorKind::LimitExceeded, message)
        .with_help("no struct can hold itself, so the input is probably damaged"))
}

/// A struct is stored once and reported at each use, so reflection gets more room than other
/// readers: from 68 MiB for a small input to 128 MiB.
pub(super) fn budget(input_bytes: usize) -> Budget {
    Budget::for_input(input_bytes.saturating_add(2 << 20))
}

/// What one reported type takes of the budget. A deep one is indented further when printed.
pub(super) fn type_cost(depth: usize) -> usize {
    256 + 64 * depth
}

/// What one reported resource or buffer takes of the budget, besides its name.
pub(super) const RECORD_COST: usize = 128;
