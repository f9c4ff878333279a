//! LLVM 22 is the reference for version 1.2, which DXC does not write.

use std::fs;

use dxpack::root_signature::{ComparisonFunc, Version};
use proptest::prelude::*;

use crate::common::tool::{filter, filter_to_text};
use crate::root_signature::generate::signature;
use crate::root_signature::{files_ending_in, rts0, seeded};

#[test]
#[ignore = "needs yaml2obj-22"]
fn the_goldens_are_what_yaml2obj_writes() {
    for path in files_ending_in("yaml") {
        let written = filter("yaml2obj-22", &[&fs::read(&path).unwrap()]);
        assert_eq!(written, fs::read(path.with_extension("dxil")).unwrap());
    }
}

proptest! {
    #![proptest_config(seeded(60))]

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
        prop_assume!(signature.check().is_ok());
        let ours = signature.to_version(Version::V1_2)?.to_bytes()?;
        let yaml = filter_to_text("obj2yaml-22", &signature.to_container()?);
        let lines = yaml.lines().map(|line| match line.split_once(':') {
            Some(("      Version", _)) => "      Version: 3\n".into(),
            Some(("    Size", _)) => format!("    Size: {}\n", ours.len()),
            Some(("  FileSize", _)) => String::new(),
            _ => format!("{line}\n"),
        });
        let yaml: String = lines.collect();
        prop_assert_eq!(rts0(&filter("yaml2obj-22", &[yaml.as_bytes()])), ours);
    }
}
