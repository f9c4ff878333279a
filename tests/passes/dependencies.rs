//! From code alone, `lower` finds the dependencies that DXC declared.

use dxpack::PartName;
use dxpack::ir::Module;

use crate::common::{bitcode, data, parse};

/// Gives how many shaders declare dependencies, and the names of those where ours differ.
fn compare(containers: Vec<(String, Vec<u8>)>) -> (usize, Vec<String>) {
    let (mut compared, mut different) = (0, Vec::new());
    for (name, container) in containers {
        if parse(&container).part(PartName::PSV0).is_none() {
            continue;
        }
        let text = Module::parse(&bitcode(&container)).unwrap().to_text().unwrap();
        let (declarations, rest): (Vec<_>, Vec<_>) =
            text.lines().partition(|line| line.starts_with("!dx.viewIdState"));
        if declarations.is_empty() {
            continue;
        }
        let dependencies =
            |input: &[u8]| dxpack::analyze(input).unwrap().entries.remove(0).dependencies;
        let lowered = dxpack::lower(rest.join("\n").as_bytes(), None);
        compared += 1;
        if lowered.map(|lowered| dependencies(&lowered)) != Ok(dependencies(&container)) {
            different.push(name);
        }
    }
    (compared, different)
}

#[test]
fn they_are_those_of_dxc() {
    let (compared, different) = compare(crate::passes::containers(data("dxc")));
    assert!(compared > 30, "{compared}");
    assert_eq!(different, [""; 0]);
}

mod dxc {
    #[test]
    #[ignore = "needs a folder of DXC's containers in DXPACK_CONTAINERS"]
    fn they_are_those_of_dxc() {
        let (compared, different) = super::compare(crate::passes::chosen_containers());
        assert!(different.is_empty(), "{different:#?}\n{} of {compared} differ", different.len());
        println!("{compared} shaders");
    }
}
