//! The typed PAL builder.

use dxpack::amdgpu::pal::{Builder, ProgramInfo, Stage};
use dxpack::amdgpu::{Content, Dialect, Map, Syntax};

use crate::amdgpu::*;

fn builder(dialect: Dialect) -> Builder {
    Builder::new("gfx803", dialect).unwrap()
}

fn pairs(builder: &mut Builder) -> Vec<[u32; 2]> {
    match contents(&builder.finish().unwrap()).pop() {
        Some(Content::PalLegacy(words)) => words.chunks(2).map(|w| [w[0], w[1]]).collect(),
        other => panic!("{other:?}"),
    }
}

/// The binary and the text form of what a builder gives.
fn outputs(builder: &mut Builder) -> (Vec<u8>, String) {
    let notes = builder.finish().unwrap();
    (notes.to_elf().unwrap(), dump(&notes))
}

#[test]
fn llvms_notes_come_from_its_program_information() {
    let names: Vec<_> = cases(".ll").into_iter().filter(|name| name.starts_with("pal")).collect();
    assert_eq!(names.len(), 16);
    for name in names {
        let (module, listing) = (text(&format!("{name}.ll")), text(&format!("{name}.out.s")));
        let (ours, theirs) = (listing::rebuild(&module, &listing), golden(&name));
        if name == "pal_legacy_llvm14" {
            // LLVM 14 leaves out an RSRC2 of zero, and has one more note.
            let listed =
                listing.lines().last().unwrap().replace(",0x10000025", ",0x2c4b,0x0,0x10000025");
            assert_eq!(dump(&ours).lines().last().unwrap(), listed);
        } else {
            assert_eq!(ours, theirs, "{name}");
        }
    }
}

#[test]
fn the_2017_dialect_has_its_own_keys_and_merge_rules() {
    let mut info = ProgramInfo::new(10, 9);
    (info.scratch_size, info.lds_size) = (17, 513);
    (info.ps_input_enable, info.ps_input_address) = (2, 6);
    let mut old = builder(Dialect::Y2017);
    old.set_front_end_pairs([(7, 1), (7, 2), (0x1000_001A, 17), (0x1000_003D, 0x100)]).unwrap();
    old.add_entry(Stage::Ps, "shade", &info).unwrap();
    old.add_entry(Stage::Vs, "place", &ProgramInfo::new(4, 8)).unwrap();
    old.add_entry(Stage::Cs, "tally", &ProgramInfo::new(5, 1)).unwrap();
    #[rustfmt::skip]
    assert_eq!(pairs(&mut old), [
        [7, 2],
        [0x2C0A, 0x42], [0x2C0B, 0x201], [0x2C4A, 0], [0x2E12, 0x2F_0001], [0x2E13, 0],
        [0xA1B3, 2], [0xA1B4, 6],
        [0x1000_0019, 4], [0x1000_001A, 10], [0x1000_001B, 5],
        [0x1000_0020, 8], [0x1000_0021, 9], [0x1000_0022, 1],
        [0x1000_003C, 0], [0x1000_003D, 0x120], [0x1000_003E, 0],
    ]);

    let mut today = builder(Dialect::Today);
    today.set_front_end_pairs([(7, 1), (7, 2), (0x1000_0026, 17)]).unwrap();
    today.add_entry(Stage::Ps, "shade", &info).unwrap();
    let merged = pairs(&mut today);
    assert!(merged.contains(&[7, 3]) && merged.contains(&[0x1000_0026, 27]), "{merged:x?}");
}

#[test]
fn the_2017_dialect_has_its_own_notes_and_directive() {
    let mut old = builder(Dialect::Y2017);
    assert_refused(old.set_front_end_metadata(Map::new()), "only pairs");
    assert!(pairs(&mut old).is_empty());
    old.set_front_end_pairs([(1, 0)]).unwrap();
    assert_eq!(
        old.finish().unwrap().to_directives(Syntax::new(Dialect::Y2017)).unwrap(),
        "\t.hsa_code_object_isa 8,0,3,\"AMD\",\"AMDGPU\"\n\t.amdgpu_pal_metadata 0x1,0x0\n"
    );
}

#[test]
fn what_is_set_before_the_first_function_or_the_end_reaches_the_note() {
    for has_function in [false, true] {
        let mut builder = builder(Dialect::Today);
        for api in ["Early", "Vulkan"] {
            let root = Map::new().with("amdpal.pipelines", [Map::new().with(".api", api)]);
            builder.set_front_end_metadata(root).unwrap();
        }
        if has_function {
            builder.add_entry(Stage::Cs, "main", &ProgramInfo::new(1, 1)).unwrap();
            assert_refused(builder.set_front_end_metadata(Map::new()), "before the first function");
            assert_refused(builder.set_front_end_pairs([]), "before the first function");
        }
        let (object, text) = outputs(&mut builder);
        assert!(object.windows(12).any(|bytes| bytes == b"\xA4.api\xA6Vulkan"));
        assert!(text.contains(".api:            Vulkan") && !text.contains("Early"), "{text}");
    }
}

#[test]
fn a_reused_builder_gives_what_a_new_one_gives() {
    let modules: [fn(&mut Builder) -> dxpack::Result<()>; 5] = [
        |_| Ok(()),
        |b| b.set_front_end_pairs([(0x2E12, 1 << 31)]),
        |b| b.add_callable("helper", &ProgramInfo::new(40, 40)),
        |b| {
            b.set_front_end_pairs([(0x2C0A, 1 << 30)])?;
            b.add_entry(Stage::Ps, "shade", &ProgramInfo::new(9, 9))
        },
        |b| {
            b.set_front_end_metadata(Map::new().with("amdpal.version", [3, 6]))?;
            b.add_entry(Stage::Cs, "tally", &ProgramInfo::new(2, 2))
        },
    ];
    for (first, second) in modules.iter().flat_map(|a| modules.iter().map(move |b| (a, b))) {
        let (mut reused, mut new) = (builder(Dialect::Today), builder(Dialect::Today));
        first(&mut reused).unwrap();
        reused.finish().unwrap();
        second(&mut reused).unwrap();
        second(&mut new).unwrap();
        assert_eq!(outputs(&mut reused), outputs(&mut new));
    }
}

#[test]
fn what_does_not_fit_is_refused() {
    let mut builder = builder(Dialect::Today);
    let root = |key: &str| Map::new().with(key, 3);
    assert_refused(builder.set_front_end_metadata(root("amdpal.version")), "a major and a minor");
    assert_refused(builder.set_front_end_metadata(root("amdpal.pipelines")), "expected an array");
    let too_many = ProgramInfo::new(257, 1);
    assert_refused(
        builder.add_entry(Stage::Vs, "wide", &too_many),
        "`wide`: vgpr_count is too large",
    );
    let mut deep = ProgramInfo::new(1, 1);
    deep.scratch_size = u32::MAX;
    assert_refused(builder.add_entry(Stage::Vs, "deep", &deep), "scratch_size");
    assert_refused(Builder::new("gfx999", Dialect::Today), "no known processor");
    assert_refused(Builder::new("gfx1100:xnack+", Dialect::Today), "a feature");
    assert_refused(Builder::new("amdgcn-amd-amdhsa--gfx900", Dialect::Today), "only amdpal");
}
