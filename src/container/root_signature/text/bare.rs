//! Text that is a root signature by itself, and no macro of an HLSL file.

use super::error::{InText, TextResult};
use crate::preprocess::TokenKind;
use crate::preprocess::lex::{Lexer, Until, open_comment};

const IS_HLSL: &str = "this is HLSL source, not the bare text of a root signature";

/// The text with spaces in the place of comments and line ends, so that offsets stay the same.
pub(super) fn on_one_line(text: &str) -> TextResult<String> {
    let mut line = String::with_capacity(text.len());
    let mut lexer = Lexer::default();
    loop {
        let lexeme = lexer.next(text, Until::EndOfFile);
        match lexeme.kind {
            // The line ends with the last word, so that an error at the end points just past it.
            TokenKind::End => break,
            TokenKind::String | TokenKind::Hash => {
                let help = "name the string macro that holds it with --define, or drop the quotes";
                return Err(InText::new(lexeme.bytes, IS_HLSL, help));
            }
            _ => {
                line.extend(std::iter::repeat_n(' ', lexeme.bytes.start - line.len()));
                line.push_str(&text[lexeme.bytes]);
            }
        }
    }
    match lexer.open_comment {
        Some(start) => Err(InText { error: open_comment(), place: start..start + 2 }),
        None => Ok(line),
    }
}
