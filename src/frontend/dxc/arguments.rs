//! What a command line asks for.

use std::path::Path;

use super::flags::Flag;
use super::profile::Profile;
use super::warnings::Warnings;
use super::words::{self, Word};
use crate::frontend::hlsl::{DenormalMode, FlowControl, HlslVersion, Optimization, Options};
use crate::info::{MatrixOrder, ShaderModel, ShaderStage, ValidatorVersion};
use crate::{Diagnostic, Error, Result};

/// The job that the flags choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Make a container from a source.
    Compile,
    /// `--check`: find the errors in a source, but stop before generating code.
    Check,
    /// `-P`
    Preprocess,
    /// `-M`, or `-MD` or `-MF` with no other output.
    ListDependencies,
    /// `-link`: make a container from libraries.
    Link,
    /// `-dumpbin`: print or edit a container.
    LoadBinary,
    /// `-help`: the caller prints [`help`](super::help).
    ShowHelp,
    /// `--version`: the caller prints its version.
    ShowVersion,
}

/// A parsed and checked command line of DXC's.
#[derive(Clone, Debug)]
pub struct Arguments {
    /// Every flag in order, with its value.
    flags: Vec<(Flag, String)>,
    pub(super) input: Option<String>,
    wants_json_messages: bool,
    /// The flags as a PDB of `-Zs` holds them.
    pub(super) recorded: Vec<crate::dxil::debug::Argument>,
    pub(super) profile: Option<Profile>,
    pub(super) options: Options,
    pub(super) warnings: Warnings,
    /// Warnings about the command line itself.
    pub(super) remarks: Vec<Diagnostic>,
}

/// Flags of which only one may be given.
const CONFLICTS: [(Flag, Flag, &str); 9] = [
    (Flag::Debug, Flag::SourceOnly, "-Zi and -Zs"),
    (Flag::RowMajor, Flag::ColumnMajor, "-Zpr and -Zpc"),
    (Flag::AvoidBranches, Flag::PreferBranches, "-Gfa and -Gfp"),
    (Flag::PackOptimized, Flag::PackStable, "-pack-optimized and -pack-prefix-stable"),
    (Flag::HashSource, Flag::HashBinary, "-Zss and -Zsb"),
    (Flag::StripPrivate, Flag::SetPrivate, "-Qstrip_priv and -setprivate"),
    (Flag::StripPrivate, Flag::PdbInPrivate, "-Qstrip_priv and -Qpdb_in_private"),
    (Flag::PdbInPrivate, Flag::SetPrivate, "-Qpdb_in_private and -setprivate"),
    (Flag::LoadBinary, Flag::Profile, "-dumpbin and -T"),
];

/// Flags that need another.
const NEEDS: [(Flag, Flag, &str); 4] = [
    (Flag::VariableName, Flag::HeaderFile, "-Vn needs -Fh"),
    (Flag::EmbedDebug, Flag::Debug, "-Qembed_debug needs -Zi"),
    (Flag::ExtractRootSignature, Flag::ObjectFile, "-extractrootsignature needs -Fo"),
    (Flag::PreprocessedFile, Flag::Preprocess, "-Fi needs -P"),
];

/// The flags that name a file which only a container gives.
pub(super) const CONTAINER_OUTPUTS: [Flag; 8] = {
    use Flag as F;
    [
        F::ObjectFile,
        F::HeaderFile,
        F::ListingFile,
        F::PdbFile,
        F::ReflectionFile,
        F::RootSignatureFile,
        F::HashFile,
        F::PrivateFile,
    ]
};

impl Arguments {
    /// Reads the words after the program's name. The caller expands response files.
    ///
    /// # Errors
    ///
    /// If a flag is unknown, lacks its value, contradicts another, or asks for what dxpack cannot do.
    pub fn parse(words: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let words = Vec::from_iter(words);
        let mut arguments = Self {
            flags: Vec::new(),
            input: None,
            wants_json_messages: false,
            recorded: Vec::new(),
            profile: None,
            options: Options::new(ShaderModel::OLDEST),
            warnings: Warnings::default(),
            remarks: Vec::new(),
        };
        arguments.sort(words::split(&Vec::from_iter(words.iter().map(AsRef::as_ref)))?)?;
        if !matches!(arguments.action(), Action::ShowHelp | Action::ShowVersion) {
            arguments.set_target()?;
            for (flag, value) in arguments.flags.clone() {
                arguments.apply(flag, &value)?;
            }
            arguments.check()?;
        }
        Ok(arguments)
    }

