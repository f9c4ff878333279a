//! WGSL's tokens, for what must be known before naga sees a source.

/// A word, a number or one character of punctuation.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    /// Its first byte in the source.
    pub(super) at: usize,
}

impl Token<'_> {
    pub(super) fn is_word(self) -> bool {
        self.text.starts_with(|first: char| is_in_word(first) && !first.is_ascii_digit())
    }
}

fn is_line_break(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(character: char) -> bool {
    is_line_break(character) || matches!(character, ' ' | '\t' | '\u{200E}' | '\u{200F}')
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || character == '_'
        || !character.is_ascii() && !is_blank(character)
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(is_blank);
            let first = rest.chars().next()?;
            if rest.starts_with("//") {
                rest = rest.trim_start_matches(|character| !is_line_break(character));
            } else if rest.starts_with("/*") {
                rest = after_block_comment(rest);
            } else {
                let continues =
                    |next: char| is_in_word(next) || next == '.' && first.is_ascii_digit();
                let length = match is_in_word(first) {
                    true => rest.find(|next| !continues(next)).unwrap_or(rest.len()),
                    false => first.len_utf8(),
                };
                let token = Token { text: &rest[..length], at: text.len() - rest.len() };
                rest = &rest[length..];
                return Some(token);
            }
        }
    })
}

/// Block comments nest.
fn after_block_comment(text: &str) -> &str {
    let (mut at, mut depth) = (0, 0_usize);
    while let Some(pair) = text.as_bytes().get(at..at + 2) {
        match pair {
            b"/*" => depth += 1,
            b"*/" if depth <= 1 => return &text[at + 2..],
            b"*/" => depth -= 1,
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
    }
    ""
}
