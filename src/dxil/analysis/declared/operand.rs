//! Reads metadata operands as the things that DXIL expects there, or says what is wrong.
//!
//! Packing and validation read with the same code, but not equally strictly. Packing passes over
//! what it has no use for, and stops at what it cannot describe. Validation demands the exact
//! shapes that DXC does, and goes on with a stand-in, so that it can report every fault.

use std::cell::RefCell;
use std::fmt::Display;

use super::notes::Notes;
use crate::info::check::Rule;
use crate::ir::{ConstantKind, FunctionId, MetadataId, Module, Type, Value};
use crate::support::code::Coded;
use crate::support::limits::{self, Budget};
use crate::support::wire::narrow;
use crate::{Error, Result};

/// A module whose metadata is being read.
#[derive(Clone, Copy)]
pub(crate) struct Source<'m> {
    pub(crate) module: &'m Module,
    pub(crate) budget: &'m Budget,
    /// Present when reading for validation.
    pub(crate) notes: Option<&'m RefCell<Notes>>,
}

impl<'m> Source<'m> {
    pub(crate) fn for_packing(module: &'m Module, budget: &'m Budget) -> Self {
        Self { module, budget, notes: None }
    }

    /// The nodes of named metadata, or none if it is absent.
    pub(crate) fn named(self, name: &str) -> impl ExactSizeIterator<Item = Operand<'m>> + use<'m> {
        let Self { module, budget, notes } = self;
        let nodes = module.named_metadata(name).unwrap_or_default();
        nodes.iter().map(move |&id| Operand { module, budget, notes, id, holder: id })
    }

    /// Decodes the one node of named metadata, if there is one.
    pub(crate) fn decode_named<T>(
        self,
        name: &str,
        decode: impl FnOnce(Operand<'m>) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut nodes = self.named(name);
        let decoded = nodes.next().map(decode).transpose().map_err(|error| error.within(name));
        if let Some(second) = nodes.next() {
            second.malformed(format_args!("{name} has more than one node"));
        }
        decoded
    }
}

/// A metadata operand, which may be null. Reading is paid for, since nodes can be shared.
#[derive(Clone, Copy)]
pub(crate) struct Operand<'m> {
    pub(crate) module: &'m Module,
    budget: &'m Budget,
    notes: Option<&'m RefCell<Notes>>,
    id: Option<MetadataId>,
    /// The tuple that it stands in, where a fault in a number or a string is shown.
    holder: Option<MetadataId>,
}

/// Reporting.
impl Operand<'_> {
    pub(super) fn is_validating(self) -> bool {
        self.notes.is_some()
    }

    /// Adds to the notes, if there are any.
    pub(super) fn note(self, add: impl FnOnce(&mut Notes, Option<MetadataId>)) {
        if let Some(notes) = self.notes {
            add(&mut notes.borrow_mut(), self.id);
        }
    }

    /// The node to show for a fault here: the operand itself if it is a tuple.
    fn node(self) -> Option<MetadataId> {
        self.id.filter(|&id| self.module.metadata_tuple(id).is_some()).or(self.holder)
    }

    /// The error that ends reading, even for validation.
    #[cold]
    pub(super) fn unreadable(self, message: impl Into<String>) -> Error {
        self.note(|notes, _| notes.last_node = self.node());
        Error::malformed(message)
    }

    #[cold]
    fn not(self, what: &str, expected: &str) -> Error {
        self.unreadable(format!("{what} is not {expected}"))
    }

    /// Reports what cannot be described. That ends packing, while validation goes on.
    #[cold]
    pub(super) fn refuse(self, rule: Option<Rule>, error: Error) -> Result<()> {
        let Some(notes) = self.notes else { return Err(error) };
        let errors = &mut notes.borrow_mut().errors;
        // Errors that the validator accepts must not crowd out the first one that it refuses.
        let has_room = errors.len() < limits::FAULTS;
        if has_room || (rule.is_some() && errors.len() < 2 * limits::FAULTS) {
            errors.push(crate::Placed { place: self.node(), error: error.with_rule(rule) });
        }
        Ok(())
    }

    /// Reports what only the validator minds.
    #[cold]
    pub(super) fn fault(self, rule: Rule, message: impl Display) {
        if self.is_validating() {
            _ = self.refuse(Some(rule), Error::invalid(message.to_string()));
        }
    }

    /// Reports a shape that DXC would fail to load.
    pub(super) fn malformed(self, message: impl Display) {
        self.fault(Rule::MetaWellFormed, message);
    }
}

