//! PDBs, C headers and embedded sources: what is saved as a PDB comes back, and no path escapes.
#![no_main]

use std::path::Component;

use dxpack::{Container, PartName, unwrap_container};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(bytes) = unwrap_container(bytes) else { return };
    // Bitcode with debug information is split on its way into a container.
    let built = dxpack::build(&bytes);
    let Ok(container) = Container::parse(built.as_deref().unwrap_or(&bytes)) else { return };
    for source in container.sources().unwrap_or_default() {
        let path = dxpack::debug::relative_path(&source.name);
        assert!(path.components().all(|component| matches!(component, Component::Normal(_))));
    }
    if let (Ok(Some(pdb)), None) = (container.to_pdb(), container.part(PartName::SPDB)) {
        let saved = unwrap_container(&pdb).unwrap();
        let saved = Container::parse(&saved).unwrap();
        assert!(saved.part(PartName::ILDB) == container.part(PartName::ILDB));
    }
});
