//! What a cook leaves in its output directory for the next one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::snapshot::Inputs;
use super::{Shard, digest};
use crate::report::{self, Failure, Outcome};
use crate::{files, overwrite};

const FILE_STEM: &str = ".dxpack-cook";

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// The manifest's path from the output directory.
    pub owner: Option<String>,
    /// By the digest of a permutation's command line and of the compiler.
    pub records: BTreeMap<String, Record>,
    /// By their own digest, since most permutations of a shader read the same files.
    pub inputs: BTreeMap<String, Inputs>,
    /// Every output that a cook has written here, or was about to, and has not removed.
    pub written: BTreeSet<String>,
    /// What the index was made from, and its size.
    pub index: Option<(String, u64)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub inputs: String,
    pub container: Output,
    pub reflection: Option<Output>,
    pub pdb: Option<Output>,
}

/// A file that is named by the digest of its contents.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub name: String,
    pub size: u64,
}

impl Output {
    pub fn of(bytes: &[u8], extension: &str) -> Self {
        Self { name: format!("{}.{extension}", digest(bytes)), size: bytes.len() as u64 }
    }

    pub fn is_in(&self, folder: &Path) -> bool {
        fs::metadata(folder.join(&self.name)).is_ok_and(|file| file.len() == self.size)
    }
}

impl Record {
    pub fn outputs(&self) -> impl Iterator<Item = &Output> {
        [&self.container].into_iter().chain(&self.reflection).chain(&self.pdb)
    }
}

impl State {
    pub fn path(folder: &Path, shard: Option<Shard>) -> PathBuf {
        folder.join(format!("{FILE_STEM}{}", Shard::suffix(shard)))
    }

    /// The state files of all shards, and of a whole cook.
    pub fn paths_in(folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let is_state = |name: &str| name.starts_with(FILE_STEM) && name.ends_with(".json");
        let states = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_state));
        states.map(|entry| entry.path()).collect()
    }

    /// Without a state everything is cooked again, so a damaged one is no error.
    pub fn load(path: &Path) -> Self {
        let Ok(bytes) = fs::read(path) else { return Self::default() };
        serde_json::from_slice(&bytes).unwrap_or_else(|error| {
            report::warn(path, format!("ignored, since it cannot be read: {error}"));
            Self::default()
        })
    }

    /// Refuses the directory of another manifest, whose outputs would all look stale.
    pub fn check_owner(&self, folder: &Path, owner: &str) -> Outcome {
        match &self.owner {
            Some(other) if other != owner && !overwrite::is_forced() => Err(Failure::in_file(
                folder,
                format!("it holds the outputs of another manifest, {other}"),
                Some("name another directory, or give --force if that manifest has moved"),
            )),
            _ => Ok(()),
        }
    }

    pub fn save(&self, path: &Path) -> Outcome {
        let text = serde_json::to_vec(self).map_err(|error| Failure::in_file(path, error, None))?;
        files::replace(path, &text)
    }

    /// Adds a record, and the inputs that it names.
    pub fn add(&mut self, key: String, record: Record, inputs: impl FnOnce() -> Inputs) {
        self.inputs.entry(record.inputs.clone()).or_insert_with(inputs);
        self.written.extend(record.outputs().map(|output| output.name.clone()));
        self.records.insert(key, record);
    }

    /// Removes the outputs that no record needs, and returns how many there were.
    pub fn remove_stale(&mut self, folder: &Path) -> Outcome<usize> {
        let needed =
            self.records.values().flat_map(Record::outputs).map(|it| it.name.clone()).collect();
        let mut removed = 0;
        for name in self.written.difference(&needed) {
            // A file with other contents than its name says is no longer ours.
            let path = folder.join(name);
            let extension = path.extension().unwrap_or_default().to_string_lossy();
            let is_plain = path.parent() == Some(folder) && path.is_file();
            if is_plain
                && fs::read(&path).is_ok_and(|bytes| Output::of(&bytes, &extension).name == *name)
            {
                let failed =
                    |error| Failure::in_file(&path, format!("cannot remove: {error}"), None);
                fs::remove_file(&path).map_err(failed)?;
                removed += 1;
            }
        }
        self.written = needed;
        Ok(removed)
    }
}

/// The path from `folder` to `manifest`, which stays the same when both move, also to another system.
pub fn owner(folder: &Path, manifest: &Path) -> String {
    let [from, to] = [folder, manifest].map(|path| fs::canonicalize(path).unwrap_or(path.into()));
    let shared = from.iter().zip(&to).take_while(|(first, second)| first == second).count();
    let up = from.iter().skip(shared).map(|_| "..".into());
    Vec::from_iter(up.chain(to.iter().skip(shared).map(|step| step.to_string_lossy()))).join("/")
}