    /// The job that the flags choose.
    pub fn action(&self) -> Action {
        let has_dependencies = self.has(Flag::WriteDependencies) || self.has(Flag::DependencyFile);
        let makes_container = CONTAINER_OUTPUTS.into_iter().any(|flag| self.has(flag));
        match () {
            () if self.has(Flag::Help) => Action::ShowHelp,
            () if self.has(Flag::ShowVersion) => Action::ShowVersion,
            () if self.has(Flag::LoadBinary) => Action::LoadBinary,
            () if self.has(Flag::Link) => Action::Link,
            () if self.has(Flag::Check) => Action::Check,
            () if self.has(Flag::Preprocess) => Action::Preprocess,
            () if self.has(Flag::ListDependencies) => Action::ListDependencies,
            () if has_dependencies && !makes_container => Action::ListDependencies,
            () => Action::Compile,
        }
    }

    /// The file that the command line names. Includes are looked for beside it.
    pub fn input(&self) -> Option<&Path> {
        self.input.as_deref().map(Path::new)
    }

    /// For a caller that stores the container itself: refuses flags that name an output file, or
    /// that make no container.
    pub fn require_only_object(&self) -> Result<()> {
        let names_file = self.flags.iter().any(|&(flag, _)| names_output(flag));
        match names_file || self.action() != Action::Compile {
            true => Err(Error::invalid(
                "only flags that compile are taken here, and none that names an output",
            )),
            false => Ok(()),
        }
    }

    /// Whether `--force` lets outputs replace files of another kind.
    pub fn is_forced(&self) -> bool {
        self.has(Flag::Force)
    }

    /// Whether `--message-format json` is given.
    pub fn wants_json_messages(&self) -> bool {
        self.wants_json_messages
    }

    pub(super) fn has(&self, flag: Flag) -> bool {
        self.flags.iter().any(|&(given, _)| given == flag)
    }

    /// Whether the two differ only in macros, the entry and the output files.
    pub(super) fn is_permutation_of(&self, other: &Self) -> bool {
        let matters = |(flag, _): &&(Flag, String)| {
            !matches!(flag, Flag::Define | Flag::Entry) && !CONTAINER_OUTPUTS.contains(flag)
        };
        self.input == other.input
            && self.flags.iter().filter(matters).eq(other.flags.iter().filter(matters))
    }

    /// The last value of a flag.
    pub(super) fn value(&self, flag: Flag) -> Option<&str> {
        self.values(flag).last()
    }

    pub(super) fn values(&self, flag: Flag) -> impl Iterator<Item = &str> {
        self.flags.iter().filter(move |(given, _)| *given == flag).map(|(_, value)| value.as_str())
    }

    fn sort(&mut self, words: Vec<Word<'_>>) -> Result<()> {
        let (mut inputs, mut unknown) = (Vec::new(), None);
        // The place among the inputs of the word right after -P.
        let mut after_preprocess = None;
        let mut follows_preprocess = false;
        for word in words {
            match word {
                Word::Flag(flag, value, spelled) => {
                    self.flags.push((flag, value.into()));
                    if !names_output(flag) {
                        self.record(flag, value, spelled);
                    }
                }
                Word::Input(path) => {
                    after_preprocess =
                        after_preprocess.or(follows_preprocess.then_some(inputs.len()));
                    inputs.push(path);
                }
                Word::Unknown(flag) => unknown = unknown.or(Some(flag)),
            }
            follows_preprocess = matches!(word, Word::Flag(Flag::Preprocess, ..));
        }
        if let Some(flag) = unknown.filter(|_| !self.has(Flag::IgnoreUnknown)) {
            return Err(
                Error::invalid(format!("unknown flag {flag}")).with_help("-help lists the flags")
            );
        }
        // FXC and older builds of DXC take the output's name after -P.
        if let Some(at) =
            after_preprocess.filter(|_| inputs.len() == 2 && !self.has(Flag::PreprocessedFile))
        {
            self.flags.push((Flag::PreprocessedFile, inputs.remove(at).into()));
        }
        inputs.dedup();
        // DXC passes over all but one input, so builds have come to hold stray words.
        if inputs.iter().filter(|input| input.contains('.')).count() == 1 {
            for stray in inputs.extract_if(.., |input| !input.contains('.')) {
                let message = format!("{stray} is neither a flag nor the input, and is ignored");
                self.remarks.push(Diagnostic::warning("unused-command-line-argument", message));
            }
        }
        if let [first, second, ..] = inputs[..] {
            let message = format!("both {first} and {second} would be the input");
            return Err(
                Error::invalid(message).with_help("name one file, and check the flags' spelling")
            );
        }
        self.input = inputs.pop().map(Into::into);
        Ok(())
    }

