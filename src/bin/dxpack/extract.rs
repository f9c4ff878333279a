//! `dxpack extract`.

use std::path::PathBuf;

use dxpack::parts::Program;
use dxpack::{Container, Editor, PartName};

use crate::files;
use crate::report::{About, Failure, Outcome};

#[derive(clap::Args)]
pub struct Command {
    /// A container, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    wanted: Wanted,
    /// Where to write it, or - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Wanted {
    /// The contents of the first part of this name
    #[arg(long, value_name = "NAME")]
    part: Option<PartName>,
    /// The program's bitcode, which `build` takes
    #[arg(long)]
    bitcode: bool,
    /// The bitcode with debug information, from ILDB
    #[arg(long)]
    debug_bitcode: bool,
    /// The root signature, as a signed container of its own
    #[arg(long)]
    root_signature: bool,
}

impl Command {
    pub fn run(self) -> Outcome {
        let Self { file, wanted, output } = self;
        let bytes = files::read(&file)?;
        let container = Container::parse(&bytes).about(&file)?;
        let names = || container.parts().iter().map(|part| part.name());
        let part = |name| {
            container.part(name).ok_or_else(|| {
                let present: String = names().map(|name| format!(" {name}")).collect();
                let help = format!("its parts are:{present}");
                Failure::in_file(&file, format!("the container has no {name} part"), Some(&help))
            })
        };
        if let Some(name) = wanted.part {
            files::write(&output, part(name)?)
        } else if wanted.root_signature {
            let signature = part(PartName::RTS0)?;
            let alone = Editor::new().with_part(PartName::RTS0, signature);
            files::write(&output, &alone.finish().about(&file)?)
        } else {
            let name = if wanted.bitcode { PartName::DXIL } else { PartName::ILDB };
            files::write(&output, &Program::parse(part(name)?).about(&file)?.bitcode)
        }
    }
}
