//! Operations across the lanes of a wave or a quad.

use super::body::Body;
use super::constants::{QuadDirection, WaveOp};
use super::expr::{Expr, Form};
use super::shape;
use crate::builder::{Binary, Op};
use crate::info::{DataType, ScalarType};
use crate::{Error, Result};

/// Waves and quads. They work on each component of a scalar, vector or matrix.
impl Body<'_> {
    /// Combines the values of all active lanes.
    #[track_caller]
    pub fn wave_reduce(&self, op: WaveOp, value: impl Into<Expr>) -> Expr {
        self.compute("wave_reduce", || {
            let value = value.into();
            let arithmetic = |code: u32| {
                self.mapped(Op::WaveActiveOp, &[value, code.into(), self.sign_kind(value)?])
            };
            let bitwise = |code: u32| self.mapped(Op::WaveActiveBit, &[value, code.into()]);
            match op {
                WaveOp::Sum => arithmetic(0),
                WaveOp::Product => arithmetic(1),
                WaveOp::Min => arithmetic(2),
                WaveOp::Max => arithmetic(3),
                WaveOp::And => bitwise(0),
                WaveOp::Or => bitwise(1),
                WaveOp::Xor => bitwise(2),
            }
        })
    }

    /// The sum or the product of the active lanes before this one.
    #[track_caller]
    pub fn wave_prefix(&self, op: WaveOp, value: impl Into<Expr>) -> Expr {
        self.compute("wave_prefix", || {
            let (value, code) = match op {
                WaveOp::Sum => (value.into(), 0),
                WaveOp::Product => (value.into(), 1),
                _ => return Err(no_prefix(op)),
            };
            self.mapped(Op::WavePrefixOp, &[value, code.into(), self.sign_kind(value)?])
        })
    }

    /// Combines the lanes before this one among those of a `uint4` mask, by any operation but
    /// `Min` and `Max`.
    #[track_caller]
    pub fn wave_multi_prefix(
        &self,
        op: WaveOp,
        value: impl Into<Expr>,
        mask: impl Into<Expr>,
    ) -> Expr {
        self.compute("wave_multi_prefix", || {
            let code = match op {
                WaveOp::Sum => 0,
                WaveOp::And => 1,
                WaveOp::Or => 2,
                WaveOp::Xor => 3,
                WaveOp::Product => 4,
                WaveOp::Min | WaveOp::Max => return Err(no_prefix(op)),
            };
            let (value, mask) = (value.into(), self.components(mask.into(), ScalarType::U32, 4)?);
            let word = |position: usize| self.define_scalar(ScalarType::U32, mask[position]);
            let arguments =
                [value, word(0), word(1), word(2), word(3), code.into(), self.sign_kind(value)?];
            self.mapped(Op::WaveMultiPrefixOp, &arguments)
        })
    }

    /// Whether a `bool` is true in any active lane.
    #[track_caller]
    pub fn wave_any(&self, condition: impl Into<Expr>) -> Expr {
        self.compute("wave_any", || self.mapped(Op::WaveAnyTrue, &[condition.into()]))
    }

    /// Whether a `bool` is true in all active lanes.
    #[track_caller]
    pub fn wave_all(&self, condition: impl Into<Expr>) -> Expr {
        self.compute("wave_all", || self.mapped(Op::WaveAllTrue, &[condition.into()]))
    }

    /// Whether all active lanes have the same value.
    #[track_caller]
    pub fn wave_all_equal(&self, value: impl Into<Expr>) -> Expr {
        self.compute("wave_all_equal", || self.mapped(Op::WaveActiveAllEqual, &[value.into()]))
    }

    /// A `uint4` with a bit for each active lane where a `bool` is true.
    #[track_caller]
    pub fn wave_ballot(&self, condition: impl Into<Expr>) -> Expr {
        self.compute("wave_ballot", || Ok(self.op(Op::WaveActiveBallot, [condition])))
    }

    /// In how many active lanes a `bool` is true.
    #[track_caller]
    pub fn wave_count(&self, condition: impl Into<Expr>) -> Expr {
        self.compute("wave_count", || self.mapped(Op::WaveAllBitCount, &[condition.into()]))
    }

    /// In how many active lanes before this one a `bool` is true.
    #[track_caller]
    pub fn wave_prefix_count(&self, condition: impl Into<Expr>) -> Expr {
        self.compute("wave_prefix_count", || {
            self.mapped(Op::WavePrefixBitCount, &[condition.into()])
        })
    }

    /// A `uint4` with a bit for each active lane that has this lane's value, in all its components.
    #[track_caller]
    pub fn wave_match(&self, value: impl Into<Expr>) -> Expr {
        self.compute("wave_match", || {
            let value = self.stored(value.into(), None)?;
            if let DataType::Vector(_, length @ 2..) = value.ty
                && self.has_model(9)
            {
                let vector = Expr(Form::Opaque(self.native(value, length)?));
                return Ok(self.op(Op::WaveMatch, [vector]));
            }
            let data = self.split(value)?;
            let ty = shape::scalar_of(&data.ty)?;
            let masks = data
                .scalars
                .iter()
                .map(|&scalar| self.op(Op::WaveMatch, [self.define_scalar(ty, scalar)]));
            Ok(masks.reduce(|all, mask| self.binary(Binary::And, all, mask)).unwrap_or(Expr::NONE))
        })
    }

    /// The value in another lane.
    #[track_caller]
    pub fn wave_read_lane(&self, value: impl Into<Expr>, lane: impl Into<Expr>) -> Expr {
        self.compute("wave_read_lane", || {
            self.mapped(Op::WaveReadLaneAt, &[value.into(), lane.into()])
        })
    }

    /// The value in the first active lane.
    #[track_caller]
    pub fn wave_read_first(&self, value: impl Into<Expr>) -> Expr {
        self.compute("wave_read_first", || self.mapped(Op::WaveReadLaneFirst, &[value.into()]))
    }

    /// This lane's place in its wave.
    #[track_caller]
    pub fn wave_lane_index(&self) -> Expr {
        self.compute("wave_lane_index", || Ok(self.op(Op::WaveGetLaneIndex, ())))
    }

    /// The lanes in a wave.
    #[track_caller]
    pub fn wave_lane_count(&self) -> Expr {
        self.compute("wave_lane_count", || Ok(self.op(Op::WaveGetLaneCount, ())))
    }

    /// Whether this is the first active lane.
    #[track_caller]
    pub fn wave_is_first_lane(&self) -> Expr {
        self.compute("wave_is_first_lane", || Ok(self.op(Op::WaveIsFirstLane, ())))
    }

    /// The value in one of the quad's four lanes.
    #[track_caller]
    pub fn quad_read_lane(&self, value: impl Into<Expr>, lane: impl Into<Expr>) -> Expr {
        self.compute("quad_read_lane", || {
            self.mapped(Op::QuadReadLaneAt, &[value.into(), lane.into()])
        })
    }

    /// The value in a neighbouring lane of the quad.
    #[track_caller]
    pub fn quad_read_across(&self, direction: QuadDirection, value: impl Into<Expr>) -> Expr {
        self.compute("quad_read_across", || {
            let value = value.into();
            // The operation has no overload for booleans.
            let scalar = shape::scalar_of(&self.ty(value)?)?;
            let word = if scalar == ScalarType::Bool { ScalarType::U32 } else { scalar };
            Ok(self.convert(
                self.mapped(Op::QuadOp, &[self.convert(value, word), direction.into()])?,
                scalar,
            ))
        })
    }

    /// Whether a `bool` is true in any lane of the quad.
    #[track_caller]
    pub fn quad_any(&self, condition: impl Into<Expr>) -> Expr {
        self.compute("quad_any", || self.quad_vote(Binary::Or, condition.into()))
    }

    /// Whether a `bool` is true in all lanes of the quad.
    #[track_caller]
    pub fn quad_all(&self, condition: impl Into<Expr>) -> Expr {
        self.compute("quad_all", || self.quad_vote(Binary::And, condition.into()))
    }

    /// Before shader model 6.7 it reads the other three lanes.
    fn quad_vote(&self, op: Binary, condition: Expr) -> Result<Expr> {
        if self.has_model(7) {
            return self.mapped(Op::QuadVote, &[condition, u32::from(op == Binary::And).into()]);
        }
        let own = self.select(condition, u32::MAX, 0u32);
        let others = [QuadDirection::X, QuadDirection::Y, QuadDirection::Diagonal]
            .map(|direction| self.quad_read_across(direction, own));
        let all = others.into_iter().fold(own, |all, other| self.binary(op, all, other));
        Ok(self.convert(self.binary(Binary::And, all, 1), ScalarType::Bool))
    }

    /// The operand that is 1 for unsigned integers.
    fn sign_kind(&self, value: Expr) -> Result<Expr> {
        Ok(u32::from(shape::scalar_of(&self.ty(value)?)?.is_unsigned()).into())
    }
}

fn no_prefix(op: WaveOp) -> Error {
    Error::invalid(format!("DXIL has no such prefix operation as {op:?}"))
}
