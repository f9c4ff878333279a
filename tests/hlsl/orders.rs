//! Which declarations of a matrix get the order of a `typedef` or of `#pragma pack_matrix`.

use dxpack::info::MatrixOrder::{self, ColumnMajor, RowMajor};
use dxpack::reflect::TypeClass;

use super::{dxc, listing};
use crate::passes::machine;

const FLAGS: &str = "-T vs_6_0";

/// Declarations of the constant `m`, where `@` stands for the pragma.
const CONSTANTS: [(&str, MatrixOrder); 9] = [
    ("typedef float2x3 M; @ M m;", RowMajor),
    ("typedef float2x3 M; @ M m[1];", RowMajor),
    ("typedef float2x3 M[1]; @ M m;", ColumnMajor),
    ("@ typedef float2x3 M[1]; M m;", RowMajor),
    ("namespace n { typedef float2x3 M; } @ n::M m;", ColumnMajor),
    ("namespace n { typedef float2x3 M; } @ typename n::M m;", RowMajor),
    ("@ ::matrix<float, 2, 3> m;", RowMajor),
    ("static float2x3 other; @ __decltype(other) m;", ColumnMajor),
    (
        "@ template<class T> using M = float2x3;\n#pragma pack_matrix(column_major)\nM<int> m;",
        ColumnMajor,
    ),
];

/// Declarations of the input `m`, after `M` has been made a row-major matrix.
const INPUTS: [(&str, MatrixOrder); 5] = [
    ("M m", ColumnMajor),
    ("row_major M m", ColumnMajor),
    ("::M m", RowMajor),
    ("M m[1]", RowMajor),
    ("inout M m", RowMajor),
];

fn cases() -> impl Iterator<Item = (String, MatrixOrder)> {
    let main =
        |parameters| format!("float4 main({parameters}) : SV_Position {{ return (float)m; }}");
    let constants = CONSTANTS.map(|(declaration, order)| {
        (
            declaration.replace('@', "\n#pragma pack_matrix(row_major)\n") + &main(String::new()),
            order,
        )
    });
    let inputs = INPUTS.map(|(declaration, order)| {
        (format!("typedef row_major float2x3 M; {}", main(format!("{declaration} : M"))), order)
    });
    constants.into_iter().chain(inputs)
}

fn order(container: &[u8]) -> MatrixOrder {
    let shader = &dxpack::reflect(container).unwrap().shaders[0];
    let is_by_rows = match shader.buffers.first() {
        Some(globals) => globals.variables[0].ty.class == TypeClass::RowMajorMatrix,
        None => shader.inputs.len() == 2,
    };
    if is_by_rows { RowMajor } else { ColumnMajor }
}

#[test]
fn each_declaration_has_its_order() {
    for (source, expected) in cases() {
        assert_eq!(order(&dxc(FLAGS, &source).into_object().unwrap()), expected, "{source}");
    }
}

/// The words are those that DXC stores.
#[test]
fn a_parameter_keeps_the_order_of_its_typedef_in_code() {
    let source = "typedef row_major uint2x2 M; RWByteAddressBuffer output : register(u0);
        void store(M m) { output.Store(0, m); }
        [numthreads(1, 1, 1)] void main() { store(uint2x2(1, 2, 3, 4)); }";
    assert_eq!(machine::run(&listing("-T cs_6_0", source), 1, &[], 4), [1, 2, 3, 4]);
}

mod judges {
    use super::{FLAGS, cases, order};
    use crate::judge;

    #[test]
    #[ignore = "needs the judges"]
    fn dxc_gives_those_orders() {
        let jobs = Vec::from_iter(cases().map(|(source, _)| (FLAGS, source)));
        for ((source, expected), container) in cases().zip(judge::dxc_outputs(&jobs)) {
            assert_eq!(order(&container.unwrap()), expected, "{source}");
        }
    }
}
