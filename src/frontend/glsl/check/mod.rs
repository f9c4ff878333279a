//! Parses GLSL and checks it, in one pass that builds HLSL's typed tree.
//!
//! An error ends its statement or declaration, and checking goes on with the next.

mod built_in_functions;
mod built_in_variables;
mod calls;
mod conversions;
mod declarations;
mod expressions;
mod function_table;
mod functions;
mod globals;
mod layout;
mod literals;
mod modes;
mod operators;
mod qualifiers;
mod ray_tracing;
mod statements;
mod textures;
mod types;

use self::globals::Interface;
use self::types::Opaque;
use super::Checked;
use super::operation::Operation;
use crate::frontend::Options;
use crate::frontend::hlsl::tree::{
    Category, ExprId, ExprKind, FunctionId, Program, Use, VariableId,
};
use crate::frontend::hlsl::types::{TypeId, Types};
use crate::info::{MatrixOrder, ShaderStage};
use crate::preprocess::{Token, TokenKind};
use crate::support::limits::hlsl::{ERRORS, NESTING};
use crate::support::{FastMap, FastSet};
use crate::{Error, ErrorKind, Interner, Result, Span, Symbol};

/// `tokens` ends with [`TokenKind::End`].
pub(super) fn check(
    tokens: &[Token],
    names: Interner,
    stage: ShaderStage,
    options: &Options,
) -> Result<Checked> {
    let mut checker = Checker {
        tokens,
        next: 0,
        names: &names,
        stage,
        options,
        tree: Program::new(Interner::default(), Types::new(MatrixOrder::RowMajor)),
        operations: Vec::new(),
        interface: Interface::default(),
        opaque: FastMap::default(),
        type_names: FastMap::default(),
        entities: FastMap::default(),
        declared: Vec::new(),
        scope: 0,
        function: None,
        uses: Vec::new(),
        loops: 0,
        switches: 0,
        depth: 0,
        errors: Vec::new(),
        doubtful: FastSet::default(),
    };
    while !checker.is(TokenKind::End) && !checker.has_given_up() {
        checker.recovering(Checker::global_declaration);
    }
    if let Some(kind) = checker.errors.first().map(Error::kind) {
        let errors = checker.errors.into_iter().flat_map(Error::into_diagnostics);
        return Err(Error::listing(kind, errors.filter(|it| it.code != FOLLOWS).collect()));
    }
    let mut checked = checker.finish()?;
    checked.tree.names = names;
    Ok(checked)
}

/// The code of an error that an earlier one has caused. It is not reported.
const FOLLOWS: &str = "follows";

struct Checker<'a> {
    tokens: &'a [Token],
    next: usize,
    names: &'a Interner,
    stage: ShaderStage,
    options: &'a Options,
    tree: Program,
    operations: Vec<(Operation, u32)>,
    interface: Interface,
    /// The tree knows each opaque type as a struct without members.
    opaque: FastMap<TypeId, Opaque>,
    /// The built-in type that each word spells, once that has been asked.
    type_names: FastMap<Symbol, Option<TypeId>>,
    /// What each name means, with the depth of its scope. The innermost is last.
    entities: FastMap<Symbol, Vec<(u32, Entity)>>,
    /// The names of the open scopes, in the order of their declarations.
    declared: Vec<Symbol>,
    scope: u32,
    function: Option<FunctionId>,
    /// What the current function or initializer refers to.
    uses: Vec<Use>,
    loops: u32,
    switches: u32,
    depth: usize,
    errors: Vec<Error>,
    /// The names in what has had an error. One of them may have been meant to be declared there.
    doubtful: FastSet<Symbol>,
}

#[derive(Clone)]
enum Entity {
    Variable(VariableId),
    /// A member of a block that has no instance name.
    Member(VariableId, u32),
    Type(TypeId),
    Functions(Vec<FunctionId>),
}

fn error(span: Span, message: impl Into<String>) -> Error {
    Error::invalid(message).at(span)
}

/// Tokens.
impl<'a> Checker<'a> {
    fn peek(&self, ahead: usize) -> Token {
        self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    fn text(&self, token: Token) -> &'a str {
        self.names.text(token.symbol)
    }

