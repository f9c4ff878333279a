//! Preprocesses, parses and checks once what the permutations of a source have in common.
//!
//! That is every whole declaration before the first use of a macro that varies, which in most
//! engines is nearly all of the headers. Each permutation goes on from a copy of each stage's state.

use super::check::Check;
use super::parse::{Input, Parse};
use super::pragmas::Pragmas;
use super::{Options, Outcome, conclude, interface, keywords};
use crate::preprocess::{HlslSource, Prefix, Preprocessed, Token};
use crate::{Diagnostic, Interner};

/// With fewer tokens, copying the state saves nothing.
const LEAST_TOKENS: usize = 64;

/// The work that permutations share.
pub(crate) struct Headers<'a> {
    prefix: Prefix,
    /// The prefix's tokens up to the end of its last whole declaration, and its others.
    parsed: &'a [Token],
    unparsed: Vec<Token>,
    pragmas: Pragmas,
    parse: &'a Parse,
    parse_warnings: Vec<Diagnostic>,
    check: Check<'a>,
}

impl Headers<'_> {
    /// Calls `run` with what the `permutations` of a source share, if that is anything.
    pub(crate) fn share<T>(
        permutations: &[HlslSource<'_>],
        options: &Options,
        run: impl FnOnce(Option<&Headers<'_>>) -> T,
    ) -> T {
        let mut names = Interner::with_predefined(keywords::PREDEFINED);
        let Some((prefix, mut tokens)) = Prefix::read(permutations, options.dialect(), &mut names)
        else {
            return run(None);
        };
        let mut pragmas = Pragmas::default();
        pragmas.extract(&mut tokens, 0, &names);
        let length = Parse::first_piece(Input {
            tokens: &tokens,
            pragmas: &pragmas,
            interner: &mut names,
            options,
            diagnostics: &mut Vec::new(),
        });
        if length < LEAST_TOKENS {
            return run(None);
        }
        let unparsed = Vec::from_iter(tokens.drain(length..tokens.len() - 1));

        let (mut parse, mut parse_warnings) = (Parse::default(), Vec::new());
        let declarations = parse.declarations(Input {
            tokens: &tokens,
            pragmas: &pragmas,
            interner: &mut names,
            options,
            diagnostics: &mut parse_warnings,
        });
        let mut check = Check::new(&parse.syntax, names, options);
        check.declarations(&parse.syntax, &declarations);
        if check.has_errors() || parse_warnings.iter().any(Diagnostic::is_error) {
            return run(None);
        }
        let (parsed, parse) = (&tokens[..length], &parse);
        run(Some(&Headers { prefix, parsed, unparsed, pragmas, parse, parse_warnings, check }))
    }

    /// Compiles a permutation, whose options may differ from the others' only in the entry.
    ///
    /// `None` if it does not start with these headers, or has an error. Which errors follow from a
    /// first one depends on all of a file having been parsed, so those are left to a plain run.
    pub(crate) fn compile(&self, source: &HlslSource<'_>, options: &Options) -> Option<Outcome> {
        self.prefix.serves(source).then_some(())?;
        let (mut check, mut diagnostics) = (self.check.clone(), Vec::new());
        let (Preprocessed { mut tokens, files, error_kind: None, .. }, sources) =
            self.prefix.resume(source, check.names(), &mut diagnostics)
        else {
            return None;
        };
        let (mut pragmas, mut parse) = (self.pragmas.clone(), self.parse.clone());
        pragmas.extract(&mut tokens, self.parsed.len() + self.unparsed.len(), check.names());
        tokens.splice(..0, self.unparsed.iter().copied());
        diagnostics.extend_from_slice(&self.parse_warnings);
        let declarations = parse.declarations(Input {
            tokens: &tokens,
            pragmas: &pragmas,
            interner: check.names(),
            options,
            diagnostics: &mut diagnostics,
        });
        let program = check.finish(&parse.syntax, &declarations, &mut diagnostics);
        interface::check(&program, options, &mut diagnostics);
        pragmas.apply(&mut diagnostics, self.parsed.iter().chain(&tokens));
        if diagnostics.iter().any(Diagnostic::is_error) {
            return None;
        }
        drop((tokens, parse, declarations));
        Some(conclude(&program, options, Outcome::new(diagnostics, None, sources, files)))
    }
}
