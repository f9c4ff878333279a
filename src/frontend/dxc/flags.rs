//! DXC's flags: how each is spelled, and how it takes its value.

use std::fmt::Write;

/// Where a flag's value is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// It has none.
    Bare,
    /// In the same word.
    Joined,
    /// In the next word.
    Separate,
    /// In the same word, or else the next.
    Either,
    /// In the next two words.
    Pair,
}

/// What dxpack does with a flag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Known(Flag),
    /// It tunes DXC's insides or its messages, and a shader means the same without it.
    Ignored,
    /// It asks for what dxpack cannot make.
    Unsupported,
}

/// Spellings are separated by spaces. Each follows a `-` or a `/`.
struct Row {
    flag: Flag,
    spellings: &'static str,
    form: Form,
    value: &'static str,
    help: &'static str,
}

macro_rules! flags {
    ($($group:literal { $($flag:ident: $spellings:literal $form:ident $value:literal $help:literal,)+ })+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Flag {
            $($($flag,)+)+
        }

        static GROUPS: &[(&str, &[Row])] = &[$(($group, &[$(Row {
            flag: Flag::$flag,
            spellings: $spellings,
            form: Form::$form,
            value: $value,
            help: $help,
        },)+]),)+];
    };
}

flags! {
    "Target" {
        Profile: "T" Either "PROFILE" "The stage and shader model, such as ps_6_6, lib_6_3 or rootsig_1_1",
        Entry: "E" Either "NAME" "The entry point [default: main]",
        Version: "HV" Separate "YEAR" "The language: 2016, 2017, 2018, 2021 or 202x [default: 2021]",
        Validator: "validator-version" Separate "1.N" "The validator to make it for [default: 1.9]",
        Native16Bit: "enable-16bit-types" Bare "" "Make half and the 16-bit integers 16 bits wide",
    }
    "Preprocessor" {
        Define: "D" Either "NAME[=VALUE]" "Define a macro",
        IncludeDir: "I" Either "DIR" "Look for includes here too",
        LegacyMacros: "flegacy-macro-expansion" Bare "" "Expand the operands of ## before pasting, as FXC does",
        IgnoreLines: "ignore-line-directives" Bare "" "Ignore #line",
        ShowIncludes: "H Vi" Bare "" "Print each included file",
        Preprocess: "P Po" Bare "" "Only preprocess, to the file of -Fi or to NAME.i",
        ListDependencies: "M" Bare "" "Only print the files that the source depends on",
        WriteDependencies: "MD" Bare "" "Write them to NAME.d too",
    }
    "Code" {
        Optimize: "O1 O2 O3" Bare "" "Optimise [default]",
        SkipOptimization: "O0" Bare "" "Do only what DXIL requires",
        DisableOptimization: "Od" Bare "" "The same, and ask the driver not to optimise either",
        SkipValidation: "Vd" Bare "" "Neither validate nor sign",
        RowMajor: "Zpr" Bare "" "Store matrices by rows",
        ColumnMajor: "Zpc" Bare "" "Store matrices by columns [default]",
        Strict: "Ges" Bare "" "Refuse deprecated syntax",
        Compatible: "Gec" Bare "" "Accept Direct3D 9's syntax",
        Precise: "Gis" Bare "" "Keep to IEEE 754",
        PreciseOutput: "precise-output" Separate "SEMANTIC" "Compute this output precisely",
        AvoidBranches: "Gfa" Bare "" "Hint that branches are to be flattened",
        PreferBranches: "Gfp" Bare "" "Hint that branches are to be kept",
        Denormals: "denorm" Either "MODE" "What becomes of denormal floats: any, preserve or ftz",
    }
    "Interface" {
        AllResourcesBound: "all-resources-bound all_resources_bound" Bare "" "Promise that every resource is bound",
        MayAlias: "res-may-alias res_may_alias" Bare "" "Assume that resources may alias",
        PackOptimized: "pack-optimized pack_optimized" Bare "" "Pack signatures tightly",
        PackStable: "pack-prefix-stable pack_prefix_stable" Bare "" "Pack signatures in order [default]",
        ReserveRegisters: "flegacy-resource-reservation" Bare "" "Keep the stated registers of unused resources free",
        UnusedResources: "fhlsl-unused-resource-bindings=" Joined "MODE" "What becomes of unused resources: strip, reserve-all or keep-all",
        BindingSpace: "auto-binding-space" Separate "N" "The space of resources that state none",
        BindingTableMacro: "binding-table-define" Separate "NAME" "Take the registers that the source leaves open from this macro's table",
        BindingTableFile: "import-binding-table" Either "FILE" "Take them from this file",
        RootSignatureMacro: "rootsig-define" Separate "NAME" "Take the root signature from this macro",
        RootSignatureVersion: "force-rootsig-ver force_rootsig_ver" Either "PROFILE" "Its version: rootsig_1_0 or rootsig_1_1",
    }
    "Libraries" {
        Link: "link" Bare "" "Link the libraries that the input lists, with ; between them",
        Exports: "exports" Separate "LIST" "What a library exports",
        ExportShadersOnly: "export-shaders-only" Bare "" "Export no plain functions",
        DefaultLinkage: "default-linkage" Separate "KIND" "Of functions that state none: internal or external",
        PayloadQualifiers: "enable-payload-qualifiers" Bare "" "Keep payload access qualifiers",
        NoPayloadQualifiers: "disable-payload-qualifiers" Bare "" "Drop them",
    }
    "Messages" {
        WarningsAreErrors: "WX" Bare "" "Fail on a warning",
        NoWarnings: "no-warnings" Bare "" "Print no warnings",
        Warning: "W" Joined "WARNING" "As in -Wno-conversion, -Werror or -Werror=conversion",
        MessageFormat: "-message-format" Either "FORMAT" "Print them as text, or as json",
        Check: "-check" Bare "" "Only look for errors, and write nothing",
    }
    "Container" {
        Debug: "Zi" Bare "" "Make debug information",
        SourceOnly: "Zs" Bare "" "Make a PDB of only the sources and the flags",
        EmbedDebug: "Qembed_debug" Bare "" "Keep it in the container",
        PdbInPrivate: "Qpdb_in_private" Bare "" "Store the PDB as private data",
        HashSource: "Zss" Bare "" "Let the hash cover the source",
        HashBinary: "Zsb" Bare "" "Let the hash cover the code alone, and store a PDB's name",
        StripDebug: "Qstrip_debug" Bare "" "Leave out the debug information",
        StripReflection: "Qstrip_reflect" Bare "" "Leave out the reflection",
        KeepReflection: "Qkeep_reflect_in_dxil" Bare "" "Keep the reflection even so",
        StripPrivate: "Qstrip_priv" Bare "" "Leave out the private data",
        StripRootSignature: "Qstrip_rootsignature" Bare "" "Leave out the root signature",
        SetRootSignature: "setrootsignature" Either "FILE" "Store the root signature of this container",
        VerifyRootSignature: "verifyrootsignature" Either "FILE" "Check the shader against it",
        ExtractRootSignature: "extractrootsignature" Bare "" "Write only the root signature to -Fo",
        SetPrivate: "setprivate" Either "FILE" "Store this file as private data",
        LoadBinary: "dumpbin" Bare "" "Read a container in place of a source",
    }
    "Outputs" {
        ObjectFile: "Fo" Either "FILE" "The container",
        HeaderFile: "Fh" Either "FILE" "The container as a C array",
        VariableName: "Vn" Either "NAME" "That array's name [default: g_ENTRY]",
        ListingFile: "Fc" Either "FILE" "The listing [default: standard output, if nothing else is written]",
        MessageFile: "Fe" Either "FILE" "The errors and warnings",
        PdbFile: "Fd" Either "PATH" "The PDB, or its directory if the path ends in a slash",
        ReflectionFile: "Fre" Separate "FILE" "The reflection",
        RootSignatureFile: "Frs" Separate "FILE" "The root signature",
        HashFile: "Fsh" Separate "FILE" "The shader's hash",
        PreprocessedFile: "Fi" Either "FILE" "The output of -P",
        DependencyFile: "MF" Either "FILE" "The dependencies, for Make or Ninja",
        PrivateFile: "getprivate" Either "FILE" "The private data",
        Encoding: "encoding" Separate "utf8" "The encoding of text outputs",
        Force: "-force" Bare "" "Let an output replace a file of another kind",
    }
    "Other" {
        Help: "help -help -help-hidden ?" Bare "" "Print this",
        ShowVersion: "-version" Bare "" "Print the version",
        IgnoreUnknown: "Qunused-arguments" Bare "" "Pass over flags that DXC does not know either",
    }
}

