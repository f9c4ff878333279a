//! Reads an array that is a copy of a read-only buffer's from that buffer.
//!
//! Shaders copy and cast whole arrays out of constant buffers, and then index the copy. A GPU has
//! to keep such a copy in scratch memory. So each scalar that is loaded as part of an array keeps its
//! origin. If a variable's array is filled with such scalars, and an index moves through their offsets
//! at an even pace, the read goes to the buffer. The copy is then dead, and the passes remove it.

use std::sync::Arc;

use super::body::{Body, Parts, Stored};
use super::buffers::Cell;
use super::lvalue::{Cells, LValue, Offset, Root, Term};
use super::places::each_leaf;
use super::shape;
use crate::builder::variables::Moment;
use crate::builder::{Handle, Value};
use crate::info::{ResourceClass, ScalarType};
use crate::ir::FastMap;
use crate::support::wire::index;

/// The scalars in the largest constant buffer. Larger copies are not followed.
const MOST_SCALARS: u32 = 4096 * 4;

#[derive(Default)]
pub(super) struct Copies {
    sources: Vec<Source>,
    origins: FastMap<Value, Origin>,
    /// By their addresses, the arrays that only this function's own stores can change.
    arrays: FastMap<Value, Array>,
}

/// The part of an address in a buffer that is known only at run time.
#[derive(Clone)]
struct Source {
    buffer: Handle,
    element: Option<Value>,
    terms: Vec<Term>,
}

#[derive(Clone, Copy)]
pub(super) struct Origin {
    /// Its index in [`Copies::sources`].
    source: usize,
    ty: ScalarType,
    offset: u32,
}

struct Array {
    scalars: usize,
    /// What the latest store in the code has left, if that was a whole copy.
    contents: Option<Contents>,
}

#[derive(Clone)]
struct Contents {
    /// They have one source and one type.
    origins: Arc<[Origin]>,
    since: Moment,
    form: CopyForm,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CopyForm {
    /// The passes can forward each store to a read at a constant index.
    Unrolled,
    Loop,
}

impl Body<'_> {
    /// Starts to follow the arrays of a variable whose address nothing else gets.
    pub(super) fn follow_copies(&self, address: Value, scalars: usize) {
        self.tables.borrow_mut().copies.arrays.insert(address, Array { scalars, contents: None });
    }

    /// Of each scalar of a place with arrays, if any has one.
    pub(super) fn origins_of(&self, lvalue: &LValue) -> Option<Vec<Option<Origin>>> {
        if !lvalue.ty.has_arrays() || lvalue.ty.scalar_count() > MOST_SCALARS {
            return None;
        }
        let mut origins = Vec::new();
        match lvalue.root {
            Root::Buffer { handle, element } if handle.class != ResourceClass::Uav => {
                let mut cells = self.cells(lvalue).ok()?;
                cells.sort_by_key(|cell| cell.position);
                let sources = &mut self.tables.borrow_mut().copies.sources;
                let (source, terms) = (sources.len(), lvalue.offset.terms.clone());
                sources.push(Source { buffer: handle, element, terms });
                let origin = |&Cell { ty, offset, .. }| Some(Origin { source, ty, offset });
                origins.extend(cells.iter().map(origin));
            }
            Root::Storage { .. } if !self.tables.borrow().copies.sources.is_empty() => {
                let visited = each_leaf(lvalue, &mut |leaf| {
                    let copy = self.contents_at(leaf).filter(|(_, at)| at.terms.is_empty());
                    origins.extend(leaf.component_offsets().map(|component| {
                        let (contents, at) = copy.as_ref()?;
                        contents.origins.get(index(at.constant + component)).copied()
                    }));
                    Ok(())
                });
                visited.ok()?;
            }
            _ => {}
        }
        origins.iter().any(Option::is_some).then_some(origins)
    }

    /// Notes where the scalars that were just read from a place come from.
    pub(super) fn note_read(&self, lvalue: &LValue, value: &Stored) {
        let (Parts::Scalars(scalars), Some(origins)) = (&value.parts, self.origins_of(lvalue))
        else {
            return;
        };
        let known = scalars.iter().zip(origins).filter_map(|(&it, origin)| Some((it, origin?)));
        self.tables.borrow_mut().copies.origins.extend(known);
    }

    /// Notes the arrays that were just filled with these scalars.
    pub(super) fn note_write(&self, lvalue: &LValue, scalars: &[Value]) {
        if lvalue.ty.scalar().is_some() || self.tables.borrow().copies.origins.is_empty() {
            return;
        }
        let origin = |scalar| self.tables.borrow().copies.origins.get(scalar).copied();
        self.note_copy(lvalue, &Vec::from_iter(scalars.iter().map(origin)), CopyForm::Unrolled);
    }

