//! Preprocesses, parses and checks once what the permutations of a source have in common.
//!
//! That is every whole declaration before the first use of a macro that varies, which in most
//! engines is nearly all of the headers. Each permutation goes on from a copy of each stage's state.

use std::ops::ControlFlow::Continue;

use super::check::Check;
use super::duplicates::{Duplicates, Preceding};
use super::parse::{Input, Parse};
use super::pragmas::Pragmas;
use super::syntax::Declaration;
use super::{Options, Outcome, compile_whole, conclude, interface, keywords};
use crate::preprocess::{Group, HlslSource, Prefix, Token};
use crate::{Diagnostic, Interner};

/// With fewer tokens, copying the state saves nothing.
const LEAST_TOKENS: usize = 64;

/// The work that the permutations of a source share.
pub(crate) struct Headers<'a> {
    /// One for each group of them.
    prefixes: Vec<Checked<'a>>,
    duplicates: Duplicates,
}

struct Parsed {
    prefix: Prefix,
    tokens: Vec<Token>,
    /// How many of them are parsed: those up to the end of the last whole declaration.
    length: usize,
    pragmas: Pragmas,
    names: Interner,
    parse: Parse,
    declarations: Vec<Declaration>,
    warnings: Vec<Diagnostic>,
}

#[derive(Clone)]
struct Checked<'a> {
    parsed: &'a Parsed,
    check: Check<'a>,
}

impl Headers<'_> {
    /// Calls `run` with what the `permutations` of a source share.
    pub(crate) fn share<T>(
        permutations: &[HlslSource<'_>],
        options: &Options,
        run: impl FnOnce(&Headers<'_>) -> T,
    ) -> T {
        super::keep_freed_memory();
        let groups = Group::divide(permutations, options.dialect()).into_iter();
        let parsed = Vec::from_iter(groups.filter_map(|group| Parsed::new(group, options)));
        let prefixes = parsed.iter().filter_map(|parsed| Checked::new(parsed, options)).collect();
        run(&Headers { prefixes, duplicates: Duplicates::default() })
    }

    /// Compiles a permutation, whose options may differ from the others' only in the entry.
    pub(crate) fn compile(&self, source: &HlslSource<'_>, options: &Options) -> Outcome {
        let resumed = self.resume(source, options);
        resumed.unwrap_or_else(|| compile_whole(source, options, Some(&self.duplicates)))
    }

    /// `None` if it shares no prefix, or has an error. Which errors follow from a first one depends
    /// on all of a file having been parsed, so those are left to a run from the start.
    fn resume(&self, source: &HlslSource<'_>, options: &Options) -> Option<Outcome> {
        let index = self.prefixes.iter().position(|it| it.parsed.prefix.serves(source))?;
        let Checked { parsed: shared, mut check } = self.prefixes[index].clone();
        let mut diagnostics = Vec::new();
        let (preprocessed, sources) = shared.prefix.resume(source, check.names(), &mut diagnostics);
        let (mut outcome, mut tokens) =
            Outcome::begin(preprocessed, check.names(), sources, diagnostics, options);
        if outcome.has_errors() {
            return None;
        }
        let preceding = Some(Preceding { index, tokens: &shared.tokens });
        let flow =
            self.duplicates.complete(&mut outcome, preceding, &tokens, check.names(), options);
        let Continue(original) = flow else { return Some(outcome) };
        let (parsed, unparsed) = shared.tokens.split_at(shared.length);
        let diagnostics = &mut outcome.diagnostics;
        let (mut pragmas, mut parse) = (shared.pragmas.clone(), shared.parse.clone());
        pragmas.extract(&mut tokens, shared.tokens.len(), check.names());
        tokens.splice(..0, unparsed.iter().copied());
        diagnostics.extend_from_slice(&shared.warnings);
        let declarations = parse.declarations(Input {
            tokens: &tokens,
            pragmas: &pragmas,
            interner: check.names(),
            options,
            diagnostics,
        });
        let program = check.finish(&parse.syntax, &declarations, diagnostics);
        interface::check(&program, options, diagnostics);
        pragmas.apply(diagnostics, parsed.iter().chain(&tokens));
        drop((tokens, parse, declarations));
        (!outcome.has_errors()).then(|| conclude(program, options, outcome, original))
    }
}

impl Parsed {
    fn new(group: Group<'_>, options: &Options) -> Option<Self> {
        let mut names = Interner::with_predefined(keywords::PREDEFINED);
        let (prefix, mut tokens) = Prefix::read(group, &mut names)?;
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
            return None;
        }
        let unparsed = Vec::from_iter(tokens.drain(length..tokens.len() - 1));

        let (mut parse, mut warnings) = (Parse::default(), Vec::new());
        let declarations = parse.declarations(Input {
            tokens: &tokens,
            pragmas: &pragmas,
            interner: &mut names,
            options,
            diagnostics: &mut warnings,
        });
        tokens.splice(length.., unparsed);
        parse.syntax.freeze();
        Some(Self { prefix, tokens, length, pragmas, names, parse, declarations, warnings })
    }
}

impl<'a> Checked<'a> {
    fn new(parsed: &'a Parsed, options: &'a Options) -> Option<Self> {
        let mut check = Check::new(&parsed.parse.syntax, parsed.names.clone(), options);
        check.begin(&parsed.declarations);
        (!check.has_errors()).then_some(Self { parsed, check })
    }
}
