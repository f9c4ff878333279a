//! Notes as JSON for scripts. `docs/amdgpu.md` lists the fields.

use std::borrow::Cow;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::value::Meter;
use super::{Content, Map, Note, Notes, Value};
use crate::{ErrorKind, Result};

#[derive(Serialize)]
struct Document<'a> {
    target: Option<&'a str>,
    code_object_version: Option<u32>,
    notes: Vec<Described<'a>>,
}

struct Described<'a>(&'a Note, Result<Option<Content>>);

pub(super) fn write(notes: &Notes) -> Result<String> {
    let mut meter = Meter::default();
    let described = notes.notes.iter().map(|note| match note.decode_within(&mut meter) {
        Err(error) if error.kind() == ErrorKind::LimitExceeded => Err(error),
        content => Ok(Described(note, content)),
    });
    let document = Document {
        target: notes.target.as_deref(),
        code_object_version: notes.code_object_version,
        notes: described.collect::<Result<_>>()?,
    };
    crate::support::json::write("amdgpu", &document)
}

impl Described<'_> {
    fn kind(&self) -> &'static str {
        match &self.1 {
            Ok(Some(Content::CodeObjectVersion(_))) => "code_object_version",
            Ok(Some(Content::IsaVersion { .. })) => "isa_version",
            Ok(Some(Content::HsaYaml(_))) => "hsa_yaml",
            Ok(Some(Content::IsaName(_))) => "isa_name",
            Ok(Some(Content::PalLegacy(_))) => "pal_legacy",
            Ok(Some(content)) if content.is_pal() => "pal_metadata",
            Ok(Some(Content::MsgPack(_))) => "hsa_metadata",
            Ok(None) => "unknown",
            Err(_) => "damaged",
        }
    }
}

impl Serialize for Described<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self(note, content) = self;
        let mut fields = to.serialize_map(None)?;
        fields.serialize_entry("owner", &note.owner())?;
        fields.serialize_entry("type", &note.note_type())?;
        fields.serialize_entry("kind", self.kind())?;
        match content {
            Ok(Some(Content::CodeObjectVersion(version))) => {
                fields.serialize_entry("version", version)?;
            }
            Ok(Some(Content::IsaVersion { version, vendor, architecture })) => {
                fields.serialize_entry("version", version)?;
                fields.serialize_entry("vendor", vendor)?;
                fields.serialize_entry("architecture", architecture)?;
            }
            Ok(Some(Content::HsaYaml(text) | Content::IsaName(text))) => {
                fields.serialize_entry("text", text)?;
            }
            Ok(Some(Content::PalLegacy(words))) => {
                fields.serialize_entry("pairs", &words.chunks(2).collect::<Vec<_>>())?;
            }
            Ok(Some(Content::MsgPack(root))) => fields.serialize_entry("metadata", &Json(root))?,
            Ok(None) | Err(_) => fields.serialize_entry("payload", &hex::encode(note.payload()))?,
        }
        if let Err(error) = content {
            fields.serialize_entry("error", &error.to_string())?;
        }
        fields.end()
    }
}

/// Keeps this one-way form out of the public API of the tree's types.
struct Json<'a, T>(&'a T);

impl Serialize for Json<'_, Map> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(key, value)| {
            (key.as_str().map_or_else(|| key.to_string().into(), Cow::from), Json(value))
        }))
    }
}

impl Serialize for Json<'_, Value> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Nil => to.serialize_unit(),
            Value::Bool(value) => value.serialize(to),
            Value::Int(number) => number.serialize(to),
            Value::UInt(number) => number.serialize(to),
            Value::Float(number) if number.is_finite() => number.serialize(to),
            Value::Float(number) => to.collect_str(number),
            Value::String(text) => text.serialize(to),
            Value::Binary(bytes) => hex::serialize(bytes, to),
            Value::Array(items) => to.collect_seq(items.iter().map(Json)),
            Value::Map(map) => Json(map).serialize(to),
        }
    }
}
