//! Subgroup operations, which DXIL calls wave operations.

use naga::{CollectiveOperation, Direction, GatherMode, SubgroupOperation};

use super::Translator;
use crate::Result;
use crate::builder::Binary;
use crate::builder::high::{Expr, QuadDirection, WaveOp};
use crate::frontend::vulkan::unsupported;
use crate::info::ScalarType::U32;

impl Translator<'_> {
    pub(super) fn gather_lanes(&self, mode: GatherMode, value: Expr) -> Result<Expr> {
        let f = &self.f;
        let relative = |op, operand| {
            let lane = f.binary(op, f.wave_lane_index(), self.converted(operand, U32)?);
            Ok(f.wave_read_lane(value, lane))
        };
        match mode {
            GatherMode::BroadcastFirst => Ok(f.wave_read_first(value)),
            GatherMode::Broadcast(lane) | GatherMode::Shuffle(lane) => {
                Ok(f.wave_read_lane(value, self.converted(lane, U32)?))
            }
            GatherMode::ShuffleDown(distance) => relative(Binary::Add, distance),
            GatherMode::ShuffleUp(distance) => relative(Binary::Sub, distance),
            GatherMode::ShuffleXor(mask) => relative(Binary::Xor, mask),
            GatherMode::QuadBroadcast(lane) => {
                Ok(f.quad_read_lane(value, self.converted(lane, U32)?))
            }
            GatherMode::QuadSwap(direction) => {
                let direction = match direction {
                    Direction::X => QuadDirection::X,
                    Direction::Y => QuadDirection::Y,
                    Direction::Diagonal => QuadDirection::Diagonal,
                };
                Ok(f.quad_read_across(direction, value))
            }
        }
    }

    pub(super) fn combine_lanes(
        &self,
        operation: SubgroupOperation,
        extent: CollectiveOperation,
        value: Expr,
    ) -> Result<Expr> {
        use CollectiveOperation::{ExclusiveScan, InclusiveScan, Reduce};
        use SubgroupOperation as Operation;
        let f = &self.f;
        Ok(match (extent, operation) {
            (Reduce, Operation::All) => f.wave_all(value),
            (Reduce, Operation::Any) => f.wave_any(value),
            (Reduce, Operation::Add) => f.wave_reduce(WaveOp::Sum, value),
            (Reduce, Operation::Mul) => f.wave_reduce(WaveOp::Product, value),
            (Reduce, Operation::Min) => f.wave_reduce(WaveOp::Min, value),
            (Reduce, Operation::Max) => f.wave_reduce(WaveOp::Max, value),
            (Reduce, Operation::And) => f.wave_reduce(WaveOp::And, value),
            (Reduce, Operation::Or) => f.wave_reduce(WaveOp::Or, value),
            (Reduce, Operation::Xor) => f.wave_reduce(WaveOp::Xor, value),
            (ExclusiveScan, Operation::Add) => f.wave_prefix(WaveOp::Sum, value),
            (ExclusiveScan, Operation::Mul) => f.wave_prefix(WaveOp::Product, value),
            (InclusiveScan, Operation::Add) => f.add(f.wave_prefix(WaveOp::Sum, value), value),
            (InclusiveScan, Operation::Mul) => f.mul(f.wave_prefix(WaveOp::Product, value), value),
            _ => {
                return Err(unsupported(format_args!("a subgroup scan with {operation:?}")));
            }
        })
    }
}
