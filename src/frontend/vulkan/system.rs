//! Built-in inputs that take more than one of Direct3D 12's system values.

use super::{float, uint};
use crate::Result;
use crate::builder::high::{Body, Expr, Intrinsic, Place};
use crate::builder::{Binary, Compare};
use crate::frontend::Options;
use crate::info::{Binding, DataType, Resource, ScalarType, ShaderModel};

/// The register space of the constant buffers that have no binding in the source.
const RESERVED_SPACE: u32 = 255;
/// The first shader model in which DXIL can read where a draw starts.
const START_LOCATIONS: ShaderModel = ShaderModel::new(6, 8);
/// The words of the system constants.
const WORDS: [&str; 5] = ["x", "y", "z", "first_vertex", "first_instance"];
const WORKGROUP_COUNT_WORDS: usize = 3;

/// One of the two numbers at which a draw starts.
#[derive(Clone, Copy)]
pub(crate) enum Start {
    Vertex,
    Instance,
}

pub(crate) fn push_constants(options: &Options) -> Result<Binding> {
    match &options.wgpu {
        Some(wgpu) => wgpu.immediates(),
        None => Ok(options.push_constants.unwrap_or(Binding::single(RESERVED_SPACE, 0))),
    }
}

pub(super) fn shader_record(options: &Options) -> Binding {
    options.shader_record.unwrap_or(Binding::single(RESERVED_SPACE, 2))
}

pub(crate) fn constant_buffer(f: &Body<'_>, name: &str, contents: DataType, at: Binding) -> Place {
    let resource = Resource::constant_buffer(contents.size()).with_type(contents);
    f.buffer(f.bind(resource.named(name).at(at)))
}

/// The constant buffer that the host fills, as far as its first `words`.
fn system_constants(f: &Body<'_>, options: &Options, words: usize) -> Result<Place> {
    let members = WORDS[..words].iter().map(|&word| (word, ScalarType::U32));
    let (name, ty) = match words {
        WORKGROUP_COUNT_WORDS => ("num_workgroups", "WorkgroupCounts"),
        _ => ("draw_starts", "DrawStarts"),
    };
    let at = options.system_constants.unwrap_or(Binding::single(RESERVED_SPACE, 1));
    Ok(constant_buffer(f, name, DataType::structure(ty, members)?, at))
}

/// What naga and wgpu have instead: a draw's first vertex and instance, or a dispatch's counts.
pub(crate) fn special_constants(f: &Body<'_>, at: Binding) -> Result<[Expr; 3]> {
    let members = ["first_vertex", "first_instance", "other"];
    let contents =
        DataType::structure("NagaConstants", members.map(|member| (member, ScalarType::U32)))?;
    let buffer = constant_buffer(f, "_NagaConstants", contents, at);
    Ok(members.map(|member| f.load(f.field(buffer, member))))
}

pub(crate) fn workgroup_counts(f: &Body<'_>, options: &Options) -> Result<Expr> {
    if let Some(wgpu) = &options.wgpu {
        return Ok(f.vector(special_constants(f, wgpu.special_constants)?));
    }
    let counts = system_constants(f, options, WORKGROUP_COUNT_WORDS)?;
    Ok(f.vector([0, 1, 2].map(|axis| f.load(f.element(counts, uint(axis))))))
}

/// Direct3D counts vertices and instances from 0 in each draw, and these languages from here.
pub(crate) fn draw_start(
    f: &Body<'_>,
    options: &Options,
    model: ShaderModel,
    start: Start,
) -> Result<Expr> {
    let (semantic, word) = match start {
        Start::Vertex => ("SV_StartVertexLocation", "first_vertex"),
        Start::Instance => ("SV_StartInstanceLocation", "first_instance"),
    };
    Ok(if options.has_zero_starts {
        uint(0)
    } else if let Some(wgpu) = &options.wgpu {
        special_constants(f, wgpu.special_constants)?[start as usize]
    } else if model >= START_LOCATIONS {
        f.convert(f.input(semantic), ScalarType::U32)
    } else {
        f.load(f.field(system_constants(f, options, WORDS.len())?, word))
    })
}

/// Direct3D supplies clip space's W, where the other APIs supply its reciprocal.
pub(crate) fn fragment_position(f: &Body<'_>, position: Expr) -> Expr {
    f.vector([f.swizzle(position, "xyz"), f.div(float(1.0), f.swizzle(position, "w"))])
}

pub(crate) fn subgroup_id(f: &Body<'_>) -> Expr {
    f.div(f.input("SV_GroupIndex"), f.wave_lane_count())
}

pub(crate) fn subgroup_count(f: &Body<'_>, threads: u32) -> Expr {
    let lanes = f.wave_lane_count();
    f.div(f.add(lanes, uint(threads.saturating_sub(1))), lanes)
}

/// A ballot with the bit of each lane before `lane`.
pub(crate) fn lanes_below(f: &Body<'_>, lane: Expr) -> Expr {
    let partial = f.sub(f.binary(Binary::Shl, uint(1), lane), uint(1));
    let own_word = f.binary(Binary::Shr, lane, uint(u32::BITS.ilog2()));
    f.vector([0, 1, 2, 3].map(|word| {
        let rest = f.select(f.compare(Compare::Eq, own_word, uint(word)), partial, uint(0));
        f.select(f.compare(Compare::Gt, own_word, uint(word)), uint(u32::MAX), rest)
    }))
}

/// The lowest or the highest lane whose bit is set in a ballot.
pub(crate) fn find_lane(f: &Body<'_>, ballot: Expr, is_lowest: bool) -> Expr {
    // A later word, if it has a bit, replaces what an earlier one found.
    let (search, words) = match is_lowest {
        true => (Intrinsic::FirstBitLow, [3, 2, 1, 0]),
        false => (Intrinsic::FirstBitHigh, [0, 1, 2, 3]),
    };
    words.into_iter().fold(uint(u32::MAX), |found, at| {
        let word = f.index(ballot, uint(at));
        let bit = f.convert(f.intrinsic(search, [word]), ScalarType::U32);
        f.select(f.compare(Compare::Ne, word, uint(0)), f.add(bit, uint(u32::BITS * at)), found)
    })
}
