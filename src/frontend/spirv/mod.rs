//! SPIR-V 1.0 to 1.6, for Vulkan.
//!
//! `module` splits the binary into instructions, and indexes its names, decorations and functions.
//! For one entry and one set of specialization constants, `declarations` and `constants` then
//! evaluate the types and constants, `scan` finds what the entry reaches, and `interface`
//! describes it as a [`Shader`](super::vulkan::shader::Shader). `translate` writes its code.
//!
//! Nothing here trusts the module: a wrong ID or type is an error, ours or the builder's.

mod constants;
mod declarations;
mod instruction;
mod interface;
mod lines;
mod module;
mod scan;
mod translate;

use spirv::Decoration;

use self::declarations::Declarations;
use self::module::Module;
use self::scan::Scan;
use super::Options;
use super::vulkan::shader::Tessellation;
use super::vulkan::{self, choices};
use crate::{Error, Result, SourceMap};

/// A module that has been read.
#[derive(Debug)]
pub(super) struct Program(Module);

impl Program {
    /// The files that its debug instructions name are added to `sources`.
    pub(super) fn parse(bytes: &[u8], sources: &mut SourceMap) -> Result<Self> {
        Module::read(bytes, sources).map(Self)
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.entries.iter().map(|entry| entry.name.as_str())
    }

    pub(super) fn has_binding(&self, group: u32, binding: u32) -> bool {
        self.0.decorated(Decoration::Binding).any(|(id, number)| {
            number == binding
                && self.0.decoration(id, None, Decoration::DescriptorSet).unwrap_or(0) == group
        })
    }

    pub(super) fn has_constant(&self, key: &str) -> bool {
        self.0.decorated(Decoration::SpecId).any(|(id, _)| self.0.is_constant_named(id, key))
    }

    /// What its tessellation stages declare.
    pub(super) fn tessellation(&self) -> Tessellation {
        let all = self.0.entries.iter().map(|entry| interface::tessellation(&self.0, entry));
        all.fold(Tessellation::default(), Tessellation::or)
    }

    pub(super) fn compile(&self, options: &Options) -> Result<Vec<u8>> {
        let module = &self.0;
        interface::check_capabilities(module)?;
        let is_of_stage = |index: usize| {
            options
                .stage
                .is_none_or(|stage| interface::stage(&module.entries[index]).ok() == Some(stage))
        };
        let entry = &module.entries
            [vulkan::find_entry(self.entries(), options.entry.as_deref(), is_of_stage)?];
        interface::stage(entry)?;
        if let Some((key, _)) = options.constants.iter().find(|(key, _)| !self.has_constant(key)) {
            let names = module.decorated(Decoration::SpecId).filter_map(|(id, _)| module.name(id));
            return Err(Error::invalid(format!("the source has no override constant {key:?}"))
                .with_help(choices(names)));
        }
        let declarations = Declarations::of(module, options)?;
        let scan = Scan::of(module, entry)?;
        let (shader, globals) = interface::describe(module, entry, &declarations, &scan)?;
        vulkan::entry::compile(&shader, options, &|invocation| {
            let cx = translate::Context {
                module,
                declarations: &declarations,
                scan: &scan,
                globals: &globals,
            };
            translate::entry(invocation, cx, entry.function)
        })
    }
}
