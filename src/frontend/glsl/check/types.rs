//! The names of types, and type specifiers.

use spirv::{Dim, ImageFormat};

use super::qualifiers::Qualifiers;
use super::{Checker, Entity, error};
use crate::Result;
use crate::frontend::hlsl::tree::{Annotations, Modifiers};
use crate::frontend::hlsl::types::{Field, Numeric, Record, Scalar, Shape, Type, TypeId};
use crate::frontend::vulkan::shader::Image;
use crate::frontend::vulkan::unsupported;
use crate::info::ScalarType;
use crate::preprocess::{Token, TokenKind};
use crate::support::limits::data::DEPTH;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opaque {
    /// `sampler2D` and the like.
    Sampled {
        image: Image,
        is_shadow: bool,
    },
    /// `texture2D`, `image2D` or `subpassInput`.
    Image(Image),
    Sampler,
    AccelerationStructure,
    RayQuery,
}

/// A member of a struct or a block.
pub(super) struct Member {
    pub(super) name: Token,
    pub(super) ty: TypeId,
    pub(super) qualifiers: Qualifiers,
}

/// Each scalar's name, and the prefix of its vectors and matrices.
const SCALARS: [(&str, &str, Scalar); 14] = [
    ("bool", "b", Scalar::Bool),
    ("int", "i", Scalar::I32),
    ("uint", "u", Scalar::U32),
    ("float", "", Scalar::F32),
    ("double", "d", Scalar::F64),
    ("int16_t", "i16", Scalar::I16),
    ("uint16_t", "u16", Scalar::U16),
    ("float16_t", "f16", Scalar::F16),
    ("int64_t", "i64", Scalar::I64),
    ("uint64_t", "u64", Scalar::U64),
    ("int32_t", "i32", Scalar::I32),
    ("uint32_t", "u32", Scalar::U32),
    ("float32_t", "f32", Scalar::F32),
    ("float64_t", "f64", Scalar::F64),
];

pub(super) fn numeric_named(name: &str) -> Option<(Scalar, Shape)> {
    let size = |digit: u8| matches!(digit, b'2'..=b'4').then(|| u32::from(digit - b'0'));
    SCALARS.iter().find_map(|&(own, prefix, scalar)| {
        let shape = match name.strip_prefix(prefix).unwrap_or_default().as_bytes() {
            _ if name == own => Shape::Scalar,
            &[b'v', b'e', b'c', length] => Shape::Vector(size(length)?),
            // The tree holds a matrix transposed.
            &[b'm', b'a', b't', columns, b'x', rows] | &[b'm', b'a', b't', columns @ rows]
                if scalar.is_float() =>
            {
                Shape::Matrix { rows: size(columns)?, columns: size(rows)? }
            }
            _ => return None,
        };
        Some((scalar, shape))
    })
}

fn opaque_named(name: &str) -> Option<Opaque> {
    match name {
        "sampler" | "samplerShadow" => return Some(Opaque::Sampler),
        "accelerationStructureEXT" => return Some(Opaque::AccelerationStructure),
        "rayQueryEXT" => return Some(Opaque::RayQuery),
        _ => {}
    }
    let scalars = [("", ScalarType::F32), ("i", ScalarType::I32), ("u", ScalarType::U32)];
    let (scalar, family, rest) = scalars.into_iter().find_map(|(prefix, scalar)| {
        let families = ["sampler", "texture", "image", "subpassInput"].into_iter();
        families.into_iter().find_map(|family| {
            Some((scalar, family, name.strip_prefix(prefix)?.strip_prefix(family)?))
        })
    })?;
    let dims = [
        ("1D", Dim::Dim1D),
        ("2D", Dim::Dim2D),
        ("3D", Dim::Dim3D),
        ("Cube", Dim::DimCube),
        ("Buffer", Dim::DimBuffer),
    ];
    let (dim, mut rest) = match family {
        "subpassInput" => (Dim::DimSubpassData, rest),
        _ => dims
            .into_iter()
            .find_map(|(spelling, dim)| Some((dim, rest.strip_prefix(spelling)?)))?,
    };
    let mut has = |suffix| rest.strip_prefix(suffix).map(|after| rest = after).is_some();
    let (is_multisampled, is_array, is_shadow) = (has("MS"), has("Array"), has("Shadow"));
    let is_valid = rest.is_empty()
        && (!is_multisampled || matches!(dim, Dim::Dim2D | Dim::DimSubpassData))
        && (!is_array && !is_shadow || matches!(dim, Dim::Dim1D | Dim::Dim2D | Dim::DimCube))
        && (!is_shadow || family == "sampler" && scalar.is_float() && !is_multisampled);
    let image = Image {
        dim,
        is_array,
        is_multisampled,
        is_storage: family == "image",
        scalar,
        format: ImageFormat::Unknown,
    };
    is_valid.then_some(if family == "sampler" {
        Opaque::Sampled { image, is_shadow }
    } else {
        Opaque::Image(image)
    })
}

