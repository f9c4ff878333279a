//! DXC packs signatures as the builder does.

use dxpack::info::{ComponentType, Interpolation, ShaderFlags, SignatureElement};
use proptest::sample::select;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::judge::dxc_outputs;

/// Scalars, vectors and arrays of each interpolation, among the system values that share registers.
fn pixel_inputs() -> impl Strategy<Value = Vec<(String, SignatureElement)>> {
    use ComponentType::{F16, F32, U32};
    use Interpolation::*;
    let modes = [("", Undefined), ("nointerpolation", Constant), ("centroid", LinearCentroid)];
    let types = [("float", F32), ("float", F32), ("half", F16), ("uint", U32)];
    let plain = (select(modes.to_vec()), select(types.to_vec()), 1..=4u32, 1..=3u8, 0..14usize);
    let system_values = [
        ("SV_Position", "float", F32, Some(4)),
        ("SV_ClipDistance0", "float", F32, None),
        ("SV_CullDistance0", "float", F32, None),
        ("SV_PrimitiveID", "uint", U32, Some(1)),
        ("SV_IsFrontFace", "uint", U32, Some(1)),
        ("SV_ViewportArrayIndex", "uint", U32, Some(1)),
        ("SV_SampleIndex", "uint", U32, Some(1)),
    ];
    proptest::collection::vec(plain, 2..11).prop_map(move |choices| {
        let mut unused = system_values.map(Some);
        let each = choices.into_iter().enumerate().map(|(at, (mode, ty, columns, rows, which))| {
            if let Some((name, ty, component, fixed)) = unused.get_mut(which).and_then(Option::take)
            {
                let columns = fixed.unwrap_or(columns);
                let element = SignatureElement::new(name, component, columns);
                let length = if columns == 1 { String::new() } else { columns.to_string() };
                return (format!("{ty}{length} v{at} : {name}"), element);
            }
            let (mode, name) = (if ty.1 == U32 { modes[0] } else { mode }, format!("V{at}_"));
            let element = SignatureElement::new(&name, ty.1, columns).with_rows(rows);
            let text = format!("{} {}{columns} v{at}[{rows}] : {name}", mode.0, ty.0);
            (text, element.with_interpolation(mode.1))
        });
        each.collect()
    })
}

#[test]
#[ignore = "needs dxc-wine"]
fn generated_signatures_get_the_registers_and_modes_of_dxc() {
    let mut runner = TestRunner::deterministic();
    let (mut jobs, mut all_inputs) = (Vec::new(), Vec::new());
    for _ in 0..300 {
        let (parameters, inputs): (Vec<_>, Vec<_>) =
            pixel_inputs().new_tree(&mut runner).unwrap().current().into_iter().unzip();
        let source = format!("void main({}) {{}}", parameters.join(", "));
        jobs.push(("-T ps_6_2 -enable-16bit-types", source));
        all_inputs.push(inputs);
    }
    for (((_, source), compiled), inputs) in jobs.iter().zip(dxc_outputs(&jobs)).zip(all_inputs) {
        let theirs =
            dxpack::analyze(&compiled.unwrap_or_else(|error| panic!("{source}: {error}"))).unwrap();
        let mut ours = theirs.clone().with_flags(ShaderFlags::NATIVE_LOW_PRECISION);
        ours.entries[0].inputs = inputs;
        ours.pack_signatures().unwrap();
        let [ours, theirs] = [ours, theirs].map(|info| {
            info.entries[0]
                .inputs
                .iter()
                .map(|input| (input.location, input.interpolation))
                .collect::<Vec<_>>()
        });
        assert_eq!(ours, theirs, "{source}");
    }
}
