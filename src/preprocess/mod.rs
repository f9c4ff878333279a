//! The C preprocessor, for HLSL, GLSL and root signatures.
//!
//! ```text
//! HlslSource ─▶ lex ─▶ read ─▶ expand ─▶ tokens ─▶ a parser, or print
//!                ▲      │        ▲
//!             include ◀─┴▶ directives ─▶ macros, condition, pragma
//! ```
//!
//! It is one pass that pulls tokens: `expand` asks `read` for the next token of the innermost
//! file, and `read` runs the directives that it meets on the way. The lexer interns each token's
//! text, so a macro is found by indexing with its [`Symbol`](crate::Symbol), and no token has an
//! allocation of its own.
//!
//! `prefix` stops a run before it meets a macro that permutations set differently, and resumes it for
//! each of them.
//!
//! After an error it goes on with the next line or token. Only a limit or a missing include ends
//! the run, since what follows would be wrong in ways that help nobody.

mod branches;
mod built_in_headers;
mod condition;
mod directives;
mod expand;
mod include;
pub(crate) mod lex;
mod limits;
mod macros;
mod pragma;
mod predefined;
#[cfg(feature = "hlsl")]
mod prefix;
mod print;
mod read;
mod resolver;
mod source;
mod substitute;
#[cfg(test)]
mod tests;
mod token;

pub use resolver::{FileSystem, IncludeResolver};
pub use source::HlslSource;

pub(crate) use include::SourceFile;
#[cfg(feature = "hlsl")]
pub(crate) use prefix::{Group, Prefix};
pub(crate) use source::{Dialect, Language, Target};
pub(crate) use token::{Token, TokenFlags, TokenKind};

use crate::support::limits::FAULTS;
use crate::{Diagnostic, Error, ErrorKind, Interner, Result, SourceMap, Span};
use expand::{Call, Pending};
use include::Files;
use limits::Meters;
use macros::{Macro, Macros};
use pragma::IgnoredWarnings;
use read::OpenFile;
use token::Spellings;

/// What to do about anything that may depend on an include which was passed over.
pub(crate) const GIVE_A_RESOLVER: &str =
    "includes are read only through a resolver: give the source one";

/// More than an engine's shader has. Room that is never touched is free, and growing would copy.
const USUAL_TOKENS: usize = 1 << 17;

/// The result of [`preprocess`].
pub(crate) struct Preprocessed {
    /// The last one is [`TokenKind::End`]. It is the only one if an error ended the run.
    pub(crate) tokens: Vec<Token>,
    /// The caller's file, and then each included file once, in the order of reading.
    pub(crate) files: Vec<SourceFile>,
    /// The kind of the first error, if there was any.
    pub(crate) error_kind: Option<ErrorKind>,
    /// An include was passed over, which only [`Language::RootSignature`] allows.
    pub(crate) missed_an_include: bool,
    macros: Macros,
    dialect: Dialect,
}

/// Runs the directives and expands the macros of `source`, and adds its errors and warnings to
/// `diagnostics`.
pub(crate) fn preprocess(
    source: &HlslSource<'_>,
    dialect: Dialect,
    interner: &mut Interner,
    sources: &mut SourceMap,
    diagnostics: &mut Vec<Diagnostic>,
) -> Preprocessed {
    let macros = Macros::new(interner);
    let mut run = Preprocessor::new(dialect, macros, Files::new(source), interner, sources);
    let mut tokens = Vec::with_capacity(USUAL_TOKENS);
    let definitions = Vec::from_iter(source.definitions.iter().map(String::as_str));
    let end =
        run.start(source, &definitions).and_then(|end| run.read_rest(&mut tokens).map(|()| end));
    let mut preprocessed = run.finish(tokens, end, diagnostics);
    preprocessed.tokens.shrink_to_fit();
    preprocessed
}

impl Preprocessed {
    /// Whether a name is a macro at the end of the source.
    pub(crate) fn is_defined(&self, name: crate::Symbol) -> bool {
        self.macros.get(name).is_some()
    }

    /// Expands a macro without parameters, as it stands at the end of the source. Returns the span
    /// of its name in the `#define` too.
    pub(crate) fn expand_macro(
        &mut self,
        name: &str,
        interner: &mut Interner,
        sources: &mut SourceMap,
    ) -> Result<(Vec<Token>, Span)> {
        let Some(Macro::Defined(id)) = interner.get(name).and_then(|name| self.macros.get(name))
        else {
            return Err(self.undefined(name, interner));
        };
        let definition = self.macros.definition(id);
        if definition.parameters.is_some() {
            let message = format!("the macro {name} takes arguments");
            return Err(definition.name.error(message, "name a macro that calls it"));
        }
        let macros = std::mem::take(&mut self.macros);
        let mut run = Preprocessor::new(self.dialect, macros, Files::default(), interner, sources);
        let mut tokens = Vec::new();
        let expanded = run.expand_into(&[definition.name], &mut tokens);
        self.macros = run.macros;
        expanded?;
        match run.doubtful_name {
            None => Ok((tokens, definition.name.span)),
            Some(name) => Err(Error::unsupported(format!(
                "the macro {} has different definitions, and an include may choose between them",
                interner.text(name.symbol)
            ))
            .with_help(GIVE_A_RESOLVER)
            .at(name.span)),
        }
    }

