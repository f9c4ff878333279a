//! Reads and writes buffers and textures, with the operands that each shape and model needs.

use super::function::FunctionBuilder;
use super::handles::Handle;
use super::memory::Atomic;
use super::owner::{ensure, expect_count};
use super::value::{Operand, Type, Value, Values};
use crate::info::{ResourceClass, ResourceKind as Kind, ShaderFlags, ShaderModel};
use crate::ir::TypeId;
use crate::ir::ops::DxOp as Op;
use crate::support::code::Coded;
use crate::{Error, Result};

const UNDEFINED: Value = Value::UNDEFINED;
const RAW_OPERATIONS: ShaderModel = ShaderModel::new(6, 2);

/// Buffers and textures. [`op`](Self::op) reaches the forms that these leave out.
///
/// A load returns as many values after an error as it would have without, so it can be indexed.
impl FunctionBuilder<'_> {
    /// The values in one 16-byte row of a constant buffer: two of 64 bits, eight of native 16
    /// bits, or else four.
    #[track_caller]
    pub fn load_constants(
        &mut self,
        buffer: Handle,
        ty: Type,
        row: impl Into<Value>,
    ) -> Vec<Value> {
        let count = self.module.row_length(ty);
        self.load_members("load_constants", count, |f| {
            buffer.expect("a constant buffer", buffer.class == ResourceClass::ConstantBuffer)?;
            let ty = f.module.ty(ty)?;
            f.operation(Op::CBufferLoadLegacy, Some(ty), &[buffer.into(), row.into()])
        })
    }

    /// One to four values from a byte offset in a raw buffer.
    #[track_caller]
    pub fn load_raw(
        &mut self,
        buffer: Handle,
        ty: Type,
        offset: impl Into<Value>,
        count: u8,
    ) -> Vec<Value> {
        self.load_members("load_raw", count.into(), |f| {
            buffer.expect("a raw buffer", buffer.kind == Kind::RawBuffer)?;
            f.read_buffer([buffer.into(), offset.into(), UNDEFINED], ty, count)
        })
    }

    /// One to four values from a byte offset within an element of a structured buffer.
    #[track_caller]
    pub fn load_structured(
        &mut self,
        buffer: Handle,
        ty: Type,
        index: impl Into<Value>,
        offset: impl Into<Value>,
        count: u8,
    ) -> Vec<Value> {
        self.load_members("load_structured", count.into(), |f| {
            buffer.expect("a structured buffer", buffer.kind == Kind::StructuredBuffer)?;
            f.read_buffer([buffer.into(), index.into(), offset.into()], ty, count)
        })
    }

    /// Writes one to four values of one type at a byte offset in a raw buffer.
    #[track_caller]
    pub fn store_raw(&mut self, buffer: Handle, offset: impl Into<Value>, values: impl Values) {
        self.attempt("store_raw", |f| {
            buffer.expect_uav("a raw UAV", buffer.kind == Kind::RawBuffer)?;
            f.write_buffer([buffer.into(), offset.into(), UNDEFINED], values.into_values())
        });
    }

    /// Writes one to four values of one type at a byte offset within an element.
    #[track_caller]
    pub fn store_structured(
        &mut self,
        buffer: Handle,
        index: impl Into<Value>,
        offset: impl Into<Value>,
        values: impl Values,
    ) {
        self.attempt("store_structured", |f| {
            buffer.expect_uav("a structured UAV", buffer.kind == Kind::StructuredBuffer)?;
            f.write_buffer([buffer.into(), index.into(), offset.into()], values.into_values())
        });
    }

    /// An element of a typed buffer or a texture. A 64-bit component comes as two `I32`s.
    ///
    /// The coordinates end with the array slice, if any. After them comes the sample of a
    /// multisampled texture, or the mip level of another SRV texture.
    #[track_caller]
    pub fn load_texel(&mut self, view: Handle, coordinates: impl Values) -> [Value; 4] {
        four(self.load_members("load_texel", 4, |f| {
            let (ty, mut coordinates) = (f.texel_type(view)?, coordinates.into_values());
            view.expect("a typed buffer, or a texture that is no cube", view.has_texels())?;
            let has_level = view.has_levels() || view.kind.is_multisampled();
            let count = view.coordinates() + usize::from(has_level);
            expect_count(coordinates.len(), count, "coordinates")?;
            let level = coordinates.pop_if(|_| has_level);
            let (op, arguments) = view.load_operands(&coordinates, level, &[])?;
            f.operation(op, ty, &arguments)
        }))
    }

    /// Writes the one to four components of an element of a typed buffer or a texture.
    #[track_caller]
    pub fn store_texel(&mut self, view: Handle, coordinates: impl Values, values: impl Values) {
        self.attempt("store_texel", |f| {
            view.expect_uav("a typed UAV", view.has_texels() && !view.kind.is_multisampled())?;
            let (address, mut values) =
                (view.address(&coordinates.into_values())?, values.into_values());
            mask(values.len())?;
            // A typed store must write all four, so the first stands in for those that are lacking.
            values.resize(4, values[0]);
            let (op, address) = match view.kind {
                Kind::TypedBuffer => (Op::BufferStore, &address[..2]),
                _ => (Op::TextureStore, &address[..]),
            };
            let ty = f.texel_type(view)?;
            f.operation(op, ty, &[&[view.into()], address, &values, &[mask(4)?]].concat())
        });
    }

    /// Samples a texture at the level that the coordinates' derivatives pick.
    #[track_caller]
    pub fn sample(
        &mut self,
        texture: Handle,
        sampler: Handle,
        coordinates: impl Values,
    ) -> [Value; 4] {
        four(self.load_members("sample", 4, |f| {
            let mut arguments = texture.sample_operands(sampler, &coordinates.into_values())?;
            let (ty, clamp) = (f.texel_type(texture)?, UNDEFINED);
            arguments.extend(texture.zero_offsets().into_iter().chain([clamp]));
            f.operation(Op::Sample, ty, &arguments)
        }))
    }

    /// Updates an integer of a UAV, and returns what it was.
    ///
    /// The coordinates are a texel's, a byte offset, or an element's index and a byte offset.
    #[track_caller]
    pub fn atomic_at(
        &mut self,
        op: Atomic,
        view: Handle,
        coordinates: impl Values,
        value: impl Into<Value>,
    ) -> Value {
        self.compute("atomic_at", |f| {
            view.expect_uav("a UAV", view.has_texels() || view.kind.is_raw_or_structured())?;
            let [x, y, z] = view.address(&coordinates.into_values())?;
            let ty = view.kind.is_typed().then(|| f.module.ty(view.component)).transpose()?;
            f.operation(
                Op::AtomicBinOp,
                ty,
                &[view.into(), op.to_code().into(), x, y, z, value.into()],
            )
        })
    }

    /// The first fields of the struct that a load returns.
    #[track_caller]
    fn load_members(
        &mut self,
        call: &str,
        count: usize,
        load: impl FnOnce(&mut Self) -> Result<Operand>,
    ) -> Vec<Value> {
        let members = self.attempt(call, |f| {
            let whole = load(f)?;
            (0..).take(count).map(|at| f.member(whole, at).map(|member| f.value(member))).collect()
        });
        members.unwrap_or_else(|| vec![Value::NONE; count])
    }

    pub(super) fn texel_type(&mut self, view: Handle) -> Result<Option<TypeId>> {
        let is_split = matches!(view.component, Type::I64 | Type::F64);
        self.module.ty(if is_split { Type::I32 } else { view.component }).map(Some)
    }

    fn read_buffer(&mut self, place: [Value; 3], ty: Type, count: u8) -> Result<Operand> {
        let (ty, mask) = (self.module.ty(ty)?, mask(count.into())?);
        match self.raw_alignment(ty, place[2])? {
            Some(alignment) => self.operation(
                Op::RawBufferLoad,
                Some(ty),
                &[&place[..], &[mask, alignment]].concat(),
            ),
            None => self.operation(Op::BufferLoad, Some(ty), &place),
        }
    }

    fn write_buffer(&mut self, place: [Value; 3], mut values: Vec<Value>) -> Result<Operand> {
        let mask = mask(values.len())?;
        ensure(!values.contains(&UNDEFINED), || "a stored value is undefined".into())?;
        let ty = self.common_type(values.iter().copied())?;
        let alignment = ty.map_or(Ok(None), |ty| self.raw_alignment(ty, place[2]))?;
        values.resize(4, UNDEFINED);
        let op = if alignment.is_some() { Op::RawBufferStore } else { Op::BufferStore };
        self.operation(op, ty, &[&place[..], &values, &[mask], alignment.as_slice()].concat())
    }

    /// The alignment operand, in the shader models whose raw operations have one.
    fn raw_alignment(&self, ty: TypeId, element_offset: Value) -> Result<Option<Value>> {
        let info = &self.module.info;
        let bits = self.module.bits(ty).unwrap_or(32);
        let needs = |what| {
            Err(Error::invalid(format!("{} in a buffer needs {what}", self.module.name(ty))))
        };
        match bits {
            16 if !info.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION) => {
                needs("the flag NATIVE_LOW_PRECISION")
            }
            64 if info.shader_model <= RAW_OPERATIONS => needs("shader model 6.3"),
            _ => {
                Ok((info.shader_model >= RAW_OPERATIONS)
                    .then(|| alignment(bits / 8, element_offset)))
            }
        }
    }
}

