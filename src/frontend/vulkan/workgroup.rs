//! Work that the threads of a group share out, such as zeroing their memory.

use std::collections::BTreeMap;

use super::uint;
use crate::builder::high::{Body, Expr, Place};
use crate::builder::{Barrier, Binary, Compare};
use crate::info::{DataType, Packing};
use crate::{Error, Result};

const MAX_BYTES: u64 = 32768;

/// A step from a variable towards one of its parts.
#[derive(Clone, Copy)]
enum Step {
    Member(u32),
    /// Each element of an array of this length.
    Elements(u32),
}

/// A part of a variable that holds no array, in each element of the arrays around it.
struct Leaves {
    variable: Place,
    path: Vec<Step>,
    ty: DataType,
}

/// Writes `work` for each index below `count`, which is at most `limit`. Neighbouring threads
/// take neighbouring indices.
pub(crate) fn share_out(f: &Body<'_>, threads: u32, count: Expr, limit: u32, work: &dyn Fn(Expr)) {
    let thread = f.input("SV_GroupIndex");
    let is_full = f.integer_value(count).is_some_and(|count| count >= threads.into());
    if limit <= threads && is_full {
        return work(thread);
    }
    if !is_full {
        f.begin_if(f.compare(Compare::Lt, thread, count));
    }
    if limit <= threads {
        work(thread);
    } else {
        let variable = f.variable_with(thread);
        f.begin_loop();
        let index = f.load(variable);
        work(index);
        let next = f.add(index, uint(threads));
        f.store(variable, next);
        f.begin_continuing();
        f.break_if(f.compare(Compare::Ge, next, count));
        f.end_loop();
    }
    if !is_full {
        f.end_if();
    }
}

/// Zeroes variables in group-shared memory, for all threads.
pub(crate) fn zero(f: &Body<'_>, threads: u32, variables: &[Place]) {
    // Leaves of which there are equally many share one loop.
    let mut by_count = BTreeMap::new();
    for &variable in variables {
        list_leaves(variable, &f.type_of(variable), &mut Vec::new(), &mut by_count);
    }
    for (&count, all) in &by_count {
        share_out(f, threads, uint(count), count, &|index| {
            all.iter().for_each(|leaves| zero_leaf(f, leaves, count, index));
        });
    }
    if !by_count.is_empty() {
        f.barrier(Barrier::GROUP_SHARED | Barrier::SYNC_GROUP);
    }
}

/// Refuses the variable with which a group's memory no longer fits. `used` counts its bytes.
pub(crate) fn reserve(used: &mut u64, name: &str, ty: &DataType) -> Result<()> {
    *used += u64::from(ty.packed(Packing::Structured)?.size());
    if *used <= MAX_BYTES {
        return Ok(());
    }
    let message = format!(
        "with {name:?}, workgroup memory takes {used} bytes, and Direct3D 12 has {MAX_BYTES}"
    );
    Err(Error::invalid(message).with_help("make it smaller, or keep it in a storage buffer"))
}

/// `index` counts through all the arrays on the path, the innermost fastest.
fn zero_leaf(f: &Body<'_>, leaves: &Leaves, count: u32, index: Expr) {
    let (mut place, mut within) = (leaves.variable, count);
    for &step in &leaves.path {
        let position = match step {
            Step::Member(member) => uint(member),
            Step::Elements(length) => {
                let is_outermost = within == count;
                within = (within / length).max(1);
                let position = f.div(index, uint(within));
                if is_outermost { position } else { f.binary(Binary::Rem, position, uint(length)) }
            }
        };
        place = f.element(place, position);
    }
    f.store(place, f.zero(&leaves.ty));
}

/// The depth of a [`DataType`] is bounded, so this may recurse.
fn list_leaves(
    variable: Place,
    ty: &DataType,
    path: &mut Vec<Step>,
    by_count: &mut BTreeMap<u32, Vec<Leaves>>,
) {
    let mut descend = |step, part| {
        path.push(step);
        list_leaves(variable, part, path, by_count);
        path.pop();
    };
    match ty {
        DataType::Array(array) => descend(Step::Elements(array.length.max(1)), &array.element),
        DataType::Struct(structure) => {
            for (index, member) in (0..).zip(&structure.members) {
                descend(Step::Member(index), &member.ty);
            }
        }
        _ => {
            let count = path.iter().fold(1_u32, |count, step| match *step {
                Step::Member(_) => count,
                Step::Elements(length) => count.saturating_mul(length),
            });
            let leaves = Leaves { variable, path: path.clone(), ty: ty.clone() };
            by_count.entry(count).or_default().push(leaves);
        }
    }
}
