//! Subgroup operations, which DXIL calls wave operations.

use spirv::{GroupOperation, Op};

use super::invocation::Invocation;
use super::operations::{signed, unsigned};
use super::{scalar_of, system, uint, unsupported};
use crate::Result;
use crate::builder::high::{Expr, Intrinsic, QuadDirection, WaveOp};
use crate::builder::{Binary, Compare};
use crate::info::ScalarType::{self, Bool, U32};

impl Invocation<'_, '_> {
    /// An `OpGroupNonUniform…`, without its scope. Those that combine lanes have an `extent`.
    pub(crate) fn subgroup(
        &self,
        op: Op,
        extent: Option<GroupOperation>,
        arguments: &[Expr],
    ) -> Result<Expr> {
        let f = self.f;
        self.subgroup_operations.set(self.subgroup_operations.get() + 1);
        let relative = |value, op, operand| {
            f.wave_read_lane(value, f.binary(op, f.wave_lane_index(), f.convert(operand, U32)))
        };
        let in_subgroup =
            |ballot| f.binary(Binary::And, ballot, system::lanes_below(f, f.wave_lane_count()));
        Ok(match (op, arguments) {
            (Op::GroupNonUniformElect, []) => f.wave_is_first_lane(),
            (Op::GroupNonUniformAll, &[value]) => f.wave_all(value),
            (Op::GroupNonUniformAny, &[value]) => f.wave_any(value),
            (Op::GroupNonUniformAllEqual, &[value]) => {
                f.intrinsic(Intrinsic::All, [f.wave_all_equal(value)])
            }
            (Op::GroupNonUniformBroadcastFirst, &[value]) => f.wave_read_first(value),
            (Op::GroupNonUniformBroadcast | Op::GroupNonUniformShuffle, &[value, lane]) => {
                f.wave_read_lane(value, f.convert(lane, U32))
            }
            (Op::GroupNonUniformShuffleXor, &[value, mask]) => relative(value, Binary::Xor, mask),
            (Op::GroupNonUniformShuffleUp, &[value, distance]) => {
                relative(value, Binary::Sub, distance)
            }
            (Op::GroupNonUniformShuffleDown, &[value, distance]) => {
                relative(value, Binary::Add, distance)
            }
            (Op::GroupNonUniformRotateKHR, &[value, distance, ref cluster @ ..]) => {
                let size =
                    cluster.first().map_or_else(|| f.wave_lane_count(), |&it| f.convert(it, U32));
                let (mask, own) = (f.sub(size, uint(1)), f.wave_lane_index());
                let within = f.binary(Binary::And, f.add(own, f.convert(distance, U32)), mask);
                f.wave_read_lane(value, f.add(within, f.binary(Binary::And, own, f.not(mask))))
            }
            (Op::GroupNonUniformBallot, &[condition]) => f.wave_ballot(condition),
            (Op::GroupNonUniformInverseBallot, &[ballot]) => {
                self.has_lane(ballot, f.wave_lane_index())
            }
            (Op::GroupNonUniformBallotBitExtract, &[ballot, lane]) => {
                self.has_lane(ballot, f.convert(lane, U32))
            }
            (Op::GroupNonUniformBallotFindLSB, &[ballot]) => system::find_lane(f, ballot, true),
            (Op::GroupNonUniformBallotFindMSB, &[ballot]) => {
                system::find_lane(f, in_subgroup(ballot), false)
            }
            (Op::GroupNonUniformBallotBitCount, &[ballot]) => {
                let end = match extent {
                    Some(GroupOperation::ExclusiveScan) => f.wave_lane_index(),
                    Some(GroupOperation::InclusiveScan) => f.add(f.wave_lane_index(), uint(1)),
                    _ => f.wave_lane_count(),
                };
                let counted = f.binary(Binary::And, ballot, system::lanes_below(f, end));
                let counts = f.intrinsic(Intrinsic::CountBits, [counted]);
                (1..4)
                    .fold(f.index(counts, uint(0)), |sum, at| f.add(sum, f.index(counts, uint(at))))
            }
            (Op::GroupNonUniformQuadBroadcast, &[value, lane]) => {
                f.quad_read_lane(value, f.convert(lane, U32))
            }
            (Op::GroupNonUniformQuadSwap, &[value, direction]) => {
                let direction = match f.integer_value(direction) {
                    Some(0) => QuadDirection::X,
                    Some(1) => QuadDirection::Y,
                    _ => QuadDirection::Diagonal,
                };
                f.quad_read_across(direction, value)
            }
            (Op::GroupNonUniformQuadAllKHR | Op::GroupNonUniformQuadAnyKHR, &[condition]) => {
                self.require(7, "a vote within a quad");
                if op == Op::GroupNonUniformQuadAllKHR {
                    f.quad_all(condition)
                } else {
                    f.quad_any(condition)
                }
            }
            (_, &[value, ref cluster @ ..]) if wave_op(op).is_some() => self.combine_lanes(
                op,
                extent.unwrap_or(GroupOperation::Reduce),
                value,
                cluster.first().copied(),
            )?,
            _ => return Err(unsupported(format_args!("the instruction Op{op:?}"))),
        })
    }

