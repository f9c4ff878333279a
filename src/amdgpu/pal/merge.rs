//! How PAL metadata from several sources becomes one note.

use std::collections::BTreeMap;

use super::document::{self, HARDWARE_STAGES, LDS_SIZE, PIPELINES, REGISTERS};
use super::stage::{FIRST_PSEUDO_KEY, overwrites};
use crate::amdgpu::value::Meter;
use crate::amdgpu::{Content, Dialect, Key, Map, Note, Value};
use crate::support::limits;
use crate::{Error, Result};

/// PAL metadata in the making.
#[derive(Clone, Debug)]
pub(in crate::amdgpu) enum Collected {
    Pairs(BTreeMap<u32, u32>),
    Document(Map),
}

impl Default for Collected {
    fn default() -> Self {
        Self::Pairs(BTreeMap::new())
    }
}

fn pairs_in(words: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    words.chunks_exact(2).map(|pair| (pair[0], pair[1]))
}

pub(super) fn merge_pairs(
    pairs: &mut BTreeMap<u32, u32>,
    new: impl IntoIterator<Item = (u32, u32)>,
    dialect: Dialect,
) -> Result<()> {
    for (key, value) in new {
        let stored = pairs.entry(key).or_default();
        *stored = if overwrites(key, dialect) { value } else { *stored | value };
        limits::amdgpu::PAL_WORDS.check(pairs.len() * 2)?;
    }
    Ok(())
}

/// The values of a key that a front end repeats are ORed. In the 2017 dialect the last one wins.
pub(super) fn front_end_pairs(
    given: impl IntoIterator<Item = (u32, u32)>,
    dialect: Dialect,
) -> Result<BTreeMap<u32, u32>> {
    let mut pairs = BTreeMap::new();
    match dialect {
        Dialect::Today => merge_pairs(&mut pairs, given, dialect)?,
        Dialect::Y2017 => pairs.extend(given),
    }
    Ok(pairs)
}

impl Collected {
    /// Follows a list directive. After a block it keeps only that block's registers, as LLVM does.
    pub(in crate::amdgpu) fn add_list(&mut self, words: &[u32]) -> Result<()> {
        let mut pairs = match std::mem::take(self) {
            Self::Pairs(pairs) => pairs,
            Self::Document(mut root) => {
                let registers = document::section(&mut root, REGISTERS)?.iter();
                registers.map(|(key, value)| as_pair(key, value)).collect::<Result<_>>()?
            }
        };
        merge_pairs(&mut pairs, pairs_in(words), Dialect::Today)?;
        *self = Self::Pairs(pairs);
        Ok(())
    }

    /// The note, unless there are no pairs to put in it.
    pub(in crate::amdgpu) fn finish(self) -> Option<Content> {
        match self {
            Self::Pairs(pairs) if pairs.is_empty() => None,
            Self::Pairs(pairs) => {
                Some(Content::PalLegacy(pairs.into_iter().flat_map(<[u32; 2]>::from).collect()))
            }
            Self::Document(root) => Some(Content::MsgPack(root)),
        }
    }

    fn merge(&mut self, new: Content, dialect: Dialect) -> Result<()> {
        match (self, new) {
            (_, Content::PalLegacy(words)) if words.len() % 2 == 1 => {
                Err(Error::invalid("PAL metadata with an odd count of numbers cannot be merged"))
            }
            (Self::Pairs(pairs), Content::PalLegacy(words)) => {
                merge_pairs(pairs, pairs_in(&words), dialect)
            }
            (Self::Document(root), Content::PalLegacy(words)) => {
                let mut pairs = BTreeMap::new();
                merge_pairs(&mut pairs, pairs_in(&words), dialect)?;
                if let Some((key, _)) = pairs.range(FIRST_PSEUDO_KEY..).next() {
                    let message = format!("the legacy key {key:#x} has no meaning in MsgPack");
                    return Err(Error::invalid(message).with_help("set the stage's named field"));
                }
                merge_pipeline(root, Map::new().with(REGISTERS, Map::from_iter(pairs)))
            }
            (Self::Document(root), Content::MsgPack(new)) => merge_document(root, new),
            _ => Err(Error::invalid("MsgPack metadata cannot be merged into legacy PAL pairs")
                .with_help("give pairs with `.amd_amdgpu_pal_metadata`, or replace the note")),
        }
    }
}

