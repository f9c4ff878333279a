//! What WGSL, GLSL and SPIR-V share: Vulkan's model of a shader, expressed in Direct3D 12's.
//!
//! | For | File | Holds |
//! |---|---|---|
//! | All three | `registers`, `system`, `model` | Registers between stages, the built-in inputs that Direct3D lacks, and the lowest shader model |
//! | | `math`, `bits`, `halves`, `doubles` | The functions of `GLSL.std.450`, and the results that DXIL leaves open |
//! | | `workgroup` | Work that a group's threads share, such as zeroing their memory |
//! | | `wgpu` | The registers and the sampler heap of wgpu's pipelines |
//! | GLSL and SPIR-V | `shader`, `entry` | The description that a front end gives, and the steps from it to a container |
//! | | `varyings`, `built_ins`, `descriptors` | Its variables as signatures and resources |
//! | | `invocation` | What a front end writes its code through. `pointers`, `stage_io`, `images`, `operations`, `subgroups`, `mesh`, `ray_queries` and `ray_tracing` add its methods |
//!
//! These languages index a matrix by column and HLSL by row, so each matrix is held transposed:
//! one of C columns is a row-major matrix of C rows. Indexing then agrees, and products swap their
//! operands.

pub(crate) mod bits;
mod built_ins;
pub(crate) mod descriptors;
mod doubles;
pub(crate) mod entry;
pub(crate) mod halves;
pub(crate) mod images;
pub(crate) mod invocation;
pub(crate) mod math;
mod mesh;
pub(crate) mod model;
pub(crate) mod operations;
pub(crate) mod pointers;
pub(crate) mod ray_queries;
mod ray_tracing;
pub(crate) mod registers;
pub(crate) mod shader;
pub(crate) mod stage_io;
pub(crate) mod subgroups;
pub(crate) mod system;
mod varyings;
pub(crate) mod wgpu;
pub(crate) mod workgroup;

use std::fmt::Display;

use crate::builder::ModuleBuilder;
use crate::builder::high::{Body, Expr};
use crate::builder::{Binary, Compare};
use crate::container::root_signature::RootSignature;
use crate::info::{DataType, Member, ScalarType};
use crate::validate::Rule;
use crate::{Diagnostic, Error, ErrorKind, ModuleInfo, Result};

pub(crate) fn uint(number: u32) -> Expr {
    Expr::int(ScalarType::U32, number.into())
}

pub(crate) fn float(number: f64) -> Expr {
    Expr::float(ScalarType::F32, number)
}

/// `construct` is valid in the source language, and has no equivalent in Direct3D 12.
pub(crate) fn unsupported(construct: impl Display) -> Error {
    Error::new(ErrorKind::Unsupported, format!("{construct} cannot be compiled to DXIL"))
}

/// Help that lists what a source has.
pub(crate) fn choices<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let quoted = Vec::from_iter(names.map(|name| format!("{name:?}")));
    if quoted.is_empty() { "it has none".into() } else { format!("it has {}", quoted.join(", ")) }
}

/// The index of the one entry that `is_candidate` and has the `wanted` name, if one is given.
pub(crate) fn find_entry<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    wanted: Option<&str>,
    is_candidate: impl Fn(usize) -> bool,
) -> Result<usize> {
    let mut found = (names.clone().enumerate())
        .filter(|&(index, name)| wanted.is_none_or(|wanted| wanted == name) && is_candidate(index));
    let message = match (found.next(), found.count(), wanted) {
        (Some((index, _)), 0, _) => return Ok(index),
        (None, _, None) => {
            let error = Diagnostic::error("no-entry", "the source has no entry point");
            return Err(error.with_help(choices(names)).into());
        }
        (None, _, Some(name)) => format!("the source has no entry point {name:?}"),
        (Some(_), _, None) => "the source has several entry points, and none was chosen".to_owned(),
        (Some(_), _, Some(name)) => format!("several stages have an entry point {name:?}"),
    };
    Err(Error::invalid(message).with_help(choices(names)))
}

/// The struct that a built-in function with two results returns.
pub(crate) fn pair(f: &Body<'_>, members: [Expr; 2]) -> Result<Expr> {
    let [first, second] = members.map(|member| f.type_of(member));
    let ty = DataType::structure("Result", [("first", first), ("second", second)])?;
    Ok(f.construct(&ty, members))
}

/// The type of the components of a scalar, a vector or a matrix.
pub(crate) fn scalar_of(f: &Body<'_>, value: Expr) -> ScalarType {
    f.type_of(value).scalar().unwrap_or(ScalarType::Bool)
}

/// The type of each scalar of a value, in order. The caller bounds their number.
pub(crate) fn scalars(ty: &DataType) -> Vec<ScalarType> {
    match ty {
        _ if ty.scalar_count() == 0 => Vec::new(),
        DataType::Array(array) => scalars(&array.element).repeat(array.length as usize),
        DataType::Struct(structure) => {
            structure.members.iter().flat_map(|it| scalars(&it.ty)).collect()
        }
        _ => Vec::from_iter(ty.scalar()).repeat(ty.scalar_count() as usize),
    }
}

