//! Each intrinsic of the higher layer gives under `dxrun` what Rust computes.
//!
//! Every case runs twice: on values from a buffer, and on constants with the passes on, so that
//! folding is held to the same results.

mod cases;

use dxpack::ModuleInfo;
use dxpack::builder::ModuleBuilder;
use dxpack::builder::high::{Body, Expr, Intrinsic};
use dxpack::info::{
    ComponentType, DataType, Entry, Resource, ResourceKind, ScalarType, ShaderModel,
    SignatureElement,
};

use crate::judge::{self, Run};

/// The first shader model with every intrinsic but those for long vectors.
const MODEL: ShaderModel = ShaderModel::new(6, 6);
/// Relative, or absolute below 1. Direct3D allows 0.0008 in a sine.
const TOLERANCE: f64 = 5e-4;

/// Every number is held as a double, which is exact for all the types that are used.
struct Argument {
    ty: DataType,
    scalars: Vec<f64>,
}

struct Case {
    function: Intrinsic,
    arguments: Vec<Argument>,
    expected: Vec<f64>,
}

/// Writes each scalar of the result as a double.
fn write_case(
    f: &Body<'_>,
    case: &Case,
    read: &mut dyn FnMut(f64) -> Expr,
    write: &mut dyn FnMut(Expr),
) {
    let arguments = case.arguments.iter().map(|Argument { ty, scalars }| {
        let scalars = scalars.iter().map(|&scalar| f.convert(read(scalar), ty.scalar().unwrap()));
        f.construct(ty, scalars.collect::<Vec<_>>())
    });
    let result = f.intrinsic(case.function, arguments.collect::<Vec<_>>());
    // The structs of `frexp`, `modf` and `sincos` hold only floats.
    let scalar = f.type_of(result).scalar().unwrap_or(ScalarType::F32);
    let scalars = f.scalars(result);
    assert!(scalars.is_empty() || scalars.len() == case.expected.len(), "{:?}", case.function);
    scalars
        .iter()
        .for_each(|&value| write(f.convert(f.from_scalars(scalar, &[value]), ScalarType::F64)));
}

fn shader(cases: &[Case], folds: bool) -> Vec<u8> {
    let mut module = ModuleBuilder::new(
        ModuleInfo::new(MODEL, Entry::compute("main", [1; 3]))
            .with_flags(dxpack::info::ShaderFlags::NATIVE_LOW_PRECISION),
    );
    module.set_optimize(folds);
    let f = Body::entry(&mut module, "main");
    let [input, output] = [Resource::srv, Resource::uav].map(|view| {
        f.buffer(f.bind(view(ResourceKind::StructuredBuffer).with_type(ScalarType::F64)))
    });
    let (mut reads, mut writes) = (0_u32.., 0_u32..);
    let mut read = |scalar| match folds {
        true => Expr::float(ScalarType::F64, scalar),
        false => f.load(f.element(input, reads.next().unwrap())),
    };
    for case in cases {
        // Code that is not precise may assume that there is no NaN or infinity.
        f.set_precise(
            case.arguments
                .iter()
                .flat_map(|argument| &argument.scalars)
                .any(|scalar| !scalar.is_finite()),
        );
        write_case(&f, case, &mut read, &mut |value| {
            f.store(f.element(output, writes.next().unwrap()), value)
        });
    }
    f.finish().unwrap();
    module.finish().unwrap().container().finish().unwrap()
}

fn is_close(found: f64, expected: f64) -> bool {
    // Large results are integers or bit patterns, which have to be exact.
    let tolerance = if expected.abs() < 256.0 { TOLERANCE * expected.abs().max(1.0) } else { 0.0 };
    (found - expected).abs() <= tolerance
}

