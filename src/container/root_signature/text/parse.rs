//! The grammar: a list of elements, each with arguments in any order.

use std::collections::BTreeMap;
use std::ops::Range;

use super::error::{InText, TextResult, at};
use super::lex::{Token, Tokens};
use super::words::{APPEND, Element, Field, Keyword, UNBOUNDED};
use crate::container::root_signature::convert::require;
use crate::container::root_signature::place::Place;
use crate::container::root_signature::{
    BorderColor, ComparisonFunc, DescriptorRange, DescriptorTable, RootConstants, RootDescriptor,
    RootParameter, RootSignature, StaticSampler, Version,
};
use crate::info::ResourceClass;
use crate::support::limits;
use crate::{Error, Result};

/// Parses and validates text in which only spaces separate tokens. `locate` gives each error its
/// place in the caller's terms.
pub(super) fn compile(
    text: &str,
    version: Version,
    locate: impl Fn(InText) -> Error,
) -> Result<RootSignature> {
    let signature = RootSignature::new(version);
    let mut parser = Parser { tokens: Tokens::new(text), signature, spans: BTreeMap::new() };
    parser.elements().map_err(&locate)?;
    Error::all(parser.signature.placed_faults().into_iter().map(|fault| {
        let place = parser.spans.get(&fault.place).cloned().unwrap_or_default();
        locate(InText { place, error: fault.into() })
    }))?;
    Ok(parser.signature)
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    signature: RootSignature,
    spans: BTreeMap<Place, Range<usize>>,
}

fn repeated(token: Token<'_>, what: impl std::fmt::Display) -> InText {
    InText::new(token.bytes(), format!("{what} is given twice"), "remove one of them")
}

