//! Specifiers: modifiers, the names of types, and the definitions of structs and enums.

use std::sync::Arc;

use super::declarations::Context;
use super::names::Class;
use super::{Parsed, Parser};
use crate::frontend::hlsl::HlslVersion;
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::{
    BaseType, Dimensions, Enum, Path, Qualifiers, Record, Specifier, SpecifierId, TypeName,
};
use crate::frontend::hlsl::tree::Modifiers;
use crate::frontend::hlsl::types::{Coherence, Norm};
use crate::info::MatrixOrder;
use crate::preprocess::TokenKind;
use crate::support::arena::List;
use crate::support::symbol::Symbol;

#[derive(Clone, Copy)]
enum Qualifier {
    Modifier(Modifiers),
    Typedef,
    Unsigned,
    Order(MatrixOrder),
    Norm(Norm),
    Coherence(Coherence),
}

fn qualifier(word: Symbol) -> Option<Qualifier> {
    Some(Qualifier::Modifier(match word {
        kw::TYPEDEF => return Some(Qualifier::Typedef),
        kw::UNSIGNED => return Some(Qualifier::Unsigned),
        kw::ROW_MAJOR => return Some(Qualifier::Order(MatrixOrder::RowMajor)),
        kw::COLUMN_MAJOR => return Some(Qualifier::Order(MatrixOrder::ColumnMajor)),
        kw::SNORM => return Some(Qualifier::Norm(Norm::Signed)),
        kw::UNORM => return Some(Qualifier::Norm(Norm::Unsigned)),
        kw::GLOBALLYCOHERENT => return Some(Qualifier::Coherence(Coherence::Global)),
        kw::REORDERCOHERENT => return Some(Qualifier::Coherence(Coherence::Reorder)),
        kw::CONST => Modifiers::CONST,
        kw::STATIC => Modifiers::STATIC,
        kw::EXTERN => Modifiers::EXTERN,
        kw::UNIFORM => Modifiers::UNIFORM,
        kw::GROUPSHARED => Modifiers::GROUP_SHARED,
        kw::SHARED => Modifiers::SHARED,
        kw::VOLATILE => Modifiers::VOLATILE,
        kw::PRECISE => Modifiers::PRECISE,
        kw::INLINE => Modifiers::INLINE,
        kw::EXPORT => Modifiers::EXPORT,
        kw::IN => Modifiers::IN,
        kw::OUT => Modifiers::OUT,
        kw::INOUT => Modifiers::IN | Modifiers::OUT,
        kw::LINEAR => Modifiers::LINEAR,
        kw::CENTROID => Modifiers::CENTROID,
        kw::NOINTERPOLATION => Modifiers::NO_INTERPOLATION,
        kw::NOPERSPECTIVE => Modifiers::NO_PERSPECTIVE,
        kw::SAMPLE => Modifiers::SAMPLE,
        kw::CENTER => Modifiers::CENTER,
        kw::POINT => Modifiers::POINT,
        kw::LINE => Modifiers::LINE,
        kw::TRIANGLE => Modifiers::TRIANGLE,
        kw::LINEADJ => Modifiers::LINE_ADJACENCY,
        kw::TRIANGLEADJ => Modifiers::TRIANGLE_ADJACENCY,
        kw::VERTICES => Modifiers::VERTICES,
        kw::PRIMITIVES => Modifiers::PRIMITIVES,
        kw::INDICES => Modifiers::INDICES,
        kw::PAYLOAD => Modifiers::PAYLOAD,
        _ => return None,
    }))
}

