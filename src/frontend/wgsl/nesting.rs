//! Runs naga where it cannot bring the process down.
//!
//! naga recurses as deeply as its input nests, and a chain of operators or of `else if` nests too.
//! A quick scan bounds that depth. A deep source gets a thread with a large stack, and one past the
//! limit is refused.

use std::panic::{self, AssertUnwindSafe};
use std::thread;

use naga::Span;

use super::failure::{Failure, Result};
use crate::{Error, ErrorKind};

/// The most brackets, chained operators and `else` branches around one place in a source.
const MAX_NESTING: usize = 2048;
/// Any thread has the stack for this many levels.
const SHALLOW_NESTING: usize = 40;
/// A SPIR-V module of this size has too few blocks to nest deeply.
const SHALLOW_SPIRV_BYTES: usize = 4096;
/// Only the pages that are used take memory.
const LARGE_STACK_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Depth {
    Shallow,
    Deep,
}

impl Depth {
    pub(super) fn of_spirv(bytes: &[u8]) -> Self {
        if bytes.len() <= SHALLOW_SPIRV_BYTES { Self::Shallow } else { Self::Deep }
    }

    pub(super) fn of_text(text: &str) -> Result<Self> {
        let bytes = text.as_bytes();
        // The depth at which each open bracket's contents start.
        let mut starts = vec![0_usize];
        let (mut depth, mut deepest, mut at) = (0, 0, 0);
        let mut follows_block = false;
        while let Some(&byte) = bytes.get(at) {
            if byte.is_ascii_whitespace() || (byte.is_ascii_alphanumeric() && !follows_block) {
                at += 1;
                continue;
            }
            let rest = &text[at..];
            let start = starts.last().copied().unwrap_or(0);
            let mut length = 1;
            if byte == b'/' && (rest.starts_with("//") || rest.starts_with("/*")) {
                let end = match rest.starts_with("//") {
                    true => rest.find(['\n', '\r']),
                    false => rest.find("*/").map(|end| end + 2),
                };
                at += end.unwrap_or(rest.len());
                continue;
            }
            // A statement ends with its block, unless `else` goes on with it.
            if std::mem::take(&mut follows_block) {
                depth = if rest.starts_with("else") { depth + 1 } else { start };
            }
            match byte {
                b'(' | b'[' | b'{' => {
                    depth += 1;
                    starts.push(depth);
                }
                b')' | b']' | b'}' => {
                    starts.truncate((starts.len() - 1).max(1));
                    // Indices chain like operators.
                    depth = start.saturating_sub(usize::from(byte != b']'));
                    follows_block = byte == b'}';
                }
                b',' => depth = start,
                b';' => follows_block = true,
                b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'!' | b'~' | b'<'
                | b'>' | b'=' | b'?' => depth += 1,
                b'.' if !bytes.get(at + 1).is_some_and(u8::is_ascii_digit) => depth += 1,
                // What a macro expands to is not seen here.
                b'#' if rest.starts_with("#define") => deepest = MAX_NESTING,
                0x80.. => length = rest.chars().next().map_or(1, char::len_utf8),
                _ => {}
            }
            if depth > MAX_NESTING {
                return Err(too_deep(at));
            }
            deepest = deepest.max(depth);
            at += length;
        }
        Ok(if deepest <= SHALLOW_NESTING { Self::Shallow } else { Self::Deep })
    }

    /// naga also panics on some damaged sources, which becomes an error here.
    pub(super) fn run_naga<T: Send>(self, work: &(dyn Fn() -> Result<T> + Sync)) -> Result<T> {
        let on_large_stack = || {
            thread::scope(|scope| {
                let thread = thread::Builder::new().stack_size(LARGE_STACK_BYTES);
                thread.spawn_scoped(scope, work).ok().map(|thread| thread.join())
            })
        };
        // Some targets have no threads.
        let outcome = (self == Self::Deep).then(on_large_stack).flatten();
        let outcome = outcome.unwrap_or_else(|| panic::catch_unwind(AssertUnwindSafe(work)));
        outcome.unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str);
            let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause given");
            let message = format!("naga failed on this source, which may be damaged: {cause}");
            Err(Error::new(ErrorKind::Malformed, message).into())
        })
    }
}

fn too_deep(at: usize) -> Failure {
    let message = format!("more than {MAX_NESTING} levels of brackets, operators and `else`");
    let error = Error::new(ErrorKind::LimitExceeded, message);
    let at = u32::try_from(at).unwrap_or(0);
    Failure::from(error.with_help("split the expression or the chain of branches"))
        .at(Span::new(at, at + 1))
}
