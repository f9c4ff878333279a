//! Compiles once the permutations that preprocess to the same tokens.
//!
//! Most options matter to only some of a source's stages, or only together with other options. So
//! in an engine's cook many permutations are equal, which the digest of their tokens tells.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use md5::{Digest, Md5};

use super::{Options, Outcome};
use crate::builder::Shader;
use crate::container::root_signature::RootSignature;
use crate::preprocess::{Token, TokenFlags};
use crate::support::FastMap;
use crate::{Diagnostic, Interner, Span};

/// Past this much bitcode and warnings, all is forgotten. That bounds the memory of any number of permutations.
const MOST_BYTES: usize = 32 << 20;

/// The permutations that have been compiled, whose options differ only in the entry.
#[derive(Default)]
pub(super) struct Duplicates(Mutex<Known>);

#[derive(Default)]
struct Known {
    compiled: FastMap<Key, Arc<Compiled>>,
    bytes: usize,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    /// Which of the shared prefixes comes before the tokens.
    prefix: Option<usize>,
    entry: Option<String>,
    tokens: [u8; 16],
}

struct Compiled {
    shader: Shader,
    root_signature: Option<RootSignature>,
    /// Those of the stages after the preprocessor.
    warnings: Vec<Warning>,
}

/// A span holds only in the sources of one run, so a warning is kept by its token.
struct Warning {
    diagnostic: Diagnostic,
    /// Each token with its span: a macro may repeat an argument. None for a span of the prefix,
    /// which all runs share.
    positions: Vec<usize>,
}

/// The shared prefix that comes before a permutation's own tokens.
#[derive(Clone, Copy)]
pub(super) struct Preceding<'a> {
    pub(super) index: usize,
    pub(super) tokens: &'a [Token],
}

/// A permutation that has to be compiled, and is then to be kept for the equal ones.
pub(super) struct Original<'a> {
    duplicates: &'a Duplicates,
    key: Key,
    preceding: &'a [Token],
    spans: Vec<Span>,
    /// How many of its warnings are the preprocessor's, which each run finds for itself.
    preprocessor_warnings: usize,
}

impl Duplicates {
    /// Completes an `outcome` that has only been preprocessed, and breaks, if an equal permutation
    /// is known. There is no `Original` if the code depends on more than the tokens and the entry.
    pub(super) fn complete<'a>(
        &'a self,
        outcome: &mut Outcome,
        preceding: Option<Preceding<'a>>,
        tokens: &[Token],
        names: &Interner,
        options: &Options,
    ) -> ControlFlow<(), Option<Original<'a>>> {
        if outcome.has_errors()
            || !options.generates_code
            || options.has_debug_info
            || !options.binding_table.is_empty()
        {
            return ControlFlow::Continue(None);
        }
        let prefix = preceding.map(|it| it.index);
        let key = Key { prefix, entry: options.entry.clone(), tokens: digest(tokens, names) };
        let earlier = self.known().compiled.get(&key).cloned();
        if earlier.and_then(|earlier| earlier.complete(outcome, tokens)).is_some() {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(Some(Original {
            duplicates: self,
            key,
            preceding: preceding.map_or(&[], |it| it.tokens),
            spans: tokens.iter().map(|token| token.span).collect(),
            preprocessor_warnings: outcome.diagnostics.len(),
        }))
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Original<'_> {
    pub(super) fn keep(self, outcome: &Outcome) {
        if let Some(shader) = &outcome.shader
            && let Some(warnings) = self.warnings(outcome)
        {
            let (shader, root_signature) = (shader.clone(), outcome.root_signature.clone());
            self.duplicates.known().add(self.key, Compiled { shader, root_signature, warnings });
        }
    }

    /// `None` if one has a place that is not just a token.
    fn warnings(&self, outcome: &Outcome) -> Option<Vec<Warning>> {
        let diagnostics = outcome.diagnostics.get(self.preprocessor_warnings..)?;
        if diagnostics.is_empty() {
            return Some(Vec::new());
        }
        let mut places = FastMap::from_iter(diagnostics.iter().map(|it| (it.span, None::<Vec<_>>)));
        let shared = self.preceding.iter().map(|token| (None, token.span));
        let own = self.spans.iter().enumerate().map(|(position, &span)| (Some(position), span));
        for (position, span) in shared.chain(own) {
            if let Some(positions) = places.get_mut(&span) {
                positions.get_or_insert_default().extend(position);
            }
        }
        let warning = |diagnostic: &Diagnostic| {
            let has_one_place = diagnostic.labels.is_empty() && diagnostic.fixes.is_empty();
            let positions = places.get(&diagnostic.span).filter(|_| has_one_place)?.clone()?;
            Some(Warning { diagnostic: diagnostic.clone(), positions })
        };
        diagnostics.iter().map(warning).collect()
    }
}