    fn set_target(&mut self) -> Result<()> {
        self.profile = self.value(Flag::Profile).map(Profile::parse).transpose()?;
        if self.has(Flag::Link) && self.makes_pdb() {
            let message = "the linker leaves out debug information";
            self.remarks.push(Diagnostic::warning("linked-without-debug-info", message));
        }
        let Some(Profile::Shader(stage, model)) = self.profile else { return Ok(()) };
        if model < ShaderModel::OLDEST {
            let message = format!("shader model {model} is promoted to 6.0");
            self.remarks.push(Diagnostic::warning("promoted-profile", message));
            self.options.reserves_unused_registers = model < ShaderModel::new(5, 1);
        }
        (self.options.stage, self.options.model) = (Some(stage), model.max(ShaderModel::OLDEST));
        if stage != ShaderStage::Library {
            self.options.entry = Some(self.value(Flag::Entry).unwrap_or("main").into());
        }
        if self.has(Flag::Compatible) {
            self.options.version = HlslVersion::V2016;
        }
        Ok(())
    }

    fn apply(&mut self, flag: Flag, value: &str) -> Result<()> {
        let (options, warnings) = (&mut self.options, &mut self.warnings);
        match flag {
            Flag::Version => {
                use HlslVersion::{V202x, V2016, V2017, V2018, V2021};
                let versions = [
                    ("2016", V2016),
                    ("2017", V2017),
                    ("2018", V2018),
                    ("2021", V2021),
                    ("202x", V202x),
                ];
                options.version = choose("-HV", value, &versions)?;
            }
            Flag::Validator => {
                let version =
                    value.parse().map_err(|error: Error| error.within("-validator-version"));
                options.validator = Some(version?);
            }
            Flag::Denormals => {
                use DenormalMode::{Any, FlushToZero, Preserve};
                let modes = [("any", Any), ("preserve", Preserve), ("ftz", FlushToZero)];
                options.denormals = Some(choose("-denorm", value, &modes)?);
            }
            Flag::UnusedResources => {
                let modes = [
                    ("strip", (false, false)),
                    ("reserve-all", (true, false)),
                    ("keep-all", (true, true)),
                ];
                (options.reserves_unused_registers, options.keeps_unused_resources) =
                    choose("-fhlsl-unused-resource-bindings", value, &modes)?;
            }
            Flag::BindingSpace => {
                let error = |_| {
                    Error::invalid(format!("-auto-binding-space takes a number, not {value:?}"))
                };
                let space = value.parse().map_err(error)?;
                // The greatest number stands for no space, here as in a binding.
                options.auto_binding_space = (space != u32::MAX).then_some(space);
            }
            Flag::RootSignatureVersion => {
                use crate::root_signature::Version::{V1_0, V1_1};
                let versions = [("rootsig_1_0", V1_0), ("rootsig_1_1", V1_1)];
                options.root_signature_version = choose("-force-rootsig-ver", value, &versions)?;
            }
            Flag::DefaultLinkage => {
                let kinds = [("internal", false), ("external", true)];
                options.exports_by_default = choose("-default-linkage", value, &kinds)?;
            }
            Flag::MessageFormat => {
                let formats = [("text", false), ("json", true)];
                self.wants_json_messages =
                    choose("--message-format", value.trim_start_matches('='), &formats)?;
            }
            Flag::Check => options.generates_code = false,
            Flag::Encoding => choose("-encoding", value, &[("utf8", ())])?,
            Flag::StripRootSignature => options.strips_root_signature = true,
            Flag::RootSignatureMacro => options.root_signature_macro = Some(value.into()),
            Flag::Native16Bit => options.has_16_bit_types = true,
            Flag::LegacyMacros => options.expands_paste_operands = true,
            Flag::IgnoreLines => options.ignores_line_directives = true,
            Flag::Optimize => options.optimization = Optimization::Full,
            Flag::SkipOptimization => options.optimization = Optimization::ByDriver,
            Flag::DisableOptimization => options.optimization = Optimization::Disabled,
            Flag::SkipValidation => options.validates = false,
            Flag::RowMajor => options.matrix_order = MatrixOrder::RowMajor,
            Flag::Strict => options.is_strict = true,
            Flag::Compatible => options.is_backward_compatible = true,
            Flag::Precise => options.is_precise = true,
            Flag::PreciseOutput => options.precise_outputs.push(value.into()),
            Flag::AvoidBranches => options.flow_control = FlowControl::Avoid,
            Flag::PreferBranches => options.flow_control = FlowControl::Prefer,
            Flag::AllResourcesBound => options.all_resources_bound = true,
            Flag::MayAlias => options.resources_may_alias = true,
            Flag::PackOptimized => options.packs_tightly = true,
            Flag::ReserveRegisters => options.reserves_unused_registers = true,
            Flag::Exports => options.exports.push(value.into()),
            Flag::ExportShadersOnly => options.exports_shaders_only = true,
            Flag::PayloadQualifiers => _ = options.payload_qualifiers.get_or_insert(true),
            Flag::NoPayloadQualifiers => options.payload_qualifiers = Some(false),
            Flag::Define if value.contains('=') => options.defines.push(value.into()),
            Flag::Define => options.defines.push(format!("{value}=1")),
            // The hash of the source is that of the debug module.
            Flag::Debug | Flag::HashSource => options.has_debug_info = true,
            Flag::WarningsAreErrors => warnings.are_errors = true,
            Flag::NoWarnings => warnings.are_hidden = true,
            Flag::Warning => warnings.switches.push(value.into()),
            // The others are looked up where they are needed.
            _ => {}
        }
        Ok(())
    }

