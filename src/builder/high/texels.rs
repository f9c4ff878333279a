//! Loads, stores and size queries of textures and typed buffers.

use super::body::{Body, Stored};
use super::expr::{Expr, Place};
use super::lvalue::{LValue, Root};
use super::shape::{self, code_type};
use crate::builder::owner::ensure;
use crate::builder::value::Operand;
use crate::builder::{Binary, Handle, Op, Value};
use crate::info::{ComponentType, ResourceClass, ResourceKind, ScalarType};
use crate::ir::ops::DxOp;
use crate::ir::{self, InstructionId};
use crate::support::wire::index;
use crate::{Error, Result};

/// Where a load's result has its status, after four words.
const STATUS_FIELD: u32 = 4;

/// The options of a load, a sample or a gather. One that the call does not have is an error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Lookup {
    pub(super) level: Option<Expr>,
    pub(super) bias: Option<Expr>,
    pub(super) gradients: Option<[Expr; 2]>,
    pub(super) compare: Option<Expr>,
    pub(super) offset: Option<Expr>,
    pub(super) clamp: Option<Expr>,
    pub(super) sample: Option<Expr>,
    pub(super) status: Option<Place>,
}

impl Lookup {
    /// No options.
    pub fn new() -> Self {
        Self::default()
    }

    /// The mip level: an integer for a load, and a `float` for a sample.
    pub fn level(self, level: impl Into<Expr>) -> Self {
        Self { level: Some(level.into()), ..self }
    }

    /// What is added to the level that the coordinates' derivatives pick.
    pub fn bias(self, bias: impl Into<Expr>) -> Self {
        Self { bias: Some(bias.into()), ..self }
    }

    /// The derivatives that pick the level, in place of the coordinates' own.
    pub fn gradients(self, ddx: impl Into<Expr>, ddy: impl Into<Expr>) -> Self {
        Self { gradients: Some([ddx.into(), ddy.into()]), ..self }
    }

    /// The `float` that a comparison sampler compares texels with.
    pub fn compare(self, reference: impl Into<Expr>) -> Self {
        Self { compare: Some(reference.into()), ..self }
    }

    /// Whole texels to add to the coordinates. Except for a gather, they must be constants from -8
    /// to 7 before shader model 6.7.
    pub fn offset(self, offset: impl Into<Expr>) -> Self {
        Self { offset: Some(offset.into()), ..self }
    }

    /// The most detailed level that a sample may use.
    pub fn clamp(self, level: impl Into<Expr>) -> Self {
        Self { clamp: Some(level.into()), ..self }
    }

    /// The sample of a multisampled texture.
    pub fn sample(self, index: impl Into<Expr>) -> Self {
        Self { sample: Some(index.into()), ..self }
    }

    /// A `bool` that is set to whether all the tiles that were read are mapped.
    pub fn status(self, is_mapped: Place) -> Self {
        Self { status: Some(is_mapped), ..self }
    }

    /// Refuses the options that nothing has taken.
    pub(super) fn expect_used(self) -> Result<()> {
        let options = [
            ("level", self.level.is_some()),
            ("bias", self.bias.is_some()),
            ("gradients", self.gradients.is_some()),
            ("compare", self.compare.is_some()),
            ("offset", self.offset.is_some()),
            ("clamp", self.clamp.is_some()),
            ("sample", self.sample.is_some()),
            ("status", self.status.is_some()),
        ];
        options.into_iter().try_for_each(|(name, is_left)| {
            ensure(!is_left, || {
                format!("`{name}` does not go with this texture, call or set of options")
            })
        })
    }
}

/// What an element of a texture or a typed buffer holds.
#[derive(Clone, Copy)]
pub(super) struct TexelType {
    pub(super) scalar: ScalarType,
    pub(super) components: usize,
}

