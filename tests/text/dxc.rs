//! Comparisons with DXC's own disassembler and assembler.

use crate::text::*;

/// `DXPACK_CONTAINERS` names more containers, such as DXC's test shaders.
#[test]
#[ignore = "needs dxc"]
fn statements_equal_those_of_dumpbin() {
    let folder = std::env::var_os("DXPACK_CONTAINERS").map_or_else(|| data("dxc"), PathBuf::from);
    for path in files_in(folder, "dxil") {
        let container = fs::read(&path).unwrap();
        let theirs = tool::run("dxc -dumpbin in", &[("in", &container)]);
        let Ok(theirs) = theirs.as_deref().map(String::from_utf8_lossy) else { continue };
        let ours = dxpack::disassemble(&container).unwrap();
        assert_same_lines(&statements(&ours), &statements(&theirs), &path);
        assert_same_lines(&statements(&through_bitcode(&theirs)), &statements(&theirs), &path);
    }
}

/// This is what makes the file tests' expectations DXC's, and not our own.
#[test]
#[ignore = "needs dxc"]
fn dxc_prints_the_file_tests_as_we_do() {
    for name in ["instructions", "constants", "symbols", "metadata", "as_typed"] {
        let path = in_package(&format!("tests/filetests/text/{name}.ll"));
        for case in fs::read_to_string(&path).unwrap().split("\n; ---") {
            let module = Module::from_text(&format!(";{case}")).unwrap();
            let theirs = tool::run("dxc -dumpbin in", &[("in", &module.to_bitcode().unwrap())]);
            let theirs = theirs.unwrap_or_else(|error| panic!("{error}, on\n{case}"));
            let theirs = String::from_utf8_lossy(&theirs);
            assert_same_lines(&statements(&module.to_text().unwrap()), &statements(&theirs), &path);
        }
    }
}
