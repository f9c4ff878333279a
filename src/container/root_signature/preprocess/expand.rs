//! Expands the macros in a list of tokens.
//!
//! The tokens still to be read lie on a stack. A macro's replacement is pushed on top of a marker,
//! and the macro is *active* until that marker is popped. Its name is *painted* when it is met in
//! that time, and then never expands, which is what stops recursion.

use std::collections::HashSet;
use std::mem;
use std::path::Path;
use std::rc::Rc;

use super::lex::Kind;
use super::limits::{NESTING, TokenBudget};
use super::macros::{Builtin, Definition, Macro, Macros, Parameters};
use super::substitute::{Argument, Replacement, escaped, expanded_parameters, substitute};
use super::token::{Located, Token};
use crate::Error;

/// Where the tokens stand, for `__FILE__` and its kin.
pub(super) struct Site<'a> {
    pub(super) file: &'a Path,
    pub(super) line: usize,
    pub(super) include_level: usize,
}

pub(super) struct Expander<'a> {
    macros: &'a mut Macros,
    budget: &'a mut TokenBudget,
    site: Site<'a>,
    active: HashSet<Rc<str>>,
    /// How many arguments are being expanded, one within another.
    depth: usize,
    is_condition: bool,
    /// A name was looked up that is no macro, or a doubtful one.
    pub(super) met_unknown_name: bool,
    /// The first doubtful name that was looked up.
    pub(super) doubtful_name: Option<Token>,
}

enum Pending {
    Token(Token),
    EndOf { name: Rc<str>, ends_in_space: bool },
}

impl<'a> Expander<'a> {
    pub(super) fn new(macros: &'a mut Macros, budget: &'a mut TokenBudget, site: Site<'a>) -> Self {
        Self {
            macros,
            budget,
            site,
            active: HashSet::new(),
            depth: 0,
            is_condition: false,
            met_unknown_name: false,
            doubtful_name: None,
        }
    }

    /// Also replaces each `defined` and its operand by 0 or 1.
    pub(super) fn expand_condition(&mut self, tokens: Vec<Token>) -> Located<Vec<Token>> {
        self.is_condition = true;
        self.expand(tokens)
    }

    pub(super) fn expand(&mut self, tokens: Vec<Token>) -> Located<Vec<Token>> {
        let mut pending: Vec<_> = tokens.into_iter().rev().map(Pending::Token).collect();
        let mut output = Vec::new();
        // The space before a macro's name goes to the first token after it, even if it is empty.
        let mut space_is_owed = false;
        while let Some(mut token) = self.next(&mut pending) {
            token.follows_space |= mem::take(&mut space_is_owed);
            if token.kind != Kind::Identifier || token.is_painted {
                output.push(token);
                continue;
            }
            if self.is_condition && self.depth == 0 && token.is("defined") {
                output.push(self.defined(&token, &mut pending)?);
                continue;
            }
            match self.look_up(&token) {
                None => output.push(token),
                Some(Macro::Builtin(builtin)) => output.push(self.builtin(builtin, token)?),
                Some(Macro::Defined(definition)) => {
                    match self.replacement(&token, &definition, &mut pending)? {
                        None => output.push(token),
                        Some(Replacement { tokens, ends_in_space }) => {
                            space_is_owed = token.follows_space;
                            self.active.insert(token.text.clone());
                            pending.push(Pending::EndOf { name: token.text, ends_in_space });
                            pending.extend(tokens.into_iter().rev().map(Pending::Token));
                        }
                    }
                }
            }
        }
        Ok(output)
    }

    pub(super) fn look_up(&mut self, name: &Token) -> Option<Macro> {
        let meaning = self.macros.by_name.get(&name.text).cloned();
        let is_doubtful = self.macros.doubtful.contains(&name.text);
        if is_doubtful {
            self.doubtful_name.get_or_insert_with(|| name.clone());
        }
        self.met_unknown_name |= is_doubtful || meaning.is_none();
        meaning
    }

    fn next(&mut self, pending: &mut Vec<Pending>) -> Option<Token> {
        let mut follows_space = false;
        loop {
            match pending.pop()? {
                Pending::EndOf { name, ends_in_space } => {
                    self.active.remove(&name);
                    follows_space |= ends_in_space;
                }
                Pending::Token(mut token) => {
                    token.follows_space |= follows_space;
                    token.is_painted |=
                        token.kind == Kind::Identifier && self.active.contains(&token.text);
                    return Some(token);
                }
            }
        }
    }

