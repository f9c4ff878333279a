use super::MatrixOrder::{ColumnMajor, RowMajor};
use super::ScalarType::{Bool, F16, F32, F64, I64, U32};
use super::*;
use crate::ErrorKind;

fn offsets(ty: &DataType) -> Vec<u32> {
    let DataType::Struct(structure) = ty else { panic!("{ty} is no struct") };
    structure.members.iter().map(|member| member.offset).collect()
}

fn mixed() -> DataType {
    let inner = DataType::structure("Inner", [("a", F64), ("b", F16)]).unwrap();
    let members = [
        ("a", U32.into()),
        ("b", DataType::Vector(F16, 3)),
        ("c", I64.into()),
        ("d", DataType::matrix(F16, 2, 2, ColumnMajor)),
        ("e", DataType::Vector(F32, 3)),
        ("f", DataType::array(F32, 3).unwrap()),
        ("g", DataType::matrix(F32, 1, 2, RowMajor)),
        ("h", inner),
        ("i", Bool.into()),
        ("j", DataType::matrix(F64, 2, 3, RowMajor)),
        ("k", F16.into()),
    ];
    DataType::structure("Mixed", members).unwrap()
}

/// The numbers are those in DXC's listing of the same struct.
#[test]
fn packing_follows_hlsl() {
    let structured = mixed();
    assert_eq!(offsets(&structured), [0, 4, 16, 24, 32, 44, 56, 64, 80, 88, 136]);
    assert_eq!(structured.size(), 144);
    let constants = structured.packed(Packing::ConstantBuffer).unwrap();
    assert_eq!(offsets(&constants), [0, 4, 16, 32, 52, 64, 100, 112, 124, 128, 184]);
    assert_eq!(constants.size(), 186);
    assert_eq!(constants.packed(Packing::Structured).unwrap(), structured);
}

#[test]
fn json_keeps_a_type_and_checks_it() {
    let ty = mixed().packed(Packing::ConstantBuffer).unwrap();
    let text = serde_json::to_string(&ty).unwrap();
    assert_eq!(serde_json::from_str::<DataType>(&text).unwrap(), ty);
    let moved = text.replace("\"offset\":52", "\"offset\":48");
    let error = serde_json::from_str::<DataType>(&moved).unwrap_err().to_string();
    assert!(error.contains(r#"member "e" at byte 48 overlaps "d""#), "{error}");
}

#[test]
fn impossible_layouts_are_refused() {
    let at =
        |offset, size| DataType::structure_with_offsets("S", [Member::new("x", F32, offset)], size);
    let endless = DataType::array(F32, 0).unwrap();
    let cases = [
        (at(2, 8), "is not aligned to 4 bytes"),
        (at(8, 8), "ends after the struct's 8 bytes"),
        (DataType::array_with_stride(F64, 2, 4), "a multiple of 8 and at least 8, not 4"),
        (DataType::array(F32, 1 << 30), "4 GiB"),
        (DataType::array(DataType::Vector(F32, 0), 1), "1 to 1024 components"),
        (DataType::array(DataType::matrix(F32, 5, 1, RowMajor), 1), "1 to 4 rows"),
        (DataType::array(&endless, 2), "float[] has no size"),
        (DataType::structure("S", [("a", endless), ("b", F32.into())]), "overlaps"),
    ];
    for (result, expected) in cases {
        let error = result.unwrap_err();
        assert!(error.message().contains(expected), "{error}");
    }
}

#[test]
fn deep_and_branching_types_stop_at_a_limit() {
    let deep = (0..100).try_fold(DataType::from(F32), |ty, _| DataType::array(ty, 1));
    assert_eq!(deep.unwrap_err().kind(), ErrorKind::LimitExceeded);
    let doubled = |ty, _| DataType::structure("S", [("a", &ty), ("b", &ty)]);
    let branching = (0..24).try_fold(DataType::from(F32), doubled);
    assert_eq!(branching.unwrap_err().kind(), ErrorKind::LimitExceeded);
}
