//! How a row describes a parameter or a result.

use crate::frontend::hlsl::tree::Passing;
use crate::frontend::hlsl::types::{Access, ObjectKind, Scalar};
use crate::info::{ResourceClass, ResourceKind};

/// The types that a parameter's components can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalars {
    /// Any argument converts to this one.
    Just(Scalar),
    Any,
    /// All but `bool`.
    Numbers,
    /// Floats but for `double`.
    Floats,
    AllFloats,
    /// Floats of 32 bits.
    Singles,
    Integers,
    Integers32,
    Integers64,
    Integers16Or32,
    // An argument of another type does not convert to these.
    OnlyFloat,
    OnlyDouble,
    OnlyUnsigned,
    OnlyIntegers32,
    OnlyIntegers64,
    OnlySigned16Or32,
    Only16Bits,
    Only32Bits,
}

impl Scalars {
    /// What an argument of a type outside the set converts to.
    pub(crate) fn default(self) -> Scalar {
        use Scalars::*;
        match self {
            Just(scalar) => scalar,
            Any | Numbers | Floats | AllFloats | Singles | OnlyFloat | Only32Bits => Scalar::F32,
            Integers | Integers32 | Integers16Or32 | OnlyIntegers32 | OnlySigned16Or32 => {
                Scalar::I32
            }
            Integers64 => Scalar::I64,
            OnlyIntegers64 => Scalar::U64,
            OnlyUnsigned => Scalar::U32,
            OnlyDouble => Scalar::F64,
            Only16Bits => Scalar::F16,
        }
    }

    pub(crate) fn contains(self, scalar: Scalar) -> bool {
        use {Scalar::*, Scalars::*};
        match self {
            Just(only) => scalar == only,
            Any => !matches!(scalar, PackedI8 | PackedU8),
            Numbers => !matches!(scalar, PackedI8 | PackedU8 | Bool),
            Floats => scalar.is_float() && scalar != F64,
            AllFloats => scalar.is_float(),
            Singles => matches!(scalar, F32 | Half | LiteralFloat),
            Integers => matches!(scalar, I16 | U16 | I32 | U32 | I64 | U64 | LiteralInt),
            Integers32 | OnlyIntegers32 => matches!(scalar, I32 | U32),
            Integers64 | OnlyIntegers64 => matches!(scalar, I64 | U64),
            Integers16Or32 => matches!(scalar, I16 | U16 | I32 | U32),
            OnlyFloat => scalar == F32,
            OnlyDouble => matches!(scalar, F64 | LiteralFloat),
            OnlyUnsigned => matches!(scalar, U32 | U64),
            OnlySigned16Or32 => matches!(scalar, I16 | I32),
            Only16Bits => matches!(scalar, F16 | I16 | U16),
            Only32Bits => matches!(scalar, F32 | Half | I32 | U32),
        }
    }

    pub(crate) fn accepts(self, scalar: Scalar) -> bool {
        use Scalars::*;
        let is_strict = matches!(
            self,
            OnlyFloat
                | OnlyDouble
                | OnlyUnsigned
                | OnlyIntegers32
                | OnlyIntegers64
                | OnlySigned16Or32
                | Only16Bits
                | Only32Bits
        );
        let is_fraction_for_bits = self == OnlyUnsigned && scalar == Scalar::LiteralFloat;
        !is_strict || self.contains(scalar) || (scalar.is_literal() && !is_fraction_for_bits)
    }

    /// For messages.
    pub(crate) fn name(self) -> &'static str {
        use Scalars::*;
        match self {
            Any => "any",
            Numbers => "numeric",
            Integers => "integer",
            Integers32 | OnlyIntegers32 => "int|uint",
            Integers64 | OnlyIntegers64 => "int64_t|uint64_t",
            Integers16Or32 => "int|uint|int16_t|uint16_t",
            OnlySigned16Or32 => "int|int16_t",
            Only16Bits => "half|int16_t|uint16_t",
            Only32Bits => "float|int|uint",
            _ => self.default().name(),
        }
    }

    /// A number whose components have a type of their own.
    pub(super) const fn own(self, extent: Extent) -> Formal {
        Formal::new(Kind::Number { scalars: self, is_shared: false, extent })
    }

    /// A number whose components have the common type of all such parameters of the row.
    pub(super) const fn shared(self, extent: Extent) -> Formal {
        Formal::new(Kind::Number { scalars: self, is_shared: true, extent })
    }
}

