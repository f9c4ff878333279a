//! YAML text to a tree.

use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, StrInput};

use super::{comments, scalar};
use crate::amdgpu::value::{Meter, ValueError};
use crate::amdgpu::{Key, Map, Value, msgpack};
use crate::support::limits;
use crate::{Error, Result};

/// The YAML between two directives. Its errors point into the whole source.
pub(in crate::amdgpu) struct Block<'a> {
    source: &'a str,
    start: usize,
    yaml: String,
}

impl<'a> Block<'a> {
    pub(in crate::amdgpu) fn new(source: &'a str, bytes: Range<usize>) -> Self {
        Self { source, start: bytes.start, yaml: comments::blank_out(&source[bytes]) }
    }

    /// Refuses the character that decoding leaves in place of bytes that are not UTF-8.
    pub(in crate::amdgpu) fn check_encoding(&self) -> Result<()> {
        let Some(at) = self.yaml.find(char::REPLACEMENT_CHARACTER) else { return Ok(()) };
        let error = Error::malformed("a character was lost here: the text was not in UTF-8");
        Err(self.blame(error.with_help("save the file as UTF-8"), at..at))
    }

    pub(in crate::amdgpu) fn parse(&self) -> Result<Map> {
        Loader::new(self).document(None)
    }

    /// Points a fault at its value. Trees hold no positions, so this reads the text again.
    pub(in crate::amdgpu) fn place(&self, fault: ValueError) -> Error {
        let mut loader = Loader::new(self);
        let found = loader.document(Some(&fault.place)).map(|_| loader.found);
        self.blame(fault.into(), found.unwrap_or_default())
    }

    fn blame(&self, error: Error, bytes: Range<usize>) -> Error {
        error.at_text(self.source, self.start + bytes.start..self.start + bytes.end)
    }
}

struct Loader<'a> {
    block: &'a Block<'a>,
    events: Parser<'a, StrInput<'a>>,
    meter: Meter,
    /// Where the latest event is.
    at: Range<usize>,
    /// The deepest value so far on the path that is sought.
    found: Range<usize>,
}

/// What is left of a path that is sought, if the value being read is on it.
type Sought<'a> = Option<&'a [Key]>;

fn step<'a>(sought: Sought<'a>, key: &Key) -> Sought<'a> {
    sought?.split_first().filter(|(first, _)| *first == key).map(|(_, rest)| rest)
}

impl<'a> Loader<'a> {
    fn new(block: &'a Block<'a>) -> Self {
        let options = granit_parser::options! {
            emit_comments: false,
            simple_key_max_lookahead: limits::amdgpu::YAML_KEY_CHARACTERS,
        };
        let events = Parser::new_from_str_with_options(&block.yaml, options);
        Self { block, events, meter: Meter::default(), at: 0..0, found: 0..0 }
    }

    fn next(&mut self) -> Result<Option<Event<'a>>> {
        match self.events.next_event().transpose() {
            Ok(event) => Ok(event.map(|(event, span)| {
                self.at = span.byte_range().unwrap_or_default();
                event
            })),
            Err(error) => {
                let at = error.marker().byte_offset().unwrap_or(self.at.end);
                self.at = at..at;
                if matches!(error.kind(), granit_parser::ErrorKind::RecursionLimitExceeded) {
                    limits::NESTING.check(usize::MAX)?;
                }
                Err(Error::malformed(format!("invalid YAML: {}", error.info())))
            }
        }
    }

    fn document(&mut self, sought: Sought<'_>) -> Result<Map> {
        self.root(sought).map_err(|error| self.block.blame(error, self.at.clone()))
    }

    fn root(&mut self, sought: Sought<'_>) -> Result<Map> {
        let mut root = None;
        while let Some(event) = self.next()? {
            match event {
                _ if !event.is_node() || is_absent(&event) => {}
                Event::MappingStart { .. } if root.is_none() => {
                    self.found = self.at.clone();
                    root = Some(self.map(1, sought)?);
                }
                _ if root.is_none() => {
                    return Err(Error::invalid("the metadata must be a map of `key: value` lines"));
                }
                _ => return Err(Error::invalid("a block holds only one YAML document")),
            }
        }
        Ok(root.unwrap_or_default())
    }

    fn value(&mut self, event: Event<'_>, depth: usize, sought: Sought<'_>) -> Result<Value> {
        self.meter.count(1, depth)?;
        if sought.is_some() {
            self.found = self.at.clone();
        }
        match event {
            _ if is_absent(&event) => Ok(Value::Array(Vec::new())),
            Event::Scalar { value, tag: None, .. } => Ok(scalar::untagged(&value)),
            Event::Scalar { value, tag: Some(tag), .. } => scalar::tagged(&tag.original(), &value),
            Event::SequenceStart { .. } => self.array(depth + 1, sought).map(Value::Array),
            Event::MappingStart { .. } => self.map(depth + 1, sought).map(Value::Map),
            _ => Err(Error::unsupported("metadata cannot use a YAML alias")
                .with_help("write the value out in full")),
        }
    }

    fn array(&mut self, depth: usize, sought: Sought<'_>) -> Result<Vec<Value>> {
        limits::NESTING.check(depth)?;
        let mut items = Vec::new();
        for index in 0_u64.. {
            let Some(event) = self.next()?.filter(Event::is_node) else { break };
            items.push(self.value(event, depth, step(sought, &index.into()))?);
        }
        items.shrink_to_fit();
        Ok(items)
    }

    fn map(&mut self, depth: usize, sought: Sought<'_>) -> Result<Map> {
        limits::NESTING.check(depth)?;
        let (mut entries, mut places) = (Vec::new(), Vec::new());
        while let Some(event) = self.next()?.filter(Event::is_node) {
            // LLVM ignores the tag of a key.
            let Some((key, _)) = event.scalar() else {
                return Err(Error::invalid("a key must be a number or a string"));
            };
            self.meter.count(1, depth)?;
            let key = scalar::untagged(key).into_key()?;
            places.push(self.at.clone());
            let Some(event) = self.next()? else { break };
            let value = self.value(event, depth, step(sought, &key))?;
            entries.push((key, value));
        }
        if let Some(again) = first_repeat(&entries) {
            self.at = places.swap_remove(again);
            return Err(msgpack::repeated(&entries[again].0));
        }
        Map::from_distinct(entries).map_err(|key| msgpack::repeated(&key))
    }
}

fn first_repeat(entries: &[(Key, Value)]) -> Option<usize> {
    let mut seen = std::collections::BTreeSet::new();
    entries.iter().position(|(key, _)| !seen.insert(key))
}

/// Whether nothing at all is written where a value belongs.
fn is_absent(event: &Event<'_>) -> bool {
    let is_implicit = |(_, style)| matches!(style, ScalarStyle::Plain { implicit: true, .. });
    event.tag().is_none() && event.scalar().is_some_and(is_implicit)
}
