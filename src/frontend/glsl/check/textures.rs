//! The built-in functions of textures and images. Their parameters follow from their names, and from
//! the type of the first argument.

use spirv::Dim;

use super::Checker;
use super::conversions::NoChoice;
use super::function_table::atomic;
use super::types::Opaque;
use crate::frontend::glsl::operation::{MAX_PARTS, Operation, Part, Read, Texture};
use crate::frontend::hlsl::tree::{ExprId, Parameter, Passing};
use crate::frontend::hlsl::types::{Scalar, TypeId};
use crate::frontend::vulkan::shader::Image;
use crate::info::{ScalarType, ShaderStage};
use crate::{Result, Span};

/// What the words of a name say, as in `sparseTextureGradOffsetClampARB`.
#[derive(Clone, Copy)]
struct Name {
    family: Family,
    is_sparse: bool,
    is_projective: bool,
    has_level: bool,
    has_gradients: bool,
    offset: Option<Part>,
    has_min_level: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Sample,
    Gather,
    Fetch,
    ImageLoad,
    SubpassLoad,
}

/// The first argument.
#[derive(Clone, Copy)]
struct Subject {
    image: Image,
    has_sampler: bool,
    is_shadow: bool,
}

/// A function's parameters after the first, its result, and what it does.
struct Signature {
    parameters: Vec<Parameter>,
    result: TypeId,
    operation: Operation,
}

fn decompose(name: &str) -> Option<Name> {
    let families = [
        ("textureGather", "sparseTextureGather", Family::Gather),
        ("texture", "sparseTexture", Family::Sample),
        ("texelFetch", "sparseTexelFetch", Family::Fetch),
        ("imageLoad", "sparseImageLoad", Family::ImageLoad),
        ("subpassLoad", "subpassLoad", Family::SubpassLoad),
    ];
    let (family, is_sparse, mut rest) =
        families.into_iter().find_map(|(plain, sparse, family)| {
            let plain = name.strip_prefix(plain).map(|rest| (family, false, rest));
            plain.or_else(|| Some((family, true, name.strip_prefix(sparse)?)))
        })?;
    let mut has = |word, is_allowed: bool| {
        is_allowed && rest.strip_prefix(word).map(|after| rest = after).is_some()
    };
    let is_sample = family == Family::Sample;
    let (is_projective, has_level) = (has("Proj", is_sample), has("Lod", is_sample));
    let has_gradients = has("Grad", is_sample && !has_level);
    let offset = match has("Offsets", family == Family::Gather) {
        true => Some(Part::Offsets),
        false => has("Offset", !matches!(family, Family::ImageLoad | Family::SubpassLoad))
            .then_some(Part::Offset),
    };
    let has_min_level = has("Clamp", is_sample && !has_level);
    let is_whole = rest == if is_sparse || has_min_level { "ARB" } else { "" };
    is_whole.then_some(Name {
        family,
        is_sparse,
        is_projective,
        has_level,
        has_gradients,
        offset,
        has_min_level,
    })
}

fn input(ty: TypeId) -> Parameter {
    Parameter { ty, passing: Passing::In }
}

fn texel_scalar(image: Image) -> Scalar {
    match image.scalar {
        ScalarType::I32 => Scalar::I32,
        ScalarType::U32 => Scalar::U32,
        _ => Scalar::F32,
    }
}

fn has_levels(image: Image) -> bool {
    !image.is_storage
        && !image.is_multisampled
        && !matches!(image.dim, Dim::DimBuffer | Dim::DimSubpassData)
}

