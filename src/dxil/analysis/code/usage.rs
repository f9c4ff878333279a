//! Which components of its signatures an entry's code uses, and which it indexes at run time.

use crate::dxil::analysis::Analysis;
use crate::info::{ComponentMask, Entry, SignatureKind};
use crate::ir::ops::{DxOp, Operand};
use crate::ir::{FunctionId, Module};
use crate::support::wire::index;

/// The signature whose element, row and column are an operation's first three operands.
pub(crate) fn signature_of(op: DxOp) -> Option<SignatureKind> {
    use DxOp as O;
    match op {
        O::LoadInput
        | O::EvalSnapped
        | O::EvalSampleIndex
        | O::EvalCentroid
        | O::AttributeAtVertex => Some(SignatureKind::Input),
        O::StoreOutput | O::StoreVertexOutput | O::LoadOutputControlPoint => {
            Some(SignatureKind::Output)
        }
        O::LoadPatchConstant | O::StorePatchConstant | O::StorePrimitiveOutput => {
            Some(SignatureKind::PatchConstant)
        }
        _ => None,
    }
}

/// DXC's masks leave out an input that is only evaluated, and a control point that is read back.
fn counts(op: DxOp) -> bool {
    use DxOp as O;
    !matches!(
        op,
        O::EvalSnapped
            | O::EvalSampleIndex
            | O::EvalCentroid
            | O::AttributeAtVertex
            | O::LoadOutputControlPoint
    )
}

/// Sets both masks of every element. As with DXC, those of a library stay empty.
pub(crate) fn fill_usage(module: &Module, analysis: &mut Analysis) {
    let is_library = analysis.info.is_library();
    for (entry, &function) in analysis.info.entries.iter_mut().zip(&analysis.entry_functions) {
        for kind in SignatureKind::ALL {
            for element in entry.signature_mut(kind) {
                (element.usage, element.dynamically_indexed) = Default::default();
            }
        }
        if is_library {
            continue;
        }
        let patch_constants = entry.hull.as_ref().and_then(|hull| {
            let name = hull.patch_constant_function.as_bytes();
            module.functions.ids().find(|&id| module.function_name(id) == name)
        });
        function
            .into_iter()
            .chain(patch_constants)
            .for_each(|function| mark(module, function, entry));
    }
}

fn mark(module: &Module, function: FunctionId, entry: &mut Entry) {
    for call in module.body(function).filter_map(|id| module.dx_call(id)) {
        let Some(kind) = signature_of(call.op).filter(|_| counts(call.op)) else { continue };
        let id = call.integer(Operand::Element);
        let element = id.and_then(|id| entry.signature_mut(kind).get_mut(index(id)));
        if let (Some(element), Some(column @ 0..4)) = (element, call.integer(Operand::Column)) {
            let component = ComponentMask::from_bits_retain(1 << column);
            element.usage |= component;
            if call.integer(Operand::Row).is_none() {
                element.dynamically_indexed |= component;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::Container;
    use crate::info::Behavior;

    /// Computes the masks of each container that declares some, and returns how many there were.
    fn compare_with_declared(directory: impl AsRef<Path>) -> usize {
        let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join(directory);
        let mut compared = 0;
        for path in std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
            let bytes = std::fs::read(&path).unwrap();
            let Ok(Some(program)) =
                Container::parse(&bytes).and_then(|container| container.program())
            else {
                continue;
            };
            let Ok(module) = Module::parse(&program.bitcode) else {
                println!("{}: not readable", path.display());
                continue;
            };
            let mut analysis = Analysis::declared(&module, bytes.len()).unwrap();
            let declared = analysis.info.entries.clone();
            if analysis.info.validator().has(Behavior::UsageMasks) {
                fill_usage(&module, &mut analysis);
                assert_eq!(analysis.info.entries, declared, "{}", path.display());
                compared += 1;
            }
        }
        compared
    }

    #[test]
    fn the_masks_are_those_that_dxc_declares() {
        assert!(compare_with_declared("tests/data/dxc") > 100);
    }

    mod corpus {
        #[test]
        #[ignore = "needs ../shared, or another directory of containers in DXPACK_CONTAINERS"]
        fn the_masks_are_those_that_dxc_declares() {
            let directory = std::env::var_os("DXPACK_CONTAINERS");
            let compared =
                super::compare_with_declared(directory.unwrap_or("../shared/corpus/dxc".into()));
            println!("{compared} modules");
            assert!(compared > 0);
        }
    }
}