impl Parser<'_> {
    /// Notes that the text from `first` up to here is that of `place`.
    fn mark(&mut self, place: Place, first: Token<'_>) -> TextResult<()> {
        if self.spans.insert(place, first.start..self.tokens.position()).is_some() {
            return Err(repeated(first, first.text));
        }
        limits::ROOT_ENTRIES.check(self.spans.len()).map(drop).map_err(at(&first.bytes()))
    }

    /// The top level alone may be empty or end in a comma.
    fn elements(&mut self) -> TextResult<()> {
        while !self.tokens.accept("") {
            self.element()?;
            if !self.tokens.accept("") {
                self.tokens.expect(",")?;
            }
        }
        Ok(())
    }

    fn element(&mut self) -> TextResult<()> {
        let first = self.tokens.peek();
        let parameter = match self.tokens.keyword("a root-signature element")? {
            Element::RootFlags => {
                self.tokens.expect("(")?;
                self.signature.flags = self.tokens.flags()?;
                self.tokens.expect(")")?;
                return self.mark(Place::Flags, first);
            }
            Element::StaticSampler => {
                let sampler = self.sampler(first)?;
                self.mark(Place::Sampler(self.signature.static_samplers.len()), first)?;
                self.signature.static_samplers.push(sampler);
                return Ok(());
            }
            Element::RootConstants => self.constants(first)?.into(),
            Element::Cbv => {
                RootParameter::Cbv(self.descriptor(first, ResourceClass::ConstantBuffer)?)
            }
            Element::Srv => RootParameter::Srv(self.descriptor(first, ResourceClass::Srv)?),
            Element::Uav => RootParameter::Uav(self.descriptor(first, ResourceClass::Uav)?),
            Element::DescriptorTable => self.table()?.into(),
        };
        self.mark(Place::Parameter(self.signature.parameters.len()), first)?;
        self.signature.parameters.push(parameter);
        Ok(())
    }

    /// One or more items in parentheses.
    fn list(&mut self, mut item: impl FnMut(&mut Self) -> TextResult<()>) -> TextResult<()> {
        self.tokens.expect("(")?;
        loop {
            item(self)?;
            let separator = self.tokens.take();
            match separator.text {
                "," => {}
                ")" => return Ok(()),
                _ => return Err(separator.is_not("`,` or `)`")),
            }
        }
    }

    /// Reads a register and any of `fields`, whose values `value` takes. Returns the register.
    fn arguments(
        &mut self,
        owner: Token<'_>,
        class: ResourceClass,
        fields: &[Field],
        mut value: impl FnMut(&mut Tokens<'_>, Field) -> TextResult<()>,
    ) -> TextResult<u32> {
        let example = format!("a register such as {}0", class.register_letter());
        let version = self.signature.version;
        let mut register = None;
        let mut seen = Vec::new();
        self.list(|Self { tokens, .. }| {
            let token = tokens.take();
            if token.resembles_register() {
                return match register.replace(token.register(class)?) {
                    Some(_) => Err(repeated(token, "the register")),
                    None => Ok(()),
                };
            }
            let Some(field) = Field::spelled(token.text).filter(|field| fields.contains(field))
            else {
                let names: Vec<_> = fields.iter().map(Field::to_string).collect();
                let help = format!("here it takes {example}, and {}", names.join(", "));
                return Err(token.is_none_of(&format!("an argument of {}", owner.text), help));
            };
            if seen.contains(&field) {
                return Err(repeated(token, field));
            }
            seen.push(field);
            if field == Field::Flags {
                // Only samplers have a filter; their flags came a version later than the others.
                let since =
                    if fields.contains(&Field::Filter) { Version::V1_2 } else { Version::V1_1 };
                require(version, since, format_args!("flags on {}", owner.text))
                    .map_err(at(&token.bytes()))?;
            }
            tokens.expect("=")?;
            value(tokens, field)
        })?;
        register.ok_or_else(|| self.lacks(owner, "register", &example))
    }

    fn lacks(&self, owner: Token<'_>, what: &str, example: &str) -> InText {
        let message = format!("{} has no {what}", owner.text);
        InText::new(owner.start..self.tokens.position(), message, format!("add {example}"))
    }

    fn constants(&mut self, first: Token<'_>) -> TextResult<RootConstants> {
        let mut constants = RootConstants::new(0, 0);
        let mut count = None;
        let fields = [Field::ConstantCount, Field::Space, Field::Visibility];
        constants.register =
            self.arguments(first, ResourceClass::ConstantBuffer, &fields, |tokens, field| {
                match field {
                    Field::ConstantCount => count = Some(tokens.unsigned()?),
                    Field::Space => constants.space = tokens.unsigned()?,
                    _ => constants.visibility = tokens.keyword("a visibility")?,
                }
                Ok(())
            })?;
        constants.count = count.ok_or_else(|| self.lacks(first, "size", "num32BitConstants=N"))?;
        Ok(constants)
    }

    fn descriptor(&mut self, first: Token<'_>, class: ResourceClass) -> TextResult<RootDescriptor> {
        let mut view = RootDescriptor::new(0);
        let fields = [Field::Space, Field::Flags, Field::Visibility];
        view.register = self.arguments(first, class, &fields, |tokens, field| {
            match field {
                Field::Space => view.space = tokens.unsigned()?,
                Field::Flags => view.flags = tokens.flags()?,
                _ => view.visibility = tokens.keyword("a visibility")?,
            }
            Ok(())
        })?;
        Ok(view)
    }

    fn table(&mut self) -> TextResult<DescriptorTable> {
        let parameter = self.signature.parameters.len();
        let mut ranges = Vec::new();
        let mut visibility = None;
        self.list(|parser| {
            let first = parser.tokens.peek();
            if Field::spelled(first.text) == Some(Field::Visibility) {
                parser.tokens.take();
                parser.tokens.expect("=")?;
                return match visibility.replace(parser.tokens.keyword("a visibility")?) {
                    Some(_) => Err(repeated(first, Field::Visibility)),
                    None => Ok(()),
                };
            }
            let index = ranges.len();
            ranges.push(parser.range(first)?);
            parser.mark(Place::Range { parameter, index }, first)
        })?;
        Ok(DescriptorTable { ranges, visibility: visibility.unwrap_or_default() })
    }

    fn range(&mut self, first: Token<'_>) -> TextResult<DescriptorRange> {
        let class = self.tokens.keyword("a descriptor range or `visibility`")?;
        let mut range = DescriptorRange::new(class, 0);
        let fields = [Field::DescriptorCount, Field::Space, Field::Offset, Field::Flags];
        range.register = self.arguments(first, class, &fields, |tokens, field| {
            match field {
                Field::DescriptorCount => {
                    range.count = tokens.unsigned_or(UNBOUNDED, DescriptorRange::UNBOUNDED)?;
                }
                Field::Space => range.space = tokens.unsigned()?,
                Field::Offset => {
                    range.offset = tokens.unsigned_or(APPEND, DescriptorRange::APPEND)?
                }
                _ => range.flags = tokens.flags()?,
            }
            Ok(())
        })?;
        Ok(range)
    }

    fn sampler(&mut self, first: Token<'_>) -> TextResult<StaticSampler> {
        const FIELDS: [Field; 13] = [
            Field::Filter,
            Field::AddressU,
            Field::AddressV,
            Field::AddressW,
            Field::MipLodBias,
            Field::MaxAnisotropy,
            Field::ComparisonFunc,
            Field::BorderColor,
            Field::MinLod,
            Field::MaxLod,
            Field::Space,
            Field::Flags,
            Field::Visibility,
        ];
        let mut sampler = StaticSampler::new(0);
        sampler.register =
            self.arguments(first, ResourceClass::Sampler, &FIELDS, |tokens, field| {
                match field {
                    Field::Filter => sampler.filter = tokens.keyword("a filter")?,
                    Field::AddressU => sampler.address_u = tokens.keyword("an address mode")?,
                    Field::AddressV => sampler.address_v = tokens.keyword("an address mode")?,
                    Field::AddressW => sampler.address_w = tokens.keyword("an address mode")?,
                    Field::MipLodBias => sampler.mip_lod_bias = tokens.float()?,
                    Field::MaxAnisotropy => sampler.max_anisotropy = tokens.unsigned()?,
                    Field::ComparisonFunc => {
                        sampler.comparison_func =
                            tokens.keyword::<ComparisonFunc>("a test")?.into();
                    }
                    Field::BorderColor => {
                        sampler.border_color =
                            tokens.keyword::<BorderColor>("a border colour")?.into();
                    }
                    Field::MinLod => sampler.min_lod = tokens.float()?,
                    Field::MaxLod => sampler.max_lod = tokens.float()?,
                    Field::Space => sampler.space = tokens.unsigned()?,
                    Field::Flags => sampler.flags = tokens.flags()?,
                    _ => sampler.visibility = tokens.keyword("a visibility")?,
                }
                Ok(())
            })?;
        Ok(sampler)
    }
}