impl Checker<'_> {
    /// `None` if no such function has the name.
    pub(super) fn image_call(
        &mut self,
        name: &str,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<Result<ExprId>> {
        const QUERIES: [&str; 7] = [
            "textureSize",
            "imageSize",
            "textureQueryLevels",
            "textureQueryLod",
            "textureSamples",
            "imageSamples",
            "imageStore",
        ];
        let read = decompose(name);
        if read.is_none()
            && !QUERIES.contains(&name)
            && name.strip_prefix("imageAtomic").and_then(atomic).is_none()
        {
            return None;
        }
        let first = arguments.first().map(|&first| self.ty(first));
        let subject = match first.and_then(|ty| self.opaque.get(&ty)) {
            Some(&Opaque::Sampled { image, is_shadow }) => {
                Some(Subject { image, has_sampler: true, is_shadow })
            }
            Some(&Opaque::Image(image)) => {
                Some(Subject { image, has_sampler: false, is_shadow: false })
            }
            _ => None,
        };
        let signature = subject.and_then(|subject| match read {
            Some(read) => self.read_signature(read, subject, &arguments[1..]),
            None => self.other_signature(name, subject),
        });
        let call = signature.zip(first).and_then(|(mut signature, ty)| {
            signature.parameters.insert(0, Parameter { ty, passing: Passing::Reference });
            self.distances(&signature.parameters, arguments).map(|_| signature)
        });
        Some(match call {
            Some(Signature { parameters, result, operation }) => {
                self.operation_call(operation, &parameters, arguments, result, span)
            }
            None => Err(self.no_choice(NoChoice::NoneFits, name, arguments, span)),
        })
    }

    fn other_signature(
        &mut self,
        name: &str,
        Subject { image, has_sampler, is_shadow }: Subject,
    ) -> Option<Signature> {
        if image.is_storage != name.starts_with("image") || image.dim == Dim::DimSubpassData {
            return None;
        }
        let types = &mut self.tree.types;
        let (int, scalar) = (types.int, types.scalar(texel_scalar(image)));
        let mut place = vec![types.vector(Scalar::I32, image.coordinates())];
        place.extend(image.is_multisampled.then_some(int));
        let (parameters, result, operation) = match name {
            "textureSize" | "imageSize" => (
                Vec::from_iter(has_levels(image).then_some(int)),
                types.vector(Scalar::I32, image.extents()),
                Operation::ImageSize,
            ),
            "textureQueryLevels" if has_levels(image) => (Vec::new(), int, Operation::ImageLevels),
            "textureSamples" | "imageSamples" if image.is_multisampled => {
                (Vec::new(), int, Operation::ImageSamples)
            }
            "textureQueryLod" if has_sampler && has_levels(image) => {
                let operation = Operation::LevelOfDetail { compares: is_shadow };
                (
                    vec![types.vector(Scalar::F32, image.axes())],
                    types.vector(Scalar::F32, 2),
                    operation,
                )
            }
            "imageStore" => (
                [place, vec![types.vector(texel_scalar(image), 4)]].concat(),
                types.void,
                Operation::ImageStore,
            ),
            _ => {
                let op = atomic(name.strip_prefix("imageAtomic")?)?;
                (
                    [place, vec![scalar; if op.is_some() { 1 } else { 2 }]].concat(),
                    scalar,
                    Operation::Atomic { op, is_texel: true },
                )
            }
        };
        Some(Signature {
            parameters: parameters.into_iter().map(input).collect(),
            result,
            operation,
        })
    }

    fn read_signature(
        &mut self,
        name: Name,
        subject: Subject,
        arguments: &[ExprId],
    ) -> Option<Signature> {
        let (Subject { image, has_sampler, is_shadow }, family) = (subject, name.family);
        let is_attachment = image.dim == Dim::DimSubpassData;
        let fits = match family {
            Family::Sample => has_sampler && has_levels(image),
            Family::Gather => {
                has_sampler && has_levels(image) && matches!(image.dim, Dim::Dim2D | Dim::DimCube)
            }
            Family::Fetch => {
                !image.is_storage && !is_attachment && !is_shadow && image.dim != Dim::DimCube
            }
            Family::ImageLoad => image.is_storage,
            Family::SubpassLoad => is_attachment,
        };
        let is_flat = image.dim != Dim::DimCube;
        if !fits
            || name.offset.is_some() && !is_flat
            || name.is_projective && (image.is_array || !is_flat)
        {
            return None;
        }
        let is_filtered = matches!(family, Family::Sample | Family::Gather);
        // The reference follows the coordinates where there is room, and is never before the third.
        let reference = Some(image.coordinates().max(2))
            .filter(|&at| is_shadow && family == Family::Sample && at < 4);
        let given =
            arguments.first().and_then(|&it| self.numeric(self.ty(it))).map(|it| it.shape.count());
        let length = match reference {
            _ if name.is_projective && (is_shadow || given == Some(4)) => 4,
            Some(at) => at + 1,
            None => image.coordinates() + u32::from(name.is_projective),
        };
        let has_derivatives =
            self.stage == ShaderStage::Pixel || self.interface.modes.derivative_groups.is_some();
        let is_implicit = family == Family::Sample && !name.has_level && !name.has_gradients;
        let mut parts = Vec::from_iter(
            [
                (is_shadow && reference.is_none()).then_some(Part::Compare),
                (name.has_level || family == Family::Fetch && has_levels(image))
                    .then_some(Part::Level),
                image.is_multisampled.then_some(Part::Sample),
                name.has_gradients.then_some(Part::Gradient),
                name.has_gradients.then_some(Part::Gradient),
                name.offset,
                name.has_min_level.then_some(Part::MinLevel),
                name.is_sparse.then_some(Part::Texel),
            ]
            .into_iter()
            .flatten(),
        );
        if arguments.len() > parts.len() + usize::from(!is_attachment) {
            parts.extend((is_implicit && has_derivatives).then_some(Part::Bias));
            parts.extend((family == Family::Gather && !is_shadow).then_some(Part::Channel));
        }

        let types = &mut self.tree.types;
        let texel = if is_shadow && family == Family::Sample {
            types.float
        } else {
            types.vector(texel_scalar(image), 4)
        };
        let at = (!is_attachment).then(|| {
            input(types.vector(if is_filtered { Scalar::F32 } else { Scalar::I32 }, length))
        });
        let others = parts.iter().map(|part| match part {
            Part::Level if !is_filtered => input(types.int),
            Part::Compare | Part::Bias | Part::Level | Part::MinLevel => input(types.float),
            Part::Sample | Part::Channel => input(types.int),
            Part::Gradient => input(types.vector(Scalar::F32, image.axes())),
            Part::Offset => input(types.vector(Scalar::I32, image.axes())),
            Part::Offsets => {
                let offset = types.vector(Scalar::I32, 2);
                input(types.array(offset, 4))
            }
            Part::Texel => Parameter { ty: texel, passing: Passing::Out },
        });
        let parameters = at.into_iter().chain(others).collect();
        let read = match family {
            Family::Sample if is_implicit && !has_derivatives => Read::SampleFirstLevel,
            Family::Sample => Read::Sample,
            Family::Gather => Read::Gather,
            _ => Read::Fetch,
        };
        let parts: [_; MAX_PARTS] = std::array::from_fn(|position| parts.get(position).copied());
        let operation = Operation::Texture(Texture {
            read,
            is_projective: name.is_projective,
            reference,
            parts,
        });
        Some(Signature {
            parameters,
            result: if name.is_sparse { self.tree.types.int } else { texel },
            operation,
        })
    }
}
