//! Definitions of macros, and the table of them.

use std::ops::Range;
use std::sync::Arc;

use super::limits::PARAMETERS;
use super::{Token, TokenKind};
use crate::support::arena::{Arena, Id};
use crate::support::source_map::SourceText;
use crate::{Interner, Result, Span, Symbol};

/// A macro whose value the preprocessor works out at each use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Builtin {
    Counter,
    File,
    Line,
    IncludeLevel,
    /// An operator of conditions, which `defined` takes for a macro.
    HasInclude,
    Pragma,
    /// The date or time, which would make the result differ from run to run.
    Clock,
}

const BUILTINS: [(&str, Builtin); 9] = [
    ("__COUNTER__", Builtin::Counter),
    ("__FILE__", Builtin::File),
    ("__LINE__", Builtin::Line),
    ("__INCLUDE_LEVEL__", Builtin::IncludeLevel),
    ("__has_include", Builtin::HasInclude),
    ("_Pragma", Builtin::Pragma),
    ("__DATE__", Builtin::Clock),
    ("__TIME__", Builtin::Clock),
    ("__TIMESTAMP__", Builtin::Clock),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Macro {
    Builtin(Builtin),
    Defined(DefinitionId),
    /// A predefined macro that has not been read. Its name is at this offset of the header.
    Postponed(u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct DefinitionId(Id<Definition>);

#[derive(Clone)]
pub(super) struct Definition {
    pub(super) name: Token,
    /// From the name to the end of the body.
    pub(super) span: Span,
    /// `None` for an object-like macro.
    pub(super) parameters: Option<Parameters>,
    /// Positions for [`Macros::body`].
    pub(super) body: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Parameters {
    pub(super) count: usize,
    /// The last one takes all further arguments.
    pub(super) is_variadic: bool,
}

#[derive(Clone, Copy)]
pub(super) struct BodyItem {
    pub(super) token: Token,
    pub(super) role: Role,
    /// A `##` stands before it.
    pub(super) is_pasted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    Parameter(u16),
    /// `#` and a parameter. The item's token is the `#`.
    Stringified(u16),
}

/// What is known of one name.
#[derive(Clone, Copy, Default)]
struct Entry {
    meaning: Option<Macro>,
    /// Its replacement is being read.
    is_active: bool,
    /// Its meaning may depend on an include that was passed over, or on the permutation.
    is_doubtful: bool,
}

#[derive(Clone, Default)]
pub(super) struct Macros {
    /// Indexed by symbol. Names past its end have no entry yet.
    entries: Vec<Entry>,
    /// These two only grow, since a call may outlive the `#undef` of its macro.
    definitions: Arena<Definition>,
    bodies: Vec<BodyItem>,
    /// The text that defines the predefined macros, and its span.
    pub(super) header: Option<(Arc<SourceText>, Span)>,
    /// The next value of `__COUNTER__`.
    pub(super) counter: usize,
}

impl Macros {
    pub(super) fn new(interner: &mut Interner) -> Self {
        let mut macros = Self::default();
        for (name, builtin) in BUILTINS {
            macros.entry_mut(interner.intern(name)).meaning = Some(Macro::Builtin(builtin));
        }
        macros
    }

    #[inline]
    fn entry(&self, name: Symbol) -> Entry {
        self.entries.get(name.index()).copied().unwrap_or_default()
    }

    fn entry_mut(&mut self, name: Symbol) -> &mut Entry {
        if self.entries.len() <= name.index() {
            self.entries.resize((name.index() + 1).next_multiple_of(512), Entry::default());
        }
        &mut self.entries[name.index()]
    }

    pub(super) fn get(&self, name: Symbol) -> Option<Macro> {
        self.entry(name).meaning
    }

    /// Whether expansion has to look at this name. Most names are let through on this one test.
    #[inline]
    pub(super) fn is_special(&self, name: Symbol) -> bool {
        let entry = self.entry(name);
        entry.meaning.is_some() || entry.is_doubtful
    }

    pub(super) fn is_has_include(&self, name: Symbol) -> bool {
        self.get(name) == Some(Macro::Builtin(Builtin::HasInclude))
    }

    pub(super) fn is_active(&self, name: Symbol) -> bool {
        self.entry(name).is_active
    }

    pub(super) fn set_active(&mut self, name: Symbol, is_active: bool) {
        self.entry_mut(name).is_active = is_active;
    }

    pub(super) fn is_doubtful(&self, name: Symbol) -> bool {
        self.entry(name).is_doubtful
    }

    pub(super) fn set_doubtful(&mut self, name: Symbol, is_doubtful: bool) {
        self.entry_mut(name).is_doubtful = is_doubtful;
    }

    pub(super) fn definition(&self, id: DefinitionId) -> Definition {
        self.definitions[id.0].clone()
    }

    pub(super) fn body(&self, position: usize) -> BodyItem {
        self.bodies[position]
    }

    pub(super) fn postpone(&mut self, name: Symbol, offset: usize) {
        self.entry_mut(name).meaning = offset.try_into().ok().map(Macro::Postponed);
    }

    pub(super) fn undefine(&mut self, name: Symbol) {
        self.entry_mut(name).meaning = None;
    }

    /// Defines a macro from what follows its name. If that changes what the name means, returns the
    /// name in its earlier definition.
    pub(super) fn define(
        &mut self,
        name: Token,
        mut rest: &[Token],
        interner: &mut Interner,
    ) -> Result<Option<Token>> {
        if interner.text(name.symbol) == "defined" {
            return Err(name.error("`defined` cannot be a macro", "choose another name"));
        }
        let span = name.span.to(rest.last().map_or(Span::NONE, |last| last.span));
        let mut names = Vec::new();
        let parameters = match rest.first() {
            Some(open) if open.kind == TokenKind::LeftParen && !open.follows_space() => {
                let close = rest.iter().position(|token| token.kind == TokenKind::RightParen);
                let close = close.ok_or_else(|| open.lacks("parameters and `)`", interner))?;
                let parameters = parse_parameters(&rest[1..close], &mut names, interner)?;
                rest = &rest[close + 1..];
                Some(parameters)
            }
            _ => None,
        };
        let start = self.bodies.len();
        parse_body(rest, parameters.map(|_| &names[..]), &mut self.bodies, interner)?;
        let definition = Definition { name, span, parameters, body: start..self.bodies.len() };
        let changed = match self.get(name.symbol) {
            Some(Macro::Defined(id)) => Some(&self.definitions[id.0]),
            _ => None,
        };
        let changed = changed.filter(|old| !self.are_alike(old, &definition)).map(|old| old.name);
        let id = DefinitionId(self.definitions.push(definition));
        self.entry_mut(name.symbol).meaning = Some(Macro::Defined(id));
        Ok(changed)
    }

    fn are_alike(&self, a: &Definition, b: &Definition) -> bool {
        let items = |definition: &Definition| {
            let items = self.bodies[definition.body.clone()].iter();
            items.map(|item| (item.token.symbol, item.role, item.is_pasted))
        };
        a.parameters == b.parameters && items(a).eq(items(b))
    }

    /// The names of the object-like macros that hold a string, in order.
    pub(super) fn string_macros<'a>(&self, interner: &'a Interner) -> Vec<&'a str> {
        let defined = self.entries.iter().filter_map(|entry| match entry.meaning? {
            Macro::Defined(id) => Some(&self.definitions[id.0]),
            Macro::Builtin(_) | Macro::Postponed(_) => None,
        });
        let holds_string = |definition: &&Definition| {
            let mut body = self.bodies[definition.body.clone()].iter();
            definition.parameters.is_none() && body.any(|item| item.token.kind == TokenKind::String)
        };
        let names = defined.filter(holds_string).map(|found| interner.text(found.name.symbol));
        let mut names: Vec<_> = names.filter(|name| !name.starts_with("__")).collect();
        names.sort_unstable();
        names
    }
}

/// The name that a `#define`, `#undef` or `#ifdef` starts with.
pub(super) fn macro_name(keyword: Token, operands: &[Token], interner: &Interner) -> Result<Token> {
    match operands.first() {
        Some(&name) if name.kind == TokenKind::Identifier => Ok(name),
        Some(other) => Err(other.is_not("the name of a macro", interner)),
        None => Err(keyword.lacks("the name of a macro", interner)),
    }
}

fn parse_parameters(
    list: &[Token],
    names: &mut Vec<Symbol>,
    interner: &mut Interner,
) -> Result<Parameters> {
    use TokenKind::{Comma, Ellipsis, Identifier};
    let Some(last) = list.last() else { return Ok(Parameters { count: 0, is_variadic: false }) };
    let mut is_variadic = false;
    for parameter in list.split(|token| token.kind == Comma) {
        let first = parameter.first().unwrap_or(last);
        let name = match parameter {
            _ if is_variadic => return Err(first.is_not("`)` after `...`", interner)),
            [Token { kind: Ellipsis, .. }] => interner.intern("__VA_ARGS__"),
            [name] | [name, Token { kind: Ellipsis, .. }] if name.kind == Identifier => name.symbol,
            [Token { kind: Identifier, .. }, other, ..] => {
                return Err(other.is_not("`,` or `)`", interner));
            }
            _ => return Err(first.is_not("the name of a parameter", interner)),
        };
        if names.contains(&name) {
            let message = format!("two parameters are named {}", interner.text(name));
            return Err(first.error(message, "rename one"));
        }
        names.push(name);
        PARAMETERS.check(names.len()).map_err(|error| error.at(first.span))?;
        is_variadic = parameter.last().is_some_and(|token| token.kind == Ellipsis);
    }
    Ok(Parameters { count: names.len(), is_variadic })
}

fn parse_body(
    tokens: &[Token],
    parameters: Option<&[Symbol]>,
    body: &mut Vec<BodyItem>,
    interner: &Interner,
) -> Result<()> {
    let mut ends = [tokens.first(), tokens.last()].into_iter().flatten();
    if let Some(paste) = ends.find(|token| token.kind == TokenKind::HashHash) {
        return Err(paste.error("`##` cannot start or end a macro", "it joins two tokens"));
    }
    let index_of = |token: &Token| {
        parameters?
            .iter()
            .zip(0..)
            .find_map(|(&name, index)| (name == token.symbol).then_some(index))
    };
    let mut is_pasted = false;
    let mut tokens = tokens.iter();
    while let Some(&token) = tokens.next() {
        let role = match token.kind {
            TokenKind::HashHash => {
                is_pasted = true;
                continue;
            }
            TokenKind::Hash if parameters.is_some() => {
                let index = tokens.next().and_then(index_of);
                Role::Stringified(index.ok_or_else(|| token.lacks("a parameter", interner))?)
            }
            _ => index_of(&token).map_or(Role::Plain, Role::Parameter),
        };
        body.push(BodyItem { token, role, is_pasted: std::mem::take(&mut is_pasted) });
    }
    Ok(())
}
