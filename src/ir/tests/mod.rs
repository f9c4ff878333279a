//! Tests that need the inside of a module. The rest are in `tests/ir`.

mod describe;
mod generate;
mod outline;
mod text;

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;

use self::describe::describe;
use self::generate::generate;
use super::*;
use crate::{Container, ErrorKind, PartName};

fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(path)
}

/// The bitcode of each DXIL and ILDB part that DXC wrote.
fn dxc_modules() -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    fs::read_dir(data("dxc")).unwrap().flat_map(|entry| {
        let path = entry.unwrap().path();
        let bytes = fs::read(&path).unwrap();
        let container = Container::parse(&bytes).unwrap();
        let parts = [PartName::DXIL, PartName::ILDB].map(|name| container.part(name));
        parts.map(|part| Some((path.clone(), part?[24..].to_vec()))).into_iter().flatten()
    })
}

fn rewritten(module: &Module) -> Module {
    Module::parse(&module.to_bitcode().unwrap()).unwrap()
}

/// A function that returns at once, its block and that instruction.
fn add_empty_function(module: &mut Module, name: &str) -> (FunctionId, BlockId, InstructionId) {
    let result = module.intern_type(Type::Void);
    let ty =
        module.intern_type(Type::Function { result, parameters: List::EMPTY, variadic: false });
    let function = module.add_function(name, ty);
    module.start_body(function);
    let (block, end) = (module.add_block(), module.add_instruction(Op::Return, result, []));
    module.append_block(function, block);
    module.append(block, end);
    (function, block, end)
}

proptest! {
    #![proptest_config(crate::info::arbitrary::seeded(200))]

    #[test]
    fn a_generated_module_is_read_back(choices in prop::collection::vec(any::<u64>(), 0..2000)) {
        let module = generate(&choices);
        let read = rewritten(&module);
        prop_assert_eq!(describe(&read), describe(&module));
        prop_assert!(read.to_bitcode() == module.to_bitcode());
    }
}

#[test]
fn writing_keeps_all_of_a_module_of_dxc() {
    for (path, bitcode) in dxc_modules() {
        let module = Module::parse(&bitcode).unwrap();
        assert!(describe(&rewritten(&module)) == describe(&module), "{path:?}");
    }
}

#[test]
fn the_bitcode_of_llvm_22_gives_the_facts_of_its_3_7_twin() {
    let facts = |path: &str| {
        let module = Module::read(&fs::read(data(path)).unwrap(), Depth::Full).unwrap();
        let attribute = |id, key| module.string_attribute(id, key).map(<[u8]>::to_vec);
        let functions = module.functions.ids().map(|id| {
            let attributes = ["hlsl.shader", "hlsl.numthreads"].map(|key| attribute(id, key));
            (module.function_name(id).to_vec(), attributes)
        });
        let version = module.named_metadata("dx.valver").map(|nodes| {
            let numbers = module.metadata_tuple(nodes[0].unwrap()).unwrap().iter();
            numbers
                .map(|number| module.metadata_integer(number.unwrap()).unwrap())
                .collect::<Vec<_>>()
        });
        (module.is_modern(), (module.triple().into_owned(), functions.collect::<Vec<_>>(), version))
    };
    for name in ["compute", "library", "pixel", "skip_validation"] {
        let (is_modern, old) = facts(&format!("frontend/{name}.bc"));
        assert!(!is_modern && old.1.iter().any(|(_, [stage, _])| stage.is_some()));
        assert_eq!(facts(&format!("frontend/{name}.llvm22.bc")), (true, old));
    }
}

#[test]
fn only_a_whole_module_of_llvm_3_7_is_written() {
    let refusal = |path, depth| {
        let module = Module::read(&fs::read(data(path)).unwrap(), depth).unwrap();
        module.to_bitcode().unwrap_err().to_string()
    };
    assert!(refusal("frontend/pixel.llvm22.bc", Depth::Full).contains("recent LLVM"));
    assert!(refusal("frontend/pixel.bc", Depth::Outline).contains("outline"));
}

#[test]
fn what_nothing_refers_to_is_dropped_and_what_is_equal_is_merged() {
    let mut module = Module::empty();
    module.intern_metadata_string("unused");
    module.intern_integer(64, 1);
    let ty = module.intern_type(Type::Integer(32));
    let twins = [(); 2].map(|()| {
        let constant = module.add(Constant { ty, kind: ConstantKind::Integer(7) });
        let value = module.add(Metadata::Value(Value::Constant(constant)));
        let operands = module.add_list([Some(value)]);
        module.add(Metadata::Tuple { distinct: false, operands })
    });
    module.set_named_metadata("twins", &twins);
    let read = rewritten(&module);
    // The second type is `metadata`, which every module has.
    assert_eq!((read.types.len(), read.constants.len(), read.metadata.len()), (2, 1, 2));
}

#[test]
fn a_broken_body_is_refused_by_the_name_of_its_function() {
    let refusal = |damage: fn(&mut Module, BlockId, InstructionId, BlockId)| {
        let mut module = Module::empty();
        let (_, foreign, _) = add_empty_function(&mut module, "good");
        let (_, block, end) = add_empty_function(&mut module, "bad");
        damage(&mut module, block, end, foreign);
        let error = module.to_bitcode().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid);
        error.message().strip_prefix("function \"bad\": ").unwrap().to_owned()
    };
    let open = refusal(|module, _, end, _| module.remove(end));
    assert_eq!(open, "block 0 does not end at its terminator");
    let jump = refusal(|module, _, end, foreign| {
        module[end].op = Op::Branch { targets: module.add_list([foreign]) };
    });
    assert_eq!(jump, "it refers to a block that it lacks");
    let unplaced = refusal(|module, _, end, _| {
        let stray = module.add_instruction(Op::Return, module[end].ty, []);
        module[end].operands = module.add_list([Value::Instruction(stray)]);
    });
    assert_eq!(unplaced, "a value is used where it is not defined");
}

#[test]
fn sizes_follow_the_data_layout() {
    let mut module = Module::empty();
    let [half, double, boolean] =
        [Type::Half, Type::Double, Type::Integer(1)].map(|ty| module.intern_type(ty));
    let vector = module.intern_type(Type::Vector { element: half, length: 4 });
    let fields = module.add_list([boolean, double, half]);
    let record = module.intern_type(Type::Struct { name: None, packed: false, fields });
    let huge = module.intern_type(Type::Array { element: record, length: u64::MAX });
    let size = |layout, ty| Layout::new(&module, layout).alloc_size(ty).ok();
    let (minimum_precision, native) = ("e-i1:32-f16:32-f64:64", "e-i1:32-f16:16-f64:64");
    assert_eq!([half, vector].map(|ty| size(minimum_precision, ty)), [Some(4), Some(16)]);
    assert_eq!([half, vector].map(|ty| size(native, ty)), [Some(2), Some(8)]);
    assert_eq!([record, huge].map(|ty| size(native, ty)), [Some(24), None]);
}
