//! A reflection as tables for people.

use std::fmt::{self, Display, Formatter};

use super::buffer::{Buffer, Type, TypeClass};
use super::resource::{BoundResource, Dimension, InputFlags, InputType};
use super::shader::{Parameter, Reflection, Shader};
use crate::container::parts::{SignatureRow, SystemValue};
use crate::info::ShaderStage;
use crate::support::terminal::{Escaped, joined, table};

impl Display for Reflection {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Reflection from {}", self.source)?;
        if !self.creator.is_empty() {
            write!(f, ", by {}", Escaped(&self.creator))?;
        }
        if self.compile_flags != 0 {
            write!(f, ", with flags {:#x}", self.compile_flags)?;
        }
        writeln!(f)?;
        let mut resources = self.shaders.iter().flat_map(|shader| &shader.resources);
        if resources.any(|resource| resource.name.is_empty()) {
            writeln!(f, "The names were stripped, and the buffers' layouts with them.")?;
        } else if self.stripped {
            writeln!(f, "The layouts of some buffers were stripped.")?;
        }
        if self.shaders.is_empty() {
            writeln!(f, "The library defines no function.")?;
        }
        self.shaders.iter().try_for_each(|shader| write_shader(f, shader))?;
        self.buffers().try_for_each(|buffer| write!(f, "\n{buffer}"))
    }
}

fn write_shader(f: &mut Formatter<'_>, shader: &Shader) -> fmt::Result {
    match shader.stage {
        ShaderStage::Library => write!(f, "\nfunction")?,
        stage => write!(f, "\n{stage} shader")?,
    }
    if !shader.name.is_empty() {
        write!(f, " {}", Escaped(crate::info::unmangled(&shader.name)))?;
    }
    writeln!(f, ", shader model {}", shader.shader_model)?;
    for (label, value) in properties(shader) {
        if let Some(value) = value {
            writeln!(f, "  {label}: {}", Escaped(&value))?;
        }
    }
    if !shader.resources.is_empty() {
        writeln!(f)?;
        let heading = ["Resource", "Type", "Register", "Space", "Count", "Dimension", "Element"];
        table(f, heading, shader.resources.iter().map(resource_row))?;
    }
    let third = if shader.stage == ShaderStage::Mesh { "Primitive" } else { "Patch constant" };
    write_signature(f, ["Input", "Read"], &shader.inputs)?;
    write_signature(f, ["Output", "Unwritten"], &shader.outputs)?;
    let usage = match shader.stage {
        ShaderStage::Domain if shader.shader_model.major() < 6 => "Read",
        ShaderStage::Domain => "Unread",
        _ => "Unwritten",
    };
    write_signature(f, [third, usage], &shader.patch_constants)?;
    if !shader.parameters.is_empty() {
        writeln!(f)?;
        let heading = ["Parameter", "Type", "Semantic", "In", "Out"];
        table(f, heading, shader.parameters.iter().map(parameter_row))?;
    }
    Ok(())
}

