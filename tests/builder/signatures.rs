//! Packing and usage masks, against those that DXC declared.

use std::fs;
use std::path::Path;

use dxpack::ModuleInfo;
use dxpack::info::{ComponentType, Entry, Location, SignatureElement, ValidatorVersion};

use crate::builder::{bitcode, data, model};

fn elements(info: &mut ModuleInfo) -> impl Iterator<Item = &mut SignatureElement> {
    let lists = info
        .entries
        .iter_mut()
        .flat_map(|entry| [&mut entry.inputs, &mut entry.outputs, &mut entry.patch_constants]);
    lists.flatten()
}

/// Repacks the signatures of each `NAME.dxil`, and returns how many modules had any.
///
/// It passes over those whose name, or whose flags in `NAME.args`, ask for optimized packing.
pub fn repack(directory: &Path) -> usize {
    let (mut compared, mut differences) = (0, String::new());
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "dxil")) {
        let flags =
            fs::read_to_string(path.with_extension("args")).unwrap_or(path.display().to_string());
        let Ok(mut declared) = dxpack::analyze(&fs::read(&path).unwrap()) else { continue };
        if flags.replace('-', "_").contains("pack_optimized")
            || elements(&mut declared).count() == 0
        {
            continue;
        }
        let mut ours = declared.clone();
        elements(&mut ours).for_each(|element| element.location = None);
        let packed = ours.pack_signatures();
        if let Some(pair) =
            elements(&mut ours).zip(elements(&mut declared)).find(|pair| pair.0 != pair.1)
        {
            differences += &format!("{}: {packed:?} {pair:?}\n", path.display());
        }
        compared += 1;
    }
    assert!(differences.is_empty(), "{differences}");
    compared
}

#[test]
fn the_registers_are_those_of_dxc() {
    assert!(repack(&data("dxc")) > 50);
}

#[test]
fn raising_the_validator_version_adds_the_masks_of_dxc() {
    let mut compared = 0;
    for path in fs::read_dir(data("dxc")).unwrap().map(|entry| entry.unwrap().path()) {
        let Some(stem) = path.to_str().unwrap().strip_suffix(".v1_4.dxil") else { continue };
        let raised =
            dxpack::lower(&bitcode(&fs::read(&path).unwrap()), Some(ValidatorVersion::new(1, 9)));
        let declared = fs::read(format!("{stem}.v1_9.dxil")).unwrap();
        let [mut raised, mut declared] =
            [raised.unwrap(), declared].map(|bytes| dxpack::analyze(&bytes).unwrap());
        assert!(elements(&mut raised).eq(elements(&mut declared)), "{stem}");
        compared += elements(&mut raised).filter(|element| !element.usage.is_empty()).count();
    }
    assert!(compared > 10);
}

fn pixel_inputs(inputs: Vec<SignatureElement>) -> dxpack::Result<Vec<Option<Location>>> {
    let mut info = ModuleInfo::new(model(0), Entry::pixel("main"));
    info.entries[0].inputs = inputs;
    info.pack_signatures()?;
    Ok(elements(&mut info).map(|element| element.location).collect())
}

#[test]
fn packing_goes_around_placed_elements() {
    use dxpack::info::Interpolation::Linear;
    let float = |name, columns| SignatureElement::new(name, ComponentType::F32, columns);
    let placed = float("C", 2).at(0, 0).with_interpolation(Linear);
    let locations = pixel_inputs(vec![float("A", 3), float("B", 2), placed]).unwrap();
    assert_eq!(
        locations,
        [(1, 0), (0, 2), (0, 0)].map(|(register, column)| Some(Location { register, column }))
    );
}

#[test]
fn a_signature_that_is_too_large_names_the_element() {
    let rows = |name| SignatureElement::new(name, ComponentType::F32, 3).with_rows(17);
    let error = pixel_inputs(vec![rows("A"), rows("B")]).unwrap_err();
    assert!(error.message().starts_with("entry \"main\": input B0: its 17 by 3"), "{error}");
}

/// The first three registers are those that DXC gives. It puts the others on top of those.
#[test]
fn an_array_of_distances_shares_a_register_with_what_came_between() {
    let float = |name| SignatureElement::new(name, ComponentType::F32, 1);
    let inputs = vec![
        float("SV_ClipDistance"),
        float("A"),
        float("SV_CullDistance").with_rows(2),
        float("B"),
        float("C"),
    ];
    let locations = pixel_inputs(inputs).unwrap().into_iter().flatten();
    let locations = Vec::from_iter(locations.map(|location| (location.register, location.column)));
    assert_eq!(locations, [(0, 0), (1, 0), (0, 1), (3, 0), (3, 1)]);
}