const IGNORED: &[(&str, Form)] = &[
    (
        "nologo Cc Ni No Lx v verbose -all-warnings fdiagnostics-color fdiagnostics-show-option \
         fno-diagnostics-show-option Qsource_in_debug_module Qstrip_reflect_from_dxil \
         no-legacy-cbuf-layout not_use_legacy_cbuf_load enable-lifetime-markers \
         disable-lifetime-markers force-zero-store-lifetimes preserve-intermediate-values \
         fdisable-loc-tracking fnew-inlining-behavior disable-exception-handling ignore-opt-semdefs \
         ffinite-math-only fno-finite-math-only funsafe-math-optimizations fassociative-math \
         fno-honor-nans fno-honor-infinities ftime-report",
        Form::Bare,
    ),
    (
        "fdiagnostics-color= fdiagnostics-format= fdiagnostics-show-category= ferror-limit= \
         fconstexpr-depth= fconstexpr-steps= fconstexpr-backtrace-limit= ftime-trace-granularity=",
        Form::Joined,
    ),
    (
        "opt-enable opt-disable memdep-block-scan-limit ignore-semdef override-semdef",
        Form::Separate,
    ),
    ("opt-select", Form::Pair),
];

const UNSUPPORTED: &[(&str, Form)] = &[
    (
        "spirv metal fcgl ast-dump ast-dump-implicit Odump recompile skip-serialization \
         print-before-all print-after-all",
        Form::Bare,
    ),
    ("fvk- fspv- vkbr Oconfig= verify ftime-trace", Form::Joined),
    ("print-before print-after external external-fn", Form::Separate),
];