impl TexelType {
    /// What operations move it as: a 64-bit component is two words, and a boolean is one.
    pub(super) fn word(self) -> ScalarType {
        if self.scalar.size() == 8 || self.scalar == ScalarType::Bool {
            ScalarType::U32
        } else {
            self.scalar
        }
    }

    fn words(self) -> usize {
        self.components * if self.scalar.size() == 8 { 2 } else { 1 }
    }
}

/// Texels. Their coordinates are one vector of integers, which ends with the array slice.
impl Body<'_> {
    /// An element of a texture or a typed buffer. It takes `level` (0 if not given), `sample`,
    /// `offset` and `status`.
    #[track_caller]
    pub fn load_texel(&self, view: Handle, coordinates: impl Into<Expr>, options: Lookup) -> Expr {
        self.compute("load_texel", || {
            self.fetch(view, &self.texel_coordinates(view, coordinates.into())?, options)
        })
    }

    /// Writes an element of a UAV.
    #[track_caller]
    pub fn store_texel(&self, view: Handle, coordinates: impl Into<Expr>, value: impl Into<Expr>) {
        self.attempt("store_texel", || {
            self.write_texel(
                view,
                &self.texel_coordinates(view, coordinates.into())?,
                value.into(),
                None,
            )
        });
    }

    /// Writes one sample of a multisampled UAV, from shader model 6.7.
    #[track_caller]
    pub fn store_sample(
        &self,
        view: Handle,
        coordinates: impl Into<Expr>,
        sample: impl Into<Expr>,
        value: impl Into<Expr>,
    ) {
        self.attempt("store_sample", || {
            let sample = self.index_value(sample.into())?.value();
            self.write_texel(
                view,
                &self.texel_coordinates(view, coordinates.into())?,
                value.into(),
                Some(sample),
            )
        });
    }

    /// An element as a place, to load, store or update atomically.
    #[track_caller]
    pub fn texel(&self, view: Handle, coordinates: impl Into<Expr>) -> Place {
        self.locate("texel", || {
            let (coordinates, ty) =
                (self.texel_coordinates(view, coordinates.into())?, self.texel_type(view)?);
            Ok(LValue::new(
                shape::vector(ty.scalar, ty.components),
                Root::Texel { handle: view, coordinates },
            ))
        })
    }

    /// One sample of a multisampled texture as a place. A store needs shader model 6.7.
    #[track_caller]
    pub fn sample_texel(
        &self,
        texture: Handle,
        coordinates: impl Into<Expr>,
        sample: impl Into<Expr>,
    ) -> Place {
        self.locate("sample_texel", || {
            texture.expect("a multisampled texture", texture.kind.is_multisampled())?;
            let mut lvalue = self.lvalue(self.texel(texture, coordinates))?;
            if let Root::Texel { coordinates, .. } = &mut lvalue.root {
                coordinates.push(self.index_value(sample.into())?.value());
            }
            Ok(lvalue)
        })
    }

    /// Reads part of a raw or structured buffer, and sets a `bool` to whether all the tiles that
    /// it is in are mapped.
    #[track_caller]
    pub fn load_with_status(&self, place: Place, is_mapped: Place) -> Expr {
        self.compute("load_with_status", || {
            let is_in_buffer = matches!(self.lvalue(place)?.root,
                Root::Buffer { handle, .. } if handle.kind.is_raw_or_structured());
            ensure(is_in_buffer, || "the place is in no raw or structured buffer".into())?;
            let start = self.emit(|f| f.module.ir.instructions.len());
            let value = self.load(place);
            let loads = self.emit(|f| {
                let ir = &f.module.ir;
                let loads =
                    (start..ir.instructions.len()).map(InstructionId::new).filter_map(|id| {
                        let field = match ir.dx_call(id)?.op {
                            DxOp::BufferLoad | DxOp::RawBufferLoad => STATUS_FIELD,
                            DxOp::RawBufferVectorLoad => 1,
                            _ => return None,
                        };
                        Some((
                            f.value(Operand { value: ir::Value::Instruction(id), ty: ir[id].ty }),
                            field,
                        ))
                    });
                loads.collect::<Vec<_>>()
            });
            let each = loads.into_iter().map(|(load, field)| self.is_mapped(load, field));
            let all = each.reduce(|all, next| self.binary(Binary::And, all, next));
            self.store(is_mapped, all.unwrap_or(true.into()));
            Ok(value)
        })
    }

    fn is_mapped(&self, loaded: Value, status_field: u32) -> Expr {
        let is_mapped = self.emit(|f| {
            let status = f.extract(loaded, status_field);
            f.op(Op::CheckAccessFullyMapped, [status])
        });
        self.define_scalar(ScalarType::Bool, is_mapped)
    }

    /// The size of a mip level along each axis, and then the array's slices, as `uint`s. Only an
    /// SRV texture with one sample has levels. A raw buffer has bytes, and another buffer elements.
    #[track_caller]
    pub fn dimensions(&self, view: Handle, level: impl Into<Expr>) -> Expr {
        self.compute("dimensions", || {
            let count = match view.kind {
                ResourceKind::TextureCube | ResourceKind::FeedbackTexture2D => 2,
                ResourceKind::TextureCubeArray | ResourceKind::FeedbackTexture2DArray => 3,
                ResourceKind::StructuredBuffer => 1,
                _ => view.coordinates(),
            };
            let sizes = self.sizes(view, self.index_value(level.into())?.value());
            let sizes: Vec<_> =
                self.emit(|f| (0..).take(count).map(|axis| f.extract(sizes, axis)).collect());
            Ok(self.define_vector(ScalarType::U32, &sizes))
        })
    }

    /// The mip levels of an SRV texture.
    #[track_caller]
    pub fn mip_levels(&self, texture: Handle) -> Expr {
        self.compute("mip_levels", || {
            texture
                .expect("an SRV texture with levels", texture.has_levels())
                .map(|()| self.last_size(texture))
        })
    }

    /// The samples in each texel of a multisampled texture.
    #[track_caller]
    pub fn sample_count(&self, texture: Handle) -> Expr {
        self.compute("sample_count", || {
            texture
                .expect("a multisampled texture", texture.kind.is_multisampled())
                .map(|()| self.last_size(texture))
        })
    }

    /// Where in its texel a sample is, as a `float2`.
    #[track_caller]
    pub fn sample_position(&self, texture: Handle, sample: impl Into<Expr>) -> Expr {
        self.compute("sample_position", || {
            Ok(self.op(Op::Texture2DMSGetSamplePosition, (texture, sample)))
        })
    }

    fn sizes(&self, view: Handle, level: Value) -> Value {
        let level = if view.has_levels() { level } else { Value::UNDEFINED };
        self.emit(|f| f.op(Op::GetDimensions, (view, level)))
    }

    fn last_size(&self, texture: Handle) -> Expr {
        let sizes = self.sizes(texture, 0.into());
        self.define_scalar(ScalarType::U32, self.emit(|f| f.extract(sizes, 3)))
    }

    pub(super) fn texel_type(&self, view: Handle) -> Result<TexelType> {
        let is_native = self.is_native_16_bit();
        self.emit(|f| {
            let view = f.view(view)?;
            let scalar =
                shape::of_component(view.component_type.unwrap_or(ComponentType::F32), is_native);
            let ty = TexelType { scalar, components: index(view.components.clamp(1, 5)) };
            ensure(ty.words() <= 4, || format!("an element of {view} is larger than 16 bytes"))
                .map(|()| ty)
        })
    }

    fn texel_coordinates(&self, view: Handle, coordinates: Expr) -> Result<Vec<Value>> {
        view.expect("a typed buffer, or a texture that is no cube", view.has_texels())?;
        Ok(self.components(coordinates, ScalarType::U32, view.coordinates())?.to_vec())
    }

    pub(super) fn read_texel(&self, view: Handle, coordinates: &[Value]) -> Result<Stored> {
        let (coordinates, sample) = split_sample(view, coordinates);
        let sample = sample.map(|sample| self.define_scalar(ScalarType::U32, sample));
        self.stored(self.fetch(view, coordinates, Lookup { sample, ..Lookup::new() })?, None)
    }

    fn fetch(&self, view: Handle, coordinates: &[Value], mut options: Lookup) -> Result<Expr> {
        let level = match view.kind.is_multisampled() {
            true => Some(options.sample.take().unwrap_or(0.into())),
            false => view.has_levels().then(|| options.level.take().unwrap_or(0.into())),
        };
        let level = level.map(|level| self.scalar(level, ScalarType::U32)).transpose()?;
        let offset =
            options.offset.take_if(|_| view.class == ResourceClass::Srv && level.is_some());
        let offsets =
            offset.map(|it| self.components(it, ScalarType::I32, view.axes())).transpose()?;
        let (op, arguments) =
            view.load_operands(coordinates, level, offsets.as_deref().unwrap_or(&[]))?;
        let ty = self.texel_type(view)?;
        self.look_up(op, ty, arguments, options)
    }

    /// Calls an operation that returns four words and a status, with what is left of the options.
    pub(super) fn look_up(
        &self,
        op: Op,
        ty: TexelType,
        arguments: Vec<Value>,
        mut options: Lookup,
    ) -> Result<Expr> {
        let status = options.status.take();
        options.expect_used()?;
        let word = if op == Op::TextureGatherRaw { ty.scalar } else { ty.word() };
        let count = if word == ty.scalar { ty.components } else { ty.words().min(4) };
        let loaded = self.emit(|f| f.op_as(op, code_type(word), arguments));
        let words: Vec<_> =
            self.emit(|f| (0..).take(count).map(|field| f.extract(loaded, field)).collect());
        if let Some(status) = status {
            self.store(status, self.is_mapped(loaded, STATUS_FIELD));
        }
        Ok(match word.size() == ty.scalar.size() {
            true => self.convert(self.define_vector(word, &words), ty.scalar),
            false => self.define_vector(ty.scalar, &self.regrouped(&words, word, ty.scalar)),
        })
    }

    pub(super) fn write_texel(
        &self,
        view: Handle,
        coordinates: &[Value],
        value: Expr,
        sample: Option<Value>,
    ) -> Result<()> {
        view.expect("a UAV", view.class == ResourceClass::Uav)?;
        let (coordinates, own_sample) = split_sample(view, coordinates);
        let sample = sample.or(own_sample);
        if sample.is_some() && !view.kind.is_multisampled() {
            return Err(Error::invalid("the texture has no samples"));
        }
        let ty = self.texel_type(view)?;
        let scalars = self.assigned(value, &shape::vector(ty.scalar, ty.components))?;
        let mut words = match ty.scalar.size() {
            8 => self.regrouped(&scalars, ty.scalar, ty.word()),
            _ => {
                scalars.iter().map(|&scalar| self.converted(scalar, ty.scalar, ty.word())).collect()
            }
        };
        if !view.kind.is_multisampled() {
            self.emit(|f| f.store_texel(view, coordinates, words));
            return Ok(());
        }
        // A typed store must write all four.
        words.resize(4, words[0]);
        let rest = [0b1111.into(), sample.unwrap_or(0.into())];
        let arguments = [&[view.into()][..], &view.address(coordinates)?, &words, &rest].concat();
        self.emit(|f| f.op(Op::TextureStoreSample, arguments));
        Ok(())
    }
}

/// The place of one sample has its index after the coordinates.
fn split_sample(view: Handle, coordinates: &[Value]) -> (&[Value], Option<Value>) {
    let (coordinates, rest) = coordinates.split_at(view.coordinates().min(coordinates.len()));
    (coordinates, rest.first().copied())
}
