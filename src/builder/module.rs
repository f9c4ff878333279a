//! The module under construction, and the shader that it becomes.

use std::collections::HashMap;
use std::fmt;
use std::panic::Location;

use super::handles::Resources;
use super::symbols::Symbols;
use super::types::Extent;
use super::{Owner, ensure};
use crate::info::{ComponentType, Entry, SemanticKind};
use crate::ir::{self, TypeId};
use crate::{ContainerBuilder, Error, ModuleInfo, Result, metadata};

/// Builds one shader or library: its types, resources, globals and functions.
///
/// After a mistake every method does nothing, and [`finish`](Self::finish) reports the first one.
/// A type, value or function of another builder is such a mistake.
pub struct ModuleBuilder {
    pub(super) owner: Owner,
    pub(super) info: ModuleInfo,
    pub(super) ir: ir::Module,
    pub(super) structs: HashMap<String, (TypeId, Vec<TypeId>)>,
    pub(super) extents: HashMap<TypeId, Extent>,
    pub(super) symbols: Symbols,
    pub(super) resources: Resources,
    /// The entry that each entry function and patch-constant function belongs to.
    pub(super) entries: HashMap<String, usize>,
    error: Option<Error>,
}

impl ModuleBuilder {
    /// Starts a module with the shader model, entries, options and subobjects of `info`.
    ///
    /// Signature elements without a location are packed. What follows from the code is computed
    /// by [`finish`](Self::finish), and need not be given.
    pub fn new(mut info: ModuleInfo) -> Self {
        // HLSL declares it as a bool, but the validator takes only an integer.
        let elements =
            info.entries.iter_mut().flat_map(|it| it.inputs.iter_mut().chain(&mut it.outputs));
        for element in elements.filter(|it| it.kind == SemanticKind::IsFrontFace) {
            element.component_type = ComponentType::U32;
        }
        let error = info.pack_signatures().err();
        let mut entries = HashMap::new();
        for (index, entry) in info.entries.iter().enumerate() {
            entries.extend(functions_of(entry).map(|name| (name.clone(), index)));
        }
        Self {
            owner: Owner::unique(),
            resources: Resources::of(&info),
            info,
            ir: ir::Module::empty(),
            structs: HashMap::new(),
            extents: HashMap::new(),
            symbols: Symbols::default(),
            entries,
            error,
        }
    }

    /// Checks the module and writes its bitcode.
    ///
    /// This computes the shader flags, the signatures' usage masks, the group-shared size and a
    /// library's functions. An entry without [`dependencies`](Entry::dependencies) gets
    /// conservative ones. Globals and imports that no code uses are left out, and so are such
    /// resources of a library.
    pub fn finish(mut self) -> Result<Shader> {
        self.status()?;
        self.symbols.check_defined()?;
        for name in self.info.entries.iter().flat_map(functions_of) {
            ensure(self.symbols.is_defined(name), || format!("function {name:?} has no body"))
                .map_err(|error| error.with_help("an entry names it, so define it"))?;
        }
        let symbols = self.resource_symbols()?;
        self.annotate_functions();
        metadata::lower_with(&mut self.ir, &mut self.info, &symbols, metadata::Choices::default())?;
        Ok(Shader { bitcode: self.ir.to_bitcode()?, info: self.info })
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
            [input, output].map(|it| Some(ir.intern_metadata_tuple(&[it, empty, empty])));
        let mut operands = vec![tag];
        for id in ir.functions.ids() {
            if !ir.function_name(id).starts_with(b"dx.op.") {
                let mut notes = vec![result];
                notes.resize(1 + ir.signature(ir[id].ty).map_or(0, |it| it.1.len()), parameter);
                operands.push(Some(ir.intern_metadata_value(ir::Value::Function(id))));
                operands.push(Some(ir.intern_metadata_tuple(&notes)));
            }
        }
        if operands.len() > 1 {
            let node = ir.intern_metadata_tuple(&operands);
            ir.set_named_metadata("dx.typeAnnotations", &[node]);
        }
    }

    pub(super) fn status(&self) -> Result<()> {
        self.error.clone().map_or(Ok(()), Err)
    }

    pub(super) fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    pub(super) fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    /// Runs one public call, unless an earlier one has failed.
    #[track_caller]
    pub(super) fn attempt<T>(
        &mut self,
        call: &str,
        run: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Option<T> {
        let caller = Location::caller();
        let result = (!self.has_failed()).then(|| run(self))?;
        result.map_err(|error| self.fail(in_call(error, call, caller))).ok()
    }
}

/// The error comes out at `finish`, so it has to say which line made it.
pub(super) fn in_call(error: Error, call: impl fmt::Display, caller: &Location<'_>) -> Error {
    error.within(format!("`{call}` at {}:{}", caller.file(), caller.line()))
}

fn functions_of(entry: &Entry) -> impl Iterator<Item = &String> {
    [&entry.name].into_iter().chain(entry.hull.as_ref().map(|it| &it.patch_constant_function))
}

impl fmt::Debug for ModuleBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut summary = f.debug_struct("ModuleBuilder");
        summary.field("info", &self.info).field("error", &self.error).finish_non_exhaustive()
    }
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
