//! Which names are types and templates, and the paths that they make up.

use smallvec::SmallVec;

use super::{Parsed, Parser};
use crate::frontend::hlsl::intrinsics;
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::{Literal, Path, Segment, TemplateArgument};
use crate::frontend::hlsl::types::{ObjectKind, TemplateForm, numeric_named};
use crate::preprocess::TokenKind;
use crate::support::arena::{Id, List};
use crate::support::symbol::Symbol;

/// The tokens that are searched for the `>` of what may be template arguments.
const LOOKAHEAD: usize = 64;

bitflags::bitflags! {
    /// What a name stands for. A function is none of these.
    #[derive(Clone, Copy, Default)]
    pub(super) struct Class: u8 {
        const TYPE = 1;
        const TEMPLATE = 2;
        const VALUE = 4;
        const TYPE_TEMPLATE = Self::TYPE.bits() | Self::TEMPLATE.bits();
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// What its innermost declaration in an open scope makes it.
    current: Option<Class>,
    /// All that it has been outside functions. This serves members of namespaces and structs.
    ever: Class,
    has_been_function: bool,
    built_in: Option<Class>,
    /// What it stands for, if it is a number that has been read.
    literal: Option<Id<Literal>>,
}

#[derive(Clone, Default)]
pub(super) struct Names {
    /// By symbol.
    entries: Vec<Entry>,
    /// What each declaration in an open scope has hidden.
    hidden: Vec<(Symbol, Option<Class>)>,
}

impl Names {
    fn entry(&mut self, name: Symbol) -> &mut Entry {
        if self.entries.len() <= name.index() {
            self.entries.resize((name.index() + 1).next_multiple_of(256), Entry::default());
        }
        &mut self.entries[name.index()]
    }

    pub(super) fn literal(&mut self, number: Symbol) -> &mut Option<Id<Literal>> {
        &mut self.entry(number).literal
    }

    pub(super) fn declare(&mut self, name: Symbol, class: Class) {
        self.entry(name).ever |= class;
        self.declare_here(name, class);
    }

    /// For a name that no path can reach from outside its scope.
    pub(super) fn declare_here(&mut self, name: Symbol, class: Class) {
        let hidden = self.entry(name).current.replace(class);
        self.hidden.push((name, hidden));
    }

    pub(super) fn mark(&self) -> usize {
        self.hidden.len()
    }

    pub(super) fn declared_since(&self, mark: usize) -> Vec<(Symbol, Class)> {
        let names = self.hidden.iter().skip(mark).map(|&(name, _)| name);
        names.filter_map(|name| Some((name, self.entries[name.index()].current?))).collect()
    }

    /// An overload does not hide a template of its name.
    pub(super) fn declare_function(&mut self, name: Symbol, class: Class) {
        self.entry(name).has_been_function = true;
        let ever = self.entry(name).ever;
        let is_template = ever.contains(Class::TEMPLATE) && !ever.contains(Class::TYPE);
        self.declare(name, if is_template { Class::TEMPLATE } else { class });
    }
}

impl Parser<'_> {
    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.names.hidden.len();
        let result = parse(self);
        for (name, hidden) in self.names.hidden.drain(start..).rev() {
            self.names.entries[name.index()].current = hidden;
        }
        result
    }

    pub(super) fn class(&mut self, name: Symbol, is_qualified: bool) -> Class {
        let entry = self.names.entry(name);
        match entry.current {
            _ if is_qualified && name == kw::HIT_OBJECT || name == kw::DECLTYPE => Class::TYPE,
            _ if is_qualified => entry.ever,
            Some(class) => class,
            None => {
                entry.ever
                    | *entry.built_in.get_or_insert_with(|| built_in(self.interner.text(name)))
            }
        }
    }

    pub(super) fn is_type(&mut self, path: &Path) -> bool {
        self.class(path.last.name, !path.qualifiers.is_empty()).contains(Class::TYPE)
    }

    /// Whether it is a type here, and nothing else anywhere.
    pub(super) fn is_only_type(&mut self, path: &Path) -> bool {
        let Entry { current, ever, has_been_function, .. } = *self.names.entry(path.last.name);
        self.is_type(path)
            && !has_been_function
            && !ever.contains(Class::VALUE)
            && (current.is_some() || ever.is_empty() || path.is_qualified())
    }

    /// Whether a member of some struct or namespace is a value of this name, and may be the one meant.
    pub(super) fn can_be_value(&mut self, path: &Path) -> bool {
        let Entry { current, ever, .. } = *self.names.entry(path.last.name);
        ever.contains(Class::VALUE)
            && path.last.arguments.is_none()
            && (path.is_qualified()
                || current.is_none() && built_in(self.interner.text(path.last.name)).is_empty())
    }

    pub(super) fn is_bare_template(&mut self, path: &Path) -> bool {
        path.last.arguments.is_none()
            && self.class(path.last.name, path.is_qualified()).contains(Class::TEMPLATE)
    }

    pub(super) fn at_path(&self) -> bool {
        self.at_name() || self.at(TokenKind::ColonColon) || self.word() == Some(kw::DECLTYPE)
    }

    pub(super) fn path(&mut self) -> Parsed<Path> {
        self.path_after(false)
    }

    /// What follows a `.`, where the type of the object decides what is a template.
    pub(super) fn member_path(&mut self) -> Parsed<Path> {
        self.path_after(true)
    }

    /// Whether a name comes next that is a whole path.
    #[inline]
    pub(super) fn at_plain_name(&self) -> bool {
        self.at_name() && !matches!(self.peek(1).kind, TokenKind::Less | TokenKind::ColonColon)
    }

    #[inline]
    fn path_after(&mut self, is_member: bool) -> Parsed<Path> {
        if self.at_plain_name() {
            let name = self.advance();
            return Ok(Path::plain(name.symbol, name.span));
        }
        self.long_path(is_member)
    }

    fn long_path(&mut self, is_member: bool) -> Parsed<Path> {
        let is_global = self.eat(TokenKind::ColonColon);
        let mut qualifiers = Vec::new();
        loop {
            let is_marked = (is_member || !qualifiers.is_empty()) && self.eat_word(kw::TEMPLATE);
            let mut last = match self.word() {
                Some(kw::OPERATOR) => self.operator_name()?,
                Some(kw::DECLTYPE) if qualifiers.is_empty() => self.decltype()?,
                _ => self.name()?,
            };
            let is_template = self.at(TokenKind::Less)
                && (is_marked
                    || match is_member {
                        true => self.is_member_template(last.name),
                        false if is_global && qualifiers.is_empty() => {
                            self.is_global_template(last.name)
                        }
                        false => self.is_template(last.name, !qualifiers.is_empty()),
                    });
            if is_template {
                last.arguments = Some(self.template_arguments()?);
            }
            if !self.eat(TokenKind::ColonColon) {
                let qualifiers = self.syntax.segments.extend(qualifiers);
                return Ok(Path { is_global, qualifiers, last });
            }
            qualifiers.push(last);
        }
    }

    /// Whether `<` starts arguments: the name may be a template's, and a call or `::` follows them.
    fn is_member_template(&mut self, name: Symbol) -> bool {
        let is_built_in = matches!(self.interner.text(name), "Load" | "Store" | "GetAttributes");
        let class = self.class(name, true);
        (is_built_in || class.contains(Class::TEMPLATE))
            && self
                .after_arguments(class)
                .is_some_and(|next| matches!(next, TokenKind::LeftParen | TokenKind::ColonColon))
    }

    /// Whether `<` starts arguments. Where a value has the template's name too, what follows decides.
    fn is_template(&mut self, name: Symbol, is_qualified: bool) -> bool {
        let ever = self.names.entry(name).ever;
        self.class(name, is_qualified).contains(Class::TEMPLATE)
            && (!ever.contains(Class::VALUE)
                || self.after_arguments(ever).is_some_and(|next| next != TokenKind::Number))
    }

    /// Whether `<` starts arguments after `::name`, which may be built in.
    fn is_global_template(&mut self, name: Symbol) -> bool {
        self.is_template(name, true) || built_in(self.interner.text(name)).contains(Class::TEMPLATE)
    }

    /// The token after the `>` that matches this `<`, unless it reads as a comparison. Arguments
    /// that are too long to search count as those of a call.
    fn after_arguments(&self, class: Class) -> Option<TokenKind> {
        use TokenKind::*;
        let (mut angles, mut brackets, mut has_logic) = (0, 0u32, false);
        for ahead in 0..LOOKAHEAD {
            match self.peek(ahead).kind {
                LeftParen | LeftBracket => brackets += 1,
                RightParen | RightBracket => brackets = brackets.checked_sub(1)?,
                Semicolon | LeftBrace | RightBrace => return None,
                _ if brackets > 0 => {}
                AmpAmp | PipePipe | Question => has_logic |= angles == 1,
                Less => angles += 1,
                Greater => angles -= 1,
                Shr => angles -= 2,
                _ => {}
            }
            if angles <= 0 {
                let is_comparison = has_logic && class.contains(Class::VALUE);
                return Some(self.peek(ahead + 1).kind)
                    .filter(|&next| next == ColonColon || !is_comparison);
            }
        }
        Some(LeftParen)
    }

    fn decltype(&mut self) -> Parsed<Segment> {
        let (span, value) = (self.advance().span, self.parenthesized()?);
        let arguments = self.syntax.template_arguments.extend([TemplateArgument::Value(value)]);
        Ok(Segment { name: kw::DECLTYPE, span, arguments: Some(arguments) })
    }

    fn operator_name(&mut self) -> Parsed<Segment> {
        let span = self.advance().span;
        if self.at(TokenKind::Identifier) {
            return self.fail(span, "conversion operators are not allowed in HLSL");
        }
        let name = match self.advance().kind {
            TokenKind::LeftParen => {
                self.expect(TokenKind::RightParen).map(|_| kw::CALL_OPERATOR)?
            }
            TokenKind::LeftBracket => {
                self.expect(TokenKind::RightBracket).map(|_| kw::INDEX_OPERATOR)?
            }
            kind => self.interner.intern(&format!("operator{}", kind.spelling())),
        };
        Ok(Segment { name, span, arguments: None })
    }

    pub(super) fn template_arguments(&mut self) -> Parsed<List<TemplateArgument>> {
        self.advance();
        let mut arguments = SmallVec::<[_; 4]>::new();
        while !self.eat_closing_angle() {
            if !arguments.is_empty() && !self.eat(TokenKind::Comma) {
                return self.expected("',' or '>'");
            }
            arguments.push(self.template_argument()?);
        }
        Ok(self.syntax.template_arguments.extend(arguments))
    }

    pub(super) fn template_argument(&mut self) -> Parsed<TemplateArgument> {
        self.nested(|this| {
            this.bracketed(true, |this| match this.type_name_if_any()? {
                Some(ty) => Ok(TemplateArgument::Type(ty)),
                None => this.conditional().map(TemplateArgument::Value),
            })
        })
    }

    /// Takes a `>`, which may be the first half of a longer token.
    pub(super) fn eat_closing_angle(&mut self) -> bool {
        self.token.kind = match self.token.kind {
            TokenKind::Shr => TokenKind::Greater,
            TokenKind::GreaterEqual => TokenKind::Equal,
            _ => return self.eat(TokenKind::Greater),
        };
        true
    }
}

fn built_in(name: &str) -> Class {
    match ObjectKind::named(name) {
        Some(kind) if kind.template_form() == TemplateForm::None => Class::TYPE,
        Some(_) => Class::TYPE_TEMPLATE,
        None if matches!(name, "vector" | "matrix") => Class::TYPE_TEMPLATE,
        None if matches!(name, "void" | "string")
            || numeric_named(name).is_some()
            || intrinsics::is_built_in_type_name(name) =>
        {
            Class::TYPE
        }
        None => Class::empty(),
    }
}
