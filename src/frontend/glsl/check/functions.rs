//! Functions and their parameters.

use super::qualifiers::{Qualifiers, Storage as Written};
use super::{Checker, Entity, error};
use crate::Result;
use crate::frontend::hlsl::tree::{
    Annotations, Function, FunctionId, Modifiers, Passing, Storage, VariableId,
};
use crate::frontend::hlsl::types::TypeId;
use crate::preprocess::{Token, TokenKind};

impl Checker<'_> {
    pub(super) fn function(&mut self, qualifiers: &Qualifiers, result: TypeId) -> Result<()> {
        let name = self.expect(TokenKind::Identifier)?;
        if self.is_unsized(result) || self.opaque_in(result).is_some() {
            return Err(error(
                name.span,
                format!("a function cannot return {}", self.display(result)),
            ));
        }
        self.expect(TokenKind::LeftParen)?;
        let mut parameters = Vec::new();
        if self.peek(1).kind == TokenKind::RightParen {
            self.eat_word("void");
        }
        while !self.eat(TokenKind::RightParen) {
            if !parameters.is_empty() {
                self.expect(TokenKind::Comma)?;
            }
            parameters.push(self.parameter()?);
        }
        self.attributes()?;
        let ids = Vec::from_iter(parameters.iter().map(|(id, _)| *id));
        let id = self.declare_function(name, result, &ids, qualifiers.modifiers())?;
        if self.eat(TokenKind::Semicolon) {
            return Ok(());
        }
        if self.scope > 0 || !self.is(TokenKind::LeftBrace) {
            return Err(self.expected(if self.scope > 0 { "';'" } else { "'{' or ';'" }));
        }
        if self.tree[id].body.is_some() {
            return Err(error(name.span, format!("'{}' is already defined", self.text(name))));
        }
        self.tree.functions[id].parameters = ids.into();
        let nodes = |this: &Self| this.tree.exprs.len() + this.tree.statements.len();
        let first_node = nodes(self);
        self.function = Some(id);
        let body = self.scoped(|this| {
            let named =
                parameters.iter().filter_map(|&(id, name)| Some((name?, Entity::Variable(id))));
            named.into_iter().try_for_each(|(name, entity)| this.declare(name, entity))?;
            this.braced_statements()
        });
        self.function = None;
        let size = u32::try_from(nodes(self) - first_node).unwrap_or(u32::MAX);
        let function = &mut self.tree.functions[id];
        (function.body, function.size, function.uses) =
            (Some(body?), size, std::mem::take(&mut self.uses));
        if self.text(name) == "main" {
            if !parameters.is_empty() || result != self.tree.types.void {
                return Err(error(name.span, "'main' takes no parameters, and returns nothing"));
            }
            self.interface.main = Some(id);
        }
        Ok(())
    }

    fn parameter(&mut self) -> Result<(VariableId, Option<Token>)> {
        let (qualifiers, first) = (self.qualifiers()?, self.peek(0));
        let base = self.type_specifier()?;
        let name = self.is(TokenKind::Identifier).then(|| self.advance());
        let ty = self.array_suffix(base)?;
        let passing = match qualifiers.storage {
            _ if self.is_unsized(ty) || base == self.tree.types.void => {
                return Err(error(
                    first.span,
                    format!("a parameter cannot have the type {}", self.display(ty)),
                ));
            }
            _ if self.opaque_in(ty).is_some() => Passing::Reference,
            Written::None | Written::In => Passing::In,
            Written::Out => Passing::Out,
            Written::InOut => Passing::InOut,
            _ => return Err(error(first.span, "a parameter cannot have this storage")),
        };
        let id = self.new_variable(
            name.unwrap_or(first),
            ty,
            Storage::Parameter(passing),
            qualifiers.modifiers(),
        );
        self.tree.variables[id].is_assigned = matches!(passing, Passing::Out | Passing::InOut);
        Ok((id, name))
    }

    /// Finds the function that a prototype has declared, or adds it. All are global.
    fn declare_function(
        &mut self,
        name: Token,
        result: TypeId,
        parameters: &[VariableId],
        modifiers: Modifiers,
    ) -> Result<FunctionId> {
        let tree = &self.tree;
        let pairs = |id: FunctionId| {
            tree[id].parameters.iter().zip(parameters).map(|(&old, &new)| (&tree[old], &tree[new]))
        };
        let meanings = self.entities.entry(name.symbol).or_default();
        if meanings.first().is_none_or(|(scope, _)| *scope > 0) {
            meanings.insert(0, (0, Entity::Functions(Vec::new())));
        }
        let Some((_, Entity::Functions(overloads))) = meanings.first_mut() else {
            return Err(error(name.span, format!("'{}' is already declared", self.text(name))));
        };
        crate::support::limits::vulkan::OVERLOADS
            .check(overloads.len())
            .map_err(|it| it.at(name.span))?;
        let is_same = |&id: &FunctionId| {
            tree[id].parameters.len() == parameters.len()
                && pairs(id).all(|(old, new)| old.ty == new.ty)
        };
        if let Some(id) = overloads.iter().copied().find(is_same) {
            return match tree[id].result == result
                && pairs(id).all(|(old, new)| old.storage == new.storage)
            {
                true => Ok(id),
                false => Err(error(name.span, "this differs from its earlier declaration")
                    .with_label(tree[id].span, "it is declared here")),
            };
        }
        let id = self.tree.functions.push(Function {
            name: name.symbol,
            qualifier: None,
            span: name.span,
            result,
            parameters: parameters.into(),
            this: None,
            modifiers: modifiers & Modifiers::PRECISE,
            annotations: Annotations::default(),
            attributes: Vec::new(),
            is_instance: false,
            template_arguments: Vec::new(),
            is_const: false,
            body: None,
            assigns_this: false,
            uses: Vec::new(),
            size: 0,
        });
        overloads.push(id);
        Ok(id)
    }
}
