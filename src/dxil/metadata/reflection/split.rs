//! Moves a module's names and annotations into a module of their own, as DXC does.

use super::counters::Counts;
use crate::Result;
use crate::dxil::analysis::{self, Analysis};
use crate::dxil::metadata::{emit, translate};
use crate::dxil::reflect::{
    FieldTag, STRUCT_ANNOTATIONS, constants_in_use, metadata_names, states_usage,
};
use crate::info::{Behavior, ShaderFlags, ValidatorVersion, names};
use crate::ir::{FastMap, FastSet, Linkage, List, MetadataId, Module, Type, TypeId, Value};
use crate::support::code::Coded;

/// Where a resource's record has its name.
const RESOURCE_NAME: usize = 2;
/// Where an entry's record has the resources.
const ENTRY_RESOURCES: usize = 3;

type Operands = Vec<Option<MetadataId>>;

/// Returns STAT's bitcode, and strips `module`, which was read from `size` bytes.
pub(crate) fn split(module: &mut Module, size: usize) -> Result<Vec<u8>> {
    let analysis = Analysis::declared(module, size)?;
    let reflection = without_bodies(module, size)?.to_bitcode()?;
    strip(module, &analysis);
    Ok(reflection)
}

fn without_bodies(code: &Module, size: usize) -> Result<Module> {
    let mut module = code.clone();
    let mut analysis = Analysis::declared(code, size)?;
    // In older modules only the code shows what is used, and the code is about to go.
    if !states_usage(&analysis.info) {
        mark_used_constants(&mut module, &analysis, &constants_in_use(code, &analysis, size)?);
    }
    if analysis.info.validator().has(Behavior::UsageMasks) {
        let zero = module.intern_integer(32, 0);
        let zero = Some(module.intern_metadata_value(zero));
        let unvalidated = module.intern_metadata_tuple(&[zero, zero]);
        module.set_named_metadata(names::VALIDATOR_VERSION, &[unvalidated]);
    } else {
        analysis::fill_usage(code, &mut analysis);
        analysis.info.validator_version = Some(ValidatorVersion::UNVALIDATED);
        emit::emit(&mut module, &translate::translate(&analysis.info), &analysis)?;
    }
    module.remove_named_metadata(names::ROOT_SIGNATURE);
    module.remove_named_metadata(names::SUBOBJECTS);
    Counts::of(code)?.write(&mut module);
    for id in code.functions.ids().filter(|&id| code[id].is_definition) {
        let function = &mut module[id];
        (function.is_definition, function.attachments) = (false, List::EMPTY);
        function.symbol.linkage = Linkage::External;
    }
    Ok(module)
}

fn operands(module: &Module, node: Option<MetadataId>) -> Operands {
    node.and_then(|node| module.metadata_tuple(node)).unwrap_or_default().to_vec()
}

/// A copy of a tuple with changed operands. Null stays null.
fn edited(
    module: &mut Module,
    node: Option<MetadataId>,
    edit: &mut dyn FnMut(&mut Module, &mut Operands),
) -> Option<MetadataId> {
    let mut operands = operands(module, Some(node?));
    edit(module, &mut operands);
    Some(module.intern_metadata_tuple(&operands))
}

fn holds_structs(module: &Module, list: Option<MetadataId>) -> bool {
    let tag =
        list.and_then(|list| module.metadata_integer((*module.metadata_tuple(list)?.first()?)?));
    tag == Some(STRUCT_ANNOTATIONS.into())
}

/// `in_use` has a flag for each variable of each resource.
fn mark_used_constants(module: &mut Module, analysis: &Analysis, in_use: &[Vec<bool>]) {
    // Buffers of one type share its annotation.
    let mut by_type: FastMap<TypeId, Vec<bool>> = FastMap::default();
    for (symbol, used) in analysis.symbols.iter().zip(in_use).filter(|(_, used)| !used.is_empty()) {
        let symbol = symbol.and_then(|symbol| module.type_of(symbol));
        let Some(mut ty) = symbol.and_then(|pointer| module.pointee(pointer)) else { continue };
        while let Type::Array { element, .. } = module[ty] {
            ty = element;
        }
        let merged = by_type.entry(ty).or_insert_with(|| used.clone());
        merged.iter_mut().zip(used).for_each(|(merged, used)| *merged |= used);
    }
    let mark = [(32, FieldTag::Used.to_code()), (1, 1)].map(|(bits, number)| {
        let value = module.intern_integer(bits, number.into());
        Some(module.intern_metadata_value(value))
    });

    let lists = module.named_metadata(metadata_names::TYPE_ANNOTATIONS).unwrap_or_default();
    let mut lists = lists.to_vec();
    let Some(structs) = lists.iter_mut().find(|list| holds_structs(module, **list)) else { return };
    *structs = edited(module, *structs, &mut |module, items| {
        for [sample, annotation] in items[1..].as_chunks_mut().0 {
            let ty = sample.and_then(|sample| module.type_of(module.metadata_value(sample)?));
            let Some(used) = ty.and_then(|ty| by_type.remove(&ty)) else { continue };
            // The struct's size comes before its fields.
            *annotation = edited(module, *annotation, &mut |module, fields| {
                for (field, _) in fields.iter_mut().skip(1).zip(&used).filter(|&(_, &used)| used) {
                    *field = edited(module, *field, &mut |_, tags| tags.extend(mark));
                }
            });
        }
    });
    let lists = Vec::from_iter(lists.into_iter().flatten());
    module.set_named_metadata(metadata_names::TYPE_ANNOTATIONS, &lists);
}

