//! The writer uses DXC's encodings and no others, as readers that are not built on LLVM need.

use std::collections::BTreeSet;

use dxpack::ModuleInfo;
use dxpack::builder::{Binary, Compare, ModuleBuilder, Op, Type, Value};
use dxpack::info::{Entry as EntryPoint, Resource, ResourceKind, ShaderModel};

use crate::ir::craft::{CONSTANTS, FUNCTION, METADATA};
use crate::ir::modules::{self, rewritten};
use crate::ir::stream::{Entry, Field, Item, entries};

const USE_LISTS: u64 = 18;
const TYPES: u64 = 17;

/// The modules of the DXIL parts. Debug information is numbered in another order.
fn shaders_of_dxc() -> impl Iterator<Item = (String, Vec<u8>)> {
    modules::all().into_iter().filter(|(name, _)| name.ends_with("DXIL"))
}

/// All entries but the use lists and the constants. DXC numbers its constants by first use or by
/// frequency, depending on its options, so only the types keep their operands.
fn outline(bitcode: &[u8]) -> Vec<Entry> {
    let mut entries = entries(bitcode);
    entries.retain(|entry| match entry.item {
        Item::Record { .. } if entry.blocks.contains(&CONSTANTS) => false,
        _ => !entry.blocks.contains(&USE_LISTS),
    });
    for entry in entries.iter_mut().filter(|entry| !entry.blocks.contains(&TYPES)) {
        if let Item::Record { operands, .. } = &mut entry.item {
            operands.fill(0);
        }
    }
    entries
}

#[test]
fn a_shader_of_dxc_is_written_with_the_same_blocks_records_and_abbreviations_in_order() {
    for (name, of_dxc) in shaders_of_dxc() {
        let (written, wanted) = (outline(&rewritten(&of_dxc)), outline(&of_dxc));
        for (at, (written, wanted)) in written.iter().zip(&wanted).enumerate() {
            assert_eq!(written, wanted, "entry {at} of {name}");
        }
        assert_eq!(written.len(), wanted.len(), "{name}");
    }
}

/// The entries without what depends on the module: operands, and widths that fit a count.
fn encodings(bitcode: &[u8]) -> BTreeSet<Entry> {
    let shape = |fields: &mut Vec<Field>| {
        for field in fields {
            if let Field::Fixed(width @ ..24) = field {
                *width = 0;
            }
        }
    };
    let encoding = |mut entry: Entry| {
        match &mut entry.item {
            Item::Block { .. } => {}
            Item::Definition(fields) => shape(fields),
            Item::Record { abbreviation, operands, .. } => {
                shape(abbreviation);
                operands.clear();
            }
        }
        entry
    };
    entries(bitcode).into_iter().map(encoding).collect()
}

/// A shader with a table, group-shared memory, a float constant and a branch.
fn built() -> dxpack::Result<Vec<u8>> {
    let entry = EntryPoint::compute("main", [4, 1, 1]);
    let mut module = ModuleBuilder::new(ModuleInfo::new(ShaderModel::new(6, 0), entry));
    let out = module.resource(Resource::uav(ResourceKind::RawBuffer));
    let floats = module.array_type(Type::F32, 2);
    let table = module.aggregate(floats, [0.5, 1.5].map(|number| Value::float(Type::F32, number)));
    let (table, shared) =
        (module.constant_global("table", table), module.group_shared("shared", floats));
    let mut f = module.define_entry("main");
    let [odd, end] = ["odd", "end"].map(|name| f.block(name));
    let (out, thread) = (f.handle(out), f.op(Op::ThreadId, [0]));
    let bit = f.binary(Binary::And, thread, 1);
    let is_odd = f.compare(Compare::Ne, bit, 0);
    f.branch(is_odd, odd, end);
    f.switch_to(odd);
    let (from, to) = (f.element_pointer(table, [bit]), f.element_pointer(shared, [bit]));
    let number = f.load(from);
    let scaled = f.mul(number, 0.375);
    f.store(to, scaled);
    f.store_raw(out, 0, [scaled]);
    f.jump(end);
    f.switch_to(end);
    f.ret(());
    f.finish()?;
    Ok(crate::common::bitcode(&module.finish()?.container().finish()?))
}

#[test]
fn built_and_lowered_modules_hold_only_what_dxc_writes_and_all_that_it_always_does() {
    let each = Vec::from_iter(modules::all().iter().map(|(_, bitcode)| encodings(bitcode)));
    let ever = BTreeSet::from_iter(each.iter().flatten());
    let always =
        Vec::from_iter(ever.iter().filter(|entry| each.iter().all(|set| set.contains(entry))));
    let metadata_type = Item::Record { code: 16, abbreviation: Vec::new(), operands: Vec::new() };
    assert!(always.contains(&&&Entry { blocks: vec![8, TYPES], item: metadata_type }));
    assert!(always.iter().any(|entry| entry.blocks == [8, METADATA]));
    assert!(ever.iter().any(|entry| entry.blocks == [8, FUNCTION, CONSTANTS]));

    let lowered = ["compute", "library", "pixel"]
        .map(|name| dxpack::lower(&crate::common::read(&format!("frontend/{name}.bc")), None));
    let with_debug_information =
        modules::all().into_iter().filter(|(name, _)| name.ends_with("ILDB"));
    let ours = lowered.into_iter().chain([built()]).map(Result::unwrap);
    for bitcode in ours.chain(with_debug_information.map(|(_, bitcode)| rewritten(&bitcode))) {
        let ours = encodings(&bitcode);
        ours.iter().for_each(|entry| assert!(ever.contains(entry), "DXC never writes {entry:?}"));
        always.iter().for_each(|entry| assert!(ours.contains(entry), "{entry:?} is missing"));
    }
}
