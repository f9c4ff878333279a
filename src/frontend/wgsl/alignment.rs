//! Corrects the layout of structs that hold a struct with an `@align`.
//!
//! In WGSL a struct is as aligned as its most aligned member. naga forgets the attribute once the
//! inner struct is laid out, and keeps no trace of it. So each attribute's argument is appended to
//! the source as a constant, for naga to evaluate, and the layouts are then computed again.

use std::fmt::Write as _;

use naga::proc::Layouter;
use naga::{Expression, Literal, Module, TypeInner};

use super::scan::{Token, tokens};
use crate::ir::FastMap;
use crate::{Error, Result};

/// Starts the names of the appended constants.
const PREFIX: &str = "dxpack_layout_";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Align,
    Size,
}

/// The `@align` and `@size` attributes of a source.
pub(super) struct Attributes<'a>(Vec<Attribute<'a>>);

struct Attribute<'a> {
    structure: &'a str,
    member: &'a str,
    kind: Kind,
    argument: &'a str,
}

impl<'a> Attributes<'a> {
    /// `None` if nothing has an `@align`.
    pub(super) fn of(text: &'a str) -> Option<Self> {
        if !text.contains("align") {
            return None;
        }
        let tokens = Vec::from_iter(tokens(text));
        let (mut all, mut structure, mut at) = (Vec::new(), "", 0);
        let mut pending = Vec::new();
        while let Some([first, second]) = tokens.get(at..at + 2) {
            match (first.text, second.text) {
                ("struct", name) => structure = name,
                ("@", name @ ("align" | "size")) => {
                    let (open, close) = (at + 2, at + 2 + closing(&tokens[at + 2..])?);
                    let kind = if name == "align" { Kind::Align } else { Kind::Size };
                    pending.push((kind, &text[tokens[open].at..=tokens[close].at]));
                    at = close;
                }
                (member, ":") => {
                    all.extend((pending.drain(..)).map(|(kind, argument)| Attribute {
                        structure,
                        member,
                        kind,
                        argument,
                    }))
                }
                _ => {}
            }
            at += 1;
        }
        all.iter().any(|attribute| attribute.kind == Kind::Align).then_some(Self(all))
    }

    pub(super) fn appended_to(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (index, attribute) in self.0.iter().enumerate() {
            let _ = write!(text, "\nconst {PREFIX}{index} = u32{};", attribute.argument);
        }
        text
    }

    /// `module` has been parsed from what [`appended_to`](Self::appended_to) returned.
    pub(super) fn apply(&self, module: &mut Module) -> Result<()> {
        let values: FastMap<_, _> = (module.constants.iter())
            .filter_map(|(_, constant)| {
                let index: usize = constant.name.as_ref()?.strip_prefix(PREFIX)?.parse().ok()?;
                let Attribute { structure, member, kind, .. } = *self.0.get(index)?;
                match module.global_expressions[constant.init] {
                    Expression::Literal(Literal::U32(value)) => {
                        Some(((structure, member, kind), u64::from(value)))
                    }
                    _ => None,
                }
            })
            .collect();
        let mut natural = Layouter::default();
        natural.update(module.to_ctx()).map_err(|error| Error::invalid(error.to_string()))?;
        let narrow = |bytes: u64| {
            u32::try_from(bytes).map_err(|_| Error::invalid("a type is larger than 4 GiB"))
        };
        // The size and the alignment of each type. A type follows its parts in naga's arena.
        let mut layouts: Vec<(u64, u64)> = Vec::new();
        for handle in Vec::from_iter(module.types.iter().map(|(handle, _)| handle)) {
            let mut ty = module.types[handle].clone();
            let (mut size, mut alignment) =
                (u64::from(natural[handle].size), u64::from(natural[handle].alignment * 1));
            match &mut ty.inner {
                TypeInner::Array { base, stride, .. } => {
                    let (element, length) =
                        (layouts[base.index()], size / u64::from(*stride).max(1));
                    *stride = narrow(element.0.next_multiple_of(element.1))?;
                    (size, alignment) = (length * u64::from(*stride), element.1);
                }
                TypeInner::Struct { members, span } => {
                    let structure = ty.name.as_deref().unwrap_or_default();
                    size = 0;
                    for member in members {
                        let name = member.name.as_deref().unwrap_or_default();
                        let given = |kind| values.get(&(structure, name, kind)).copied();
                        let own = layouts[member.ty.index()];
                        let own_alignment = given(Kind::Align).unwrap_or(own.1).max(own.1);
                        member.offset = narrow(size.next_multiple_of(own_alignment))?;
                        size = u64::from(member.offset) + given(Kind::Size).unwrap_or(0).max(own.0);
                        alignment = alignment.max(own_alignment);
                    }
                    size = size.next_multiple_of(alignment);
                    *span = narrow(size)?;
                }
                _ => {}
            }
            // naga's own structs, such as a ray's, have layouts of their own.
            let is_declared = module.types.get_span(handle).is_defined();
            let is_struct = matches!(ty.inner, TypeInner::Struct { .. });
            if is_struct && !is_declared {
                size = natural[handle].size.into();
            } else if module.types.get(&ty).is_none() {
                module.types.replace(handle, ty);
            }
            layouts.push((size, alignment));
        }
        Ok(())
    }
}

/// The index of the parenthesis that closes the first token.
fn closing(tokens: &[Token<'_>]) -> Option<usize> {
    let mut depth = 0_usize;
    tokens.iter().position(|token| {
        match token.text {
            "(" => depth += 1,
            ")" => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    })
}
