//! The lossless JSON form of a container.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::contents::Contents;
use crate::container::parts::ShaderHash;
use crate::container::{Layout, Placed, Slot, VERSION};
use crate::support::json::{self, hex_cow, is_default};
use crate::support::limits;
use crate::{Container, DigestKind, Error, PartName, Remedy, Result};

const KIND: &str = "container";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document<'a> {
    #[serde(default, skip_serializing_if = "is_default")]
    version: Option<[u16; 2]>,
    digest: Digest,
    /// The MD5 of a signed shader's file, which tells [`assemble`] that nothing was edited.
    #[serde(default, skip_serializing_if = "is_default", with = "hex_cow")]
    original_md5: Cow<'a, [u8]>,
    parts: Vec<Entry<'a>>,
    #[serde(default, skip_serializing_if = "is_default")]
    directory: Option<Vec<Slot>>,
    #[serde(default, skip_serializing_if = "is_default", with = "hex_cow")]
    gap_at_end: Cow<'a, [u8]>,
    #[serde(default, skip_serializing_if = "is_default", with = "hex_cow")]
    trailing: Cow<'a, [u8]>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry<'a> {
    name: PartName,
    #[serde(default, skip_serializing_if = "is_default", with = "hex_cow")]
    gap_before: Cow<'a, [u8]>,
    contents: Contents<'a>,
}

/// A digest's kind, or its bytes where it has none.
pub(super) enum Digest {
    Kind(DigestKind),
    Wrong([u8; 16]),
}

impl Digest {
    pub(super) fn of(container: &Container<'_>) -> Self {
        container.digest_kind().map_or(Self::Wrong(container.digest()), Self::Kind)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kind(kind) => kind.fmt(f),
            Self::Wrong(bytes) => f.write_str(&hex::encode(bytes)),
        }
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = String::deserialize(from)?;
        let digest = hex::FromHex::from_hex(&text).map(Self::Wrong);
        let digest = digest.or_else(|_| text.parse().map(Self::Kind));
        digest.map_err(|error| D::Error::custom(format!("{error}, or 32 hex digits")))
    }
}

impl Container<'_> {
    /// The editable JSON form, from which [`assemble`] makes these same bytes again.
    pub fn to_json(&self) -> Result<String> {
        let too_large = |error: Error| {
            error
                .with_help("edit single parts, which works at any size")
                .with_remedy(Remedy::EditParts)
        };
        limits::JSON_BYTES.check(2 * self.as_bytes().len()).map_err(too_large)?;
        let (layout, stage) = (self.layout(), self.stage());
        let mut seen = HashSet::new();
        let parts = layout.parts.iter().map(|&Placed { gap_before, name, data }| Entry {
            name,
            gap_before: gap_before.into(),
            // Each part has an allowance for decoding, which repeats must not multiply.
            contents: match seen.insert(name) {
                true => Contents::lossless(name, data, stage),
                false => Contents::Hex(data.into()),
            },
        });
        let document = Document {
            version: Some(layout.version).filter(|version| *version != VERSION),
            digest: Digest::of(self),
            original_md5: if is_signed_shader(self) {
                md5(self.as_bytes())
            } else {
                Cow::default()
            },
            parts: parts.collect(),
            directory: layout.directory,
            gap_at_end: layout.gap_at_end.into(),
            trailing: layout.trailing.into(),
        };
        let text = json::write(KIND, &document)?;
        json::check_size(&text).map(|()| text).map_err(too_large)
    }
}

/// Makes a container from the form that [`Container::to_json`] writes, and signs it with the
/// kind of digest that the form records. An error names its JSON path.
///
/// A shader is validated before it is signed. A form that was not edited gives back its file, valid
/// or not.
///
/// ```
/// let text = r#"{ "format_version": 1, "container": { "digest": "retail", "parts": [
///     { "name": "SFI0", "contents": { "features": "DOUBLES | WAVE_OPS" } }
/// ] } }"#;
/// let bytes = dxpack::assemble(text)?;
/// assert_eq!(dxpack::assemble(&dxpack::Container::parse(&bytes)?.to_json()?)?, bytes);
/// # Ok::<(), dxpack::Error>(())
/// ```
pub fn assemble(text: &str) -> Result<Vec<u8>> {
    let document: Document<'_> = json::read(KIND, text)?;
    let bytes = write(&document)?;
    let container = Container::parse(&bytes)?;
    if is_signed_shader(&container) && md5(&bytes) != document.original_md5 {
        container.code_validation()?.into_result()?;
    }
    Ok(bytes)
}

/// As [`assemble`], but signs whatever the form holds.
pub fn assemble_without_validation(text: &str) -> Result<Vec<u8>> {
    write(&json::read(KIND, text)?)
}

fn is_signed_shader(container: &Container<'_>) -> bool {
    container.part(PartName::DXIL).is_some()
        && container.digest_kind().is_some_and(|kind| kind != DigestKind::None)
}

fn md5(file: &[u8]) -> Cow<'static, [u8]> {
    ShaderHash::of(file).md5.to_vec().into()
}

fn write(document: &Document<'_>) -> Result<Vec<u8>> {
    let at = |path: &str, error: Error| error.within(format!("{KIND}.{path}"));
    limits::PARTS.check(document.parts.len()).map_err(|error| at("parts", error))?;
    let mut size = 0;
    let encoded = document.parts.iter().enumerate().map(|(nth, part)| {
        let data = part.contents.encode(part.name);
        let data = data.map_err(|error| at(&format!("parts[{nth}].contents"), error))?;
        size = limits::CONTAINER_BYTES.check(size + data.len())?;
        Ok(data)
    });
    let encoded = encoded.collect::<Result<Vec<_>>>()?;
    let parts = document.parts.iter().zip(encoded.iter().map(AsRef::<[u8]>::as_ref));
    let parts =
        parts.map(|(entry, data)| Placed { gap_before: &entry.gap_before, name: entry.name, data });
    let layout = Layout {
        version: document.version.unwrap_or(VERSION),
        parts: parts.collect(),
        directory: document.directory.clone(),
        gap_at_end: &document.gap_at_end,
        trailing: &document.trailing,
    };
    let written = match document.digest {
        Digest::Kind(kind) => layout.write(kind),
        Digest::Wrong(digest) => layout.write(DigestKind::None).map(|mut bytes| {
            crate::container::store_digest(&mut bytes, digest);
            bytes
        }),
    };
    // An edit can move the bytes that an overlapping part's offset points at.
    let checked = written.and_then(|bytes| Container::parse(&bytes).map(drop).map(|()| bytes));
    checked.map_err(|error| if layout.directory.is_some() { at("directory", error) } else { error })
}
