//! What the name of an LLVM struct says of the HLSL type.

use crate::dxil::reflect::buffer::BaseType;
use crate::support::code::with_exact_name;

/// What DXC puts before the name of a struct that it has laid out again for a constant buffer.
const LAYOUT_PREFIXES: [&str; 2] = ["dx.alignment.legacy.", "hostlayout."];

/// Only its name tells that a struct is a texture, sampler or buffer. DXC goes by the first letters
/// alone, and so loses a user's `struct BufferInfo`; here the whole name must match.
pub(super) fn object_type(struct_name: &str) -> Option<BaseType> {
    let name = struct_name.strip_prefix("class.").or(struct_name.strip_prefix("struct."))?;
    let (name, is_template) = name.split_once('<').map_or((name, false), |(name, _)| (name, true));
    let name = name.strip_prefix("RasterizerOrdered").unwrap_or(name);
    let name = if name == "SamplerComparisonState" { "SamplerState" } else { name };
    let base = with_exact_name(name)?;
    let takes_no_type = matches!(
        base,
        BaseType::Sampler | BaseType::ByteAddressBuffer | BaseType::RwByteAddressBuffer
    );
    (is_template || takes_no_type).then_some(base)
}

/// DXC means to strip prefixes, but strips any run of their letters: `struct.scene` gives `ene`.
pub(super) fn reported_name(struct_name: &str) -> &str {
    let prefixes = LAYOUT_PREFIXES.into_iter().chain(["struct."]);
    prefixes.fold(struct_name, |name, prefix| name.trim_start_matches(|c| prefix.contains(c)))
}

/// LLVM puts a number after a name that is taken.
pub(super) fn declared_name(struct_name: &str) -> &str {
    let struct_name = match struct_name.rsplit_once('.') {
        Some((name, number)) if number.parse::<u32>().is_ok() && !name.ends_with("struct") => name,
        _ => struct_name,
    };
    let prefixes = LAYOUT_PREFIXES.into_iter().chain(["struct.", "class."]);
    prefixes.fold(struct_name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name))
}