    fn has_lane(&self, ballot: Expr, lane: Expr) -> Expr {
        let f = self.f;
        let word = f.index(ballot, f.binary(Binary::Shr, lane, uint(u32::BITS.ilog2())));
        f.convert(f.binary(Binary::And, f.binary(Binary::Shr, word, lane), uint(1)), Bool)
    }

    fn combine_lanes(
        &self,
        op: Op,
        extent: GroupOperation,
        value: Expr,
        cluster: Option<Expr>,
    ) -> Result<Expr> {
        use GroupOperation::{ClusteredReduce, ExclusiveScan, InclusiveScan, Reduce};
        let (f, declared) = (self.f, scalar_of(self.f, value));
        let combine = wave_op(op).unwrap_or(WaveOp::Sum);
        let value = match op {
            Op::GroupNonUniformSMin | Op::GroupNonUniformSMax => signed(f, value),
            _ if declared == Bool => f.convert(value, U32),
            _ => unsigned(f, value),
        };
        let has_prefix = matches!(combine, WaveOp::Sum | WaveOp::Product);
        let own = f.wave_lane_index();
        let combined = match (extent, cluster) {
            (Reduce, _) => f.wave_reduce(combine, value),
            (ExclusiveScan, _) if has_prefix => f.wave_prefix(combine, value),
            (InclusiveScan, _) if has_prefix => {
                self.combined(combine, f.wave_prefix(combine, value), value)
            }
            (ExclusiveScan, _) => {
                self.fold_lanes(combine, value, &|lane| f.compare(Compare::Lt, lane, own))
            }
            (InclusiveScan, _) => {
                self.fold_lanes(combine, value, &|lane| f.compare(Compare::Le, lane, own))
            }
            (ClusteredReduce, Some(size)) => self.fold_lanes(combine, value, &|lane| {
                f.compare(Compare::Lt, f.binary(Binary::Xor, lane, own), f.convert(size, U32))
            }),
            _ => return Err(unsupported(format_args!("the subgroup operation {extent:?}"))),
        };
        Ok(f.convert(combined, declared))
    }

    fn combined(&self, op: WaveOp, left: Expr, right: Expr) -> Expr {
        let f = self.f;
        match op {
            WaveOp::Sum => f.add(left, right),
            WaveOp::Product => f.mul(left, right),
            WaveOp::Min => f.intrinsic(Intrinsic::Min, [left, right]),
            WaveOp::Max => f.intrinsic(Intrinsic::Max, [left, right]),
            WaveOp::And => f.binary(Binary::And, left, right),
            WaveOp::Or => f.binary(Binary::Or, left, right),
            WaveOp::Xor => f.binary(Binary::Xor, left, right),
        }
    }

    /// What DXIL has no operation for: it reads each lane in turn, and combines those that count.
    fn fold_lanes(&self, op: WaveOp, value: Expr, counts: &dyn Fn(Expr) -> Expr) -> Expr {
        let f = self.f;
        let active = f.wave_ballot(true);
        let result = f.variable_with(f.splat(f.type_of(value), identity(op, scalar_of(f, value))));
        let next = f.variable_with(uint(0));
        f.begin_loop();
        let lane = f.load(next);
        let combined = self.combined(op, f.load(result), f.wave_read_lane(value, lane));
        let is_wanted = f.binary(Binary::And, self.has_lane(active, lane), counts(lane));
        f.store(result, f.select(is_wanted, combined, f.load(result)));
        f.store(next, f.add(lane, uint(1)));
        f.break_if(f.compare(Compare::Ge, next, f.wave_lane_count()));
        f.end_loop();
        f.load(result)
    }
}

/// How an arithmetic operation combines lanes.
pub(crate) fn wave_op(op: Op) -> Option<WaveOp> {
    Some(match op {
        Op::GroupNonUniformIAdd | Op::GroupNonUniformFAdd => WaveOp::Sum,
        Op::GroupNonUniformIMul | Op::GroupNonUniformFMul => WaveOp::Product,
        Op::GroupNonUniformSMin | Op::GroupNonUniformUMin | Op::GroupNonUniformFMin => WaveOp::Min,
        Op::GroupNonUniformSMax | Op::GroupNonUniformUMax | Op::GroupNonUniformFMax => WaveOp::Max,
        Op::GroupNonUniformBitwiseAnd | Op::GroupNonUniformLogicalAnd => WaveOp::And,
        Op::GroupNonUniformBitwiseOr | Op::GroupNonUniformLogicalOr => WaveOp::Or,
        Op::GroupNonUniformBitwiseXor | Op::GroupNonUniformLogicalXor => WaveOp::Xor,
        _ => return None,
    })
}

fn identity(op: WaveOp, scalar: ScalarType) -> Expr {
    let least = -1_i64 << (super::bits::width(scalar) - 1);
    match op {
        WaveOp::Min if scalar.is_float() => Expr::float(scalar, f64::INFINITY),
        WaveOp::Max if scalar.is_float() => Expr::float(scalar, f64::NEG_INFINITY),
        _ if scalar.is_float() => Expr::float(scalar, (op == WaveOp::Product).into()),
        WaveOp::Min if scalar.is_signed() => Expr::int(scalar, !least),
        WaveOp::Max if scalar.is_signed() => Expr::int(scalar, least),
        WaveOp::Min | WaveOp::And => Expr::int(scalar, -1),
        _ => Expr::int(scalar, (op == WaveOp::Product).into()),
    }
}
