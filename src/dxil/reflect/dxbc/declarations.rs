//! The declarations in a program of Shader Model 4 or 5, which stripping leaves alone.
//!
//! A program is a list of instructions, each of whole words. The first word has the opcode, some
//! bits whose meaning depends on it, and the length.

use std::sync::Arc;

use crate::Code;
use crate::dxil::reflect::buffer::{Buffer, BufferKind, Type, Variable};
use crate::dxil::reflect::data_type::spelling;
use crate::dxil::reflect::limits::{RECORD_COST, type_cost};
use crate::dxil::reflect::resource::{BoundResource, Dimension, InputFlags, InputType, ReturnType};
use crate::dxil::reflect::shader::{Shader, patch};
use crate::info::{ShaderModel, ShaderStage};
use crate::support::limits::Budget;
use crate::support::wire::{Reader, index};
use crate::{Error, Result};

coded_enum! {
    /// The instructions that matter here.
    enum Opcode {
        /// Has its length in its second word.
        CustomData = 53,
        Resource = 88,
        ConstantBuffer = 89,
        Sampler = 90,
        OutputTopology = 92,
        InputPrimitive = 93,
        MaxOutputVertices = 94,
        GlobalFlags = 106,
        InputControlPoints = 147,
        OutputControlPoints = 148,
        Domain = 149,
        Partitioning = 150,
        TessellatorOutput = 151,
        ThreadGroup = 155,
        TypedUav = 156,
        RawUav = 157,
        StructuredUav = 158,
        RawResource = 161,
        StructuredResource = 162,
        Instances = 206,
    }
}

/// A run of bits in a word.
#[derive(Clone, Copy)]
struct Bits {
    first: u32,
    count: u32,
}

const OPCODE: Bits = Bits { first: 0, count: 11 };
/// The enum or small number that most declarations have.
const DETAIL: Bits = Bits { first: 11, count: 6 };
const DIMENSION: Bits = Bits { first: 11, count: 5 };
const EARLY_DEPTH_STENCIL: Bits = Bits { first: 13, count: 1 };
const SAMPLE_COUNT: Bits = Bits { first: 16, count: 7 };
const HAS_COUNTER: Bits = Bits { first: 23, count: 1 };
const LENGTH: Bits = Bits { first: 24, count: 7 };
const IS_EXTENDED: Bits = Bits { first: 31, count: 1 };
/// That of the first component, in the word after a typed view's register.
const RETURN_TYPE: Bits = Bits { first: 0, count: 4 };

impl Bits {
    fn of(self, word: u32) -> u32 {
        word >> self.first & ((1 << self.count) - 1)
    }
}

/// A program numbers dimensions in another order than reflection does.
const DIMENSIONS: [Dimension; 11] = [
    Dimension::Unknown,
    Dimension::Buffer,
    Dimension::Texture1D,
    Dimension::Texture2D,
    Dimension::Texture2DMS,
    Dimension::Texture3D,
    Dimension::TextureCube,
    Dimension::Texture1DArray,
    Dimension::Texture2DArray,
    Dimension::Texture2DMSArray,
    Dimension::TextureCubeArray,
];

pub(super) fn read(program: &[u8], shader: &mut Shader, budget: &Budget) -> Result<()> {
    let [_version, words]: [u32; 2] = Reader::new(program).record("the program's header")?;
    let program = Reader::new(program).take(index(words).saturating_mul(4), "the program")?;
    let mut reader = Reader::at(program, 8);
    while !reader.rest().is_empty() {
        let start = reader.position();
        let first: u32 = reader.record("an instruction")?;
        let opcode = Code::<Opcode>::new(OPCODE.of(first)).known();
        // Those that can be longer than 127 words have the length in a word of its own.
        let length = match LENGTH.of(first) {
            short if short != 0 && opcode != Some(Opcode::CustomData) => short,
            _ => reader.clone().record("an instruction's length")?,
        };
        let rest = index(length)
            .checked_sub(1)
            .ok_or_else(|| Error::malformed("an instruction has a length of 0").at_offset(start))?;
        let operands = Reader::new(reader.take(rest.saturating_mul(4), "an instruction")?);
        if let Some(opcode) = opcode {
            declare(shader, opcode, first, operands, budget).map_err(|_| {
                Error::malformed("a declaration is cut short, or there are too many")
                    .at_offset(start)
            })?;
        }
    }
    if shader.stage == ShaderStage::Geometry {
        shader.instances = shader.instances.max(1);
    }
    Ok(())
}

