//! One input of the linker.

use std::collections::VecDeque;

use crate::container::parts::RuntimeData;
use crate::dxil::analysis::Analysis;
use crate::dxil::reflect::Reflection;
use crate::info::Entry;
use crate::ir::{FastMap, FastSet, FunctionId, Module};
use crate::{Container, Error, PartName, Result, unwrap_container, validate};

pub(super) struct Library<'a> {
    pub(super) name: &'a str,
    pub(super) module: Module,
    /// Its resources have the types that its reflection gives them.
    pub(super) analysis: Analysis,
    pub(super) has_16_bit_types: bool,
    /// The functions that DXC has miscompiled. They matter only if they are needed.
    pub(super) malformed: FastSet<FunctionId>,
}

impl<'a> Library<'a> {
    pub(super) fn read(name: &'a str, bytes: &[u8]) -> Result<Self> {
        let bytes = unwrap_container(bytes)?;
        let container = Container::parse(&bytes)?;
        let program =
            container.program()?.ok_or_else(|| Error::wrong_format("it holds no DXIL"))?;
        let mut module = Module::parse(&program.bitcode)?;
        if module.has_debug_info() {
            module.strip_debug_info();
        }
        let malformed = super::vector_casts::drop_malformed(&mut module);
        validate::require_well_formed(&module)?;
        let mut analysis = Analysis::declared(&module, program.bitcode.len())?;
        if !analysis.info.is_library() {
            let error = Error::wrong_format(format!(
                "it is a {} shader, not a library",
                analysis.info.profile
            ));
            return Err(error.with_help("compile it with a profile such as lib_6_3"));
        }
        if let Some(part) =
            container.part(PartName::RDAT).filter(|_| analysis.info.subobjects.is_empty())
        {
            analysis.info.subobjects = RuntimeData::parse_subobjects(part)?;
        }
        let reflection = Reflection::of(&container)?;
        // Constant buffers may share a name, and come in the order of the resources.
        let mut buffers = FastMap::<_, VecDeque<_>>::default();
        for buffer in reflection.buffers() {
            // An array of structured buffers is reflected by its first element.
            let name = buffer.name.strip_suffix("[0]").unwrap_or(&buffer.name);
            buffers.entry(name).or_default().push_back(buffer);
        }
        for resource in &mut analysis.info.resources {
            if let Some(buffer) =
                buffers.get_mut(resource.name.as_str()).and_then(VecDeque::pop_front)
            {
                resource.data_type = buffer.data_type().ok();
                resource.is_one_variable =
                    matches!(&buffer.variables[..], [only] if only.name == resource.name);
            }
        }
        let has_16_bit_types = module.data_layout().contains("-i16:16");
        Ok(Self { name, module, analysis, has_16_bit_types, malformed })
    }

    pub(super) fn patch_function(&self, entry: &Entry) -> Option<FunctionId> {
        let name = entry.hull.as_ref()?.patch_constant_function.as_bytes();
        self.module.functions.ids().find(|&id| self.module.function_name(id) == name)
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&Entry, FunctionId)> {
        let entries = self.analysis.info.entries.iter().zip(&self.analysis.entry_functions);
        entries.filter_map(|(entry, function)| Some((entry, (*function)?)))
    }
}
