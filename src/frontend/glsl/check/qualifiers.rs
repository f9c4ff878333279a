//! The words before a declaration's type.

use spirv::ImageFormat;

use super::layout::Packing;
use super::ray_tracing::RayStorage;
use super::{Checker, error};
use crate::Result;
use crate::frontend::hlsl::tree::Modifiers;
use crate::frontend::vulkan::shader::{Depth, VaryingFlags};
use crate::frontend::vulkan::unsupported;
use crate::preprocess::{Token, TokenKind};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Storage {
    #[default]
    None,
    In,
    Out,
    InOut,
    Uniform,
    Buffer,
    Shared,
    TaskPayload,
    Ray(RayStorage),
}

#[derive(Clone, Default)]
pub(super) struct Qualifiers {
    pub(super) storage: Storage,
    pub(super) is_const: bool,
    pub(super) is_precise: bool,
    pub(super) is_read_only: bool,
    pub(super) is_coherent: bool,
    pub(super) is_volatile: bool,
    pub(super) flags: VaryingFlags,
    pub(super) location: Option<u32>,
    pub(super) component: u32,
    pub(super) index: u32,
    pub(super) set: u32,
    pub(super) binding: Option<u32>,
    pub(super) constant_id: Option<u32>,
    pub(super) offset: Option<u32>,
    pub(super) align: Option<u32>,
    pub(super) packing: Option<Packing>,
    pub(super) is_row_major: Option<bool>,
    pub(super) is_push_constant: bool,
    pub(super) is_shader_record: bool,
    pub(super) format: Option<ImageFormat>,
    pub(super) depth: Depth,
    /// The layouts that only a bare `in` or `out` can have, with their values.
    pub(super) modes: Vec<(Token, Option<u32>)>,
}

impl Qualifiers {
    pub(super) fn modifiers(&self) -> Modifiers {
        let mut modifiers = Modifiers::empty();
        modifiers.set(Modifiers::CONST, self.is_const);
        modifiers.set(Modifiers::PRECISE, self.is_precise);
        modifiers
    }
}

impl Checker<'_> {
    pub(super) fn qualifiers(&mut self) -> Result<Qualifiers> {
        let mut all = Qualifiers::default();
        // Some of these words are names in the versions before their own.
        while self.entity(self.peek(0).symbol).is_none() {
            let (span, mut storage) = (self.peek(0).span, Storage::None);
            match self.word() {
                "layout" => {
                    self.layout_list(&mut all)?;
                    continue;
                }
                "const" => all.is_const = true,
                "in" => storage = Storage::In,
                "out" => storage = Storage::Out,
                "inout" => storage = Storage::InOut,
                "uniform" => storage = Storage::Uniform,
                "buffer" => storage = Storage::Buffer,
                "shared" => storage = Storage::Shared,
                "taskPayloadSharedEXT" => storage = Storage::TaskPayload,
                "precise" => all.is_precise = true,
                "nonuniformEXT" if self.peek(1).kind != TokenKind::LeftParen => {
                    self.interface.has_non_uniform_variables = true
                }
                "readonly" => all.is_read_only = true,
                "coherent"
                | "devicecoherent"
                | "queuefamilycoherent"
                | "workgroupcoherent"
                | "subgroupcoherent"
                | "shadercallcoherent" => all.is_coherent = true,
                "volatile" => all.is_volatile = true,
                "flat" => all.flags |= VaryingFlags::FLAT,
                "noperspective" => all.flags |= VaryingFlags::NO_PERSPECTIVE,
                "centroid" => all.flags |= VaryingFlags::CENTROID,
                "sample" => all.flags |= VaryingFlags::SAMPLE,
                "patch" => all.flags |= VaryingFlags::PATCH,
                "perprimitiveEXT" => all.flags |= VaryingFlags::PER_PRIMITIVE,
                "pervertexEXT" => all.flags |= VaryingFlags::PER_VERTEX,
                "invariant" => all.flags |= VaryingFlags::INVARIANT,
                "smooth" | "writeonly" | "restrict" | "highp" | "mediump" | "lowp" => {}
                word => match RayStorage::named(word) {
                    Some(ray) => storage = Storage::Ray(ray),
                    None => break,
                },
            }
            all.storage = match (all.storage, storage) {
                (Storage::None, only) | (only, Storage::None) => only,
                (Storage::In, Storage::Out) | (Storage::Out, Storage::In) => Storage::InOut,
                _ => return Err(error(span, "a declaration can have only one kind of storage")),
            };
            self.advance();
        }
        Ok(all)
    }

    fn layout_list(&mut self, all: &mut Qualifiers) -> Result<()> {
        self.advance();
        self.expect(TokenKind::LeftParen)?;
        loop {
            let name = self.expect(TokenKind::Identifier)?;
            let value = self.eat(TokenKind::Equal).then(|| self.unsigned_constant()).transpose()?;
            self.layout(name, value, all)?;
            if !self.eat(TokenKind::Comma) {
                return self.expect(TokenKind::RightParen).map(drop);
            }
        }
    }

    fn layout(&self, name: Token, value: Option<u32>, all: &mut Qualifiers) -> Result<()> {
        match (self.text(name).to_ascii_lowercase().as_str(), value) {
            ("location", Some(_)) => all.location = value,
            ("component", Some(component)) => all.component = component,
            ("index", Some(index)) => all.index = index,
            ("set", Some(set)) => all.set = set,
            ("binding", Some(_)) => all.binding = value,
            ("constant_id", Some(_)) => all.constant_id = value,
            ("offset", Some(_)) => all.offset = value,
            ("align", Some(bytes)) if bytes.is_power_of_two() => all.align = value,
            ("std140", None) => all.packing = Some(Packing::Std140),
            ("std430", None) => all.packing = Some(Packing::Std430),
            ("scalar", None) => all.packing = Some(Packing::Scalar),
            ("row_major", None) => all.is_row_major = Some(true),
            ("column_major", None) => all.is_row_major = Some(false),
            ("push_constant", None) => all.is_push_constant = true,
            ("shaderrecordext", None) => all.is_shader_record = true,
            ("depth_greater", None) => all.depth = Depth::Greater,
            ("depth_less", None) => all.depth = Depth::Less,
            ("input_attachment_index", Some(_)) | ("stream", Some(0)) => {}
            ("depth_any" | "depth_unchanged" | "origin_upper_left", None) => {}
            ("stream", _) => {
                return Err(unsupported("a geometry stream other than the first").at(name.span));
            }
            ("buffer_reference", _) => {
                return Err(unsupported("a buffer device address").at(name.span));
            }
            ("xfb_buffer" | "xfb_offset" | "xfb_stride", _) => {
                return Err(unsupported("transform feedback").at(name.span));
            }
            (other, None) if format_named(other).is_some() => all.format = format_named(other),
            _ => all.modes.push((name, value)),
        }
        Ok(())
    }

    /// Refuses the layouts that no variable can have.
    pub(super) fn check_no_modes(&self, qualifiers: &Qualifiers) -> Result<()> {
        match qualifiers.modes.first() {
            Some(&(name, _)) => {
                Err(error(name.span, format!("the layout '{}' is not valid here", self.text(name))))
            }
            None => Ok(()),
        }
    }
}

/// SPIR-V's names are GLSL's, but for their letter case and underscores.
fn format_named(name: &str) -> Option<ImageFormat> {
    let name = name.replace('_', "");
    let mut formats = (1..).map_while(ImageFormat::from_u32);
    formats
        .find(|format| name.starts_with('r') && format!("{format:?}").eq_ignore_ascii_case(&name))
}
