//! Notes to assembly text. Each directive is read back, so none is printed that says something else.

use super::data::{self, quoted};
use super::parse::parse;
use super::syntax::*;
use crate::amdgpu::content::AMD;
use crate::amdgpu::target::Identity;
use crate::amdgpu::yaml::{self, Radix};
use crate::amdgpu::{Content, Dialect, Note, Notes, elf, pal};
use crate::support::limits::amdgpu::TEXT_BYTES;
use crate::support::terminal::{Escaped, joined};
use crate::{Error, ErrorKind, Result};

pub(in crate::amdgpu) fn print(notes: &Notes, syntax: Syntax) -> Result<String> {
    let implied = elf::identify(&notes.notes, None, None).ok();
    let identity = notes.identity().ok();
    let mut text = String::new();
    if identity != implied || identity.is_none() {
        text.extend(notes.target.iter().map(|name| format!("\t{TARGET} {}\n", quoted(name))));
        text.extend(
            notes.code_object_version.map(|number| format!("\t{HEADER_VERSION} {number}\n")),
        );
    }
    let is_hsa = identity.is_some_and(Identity::is_hsa);
    let last_pal = notes.notes.iter().rposition(Note::is_pal);
    for (index, note) in notes.notes.iter().enumerate() {
        let place = match last_pal {
            Some(last) if index < last => Place::BeforePal,
            _ if index + 1 < notes.notes.len() => Place::BeforeOthers,
            _ => Place::Last,
        };
        let printed = print_note(note, place, syntax, is_hsa)?;
        TEXT_BYTES.check(text.len() + printed.len())?;
        text += &printed;
    }
    Ok(text)
}

/// Where a note stands. It matters to PAL metadata, whose directives give one note, at the end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    BeforePal,
    BeforeOthers,
    Last,
}

fn print_note(note: &Note, place: Place, syntax: Syntax, is_hsa: bool) -> Result<String> {
    let (directive, verdict) = match directive(note, syntax) {
        Ok(text) => {
            let verdict = compare(note, &text, place, syntax);
            (text, verdict)
        }
        Err(error) => (String::new(), Err(error)),
    };
    match verdict {
        Ok(None) => Ok(directive),
        Ok(Some(remark)) => Ok(format!("\t; {remark}\n{directive}")),
        Err(error) if error.kind() == ErrorKind::LimitExceeded => Err(error),
        Err(reason) => {
            let mut text = format!("\t; Spelled out as data: {}.\n", Escaped(reason.message()));
            for line in directive.lines() {
                text += &format!("\t; {}\n", Escaped(line.trim_start_matches('\t')));
                TEXT_BYTES.check(text.len())?;
            }
            Ok(text + &data::print(note, is_hsa))
        }
    }
}

/// An error if `directive` does not say what `note` says, and a remark if it gives other bytes.
fn compare(
    note: &Note,
    directive: &str,
    place: Place,
    syntax: Syntax,
) -> Result<Option<&'static str>> {
    let is_collected = note.is_pal() && (note.is_msgpack() || syntax.dialect != Dialect::Y2017);
    if is_collected && place == Place::BeforePal {
        return Err(Error::invalid("a later PAL directive would replace it or merge with it"));
    }
    if directive.split(['\n', '\t']).any(|piece| Escaped(piece).to_string() != piece) {
        return Err(Error::invalid("its text has control characters"));
    }
    let assembled = parse(directive, syntax)?.notes;
    if assembled == std::slice::from_ref(note) {
        let moves = is_collected && place != Place::Last;
        return Ok(moves.then_some("Assembling puts this note last."));
    }
    if let Some(Content::MsgPack(mut root)) = note.decode()? {
        let adds_registers = note.is_pal() && pal::add_registers(&mut root)?;
        if assembled == [Content::MsgPack(root).encode()?] {
            return Ok(Some(match adds_registers {
                true => "Assembling adds the empty .registers, as LLVM does. The note lacks it.",
                false => "Assembling gives the same values, in another order or width of MsgPack.",
            }));
        }
    }
    Err(Error::invalid(match note.decode()? {
        Some(Content::IsaVersion { .. }) => "it has padding, which its directive would not write",
        _ => "its directive would assemble to another note",
    }))
}

fn directive(note: &Note, syntax: Syntax) -> Result<String> {
    let block = |name: &str, body: &str| format!("\t{name}\n{body}\t{}\n", end_of(name));
    let is_2017 = syntax.dialect == Dialect::Y2017;
    let Some(content) = note.decode()? else {
        let (name, note_type) =
            (if is_2017 { RUNTIME_YAML } else { CODE_OBJECT_YAML }, note.note_type());
        return match str::from_utf8(note.payload()).ok().filter(|_| note.owner() == AMD) {
            Some(yaml) if note_type == syntax.yaml_2016_type => Ok(block(name, yaml)),
            Some(yaml) if YAML_2016_TYPES.contains(&note_type) => {
                Ok(format!("\t{name} {note_type}\n{yaml}\t{}\n", end_of(name)))
            }
            _ => Err(Error::unsupported("no directive writes this kind of note")),
        };
    };
    let is_pal = content.is_pal();
    Ok(match content {
        Content::CodeObjectVersion([major, minor]) => {
            format!("\t{CODE_OBJECT_VERSION} {major},{minor}\n")
        }
        Content::IsaVersion { version, vendor, architecture } => {
            let (vendor, architecture) = (quoted(vendor), quoted(architecture));
            format!("\t{ISA_VERSION} {},{vendor},{architecture}\n", joined(version, ","))
        }
        Content::HsaYaml(yaml) => block(HSA_YAML, &yaml),
        Content::IsaName(name) => format!("\t{ISA_NAME} {}\n", quoted(name)),
        Content::PalLegacy(words) => {
            let words = joined(words.iter().map(|word| format!("{word:#x}")), ",");
            format!("\t{} {words}\n", if is_2017 { PAL } else { PAL_LIST })
        }
        Content::MsgPack(root) if is_pal => {
            block(PAL, &yaml::write(&pal::name_registers(root), Radix::Hexadecimal)?)
        }
        Content::MsgPack(root) => block(HSA, &(yaml::write(&root, Radix::Decimal)? + "\n")),
    })
}
