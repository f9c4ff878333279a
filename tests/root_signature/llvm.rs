//! LLVM 22 is the reference for version 1.2, which DXC does not write.

use std::fs;
use std::path::Path;
use std::process::Command;

use dxpack::root_signature::{ComparisonFunc, Version};
use proptest::prelude::*;

use crate::generate::{config, signature};
use crate::{files_ending_in, rts0};

fn output_of(tool: &str, input: &Path) -> Vec<u8> {
    let output = Command::new(tool).arg(input).output().expect(tool);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
#[ignore = "needs yaml2obj-22"]
fn the_goldens_are_what_yaml2obj_writes() {
    for path in files_ending_in("yaml") {
        assert_eq!(output_of("yaml2obj-22", &path), fs::read(path.with_extension("dxil")).unwrap());
    }
}

proptest! {
    #![proptest_config(config(60))]

    /// `obj2yaml` cannot read version 1.2, so its YAML for 1.1 is relabelled.
    #[test]
    #[ignore = "needs obj2yaml-22 and yaml2obj-22"]
    fn llvm_lays_out_version_1_2_alike(mut signature in signature(&[Version::V1_1])) {
        // The YAML keeps only six digits of a float, and has no name for COMPARISON_NONE.
        for sampler in &mut signature.static_samplers {
            sampler.mip_lod_bias = sampler.mip_lod_bias.round();
            (sampler.min_lod, sampler.max_lod) = (0.25, 12.5);
            if sampler.comparison_func == ComparisonFunc::None {
                sampler.comparison_func = ComparisonFunc::Never.into();
            }
        }
        prop_assume!(signature.validate().is_ok());
        let ours = signature.to_version(Version::V1_2)?.to_bytes()?;
        let file = tempfile::NamedTempFile::new()?;
        fs::write(&file, signature.to_container()?)?;
        let yaml = String::from_utf8(output_of("obj2yaml-22", file.path()))?;
        let lines = yaml.lines().map(|line| match line.split_once(':') {
            Some(("      Version", _)) => "      Version: 3\n".into(),
            Some(("    Size", _)) => format!("    Size: {}\n", ours.len()),
            Some(("  FileSize", _)) => String::new(),
            _ => format!("{line}\n"),
        });
        fs::write(&file, lines.collect::<String>())?;
        prop_assert_eq!(rts0(&output_of("yaml2obj-22", file.path())), ours);
    }
}
