//! The HLSL root-signature language.
//!
//! Text arrives as one line, from `bare` or from the preprocessor's `tokens`. `lex` cuts it into tokens and
//! `parse` makes a checked [`RootSignature`] of them; `print` is the inverse. Both directions take
//! their keywords from `words`.

mod bare;
mod error;
mod lex;
mod parse;
mod print;
mod tokens;
mod words;

use std::str::FromStr;

use super::{RootSignature, Version};
use crate::preprocess::lex::kind_of;
use crate::preprocess::{HlslSource, TokenKind};
use crate::support::limits;
use crate::{Error, Result};
use error::InText;

impl RootSignature {
    /// Compiles and [checks](Self::check) text such as `CBV(b0), StaticSampler(s0)`.
    ///
    /// The text may span lines and hold comments. An error has a [`span`](Error::span).
    pub fn from_text(text: &str, version: Version) -> Result<Self> {
        limits::ROOT_SOURCE_BYTES.check(text.len())?;
        let locate = |InText { place, error }| error.at_text(text, place);
        parse::compile(&bare::on_one_line(text).map_err(locate)?, version, locate)
    }

    /// Whether text holds nothing but blanks and comments. It compiles, as in DXC, to a signature
    /// that binds nothing.
    #[doc(hidden)]
    pub fn is_blank(text: &str) -> bool {
        bare::on_one_line(text).is_ok_and(|line| line.is_empty())
    }

    /// Compiles and [checks](Self::check) the string macro `name` of an HLSL file, as
    /// `dxc -T rootsig_1_1 -E name` does.
    ///
    /// No include is read: [`from_source`](Self::from_source) does that.
    pub fn from_hlsl(source: &str, name: &str, version: Version) -> Result<Self> {
        Self::from_source(&HlslSource::new("source.hlsl", source), name, version)
    }

    /// Preprocesses HLSL as DXC does, and compiles and [checks](Self::check) the string macro
    /// `name` as it stands at the end.
    ///
    /// An error's [`span`](Error::span) lies in the source's own text. For a fault in an included
    /// file it is at the `#include`, and the [diagnostics](Error::diagnostics) are in that file.
    pub fn from_source(source: &HlslSource<'_>, name: &str, version: Version) -> Result<Self> {
        tokens::compile_source(source, name, version)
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
        if kind_of(name) != Some(TokenKind::Identifier) {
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
