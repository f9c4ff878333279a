//! What a caller can choose about compiling HLSL.

use super::BindingTable;
use crate::container::root_signature::Version;
use crate::info::{MatrixOrder, ShaderModel, ShaderStage, ValidatorVersion};
use crate::preprocess::{Dialect, Target};
use crate::{Error, Result};

/// A version of the language, as `-HV` names it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum HlslVersion {
    /// HLSL 2016, which has no enums.
    V2016 = 2016,
    /// HLSL 2017.
    V2017 = 2017,
    /// HLSL 2018: `&&`, `||` and `?:` evaluate every operand, and work on vectors.
    V2018 = 2018,
    /// HLSL 2021: templates, operators, bit-fields and short circuits.
    #[default]
    V2021 = 2021,
    /// HLSL 202x: literals without a suffix are `int` and `float`, as in C.
    V202x = 2029,
}

impl HlslVersion {
    /// What `-HV` takes for it.
    pub(crate) fn flag_value(self) -> String {
        if self == Self::V202x { "202x".into() } else { (self as u32).to_string() }
    }
}

/// The choices that DXC's flags make, other than macros, include folders and output files.
#[derive(Clone, Debug)]
pub(crate) struct Options {
    /// `None` for the only function that the source marks as an entry, or else `main`.
    pub(crate) entry: Option<String>,
    /// `None` for the stage that the entry's attributes or semantics imply.
    pub(crate) stage: Option<ShaderStage>,
    pub(crate) model: ShaderModel,
    pub(crate) validator: Option<ValidatorVersion>,
    pub(crate) version: HlslVersion,
    /// `-enable-16bit-types`
    pub(crate) has_16_bit_types: bool,
    /// `-Zpr` and `-Zpc`
    pub(crate) matrix_order: MatrixOrder,
    pub(crate) optimization: Optimization,
    /// Off with `-Vd`.
    pub(crate) validates: bool,
    /// `-Gis`
    pub(crate) is_precise: bool,
    /// `-Gec`: uniform globals can be assigned, and Direct3D 9's semantics are mapped.
    pub(crate) is_backward_compatible: bool,
    /// `-Ges`
    pub(crate) is_strict: bool,
    /// `-Gfa` and `-Gfp`, for each `if` without an attribute.
    pub(crate) flow_control: FlowControl,
    /// Whether a read of a variable that was never set gets a warning. DXC has none.
    pub(crate) warns_of_unset_variables: bool,
    /// `-denorm`
    pub(crate) denormals: Option<DenormalMode>,
    /// `-all_resources_bound`
    pub(crate) all_resources_bound: bool,
    /// `-pack-optimized`
    pub(crate) packs_tightly: bool,
    /// `-res-may-alias`
    pub(crate) resources_may_alias: bool,
    /// `-flegacy-resource-reservation`: no resource gets the stated register of an unused one.
    pub(crate) reserves_unused_registers: bool,
    /// `-fhlsl-unused-resource-bindings=keep-all`
    pub(crate) keeps_unused_resources: bool,
    /// `-auto-binding-space`
    pub(crate) auto_binding_space: Option<u32>,
    /// `-binding-table-define` and `-import-binding-table`
    pub(crate) binding_table: BindingTable,
    /// The semantics that `-precise-output` names.
    pub(crate) precise_outputs: Vec<String>,
    /// The value of each `-exports`, such as `first,second=name;other`.
    pub(crate) exports: Vec<String>,
    /// `-export-shaders-only`
    pub(crate) exports_shaders_only: bool,
    /// `-default-linkage external`
    pub(crate) exports_by_default: bool,
    /// `-enable-payload-qualifiers` and its opposite. `None` keeps them from shader model 6.7.
    pub(crate) payload_qualifiers: Option<bool>,
    /// `-force-rootsig-ver`
    pub(crate) root_signature_version: Version,
    /// `-rootsig-define`: the macro that takes the place of the entry's attribute.
    pub(crate) root_signature_macro: Option<String>,
    /// `-Qstrip_rootsignature`. The shader is then loaded with another, so its own need not cover it.
    pub(crate) strips_root_signature: bool,
    /// `-flegacy-macro-expansion`
    pub(crate) expands_paste_operands: bool,
    /// `-ignore-line-directives`
    pub(crate) ignores_line_directives: bool,
    /// Without it the source is only checked.
    pub(crate) generates_code: bool,
    /// `-Zi`
    pub(crate) has_debug_info: bool,
    /// The flags and the macros of the command line, which debug information records.
    pub(crate) arguments: Vec<String>,
    pub(crate) defines: Vec<String>,
}

/// What 32-bit arithmetic does with denormal numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DenormalMode {
    Any,
    Preserve,
    FlushToZero,
}

/// How an `if` without an attribute is marked for the driver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum FlowControl {
    #[default]
    Unmarked,
    Avoid,
    Prefer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Optimization {
    Full,
    /// `-O0`
    ByDriver,
    /// `-Od`, which also sets a flag that tells the driver.
    Disabled,
}

impl Options {
    /// The entry, if all code is reached from it by name. A hull shader names a function in a string.
    pub(super) fn only_root(&self) -> Option<&str> {
        let has_one = !matches!(self.stage?, ShaderStage::Library | ShaderStage::Hull);
        self.entry.as_deref().filter(|_| has_one)
    }

    /// DXC's defaults.
    pub(crate) fn new(model: ShaderModel) -> Self {
        Self {
            entry: None,
            stage: None,
            model,
            validator: None,
            version: HlslVersion::default(),
            has_16_bit_types: false,
            matrix_order: MatrixOrder::ColumnMajor,
            optimization: Optimization::Full,
            validates: true,
            is_precise: false,
            is_backward_compatible: false,
            is_strict: false,
            flow_control: FlowControl::Unmarked,
            warns_of_unset_variables: false,
            denormals: None,
            all_resources_bound: false,
            packs_tightly: false,
            resources_may_alias: false,
            reserves_unused_registers: false,
            keeps_unused_resources: false,
            auto_binding_space: None,
            binding_table: BindingTable::default(),
            precise_outputs: Vec::new(),
            exports: Vec::new(),
            exports_shaders_only: false,
            exports_by_default: false,
            payload_qualifiers: None,
            root_signature_version: Version::V1_1,
            root_signature_macro: None,
            strips_root_signature: false,
            expands_paste_operands: false,
            ignores_line_directives: false,
            generates_code: true,
            has_debug_info: false,
            arguments: Vec::new(),
            defines: Vec::new(),
        }
    }

    pub(crate) fn dialect(&self) -> Dialect {
        let (model, has_16_bit_types) = (self.model, self.has_16_bit_types);
        Dialect {
            hlsl_version: self.version as u32,
            target: self.stage.map(|stage| Target { stage, model, has_16_bit_types }),
            expands_paste_operands: self.expands_paste_operands,
            ignores_line_directives: self.ignores_line_directives,
            ..Dialect::default()
        }
    }

    /// For what DXC refuses even if the optimizer would remove it.
    pub(super) fn require_model(&self, minor: u32, what: &str) -> Result<()> {
        if self.has_model(minor) {
            return Ok(());
        }
        Err(Error::invalid(format!("{what} needs shader model 6.{minor}, not {}", self.model)))
    }

    /// Whether the shader model is at least 6.`minor`.
    pub(crate) fn has_model(&self, minor: u32) -> bool {
        self.model >= ShaderModel::new(6, minor)
    }
}
