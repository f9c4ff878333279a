//! `dxpack compile`: WGSL, GLSL or SPIR-V to signed containers.

use std::path::{Path, PathBuf};

use dxpack::compile::{Options, Program, Source};
use dxpack::info::{Binding, ShaderModel, ShaderStage, ValidatorVersion};
use dxpack::root_signature::Version;
use dxpack::{Container, PartName, TextSyntax};

use crate::batch::{Inputs, Kind, Made, Outputs};
use crate::report::{About, Failure, Outcome};
use crate::root_signature;

#[derive(clap::Args)]
#[command(after_help = "Each FILE is .wgsl, .spv, or GLSL as .vert, .frag or .comp.\n\
    Without -o or --out-dir, NAME.wgsl gives NAME.dxil beside it, or NAME.ENTRY.dxil for each \
    of several entries.\n\
    Group G and binding B become space G and register B.")]
pub struct Command {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    outputs: Outputs,
    /// Compile only this entry point [default: all]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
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
#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Wgsl,
    Vert,
    Frag,
    Comp,
    Spv,
}

#[derive(Clone, Copy)]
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

fn parse_move(text: &str) -> Result<Move, &'static str> {
    let pair = |text: &str| {
        let (first, second) = text.split_once(':')?;
        first.parse().ok().zip(second.parse().ok())
    };
    let pairs = text.split_once('=').and_then(|(from, to)| pair(from).zip(pair(to)));
    let ((group, binding), (space, register)) = pairs.ok_or("write it as in 0:1=2:0")?;
    Ok(Move { group, binding, place: Binding::single(space, register) })
}

impl Command {
    pub fn run(self) -> Outcome {
        if self.selection.is_given() && self.root_signature.is_none() {
            return Err(Failure::usage("--define and --subobject need --root-signature"));
        }
        let open = |path| self.selection.open(path, self.root_signature_version);
        let signature = self.root_signature.as_deref().map(open).transpose()?;
        let options = self.options();
        silence_panics_of_naga();
        self.inputs.convert_each(Kind::Source, &self.outputs, "compiled", |path, bytes, _| {
            let mut made = self.compile(path, bytes, &options)?;
            if let Some(signature) = &signature {
                for Made { bytes, .. } in &mut made {
                    *bytes = with_root_signature(path, bytes, signature)?;
                }
            }
            Ok(made)
        })
    }

    fn options(&self) -> Options {
        let mut options = Options::new();
        if let Some(model) = self.shader_model {
            options = options.with_shader_model(model);
        }
        if let Some(version) = self.validator_version {
            options = options.with_validator(version);
        }
        for (name, value) in &self.overrides {
            options = options.with_constant(name, *value);
        }
        for &Move { group, binding, place } in &self.bind {
            options = options.with_binding(group, binding, place);
        }
        options
    }

    fn compile(&self, path: &Path, bytes: &[u8], options: &Options) -> Outcome<Vec<Made>> {
        let language = self.language.map_or_else(|| Language::of(path), Ok)?;
        let text = match language {
            Language::Spv => "".into(),
            _ => dxpack::decode_text(bytes, TextSyntax::Shader).about_input(path, bytes)?,
        };
        let source = match language {
            Language::Wgsl => Source::Wgsl(&text),
            Language::Vert => Source::Glsl(&text, ShaderStage::Vertex),
            Language::Frag => Source::Glsl(&text, ShaderStage::Pixel),
            Language::Comp => Source::Glsl(&text, ShaderStage::Compute),
            Language::Spv => Source::SpirV(bytes),
        };
        let program = Program::parse(source).about_text(path, &text)?;
        let compile = |entry: Option<&str>| {
            let options = entry.into_iter().fold(options.clone(), Options::with_entry);
            program.compile(&options).about_text(path, &text)
        };
        if self.entry.is_some() || program.entries().len() < 2 {
            return Ok(vec![Made { entry: None, bytes: compile(self.entry.as_deref())? }]);
        }
        let made =
            |entry: &str| Ok(Made { entry: Some(entry.into()), bytes: compile(Some(entry))? });
        program.entries().map(made).collect()
    }
}

impl Language {
    fn of(path: &Path) -> Outcome<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        clap::ValueEnum::from_str(&extension, true).map_err(|_| {
            let message = "its name does not end in .wgsl, .vert, .frag, .comp or .spv";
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