/// Each label, with its value if the shader has one.
fn properties(shader: &Shader) -> [(&'static str, Option<String>); 17] {
    let count = |count: u32| (count != 0).then(|| count.to_string());
    let flag = |is_set: bool| is_set.then(|| "yes".to_owned());
    let is_mangled = crate::info::unmangled(&shader.name) != shader.name;
    let by_kind =
        joined(shader.counts.named().map(|(name, count)| format!("{name} {count}")), ", ");
    let level = shader.min_feature_level;
    [
        ("symbol", is_mangled.then(|| shader.name.clone())),
        ("threads", shader.num_threads.map(|threads| joined(threads, " x "))),
        ("features", (!shader.features.is_empty()).then(|| shader.features.to_string())),
        (
            "feature level",
            (shader.shader_model.major() < 6)
                .then(|| format!("{}_{}", level >> 12, level >> 8 & 15)),
        ),
        ("early depth and stencil", flag(shader.early_depth_stencil)),
        ("runs for each sample", flag(shader.sample_frequency)),
        ("interface slots", count(shader.interface_slots)),
        ("input primitive", shader.input_primitive.map(|input| input.to_string())),
        ("output topology", shader.output_topology.map(|topology| topology.to_string())),
        ("most output vertices", count(shader.max_output_vertices)),
        ("instances", count(shader.instances)),
        ("control points", count(shader.control_points)),
        ("domain", shader.domain.map(|domain| domain.to_string())),
        ("partitioning", shader.partitioning.map(|partitioning| partitioning.to_string())),
        ("tessellator output", shader.tessellator_output.map(|output| output.to_string())),
        ("instructions", count(shader.instructions)),
        ("counts", (!by_kind.is_empty()).then_some(by_kind)),
    ]
}

fn or_stripped(name: &str) -> &str {
    if name.is_empty() { "(stripped)" } else { name }
}

fn resource_row(resource: &BoundResource) -> [String; 7] {
    let letter = resource.input_type.class().register_letter();
    let is_assigned = resource.register != u32::MAX;
    let element = match resource.input_type {
        InputType::Texture | InputType::RwTyped => {
            let samples = match resource.samples {
                0 | BoundResource::NOT_MULTISAMPLED => String::new(),
                samples => format!(", {samples} samples"),
            };
            format!("{}{}{samples}", resource.return_type, resource.flags.components())
        }
        _ if resource.input_type.is_structured() => format!("{} bytes", resource.samples),
        _ if resource.flags.contains(InputFlags::COMPARISON_SAMPLER) => "comparison".into(),
        _ => String::new(),
    };
    [
        or_stripped(&resource.name).into(),
        resource.input_type.to_string(),
        if is_assigned { format!("{letter}{}", resource.register) } else { "none".into() },
        if resource.space == u32::MAX { "none".into() } else { resource.space.to_string() },
        if resource.is_unbounded() { "unbounded".into() } else { resource.count.to_string() },
        match resource.dimension == Dimension::Unknown {
            true => String::new(),
            false => resource.dimension.to_string(),
        },
        element,
    ]
}

fn write_signature(
    f: &mut Formatter<'_>,
    [title, usage]: [&str; 2],
    rows: &[SignatureRow<'_>],
) -> fmt::Result {
    if rows.is_empty() {
        return Ok(());
    }
    let rows = rows.iter().map(|row| {
        [
            row.semantic.to_string(),
            row.index.to_string(),
            row.register.map_or("none".into(), |register| register.to_string()),
            row.mask.swizzle(),
            row.read_write_mask.swizzle(),
            row.type_name(),
            row.stream.to_string(),
            match row.system_value == SystemValue::None {
                true => String::new(),
                false => row.system_value.to_string(),
            },
        ]
    });
    writeln!(f)?;
    table(f, [title, "Index", "Register", "Mask", usage, "Type", "Stream", "System value"], rows)
}

fn parameter_row(parameter: &Parameter) -> [String; 5] {
    let Parameter { class, base, rows, columns, .. } = *parameter;
    let register = |place: Option<[u32; 2]>| {
        place.map(|[register, _]| register.to_string()).unwrap_or_default()
    };
    [
        parameter.name.clone(),
        spelled(&Type { class, base, rows, columns, ..Type::default() }),
        parameter.semantic.clone(),
        register(parameter.input),
        register(parameter.output),
    ]
}

/// Offsets count from the buffer's start. The members of an array are those of its first element.
impl Display for Buffer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}, {} bytes", self.kind, Escaped(or_stripped(&self.name)), self.size)?;
        if self.lacks_layout() {
            return Ok(());
        }
        let mut rows = Vec::new();
        for variable in &self.variables {
            rows.push([
                variable.offset.to_string(),
                variable.size.to_string(),
                if variable.used { "yes" } else { "no" }.into(),
                spelled(&variable.ty),
                declarator(&variable.name, &variable.ty),
            ]);
            add_members(&mut rows, &variable.ty, variable.offset.into(), 1);
        }
        table(f, ["Offset", "Size", "Used", "Type", "Name"], rows)
    }
}

fn add_members(rows: &mut Vec<[String; 5]>, ty: &Type, start: u64, depth: usize) {
    let indent = "  ".repeat(depth);
    for member in &ty.members {
        let is_bit_field = member.class == TypeClass::BitField;
        let offset = if is_bit_field { start } else { start + u64::from(member.offset) };
        let name = match is_bit_field {
            true => format!("{} : {}, from bit {}", member.name, member.columns, member.offset),
            false => declarator(&member.name, member),
        };
        rows.push([
            offset.to_string(),
            String::new(),
            String::new(),
            format!("{indent}{}", spelled(member)),
            format!("{indent}{name}"),
        ]);
        add_members(rows, member, offset, depth + 1);
    }
}

fn declarator(name: &str, ty: &Type) -> String {
    let lengths = ty.dimensions.iter().map(|&length| match length {
        0 => "[]".to_owned(),
        _ => format!("[{length}]"),
    });
    format!("{name}{}", lengths.collect::<String>())
}

/// HLSL's spelling. Shader Model 4 stores no names of types.
fn spelled(ty: &Type) -> String {
    let Type { base, rows, columns, .. } = *ty;
    match ty.class.known() {
        Some(TypeClass::Scalar | TypeClass::BitField | TypeClass::Object) => base.to_string(),
        Some(TypeClass::Vector) if columns > 4 => format!("vector<{base}, {columns}>"),
        Some(TypeClass::Vector) => format!("{base}{columns}"),
        Some(TypeClass::RowMajorMatrix) => format!("row_major {base}{rows}x{columns}"),
        Some(TypeClass::ColumnMajorMatrix) => format!("{base}{rows}x{columns}"),
        _ => format!("{} {}", ty.class, ty.source_name()).trim_end().into(),
    }
}
