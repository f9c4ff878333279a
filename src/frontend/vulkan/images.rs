//! Samples, gathers, reads, writes and queries of images.

use spirv::Dim;

use super::descriptors::channels;
use super::invocation::Invocation;
use super::pointers::{Memory, Pointer};
use super::shader::Image;
use super::{float, scalar_of, uint};
use crate::Result;
use crate::builder::high::{Expr, Intrinsic, Lookup, Place};
use crate::info::ScalarType::{F32, I32, U32};

/// SPIR-V's image operands, and what else one form of access has and another lacks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Access {
    pub(crate) compare: Option<Expr>,
    pub(crate) bias: Option<Expr>,
    pub(crate) level: Option<Expr>,
    pub(crate) gradients: Option<[Expr; 2]>,
    pub(crate) offset: Option<Expr>,
    /// A gather's array of four offsets.
    pub(crate) offsets: Option<Expr>,
    pub(crate) sample: Option<Expr>,
    pub(crate) min_level: Option<Expr>,
    /// Whether the coordinates end with a number that divides the others.
    pub(crate) is_projective: bool,
    /// A `bool` that is set to whether all the texels are resident.
    pub(crate) residency: Option<Place>,
}

impl Invocation<'_, '_> {
    /// The first components. SPIR-V allows more than are needed.
    fn leading(&self, vector: Expr, count: u32) -> Expr {
        self.f.shuffle(vector, &[0, 1, 2, 3][..count as usize])
    }

    /// Whether derivatives exist here.
    pub(crate) fn require_derivatives(&self) {
        if self.cx.entry.num_threads.is_some() {
            self.require(6, "a derivative outside a fragment shader");
        }
    }

    fn lookup(&self, access: &Access) -> Lookup {
        let mut lookup = Lookup::new();
        if let Some(reference) = access.compare {
            lookup = lookup.compare(self.f.convert(reference, F32));
        }
        if let Some(offset) = access.offset {
            lookup = lookup.offset(self.f.convert(offset, I32));
        }
        access.residency.map_or(lookup, |is_resident| lookup.status(is_resident))
    }

    pub(crate) fn sample(
        &self,
        sampled: &Pointer,
        coordinates: Expr,
        mut access: Access,
    ) -> Result<Expr> {
        let (f, (texture, image)) = (self.f, self.texture(sampled.image()?)?);
        let compares = access.compare.is_some();
        let sampler = self.sampler(sampled.sampler()?, compares)?;
        let all = f.convert(coordinates, F32);
        let mut coordinates = self.leading(all, image.coordinates());
        if access.is_projective {
            let divisor = f.index(all, uint(image.coordinates()));
            coordinates = f.div(coordinates, divisor);
            access.compare = access.compare.map(|reference| f.div(reference, divisor));
        }
        if !image.scalar.is_float() {
            self.require(7, "sampling an image of integers");
        }
        let is_constant = |offset| {
            (0..image.axes()).all(|at| f.integer_value(f.index(offset, uint(at))).is_some())
        };
        if access.offset.is_some_and(|offset| !is_constant(offset)) {
            self.require(7, "an offset that is no constant");
        }
        let mut lookup = self.lookup(&access);
        if let Some(level) = access.level {
            let is_zero = level == float(0.0);
            if compares && !is_zero {
                self.require(7, "a comparison at a given level");
            }
            lookup = lookup.level(if is_zero { level } else { f.convert(level, F32) });
        } else if let Some([across, down]) = access.gradients {
            lookup = lookup.gradients(f.convert(across, F32), f.convert(down, F32));
        } else {
            self.require_derivatives();
        }
        if let Some(bias) = access.bias {
            // DXIL refuses a constant outside this range.
            lookup = lookup.bias(
                f.intrinsic(Intrinsic::Clamp, [f.convert(bias, F32), float(-16.0), float(15.99)]),
            );
        }
        if compares && (access.bias.is_some() || access.gradients.is_some()) {
            self.require(8, "a comparison with a bias or gradients");
        }
        if let Some(level) = access.min_level {
            lookup = lookup.clamp(f.convert(level, F32));
        }
        Ok(f.sample(texture, sampler, coordinates, lookup))
    }

    pub(crate) fn gather(
        &self,
        sampled: &Pointer,
        coordinates: Expr,
        channel: u32,
        access: Access,
    ) -> Result<Expr> {
        let (f, (texture, image)) = (self.f, self.texture(sampled.image()?)?);
        if access.level.is_some() || access.bias.is_some() {
            return Err(super::unsupported("a gather with a level or a bias"));
        }
        let sampler = self.sampler(sampled.sampler()?, access.compare.is_some())?;
        let coordinates = self.leading(f.convert(coordinates, F32), image.coordinates());
        let lookup = self.lookup(&access);
        let Some(offsets) = access.offsets else {
            return Ok(f.gather(texture, sampler, coordinates, channel, lookup));
        };
        // Each offset selects a footprint, of which Vulkan takes the texel that comes last.
        let texels = [0, 1, 2, 3].map(|at| {
            let lookup = lookup.offset(f.convert(f.index(offsets, uint(at)), I32));
            f.index(f.gather(texture, sampler, coordinates, channel, lookup), uint(3))
        });
        Ok(f.vector(texels))
    }

