//! The enums and flags that operations take as constant operands.

use super::expr::Expr;
use crate::builder::{Atomic, Barrier, Value};

/// How a wave's values are combined. `Min` and `Max` follow the sign of their type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WaveOp {
    /// `+`
    Sum,
    /// `*`
    Product,
    /// The least.
    Min,
    /// The greatest.
    Max,
    /// `&`
    And,
    /// `|`
    Or,
    /// `^`
    Xor,
}

/// Which other lane of a quad is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum QuadDirection {
    /// The one in the same row.
    X = 0,
    /// The one in the same column.
    Y = 1,
    /// The opposite one.
    Diagonal = 2,
}

/// How [`Op::Pack4x8`](crate::builder::Op::Pack4x8) makes a byte of each number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PackMode {
    /// It keeps the low bits.
    Truncate = 0,
    /// It clamps to 0 to 255.
    ClampUnsigned = 1,
    /// It clamps to -128 to 127.
    ClampSigned = 2,
}

/// How [`Op::Unpack4x8`](crate::builder::Op::Unpack4x8) widens each byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UnpackMode {
    /// With zeros.
    Unsigned = 0,
    /// With its sign.
    Signed = 1,
}

/// What [`Op::RayQuery_CommittedStatus`](crate::builder::Op::RayQuery_CommittedStatus) returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CommittedStatus {
    /// No hit has been committed.
    Nothing = 0,
    /// The closest hit is a triangle.
    Triangle = 1,
    /// The closest hit is a procedural primitive.
    Procedural = 2,
}

/// What [`Op::RayQuery_CandidateType`](crate::builder::Op::RayQuery_CandidateType) returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CandidateType {
    /// A triangle that is not opaque.
    NonOpaqueTriangle = 0,
    /// A procedural primitive.
    Procedural = 1,
}

bitflags::bitflags! {
    /// HLSL's `RAY_FLAG`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct RayFlags: u32 {
        /// All geometry counts as opaque.
        const FORCE_OPAQUE = 0x1;
        /// No geometry counts as opaque.
        const FORCE_NON_OPAQUE = 0x2;
        /// The first hit that is found is final.
        const ACCEPT_FIRST_HIT_AND_END_SEARCH = 0x4;
        /// No closest-hit shader runs.
        const SKIP_CLOSEST_HIT_SHADER = 0x8;
        /// Triangles that face away are missed.
        const CULL_BACK_FACING_TRIANGLES = 0x10;
        /// Triangles that face the ray are missed.
        const CULL_FRONT_FACING_TRIANGLES = 0x20;
        /// Opaque geometry is missed.
        const CULL_OPAQUE = 0x40;
        /// Geometry that is not opaque is missed.
        const CULL_NON_OPAQUE = 0x80;
        /// All triangles are missed.
        const SKIP_TRIANGLES = 0x100;
        /// All procedural primitives are missed.
        const SKIP_PROCEDURAL_PRIMITIVES = 0x200;
        /// Opacity micromaps have two states, from shader model 6.9.
        const FORCE_OMM_2_STATE = 0x400;
    }

    /// HLSL's `RAYQUERY_FLAG`, from shader model 6.9.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct RayQueryFlags: u32 {
        /// The query may meet opacity micromaps.
        const ALLOW_OPACITY_MICROMAPS = 0x1;
    }

    /// The memory that [`Op::BarrierByMemoryType`](crate::builder::Op::BarrierByMemoryType) orders.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct MemoryTypes: u32 {
        /// UAVs.
        const UAVS = 0x1;
        /// Group-shared memory.
        const GROUP_SHARED = 0x2;
        /// A node's input records.
        const NODE_INPUT = 0x4;
        /// A node's output records.
        const NODE_OUTPUT = 0x8;
    }

    /// The `SemanticFlags` of shader model 6.8's barriers.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct BarrierScope: u32 {
        /// Every thread of the group reaches the barrier.
        const SYNC_GROUP = 0x1;
        /// Writes are seen by the group.
        const GROUP = 0x2;
        /// Writes are seen by the whole device.
        const DEVICE = 0x4;
        /// Writes are seen after threads are reordered, from shader model 6.9.
        const REORDER = 0x8;
    }
}

macro_rules! operands {
    ($number:expr => $($ty:ident)+) => {$(
        impl From<$ty> for Expr {
            fn from(constant: $ty) -> Self {
                ($number as fn($ty) -> u32)(constant).into()
            }
        }

        impl From<$ty> for Value {
            fn from(constant: $ty) -> Self {
                ($number as fn($ty) -> u32)(constant).into()
            }
        }
    )+};
}

operands!(|variant| variant as u32 => Atomic QuadDirection PackMode UnpackMode CommittedStatus CandidateType);
operands!(|flags| flags.bits() => Barrier RayFlags RayQueryFlags MemoryTypes BarrierScope);
