//! Reads metadata operands as the things that DXIL expects there, or says what is wrong.

use crate::code::Coded;
use crate::ir::{ConstantKind, FunctionId, MetadataId, Module, Type, Value};
use crate::limits::Budget;
use crate::wire::narrow;
use crate::{Error, Result};

/// A metadata operand, which may be null. Reading is paid for, since nodes can be shared.
#[derive(Clone, Copy)]
pub(crate) struct Operand<'m> {
    pub(crate) module: &'m Module,
    budget: &'m Budget,
    id: Option<MetadataId>,
}

#[cold]
fn not(what: &str, expected: &str) -> Error {
    Error::malformed(format!("{what} is not {expected}"))
}

impl<'m> Operand<'m> {
    /// The nodes of named metadata, or none if it is absent.
    pub(crate) fn named(
        module: &'m Module,
        budget: &'m Budget,
        name: &str,
    ) -> impl ExactSizeIterator<Item = Self> + use<'m> {
        let nodes = module.named_metadata(name).unwrap_or_default();
        nodes.iter().map(move |&id| Self { module, budget, id })
    }

    /// Decodes the first node of named metadata, if there is one.
    pub(crate) fn decode_named<T>(
        module: &'m Module,
        budget: &'m Budget,
        name: &str,
        decode: impl FnOnce(Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let node = Self::named(module, budget, name).next();
        node.map(decode).transpose().map_err(|error| error.within(name))
    }

    fn operands(self, what: &str) -> Result<&'m [Option<MetadataId>]> {
        let Some(id) = self.id else { return Ok(&[]) };
        let operands = self.module.metadata_tuple(id).ok_or_else(|| not(what, "a tuple"))?;
        self.budget.spend(32 + 8 * operands.len()).map(|()| operands)
    }

    /// The operands of a tuple. Null is an empty one.
    pub(crate) fn items(self, what: &str) -> Result<impl ExactSizeIterator<Item = Self> + use<'m>> {
        Ok(self.operands(what)?.iter().map(move |&id| Self { id, ..self }))
    }

    pub(crate) fn each<T>(self, what: &str, decode: impl Fn(Self) -> Result<T>) -> Result<Vec<T>> {
        let items = self.items(what)?;
        let mut decoded = Vec::with_capacity(items.len().min(64));
        for item in items {
            decoded.push(decode(item)?);
        }
        Ok(decoded)
    }

    /// The first `N` operands of a tuple that has at least so many.
    pub(crate) fn fields<const N: usize>(self, what: &str) -> Result<[Self; N]> {
        let operands = self.operands(what)?;
        match operands.first_chunk::<N>() {
            Some(fields) => Ok(fields.map(|id| Self { id, ..self })),
            None => Err(Error::malformed(format!("{what} has {} fields, not {N}", operands.len()))),
        }
    }

    /// The pairs of a list of tags and values. As in DXC, unknown tags are passed over.
    pub(crate) fn tagged<T: Coded>(
        self,
        what: &str,
        mut visit: impl FnMut(T, Self) -> Result<()>,
    ) -> Result<()> {
        let (pairs, []) = self.operands(what)?.as_chunks() else {
            return Err(not(what, "a list of tags and values"));
        };
        for &[tag, id] in pairs {
            if let Some(tag) = T::with_code(Self { id: tag, ..self }.number("a tag")?) {
                visit(tag, Self { id, ..self })?;
            }
        }
        Ok(())
    }

    pub(crate) fn wide_number(self, what: &str) -> Result<u64> {
        self.id
            .and_then(|id| self.module.metadata_integer(id))
            .ok_or_else(|| not(what, "an integer"))
    }

    pub(crate) fn number(self, what: &str) -> Result<u32> {
        narrow(self.wide_number(what)?, what)
    }

    /// A number for which -1 means none.
    pub(crate) fn optional_number(self, what: &str) -> Result<Option<u32>> {
        Ok(Some(self.number(what)?).filter(|&number| number != u32::MAX))
    }

    pub(crate) fn boolean(self, what: &str) -> Result<bool> {
        Ok(self.wide_number(what)? != 0)
    }

    pub(crate) fn numbers<const N: usize>(self, what: &str) -> Result<[u32; N]> {
        let mut numbers = [0; N];
        for (number, field) in numbers.iter_mut().zip(self.fields::<N>(what)?) {
            *number = field.number(what)?;
        }
        Ok(numbers)
    }

    pub(crate) fn code<E: Coded>(self, what: &str) -> Result<E> {
        let number = self.number(what)?;
        E::with_code(number)
            .ok_or_else(|| Error::invalid(format!("{what} is {number}, which is unknown")))
    }

    pub(crate) fn float(self, what: &str) -> Result<f32> {
        let float = self.value().and_then(|value| match self.module.constant(value)? {
            ConstantKind::Float(bits)
                if self.module[self.module.type_of(value)?] == Type::Float =>
            {
                bits.try_into().ok().map(f32::from_bits)
            }
            _ => None,
        });
        float.ok_or_else(|| not(what, "a float"))
    }

    pub(crate) fn text(self, what: &str) -> Result<&'m str> {
        let bytes = self.id.and_then(|id| self.module.metadata_string(id));
        let bytes = bytes.ok_or_else(|| not(what, "a string"))?;
        self.budget.spend(bytes.len())?;
        utf8(bytes, what)
    }

    pub(crate) fn value(self) -> Option<Value> {
        self.module.metadata_value(self.id?)
    }

    pub(crate) fn function(self) -> Option<FunctionId> {
        match self.value()? {
            Value::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The name of the function that this refers to. It is empty in an outline.
    pub(crate) fn function_name(self, what: &str) -> Result<&'m str> {
        let name =
            self.module.function_name(self.function().ok_or_else(|| not(what, "a function"))?);
        self.budget.spend(name.len())?;
        utf8(name, what)
    }

    /// The integers of `!{[N x iM] [...]}`.
    pub(crate) fn array<T: TryFrom<u64>>(self, what: &str) -> Result<Vec<T>> {
        let [array] = self.fields(what)?;
        let wrong = || not(what, "an array of integers");
        let array = array.value().ok_or_else(wrong)?;
        let length = self.module.type_of(array).and_then(|ty| self.module.member_count(ty));
        let length = crate::wire::index(length.ok_or_else(wrong)?);
        self.budget.spend(length.saturating_mul(size_of::<T>()))?;
        let mut numbers = Vec::with_capacity(length);
        for at in 0..length {
            numbers.push(narrow(self.module.integer_member(array, at).ok_or_else(wrong)?, what)?);
        }
        Ok(numbers)
    }
}

pub(crate) fn utf8<'m>(bytes: &'m [u8], what: &str) -> Result<&'m str> {
    str::from_utf8(bytes).map_err(|_| {
        Error::unsupported(format!("{what} \"{}\" is not UTF-8", bytes.escape_ascii()))
            .with_help("save the shader's source as UTF-8")
    })
}
