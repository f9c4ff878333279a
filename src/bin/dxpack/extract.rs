//! `dxpack extract`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use dxpack::parts::Program;
use dxpack::{Container, Editor, PartName};

use crate::report::{self, About, Failure, Outcome};
use crate::{files, overwrite, root_signature};

#[derive(clap::Args)]
pub struct Command {
    /// A container, a PDB or a C header, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    wanted: Wanted,
    /// The subobject that holds the root signature, if the file is a library with several
    #[arg(long, value_name = "NAME")]
    subobject: Option<String>,
    /// Where to write it, or - for standard output
    #[arg(short, long, value_name = "OUT")]
    #[arg(required_unless_present = "sources", conflicts_with = "sources")]
    output: Option<PathBuf>,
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
    /// The container inside a PDB or a C header
    #[arg(long)]
    container: bool,
    /// The source files in the debug information, into this directory
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
}

impl Command {
    pub fn run(self) -> Outcome {
        let Self { file, wanted, subobject, output } = self;
        if subobject.is_some() && !wanted.root_signature {
            return Err(Failure::usage("--subobject needs --root-signature"));
        }
        let bytes = files::read_container(&file)?;
        let container = Container::parse(&bytes).about(&file)?;
        if let Some(directory) = wanted.sources {
            return write_sources(&file, &container, &directory);
        }
        let output = output.unwrap_or_default();
        let part = |name| container.part(name).ok_or_else(|| lacks(&file, &container, name));
        if wanted.container {
            files::write(&output, &bytes)
        } else if let Some(name) = wanted.part {
            files::write(&output, part(name)?)
        } else if wanted.root_signature {
            let signature = root_signature::stored_part(&file, &container, subobject.as_deref())?;
            let alone = Editor::new().with_part(PartName::RTS0, signature);
            files::write(&output, &alone.finish().about(&file)?)
        } else if wanted.debug_bitcode {
            files::write(&output, &Program::parse(part(PartName::ILDB)?).about(&file)?.bitcode)
        } else {
            let program = container.any_program().about(&file)?;
            let program = program.ok_or_else(|| lacks(&file, &container, PartName::DXIL))?;
            files::write(&output, &program.bitcode)
        }
    }
}

fn lacks(file: &Path, container: &Container<'_>, name: PartName) -> Failure {
    let present: String =
        container.parts().iter().map(|part| format!(" {}", part.name())).collect();
    let help = format!("its parts are:{present}");
    Failure::in_file(file, format!("the container has no {name} part"), Some(&help))
}

/// Writes each source below `directory`, and prints its path.
fn write_sources(file: &Path, container: &Container<'_>, directory: &Path) -> Outcome {
    let sources = container.sources().about(file)?;
    if sources.is_empty() {
        let help = match container.debug_name().about(file)? {
            Some(pdb) if container.part(PartName::ILDB).is_none() => {
                format!("they may be in its PDB, {}", pdb.name)
            }
            _ => "compile the shader with -Zi, and give its PDB or use -Qembed_debug".into(),
        };
        return Err(Failure::in_file(file, "it holds no source files", Some(&help)));
    }
    let mut names = Names::default();
    let mut paths = Vec::with_capacity(sources.len());
    for source in &sources {
        let relative = names.unique(dxpack::debug::relative_path(&source.name));
        let path = directory.join(&relative);
        if let Some(link) =
            path.ancestors().take(relative.iter().count()).find(|path| path.is_symlink())
        {
            let message = "this is a symbolic link, which could lead out of the directory";
            return Err(Failure::in_file(link, message, Some("extract into an empty directory")));
        }
        let differs = || !files::try_read(&path).is_ok_and(|existing| existing == *source.contents);
        if !overwrite::is_forced() && path.is_file() && differs() {
            let help = "extract into an empty directory, or give --force; nothing was written";
            return Err(Failure::in_file(&path, "it exists, with other contents", Some(help)));
        }
        paths.push(path);
    }
    for (source, path) in sources.iter().zip(paths) {
        files::create_directory(path.parent().unwrap_or(directory))?;
        files::write(&path, &source.contents)?;
        files::print(report::printable(&path.to_string_lossy()) + "\n")?;
    }
    Ok(())
}

/// The paths that are taken, in lower case, each with the last number that a namesake got.
#[derive(Default)]
struct Names(HashMap<String, usize>);

impl Names {
    /// Numbers a file whose path is taken, as in `fog.hlsl.2`.
    fn unique(&mut self, wanted: PathBuf) -> PathBuf {
        let key = |path: &Path| path.to_string_lossy().to_lowercase();
        let mut path = wanted.clone();
        while self.0.contains_key(&key(&path)) {
            let number = self.0.entry(key(&wanted)).and_modify(|last| *last += 1).or_default();
            path = format!("{}.{number}", wanted.display()).into();
        }
        self.0.insert(key(&path), 1);
        path
    }
}
