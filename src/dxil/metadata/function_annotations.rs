//! The part of `dx.typeAnnotations` that is about functions.

use crate::ir::{Module, Value};

/// Says of each result that it is an output, and of each parameter that it is an input. DXC
/// keeps such notes in libraries, and in shaders for validators up to 1.4, which require them.
pub(crate) fn annotate_functions(ir: &mut Module) {
    const OF_FUNCTIONS: u64 = 1;
    const INPUT: u64 = 0;
    const OUTPUT: u64 = 1;
    let [tag, input, output] = [OF_FUNCTIONS, INPUT, OUTPUT].map(|number| {
        let number = ir.intern_integer(32, number);
        Some(ir.intern_metadata_value(number))
    });
    let empty = Some(ir.intern_metadata_tuple(&[]));
    let [parameter, result] =
        [input, output].map(|mode| Some(ir.intern_metadata_tuple(&[mode, empty, empty])));
    let mut operands = vec![tag];
    for id in ir.functions.ids() {
        if !ir.is_dx_op_function(id) {
            let mut notes = vec![result];
            notes.resize(
                1 + ir.signature(ir[id].ty).map_or(0, |(_, parameters)| parameters.len()),
                parameter,
            );
            operands.push(Some(ir.intern_metadata_value(Value::Function(id))));
            operands.push(Some(ir.intern_metadata_tuple(&notes)));
        }
    }
    if operands.len() > 1 {
        let node = ir.intern_metadata_tuple(&operands);
        ir.set_named_metadata("dx.typeAnnotations", &[node]);
    }
}