impl Parser<'_> {
    /// A word such as `sample` is a modifier only if another word follows it.
    fn peek_qualifier(&self) -> Option<Qualifier> {
        let is_modifier =
            |&word: &Symbol| kw::is_keyword(word) || self.peek(1).kind == TokenKind::Identifier;
        self.word().filter(is_modifier).and_then(qualifier)
    }

    /// Whether a keyword comes next that only a specifier can start with.
    pub(super) fn at_specifier_keyword(&self) -> bool {
        use kw::{AUTO, CLASS, ENUM, INTERFACE, STRUCT, TYPENAME};
        matches!(self.word(), Some(STRUCT | CLASS | INTERFACE | ENUM | TYPENAME | AUTO))
            || self.peek_qualifier().is_some()
    }

    fn qualifiers(&mut self, all: &mut Qualifiers) -> Parsed<()> {
        while let Some(qualifier) = self.peek_qualifier() {
            let span = self.advance().span;
            let conflicts = match qualifier {
                Qualifier::Modifier(modifiers) => {
                    let primitives = (all.modifiers | modifiers) & Modifiers::INPUT_PRIMITIVE;
                    let repeats =
                        all.modifiers.intersects(modifiers & (Modifiers::IN | Modifiers::OUT));
                    all.modifiers |= modifiers;
                    repeats || primitives.bits().count_ones() > 1
                }
                Qualifier::Typedef => std::mem::replace(&mut all.is_typedef, true),
                Qualifier::Unsigned => std::mem::replace(&mut all.is_unsigned, true),
                Qualifier::Order(order) => all.order.replace(order).is_some_and(|it| it != order),
                Qualifier::Norm(norm) => all.norm.replace(norm).is_some_and(|it| it != norm),
                Qualifier::Coherence(coherence) => {
                    if all.coherence != Coherence::Global {
                        all.coherence = coherence;
                    }
                    false
                }
            };
            if conflicts {
                return self.fail(span, "this modifier conflicts with an earlier one");
            }
        }
        Ok(())
    }

    /// `is_template` says that a struct which it names is one.
    pub(super) fn specifier(&mut self, is_template: bool) -> Parsed<SpecifierId> {
        let mut qualifiers = Qualifiers::default();
        if self.pending.is_none() {
            self.qualifiers(&mut qualifiers)?;
        }
        let span = self.pending.map_or(self.token.span, |path| path.last.span);
        let has_typename = self.pending.is_none() && self.word() == Some(kw::TYPENAME);
        let base = match (self.pending.take(), self.word()) {
            (Some(path), _) => BaseType::Named(path),
            (_, Some(kw::STRUCT | kw::CLASS | kw::INTERFACE)) => {
                BaseType::Record(Arc::new(self.nested(|this| this.record(is_template))?))
            }
            (_, Some(kw::ENUM)) => BaseType::Enum(Arc::new(self.nested(Self::enumeration)?)),
            (_, Some(kw::AUTO)) => {
                self.advance();
                BaseType::Auto
            }

            (_, word)
                if qualifiers.is_unsigned
                    && !word.is_some_and(|word| self.class(word, false).contains(Class::TYPE)) =>
            {
                BaseType::Named(Path::plain(kw::INT, span))
            }
            _ if self.eat_word(kw::TYPENAME) || self.at_path() => BaseType::Named(self.path()?),
            _ => return self.expected("a type"),
        };
        self.qualifiers(&mut qualifiers)?;
        if has_typename || !escapes_pack_matrix(&base) {
            let last = (self.passed + self.position).saturating_sub(1);
            qualifiers.default_order = self.pragmas.order_at(last);
        }
        Ok(self.syntax.specifiers.push(Specifier { base, span, qualifiers }))
    }

    pub(super) fn type_name(&mut self) -> Parsed<TypeName> {
        Ok(TypeName { specifier: self.specifier(false)?, dimensions: self.dimensions()? })
    }

    /// A type, if one comes next and no constructor's arguments follow it.
    pub(super) fn type_name_if_any(&mut self) -> Parsed<Option<TypeName>> {
        let is_constructor = self.word() == Some(kw::UNSIGNED)
            && (1..=2).any(|ahead| self.peek(ahead).kind == TokenKind::LeftParen)
            && self.peek(1).kind != TokenKind::RightParen;
        if self.at_specifier_keyword() {
            return (!is_constructor).then(|| self.type_name()).transpose();
        }
        if !self.at_path() {
            return Ok(None);
        }
        let path = self.path()?;
        self.pending = Some(path);
        use TokenKind::{Comma, Greater, GreaterEqual, Identifier, LeftBracket, RightParen, Shr};
        let can_end = match self.token.kind {
            RightParen | LeftBracket | Identifier | Comma => true,
            Greater | Shr | GreaterEqual => self.is_in_angles,
            _ => false,
        };
        // The checker decides what a name is that may be a value, or a template without its arguments.
        let is_unsure = self.is_in_angles
            && !self.at(LeftBracket)
            && !self.at(Identifier)
            && (self.can_be_value(&path) || self.is_bare_template(&path));
        (can_end && !is_unsure && self.is_type(&path)).then(|| self.type_name()).transpose()
    }

    pub(super) fn dimensions(&mut self) -> Parsed<Dimensions> {
        let mut lengths = Vec::new();
        while self.at(TokenKind::LeftBracket) && self.peek(1).kind != TokenKind::LeftBracket {
            self.advance();
            let is_empty = self.at(TokenKind::RightBracket);
            lengths.push((!is_empty).then(|| self.bracketed(false, Self::expression)).transpose()?);
            self.expect(TokenKind::RightBracket)?;
        }
        Ok(if lengths.is_empty() { List::EMPTY } else { self.syntax.dimensions.extend(lengths) })
    }

    fn record(&mut self, is_template: bool) -> Parsed<Record> {
        let keyword = self.advance();
        let attributes = self.attributes()?;
        let name = self.at_path().then(|| self.path()).transpose()?;
        if let Some(name) = name {
            let was_template = self.class(name.last.name, false).contains(Class::TEMPLATE)
                && name.last.arguments.is_some();
            let class =
                if is_template || was_template { Class::TYPE_TEMPLATE } else { Class::TYPE };
            self.names.declare(name.last.name, class);
        }
        let mut bases = Vec::new();
        while self.eat(if bases.is_empty() { TokenKind::Colon } else { TokenKind::Comma }) {
            bases.push(self.path()?);
        }
        let has_body = self.at(TokenKind::LeftBrace) || name.is_none() || !bases.is_empty();
        let members = has_body.then(|| self.members(Context::Record)).transpose()?;
        let span = name.map_or(keyword.span, |name| name.last.span);
        Ok(Record { name, span, keyword: keyword.symbol, attributes, bases, members })
    }

    fn enumeration(&mut self) -> Parsed<Enum> {
        let span = self.advance().span;
        if self.options.version < HlslVersion::V2017 {
            return self.fail(span, "enums need HLSL 2017 or later");
        }
        let is_scoped = self.eat_word(kw::CLASS) || self.eat_word(kw::STRUCT);
        let name = self.at_path().then(|| self.path()).transpose()?;
        name.into_iter().for_each(|name| self.names.declare(name.last.name, Class::TYPE));
        let underlying = self.eat(TokenKind::Colon).then(|| self.specifier(false)).transpose()?;
        let mut enumerators = self.eat(TokenKind::LeftBrace).then(Vec::new);
        while let Some(enumerators) =
            enumerators.as_mut().filter(|_| !self.eat(TokenKind::RightBrace))
        {
            let name = self.name()?;
            if !is_scoped {
                self.names.declare(name.name, Class::VALUE);
            }
            enumerators
                .push((name, self.eat(TokenKind::Equal).then(|| self.conditional()).transpose()?));
            if !self.at(TokenKind::RightBrace) {
                self.expect(TokenKind::Comma)?;
            }
        }
        Ok(Enum {
            name,
            span: name.map_or(span, |name| name.last.span),
            is_scoped,
            underlying,
            enumerators,
        })
    }
}

/// DXC resolves `__decltype` and a qualified name before it would apply the pragma.
fn escapes_pack_matrix(base: &BaseType) -> bool {
    let BaseType::Named(path) = base else { return false };
    path.last.name == kw::DECLTYPE || path.is_qualified() && path.last.arguments.is_none()
}
