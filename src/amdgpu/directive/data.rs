//! Notes that are spelled out as data in the `.note` section. It is how any note can be printed.

use super::lex::{Lexer, Token};
use crate::amdgpu::Note;
use crate::amdgpu::note::NoteList;
use crate::{Error, Result, limits, wire};

/// Knows whether `.note` is the current section.
#[derive(Default)]
pub(super) struct Sections {
    pub(super) in_note: bool,
    previous: bool,
    pushed: Vec<(bool, bool)>,
}

impl Sections {
    /// Follows a directive, and says whether it changes the section.
    pub(super) fn follow(&mut self, directive: &str, operands: &Lexer<'_>) -> Result<bool> {
        let now = (self.in_note, self.previous);
        (self.in_note, self.previous) = match directive {
            ".section" | ".pushsection" => {
                self.pushed.extend((directive == ".pushsection").then_some(now));
                let name = operands.peek()?.map(|name| name.text.trim_matches('"'));
                (name == Some(".note"), self.in_note)
            }
            ".text" | ".data" | ".rodata" | ".bss" | ".hsatext" => (false, self.in_note),
            ".previous" => (self.previous, self.in_note),
            ".popsection" => self.pushed.pop().unwrap_or_default(),
            _ => return Ok(false),
        };
        Ok(true)
    }
}

/// Consecutive lines in the `.note` section.
pub(super) struct Run<'a> {
    pub(super) first: Token<'a>,
    /// `None` after a line that is not literal data.
    bytes: Option<Vec<u8>>,
}

impl<'a> Run<'a> {
    pub(super) fn new(first: Token<'a>) -> Self {
        Self { first, bytes: Some(Vec::new()) }
    }

    pub(super) fn give_up(&mut self) {
        self.bytes = None;
    }

    pub(super) fn add(&mut self, directive: &str, operands: &Lexer<'_>) -> Result<()> {
        let Some(bytes) = &mut self.bytes else { return Ok(()) };
        let appended = append(bytes, directive, &mut operands.trial());
        limits::amdgpu::NOTE_BYTES.check(bytes.len())?;
        if !appended {
            self.give_up();
        }
        Ok(())
    }

    /// Its notes, or the reason why it is passed over.
    pub(super) fn notes(&self) -> Result<Vec<Note>> {
        let not_literal = || Error::unsupported("it is not all literal numbers and strings");
        let mut list = NoteList::default();
        list.read(self.bytes.as_ref().ok_or_else(not_literal)?, 4).map(|()| list.notes)
    }
}

fn append(out: &mut Vec<u8>, directive: &str, operands: &mut Lexer<'_>) -> bool {
    let width = match (directive, operands.literal_line()) {
        (".p2align", Some(2)) | (".balign" | ".align", Some(4)) => {
            wire::pad_to_word(out);
            return true;
        }
        (".ascii" | ".asciz" | ".string", _) => None,
        (".byte", _) => Some(1),
        (".short" | ".2byte", _) => Some(2),
        (".long" | ".int" | ".4byte", _) => Some(4),
        _ => return false,
    };
    let appended = operands.list(|operand| {
        match width {
            Some(width) => out.extend(&operand.number()?.to_le_bytes()[..width]),
            None => {
                out.extend(operand.bytes()?.into_iter().chain((directive != ".ascii").then_some(0)))
            }
        }
        Ok(())
    });
    appended.is_ok()
}

/// Lines that give exactly this note, with dxpack and with LLVM.
pub(super) fn print(note: &Note, is_hsa: bool) -> String {
    let flags = if is_hsa { "a" } else { "" };
    let (name, payload) = (note.name(), note.payload());
    let mut text = format!("\t.pushsection .note,\"{flags}\",@note\n\t.p2align 2\n");
    text += &format!("\t.long {}, {}, {}\n", name.len(), payload.len(), note.note_type());
    for field in [name, payload] {
        text.extend(field.chunks(32).map(|line| format!("\t.ascii {}\n", quoted(line))));
        text += "\t.p2align 2\n";
    }
    text + "\t.popsection\n"
}

pub(super) fn quoted(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::from('"');
    for &byte in bytes.as_ref() {
        match byte {
            b'"' | b'\\' => text.extend(['\\', byte.into()]),
            b' '..=b'~' => text.push(byte.into()),
            _ => text.extend(
                ['\\'].into_iter().chain([6, 3, 0].map(|bit| char::from(b'0' + (byte >> bit & 7)))),
            ),
        }
    }
    text + "\""
}
