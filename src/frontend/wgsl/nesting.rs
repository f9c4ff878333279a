//! Runs naga where it cannot bring the process down.
//!
//! naga recurses as deeply as its input nests. A chain of operators or of `else if` nests too, and
//! so does a chain of declarations that name each other. It also copies a constant into each
//! constant that holds it. A scan bounds all that. A deep source gets a thread with a stack to
//! match, and one past a limit is refused.

use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::thread;

use super::locate;
use super::scan::{Token, tokens};
use crate::ir::FastMap;
use crate::support::limits::vulkan::{CONSTANT_PARTS, DECLARATION_CHAIN, WGSL_NESTING};
use crate::{Error, ErrorKind, Result, Span};

/// Any thread has the stack for this many levels.
const SHALLOW_LEVELS: usize = 32;
/// What an optimised build takes on a target that has no threads.
const LEVELS_WITHOUT_THREADS: usize = 128;
/// What one level takes in a build of naga without optimisation. Only pages in use take memory.
const STACK_BYTES_PER_LEVEL: usize = 64 << 10;
const STACK_BYTES_BESIDES: usize = 2 << 20;

/// How deeply naga will recurse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Depth(usize);

impl Depth {
    pub(super) fn of(text: &str) -> Result<Self> {
        let tokens = Vec::from_iter(tokens(text));
        Ok(Self(nesting(&tokens)?.max(Declarations::of(&tokens).longest_chain()?)))
    }

    /// naga also panics on some damaged sources, which becomes an error here.
    pub(super) fn run_naga<T: Send>(self, work: &(dyn Fn() -> Result<T> + Sync)) -> Result<T> {
        let on_thread = || {
            thread::scope(|scope| {
                let stack = STACK_BYTES_BESIDES + self.0 * STACK_BYTES_PER_LEVEL;
                let thread = thread::Builder::new().stack_size(stack).spawn_scoped(scope, work);
                thread.ok().map(|thread| thread.join())
            })
        };
        let outcome = match (self.0 > SHALLOW_LEVELS).then(on_thread).flatten() {
            Some(outcome) => outcome,
            None if self.0 <= LEVELS_WITHOUT_THREADS => panic::catch_unwind(AssertUnwindSafe(work)),
            None => {
                let message = format!(
                    "a source that nests more than {LEVELS_WITHOUT_THREADS} levels needs a thread, and none could be started"
                );
                return Err(Error::new(ErrorKind::LimitExceeded, message));
            }
        };
        outcome.unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str);
            let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause given");
            Err(Error::malformed(format!(
                "naga failed on this source, which may be damaged: {cause}"
            )))
        })
    }
}

fn span(token: Token<'_>) -> Span {
    locate(naga::Span::from(token.at..token.at + token.text.len()))
}

/// An open bracket.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The depth at which its contents start.
    start: usize,
    /// The `else`s of the statement that is being read.
    elses: usize,
}

/// The most brackets, chained operators and `else` branches around one place.
fn nesting(tokens: &[Token<'_>]) -> Result<usize> {
    let (mut outer, mut level) = (Vec::new(), Level::default());
    let (mut depth, mut deepest, mut follows_statement) = (0, 0, false);
    for &token in tokens {
        if std::mem::take(&mut follows_statement) {
            level.elses = if token.text == "else" { level.elses + 1 } else { 0 };
            depth = level.start + level.elses;
        }
        match token.text {
            "(" | "[" | "{" => {
                depth += 1;
                outer.push(std::mem::replace(&mut level, Level { start: depth, elses: 0 }));
            }
            ")" | "]" | "}" => {
                // Indices chain like operators.
                depth = level.start.saturating_sub(usize::from(token.text != "]"));
                level = outer.pop().unwrap_or_default();
                follows_statement = token.text == "}";
            }
            "," => depth = level.start + level.elses,
            ";" => follows_statement = true,
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "!" | "~" | "<" | ">" | "=" | "." => {
                depth += 1;
            }
            _ => {}
        }
        deepest = deepest.max(WGSL_NESTING.check(depth).map_err(|error| {
            error.with_help("split the expression or the chain of branches").at(span(token))
        })?);
    }
    Ok(deepest)
}

/// The declarations of a module, and the constants of its functions.
struct Declarations<'a> {
    tokens: &'a [Token<'a>],
    all: Vec<Declaration>,
    /// Those of the module.
    by_name: FastMap<&'a str, usize>,
}

struct Declaration {
    /// From its name to its end.
    tokens: Range<usize>,
    is_constant: bool,
    is_struct: bool,
}

#[derive(Clone, Copy, Default)]
struct Measure {
    chain: usize,
    /// For a constant, about how many numbers it has.
    parts: usize,
}

