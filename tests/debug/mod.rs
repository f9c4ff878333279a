//! Debug information that the compilers write. `wine` has Microsoft's own readers judge it.

#[cfg(feature = "compile")]
mod languages;
mod listing;
mod values;
mod wine;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use dxpack::compile::FileSystem;
use dxpack::dxc::{Arguments, Outputs};
use dxpack::{PartName, unwrap_container};

use crate::common::{assert_refused, assert_says, bitcode as code, parse};
use listing::Listing;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/debug/shaders").join(name)
}

fn source(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}

/// The source is taken to lie among the samples.
fn dxc(flags: &str, source: &str) -> Outputs {
    let input = path("main.hlsl");
    let words = flags.split(' ').chain(input.to_str());
    Arguments::parse(words).unwrap().run(source.as_bytes(), &FileSystem)
}

fn compiled(flags: &str, source: &str) -> Vec<u8> {
    dxc(flags, source).into_object().unwrap()
}

fn names(list: &str) -> BTreeSet<String> {
    list.split_whitespace().map(Into::into).collect()
}

/// What DXC lists for `tour.hlsl` at `-Od`.
const TOUR_VARIABLES: &str = "main.id main.lights main.sum main.mode main.i main.shaded main.small \
    main.chosen main.global.calls shade.x shade.sum shade.doubled twice.x strength.this";

#[test]
fn the_code_is_the_same_with_and_without_it() {
    let programs = fs::read_dir(path("../../hlsl/programs")).unwrap().map(|it| it.unwrap().path());
    for file in programs.chain(["tour.hlsl", "rays.hlsl"].map(path)) {
        let text = crate::hlsl::read_with_prelude(&file);
        let flags = text.lines().find_map(|line| line.strip_prefix("// dxc: ")).unwrap();
        for level in ["-Od", "-O3"] {
            let [plain, debugged] =
                ["", " -Zi"].map(|more| compiled(&format!("{flags} {level}{more}"), &text));
            assert!(code(&plain) == code(&debugged), "{} {level}", file.display());
            assert!(dxpack::verify(&debugged).passed(), "{} {level}", file.display());
        }
    }
}

#[test]
fn variables_have_their_scopes_types_and_storage() {
    let listing = Listing::of(&compiled("-T cs_6_0 -Od -Zi", &source("tour.hlsl")));
    assert_eq!(listing.variables(), names(TOUR_VARIABLES));
    for piece in [
        "name: \"vector<float, 3>\"",
        "DW_TAG_inheritance",
        "size: 5, align: 32, offset: 195",
        "!DIEnumerator(name: \"Smooth\", value: -2)",
        "!DIBasicType(name: \"min16float\", size: 16, align: 32",
        "line: 26, column: 3)",
        "variable: [4 x float] addrspace(3)*",
        // `steps` starts at bit 128 of each of three lights, which are 224 bits apart.
        "var:\"lights\" !DIExpression(DW_OP_bit_piece, 128, 64)",
        "!{i32 128, i32 224, i32 3}",
    ] {
        assert_says(listing.text(), piece);
    }
    assert_eq!(listing.text().matches("!DISubprogram(name: \"twice\"").count(), 2);
    assert_eq!(listing.lines().last(), Some(&36));
}

#[test]
fn each_function_of_a_library_has_its_own_variables() {
    let listing = Listing::of(&compiled("-T lib_6_3 -Od -Zi", &source("rays.hlsl")));
    let expected = "expose.color expose.count expose.exposed generate.pixel generate.ray \
        generate.payload hit.payload hit.attributes hit.third";
    assert!(listing.variables().is_superset(&names(expected)), "{:?}", listing.variables());
    assert_says(listing.text(), "@llvm.dbg.declare(metadata %struct.Payload*");
}