/// The objects that a parameter can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Objects {
    Sampler,
    ComparisonSampler,
    AnySampler,
    Uav,
    Scene,
    RayQuery,
    HitObject,
    NodeRecords,
}

impl Objects {
    pub(crate) fn accepts(self, kind: ObjectKind) -> bool {
        use ObjectKind::{NodeInput, NodeOutputRecords, View};
        match self {
            Self::Sampler => kind == ObjectKind::Sampler,
            Self::ComparisonSampler => kind == ObjectKind::ComparisonSampler,
            Self::AnySampler => matches!(kind, ObjectKind::Sampler | ObjectKind::ComparisonSampler),
            Self::Uav => kind.class() == Some(ResourceClass::Uav),
            Self::Scene => matches!(kind, View(ResourceKind::AccelerationStructure, _)),
            Self::RayQuery => kind == ObjectKind::RayQuery,
            Self::HitObject => kind == ObjectKind::HitObject,
            Self::NodeRecords => matches!(kind, NodeInput { .. } | NodeOutputRecords { .. }),
        }
    }

    /// For messages.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Sampler => "SamplerState",
            Self::ComparisonSampler => "SamplerComparisonState",
            Self::AnySampler => "SamplerState|SamplerComparisonState",
            Self::Uav => "UAV",
            Self::Scene => "RaytracingAccelerationStructure",
            Self::RayQuery => "RayQuery",
            Self::HitObject => "dx::HitObject",
            Self::NodeRecords => "node records",
        }
    }
}

/// The shapes that a parameter can have. A scalar argument is splatted to any of them.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Extent {
    Single,
    /// A scalar, a vector or a matrix: the same for all such parameters of the row.
    Each,
    Vector(Length),
    Matrix(Length, Length),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Length {
    Fixed(u32),
    // Three variables. Each is the least length that an argument has in its place.
    L,
    M,
    N,
    // Those of the receiver's `Geometry`.
    Coordinates,
    /// The coordinates, and a mip level if there are any.
    CoordinatesAndLevel,
    Offsets,
    Directions,
}

/// The lengths of the vectors that a view's methods take.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Geometry {
    /// The components of a gradient.
    pub(crate) directions: u32,
    pub(crate) is_array: bool,
    pub(crate) is_cube: bool,
    pub(crate) has_levels: bool,
    pub(crate) has_offsets: bool,
}

impl Geometry {
    pub(crate) fn of(receiver: Option<ObjectKind>) -> Self {
        use ResourceKind::*;
        let Some(ObjectKind::View(kind, access)) = receiver else { return Self::default() };
        let (directions, is_array) = match kind {
            Texture1DArray => (1, true),
            Texture2D | Texture2DMS | FeedbackTexture2D => (2, false),
            Texture2DArray | Texture2DMSArray | FeedbackTexture2DArray => (2, true),
            Texture3D | TextureCube => (3, false),
            TextureCubeArray => (3, true),
            _ => (1, false),
        };
        let is_cube = matches!(kind, TextureCube | TextureCubeArray);
        let is_read_texture = access == Access::Read && kind < TypedBuffer;
        let has_levels = is_read_texture && !kind.is_multisampled();
        Self { directions, is_array, is_cube, has_levels, has_offsets: is_read_texture && !is_cube }
    }

    pub(crate) fn coordinates(self) -> u32 {
        self.directions + u32::from(self.is_array)
    }

