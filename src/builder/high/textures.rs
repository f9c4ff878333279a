//! Samples, gathers and sampler feedback.

use super::body::Body;
use super::expr::{Expr, Form, Number};
use super::texels::{Lookup, TexelType};
use crate::Result;
use crate::builder::owner::ensure;
use crate::builder::views::padded;
use crate::builder::{Binary, Handle, Op, Value};
use crate::info::{ResourceKind, ScalarType};

/// Sampling. The coordinates are one vector of `float`s, which ends with the array slice.
impl Body<'_> {
    /// Samples a texture, or with `compare` returns the `float` that its comparisons filter to.
    ///
    /// It takes one of `bias`, `level` and `gradients`, and `compare`, `offset`, `clamp` and
    /// `status`. A comparison at any level but a literal 0 needs shader model 6.7, and one with a
    /// bias or gradients 6.8.
    #[track_caller]
    pub fn sample(
        &self,
        texture: Handle,
        sampler: Handle,
        coordinates: impl Into<Expr>,
        options: Lookup,
    ) -> Expr {
        self.compute("sample", || self.sampled(texture, sampler, coordinates.into(), options))
    }

    /// One channel of the four texels that a bilinear sample would use.
    ///
    /// It takes `compare`, `offset` and `status`.
    #[track_caller]
    pub fn gather(
        &self,
        texture: Handle,
        sampler: Handle,
        coordinates: impl Into<Expr>,
        channel: u32,
        mut options: Lookup,
    ) -> Expr {
        self.compute("gather", || {
            ensure(channel < 4, || format!("a texel has no channel {channel}"))?;
            let mut arguments =
                self.gather_arguments(texture, sampler, coordinates.into(), &mut options)?;
            arguments.push(channel.into());
            let op =
                if options.compare.is_some() { Op::TextureGatherCmp } else { Op::TextureGather };
            arguments.extend(self.float_option(&mut options.compare)?);
            self.look_up(
                op,
                TexelType { components: 4, ..self.texel_type(texture)? },
                arguments,
                options,
            )
        })
    }

    /// Like [`gather`](Self::gather), with an `int2` offset of its own for each of the four texels.
    #[track_caller]
    pub fn gather_at_offsets(
        &self,
        texture: Handle,
        sampler: Handle,
        coordinates: impl Into<Expr>,
        channel: u32,
        offsets: [Expr; 4],
        options: Lookup,
    ) -> Expr {
        self.compute("gather_at_offsets", || {
            ensure(options.offset.is_none(), || "`offset` does not go with four offsets".into())?;
            let (coordinates, mut all_mapped) = (coordinates.into(), Expr::from(true));
            let texels = (0..).zip(offsets).map(|(position, offset): (u32, _)| {
                let gathered =
                    self.gather(texture, sampler, coordinates, channel, options.offset(offset));
                if let Some(is_mapped) = options.status {
                    all_mapped = self.binary(Binary::And, all_mapped, is_mapped);
                    self.store(is_mapped, all_mapped);
                }
                self.index(gathered, position)
            });
            Ok(self.vector(texels.collect::<Vec<_>>()))
        })
    }

    /// The bits of a gather's four texels, of a texture of one unsigned component, from shader model 6.7.
    #[track_caller]
    pub fn gather_raw(
        &self,
        texture: Handle,
        sampler: Handle,
        coordinates: impl Into<Expr>,
        mut options: Lookup,
    ) -> Expr {
        self.compute("gather_raw", || {
            let arguments =
                self.gather_arguments(texture, sampler, coordinates.into(), &mut options)?;
            let ty = TexelType { components: 4, ..self.texel_type(texture)? };
            self.look_up(Op::TextureGatherRaw, ty, arguments, options)
        })
    }

    /// The mip level that a sample would use. The coordinates have no array slice.
    #[track_caller]
    pub fn level_of_detail(
        &self,
        texture: Handle,
        sampler: Handle,
        coordinates: impl Into<Expr>,
        is_clamped: bool,
    ) -> Expr {
        self.compute("level_of_detail", || {
            let mut arguments = texture.with_sampler(sampler)?;
            arguments.extend(self.padded::<3>(
                coordinates.into(),
                ScalarType::F32,
                directions(texture),
            )?);
            arguments.push(is_clamped.into());
            Ok(self
                .define_scalar(ScalarType::F32, self.emit(|f| f.op(Op::CalculateLOD, arguments))))
        })
    }

    /// Notes in a feedback texture what a sample would read, from shader model 6.5.
    ///
    /// It takes one of `bias`, `level` and `gradients`, and `clamp`.
    #[track_caller]
    pub fn write_feedback(
        &self,
        feedback: Handle,
        texture: Handle,
        sampler: Handle,
        coordinates: impl Into<Expr>,
        mut options: Lookup,
    ) {
        self.attempt("write_feedback", || {
            feedback.expect("a feedback texture", feedback.kind.is_feedback())?;
            let mut arguments = self.sample_arguments(texture, sampler, coordinates.into())?;
            arguments.insert(0, feedback.into());
            let op = match self.append_level(texture, &mut options, &mut arguments)? {
                Level::Implicit => Op::WriteSamplerFeedback,
                Level::Biased => Op::WriteSamplerFeedbackBias,
                Level::Given => Op::WriteSamplerFeedbackLevel,
                Level::Gradients => Op::WriteSamplerFeedbackGrad,
            };
            options.expect_used().map(|()| self.emit(|f| f.op(op, arguments)))
        });
    }

    fn sampled(
        &self,
        texture: Handle,
        sampler: Handle,
        coordinates: Expr,
        mut options: Lookup,
    ) -> Result<Expr> {
        let (mut ty, mut arguments) =
            (self.texel_type(texture)?, self.sample_arguments(texture, sampler, coordinates)?);
        arguments.extend(self.offsets(texture, &mut options)?);
        let compares = options.compare.is_some();
        if let Some(reference) = self.float_option(&mut options.compare)? {
            arguments.push(reference);
            ty = TexelType { scalar: ScalarType::F32, components: 1 };
        }
        let is_zero = |level: &mut Expr| {
            matches!(level.0, Form::Literal { number: Number::Integer(0) | Number::Float(0.0), .. })
        };
        if compares && options.level.take_if(is_zero).is_some() {
            return self.look_up(Op::SampleCmpLevelZero, ty, arguments, options);
        }
        let op = match (self.append_level(texture, &mut options, &mut arguments)?, compares) {
            (Level::Implicit, false) => Op::Sample,
            (Level::Biased, false) => Op::SampleBias,
            (Level::Given, false) => Op::SampleLevel,
            (Level::Gradients, false) => Op::SampleGrad,
            (Level::Implicit, true) => Op::SampleCmp,
            (Level::Biased, true) => Op::SampleCmpBias,
            (Level::Given, true) => Op::SampleCmpLevel,
            (Level::Gradients, true) => Op::SampleCmpGrad,
        };
        self.look_up(op, ty, arguments, options)
    }

    /// Appends the operands that pick the level, and the clamp where the operation has one.
    fn append_level(
        &self,
        texture: Handle,
        options: &mut Lookup,
        arguments: &mut Vec<Value>,
    ) -> Result<Level> {
        if let Some(level) = self.float_option(&mut options.level)? {
            arguments.push(level);
            return Ok(Level::Given);
        }
        let level = if let Some(gradients) = options.gradients.take() {
            for gradient in gradients {
                arguments.extend(self.padded::<3>(
                    gradient,
                    ScalarType::F32,
                    directions(texture),
                )?);
            }
            Level::Gradients
        } else if let Some(bias) = self.float_option(&mut options.bias)? {
            arguments.push(bias);
            Level::Biased
        } else {
            Level::Implicit
        };
        arguments.push(self.float_option(&mut options.clamp)?.unwrap_or(Value::UNDEFINED));
        Ok(level)
    }

    fn sample_arguments(
        &self,
        texture: Handle,
        sampler: Handle,
        coordinates: Expr,
    ) -> Result<Vec<Value>> {
        let coordinates = self.components(coordinates, ScalarType::F32, texture.coordinates())?;
        texture.sample_operands(sampler, &coordinates)
    }

    fn gather_arguments(
        &self,
        texture: Handle,
        sampler: Handle,
        coordinates: Expr,
        options: &mut Lookup,
    ) -> Result<Vec<Value>> {
        texture.expect("a 2D or cube texture", matches!(texture.axes(), 0 | 2))?;
        let mut arguments = self.sample_arguments(texture, sampler, coordinates)?;
        arguments.extend(&self.offsets(texture, options)?[..2]);
        Ok(arguments)
    }

    /// Zero along each axis that the texture has, if none is given. A cube has none.
    fn offsets(&self, texture: Handle, options: &mut Lookup) -> Result<[Value; 3]> {
        let axes = texture.axes();
        match options.offset.take_if(|_| axes > 0) {
            Some(offset) => self.padded(offset, ScalarType::I32, axes),
            None => Ok(texture.zero_offsets()),
        }
    }

    fn padded<const N: usize>(
        &self,
        vector: Expr,
        ty: ScalarType,
        length: usize,
    ) -> Result<[Value; N]> {
        Ok(padded(&self.components(vector, ty, length)?))
    }

    fn float_option(&self, option: &mut Option<Expr>) -> Result<Option<Value>> {
        option.take().map(|value| self.scalar(value, ScalarType::F32)).transpose()
    }
}

/// What picks a sample's mip level.
enum Level {
    Implicit,
    Biased,
    Given,
    Gradients,
}

/// The coordinates without the array slice.
fn directions(texture: Handle) -> usize {
    match texture.kind {
        ResourceKind::TextureCube | ResourceKind::TextureCubeArray => 3,
        _ => texture.axes(),
    }
}
