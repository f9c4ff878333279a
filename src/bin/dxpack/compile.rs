//! `dxpack compile`: HLSL, WGSL, GLSL or SPIR-V to signed containers.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::builder::Resettable;
use dxpack::compile::{Options, Program, Source};
use dxpack::info::{Binding, ShaderModel, ShaderStage, ValidatorVersion};
use dxpack::root_signature::Version;
use dxpack::{Container, PartName, TextSyntax};

use crate::batch::{Inputs, Job, Kind, Made, Outputs};
use crate::report::{About, Failure, Outcome};
use crate::{files, paths, root_signature, snippets};

#[derive(clap::Args)]
#[command(
    after_help = "Each FILE is .hlsl, .wgsl, .spv, or GLSL as .vert, .tesc, .tese, .geom, .frag, .comp, .task, .mesh, \
    .rgen, .rint, .rahit, .rchit, .rmiss or .rcall.\n\
    Without -o or --out-dir, NAME.wgsl gives NAME.dxil beside it, or NAME.ENTRY.dxil for each \
    of several entries.\n\
    Group G and binding B become space G and register B. For DXC's flags, use `dxpack dxc`."
)]
// Here the macros and the include folders are the source's too.
#[command(mut_arg("macros", |arg| arg.requires(Resettable::Reset)))]
#[command(mut_arg("include_dirs", |arg| arg.requires(Resettable::Reset)))]
pub struct Command {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    outputs: Outputs,
    /// Compile only this entry point [default: all; in HLSL, main or the only one]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// The entry's stage, such as vertex, pixel or compute [default: as the source says]
    #[arg(long, value_name = "STAGE", value_parser = parse_stage)]
    stage: Option<ShaderStage>,
    /// Embed debug information for PIX and RenderDoc; the code stays the same
    #[arg(long)]
    debug: bool,
    /// Write the files that the output depends on to FILE, for Make or Ninja
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// Only look for errors: stop before generating code, and write nothing
    #[arg(long, conflicts_with_all = ["output", "out_dir", "depfile"])]
    check: bool,
    /// In HLSL, keep unused resources in the reflection, each with its register
    #[arg(long)]
    keep_unused_resources: bool,
    /// The shader model, such as 6.6 [default: the lowest that each entry needs]
    #[arg(long, value_name = "6.N")]
    shader_model: Option<ShaderModel>,
    /// The validator to make it for, such as 1.8 for an older dxil.dll [default: 1.9]
    #[arg(long, value_name = "VERSION")]
    validator_version: Option<ValidatorVersion>,
    /// Set an override constant, by its name or ID, to a number, true or false; may be repeated
    #[arg(long = "override", visible_alias = "constant", value_name = "NAME=VALUE")]
    #[arg(value_parser = parse_override)]
    overrides: Vec<(String, f64)>,
    /// Move a binding to another space and register; may be repeated
    #[arg(long, value_name = "GROUP:BINDING=SPACE:REGISTER", value_parser = parse_move)]
    bind: Vec<Move>,
    /// Bind as wgpu does for this pipeline layout, such as 0:0=uniform,0:1=texture,0:2=sampler
    #[cfg(feature = "compile")]
    #[arg(long, value_name = "LAYOUT", value_parser = parse_layout)]
    #[arg(conflicts_with_all = ["bind", "push_constants", "system_constants"])]
    wgpu_layout: Option<dxpack::compile::WgpuLayout>,
    /// Move the push constants [default: 255:0]
    #[arg(long, value_name = "SPACE:REGISTER", value_parser = parse_place)]
    push_constants: Option<Binding>,
    /// Move the buffer with a dispatch's counts and a draw's starts [default: 255:1]
    #[arg(long, value_name = "SPACE:REGISTER", value_parser = parse_place)]
    system_constants: Option<Binding>,
    /// Move the buffer with a ray shader's record [default: 255:2]
    #[arg(long, value_name = "SPACE:REGISTER", value_parser = parse_place)]
    shader_record: Option<Binding>,
    /// Promise that every draw starts at vertex 0 and instance 0
    #[arg(long)]
    zero_starts: bool,
    /// The other tessellation stage [default: NAME.tese for NAME.tesc, and the reverse]
    #[arg(long, value_name = "FILE")]
    pair: Option<PathBuf>,
    /// How many control points a tessellation control shader takes [default: as many as it outputs]
    #[arg(long, value_name = "N")]
    patch_size: Option<u32>,
    /// What the inputs are, such as for standard input [default: by each one's extension]
    #[arg(long, value_enum, ignore_case = true)]
    language: Option<Language>,
    /// Embed this root signature, given as text or as a container
    #[arg(long, value_name = "FILE")]
    root_signature: Option<PathBuf>,
    #[command(flatten)]
    selection: root_signature::Selection,
    /// The root signature's version: 1.0, 1.1 or 1.2 [default: 1.1 for text, and a container's own]
    #[arg(long, value_name = "VERSION", requires = "root_signature")]
    root_signature_version: Option<Version>,
}

