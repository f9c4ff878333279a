//! What is known of an integer from the few instructions before it. It removes masks and clamps,
//! such as those that keep an index inside its array, where they cannot matter. It also finds the
//! constant flags and bit-fields of a word whose other bits vary.

use smallvec::{SmallVec, smallvec};

use super::constant_fold::compare_integers;
use super::guards::Guards;
use super::interval::Interval;
use crate::ir::ops::DxOp;
use crate::ir::{BinaryOp, CastOp, Module, Op, Predicate, Value};
use crate::passes::edit::all_ones;
use crate::support::wire::index;

/// How many instructions back to look.
const DEPTH: u32 = 4;
/// How many values a choice may be among, for it to be looked through.
const MOST_OPTIONS: usize = 4;
/// How many constants and choices to look at, to list the constants that a value is one of.
const MOST_CHOICES: usize = 32;
/// The largest group and the smallest wave that Direct3D allows.
const MOST_THREADS: u32 = 1024;
const LEAST_LANES: u64 = 4;

/// Of the value as an unsigned number.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub(crate) maximum: u64,
    /// The bits that may be set.
    pub(crate) bits: u64,
    /// The bits that are set for certain. No value is less.
    ones: u64,
}

impl Bounds {
    /// The result of comparing the value with a constant, if it is the same for all it can be.
    fn compare(self, predicate: Predicate, constant: u64, width: u32) -> Option<bool> {
        use Predicate::{Eq, Ne, Uge, Ugt, Ule, Ult};
        let holds = |value| compare_integers(predicate, value, constant, width);
        let is_ordered_as_unsigned =
            matches!(predicate, Ult | Ule | Ugt | Uge) || self.maximum <= all_ones(width) >> 1;
        let is_decided = match predicate {
            Eq | Ne => constant > self.maximum || !self.has_bits_of(constant),
            _ => is_ordered_as_unsigned && holds(self.ones) == holds(self.maximum),
        };
        holds(self.ones).filter(|_| is_decided)
    }

    /// Whether the bits that are known are those of a constant.
    pub(super) fn has_bits_of(self, constant: u64) -> bool {
        constant & !self.bits == 0 && self.ones & !constant == 0
    }

    /// The value's bits under a mask, if they are all known.
    pub(crate) fn masked(self, mask: u64) -> Option<u64> {
        Some(self.ones & mask).filter(|&ones| ones == self.bits & mask)
    }

    /// Of a value that is one or the other.
    fn union(self, other: Self) -> Self {
        let maximum = self.maximum.max(other.maximum);
        Self { maximum, bits: self.bits | other.bits, ones: self.ones & other.ones }
    }

    /// Bounds that contradict `maximum` are of code that never runs, and stay as they are.
    fn at_most(self, maximum: u64) -> Self {
        let bits = self.bits & Self::up_to(maximum).bits;
        let narrowed = Self { maximum: self.maximum.min(maximum).min(bits), bits, ..self };
        if self.ones <= narrowed.maximum { narrowed } else { self }
    }

    fn up_to(maximum: u64) -> Self {
        let bits = u64::MAX.checked_shr(maximum.leading_zeros()).unwrap_or(0);
        Self { maximum, bits, ones: 0 }
    }

    fn within(bits: u64) -> Self {
        Self::between(0, bits)
    }

    fn between(ones: u64, bits: u64) -> Self {
        Self { maximum: bits, bits, ones }
    }
}

/// The number of threads along each axis, where all the code runs in groups of one size.
pub(crate) type GroupSize = Option<[u32; 3]>;

/// What of the control flow an estimate draws on.
#[derive(Clone, Copy, Default)]
pub(super) enum Flow<'g> {
    /// Nothing, as when code is being copied and its phis are not complete.
    #[default]
    Ignored,
    Phis,
    /// Phis, and the branches on the way to the place where the value is used.
    Guarded(&'g Guards<'g>),
}

/// What is known besides the instructions that compute a value.
#[derive(Clone, Copy, Default)]
pub(super) struct Context<'g> {
    pub(super) group_size: GroupSize,
    pub(super) flow: Flow<'g>,
}

pub(crate) struct Estimator<'m> {
    pub(super) module: &'m Module,
    pub(super) context: Context<'m>,
}

impl<'m> Estimator<'m> {
    pub(crate) fn new(module: &'m Module) -> Self {
        Self { module, context: Context::default() }
    }

    /// The result of comparing a value with a constant, if it is the same for all it can be.
    pub(crate) fn compare(
        &self,
        value: Value,
        predicate: Predicate,
        constant: u64,
        width: u32,
    ) -> Option<bool> {
        let by_guards =
            || self.guarded(value)?.decides(Interval::satisfying(predicate, constant, width)?);
        let by_constants = || {
            let holds = |option| compare_integers(predicate, option, constant, width);
            let mut verdicts = self.constants(value)?.into_iter().map(holds);
            let first = verdicts.next()?;
            first.filter(|_| verdicts.all(|other| other == first))
        };
        let by_bounds = self.bounds(value, width).compare(predicate, constant, width);
        by_bounds.or_else(by_guards).or_else(by_constants)
    }

    /// The constants that phis and selects choose a value from, each once.
    pub(super) fn constants(&self, value: Value) -> Option<SmallVec<[u64; 8]>> {
        let mut pending: SmallVec<[Value; 8]> = smallvec![value];
        let mut constants = SmallVec::new();
        for _ in 0..MOST_CHOICES {
            let Some(option) = pending.pop() else { return Some(constants) };
            match (self.module.integer(option), self.module.operation(option), self.context.flow) {
                (_, _, Flow::Ignored) => return None,
                (Some(known), ..) => {
                    constants.extend(Some(known).filter(|it| !constants.contains(it)))
                }
                (_, Some((Op::Phi { .. }, options) | (Op::Select, [_, options @ ..])), _)
                    if options.len() < MOST_CHOICES =>
                {
                    pending.extend_from_slice(options);
                }
                _ => return None,
            }
        }
        None
    }

