//! DXC 1.9.2607 judges the builder's containers, and links its libraries.

use crate::builder::{built, everything, libraries};
use crate::common::tool::{dxv, run};

#[test]
#[ignore = "needs dxv"]
fn the_validator_accepts_every_shader() {
    let shaders = everything();
    let refusals = shaders
        .iter()
        .filter_map(|(name, container)| Some(format!("{name}: {}", dxv(container).err()?)));
    let refusals: Vec<_> = refusals.collect();
    println!("{} containers", shaders.len());
    assert!(refusals.is_empty(), "{}", refusals.join("\n"));
}

#[test]
#[ignore = "needs dxc"]
fn two_libraries_link_into_a_shader() {
    for minor in [3, 6, 8] {
        let [a, b] =
            [libraries::calls(minor), libraries::scale(minor)].map(|library| built("", library).1);
        let command = format!("dxc -link a;b -T cs_6_{minor} -E main -Fo out");
        let linked = run(&command, &[("a", &a), ("b", &b)]).unwrap();
        assert_eq!(dxpack::analyze(&linked).unwrap().resources.len(), 2);
    }
}