/// Each is named as its extension.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Language {
    Hlsl,
    #[cfg(feature = "compile")]
    Wgsl,
    #[cfg(feature = "compile")]
    Vert,
    #[cfg(feature = "compile")]
    Frag,
    #[cfg(feature = "compile")]
    Comp,
    #[cfg(feature = "compile")]
    Tesc,
    #[cfg(feature = "compile")]
    Tese,
    #[cfg(feature = "compile")]
    Geom,
    #[cfg(feature = "compile")]
    Task,
    #[cfg(feature = "compile")]
    Mesh,
    #[cfg(feature = "compile")]
    Rgen,
    #[cfg(feature = "compile")]
    Rint,
    #[cfg(feature = "compile")]
    Rahit,
    #[cfg(feature = "compile")]
    Rchit,
    #[cfg(feature = "compile")]
    Rmiss,
    #[cfg(feature = "compile")]
    Rcall,
    #[cfg(feature = "compile")]
    Spv,
}

#[derive(Clone, Copy, PartialEq)]
struct Move {
    group: u32,
    binding: u32,
    place: Binding,
}

fn parse_override(text: &str) -> Result<(String, f64), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE, such as gain=1.5")?;
    let number = value.parse().ok().or(value.parse::<bool>().ok().map(f64::from));
    Ok((name.into(), number.ok_or("the value must be a decimal number, true or false")?))
}

fn parse_stage(text: &str) -> Result<ShaderStage, String> {
    use ShaderStage::{Amplification, Compute, Domain, Geometry, Hull, Mesh, Pixel, Vertex};
    use ShaderStage::{AnyHit, Callable, ClosestHit, Intersection, Miss, RayGeneration};
    let stages = [
        Vertex,
        Hull,
        Domain,
        Geometry,
        Pixel,
        Compute,
        Amplification,
        Mesh,
        RayGeneration,
        Intersection,
        AnyHit,
        ClosestHit,
        Miss,
        Callable,
    ];
    let found = stages.into_iter().find(|stage| text.eq_ignore_ascii_case(&stage.to_string()));
    found.ok_or_else(|| format!("it must be one of {}", stages.map(|it| it.to_string()).join(", ")))
}

#[cfg(feature = "compile")]
fn parse_layout(text: &str) -> Result<dxpack::compile::WgpuLayout, String> {
    text.parse().map_err(|error: dxpack::Error| error.to_string())
}

fn parse_pair(text: &str) -> Option<(u32, u32)> {
    let (first, second) = text.split_once(':')?;
    first.parse().ok().zip(second.parse().ok())
}

fn parse_place(text: &str) -> Result<Binding, &'static str> {
    let (space, register) = parse_pair(text).ok_or("write it as in 2:0")?;
    Ok(Binding::single(space, register))
}

fn parse_move(text: &str) -> Result<Move, &'static str> {
    let pairs = text.split_once('=').and_then(|(from, to)| parse_pair(from).zip(parse_pair(to)));
    let ((group, binding), (space, register)) = pairs.ok_or("write it as in 0:1=2:0")?;
    Ok(Move { group, binding, place: Binding::single(space, register) })
}

/// The `--bind`s and `--override`s that no input has been seen to have.
struct Unmatched<'a> {
    moves: Vec<Move>,
    constants: Vec<&'a str>,
}