    fn check(&mut self) -> Result<()> {
        if let Some((.., names)) = CONFLICTS.iter().find(|&&(a, b, _)| self.has(a) && self.has(b)) {
            return Err(Error::invalid(format!("{names} cannot be given together")));
        }
        let (action, options) = (self.action(), &self.options);
        let is_library = options.stage == Some(ShaderStage::Library);
        let is_unlinked =
            is_library && !(ShaderModel::new(6, 3)..ShaderModel::OFFLINE).contains(&options.model);
        let for_libraries = [Flag::Exports, Flag::ExportShadersOnly, Flag::DefaultLinkage];
        let is_compiled = action == Action::Compile;
        let unmet =
            NEEDS.map(|(flag, needed, message)| (self.has(flag) && !self.has(needed), message));
        let errors = [
            (
                (is_compiled || action == Action::Link) && self.profile.is_none(),
                "-T is missing: give a profile, such as -T ps_6_0",
            ),
            (is_compiled && self.has(Flag::PdbFile) && !self.makes_pdb(), "-Fd needs -Zi or -Zs"),
            (self.has(Flag::HashSource) && !self.makes_pdb(), "-Zss needs -Zi or -Zs"),
            (
                options.has_16_bit_types
                    && !(options.has_model(2) && options.version >= HlslVersion::V2018),
                "-enable-16bit-types needs shader model 6.2 and HLSL 2018, or later",
            ),
            (
                options.denormals.is_some() && !options.has_model(2),
                "-denorm needs shader model 6.2 or later",
            ),
            (
                options.payload_qualifiers == Some(true) && !options.has_model(6),
                "-enable-payload-qualifiers needs shader model 6.6 or later",
            ),
            (
                options.is_backward_compatible && options.version > HlslVersion::V2016,
                "-Gec needs HLSL 2016",
            ),
            (
                !is_library && for_libraries.into_iter().any(|flag| self.has(flag)),
                "-exports, -export-shaders-only and -default-linkage need a lib profile",
            ),
            (
                is_unlinked && options.model != ShaderModel::OFFLINE && options.validates,
                "lib_6_1 and lib_6_2 need -Vd",
            ),
            (
                is_unlinked
                    && options.validator.is_some_and(|it| it != ValidatorVersion::UNVALIDATED),
                "this profile takes only validator version 0.0",
            ),
        ];
        if let Some((_, message)) = unmet.into_iter().chain(errors).find(|(holds, _)| *holds) {
            return Err(Error::invalid(message));
        }
        if is_unlinked {
            self.options.validator = Some(ValidatorVersion::UNVALIDATED);
        }
        self.options.validates &= self.options.validator != Some(ValidatorVersion::UNVALIDATED);
        Ok(())
    }
}

fn names_output(flag: Flag) -> bool {
    CONTAINER_OUTPUTS.contains(&flag)
        || matches!(flag, Flag::MessageFile | Flag::DependencyFile | Flag::WriteDependencies)
}

fn choose<T: Copy>(flag: &str, value: &str, choices: &[(&str, T)]) -> Result<T> {
    let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(value));
    chosen.map(|&(_, choice)| choice).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|(name, _)| *name)).join(", ");
        Error::invalid(format!("{flag} takes {names}, not {value:?}"))
    })
}
