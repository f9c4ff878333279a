//! Reads tokens from the open files, and runs the directives between them.

use std::path::PathBuf;
use std::sync::Arc;

use super::branches::Branches;
use super::include::FileId;
use super::lex::{Lexeme, Lexer, Until, open_comment};
use super::limits::OUTPUT_TOKENS;
use super::macros::Macro;
use super::token::Spellings;
use super::{HlslSource, Language, Preprocessor, Token, TokenFlags, TokenKind, predefined};
use crate::support::source_map::SourceText;
use crate::{Interner, Result, Span, Symbol};

/// The paths of the texts that define the predefined macros and the caller's, as DXC names them.
const BUILT_IN: &str = "<built-in>";
const COMMAND_LINE: &str = "<command line>";

/// A file that is being read.
#[derive(Clone)]
pub(super) struct OpenFile {
    /// `None` for a text of predefined or given macros.
    pub(super) file: Option<FileId>,
    /// The path by which it was reached.
    pub(super) path: PathBuf,
    pub(super) text: Arc<SourceText>,
    pub(super) span: Span,
    pub(super) included_at: Span,
    pub(super) lexer: Lexer,
    pub(super) branches: Branches,
    /// No `#if` has been read yet.
    pub(super) is_fresh: bool,
}

/// The token for a lexeme of the file with this text and span.
#[inline(always)]
fn intern(
    lexeme: Lexeme,
    text: &str,
    span: Span,
    spellings: &Spellings,
    interner: &mut Interner,
) -> Token {
    use TokenKind::{Character, Identifier, Number, String, Unknown};
    let mut token = spellings.token(lexeme.kind, span.slice(lexeme.bytes.clone()));
    if matches!(lexeme.kind, Identifier | Number | String | Character | Unknown) {
        token.symbol = interner.intern(&lexeme.text(text));
    }
    Token { flags: lexeme.flags, ..token }
}

impl OpenFile {
    /// The kind of the next token, even if it is the `#` of a directive.
    pub(super) fn peek(&self) -> TokenKind {
        let mut ahead = self.lexer;
        ahead.next(&self.text.text, Until::EndOfFile).kind
    }
}