impl Unmatched<'_> {
    fn remove_those_of(&mut self, program: &Program<'_>) {
        self.moves.retain(|moved| !program.has_binding(moved.group, moved.binding));
        self.constants.retain(|name| !program.has_constant(name));
    }

    fn check(&self) -> Outcome {
        let message = match (self.moves.first(), self.constants.first()) {
            (Some(Move { group, binding, .. }), _) => format!(
                "--bind {group}:{binding} matches nothing: no input has group {group}, binding {binding}"
            ),
            (_, Some(name)) => format!(
                "--override {name} matches nothing: no input has an override constant {name:?}"
            ),
            (None, None) => return Ok(()),
        };
        Err(Failure::in_inputs(message))
    }
}

impl Command {
    pub fn run(self) -> Outcome {
        if self.selection.is_given() && self.root_signature.is_none() {
            return Err(Failure::usage("--define and --subobject need --root-signature"));
        }
        let open = |path| self.selection.open(path, self.root_signature_version);
        let signature = self.root_signature.as_deref().map(open).transpose()?;
        if self.depfile.is_some() && !self.inputs.is_single() {
            return Err(Failure::usage("--depfile takes one input"));
        }
        self.check_for_contradictions()?;
        silence_panics_of_naga();
        if !self.inputs.is_single() {
            self.check_batch_for_typos()?;
        }
        let options = self.options();
        if self.check {
            let check = |job: &Job| {
                let bytes = job.read().map_err(|it| Failure::in_file(&job.input, it, None))?;
                self.compile(&job.input, &bytes, &options, &mut Vec::new()).map(drop)
            };
            return self.inputs.find(Kind::Source, None)?.run("checked", check, |_, it| it);
        }
        self.inputs.convert_each(
            Kind::Source,
            &self.outputs,
            "compiled",
            |path, bytes, warnings| {
                let mut made = self.compile(path, bytes, &options, warnings)?;
                if let Some(signature) = &signature {
                    for Made { bytes, .. } in &mut made {
                        *bytes = with_root_signature(path, bytes, signature)?;
                    }
                }
                Ok(made)
            },
        )
    }

    fn options(&self) -> Options {
        let mut options = Options::new();
        options = self.selection.include_dirs.iter().fold(options, Options::with_include_dir);
        for (name, value) in self.selection.macros() {
            options = options.with_macro(name, value);
        }
        if let Some(stage) = self.stage {
            options = options.with_stage(stage);
        }
        if let Some(model) = self.shader_model {
            options = options.with_shader_model(model);
        }
        if let Some(version) = self.validator_version {
            options = options.with_validator(version);
        }
        #[cfg(feature = "compile")]
        if let Some(layout) = &self.wgpu_layout {
            options = options.with_wgpu_layout(layout);
        }
        if let Some(place) = self.push_constants {
            options = options.with_push_constants(place);
        }
        if let Some(place) = self.system_constants {
            options = options.with_system_constants(place);
        }
        if let Some(place) = self.shader_record {
            options = options.with_shader_record(place);
        }
        if let Some(points) = self.patch_size {
            options = options.with_patch_size(points);
        }
        if self.keep_unused_resources {
            options = options.with_unused_resources();
        }
        if self.debug {
            options = options.with_debug_info();
        }
        if self.zero_starts {
            options = options.with_zero_starts();
        }
        for &Move { group, binding, place } in &self.bind {
            options = options.with_binding(group, binding, place);
        }
        options
    }

    fn check_for_contradictions(&self) -> Outcome {
        let mut places = HashMap::new();
        for &Move { group, binding, place } in &self.bind {
            if *places.entry((group, binding)).or_insert(place) != place {
                return Err(Failure::usage(format!("--bind gives {group}:{binding} two places")));
            }
        }
        let mut values = HashMap::new();
        for (name, value) in &self.overrides {
            if *values.entry(name).or_insert(value.to_bits()) != value.to_bits() {
                return Err(Failure::usage(format!("--override gives {name} two values")));
            }
        }
        Ok(())
    }

