//! Whether a root signature binds what a shader uses. The rules are those of DXC's validator.

use super::place::Place;
use super::registers::{Claim, RegisterMap, Registers};
use super::{DescriptorTable, RootFlags, RootSignature, Visibility};
use crate::info::{
    Features, ModuleInfo, Resource, ResourceClass, ResourceFlags, ResourceKind, ShaderStage,
};
use crate::{Error, Result};

/// One binding of a shader, with as much as PSV0 says about it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShaderBinding {
    pub(crate) class: ResourceClass,
    pub(crate) access: Access,
    pub(crate) space: u32,
    pub(crate) first: u32,
    /// `u32::MAX` if it is unbounded.
    pub(crate) last: u32,
}

/// What a binding needs beyond an address, which is all that a root descriptor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// A constant buffer, a sampler, a raw or structured buffer, or an acceleration structure.
    Plain,
    /// Any other SRV or UAV.
    Typed,
    /// A structured UAV with a counter.
    Counted,
}

impl From<&Resource> for ShaderBinding {
    fn from(resource: &Resource) -> Self {
        use ResourceKind as Kind;
        let access = match resource.kind {
            Kind::StructuredBuffer if resource.flags.contains(ResourceFlags::COUNTER) => {
                Access::Counted
            }
            Kind::ConstantBuffer | Kind::Sampler | Kind::AccelerationStructure => Access::Plain,
            kind if kind.is_raw_or_structured() => Access::Plain,
            _ => Access::Typed,
        };
        let Resource { class, binding, .. } = *resource;
        Self { class, access, space: binding.space, first: binding.register, last: binding.last() }
    }
}

/// How a root signature singles out a stage.
pub(super) struct StageControls {
    /// The visibility that names it alone, or `All` if there is none.
    pub(super) visibility: Visibility,
    /// The flag that locks it out, if there is one.
    pub(super) denial: RootFlags,
}

impl StageControls {
    pub(super) fn of(stage: ShaderStage) -> Self {
        use {RootFlags as Flags, ShaderStage as Stage};
        let (visibility, denial) = match stage {
            Stage::Vertex => (Visibility::Vertex, Flags::DENY_VERTEX_SHADER_ROOT_ACCESS),
            Stage::Hull => (Visibility::Hull, Flags::DENY_HULL_SHADER_ROOT_ACCESS),
            Stage::Domain => (Visibility::Domain, Flags::DENY_DOMAIN_SHADER_ROOT_ACCESS),
            Stage::Geometry => (Visibility::Geometry, Flags::DENY_GEOMETRY_SHADER_ROOT_ACCESS),
            Stage::Pixel => (Visibility::Pixel, Flags::DENY_PIXEL_SHADER_ROOT_ACCESS),
            Stage::Amplification => {
                (Visibility::Amplification, Flags::DENY_AMPLIFICATION_SHADER_ROOT_ACCESS)
            }
            Stage::Mesh => (Visibility::Mesh, Flags::DENY_MESH_SHADER_ROOT_ACCESS),
            _ => (Visibility::All, Flags::empty()),
        };
        Self { visibility, denial }
    }
}

/// A descriptor heap that a shader can index, and the flag that lets it.
pub(super) struct HeapFlag {
    name: &'static str,
    pub(super) feature: Features,
    pub(super) flag: RootFlags,
}

pub(super) const HEAP_FLAGS: [HeapFlag; 2] = [
    HeapFlag {
        name: "ResourceDescriptorHeap",
        feature: Features::RESOURCE_HEAP_INDEXING,
        flag: RootFlags::CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED,
    },
    HeapFlag {
        name: "SamplerDescriptorHeap",
        feature: Features::SAMPLER_HEAP_INDEXING,
        flag: RootFlags::SAMPLER_HEAP_DIRECTLY_INDEXED,
    },
];

impl RootSignature {
    /// [Checks](Self::check) the signature, and checks that it binds every resource of a
    /// shader for that shader's stage. Returns the first fault.
    ///
    /// As in DXC, one parameter or range must hold a whole array, and of an unbounded array only
    /// the first register is looked for. A library is refused: it has no one stage.
    pub fn check_against(&self, shader: &ModuleInfo) -> Result<()> {
        if shader.is_library() {
            return Err(Error::invalid("a library cannot be checked against one root signature")
                .with_help("a library names its root signatures in subobjects"));
        }
        self.check()?;
        self.resource_faults(shader).next().map_or(Ok(()), Err)
    }

