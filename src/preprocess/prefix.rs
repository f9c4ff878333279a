//! The start of a run that all the permutations of a source have in common.
//!
//! Until a macro is looked up, defined or removed, it makes no difference how the command line set
//! it. So the macros that vary are left out and marked as doubtful, and the run stops just before it
//! meets one. Each permutation goes on from a copy of that state, after defining its own.
//!
//! A macro that is tested early would leave little to share. The permutations are then divided by
//! its value, and each group has a prefix of its own.

use std::cell::LazyCell;
use std::collections::{BTreeMap, VecDeque};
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

/// Permutations that are to share a prefix, and how far that goes.
pub(crate) struct Group<'a> {
    members: Vec<&'a HlslSource<'a>>,
    varying: Vec<String>,
    dialect: Dialect,
    /// The steps that a run can take before it meets a varying macro.
    safe_steps: usize,
    /// About how many tokens those give.
    tokens: usize,
    /// That macro.
    first_met: Option<String>,
}

impl<'a> Group<'a> {
    /// Divides the permutations of one source.
    pub(crate) fn divide(permutations: &'a [HlslSource<'a>], dialect: Dialect) -> Vec<Self> {
        /// Each keeps its headers in memory, and has to save more than reading them costs.
        const MOST_GROUPS: usize = 32;
        const LEAST_MEMBERS: usize = 8;
        let whole = LazyCell::new(|| {
            Self::new(Vec::from_iter(permutations.first()), dialect).map_or(0, |one| one.tokens)
        });
        let mut pending = VecDeque::from_iter(Self::new(permutations.iter().collect(), dialect));
        let mut groups = Vec::new();
        while let Some(group) = pending.pop_front() {
            let parts = group.by_first_macro();
            let is_worth_it = parts.len() > 1
                && parts.len() * LEAST_MEMBERS <= group.members.len()
                && parts.len() + pending.len() + groups.len() <= MOST_GROUPS
                && group.tokens < *whole / 2;
            match is_worth_it {
                true => {
                    pending.extend(parts.into_iter().filter_map(|part| Self::new(part, dialect)))
                }
                false => groups.push(group),
            }
        }
        groups
    }

    /// Nothing can be taken back, so this run only counts the steps that a second may take.
    fn new(members: Vec<&'a HlslSource<'a>>, dialect: Dialect) -> Option<Self> {
        let (source, varying) = (*members.first()?, varying_names(&members));
        let (mut interner, mut sources, mut tokens) = Default::default();
        let (mut run, _) = start(source, &varying, dialect, &mut interner, &mut sources)?;
        let (mut steps, mut safe_steps) = (0, 0);
        while run.step(&mut tokens).unwrap_or(false) && run.doubtful_name.is_none() {
            steps += 1;
            if run.is_at_rest() {
                safe_steps = steps;
            }
        }
        let first_met = run.doubtful_name.map(|name| run.text(name).into());
        Some(Self { members, varying, dialect, safe_steps, tokens: tokens.len(), first_met })
    }

    fn by_first_macro(&self) -> Vec<Vec<&'a HlslSource<'a>>> {
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for &member in &self.members {
            let (definitions, _) = split_definitions(member, self.first_met.as_slice());
            parts.entry(definitions).or_default().push(member);
        }
        parts.into_values().collect()
    }
}

impl Prefix {
    /// Reads what a group has in common. Returns its tokens too, as if the source ended there.
    /// `None` if there is an error.
    pub(crate) fn read(group: Group<'_>, interner: &mut Interner) -> Option<(Self, Vec<Token>)> {
        let Group { members, varying, dialect, safe_steps, tokens, .. } = group;
        let source = *members.first()?;
        let (mut sources, mut tokens) = (SourceMap::new(), Vec::with_capacity(tokens + 1));
        let (mut run, end) = start(source, &varying, dialect, interner, &mut sources)?;
        (0..safe_steps).try_for_each(|_| run.step(&mut tokens).ok().map(drop))?;
        if safe_steps == 0 || run.errors > 0 || run.doubtful_name.is_some() || !run.is_at_rest() {
            return None;
        }
        run.copy_plain_tokens(&mut tokens);
        varying.iter().for_each(|name| run.macros.set_doubtful(run.interner.intern(name), false));
        let token_count = tokens.len();
        tokens.push(run.spellings.token(super::TokenKind::End, end));
        let prefix = Self {
            common: split_definitions(source, &varying).1.into_iter().map(String::from).collect(),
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
        self.common == split_definitions(source, &self.varying).1
            && self.include_dirs == source.include_dirs
            && self.files.start_with(source)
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
    varying: &[String],
    dialect: Dialect,
    interner: &'a mut Interner,
    sources: &'a mut SourceMap,
) -> Option<(Preprocessor<'a>, Span)> {
    let macros = Macros::new(interner);
    let mut run = Preprocessor::new(dialect, macros, Files::new(source), interner, sources);
    let end = run.start(source, &split_definitions(source, varying).1).ok()?;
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
fn varying_names(permutations: &[&HlslSource<'_>]) -> Vec<String> {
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
