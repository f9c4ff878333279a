//! The macros that a compiler defines by itself, as the text of a header. HLSL's are DXC 1.9.2607's.

use super::{Dialect, Language, Target};
use crate::info::ShaderStage;
use crate::support::code::Coded;

const CONSTANTS: &str = "\
#define __hlsl_dx_compiler 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 9
#define __DXC_VERSION_RELEASE 2607
#define __DXC_VERSION_COMMITS 0
#define __llvm__ 1
#define __clang__ 1
#define __clang_major__ 3
#define __clang_minor__ 7
#define __clang_patchlevel__ 0
#define __clang_version__ \"3.7.0\"
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 1
#define __GXX_ABI_VERSION 1002
#define __VERSION__ \"4.2.1 Compatible dxc\"
#define __LITTLE_ENDIAN__ 1
#define __BYTE_ORDER__ 1234
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __FLT_RADIX__ 2
#define __is_identifier(name) 1
#define __has_attribute(name) 0
#define __has_builtin(name) 0
#define __has_cpp_attribute(name) 0
#define __has_declspec_attribute(name) 0
#define __has_extension(name) 0
#define __has_feature(name) 0
#define __has_warning(name) 0
";

/// The limits of `float` and `double`, as in `__FLT_MAX__` and `__DBL_MAX__`.
const FLOAT_LIMITS: [[&str; 3]; 13] = [
    ["DENORM_MIN", "1.40129846e-45F", "4.9406564584124654e-324"],
    ["DIG", "6", "15"],
    ["EPSILON", "1.19209290e-7F", "2.2204460492503131e-16"],
    ["HAS_DENORM", "1", "1"],
    ["HAS_INFINITY", "1", "1"],
    ["HAS_QUIET_NAN", "1", "1"],
    ["MANT_DIG", "24", "53"],
    ["MAX", "3.40282347e+38F", "1.7976931348623157e+308"],
    ["MAX_10_EXP", "38", "308"],
    ["MAX_EXP", "128", "1024"],
    ["MIN", "1.17549435e-38F", "2.2250738585072014e-308"],
    ["MIN_10_EXP", "(-37)", "(-307)"],
    ["MIN_EXP", "(-125)", "(-1021)"],
];

const NAMED_STAGES: [(&str, ShaderStage); 9] = [
    ("__SHADER_STAGE_PIXEL", ShaderStage::Pixel),
    ("__SHADER_STAGE_VERTEX", ShaderStage::Vertex),
    ("__SHADER_STAGE_GEOMETRY", ShaderStage::Geometry),
    ("__SHADER_STAGE_HULL", ShaderStage::Hull),
    ("__SHADER_STAGE_DOMAIN", ShaderStage::Domain),
    ("__SHADER_STAGE_COMPUTE", ShaderStage::Compute),
    ("__SHADER_STAGE_LIBRARY", ShaderStage::Library),
    ("__SHADER_STAGE_MESH", ShaderStage::Mesh),
    ("__SHADER_STAGE_AMPLIFICATION", ShaderStage::Amplification),
];

/// DXC's number for an invalid stage, which is that of its root-signature profiles.
const NO_STAGE: u32 = 16;

/// What glslang defines for Vulkan. The front end adds the macros of the version and the stage.
const GLSL: &str = "#define VULKAN 100\n";

pub(super) fn header(dialect: Dialect, target: Option<Target>) -> String {
    if dialect.language == Language::Glsl {
        return GLSL.into();
    }
    let mut header = String::with_capacity(4 * CONSTANTS.len());
    header += CONSTANTS;
    for [name, float, double] in FLOAT_LIMITS {
        header.extend(["#define __FLT_", name, "__ ", float, "\n"]);
        header.extend(["#define __DBL_", name, "__ ", double, "\n"]);
    }
    let mut define = |name: &str, value: u32| {
        header.extend(["#define ", name, " ", itoa::Buffer::new().format(value), "\n"]);
    };
    define("__HLSL_VERSION", dialect.hlsl_version);
    for (name, stage) in NAMED_STAGES {
        define(name, stage.to_code());
    }
    define("__SHADER_TARGET_STAGE", target.map_or(NO_STAGE, |target| target.stage.to_code()));
    define("__SHADER_TARGET_MAJOR", target.map_or(0, |target| target.model.major()));
    define("__SHADER_TARGET_MINOR", target.map_or(0, |target| target.model.minor()));
    if target.is_some_and(|target| target.has_16_bit_types) {
        define("__HLSL_ENABLE_16_BIT", 1);
    }
    header
}
