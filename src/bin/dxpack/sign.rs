//! `dxpack sign`, and how the other editing commands renew a digest.

use std::path::Path;

use dxpack::{Container, DigestKind, Editor};

use crate::batch::{Inputs, Kind, Outputs};
use crate::report::{About, Outcome};
use crate::validation;

#[derive(clap::Args)]
#[command(after_help = "Without -o or --out-dir, each file is replaced.")]
pub struct Command {
    #[command(flatten)]
    inputs: Inputs,
    /// The digest to write: retail, debug, bypass, preview or none [default: retail, or preview
    /// for an unreleased shader model]
    #[arg(long, value_name = "KIND")]
    digest: Option<DigestKind>,
    /// Sign only what Microsoft's validator would accept
    #[arg(long)]
    validate: bool,
    #[command(flatten)]
    outputs: Outputs,
}

impl Command {
    pub fn run(self) -> Outcome {
        self.inputs.convert(Kind::Container, &self.outputs, "signed", |path, bytes, warnings| {
            let container = Container::parse(bytes).about(path)?;
            if self.validate {
                validation::check_container(path, &container, warnings)?;
            }
            warnings.extend(damage_warning(&container, "its"));
            Ok(container.signed(self.digest.unwrap_or(container.default_digest())))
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
    /// The digest to write: retail, debug, bypass, preview or none [default: the file's own kind]
    #[arg(long, value_name = "KIND")]
    digest: Option<DigestKind>,
}

impl Renewal {
    pub fn finish(
        &self,
        path: &Path,
        original: &Container<'_>,
        edited: Editor<'_>,
        warnings: &mut Vec<String>,
    ) -> Outcome<Vec<u8>> {
        let kind = self.digest.unwrap_or_else(|| match original.digest_kind() {
            Some(DigestKind::None) => {
                warnings.push("it is unsigned and stays so: --digest retail signs it".into());
                DigestKind::None
            }
            Some(kind) => kind,
            None => {
                warnings
                    .push("its digest was wrong, so it may be damaged; it is signed now".into());
                original.default_digest()
            }
        });
        edited.digest(kind).finish().about(path)
    }
}
