//! Agreement with DXC's reflection, read and written.
//!
//! `DXPACK_CONTAINERS` may name more folders of containers, such as DXC's own test shaders.

use dxpack::info::ValidatorVersion;
use dxpack::reflect::Source;
use dxpack::{ContainerBuilder, ModuleInfo, PartName};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::reflect::*;

pub fn dxa(container: &[u8]) -> Result<String, String> {
    let dump = tool::run("dxa -dumpreflection in", &[("in", container)])?;
    Ok(String::from_utf8_lossy(&dump).into_owned())
}

fn containers() -> Vec<(String, Vec<u8>)> {
    let more = std::env::var_os("DXPACK_CONTAINERS");
    let all = match &more {
        Some(folders) => std::env::split_paths(folders).flat_map(|path| files_in(&path)).collect(),
        None => [files_in(&data("dxc")), files_in(&sample_path("")), shipped()].concat(),
    };
    all.into_iter().filter(|(_, bytes)| parse(bytes).part(PartName::DXIL).is_some()).collect()
}

/// Runs a comparison on each container, and lists all that fail.
fn on_all(compare: impl Fn(&[u8]) -> Result<Option<usize>, String>) {
    let (mut same, mut fields, mut skipped, mut failures) = (0, 0, 0, Vec::new());
    for (name, bytes) in containers() {
        match compare(&bytes) {
            Ok(Some(count)) => (same, fields) = (same + 1, fields + count),
            Ok(None) => skipped += 1,
            Err(difference) => failures.push(format!("{name}: {difference}")),
        }
    }
    println!("{same} agree, in {fields} fields; {} differ; {skipped} skipped", failures.len());
    assert!(same > 0 && failures.is_empty(), "{}", failures.join("\n"));
}

fn is_before_usage_masks(container: &[u8]) -> bool {
    let validator = dxpack::analyze(container).unwrap().validator();
    validator != ValidatorVersion::UNVALIDATED && validator < ValidatorVersion::new(1, 5)
}

#[test]
#[ignore = "needs dxa"]
fn every_field_is_what_dxa_dumps() {
    on_all(|container| {
        // DXC does not look for names in ILDB.
        let container = parse(container).edit().without(&[PartName::ILDB]).finish().unwrap();
        let reflection = dxpack::reflect(&container).map_err(|error| error.to_string())?;
        // Before validator 1.5 DXC takes an element's ID for its row, and skips the patch constants.
        // From then until shader model 6.5 it takes every variable in a DXIL part to be unused.
        let shader_model = parse(&container).program().unwrap().unwrap().shader_model;
        let ignored: &[_] = match reflection.source {
            Source::Dxil if is_before_usage_masks(&container) => &["ReadWriteMask"],
            Source::Dxil if shader_model.minor() < 5 => &["uFlags: 0", "uFlags: (D3D_SVF_USED)"],
            _ => &[],
        };
        match dxa(&container) {
            Ok(dump) if dump.contains("ID3D12") => {
                dump::compare(&reflection, &dump, ignored).map(Some)
            }
            _ => Ok(None),
        }
    });
}

/// ILDB is the module that DXC split, with its debug information.
#[test]
#[ignore = "needs dxa and dxv"]
fn splitting_gives_what_dxc_split_off() {
    on_all(|container| {
        let Some(whole) = parse(container).debug_program().unwrap() else { return Ok(None) };
        // DXC may have been told not to validate, or to keep the names in the DXIL part.
        let keeps_names = dxpack::analyze(container).is_ok_and(|info| {
            !info.is_library() && info.resources.iter().any(|resource| !resource.name.is_empty())
        });
        if keeps_names || tool::dxv(container).is_err() {
            return Ok(None);
        }
        let builder = ContainerBuilder::from_bitcode(&whole.bitcode).unwrap();
        let ours = builder.reflection().finish().map_err(|error| error.to_string())?;
        if write::listing(&ours, PartName::DXIL) != write::listing(container, PartName::DXIL) {
            return Err("the code differs".into());
        }
        let theirs = dxpack::reflect(container).unwrap();
        match dxa(&ours) {
            Ok(dump) if theirs.source == Source::Stat => {
                dump::compare(&theirs, &dump, &[]).map(Some)
            }
            _ => Ok(Some(0)),
        }
    });
}

#[test]
#[ignore = "needs dxa"]
fn dxa_reads_what_is_written_as_we_do() {
    let mut runner = TestRunner::new(seeded(1));
    for _ in 0..200 {
        let mut info = layouts::shaders().new_tree(&mut runner).unwrap().current();
        // The dump has a line for each field.
        info = ModuleInfo::from_json(&info.to_json().unwrap().replace("\\n\"", "\"")).unwrap();
        let container = write::described(&info).unwrap();
        let compared =
            dump::compare(&dxpack::reflect(&container).unwrap(), &dxa(&container).unwrap(), &[]);
        assert!(compared.unwrap() > 80);
    }
}

#[test]
#[ignore = "is slow on many shaders"]
fn the_structs_of_all_shaders_compile() {
    let whole = containers().into_iter().filter_map(|(name, bytes)| {
        let reflection = dxpack::reflect(&bytes).ok().filter(|reflection| !reflection.stripped)?;
        reflection.buffers().next()?;
        reflection.to_rust().inspect_err(|error| println!("{name}: {error}")).ok()
    });
    let modules =
        Vec::from_iter(whole.enumerate().map(|(nth, source)| (format!("m{nth}"), source)));
    println!("{} files", modules.len());
    rust::compile_and_run(&modules, "");
}

/// Hull shaders and libraries name more functions than an entry, and DXC looks each one up.
#[test]
#[ignore = "needs dxa and dxv"]
fn every_stage_can_be_described() {
    on_all(|container| {
        let mut info = dxpack::analyze(container).map_err(|error| error.to_string())?;
        for (nth, resource) in
            info.resources.iter_mut().enumerate().filter(|(_, resource)| resource.name.is_empty())
        {
            resource.name = format!("resource{nth}");
        }
        let code = bitcode(container);
        let Ok(plain) = ContainerBuilder::new(&info, &code).skip_validation().finish() else {
            return Ok(None);
        };
        let ours = ContainerBuilder::new(&info, &code)
            .skip_validation()
            .reflection()
            .finish()
            .map_err(|error| error.to_string())?;
        assert_eq!(tool::dxv(&ours).is_ok(), tool::dxv(&plain).is_ok());
        dump::compare(&dxpack::reflect(&ours).unwrap(), &dxa(&ours)?, &[]).map(Some)
    });
}
