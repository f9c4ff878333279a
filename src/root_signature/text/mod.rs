//! The HLSL root-signature language.

mod conditions;
mod excerpt;
mod expand;
mod lex;
mod macros;
mod parse;
mod print;
mod source;
mod words;

use std::ops::Range;
use std::str::FromStr;

use super::{RootSignature, Version};
use crate::{Error, Result, limits};

/// An error at some bytes of the text that one stage works on. Each stage maps them back to the
/// text that it was given, so they end up in the user's file.
struct TextError {
    error: Error,
    bytes: Range<usize>,
}

type TextResult<T> = Result<T, TextError>;

impl TextError {
    fn new(bytes: Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { error: Error::malformed(message).with_help(help), bytes }
    }

    fn in_text(self, text: &str) -> Error {
        self.error.at_text(text, self.bytes)
    }
}

/// Turns a plain error into one at these bytes.
fn at(bytes: &Range<usize>) -> impl FnOnce(Error) -> TextError {
    let bytes = bytes.clone();
    |error| TextError { error, bytes }
}

impl RootSignature {
    /// Compiles and [checks](Self::check) text such as `CBV(b0), StaticSampler(s0)`.
    ///
    /// The text may span lines and hold comments. An error has a [`span`](Error::span).
    pub fn from_text(text: &str, version: Version) -> Result<Self> {
        limits::ROOT_SOURCE_BYTES.check(text.len())?;
        let compiled = source::on_one_line(text).and_then(|line| parse::compile(&line, version));
        compiled.map_err(|error| error.in_text(text))
    }

    /// Compiles and [checks](Self::check) the string macro `name` of an HLSL file, as
    /// `dxc -T rootsig_1_1 -E name` does.
    ///
    /// The macro may use other object-like macros of the same file. What needs a full
    /// preprocessor is refused: includes, macros with arguments, and rival definitions under
    /// an `#if` with more than one term.
    pub fn from_hlsl(source: &str, name: &str, version: Version) -> Result<Self> {
        limits::ROOT_SOURCE_BYTES.check(source.len())?;
        let spliced = source::splice_lines(source);
        let in_source = |error| spliced.trace(error).in_text(source);
        let macros = macros::Macros::read(spliced.text()).map_err(in_source)?;
        let expanded = expand::Expansion::of(&macros, name).ok_or_else(|| macros.missing(name))?;
        let expanded = expanded.map_err(in_source)?;
        parse::compile(expanded.text(), version).map_err(|error| in_source(expanded.trace(error)))
    }

    /// Text that [`from_text`](Self::from_text) compiles to the same bytes under the same version,
    /// or the reason why there is none. `Display` prints the same text without that check.
    pub fn to_text(&self) -> Result<String> {
        self.check()?;
        print::check_spellable(self)?;
        Ok(self.to_string())
    }

    /// The same as [`to_text`](Self::to_text), as an HLSL string macro called `name`.
    pub fn to_hlsl(&self, name: &str) -> Result<String> {
        if !source::is_identifier(name) {
            return Err(Error::invalid(format!("{name:?} cannot name a macro"))
                .with_help("use letters, digits and `_`, and start with no digit"));
        }
        let lines = self.to_text()?.replace('\n', " \" \\\n    \"");
        Ok(format!("#define {name} \\\n    \"{lines}\""))
    }
}

/// Compiles text as version 1.1.
impl FromStr for RootSignature {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_text(text, Version::default())
    }
}
