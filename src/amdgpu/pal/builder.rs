//! PAL metadata from a front end's values and a code generator's functions.

use std::collections::BTreeMap;

use super::document;
use super::front_end::FrontEnd;
use super::merge::{Collected, front_end_pairs, merge_pairs, merge_pipeline};
use super::registers::Program;
use super::stage::Usage;
use super::stage_fields::Version;
use super::{ProgramInfo, Stage};
use crate::amdgpu::target::{Os, Target};
use crate::amdgpu::value::Quoted;
use crate::amdgpu::{Content, Dialect, Map, Notes, Value};
use crate::{Error, Result};

/// Collects the PAL metadata of one module at a time, as LLVM's code generator does.
///
/// The front end's metadata decides the format: legacy pairs, or MsgPack of the version that it
/// names. With none, the format is MsgPack 2.6, or pairs in the 2017 dialect. It can be set and
/// set again until the first function is added.
///
/// ```
/// use dxpack::amdgpu::pal::{Builder, ProgramInfo, Stage};
/// use dxpack::amdgpu::{Dialect, Syntax};
///
/// let mut builder = Builder::new("gfx900", Dialect::Today)?;
/// builder.set_front_end_pairs([(0x2C4A, 0x8000_0000)])?;
/// builder.add_entry(Stage::Vs, "place", &ProgramInfo::new(8, 8))?;
/// let text = builder.finish()?.to_directives(Syntax::default())?;
/// assert!(text.contains(".amd_amdgpu_pal_metadata 0x2c4a,0x802f0001,"));
/// # Ok::<(), dxpack::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Builder {
    target: Target,
    dialect: Dialect,
    module: Module,
}

/// Everything that lasts only until `finish`.
#[derive(Clone, Debug, Default)]
struct Module {
    front_end: FrontEnd,
    /// `None` until the front end's metadata is read.
    collected: Option<Collected>,
    /// Kept apart because there can be very many.
    callables: BTreeMap<String, Map>,
}

impl Builder {
    /// A builder for a target such as `gfx1100` or `amdgcn-amd-amdpal--gfx906:xnack-`.
    pub fn new(target: &str, dialect: Dialect) -> Result<Self> {
        let target = Target::parse(target, Os::Pal)?;
        if target.os != Os::Pal {
            return Err(Error::invalid(format!(
                "{target} takes no PAL metadata: only amdpal does"
            )));
        }
        Ok(Self { target, dialect, module: Module::default() })
    }

    /// Sets the front end's legacy keys and values. Even none at all choose the legacy format.
    ///
    /// The values of a repeated key are ORed. In the 2017 dialect the last one wins.
    pub fn set_front_end_pairs(
        &mut self,
        pairs: impl IntoIterator<Item = (u32, u32)>,
    ) -> Result<()> {
        self.check_unread()?;
        self.module.front_end.pairs = Some(front_end_pairs(pairs, self.dialect)?);
        Ok(())
    }

    /// Sets the front end's MsgPack metadata. It wins over any pairs.
    pub fn set_front_end_metadata(&mut self, metadata: Map) -> Result<()> {
        self.check_unread()?;
        self.check_document(&metadata)?;
        self.module.front_end.document = Some(metadata);
        Ok(())
    }

    /// Takes the front end's metadata from an LLVM module, as bitcode or text, in the place of any
    /// that was set: its `amdgpu.pal.metadata.msgpack`, or else its `amdgpu.pal.metadata`.
    pub fn set_front_end_module(&mut self, module: &[u8]) -> Result<()> {
        self.check_unread()?;
        let front_end = FrontEnd::of_module(module, self.dialect)?;
        front_end.document.iter().try_for_each(|document| self.check_document(document))?;
        self.module.front_end = front_end;
        Ok(())
    }

    fn check_document(&self, metadata: &Map) -> Result<()> {
        if self.dialect == Dialect::Y2017 {
            return Err(Error::invalid("the 2017 dialect has only pairs, and no MsgPack metadata"));
        }
        version(metadata)?;
        document::pipeline(&mut metadata.clone())?;
        Ok(())
    }

    fn check_unread(&self) -> Result<()> {
        self.module.collected.as_ref().map_or(Ok(()), |_| {
            Err(Error::invalid("the front end's metadata has already been read")
                .with_help("set it before the first function is added"))
        })
    }

