//! One cook: finds what is out of date, compiles it, and tidies up.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use dxpack::dxc::{Arguments, Outputs, Permutations};
use dxpack::root_signature::IncludeResolver;
use dxpack::{Container, PartName};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::manifest::{Manifest, Permutation};
use super::snapshot::{Inputs, Recorder, Snapshot};
use super::state::{self, Output, Record, State};
use super::{Shard, digest, index};
use crate::report::{self, About, Failure, Outcome};
use crate::{files, snippets};

/// The state is saved after this many compilations, or after a twentieth of a large cook. Only the
/// permutations within one such window share work.
const LEAST_WINDOW: usize = 1024;
const MOST_WINDOWS: usize = 20;

pub struct Rebuild<'a> {
    folder: &'a Path,
    manifest: &'a Manifest,
    shard: Option<Shard>,
    snapshot: &'a Snapshot,
    index_path: PathBuf,
    owner: String,
}

/// A permutation, with its key in the state.
type Job<'a> = (String, &'a Permutation);

struct Compiled {
    record: Record,
    inputs: Inputs,
    /// The contents of the record's outputs.
    contents: Vec<Vec<u8>>,
    warnings: String,
}

impl<'a> Rebuild<'a> {
    pub fn open(
        folder: &'a Path,
        manifest_path: &Path,
        manifest: &'a Manifest,
        shard: Option<Shard>,
        snapshot: &'a Snapshot,
    ) -> Outcome<Self> {
        let index_path = folder.join(format!("index{}", Shard::suffix(shard)));
        files::create_directory(folder)?;
        index::check_place(&index_path)?;
        let owner = state::owner(folder, manifest_path);
        Ok(Self { folder, manifest, shard, snapshot, index_path, owner })
    }

    pub fn run(&self) -> Outcome {
        let (path, jobs) = (State::path(self.folder, self.shard), self.jobs());
        let previous = State::load(&path);
        previous.check_owner(self.folder, &self.owner)?;
        let other_paths =
            || State::paths_in(self.folder).into_iter().filter(|other| *other != path);
        let others = Vec::from_iter(other_paths().map(|other| State::load(&other)));

        let mut state = State { index: previous.index.clone(), ..State::default() };
        state.owner = Some(self.owner.clone());
        state.written.clone_from(&previous.written);
        for earlier in [&previous].into_iter().chain(&others) {
            self.reuse(earlier, &jobs, &mut state);
        }
        let waiting =
            Vec::from_iter(jobs.iter().filter(|(key, _)| !state.records.contains_key(key)));
        let failed = self.compile_all(&waiting, &mut state, &path)?;

        // After a failure the last good index stays, and so do the files that it names.
        let mut removed = 0;
        if failed == 0 {
            let cooked = Vec::from_iter(
                jobs.iter().map(|(key, permutation)| (*permutation, &state.records[key])),
            );
            state.index = Some(index::write(&self.index_path, &cooked, state.index.as_ref())?);
            // A shard cannot tell what the others in its directory need.
            if self.shard.is_none() || other_paths().next().is_none() {
                state.written.extend(others.into_iter().flat_map(|other| other.written));
                removed = state.remove_stale(self.folder)?;
            }
        }
        if state != previous {
            state.save(&path)?;
        }
        let (compiled, unchanged) = (waiting.len() - failed, jobs.len() - waiting.len());
        let removed = report::counted(removed, "stale file");
        report::status(format!(
            "{compiled} compiled, {unchanged} unchanged, {failed} failed, {removed} removed"
        ));
        if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
    }

