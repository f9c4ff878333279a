//! The higher layer: what lies between a syntax tree and DXIL.
//!
//! A [`Body`] writes one function. An [`Expr`] is a value of any [`DataType`](crate::info::DataType),
//! and a [`Place`] is somewhere that holds one: a variable, group-shared memory, part of a buffer,
//! a payload or a texel. Both are small handles that can be copied. The
//! [compiler guide](super) has the examples.

// A value is kept as its scalars, and each method turns into calls of the `FunctionBuilder` below.
// A place is kept as an `LValue`: a root, and an offset whose arithmetic is written only when the
// place is read or written. `places` walks an lvalue, and each kind of root has a file.
//
// A file imports only from its own group and those above, and never in a circle.

// Handles and tables.
mod constants;
mod expr;
mod intrinsic;
mod lvalue;
mod object_types;
mod scalars;
mod shape;
mod signature_view;

mod body;
mod operands;

// Values.
mod arithmetic;
mod componentwise;
mod conversions;
mod copies;
mod expansions;
mod linear_algebra;
mod operations;
mod values;
mod waves;

// Places.
mod atomics;
mod bit_fields;
mod buffers;
mod components;
mod objects;
mod places;
mod signature_places;
mod storage;

// The rest of a shader.
mod blocks;
mod debug;
mod externals;
mod flow;
mod handles;
mod hints;
mod nodes;
mod opaque;
mod payload_access;
mod rays;
mod returns;
mod signatures;
mod subroutines;
mod texels;
mod textures;

pub use body::Body;
pub use constants::{
    BarrierScope, CandidateType, CommittedStatus, MemoryTypes, PackMode, QuadDirection, RayFlags,
    RayQueryFlags, UnpackMode, WaveOp,
};
pub(crate) use debug::SourcePart;
pub use expr::{Expr, Exprs, Place};
pub use externals::{ExternalFunction, ExternalSignature};
pub use handles::HandleVariable;
pub use hints::{BranchHint, LoopHint};
pub use intrinsic::Intrinsic;
pub use nodes::{NodeOutput, RecordScope, Records};
pub(crate) use opaque::OperandVariable;
pub use payload_access::{PayloadAccess, annotate_payload};
pub use rays::{Ray, RayQuery, ShaderIndices};
pub use signature_view::{SignatureAccess, SignatureLeaf};
pub use storage::Global;
pub use subroutines::{Parameter, Subroutine};
pub use texels::Lookup;
