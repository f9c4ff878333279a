//! Types, and the statements that define structs.

use super::Parser;
use super::lexer::Kind;
use crate::Result;
use crate::ir::{List, Text, Type, TypeId};
use crate::support::limits::text::NESTING;
use crate::support::limits::{TYPE_MEMBERS, TYPES};

/// Nearly every type that is written is one of these, so their handles are kept at hand.
pub(super) const COMMON: [(&str, Type); 6] = [
    ("i32", Type::Integer(32)),
    ("float", Type::Float),
    ("void", Type::Void),
    ("i8", Type::Integer(8)),
    ("i1", Type::Integer(1)),
    ("half", Type::Half),
];

const WIDEST_INTEGER: u32 = (1 << 23) - 1;
const LAST_ADDRESS_SPACE: u32 = (1 << 24) - 1;

impl Parser<'_> {
    /// Gives `%name` its handle. It is opaque until [`Self::define_struct`].
    pub(super) fn declare_struct(&mut self) -> Result<()> {
        let (name, token) = self.defined_name()?;
        if self.word() != "type" {
            let help = "an instruction belongs between the braces of a function";
            return Err(self.expected("`type`").with_help(help));
        }
        self.check(TYPES, self.module.types.len() + 1)?;
        let stored = self.module.add_text(name.stored());
        let id = self.module.add(Type::Opaque { name: stored });
        self.structs.insert(name, id).map_or(Ok(()), |_| Err(self.redefined(token)))
    }

    pub(super) fn define_struct(&mut self) -> Result<()> {
        let id = self.named_struct()?;
        self.expect('=')?;
        self.expect_word("type")?;
        if !self.eat_word("opaque") {
            let Type::Opaque { name } = self.module[id] else { return Ok(()) };
            self.module[id] = self.struct_body(Some(name))?;
        }
        // So that code which edits the module finds this type, and does not make it again.
        self.module.first_equal_type(self.module[id], id);
        Ok(())
    }

    fn named_struct(&mut self) -> Result<TypeId> {
        let token = self.advance();
        let id = self.structs.get(&token.name(self.text)).copied();
        id.ok_or_else(|| self.undefined("the type", token))
    }

    /// Any type, `void` and the types of functions included.
    pub(super) fn any_type(&mut self) -> Result<TypeId> {
        let start = self.token.start;
        let mut ty = match self.token.kind {
            Kind::Word => self.word_type()?,
            Kind::Local => self.named_struct()?,
            Kind::Mark('{' | '<' | '[') => self.nested(Self::aggregate_type)?,
            _ => return Err(self.expected("a type")),
        };
        for suffixes in 1.. {
            let derived = match self.token.kind {
                Kind::Mark('(') => self.nested(|parser| parser.function_type(ty))?,
                Kind::Mark('*') => self.pointer_type(start, ty)?,
                Kind::Word if self.spelling() == "addrspace" => self.pointer_type(start, ty)?,
                _ => break,
            };
            self.check(NESTING, self.depth + suffixes)?;
            ty = self.intern_type(derived)?;
        }
        Ok(ty)
    }

    /// The type of something that can be computed and stored.
    pub(super) fn value_type(&mut self) -> Result<TypeId> {
        let (start, ty) = (self.token.start, self.any_type()?);
        match self.module[ty] {
            Type::Void | Type::Label | Type::Metadata | Type::Function { .. } => {
                Err(self.unsuitable(start, "the type of a value", ty))
            }
            _ => Ok(ty),
        }
    }

    pub(super) fn parameter_type(&mut self) -> Result<TypeId> {
        if self.word() == "metadata" { self.word_type() } else { self.value_type() }
    }

    #[inline]
    pub(super) fn intern_type(&mut self, ty: Type) -> Result<TypeId> {
        match COMMON.iter().position(|&(_, common)| common == ty) {
            Some(at) => Ok(self.common_type(at)),
            None => {
                self.check(TYPES, self.module.types.len()).map(|()| self.module.intern_type(ty))
            }
        }
    }

    #[inline]
    fn common_type(&mut self, at: usize) -> TypeId {
        *self.common_types[at].get_or_insert_with(|| self.module.intern_type(COMMON[at].1))
    }

    #[inline(always)]
    fn word_type(&mut self) -> Result<TypeId> {
        let word = self.spelling();
        let Some(at) = COMMON.iter().position(|&(common, _)| common == word) else {
            return self.rarer_word_type();
        };
        self.advance();
        Ok(self.common_type(at))
    }

    fn rarer_word_type(&mut self) -> Result<TypeId> {
        let ty = match self.spelling() {
            "double" => Type::Double,
            "label" => Type::Label,
            "metadata" => Type::Metadata,
            "fp128" | "x86_fp80" | "ppc_fp128" | "x86_mmx" => return Err(self.not_in_dxil()),
            word => match word.strip_prefix('i').map(str::parse) {
                Some(Ok(width @ 1..=WIDEST_INTEGER)) => Type::Integer(width),
                _ => return Err(self.expected("a type")),
            },
        };
        self.advance();
        self.intern_type(ty)
    }

    fn aggregate_type(&mut self) -> Result<TypeId> {
        let ty = if self.eat('[') {
            let length = self.number("the length of an array")?;
            Type::Array { length, element: self.element_type(']')? }
        } else if self.is_at('<') && self.second().kind != Kind::Mark('{') {
            let start = self.advance().start;
            let length: std::num::NonZeroU32 = self.number("the length of a vector")?;
            let element = self.element_type('>')?;
            if self.module.member_count(element).is_some() || self.module[element].is_named() {
                return Err(self.unsuitable(start, "a vector of scalars", element));
            }
            Type::Vector { length: length.get(), element }
        } else {
            self.struct_body(None)?
        };
        self.intern_type(ty)
    }

    fn element_type(&mut self, close: char) -> Result<TypeId> {
        self.expect_word("x")?;
        let element = self.value_type()?;
        self.expect(close).map(|()| element)
    }

    fn struct_body(&mut self, name: Option<Text>) -> Result<Type> {
        let packed = self.eat('<');
        self.expect('{')?;
        let fields = self.list('}', Self::value_type)?;
        if packed {
            self.expect('>')?;
        }
        Ok(Type::Struct { name, packed, fields: self.type_list(fields)? })
    }

    pub(super) fn type_list(&mut self, types: Vec<TypeId>) -> Result<List<TypeId>> {
        self.check(TYPE_MEMBERS, self.module.type_ids.len() + types.len())?;
        Ok(self.module.add_list(types))
    }

    fn pointer_type(&mut self, start: usize, pointee: TypeId) -> Result<Type> {
        let address_space = self.address_space()?;
        self.expect('*')?;
        if let Type::Void | Type::Label | Type::Metadata = self.module[pointee] {
            let message = format!("nothing can point to {}", self.quoted_type(pointee));
            return Err(self.error(self.since(start), message).with_help("use `i8*`"));
        }
        Ok(Type::Pointer { pointee, address_space })
    }

    /// `addrspace(N)`, or nothing for 0.
    pub(super) fn address_space(&mut self) -> Result<u32> {
        if !self.eat_word("addrspace") {
            return Ok(0);
        }
        self.expect('(')?;
        let (start, number) = (self.token.start, self.number("an address space")?);
        if number > LAST_ADDRESS_SPACE {
            return Err(self.error(self.since(start), "an address space has at most 24 bits"));
        }
        self.expect(')').map(|()| number)
    }

    fn function_type(&mut self, result: TypeId) -> Result<Type> {
        let (parameters, variadic) = self.parameters(Self::parameter_type)?;
        Ok(Type::Function { result, parameters: self.type_list(parameters)?, variadic })
    }

    /// A list in parentheses, and whether it ends in `...`.
    pub(super) fn parameters(
        &mut self,
        mut parameter: impl FnMut(&mut Self) -> Result<TypeId>,
    ) -> Result<(Vec<TypeId>, bool)> {
        self.expect('(')?;
        let parameters = self.list(')', |parser| match parser.eat_word("...") {
            true if parser.is_at(')') => Ok(None),
            true => Err(parser.expected("`)`")),
            false => parameter(parser).map(Some),
        })?;
        let variadic = parameters.last() == Some(&None);
        Ok((parameters.into_iter().flatten().collect(), variadic))
    }
}
