//! `optimize` and the computed dependencies on whole shaders. Single passes are tested as `.ll`
//! files in `tests/filetests/passes`.

mod dependencies;
mod hints;
#[cfg(feature = "hlsl")]
mod link;
pub mod machine;
mod optimize;

use std::path::Path;

/// The name and bytes of each container in a folder.
fn containers(folder: impl AsRef<Path>) -> Vec<(String, Vec<u8>)> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths = Vec::from_iter(paths.filter(|path| path.extension() == Some("dxil".as_ref())));
    paths.sort();
    paths.iter().map(|path| (path.display().to_string(), std::fs::read(path).unwrap())).collect()
}

fn chosen_containers() -> Vec<(String, Vec<u8>)> {
    containers(std::env::var_os("DXPACK_CONTAINERS").expect("DXPACK_CONTAINERS names no folder"))
}