impl Handle {
    pub(super) fn expect(self, what: &str, is_right: bool) -> Result<()> {
        ensure(is_right, || format!("expected {what}, found a {} ({})", self.kind, self.class))
    }

    pub(super) fn expect_uav(self, what: &str, is_right: bool) -> Result<()> {
        self.expect(what, is_right && self.class == ResourceClass::Uav)
    }

    /// Whether integers address its elements.
    pub(super) fn has_texels(self) -> bool {
        self.kind.is_typed() && !matches!(self.kind, Kind::TextureCube | Kind::TextureCubeArray)
    }

    pub(super) fn has_levels(self) -> bool {
        self.class == ResourceClass::Srv
            && self.kind < Kind::TypedBuffer
            && !self.kind.is_multisampled()
    }

    pub(super) fn coordinates(self) -> usize {
        match self.kind {
            Kind::TextureCubeArray => 4,
            Kind::Texture3D | Kind::TextureCube | Kind::Texture2DArray | Kind::Texture2DMSArray => {
                3
            }
            Kind::Texture2D | Kind::Texture2DMS | Kind::Texture1DArray | Kind::StructuredBuffer => {
                2
            }
            _ => 1,
        }
    }

    /// The directions that a sample can be offset in.
    pub(super) fn axes(self) -> usize {
        match self.kind {
            Kind::TextureCube | Kind::TextureCubeArray => 0,
            Kind::Texture1DArray | Kind::Texture2DArray | Kind::Texture2DMSArray => {
                self.coordinates() - 1
            }
            _ => self.coordinates(),
        }
    }

