//! The types that the table is written in.

/// The type of an operand or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Void,
    I1,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
    FloatPointer,
    BytePointer,
    /// The overload.
    T,
    /// `i1`, or a vector of them as long as the overload.
    BoolLikeT,
    /// `i32`, or a vector of them as long as the overload.
    I32LikeT,
    /// An element of the overload, which is a vector.
    ElementOfT,
    /// Four `T`s and a status, or one vector and a status.
    ResRet,
    /// 16 bytes of `T`s.
    CBufRet,
    FourT,
    Handle,
    NodeHandle,
    NodeRecordHandle,
    HitObject,
    ResBind,
    Properties,
    NodeInfo,
    NodeRecordInfo,
    FourI32,
    TwoI32,
    I32AndCarry,
    SplitDouble,
    Dimensions,
    SamplePos,
    /// A type of a preview, which may yet change.
    Unchecked,
}

/// A `dx.types.*` struct that is the same for all overloads.
pub(crate) struct FixedStruct {
    pub(crate) name: &'static str,
    pub(crate) fields: &'static [Slot],
}

impl Slot {
    pub(crate) fn fixed_struct(self) -> Option<FixedStruct> {
        use Slot::{BytePointer, F32, I1, I8, I32};
        let (name, fields): (_, &[Slot]) = match self {
            Self::Handle => ("dx.types.Handle", &[BytePointer]),
            Self::NodeHandle => ("dx.types.NodeHandle", &[BytePointer]),
            Self::NodeRecordHandle => ("dx.types.NodeRecordHandle", &[BytePointer]),
            Self::HitObject => ("dx.types.HitObject", &[BytePointer]),
            Self::ResBind => ("dx.types.ResBind", &[I32, I32, I32, I8]),
            Self::Properties => ("dx.types.ResourceProperties", &[I32; 2]),
            Self::NodeInfo => ("dx.types.NodeInfo", &[I32; 2]),
            Self::NodeRecordInfo => ("dx.types.NodeRecordInfo", &[I32; 2]),
            Self::FourI32 => ("dx.types.fouri32", &[I32; 4]),
            Self::TwoI32 => ("dx.types.twoi32", &[I32; 2]),
            Self::I32AndCarry => ("dx.types.i32c", &[I32, I1]),
            Self::SplitDouble => ("dx.types.splitdouble", &[I32; 2]),
            Self::Dimensions => ("dx.types.Dimensions", &[I32; 4]),
            Self::SamplePos => ("dx.types.SamplePos", &[F32; 2]),
            _ => return None,
        };
        Some(FixedStruct { name, fields })
    }
}

bitflags::bitflags! {
    /// The types that an operation's `T` can be.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Overloads: u16 {
        const F16 = 1 << 0;
        const F32 = 1 << 1;
        const F64 = 1 << 2;
        const I1 = 1 << 3;
        const I8 = 1 << 4;
        const I16 = 1 << 5;
        const I32 = 1 << 6;
        const I64 = 1 << 7;
        /// A pointer to any struct.
        const STRUCT_POINTER = 1 << 8;
        /// Any struct with a name, such as a resource.
        const OBJECT = 1 << 9;
        /// Vectors of the scalars in the set.
        const VECTOR = 1 << 10;
        /// Not those scalars themselves.
        const NO_SCALAR = 1 << 11;
        /// Those of a preview, which may yet change.
        const UNCHECKED = 1 << 12;
    }
}

impl std::fmt::Display for Overloads {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let types = (*self - Self::VECTOR - Self::NO_SCALAR).iter_names();
        let types = types.map(|(name, _)| name.to_lowercase().replace('_', " "));
        let types = types.collect::<Vec<_>>().join(", ");
        match *self {
            _ if self.contains(Self::NO_SCALAR) => write!(f, "vectors of {types}"),
            _ if self.contains(Self::VECTOR) => write!(f, "{types}, and vectors of those"),
            _ => f.write_str(&types),
        }
    }
}
