//! Writes the module that holds a shader's reflection, which goes in STAT.
//!
//! That module has the shader's metadata with every name, an annotation for each struct, counts of
//! the instructions, and no function bodies. [`describe`] makes one from a description: `structs`
//! turns each buffer's layout into annotated LLVM types, and `symbols` puts those where a
//! resource's record points. [`split`] takes one out of a module that is annotated already.
//! [`update`] follows an edit of the code. `counters` serves all, and `crate::reflect` reads the result.

mod counters;
mod split;
mod structs;
mod symbols;
mod update;

pub(crate) use split::{remove_resource_names, split};
pub(crate) use update::update;

use self::structs::Structs;
use super::{emit, prepare, translate};
use crate::dxil::analysis::Analysis;
use crate::dxil::reflect::{Reads, metadata_names};
use crate::info::{ResourceClass, ShaderFlags, ValidatorVersion};
use crate::ir::{FastMap, FunctionId, List, Module, Type, Value};
use crate::{ModuleInfo, Result};

const CREATOR: &str = concat!("dxpack ", env!("CARGO_PKG_VERSION"));

/// STAT's bitcode for a checked description, with its resources' names and data types.
///
/// `code` is the shader as DXIL. Without it there are no counts, and every variable is used.
pub(crate) fn describe(info: &ModuleInfo, code: Option<&Module>) -> Result<Vec<u8>> {
    // As in DXC, reflection has the newest form whatever the shader's validator.
    let mut info = info.clone().with_validator(ValidatorVersion::UNVALIDATED);
    let is_native = symbols::needs_native_16_bits(&info)?;
    info.flags.set(ShaderFlags::NATIVE_LOW_PRECISION, is_native);

    let mut module = Module::empty();
    prepare::prepare(&mut module, &info);
    let entry_functions = declare_functions(&mut module, &info);
    let has_buffers = info.resources_of(ResourceClass::ConstantBuffer).next().is_some();
    let usage = code.filter(|_| has_buffers).and_then(|code| Usage::of(code, &info));
    let symbols = annotated_symbols(&mut module, &info, usage, is_native)?;

    let metadata = translate::translate(&info);
    emit::emit(&mut module, &metadata, &Analysis { info, entry_functions, symbols })?;
    if let Some(code) = code {
        counters::Counts::of(code)?.write(&mut module);
    }
    module.to_bitcode()
}

/// Gives a shader's own module its resources' names and, where it can hold them, their layouts, as
/// DXC's debug module has. A library's code names its resources' symbols, so those must stay.
pub(crate) fn annotate(module: &mut Module, info: &ModuleInfo) -> Result<()> {
    if info.is_library() {
        return Ok(());
    }
    let is_native = info.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION);
    let mut symbols = Vec::new();
    if info.validator() >= ValidatorVersion::new(1, 8)
        && symbols::needs_native_16_bits(info)? == is_native
    {
        let lists = |module: &Module| {
            let lists = module.named_metadata(metadata_names::TYPE_ANNOTATIONS);
            Vec::from_iter(lists.unwrap_or_default().iter().flatten().copied())
        };
        let of_functions = lists(module);
        module.remove_named_metadata(metadata_names::TYPE_ANNOTATIONS);
        symbols = annotated_symbols(module, info, Usage::of(module, info), is_native)?;
        module.set_named_metadata(
            metadata_names::TYPE_ANNOTATIONS,
            &[lists(module), of_functions].concat(),
        );
    }
    super::write(module, &Analysis { info: info.clone(), entry_functions: Vec::new(), symbols })
}

/// The symbol of each resource that has a layout. A module that has them names its compiler.
fn annotated_symbols(
    module: &mut Module,
    info: &ModuleInfo,
    usage: Option<Usage>,
    is_native: bool,
) -> Result<Vec<Option<Value>>> {
    let creator = module.intern_metadata_string(CREATOR);
    let identity = module.intern_metadata_tuple(&[Some(creator)]);
    module.set_named_metadata(metadata_names::IDENTITY, &[identity]);
    let mut structs = Structs::new(module, is_native);
    let symbols = info.resources.iter().enumerate().map(|(at, resource)| {
        let is_used = |offset, size| usage.as_ref().is_none_or(|usage| usage.has(at, offset, size));
        symbols::symbol(&mut structs, resource, &is_used).map_err(|error| error.within(resource))
    });
    let symbols = symbols.collect::<Result<_>>()?;
    structs.finish();
    Ok(symbols)
}

/// Direct3D looks up each function by name, and has no use for its type. Returns the entries'.
fn declare_functions(module: &mut Module, info: &ModuleInfo) -> Vec<Option<FunctionId>> {
    let result = module.intern_type(Type::Void);
    let ty =
        module.intern_type(Type::Function { result, parameters: List::EMPTY, variadic: false });
    let entries = || info.entries.iter().map(|entry| &entry.name);
    let hulls = info.entries.iter().filter_map(|entry| entry.hull.as_ref());
    let others = info.functions.iter().map(|function| &function.name);
    let mut declared = FastMap::default();
    for name in entries().chain(hulls.map(|hull| &hull.patch_constant_function)).chain(others) {
        declared.entry(name).or_insert_with(|| module.add_function(name, ty));
    }
    entries().map(|name| declared.get(name).copied()).collect()
}

/// What the code reads of the description's constant buffers. Texture buffers count as all used.
struct Usage {
    reads: Reads,
    /// From the description's index of a buffer to the code's, which lists resources by class.
    indices: FastMap<usize, usize>,
}

impl Usage {
    /// `None` if the code's own metadata cannot be read.
    fn of(code: &Module, info: &ModuleInfo) -> Option<Self> {
        let declared = Analysis::declared(code, code.memory()).ok()?;
        let [described, in_code] = [info, &declared.info]
            .map(|info| info.resources_of(ResourceClass::ConstantBuffer).map(|(at, _)| at));
        let indices = described.zip(in_code).collect();
        Some(Self { reads: Reads::gather(code, &declared), indices })
    }

    fn has(&self, resource: usize, offset: u32, size: u32) -> bool {
        self.indices.get(&resource).is_none_or(|&at| self.reads.may_touch(at, offset, size))
    }
}