impl Preprocessor<'_> {
    /// Opens the file, so that the predefined macros and `definitions` come before it. Returns
    /// where it ends.
    pub(super) fn start(&mut self, source: &HlslSource<'_>, definitions: &[&str]) -> Result<Span> {
        let (main, text) = self.files.add_main(source)?;
        let end = self.open(Some(main), source.path.clone(), text, Span::NONE)?.after();
        self.open_definitions(definitions)?;
        let header = predefined::header(self.dialect, self.dialect.target.or(source.target));
        self.predefine(SourceText::new(header)).map(|()| end)
    }

    /// Has these read next, each as what follows a `#define`.
    pub(super) fn open_definitions(&mut self, definitions: &[&str]) -> Result<()> {
        // The file that is opened last is read first.
        for definition in definitions.iter().rev() {
            let definition = definition.split(['\n', '\r']).next().unwrap_or_default();
            let text = SourceText::new(format!("#define {definition}"));
            self.open(None, COMMAND_LINE.into(), text, Span::NONE)?;
        }
        Ok(())
    }

    pub(super) fn read_rest(&mut self, output: &mut Vec<Token>) -> Result<()> {
        while self.step(output)? {}
        Ok(())
    }

    /// Whether the next token is to come straight from a file.
    pub(super) fn is_at_rest(&self) -> bool {
        self.pending.is_empty() && self.owed.is_empty()
    }

    /// Reads plain tokens, and then one more of any kind. Returns whether there was one.
    #[inline]
    pub(super) fn step(&mut self, output: &mut Vec<Token>) -> Result<bool> {
        // For a root signature, code matters only for what it does to `__COUNTER__`.
        let keeps_code = self.dialect.language != Language::RootSignature;
        if keeps_code && self.is_at_rest() {
            self.copy_plain_tokens(output);
        }
        let error = match self.next_expanded() {
            Ok(None) => return Ok(false),
            Ok(Some(_)) if !keeps_code => return Ok(true),
            Ok(Some(token)) => {
                // A pragma's operands are painted, and may be prose, as in `#pragma region Bob's`.
                let is_unknown =
                    token.kind == TokenKind::Unknown && !token.flags.contains(TokenFlags::PAINTED);
                match is_unknown.then(|| token.damage(self.interner)).flatten() {
                    Some(error) => error,
                    None => {
                        OUTPUT_TOKENS.check(output.len()).map_err(|e| e.at(token.span))?;
                        output.push(token);
                        return Ok(true);
                    }
                }
            }
            Err(error) => error,
        };
        if keeps_code || self.ends_the_run(&error) {
            self.recover(error)?;
        }
        Ok(true)
    }

    /// Notes the names that `header` defines. Few sources use any, so the rest of a line is read
    /// only when its name is looked up.
    fn predefine(&mut self, header: Arc<SourceText>) -> Result<()> {
        const DEFINE: &str = "#define ";
        let span = self.sources.add_inclusion(BUILT_IN.into(), Arc::clone(&header), Span::NONE)?;
        let (text, mut start) = (&header.text, 0);
        while let Some(line) = text.get(start + DEFINE.len()..) {
            let length = memchr::memchr2(b' ', b'(', line.as_bytes()).unwrap_or_default();
            self.macros.postpone(self.interner.intern(&line[..length]), start + DEFINE.len());
            start +=
                DEFINE.len() + memchr::memchr(b'\n', line.as_bytes()).unwrap_or(line.len()) + 1;
        }
        self.macros.header = Some((header, span));
        Ok(())
    }

    /// Reads the definition of a predefined macro, if `name` is one that has not been needed yet.
    pub(super) fn read_predefined(&mut self, name: Symbol) {
        let Some(Macro::Postponed(offset)) = self.macros.get(name) else { return };
        let Some((header, span)) = &self.macros.header else { return };
        let (mut lexer, text) = (Lexer::at(offset as usize), &header.text);
        let line = std::iter::from_fn(|| {
            let lexeme = lexer.next(text, Until::EndOfLine);
            Some(intern(lexeme, text, *span, &self.spellings, self.interner))
        });
        let line = Vec::from_iter(line.take_while(|token| token.kind != TokenKind::End));
        if let [name, rest @ ..] = &line[..] {
            // The header is ours, and has no errors.
            let _ = self.macros.define(*name, rest, self.interner);
        }
    }

    /// The fast path: copies tokens from the file up to the first that needs any more thought.
    #[inline(never)]
    pub(super) fn copy_plain_tokens(&mut self, output: &mut Vec<Token>) {
        let Some(open) = self.open_files.last_mut() else { return };
        let (text, span, mut lexer) = (open.text.text.as_str(), open.span, open.lexer);
        while output.len() < OUTPUT_TOKENS.max {
            let before = lexer;
            let token = match lexer.next_if_simple(text.as_bytes()) {
                Some(Lexeme { kind, flags, bytes, .. }) => {
                    let token =
                        Token { flags, ..self.spellings.token(kind, span.slice(bytes.clone())) };
                    if kind != TokenKind::Identifier {
                        output.push(token);
                        continue;
                    }
                    Token { symbol: self.interner.intern_inline(&text[bytes]), ..token }
                }
                None => {
                    let lexeme = lexer.next(text, Until::EndOfFile);
                    intern(lexeme, text, span, &self.spellings, self.interner)
                }
            };
            if matches!(token.kind, TokenKind::Hash | TokenKind::Unknown | TokenKind::End)
                || self.macros.is_special(token.symbol)
            {
                lexer = before;
                break;
            }
            output.push(token);
        }
        open.lexer = lexer;
    }

    pub(super) fn open(
        &mut self,
        file: Option<FileId>,
        path: PathBuf,
        text: Arc<SourceText>,
        included_at: Span,
    ) -> Result<Span> {
        self.meters.read_bytes.add(text.text.len())?;
        let name = path.to_string_lossy().into();
        let span = self.sources.add_inclusion(name, Arc::clone(&text), included_at)?;
        let (lexer, branches) = (Lexer::default(), Branches::default());
        let open =
            OpenFile { file, path, text, span, included_at, lexer, branches, is_fresh: true };
        self.open_files.push(open);
        Ok(span)
    }

    /// The next token of the innermost file, if one comes before the next directive or its end.
    /// Otherwise it deals with that, which may leave tokens pending.
    #[inline(always)]
    pub(super) fn read(&mut self) -> Result<Option<Token>> {
        let token = self.token(Until::EndOfFile);
        match token.kind {
            TokenKind::Hash if token.flags.contains(TokenFlags::STARTS_LINE) => {
                self.directives(token).map(|()| None)
            }
            TokenKind::End => self.close().map(|()| None),
            _ => Ok(Some(token)),
        }
    }

    fn token(&mut self, until: Until) -> Token {
        let Some(open) = self.open_files.last_mut() else {
            return self.spellings.token(TokenKind::End, Span::NONE);
        };
        let lexeme = open.lexer.next(&open.text.text, until);
        intern(lexeme, &open.text.text, open.span, &self.spellings, self.interner)
    }

    /// The next token of a directive.
    pub(super) fn token_in_line(&mut self) -> Option<Token> {
        Some(self.token(Until::EndOfLine)).filter(|token| token.kind != TokenKind::End)
    }

    /// Gives the rest of the line to `run`.
    pub(super) fn with_operands<T>(
        &mut self,
        run: impl FnOnce(&mut Self, &[Token]) -> Result<T>,
    ) -> Result<T> {
        let mut line = std::mem::take(&mut self.line);
        line.clear();
        while let Some(token) = self.token_in_line() {
            self.meters.spend(1, 0).map_err(|error| error.at(token.span))?;
            line.push(token);
        }
        let result = run(self, &line);
        self.line = line;
        result
    }

    pub(super) fn skip_line(&mut self) {
        if let Some(open) = self.open_files.last_mut() {
            open.lexer.skip_line(&open.text.text);
        }
    }

    /// Runs the directive that `hash` starts, and those in the branches that it makes us skip.
    fn directives(&mut self, hash: Token) -> Result<()> {
        loop {
            if let Err(error) = self.directive(hash) {
                self.recover(error)?;
                self.skip_line();
            }
            let skipping = self.open_files.last_mut().filter(|open| open.branches.is_skipping());
            if !skipping.is_some_and(|open| open.lexer.skip_to_directive(&open.text.text)) {
                return Ok(());
            }
        }
    }

    fn close(&mut self) -> Result<()> {
        let Some(open) = self.open_files.pop() else { return Ok(()) };
        let result = match open.lexer.open_comment {
            Some(start) => Err(open_comment().at(open.span.slice(start..start + 2))),
            None => open.branches.finish(),
        };
        result.or_else(|error| self.recover(error))
    }
}