    fn unmatched(&self) -> Unmatched<'_> {
        let constants = self.overrides.iter().map(|(name, _)| name.as_str()).collect();
        Unmatched { moves: self.bind.clone(), constants }
    }

    /// Before anything is written, reads inputs until each `--bind` and `--override` has matched.
    fn check_batch_for_typos(&self) -> Outcome {
        let (mut unmatched, options) = (self.unmatched(), self.options());
        if unmatched.check().is_ok() {
            return Ok(());
        }
        for job in self.inputs.find(Kind::Source, Some(&self.outputs))?.jobs {
            // An input that cannot be read now may have them, and fails in its turn if it is bad.
            let bytes = (!paths::is_standard_stream(&job.input)).then(|| job.read().ok()).flatten();
            let Some(bytes) = bytes else { return Ok(()) };
            let Ok(input) = Input::new(&job.input, &bytes, self.language) else { return Ok(()) };
            let Ok(program) = input.parse(&options) else { return Ok(()) };
            unmatched.remove_those_of(&program);
            if unmatched.check().is_ok() {
                break;
            }
        }
        unmatched.check()
    }

    fn compile(
        &self,
        path: &Path,
        bytes: &[u8],
        options: &Options,
        warnings: &mut Vec<String>,
    ) -> Outcome<Vec<Made>> {
        let input = Input::new(path, bytes, self.language)?;
        let program = input.parse(options)?;
        if self.inputs.is_single() {
            let mut unmatched = self.unmatched();
            unmatched.remove_those_of(&program);
            unmatched.check()?;
        }
        let own = self.overrides.iter().filter(|(name, _)| program.has_constant(name));
        let options = options.clone().with_path(path);
        #[cfg(feature = "compile")]
        let options = self.paired(path, options)?;
        let options =
            own.fold(options, |options, (name, value)| options.with_constant(name, *value));
        if self.check {
            let options = self.entry.iter().fold(options, Options::with_entry);
            let checked = program.check(&options).about(path)?;
            snippets::print(&checked.warnings, &checked.sources);
            return Ok(Vec::new());
        }
        let entries = match program.entries() {
            all if self.entry.is_none() && self.stage.is_none() && all.len() > 1 => {
                all.map(Some).collect()
            }
            _ => vec![None],
        };
        let mut made = Vec::new();
        for entry in entries {
            let chosen = entry.or(self.entry.as_deref());
            let options = chosen.into_iter().fold(options.clone(), Options::with_entry);
            let compiled = match program.compile_with_warnings(&options) {
                // A folder may hold files that only others include, and files of other stages.
                Err(error)
                    if error.diagnostic().code == "no-entry"
                        && self.entry.is_none()
                        && !self.inputs.names(path) =>
                {
                    warnings.push("skipped, since it has no entry point".into());
                    continue;
                }
                compiled => compiled.about(path)?,
            };
            snippets::print(&compiled.warnings, &compiled.sources);
            self.write_depfile(path, &compiled.includes)?;
            made.push(Made { entry: entry.map(String::from), bytes: compiled.container });
        }
        Ok(made)
    }

    /// Adds what the other tessellation stage declares, if there is one.
    #[cfg(feature = "compile")]
    fn paired(&self, path: &Path, options: Options) -> Outcome<Options> {
        let Some(other) = self.pair_of(path) else { return Ok(options) };
        let bytes = files::read(&other)?;
        let input = Input::new(&other, &bytes, None)?;
        Ok(options.clone().with_pair(&input.parse(&options)?))
    }

    /// The name may go on after the stage, as in `terrain.tesc.spv`.
    fn pair_of(&self, path: &Path) -> Option<PathBuf> {
        let beside = |[own, other]: [&str; 2]| {
            let (start, end) = path.file_name()?.to_str()?.rsplit_once(own)?;
            Some(path.with_file_name([start, other, end].concat())).filter(|it| it.is_file())
        };
        self.pair
            .clone()
            .or_else(|| beside([".tesc", ".tese"]))
            .or_else(|| beside([".tese", ".tesc"]))
    }

    fn write_depfile(&self, input: &Path, includes: &[PathBuf]) -> Outcome {
        let output = self.inputs.single_output(Kind::Source, &self.outputs);
        let (Some(depfile), Some(output)) = (&self.depfile, output) else { return Ok(()) };
        let pair = self.pair_of(input);
        let others = includes.iter().chain(&self.root_signature).chain(&pair).map(PathBuf::as_path);
        let inputs = Vec::from_iter(std::iter::once(input).chain(others));
        files::write(
            depfile,
            dxpack::compile::depfile(&[output], &inputs).about(depfile)?.as_bytes(),
        )
    }
}