#[test]
fn a_source_only_pdb_has_the_sources_and_the_reflection_but_no_code() {
    for flags in ["-Zs", "-Zs -Zss"] {
        let outputs = dxc(&format!("-T cs_6_0 {flags}"), &source("tour.hlsl"));
        let pdb = outputs.pdb.clone().unwrap();
        let (inner, object) =
            (unwrap_container(&pdb.bytes).unwrap(), outputs.into_object().unwrap());
        let (inner, object) = (parse(&inner), parse(&object));
        let texts = inner.sources().unwrap().into_iter().map(|file| file.contents);
        assert!(texts.eq(["tour.hlsl", "light.hlsli"].map(|name| source(name).into_bytes())));
        assert!(inner.part(PartName::STAT).is_some() && inner.part(PartName::ILDB).is_none());
        assert!(PartName::DEBUG.iter().all(|&name| object.part(name).is_none()));
        assert_eq!(object.pdb_name().unwrap(), pdb.name);
    }
    assert_refused(Arguments::parse(["-T", "cs_6_0", "-Zi", "-Zs"]), "-Zi and -Zs");
    assert_refused(Arguments::parse(["-T", "cs_6_0", "-Zs", "-Qembed_debug"]), "needs -Zi");
}

#[test]
fn stripping_the_reflection_keeps_the_code_and_leaves_no_name_in_it() {
    let [whole, stripped] = ["", " -Qstrip_reflect"]
        .map(|more| compiled(&format!("-T cs_6_0{more}"), &source("tour.hlsl")));
    assert!(code(&whole) == code(&stripped));
    assert!(!Listing::of(&stripped).text().contains("!\"mask\""));
}

#[test]
fn two_loops_of_an_older_language_have_their_own_counters() {
    let source = "float main(uint n : N) : SV_Target { float x = 0;
        for (uint i = 0; i < n; i++) x += i;
        for (uint i = 1; i < n; i++) x *= i; return x; }";
    let listing = Listing::of(&compiled("-T ps_6_0 -HV 2018 -Zi", source));
    let counters = listing.text().lines().filter(|line| line.contains("name: \"i\","));
    let scopes = counters.filter_map(|line| listing::between(line, "scope: ", ","));
    assert_eq!(BTreeSet::from_iter(scopes).len(), 2);
}

#[test]
fn an_output_parameter_follows_its_argument_only_during_the_call() {
    let source = "void twice(inout float x) { x *= x; }
        float main(float a : A) : SV_Target { twice(a); twice(a); twice(a); a += 1; return a; }";
    let listing = Listing::of(&compiled("-T ps_6_0 -Od -Zi", source));
    assert_eq!(listing.text().matches("var:\"x\"").count(), 6);
}

#[test]
fn a_full_pdb_keeps_the_reflection() {
    for more in ["", " -Qstrip_reflect"] {
        let flags = format!("-T cs_6_0 -Od -Zi -Fd a.pdb{more}");
        let pdb = dxc(&flags, &source("tour.hlsl")).pdb.unwrap();
        let listing = Listing::of(&unwrap_container(&pdb.bytes).unwrap());
        assert_says(listing.text(), "float4 tint;");
        assert_says(listing.text(), "!\"mask\"");
        assert_eq!(listing.variables(), names(TOUR_VARIABLES));
    }
}

/// Its last two components are not computed, so a debugger must not show what is in their place.
#[test]
fn a_native_vector_that_is_computed_only_in_part_has_no_value() {
    let has_value = |result| {
        let source = format!(
            "float main(float4 tint : TINT, float alpha : ALPHA) : SV_Target {{
                float4 lit = float4(tint.rgb, alpha) * tint;
                return {result};
            }}"
        );
        let listing = dxpack::disassemble(&compiled("-T ps_6_9 -Zi", &source)).unwrap();
        listing.contains("@llvm.dbg.value(metadata <4 x float> %")
    };
    assert!(has_value("lit.x + lit.y + lit.z + lit.w"));
    assert!(!has_value("lit.x + lit.y"));
}