/// The type of a member, an element, a column or a component, and how many scalars come before it.
pub(crate) fn constant_part(whole: &DataType, index: u32) -> Option<(DataType, usize)> {
    let (part, count) = match whole {
        DataType::Scalar(scalar) => ((*scalar).into(), 1),
        DataType::Vector(scalar, length) => ((*scalar).into(), *length),
        DataType::Matrix(matrix) => (DataType::Vector(matrix.scalar, matrix.columns), matrix.rows),
        DataType::Array(array) => (array.element.clone(), array.length),
        DataType::Struct(structure) => {
            let (before, rest) = structure.members.split_at_checked(index as usize)?;
            let before = before.iter().map(|member| member.ty.scalar_count() as usize);
            return Some((rest.first()?.ty.clone(), before.fold(0, usize::saturating_add)));
        }
    };
    let before = (index as usize).saturating_mul(part.scalar_count() as usize);
    (index < count).then_some((part, before))
}

/// A struct whose members have their offsets. It ends with the last of them.
pub(crate) fn placed_struct(name: &str, members: Vec<Member>) -> Result<DataType> {
    let size = members.iter().map(|it| it.offset.saturating_add(it.ty.size())).max();
    DataType::structure_with_offsets(name, members, size.unwrap_or(0))
}

/// The value that the options give a specialization constant.
#[expect(clippy::cast_possible_truncation, reason = "the range is checked")]
pub(crate) fn specialized(value: f64, scalar: ScalarType) -> Result<Specialized> {
    if scalar.is_float() {
        return Ok(Specialized::Float(value));
    }
    if scalar == ScalarType::Bool {
        return Ok(Specialized::Integer((value != 0.0).into()));
    }
    let end = 1_i128 << (bits::width(scalar) - u32::from(scalar.is_signed()));
    let range = if scalar.is_signed() { -end..end } else { 0..end };
    match value.is_finite() && range.contains(&(value as i128)) {
        true => Ok(Specialized::Integer(value as i128 as i64)),
        false => Err(Error::invalid(format!("the constant's type, {scalar}, cannot hold {value}"))),
    }
}

pub(crate) enum Specialized {
    Integer(i64),
    Float(f64),
}

/// The symbol of a variable in group-shared memory. The prefix keeps it from names that DXIL
/// reserves, and the number from other variables.
pub(crate) fn shared_symbol(name: &str, number: usize) -> String {
    format!("shared.{number}.{name}")
}

/// The last index of a runtime-sized array whose element ends below 2^32, so that no byte offset
/// wraps around into the buffer. The device keeps any other access within bounds.
pub(crate) fn last_addressable(start: u32, stride: u32) -> u32 {
    let room = (1 << u32::BITS) - u64::from(start);
    u32::try_from((room / u64::from(stride.max(1))).saturating_sub(1)).unwrap_or(u32::MAX)
}

/// Counts a loop's iterations, since DXIL forbids a loop with no way out.
#[derive(Clone, Copy)]
pub(crate) struct LoopBound([crate::builder::high::Place; 2]);

impl LoopBound {
    /// Before the loop. The count has two words, since 64-bit integers are optional.
    pub(crate) fn new(f: &Body<'_>) -> Self {
        Self([(); 2].map(|()| f.variable_with(uint(u32::MAX))))
    }

    /// Counts one iteration, and returns whether 2^64 have passed.
    pub(crate) fn is_reached(self, f: &Body<'_>) -> Expr {
        let Self([low, high]) = self;
        let is_zero = |word: Expr| f.compare(Compare::Eq, word, uint(0));
        let (low_word, high_word) = (f.load(low), f.load(high));
        f.store(high, f.sub(high_word, f.convert(is_zero(low_word), ScalarType::U32)));
        f.store(low, f.sub(low_word, uint(1)));
        is_zero(f.binary(Binary::Or, low_word, high_word))
    }
}

/// Some rules only the optimised code can be held to. A shader that breaks one is compiled again
/// with slower code.
pub(crate) fn breaks(error: &Error, rule: Rule) -> bool {
    error.diagnostics().iter().any(|diagnostic| diagnostic.code == rule.name())
}

/// Optimises, validates and signs the shader whose code `write` adds.
pub(crate) fn build(
    shader: ModuleInfo,
    root_signature: Option<&RootSignature>,
    debug_info: Option<crate::debug::DebugInfo>,
    write: impl FnOnce(&mut ModuleBuilder) -> Result<()>,
) -> Result<Vec<u8>> {
    let mut builder = ModuleBuilder::new(shader);
    builder.set_optimize(true);
    builder.set_validate(true);
    builder.set_reflection(true);
    if let Some(debug_info) = debug_info {
        builder.set_debug_info(debug_info);
    }
    write(&mut builder)?;
    let shader = builder.finish()?;
    match root_signature {
        Some(signature) => shader.container().root_signature(signature).finish(),
        None => shader.container().finish(),
    }
}
