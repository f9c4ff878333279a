//! The start of a run that all the permutations of a source have in common.
//!
//! Until a macro is looked up, defined or removed, it makes no difference how the command line set
//! it. So the macros that vary are left out and marked as doubtful, and the run stops just before it
//! meets one. Each permutation goes on from a copy of that state, after defining its own.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::include::{Files, KnownFiles};
use super::lex::{Lexer, Until};
use super::limits::{Meters, OUTPUT_TOKENS};
use super::macros::Macros;
use super::pragma::IgnoredWarnings;
use super::read::OpenFile;
use super::{Dialect, HlslSource, Preprocessed, Preprocessor, Token};
use crate::{Diagnostic, Interner, SourceMap, Span};

/// A run that has been stopped.
pub(crate) struct Prefix {
    /// The names of the macros that it has left out, in order.
    varying: Vec<String>,
    /// The definitions of the others.
    common: Vec<String>,
    include_dirs: Vec<PathBuf>,
    dialect: Dialect,
    /// Where the source ends.
    end: Span,
    token_count: usize,
    sources: SourceMap,
    macros: Macros,
    meters: Meters,
    files: KnownFiles,
    open_files: Vec<OpenFile>,
    warnings: Vec<Diagnostic>,
    ignored_warnings: IgnoredWarnings,
}

impl Prefix {
    /// Reads what the `permutations` of one source have in common. Returns its tokens too, as if
    /// the source ended there. `None` if there is an error.
    pub(crate) fn read(
        permutations: &[HlslSource<'_>],
        dialect: Dialect,
        interner: &mut Interner,
    ) -> Option<(Self, Vec<Token>)> {
        let (source, varying) = (permutations.first()?, varying_names(permutations));
        let (_, common) = split_definitions(source, &varying);

        // Nothing can be taken back, so a first run counts the steps that the second may take.
        let (mut sources, mut tokens) = (SourceMap::new(), Vec::new());
        let (mut run, _) = start(source, &common, &varying, dialect, interner, &mut sources)?;
        let (mut steps, mut safe_steps) = (0, 0);
        while run.step(&mut tokens).unwrap_or(false) && run.doubtful_name.is_none() {
            steps += 1;
            if run.is_at_rest() {
                safe_steps = steps;
            }
        }

        let mut sources = SourceMap::new();
        let (mut run, end) = start(source, &common, &varying, dialect, interner, &mut sources)?;
        tokens.clear();
        (0..safe_steps).try_for_each(|_| run.step(&mut tokens).ok().map(drop))?;
        if safe_steps == 0 || run.errors > 0 || run.doubtful_name.is_some() || !run.is_at_rest() {
            return None;
        }
        run.copy_plain_tokens(&mut tokens);
        varying.iter().for_each(|name| run.macros.set_doubtful(run.interner.intern(name), false));
        let token_count = tokens.len();
        tokens.push(run.spellings.token(super::TokenKind::End, end));
        let prefix = Self {
            common: common.into_iter().map(String::from).collect(),
            varying,
            include_dirs: source.include_dirs.clone(),
            dialect,
            end,
            token_count,
            macros: run.macros,
            meters: run.meters,
            files: run.files.known,
            open_files: run.open_files,
            warnings: run.diagnostics,
            ignored_warnings: run.ignored_warnings,
            sources,
        };
        Some((prefix, tokens))
    }

    /// Whether it is the start of this source.
    pub(crate) fn serves(&self, source: &HlslSource<'_>) -> bool {
        self.files.start_with(source)
            && self.include_dirs == source.include_dirs
            && self.common == split_definitions(source, &self.varying).1
    }

    /// Reads the rest of a source that it [`serves`](Self::serves). `interner` is the one that it
    /// was read with, or a copy. The tokens are only those of the rest.
    pub(crate) fn resume(
        &self,
        source: &HlslSource<'_>,
        interner: &mut Interner,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> (Preprocessed, SourceMap) {
        let (mut sources, mut files) = (self.sources.clone(), Files::new(source));
        files.known = self.files.clone();
        let mut run = Preprocessor {
            meters: self.meters.clone(),
            open_files: self.open_files.clone(),
            diagnostics: self.warnings.clone(),
            ignored_warnings: self.ignored_warnings.clone(),
            ..Preprocessor::new(self.dialect, self.macros.clone(), files, interner, &mut sources)
        };
        let (own, mut tokens) = (split_definitions(source, &self.varying).0, Vec::new());
        let read = run.open_definitions(&own).and_then(|()| run.read_rest(&mut tokens));
        let counted = read.and_then(|()| OUTPUT_TOKENS.check(self.token_count + tokens.len()));
        (run.finish(tokens, counted.map(|_| self.end), diagnostics), sources)
    }
}

/// A run that ends when it meets one of the `varying` macros, and where its source ends.
fn start<'a>(
    source: &'a HlslSource<'a>,
    common: &[&str],
    varying: &[String],
    dialect: Dialect,
    interner: &'a mut Interner,
    sources: &'a mut SourceMap,
) -> Option<(Preprocessor<'a>, Span)> {
    let macros = Macros::new(interner);
    let mut run = Preprocessor::new(dialect, macros, Files::new(source), interner, sources);
    let end = run.start(source, common).ok()?;
    for name in varying {
        let name = run.interner.intern(name);
        // The order of the warnings would show that a predefined macro was changed late.
        run.macros.get(name).is_none().then(|| run.macros.set_doubtful(name, true))?;
    }
    run.ends_at_doubt = true;
    Some((run, end))
}

fn name_of(definition: &str) -> String {
    Lexer::default().next(definition, Until::EndOfLine).text(definition).into_owned()
}

/// The macros that the permutations do not all define alike, in order.
fn varying_names(permutations: &[HlslSource<'_>]) -> Vec<String> {
    // For each name, its definitions in each permutation that has any.
    let mut all = BTreeMap::<String, BTreeMap<usize, Vec<&str>>>::new();
    for (position, source) in permutations.iter().enumerate() {
        for definition in &source.definitions {
            all.entry(name_of(definition))
                .or_default()
                .entry(position)
                .or_default()
                .push(definition);
        }
    }
    let varies = |each: &BTreeMap<_, _>| {
        each.len() < permutations.len() || each.values().any(|own| Some(own) != each.get(&0))
    };
    all.into_iter().filter(|(_, each)| varies(each)).map(|(name, _)| name).collect()
}

/// The definitions of the `varying` macros, and the others.
fn split_definitions<'a>(
    source: &'a HlslSource<'_>,
    varying: &[String],
) -> (Vec<&'a str>, Vec<&'a str>) {
    let definitions = source.definitions.iter().map(String::as_str);
    definitions.partition(|definition| varying.binary_search(&name_of(definition)).is_ok())
}
