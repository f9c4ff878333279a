//! Expands macros.
//!
//! The tokens still to be read lie on a stack. A macro's replacement is pushed on top of a marker,
//! and the macro is *active* until that marker is popped. Its name is *painted* when it is met in
//! that time, and then never expands, which is what stops recursion. The files are read only when
//! the stack is empty. An argument or a directive is expanded by itself, on top of a barrier.

use std::mem;
use std::ops::Range;

use super::limits::NESTING;
use super::macros::{Builtin, Definition, Macro, Parameters};
use super::substitute::escaped;
use super::{Language, Preprocessor, Token, TokenFlags, TokenKind};
use crate::{Error, Result, Span, Symbol};

const SPACING: TokenFlags = TokenFlags::FOLLOWS_SPACE.union(TokenFlags::STARTS_LINE);

pub(super) enum Pending {
    Token(Token),
    EndOf {
        name: Symbol,
        ends_in_space: bool,
    },
    /// Nothing below it may be read yet.
    Barrier,
}

/// The buffers of one call of a macro.
#[derive(Default)]
pub(super) struct Call {
    pub(super) arguments: Vec<Argument>,
    /// The tokens of all arguments, as they were written and with their macros expanded.
    pub(super) written: Vec<Token>,
    pub(super) expanded: Vec<Token>,
    /// The variadic argument is absent, with not even a comma for it.
    pub(super) omits_rest: bool,
    /// What replaces the call, before it is scanned for more macros.
    pub(super) replacement: Vec<Token>,
}

pub(super) struct Argument {
    pub(super) written: Range<usize>,
    /// It is filled in only if the body needs it.
    pub(super) expanded: Option<Range<usize>>,
}

