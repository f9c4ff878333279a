//! Prints a root signature as text, one element or range to a line, with defaults left out.

use std::fmt::{self, Display};

use super::lex;
use super::words::{Element, Field, Keyword, UNBOUNDED};
use crate::container::root_signature::place::Place;
use crate::container::root_signature::{
    DescriptorRange, DescriptorTable, RootDescriptor, RootFlags, RootParameter, RootSignature,
    StaticSampler, Visibility,
};
use crate::info::ResourceClass;
use crate::{Code, Error, Remedy, Result};

/// The root-signature language. It does not say the version.
impl Display for RootSignature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut elements = Vec::new();
        if !self.flags.is_empty() {
            elements.push(format!("{}({})", Element::RootFlags, self.flags));
        }
        elements.extend(self.parameters.iter().map(parameter));
        elements.extend(self.static_samplers.iter().map(sampler));
        if elements.is_empty() {
            // No text at all would compile too, but looks like a failure.
            return write!(f, "{}(0)", Element::RootFlags);
        }
        f.write_str(&elements.join(",\n"))
    }
}

/// Refuses the valid values that the language has no spelling for.
pub(super) fn check_spellable(signature: &RootSignature) -> Result<()> {
    let refuse = |place: Place, what: String| {
        Err(Error::unsupported(format!("the root-signature language cannot spell {what}"))
            .within(place)
            .with_help("the JSON form of the container keeps every value")
            .with_remedy(Remedy::EditAsJson))
    };
    let unnamed = signature.flags.difference(RootFlags::all());
    if !unnamed.is_empty() {
        return refuse(Place::Flags, format!("the flag {unnamed}"));
    }
    for (index, sampler) in signature.static_samplers.iter().enumerate() {
        let (field, value): (_, &dyn Display) = if sampler.comparison_func.known().is_none() {
            (Field::ComparisonFunc, &sampler.comparison_func)
        } else if sampler.border_color.known().is_none() {
            (Field::BorderColor, &sampler.border_color)
        } else if sampler.min_lod.is_infinite() {
            (Field::MinLod, &sampler.min_lod)
        } else if sampler.max_lod.is_infinite() {
            (Field::MaxLod, &sampler.max_lod)
        } else {
            continue;
        };
        return refuse(Place::Sampler(index), format!("{field}={value}"));
    }
    Ok(())
}

/// An element or range whose closing parenthesis is still to come.
struct Call(String);

impl Call {
    fn new(name: impl Display, class: ResourceClass, register: u32) -> Self {
        Self(format!("{name}({}{register}", class.register_letter()))
    }

    fn with(self, field: Field, value: impl Display) -> Self {
        Self(format!("{}, {field}={value}", self.0))
    }

    /// Compares spellings, which tells `-0.0` from `0.0`.
    fn unless<T>(self, default: T, field: Field, value: T, spell: impl Fn(T) -> String) -> Self {
        let value = spell(value);
        if value == spell(default) { self } else { self.with(field, value) }
    }

    fn optional<T: Default + Display>(self, field: Field, value: T) -> Self {
        self.unless(T::default(), field, value, |value| value.to_string())
    }

    fn end(self, visibility: Visibility) -> String {
        self.unless(Visibility::All, Field::Visibility, visibility, keyword).0 + ")"
    }
}

fn keyword<K: Keyword>(value: K) -> String {
    code(value.into())
}

fn code<K: Keyword>(value: Code<K>) -> String {
    match value.known() {
        Some(_) => format!("{}{value}", K::PREFIX),
        None => value.to_string(),
    }
}

/// The shortest spelling, unless DXC misreads it: it refuses that of the largest float.
fn float(value: f32) -> String {
    let short = format!("{value:?}");
    if lex::float(&short) == Some(value) { short } else { format!("{value:.9e}") }
}

fn parameter(parameter: &RootParameter) -> String {
    match parameter {
        RootParameter::Table(ranges) => table(ranges),
        RootParameter::Constants(constants) => {
            Call::new(Element::RootConstants, ResourceClass::ConstantBuffer, constants.register)
                .with(Field::ConstantCount, constants.count)
                .optional(Field::Space, constants.space)
                .end(constants.visibility)
        }
        RootParameter::Cbv(view) => descriptor(ResourceClass::ConstantBuffer, view),
        RootParameter::Srv(view) => descriptor(ResourceClass::Srv, view),
        RootParameter::Uav(view) => descriptor(ResourceClass::Uav, view),
    }
}

fn descriptor(class: ResourceClass, view: &RootDescriptor) -> String {
    Call::new(class, class, view.register)
        .optional(Field::Space, view.space)
        .optional(Field::Flags, view.flags)
        .end(view.visibility)
}

fn table(table: &DescriptorTable) -> String {
    let mut items: Vec<_> = table.ranges.iter().map(range).collect();
    // The parentheses may not be empty.
    if table.visibility != Visibility::All || items.is_empty() {
        items.push(format!("{}={}", Field::Visibility, keyword(table.visibility)));
    }
    match table.ranges.len() {
        0 | 1 => format!("{}({})", Element::DescriptorTable, items.join(", ")),
        _ => format!("{}(\n    {})", Element::DescriptorTable, items.join(",\n    ")),
    }
}

fn range(range: &DescriptorRange) -> String {
    let count = |count| match count {
        DescriptorRange::UNBOUNDED => UNBOUNDED.into(),
        _ => u32::to_string(&count),
    };
    Call::new(range.class, range.class, range.register)
        .unless(1, Field::DescriptorCount, range.count, count)
        .optional(Field::Space, range.space)
        .unless(DescriptorRange::APPEND, Field::Offset, range.offset, |offset| offset.to_string())
        .optional(Field::Flags, range.flags)
        .end(Visibility::All)
}

fn sampler(sampler: &StaticSampler) -> String {
    let default = StaticSampler::new(sampler.register);
    Call::new(Element::StaticSampler, ResourceClass::Sampler, sampler.register)
        .optional(Field::Space, sampler.space)
        .unless(default.filter, Field::Filter, sampler.filter, keyword)
        .unless(default.address_u, Field::AddressU, sampler.address_u, keyword)
        .unless(default.address_v, Field::AddressV, sampler.address_v, keyword)
        .unless(default.address_w, Field::AddressW, sampler.address_w, keyword)
        .unless(default.mip_lod_bias, Field::MipLodBias, sampler.mip_lod_bias, float)
        .unless(default.max_anisotropy, Field::MaxAnisotropy, sampler.max_anisotropy, |limit| {
            limit.to_string()
        })
        .unless(default.comparison_func, Field::ComparisonFunc, sampler.comparison_func, code)
        .unless(default.border_color, Field::BorderColor, sampler.border_color, code)
        .unless(default.min_lod, Field::MinLod, sampler.min_lod, float)
        .unless(default.max_lod, Field::MaxLod, sampler.max_lod, float)
        .optional(Field::Flags, sampler.flags)
        .end(sampler.visibility)
}
