//! Each folder of `src/` uses only the rows above its own.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

/// The table in `docs/architecture.md`. The program is a crate of its own, on the public API.
const ROWS: &[&[&str]] = &[
    &["support"],
    &["info"],
    &["preprocess", "ir"],
    &["container"],
    &["dxil"],
    &["validate"],
    &["passes", "inspect"],
    &["package"],
    &["builder"],
    &["frontend", "amdgpu"],
];

/// The files of a folder, but for its unit tests, which may use anything.
fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.file_stem().is_some_and(|stem| stem != "tests"));
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn code(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("//"))).join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first name of each path in the `use` tree or the path that `text` starts with.
fn first_names(text: &str) -> Vec<&str> {
    let Some(list) = text.strip_prefix('{') else { return words(text).take(1).collect() };
    let (mut starts, mut depth) = (vec![0], 0);
    for (at, c) in list.char_indices() {
        match (c, depth) {
            ('}', 0) => return starts.iter().filter_map(|&s| words(&list[s..at]).next()).collect(),
            ('}', _) => depth -= 1,
            ('{', _) => depth += 1,
            (',', 0) => starts.push(at),
            _ => {}
        }
    }
    panic!("a list never ends: {list}")
}

/// The folder that each name at the crate's root comes from. Its own functions have none.
fn origins(root: &str) -> HashMap<&str, &str> {
    let mut origins = HashMap::new();
    for line in root.lines().filter(|line| line.starts_with("use ") || line.starts_with("pub use "))
    {
        let statement = &root[root.find(line).unwrap()..];
        let tree = statement.split_once("use ").unwrap().1.split(';').next().unwrap();
        let folder = words(tree).next().unwrap();
        origins.extend(tree.split(',').filter_map(|path| Some((words(path).last()?, folder))));
    }
    origins.extend(ROWS.concat().into_iter().map(|folder| (folder, folder)));
    origins
}

#[test]
fn a_folder_uses_only_the_rows_above_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = code(&src.join("lib.rs"));
    let origins = origins(&root);
    let row = |folder: &str| ROWS.iter().position(|row| row.contains(&folder));
    let mut wrong = Vec::new();
    for entry in fs::read_dir(&src).unwrap() {
        let folder = entry.unwrap().file_name().into_string().unwrap();
        if ["bin", "filetests", "lib.rs"].contains(&folder.as_str()) {
            continue;
        }
        let own = row(&folder).unwrap_or_else(|| panic!("src/{folder} is in no row"));
        for file in files(&src.join(&folder)) {
            for name in code(&file).split("crate::").skip(1).flat_map(first_names) {
                let origin = origins.get(name).copied().unwrap_or("lib.rs");
                if origin != folder && row(origin).is_none_or(|row| row >= own) {
                    wrong.push(format!("{} uses {name}, from {origin}", file.display()));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
