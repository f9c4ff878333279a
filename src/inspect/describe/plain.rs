//! The text that `dxpack dump` prints.

use std::fmt::{self, Display, Formatter};

use serde_json::Value;

use super::library::write_library;
use super::tables::{in_words, registers, section, shown_if};
use crate::container::parts::{BindingType, HashFlags, Psv, PsvBinding, Signature, SystemValue};
use crate::dxil::reflect::{BoundResource, Names, Reflection};
use crate::support::terminal::{Escaped, joined};
use crate::support::{json, limits};
use crate::{Container, DigestKind, PartName, Result};

/// Tables of the parts, bindings, signatures and exports. A damaged part is named as such.
impl Display for Container<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_summary(f)?;
        let psv = self.psv();
        show(f, &psv, write_properties)?;
        let parts = self.parts().iter().map(|part| {
            let purpose = part.name().purpose().unwrap_or("unknown").into();
            let size = part.data().len().to_string();
            [part.name().to_string(), part.offset().to_string(), size, purpose]
        });
        section(f, "Parts", ["name", "offset", "size", "contents"], parts)?;
        if let Ok(Some(psv)) = &psv {
            write_bindings(f, psv, &Names::of(self))?;
        } else if self.part(PartName::RDEF).is_some() {
            show(f, &Reflection::of(self).map(Some), write_legacy_bindings)?;
        }
        let is_mesh = self.stage() == Some(crate::info::ShaderStage::Mesh);
        let third = if is_mesh { "Primitive outputs" } else { "Patch constants" };
        for (title, signature) in [
            ("Inputs", self.input_signature()),
            ("Outputs", self.output_signature()),
            (third, self.patch_constant_signature()),
        ] {
            show(f, &signature, |f, signature| write_signature(f, title, signature))?;
        }
        show(f, &self.root_signature(), |f, signature| {
            writeln!(f, "\nRoot signature {}", signature.version)?;
            signature.to_string().lines().try_for_each(|line| writeln!(f, "  {line}"))
        })?;
        match self.part(PartName::RDAT) {
            Some(part) if part.len() > limits::DESCRIBED_PART_BYTES => {
                writeln!(f, "\nRDAT is too large to show as tables")
            }
            _ => show(f, &self.runtime_data(), write_library),
        }
    }
}

impl Container<'_> {
    fn write_summary(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.target() {
            Some((stage, model)) => writeln!(f, "Shader: {stage}, shader model {model}")?,
            None if self.part(PartName::RTS0).is_some() => writeln!(f, "Root signature")?,
            None => writeln!(f, "Container without a program")?,
        }
        writeln!(f, "Size: {} bytes", self.as_bytes().len())?;
        let digest = hex::encode(self.digest());
        match self.digest_kind() {
            Some(DigestKind::None) => writeln!(f, "Digest: none (unsigned)")?,
            Some(kind) => writeln!(f, "Digest: {digest} ({kind})")?,
            None => writeln!(f, "Digest: {digest} (wrong)")?,
        }
        show(f, &self.program(), |f, program| {
            let (version, size) = (program.dxil_version, program.bitcode.len());
            writeln!(f, "Program: DXIL {version}, {size} bytes of bitcode")
        })?;
        show(f, &self.shader_hash(), |f, hash| {
            let of_source = hash.flags.contains(HashFlags::INCLUDES_SOURCE);
            let note = if of_source { " (includes the source)" } else { "" };
            writeln!(f, "Hash: {}{note}", hex::encode(hash.md5))
        })?;
        show(f, &self.debug_name(), |f, pdb| writeln!(f, "Debug name: {}", Escaped(&pdb.name)))?;
        show(f, &self.compiler_version(), |f, compiler| {
            let about = format!("{} {}", compiler.description, compiler.commit);
            writeln!(
                f,
                "Compiler: {}.{} ({})",
                compiler.major,
                compiler.minor,
                Escaped(about.trim())
            )
        })?;
        show(f, &self.features(), |f, features| writeln!(f, "Features: {features}"))
    }
}

fn show<T>(
    f: &mut Formatter<'_>,
    part: &Result<Option<T>>,
    write: impl FnOnce(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    match part {
        Ok(part) => part.as_ref().map_or(Ok(()), |part| write(f, part)),
        Err(error) => writeln!(f, "Damaged part {}", Escaped(error.message())),
    }
}

fn write_properties(f: &mut Formatter<'_>, psv: &Psv<'_>) -> fmt::Result {
    let stage = json::convert::<Value>(&psv.properties);
    let stage = stage.as_ref().and_then(|tagged| tagged.as_object()?.values().next());
    let facts = [
        (!psv.entry_name.is_empty()).then(|| format!("Entry: {}", Escaped(&psv.entry_name))),
        psv.num_threads().map(|threads| format!("Threads: {}", joined(threads, " x "))),
        (psv.min_wave_size != 0)
            .then(|| format!("Wave size: {} to {}", psv.min_wave_size, psv.max_wave_size)),
        (psv.group_shared_bytes != 0)
            .then(|| format!("Group-shared memory: {} bytes", psv.group_shared_bytes)),
        stage.map(|fields| format!("Properties: {}", in_words(fields))),
    ];
    facts.iter().flatten().try_for_each(|fact| writeln!(f, "{fact}"))
}

fn write_bindings(f: &mut Formatter<'_>, psv: &Psv<'_>, names: &Names) -> fmt::Result {
    let name = |binding: &PsvBinding| {
        names.get(binding.binding_type.known()?.class(), binding.space, binding.first_register)
    };
    let rows = psv.bindings.iter().map(|binding| {
        let class = binding.binding_type.known().map(BindingType::class);
        [
            registers(class, binding.first_register, binding.last_register),
            binding.space.to_string(),
            binding.binding_type.to_string(),
            binding.kind.map_or(String::new(), |kind| kind.to_string()),
            shown_if(!binding.flags.is_empty(), binding.flags),
            name(binding).unwrap_or_default().into(),
        ]
    });
    let names =
        if psv.bindings.iter().any(|binding| name(binding).is_some()) { "name" } else { "" };
    section(f, "Bindings", ["registers", "space", "type", "kind", "flags", names], rows)
}

/// Shader Model 4 and 5 list their bindings only in the reflection.
fn write_legacy_bindings(f: &mut Formatter<'_>, reflection: &Reflection) -> fmt::Result {
    let row = |resource: &BoundResource| {
        let last = match resource.is_unbounded() {
            true => u32::MAX,
            false => resource.register.saturating_add(resource.count.saturating_sub(1)),
        };
        [
            registers(Some(resource.input_type.class()), resource.register, last),
            resource.space.to_string(),
            resource.input_type.to_string(),
            resource.name.clone(),
        ]
    };
    let rows = reflection.shaders.iter().flat_map(|shader| &shader.resources).map(row);
    section(f, "Bindings", ["registers", "space", "type", "name"], rows)
}

fn write_signature(f: &mut Formatter<'_>, title: &str, signature: &Signature<'_>) -> fmt::Result {
    let has_streams = signature.rows.iter().any(|row| row.stream != 0);
    let rows = signature.rows.iter().map(|row| {
        [
            row.semantic.to_string(),
            row.index.to_string(),
            row.register.map_or("-".into(), |register| register.to_string()),
            row.mask.swizzle(),
            row.type_name(),
            shown_if(row.system_value != SystemValue::None, row.system_value),
            shown_if(has_streams, row.stream),
        ]
    });
    let stream = if has_streams { "stream" } else { "" };
    let heading = ["semantic", "index", "register", "mask", "type", "system value", stream];
    section(f, title, heading, rows)
}
