//! `dxpack strip`.

use dxpack::{Container, PartName};

use crate::batch::{Inputs, Kind, Outputs};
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

impl Command {
    pub fn run(self) -> Outcome {
        let Unwanted { debug, reflection, private, root_signature, part: named } = self.unwanted;
        let groups = [
            (debug, PartName::DEBUG),
            (reflection, PartName::REFLECTION),
            (private, &[PartName::PRIV]),
            (root_signature, &[PartName::RTS0]),
            (true, &named),
        ];
        let names: Vec<_> = groups.iter().filter(|it| it.0).flat_map(|it| it.1).copied().collect();
        let is_single = self.inputs.is_single();
        self.inputs.convert(Kind::Container, &self.outputs, "stripped", |path, bytes, warnings| {
            let container = Container::parse(bytes).about(path)?;
            let absent = named.iter().filter(|&&name| is_single && container.part(name).is_none());
            warnings.extend(absent.map(|name| format!("it has no {name} part")));
            self.renewal.finish(path, &container, container.edit().without(&names), warnings)
        })
    }
}