    /// Records a shader's entry point. A compute kernel counts as [`Stage::Cs`].
    pub fn add_entry(&mut self, stage: Stage, name: &str, info: &ProgramInfo) -> Result<()> {
        let (program, dialect) = (Program::new(info, stage, self.target.processor), self.dialect);
        let added = match self.module.collected(dialect) {
            Collected::Pairs(pairs) => {
                entry_pairs(&program, dialect).and_then(|new| merge_pairs(pairs, new, dialect))
            }
            Collected::Document(root) => {
                let fields = program.entry_fields(name, version(root)?);
                fields.and_then(|fields| merge_pipeline(root, fields))
            }
        };
        added.map_err(|error| error.within(Quoted(name)))
    }

    /// Records a function that shaders call. Its registers or modes go to the compute stage.
    pub fn add_callable(&mut self, name: &str, info: &ProgramInfo) -> Result<()> {
        let (program, dialect) =
            (Program::new(info, Stage::Cs, self.target.processor), self.dialect);
        let named = |error: Error| error.within(Quoted(name));
        match self.module.collected(dialect) {
            // 2017 had no record for a callable function, and counted one as a compute shader.
            _ if dialect == Dialect::Y2017 => self.add_entry(Stage::Cs, name, info),
            Collected::Pairs(pairs) => {
                merge_pairs(pairs, program.resource_registers(dialect).map_err(named)?, dialect)
            }
            Collected::Document(root) => {
                let fields = program.caller_fields(version(root)?).map_err(named)?;
                merge_pipeline(root, fields)?;
                self.module.callables.insert(name.into(), program.callable_fields());
                Ok(())
            }
        }
    }

    /// Returns the module's notes, the ISA's and then the metadata's, and leaves the builder as new.
    pub fn finish(&mut self) -> Result<Notes> {
        let mut module = std::mem::take(&mut self.module);
        let mut collected = std::mem::take(module.collected(self.dialect));
        if let Collected::Document(root) = &mut collected {
            if !module.callables.is_empty() {
                let callables = Map::from_iter(module.callables);
                merge_pipeline(root, Map::new().with(".shader_functions", callables))?;
            } else if root.is_empty() {
                document::add_registers(root)?;
            }
        }
        let (isa, metadata) = match (self.dialect, collected.finish()) {
            (Dialect::Today, metadata) => (Content::IsaName(self.target.to_string()), metadata),
            (Dialect::Y2017, metadata) => {
                let empty = Content::PalLegacy(Vec::new());
                (self.target.processor.isa_version(), metadata.or(Some(empty)))
            }
        };
        let notes = [isa].into_iter().chain(metadata).map(|content| content.encode());
        let mut notes = Notes::new(notes.collect::<Result<Vec<_>>>()?);
        notes.warnings = module.front_end.warnings;
        notes.target = Some(self.target.to_string());
        Ok(notes.with_content_warnings())
    }
}

impl Module {
    /// Reads the front end's metadata, the first time that it is called.
    fn collected(&mut self, dialect: Dialect) -> &mut Collected {
        self.collected.get_or_insert_with(|| match self.front_end.take() {
            Some(given) => given,
            None if dialect == Dialect::Today => Collected::Document(Map::new()),
            None => Collected::default(),
        })
    }
}

fn entry_pairs(program: &Program<'_>, dialect: Dialect) -> Result<Vec<(u32, u32)>> {
    let usage = [
        (Usage::Vgprs, program.info.vgpr_count),
        (Usage::Sgprs, program.info.sgpr_count),
        (Usage::Scratch, program.scratch_size()?),
    ];
    let mut pairs = program.entry_registers(dialect)?;
    pairs.extend(usage.map(|(usage, value)| (program.stage.key(usage, dialect), value)));
    Ok(pairs)
}

fn version(root: &Map) -> Result<Version> {
    const KEY: &str = "amdpal.version";
    let Some(value) = root.get(KEY) else { return Ok([2, 6]) };
    let number = |index| value.as_array()?.get(index).and_then(Value::as_u64);
    let version = number(0).zip(number(1)).map(Version::from);
    version.ok_or_else(|| value.instead_of("a major and a minor version").within(KEY))
}
