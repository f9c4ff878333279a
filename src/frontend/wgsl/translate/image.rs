//! Samples, gathers, loads, stores and queries of textures.

use naga::{Expression, ImageClass, ImageDimension, ImageQuery, SampleLevel, TypeInner};

use super::texture_types::has_one_channel;
use super::{Node, Operand, Translator, misplaced, uint};
use crate::Result;
use crate::builder::Handle;
use crate::builder::high::{Expr, Intrinsic, Lookup};
use crate::frontend::vulkan::float;
use crate::frontend::wgsl::types;
use crate::info::ScalarType::{self, F32, I32};

impl Translator<'_> {
    pub(super) fn sample(&self, expression: &Expression) -> Result<Expr> {
        let Expression::ImageSample {
            image,
            sampler,
            gather,
            coordinate,
            array_index,
            offset,
            level,
            depth_ref,
            clamp_to_edge,
        } = *expression
        else {
            return Err(misplaced("a sample"));
        };
        let (f, sampler) = (&self.f, self.handle(sampler)?);
        let coordinates = self.coordinates(coordinate, array_index, F32)?;
        if let Operand::ExternalTexture(index) = self.operand(image)? {
            return Ok(self.sample_external(&self.external_textures[index], sampler, coordinates));
        }
        let texture = self.handle(image)?;
        if clamp_to_edge {
            return Ok(self.sample_within(texture, sampler, coordinates, [float(0.0), float(1.0)]));
        }
        let mut lookup = Lookup::new();
        if let Some(offset) = offset {
            lookup = lookup.offset(self.value(offset)?);
        }
        if let Some(reference) = depth_ref {
            lookup = lookup.compare(self.value(reference)?);
        }
        if let Some(channel) = gather {
            return Ok(f.gather(texture, sampler, coordinates, channel.index(), lookup));
        }
        let lookup = match level {
            SampleLevel::Auto => lookup,
            SampleLevel::Zero => lookup.level(float(0.0)),
            SampleLevel::Exact(level) => lookup.level(self.converted(level, F32)?),
            SampleLevel::Bias(bias) => {
                // WGSL clamps it, and DXIL refuses a constant outside this range.
                let arguments = [self.value(bias)?, float(-16.0), float(15.99)];
                lookup.bias(f.intrinsic(Intrinsic::Clamp, arguments))
            }
            SampleLevel::Gradient { x, y } => lookup.gradients(self.value(x)?, self.value(y)?),
        };
        Ok(f.sample(texture, sampler, coordinates, lookup))
    }

    /// Samples the first level, half a texel or more inside the bounds so that nothing wraps.
    pub(super) fn sample_within(
        &self,
        texture: Handle,
        sampler: Handle,
        coordinates: Expr,
        [least, most]: [Expr; 2],
    ) -> Expr {
        let f = &self.f;
        let margin = f.div(float(0.5), f.convert(f.dimensions(texture, uint(0)), F32));
        let inside = [coordinates, f.add(least, margin), f.sub(most, margin)];
        let inside = f.intrinsic(Intrinsic::Clamp, inside);
        f.sample(texture, sampler, inside, Lookup::new().level(float(0.0)))
    }

    /// One vector that ends with the array layer.
    fn coordinates(&self, position: Node, layer: Option<Node>, scalar: ScalarType) -> Result<Expr> {
        let position = self.converted(position, scalar)?;
        match layer {
            Some(layer) => Ok(self.f.vector([position, self.converted(layer, scalar)?])),
            None => Ok(position),
        }
    }

    pub(super) fn texel_coordinates(&self, position: Node, layer: Option<Node>) -> Result<Expr> {
        self.coordinates(position, layer, I32)
    }

    /// The type of a storage texture's channel, if it has only one.
    fn only_channel(&self, image: Node) -> Option<ScalarType> {
        match *self.type_of(image) {
            TypeInner::Image { class: ImageClass::Storage { format, .. }, .. }
                if has_one_channel(format) =>
            {
                types::scalar(format.into()).ok()
            }
            _ => None,
        }
    }

    /// Direct3D gives zeros for a texel that is out of bounds, which WGSL allows.
    pub(super) fn load_texel(
        &self,
        image: Node,
        position: Node,
        layer: Option<Node>,
        sample: Option<Node>,
        level: Option<Node>,
    ) -> Result<Expr> {
        let (f, coordinates) = (&self.f, self.texel_coordinates(position, layer)?);
        if let Operand::ExternalTexture(index) = self.operand(image)? {
            return Ok(self.load_external(&self.external_textures[index], coordinates));
        }
        let lookup = match (sample, level) {
            (Some(sample), _) => Lookup::new().sample(self.converted(sample, I32)?),
            (_, Some(level)) => Lookup::new().level(self.converted(level, I32)?),
            _ => Lookup::new(),
        };
        let texel = f.load_texel(self.handle(image)?, coordinates, lookup);
        Ok(self.only_channel(image).map_or(texel, |scalar| {
            let [zero, one] = [0, 1].map(|number| f.convert(uint(number), scalar));
            f.vector([texel, zero, zero, one])
        }))
    }

    pub(super) fn store_texel(&self, image: Node, coordinates: Expr, value: Node) -> Result<()> {
        let mut texel = self.value(value)?;
        if self.only_channel(image).is_some() {
            texel = self.f.index(texel, uint(0));
        }
        self.f.store_texel(self.handle(image)?, coordinates, texel);
        Ok(())
    }

    pub(super) fn query_image(&self, image: Node, query: ImageQuery) -> Result<Expr> {
        if let Operand::ExternalTexture(index) = self.operand(image)? {
            return Ok(self.external_size(&self.external_textures[index]));
        }
        let (f, texture) = (&self.f, self.handle(image)?);
        let TypeInner::Image { dim, arrayed, .. } = *self.type_of(image) else {
            return Err(misplaced("a texture"));
        };
        let axes: &[u32] = match dim {
            ImageDimension::D1 => &[0],
            ImageDimension::D2 | ImageDimension::Cube => &[0, 1],
            ImageDimension::D3 => &[0, 1, 2],
        };
        Ok(match query {
            ImageQuery::Size { level } => {
                let level =
                    level.map_or(Ok(uint(0)), |level| self.converted(level, ScalarType::U32))?;
                let sizes = f.dimensions(texture, level);
                if arrayed { f.shuffle(sizes, axes) } else { sizes }
            }
            ImageQuery::NumLayers => {
                let last = if dim == ImageDimension::D1 { 1 } else { 2 };
                f.index(f.dimensions(texture, uint(0)), uint(last))
            }
            ImageQuery::NumLevels => f.mip_levels(texture),
            ImageQuery::NumSamples => f.sample_count(texture),
        })
    }
}
