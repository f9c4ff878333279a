//! `dxpack build`: bitcode to a signed container.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use dxpack::ir::Module;
use dxpack::root_signature::Version;
use dxpack::{
    Container, ContainerBuilder, DigestKind, Error, ErrorKind, FileKind, ModuleInfo, TextSyntax,
};

use crate::batch::{Inputs, Kind, Outputs};
use crate::pdb::{self, Destination};
use crate::report::{About, Failure, Outcome};
use crate::root_signature::{Selection, Source};
use crate::{files, sign, validation};

#[derive(clap::Args)]
#[command(
    after_help = "Each FILE is DXIL, or a front end's module, as LLVM 3.7 bitcode or .ll text.\n\
                        Without -o or --out-dir, NAME.bc gives NAME.dxil beside it."
)]
pub struct Command {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    outputs: Outputs,
    /// The digest to write: retail, debug, bypass, preview or none [default: retail, or preview
    /// for an unreleased shader model]
    #[arg(long, value_name = "KIND")]
    digest: Option<DigestKind>,
    /// Embed this root signature, given as text or as a container
    #[arg(long, value_name = "FILE")]
    root_signature: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// The root signature's version: 1.0, 1.1 or 1.2 [default: 1.1 for text, and a container's own]
    #[arg(long, value_name = "VERSION", requires = "root_signature")]
    root_signature_version: Option<Version>,
    /// Use this description, as `analyze --json` prints it, in place of the analysis
    #[arg(long, value_name = "FILE.json")]
    module: Option<PathBuf>,
    /// Carry over from this container what bitcode cannot give
    #[arg(long, value_name = "FILE")]
    base: Option<PathBuf>,
    /// Sign the code without validating it
    #[arg(long)]
    no_validate: bool,
    /// Move the module's names and type annotations to a STAT part, for Direct3D's reflection
    #[arg(long)]
    reflection: bool,
    /// Put debug information in this PDB file, or in this directory under the shader's hash
    /// [default: in the container]
    #[arg(long, value_name = "PATH")]
    pdb: Option<PathBuf>,
}

/// What the options name, read once for all inputs.
struct Settings<'a> {
    digest: Option<DigestKind>,
    root_signature: Option<Source>,
    module: Option<(&'a Path, ModuleInfo)>,
    base: Option<(&'a Path, Container<'a>)>,
    validates: bool,
    reflection: bool,
    pdb: Option<Destination>,
}

impl Command {
    pub fn run(self) -> Outcome {
        if (self.module.is_some() || self.base.is_some()) && !self.inputs.is_single() {
            return Err(Failure::usage("--module and --base are about one shader: give one input"));
        }
        if self.selection.is_given() && self.root_signature.is_none() {
            return Err(Failure::usage("--define and --subobject need --root-signature"));
        }
        let load = |path| self.selection.open(path, self.root_signature_version);
        let describe = |path| {
            let text = files::read_text_as(path, TextSyntax::Json)?;
            Ok((path, ModuleInfo::from_json(&text).about(path)?))
        };
        let output = self.inputs.single_output(Kind::Bitcode, &self.outputs);
        let pdb = self.pdb.as_deref().map(|path| Destination::new(path, output.as_deref()));
        let base =
            self.base.as_deref().map(|path| Ok((path, files::read_shader(path)?))).transpose()?;
        let settings = Settings {
            pdb: pdb.transpose()?,
            reflection: self.reflection,
            validates: !self.no_validate,
            digest: self.digest,
            root_signature: self.root_signature.as_deref().map(load).transpose()?,
            module: self.module.as_deref().map(describe).transpose()?,
            base: match &base {
                Some((path, bytes)) => Some((path, Container::parse(bytes).about(path)?)),
                None => None,
            },
        };
        self.inputs.convert(Kind::Bitcode, &self.outputs, "built", |input, bitcode, warnings| {
            settings.build(input, bitcode, warnings)
        })
    }
}

