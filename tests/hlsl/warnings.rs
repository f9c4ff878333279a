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

const IGNORED_INITIALIZER: &str = "float gain = 2; float main() : SV_Target { return gain; }";

#[test]
fn an_ignored_initializer_is_never_an_error() {
    assert_eq!(dxc("-T ps_6_0 -WX", IGNORED_INITIALIZER).diagnostics.len(), 1);
    dxc("-T ps_6_0 -WX", IGNORED_INITIALIZER).into_object().unwrap();
}

#[test]
#[ignore = "needs dxc-wine"]
fn dxc_raises_all_but_an_ignored_initializer() {
    let flags = "-T ps_6_0 -WX";
    let mut outputs = judge::dxc_outputs(&[(flags, SOURCE), (flags, IGNORED_INITIALIZER)]);
    outputs.remove(1).unwrap();
    let messages = outputs.remove(0).unwrap_err();
    for (line, code) in expected().filter(|(_, code)| *code != "ignored-initializer") {
        let (place, flags) = (format!(".in:{line}:"), format!("[-Werror,-W{code}]"));
        let is_it = |message: &str| message.contains(&place) && message.contains(&flags);
        assert!(messages.lines().any(is_it), "line {line}:\n{messages}");
    }
}