/// The flag with the longest spelling that `word` can be, and the rest of the word.
pub(super) fn find(word: &str) -> Option<(Meaning, Form, &str)> {
    let rows = GROUPS.iter().flat_map(|(_, rows)| *rows);
    let known = rows.map(|row| (Meaning::Known(row.flag), row.spellings, row.form));
    let others = [(Meaning::Ignored, IGNORED), (Meaning::Unsupported, UNSUPPORTED)].into_iter();
    let others = others.flat_map(|(meaning, rows)| {
        rows.iter().map(move |&(spellings, form)| (meaning, spellings, form))
    });
    let first = *word.as_bytes().first()?;
    let candidates = known.chain(others).filter(|row| row.1.as_bytes().contains(&first));
    let matches = candidates.flat_map(|(meaning, spellings, form)| {
        let rests = spellings.split(' ').filter_map(|spelling| word.strip_prefix(spelling));
        let fits =
            move |rest: &&str| rest.is_empty() || matches!(form, Form::Joined | Form::Either);
        rests.filter(fits).map(move |rest| (meaning, form, rest))
    });
    let mut best = None::<(Meaning, Form, &str)>;
    for found @ (_, _, rest) in matches {
        if rest.is_empty() {
            return Some(found);
        }
        best = best.filter(|best| best.2.len() <= rest.len()).or(Some(found));
    }
    best
}

/// The flags, as `dxpack dxc -help` lists them.
pub fn help() -> String {
    let mut text = String::from(
        "Usage: dxc [FLAGS] FILE\n\nA flag starts with - or /. @FILE reads flags from a file.\n",
    );
    for (group, rows) in GROUPS {
        _ = write!(text, "\n{group}:\n");
        for Row { spellings, form, value, help, .. } in *rows {
            let gap = if *form == Form::Joined { "" } else { " " };
            let usage = format!("-{}{gap}{value}", spellings.replace(' ', ", -"));
            _ = writeln!(text, "  {usage:<32} {help}");
        }
    }
    text
}
