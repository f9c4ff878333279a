//! Work that the threads of a group share out, such as zeroing their memory.

use std::collections::BTreeMap;

use naga::{AddressSpace, Barrier, ShaderStage};

use super::{Operand, Translator, uint};
use crate::builder::high::{Expr, Place};
use crate::builder::{Binary, Compare};
use crate::frontend::wgsl::failure::Result;
use crate::info::DataType;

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

impl Translator<'_> {
    pub(super) fn threads(&self) -> u32 {
        self.cx.entry.workgroup_size.into_iter().fold(1, u32::saturating_mul)
    }

    /// Writes `work` for each index below `count`, which is at most `limit`. Neighbouring threads
    /// take neighbouring indices.
    pub(super) fn share_out(&self, count: Expr, limit: u32, work: &dyn Fn(Expr)) {
        let (f, threads) = (&self.f, self.threads());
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

    pub(super) fn zero_workgroup_memory(&self) -> Result<()> {
        // Leaves of which there are equally many share one loop.
        let mut by_count = BTreeMap::new();
        for (handle, global) in self.cx.module.global_variables.iter() {
            let is_own = global.space == AddressSpace::WorkGroup
                || global.space == AddressSpace::TaskPayload
                    && self.cx.entry.stage == ShaderStage::Task;
            if let (true, Operand::Pointer(variable, _)) = (is_own, self.globals[handle.index()]) {
                let ty = self.cx.types.data(global.ty)?;
                list_leaves(variable, &ty, &mut Vec::new(), &mut by_count);
            }
        }
        for (&count, all) in &by_count {
            self.share_out(uint(count), count, &|index| {
                all.iter().for_each(|leaves| self.zero_leaf(leaves, count, index));
            });
        }
        if !by_count.is_empty() {
            self.barrier(Barrier::WORK_GROUP, true);
        }
        Ok(())
    }

    /// `index` counts through all the arrays on the path, the innermost fastest.
    fn zero_leaf(&self, leaves: &Leaves, count: u32, index: Expr) {
        let f = &self.f;
        let (mut place, mut within) = (leaves.variable, count);
        for &step in &leaves.path {
            let position = match step {
                Step::Member(member) => uint(member),
                Step::Elements(length) => {
                    let is_outermost = within == count;
                    within = (within / length).max(1);
                    let position = f.div(index, uint(within));
                    if is_outermost {
                        position
                    } else {
                        f.binary(Binary::Rem, position, uint(length))
                    }
                }
            };
            place = f.element(place, position);
        }
        f.store(place, f.zero(&leaves.ty));
    }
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
