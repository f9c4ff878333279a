//! The sizes of types in memory, as DXC computes them.

use super::{FastMap, Module, Type, TypeId};
use crate::support::limits::TYPE_NESTING;
use crate::{Error, Result};

/// Both in bytes. The size is a multiple of the alignment.
#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    alignment: u64,
}

/// Sizes under one data layout. It remembers them, so keep one for many questions.
pub(crate) struct Layout<'m> {
    module: &'m Module,
    /// Alignments in bytes by letter (`i` or `f`) and width in bits.
    alignments: FastMap<(char, u64), u64>,
    pointer: Extent,
    known: FastMap<TypeId, Extent>,
}

/// What LLVM assumes where a data layout is silent.
const DEFAULTS: &str = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64";

impl Module {
    /// Sizes under the module's own data layout.
    pub(crate) fn layout(&self) -> Layout<'_> {
        Layout::new(self, &self.data_layout())
    }
}

impl<'m> Layout<'m> {
    /// Entries of `data_layout` that say nothing of sizes, or cannot be read, are passed over.
    pub(crate) fn new(module: &'m Module, data_layout: &str) -> Self {
        let mut pointer = Extent { size: 0, alignment: 1 };
        let mut alignments = FastMap::default();
        for entry in DEFAULTS.split('-').chain(data_layout.split('-')) {
            let mut rest = entry.chars();
            let letter = rest.next();
            let mut numbers =
                rest.as_str().split(':').map(|n| n.parse::<u16>().ok().map(u64::from));
            let mut next = || numbers.next().flatten();
            match (letter, next(), next(), next()) {
                (Some('p'), None | Some(0), Some(bits), Some(alignment @ 8..)) => {
                    pointer = Extent { size: bits / 8, alignment: alignment / 8 };
                }
                (Some(letter @ ('i' | 'f')), Some(bits), Some(alignment @ 8..), _) => {
                    alignments.insert((letter, bits), alignment / 8);
                }
                _ => {}
            }
        }
        Self { module, alignments, pointer, known: FastMap::default() }
    }

    /// The bytes from one `ty` to the next in an array.
    pub(crate) fn alloc_size(&mut self, ty: TypeId) -> Result<u64> {
        self.extent(ty, 0).map(|extent| extent.size)
    }

    /// The first byte of each field of a struct. Other types have none.
    pub(crate) fn field_offsets(&mut self, ty: TypeId) -> Result<Vec<u64>> {
        let (module, mut offsets) = (self.module, Vec::new());
        if let Type::Struct { packed, fields, .. } = module[ty] {
            self.structure(&module[fields], packed, 0, &mut |offset| offsets.push(offset))?;
        }
        Ok(offsets)
    }

    /// A struct that holds itself ends at the limit on nesting.
    fn extent(&mut self, ty: TypeId, depth: usize) -> Result<Extent> {
        if let Some(&extent) = self.known.get(&ty) {
            return Ok(extent);
        }
        let depth = TYPE_NESTING.check(depth + 1)?;
        let module = self.module;
        let unpadded = match module[ty] {
            Type::Half => self.primitive('f', 16),
            Type::Float => self.primitive('f', 32),
            Type::Double => self.primitive('f', 64),
            Type::Integer(bits) => self.integer(bits.into()),
            Type::Pointer { .. } => self.pointer,
            Type::Array { element, length } => self.array(element, length, depth)?,
            // Unlike LLVM, DXC lays out a vector as an array.
            Type::Vector { element, length } => self.array(element, length.into(), depth)?,
            Type::Struct { packed, fields, .. } => {
                self.structure(&module[fields], packed, depth, &mut |_| {})?
            }
            Type::Void
            | Type::Label
            | Type::Metadata
            | Type::Opaque { .. }
            | Type::Function { .. } => {
                return Err(Error::invalid("a type that has no size is used as data"));
            }
        };
        let extent = Extent { size: pad(unpadded.size, unpadded.alignment)?, ..unpadded };
        self.known.insert(ty, extent);
        Ok(extent)
    }

    fn array(&mut self, element: TypeId, length: u64, depth: usize) -> Result<Extent> {
        let element = self.extent(element, depth)?;
        Ok(Extent { size: element.size.checked_mul(length).ok_or_else(too_large)?, ..element })
    }

    /// Tells `place` each field's offset.
    fn structure(
        &mut self,
        fields: &[TypeId],
        packed: bool,
        depth: usize,
        place: &mut dyn FnMut(u64),
    ) -> Result<Extent> {
        let mut whole = Extent { size: 0, alignment: 1 };
        for &field in fields {
            let field = self.extent(field, depth)?;
            let alignment = if packed { 1 } else { field.alignment };
            let offset = pad(whole.size, alignment)?;
            place(offset);
            whole.size = offset.checked_add(field.size).ok_or_else(too_large)?;
            whole.alignment = whole.alignment.max(alignment);
        }
        Ok(whole)
    }

    fn primitive(&self, letter: char, bits: u64) -> Extent {
        let size = bits.div_ceil(8);
        let listed = self.alignments.get(&(letter, bits)).copied();
        Extent { size, alignment: listed.unwrap_or(size.next_power_of_two()) }
    }

    /// An unusual width is aligned like the next usual one.
    fn integer(&self, bits: u64) -> Extent {
        let listed = [bits, bits.next_power_of_two().clamp(8, 64)];
        let alignment = listed.iter().find_map(|&bits| self.alignments.get(&('i', bits)));
        Extent { size: bits.div_ceil(8), alignment: alignment.copied().unwrap_or(1) }
    }
}

fn pad(size: u64, alignment: u64) -> Result<u64> {
    size.checked_next_multiple_of(alignment).ok_or_else(too_large)
}

fn too_large() -> Error {
    Error::invalid("the size of a type overflows 64 bits")
}