    fn accept(&mut self, text: &str, pending: &mut Vec<Pending>) -> bool {
        let token = self.next(pending);
        let is_it = token.as_ref().is_some_and(|token| token.is(text));
        pending.extend(token.filter(|_| !is_it).map(Pending::Token));
        is_it
    }

    fn defined(&mut self, operator: &Token, pending: &mut Vec<Pending>) -> Located<Token> {
        let has_parentheses = self.accept("(", pending);
        let name = self.next(pending).filter(|name| name.kind == Kind::Identifier);
        let name = name.ok_or_else(|| operator.lacks("the name of a macro"))?;
        if has_parentheses && !self.accept(")", pending) {
            return Err(name.lacks("`)`"));
        }
        Ok(operator.replaced_by_truth(self.look_up(&name).is_some()))
    }

    fn builtin(&mut self, builtin: Builtin, name: Token) -> Located<Token> {
        let number = match builtin {
            Builtin::HasInclude => return Ok(name),
            Builtin::Clock => {
                let error =
                    Error::unsupported(format!("{} would change from run to run", name.text));
                return Err(name.location.locate(error.with_help("write the value out")));
            }
            Builtin::File => {
                let text = format!("\"{}\"", escaped(&self.site.file.to_string_lossy()));
                self.spend(&name, text.len())?;
                return Ok(name.replaced(Kind::String, &text));
            }
            Builtin::Line => self.site.line,
            Builtin::IncludeLevel => self.site.include_level,
            Builtin::Counter => {
                self.macros.counter += 1;
                self.macros.counter - 1
            }
        };
        Ok(name.replaced(Kind::Number, &number.to_string()))
    }

    /// What replaces the name and its arguments. `None` if it needs arguments and has none.
    fn replacement(
        &mut self,
        name: &Token,
        definition: &Definition,
        pending: &mut Vec<Pending>,
    ) -> Located<Option<Replacement>> {
        let mut arguments = match definition.parameters {
            None => Vec::new(),
            Some(parameters) if self.accept("(", pending) => {
                self.arguments(name, parameters, pending)?
            }
            Some(_) => return Ok(None),
        };
        self.depth = NESTING.check(self.depth + 1).map_err(|error| name.location.locate(error))?;
        for index in expanded_parameters(&definition.body) {
            let argument = &mut arguments[index];
            if argument.expanded.is_none() {
                argument.expanded = Some(self.expand(argument.written.clone())?);
            }
        }
        self.depth -= 1;
        substitute(definition, &arguments, self.budget).map(Some)
    }

    /// Reads one argument for each parameter, up to the closing parenthesis.
    fn arguments(
        &mut self,
        name: &Token,
        parameters: Parameters,
        pending: &mut Vec<Pending>,
    ) -> Located<Vec<Argument>> {
        let mut arguments = Vec::new();
        let mut current = Argument::default();
        let mut open_parentheses = 0_usize;
        loop {
            let token = self.next(pending).ok_or_else(|| name.lacks("`)` to end the arguments"))?;
            self.spend(&token, token.text.len())?;
            let takes_the_rest = parameters.is_variadic && arguments.len() + 1 == parameters.count;
            match &*token.text {
                ")" if open_parentheses == 0 => break,
                "," if open_parentheses == 0 && !takes_the_rest => {
                    arguments.push(mem::take(&mut current));
                    continue;
                }
                "(" => open_parentheses += 1,
                ")" => open_parentheses -= 1,
                _ => {}
            }
            current.written.push(token);
        }
        // `F()` gives one empty argument only to a macro that needs one.
        let needed = parameters.count - usize::from(parameters.is_variadic);
        if needed > 0 || !arguments.is_empty() || !current.written.is_empty() {
            arguments.push(current);
        }
        if parameters.is_variadic && arguments.len() + 1 == parameters.count {
            arguments.push(Argument { is_omitted: true, ..Argument::default() });
        }
        if arguments.len() != parameters.count {
            let (name_text, wanted, given) = (&name.text, parameters.count, arguments.len());
            let message =
                format!("the macro {name_text} has {wanted} parameters, and is given {given}");
            return Err(name
                .location
                .error(message, "a comma outside parentheses ends an argument"));
        }
        Ok(arguments)
    }

    fn spend(&mut self, token: &Token, bytes: usize) -> Located<()> {
        self.budget.spend(1, bytes).map_err(|error| token.location.locate(error))
    }
}
