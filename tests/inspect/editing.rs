//! Signing, and adding and removing parts.

use dxpack::PartName as Name;

use crate::inspect::*;

#[test]
fn signing_restores_a_zeroed_digest() {
    for (name, bytes) in goldens().into_iter().filter(|(name, _)| !name.contains("v0_0")) {
        let mut zeroed = bytes.clone();
        zeroed[4..20].fill(0);
        let container = parse(&zeroed);
        assert!(container.signed(container.default_digest()).unwrap() == bytes, "{name}");
    }
}

#[test]
fn a_part_taken_out_and_put_back_gives_dxcs_file() {
    for shader in ["cs_rootsig_embedded_debug", "hs_tri_patch_constants.v1_4", "lib_debug_info"] {
        let bytes = golden(shader);
        for kept in parse(&bytes).parts().iter().filter(|kept| kept.name() != Name::DXIL) {
            let stripped = without(&bytes, &[kept.name()]);
            assert_eq!(parse(&stripped).part(kept.name()), None);
            assert!(
                with_part(&stripped, kept.name(), kept.data()) == bytes,
                "{shader} {}",
                kept.name()
            );
        }
    }
}

#[test]
fn other_parts_keep_their_bytes_and_private_data_stays_last() {
    let bytes = golden("vs_empty");
    let edited = with_part(&with_part(&bytes, Name::PRIV, b"odd"), Name::new(*b"MINE"), b"data");
    assert_eq!(names(&edited), "SFI0 ISG1 OSG1 PSV0 HASH DXIL MINE PRIV");
    for it in parse(&bytes).parts() {
        assert_eq!(part(&edited, it.name()), it.data());
    }
    assert_eq!(part(&with_part(&edited, Name::PRIV, b"new"), Name::PRIV), b"new");
}

#[test]
fn an_edit_keeps_the_kind_of_digest() {
    let mut bytes = golden("vs_empty");
    for kind in [DigestKind::Retail, DigestKind::Debug, DigestKind::Bypass, DigestKind::None] {
        let edited = without(&parse(&bytes).signed_without_validation(kind), &[Name::HASH]);
        assert_eq!(parse(&edited).digest_kind(), Some(kind));
    }
    bytes[4] ^= 1;
    assert_refused(parse(&bytes).edit().finish(), "its digest is wrong");
    let renewed = parse(&bytes).edit().digest(DigestKind::Retail).finish();
    assert!(renewed.unwrap() == golden("vs_empty"));
}

#[test]
fn part_names_spell_any_byte() {
    let name = Name::new([b'A', 0x1B, b'\\', 0xFF]);
    assert_eq!(name.to_string(), r"A\x1b\x5c\xff");
    assert_eq!(name.to_string().parse(), Ok(name));
    assert_says("PSV".parse::<Name>().unwrap_err(), "four characters");
}
