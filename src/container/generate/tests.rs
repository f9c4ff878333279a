//! Any valid description is encoded so that its facts can be read back.

use proptest::prelude::*;

use crate::container::parts::{Psv, PsvElement, RuntimeData, Signature};
use crate::info::arbitrary::{module_info, seeded};
use crate::info::{
    Behavior, Entry, Resource, ResourceClass, SemanticKind, SignatureElement, TableShape,
};
use crate::{Container, ContainerBuilder, DigestKind, ModuleInfo};

fn bindings(info: &ModuleInfo) -> Vec<[u32; 3]> {
    let resources =
        ResourceClass::PART_ORDER.into_iter().flat_map(|class| info.resources_of(class));
    resources
        .map(|(_, Resource { binding, .. })| [binding.space, binding.register, binding.last()])
        .collect()
}

fn assert_rows(part: Option<Signature<'_>>, elements: &[SignatureElement]) {
    let rows = part.map(|part| part.rows).unwrap_or_default();
    assert_eq!(rows.len(), elements.iter().map(|element| element.indices.len()).sum::<usize>());
    for element in elements {
        for (register, &index) in (element.location.unwrap().register..).zip(&element.indices) {
            let facts = (
                &*element.semantic,
                index,
                Some(register),
                element.stream,
                element.register_mask(),
            );
            assert!(rows.iter().any(|row| (
                &*row.semantic,
                row.index,
                row.register,
                row.stream,
                row.mask
            ) == facts));
        }
    }
}

fn assert_elements(stored: &[PsvElement<'_>], elements: &[SignatureElement]) {
    assert_eq!(stored.len(), elements.len());
    for (stored, element) in stored.iter().zip(elements) {
        assert_eq!(
            stored.semantic,
            if element.kind == SemanticKind::Arbitrary { &element.semantic } else { "" }
        );
        assert_eq!((&*stored.indices, stored.location), (&*element.indices, element.location));
        assert_eq!(
            (stored.columns.into(), stored.stream.into()),
            (element.columns, element.stream)
        );
        assert_eq!(stored.kind, element.kind);
        assert_eq!(stored.interpolation, element.interpolation);
        assert_eq!(stored.dynamically_indexed, element.dynamically_indexed);
    }
}

fn assert_psv(psv: &Psv<'_>, info: &ModuleInfo, entry: &Entry) {
    let has = |rule| info.validator().has(rule);
    let stored = psv.bindings.iter().map(|row| [row.space, row.first_register, row.last_register]);
    assert_eq!(stored.collect::<Vec<_>>(), bindings(info));
    assert_eq!(psv.properties, info.psv().unwrap().properties);
    assert_eq!(psv.num_threads(), entry.num_threads.filter(|_| has(Behavior::PsvThreads)));
    assert_eq!(psv.entry_name, if has(Behavior::PsvEntryName) { &entry.name } else { "" });
    let waves = entry.wave_size.map_or((0, u32::MAX), |size| (size.min, size.max));
    assert_eq!((psv.min_wave_size, psv.max_wave_size), waves);
    assert_eq!(psv.stage.unwrap(), entry.stage);
    assert_elements(&psv.inputs, &entry.inputs);
    assert_elements(&psv.outputs, &entry.outputs);
    assert_elements(&psv.patch_constants, &entry.patch_constants);
    for (shape, wanted) in TableShape::of(entry.stage).zip(entry.dependencies.iter().cycle()) {
        assert_eq!(psv.dependencies.table(shape), wanted.table(shape));
    }
}

fn assert_runtime_data(data: &RuntimeData, info: &ModuleInfo) {
    let stored =
        data.resources.iter().map(|row| [row.space, row.first_register, row.last_register]);
    assert_eq!(stored.collect::<Vec<_>>(), bindings(info));
    assert_eq!(data.functions.len(), info.entries.len());
    for (function, entry) in data.functions.iter().zip(&info.entries) {
        assert_eq!((&function.name, function.stage.known()), (&entry.name, Some(entry.stage)));
        assert_eq!(function.attribute_bytes, entry.attribute_bytes);
        let node = function.details.as_ref().and_then(|details| details.node.as_ref());
        assert_eq!(
            node.map(|node| node.outputs.len()),
            entry.node.as_ref().map(|node| node.outputs.len())
        );
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_container_gives_the_facts_back(info in module_info(), bitcode: Vec<u8>) {
        let built = ContainerBuilder::new(&info, &bitcode).skip_validation().finish()?;
        let container = Container::parse(&built)?;
        prop_assert_eq!(container.digest_kind(), Some(DigestKind::Retail));
        prop_assert_eq!(container.features()?, Some(info.flags.features()));
        let program = container.program()?.unwrap();
        prop_assert_eq!((program.shader_model, &*program.bitcode), (info.shader_model, &*bitcode));
        let Some(entry) = info.entry() else {
            assert_runtime_data(&container.runtime_data()?.unwrap(), &info);
            return Ok(());
        };
        assert_rows(container.input_signature()?, &entry.inputs);
        assert_rows(container.output_signature()?, &entry.outputs);
        assert_rows(container.patch_constant_signature()?, &entry.patch_constants);
        if info.validator().has(Behavior::PsvSignatures) {
            assert_psv(&container.psv()?.unwrap(), &info, entry);
        }
    }

    #[test]
    fn json_gives_the_description_back(info in module_info()) {
        prop_assert_eq!(ModuleInfo::from_json(&info.to_json()?)?, info);
    }
}
