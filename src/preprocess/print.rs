//! Prints tokens as text that compiles to the same shader, as `dxc -P` does.

use super::lex::{Lexer, Until};
use super::substitute::escaped;
use super::{Preprocessed, Token, TokenFlags, TokenKind};
use crate::support::limits::TEXT_BYTES;
use crate::{Interner, Result, SourceMap};

/// A longer gap between lines is bridged by a `#line`.
const MOST_EMPTY_LINES: u32 = 8;
const DEEPEST_INDENT: usize = 200;

impl Preprocessed {
    /// The tokens as text, with `#line` directives that keep their files and lines.
    pub(crate) fn to_text(&self, interner: &Interner, sources: &SourceMap) -> Result<String> {
        // The first line names the source, as DXC's does. It also tells the text from a source.
        let main = self.files.first().map(|file| file.path.to_string_lossy()).unwrap_or_default();
        let mut output = Output { text: String::new(), path: "", line: 0 };
        output.restart_at(&main, 1);
        let mut previous: Option<Token> = None;
        for &token in &self.tokens {
            let text = interner.text(token.symbol);
            match (token.kind, previous) {
                (TokenKind::End | TokenKind::PragmaEnd, _) => {
                    output.end_line();
                    previous = None;
                    continue;
                }
                (TokenKind::Pragma, _) => {
                    output.move_to(token, sources);
                    output.text.push('#');
                }
                (_, Some(previous)) if !token.flags.contains(TokenFlags::STARTS_LINE) => {
                    if token.follows_space() || would_join(previous, token, interner) {
                        output.text.push(' ');
                    }
                }
                _ => {
                    output.move_to(token, sources);
                    let column = sources.resolve(token.span).map_or(1, |at| at.column as usize);
                    output.text.extend(std::iter::repeat_n(' ', (column - 1).min(DEEPEST_INDENT)));
                }
            }
            output.text.push_str(text);
            TEXT_BYTES.check(output.text.len())?;
            previous = Some(token);
        }
        Ok(output.text)
    }
}

struct Output<'a> {
    text: String,
    /// The place that a reader of the text believes its end to be at.
    path: &'a str,
    line: u32,
}

impl<'a> Output<'a> {
    fn end_line(&mut self) {
        if !self.text.ends_with('\n') {
            self.text.push('\n');
            self.line = self.line.saturating_add(1);
        }
    }

    /// Starts the line that `token` is on.
    fn move_to(&mut self, token: Token, sources: &'a SourceMap) {
        self.end_line();
        let Some((path, line)) = sources.line(token.span) else { return };
        match line.checked_sub(self.line) {
            Some(gap @ ..=MOST_EMPTY_LINES) if path == self.path => {
                self.text.extend(std::iter::repeat_n('\n', gap as usize));
                self.line = line;
            }
            _ => self.restart_at(path, line),
        }
    }

    fn restart_at(&mut self, path: &'a str, line: u32) {
        self.text += &format!("#line {line} \"{}\"\n", escaped(path));
        (self.path, self.line) = (path, line);
    }
}

/// Whether two tokens would be read as others if nothing stood between them.
fn would_join(left: Token, right: Token, interner: &Interner) -> bool {
    if left.span.end == right.span.start && left.kind != TokenKind::Pragma {
        return false;
    }
    let left_text = interner.text(left.symbol);
    let both = [left_text, interner.text(right.symbol)].concat();
    // Three points make one token though two do not.
    both == ".." || Lexer::default().next(&both, Until::EndOfLine).bytes != (0..left_text.len())
}
