//! LLVM 22 reads what dxpack writes, and writes the same.

use std::process::Command;

use dxpack::amdgpu::{Dialect, Note, Notes, PalUpdate};
use proptest::prelude::*;

use crate::amdgpu::generate::{hsa_note, pal_note};
use crate::amdgpu::*;
use crate::common::tool::{filter, filter_to_text};

const PAL_ASSEMBLER: &str = "llvm-mc-22 -triple=amdgcn-amd-amdpal -mcpu=gfx900 -filetype=obj";
const HSA_ASSEMBLER: &str = "llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj";
const LINKER: &str = "ld.lld-22 -shared --fatal-warnings -o -";

fn decoded(object: &[u8]) -> String {
    filter_to_text("llvm-readelf-22 --notes", object)
}

fn processors() -> Vec<String> {
    let help = Command::new("llc-22").args(["-mtriple=amdgcn", "-mcpu=help"]).output().unwrap();
    let help = String::from_utf8(help.stderr).unwrap();
    let names = help.lines().filter(|line| line.ends_with(" processor."));
    let names = names.filter_map(|line| line.split_whitespace().next());
    let names = Vec::from_iter(names.filter(|name| name.starts_with("gfx")).map(String::from));
    assert!(names.len() >= 53, "{names:?}");
    names
}

#[test]
#[ignore = "needs llvm-readelf-22"]
fn readelf_decodes_our_objects_as_it_does_llvms() {
    for name in cases(".o").iter().filter(|name| !name.starts_with("pal_v3")) {
        let ours = assemble(&dump(&golden(name))).unwrap().to_elf().unwrap();
        assert_eq!(decoded(&ours), decoded(&bytes(&format!("{name}.o"))), "{name}");
    }
    let built = listing::rebuild(&text("pal_v3_compute.ll"), &text("pal_v3_compute.out.s"));
    let printed = decoded(&built.to_elf().unwrap());
    assert!(
        printed.contains("NT_AMDGPU_METADATA") && printed.contains(".entry_point_symbol: tally")
    );
}

#[test]
#[ignore = "needs ld.lld-22 and llvm-readelf-22"]
fn lld_links_edited_and_new_objects() {
    let renamed =
        assemble(&text("hsa_linked.s").replace(".name: nudge", ".name: a_longer_name")).unwrap();
    let edited = renamed.add_to_elf(&bytes("hsa_linked.o"), PalUpdate::Replace).unwrap();
    let new = assemble(&text("asm_hsa_metadata.s")).unwrap().to_elf().unwrap();
    let linked = filter(LINKER, &[&edited, &new]);
    let kernels = Notes::from_elf(&linked).unwrap().hsa_kernels().unwrap();
    assert_eq!(Vec::from_iter(kernels.iter().map(|k| k.name.as_str())), ["a_longer_name", "poke"]);
    assert!(decoded(&linked).contains(".name:           a_longer_name"));

    let pairs = assemble(".amd_amdgpu_pal_metadata 0x1234,2").unwrap();
    let merged = pairs.add_to_elf(&bytes("pal_v2_merge.o"), PalUpdate::Merge(Dialect::Today));
    assert!(decoded(&filter(LINKER, &[&merged.unwrap()])).contains("4660:            7"));
}

#[test]
#[ignore = "needs llvm-mc-22 and ld.lld-22"]
fn lld_links_an_object_that_gained_its_note_section() {
    // With this many sections, their count no longer fits in the file header.
    for sections in [0, 0xFF00 - 6, 0xFF00] {
        let mut source = String::from(".globl f\nf: s_endpgm\n.addrsig\n.addrsig_sym f\n");
        source.extend((0..sections).map(|index| format!(".section .text.{index}\n")));
        let bare = filter(HSA_ASSEMBLER, &[source.as_bytes()]);
        let edited = golden("hsa_linked").add_to_elf(&bare, PalUpdate::Replace).unwrap();
        let linked = filter(&format!("{LINKER} --icf=safe"), &[&edited]);
        assert_eq!(Notes::from_elf(&linked).unwrap().notes, golden("hsa_linked").notes);
    }
}

