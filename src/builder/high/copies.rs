//! Reads an array that is a copy of a read-only buffer's from that buffer.
//!
//! Shaders copy and cast whole arrays out of constant buffers, and then index the copy. A GPU has
//! to keep such a copy in scratch memory. So each scalar that is loaded as part of an array keeps its
//! origin. If a variable's array is filled with such scalars, and an index moves through their offsets
//! at an even pace, the read goes to the buffer. The copy is then dead, and the passes remove it.
//!
//! Within a loop that began after the copy, code that is not written yet could change the array before
//! the next iteration. So a read there is only a guess, which any later store to the array retracts.

use std::sync::Arc;

use super::body::{Body, Parts, Stored};
use super::buffers::Cell;
use super::lvalue::{Cells, LValue, Offset, Root, Term};
use super::places::each_leaf;
use super::shape;
use crate::Result;
use crate::builder::value::ValueList;
use crate::builder::variables::Moment;
use crate::builder::{Handle, Value};
use crate::info::{ResourceClass, ScalarType};
use crate::ir::FastMap;
use crate::support::wire::index;

/// The scalars in the largest constant buffer. Larger copies are not followed.
const MOST_SCALARS: u32 = 4096 * 4;

/// So many copies of copies are followed into loops.
const MOST_ASSUMPTIONS: usize = 16;

#[derive(Default)]
pub(super) struct Copies {
    sources: Vec<Source>,
    origins: FastMap<Value, Origin>,
    /// By their addresses, the arrays that only this function's own stores can change.
    arrays: FastMap<Value, Array>,
    assumptions: Vec<Assumption>,
}

/// That nothing stores to some array again.
#[derive(Default)]
struct Assumption {
    is_broken: bool,
    guesses: Vec<Value>,
}

/// The part of an address in a buffer that is known only at run time.
#[derive(Clone)]
struct Source {
    buffer: Handle,
    element: Option<Value>,
    terms: Vec<Term>,
    /// What must hold for a copy to be of this source, as indices into [`Copies::assumptions`].
    assumptions: Vec<usize>,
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
    /// The same as a loop sees it, and the assumption that this takes.
    in_loops: Option<(Contents, usize)>,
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

impl Copies {
    /// The contents of an array, on the assumption that they stay.
    fn assume_unchanged(&mut self, address: Value) -> Option<Contents> {
        let array = self.arrays.get_mut(&address)?;
        if array.in_loops.is_none() {
            let contents = array.contents.as_ref()?;
            let mut source = self.sources[contents.origins.first()?.source].clone();
            if source.assumptions.len() >= MOST_ASSUMPTIONS {
                return None;
            }
            let assumed = |origin: &Origin| Origin { source: self.sources.len(), ..*origin };
            let origins = contents.origins.iter().map(assumed).collect();
            array.in_loops = Some((Contents { origins, ..*contents }, self.assumptions.len()));
            source.assumptions.push(self.assumptions.len());
            self.assumptions.push(Assumption::default());
            self.sources.push(source);
        }
        array.in_loops.as_ref().map(|(contents, _)| contents.clone())
    }

    /// Returns the guesses that a store to the array shows to be wrong.
    fn forget(&mut self, address: Value) -> Option<Vec<Value>> {
        let array = self.arrays.get_mut(&address)?;
        array.contents = None;
        let assumption = &mut self.assumptions[array.in_loops.take()?.1];
        assumption.is_broken = true;
        Some(std::mem::take(&mut assumption.guesses))
    }
}

impl Body<'_> {
    /// Starts to follow the arrays of a variable whose address nothing else gets.
    pub(super) fn follow_copies(&self, address: Value, scalars: usize) {
        self.tables
            .borrow_mut()
            .copies
            .arrays
            .insert(address, Array { scalars, contents: None, in_loops: None });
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
                sources.push(Source { buffer: handle, element, terms, assumptions: Vec::new() });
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
        let Some((address, _)) = position_in_array(lvalue) else { return };
        let wrong = self.tables.borrow_mut().copies.forget(address);
        wrong.into_iter().flatten().for_each(|guess| self.emit(|f| f.retract(guess)));
    }

    /// The components of a scalar, a vector or a matrix in an array: from its buffer if that can
    /// give them, or else by `load`.
    pub(super) fn read_through_copy(
        &self,
        lvalue: &LValue,
        load: impl FnOnce() -> Result<ValueList>,
    ) -> Result<ValueList> {
        let Some((originals, assumptions)) = self.read_original(lvalue) else { return load() };
        if assumptions.is_empty() {
            return Ok(originals.into());
        }
        let guess = |(original, loaded)| self.emit(|f| f.guess(original, loaded));
        let guesses = ValueList::from_iter(originals.into_iter().zip(load()?).map(guess));
        let all = &mut self.tables.borrow_mut().copies.assumptions;
        assumptions.into_iter().for_each(|at| all[at].guesses.extend(&guesses));
        Ok(guesses)
    }

    /// What the buffer gives, and the assumptions under which the array holds the same.
    fn read_original(&self, lvalue: &LValue) -> Option<(Vec<Value>, Vec<usize>)> {
        let (Contents { origins, form, .. }, at) = self.contents_at(lvalue)?;
        if at.terms.is_empty() && form == CopyForm::Unrolled {
            return None;
        }
        let offset_at = |position: u32| origins.get(index(position)).map(|origin| origin.offset);
        let firsts = Vec::from_iter(lvalue.component_offsets().map(|it| at.constant + it));
        let Source { buffer, element, mut terms, assumptions } =
            self.tables.borrow().copies.sources[origins.first()?.source].clone();
        if assumptions.iter().any(|&at| self.tables.borrow().copies.assumptions[at].is_broken) {
            return None;
        }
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
        Some((self.read_cells(&cells, buffer, element, &original), assumptions))
    }

    /// What the array around a place holds here, and the place's position in it.
    fn contents_at(&self, lvalue: &LValue) -> Option<(Contents, Offset)> {
        if self.tables.borrow().copies.sources.is_empty() {
            return None;
        }
        let (address, at) = position_in_array(lvalue)?;
        let contents = self.tables.borrow().copies.arrays.get(&address)?.contents.clone()?;
        if self.emit(|f| f.follows(contents.since)) {
            Some((contents, at))
        } else if self.emit(|f| f.is_after(contents.since)) {
            Some((self.tables.borrow_mut().copies.assume_unchanged(address)?, at))
        } else {
            None
        }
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
