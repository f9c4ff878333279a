//! Warnings of likely mistakes. A build with `-WX` must pass wherever it passes DXC.

use super::dxc;
use crate::judge;

const SOURCE: &str = include_str!("warnings.hlsl");

/// Each line that says it has a warning, with the warning's code.
fn expected() -> impl Iterator<Item = (u32, &'static str)> {
    (1..).zip(SOURCE.lines()).filter_map(|(n, line)| Some((n, line.split_once("// warning: ")?.1)))
}

fn found(flags: &str) -> Vec<(u32, &'static str)> {
    let outputs = dxc(flags, SOURCE);
    let line = |span| outputs.sources.resolve(span).unwrap().line;
    let mut found = Vec::from_iter(outputs.diagnostics.iter().map(|it| (line(it.span), it.code)));
    found.sort_unstable();
    found
}

#[test]
fn each_is_on_its_line() {
    assert_eq!(found("-T ps_6_0"), Vec::from_iter(expected()));
}

#[test]
fn a_group_silences_its_members() {
    let left = ["ignored-initializer", "parameter-usage", "comma-in-init", "attribute-statement"];
    assert_eq!(
        found("-T ps_6_0 -Wno-all -Wno-conversion -Wno-attributes"),
        Vec::from_iter(expected().filter(|(_, code)| left.contains(code)))
    );
}

#[test]
#[ignore = "needs dxc-wine"]
fn dxc_has_each_of_them() {
    // An error at the end makes it show its messages.
    let source = format!("{SOURCE}[numthreads(1, 1, 1)] void other() {{ missing; }}");
    let messages = judge::dxc_outputs(&[("-T ps_6_0", source)]).remove(0).unwrap_err();
    for (line, code) in expected() {
        let ending = match code {
            "ignored-initializer" => "will be ignored".into(),
            _ => format!("[-W{code}]"),
        };
        let is_it = |message: &str| {
            message.contains(&format!(".in:{line}:")) && message.trim_end().ends_with(&ending)
        };
        assert!(messages.lines().any(is_it), "line {line}:\n{messages}");
    }
}
