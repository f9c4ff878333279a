//! Shader Model 6, from each place that can hold its reflection.

use dxpack::PartName;
use dxpack::info::{DataType, Features, ShaderStage};
use dxpack::reflect::{BoundResource, Source};

use crate::reflect::*;

#[test]
fn every_field_is_what_direct3d_reports() {
    for name in SAMPLES {
        let reflection = reflected(&format!("{name}.dxil"));
        let dump = String::from_utf8(sample(&format!("{name}.txt"))).unwrap();
        let fields =
            dump::compare(&reflection, &dump, &[]).unwrap_or_else(|at| panic!("{name}: {at}"));
        assert!(fields > 150 && !reflection.stripped && reflection.source == Source::Stat);
    }
}

#[test]
fn a_separate_file_and_a_bare_part_give_the_same() {
    for name in ["ps_material", "lib_tracing"] {
        let whole = reflected(&format!("{name}.dxil"));
        assert_eq!(reflected(&format!("{name}.refl")).shaders, whole.shaders, "{name}");
    }
    let container = sample("ps_material.dxil");
    let part = parse(&container).part(PartName::STAT).unwrap();
    assert_eq!(dxpack::reflect(part), dxpack::reflect(&container));
}

/// Neither of these states which variables are used, so the code has to tell.
#[test]
fn a_program_that_kept_its_names_needs_no_stat() {
    let wanted = only_shader(&sample("ps_material.dxil"));
    for name in ["ps_material.kept.dxil", "ps_material.v1_4.dxil"] {
        for file in [bitcode(&sample(name)), sample(name)] {
            let reflection = dxpack::reflect(&file).unwrap();
            assert_eq!((reflection.source, reflection.stripped), (Source::Dxil, false));
            assert_eq!(reflection.shaders[0].buffers, wanted.buffers, "{name}");
            assert_eq!(reflection.shaders[0].resources, wanted.resources, "{name}");
        }
    }
}

#[test]
fn a_stripped_shader_gives_its_bindings_and_says_so() {
    let (whole, stripped) = (reflected("ps_material.dxil"), reflected("ps_material.stripped.dxil"));
    let nameless = |resource: &BoundResource| {
        let mut resource = resource.clone();
        resource.name.clear();
        resource
    };
    let wanted = Vec::from_iter(whole.shaders[0].resources.iter().map(nameless));
    assert_eq!(stripped.shaders[0].resources, wanted);
    assert!(stripped.stripped);
    assert_says(&stripped, "The names were stripped");
    assert_refused(stripped.to_rust(), "its layout was stripped");
}

#[test]
fn a_stripped_library_keeps_its_functions_and_names() {
    let (whole, stripped) = (reflected("lib_tracing.dxil"), reflected("lib_tracing.stripped.dxil"));
    assert!(stripped.stripped && stripped.library);
    let bindings = |library: &Reflection| {
        let functions = library.shaders.iter().cloned();
        Vec::from_iter(
            functions.map(|function| (function.name, function.stage, function.resources)),
        )
    };
    assert_eq!(bindings(&stripped), bindings(&whole));
    // Without RDAT the code tells what each function uses.
    let from_code = dxpack::reflect(&bitcode(&sample("lib_tracing.dxil"))).unwrap();
    assert_eq!(bindings(&from_code), bindings(&whole));
}

#[test]
fn debug_information_has_the_names_too() {
    let shader = only_shader(&golden("cs_rootsig_embedded_debug"));
    assert!(shader.buffer("Job").is_some());
}

#[test]
fn threads_and_features_are_those_of_the_source() {
    let shader = only_shader(&sample("cs_structures.dxil"));
    assert_eq!((shader.stage, shader.num_threads), (ShaderStage::Compute, Some([16, 2, 2])));
    assert_eq!(shader.features, Features::DOUBLES | Features::INT64_OPS | Features::NATIVE_16_BIT);
    assert!(only_shader(&sample("ps_corners.dxil")).sample_frequency);
}

#[test]
fn what_direct3d_loses_is_kept() {
    let shader = only_shader(&sample("ps_corners.dxil"));
    let corners = shader.buffer("Corners").unwrap();
    let packed = &corners.variable("packed").unwrap().ty;
    assert_eq!((&*packed.type_name, packed.declared_name.as_deref()), ("ene", Some("scene")));
    let high = corners.variable("flags").unwrap().ty.members[0].member("high").unwrap();
    assert_eq!((high.offset, high.columns), (3, 20));

    let odd = only_shader(&sample("vs_skinning.dxil")).buffer("Odd").unwrap().clone();
    assert_eq!(odd.variable("e").unwrap().ty.dimensions, [2, 3]);
    let DataType::Struct(layout) = odd.data_type().unwrap() else { panic!() };
    let DataType::Array(array) = &layout.members[4].ty else { panic!() };
    assert_eq!((array.length, array.stride), (2, 96));
}

/// The layout that the builder computes is the one that DXC computed.
#[test]
fn the_rules_of_packing_give_dxcs_layouts() {
    use dxpack::info::Packing;
    use dxpack::reflect::BufferKind;
    let mut compared = 0;
    for name in ["cs_structures.dxil", "lib_tracing.dxil", "vs_skinning.dxil"] {
        for buffer in reflected(name).buffers() {
            let is_structured = buffer.kind == BufferKind::Structured;
            let packing = if is_structured { Packing::Structured } else { Packing::ConstantBuffer };
            let layout = buffer.data_type().unwrap();
            assert_eq!(
                leaves(&layout.packed(packing).unwrap()),
                leaves(&layout),
                "{}",
                buffer.name
            );
            compared += 1;
        }
    }
    assert_eq!(compared, 11);
}

/// The offset of each scalar, vector and matrix.
fn leaves(ty: &DataType) -> Vec<u32> {
    let shifted = |ty, start| leaves(ty).into_iter().map(move |offset| start + offset);
    match ty {
        DataType::Array(array) => {
            (0..array.length).flat_map(|nth| shifted(&array.element, nth * array.stride)).collect()
        }
        DataType::Struct(structure) => {
            structure.members.iter().flat_map(|member| shifted(&member.ty, member.offset)).collect()
        }
        _ => vec![0],
    }
}