impl<'a> Declarations<'a> {
    fn of(tokens: &'a [Token<'a>]) -> Self {
        let (mut all, mut by_name) = (Vec::new(), FastMap::default());
        let (mut start, mut braces) = (0, 0_usize);
        for (at, token) in tokens.iter().enumerate() {
            match token.text {
                "{" => braces += 1,
                "}" => braces = braces.saturating_sub(1),
                _ => {}
            }
            if braces == 0 && matches!(token.text, "}" | ";") {
                if let Some((keyword, name)) = declared_name(&tokens[start..at]) {
                    by_name.insert(tokens[start + name].text, all.len());
                    let (is_constant, is_struct) = (keyword == "const", keyword == "struct");
                    all.push(Declaration { tokens: start + name..at, is_constant, is_struct });
                }
                start = at + 1;
            }
        }
        Self { tokens, all, by_name }
    }

    /// Visits each declaration after those that it names. A cycle is naga's to report.
    fn longest_chain(&self) -> Result<usize> {
        let mut measures = vec![None; self.all.len()];
        let mut longest = 0;
        for root in 0..self.all.len() {
            // Each declaration on the path, with its next token.
            let mut path = Vec::new();
            let mut next = Some(root);
            loop {
                if let Some(index) = next.filter(|&index| measures[index].is_none()) {
                    measures[index] = Some(Measure::default());
                    path.push((index, self.all[index].tokens.clone()));
                    longest = longest.max(self.check_chain(index, path.len())?);
                }
                let Some((index, rest)) = path.last_mut() else { break };
                next = rest.find_map(|at| self.by_name.get(self.tokens[at].text).copied());
                if next.is_none() {
                    let measure = self.measure(*index, &measures)?;
                    longest = longest.max(self.check_chain(*index, measure.chain)?);
                    measures[*index] = Some(measure);
                    path.pop();
                }
            }
        }
        Ok(longest)
    }

    fn check_chain(&self, index: usize, length: usize) -> Result<usize> {
        let name = self.tokens[self.all[index].tokens.start];
        DECLARATION_CHAIN.check(length).map_err(|error| error.at(span(name)))
    }

    fn measure(&self, index: usize, measures: &[Option<Measure>]) -> Result<Measure> {
        let declaration = &self.all[index];
        let tokens = &self.tokens[declaration.tokens.clone()];
        let global = |name: &str| measures[*self.by_name.get(name)?];
        let chain = tokens.iter().filter_map(|token| global(token.text)).map(|named| named.chain);
        let chain = 1 + chain.max().unwrap_or(0);
        let mut locals = FastMap::default();
        let parts = |constant: &[Token<'_>], locals: &FastMap<&str, usize>| {
            let of = |name: &str| locals.get(name).copied().or(global(name).map(|of| of.parts));
            self.parts(constant, &of)
        };
        if declaration.is_constant {
            return Ok(Measure { chain, parts: parts(tokens, &locals)? });
        }
        for statement in tokens.split(|token| matches!(token.text, ";" | "{" | "}")) {
            if let [Token { text: "const", .. }, name, ..] = statement {
                locals.insert(name.text, parts(&statement[1..], &locals)?);
            }
        }
        Ok(Measure { chain, parts: 0 })
    }

    /// `constant` starts with its name. Only an array or a struct is larger than what it names.
    fn parts(&self, constant: &[Token<'_>], of: &dyn Fn(&str) -> Option<usize>) -> Result<usize> {
        let is_aggregate = |token: &Token<'_>| {
            let named = self.by_name.get(token.text).map(|&index| &self.all[index]);
            token.text == "array"
                || named.is_some_and(|named| named.is_struct || !named.is_constant)
        };
        let named = constant.windows(2).skip(1).filter_map(|pair| {
            // An element is smaller than its array, by an amount that is not known here.
            of(pair[0].text).filter(|_| pair[1].text != "[")
        });
        let named = named.chain(constant.last().and_then(|last| of(last.text)));
        let parts = match constant.iter().any(is_aggregate) {
            true => named.fold(constant.len() / 2, usize::saturating_add),
            false => named.max().unwrap_or(1),
        };
        CONSTANT_PARTS.check(parts).map_err(|error| error.at(span(constant[0])))
    }
}

/// The keyword of a declaration, and the index of its name.
fn declared_name<'a>(tokens: &[Token<'a>]) -> Option<(&'a str, usize)> {
    let is_keyword = |token: &Token<'_>| {
        matches!(token.text, "fn" | "const" | "override" | "var" | "alias" | "struct")
    };
    let keyword = tokens.iter().position(is_keyword)?;
    let mut name = keyword + 1;
    if tokens.get(name)?.text == "<" {
        name += 1 + tokens[name..].iter().position(|token| token.text == ">")?;
    }
    tokens.get(name).filter(|name| name.is_word()).map(|_| (tokens[keyword].text, name))
}