    /// The operation that loads a texel, and its operands. `level` may also be a sample.
    pub(super) fn load_operands(
        self,
        coordinates: &[Value],
        level: Option<Value>,
        offsets: &[Value],
    ) -> Result<(Op, Vec<Value>)> {
        let [x, y, z] = self.address(coordinates)?;
        if self.kind == Kind::TypedBuffer {
            return Ok((Op::BufferLoad, vec![self.into(), x, UNDEFINED]));
        }
        let address = [self.into(), level.unwrap_or(UNDEFINED), x, y, z];
        Ok((Op::TextureLoad, [&address[..], &padded::<3>(offsets)].concat()))
    }

    /// The texture and its sampler, which every sample and gather starts with.
    pub(super) fn with_sampler(self, sampler: Self) -> Result<Vec<Value>> {
        self.expect("an SRV texture", self.has_levels())?;
        sampler.expect("a sampler", sampler.class == ResourceClass::Sampler)?;
        Ok(vec![self.into(), sampler.into()])
    }

    /// Those handles, and four coordinates.
    pub(super) fn sample_operands(
        self,
        sampler: Self,
        coordinates: &[Value],
    ) -> Result<Vec<Value>> {
        let mut operands = self.with_sampler(sampler)?;
        expect_count(coordinates.len(), self.coordinates(), "coordinates")?;
        operands.extend(padded::<4>(coordinates));
        Ok(operands)
    }

    /// A sample's offsets if none is given. A cube has none.
    pub(super) fn zero_offsets(self) -> [Value; 3] {
        std::array::from_fn(|axis| if axis < self.axes() { 0.into() } else { UNDEFINED })
    }

    pub(super) fn address(self, coordinates: &[Value]) -> Result<[Value; 3]> {
        expect_count(coordinates.len(), self.coordinates(), "coordinates")?;
        Ok(padded(coordinates))
    }
}

/// What an access to scalars of this size promises of its address. One in a raw buffer, which has
/// no offset within an element, need only be a multiple of four.
pub(super) fn alignment(bytes: u32, element_offset: Value) -> Value {
    if element_offset == UNDEFINED { bytes.min(4) } else { bytes }.into()
}

/// The write mask or read mask of the first `count` components.
pub(super) fn mask(count: usize) -> Result<Value> {
    ensure((1..=4).contains(&count), || format!("it moves one to four values, not {count}"))?;
    Ok(((1u32 << count) - 1).into())
}

/// The values, and then `undef` for the operands that do not apply.
pub(super) fn padded<const N: usize>(values: &[Value]) -> [Value; N] {
    std::array::from_fn(|at| values.get(at).copied().unwrap_or(UNDEFINED))
}

fn four(values: Vec<Value>) -> [Value; 4] {
    values.try_into().unwrap_or([Value::NONE; 4])
}
