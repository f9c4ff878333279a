//! Tokens.

use crate::{Error, Interner, Span, Symbol};

/// One preprocessing token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub(crate) kind: TokenKind,
    pub(crate) flags: TokenFlags,
    /// Its text, with continued lines joined. Punctuation has one too.
    pub(crate) symbol: Symbol,
    /// For a token that `#` or `##` made, the span of its first part.
    pub(crate) span: Span,
}

const _: () = assert!(size_of::<Token>() <= 16);

bitflags::bitflags! {
    /// What stands before a token, and what expansion has learned of it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct TokenFlags: u8 {
        /// White space, a comment or a line break is before it.
        const FOLLOWS_SPACE = 1;
        const STARTS_LINE = 2;
        /// It never expands, as when it names a macro and was met in that macro's own expansion.
        const PAINTED = 4;
        /// It comes out of a macro.
        const EXPANDED = 8;
    }
}

macro_rules! token_kinds {
    ($($(#[$doc:meta])* $kind:ident $spelling:literal,)+) => {
        /// The class of a [`Token`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum TokenKind {
            $($(#[$doc])* $kind,)+
        }

        const SPELLINGS: &[&str] = &[$($spelling,)+];
    };
}

token_kinds! {
    /// Keywords too.
    Identifier "an identifier",
    /// A preprocessing number, which may be no valid literal. `1.#INF` is one token, and `1.xxx`
    /// is three.
    Number "a number",
    /// Its text has the quotes and the escapes, as does a character's.
    String "a string",
    Character "a character",
    LeftParen "(", RightParen ")", LeftBracket "[", RightBracket "]", LeftBrace "{", RightBrace "}",
    Comma ",", Semicolon ";", Colon ":", ColonColon "::", Question "?", Dot ".", Ellipsis "...",
    Arrow "->",
    Plus "+", Minus "-", Star "*", Slash "/", Percent "%", Amp "&", Pipe "|", Caret "^", Tilde "~",
    Bang "!", AmpAmp "&&", PipePipe "||", PlusPlus "++", MinusMinus "--", Shl "<<", Shr ">>",
    Less "<", Greater ">", LessEqual "<=", GreaterEqual ">=", EqualEqual "==", BangEqual "!=",
    Equal "=", PlusEqual "+=", MinusEqual "-=", StarEqual "*=", SlashEqual "/=", PercentEqual "%=",
    AmpEqual "&=", PipeEqual "|=", CaretEqual "^=", ShlEqual "<<=", ShrEqual ">>=",
    Hash "#", HashHash "##",
    /// A character that starts no token, or a quote with no partner and the rest of its line.
    Unknown "an unknown character",
    /// Starts a directive that is left to the parser, whose tokens follow up to a `PragmaEnd`. Its
    /// text is `pragma`, or GLSL's `version` or `extension`.
    Pragma "#pragma",
    PragmaEnd "the end of the #pragma",
    End "the end of the file",
}

impl TokenKind {
    /// The text of punctuation, or words for the other kinds.
    pub(crate) const fn spelling(self) -> &'static str {
        SPELLINGS[self as usize]
    }
}

/// The symbol of each kind's spelling, so that punctuation is never hashed.
pub(super) struct Spellings([Symbol; SPELLINGS.len()]);

impl Spellings {
    pub(super) fn new(interner: &mut Interner) -> Self {
        Self(std::array::from_fn(|kind| interner.intern(SPELLINGS[kind])))
    }

    #[inline]
    pub(super) fn token(&self, kind: TokenKind, span: Span) -> Token {
        Token { kind, flags: TokenFlags::empty(), symbol: self.0[kind as usize], span }
    }
}

impl Token {
    pub(crate) fn follows_space(self) -> bool {
        self.flags.contains(TokenFlags::FOLLOWS_SPACE)
    }

    pub(crate) fn error(self, message: impl Into<String>, help: impl Into<String>) -> Error {
        Error::malformed(message).with_help(help).at(self.span)
    }

    /// The error for finding this token where `wanted` belongs.
    pub(super) fn is_not(self, wanted: &str, interner: &Interner) -> Error {
        let found = interner.text(self.symbol);
        Error::malformed(format!("expected {wanted}, found `{found}`")).at(self.span)
    }

    /// The error for a line that ends after this token.
    pub(super) fn lacks(self, wanted: &str, interner: &Interner) -> Error {
        let last = interner.text(self.symbol);
        Error::malformed(format!("expected {wanted} after `{last}`")).at(self.span)
    }

    /// The error for an [`Unknown`](TokenKind::Unknown) token that is damage, and not just a
    /// character out of place.
    pub(crate) fn damage(self, interner: &Interner) -> Option<Error> {
        match interner.text(self.symbol).chars().next()? {
            '"' | '\'' => Some(self.error(
                "this string never ends",
                "add the closing quote, or end the line with a backslash",
            )),
            char::REPLACEMENT_CHARACTER => {
                Some(crate::support::decode::undecodable().at(self.span))
            }
            _ => None,
        }
    }
}

/// The tokens as they were written, with one space for each run of blanks between them.
pub(super) fn spelling(tokens: &[Token], interner: &Interner) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space() && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(interner.text(token.symbol));
    }
    text
}
