//! Comparisons with DXC's own disassembler.

use crate::judge::dxc_outputs;
use crate::text::*;

fn listings(inputs: impl Iterator<Item = Vec<u8>>) -> impl Iterator<Item = Result<String, String>> {
    let outputs = dxc_outputs(&Vec::from_iter(inputs.map(|input| ("-dumpbin", input))));
    outputs.into_iter().map(|output| output.map(|text| String::from_utf8_lossy(&text).into()))
}

/// `DXPACK_CONTAINERS` names more containers, such as DXC's test shaders.
#[test]
#[ignore = "needs dxc-wine"]
fn statements_equal_those_of_dumpbin() {
    let folder = std::env::var_os("DXPACK_CONTAINERS").map_or_else(|| data("dxc"), PathBuf::from);
    let paths = files_in(folder, "dxil");
    for (path, theirs) in
        paths.iter().zip(listings(paths.iter().map(|path| fs::read(path).unwrap())))
    {
        let theirs = theirs.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let ours = dxpack::disassemble(&fs::read(path).unwrap()).unwrap();
        assert_same_lines(&statements(&ours), &statements(&theirs), path);
        assert_same_lines(&statements(&through_bitcode(&theirs)), &statements(&theirs), path);
    }
}

/// This is what makes the file tests' expectations DXC's, and not our own.
#[test]
#[ignore = "needs dxc-wine"]
fn dxc_prints_the_file_tests_as_we_do() {
    for name in ["instructions", "constants", "symbols", "metadata", "as_typed"] {
        let path = in_package(&format!("tests/filetests/text/{name}.ll"));
        let text = fs::read_to_string(&path).unwrap();
        let cases =
            text.split("\n; ---").map(|case| Module::from_text(&format!(";{case}")).unwrap());
        let modules = Vec::from_iter(cases);
        for (module, theirs) in
            modules.iter().zip(listings(modules.iter().map(|it| it.to_bitcode().unwrap())))
        {
            let ours = module.to_text().unwrap();
            let theirs = theirs.unwrap_or_else(|error| panic!("{error}, on\n{ours}"));
            assert_same_lines(&statements(&ours), &statements(&theirs), &path);
        }
    }
}
