//! Which instructions use a value.

use crate::ir::{FastMap, InstructionId, Module, Value};

/// One operand of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Use {
    pub(crate) user: InstructionId,
    pub(crate) operand: usize,
}

/// The uses of each value but scalar constants, among some instructions.
#[derive(Default)]
pub(crate) struct Uses {
    /// Each value's latest use, which leads to its earlier ones.
    latest: FastMap<Value, usize>,
    links: Vec<Link>,
}

struct Link {
    place: Use,
    earlier: Option<usize>,
}

impl Uses {
    /// For a whole function, pass [`Module::body`].
    pub(crate) fn among(module: &Module, users: impl IntoIterator<Item = InstructionId>) -> Self {
        let mut uses = Self::default();
        users.into_iter().for_each(|user| uses.add_user(module, user));
        uses
    }

    pub(crate) fn add_user(&mut self, module: &Module, user: InstructionId) {
        for (operand, &value) in module.operands(user).iter().enumerate() {
            if !value.as_constant().is_some_and(|constant| module[constant].is_scalar()) {
                self.add(value, Use { user, operand });
            }
        }
    }

    pub(crate) fn add(&mut self, value: Value, place: Use) {
        let earlier = self.latest.insert(value, self.links.len());
        self.links.push(Link { place, earlier });
    }

    /// The latest first, as in LLVM.
    pub(crate) fn of(&self, value: Value) -> impl Iterator<Item = Use> {
        let latest = self.latest.get(&value).map(|&at| &self.links[at]);
        let earlier = |link: &&Link| link.earlier.map(|at| &self.links[at]);
        std::iter::successors(latest, earlier).map(|link| link.place)
    }

    /// Makes every user of `old` use `new`.
    pub(crate) fn replace(&mut self, module: &mut Module, old: Value, new: Value) {
        let mut next = self.latest.remove(&old);
        while let Some(at) = next {
            let Use { user, operand } = self.links[at].place;
            module.operands_mut(user)[operand] = new;
            next = std::mem::replace(&mut self.links[at].earlier, self.latest.insert(new, at));
        }
    }
}
