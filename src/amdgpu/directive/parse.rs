//! Assembly text to notes.

use std::ops::Range;

use super::conditions::{Conditions, Reach};
use super::data::{Run, Sections};
use super::expression::Symbols;
use super::lex::{Lexer, Token};
use super::syntax::*;
use crate::amdgpu::content::AMD;
use crate::amdgpu::note::NoteList;
use crate::amdgpu::target::{Os, Target};
use crate::amdgpu::value::Quoted;
use crate::amdgpu::yaml::Block;
use crate::amdgpu::{Content, Dialect, Note, Notes, hsa, pal};
use crate::support::limits::amdgpu::{PAL_WORDS, TEXT_BYTES, WARNINGS};
use crate::{Error, Remedy, Result};

type Handler<'a> = fn(&mut Parser<'a>, Token<'a>) -> Result<()>;

pub(in crate::amdgpu) fn parse(text: &str, syntax: Syntax) -> Result<Notes> {
    TEXT_BYTES.check(text.len())?;
    if text.contains('\0') {
        return Err(Error::wrong_format("this is a binary file, not assembly text")
            .with_help("save text as UTF-8, or as UTF-16 with a byte-order mark; of an object, read the notes")
            .with_remedy(Remedy::ReadNotes));
    }
    let mut parser = Parser {
        lexer: Lexer::new(text),
        syntax,
        conditions: Conditions::default(),
        symbols: Symbols::default(),
        sections: Sections::default(),
        run: None,
        list: NoteList::default(),
        pal: pal::Collected::default(),
        result: Notes::default(),
    };
    while let Some(first) = parser.lexer.statement()? {
        if first.text.eq_ignore_ascii_case(".end") && parser.conditions.reach() == Reach::Once {
            return parser.finish();
        }
        parser.statement(first).map_err(|error| match error.span() {
            Some(_) => error,
            None => parser.lexer.blame(error, Some(first)),
        })?;
        parser.lexer.finish_line()?;
    }
    parser.conditions.finish(&parser.lexer)?;
    parser.finish()
}

/// Whether it is named like the directives that write notes. A block's end is not reported again.
fn looks_like_metadata(directive: &str) -> bool {
    let hints = ["metadata", "hsa_code_object", "amdgpu_isa"];
    directive.starts_with('.')
        && !directive.starts_with(".end_")
        && hints.iter().any(|hint| directive.contains(hint))
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    syntax: Syntax,
    conditions: Conditions<'a>,
    symbols: Symbols<'a>,
    sections: Sections,
    run: Option<Run<'a>>,
    list: NoteList,
    /// Today's PAL directives add up to one note, which comes last.
    pal: pal::Collected,
    result: Notes,
}

