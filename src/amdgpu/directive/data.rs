//! Notes that are spelled out as data in the `.note` section. It is how any note can be printed.

use super::expression::Symbols;
use super::lex::{Lexer, Token};
use crate::amdgpu::Note;
use crate::amdgpu::note::NoteList;
use crate::support::{limits, wire};
use crate::{Error, Result};

/// Knows whether `.note` is the current section.
#[derive(Default)]
pub(super) struct Sections {
    now: Choice,
    pushed: Vec<Choice>,
}

/// Whether the current section is `.note`, and whether the one for `.previous` is.
#[derive(Clone, Copy, Default)]
struct Choice {
    is_note: bool,
    was_note: bool,
}

impl Sections {
    pub(super) fn in_note(&self) -> bool {
        self.now.is_note
    }

    /// Follows a directive, and says whether it changes the section.
    pub(super) fn follow(&mut self, directive: &str, operands: &Lexer<'_>) -> Result<bool> {
        let before = self.now;
        let switch = |is_note| Choice { is_note, was_note: before.is_note };
        self.now = match directive {
            ".section" | ".pushsection" => {
                self.pushed.extend((directive == ".pushsection").then_some(before));
                switch(operands.peek()?.is_some_and(|name| name.text.trim_matches('"') == ".note"))
            }
            ".text" | ".data" | ".rodata" | ".bss" | ".hsatext" => switch(false),
            ".previous" => switch(before.was_note),
            ".popsection" => self.pushed.pop().unwrap_or_default(),
            _ => return Ok(false),
        };
        Ok(true)
    }
}

/// Consecutive lines in the `.note` section.
pub(super) struct Run<'a> {
    pub(super) first: Token<'a>,
    /// `None` after a line that is not constant data.
    bytes: Option<Vec<u8>>,
}

impl<'a> Run<'a> {
    pub(super) fn new(first: Token<'a>) -> Self {
        Self { first, bytes: Some(Vec::new()) }
    }

    pub(super) fn give_up(&mut self) {
        self.bytes = None;
    }

    pub(super) fn add(
        &mut self,
        directive: &str,
        operands: &Lexer<'_>,
        symbols: &Symbols<'_>,
    ) -> Result<()> {
        let Some(bytes) = &mut self.bytes else { return Ok(()) };
        let appended = append(bytes, directive, &mut operands.trial(), symbols);
        limits::amdgpu::NOTE_BYTES.check(bytes.len())?;
        if !appended {
            self.give_up();
        }
        Ok(())
    }

    /// Its notes, or the reason why it is passed over.
    pub(super) fn notes(&self) -> Result<Vec<Note>> {
        let not_constant = || Error::unsupported("it is not all constant numbers and strings");
        let mut list = NoteList::default();
        list.read(self.bytes.as_ref().ok_or_else(not_constant)?, 4).map(|()| list.notes)
    }
}

fn append(
    out: &mut Vec<u8>,
    directive: &str,
    operands: &mut Lexer<'_>,
    symbols: &Symbols<'_>,
) -> bool {
    let width = match (directive, symbols.value_of_line(operands)) {
        (".p2align", Some(2)) | (".balign" | ".align", Some(4)) => {
            wire::pad_to_word(out);
            return true;
        }
        (".ascii" | ".asciz" | ".string", _) => None,
        (".byte", _) => Some(1),
        (".short" | ".2byte", _) => Some(2),
        (".long" | ".int" | ".4byte", _) => Some(4),
        (".quad" | ".8byte", _) => Some(8),
        _ => return false,
    };
    let appended = operands.list(|operand| {
        match width {
            Some(width) => out.extend(&symbols.value(operand)?.to_le_bytes()[..width]),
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