impl Checker<'_> {
    /// The type that a token names, if it names one.
    pub(super) fn type_named(&mut self, token: Token) -> Option<TypeId> {
        match self.entity(token.symbol) {
            _ if token.kind != TokenKind::Identifier => return None,
            Some(Entity::Type(ty)) => return Some(*ty),
            Some(_) => return None,
            None => {}
        }
        if let Some(&known) = self.type_names.get(&token.symbol) {
            return known;
        }
        let name = self.text(token);
        let ty = match (numeric_named(name), opaque_named(name)) {
            _ if name == "void" => Some(self.tree.types.void),
            (Some((scalar, shape)), _) => {
                if scalar.bits() == 16 {
                    self.interface.needs.require_16_bit_types(token.span);
                }
                Some(self.tree.types.shaped(scalar, shape))
            }
            // The two spellings of a sampler are one type.
            (_, Some(opaque)) => self.opaque_type(opaque).or_else(|| {
                let record =
                    self.tree.types.records.push(Record { name: name.into(), ..Record::default() });
                let ty = self.tree.types.complete(record, self.names);
                self.opaque.insert(ty, opaque);
                Some(ty)
            }),
            _ => None,
        };
        self.type_names.insert(token.symbol, ty);
        ty
    }

    /// A scalar, vector or matrix that the language's tables spell.
    pub(super) fn spelled(&mut self, name: &str) -> TypeId {
        numeric_named(name)
            .map_or(self.tree.types.void, |(scalar, shape)| self.tree.types.shaped(scalar, shape))
    }

    pub(super) fn numeric(&self, ty: TypeId) -> Option<Numeric> {
        self.tree.types.numeric(ty)
    }

    /// The tree's type for it, once the source has named it.
    pub(super) fn opaque_type(&self, wanted: Opaque) -> Option<TypeId> {
        self.opaque.iter().find(|(_, opaque)| **opaque == wanted).map(|(&ty, _)| ty)
    }

    /// What an opaque type is, or an array of one.
    pub(super) fn opaque_in(&self, ty: TypeId) -> Option<Opaque> {
        self.opaque.get(&self.tree.types.innermost(ty)).copied()
    }

    /// GLSL's spelling, in quotes.
    pub(super) fn display(&self, mut ty: TypeId) -> String {
        let (types, innermost) = (&self.tree.types, self.tree.types.innermost(ty));
        let spelling = self.numeric(innermost).and_then(|numeric| {
            let &(name, prefix, _) = SCALARS.iter().find(|it| it.2 == numeric.scalar)?;
            Some(match numeric.shape {
                Shape::Scalar => name.into(),
                Shape::Vector(length) => format!("{prefix}vec{length}"),
                Shape::Matrix { rows, columns } if rows == columns => format!("{prefix}mat{rows}"),
                Shape::Matrix { rows, columns } => format!("{prefix}mat{rows}x{columns}"),
            })
        });
        let mut text = spelling.unwrap_or_else(|| types.display(innermost).to_string());
        while let Type::Array { element, length } = types[ty] {
            text += &if length == 0 { "[]".into() } else { format!("[{length}]") };
            ty = element;
        }
        format!("'{text}'")
    }

    /// A type's name or a struct's definition, with any lengths after it.
    pub(super) fn type_specifier(&mut self) -> Result<TypeId> {
        let token = self.peek(0);
        let ty = match self.type_named(token) {
            Some(ty) => self.expect(TokenKind::Identifier).map(|_| ty)?,
            None if self.eat_word("struct") => self.nested(Self::structure)?,
            None if ["int8_t", "uint8_t", "i8vec", "u8vec"]
                .iter()
                .any(|it| self.word().starts_with(it)) =>
            {
                return Err(unsupported("an integer of 8 bits").at(token.span));
            }
            None if token.kind == TokenKind::Identifier => {
                return Err(self.undeclared(token, "type"));
            }
            None => return Err(self.expected("a type")),
        };
        self.array_suffix(ty)
    }

    fn structure(&mut self) -> Result<TypeId> {
        let name = self.is(TokenKind::Identifier).then(|| self.advance());
        let members = self.members()?;
        if let Some(member) = members.iter().find(|member| self.is_unsized(member.ty)) {
            return Err(error(member.name.span, "an array in a struct needs a length"));
        }
        let ty = self.record(name.map_or("", |name| self.text(name)), &members)?;
        name.map_or(Ok(()), |name| self.declare(name, Entity::Type(ty))).map(|()| ty)
    }

    /// `{ members }`
    pub(super) fn members(&mut self) -> Result<Vec<Member>> {
        self.expect(TokenKind::LeftBrace)?;
        let (mut members, mut names) = (Vec::new(), crate::support::FastSet::default());
        while members.is_empty() || !self.eat(TokenKind::RightBrace) {
            let qualifiers = self.qualifiers()?;
            let base = self.type_specifier()?;
            loop {
                let name = self.expect(TokenKind::Identifier)?;
                if self.opaque_in(base).is_some() || base == self.tree.types.void {
                    return Err(error(
                        name.span,
                        format!("a member cannot have the type {}", self.display(base)),
                    ));
                }
                if !names.insert(name.symbol) {
                    return Err(error(
                        name.span,
                        format!("'{}' is already a member", self.text(name)),
                    ));
                }
                members.push(Member {
                    name,
                    ty: self.array_suffix(base)?,
                    qualifiers: qualifiers.clone(),
                });
                if !self.eat(TokenKind::Comma) {
                    break;
                }
            }
            self.expect(TokenKind::Semicolon)?;
        }
        Ok(members)
    }

    pub(super) fn record(&mut self, name: &str, members: &[Member]) -> Result<TypeId> {
        let fields = (0..).zip(members).map(|(slot, member)| Field {
            name: member.name.symbol,
            span: member.name.span,
            ty: member.ty,
            slot,
            bits: None,
            modifiers: member.qualifiers.modifiers() & Modifiers::PRECISE,
            annotations: Annotations::default(),
        });
        let slots = members.iter().map(|member| member.ty).collect();
        let record =
            Record { name: name.into(), fields: fields.collect(), slots, ..Record::default() };
        let record = self.tree.types.records.push(record);
        let ty = self.tree.types.complete(record, self.names);
        DEPTH.check(self.tree.types.depth(ty)).map(|_| ty)
    }

    /// `[2][3]` after a type or a name. The first length is the outermost.
    pub(super) fn array_suffix(&mut self, element: TypeId) -> Result<TypeId> {
        let mut lengths = Vec::new();
        while self.eat(TokenKind::LeftBracket) {
            let span = self.peek(0).span;
            lengths.push(match self.is(TokenKind::RightBracket) {
                true => 0,
                false => Some(self.unsigned_constant()?)
                    .filter(|&length| length > 0)
                    .ok_or_else(|| error(span, "an array's length must be positive"))?,
            });
            DEPTH.check(self.tree.types.depth(element) as usize + lengths.len())?;
            self.expect(TokenKind::RightBracket)?;
        }
        Ok(lengths
            .into_iter()
            .rfold(element, |element, length| self.tree.types.array(element, length)))
    }

    /// Whether any of an array's lengths is missing.
    pub(super) fn is_unsized(&self, mut ty: TypeId) -> bool {
        while let Type::Array { element, length } = self.tree.types[ty] {
            if length == 0 {
                return true;
            }
            ty = element;
        }
        false
    }
}
