//! Finishes a module: lowers it, validates it and writes it.

use super::module::{ModuleBuilder, Settings};
use super::owner::ensure;
use crate::dxil::{analysis, metadata};
use crate::info::Entry;
use crate::ir;
use crate::passes::{self, Passes, ResourceRules};
use crate::{ContainerBuilder, ModuleInfo, Result, package, validate};

/// The function bodies of a smaller module cannot reach any limit of the reader.
const LARGE_MODULE_BYTES: usize = 2 << 20;
/// Up to this size, a module whose metadata the validator has read is within all of them.
const SMALL_BITCODE_BYTES: usize = 16 << 10;

impl ModuleBuilder {
    /// Checks the module and writes its bitcode.
    ///
    /// This computes the shader flags, the signatures' usage masks, the group-shared size, a
    /// library's functions, and the [`dependencies`](crate::info::Entry::dependencies) of an entry
    /// that states none. Globals and imports that no code uses are left out, and so are such
    /// resources of a library.
    ///
    /// # Errors
    ///
    /// The first error of any call so far. Otherwise every rule of DXIL that the module breaks,
    /// or a limit past which [`verify`](crate::verify) would not read it.
    pub fn finish(mut self) -> Result<Shader> {
        self.status()?;
        self.symbols.check_defined()?;
        for name in self.info.entries.iter().flat_map(Entry::function_names) {
            ensure(self.symbols.is_defined(name), || format!("function {name:?} has no body"))
                .map_err(|error| error.with_help("an entry names it, so define it"))?;
        }
        let symbols = self.resource_symbols()?;
        metadata::annotate_functions(&mut self.ir);
        let Settings { optimize, legalize, may_alias, .. } = self.settings;
        let passes = match (optimize, legalize) {
            (true, _) => Passes::Optimize,
            (_, true) => Passes::Legalize,
            _ => Passes::Tidy,
        };
        let resources = ResourceRules {
            remove_unused: self.settings.remove_unused_resources.unwrap_or(optimize),
            reserve_unused: self.settings.reserve_unused_registers,
        };
        passes::mark_non_uniform_handles(&mut self.ir, &self.resources.non_uniform);
        let choices = package::Choices { may_alias, passes, resources };
        package::lower_with(&mut self.ir, &mut self.info, &symbols, choices)?;
        if self.settings.validate {
            validate::module(&self.ir)?.into_result()?;
        }
        // Only messages need the names of blocks.
        for block in self.ir.blocks.ids() {
            self.ir[block].name = ir::Text::EMPTY;
        }
        if self.settings.strip_names && !self.info.is_library() {
            metadata::reflection::remove_resource_names(&mut self.ir);
        }
        let bitcode = self.ir.to_bitcode()?;
        let has_types = || self.info.resources.iter().any(|resource| resource.data_type.is_some());
        let reflection = match self.settings.reflect.unwrap_or_else(has_types) {
            true => Some(metadata::reflection::describe(&self.info, Some(&self.ir))?),
            false => None,
        };
        let debug_bitcode = self.debug_info.map(|debug_info| {
            if reflection.is_some() {
                metadata::reflection::annotate(&mut self.ir, &self.info)?;
            }
            debug_info.write(&mut self.ir)?;
            self.ir.to_bitcode()
        });
        let debug_bitcode = debug_bitcode.transpose()?;
        let is_large = self.ir.memory() > LARGE_MODULE_BYTES;
        drop(self.ir);
        if !self.settings.validate || is_large || bitcode.len() > SMALL_BITCODE_BYTES {
            check_readable(&bitcode, is_large)?;
        }
        Ok(Shader { bitcode, debug_bitcode, reflection, info: self.info })
    }
}

fn check_readable(bitcode: &[u8], is_large: bool) -> Result<()> {
    let bodies = if is_large { ir::Module::parse(bitcode).map(drop) } else { Ok(()) };
    let read = bodies.and_then(|()| analysis::analyze(bitcode));
    read.map(drop).map_err(|error| error.with_help("make the module smaller, or split the library"))
}

/// A finished shader or library.
#[derive(Clone, Debug)]
pub struct Shader {
    info: ModuleInfo,
    bitcode: Vec<u8>,
    /// The same code with debug information, for ILDB.
    debug_bitcode: Option<Vec<u8>>,
    /// The bitcode of STAT.
    reflection: Option<Vec<u8>>,
}

impl Shader {
    /// Its description, with the registers, masks and flags that it got.
    pub fn info(&self) -> &ModuleInfo {
        &self.info
    }

    /// Its DXIL, as LLVM 3.7 bitcode.
    pub fn bitcode(&self) -> &[u8] {
        &self.bitcode
    }

    /// Starts its container, which may still take a root signature. The code is not validated
    /// again.
    pub fn container(&self) -> ContainerBuilder<'_> {
        ContainerBuilder::new(&self.info, &self.bitcode)
            .skip_validation()
            .given_debug_bitcode(self.debug_bitcode.as_deref())
            .given_reflection(self.reflection.as_deref())
    }
}