fn strip(module: &mut Module, analysis: &Analysis) {
    let info = &analysis.info;
    let has_changed = remove_value_names(module) | remove_unused_globals(module, analysis);
    module.remove_named_metadata(metadata_names::COUNTERS);
    // The linker needs annotations to lay out minimum precision. DXC means to keep only some, but
    // drops none unless it has another reason to regenerate the metadata.
    let is_for_linking =
        info.is_library() && !info.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION);
    if is_for_linking && !has_changed {
        return;
    }
    // Old validators check functions' annotations.
    let keeps_functions = is_for_linking || !info.validator().has(Behavior::UsageMasks);
    let lists = module.named_metadata(metadata_names::TYPE_ANNOTATIONS).unwrap_or_default();
    let kept = lists.iter().filter(|&&list| keeps_functions && !holds_structs(module, list));
    match Vec::from_iter(kept.flatten().copied()).as_slice() {
        [] => module.remove_named_metadata(metadata_names::TYPE_ANNOTATIONS),
        kept => module.set_named_metadata(metadata_names::TYPE_ANNOTATIONS, kept),
    }
    // A library is linked by its resources' names.
    if !info.is_library() {
        remove_resource_names(module);
    }
}

/// Whether there were any.
fn remove_value_names(module: &mut Module) -> bool {
    let mut had_names = false;
    for block in module.blocks.ids() {
        had_names |= !std::mem::take(&mut module[block].name).is_empty();
    }
    for notes in module.notes.ids() {
        had_names |= !std::mem::take(&mut module[notes].name).is_empty();
    }
    had_names
}

/// Whether there were any. A library's constructors stay, and so do resources' variables.
fn remove_unused_globals(module: &mut Module, analysis: &Analysis) -> bool {
    let Analysis { info, symbols, .. } = analysis;
    let instructions = module.functions.ids().flat_map(|function| module.body(function));
    let in_code = instructions.flat_map(|instruction| module.operands(instruction));
    let in_constants =
        module.constants.iter().flat_map(|(_, constant)| &module[constant.operands()]);
    let in_initializers = module.globals.iter().filter_map(|(_, global)| global.initializer);
    let operands = in_code.chain(in_constants).copied().chain(in_initializers);
    let used: FastSet<_> = operands.chain(symbols.iter().flatten().copied()).collect();
    let count = module.globals.len();
    module.retain_symbols(|module, symbol| match symbol {
        Value::Global(id) => {
            used.contains(&symbol)
                || (info.is_library() && &module[module[id].symbol.name] == b"llvm.global_ctors")
        }
        _ => true,
    });
    module.globals.len() < count
}

/// `dx.resources` and the entry both point to the lists of resources.
pub(crate) fn remove_resource_names(module: &mut Module) {
    let first = |module: &Module, name| *module.named_metadata(name)?.first()?;
    let entry = first(module, names::ENTRY_POINTS);
    let named = operands(module, entry).get(ENTRY_RESOURCES).copied().flatten();
    let empty = Some(module.intern_metadata_string(""));
    let nameless = edited(module, named, &mut |module, lists| {
        for list in lists {
            *list = edited(module, *list, &mut |module, resources| {
                for resource in resources {
                    *resource = edited(module, *resource, &mut |_, fields| {
                        fields
                            .iter_mut()
                            .skip(RESOURCE_NAME)
                            .take(1)
                            .for_each(|name| *name = empty);
                    });
                }
            });
        }
    });
    let Some(resources) = nameless else { return };
    let entry = edited(module, entry, &mut |_, fields| fields[ENTRY_RESOURCES] = nameless);
    module.set_named_metadata(names::ENTRY_POINTS, entry.as_slice());
    module.set_named_metadata(names::RESOURCES, &[resources]);
}
