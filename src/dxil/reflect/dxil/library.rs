//! A library's functions, each with the resources and buffers that it uses.

use std::collections::HashMap;

use super::buffers::Buffers;
use super::entry::{self, FEATURE_LEVEL};
use crate::container::parts::RuntimeData;
use crate::dxil::reflect::buffer::{Buffer, BufferKind};
use crate::dxil::reflect::limits::RECORD_COST;
use crate::dxil::reflect::resource::BoundResource;
use crate::dxil::reflect::shader::Shader;
use crate::info::{Features, ResourceClass, ShaderStage};
use crate::support::limits::Budget;
use crate::support::wire::index;
use crate::{Error, ModuleInfo, Result};

/// What a function's code shows, which STAT does not have.
pub(super) struct Function<'a> {
    name: &'a str,
    features: Features,
    /// Indices into the module's resources.
    resources: Vec<usize>,
}

impl<'a> Function<'a> {
    pub(super) fn from_runtime_data(
        info: &ModuleInfo,
        runtime_data: &'a RuntimeData,
    ) -> Result<Vec<Self>> {
        let by_class = ResourceClass::METADATA_ORDER
            .map(|class| Vec::from_iter(info.resources_of(class).map(|(at, _)| at)));
        let resolve = |&listed: &u32| {
            let resource = runtime_data.resources.get(index(listed))?;
            by_class.get(index(resource.class.number()))?.get(index(resource.id)).copied()
        };
        let functions = runtime_data.functions.iter().map(|function| {
            let resources = function.resources.iter().map(resolve).collect::<Option<_>>();
            let name = function.name.as_str();
            let resources = resources.ok_or_else(|| {
                Error::malformed(format!("RDAT gives {name:?} a resource that this module lacks"))
                    .with_help("the two parts come from different libraries: compile it again")
            })?;
            Ok(Self { name, features: function.features, resources })
        });
        functions.collect()
    }

    /// A module without bodies has only its entries, each of which may use any resource.
    pub(super) fn from_code(info: &'a ModuleInfo, budget: &Budget) -> Result<Vec<Self>> {
        let in_part_order = |mut resources: Vec<usize>| {
            let rank = |class| ResourceClass::PART_ORDER.iter().position(|&listed| listed == class);
            resources.sort_by_key(|&at| (rank(info.resources[at].class), at));
            resources
        };
        if info.functions.is_empty() {
            budget.spend(info.entries.len().saturating_mul(info.resources.len() * 8))?;
            let bare = |name| Self {
                name,
                features: Features::empty(),
                resources: in_part_order((0..info.resources.len()).collect()),
            };
            return Ok(info.entries.iter().map(|entry| bare(&entry.name)).collect());
        }
        let functions = info.functions.iter().map(|function| Self {
            name: &function.name,
            features: function.features,
            resources: in_part_order(function.resources.clone()),
        });
        Ok(functions.collect())
    }
}

pub(super) fn shaders(
    info: &ModuleInfo,
    mut functions: Vec<Function<'_>>,
    resources: &[BoundResource],
    buffers: &Buffers,
    budget: &Budget,
) -> Result<Vec<Shader>> {
    let mut entries: HashMap<_, _> =
        info.entries.iter().map(|entry| (entry.name.as_str(), entry)).collect();
    functions.sort_by_key(|function| function.name);
    let shaders = functions.into_iter().map(|function| {
        budget.spend(size_of::<Shader>() + function.name.len())?;
        let mut shader = match entries.remove(function.name) {
            Some(entry) => entry::shader(info, entry, budget)?,
            None => Shader::new(function.name.into(), ShaderStage::Library, info.shader_model),
        };
        // That one only tells which stages may call the function.
        shader.features = function.features - Features::USES_DERIVATIVES;
        shader.min_feature_level = FEATURE_LEVEL;
        for at in function.resources {
            budget.spend(RECORD_COST + resources[at].name.len())?;
            shader.resources.push(resources[at].clone());
            match buffers.of(at) {
                Some(other) if !is_reported(other, &resources[at]) => {
                    shader.other_buffers.push(other.clone());
                }
                buffer => shader.buffers.extend(buffer.cloned()),
            }
        }
        Ok(shader)
    });
    shaders.collect()
}

/// Direct3D finds a function's buffer by its resource's name. So it misses an array of structured
/// buffers, whose name ends in `[0]`, and a stripped texture buffer, to which it gives no name.
fn is_reported(buffer: &Buffer, resource: &BoundResource) -> bool {
    match buffer.kind {
        BufferKind::Raw => false,
        BufferKind::Texture => !buffer.variables.is_empty(),
        _ => buffer.name == resource.name,
    }
}