/// Reading.
impl<'m> Operand<'m> {
    /// The nodes of named metadata, or none if it is absent.
    pub(crate) fn named(
        module: &'m Module,
        budget: &'m Budget,
        name: &str,
    ) -> impl ExactSizeIterator<Item = Self> + use<'m> {
        Source::for_packing(module, budget).named(name)
    }

    pub(crate) fn is_null(self) -> bool {
        self.id.is_none()
    }

    fn child(self, id: Option<MetadataId>) -> Self {
        Self { id, holder: self.id, ..self }
    }

    fn operands(self, what: &str) -> Result<&'m [Option<MetadataId>]> {
        let Some(id) = self.id else { return Ok(&[]) };
        let operands = self.module.metadata_tuple(id).ok_or_else(|| self.not(what, "a tuple"))?;
        self.budget.spend(32 + 8 * operands.len()).map(|()| operands)
    }

    /// The operands of a tuple. Null is an empty one.
    pub(crate) fn items(self, what: &str) -> Result<impl ExactSizeIterator<Item = Self> + use<'m>> {
        Ok(self.operands(what)?.iter().map(move |&id| self.child(id)))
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
            Some(fields) => Ok(fields.map(|id| self.child(id))),
            None => Err(self.unreadable(format!("{what} has {} fields, not {N}", operands.len()))),
        }
    }

    /// Like [`fields`](Self::fields), where the validator accepts no more than `N`.
    pub(super) fn record<const N: usize>(self, what: &str) -> Result<[Self; N]> {
        self.fields(what).inspect(|_| self.expect_length(what, N))
    }

    pub(super) fn expect_length(self, what: &str, expected: usize) {
        match self.id.and_then(|id| self.module.metadata_tuple(id)) {
            Some(operands) if self.is_validating() && operands.len() != expected => {
                self.malformed(format_args!("{what} has {} fields, not {expected}", operands.len()))
            }
            _ => {}
        }
    }

    /// The pairs of a list of tags and values. Only the validator minds an unknown tag.
    pub(crate) fn tagged<T: Coded>(
        self,
        what: &str,
        mut visit: impl FnMut(T, Self) -> Result<()>,
    ) -> Result<()> {
        self.pairs(what, |tag, value| match T::with_code(tag) {
            Some(tag) => visit(tag, value),
            None => {
                self.malformed(format_args!("tag {tag} is unknown in {what}"));
                Ok(())
            }
        })
    }

    pub(super) fn pairs(
        self,
        what: &str,
        mut visit: impl FnMut(u32, Self) -> Result<()>,
    ) -> Result<()> {
        let (pairs, []) = self.operands(what)?.as_chunks() else {
            return Err(self.not(what, "a list of tags and values"));
        };
        let mut pairs = pairs.iter();
        pairs.try_for_each(|&[tag, id]| visit(self.child(tag).number("a tag")?, self.child(id)))
    }

    pub(crate) fn wide_number(self, what: &str) -> Result<u64> {
        self.id
            .and_then(|id| self.module.metadata_integer(id))
            .ok_or_else(|| self.not(what, "an integer"))
    }

    pub(crate) fn number(self, what: &str) -> Result<u32> {
        let wide = self.wide_number(what)?;
        // DXC takes the low bits.
        let low_bits = || narrow(wide & u64::from(u32::MAX), what);
        narrow(wide, what).or_else(|error| self.refuse(None, error).and_then(|()| low_bits()))
    }

    /// A number of which DXC takes eight bits.
    pub(super) fn byte(self, what: &str) -> Result<u32> {
        Ok(self.number(what)? & 0xFF)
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
        E::with_code(number).ok_or_else(|| unknown(what, number))
    }

    /// An unknown number breaks `rule`, and validation goes on with the stand-in.
    pub(super) fn code_or<E: Coded>(
        self,
        what: &str,
        rule: Option<Rule>,
        stand_in: E,
    ) -> Result<E> {
        let number = self.number(what)?;
        let refused = || self.refuse(rule, unknown(what, number)).map(|()| stand_in);
        E::with_code(number).map_or_else(refused, Ok)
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
        float.ok_or_else(|| self.not(what, "a float"))
    }

    pub(super) fn bytes(self, what: &str) -> Result<&'m [u8]> {
        let bytes = self.id.and_then(|id| self.module.metadata_string(id));
        let bytes = bytes.ok_or_else(|| self.not(what, "a string"))?;
        self.budget.spend(bytes.len()).map(|()| bytes)
    }

    pub(crate) fn text(self, what: &str) -> Result<&'m str> {
        utf8(self.bytes(what)?, what)
    }

    /// A string that the description keeps.
    pub(super) fn name(self, what: &str) -> Result<String> {
        self.decoded(self.bytes(what)?, what)
    }

    /// The validator accepts any bytes in a name.
    fn decoded(self, bytes: &[u8], what: &str) -> Result<String> {
        match utf8(bytes, what) {
            Ok(name) => Ok(name.to_owned()),
            Err(error) => self.refuse(None, error).map(|()| String::from_utf8_lossy(bytes).into()),
        }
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
    pub(crate) fn function_name(self, what: &str) -> Result<String> {
        let name =
            self.module.function_name(self.function().ok_or_else(|| self.not(what, "a function"))?);
        self.budget.spend(name.len())?;
        self.decoded(name, what)
    }

    /// The integers of `!{[N x iM] [...]}`.
    pub(crate) fn array<T: TryFrom<u64>>(self, what: &str) -> Result<Vec<T>> {
        let [array] = self.record(what)?;
        let wrong = || self.not(what, "an array of integers");
        let array = array.value().ok_or_else(wrong)?;
        let length = self.module.type_of(array).and_then(|ty| self.module.member_count(ty));
        let length = crate::support::wire::index(length.ok_or_else(wrong)?);
        self.budget.spend(length.saturating_mul(size_of::<T>()))?;
        let mut numbers = Vec::with_capacity(length);
        for at in 0..length {
            numbers.push(narrow(self.module.integer_member(array, at).ok_or_else(wrong)?, what)?);
        }
        Ok(numbers)
    }
}

#[cold]
fn unknown(what: &str, number: u32) -> Error {
    Error::invalid(format!("{what} is {number}, which is unknown"))
}

pub(crate) fn utf8<'m>(bytes: &'m [u8], what: &str) -> Result<&'m str> {
    str::from_utf8(bytes).map_err(|_| {
        Error::unsupported(format!("{what} \"{}\" is not UTF-8", bytes.escape_ascii()))
            .with_help("save the shader's source as UTF-8")
    })
}
