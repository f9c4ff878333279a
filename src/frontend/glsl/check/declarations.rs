//! Declarations, variables and their initializers.

use super::qualifiers::{Qualifiers, Storage as Written};
use super::types::Opaque;
use super::{Checker, Entity, error};
use crate::Result;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::tree::{
    Annotations, ExprId, ExprKind, Modifiers, StatementId, StatementKind, Storage, Variable,
    VariableId,
};
use crate::frontend::hlsl::types::{Shape, Type, TypeId};
use crate::frontend::vulkan::{Specialized, specialized};
use crate::preprocess::{Token, TokenKind};

impl Checker<'_> {
    pub(super) fn global_declaration(&mut self) -> Result<()> {
        self.uses.clear();
        self.attributes()?;
        if self.eat(TokenKind::Semicolon) { Ok(()) } else { self.declaration().map(drop) }
    }

    /// Whether a statement is a declaration. A constructor starts with a type too.
    pub(super) fn starts_declaration(&mut self) -> Result<bool> {
        let start = self.next;
        if self.type_named(self.peek(0)).is_none() {
            let has_qualifiers =
                self.word() == "layout" || self.qualifiers().map(|_| self.next > start)?;
            self.next = start;
            let names_two = [0, 1].map(|ahead| self.peek(ahead).kind) == [TokenKind::Identifier; 2];
            return Ok(has_qualifiers || names_two || self.word() == "struct");
        }
        let (mut ahead, mut open) = (1, 0_usize);
        loop {
            match self.peek(ahead).kind {
                TokenKind::LeftBracket => open += 1,
                TokenKind::RightBracket => open = open.saturating_sub(1),
                TokenKind::End | TokenKind::Semicolon => return Ok(true),
                kind if open == 0 => return Ok(kind != TokenKind::LeftParen),
                _ => {}
            }
            ahead += 1;
        }
    }

    /// Any declaration, to its end. It returns the statements that declare local variables.
    pub(super) fn declaration(&mut self) -> Result<Vec<StatementId>> {
        let mut statements = Vec::new();
        if self.eat_word("precision") {
            self.qualifiers()?;
            self.type_specifier()?;
            return self.expect(TokenKind::Semicolon).map(|_| statements);
        }
        let start = self.next;
        let qualifiers = self.qualifiers()?;
        if self.next > start && self.type_named(self.peek(0)).is_none() && self.word() != "struct" {
            match (self.peek(0).kind, self.peek(1).kind) {
                (TokenKind::Semicolon, _) if self.scope == 0 => self.default_layout(&qualifiers)?,
                (TokenKind::Identifier, TokenKind::LeftBrace) if self.scope == 0 => {
                    self.block(&qualifiers)?
                }
                (TokenKind::Identifier, TokenKind::Semicolon | TokenKind::Comma) => {
                    self.requalify(&qualifiers)?
                }
                _ => self.type_specifier().map(drop)?,
            }
            return self.expect(TokenKind::Semicolon).map(|_| statements);
        }
        self.check_no_modes(&qualifiers)?;
        let base = self.type_specifier()?;
        if self.peek(1).kind == TokenKind::LeftParen {
            return self.function(&qualifiers, base).map(|()| statements);
        }
        while self.is(TokenKind::Identifier) {
            let name = self.advance();
            let ty = self.array_suffix(base)?;
            if let Some(local) = self.variable(name, ty, &qualifiers)? {
                statements.push(self.statement_of(StatementKind::Declare(local), name.span));
            }
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        self.expect(TokenKind::Semicolon).map(|_| statements)
    }

    /// `invariant gl_Position;` or `precise sum;`
    fn requalify(&mut self, qualifiers: &Qualifiers) -> Result<()> {
        loop {
            let name = self.expect(TokenKind::Identifier)?;
            match self.entity(name.symbol) {
                Some(&Entity::Variable(id)) if !self.interface.globals.contains_key(&id) => {
                    self.tree.variables[id].modifiers |=
                        qualifiers.modifiers() & Modifiers::PRECISE;
                }
                None if !self.text(name).starts_with("gl_") => {
                    return Err(self.undeclared(name, "variable"));
                }
                _ => self.keep_exact(qualifiers),
            }
            if !self.eat(TokenKind::Comma) {
                return Ok(());
            }
        }
    }

    pub(super) fn new_variable(
        &mut self,
        name: Token,
        ty: TypeId,
        storage: Storage,
        modifiers: Modifiers,
    ) -> VariableId {
        let id = self.tree.variables.push(Variable {
            name: name.symbol,
            qualifier: None,
            span: name.span,
            ty,
            signature_type: None,
            storage,
            modifiers,
            annotations: Annotations::default(),
            attributes: Vec::new(),
            initializer: None,
            uses: Vec::new(),
            is_assigned: false,
        });
        if !matches!(storage, Storage::Local | Storage::Parameter(_)) {
            self.tree.globals.push(id);
        }
        id
    }

    /// One declarator, with its initializer. It returns a variable that is local.
    fn variable(
        &mut self,
        name: Token,
        mut ty: TypeId,
        qualifiers: &Qualifiers,
    ) -> Result<Option<VariableId>> {
        let invalid = |message: &str| Err(error(name.span, message));
        match (qualifiers.storage, self.opaque_in(ty)) {
            _ if self.tree.types.innermost(ty) == self.tree.types.void => {
                return invalid("a variable cannot be void");
            }
            (Written::None, Some(Opaque::RayQuery)) if self.opaque.contains_key(&ty) => {
                let id = self.new_variable(name, ty, Storage::Uniform(None), Modifiers::empty());
                self.interface.ray_queries.push(id);
                return self.declare(name, Entity::Variable(id)).map(|()| None);
            }
            (Written::None, Some(_)) => {
                return invalid("a resource must be a uniform or a parameter");
            }
            (Written::None, None) => {}
            _ if self.scope > 0 => return invalid("a local variable cannot have this storage"),
            _ => return self.interface_variable(name, ty, qualifiers).map(|()| None),
        }
        let first_use = self.uses.len();
        let mut initializer =
            self.eat(TokenKind::Equal).then(|| self.initializer(ty)).transpose()?;
        ty = initializer.map_or(ty, |value| self.ty(value));
        match (initializer, qualifiers.constant_id) {
            _ if self.is_unsized(ty) => {
                return invalid("the array needs a length or an initializer");
            }
            (None, _) if qualifiers.is_const => return invalid("a constant needs an initializer"),
            (Some(default), Some(id)) => initializer = Some(self.specialize(name, id, default)?),
            (None, _) if self.tree.types.has_arrays(ty) => {
                let zero = self.integer(0, name.span);
                initializer = Some(self.add(ExprKind::Convert(zero), ty, name.span));
            }
            _ => {}
        }
        let storage = if self.scope == 0 { Storage::Static } else { Storage::Local };
        let id = self.new_variable(name, ty, storage, qualifiers.modifiers());
        self.tree.variables[id].initializer = initializer;
        if storage == Storage::Static {
            self.tree.variables[id].uses = self.uses.split_off(first_use);
        }
        self.declare(name, Entity::Variable(id)).map(|()| (storage == Storage::Local).then_some(id))
    }

    /// The value that the options give the specialization constant with this name or ID.
    pub(super) fn given_constant(&mut self, name: Option<&str>, id: u32) -> Option<f64> {
        self.interface.constants.push((name.map(String::from), id));
        let mut constants = self.options.constants.iter();
        constants
            .rfind(|(key, _)| name == Some(key) || key.parse() == Ok(id))
            .map(|(_, value)| *value)
    }

    fn specialize(&mut self, name: Token, id: u32, default: ExprId) -> Result<ExprId> {
        let ty = self.ty(default);
        let (Some(numeric), Some(_)) = (self.numeric(ty), self.tree.constant(default)) else {
            return Err(error(name.span, "a specialization constant must be a constant scalar"));
        };
        let Some(given) = self.given_constant(Some(self.text(name)), id) else {
            return Ok(default);
        };
        let number =
            match specialized(given, numeric.scalar.lowered()).map_err(|it| it.at(name.span))? {
                Specialized::Integer(number) => Number::Integer(number),
                Specialized::Float(number) => Number::Float(number),
            };
        Ok(self.add(
            ExprKind::Constant(number.converted(numeric.scalar, numeric.scalar).unwrap_or(number)),
            ty,
            name.span,
        ))
    }

    /// An expression or a list in braces. Where `ty` lacks a length, the result has one.
    fn initializer(&mut self, ty: TypeId) -> Result<ExprId> {
        let start = self.next;
        if !self.eat(TokenKind::LeftBrace) {
            let value = self.assignment()?;
            return self.implicit(value, self.sized_like(ty, self.ty(value)));
        }
        let mut parts = Vec::new();
        while parts.is_empty() || !self.is(TokenKind::RightBrace) {
            let part = self.part_type(ty, parts.len());
            let part = part.ok_or_else(|| {
                error(self.peek(0).span, format!("{} has no room for this", self.display(ty)))
            })?;
            parts.push(self.nested(|this| this.initializer(part))?);
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        self.expect(TokenKind::RightBrace)?;
        self.aggregate(ty, &parts, self.since(start))
    }

    /// `found`, if it is `ty` with its missing lengths filled in, or else `ty`.
    pub(super) fn sized_like(&self, ty: TypeId, found: TypeId) -> TypeId {
        let (mut wanted, mut part) = (ty, found);
        while let (Type::Array { element, length }, Type::Array { element: inner, length: given }) =
            (self.tree.types[wanted], self.tree.types[part])
        {
            if length != 0 && length != given {
                return ty;
            }
            (wanted, part) = (element, inner);
        }
        if wanted == part { found } else { ty }
    }

    /// The type of a member, an element, a column or a component.
    pub(super) fn part_type(&mut self, ty: TypeId, position: usize) -> Option<TypeId> {
        let (part, count) = match (self.tree.types[ty], self.numeric(ty)) {
            (Type::Array { element, length: 0 }, _) => return Some(element),
            (Type::Array { element, length }, _) => (element, length),
            (_, Some(numeric)) => match numeric.shape {
                Shape::Scalar => return None,
                Shape::Vector(length) => (self.tree.types.scalar(numeric.scalar), length),
                Shape::Matrix { rows, columns } => {
                    (self.tree.types.vector(numeric.scalar, columns), rows)
                }
            },
            _ => return self.tree.types.record(ty)?.slots.get(position).copied(),
        };
        (position < count as usize).then_some(part)
    }
}