    fn undefined(&self, name: &str, interner: &Interner) -> Error {
        const SHOWN: usize = 8;
        let mut candidates = self.macros.string_macros(interner);
        candidates.truncate(SHOWN);
        let mut help = match candidates.is_empty() {
            true => "it has no string macro at all".into(),
            false => format!("its string macros include {}", candidates.join(", ")),
        };
        if self.missed_an_include {
            help += &format!("; {GIVE_A_RESOLVER}");
        }
        Error::invalid(format!("the file does not define the macro {name}")).with_help(help)
    }
}

/// The state of one run. Each file of this folder adds the methods for its own job.
struct Preprocessor<'a> {
    dialect: Dialect,
    interner: &'a mut Interner,
    sources: &'a mut SourceMap,
    spellings: Spellings,
    macros: Macros,
    meters: Meters,

    files: Files<'a>,
    /// The innermost is last.
    open_files: Vec<OpenFile>,
    /// The buffer for the tokens of a directive.
    line: Vec<Token>,

    /// What is to be read before the files. The next token is last.
    pending: Vec<Pending>,
    /// The white space before a macro's name, which goes to the next token that comes out.
    owed: TokenFlags,
    /// The buffers of finished calls, for use by the next ones.
    spare_calls: Vec<Call>,
    /// How many arguments are being expanded, one within another.
    depth: usize,
    /// The `depth` of the condition that is being expanded. `defined` is an operator only there.
    condition_depth: Option<usize>,

    /// An include was passed over, so any name might be a macro.
    missed_an_include: bool,
    /// A name was looked up that is no macro, or a doubtful one.
    met_unknown_name: bool,
    /// The first doubtful name that was looked up.
    doubtful_name: Option<Token>,
    /// No directive is run after that, so that no further file is read.
    ends_at_doubt: bool,

    diagnostics: Vec<Diagnostic>,
    errors: usize,
    error_kind: Option<ErrorKind>,
    ignored_warnings: IgnoredWarnings,
    /// An include is missing, so the error that says so ends the run.
    must_stop: bool,
}

impl<'a> Preprocessor<'a> {
    fn new(
        dialect: Dialect,
        macros: Macros,
        files: Files<'a>,
        interner: &'a mut Interner,
        sources: &'a mut SourceMap,
    ) -> Self {
        Self {
            dialect,
            spellings: Spellings::new(interner),
            interner,
            sources,
            macros,
            meters: Meters::new(),
            files,
            open_files: Vec::new(),
            line: Vec::new(),
            pending: Vec::new(),
            owed: TokenFlags::empty(),
            spare_calls: Vec::new(),
            depth: 0,
            condition_depth: None,
            missed_an_include: false,
            met_unknown_name: false,
            doubtful_name: None,
            ends_at_doubt: false,
            diagnostics: Vec::new(),
            errors: 0,
            error_kind: None,
            ignored_warnings: IgnoredWarnings::default(),
            must_stop: false,
        }
    }

    /// `end` is where the source ends, or the error that ended the run.
    fn finish(
        mut self,
        mut tokens: Vec<Token>,
        end: Result<Span>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Preprocessed {
        let end = end.unwrap_or_else(|error| {
            self.report(error);
            tokens.clear();
            Span::NONE
        });
        tokens.push(self.spellings.token(TokenKind::End, end));
        diagnostics.append(&mut self.diagnostics);
        let Self { files, error_kind, missed_an_include, macros, dialect, .. } = self;
        let files = files.into_read();
        Preprocessed { tokens, files, error_kind, missed_an_include, macros, dialect }
    }

    fn text(&self, token: Token) -> &str {
        self.interner.text(token.symbol)
    }

    /// Another token in the place of `token`.
    fn replaced(&mut self, token: Token, kind: TokenKind, text: &str) -> Token {
        let flags = token.flags - TokenFlags::PAINTED;
        Token { kind, flags, symbol: self.interner.intern(text), span: token.span }
    }

    fn replaced_by_truth(&mut self, token: Token, holds: bool) -> Token {
        self.replaced(token, TokenKind::Number, if holds { "1" } else { "0" })
    }

    fn ends_the_run(&self, error: &Error) -> bool {
        self.must_stop || self.errors + 1 >= FAULTS || error.kind() == ErrorKind::LimitExceeded
    }

    /// Reports an error and goes on, unless it ends the run.
    #[cold]
    fn recover(&mut self, error: Error) -> Result<()> {
        if self.ends_the_run(&error) {
            return Err(error);
        }
        self.report(error);
        Ok(())
    }

    fn report(&mut self, error: Error) {
        self.errors += 1;
        self.error_kind.get_or_insert(error.kind());
        self.diagnostics.extend(error.into_diagnostics());
    }

    fn warn(&mut self, warning: Diagnostic) {
        if self.diagnostics.len() < FAULTS && !self.ignored_warnings.has(warning.code) {
            self.diagnostics.push(warning);
        }
    }
}