    /// Notes the arrays that were just filled with scalars of these origins.
    pub(super) fn note_copy(
        &self,
        lvalue: &LValue,
        mut origins: &[Option<Origin>],
        form: CopyForm,
    ) {
        let mut written = FastMap::<_, Vec<_>>::default();
        _ = each_leaf(lvalue, &mut |leaf| {
            let own = origins.split_off(..shape::count(&leaf.ty)).unwrap_or_default();
            if let Some((address, _)) = position_in_array(leaf) {
                written.entry(address).or_default().extend(own.iter().flatten());
            }
            Ok(())
        });
        let since = self.emit(|f| f.moment());
        let arrays = &mut self.tables.borrow_mut().copies.arrays;
        for (address, origins) in written {
            let is_uniform = origins.is_sorted_by(|first: &Origin, second| {
                first.source == second.source && first.ty == second.ty
            });
            if let Some(array) = arrays.get_mut(&address)
                && is_uniform
                && array.scalars == origins.len()
            {
                array.contents = Some(Contents { origins: origins.into(), since, form });
            }
        }
    }

    /// A store to a part of an array makes it no copy.
    pub(super) fn forget_copy(&self, lvalue: &LValue) {
        if let Some((address, _)) = position_in_array(lvalue)
            && let Some(array) = self.tables.borrow_mut().copies.arrays.get_mut(&address)
        {
            array.contents = None;
        }
    }

    /// The components of a scalar, a vector or a matrix in an array, if its buffer can give them.
    pub(super) fn read_original(&self, lvalue: &LValue) -> Option<Vec<Value>> {
        let (Contents { origins, form, .. }, at) = self.contents_at(lvalue)?;
        if at.terms.is_empty() && form == CopyForm::Unrolled {
            return None;
        }
        let offset_at = |position: u32| origins.get(index(position)).map(|origin| origin.offset);
        let firsts = Vec::from_iter(lvalue.component_offsets().map(|it| at.constant + it));
        let Source { buffer, element, mut terms } =
            self.tables.borrow().copies.sources[origins.first()?.source].clone();
        // Each position that the indices can reach, with the offset that an even pace gives it.
        let reachable = firsts.iter().map(|&first| Some((first, offset_at(first)?)));
        let mut reachable = reachable.collect::<Option<Vec<_>>>()?;
        let cells = reachable.iter().enumerate();
        let cells =
            cells.map(|(position, &(_, offset))| Cell { ty: origins[0].ty, offset, position });
        let mut cells = Vec::from_iter(cells);
        for &term in at.terms.iter().filter(|term| term.count != 1) {
            let &(first, offset) = reachable.first()?;
            let stride = offset_at(first.checked_add(term.stride)?)?.checked_sub(offset)?;
            terms.push(Term { stride, ..term });
            let starts = reachable.clone();
            for step in 1..term.count {
                for &(first, offset) in &starts {
                    let position = first.checked_add(step.checked_mul(term.stride)?)?;
                    let offset = offset.checked_add(step.checked_mul(stride)?)?;
                    (offset_at(position)? == offset).then(|| reachable.push((position, offset)))?;
                }
            }
        }
        cells.sort_by_key(|cell| cell.offset);
        let mut original = LValue::new(lvalue.ty.clone(), Root::Nowhere);
        (original.offset.terms, original.swizzle) = (terms, lvalue.swizzle);
        Some(self.read_cells(&cells, buffer, element, &original))
    }

    /// What the array around a place is certain to hold here, and the place's position in it.
    fn contents_at(&self, lvalue: &LValue) -> Option<(Contents, Offset)> {
        if self.tables.borrow().copies.sources.is_empty() {
            return None;
        }
        let (address, at) = position_in_array(lvalue)?;
        let contents = self.tables.borrow().copies.arrays.get(&address)?.contents.clone()?;
        self.emit(|f| f.follows(contents.since)).then_some((contents, at))
    }
}

/// The address of the array of scalars that holds a leaf's place, and where in it that starts.
pub(super) fn position_in_array(lvalue: &LValue) -> Option<(Value, Offset)> {
    let Root::Storage { leaves, leaf, element } = &lvalue.root else { return None };
    let leaf = leaves.get(*leaf)?;
    let Cells::Array(address) = leaf.cells else { return None };
    let mut first = element.clone();
    first.scale(leaf.width);
    first.constant = first.constant.wrapping_add(lvalue.offset.constant);
    first.terms.extend(&lvalue.offset.terms);
    Some((address, first))
}
