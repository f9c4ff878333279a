//! Root signatures in the commands that handle containers.

use crate::cli::*;

fn folder(names: &[&str]) -> Folder {
    let folder = Folder::with(&[]);
    names
        .iter()
        .for_each(|name| folder.write(name, read(&format!("root_signature/faults/{name}"))));
    folder
}

fn stored_text(container: &[u8]) -> String {
    parse(container).root_signature().unwrap().unwrap().to_text().unwrap()
}

#[test]
fn hlsl_is_preprocessed_for_each_shader() {
    let source = "#include <slot.hlsli>\n\
        #if __SHADER_TARGET_STAGE == __SHADER_STAGE_PIXEL\n#define RS \"SRV(t\" SLOT \")\"\n\
        #else\n#define RS \"UAV(u\" SLOT \")\"\n#endif\n";
    let folder = Folder::with(&[
        ("rs.hlsl", source.as_bytes()),
        ("inc/slot.hlsli", b"#define S(x) #x\n#define T(x) S(x)\n#define SLOT T(N)\n"),
        ("v.bc", &bitcode(&golden("vs_empty"))),
        ("p.bc", &bitcode(&golden("ps_empty"))),
    ]);
    let options = "--root-signature rs.hlsl --define RS -I inc";
    folder.says(&format!("build v.bc p.bc {options} -D N=7"), 0, "2 built");
    assert_says(stored_text(&folder.read("v.dxil")), "UAV(u7");
    assert_says(stored_text(&folder.read("p.dxil")), "SRV(t7");
    assert_says(stored_text(&folder.output(&format!("add p.dxil {options} -DN=3 -o -"))), "SRV(t3");

    folder.says(&format!("build v.bc {options} -D N=7 -o inc/slot.hlsli"), 2, "would be replaced");
    folder.says("build v.bc --define RS", 2, "--root-signature");
    folder.says("add v.dxil --debug-name x --define RS", 2, "--root-signature");
}

#[test]
fn a_heap_that_is_not_allowed_is_a_warning_on_embedding_and_a_fault_in_a_pipeline() {
    const FLAG: &str = "CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED";
    let folder = folder(&["heap.dxil", "no_heap_flag.txt"]);
    folder.write("a.bc", bitcode(&folder.read("heap.dxil")));
    folder.says("build a.bc --root-signature no_heap_flag.txt", 0, FLAG);
    folder.says("add heap.dxil --root-signature no_heap_flag.txt -o b.dxil", 0, FLAG);
    folder.output("root-signature compile no_heap_flag.txt -o rs.dxil");
    for files in ["heap.dxil rs.dxil", "a.dxil"] {
        let outcome = folder.run(&format!("verify --pipeline {files}")).code(1);
        assert_says(String::from_utf8_lossy(&outcome.get_output().stdout), FLAG);
    }
}

#[test]
fn a_bare_part_is_taken_wherever_a_root_signature_is() {
    let folder = folder(&["raw_rts0.bin", "vs_without_rootsig.dxil"]);
    let added = folder.output("add vs_without_rootsig.dxil --root-signature raw_rts0.bin -o -");
    assert_eq!(parse(&added).part(PartName::RTS0).unwrap(), folder.read("raw_rts0.bin"));
    folder.run("verify --pipeline vs_without_rootsig.dxil raw_rts0.bin").success();
    assert_says(
        String::from_utf8(folder.output("dump raw_rts0.bin")).unwrap(),
        "Root signature 1.",
    );
}

#[test]
fn a_library_s_root_signature_is_extracted() {
    let folder = folder(&["subobject.dxil"]);
    let only = folder.output("extract subobject.dxil --root-signature -o -");
    assert_eq!(
        folder.output("extract subobject.dxil --root-signature --subobject layout -o -"),
        only
    );
    let text = folder.output("root-signature decompile subobject.dxil");
    assert_eq!((stored_text(&only) + "\n").as_bytes(), text);
    folder.says("extract subobject.dxil --root-signature --subobject other -o -", 1, "layout");
}
