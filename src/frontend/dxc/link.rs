//! `-link`: makes a shader or a library of libraries.

use super::package::read;
use super::profile::Profile;
use super::{Arguments, Outputs};
use crate::preprocess::IncludeResolver;
use crate::{Error, Linker, Result};

impl Arguments {
    pub(super) fn link(&self, resolver: &dyn IncludeResolver, outputs: &mut Outputs) -> Result<()> {
        let Some(Profile::Shader(stage, _)) = self.profile else {
            return Err(Error::invalid("-link makes a shader or a library, and no root signature"));
        };
        // The input is no file itself.
        outputs.dependencies.clear();
        let list = self.input().unwrap_or("".as_ref()).to_string_lossy();
        let libraries = list.split(';').filter(|name| !name.is_empty());
        let libraries = libraries.map(|name| Ok((name, read(name, resolver, outputs)?)));
        let libraries = libraries.collect::<Result<Vec<_>>>()?;

        let mut linker = Linker::new().shader_model(self.options.model);
        for (name, container) in &libraries {
            linker = linker.library(name, container);
        }
        if let Some(entry) = &self.options.entry {
            linker = linker.entry(entry).stage(stage);
        }
        linker = self.options.exports.iter().fold(linker, |it, list| it.exports(list));
        linker = linker.export_only_shaders(self.options.exports_shaders_only);
        if let Some(space) = self.options.auto_binding_space {
            linker = linker.auto_binding_space(space);
        }
        if let Some(version) = self.options.validator {
            linker = linker.validator(version);
        }
        self.package(&linker.finish()?, resolver, outputs)
    }
}
