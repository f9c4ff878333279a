//! Each kind of part gives its bytes back, with whatever this release does not know.

use dxpack::PartName as Name;
use dxpack::parts::{CompilerVersion, DebugName, Program, Psv, RuntimeData, ShaderHash, Signature};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::inspect::*;

const FUNCTIONS: u32 = 4;
/// The strings, the index arrays and the raw bytes.
const WITHOUT_RECORDS: [u32; 3] = [1, 2, 5];

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(bytes[at..][..4].try_into().unwrap())
}

fn size(size: usize) -> u32 {
    size.try_into().unwrap()
}

fn tables(rdat: &[u8]) -> Vec<(u32, Vec<u8>)> {
    let offsets = (0..word(rdat, 4) as usize).map(|nth| word(rdat, 8 + 4 * nth) as usize);
    offsets
        .map(|at| (word(rdat, at), rdat[at + 8..][..word(rdat, at + 4) as usize].into()))
        .collect()
}

fn rdat(tables: &[(u32, Vec<u8>)]) -> Vec<u8> {
    let (mut head, mut body) = (vec![0x10, size(tables.len())], Vec::new());
    for (kind, data) in tables {
        head.push(size(8 + 4 * tables.len() + body.len()));
        body.extend([&words(&[*kind, size(data.len())]), &data[..]].concat());
    }
    [words(&head), body].concat()
}

/// A table whose every record ends with `tail`.
fn widened(table: &[u8], tail: &[u8]) -> Vec<u8> {
    let (count, width) = (word(table, 0), word(table, 4) as usize);
    let records = table[8..].chunks(width).flat_map(|record| [record, tail].concat());
    words(&[count, size(width + tail.len())]).into_iter().chain(records).collect()
}

#[test]
fn every_part_of_every_golden_round_trips() {
    for (file, bytes) in goldens() {
        for it in parse(&bytes).parts() {
            let (name, data) = (it.name(), it.data());
            let written = match name {
                Name::ISG1 | Name::OSG1 | Name::PSG1 => {
                    Signature::parse(name, data).unwrap().to_bytes(name)
                }
                Name::PSV0 => Psv::parse(data).unwrap().to_bytes(),
                Name::RDAT => RuntimeData::parse(data).unwrap().to_bytes(),
                Name::VERS => CompilerVersion::parse(data).unwrap().to_bytes(),
                Name::ILDN => DebugName::parse(data).unwrap().to_bytes(),
                Name::HASH => ShaderHash::parse(data).unwrap().to_bytes(),
                Name::DXIL | Name::ILDB => Program::parse(data).unwrap().to_bytes(),
                _ => continue,
            };
            assert!(written.unwrap() == data, "{file} {name}");
        }
    }
}

#[test]
fn a_table_of_too_many_records_is_refused() {
    let count = (1 << 18) + 1;
    let psv = [words(&[24, 0, 0, 0, 0, 0, 0, count, 16]), vec![0; 16 * count as usize]].concat();
    assert_eq!(Psv::parse(&psv).unwrap_err().kind(), dxpack::ErrorKind::LimitExceeded);
    let functions = [words(&[count, 44]), vec![0; 44 * count as usize]].concat();
    assert_says(RuntimeData::parse(&rdat(&[(FUNCTIONS, functions)])).unwrap_err(), "more than");
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn rdat_keeps_unknown_tables_and_wider_records(
        library in prop::sample::select(&["lib_subobjects", "lib_node_output_arrays", "lib_call_chains"][..]),
        (kind, unknown) in (100..u32::MAX, vec(any::<u32>(), 0..8)),
        place in any::<prop::sample::Index>(),
        tail in vec(any::<u32>(), 0..3),
    ) {
        let (bytes, unknown, tail) = (golden(library), words(&unknown), words(&tail));
        let mut changed = tables(part(&bytes, Name::RDAT));
        for (_, table) in changed.iter_mut().filter(|(kind, _)| !WITHOUT_RECORDS.contains(kind)) {
            *table = widened(table, &tail);
        }
        changed.insert(place.index(changed.len() + 1), (kind, unknown.clone()));
        let stored = rdat(&changed);
        let mut data = RuntimeData::parse(&stored).unwrap();
        prop_assert_eq!(&data.to_bytes().unwrap(), &stored);
        prop_assert_eq!(&data.functions, &parse(&bytes).runtime_data().unwrap().unwrap().functions);
        prop_assert!(!parse(&with_part(&bytes, Name::RDAT, &stored)).to_json().unwrap().contains("\"hex\""));

        data.functions[0].unmangled_name = "renamed".into();
        let edited = data.to_bytes().unwrap();
        let read = RuntimeData::parse(&edited).unwrap();
        prop_assert_eq!(&read.functions, &data.functions);
        prop_assert_eq!(read.unknown_tables().collect::<Vec<_>>(), [(kind, &unknown[..])]);
        prop_assert!(tables(&edited).iter().any(|(kind, table)| *kind == FUNCTIONS && table.ends_with(&tail)));
    }

    #[test]
    fn psv0_keeps_wider_records_and_unknown_values(
        record_tail in vec(any::<u8>(), 0..9),
        bindings in vec(any::<[u32; 7]>(), 1..4),
        part_tail in vec(any::<u8>(), 0..9),
    ) {
        let bytes = golden("cs_empty_max_x");
        let original = part(&bytes, Name::PSV0);
        let stored = [
            &words(&[size(56 + record_tail.len())]),
            &original[4..56],
            &words(&[64]),
            &record_tail,
            &words(&[size(bindings.len()), 28]),
            &words(bindings.as_flattened()),
            &original[60..],
            &part_tail,
        ].concat();
        let psv = Psv::parse(&stored).unwrap();
        prop_assert_eq!((psv.num_threads(), psv.group_shared_bytes), (Some([1024, 1, 1]), 64));
        prop_assert_eq!(psv.to_bytes().unwrap(), stored);
    }

    #[test]
    fn a_signature_keeps_any_rows_and_arrangement_of_names(
        rows in vec((any::<[u32; 8]>(), any::<prop::sample::Index>()), 0..6),
        names in "([A-Z]{0,6}\0){1,5}",
    ) {
        let mut stored = words(&[size(rows.len()), 8]);
        for (mut row, name) in rows.clone() {
            row[1] = size(8 + 32 * rows.len() + name.index(names.len()));
            stored.extend(words(&row));
        }
        stored.extend(names.bytes());
        prop_assert_eq!(Signature::parse(Name::ISG1, &stored).unwrap().to_bytes(Name::ISG1).unwrap(), stored);
    }

    #[test]
    fn names_and_versions_come_back(name in "[^\0]{0,20}", major: u16, minor: u16) {
        let (version, name) = (CompilerVersion::new(major, minor, &*name), DebugName::new(&*name));
        prop_assert_eq!(CompilerVersion::parse(&version.to_bytes().unwrap()).unwrap(), version);
        prop_assert_eq!(DebugName::parse(&name.to_bytes().unwrap()).unwrap(), name);
    }
}
