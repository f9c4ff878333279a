//! `dxpack sign`, and how the other editing commands renew a digest.

use std::path::Path;

use dxpack::{Container, DigestKind, Editor};

use crate::batch::{Inputs, Kind, Outputs};
use crate::report::{About, Outcome};

#[derive(clap::Args)]
#[command(after_help = "Without -o or --out-dir, each file is replaced.")]
pub struct Command {
    #[command(flatten)]
    inputs: Inputs,
    /// The digest to write: retail, debug, bypass, preview or none [default: retail, or preview
    /// for an unreleased shader model]
    #[arg(long, value_name = "KIND")]
    digest: Option<DigestKind>,
    /// Sign without validating
    #[arg(long, overrides_with = "validate")]
    no_validate: bool,
    /// Sign only what Microsoft's validator would accept [default]
    #[arg(long, overrides_with = "no_validate")]
    validate: bool,
    #[command(flatten)]
    outputs: Outputs,
}

impl Command {
    pub fn run(self) -> Outcome {
        self.inputs.convert(Kind::Container, &self.outputs, "signed", |path, bytes, warnings| {
            let container = Container::parse(bytes).about(path)?;
            let kind = self.digest.unwrap_or(container.default_digest());
            let signed = match self.no_validate {
                true => container.signed_without_validation(kind),
                false => container.signed(kind).about(path)?,
            };
            warnings.extend(damage_warning(&container, "its"));
            Ok(signed)
        })
    }
}

/// A new digest would hide that the code has changed. `whose` names the container.
pub fn damage_warning(container: &Container<'_>, whose: &str) -> Option<String> {
    container.code_differs_from_hash().then(|| {
        format!(
            "{whose} HASH part is not the hash of its bitcode, so the code may be damaged: \
             unless it was changed on purpose, compile it again from its source"
        )
    })
}

#[derive(clap::Args)]
pub struct Renewal {
    /// The digest to write: retail, debug, bypass, preview or none [default: the file's own kind;
    /// a file whose digest is wrong is refused]
    #[arg(long, value_name = "KIND")]
    digest: Option<DigestKind>,
    /// Sign the result without validating it
    #[arg(long)]
    no_validate: bool,
}

impl Renewal {
    pub fn finish(
        &self,
        path: &Path,
        original: &Container<'_>,
        mut edited: Editor<'_>,
        warnings: &mut Vec<String>,
    ) -> Outcome<Vec<u8>> {
        match self.digest {
            Some(kind) => edited = edited.digest(kind),
            None if original.digest() == [0; 16] => {
                warnings.push("it is unsigned and stays so: --digest retail signs it".into());
            }
            None => {}
        }
        if self.no_validate {
            edited = edited.skip_validation();
        }
        edited.finish().about(path)
    }
}