fn declare(
    shader: &mut Shader,
    opcode: Opcode,
    first: u32,
    mut operands: Reader<'_>,
    budget: &Budget,
) -> Result<()> {
    let detail = DETAIL.of(first);
    let input_type = match opcode {
        Opcode::ConstantBuffer => Some(InputType::ConstantBuffer),
        Opcode::Sampler => Some(InputType::Sampler),
        Opcode::Resource => Some(InputType::Texture),
        Opcode::RawResource => Some(InputType::ByteAddress),
        Opcode::StructuredResource => Some(InputType::Structured),
        Opcode::TypedUav => Some(InputType::RwTyped),
        Opcode::RawUav => Some(InputType::RwByteAddress),
        Opcode::StructuredUav if HAS_COUNTER.of(first) != 0 => {
            Some(InputType::RwStructuredWithCounter)
        }
        Opcode::StructuredUav => Some(InputType::RwStructured),
        _ => None,
    };
    if let Some(input_type) = input_type {
        budget.spend(2 * RECORD_COST + type_cost(0))?;
        return bind(shader, input_type, first, operands);
    }
    match opcode {
        Opcode::GlobalFlags => shader.early_depth_stencil = EARLY_DEPTH_STENCIL.of(first) != 0,
        Opcode::ThreadGroup => shader.num_threads = Some(operands.record("numthreads")?),
        Opcode::InputPrimitive => shader.input_primitive = Code::<_>::new(detail).known(),
        Opcode::OutputTopology => shader.output_topology = Code::<_>::new(detail).known(),
        Opcode::MaxOutputVertices => shader.max_output_vertices = operands.record("a count")?,
        Opcode::Instances => shader.instances = operands.record("a count")?,
        Opcode::InputControlPoints if shader.stage == ShaderStage::Hull => {
            shader.input_primitive = patch(detail);
        }
        Opcode::InputControlPoints | Opcode::OutputControlPoints => shader.control_points = detail,
        Opcode::Domain => shader.domain = Code::<_>::new(detail).known(),
        Opcode::Partitioning => shader.partitioning = Code::<_>::new(detail).known(),
        Opcode::TessellatorOutput => shader.tessellator_output = Code::<_>::new(detail).known(),
        _ => {}
    }
    Ok(())
}

/// The words are the operand's kind, its register or range, a size or type, and in 5.1 the space.
fn bind(
    shader: &mut Shader,
    input_type: InputType,
    first: u32,
    mut operands: Reader<'_>,
) -> Result<()> {
    let mut next = || operands.record::<u32>("a declaration");
    while IS_EXTENDED.of(next()?) != 0 {}
    let has_ranges = shader.shader_model >= ShaderModel::new(5, 1);
    let id = next()?;
    let (register, last) = if has_ranges { (next()?, next()?) } else { (id, id) };
    let count = match last {
        u32::MAX => u32::MAX,
        _ => last.wrapping_sub(register).wrapping_add(1),
    };
    let mut resource = BoundResource {
        name: String::new(),
        input_type,
        space: 0,
        register,
        count: BoundResource::reported_count(input_type, count),
        id,
        dimension: Dimension::Unknown.into(),
        return_type: ReturnType::None.into(),
        samples: 0,
        flags: InputFlags::empty(),
    };
    let mut add_buffer = |kind, size, variables| {
        let buffer = Buffer { name: String::new(), kind, size, user_packed: false, variables };
        shader.buffers.push(Arc::new(buffer));
    };
    match input_type {
        InputType::ConstantBuffer => {
            add_buffer(BufferKind::Constant, next()?.saturating_mul(16), Vec::new());
        }
        InputType::Sampler => {
            resource.flags.set(InputFlags::COMPARISON_SAMPLER, DETAIL.of(first) == 1);
        }
        InputType::Texture | InputType::RwTyped => {
            let dimension = DIMENSIONS.get(index(DIMENSION.of(first))).copied();
            resource.dimension = dimension.unwrap_or(Dimension::Unknown).into();
            resource.return_type = Code::new(RETURN_TYPE.of(next()?));
            resource.samples = match dimension {
                Some(Dimension::Texture2DMS | Dimension::Texture2DMSArray) => {
                    SAMPLE_COUNT.of(first)
                }
                _ => BoundResource::NOT_MULTISAMPLED,
            };
        }
        _ => {
            resource.dimension = Dimension::Buffer.into();
            resource.return_type = ReturnType::Mixed.into();
        }
    }
    if input_type.is_structured() {
        resource.samples = next()?;
        let element = Variable::new(spelling::ELEMENT, 0, resource.samples, Type::default());
        add_buffer(BufferKind::Structured, resource.samples, vec![element]);
    }
    if has_ranges {
        resource.space = next()?;
    }
    shader.resources.push(resource);
    Ok(())
}
