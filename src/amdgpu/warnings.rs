//! What LLVM writes and links without a word, but a driver does not take.

use super::value::Meter;
use super::{Content, Map, Note, content, pal};
use crate::Error;
use crate::support::limits::amdgpu::WARNINGS;

/// ROCm's loader merges the HSA notes of a linked object, and fails if one of these differs.
const UNMERGED_KEYS: [&str; 2] = ["amdhsa.printf", "amdhsa.version"];

/// A note that cannot be decoded is left to whoever decodes it.
pub(super) fn about(notes: &[Note]) -> Vec<Error> {
    let mut meter = Meter::default();
    let mut warnings = Vec::new();
    let mut hsa_notes = Vec::new();
    for (index, note) in notes.iter().enumerate().filter(|(_, note)| note.is_msgpack()) {
        match note.decode_within(&mut meter) {
            Ok(Some(Content::MsgPack(root))) if content::is_hsa(&root) => {
                hsa_notes.push((index, root))
            }
            Ok(Some(Content::MsgPack(root))) if warnings.len() < WARNINGS => {
                warnings.extend(pal::wrong_types(&root).into_iter().map(Error::from));
            }
            _ => {}
        }
    }
    warnings.extend(UNMERGED_KEYS.iter().filter_map(|key| disagreement(&hsa_notes, key)));
    warnings
}

fn disagreement(notes: &[(usize, Map)], key: &str) -> Option<Error> {
    let mut values = notes.iter().filter_map(|(index, root)| Some((index, root.get(key)?)));
    let (first, expected) = values.next()?;
    let (second, _) = values.find(|&(_, value)| value != expected)?;
    let message = format!(
        "notes {first} and {second} have different {key} lists, which ROCm's loader cannot merge"
    );
    Some(
        Error::invalid(message).with_help("link the modules as bitcode, so that they get one note"),
    )
}