/// A file whose language is known.
struct Input<'a> {
    path: &'a Path,
    language: Language,
    #[cfg_attr(not(feature = "compile"), expect(dead_code, reason = "only SPIR-V is binary"))]
    bytes: &'a [u8],
    /// Empty for SPIR-V.
    text: Cow<'a, str>,
}

impl<'a> Input<'a> {
    fn new(path: &'a Path, bytes: &'a [u8], language: Option<Language>) -> Outcome<Self> {
        let language = language.map_or_else(|| Language::of(path), Ok)?;
        let text = match language {
            #[cfg(feature = "compile")]
            Language::Spv => "".into(),
            #[cfg(feature = "compile")]
            Language::Wgsl => {
                dxpack::decode_text(bytes, TextSyntax::Shader).about_input(path, bytes)?
            }
            _ => dxpack::decode_text(bytes, TextSyntax::Preprocessed).about_input(path, bytes)?,
        };
        Ok(Self { path, language, bytes, text })
    }

    fn parse(&self, options: &Options) -> Outcome<Program<'_>> {
        let source = match self.language {
            Language::Hlsl => Source::Hlsl(&self.text),
            #[cfg(feature = "compile")]
            Language::Wgsl => Source::Wgsl(&self.text),
            #[cfg(feature = "compile")]
            Language::Vert => Source::Glsl(&self.text, ShaderStage::Vertex),
            #[cfg(feature = "compile")]
            Language::Frag => Source::Glsl(&self.text, ShaderStage::Pixel),
            #[cfg(feature = "compile")]
            Language::Comp => Source::Glsl(&self.text, ShaderStage::Compute),
            #[cfg(feature = "compile")]
            Language::Tesc => Source::Glsl(&self.text, ShaderStage::Hull),
            #[cfg(feature = "compile")]
            Language::Tese => Source::Glsl(&self.text, ShaderStage::Domain),
            #[cfg(feature = "compile")]
            Language::Geom => Source::Glsl(&self.text, ShaderStage::Geometry),
            #[cfg(feature = "compile")]
            Language::Task => Source::Glsl(&self.text, ShaderStage::Amplification),
            #[cfg(feature = "compile")]
            Language::Mesh => Source::Glsl(&self.text, ShaderStage::Mesh),
            #[cfg(feature = "compile")]
            Language::Rgen => Source::Glsl(&self.text, ShaderStage::RayGeneration),
            #[cfg(feature = "compile")]
            Language::Rint => Source::Glsl(&self.text, ShaderStage::Intersection),
            #[cfg(feature = "compile")]
            Language::Rahit => Source::Glsl(&self.text, ShaderStage::AnyHit),
            #[cfg(feature = "compile")]
            Language::Rchit => Source::Glsl(&self.text, ShaderStage::ClosestHit),
            #[cfg(feature = "compile")]
            Language::Rmiss => Source::Glsl(&self.text, ShaderStage::Miss),
            #[cfg(feature = "compile")]
            Language::Rcall => Source::Glsl(&self.text, ShaderStage::Callable),
            #[cfg(feature = "compile")]
            Language::Spv => Source::SpirV(self.bytes),
        };
        Program::parse_with(source, &options.clone().with_path(self.path)).about(self.path)
    }
}

impl Language {
    fn of(path: &Path) -> Outcome<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        clap::ValueEnum::from_str(&extension, true).map_err(|_| {
            let message =
                "its name does not end in .hlsl, .wgsl, .spv, or a GLSL stage such as .vert";
            Failure::in_file(path, message, Some("if it is in one of those, give --language"))
        })
    }
}

/// An HLSL macro may depend on the stage and the shader model, so the shader comes first.
fn with_root_signature(
    path: &Path,
    container: &[u8],
    source: &root_signature::Source,
) -> Outcome<Vec<u8>> {
    let shader = dxpack::analyze(container).about(path)?;
    let container = Container::parse(container).about(path)?;
    let signature = source.for_shader(Some(&shader))?;
    signature.check_against(&shader).about(path)?;
    container
        .edit()
        .with_part(PartName::RTS0, signature.to_bytes().about(path)?)
        .finish()
        .about(path)
}

/// The library turns those into errors, which are reported like any other.
fn silence_panics_of_naga() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("naga-")) {
            report(panic);
        }
    }));
}
