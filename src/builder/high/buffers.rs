//! Typed access to constant, texture, structured and raw buffers.
//!
//! A place is first listed as its scalars with their offsets. In a raw or structured buffer,
//! neighbours of one type then share a load or a store. In a constant buffer, those in one row do.

use smallvec::SmallVec;

use super::body::{Body, Parts, Stored};
use super::expr::{Expr, Place};
use super::lvalue::{Index, LValue, Root, Term};
use super::places::each_leaf;
use super::shape::{self, code_type, expected, in_memory};
use crate::builder::owner::ensure;
use crate::builder::views::alignment;
use crate::builder::{Binary, Handle, Op, Type, Value};
use crate::info::{DataType, ResourceClass, ResourceKind, ScalarType};

use crate::support::wire::index;
use crate::{Error, Result};

/// The bytes in a row of a constant buffer.
const ROW: u32 = 16;

/// One scalar of a place.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub(super) ty: ScalarType,
    /// The constant part of its offset.
    pub(super) offset: u32,
    /// Its place among the value's scalars.
    pub(super) position: usize,
}

/// What to do where cells of one type are not adjacent.
#[derive(Clone, Copy, PartialEq)]
enum Gaps {
    Split,
    /// One load serves the components that a swizzle names.
    Span,
}

/// Buffers.
impl Body<'_> {
    /// All of a buffer, which has the type that [`with_type`](crate::info::Resource::with_type)
    /// gave it. A structured buffer is an array of that type, without a length.
    #[track_caller]
    pub fn buffer(&self, buffer: Handle) -> Place {
        self.locate("buffer", || {
            let is_structured = buffer.kind == ResourceKind::StructuredBuffer;
            buffer.expect(
                "a constant, structured or raw buffer",
                is_structured || has_bytes(buffer),
            )?;
            let ty = self.emit(|f| f.view(buffer).map(|view| view.data_type.clone()))?;
            let ty = ty.ok_or_else(|| {
                Error::invalid("the buffer has no type")
                    .with_help("give it one with `Resource::with_type`")
            })?;
            let ty =
                if is_structured { DataType::array(ty, 0)? } else { ty.check().map(|()| ty)? };
            Ok(LValue::new(ty, Root::Buffer { handle: buffer, element: None }))
        })
    }

    /// A value at a byte offset in a raw or constant buffer, laid out as its type says.
    ///
    /// The offset should be a multiple of the type's [`alignment`](DataType::alignment). A Rust
    /// literal that is not is an error.
    #[track_caller]
    pub fn buffer_at(
        &self,
        buffer: Handle,
        ty: impl Into<DataType>,
        offset: impl Into<Expr>,
    ) -> Place {
        self.locate("buffer_at", || {
            buffer.expect("a raw or constant buffer", has_bytes(buffer))?;
            let (ty, offset) = (ty.into(), offset.into());
            let (is_literal, offset) = (offset.is_untyped(), self.index_value(offset)?);
            ty.check()?;
            if let (Index::Constant(offset), true) = (offset, is_literal) {
                ensure(offset % ty.alignment() == 0, || {
                    format!("{ty} cannot be at byte {offset}")
                })?;
            }
            let mut lvalue = LValue::new(ty, Root::Buffer { handle: buffer, element: None });
            lvalue.offset.advance(offset, 1, 0);
            Ok(lvalue)
        })
    }

    /// The elements of an array, as a `uint`. For one without a length, as many as its buffer holds.
    #[track_caller]
    pub fn array_length(&self, array: Place) -> Expr {
        self.compute("array_length", || {
            let lvalue = self.lvalue(array)?;
            let DataType::Array(ty) = &lvalue.ty else {
                return Err(expected("an array", &lvalue.ty));
            };
            let (Root::Buffer { handle, .. }, 0) = (lvalue.root, ty.length) else {
                return Ok(Expr::int(ScalarType::U32, ty.length.into()));
            };
            let size = self.dimensions(handle, 0);
            if handle.kind == ResourceKind::StructuredBuffer {
                return Ok(size);
            }
            let start = self.offset_by(self.sum_of(lvalue.offset.terms), lvalue.offset.constant);
            let rest = self.sub(size, self.from_scalars(ScalarType::U32, &[start]));
            Ok(self.div(rest, ty.stride))
        })
    }

    pub(super) fn read_buffer(
        &self,
        lvalue: &LValue,
        buffer: Handle,
        element: Option<Value>,
    ) -> Result<Stored> {
        let ty = lvalue.ty.clone();
        if let Some((scalar, length)) = self.native_vector(lvalue, buffer) {
            let [index, offset] = self.buffer_address(lvalue, element);
            let vector = self.emit(|f| {
                let overload = f.module.vector_type(code_type(scalar), length);
                let loaded = f.op_as(
                    Op::RawBufferVectorLoad,
                    overload,
                    (buffer, index, offset, alignment(scalar.size(), offset)),
                );
                f.extract(loaded, 0)
            });
            return Ok(Stored { ty, parts: Parts::Native(vector) });
        }
        let scalars = self.read_cells(&self.cells(lvalue)?, buffer, element, lvalue);
        Ok(Stored { ty, parts: Parts::Scalars(scalars.into()) })
    }

    /// The lvalue has the part of the cells' offsets that is known only at run time.
    pub(super) fn read_cells(
        &self,
        cells: &[Cell],
        buffer: Handle,
        element: Option<Value>,
        lvalue: &LValue,
    ) -> Vec<Value> {
        let mut scalars = vec![Value::UNDEFINED; cells.len()];
        let loaded = match buffer.kind.is_raw_or_structured() {
            true => self.read_runs(cells, buffer, element, lvalue),
            false => self.read_rows(cells, buffer, &lvalue.offset.terms),
        };
        for (cell, value) in cells.iter().zip(loaded) {
            scalars[cell.position] = self.converted(value, in_memory(cell.ty), cell.ty);
        }
        scalars
    }

    pub(super) fn write_buffer(
        &self,
        lvalue: &LValue,
        buffer: Handle,
        element: Option<Value>,
        value: Expr,
    ) -> Result<()> {
        buffer.expect("a UAV", buffer.class == ResourceClass::Uav)?;
        if let Some((scalar, length)) = self.native_vector(lvalue, buffer) {
            let value = self.stored(value, Some(scalar))?;
            let value = match shape::is_assignable(&value.ty, &lvalue.ty) {
                true => value,
                false => self.stored(self.splat(&lvalue.ty, self.keep(value)), None)?,
            };
            let (vector, [index, offset]) =
                (self.native(value, length)?, self.buffer_address(lvalue, element));
            self.emit(|f| {
                f.op(
                    Op::RawBufferVectorStore,
                    (buffer, index, offset, vector, alignment(scalar.size(), offset)),
                )
            });
            return Ok(());
        }
        let scalars = self.assigned(value, &lvalue.ty)?;
        let (cells, base) = (self.cells(lvalue)?, self.sum_of(lvalue.offset.terms.iter().copied()));
        for run in self.runs(&cells, Gaps::Split) {
            let (stored, word) = (in_memory(run[0].ty), self.word_type(run[0].ty));
            let values =
                run.iter().map(|cell| self.converted(scalars[cell.position], cell.ty, stored));
            let values: Vec<_> = values.collect();
            let words = if word == stored { values } else { self.regrouped(&values, stored, word) };
            let offset = self.offset_by(base, run[0].offset);
            self.emit(|f| match element {
                Some(element) => f.store_structured(buffer, element, offset, words),
                None => f.store_raw(buffer, offset, words),
            });
        }
        Ok(())
    }

    /// The two coordinates that operations on a raw or structured buffer take.
    pub(super) fn buffer_address(&self, lvalue: &LValue, element: Option<Value>) -> [Value; 2] {
        let base = self.sum_of(lvalue.offset.terms.iter().copied());
        let offset = self.offset_by(base, lvalue.offset.constant);
        element.map_or([offset, Value::UNDEFINED], |element| [element, offset])
    }

    /// The type and length of a vector that shader model 6.9 moves in one piece.
    fn native_vector(&self, lvalue: &LValue, buffer: Handle) -> Option<(ScalarType, u32)> {
        let DataType::Vector(scalar, length @ 2..) = lvalue.ty else { return None };
        let is_dense = lvalue.component_offsets().nth(1) == Some(scalar.size());
        let is_plain = in_memory(scalar) == scalar && self.code_type(scalar).is_ok();
        let is_plain = is_plain && lvalue.swizzle.is_none();
        (is_dense && is_plain && buffer.kind.is_raw_or_structured() && self.has_model(9))
            .then_some((scalar, length))
    }

    /// In the order of their offsets.
    pub(super) fn cells(&self, lvalue: &LValue) -> Result<Vec<Cell>> {
        let mut cells = Vec::with_capacity(shape::count(&lvalue.ty).min(16));
        each_leaf(lvalue, &mut |leaf| {
            let ty = shape::scalar_of(&leaf.ty)?;
            self.code_type(ty)?;
            for component in leaf.component_offsets() {
                let offset = leaf.offset.constant.wrapping_add(component);
                cells.push(Cell { ty, offset, position: cells.len() });
            }
            Ok(())
        })?;
        cells.sort_by_key(|cell| cell.offset);
        Ok(cells)
    }

    /// What a raw load or store moves a scalar as. Before shader model 6.3 it has no 64-bit form.
    fn word_type(&self, scalar: ScalarType) -> ScalarType {
        if scalar.size() == 8 && !self.has_model(3) { ScalarType::U32 } else { in_memory(scalar) }
    }

    /// The groups of cells that one operation can move.
    fn runs<'c>(&self, mut cells: &'c [Cell], gaps: Gaps) -> impl Iterator<Item = &'c [Cell]> {
        std::iter::from_fn(move || {
            let first = cells.first()?;
            let reach = 4 * self.word_type(first.ty).size();
            let joins = |pair: &&[Cell]| {
                code_type(in_memory(pair[1].ty)) == code_type(in_memory(first.ty))
                    && pair[1].offset - first.offset < reach
                    && (gaps == Gaps::Span || pair[1].offset - pair[0].offset == first.ty.size())
            };
            cells.split_off(..1 + cells.windows(2).take_while(joins).count())
        })
    }

    fn read_runs(
        &self,
        cells: &[Cell],
        buffer: Handle,
        element: Option<Value>,
        lvalue: &LValue,
    ) -> Vec<Value> {
        let base = self.sum_of(lvalue.offset.terms.iter().copied());
        let gaps = if lvalue.swizzle.is_some() { Gaps::Span } else { Gaps::Split };
        let mut values = Vec::with_capacity(cells.len());
        for run in self.runs(cells, gaps) {
            let (first, last) = (run[0], run[run.len() - 1]);
            let (stored, word) = (in_memory(first.ty), self.word_type(first.ty));
            let bytes = last.offset - first.offset + stored.size();
            let count = u8::try_from(bytes / word.size()).unwrap_or(u8::MAX);
            let offset = self.offset_by(base, first.offset);
            let words = self.emit(|f| match element {
                Some(element) => f.load_structured(buffer, code_type(word), element, offset, count),
                None => f.load_raw(buffer, code_type(word), offset, count),
            });
            let loaded = if word == stored { words } else { self.regrouped(&words, word, stored) };
            let position = |cell: &Cell| index((cell.offset - first.offset) / stored.size());
            values.extend(run.iter().map(|cell| loaded[position(cell)]));
        }
        values
    }

    fn read_rows(&self, cells: &[Cell], buffer: Handle, terms: &[Term]) -> Vec<Value> {
        if terms.iter().any(|term| term.stride % ROW != 0) {
            let steps = terms
                .iter()
                .map(|it| it.stride)
                .chain(cells.iter().flat_map(|it| [it.offset, in_memory(it.ty).size()]));
            let unit = 1 << steps.fold(ROW, |all, step| all | step).trailing_zeros();
            let base =
                self.sum_of(terms.iter().map(|&term| Term { stride: term.stride / unit, ..term }));
            return cells.iter().map(|cell| self.read_anywhere(cell, buffer, base, unit)).collect();
        }
        let base =
            self.sum_of(terms.iter().map(|&term| Term { stride: term.stride / ROW, ..term }));
        // The cells are in order, so a row's neighbours are the last that were loaded.
        let mut rows = SmallVec::<[(u32, Type, Value); 4]>::new();
        let read = |cell: &Cell| {
            let (stored, row) = (in_memory(cell.ty), cell.offset / ROW);
            rows.retain(|&mut (earlier, ..)| earlier == row);
            let known =
                rows.iter().find(|(_, ty, _)| *ty == code_type(stored)).map(|&(.., loaded)| loaded);
            let loaded = known.unwrap_or_else(|| {
                let loaded = self.load_row(buffer, stored, self.offset_by(base, row));
                rows.push((row, code_type(stored), loaded));
                loaded
            });
            self.row_component(buffer, loaded, stored, cell.offset % ROW / stored.size())
        };
        cells.iter().map(read).collect()
    }

    /// Reads a scalar whose place within its row is known only at run time. `base` counts `unit` bytes.
    fn read_anywhere(&self, cell: &Cell, buffer: Handle, base: Option<Value>, unit: u32) -> Value {
        let (stored, address) = (in_memory(cell.ty), self.offset_by(base, cell.offset / unit));
        let count = ROW / stored.size();
        let (row, component) = self.emit(|f| {
            let scalars = f.binary(Binary::UShr, address, (stored.size() / unit).ilog2());
            (
                f.binary(Binary::UShr, address, (ROW / unit).ilog2()),
                f.binary(Binary::And, scalars, count - 1),
            )
        });
        let loaded = self.load_row(buffer, stored, row);
        let components: Vec<_> = (0..count)
            .map(|component| self.row_component(buffer, loaded, stored, component))
            .collect();
        self.chosen(component, &components, 1)[0]
    }

    /// A texture buffer is a typed buffer of `uint4`.
    fn load_row(&self, buffer: Handle, ty: ScalarType, row: Value) -> Value {
        self.emit(|f| match buffer.class {
            ResourceClass::ConstantBuffer => {
                f.op_as(Op::CBufferLoadLegacy, code_type(ty), (buffer, row))
            }
            _ => {
                f.op_as(Op::BufferLoad, code_type(ScalarType::U32), (buffer, row, Value::UNDEFINED))
            }
        })
    }

    fn row_component(&self, buffer: Handle, row: Value, ty: ScalarType, component: u32) -> Value {
        if buffer.class == ResourceClass::ConstantBuffer {
            return self.emit(|f| f.extract(row, component));
        }
        let start = component * ty.size();
        let words = start / 4..(start + ty.size()).div_ceil(4);
        let words: Vec<_> = self.emit(|f| words.map(|word| f.extract(row, word)).collect());
        self.regrouped(&words, ScalarType::U32, ty)[index(start % 4 / ty.size())]
    }
}

/// Whether a byte offset is all that addresses it.
fn has_bytes(buffer: Handle) -> bool {
    use ResourceKind::{ConstantBuffer, RawBuffer, TextureBuffer};
    matches!(buffer.kind, ConstantBuffer | RawBuffer | TextureBuffer)
}
