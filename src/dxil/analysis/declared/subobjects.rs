//! The nodes of `dx.subobjects`.

use super::Operand;
use crate::Result;
use crate::info::{PipelineFlags, StateObjectFlags, Subobject, SubobjectKind, SubobjectTag};

const WHAT: &str = "the subobject";

pub(super) fn subobject(node: Operand<'_>) -> Result<Subobject> {
    let [name] = node.fields(WHAT)?;
    let name = name.text("a subobject's name")?;
    let kind = kind(node).map_err(|error| error.within(format!("{name:?}")))?;
    Ok(Subobject::new(name, kind))
}

fn kind(node: Operand<'_>) -> Result<SubobjectKind> {
    use {SubobjectKind as Kind, SubobjectTag as Tag};
    let [_, tag, first] = node.fields(WHAT)?;
    let second = || node.fields::<4>(WHAT).map(|[.., second]| second);
    let name = |name: Operand<'_>| name.text("a name").map(String::from);
    Ok(match tag.code("the kind")? {
        Tag::StateObjectConfig => {
            Kind::StateObjectConfig(StateObjectFlags::from_bits_retain(first.number("the flags")?))
        }
        Tag::GlobalRootSignature => Kind::GlobalRootSignature(first.array("the root signature")?),
        Tag::LocalRootSignature => Kind::LocalRootSignature(first.array("the root signature")?),
        Tag::Association => Kind::Association {
            subobject: name(first)?,
            exports: second()?.each("the exports", name)?,
        },
        Tag::ShaderConfig => Kind::ShaderConfig {
            max_payload_bytes: first.number("the payload size")?,
            max_attribute_bytes: second()?.number("the attribute size")?,
        },
        Tag::PipelineConfig => {
            Kind::PipelineConfig { max_recursion_depth: first.number("the depth")? }
        }
        Tag::PipelineConfig1 => Kind::PipelineConfig1 {
            max_recursion_depth: first.number("the depth")?,
            flags: PipelineFlags::from_bits_retain(second()?.number("the flags")?),
        },
        Tag::HitGroup => {
            let [.., intersection, any_hit, closest_hit] = node.fields::<6>(WHAT)?;
            Kind::HitGroup {
                kind: first.code("the hit group's kind")?,
                any_hit: name(any_hit)?,
                closest_hit: name(closest_hit)?,
                intersection: name(intersection)?,
            }
        }
    })
}
