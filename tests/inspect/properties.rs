//! What holds for any bytes.

use std::sync::LazyLock;

use dxpack::{Container, Editor, ErrorKind, PartName as Name};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::inspect::*;

static SMALL_GOLDENS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    goldens().into_iter().map(|(_, bytes)| bytes).filter(|bytes| bytes.len() < 5000).collect()
});

/// Runs every reader. Whatever parses must come back from JSON, and print no control character.
fn exercise(bytes: &[u8], other: &[u8]) {
    let report = dxpack::verify(bytes);
    let Ok(container) = Container::parse(bytes) else { return assert!(!report.passed()) };
    let (json, other) = (container.to_json().unwrap(), parse(other));
    assert!(dxpack::assemble(&json).unwrap() == bytes);

    let differences = dxpack::diff(&container, &other);
    assert_eq!(differences.is_empty(), bytes == other.as_bytes());
    let linkage = dxpack::verify_pipeline(&[container.clone(), other]);
    let texts = [json, container.to_string(), report.to_string(), linkage.to_string()];
    for text in texts.into_iter().chain(differences.iter().map(ToString::to_string)) {
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
    let edited = container.edit().with_part(Name::PRIV, b"x").digest(DigestKind::None);
    let edited = edited.finish().unwrap();
    assert_eq!(part(&edited, Name::PRIV), b"x");
}

/// An unsigned container of this directory and body.
fn framed(offsets: &[u32], body: &[u8]) -> Vec<u8> {
    let sizes = [1, 32 + 4 * offsets.len() + body.len(), offsets.len()];
    let sizes = sizes.map(|size| u32::try_from(size).unwrap());
    [&b"DXBC"[..], &[0; 16], &words(&sizes), &words(offsets), body].concat()
}

#[test]
fn the_digest_agrees_with_another_implementation_at_every_length() {
    for length in 0..=192 {
        let data: Vec<u8> = (0..length).map(|nth: u8| nth.wrapping_mul(37)).collect();
        let ours = Editor::new().with_part(Name::PRIV, data).finish().unwrap();
        let mut theirs = ours.clone();
        theirs[4..20].fill(0);
        mach_siegbert_vogt_dxcsa::sign_in_place(&mut theirs);
        assert_eq!(ours, theirs, "{length}");
    }
}

#[test]
fn parts_that_overlap_are_not_copied() {
    // Each of 1024 parts starts inside the one before it, and runs on to the end of 1 MiB.
    let (count, size) = (1024, 1 << 20);
    let headers = (0..count).map(|nth| [*b"RDAT", u32::to_le_bytes(size - 8 * nth - 8)].concat());
    let mut body: Vec<u8> = headers.flatten().collect();
    body.resize(size as usize, 0);
    let offsets: Vec<_> = (0..count).map(|nth| 32 + 4 * count + 8 * nth).collect();
    let bytes = resigned(&framed(&offsets, &body));

    let container = parse(&bytes);
    let json = container.to_json().unwrap();
    assert!(json.len() < 3 * bytes.len());
    assert!(dxpack::assemble(&json).unwrap() == bytes);
    assert!(container.to_string().len() < bytes.len());
    assert_eq!(dxpack::diff(&container, &container), []);
    assert_says(dxpack::verify(&bytes), "200 faults or more");
    assert_eq!(container.edit().finish().unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn every_truncation_is_refused() {
    let bytes = golden("vs_empty");
    assert!((0..bytes.len()).all(|size| Container::parse(&bytes[..size]).is_err()));
}

fn telling_byte() -> impl Strategy<Value = u8> {
    prop_oneof![any::<u8>(), 0..5u8, Just(0x1B), Just(0xFF)]
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn arbitrary_layouts_are_handled(
        offsets in vec(0..80u32, 0..4),
        body in vec(prop_oneof![8 => Just(0), 1 => any::<u8>()], 0..80),
        signed: bool,
    ) {
        let mut bytes = framed(&offsets, &body);
        if let (true, Ok(container)) = (signed, Container::parse(&bytes)) {
            bytes = container.signed_without_validation(DigestKind::Retail);
        }
        exercise(&bytes, &SMALL_GOLDENS[0]);
    }

    #[test]
    fn arbitrary_parts_are_handled(golden: Index, nth: Index, data in vec(0..40u32, 0..40)) {
        let original = golden.get(&SMALL_GOLDENS);
        let name = nth.get(parse(original).parts()).name();
        exercise(&with_part(original, name, &words(&data)), original);
    }

    #[test]
    fn mutated_containers_are_handled(
        golden: Index,
        changes in vec((any::<Index>(), telling_byte()), 1..4),
        spares_bitcode in prop::bool::weighted(0.8),
    ) {
        let original = golden.get(&SMALL_GOLDENS);
        let reach = original.len() - if spares_bitcode { bitcode(original).len() } else { 0 };
        let mut bytes = original.clone();
        changes.iter().for_each(|(at, byte)| bytes[at.index(reach)] = *byte);
        exercise(&bytes, original);
    }
}
