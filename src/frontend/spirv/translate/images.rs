//! Instructions on images, rays and ray queries.

use spirv::{ImageOperands, Op};

use super::Translator;
use crate::Result;
use crate::builder::high::Expr;
use crate::frontend::spirv::instruction::Instruction;
use crate::frontend::vulkan::images::Access;
use crate::frontend::vulkan::pointers::Pointer;
use crate::frontend::vulkan::unsupported;
use crate::info::{DataType, ScalarType};

/// An instruction that reads texels.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Read {
    Sample,
    Compare,
    Fetch,
    Gather,
    GatherCompare,
}

fn read(op: Op) -> Option<Read> {
    use Op::*;
    Some(match op {
        ImageSampleImplicitLod
        | ImageSampleExplicitLod
        | ImageSampleProjImplicitLod
        | ImageSampleProjExplicitLod
        | ImageSparseSampleImplicitLod
        | ImageSparseSampleExplicitLod => Read::Sample,
        ImageSampleDrefImplicitLod
        | ImageSampleDrefExplicitLod
        | ImageSampleProjDrefImplicitLod
        | ImageSampleProjDrefExplicitLod
        | ImageSparseSampleDrefImplicitLod
        | ImageSparseSampleDrefExplicitLod => Read::Compare,
        ImageFetch | ImageRead | ImageSparseFetch | ImageSparseRead => Read::Fetch,
        ImageGather | ImageSparseGather => Read::Gather,
        ImageDrefGather | ImageSparseDrefGather => Read::GatherCompare,
        _ => return None,
    })
}

impl Translator<'_, '_> {
    pub(super) fn resource_instruction(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let invocation = self.invocation;
        if let Some(read) = read(instruction.op) {
            let texel = self.read_texels(instruction, read)?;
            return self.define(instruction, texel);
        }
        let value = match (instruction.op, instruction.words) {
            (Op::SampledImage, &[ty, id, image, sampler]) => {
                let (image, sampler) =
                    (self.pointer(image)?.image()?, self.pointer(sampler)?.sampler()?);
                self.define_resource(ty, id, Pointer::SampledImage { image, sampler });
                return Ok(());
            }
            (Op::Image, &[_, id, sampled]) => {
                let image = self.pointer(sampled)?.image()?;
                self.define_pointer(id, Pointer::Descriptor(image));
                return Ok(());
            }
            (Op::ImageTexelPointer, &[_, id, image, coordinates, _]) => {
                let image = self.pointer(image)?;
                let image = if self.is_non_uniform(id) { image.non_uniform() } else { image };
                let texel = invocation.texel(&image, self.value(coordinates)?)?;
                self.define_pointer(id, texel);
                return Ok(());
            }
            (Op::ImageWrite, &[image, coordinates, texel, ref operands @ ..]) => {
                let access = self.image_operands(instruction, operands)?;
                return invocation.write_texel(
                    &self.pointer(image)?,
                    self.value(coordinates)?,
                    self.value(texel)?,
                    access.sample,
                );
            }
            (Op::ImageQuerySize | Op::ImageQuerySizeLod, &[_, _, image, ref level @ ..]) => {
                invocation.image_size(&self.pointer(image)?, self.values(level)?.pop())?
            }
            (Op::ImageQueryLevels, &[_, _, image]) => {
                invocation.image_levels(&self.pointer(image)?)?
            }
            (Op::ImageQuerySamples, &[_, _, image]) => {
                invocation.image_samples(&self.pointer(image)?)?
            }
            (Op::ImageQueryLod, &[_, _, sampled, coordinates]) => invocation.level_of_detail(
                &self.pointer(sampled)?,
                self.value(coordinates)?,
                self.depth_images.contains(&sampled),
            )?,
            (Op::TraceRayKHR, &[scene, ref ray @ .., payload]) => {
                let (scene, payload) = (self.pointer(scene)?, self.pointer(payload)?);
                return invocation.trace_ray(&scene, &self.values(ray)?, &payload);
            }
            (Op::ExecuteCallableKHR, &[index, data]) => {
                return invocation.call_shader(self.value(index)?, &self.pointer(data)?);
            }
            (Op::ReportIntersectionKHR, &[_, _, t, kind]) => {
                invocation.report_hit(self.value(t)?, self.value(kind)?)?
            }
            (Op::RayQueryInitializeKHR, &[query, scene, ref ray @ ..]) => {
                return invocation.initialize_query(
                    &self.pointer(query)?,
                    &self.pointer(scene)?,
                    &self.values(ray)?,
                );
            }
            (
                op @ (Op::RayQueryTerminateKHR
                | Op::RayQueryGenerateIntersectionKHR
                | Op::RayQueryConfirmIntersectionKHR),
                &[query, ref t @ ..],
            ) => {
                return invocation
                    .query(op, &self.pointer(query)?, self.values(t)?.pop())
                    .map(drop);
            }
            (op, &[_, _, query, ref which @ ..]) if is_of_ray_query(op) => {
                invocation.query(op, &self.pointer(query)?, self.values(which)?.pop())?
            }
            _ => return self.value_instruction(instruction),
        };
        self.define(instruction, value)
    }

