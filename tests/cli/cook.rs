//! `cook`.

use serde_json::{Value, json};

use crate::cli::*;

const MANIFEST: &str = r#"
flags = ["-I", "first", "-I", "second"]

[[shader]]
source = "lit.hlsl"
entries = { main = "ps_6_0" }
axes = { LEVEL = [1, 2], UNUSED = [false, true], FOG = [false, true] }
exclude = [{ LEVEL = 2, FOG = true }]

[[shader]]
source = "plain.hlsl"
entries = { main = ["vs_6_0", "vs_6_6"] }
"#;

const LIT: &str = "#include <scale.hlsli>
#ifdef FOG
#include \"fog.hlsli\"
#endif
cbuffer Look { float tint; };
float main() : SV_Target { return tint * LEVEL * scale; }";

fn project() -> Folder {
    Folder::with(&[
        ("shaders.toml", MANIFEST.as_bytes()),
        ("lit.hlsl", LIT.as_bytes()),
        ("fog.hlsli", b"#define scale 9"),
        ("second/scale.hlsli", b"static const float scale = 3;"),
        ("plain.hlsl", b"float4 main() : SV_Position { return 0; }"),
    ])
}

fn index(folder: &Folder, name: &str) -> Vec<Value> {
    let index: Value =
        serde_json::from_slice(&folder.read(&format!("cooked/{name}.json"))).unwrap();
    index["cook"]["permutations"].as_array().unwrap().clone()
}

fn containers(folder: &Folder) -> usize {
    folder.list("cooked").iter().filter(|name| name.ends_with(".dxil")).count()
}

#[test]
fn each_permutation_is_what_dxc_gives_and_equal_ones_share_a_file() {
    let folder = project();
    folder.says("cook", 0, "8 compiled, 0 unchanged, 0 failed");
    assert_eq!(containers(&folder), 5);
    let defines = json!({ "FOG": false, "LEVEL": 2, "UNUSED": true });
    let listed = index(&folder, "index").into_iter().find(|it| it["defines"] == defines).unwrap();
    folder.output("dxc lit.hlsl -T ps_6_0 -I second -D LEVEL=2 -Fo alone");
    let output = listed["output"].as_str().unwrap();
    assert!(folder.read(&format!("cooked/{output}")) == folder.read("alone"));
}

#[test]
fn only_what_a_change_affects_is_cooked_again() {
    let folder = project();
    folder.says("cook", 0, "8 compiled");
    folder.write("lit.hlsl", LIT);
    folder.says("cook", 0, "0 compiled, 8 unchanged");
    folder.write("fog.hlsli", "#define scale 8");
    folder.says("cook", 0, "2 compiled, 6 unchanged, 0 failed, 1 stale file removed");
    // A new file earlier on the search path hides the one that was used.
    folder.write("first/scale.hlsli", "static const float scale = 5;");
    folder.says("cook", 0, "6 compiled, 2 unchanged, 0 failed, 2 stale files removed");
    folder.write("shaders.toml", format!("{MANIFEST}flags = ['-Od']"));
    folder.says("cook", 0, "2 compiled, 6 unchanged");

    let last = index(&folder, "index").pop().unwrap();
    fs::remove_file(folder.path("cooked").join(last["output"].as_str().unwrap())).unwrap();
    fs::remove_file(folder.path("cooked/index.json")).unwrap();
    folder.says("cook", 0, "1 compiled, 7 unchanged");
    assert_eq!((index(&folder, "index").pop(), containers(&folder)), (Some(last), 5));
}

#[test]
fn no_file_but_its_own_is_removed_or_replaced() {
    let folder = project();
    folder.write("cooked/index.json", "{}");
    folder.says("cook", 1, "it is not the index of a cook");
    folder.write("cooked/mine.dxil", golden("vs_empty"));
    folder.says("cook --force", 0, "8 compiled");
    let edited = format!("cooked/{}", index(&folder, "index")[7]["output"].as_str().unwrap());
    folder.write(&edited, "edited");
    folder.write("plain.hlsl", "float4 main() : SV_Position { return 1; }");
    folder.says("cook", 0, "1 stale file removed");
    assert!(folder.path("cooked/mine.dxil").exists() && folder.read(&edited) == b"edited");
}

#[test]
fn two_manifests_do_not_share_a_directory() {
    let folder = project();
    folder.write("other.toml", "[[shader]]\nsource = 'plain.hlsl'\nentries.main = 'vs_6_0'");
    folder.says("cook", 0, "8 compiled");
    folder.says("cook other.toml", 1, "the outputs of another manifest, ../shaders.toml");
    assert_eq!(containers(&folder), 5);
    folder.says("cook other.toml --force", 0, "4 stale files removed");
}

#[test]
fn a_failure_is_shown_once_and_leaves_the_last_good_index() {
    let folder = project();
    folder.says("cook", 0, "8 compiled");
    let good = index(&folder, "index");
    folder.write("fog.hlsli", "#define scale missing");
    let outcome = folder.run("cook").code(1);
    let said = String::from_utf8_lossy(&outcome.get_output().stderr);
    assert_eq!(said.matches("In lit.hlsl -E main -T ps_6_0 -DFOG -DLEVEL=1").count(), 1, "{said}");
    assert_says(&said, "0 compiled, 6 unchanged, 2 failed");
    assert_eq!((index(&folder, "index"), containers(&folder)), (good, 5));
}