impl Known {
    fn add(&mut self, key: Key, compiled: Compiled) {
        if self.bytes > MOST_BYTES {
            *self = Self::default();
        }
        self.bytes += compiled.shader.bitcode().len();
        self.bytes += compiled.warnings.len() * size_of::<Warning>();
        self.compiled.insert(key, Arc::new(compiled));
    }
}

impl Compiled {
    /// `None`, with nothing changed, if a warning has no one place among these `tokens`.
    fn complete(&self, outcome: &mut Outcome, tokens: &[Token]) -> Option<()> {
        let warnings = self.warnings.iter().map(|warning| warning.among(tokens));
        outcome.diagnostics.extend(warnings.collect::<Option<Vec<_>>>()?);
        outcome.shader = Some(self.shader.clone());
        // That of `-rootsig-define` is not among the tokens, and each run has read its own.
        if outcome.root_signature.is_none() {
            outcome.root_signature.clone_from(&self.root_signature);
        }
        Some(())
    }
}

impl Warning {
    fn among(&self, tokens: &[Token]) -> Option<Diagnostic> {
        let mut spans = self.positions.iter().map(|&position| Some(tokens.get(position)?.span));
        let span = spans.next().unwrap_or(Some(self.diagnostic.span))?;
        spans
            .all(|other| other == Some(span))
            .then(|| Diagnostic { span, ..self.diagnostic.clone() })
    }
}

/// A symbol's number depends on the directives too, so each token is spelled out where it first
/// comes, and from then on is a reference to that.
fn digest(tokens: &[Token], names: &Interner) -> [u8; 16] {
    /// Any lower byte is a whole reference.
    const MACRO_BOUNDARY: u8 = 0xFD;
    const LONG_REFERENCE: u8 = 0xFE;
    /// It also ends the spelling, since no UTF-8 has it.
    const SPELLED: u8 = 0xFF;
    let (mut spelled, mut count) = (vec![None; names.len()], 0u32);
    let mut bytes = Vec::with_capacity(tokens.len() * 3);
    let mut is_expanded = false;
    for token in tokens {
        // Some warnings leave macros alone.
        if token.flags.contains(TokenFlags::EXPANDED) != is_expanded {
            is_expanded = !is_expanded;
            bytes.push(MACRO_BOUNDARY);
        }
        match &mut spelled[token.symbol.index()] {
            &mut Some((kind, number)) if kind == token.kind => match u8::try_from(number) {
                Ok(short) if short < MACRO_BOUNDARY => bytes.push(short),
                _ => {
                    bytes.push(LONG_REFERENCE);
                    bytes.extend(u32::to_le_bytes(number));
                }
            },
            slot => {
                *slot = Some((token.kind, count));
                count += 1;
                bytes.extend([SPELLED, token.kind as u8]);
                bytes.extend(names.text(token.symbol).as_bytes());
                bytes.push(SPELLED);
            }
        }
    }
    Md5::digest(bytes).into()
}
