//! The JSON file that leads from each permutation to its output.

use std::fs;
use std::path::Path;

use super::manifest::Permutation;
use super::state::Record;
use crate::report::{Failure, Outcome};
use crate::{files, overwrite};

const START: &str = "{\"format_version\": 1, \"cook\": {\"permutations\": [";

/// Refuses a file that is no index, before any work.
pub fn check_place(path: &Path) -> Outcome {
    let mut start = Vec::new();
    let read = |file| {
        std::io::Read::read_to_end(&mut std::io::Read::take(file, START.len() as u64), &mut start)
    };
    if fs::File::open(path).and_then(read).is_err()
        || START.as_bytes().starts_with(&start)
        || overwrite::is_forced()
    {
        return Ok(());
    }
    Err(Failure::in_file(
        path,
        "it is not the index of a cook",
        Some("name another directory, or give --force"),
    ))
}

/// Writes the index, unless `previous` shows that it is there. Returns what the state keeps of it.
pub fn write(
    path: &Path,
    cooked: &[(&Permutation, &Record)],
    previous: Option<&(String, u64)>,
) -> Outcome<(String, u64)> {
    let lines = cooked.iter().map(|(permutation, record)| {
        let mut line = serde_json::to_string(permutation)
            .map_err(|error| Failure::in_file(path, error, None))?;
        line.pop();
        line += &format!(",\"output\":\"{}\"", record.container.name);
        line.extend(record.pdb.iter().map(|pdb| format!(",\"pdb\":\"{}\"", pdb.name)));
        Ok(line)
    });
    let lines = lines.collect::<Outcome<Vec<_>>>()?;
    let reflections =
        cooked.iter().map(|(_, record)| record.reflection.as_ref().map(|it| it.name.as_str()));
    let digest = super::digest(lines.concat() + &String::from_iter(reflections.clone().flatten()));
    let is_current = |(old, size): &&(String, u64)| {
        *old == digest && fs::metadata(path).is_ok_and(|it| it.len() == *size)
    };
    if let Some(current) = previous.filter(is_current) {
        return Ok(current.clone());
    }

    let mut text = Vec::from(START);
    for (at, (line, reflection)) in lines.iter().zip(reflections).enumerate() {
        text.extend(if at == 0 { "\n" } else { ",\n" }.as_bytes());
        text.extend(line.as_bytes());
        if let Some(name) = reflection {
            let path = path.with_file_name(name);
            text.extend(b",\"reflection\":");
            text.extend(
                files::try_read(&path).map_err(|cause| Failure::in_file(&path, cause, None))?,
            );
        }
        text.push(b'}');
    }
    text.extend(b"\n]}}\n");
    files::replace(path, &text)?;
    Ok((digest, text.len() as u64))
}
