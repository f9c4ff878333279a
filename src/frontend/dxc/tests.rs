use super::flags::Flag;
use super::warnings::Warnings;
use super::{Action, Arguments, split_response_file};
use crate::frontend::hlsl::Optimization;
use crate::{Diagnostic, Severity};

fn parse(line: &str) -> crate::Result<Arguments> {
    Arguments::parse(line.split(' '))
}

#[test]
fn a_flag_is_the_same_in_every_spelling() {
    for line in
        ["-T ps_6_0 -E go -Fo out", "/Tps_6_0 /Ego /Foout", "-Tvs_6_0 -Tps_6_0 /E go -Fo a -Fo out"]
    {
        let arguments = parse(line).unwrap();
        assert_eq!(arguments.options.entry.as_deref(), Some("go"), "{line}");
        assert_eq!(arguments.options.stage, Some(crate::info::ShaderStage::Pixel), "{line}");
        assert_eq!(arguments.value(Flag::ObjectFile), Some("out"), "{line}");
    }
    assert_eq!(parse("-T ps_6_0 -Od /O3").unwrap().options.optimization, Optimization::Full);
    assert_eq!(parse("-T ps_6_0 /O3 -O0").unwrap().options.optimization, Optimization::ByDriver);
    assert!(parse("-T ps_6_0 -WX").unwrap().warnings.switches.is_empty());
}

#[test]
fn an_absolute_path_is_told_from_a_flag() {
    for path in
        ["/Data/a.fx", "/Engine/a.usf", "/Images/a.hlsl", "/Foo/a.HLSL", "/tmp/a", "/Work/a.hlsl"]
    {
        let arguments =
            parse(&format!("-T ps_6_0 /Iinc/sub /DDIR=a/b /Fo/tmp/out {path}")).unwrap();
        assert_eq!(arguments.input(), Some(path.as_ref()));
        assert_eq!(arguments.value(Flag::IncludeDir), Some("inc/sub"));
        assert_eq!(arguments.value(Flag::Define), Some("DIR=a/b"));
        assert_eq!(arguments.value(Flag::ObjectFile), Some("/tmp/out"));
    }
}

#[test]
fn wrong_usage_is_named() {
    for (line, cause) in [
        ("a.hlsl", "-T is missing"),
        ("-T", "-T needs a value"),
        ("-T ms_6_0", "no profile"),
        ("-T ps_6_0 -spirv", "-spirv is not supported"),
        ("-T ps_6_0 -fvk-b-shift 1 0", "not supported"),
        ("-T ps_6_0 -Qstrip", "unknown flag -Qstrip"),
        ("-T ps_6_0 a.hlsl b.hlsl", "both a.hlsl and b.hlsl"),
        ("-T ps_6_0 -Zpr -Zpc", "cannot be given together"),
        ("-T ps_6_0 -enable-16bit-types", "needs shader model 6.2"),
        ("-T ps_6_0 -HV 2020", "-HV takes 2016, "),
        ("-T ps_6_0 -Fd a.pdb", "-Fd needs -Zi"),
        ("-T ps_6_0 -exports f", "need a lib profile"),
    ] {
        let error = parse(line).unwrap_err().to_string();
        assert!(error.contains(cause), "{line}: {error}");
    }
    parse("-T ps_6_0 -Qstrip -Qunused-arguments -opt-select a b -nologo").unwrap();
}

#[test]
fn the_flags_choose_the_action() {
    for (line, action) in [
        ("-T ps_6_0 -MD -Fo a", Action::Compile),
        ("-T ps_6_0 -MF a.d", Action::ListDependencies),
        ("-T ps_6_0 -M -Fo a", Action::ListDependencies),
        ("-dumpbin a", Action::LoadBinary),
        ("/?", Action::ShowHelp),
        ("--version", Action::ShowVersion),
    ] {
        assert_eq!(parse(line).unwrap().action(), action, "{line}");
    }
    for line in ["-P out.i a.hlsl", "a.hlsl -P out.i", "-P a.hlsl -Fi out.i"] {
        let arguments = parse(line).unwrap();
        assert_eq!(arguments.input(), Some("a.hlsl".as_ref()), "{line}");
        assert_eq!(arguments.value(Flag::PreprocessedFile), Some("out.i"), "{line}");
    }
}

#[test]
fn the_last_switch_for_a_warning_decides() {
    let severity = |line: &str| {
        let Arguments { warnings, .. }: Arguments = parse(&format!("-T ps_6_0 {line}")).unwrap();
        let mut diagnostics = vec![Diagnostic::warning("literal-conversion", "")];
        Warnings::apply(&warnings, &mut diagnostics);
        diagnostics.first().map(|diagnostic| diagnostic.severity)
    };
    for line in ["-Wall", "-Wno-other", "-Wno-conversion -Wconversion", "-WX -Wno-error=conversion"]
    {
        assert_eq!(severity(line), Some(Severity::Warning), "{line}");
    }
    for line in ["-WX", "-Werror", "-Werror=literal-conversion"] {
        assert_eq!(severity(line), Some(Severity::Error), "{line}");
    }
    for line in ["-Wno-conversion -WX", "-no-warnings -WX", "-Wno-everything"] {
        assert_eq!(severity(line), None, "{line}");
    }
}

#[test]
fn a_response_file_is_split_as_on_windows() {
    let text = concat!(r#"-I "C:\my dir\\" -DNAME=\"a\" a\b.hlsl"#, "\r\n# -Od\r\n\t-Zi \"\"");
    assert_eq!(
        split_response_file(text),
        ["-I", r"C:\my dir\", r#"-DNAME="a""#, r"a\b.hlsl", "-Zi", ""]
    );
}