fn as_pair(key: &Key, value: &Value) -> Result<(u32, u32)> {
    let register = if let Key::Integer(number) = *key { number.try_into().ok() } else { None };
    let pair = register.zip(value.as_u64().and_then(|number| number.try_into().ok()));
    pair.ok_or_else(|| Error::invalid("a register in the block above is no pair of 32-bit numbers"))
}

/// Merges PAL notes, each into those before it. The first one decides the format.
pub(in crate::amdgpu) fn merge_notes<'a>(
    notes: impl Iterator<Item = &'a Note>,
    dialect: Dialect,
) -> Result<Option<Content>> {
    let mut meter = Meter::default();
    let mut merged = None;
    for (index, note) in notes.enumerate() {
        limits::amdgpu::MERGED_NOTES.check(index + 1)?;
        match (&mut merged, note.decode_within(&mut meter)?) {
            (None, Some(Content::MsgPack(root))) => merged = Some(Collected::Document(root)),
            (merged, Some(content)) => merged.get_or_insert_default().merge(content, dialect)?,
            (_, None) => {}
        }
    }
    Ok(merged.and_then(Collected::finish))
}

fn merge_document(root: &mut Map, mut new: Map) -> Result<()> {
    let first = std::mem::take(document::pipeline(&mut new)?);
    merge_pipeline(root, first)?;
    if let (Some(Value::Array(new)), Some(Value::Array(old))) =
        (new.remove(PIPELINES), root.get_mut(PIPELINES))
    {
        for (index, pipeline) in new.into_iter().enumerate().skip(1) {
            match old.get_mut(index) {
                Some(stored) => MergeRule::Pipeline.apply(stored, pipeline),
                None => old.push(pipeline),
            }
        }
    }
    MergeRule::Overwrite.merge(root, new);
    Ok(())
}

/// Merges fields into the first pipeline.
pub(super) fn merge_pipeline(root: &mut Map, mut new: Map) -> Result<()> {
    // Every directive has these, so they are no wish for a version 3 note to get them.
    if new.get(REGISTERS).and_then(Value::as_map).is_some_and(Map::is_empty) {
        new.remove(REGISTERS);
    }
    MergeRule::Pipeline.merge(document::pipeline(root)?, new);
    Ok(())
}

/// How a new value combines with a stored one. It follows from where in a pipeline they are.
#[derive(Clone, Copy)]
enum MergeRule {
    Pipeline,
    Stages,
    Stage,
    Or,
    Maximum,
    Overwrite,
}

impl MergeRule {
    fn under(self, key: &Key) -> Self {
        match (self, key.as_str()) {
            (Self::Pipeline, Some(REGISTERS)) | (Self::Or, _) => Self::Or,
            (Self::Pipeline, Some(HARDWARE_STAGES)) => Self::Stages,
            (Self::Stages, _) => Self::Stage,
            (Self::Stage, Some(LDS_SIZE)) => Self::Maximum,
            _ => Self::Overwrite,
        }
    }

    fn apply(self, stored: &mut Value, new: Value) {
        let numbers = stored.as_u64().zip(new.as_u64());
        match (self, numbers, stored, new) {
            (Self::Or, Some((a, b)), stored, _) => *stored = (a | b).into(),
            (Self::Maximum, Some((a, b)), stored, _) => *stored = a.max(b).into(),
            (_, _, Value::Map(stored), Value::Map(new)) => self.merge(stored, new),
            (_, _, stored, new) => *stored = new,
        }
    }

    fn merge(self, stored: &mut Map, new: Map) {
        let mut added = Vec::new();
        for (key, value) in new.into_entries() {
            match stored.get_mut(key.clone()) {
                Some(stored) => self.under(&key).apply(stored, value),
                None => added.push((key, value)),
            }
        }
        if !added.is_empty() {
            stored.extend(added);
        }
    }
}