#[test]
#[ignore = "needs llc-22 and llvm-mc-22"]
fn every_processor_has_llvms_header() {
    let plain = processors().into_iter().map(|name| (format!("-mcpu={name}"), name));
    let features = ("-mcpu=gfx906 -mattr=+sramecc,-xnack".into(), "gfx906:sramecc+:xnack-".into());
    for (options, target) in plain.chain([features]) {
        for os in ["amdhsa", "amdpal"] {
            let assembler = format!("llvm-mc-22 -triple=amdgcn-amd-{os} {options} -filetype=obj");
            let mut notes = Notes::default();
            notes.target = Some(format!("amdgcn-amd-{os}--{target}"));
            notes.code_object_version = Some(6);
            let (ours, theirs) = (notes.to_elf().unwrap(), filter(&assembler, &[b""]));
            assert_eq!(target_fields(&ours), target_fields(&theirs), "{assembler}");
        }
    }
}

/// A function for each stage, a kernel and a callable one, with registers, scratch and LDS.
fn module(front_end: &str, with_lds: bool) -> String {
    let mut module = String::new();
    let conventions = ["ls", "hs", "es", "gs", "vs", "ps", "cs", "kernel", "gfx"];
    for (index, convention) in conventions.iter().enumerate() {
        // llc prints no LDS size for a callable function.
        let space = if with_lds && [1, 3, 5, 6, 7].contains(&index) { 3 } else { 5 };
        let memory = if space == 3 { format!("@lds{index}") } else { "%stack".into() };
        module += &format!(
            "@lds{index} = internal addrspace(3) global [{floats} x float] poison\n\
             define amdgpu_{convention} void @f{index}(i32 inreg %slot, float %level) {{\n\
               call void asm sideeffect \"\", \"~{{v{register}}},~{{s{register}}}\"()\n\
               %stack = alloca [{floats} x float], addrspace(5)\n\
               %cell = getelementptr float, ptr addrspace({space}) {memory}, i32 %slot\n\
               store volatile float %level, ptr addrspace({space}) %cell\n\
               ret void\n}}\n",
            floats = 3 + index * 131,
            // The callable one need not save v68. A spill would add registers that llc does not print.
            register = 20 + index * 6,
        );
    }
    module + front_end
}

#[test]
#[ignore = "needs llc-22"]
fn the_builder_agrees_with_llc_on_every_processor() {
    let front_ends = [
        "",
        "!amdgpu.pal.metadata = !{!0}\n!0 = !{i32 11794, i32 3072}\n",
        "!amdgpu.pal.metadata.msgpack = !{!0}\n!0 = !{!\"\\81\\AEamdpal.version\\92\\03\\00\"}\n",
    ];
    for processor in processors() {
        // For gfx950, llc records less LDS than the function uses.
        for module in front_ends.map(|front_end| module(front_end, processor != "gfx950")) {
            let llc = format!("llc-22 -mtriple=amdgcn-amd-amdpal -mcpu={processor} -o -");
            let listing = String::from_utf8(filter(&llc, &[module.as_bytes()])).unwrap();
            let theirs =
                Notes::from_elf(&filter(&format!("{llc} -filetype=obj"), &[module.as_bytes()]));
            let (ours, theirs) = (listing::rebuild(&module, &listing), theirs.unwrap());
            snapbox::assert_data_eq!(dump(&ours), dump(&theirs));
            assert_eq!(ours, theirs);
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    #[ignore = "needs llvm-mc-22"]
    fn llvm_assembles_our_text_to_the_same_notes(hsa in hsa_note(), pal in pal_note(), raw: Vec<u8>) {
        for (assembler, note) in [(HSA_ASSEMBLER, hsa), (PAL_ASSEMBLER, pal)] {
            let notes = Notes::new([Note::new("Vendor", 1, raw.clone()), note]);
            let text = dump(&notes);
            prop_assert_eq!(note_bytes(&filter(assembler, &[text.as_bytes()])), notes.to_section()?, "{}", text);
        }
    }
}