#[test]
#[ignore = "needs tests/judges"]
fn each_intrinsic_computes_what_rust_does() {
    let cases = cases::all();
    let inputs =
        cases.iter().flat_map(|case| &case.arguments).flat_map(|argument| &argument.scalars);
    let results: usize = cases.iter().map(|case| case.expected.len()).sum();
    let run = Run::new()
        .buffer("t0", &Vec::from_iter(inputs.flat_map(|scalar| scalar.to_le_bytes())))
        .buffer("u0", &vec![0xFF; results * 8]);
    let shaders = [
        ("computed".to_owned(), shader(&cases, false)),
        ("folded".to_owned(), shader(&cases, true)),
    ];
    let mut failures = Vec::new();
    for (name, shader) in &shaders {
        let written = run.dispatch(shader, [1; 3]).unwrap();
        let mut found =
            written.bytes("u0").as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes));
        for Case { function, arguments, expected } in &cases {
            let found: Vec<_> = found.by_ref().take(expected.len()).collect();
            if !found.iter().zip(expected).all(|(&found, &expected)| is_close(found, expected)) {
                let ty = &arguments[0].ty;
                failures.push(format!("{function:?} of {ty}, {name}: {found:?}, not {expected:?}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    judge::assert_valid(&shaders);
}

/// The 2 by 2 target after a triangle is drawn over it. `shade` gets each pixel's x and y.
fn drawn(shade: impl Fn(&Body<'_>, [Expr; 2]) -> Expr) -> Vec<f32> {
    let position = || SignatureElement::new("SV_Position", ComponentType::F32, 4);
    let build = |entry: Entry, write: &dyn Fn(&Body<'_>)| {
        let mut module = ModuleBuilder::new(ModuleInfo::new(MODEL, entry));
        let f = Body::entry(&mut module, "main");
        write(&f);
        f.finish().unwrap();
        module.finish().unwrap().container().finish().unwrap()
    };
    let corner = SignatureElement::new("POSITION", ComponentType::F32, 3);
    let vertex = build(Entry::vertex("main").with_input(corner).with_output(position()), &|f| {
        f.set_output("SV_Position", f.vector((f.input("POSITION"), 1.0)));
    });
    let target = SignatureElement::new("SV_Target", ComponentType::F32, 4);
    let pixel = build(Entry::pixel("main").with_input(position()).with_output(target), &|f| {
        let place = [0, 1].map(|axis| f.index(f.input("SV_Position"), axis));
        f.set_output("SV_Target", shade(f, place));
    });
    let triangle =
        [[-1.0, -1.0, 0.5, 0.0, 0.0], [3.0, -1.0, 0.5, 0.0, 0.0], [-1.0, 3.0, 0.5, 0.0, 0.0]];
    let run = Run::new().texture("o0", 2, &[[0.0; 4]; 4]).floats("u0", &[0.0]);
    run.draw(&vertex, &pixel, &triangle).unwrap().floats("o0")
}

#[test]
#[ignore = "needs tests/judges"]
fn derivatives_are_differences_between_pixels() {
    use Intrinsic::{Ddx, DdxCoarse, DdxFine, Ddy, DdyCoarse, DdyFine, Fwidth};
    // Each row: the functions of `3x - 5y` and of `xy`, and the results at each pixel in turn.
    for ([first, second, third], fine, expected) in [
        ([Ddx, DdxCoarse, Fwidth], DdxFine, [0.5, 0.5, 1.5, 1.5].map(|y| [3.0, 3.0, 8.0, y])),
        ([Ddy, DdyCoarse, DdyFine], DdyFine, [0.5, 1.5, 0.5, 1.5].map(|x| [-5.0, -5.0, -5.0, x])),
    ] {
        let found = drawn(|f, [x, y]| {
            let (plane, saddle) = (f.sub(f.mul(x, 3.0), f.mul(y, 5.0)), f.mul(x, y));
            let calls = [(first, plane), (second, plane), (third, plane), (fine, saddle)];
            f.vector(calls.map(|(function, value)| f.intrinsic(function, [value])))
        });
        assert_eq!(found, expected.as_flattened());
    }
}

#[test]
#[ignore = "needs tests/judges"]
fn clip_discards_where_any_component_is_negative() {
    let found = drawn(|f, place| {
        f.clip(f.sub(f.vector(place), 1.5));
        f.vector((7.0, 7.0, 7.0, 7.0))
    });
    assert_eq!(found, [[0.0; 4], [0.0; 4], [0.0; 4], [7.0; 4]].as_flattened());
}
