//! `dxpack strip`.

use std::path::PathBuf;

use dxpack::{Container, PartName};

use crate::batch::{Inputs, Kind, Outputs};
use crate::pdb::{self, Destination};
use crate::report::{About, Outcome};
use crate::sign::Renewal;

#[derive(clap::Args)]
#[command(after_help = "Without -o or --out-dir, each file is replaced.")]
pub struct Command {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    unwanted: Unwanted,
    #[command(flatten)]
    renewal: Renewal,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(clap::Args)]
#[group(required = true)]
struct Unwanted {
    /// Remove debug information (ILDB, SRCI, PDBI, SDBG, SPDB), but keep the debug name
    #[arg(long)]
    debug: bool,
    /// The same, but save it in this PDB file, or in this directory under the debug name
    #[arg(long, value_name = "PATH")]
    pdb: Option<PathBuf>,
    /// Remove reflection data (STAT, RDEF)
    #[arg(long)]
    reflection: bool,
    /// Remove private data (PRIV)
    #[arg(long)]
    private: bool,
    /// Remove the root signature (RTS0)
    #[arg(long)]
    root_signature: bool,
    /// Remove the parts of this name; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    part: Vec<PartName>,
}

impl Unwanted {
    fn names(&self) -> Vec<PartName> {
        let groups = [
            (self.debug, PartName::DEBUG),
            (self.reflection, PartName::REFLECTION),
            (self.private, &[PartName::PRIV]),
            (self.root_signature, &[PartName::RTS0]),
            (true, &self.part),
        ];
        let chosen = groups.into_iter().filter_map(|(is_chosen, names)| is_chosen.then_some(names));
        chosen.flatten().copied().collect()
    }
}

impl Command {
    pub fn run(self) -> Outcome {
        let Self { inputs, unwanted, renewal, outputs } = self;
        let output = inputs.single_output(Kind::Container, &outputs);
        let pdb = unwanted.pdb.as_deref().map(|path| Destination::new(path, output.as_deref()));
        let (pdb, names, is_single) = (pdb.transpose()?, unwanted.names(), inputs.is_single());
        inputs.convert(Kind::Container, &outputs, "stripped", |path, bytes, warnings| {
            let container = Container::parse(bytes).about(path)?;
            let split = pdb.as_ref().map(|pdb| pdb.split(path, &container)).transpose()?.flatten();
            // In a batch it is usual that some files have nothing to remove.
            if is_single {
                let absent = unwanted.part.iter().filter(|&&name| container.part(name).is_none());
                warnings.extend(absent.map(|name| format!("it has no {name} part")));
                if pdb.is_some() && split.is_none() {
                    warnings.push(pdb::NOTHING_TO_SAVE.into());
                }
            }
            let (editor, file) = split.map(|split| (split.shader, split.pdb)).unzip();
            let editor = editor.unwrap_or_else(|| container.edit());
            let stripped = renewal.finish(path, &container, editor.without(&names), warnings)?;
            if let Some((pdb, file)) = pdb.as_ref().zip(file) {
                pdb.save(path, &file)?;
            }
            Ok(stripped)
        })
    }
}
