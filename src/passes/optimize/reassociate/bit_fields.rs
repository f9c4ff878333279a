//! Reads a tree of `or`s, shifts and masks as fields of words, and moves each field in one step.
//!
//! Code that packs a word bit by bit, as in `w |= ((x >> 3) & 1) << 7`, then takes neighbours
//! together.

use smallvec::SmallVec;

use super::{MOST_NODES, each_tree, inner_node};
use crate::ir::{
    BinaryOp, ConstantKind, FunctionId, InstructionId, MathFlags, Module, Op, Position, Value,
};
use crate::passes::edit::all_ones;

/// A field is read through at most so many shifts and masks.
const MOST_STEPS: usize = 4;

/// Some bits of a word, after a logical shift.
#[derive(Clone, Copy)]
struct Field {
    word: Value,
    /// To the left, or to the right if it is negative.
    distance: i32,
    mask: u64,
}

/// Returns whether any tree was replaced.
pub(super) fn join_bit_fields(module: &mut Module, function: FunctionId) -> bool {
    let mut is_changed = false;
    let is_root = |module: &Module, id: InstructionId| {
        matches!(module[id].op, Op::Binary { op: BinaryOp::Or, .. })
    };
    each_tree(module, function, is_root, |module, root, nodes| {
        let Some(width) = module.integer_width(module[root].ty).filter(|&width| width > 1) else {
            return;
        };
        let mut tree = Tree { module, root, all: all_ones(width), nodes, saved: 0 };
        let fields = tree.fields();
        let steps = fields.iter().map(|field| 1 + field.steps(tree.all).count());
        if !fields.is_empty() && steps.sum::<usize>() - 1 < tree.saved {
            tree.replace(&fields);
            is_changed = true;
        }
    });
    is_changed
}

struct Tree<'a> {
    module: &'a mut Module,
    root: InstructionId,
    /// The bits of its type.
    all: u64,
    /// Its `or`s.
    nodes: &'a mut Vec<InstructionId>,
    /// How many instructions only it uses.
    saved: usize,
}

impl Tree<'_> {
    fn fields(&mut self) -> SmallVec<[Field; 4]> {
        let mut fields = SmallVec::<[Field; 4]>::new();
        let mut pending = SmallVec::<[Value; 8]>::from_slice(&[Value::Instruction(self.root)]);
        while let Some(value) = pending.pop() {
            if let Some(node) = inner_node(self.module, value, self.root)
                && let Some((Op::Binary { op: BinaryOp::Or, .. }, &[left, right])) =
                    self.module.operation(value)
                && self.nodes.len() < MOST_NODES
            {
                self.nodes.push(node);
                self.saved += 1;
                pending.extend([right, left]);
                continue;
            }
            let field = self.field(value);
            let moves_alike =
                |other: &&mut Field| (other.word, other.distance) == (field.word, field.distance);
            match fields.iter_mut().find(moves_alike) {
                Some(other) => other.mask |= field.mask,
                None => fields.extend((field.mask != 0).then_some(field)),
            }
        }
        fields
    }

    fn field(&mut self, value: Value) -> Field {
        let mut field = Field { word: value, distance: 0, mask: self.all };
        let mut is_own = true;
        for _ in 0..MOST_STEPS {
            let Some(inner) = field.inner(self.module, self.all) else { break };
            is_own &= inner_node(self.module, field.word, self.root).is_some();
            self.saved += usize::from(is_own);
            field = inner;
        }
        field
    }

    fn replace(&mut self, fields: &[Field]) {
        let (position, ty) = (Position::Before(self.root), self.module[self.root].ty);
        let emit = |module: &mut Module, op, operands: [Value; 2]| {
            let op = Op::Binary { op, flags: MathFlags::NONE };
            Value::Instruction(module.emit(position, op, ty, operands))
        };
        let mut result = None;
        for field in fields {
            let moved = field.steps(self.all).fold(field.word, |word, (op, constant)| {
                let constant = self.module.intern_constant(ty, ConstantKind::Integer(constant));
                emit(self.module, op, [word, constant])
            });
            let join = |so_far| emit(self.module, BinaryOp::Or, [so_far, moved]);
            result = Some(result.map_or(moved, join));
        }
        result.into_iter().for_each(|result| self.module.replace(self.root, result));
    }
}

impl Field {
    /// The same bits as a field of the word that this one's is shifted or masked from.
    fn inner(self, module: &Module, all: u64) -> Option<Self> {
        use BinaryOp::{AShr, And, LShr, Shl};
        let (Op::Binary { op, .. }, &[word, constant]) = module.operation(self.word)? else {
            return None;
        };
        let constant = module.integer(constant)?;
        let count = || i32::try_from(constant).ok().filter(|_| constant < all.count_ones().into());
        let (distance, kept) = match op {
            And => (0, constant),
            Shl => (count()?, shifted(all, count()?) & all),
            LShr | AShr => (-count()?, shifted(all, -count()?)),
            _ => return None,
        };
        let mask = self.mask & shifted(kept, self.distance);
        let has_copies_of_sign = op == AShr && mask != self.mask;
        (!has_copies_of_sign).then_some(Self { word, distance: self.distance + distance, mask })
    }

    /// The operations that make it of its word, each with its constant.
    fn steps(self, all: u64) -> impl Iterator<Item = (BinaryOp, u64)> {
        let shift = if self.distance > 0 { BinaryOp::Shl } else { BinaryOp::LShr };
        let shift = (self.distance != 0).then_some((shift, self.distance.unsigned_abs().into()));
        let needs_mask = self.mask != shifted(all, self.distance) & all;
        shift.into_iter().chain(needs_mask.then_some((BinaryOp::And, self.mask)))
    }
}

fn shifted(bits: u64, distance: i32) -> u64 {
    let shift = if distance > 0 { u64::checked_shl } else { u64::checked_shr };
    shift(bits, distance.unsigned_abs()).unwrap_or(0)
}