#[test]
fn shards_split_the_work_and_a_whole_cook_joins_them() {
    let folder = project();
    for shard in ["1/2", "2/2"] {
        folder.says(&format!("cook --shard {shard}"), 0, " 0 unchanged");
    }
    let shares = ["index.1-of-2", "index.2-of-2"].map(|name| index(&folder, name));
    folder.says("cook", 0, "0 compiled, 8 unchanged");
    let whole = index(&folder, "index");
    assert!(shares.iter().all(|share| !share.is_empty()) && shares.concat().len() == 8);
    assert!(whole.iter().all(|permutation| shares.concat().contains(permutation)));
    folder.says("cook --shard 0/2", 2, "as in 1/4");
}

#[test]
fn the_index_can_hold_the_reflection_of_stripped_shaders() {
    let folder = project();
    let manifest = MANIFEST.replace("flags = [", "reflection = true\nflags = ['-Qstrip_reflect', ");
    folder.write("shaders.toml", format!("\u{FEFF}{}", manifest.replace('\n', "\r\n")));
    folder.says("cook ./shaders.toml", 0, "8 compiled");
    let buffer = &index(&folder, "index")[0]["reflection"]["shaders"][0]["buffers"][0];
    assert_eq!(buffer["variables"][0]["name"], "tint");
}

#[cfg(feature = "compile")]
#[test]
fn other_languages_have_axes_too() {
    let manifest = "
        [[shader]]
        source = 'a.wgsl'
        entries = { fill = 'cs_6_0' }
        axes = { width = [2, 4] }
        [[shader]]
        source = 'a.comp'
        entries = { main = 'cs_6_6' }
        flags = ['-Zi']
        axes = { WIDTH = [8] }";
    let glsl = b"#version 450\n#include \"size.h\"\nvoid main() {}";
    let folder = Folder::with(&[
        ("shaders.toml", manifest.as_bytes()),
        ("a.wgsl", b"override width: u32; @compute @workgroup_size(width) fn fill() {}"),
        ("a.comp", glsl),
        ("size.h", b"layout(local_size_x = WIDTH) in;"),
    ]);
    let widths = || {
        Vec::from_iter(index(&folder, "index").iter().map(|it| {
            let shader = folder.read(&format!("cooked/{}", it["output"].as_str().unwrap()));
            dxpack::reflect(&shader).unwrap().shaders[0].num_threads.unwrap()[0]
        }))
    };
    folder.says("cook", 0, "3 compiled");
    assert_eq!(widths(), [2, 4, 8]);
    folder.write("size.h", "layout(local_size_x = 2 * WIDTH) in;");
    folder.says("cook", 0, "1 compiled, 2 unchanged");
    assert_eq!(widths(), [2, 4, 16]);
    let output = index(&folder, "index")[2]["output"].as_str().unwrap().to_owned();
    folder.output(&format!("extract cooked/{output} --sources src"));
    assert_eq!(folder.read("src/size.h"), folder.read("size.h"));
    folder.write("a.wgsl", "\nfn fill() { missing(); }");
    folder.says("cook", 1, "a.wgsl:2:13");
}

#[test]
fn debug_information_that_is_stripped_goes_to_a_pdb() {
    let folder = project();
    folder.write("shaders.toml", format!("{MANIFEST}flags = ['-Zi', '-Qstrip_debug']"));
    folder.says("cook", 0, "8 compiled");
    let listed = index(&folder, "index");
    assert_eq!(listed[0].get("pdb"), None);
    folder.output(&format!("extract cooked/{} --sources src", listed[7]["pdb"].as_str().unwrap()));
    assert_eq!(folder.read("src/plain.hlsl"), folder.read("plain.hlsl"));
    folder.write("shaders.toml", MANIFEST);
    folder.says("cook", 0, "4 stale files removed");
}

#[test]
fn a_error_in_the_manifest_is_named_with_its_line() {
    let folder = project();
    for (from, to, cause) in [
        ("axes", "axis", "shaders.toml:7:1"),
        ("ps_6_0", "ps_7_0", "there is no profile"),
        ("LEVEL = 2,", "LEVEL = 3,", "the axis LEVEL does not have"),
        ("\"vs_6_6\"", "\"vs_6_0\"", "is listed twice"),
        ("\"first\",", "\"first\", \"-Foa\",", "none that names an output"),
        ("[1, 2]", "[]", "no permutation"),
    ] {
        folder.write("shaders.toml", MANIFEST.replace(from, to));
        folder.says("cook", 1, cause);
    }
    let axes = String::from_iter((0..70).map(|axis| format!("A{axis} = [0, 1], ")));
    folder.write("shaders.toml", MANIFEST.replace("LEVEL = [", &format!("{axes}LEVEL = [")));
    folder.says("cook", 1, "more than 1000000 permutations");
}

#[test]
fn watching_cooks_again_after_each_change() {
    use std::io::{BufRead, BufReader};

    let folder = project();
    let mut child =
        folder.command("cook --watch").stderr(std::process::Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let (sender, counts) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        lines.filter(|line| line.contains(" compiled")).try_for_each(|line| sender.send(line))
    });
    let mut seen = Vec::new();
    for text in ["#error", "#define scale 1.5", ""] {
        seen.extend(counts.recv_timeout(std::time::Duration::from_secs(60)));
        folder.write("new", text);
        fs::rename(folder.path("new"), folder.path("fog.hlsli")).unwrap();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let starts = ["8 compiled", "0 compiled, 6 unchanged, 2 failed", "2 compiled, 6 unchanged"];
    assert!(
        seen.len() == 3 && seen.iter().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{seen:?}"
    );
}