    fn guarded(&self, value: Value) -> Option<Interval> {
        match self.context.flow {
            Flow::Guarded(guards) => guards.interval(value),
            Flow::Ignored | Flow::Phis => None,
        }
    }

    /// `width` is that of the value's type.
    pub(crate) fn bounds(&self, value: Value, width: u32) -> Bounds {
        self.looking_back(value, width, DEPTH)
    }

    fn looking_back(&self, value: Value, width: u32, depth: u32) -> Bounds {
        if let Some(constant) = self.module.integer(value) {
            return Bounds::between(constant, constant);
        }
        let known = depth.checked_sub(1).and_then(|depth| self.derived(value, width, depth));
        let fits = |bounds: &Bounds| bounds.maximum <= all_ones(width);
        let bounds = known.filter(fits).unwrap_or(Bounds::within(all_ones(width)));
        let guarded = self.guarded(value).and_then(Interval::maximum);
        guarded.map_or(bounds, |maximum| bounds.at_most(maximum))
    }

    /// It may exceed the width, in which case the value may have wrapped.
    fn derived(&self, value: Value, width: u32, depth: u32) -> Option<Bounds> {
        let module = self.module;
        let of = |operand| self.looking_back(operand, width, depth);
        Some(match module.operation(value)? {
            (Op::Binary { op, .. }, &[left, right]) => {
                let constant = module.integer(right);
                let count = constant.filter(|&count| count < width.into());
                match op {
                    BinaryOp::And => {
                        let (left, right) = (of(left), of(right));
                        let bits = left.bits & right.bits;
                        let maximum = left.maximum.min(right.maximum).min(bits);
                        Bounds { maximum, bits, ones: left.ones & right.ones }
                    }
                    BinaryOp::Or => {
                        let (left, right) = (of(left), of(right));
                        Bounds::between(left.ones | right.ones, left.bits | right.bits)
                    }
                    BinaryOp::Xor => Bounds::within(of(left).bits | of(right).bits),
                    BinaryOp::Add => {
                        let (left, right) = (of(left), of(right));
                        let maximum = left.maximum.checked_add(right.maximum)?;
                        // Without a bit in common, nothing carries.
                        match left.bits & right.bits {
                            0 => Bounds {
                                maximum,
                                bits: left.bits | right.bits,
                                ones: left.ones | right.ones,
                            },
                            _ => Bounds::up_to(maximum),
                        }
                    }
                    BinaryOp::Mul => {
                        Bounds::up_to(of(left).maximum.checked_mul(of(right).maximum)?)
                    }
                    BinaryOp::UDiv
                        if module
                            .dx_call_of(right)
                            .is_some_and(|call| call.op == DxOp::WaveGetLaneCount) =>
                    {
                        Bounds::up_to(of(left).maximum / LEAST_LANES)
                    }
                    BinaryOp::UDiv => Bounds::up_to(of(left).maximum.checked_div(constant?)?),
                    BinaryOp::URem => Bounds::up_to(constant?.checked_sub(1)?),
                    BinaryOp::Shl => {
                        let (count, left) = (count?, of(left));
                        let shifted = |bits: u64| bits << count & all_ones(width);
                        Bounds::between(shifted(left.ones), shifted(left.bits))
                    }
                    BinaryOp::LShr => {
                        let (count, left) = (count?, of(left));
                        Bounds {
                            maximum: left.maximum >> count,
                            bits: left.bits >> count,
                            ones: left.ones >> count,
                        }
                    }
                    _ => return None,
                }
            }
            (Op::Cast(CastOp::ZExt), &[narrow]) => {
                let width = module.integer_width(module.type_of(narrow)?)?;
                self.looking_back(narrow, width, depth)
            }
            (Op::Select, &[_, first, second]) => of(first).union(of(second)),
            (Op::Phi { .. }, options)
                if options.len() <= MOST_OPTIONS && !matches!(self.context.flow, Flow::Ignored) =>
            {
                // A value may come from an earlier iteration than the one that a branch tested.
                let unguarded =
                    Self { module, context: Context { flow: Flow::Phis, ..self.context } };
                let bounds = options.iter().map(|&it| unguarded.looking_back(it, width, depth));
                bounds.reduce(Bounds::union)?
            }
            _ => match module.dx_call_of(value).map(|call| (call.op, call.arguments))? {
                (DxOp::UMin, &[left, right]) => {
                    Bounds::up_to(of(left).maximum.min(of(right).maximum))
                }
                (DxOp::ThreadIdInGroup, &[axis]) => {
                    let threads = *self
                        .context
                        .group_size
                        .unwrap_or([MOST_THREADS; 3])
                        .get(index(module.integer(axis)?))?;
                    Bounds::up_to(u64::from(threads).checked_sub(1)?)
                }
                (DxOp::FlattenedThreadIdInGroup, _) => {
                    let axes = self.context.group_size.unwrap_or([MOST_THREADS, 1, 1]);
                    let threads = axes.into_iter().try_fold(1, u32::checked_mul)?;
                    Bounds::up_to(u64::from(threads).checked_sub(1)?)
                }
                (DxOp::Countbits, _) => Bounds::up_to(64),
                (DxOp::LegacyF32ToF16, _) => Bounds::within(0xFFFF),
                _ => return None,
            },
        })
    }
}
