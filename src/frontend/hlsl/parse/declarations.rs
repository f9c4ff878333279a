//! Declarations, in a file, a struct or a function.

use smallvec::SmallVec;

use super::names::Class;
use super::{Parsed, Parser, is_name};
use crate::frontend::hlsl::HlslVersion;
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::{
    Attribute, Buffer, Declaration, Declarator, Function, Parameter, ParameterKind, Path, Segment,
    SpecifierId, Template, TemplateParameter, TypeName, Variables,
};
use crate::preprocess::TokenKind::*;
use crate::support::arena::List;

/// What a declaration lies in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Namespace,
    Record,
    Function,
}

impl Parser<'_> {
    pub(super) fn file(&mut self) -> Vec<Declaration> {
        let mut all = self.declarations(Context::Namespace);
        while !self.at(End) {
            let _ = self.expected::<()>("a declaration");
            self.advance();
            all.append(&mut self.declarations(Context::Namespace));
        }
        all
    }

    /// How many tokens the leading declarations take that are whole and have no error. The last
    /// one is left out, since it might go on.
    pub(super) fn whole_declarations(&mut self) -> usize {
        let mut length = 0;
        while self
            .attributes()
            .and_then(|it| self.declaration(it, Context::Namespace, false))
            .is_ok()
            && self.errors == 0
            && !self.at(End)
        {
            length = self.position;
        }
        length
    }

    fn declarations(&mut self, context: Context) -> Vec<Declaration> {
        let mut all = Vec::new();
        while !self.at(End) && !self.at(RightBrace) {
            self.member_start = self.names.mark();
            match self.attributes().and_then(|it| self.declaration(it, context, false)) {
                Ok(declaration) => all.extend(declaration),
                Err(_) => self.recover(),
            }
        }
        all
    }

    /// Declarations between braces, in a scope of their own.
    pub(super) fn members(&mut self, context: Context) -> Parsed<Vec<Declaration>> {
        self.scoped(|this| this.braced_declarations(context))
    }

    fn braced_declarations(&mut self, context: Context) -> Parsed<Vec<Declaration>> {
        self.nested(|this| {
            this.expect(LeftBrace)?;
            let members = this.bracketed(false, |this| {
                let (first, members) = (this.postponed.len(), this.declarations(context));
                this.postponed_bodies(first);
                Ok(members)
            })?;
            this.expect(RightBrace).map(|_| members)
        })
    }

    /// `None` for what declares nothing.
    pub(super) fn declaration(
        &mut self,
        attributes: List<Attribute>,
        context: Context,
        is_template: bool,
    ) -> Parsed<Option<Declaration>> {
        use kw::{TECHNIQUE, TECHNIQUE_10, TECHNIQUE_11, TECHNIQUE_CAPITAL};
        let is_outside = context == Context::Namespace;
        let declaration = match self.word().filter(|_| self.pending.is_none()) {
            None if self.pending.is_none() && self.eat(Semicolon) => return Ok(None),
            Some(TECHNIQUE | TECHNIQUE_10 | TECHNIQUE_11 | TECHNIQUE_CAPITAL) => {
                while !self.at(LeftBrace) && !self.at(End) {
                    self.advance();
                }
                self.skip_effect("technique", LeftBrace, RightBrace);
                return Ok(None);
            }
            Some(kw::TEMPLATE) if context != Context::Function => {
                return self.nested(|this| this.template(attributes, context));
            }
            Some(kw::NAMESPACE) if is_outside => {
                self.advance();
                let name = self.at_name().then(|| self.name()).transpose()?;
                Declaration::Namespace { name, members: self.members(context)? }
            }
            Some(kw::CBUFFER | kw::TBUFFER) if is_outside => self.buffer()?,
            Some(kw::USING) => self.using(is_template)?,
            Some(kw::STATIC_ASSERT) => self.static_assert()?,
            _ => self.typed_declaration(attributes, context, is_template)?,
        };
        Ok(Some(declaration))
    }

    fn buffer(&mut self) -> Parsed<Declaration> {
        let is_texture_buffer = self.advance().symbol == kw::TBUFFER;
        let (name, annotations) = (self.name()?, self.annotations(Context::Namespace)?);
        if self.at(Less) {
            self.skip_effect("annotation", Less, Greater);
        }
        let members = self.braced_declarations(Context::Namespace)?;
        Ok(Declaration::Buffer(Box::new(Buffer { name, is_texture_buffer, annotations, members })))
    }

    fn using(&mut self, is_template: bool) -> Parsed<Declaration> {
        self.advance();
        let declaration = if self.eat_word(kw::NAMESPACE) {
            Declaration::UsingNamespace(self.path()?)
        } else if matches!(self.peek(1).kind, Equal | LeftBracket) {
            let (name, _) = (self.name()?, self.attributes()?);
            self.expect(Equal)?;
            let ty = self.type_name()?;
            self.names
                .declare(name.name, if is_template { Class::TYPE_TEMPLATE } else { Class::TYPE });
            Declaration::Alias { name, ty }
        } else {
            self.eat_word(kw::TYPENAME);
            Declaration::Using(self.path()?)
        };
        self.expect(Semicolon).map(|_| declaration)
    }

    fn static_assert(&mut self) -> Parsed<Declaration> {
        self.advance();
        self.expect(LeftParen)?;
        let condition = self.conditional()?;
        let message = self.eat(Comma).then(|| self.conditional()).transpose()?;
        self.expect(RightParen)?;
        self.expect(Semicolon).map(|_| Declaration::StaticAssert { condition, message })
    }

    fn template(
        &mut self,
        attributes: List<Attribute>,
        context: Context,
    ) -> Parsed<Option<Declaration>> {
        let span = self.advance().span;
        if self.options.version < HlslVersion::V2021 {
            return self.fail(span, "templates need HLSL 2021 or later");
        }
        // An explicit instantiation adds nothing to a shader.
        if !self.eat(Less) {
            return self.declaration(attributes, context, false).map(|_| None);
        }
        // The parameters go out of scope, and the template's own name is then known from `ever`.
        let (parameters, declaration) = self.scoped(|this| {
            let parameters = this.template_parameters()?;
            let attributes = if attributes.is_empty() { this.attributes()? } else { attributes };
            Ok((parameters, this.declaration(attributes, context, true)?))
        })?;
        let Some(declaration) = declaration else {
            return self.fail(span, "this template declares nothing");
        };
        if let Declaration::Function(function) = &declaration {
            self.names.declare_function(function.name.last.name, Class::TEMPLATE);
        }
        Ok(Some(Declaration::Template(Box::new(Template { span, parameters, declaration }))))
    }

    /// What follows the `<`.
    fn template_parameters(&mut self) -> Parsed<Vec<TemplateParameter>> {
        let mut parameters = Vec::new();
        while !self.eat_closing_angle() {
            if !parameters.is_empty() {
                self.expect(Comma)?;
            }
            parameters.push(self.template_parameter()?);
        }
        Ok(parameters)
    }

    fn template_parameter(&mut self) -> Parsed<TemplateParameter> {
        let is_template = self.eat_word(kw::TEMPLATE);
        if is_template {
            self.expect(Less)?;
            self.nested(|this| this.scoped(Self::template_parameters))?;
        }
        let ends = |kind| matches!(kind, Comma | Greater | Equal);
        let is_type = matches!(self.word(), Some(kw::TYPENAME | kw::CLASS))
            && (ends(self.peek(1).kind) || ends(self.peek(2).kind));
        let (kind, class) = match (is_type, is_template) {
            (true, true) => (ParameterKind::Template, Class::TYPE_TEMPLATE),
            (true, false) => (ParameterKind::Type, Class::TYPE),
            (false, true) => return self.expected("'class'"),
            (false, false) => (ParameterKind::Value(self.specifier(false)?), Class::VALUE),
        };
        if is_type {
            self.advance();
        }
        let name = self.name_if_any();
        let default = self.eat(Equal).then(|| self.template_argument()).transpose()?;
        self.names.declare_here(name.name, class);
        Ok(TemplateParameter { name, kind, default })
    }

    fn name_if_any(&mut self) -> Segment {
        let Segment { name, span, .. } = Path::plain(kw::EMPTY, self.token.span).last;
        Segment {
            name: if self.at_name() { self.advance().symbol } else { name },
            span,
            arguments: None,
        }
    }

    /// How many pairs of parentheses come next with only a name in them, as in `float (min)(…)`.
    pub(super) fn parentheses_around_name(&self) -> usize {
        let pairs = (0..).take_while(|&ahead| self.peek(ahead).kind == LeftParen).count();
        let is_closed = (1..=pairs).all(|ahead| self.peek(pairs + ahead).kind == RightParen);
        if is_closed && is_name(self.peek(pairs)) { pairs } else { 0 }
    }

    fn declared_name(&mut self) -> Parsed<Path> {
        let pairs = self.parentheses_around_name();
        (0..pairs).try_for_each(|_| self.expect(LeftParen).map(drop))?;
        let name = self.path()?;
        (0..pairs).try_for_each(|_| self.expect(RightParen).map(drop)).map(|()| name)
    }

    /// Variables or a function.
    fn typed_declaration(
        &mut self,
        attributes: List<Attribute>,
        context: Context,
        is_template: bool,
    ) -> Parsed<Declaration> {
        let specifier = self.specifier(is_template)?;
        let is_typedef = self.syntax[specifier].qualifiers.is_typedef;
        let mut declarators = SmallVec::<[_; 1]>::new();
        while !(declarators.is_empty() && self.at(Semicolon)) {
            let name = match self.token.kind {
                Colon if context == Context::Record => Path::plain(kw::EMPTY, self.token.span),
                _ => self.declared_name()?,
            };
            if self.at(LeftParen) && declarators.is_empty() {
                let class = if is_template { Class::TEMPLATE } else { Class::empty() };
                self.names.declare_function(name.last.name, class);
                // An operator is called without its name.
                let named = self.position.checked_sub(1).filter(|&at| {
                    self.tokens.get(at).is_some_and(|token| token.symbol == name.last.name)
                });
                let index = named.and_then(|position| self.functions.open(position));
                let function =
                    self.scoped(|this| this.function(attributes, specifier, name, context));
                index.into_iter().for_each(|index| self.functions.close(index, self.position));
                return Ok(Declaration::Function(Box::new(function?)));
            }
            let class = match (is_typedef, is_template && !name.is_qualified()) {
                (true, _) => Class::TYPE,
                (_, true) => Class::TEMPLATE,
                _ => Class::VALUE,
            };
            match context {
                Context::Function => self.names.declare_here(name.last.name, class),
                _ => self.names.declare(name.last.name, class),
            }
            let declarator = self.declarator(name, context)?;
            declarator.initializer.into_iter().for_each(|value| self.check_initializer(value));
            declarators.push(declarator);
            if !self.eat(Comma) {
                break;
            }
        }
        self.expect(Semicolon)?;
        let declarators = self.syntax.declarators.extend(declarators);
        Ok(Declaration::Variables(Variables { attributes, specifier, declarators }))
    }

    pub(super) fn declarator(&mut self, name: Path, context: Context) -> Parsed<Declarator> {
        // `dimensions` stops at `[[`.
        let (dimensions, _) = (self.dimensions()?, self.attributes()?);
        let mut annotations = self.annotations(context)?;
        let mut bit_width = None;
        if context == Context::Record && self.eat(Colon) {
            bit_width = Some(self.conditional()?);
            annotations = self.annotations(context)?;
        } else if context == Context::Record && name.last.name == kw::EMPTY {
            return self.fail(name.last.span, "the field needs a name");
        }
        if self.at(Less) {
            self.skip_effect("annotation", Less, Greater);
        }
        let mut initializer = None;
        if self.eat(Equal) && !self.eat_word(kw::SAMPLER_STATE) {
            initializer = Some(self.initializer()?);
        } else if self.at(LeftBrace) {
            self.skip_effect("state block", LeftBrace, RightBrace);
        }
        Ok(Declarator { name, dimensions, annotations, bit_width, initializer })
    }

    fn function(
        &mut self,
        attributes: List<Attribute>,
        specifier: SpecifierId,
        name: Path,
        context: Context,
    ) -> Parsed<Function> {
        self.advance();
        if self.word() == Some(kw::VOID) && self.peek(1).kind == RightParen {
            self.advance();
        }
        let mut parameters = SmallVec::<[_; 8]>::new();
        while !self.eat(RightParen) {
            if !parameters.is_empty() && !self.eat(Comma) {
                return self.expected("',' or ')'");
            }
            let (attributes, specifier) = (self.attributes()?, self.specifier(false)?);
            let name = match self.parentheses_around_name() {
                0 => self.name_if_any(),
                _ => self.declared_name()?.last,
            };
            self.names.declare_here(name.name, Class::VALUE);
            let declarator =
                self.declarator(Path::plain(name.name, name.span), Context::Function)?;
            parameters.push(Parameter { attributes, specifier, declarator });
        }
        let parameters = self.syntax.parameters.extend(parameters.drain(..));
        let result = TypeName { specifier, dimensions: self.dimensions()? };
        let (is_const, annotations) = (self.eat_word(kw::CONST), self.annotations(context)?);
        if self.at(Less) {
            self.skip_effect("annotation", Less, Greater);
        }
        let body = match self.token.kind {
            LeftBrace if context == Context::Record => Some(self.postpone_body()),
            LeftBrace => Some(self.statement()?),
            _ => self.expect(Semicolon).map(|_| None)?,
        };
        Ok(Function { attributes, result, name, parameters, is_const, annotations, body })
    }
}
