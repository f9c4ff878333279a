//! Text that is a root signature by itself, and no macro of an HLSL file.

use super::error::{TextError, TextResult};
use crate::container::root_signature::preprocess::lex::{Kind, Lexemes, open_comment};

const IS_HLSL: &str = "this is HLSL source, not the bare text of a root signature";

/// The text with spaces in the place of comments and line ends, so that offsets stay the same.
pub(super) fn on_one_line(text: &str) -> TextResult<String> {
    let mut line = String::with_capacity(text.len());
    let mut end = 0;
    for lexeme in Lexemes::new(text, 0..text.len()) {
        match lexeme.kind {
            Kind::LineEnd | Kind::Blank => line.extend(std::iter::repeat_n(' ', lexeme.text.len())),
            Kind::OpenComment => {
                return Err(TextError {
                    error: open_comment(),
                    bytes: lexeme.start..lexeme.start + 2,
                });
            }
            kind if kind == Kind::String || lexeme.text == "#" => {
                return Err(TextError::new(
                    lexeme.bytes(),
                    IS_HLSL,
                    "name the string macro that holds it with --define, or drop the quotes",
                ));
            }
            _ => {
                line.push_str(lexeme.text);
                end = line.len();
            }
        }
    }
    // An error at the end then points just past the last word.
    line.truncate(end);
    Ok(line)
}
