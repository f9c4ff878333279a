//! Finishes a module: lowers it, validates it and writes it.

use super::module::{ModuleBuilder, Settings, functions_of};
use super::owner::ensure;
use crate::ir;
use crate::passes::Passes;
use crate::{ContainerBuilder, ModuleInfo, Result, analysis, metadata, validate};

/// A smaller module is within every limit of the reader, whatever it holds.
const SURELY_READABLE_BYTES: usize = 2 << 20;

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
    /// The first mistake of any call so far. Otherwise every rule of DXIL that the module breaks,
    /// or a limit past which [`verify`](crate::verify) would not read it.
    pub fn finish(mut self) -> Result<Shader> {
        self.status()?;
        self.symbols.check_defined()?;
        for name in self.info.entries.iter().flat_map(functions_of) {
            ensure(self.symbols.is_defined(name), || format!("function {name:?} has no body"))
                .map_err(|error| error.with_help("an entry names it, so define it"))?;
        }
        let symbols = self.resource_symbols()?;
        self.annotate_functions();
        let Settings { optimize, legalize, may_alias, .. } = self.settings;
        let passes = match (optimize, legalize) {
            (true, _) => Passes::Optimize,
            (_, true) => Passes::Legalize,
            _ => Passes::Tidy,
        };
        let choices = metadata::Choices { may_alias, passes };
        metadata::lower_with(&mut self.ir, &mut self.info, &symbols, choices)?;
        if self.settings.validate {
            validate::module(&self.ir)?.into_result()?;
        }
        // Only messages need the names of blocks.
        for block in self.ir.blocks.ids() {
            self.ir[block].name = ir::Text::EMPTY;
        }
        let bitcode = self.ir.to_bitcode()?;
        if self.ir.memory() > SURELY_READABLE_BYTES {
            drop(self.ir);
            check_readable(&bitcode)?;
        }
        Ok(Shader { bitcode, info: self.info })
    }

    /// Says of each result that it is an output, and of each parameter that it is an input. DXC
    /// keeps such notes in libraries, and in shaders for validators up to 1.4, which require them.
    fn annotate_functions(&mut self) {
        const OF_FUNCTIONS: u64 = 1;
        const INPUT: u64 = 0;
        const OUTPUT: u64 = 1;
        let ir = &mut self.ir;
        let [tag, input, output] = [OF_FUNCTIONS, INPUT, OUTPUT].map(|number| {
            let number = ir.intern_integer(32, number);
            Some(ir.intern_metadata_value(number))
        });
        let empty = Some(ir.intern_metadata_tuple(&[]));
        let [parameter, result] =
            [input, output].map(|mode| Some(ir.intern_metadata_tuple(&[mode, empty, empty])));
        let mut operands = vec![tag];
        for id in ir.functions.ids() {
            if !ir.is_dx_op_function(id) {
                let mut notes = vec![result];
                notes.resize(
                    1 + ir.signature(ir[id].ty).map_or(0, |(_, parameters)| parameters.len()),
                    parameter,
                );
                operands.push(Some(ir.intern_metadata_value(ir::Value::Function(id))));
                operands.push(Some(ir.intern_metadata_tuple(&notes)));
            }
        }
        if operands.len() > 1 {
            let node = ir.intern_metadata_tuple(&operands);
            ir.set_named_metadata("dx.typeAnnotations", &[node]);
        }
    }
}

fn check_readable(bitcode: &[u8]) -> Result<()> {
    let read = ir::Module::parse(bitcode)
        .and_then(|module| analysis::Analysis::complete(&module, bitcode.len()));
    read.map(drop).map_err(|error| error.with_help("make the module smaller, or split the library"))
}

/// A finished shader or library.
#[derive(Clone, Debug)]
pub struct Shader {
    info: ModuleInfo,
    bitcode: Vec<u8>,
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

    /// Starts its container, which may still take a root signature.
    pub fn container(&self) -> ContainerBuilder<'_> {
        ContainerBuilder::new(&self.info, &self.bitcode)
    }
}
