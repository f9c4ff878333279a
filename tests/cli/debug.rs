//! Debug information: ILDB and ILDN, PDBs, and the sources in them.

use crate::cli::*;

fn folder() -> Folder {
    let (module, pdb) = (read("faults/with_debug_info.bc"), read("faults/tint.pdb"));
    Folder::with(&[("a.bc", &module), ("tint.pdb", &pdb)])
}

fn debug_name(container: &[u8]) -> String {
    parse(container).debug_name().unwrap().unwrap().name
}

#[test]
fn build_moves_debug_information_out_of_the_code() {
    let folder = folder();
    let built = folder.output("build a.bc -o -");
    let container = parse(&built);
    assert_eq!(*container.debug_program().unwrap().unwrap().bitcode, folder.read("a.bc"));
    let hash = container.shader_hash().unwrap().unwrap();
    assert_eq!(debug_name(&built), hex::encode(hash.md5) + ".pdb");
    assert_eq!(dxpack::verify(&built).to_string(), "ok (retail digest)");
    // The code that is left has nothing more to split off.
    assert_eq!(parse(&dxpack::build(&bitcode(&built)).unwrap()).part(PartName::ILDB), None);
}

#[test]
fn build_and_strip_save_the_same_pdb() {
    let folder = folder();
    folder.output("build a.bc -o built.dxil --pdb a.pdb");
    let (built, pdb) = (folder.read("built.dxil"), folder.read("a.pdb"));
    assert_eq!((debug_name(&built), parse(&built).part(PartName::ILDB)), ("a.pdb".into(), None));
    assert_eq!(folder.output("extract a.pdb --debug-bitcode -o -"), folder.read("a.bc"));

    fs::remove_file(folder.path("a.pdb")).unwrap();
    folder.output("build a.bc");
    folder.output("strip a.dxil --pdb a.pdb");
    assert_eq!((folder.read("a.dxil"), folder.read("a.pdb")), (built, pdb.clone()));
    folder.says("strip a.dxil --pdb a.pdb", 0, "no PDB was written");
    assert_eq!(folder.read("a.pdb"), pdb);
}

#[test]
fn a_directory_takes_the_pdbs_of_a_batch() {
    let folder = folder();
    folder.write("b.bc", folder.read("a.bc"));
    folder.says("build a.bc b.bc --pdb one.pdb", 2, "need a directory");
    folder.says("build a.bc b.bc --pdb symbols/", 0, "2 built");
    assert_eq!(folder.list("symbols"), [debug_name(&folder.read("b.dxil"))]);
}

#[test]
fn a_pdb_replaces_no_other_file() {
    let folder = folder();
    folder.says("build a.bc --pdb a.bc", 2, "another kind of file");
    folder.says("build a.bc --pdb ./a.dxil", 2, "one file");

    folder.output("build a.bc");
    folder.output("add a.dxil --debug-name ../same.pdb");
    folder.write("b.dxil", with_part(&folder.read("a.dxil"), PartName::HASH, &[0; 20]));
    folder.says("strip a.dxil b.dxil -j1 --pdb symbols/", 1, "is called same.pdb too");
    assert_eq!(folder.list("symbols"), ["same.pdb"]);
    assert!(parse(&folder.read("b.dxil")).part(PartName::ILDB).is_some());
}

#[test]
fn dxc_s_pdb_is_read_and_written_back_byte_for_byte() {
    let folder = folder();
    let container = folder.output("extract tint.pdb --container -o -");
    assert_eq!(parse(&container).to_pdb().unwrap().unwrap(), folder.read("tint.pdb"));
    folder.write("tint.dxil", read("faults/tint.dxil"));
    assert_says(String::from_utf8(folder.output("dump tint.pdb")).unwrap(), "Shader: pixel");
    assert_eq!(folder.output("analyze tint.pdb"), folder.output("analyze tint.dxil"));
    folder.output("verify tint.pdb");
}

#[test]
fn a_damaged_pdb_is_refused() {
    let pdb = read("faults/tint.pdb");
    let with_word =
        |at: usize, word: u32| [&pdb[..at], &word.to_le_bytes(), &pdb[at + 4..]].concat();
    for (bytes, cause) in [
        (pdb[..3000].to_vec(), "the PDB: the container"),
        (with_word(32, 0), "blocks cannot have 0 bytes"),
        (with_word(44, u32::MAX), "more than the file"),
        (with_word(52, u32::MAX), "runs past the end"),
        (with_word(4 * 512, 2), "holds no shader container"),
    ] {
        assert_refused(dxpack::unwrap_container(&bytes), cause);
    }
}

#[test]
fn sources_come_out_of_a_pdb_and_of_a_debug_module() {
    let folder = folder();
    folder.run("extract tint.pdb --sources out").success().stdout_eq("out/tint.hlsl\n");
    assert_eq!(folder.read("out/tint.hlsl"), read("faults/tint.hlsl"));
    folder.output("build a.bc");
    folder.run("extract a.dxil --sources embedded").success().stdout_eq("embedded/[..].hlsl\n");
    folder.output("strip a.dxil --pdb a.pdb");
    folder.says("extract a.dxil --sources none", 1, "they may be in its PDB, a.pdb");
}

