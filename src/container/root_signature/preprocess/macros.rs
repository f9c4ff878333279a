//! Definitions of macros, and the table of them.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::lex::Kind;
use super::limits::PARAMETERS;
use super::token::{Located, Token};

/// A macro whose value the preprocessor works out at each use.
#[derive(Clone, Copy)]
pub(super) enum Builtin {
    Counter,
    File,
    Line,
    IncludeLevel,
    /// An operator of conditions, which `defined` takes for a macro.
    HasInclude,
    /// The date or time, which would make the result differ from run to run.
    Clock,
}

const BUILTINS: [(&str, Builtin); 8] = [
    ("__COUNTER__", Builtin::Counter),
    ("__FILE__", Builtin::File),
    ("__LINE__", Builtin::Line),
    ("__INCLUDE_LEVEL__", Builtin::IncludeLevel),
    ("__has_include", Builtin::HasInclude),
    ("__DATE__", Builtin::Clock),
    ("__TIME__", Builtin::Clock),
    ("__TIMESTAMP__", Builtin::Clock),
];

#[derive(Clone)]
pub(super) enum Macro {
    Builtin(Builtin),
    Defined(Rc<Definition>),
}

pub(super) struct Macros {
    pub(super) by_name: HashMap<Rc<str>, Macro>,
    /// Names whose meaning may depend on an include that was passed over.
    pub(super) doubtful: HashSet<Rc<str>>,
    /// The next value of `__COUNTER__`.
    pub(super) counter: usize,
}

impl Macros {
    pub(super) fn new() -> Self {
        let by_name = BUILTINS.map(|(name, builtin)| (name.into(), Macro::Builtin(builtin))).into();
        Self { by_name, doubtful: HashSet::new(), counter: 0 }
    }

    /// The names of the object-like macros that hold a string, in order.
    pub(super) fn string_macros(&self) -> Vec<&str> {
        let holds_string = |definition: &Definition| {
            definition.parameters.is_none()
                && definition.body.iter().any(|item| item.token.kind == Kind::String)
        };
        let mut names: Vec<_> = (self.by_name.iter())
            .filter(|(_, meaning)| matches!(meaning, Macro::Defined(found) if holds_string(found)))
            .map(|(name, _)| &**name)
            .filter(|name| !name.starts_with("__"))
            .collect();
        names.sort_unstable();
        names
    }
}

pub(super) struct Definition {
    pub(super) name: Token,
    /// `None` for an object-like macro.
    pub(super) parameters: Option<Parameters>,
    pub(super) body: Vec<BodyItem>,
    /// The last line of the `#define`.
    pub(super) line: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Parameters {
    pub(super) count: usize,
    /// The last one takes all further arguments.
    pub(super) is_variadic: bool,
}

pub(super) struct BodyItem {
    pub(super) token: Token,
    pub(super) role: Role,
    /// A `##` stands before it.
    pub(super) is_pasted: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    Plain,
    Parameter(usize),
    /// `#` and a parameter. The item's token is the `#`.
    Stringified(usize),
}

/// The name that a `#define`, `#undef` or `#ifdef` starts with.
pub(super) fn macro_name<'a>(directive: &Token, operands: &'a [Token]) -> Located<&'a Token> {
    match operands.first() {
        Some(name) if name.kind == Kind::Identifier => Ok(name),
        Some(other) => Err(other.is_not("the name of a macro")),
        None => Err(directive.lacks("the name of a macro")),
    }
}

impl Definition {
    /// Reads what follows the name in a `#define`.
    pub(super) fn parse(name: &Token, mut rest: &[Token], line: usize) -> Located<Self> {
        if name.is("defined") {
            return Err(name.location.error("`defined` cannot be a macro", "choose another name"));
        }
        let mut names = Vec::new();
        let parameters = match rest.first() {
            Some(open) if open.is("(") && !open.follows_space => {
                let close = rest.iter().position(|token| token.is(")"));
                let close = close.ok_or_else(|| open.lacks("parameters and `)`"))?;
                let parameters = parse_parameters(&rest[1..close], &mut names)?;
                rest = &rest[close + 1..];
                Some(parameters)
            }
            _ => None,
        };
        let body = parse_body(rest, parameters.map(|_| &names[..]))?;
        Ok(Self { name: name.clone(), parameters, body, line })
    }
}

fn parse_parameters<'a>(list: &'a [Token], names: &mut Vec<&'a str>) -> Located<Parameters> {
    let Some(last) = list.last() else { return Ok(Parameters { count: 0, is_variadic: false }) };
    let mut is_variadic = false;
    for parameter in list.split(|token| token.is(",")) {
        let first = parameter.first().unwrap_or(last);
        let name = match parameter {
            _ if is_variadic => return Err(first.is_not("`)` after `...`")),
            [dots] if dots.is("...") => "__VA_ARGS__",
            [name] if name.kind == Kind::Identifier => &name.text,
            [name, dots] if name.kind == Kind::Identifier && dots.is("...") => &name.text,
            [name, other, ..] if name.kind == Kind::Identifier => {
                return Err(other.is_not("`,` or `)`"));
            }
            _ => return Err(first.is_not("the name of a parameter")),
        };
        if names.contains(&name) {
            return Err(first
                .location
                .error(format!("two parameters are named {name}"), "rename one"));
        }
        names.push(name);
        PARAMETERS.check(names.len()).map_err(|error| first.location.locate(error))?;
        is_variadic = parameter.last().is_some_and(|token| token.is("..."));
    }
    Ok(Parameters { count: names.len(), is_variadic })
}

fn parse_body(tokens: &[Token], parameters: Option<&[&str]>) -> Located<Vec<BodyItem>> {
    if let Some(paste) =
        [tokens.first(), tokens.last()].into_iter().flatten().find(|token| token.is("##"))
    {
        return Err(paste
            .location
            .error("`##` cannot start or end a macro", "it joins two tokens"));
    }
    let index_of = |token: &Token| parameters?.iter().position(|name| token.is(name));
    let mut body = Vec::new();
    let mut is_pasted = false;
    let mut tokens = tokens.iter();
    while let Some(token) = tokens.next() {
        if token.is("##") {
            is_pasted = true;
            continue;
        }
        let role = if token.is("#") && parameters.is_some() {
            let index = tokens.next().and_then(index_of);
            Role::Stringified(index.ok_or_else(|| token.lacks("a parameter"))?)
        } else {
            index_of(token).map_or(Role::Plain, Role::Parameter)
        };
        body.push(BodyItem {
            token: token.clone(),
            role,
            is_pasted: std::mem::take(&mut is_pasted),
        });
    }
    Ok(body)
}
