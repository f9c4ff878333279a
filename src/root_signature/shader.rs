//! Whether a root signature binds what a shader uses. The rules are those of DXC's validator.

use super::place::Place;
use super::registers::{Claim, RegisterMap, Registers};
use super::{DescriptorRange, DescriptorTable, RootFlags, RootSignature, Visibility};
use crate::info::{ModuleInfo, Resource, ResourceClass, ResourceFlags, ResourceKind, ShaderStage};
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

/// The visibility that names a stage alone, and the flag that locks it out.
fn stage_controls(stage: ShaderStage) -> (Visibility, RootFlags) {
    match stage {
        ShaderStage::Vertex => (Visibility::Vertex, RootFlags::DENY_VERTEX_SHADER_ROOT_ACCESS),
        ShaderStage::Hull => (Visibility::Hull, RootFlags::DENY_HULL_SHADER_ROOT_ACCESS),
        ShaderStage::Domain => (Visibility::Domain, RootFlags::DENY_DOMAIN_SHADER_ROOT_ACCESS),
        ShaderStage::Geometry => {
            (Visibility::Geometry, RootFlags::DENY_GEOMETRY_SHADER_ROOT_ACCESS)
        }
        ShaderStage::Pixel => (Visibility::Pixel, RootFlags::DENY_PIXEL_SHADER_ROOT_ACCESS),
        ShaderStage::Amplification => {
            (Visibility::Amplification, RootFlags::DENY_AMPLIFICATION_SHADER_ROOT_ACCESS)
        }
        ShaderStage::Mesh => (Visibility::Mesh, RootFlags::DENY_MESH_SHADER_ROOT_ACCESS),
        _ => (Visibility::All, RootFlags::empty()),
    }
}

impl RootSignature {
    /// [Checks](Self::check) the signature, and checks that it binds every resource of a
    /// shader for that shader's stage. Gives the first fault.
    ///
    /// As in DXC, one parameter or range must hold a whole array, and of an unbounded array only
    /// the first register is looked for. A library is refused: it has no one stage.
    pub fn check_against(&self, shader: &ModuleInfo) -> Result<()> {
        if shader.is_library() {
            return Err(Error::invalid("a library cannot be checked against one root signature")
                .with_help("a library names its root signatures in subobjects"));
        }
        self.check()?;
        let bindings = shader.resources.iter().map(ShaderBinding::from);
        self.binding_faults(shader.profile, bindings).next().map_or(Ok(()), Err)
    }

    /// Every way in which the signature fails a shader's bindings, apart from its own
    /// [`faults`](Self::faults).
    pub(crate) fn binding_faults(
        &self,
        stage: ShaderStage,
        bindings: impl IntoIterator<Item = ShaderBinding>,
    ) -> impl Iterator<Item = Error> {
        let map = RegisterMap::new(&self.entries()).0;
        let mut bindings = bindings.into_iter().peekable();
        let denial = self.flags & stage_controls(stage).1;
        let denied = (!denial.is_empty() && bindings.peek().is_some()).then(|| {
            Error::invalid(format!(
                "the {stage} shader binds resources, but the root signature has the flag {denial}"
            ))
            .with_help("remove the flag")
        });
        bindings.filter_map(move |binding| binding.check(&map, stage).err()).chain(denied)
    }
}

impl ShaderBinding {
    fn check(self, map: &RegisterMap, stage: ShaderStage) -> Result<()> {
        let Self { class, access, space, first, last } = self;
        let registers = Registers { class, space, first, last };
        let fault = |problem: &str, help: String| {
            Err(Error::invalid(format!("the {stage} shader's {class} at {registers} {problem}"))
                .with_help(help))
        };
        let own = stage_controls(stage).0;
        let is_visible = |claim: &Claim| [Visibility::All, own].contains(&claim.visibility);
        let nearest =
            map.holding_first(registers).max_by_key(|it| (is_visible(it), it.registers.last));
        let uncovered = "is not covered by the root signature";
        let Some(claim @ Claim { place, visibility, .. }) = nearest else {
            return fault(uncovered, format!("add it, for example as {}", self.example()));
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
                format!("make {place} a table, such as {}", self.example()),
            ),
            _ => Ok(()),
        }
    }

    /// A root parameter that would cover it.
    fn example(self) -> String {
        let Self { class, space, first, last, .. } = self;
        let count = if last == u32::MAX { last } else { last.saturating_sub(first) + 1 };
        let range = DescriptorRange::new(class, first).with_count(count).in_space(space);
        RootSignature::default().with_parameter(DescriptorTable::new([range])).to_string()
    }
}