impl Settings<'_> {
    fn build(&self, path: &Path, input: &[u8], warnings: &mut Vec<String>) -> Outcome<Vec<u8>> {
        let Packed { container, skips_validation } =
            self.pack(path, input, warnings).map_err(|failure| match self.validates {
                true => validation::with_all_faults(failure, path, input),
                false => failure,
            })?;
        let parsed = Container::parse(&container).about(path)?;
        let is_signed = parsed.digest() != [0; 16];
        if self.validates && (is_signed || !skips_validation) {
            validation::check_code(path, input, &parsed, warnings)?;
        }
        if skips_validation && self.digest.is_none() {
            let cause = "validator version 0.0 skips validation";
            warnings.push(format!("the result is unsigned, because {cause}"));
        }
        let Some(pdb) = &self.pdb else { return Ok(container) };
        let Some(split) = pdb.split(path, &parsed)? else {
            warnings.push(pdb::NOTHING_TO_SAVE.into());
            return Ok(container.clone());
        };
        let stripped = split.shader.finish().about(path)?;
        pdb.save(path, &split.pdb)?;
        Ok(stripped)
    }

    fn pack(&self, path: &Path, input: &[u8], warnings: &mut Vec<String>) -> Outcome<Packed> {
        let analysed = ContainerBuilder::from_bitcode(input);
        // A description stands in for any analysis, but not for the bitcode itself.
        let is_code = !analysed.as_ref().is_err_and(|error| error.kind() == ErrorKind::WrongFormat);
        let bitcode;
        let (described_in, mut builder) = match &self.module {
            Some((description, info)) if is_code => {
                bitcode = assemble_text(input).about_input(path, input)?;
                (*description, ContainerBuilder::new(info, &bitcode))
            }
            _ => (path, analysed.about_input(path, input)?),
        };
        // Until a digest is chosen, only validator version 0.0 has none.
        let skips_validation = builder.digest_kind() == DigestKind::None;
        let for_shader = |source: &Source| source.for_shader(Some(builder.info()));
        let signature = self.root_signature.as_ref().map(for_shader).transpose()?;
        if let Some(signature) = &signature {
            builder = builder.root_signature(signature);
        }
        if self.reflection {
            builder = builder.reflection();
        }
        if let Some(kind) = self.digest {
            builder = builder.digest(kind);
        }
        if let Some((_, base)) = &self.base {
            builder = builder.base(base);
        }
        if self.validates {
            builder.check_base().about(path)?;
        }
        // `build` validates the result itself, to show each fault's line.
        let builder = builder.skip_validation();
        let container = builder.finish().about(described_in)?;
        // The module or the base may have brought it.
        if let Ok(Some(embedded)) = Container::parse(&container).about(path)?.root_signature() {
            warnings.extend(embedded.warnings_against(builder.info()).iter().map(Error::to_string));
        }

        if let Some((base_path, base)) = &self.base {
            warnings.extend(sign::damage_warning(base, "the base's"));
            for name in builder.dropped_parts().about(base_path)? {
                let purpose = name.purpose().unwrap_or("unknown");
                let base = files::label(base_path);
                warnings.push(format!(
                    "dropped {name} ({purpose}) of {base}: it does not belong to this bitcode"
                ));
            }
        }
        Ok(Packed { container, skips_validation })
    }
}

struct Packed {
    container: Vec<u8>,
    /// Whether the module's validator version is 0.0.
    skips_validation: bool,
}

/// The bitcode of an input that is bitcode or `.ll` text.
fn assemble_text(input: &[u8]) -> dxpack::Result<Cow<'_, [u8]>> {
    if FileKind::of(input) == FileKind::Bitcode {
        return Ok(input.into());
    }
    let text = dxpack::decode_text(input, TextSyntax::LlvmIr)?;
    Module::from_text(&text)?.to_bitcode().map(Cow::Owned)
}
