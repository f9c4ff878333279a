//! The macros that DXC 1.9.2607 defines by itself, as the text of a header.

use super::source::Target;
use crate::code::Coded;
use crate::info::ShaderStage;

const CONSTANTS: &str = "\
#define __hlsl_dx_compiler 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 9
#define __DXC_VERSION_RELEASE 2607
#define __DXC_VERSION_COMMITS 0
#define __HLSL_VERSION 2021
#define __has_attribute(name) 0
#define __has_builtin(name) 0
#define __has_cpp_attribute(name) 0
#define __has_declspec_attribute(name) 0
#define __has_extension(name) 0
#define __has_feature(name) 0
#define __has_warning(name) 0
";

const NAMED_STAGES: [ShaderStage; 9] = [
    ShaderStage::Pixel,
    ShaderStage::Vertex,
    ShaderStage::Geometry,
    ShaderStage::Hull,
    ShaderStage::Domain,
    ShaderStage::Compute,
    ShaderStage::Library,
    ShaderStage::Mesh,
    ShaderStage::Amplification,
];

/// DXC's number for an invalid stage, which is that of its root-signature profiles.
const NO_STAGE: u32 = 16;

pub(super) fn header(target: Option<Target>) -> String {
    let mut header = String::from(CONSTANTS);
    let mut define = |name: &str, value: u32| header += &format!("#define {name} {value}\n");
    for stage in NAMED_STAGES {
        define(&format!("__SHADER_STAGE_{}", stage.to_string().to_uppercase()), stage.to_code());
    }
    define("__SHADER_TARGET_STAGE", target.map_or(NO_STAGE, |target| target.stage.to_code()));
    define("__SHADER_TARGET_MAJOR", target.map_or(0, |target| target.model.major()));
    define("__SHADER_TARGET_MINOR", target.map_or(0, |target| target.model.minor()));
    if target.is_some_and(|target| target.has_16_bit_types) {
        define("__HLSL_ENABLE_16_BIT", 1);
    }
    header
}
