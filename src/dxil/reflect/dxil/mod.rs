//! The reflection of Shader Model 6, which is a module's metadata.
//!
//! Analysis gives the resources and entries, which `bindings` and `entry` put in Direct3D's terms.
//! Each buffer's symbol has an LLVM type. `annotations` adds what that type lacks (names, offsets
//! in constant buffers, signs, matrix order), and `types` and `buffers` join the two. Where
//! metadata does not say what is used, `reads` asks the code.

mod annotations;
mod bindings;
mod buffers;
mod entry;
mod library;
mod reads;
mod struct_names;
mod types;

pub(crate) use annotations::{FieldTag, STRUCT_ANNOTATIONS, metadata_names};
pub(crate) use buffers::states_usage;
pub(crate) use entry::Counter;
pub(crate) use reads::Reads;

use self::buffers::Buffers;
use self::library::Function;
use super::buffer::BufferKind;
use super::limits;
use super::shader::{Reflection, Source};
use crate::container::parts::RuntimeData;
use crate::dxil::analysis::{self, Analysis, Operand};
use crate::info::{Behavior, ResourceClass};
use crate::ir::{Depth, Module};
use crate::{Error, ModuleInfo, Result};

/// Reads function bodies only where metadata and RDAT leave something unsaid.
pub(super) fn reflect(
    bitcode: &[u8],
    source: Source,
    runtime_data: Option<&RuntimeData>,
) -> Result<Reflection> {
    if runtime_data.is_none() {
        let outline = Module::read(bitcode, Depth::Outline)?;
        outline.require_llvm_3_7()?;
        let analysis = Analysis::declared(&outline, bitcode.len())?;
        if !analysis.info.is_library() && !needs_code(&outline, &analysis.info) {
            return describe(&outline, &analysis, bitcode.len(), source, None);
        }
    }
    // A library's entries are known by their functions' names, which an outline lacks.
    let module = Module::parse(bitcode)?;
    let mut analysis = match runtime_data {
        Some(_) => Analysis::declared(&module, bitcode.len())?,
        None => Analysis::complete(&module, bitcode.len())?,
    };
    if !analysis.info.validator().has(Behavior::UsageMasks) {
        analysis::fill_usage(&module, &mut analysis);
    }
    describe(&module, &analysis, bitcode.len(), source, runtime_data)
}

fn needs_code(outline: &Module, info: &ModuleInfo) -> bool {
    let has_annotations = outline.named_metadata(metadata_names::TYPE_ANNOTATIONS).is_some();
    !info.validator().has(Behavior::UsageMasks) || (has_annotations && !states_usage(info))
}

/// For each resource, whether the code reads each variable of a constant or texture buffer.
pub(crate) fn constants_in_use(
    module: &Module,
    analysis: &Analysis,
    size: usize,
) -> Result<Vec<Vec<bool>>> {
    let buffers = Buffers::read(module, analysis, &limits::budget(size))?;
    let flags = (0..analysis.info.resources.len()).map(|at| match buffers.of(at) {
        Some(buffer) if matches!(buffer.kind, BufferKind::Constant | BufferKind::Texture) => {
            buffer.variables.iter().map(|variable| variable.used).collect()
        }
        _ => Vec::new(),
    });
    Ok(flags.collect())
}

fn describe(
    module: &Module,
    analysis: &Analysis,
    size: usize,
    source: Source,
    runtime_data: Option<&RuntimeData>,
) -> Result<Reflection> {
    let (info, budget) = (&analysis.info, limits::budget(size));
    let buffers = Buffers::read(module, analysis, &budget)?;
    let resources = bindings::all(info);
    let stripped = resources.iter().any(|resource| resource.name.is_empty())
        || buffers.in_order().any(|buffer| buffer.lacks_layout());

    let shaders = if info.is_library() {
        let functions = match runtime_data {
            Some(runtime_data) => Function::from_runtime_data(info, runtime_data)?,
            None => Function::from_code(info, &budget)?,
        };
        library::shaders(info, functions, &resources, &buffers, &budget)?
    } else {
        let entry = info.entry().ok_or_else(|| Error::malformed("a shader must have one entry"))?;
        let mut shader = entry::shader(info, entry, &budget)?;
        entry::add_counts(&mut shader, module, &budget)?;
        let in_part_order = ResourceClass::PART_ORDER.map(|class| info.resources_of(class));
        shader.resources =
            in_part_order.into_iter().flatten().map(|(at, _)| resources[at].clone()).collect();
        (shader.other_buffers, shader.buffers) =
            buffers.in_order().cloned().partition(|buffer| buffer.kind == BufferKind::Raw);
        vec![shader]
    };

    let identity = Operand::named(module, &budget, metadata_names::IDENTITY).next();
    let creator = identity.and_then(|node| node.fields::<1>("").ok()?[0].text("").ok());
    Ok(Reflection {
        source,
        creator: creator.unwrap_or_default().to_owned(),
        compile_flags: 0,
        stripped,
        library: info.is_library(),
        shaders,
    })
}