    /// The text of the next token if it is a word, or else nothing.
    fn word(&self) -> &'a str {
        if self.is(TokenKind::Identifier) { self.text(self.peek(0)) } else { "" }
    }

    fn is(&self, kind: TokenKind) -> bool {
        self.peek(0).kind == kind
    }

    fn advance(&mut self) -> Token {
        let token = self.peek(0);
        self.next += usize::from(token.kind != TokenKind::End);
        token
    }

    fn eat(&mut self, kind: TokenKind) -> bool {
        self.is(kind) && self.advance().kind == kind
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat(TokenKind::Identifier)
    }

    fn expect(&mut self, kind: TokenKind) -> Result<Token> {
        match kind {
            _ if self.is(kind) => Ok(self.advance()),
            TokenKind::Identifier => Err(self.expected("a name")),
            _ => Err(self.expected(&format!("'{}'", kind.spelling()))),
        }
    }

    fn expected(&self, what: &str) -> Error {
        let token = self.peek(0);
        match token.kind {
            TokenKind::End => error(
                self.since(self.next.saturating_sub(1)),
                format!("expected {what} before the end of the file"),
            ),
            _ => token.damage(self.names).unwrap_or_else(|| {
                error(token.span, format!("expected {what}, found '{}'", self.text(token)))
            }),
        }
    }

    /// From the token at `start` to the last that was read.
    fn since(&self, start: usize) -> Span {
        self.tokens[start].span.to(self.tokens[self.next.saturating_sub(1).max(start)].span)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth = NESTING.check(self.depth + 1).map_err(|it| it.at(self.peek(0).span))?;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    fn has_given_up(&self) -> bool {
        self.errors.len() >= ERRORS
            || self.errors.last().is_some_and(|it| it.kind() == ErrorKind::LimitExceeded)
    }

    /// After an error, notes it and skips to the end of the statement or declaration.
    fn recovering<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let start = self.next;
        let failure = match parse(self) {
            Ok(parsed) => return Some(parsed),
            Err(failure) => failure.at(self.peek(0).span),
        };
        if self.has_given_up() {
            return None;
        }
        self.errors.push(failure);
        let (failed_at, mut open) = (std::mem::replace(&mut self.next, start), 0_usize);
        while !self.is(TokenKind::End)
            && (self.next == start || open > 0 || !self.is(TokenKind::RightBrace))
        {
            let token = self.advance();
            self.doubtful.insert(token.symbol);
            match token.kind {
                TokenKind::LeftBrace | TokenKind::LeftParen => open += 1,
                TokenKind::RightBrace | TokenKind::RightParen => open = open.saturating_sub(1),
                _ => {}
            }
            // A block's instance name follows its brace.
            let goes_on = self.word() == "else"
                || token.kind == TokenKind::RightBrace
                    && (self.is(TokenKind::Semicolon)
                        || matches!(
                            self.peek(1).kind,
                            TokenKind::Semicolon | TokenKind::LeftBracket
                        ));
            if matches!(token.kind, TokenKind::Semicolon | TokenKind::RightBrace)
                && open == 0
                && self.next >= failed_at
                && !goes_on
            {
                break;
            }
        }
        None
    }
}

/// Scopes, and the tree.
impl Checker<'_> {
    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let start = self.declared.len();
        self.scope += 1;
        let result = parse(self);
        self.scope -= 1;
        for name in self.declared.drain(start..) {
            self.entities.get_mut(&name).and_then(Vec::pop);
        }
        result
    }

    fn entity(&self, name: Symbol) -> Option<&Entity> {
        self.entities.get(&name)?.last().map(|(_, entity)| entity)
    }

    fn declare(&mut self, name: Token, entity: Entity) -> Result<()> {
        let (text, meanings) = (self.text(name), self.entities.entry(name.symbol).or_default());
        if meanings.last().is_some_and(|(scope, _)| *scope == self.scope) {
            return Err(error(name.span, format!("'{text}' is already declared")));
        }
        meanings.push((self.scope, entity));
        self.declared.push(name.symbol);
        Ok(())
    }

    fn undeclared(&self, name: Token, what: &str) -> Error {
        let code = if self.doubtful.contains(&name.symbol) { FOLLOWS } else { "undeclared" };
        crate::Diagnostic::error(code, format!("there is no {what} '{}'", self.text(name)))
            .at(name.span)
            .into()
    }

    fn ty(&self, expr: ExprId) -> TypeId {
        self.tree[expr].ty
    }

    /// Adds a value. A scalar that is known becomes a constant.
    fn add(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        let expr = self.tree.add_expr(kind, ty, Category::Value, span);
        self.folded(expr)
    }

    fn folded(&mut self, expr: ExprId) -> ExprId {
        if let Some(number) = self.tree.constant(expr) {
            let node = &mut self.tree.exprs[expr];
            (node.kind, node.category) = (ExprKind::Constant(number), Category::Value);
        }
        expr
    }

    /// `places` has a bit for each argument that the operation takes as a place.
    fn operate(
        &mut self,
        operation: Operation,
        arguments: &[ExprId],
        places: u32,
        ty: TypeId,
        span: Span,
    ) -> ExprId {
        let id = u32::try_from(self.operations.len()).unwrap_or(u32::MAX);
        self.operations.push((operation, places));
        let arguments = self.tree.expr_lists.extend(arguments.iter().copied());
        self.tree.add_expr(
            ExprKind::Foreign { id, effects: operation.effects(), arguments },
            ty,
            Category::Value,
            span,
        )
    }
}