    fn jobs(&self) -> Vec<Job<'a>> {
        // The program's size tells most builds of one version apart.
        let size = std::env::current_exe().and_then(std::fs::metadata).map_or(0, |file| file.len());
        let compiler =
            format!("{} {size} {}", env!("CARGO_PKG_VERSION"), self.manifest.has_reflection);
        let permutations = self.manifest.permutations.par_iter();
        let own = permutations.filter(|it| self.shard.is_none_or(|shard| shard.has(&it.words)));
        own.map(|it| (digest(format!("{compiler}\0{}", it.words.join("\0"))), it)).collect()
    }

    /// Takes over each record whose inputs are unchanged and whose outputs are still there.
    fn reuse(&self, earlier: &State, jobs: &[Job<'_>], state: &mut State) {
        let mut is_unchanged = HashMap::new();
        for (key, _) in jobs {
            let record = earlier.records.get(key).filter(|_| !state.records.contains_key(key));
            let Some((record, inputs)) =
                record.and_then(|it| Some((it, earlier.inputs.get(&it.inputs)?)))
            else {
                continue;
            };
            if *is_unchanged.entry(&record.inputs).or_insert_with(|| self.snapshot.matches(inputs))
                && record.outputs().all(|output| output.is_in(self.folder))
            {
                state.add(key.clone(), record.clone(), || inputs.clone());
            }
        }
    }

    /// Returns how many failed.
    fn compile_all(
        &self,
        jobs: &[&Job<'_>],
        state: &mut State,
        state_path: &Path,
    ) -> Outcome<usize> {
        let bar = ProgressBar::new(jobs.len() as u64);
        let (mut failed, mut shown, mut stored) = (0, HashSet::new(), HashSet::new());
        for window in jobs.chunks(LEAST_WINDOW.max(jobs.len().div_ceil(MOST_WINDOWS))) {
            let groups = Vec::from_iter(window.chunk_by(|(_, first), (_, second)| {
                (first.source(), &first.target) == (second.source(), &second.target)
            }));
            let results = groups.par_iter().with_max_len(1);
            let results: Vec<_> =
                results.flat_map_iter(|jobs| self.compile_group(jobs, &bar)).collect();
            let mut contents = BTreeMap::new();
            for ((key, permutation), result) in window.iter().zip(results) {
                let messages = match result {
                    Ok(Compiled { record, inputs, contents: bytes, warnings }) => {
                        let names = record.outputs().map(|output| output.name.clone());
                        contents.extend(
                            names.zip(bytes).filter(|(name, _)| stored.insert(name.clone())),
                        );
                        state.add(key.clone(), record, || inputs);
                        warnings
                    }
                    Err(failure) => {
                        failed += 1;
                        failure.into_text()
                    }
                };
                // Most permutations of a shader have the same messages.
                if !messages.is_empty() && shown.insert(messages.clone()) {
                    bar.suspend(|| {
                        report::status(format!("In {permutation}:"));
                        report::to_stderr(&messages);
                    });
                }
            }
            // The state comes first, so that no interruption leaves a file that it does not list.
            state.save(state_path)?;
            contents
                .par_iter()
                .try_for_each(|(name, bytes)| files::replace(&self.folder.join(name), bytes))?;
        }
        bar.finish_and_clear();
        Ok(failed)
    }

    /// Compiles permutations of one source, which share the work on its headers.
    fn compile_group(&self, jobs: &[&Job<'_>], bar: &ProgressBar) -> Vec<Outcome<Compiled>> {
        let parse = |(_, it): &&Job<'_>| Arguments::parse(&it.words).about(Path::new(&it.shader));
        let commands = Vec::from_iter(jobs.iter().map(parse));
        let valid = Vec::from_iter(commands.iter().flatten().cloned());
        let source = Path::new(jobs.first().map_or("", |(_, permutation)| permutation.source()));
        let recorder = Recorder::new(self.snapshot);
        let text = recorder.read(source);
        let bytes = text.as_deref().unwrap_or_default();
        Permutations::scope(&valid, bytes, &recorder, |permutations| {
            let shared = recorder.inputs();
            let results = commands.into_par_iter().with_max_len(1).map(|command| {
                let (command, recorder) = (command?, Recorder::after(self.snapshot, &shared));
                text.as_ref().map_err(|error| {
                    Failure::in_file(source, format!("cannot read: {error}"), None)
                })?;
                let outputs = permutations.run(&command, &recorder);
                self.describe(source, outputs, recorder.inputs())
            });
            results.inspect(|_| bar.inc(1)).collect()
        })
    }

    fn describe(&self, source: &Path, outputs: Outputs, inputs: Inputs) -> Outcome<Compiled> {
        let messages = snippets::render(&outputs.diagnostics, &outputs.sources);
        let Some(container) = outputs.object else { return Err(Failure::Input(messages)) };

        let reflected = outputs.reflection.filter(|_| self.manifest.has_reflection);
        let reflection = reflected.map(|part| dxpack::reflect(&part)).transpose().about(source)?;
        let reflection = reflection.as_ref().map(serde_json::to_vec).transpose();
        let reflection = reflection.map_err(|error| Failure::in_file(source, error, None))?;
        // Debug information that is not in the container would otherwise be lost.
        let is_embedded =
            || Container::parse(&container).is_ok_and(|it| it.part(PartName::ILDB).is_some());
        let pdb = outputs.pdb.map(|pdb| pdb.bytes).filter(|_| !is_embedded());
        let record = Record {
            inputs: digest(format!("{inputs:?}")),
            container: Output::of(&container, "dxil"),
            reflection: reflection.as_ref().map(|json| Output::of(json, "json")),
            pdb: pdb.as_ref().map(|bytes| Output::of(bytes, "pdb")),
        };
        let contents = [container].into_iter().chain(reflection).chain(pdb).collect();
        Ok(Compiled { record, inputs, contents, warnings: messages })
    }
}