    /// Like [`binding_faults`](Self::binding_faults), with the resources' names where they have any.
    pub(crate) fn resource_faults(&self, shader: &ModuleInfo) -> impl Iterator<Item = Error> {
        let named = shader.resources.iter().map(|resource| (resource.into(), &*resource.name));
        self.named_faults(shader.profile, named)
    }

    /// What DXC accepts with this shader and Direct3D does not: indexing a descriptor heap without
    /// the flag that allows it. The signature's own [`warnings`](Self::warnings) are not included.
    pub fn warnings_against(&self, shader: &ModuleInfo) -> Vec<Error> {
        self.heap_faults(shader.profile, shader.flags.features())
    }

    /// One fault for each heap that a shader with these features indexes, and may not.
    pub(crate) fn heap_faults(&self, stage: ShaderStage, features: Features) -> Vec<Error> {
        let forbidden = HEAP_FLAGS
            .iter()
            .filter(|heap| features.contains(heap.feature) && !self.flags.contains(heap.flag));
        let fault = |HeapFlag { name, flag, .. }: &HeapFlag| {
            Error::invalid(format!(
                "the {stage} shader indexes {name}, but the root signature lacks the flag {flag}"
            ))
            .with_help("add the flag to its RootFlags")
        };
        forbidden.map(fault).collect()
    }

    /// Every way in which the signature fails a shader's bindings, apart from its own
    /// [`faults`](Self::faults).
    pub(crate) fn binding_faults(
        &self,
        stage: ShaderStage,
        bindings: impl IntoIterator<Item = ShaderBinding>,
    ) -> impl Iterator<Item = Error> {
        self.named_faults(stage, bindings.into_iter().map(|binding| (binding, "")))
    }

    fn named_faults<'a>(
        &self,
        stage: ShaderStage,
        bindings: impl Iterator<Item = (ShaderBinding, &'a str)>,
    ) -> impl Iterator<Item = Error> {
        let map = RegisterMap::new(&self.entries());
        let mut bindings = bindings.peekable();
        let denial = self.flags & StageControls::of(stage).denial;
        let denied = (!denial.is_empty() && bindings.peek().is_some()).then(|| {
            Error::invalid(format!(
                "the {stage} shader binds resources, but the root signature has the flag {denial}"
            ))
            .with_help("remove the flag")
        });
        bindings
            .filter_map(move |(binding, name)| binding.check(name, &map, stage).err())
            .chain(denied)
    }
}

impl ShaderBinding {
    fn check(self, name: &str, map: &RegisterMap, stage: ShaderStage) -> Result<()> {
        let Self { class, access, space, first, last } = self;
        let registers = Registers { class, space, first, last };
        let fault = |problem: &str, help: String| {
            let name = if name.is_empty() { String::new() } else { format!(" {name:?}") };
            Err(Error::invalid(format!(
                "the {stage} shader's {class}{name} at {registers} {problem}"
            ))
            .with_help(help))
        };
        let own = StageControls::of(stage).visibility;
        let is_visible = |claim: &Claim| [Visibility::All, own].contains(&claim.visibility);
        let nearest = map
            .holding_first(registers)
            .max_by_key(|claim| (is_visible(claim), claim.registers.last));
        let uncovered = "is not covered by the root signature";
        let Some(claim @ Claim { place, visibility, .. }) = nearest else {
            return fault(uncovered, format!("add it, for example as {}", example(registers)));
        };
        if !is_visible(&claim) {
            let help = format!("{place} binds it for {visibility} only: make it visible to {own}");
            return fault(uncovered, help);
        }
        if last != u32::MAX && last > claim.registers.last {
            let help = format!(
                "{place} binds only {}, and one range must hold the whole array",
                claim.registers
            );
            return fault(uncovered, help);
        }
        let needs = match access {
            Access::Typed => "is a texture or typed buffer",
            Access::Counted => "has a counter",
            Access::Plain => return Ok(()),
        };
        match place {
            Place::Parameter(_) => fault(
                &format!("{needs}, which a root descriptor cannot bind"),
                format!("make {place} a table, such as {}", example(registers)),
            ),
            _ => Ok(()),
        }
    }
}

/// A root parameter that would cover these registers.
fn example(registers: Registers) -> String {
    RootSignature::default()
        .with_parameter(DescriptorTable::new([registers.to_range()]))
        .to_string()
}
