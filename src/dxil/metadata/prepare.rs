//! Leaves only what DXIL allows: its attributes, its triple and its data layout.

use crate::ModuleInfo;
use crate::info::{ShaderFlags, ValidatorVersion};
use crate::ir::{Attribute, AttributeKind, Module};

const TRIPLE: &str = "dxil-ms-dx";
/// Minimum-precision values take 32 bits.
const LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
const NATIVE_16_BIT_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

pub(crate) fn prepare(module: &mut Module, info: &ModuleInfo) {
    let allows_experiments = info.validator() == ValidatorVersion::UNVALIDATED;
    module.retain_attributes(|module, attribute| match attribute {
        Attribute::Flag(kind) | Attribute::Number(kind, _) => kind <= AttributeKind::LAST,
        Attribute::String { key, .. } => match &module[key] {
            b"fp32-denorm-mode" | b"waveops-include-helper-lanes" => true,
            key => allows_experiments && key.starts_with(b"exp-"),
        },
    });
    // DXIL keeps the layout that its sizes were computed under.
    if module.triple() != TRIPLE || module.data_layout().is_empty() {
        let is_native = info.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION);
        module.set_data_layout(if is_native { NATIVE_16_BIT_LAYOUT } else { LAYOUT });
        module.set_triple(TRIPLE);
    }
}
