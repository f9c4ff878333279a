//! `dump`, `assemble` and `diff`.

use crate::cli::*;

#[test]
fn dump_shows_tables() {
    let folder = Folder::with(&[("in", &golden("vs_rootsig_embedded"))]);
    folder.run("dump in").success().stdout_eq(
        "\
Shader: vertex, shader model 6.0
Size: 2188 bytes
Digest: 9ebac9495c0e7f5fcba164243c198747 (retail)
...
  PSV0  192     188   pipeline-state validation
...
Bindings
  registers  space  type            kind              flags
  b2         0      ConstantBuffer  ConstantBuffer
  t1         3      SrvStructured   StructuredBuffer

Inputs
  semantic  index  register  mask  type  system value
  INDEX     0      0         x     u32
...
Root signature 1.1
...
",
    );
}

#[test]
fn json_assembles_however_it_is_saved() {
    let expected = golden("lib_subobjects");
    let folder = Folder::with(&[("in", &expected)]);
    let text = String::from_utf8(folder.output("dump --json in")).unwrap();
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let wide: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.as_bytes(), marked.as_bytes(), &wide] {
        let outcome = folder.pipe("assemble - -o -", saved).success().stderr_eq("");
        assert!(outcome.get_output().stdout == expected);
    }
}

#[test]
fn assemble_names_a_error_and_writes_nothing() {
    let folder = Folder::with(&[("in", &golden("vs_empty"))]);
    let text = String::from_utf8(folder.output("dump --json in")).unwrap();
    folder.write("typo", text.replace("min_wave_size", "min_wave"));
    folder.says(
        "assemble typo -o out",
        1,
        "typo: container.parts[3].contents.psv.min_wave: unknown",
    );
    folder.says("assemble in -o out", 1, "already a shader container, not a JSON description");
    assert_eq!(folder.list(""), ["in", "typo"]);

    folder.write("stale", text.replace("retail", &"ab".repeat(16)));
    folder.says("assemble stale -o out", 0, "warning: stale: the recorded digest is wrong");
}

#[test]
fn diff_exits_with_1_if_the_files_differ() {
    let bytes = golden("vs_empty");
    let other = with_part(&bytes, PartName::SFI0, &1u64.to_le_bytes());
    let folder = Folder::with(&[("a", &bytes), ("b", &other), ("cut", &bytes[..99])]);
    assert_eq!(folder.output("diff a a"), b"");
    folder.run("diff a b").code(1).stderr_eq("").stdout_eq("SFI0 features: \"\" -> DOUBLES\n");
    folder.says("diff a cut", 1, "cut: the container is truncated");
}
