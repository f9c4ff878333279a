//! Listings of real shaders. Those in `listings/` are DXC's.

use dxpack::PartName;
use dxpack::parts::DebugName;

use crate::text::*;

#[test]
fn a_listing_equals_that_of_dxc_and_is_read_back() {
    for path in files_in(in_package("tests/text/listings"), "ll") {
        assert_matches_listing(&golden(path.file_stem().unwrap().to_str().unwrap()), &path);
    }
}

#[test]
fn a_front_end_module_reads_as_its_bitcode_does() {
    for path in files_in(data("frontend"), "ll") {
        let parsed = Module::from_text(&fs::read_to_string(&path).unwrap()).unwrap();
        let read = Module::parse(&fs::read(path.with_extension("bc")).unwrap()).unwrap();
        assert_eq!(parsed.to_text().unwrap(), read.to_text().unwrap(), "{path:?}");
    }
}

#[test]
fn debug_information_shows_source_lines_and_is_read_back() {
    for name in ["lib_debug_info", "cs_rootsig_embedded_debug"] {
        let listing = dxpack::disassemble(&golden(name)).unwrap();
        for piece in ["!DICompileUnit(", " ; line:", "!dx.source.contents"] {
            assert_says(&listing, piece);
        }
        assert_same_lines(
            &statements(&through_bitcode(&listing)),
            &statements(&listing),
            name.as_ref(),
        );
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let listing = dxpack::disassemble(&golden("cs_blur")).unwrap();
    let expected = through_bitcode(&listing);
    assert_eq!(through_bitcode(&format!("\u{FEFF}{}", listing.replace('\n', "\r\n"))), expected);
    assert_eq!(through_bitcode(&listing.replace('\n', "\r").replace("  ", "\t")), expected);
}

#[test]
fn an_error_marks_the_token_at_fault() {
    let text = "; größe\r\n@a = global i32 nothing\r\n";
    let error = Module::from_text(text).unwrap_err();
    let span = error.span().unwrap();
    assert_eq!((span.line, span.column, &text[span.bytes.clone()]), (2, 17, "nothing"));
}

#[test]
fn a_damaged_part_does_not_hide_the_code() {
    let whole = golden("hs_isoline");
    let listing = dxpack::disassemble(&with_part(&whole, PartName::PSV0, &[1, 2, 3, 4])).unwrap();
    assert_says(&listing, "; not shown: PSV0");
    assert_eq!(statements(&listing), statements(&dxpack::disassemble(&whole).unwrap()));
}

#[test]
fn a_name_cannot_break_out_of_its_comment() {
    let name = DebugName::new("a\n@injected = global i32 0\u{1B}[2J").to_bytes().unwrap();
    let listing =
        dxpack::disassemble(&with_part(&golden("vs_empty"), PartName::ILDN, &name)).unwrap();
    assert_says(&listing, r"; shader debug name: a\n@injected = global i32 0\u{1b}[2J");
}

#[test]
fn other_files_are_named() {
    assert_refused(dxpack::disassemble(&read("frontend/pixel.llvm22.bc")), "recent LLVM");
    let container = golden("vs_empty");
    let without_code = parse(&container).edit().without(&[PartName::DXIL]).finish().unwrap();
    assert_refused(dxpack::disassemble(&without_code), "no DXIL part");
}
