//! Translation against the analysis, and preparation.

use proptest::prelude::*;

use super::{emit, prepare, translate};
use crate::ModuleInfo;
use crate::dxil::analysis::Analysis;
use crate::info::arbitrary::{module_info, seeded};
use crate::info::{ShaderModel, ValidatorVersion};
use crate::ir::{Attribute, AttributeKind, FunctionId, List, Module, Type};

fn declare(module: &mut Module, name: &str) -> FunctionId {
    let result = module.intern_type(Type::Void);
    let ty =
        module.intern_type(Type::Function { result, parameters: List::EMPTY, variadic: false });
    module.add_function(name, ty)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn translation_is_the_inverse_of_the_analysis(info in module_info()) {
        let mut module = Module::empty();
        declare(&mut module, "patch");
        let entry_functions = info.entries.iter().map(|entry| Some(declare(&mut module, &entry.name))).collect();
        let analysis = Analysis { info, entry_functions, symbols: Vec::new() };
        emit::emit(&mut module, &translate::translate(&analysis.info), &analysis)?;

        let bitcode = module.to_bitcode()?;
        prop_assert_eq!(Analysis::declared(&Module::parse(&bitcode)?, bitcode.len())?.info, analysis.info);
    }
}

#[test]
fn preparation_leaves_only_what_dxil_allows() {
    let keys = [
        "hlsl.shader",
        "fp32-denorm-mode",
        "exp-thing",
        "waveops-include-helper-lanes",
        "frame-pointer",
    ];
    let kept_for = |validator| {
        let mut module = Module::empty();
        let function = declare(&mut module, "main");
        let strings = keys.map(|key| Attribute::String {
            key: module.add_text(key),
            value: module.add_text("1"),
        });
        let attributes = [&strings[..], &[Attribute::Flag(AttributeKind::NO_UNWIND)]].concat();
        module[function].attributes = Some(module.add_function_attributes(&attributes));

        prepare(&mut module, &ModuleInfo::library(ShaderModel::OLDEST).with_validator(validator));
        assert_eq!(module.triple(), "dxil-ms-dx");
        assert!(module.data_layout().starts_with("e-m:e-p:32:32"));
        let kept: Vec<_> = keys
            .into_iter()
            .filter(|key| module.string_attribute(function, key).is_some())
            .collect();
        assert_eq!(module.function_attributes(function).len(), kept.len() + 1);
        kept
    };
    assert_eq!(kept_for(ValidatorVersion::new(1, 8)), [keys[1], keys[3]]);
    assert_eq!(kept_for(ValidatorVersion::UNVALIDATED), keys[1..4]);
}
