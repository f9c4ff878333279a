//! `dxpack link`: libraries to a shader or a library.

use std::path::PathBuf;

use dxpack::Linker;
use dxpack::info::{ShaderModel, ValidatorVersion};

use crate::report::{self, Failure, Outcome};
use crate::{files, overwrite};

#[derive(clap::Args)]
pub struct Command {
    /// The libraries' containers, made by DXC or by dxpack
    #[arg(required = true)]
    libraries: Vec<PathBuf>,
    /// The container to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Make a shader of this entry [default: a library of all that they export]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// What the library exports, as in 'shade;hit,other=closest' [default: everything]
    #[arg(long, value_name = "LIST", conflicts_with = "entry")]
    exports: Vec<String>,
    /// Export entries, and no plain functions
    #[arg(long, conflicts_with = "entry")]
    export_shaders_only: bool,
    /// Assign registers in this space to resources that have none
    #[arg(long, value_name = "SPACE")]
    auto_binding_space: Option<u32>,
    /// Such as 6.6 [default: the latest of the libraries']
    #[arg(long, value_name = "MODEL")]
    shader_model: Option<ShaderModel>,
    /// The validator to make it for, such as 1.8 [default: 1.9]
    #[arg(long, value_name = "VERSION")]
    validator_version: Option<ValidatorVersion>,
}

impl Command {
    pub fn run(self) -> Outcome {
        let mut inputs = Vec::new();
        for path in &self.libraries {
            if overwrite::is_same_file(path, &self.output) && !overwrite::is_forced() {
                return Err(overwrite::replaces_input(&self.output));
            }
            inputs.push((report::printable_path(path), files::read_container(path)?));
        }
        let mut linker =
            inputs.iter().fold(Linker::new(), |it, (name, bytes)| it.library(name, bytes));
        linker = self.entry.as_deref().into_iter().fold(linker, Linker::entry);
        linker = self.exports.iter().fold(linker, |it, list| it.exports(list));
        linker = linker.export_only_shaders(self.export_shaders_only);
        linker = self.auto_binding_space.into_iter().fold(linker, Linker::auto_binding_space);
        linker = self.shader_model.into_iter().fold(linker, Linker::shader_model);
        linker = self.validator_version.into_iter().fold(linker, Linker::validator);
        let failed = |error: dxpack::Error| Failure::in_input(&self.output, &[], &error);
        files::write(&self.output, &linker.finish().map_err(failed)?)
    }
}
