//! Microsoft's readers of debug information, and DXC's own output beside ours.

use super::listing::Listing;
use super::{TOUR_VARIABLES, compiled, dxc, names, source};
use crate::common::parse;
use crate::judge;

/// The values of the lines that start with a label.
fn values<'a>(report: &'a str, label: &str) -> Vec<&'a str> {
    report.lines().filter_map(|line| line.strip_prefix(label)?.strip_prefix(' ')).collect()
}

/// `dxc-wine` is given one file.
fn tour_in_one_file() -> String {
    source("tour.hlsl").replace("#include \"light.hlsli\"", &source("light.hlsli"))
}

#[test]
#[ignore = "needs pdb-wine"]
fn pdb_utils_gives_back_the_sources_the_flags_and_the_name() {
    let cases = ["-Zi -Qembed_debug", "-Zi", "-Zi -Zss", "-Zs", "-Zs -Zss", "-Zs -Fd mine.pdb"];
    let made = cases.map(|flags| {
        let flags = format!("-Tcs_6_0 -E main -DSCALE=3 -D OTHER -HV 2021 -O3 {flags}");
        let outputs = dxc(&flags, &source("tour.hlsl"));
        (outputs.pdb.clone().unwrap(), outputs.into_object().unwrap())
    });
    let mut files = Vec::from_iter(made.iter().map(|(pdb, _)| pdb.bytes.as_slice()));
    files[0] = &made[0].1;
    for ((report, flags), (pdb, object)) in
        judge::pdb_reports(&[], &files).iter().zip(cases).zip(&made)
    {
        let hash = parse(object).part(dxpack::PartName::HASH).map(hex::encode).unwrap();
        let texts = ["tour.hlsl", "light.hlsli"].map(|name| hex::encode(source(name) + "\0"));
        let given = values(report, "flag").join(" ");
        assert!(given.starts_with(&format!("-HV 2021 -O3 {}", flags.replace(" -Fd mine.pdb", ""))));
        assert_eq!(values(report, "name"), [&pdb.name]);
        assert_eq!(values(report, "hash"), [hash]);
        assert_eq!(
            (values(report, "profile"), values(report, "entry")),
            (vec!["cs_6_0"], vec!["main"])
        );
        assert_eq!(values(report, "define"), ["SCALE=3", "OTHER"]);
        assert_eq!(values(report, "text"), texts);
        assert!(values(report, "main")[0].ends_with("main.hlsl"));
        assert_eq!(values(report, "full"), [if flags.contains("-Zi") { "1" } else { "0" }]);
    }
}

#[test]
#[ignore = "needs dxv-wine"]
fn the_validator_accepts_the_container_and_the_code_of_its_debug_module() {
    let mut containers = Vec::new();
    for flags in ["-Od", "-O3", "-validator-version 1.4"] {
        let container = compiled(&format!("-T cs_6_0 -Zi {flags}"), &source("tour.hlsl"));
        let rebuilt = dxpack::build(&parse(&container).debug_program().unwrap().unwrap().bitcode);
        containers
            .extend([(flags.into(), container), (format!("{flags}, ILDB"), rebuilt.unwrap())]);
    }
    judge::assert_valid(&containers);
}

#[test]
#[ignore = "needs dxc-wine and pdb-wine"]
fn pix_sees_the_calls_and_the_variables_that_it_sees_in_dxcs_shader() {
    let flags = "-T cs_6_0 -Od -Zi -Qembed_debug";
    let text = tour_in_one_file();
    let theirs = judge::dxc_outputs(&[(flags, &text)]).remove(0).unwrap();
    let ours = compiled(flags, &text);
    let [our_listing, their_listing] = [&ours, &theirs].map(|it| Listing::of(it));
    // DXC lists a static again in each function that uses it, and names a template's arguments.
    let plain = |name: &String| {
        let name = name.replace("shade.global", "main.global");
        name.replace("<float>", "").replace("<unsigned int>", "")
    };
    assert_eq!(names(TOUR_VARIABLES), their_listing.variables().iter().map(plain).collect());
    assert!(our_listing.lines().is_superset(&their_listing.lines()));

    let library = compiled("-T lib_6_3 -Od -Zi", &source("rays.hlsl"));
    let reports = judge::pdb_reports(&["--step"], &[&ours, &theirs, &library]);
    let stops = |report: &str, statement: &str| {
        let line = text.lines().position(|line| line.contains(statement)).unwrap() + 1;
        let stop = values(report, &format!("line {line}")).pop().unwrap();
        let (place, variables) = stop.split_once(':').unwrap();
        let variables = variables.split_terminator(';').filter_map(|it| it.rsplit(' ').next());
        (place.to_owned(), names(&Vec::from_iter(variables).join(" ")))
    };
    for statement in ["sum += doubled", "sum.y -= small", "direction.y * steps", "partial[id.x] ="]
    {
        assert_eq!(stops(&reports[0], statement), stops(&reports[1], statement), "{statement}");
    }
    assert!(
        reports[2].contains("in hit:") && reports[2].contains("float third;"),
        "{}",
        reports[2]
    );
}

#[test]
#[cfg(feature = "compile")]
#[ignore = "needs pdb-wine"]
fn spirv_without_lines_passes_llvms_verifier() {
    use dxpack::compile::{Options, Source, compile};
    let spirv = std::fs::read(super::path("sum-without-lines.spv")).unwrap();
    let container = compile(Source::SpirV(&spirv), &Options::new().with_debug_info()).unwrap();
    judge::pdb_reports(&["--step"], &[&container]);
    assert_eq!(values(&judge::pdb_reports(&[], &[&container])[0], "entry"), ["main"]);
}

#[test]
#[cfg(feature = "compile")]
#[ignore = "needs dxv-wine and pdb-wine"]
fn the_other_languages_are_read_as_hlsl_is() {
    let containers = super::languages::containers().into_iter();
    let containers =
        Vec::from_iter(containers.map(|(name, [_, debugged])| (name.into(), debugged)));
    judge::assert_valid(&containers);
    let files = Vec::from_iter(containers.iter().map(|(_, bytes)| bytes.as_slice()));
    for (report, (name, _)) in judge::pdb_reports(&[], &files).iter().zip(&containers) {
        assert_eq!(values(report, "text"), [hex::encode(source(name) + "\0")]);
    }
    for report in judge::pdb_reports(&["--step"], &files) {
        let stop = values(&report, "line 7").pop().unwrap();
        assert!(stop.starts_with("depth 2 in weigh:") && stop.contains("float2 sum;"), "{stop}");
    }
}
