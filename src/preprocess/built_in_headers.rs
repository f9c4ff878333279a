//! The headers that DXC has built in. A file of the same name in an include folder comes first.

use super::Language;

/// Each has DXC's guard, so a copy of DXC's own header can be included beside it.
const TEMPLATES: [(&str, &str); 3] =
    [("enable_if", ENABLE_IF), ("type_traits", TYPE_TRAITS), ("vector_utils", VECTOR_UTILS)];

/// These serve SPIR-V and the preview of shader model 6.10.
const OTHERS: [&str; 4] =
    ["dx/linalg.h", "vk/khr/cooperative_matrix.h", "vk/opcode_selector.h", "vk/spirv.h"];

const ENABLE_IF: &str = "\
#if !defined(__HLSL_ENABLE_IF) && __HLSL_VERSION >= 2021
#define __HLSL_ENABLE_IF
namespace hlsl {
template <bool Condition, typename Type> struct enable_if { using type = Type; };
template <typename Type> struct enable_if<false, Type> {};
}
#endif
";

const TYPE_TRAITS: &str = "\
#if !defined(__HLSL_TYPE_TRAITS) && __HLSL_VERSION >= 2021
#define __HLSL_TYPE_TRAITS
namespace hlsl {
template <typename Type> struct __traits { static const bool is_number = false, has_sign = true; };
template <bool HasSign> struct __number { static const bool is_number = true, has_sign = HasSign; };
template <> struct __traits<half> : __number<true> {};
template <> struct __traits<float> : __number<true> {};
template <> struct __traits<double> : __number<true> {};
template <> struct __traits<int> : __number<true> {};
template <> struct __traits<int64_t> : __number<true> {};
template <> struct __traits<uint> : __number<false> {};
template <> struct __traits<uint64_t> : __number<false> {};
#ifdef __HLSL_ENABLE_16_BIT
template <> struct __traits<int16_t> : __number<true> {};
template <> struct __traits<uint16_t> : __number<false> {};
#endif
template <typename Type> struct is_arithmetic { static const bool value = __traits<Type>::is_number; };
template <typename Type> struct is_signed { static const bool value = __traits<Type>::has_sign; };
}
#endif
";

const VECTOR_UTILS: &str = "\
#if !defined(__HLSL_VECTOR_UTILS) && __HLSL_VERSION >= 2021
#define __HLSL_VECTOR_UTILS
#include <enable_if>
namespace hlsl {
template <int Start, int Count, typename Scalar, int Length>
typename enable_if<(Start + Count <= Length), vector<Scalar, Count> >::type slice(vector<Scalar, Length> whole) {
    vector<Scalar, Count> part;
    [unroll] for (int from = Start; from < Start + Count; from++) part[from - Start] = whole[from];
    return part;
}
template <int Count, typename Scalar, int Length>
vector<Scalar, Count> slice(vector<Scalar, Length> whole) { return slice<0, Count>(whole); }
}
#endif
";

#[derive(Clone, Copy)]
pub(super) enum BuiltInHeader {
    Text(&'static str),
    Unsupported,
}

pub(super) fn named(name: &str, language: Language) -> Option<BuiltInHeader> {
    let text = TEMPLATES.iter().find(|row| row.0 == name).map(|row| BuiltInHeader::Text(row.1));
    let header = text.or(OTHERS.contains(&name).then_some(BuiltInHeader::Unsupported))?;
    match language {
        Language::Hlsl => Some(header),
        // They hold templates, and no root signature.
        Language::RootSignature => Some(BuiltInHeader::Text("")),
        Language::Glsl => None,
    }
}