    /// How many numbers give the size of a mip level. A cube has no depth.
    fn sizes(self) -> u32 {
        self.coordinates() - u32::from(self.is_cube)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Void,
    Number {
        scalars: Scalars,
        is_shared: bool,
        extent: Extent,
    },
    /// The type between the receiver's angle brackets.
    Element,
    /// That, as storage.
    Record,
    /// Four components of a texel's type.
    Gathered,
    /// The method's template argument, or else the argument's type, or else `uint`.
    Templated,
    /// Any struct that holds only data.
    Struct,
    Ray,
    /// An argument that is one of these objects. A result is the type of the last argument.
    Object(Objects),
    /// The texture that a feedback texture is paired with.
    PairedTexture,
    /// A result that is an object, with the receiver's element type.
    New(ObjectKind),
    String,
    /// All further arguments.
    Rest,
}

/// What a texture's method takes a parameter for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    Reference,
    Bias,
    Level,
    Sample,
    Gradient,
    /// A view without offsets lacks the parameter.
    Offset,
    Clamp,
    Status,
    /// There is one parameter for each of the view's sizes.
    Size,
}

impl Role {
    /// What follows a parameter's type in a message.
    pub(crate) fn suffix(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Reference => " reference",
            Self::Bias => " bias",
            Self::Level => " level",
            Self::Sample => " sample",
            Self::Gradient => " gradient",
            Self::Offset => " offset",
            Self::Clamp => " clamp",
            Self::Status => " status",
            Self::Size => " size",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Formal {
    pub(crate) kind: Kind,
    pub(crate) passing: Passing,
    pub(crate) role: Role,
    /// Whether the arguments may end before it.
    pub(crate) is_optional: bool,
}

impl Formal {
    pub(super) const fn new(kind: Kind) -> Self {
        Self { kind, passing: Passing::In, role: Role::Plain, is_optional: false }
    }

    pub(super) const fn object(objects: Objects) -> Self {
        Self::new(Kind::Object(objects))
    }

    pub(super) const fn passed(self, passing: Passing) -> Self {
        Self { passing, ..self }
    }

    pub(super) const fn out(self) -> Self {
        self.passed(Passing::Out)
    }

    pub(super) const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub(super) const fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// How many parameters it stands for.
    pub(super) fn count(&self, geometry: Geometry) -> usize {
        match (self.kind, self.role) {
            (Kind::Rest, _) => usize::MAX,
            (_, Role::Offset) => geometry.has_offsets.into(),
            (_, Role::Size) => crate::support::wire::index(geometry.sizes()),
            _ => 1,
        }
    }
}

pub(super) const fn single(scalar: Scalar) -> Formal {
    Scalars::Just(scalar).own(Extent::Single)
}

pub(super) const fn each(scalar: Scalar) -> Formal {
    Scalars::Just(scalar).own(Extent::Each)
}

pub(super) const fn vector(scalar: Scalar, length: u32) -> Formal {
    Scalars::Just(scalar).own(Extent::Vector(Length::Fixed(length)))
}

pub(super) const VOID: Formal = Formal::new(Kind::Void);
pub(super) const BOOL: Formal = single(Scalar::Bool);
pub(super) const INT: Formal = single(Scalar::I32);
pub(super) const UINT: Formal = single(Scalar::U32);
pub(super) const FLOAT: Formal = single(Scalar::F32);
pub(super) const FLOAT2: Formal = vector(Scalar::F32, 2);
pub(super) const FLOAT3: Formal = vector(Scalar::F32, 3);
pub(super) const FLOAT4: Formal = vector(Scalar::F32, 4);
pub(super) const UINT4: Formal = vector(Scalar::U32, 4);

// Scalars, vectors or matrices, which have one type and one shape within a row.
pub(super) const ANY: Formal = Scalars::Any.shared(Extent::Each);
pub(super) const NUMBERS: Formal = Scalars::Numbers.shared(Extent::Each);
pub(super) const FLOATS: Formal = Scalars::Floats.shared(Extent::Each);
pub(super) const INTEGERS: Formal = Scalars::Integers.shared(Extent::Each);

pub(super) const ELEMENT: Formal = Formal::new(Kind::Element);
pub(super) const STRUCT: Formal = Formal::new(Kind::Struct);
pub(super) const SAMPLER: Formal = Formal::object(Objects::Sampler);
pub(super) const ANY_SAMPLER: Formal = Formal::object(Objects::AnySampler);