impl<'a> Parser<'a> {
    fn handler(directive: &str) -> Option<Handler<'a>> {
        Some(match directive {
            CODE_OBJECT_VERSION => Self::code_object_version,
            ISA_VERSION => Self::isa_version,
            ISA_NAME => Self::isa_name,
            PAL_LIST => Self::pal_list,
            PAL => Self::pal_block_or_list,
            HSA => Self::hsa_block,
            HSA_YAML | HSA_YAML_2017 => Self::hsa_yaml,
            CODE_OBJECT_YAML | RUNTIME_YAML => Self::yaml_2016,
            _ => return None,
        })
    }

    fn statement(&mut self, first: Token<'a>) -> Result<()> {
        let directive = first.text.to_ascii_lowercase();
        if self.conditions.follow(first, &directive, &self.lexer, &self.symbols)? {
            return Ok(());
        }
        let reach = self.conditions.reach();
        if reach != Reach::Never {
            self.symbols.follow(first, &self.lexer, reach == Reach::Once)?;
        }
        let closed = directive.strip_prefix(".end_").map(|opener| format!(".{opener}"));
        match (reach, Self::handler(&directive)) {
            (Reach::Never, _) => {}
            (Reach::Unknown, None) => self.run.iter_mut().for_each(Run::give_up),
            (Reach::Unknown, Some(_)) => {
                let message = "dxpack cannot tell how often a macro, loop or condition gives this";
                let help = "expand the file first, for example with llvm-mc";
                return Err(Error::unsupported(message).with_help(help));
            }
            (Reach::Once, Some(handler)) => {
                self.end_run()?;
                handler(self, first)?;
                self.lexer.end_of_line()?;
            }
            _ if closed.is_some_and(|opener| Self::handler(&opener).is_some()) => {
                return Err(Error::malformed(format!("no block is open for `{directive}` to end")));
            }
            _ if directive == TARGET => self.result.target = Some(self.lexer.string()?),
            _ if directive == HEADER_VERSION => {
                self.result.code_object_version = Some(self.number()?);
            }
            _ if looks_like_metadata(&directive) && !self.lexer.accept("=")? => {
                let warning = Error::unsupported(format!(
                    "the directive {} is unknown, and writes no note",
                    Quoted(first.text)
                ));
                self.warn(warning.with_help("check its spelling"), first);
            }
            _ if self.sections.follow(&directive, &self.lexer)? => self.end_run()?,
            _ if self.sections.in_note() => {
                self.run.get_or_insert_with(|| Run::new(first)).add(
                    &directive,
                    &self.lexer,
                    &self.symbols,
                )?;
            }
            _ => {}
        }
        Ok(())
    }

    fn end_run(&mut self) -> Result<()> {
        let Some(run) = self.run.take() else { return Ok(()) };
        match run.notes() {
            Ok(notes) => return notes.into_iter().try_for_each(|note| self.list.push(note)),
            Err(reason) => {
                self.warn(reason.within("this data in the .note section is passed over"), run.first)
            }
        }
        Ok(())
    }

    fn warn(&mut self, warning: Error, token: Token<'_>) {
        if self.result.warnings.len() < WARNINGS {
            self.result.warnings.push(self.lexer.blame(warning, Some(token)));
        }
    }

    fn finish(mut self) -> Result<Notes> {
        self.end_run()?;
        if let Some(content) = std::mem::take(&mut self.pal).finish() {
            self.emit(&content)?;
        }
        Ok(Notes { notes: self.list.notes, ..self.result })
    }

    fn emit(&mut self, content: &Content) -> Result<()> {
        self.list.push(content.encode()?)
    }

    fn number(&mut self) -> Result<u32> {
        self.symbols.word(&mut self.lexer)
    }

    fn next_number(&mut self) -> Result<u32> {
        self.lexer.comma().and_then(|()| self.number())
    }

    fn next_string(&mut self) -> Result<String> {
        self.lexer.comma().and_then(|()| self.lexer.string())
    }

    fn code_object_version(&mut self, _: Token<'a>) -> Result<()> {
        let version = [self.number()?, self.next_number()?];
        self.emit(&Content::CodeObjectVersion(version))
    }

    fn isa_version(&mut self, _: Token<'a>) -> Result<()> {
        if self.lexer.peek()?.is_some() {
            let version = [self.number()?, self.next_number()?, self.next_number()?];
            let (vendor, architecture) = (self.next_string()?, self.next_string()?);
            return self.emit(&Content::IsaVersion { version, vendor, architecture });
        }
        let target = self.result.target.as_deref().ok_or_else(|| {
            Error::invalid("without operands this stands for the target, and none is named above")
                .with_help(r#"write them out, as in 8,0,3,"AMD","AMDGPU""#)
        })?;
        self.emit(&Target::parse(target, Os::Hsa)?.processor.isa_version())
    }

    fn isa_name(&mut self, _: Token<'a>) -> Result<()> {
        let name = self.lexer.string()?;
        self.emit(&Content::IsaName(name))
    }

    fn words(&mut self, may_be_odd: bool) -> Result<Vec<u32>> {
        let (mut words, mut last) = (Vec::new(), None);
        self.lexer.list(|operand| {
            last = operand.peek()?;
            words.push(self.symbols.word(operand)?);
            PAL_WORDS.check(words.len()).map(drop)
        })?;
        if words.len() % 2 == 1 && !may_be_odd {
            let message =
                format!("an odd count of numbers ({}): this key has no value", words.len());
            let help = "give keys and values in pairs; \
                        only `.amdgpu_pal_metadata` in the 2017 dialect takes an odd count";
            return Err(self.lexer.blame(Error::invalid(message).with_help(help), last));
        }
        Ok(words)
    }

    fn pal_list(&mut self, _: Token<'a>) -> Result<()> {
        let words = self.words(false)?;
        self.pal.add_list(&words)
    }

    fn pal_block_or_list(&mut self, opener: Token<'a>) -> Result<()> {
        if self.lexer.peek()?.is_some() {
            let words = self.words(self.syntax.dialect == Dialect::Y2017)?;
            return self.emit(&Content::PalLegacy(words));
        }
        let block = self.yaml_block(opener)?;
        let root = pal::number_registers(block.parse()?).map_err(|fault| block.place(fault))?;
        self.pal = pal::Collected::Document(root);
        Ok(())
    }

    fn hsa_block(&mut self, opener: Token<'a>) -> Result<()> {
        let block = self.yaml_block(opener)?;
        let metadata =
            hsa::Metadata::from_entries(block.parse()?).map_err(|fault| block.place(fault))?;
        self.list.push(metadata.into_note()?)
    }

    fn hsa_yaml(&mut self, opener: Token<'a>) -> Result<()> {
        let text = self.verbatim_block(opener)?;
        self.emit(&Content::HsaYaml(text))
    }

    fn yaml_2016(&mut self, opener: Token<'a>) -> Result<()> {
        let note_type = match self.lexer.peek()? {
            Some(_) => self.number()?,
            None => self.syntax.yaml_2016_type,
        };
        let text = self.verbatim_block(opener)?;
        self.list.push(Note::new(AMD, note_type, text))
    }

    fn block(&mut self, opener: Token<'a>) -> Result<Range<usize>> {
        self.lexer.block(opener, &end_of(&opener.text.to_ascii_lowercase()))
    }

    fn yaml_block(&mut self, opener: Token<'a>) -> Result<Block<'a>> {
        let block = Block::new(self.lexer.source, self.block(opener)?);
        block.check_encoding().map(|()| block)
    }

    /// Only the line ends change, so that a checkout with CRLF gives the same note.
    fn verbatim_block(&mut self, opener: Token<'a>) -> Result<String> {
        let bytes = self.block(opener)?;
        Block::new(self.lexer.source, bytes.clone()).check_encoding()?;
        Ok(self.lexer.source[bytes].replace("\r\n", "\n").replace('\r', "\n"))
    }
}