    fn read_texels(&mut self, instruction: Instruction<'_>, read: Read) -> Result<Expr> {
        let (f, invocation, [ty, _, image, coordinates]) =
            (self.f, self.invocation, instruction.array()?);
        let (image, coordinates) = (self.pointer(image)?, self.value(coordinates)?);
        let has_extra = matches!(read, Read::Compare | Read::Gather | Read::GatherCompare);
        let mut access =
            self.image_operands(instruction, instruction.rest(4 + usize::from(has_extra)))?;
        if matches!(read, Read::Compare | Read::GatherCompare) {
            access.compare = Some(self.value(instruction.word(4)?)?);
        }
        access.is_projective = (Op::ImageSampleProjImplicitLod
            ..=Op::ImageSampleProjDrefExplicitLod)
            .contains(&instruction.op);
        // A sparse read returns a struct of a code and the texel.
        let mut result = self.cx.declarations.data(ty)?;
        if let DataType::Struct(pair) = result {
            result = pair.members.last().map_or(result, |texel| &texel.ty);
            access.residency = Some(f.variable(ScalarType::Bool));
        }
        let texel = match read {
            Read::Sample | Read::Compare => invocation.sample(&image, coordinates, access)?,
            Read::Fetch => invocation.read_texel(&image, coordinates, access)?,
            Read::Gather => invocation.gather(
                &image,
                coordinates,
                self.cx.declarations.integer(instruction.word(4)?)?,
                access,
            )?,
            Read::GatherCompare => invocation.gather(&image, coordinates, 0, access)?,
        };
        let texel = f.shuffle(texel, &[0, 1, 2, 3][..result.scalar_count().clamp(1, 4) as usize]);
        access
            .residency
            .map_or(Ok(texel), |is_resident| self.pair(ty, [f.load(is_resident), texel]))
    }

    /// `words` is a mask, and then the operands of its bits in ascending order.
    fn image_operands(&mut self, instruction: Instruction<'_>, words: &[u32]) -> Result<Access> {
        use ImageOperands as Has;
        let (mut access, mut words) = (Access::default(), words.iter().copied());
        let mask = words.next().unwrap_or(0);
        let mut next = || {
            self.value(
                words.next().ok_or_else(|| instruction.malformed("it has too few operands"))?,
            )
        };
        for bit in (0..u32::BITS).map(|position| 1 << position).filter(|bit| mask & bit != 0) {
            match Has::from_bits_retain(bit) {
                Has::BIAS => access.bias = Some(next()?),
                Has::LOD => access.level = Some(next()?),
                Has::GRAD => access.gradients = Some([next()?, next()?]),
                Has::CONST_OFFSET | Has::OFFSET => access.offset = Some(next()?),
                Has::CONST_OFFSETS | Has::OFFSETS => access.offsets = Some(next()?),
                Has::SAMPLE => access.sample = Some(next()?),
                Has::MIN_LOD => access.min_level = Some(next()?),
                Has::MAKE_TEXEL_AVAILABLE | Has::MAKE_TEXEL_VISIBLE => _ = next()?,
                Has::NON_PRIVATE_TEXEL | Has::SIGN_EXTEND | Has::ZERO_EXTEND | Has::NONTEMPORAL => {
                }
                other => return Err(unsupported(format_args!("the image operand {other:?}"))),
            }
        }
        Ok(access)
    }
}

fn is_of_ray_query(op: Op) -> bool {
    matches!(
        op,
        Op::RayQueryProceedKHR
            | Op::RayQueryGetIntersectionTypeKHR
            | Op::RayQueryGetIntersectionTriangleVertexPositionsKHR
    ) || (Op::RayQueryGetRayTMinKHR..=Op::RayQueryGetIntersectionWorldToObjectKHR).contains(&op)
}