impl Preprocessor<'_> {
    /// The next token that is no macro. `None` at a barrier, and at the end of the source.
    #[inline(always)]
    pub(super) fn next_expanded(&mut self) -> Result<Option<Token>> {
        while let Some(mut token) = self.next()? {
            token.flags |= mem::replace(&mut self.owed, TokenFlags::empty());
            let may_expand = token.kind == TokenKind::Identifier
                && (self.macros.is_special(token.symbol) || self.condition_depth.is_some());
            if !may_expand {
                return Ok(Some(token));
            }
            if let Some(token) = self.expand(token)? {
                return Ok(Some(token));
            }
        }
        Ok(None)
    }

    /// Expands `tokens` by themselves.
    pub(super) fn expand_into(&mut self, tokens: &[Token], output: &mut Vec<Token>) -> Result<()> {
        let owed = mem::replace(&mut self.owed, TokenFlags::empty());
        self.pending.push(Pending::Barrier);
        self.pending.extend(tokens.iter().rev().copied().map(Pending::Token));
        let result = loop {
            match self.next_expanded() {
                Ok(Some(token)) => output.push(token),
                other => break other.map(drop),
            }
        };
        // After an error, tokens and markers are left above the barrier.
        loop {
            match self.pending.pop() {
                Some(Pending::Token(_)) => {}
                Some(Pending::EndOf { name, .. }) => self.macros.set_active(name, false),
                Some(Pending::Barrier) | None => break,
            }
        }
        self.owed = owed;
        result
    }

    /// Also replaces each `defined` and its operand by 0 or 1.
    pub(super) fn expand_condition(&mut self, tokens: &[Token]) -> Result<Vec<Token>> {
        let mut output = Vec::new();
        self.condition_depth = Some(self.depth);
        let result = self.expand_into(tokens, &mut output);
        self.condition_depth = None;
        result.map(|()| output)
    }

    pub(super) fn look_up(&mut self, name: Token) -> Option<Macro> {
        self.read_predefined(name.symbol);
        let (meaning, is_doubtful) =
            (self.macros.get(name.symbol), self.macros.is_doubtful(name.symbol));
        if is_doubtful {
            self.doubtful_name.get_or_insert(name);
        }
        self.met_unknown_name |= is_doubtful || meaning.is_none();
        meaning
    }

    /// Runs something that may expand macros, one level deeper.
    pub(super) fn nested<T>(
        &mut self,
        at: Token,
        run: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.depth = NESTING.check(self.depth + 1).map_err(|error| error.at(at.span))?;
        let result = run(self);
        self.depth -= 1;
        result
    }

    /// The next token as it is written.
    #[inline(always)]
    fn next(&mut self) -> Result<Option<Token>> {
        loop {
            if !self.pending.is_empty() {
                let token = self.next_pending();
                if token.is_some() || !self.pending.is_empty() {
                    return Ok(token);
                }
            }
            if self.open_files.is_empty() {
                return Ok(None);
            }
            if let Some(token) = self.read()? {
                return Ok(Some(token));
            }
        }
    }

    fn next_pending(&mut self) -> Option<Token> {
        let mut flags = TokenFlags::empty();
        loop {
            match self.pending.pop()? {
                Pending::Barrier => {
                    self.pending.push(Pending::Barrier);
                    return None;
                }
                Pending::EndOf { name, ends_in_space } => {
                    self.macros.set_active(name, false);
                    if ends_in_space {
                        flags |= TokenFlags::FOLLOWS_SPACE;
                    }
                }
                Pending::Token(token) => {
                    if token.kind == TokenKind::Identifier && self.macros.is_active(token.symbol) {
                        flags |= TokenFlags::PAINTED;
                    }
                    return Some(Token { flags: token.flags | flags, ..token });
                }
            }
        }
    }

    /// Takes the next token if it is of this kind. It runs no directive to get at it.
    fn accept(&mut self, kind: TokenKind) -> Result<Option<Token>> {
        if let Some(token) = self.next_pending() {
            self.pending.extend((token.kind != kind).then_some(Pending::Token(token)));
            return Ok((token.kind == kind).then_some(token));
        }
        let in_file = self.open_files.last().filter(|_| self.pending.is_empty());
        if in_file.is_some_and(|open| open.peek() == kind) { self.read() } else { Ok(None) }
    }

    /// Returns the token that a name stands for, or leaves its replacement pending.
    #[inline(never)]
    fn expand(&mut self, name: Token) -> Result<Option<Token>> {
        if name.flags.contains(TokenFlags::PAINTED) {
            return Ok(Some(name));
        }
        if self.condition_depth == Some(self.depth) && self.text(name) == "defined" {
            return self.defined(name).map(Some);
        }
        let definition = match self.look_up(name) {
            None | Some(Macro::Postponed(_)) => return Ok(Some(name)),
            Some(Macro::Builtin(builtin)) => return self.builtin(builtin, name),
            Some(Macro::Defined(id)) => self.macros.definition(id),
        };
        if definition.parameters.is_some() && self.accept(TokenKind::LeftParen)?.is_none() {
            return Ok(Some(name));
        }
        let mut call = self.spare_calls.pop().unwrap_or_default();
        let result = self.call(name, &definition, &mut call);
        call.arguments.clear();
        for buffer in [&mut call.written, &mut call.expanded, &mut call.replacement] {
            buffer.clear();
        }
        self.spare_calls.push(call);
        result.map(|()| None)
    }

    fn call(&mut self, name: Token, definition: &Definition, call: &mut Call) -> Result<()> {
        let mut span = name.span;
        if let Some(parameters) = definition.parameters {
            span = span.to(self.arguments(name, definition, parameters, call)?);
            self.nested(name, |this| this.expand_arguments(definition, call))?;
        }
        let ends_in_space = self.substitute(definition, span, call)?;
        self.owed = name.flags & SPACING;
        self.macros.set_active(name.symbol, true);
        self.pending.push(Pending::EndOf { name: name.symbol, ends_in_space });
        let mark = |token: &Token| Token { flags: token.flags | TokenFlags::EXPANDED, ..*token };
        self.pending.extend(call.replacement.iter().rev().map(mark).map(Pending::Token));
        Ok(())
    }

    fn expand_arguments(&mut self, definition: &Definition, call: &mut Call) -> Result<()> {
        for position in definition.body.clone() {
            let Some(index) = self.expanded_parameter(definition, position) else { continue };
            let argument = &mut call.arguments[index];
            if argument.expanded.is_none() {
                let start = call.expanded.len();
                self.expand_into(&call.written[argument.written.clone()], &mut call.expanded)?;
                argument.expanded = Some(start..call.expanded.len());
            }
        }
        Ok(())
    }

    /// Reads one argument for each parameter, and returns the span of the closing parenthesis.
    fn arguments(
        &mut self,
        name: Token,
        definition: &Definition,
        parameters: Parameters,
        call: &mut Call,
    ) -> Result<Span> {
        let Call { arguments, written, .. } = call;
        let argument = |written| Argument { written, expanded: None };
        let (mut start, mut open_parentheses) = (0, 0_usize);
        let close = loop {
            let token = self.next()?;
            let token =
                token.ok_or_else(|| name.lacks("`)` to end the arguments", self.interner))?;
            self.meters.spend(1, 0).map_err(|error| error.at(token.span))?;
            let takes_the_rest = parameters.is_variadic && arguments.len() + 1 == parameters.count;
            match token.kind {
                TokenKind::RightParen if open_parentheses == 0 => break token.span,
                TokenKind::Comma if open_parentheses == 0 && !takes_the_rest => {
                    arguments.push(argument(start..written.len()));
                    start = written.len();
                    continue;
                }
                TokenKind::LeftParen => open_parentheses += 1,
                TokenKind::RightParen => open_parentheses -= 1,
                _ => {}
            }
            written.push(Token { flags: token.flags - TokenFlags::STARTS_LINE, ..token });
        };
        // `F()` gives one empty argument only to a macro that needs one.
        let needed = parameters.count - usize::from(parameters.is_variadic);
        if needed > 0 || !arguments.is_empty() || !written.is_empty() {
            arguments.push(argument(start..written.len()));
        }
        call.omits_rest = parameters.is_variadic && arguments.len() + 1 == parameters.count;
        if call.omits_rest {
            arguments.push(argument(0..0));
        }
        if arguments.len() != parameters.count {
            let (text, wanted, given) = (self.text(name), parameters.count, arguments.len());
            let message = format!("the macro {text} has {wanted} parameters, and is given {given}");
            let error = name.error(message, "a comma outside parentheses ends an argument");
            return Err(error.with_label(definition.name.span, "the macro is defined here"));
        }
        Ok(close)
    }

    fn defined(&mut self, operator: Token) -> Result<Token> {
        let has_parentheses = self.accept(TokenKind::LeftParen)?.is_some();
        let name = self.accept(TokenKind::Identifier)?;
        let name = name.ok_or_else(|| operator.lacks("the name of a macro", self.interner))?;
        if has_parentheses && self.accept(TokenKind::RightParen)?.is_none() {
            return Err(name.lacks("`)`", self.interner));
        }
        let is_defined = self.look_up(name).is_some();
        Ok(self.replaced_by_truth(operator, is_defined))
    }

    fn builtin(&mut self, builtin: Builtin, name: Token) -> Result<Option<Token>> {
        let number = match builtin {
            Builtin::HasInclude => return Ok(Some(name)),
            Builtin::Pragma => return self.pragma_operator(name).map(|()| None),
            Builtin::Clock => {
                let message = format!("{} would change from run to run", self.text(name));
                return Err(Error::unsupported(message)
                    .with_help("write the value out")
                    .at(name.span));
            }
            // GLSL numbers its source strings, and there is only one.
            Builtin::File if self.dialect.language == Language::Glsl => 0,
            Builtin::File => {
                let path = self.sources.line(name.span).map_or("", |(path, _)| path);
                let text = format!("\"{}\"", escaped(path));
                self.meters.spend(1, text.len()).map_err(|error| error.at(name.span))?;
                return Ok(Some(self.replaced(name, TokenKind::String, &text)));
            }
            Builtin::Line => self.sources.last_line(name.span).unwrap_or(0) as usize,
            Builtin::IncludeLevel => self.sources.include_trail(name.span).count(),
            Builtin::Counter => {
                self.macros.counter += 1;
                self.macros.counter - 1
            }
        };
        Ok(Some(self.replaced(name, TokenKind::Number, itoa::Buffer::new().format(number))))
    }
}
