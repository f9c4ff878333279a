//! The envelope of every JSON document: `{"format_version": 1, "<kind>": …}`.

use std::marker::PhantomData;
use std::{fmt, io};

use serde::de::{DeserializeOwned, DeserializeSeed, Error as _, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::ser::PrettyFormatter;

use crate::support::file_kind::FileKind;
use crate::support::limits;
use crate::{Error, Result};

const FORMAT_VERSION: u32 = 1;

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Hex for bytes that may be borrowed.
pub(crate) mod hex_cow {
    use std::borrow::Cow;

    pub(crate) use hex::serialize;

    pub(crate) fn deserialize<'de, 'a, D>(from: D) -> Result<Cow<'a, [u8]>, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        hex::deserialize(from).map(Cow::Owned)
    }
}

// serde generates the code for every type again with each serializer and each deserializer, which
// is much of the time that the crate takes to build. So all JSON goes through one of each.

type Printer<'a> = serde_json::Serializer<&'a mut CappedText, PrettyFormatter<'static>>;

struct CappedText {
    bytes: Vec<u8>,
    most_bytes: usize,
}

impl io::Write for CappedText {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() > self.most_bytes - self.bytes.len() {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn print(
    most_bytes: usize,
    write: &dyn Fn(&mut Printer<'_>) -> serde_json::Result<()>,
) -> Result<String> {
    let mut text = CappedText { bytes: Vec::new(), most_bytes };
    write(&mut Printer::pretty(&mut text)).map_err(|error| Error::invalid(error.to_string()))?;
    String::from_utf8(text.bytes).map_err(|error| Error::invalid(error.to_string()))
}

pub(crate) fn write(kind: &str, body: &impl Serialize) -> Result<String> {
    let text = print(usize::MAX, &|printer| {
        let mut document = printer.serialize_map(None)?;
        document.serialize_entry("format_version", &FORMAT_VERSION)?;
        document.serialize_entry(kind, body)?;
        document.end()
    })?;
    Ok(escape_controls(&text) + "\n")
}

/// Writes a value as JSON and reads that as a `T`, such as a `serde_json::Value`. It returns `None`
/// if the text is too long.
pub(crate) fn convert<T: DeserializeOwned>(value: &impl Serialize) -> Option<T> {
    let text = print(limits::FIELD_TEXT_BYTES, &|printer| value.serialize(printer)).ok()?;
    parse(PhantomData, &text).ok()
}

/// serde_json leaves DEL, the C1 controls and direction overrides as they are; a terminal acts on them.
fn escape_controls(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        match c {
            '\u{7F}'..='\u{9F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
                escaped += &format!("\\u{:04x}", u32::from(c));
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Bounds the memory that reading takes. Punctuation inside strings counts too, which is safe.
pub(crate) fn check_size(text: &str) -> Result<()> {
    limits::JSON_BYTES.check(text.len())?;
    limits::JSON_OBJECTS.check(text.matches('{').count())?;
    limits::JSON_VALUES.check(text.bytes().filter(|byte| b",[".contains(byte)).count()).map(drop)
}

pub(crate) fn read<T: DeserializeOwned>(kind: &'static str, text: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u32,
    }

    check_size(text)?;
    let text = text.trim_start_matches('\u{FEFF}');
    if let found @ (FileKind::Empty | FileKind::Container | FileKind::Bitcode) =
        FileKind::of(text.as_bytes())
    {
        return Err(found.instead_of("a JSON description"));
    }
    // The version goes first: a later format's fields would only give confusing errors.
    let Versioned { format_version } = parse(PhantomData, text)?;
    if format_version != FORMAT_VERSION {
        let message = format!("format_version is {format_version}, not {FORMAT_VERSION}");
        return Err(Error::unsupported(message).with_help("use the dxpack that wrote this file"));
    }
    parse(Document { kind, body: PhantomData }, text)
}

fn parse<'de, S: DeserializeSeed<'de>>(seed: S, text: &'de str) -> Result<S::Value> {
    let mut json = serde_json::Deserializer::from_str(text);
    let mut track = serde_path_to_error::Track::new();
    let parsed = seed.deserialize(serde_path_to_error::Deserializer::new(&mut json, &mut track));
    parsed.and_then(|value| json.end().map(|()| value)).map_err(|error| {
        // The root is spelled `.`, and a key that could not be read `?`.
        let path = track.path().to_string();
        let message = error.to_string();
        let is_vague =
            ["expected value", "key must be"].iter().any(|start| message.starts_with(start));
        let help =
            is_vague.then_some("JSON has no comments, NaN or infinity, and no text around it");
        let error = help.into_iter().fold(Error::invalid(message), Error::with_help);
        match path.trim_end_matches(['.', '?']) {
            "" => error,
            path => error.within(path),
        }
    })
}

struct Document<T> {
    kind: &'static str,
    body: PhantomData<T>,
}

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for Document<T> {
    type Value = T;

    fn deserialize<D: serde::Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        from.deserialize_map(self)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Document<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an object with `format_version` and `{}`", self.kind)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<T, A::Error> {
        let mut body = None;
        while let Some(key) = fields.next_key::<String>()? {
            if key == "format_version" {
                fields.next_value::<u32>()?;
            } else if key != self.kind {
                let wanted = self.kind;
                return Err(A::Error::custom(format!("found `{key}` where `{wanted}` is needed")));
            } else if body.replace(fields.next_value()?).is_some() {
                return Err(A::Error::duplicate_field(self.kind));
            }
        }
        body.ok_or_else(|| A::Error::missing_field(self.kind))
    }
}