/// A container with an uncompressed SRCI part, in which each file holds its own name.
fn with_sources(names: &[&str]) -> Vec<u8> {
    let word = |value: usize| u32::try_from(value).unwrap().to_le_bytes().to_vec();
    let sized = |rest: Vec<u8>| [word(rest.len() + 4), rest].concat();
    let entries = |size_fields: usize| {
        let entry = |name: &&str| {
            let sizes = word(name.len() + 1).repeat(size_fields);
            sized([word(0), sizes, name.as_bytes().to_vec(), vec![0]].concat())
        };
        names.iter().flat_map(entry).collect::<Vec<_>>()
    };
    let (count, size) = (word(names.len()), word(entries(1).len()));
    let names = sized([word(1 << 16), word(0), count.clone(), vec![0; 2], entries(2)].concat());
    let texts = sized([vec![0; 12], size.repeat(2), count, entries(1)].concat());
    let part = sized([word(2 << 16), names, texts].concat());
    with_part(&golden("vs_empty"), PartName::SRCI, &part)
}

#[test]
fn sources_stay_inside_their_directory() {
    let cases = [
        ("../../up.hlsl", "__/__/up.hlsl"),
        ("/top/a.hlsl", "top/a.hlsl"),
        ("top/A.HLSL", "top/A.HLSL.2"),
        (r"C:\game\.\x\..\b.hlsl", "C/game/b.hlsl"),
        ("nul.h", "_nul.h"),
        ("a\x1B:b", "a__b"),
        ("", "unnamed"),
    ];
    let folder = Folder::with(&[("in/a.dxil", &with_sources(&cases.map(|(name, _)| name)))]);
    folder.output("extract in/a.dxil --sources in/out");
    for (name, path) in cases {
        assert_eq!(folder.read(&format!("in/out/{path}")), name.as_bytes());
    }
    assert_eq!((folder.list(""), folder.list("in").len()), (vec!["in".into()], 2));
}

#[cfg(unix)]
#[test]
fn sources_follow_no_link() {
    let folder =
        Folder::with(&[("a.dxil", &with_sources(&["link/a"])), ("out/x", b""), ("far/x", b"")]);
    std::os::unix::fs::symlink("../far", folder.path("out/link")).unwrap();
    folder.says("extract a.dxil --sources out", 1, "symbolic link");
    assert_eq!(folder.list("far"), ["x"]);
}

#[test]
fn reflection_gives_dump_and_analyze_the_names_of_resources() {
    let folder = folder();
    folder.output("build a.bc --reflection --pdb a.pdb");
    let reflection = dxpack::reflect(&folder.read("a.dxil")).unwrap();
    let name = &reflection.shaders[0].resources[0].name;
    assert!(!name.is_empty());
    assert_eq!(dxpack::analyze(&bitcode(&folder.read("a.dxil"))).unwrap().resources[0].name, "");
    assert_says(String::from_utf8(folder.output("dump a.dxil")).unwrap(), &format!("  {name}\n"));
    let described = dxpack::analyze(&folder.read("a.dxil")).unwrap();
    assert!(described.resources.iter().any(|resource| resource.name == *name));
}

#[test]
fn every_reading_command_takes_a_bare_program_part() {
    let folder = Folder::with(&[("a.pdb", &read("faults/bare_ildb.pdb"))]);
    for command in ["disassemble", "analyze", "reflect", "dump", "verify", "diff a.pdb"] {
        folder.output(&format!("{command} a.pdb"));
    }
    assert!(folder.output("extract a.pdb --debug-bitcode -o -").starts_with(b"BC"));
}

#[test]
fn another_shader_s_pdb_is_replaced_only_by_force() {
    let folder = folder();
    folder.output("build a.bc");
    let (shader, other) = (folder.read("a.dxil"), folder.read("tint.pdb"));
    for command in ["strip a.dxil --pdb tint.pdb", "build a.bc --pdb tint.pdb"] {
        folder.says(command, 1, "tint.pdb: this is the PDB of another shader");
        assert!(folder.read("a.dxil") == shader && folder.read("tint.pdb") == other);
    }
    folder.output("strip a.dxil --pdb tint.pdb --force -o b.dxil");
    // The same bytes again, and then the PDB of the very shader that is being replaced.
    folder.output("strip a.dxil --pdb tint.pdb -o c.dxil");
    folder.write("tint.pdb", &other);
    folder.write("tint.dxil", read("faults/tint.dxil"));
    folder.output("build a.bc --pdb tint.pdb -o tint.dxil");
}

#[test]
fn a_source_with_other_contents_is_replaced_only_by_force() {
    let folder = folder();
    folder.write("out/tint.hlsl", "// edited since");
    folder.says("extract tint.pdb --sources out", 1, "tint.hlsl: it exists, with other contents");
    assert_eq!(folder.read("out/tint.hlsl"), b"// edited since");
    folder.output("extract tint.pdb --sources out --force");
    assert_eq!(folder.read("out/tint.hlsl"), read("faults/tint.hlsl"));
    folder.output("extract tint.pdb --sources out");
}
