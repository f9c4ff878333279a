//! Turns what a compiler gives into the code that a container stores, and its description.

use std::borrow::Cow;

use crate::dxil::analysis::{self, Analysis};
use crate::dxil::metadata;
use crate::info::names;
use crate::ir::bitcode::stream::Cursor;
use crate::ir::{Depth, Module};
use crate::support::file_kind::FileKind;
use crate::validate::{self, Fidelity, Origin};
use crate::{Error, ModuleInfo, Result, TextSyntax, decode_text};

/// Metadata that a container holds in parts of its own, and that the validator refuses in code.
const CONTAINER_DATA: [&str; 2] = [names::ROOT_SIGNATURE, names::SUBOBJECTS];

/// Assembles LLVM IR that is given as text. Any other input comes back as it is.
pub(crate) fn as_bitcode(input: &[u8]) -> Result<Cow<'_, [u8]>> {
    match FileKind::of(input) {
        FileKind::TextualIr => {
            let module = Module::from_text(&decode_text(input, TextSyntax::LlvmIr)?)?;
            module.to_bitcode().map(Cow::Owned)
        }
        _ => Ok(Cow::Borrowed(input)),
    }
}

/// A shader, ready to be packed.
#[derive(Clone, Debug)]
pub(super) struct Shader<'a> {
    pub(super) info: Cow<'a, ModuleInfo>,
    /// For the DXIL part.
    pub(super) bitcode: Cow<'a, [u8]>,
    /// For ILDB, if the module has debug information.
    pub(super) debug_bitcode: Option<Cow<'a, [u8]>>,
}

impl<'a> Shader<'a> {
    /// Reads finished DXIL once, for both its validation and its description. `None` for all else,
    /// which [`analyze`](Self::analyze) rewrites or the container's validation reports.
    pub(super) fn validated(bitcode: &'a [u8]) -> Option<Self> {
        let module = validate::parse(bitcode).ok()?;
        if module.is_modern()
            || analysis::is_front_end(&module)
            || module.has_debug_info()
            || size_without_line_ends(bitcode).ok()? < bitcode.len()
        {
            return None;
        }
        let outcome =
            validate::check(&module, Origin { is_packed: true, ..Origin::default() }).ok()?;
        let is_flawless = outcome.validation.faults.is_empty()
            && outcome.packing_errors.is_empty()
            && outcome.fidelity == Fidelity::Exact;
        let info = Cow::Owned(outcome.info.filter(|_| is_flawless)?);
        Some(Self { info, bitcode: bitcode.into(), debug_bitcode: None })
    }

    /// Finished DXIL is kept byte for byte, and read no deeper than its description needs.
    pub(super) fn analyze(mut bitcode: Cow<'a, [u8]>) -> Result<Self> {
        let outline = Module::read(&bitcode, Depth::Outline)?;
        outline.require_llvm_3_7()?;
        let size = size_without_line_ends(&bitcode)?;
        match &mut bitcode {
            Cow::Borrowed(bytes) => *bytes = &bytes[..size],
            Cow::Owned(bytes) => bytes.truncate(size),
        }
        let is_front_end = analysis::is_front_end(&outline);
        let needs_rewriting = is_front_end
            || CONTAINER_DATA.iter().any(|name| outline.named_metadata(name).is_some());
        let has_debug_info = outline.has_debug_info();
        if !needs_rewriting && !has_debug_info {
            let info = Analysis::declared(&outline, size)?.info;
            if !info.is_library() {
                return Ok(Self { info: Cow::Owned(info), bitcode, debug_bitcode: None });
            }
        }
        drop(outline);

        let mut module = Module::parse(&bitcode)?;
        let info = match is_front_end {
            true => super::lower(&mut module, size, None)?,
            false => Analysis::complete(&module, size)?.info,
        };
        if needs_rewriting {
            CONTAINER_DATA.iter().for_each(|name| module.remove_named_metadata(name));
            bitcode = module.to_bitcode()?.into();
        }
        let mut debug_bitcode = None;
        if has_debug_info {
            module.strip_debug_info();
            debug_bitcode = Some(std::mem::replace(&mut bitcode, module.to_bitcode()?.into()));
        }
        Ok(Self { info: Cow::Owned(info), bitcode, debug_bitcode })
    }
}

/// The module for STAT.
pub(super) struct ReflectionPart {
    pub(super) bitcode: Vec<u8>,
    /// What is left for the DXIL part, if the reflection was taken out of it.
    pub(super) stripped: Option<Vec<u8>>,
}

impl ReflectionPart {
    pub(super) fn split_from(code: &[u8]) -> Result<Self> {
        let mut module = Module::parse(code)?;
        let bitcode = metadata::reflection::split(&mut module, code.len())?;
        Ok(Self { bitcode, stripped: Some(module.to_bitcode()?) })
    }

    /// A described shader's code need not be readable. It only adds counts, and what is used.
    pub(super) fn describing(info: &ModuleInfo, code: &[u8]) -> Result<Self> {
        let bitcode = metadata::reflection::describe(info, Module::parse(code).ok().as_ref())?;
        Ok(Self { bitcode, stripped: None })
    }
}

/// Editors and shells add line ends to a file, which must not be signed as part of the code.
/// Whole words of zeros after the module are padding that some compilers write, and stay.
fn size_without_line_ends(bitcode: &[u8]) -> Result<usize> {
    let mut cursor = Cursor::new(bitcode, &[]);
    // DXIL is one top-level block.
    let Some(module) = cursor.next_top_level_block()? else { return Ok(bitcode.len()) };
    cursor.leave(&module);
    let end = cursor.position() / 8;
    let stray = bitcode.get(end..).unwrap_or_default();
    if stray.len() % 4 == 0 && stray.iter().all(|&byte| byte == 0) {
        Ok(bitcode.len())
    } else if stray.iter().all(|&byte| byte == 0 || byte.is_ascii_whitespace()) {
        Ok(end)
    } else {
        let (count, first) = (stray.len(), hex::encode(&stray[..stray.len().min(8)]));
        let message = format!("{count} stray bytes follow the module, starting with {first}");
        Err(Error::malformed(message)
            .at_offset(end)
            .with_help(format!("cut the file to {end} bytes, or generate it again")))
    }
}