    fn texel_coordinates(&self, image: Image, coordinates: Expr, offset: Option<Expr>) -> Expr {
        let f = self.f;
        let position = self.leading(f.convert(coordinates, I32), image.coordinates());
        let offset = match (image.dim, offset) {
            (Dim::DimSubpassData, _) => f.convert(f.swizzle(f.input("SV_Position"), "xy"), I32),
            (_, Some(offset)) if image.is_array => {
                f.vector([f.convert(offset, I32), Expr::int(I32, 0)])
            }
            (_, Some(offset)) => f.convert(offset, I32),
            (_, None) => return position,
        };
        f.add(position, offset)
    }

    /// One texel of any image, with four components.
    pub(crate) fn read_texel(
        &self,
        image: &Pointer,
        coordinates: Expr,
        access: Access,
    ) -> Result<Expr> {
        let (f, (texture, image)) = (self.f, self.texture(image.image()?)?);
        let coordinates = self.texel_coordinates(image, coordinates, access.offset);
        let mut lookup = self.lookup(&Access { offset: None, ..access });
        if let Some(sample) = access.sample {
            lookup = lookup.sample(f.convert(sample, I32));
        } else if let Some(level) =
            access.level.filter(|_| image.dim != Dim::DimBuffer && !image.is_multisampled)
        {
            lookup = lookup.level(f.convert(level, I32));
        }
        let texel = f.load_texel(texture, coordinates, lookup);
        let [zero, one] = [0, 1].map(|number| f.convert(uint(number), scalar_of(f, texel)));
        Ok(if channels(image) == 1 { f.vector([texel, zero, zero, one]) } else { texel })
    }

    pub(crate) fn write_texel(
        &self,
        image: &Pointer,
        coordinates: Expr,
        value: Expr,
        sample: Option<Expr>,
    ) -> Result<()> {
        let (f, (texture, image)) = (self.f, self.texture(image.image()?)?);
        self.check_side_effect()?;
        let coordinates = self.texel_coordinates(image, coordinates, None);
        // SPIR-V may give only as many components as the format has.
        let last = f.type_of(value).scalar_count().saturating_sub(1);
        let texel = f.shuffle(value, &Vec::from_iter((0..channels(image)).map(|at| at.min(last))));
        let texel = f.convert(
            texel,
            match image.scalar.size() {
                2 if image.scalar.is_float() => F32,
                2 if image.scalar.is_signed() => I32,
                2 => U32,
                _ => image.scalar,
            },
        );
        match sample {
            Some(sample) => f.store_sample(texture, coordinates, sample, texel),
            None => f.store_texel(texture, coordinates, texel),
        }
        Ok(())
    }

    /// A texel, for an atomic operation.
    pub(crate) fn texel(&self, image: &Pointer, coordinates: Expr) -> Result<Pointer> {
        let (texture, image) = self.texture(image.image()?)?;
        if image.is_multisampled {
            return Err(super::unsupported("an atomic operation on a multisampled image"));
        }
        let place = self.f.texel(texture, self.texel_coordinates(image, coordinates, None));
        Ok(Pointer::Memory(place, Memory::Resource { offset: 0, is_writable: true }))
    }

    pub(crate) fn image_size(&self, image: &Pointer, level: Option<Expr>) -> Result<Expr> {
        const FACES: u32 = 6;
        let (f, (texture, image)) = (self.f, self.texture(image.image()?)?);
        let sizes = f.dimensions(texture, level.map_or(uint(0), |level| f.convert(level, U32)));
        Ok(match (image.dim, image.is_storage) {
            (Dim::DimCube, true) => {
                let layers = f.div(f.index(sizes, uint(2)), uint(FACES));
                self.leading(f.vector([self.leading(sizes, 2), layers]), image.extents())
            }
            _ => sizes,
        })
    }

    pub(crate) fn image_levels(&self, image: &Pointer) -> Result<Expr> {
        Ok(self.f.mip_levels(self.texture(image.image()?)?.0))
    }

    pub(crate) fn image_samples(&self, image: &Pointer) -> Result<Expr> {
        Ok(self.f.sample_count(self.texture(image.image()?)?.0))
    }

    /// The level that a sample would use, and the level before it is clamped.
    pub(crate) fn level_of_detail(
        &self,
        sampled: &Pointer,
        coordinates: Expr,
        compares: bool,
    ) -> Result<Expr> {
        let (f, (texture, image)) = (self.f, self.texture(sampled.image()?)?);
        self.require_derivatives();
        if compares {
            self.require(8, "the level of detail of a comparison sampler");
        }
        let sampler = self.sampler(sampled.sampler()?, compares)?;
        let coordinates = self.leading(f.convert(coordinates, F32), image.axes());
        Ok(f.vector(
            [true, false]
                .map(|is_clamped| f.level_of_detail(texture, sampler, coordinates, is_clamped)),
        ))
    }
}
