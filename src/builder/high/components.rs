//! Parts of a vector or a matrix that is not in memory, but in variables or in a loaded texel.
//!
//! An index that is known only at run time becomes a choice among all that it can pick.

use std::cell::Cell;

use super::body::{Body, Parts, Stored};
use super::expr::Expr;
use super::lvalue::{LValue, Offset, Root};
use super::shape;
use crate::builder::value::ValueList;
use crate::builder::{Binary, Compare, Value};
use crate::support::wire::index;
use crate::{Error, Result};

/// One of the offsets that the indices can give.
pub(super) struct Candidate {
    /// `None` if no index is left to run time.
    pub(super) is_picked: Option<Value>,
    pub(super) offset: u32,
}

impl Body<'_> {
    /// The components of an lvalue, given how to `get` the one at an offset.
    pub(super) fn read_components(
        &self,
        lvalue: &LValue,
        get: impl Fn(usize) -> Value,
    ) -> ValueList {
        let (components, start) = (lvalue.component_offsets(), lvalue.offset.constant);
        if lvalue.offset.terms.is_empty() {
            return components.map(|component| get(index(start + component))).collect();
        }
        let candidates = self.candidates(&lvalue.offset);
        let read = |component: u32| {
            candidates.iter().fold(None, |so_far, candidate| {
                let value = get(index(candidate.offset + component));
                Some(match candidate.is_picked.zip(so_far) {
                    Some((is_picked, other)) => self.emit(|f| f.select(is_picked, value, other)),
                    None => value,
                })
            })
        };
        components.filter_map(read).collect()
    }

    pub(super) fn write_components(
        &self,
        lvalue: &LValue,
        scalars: &[Value],
        get: impl Fn(usize) -> Value,
        set: impl Fn(usize, Value),
    ) {
        let write = |candidate: Candidate| {
            for (component, &value) in lvalue.component_offsets().zip(scalars) {
                let offset = index(candidate.offset + component);
                let value = candidate.is_picked.map_or(value, |is_picked| {
                    let old = get(offset);
                    self.emit(|f| f.select(is_picked, value, old))
                });
                set(offset, value);
            }
        };
        match lvalue.offset.terms.is_empty() {
            true => write(Candidate { is_picked: None, offset: lvalue.offset.constant }),
            false => self.candidates(&lvalue.offset).into_iter().for_each(write),
        }
    }

    pub(super) fn candidates(&self, offset: &Offset) -> Vec<Candidate> {
        let mut candidates = vec![Candidate { is_picked: None, offset: offset.constant }];
        self.emit(|f| {
            for term in &offset.terms {
                let outer = std::mem::take(&mut candidates);
                for position in 0..term.count {
                    let is_here = f.compare(Compare::Eq, term.index, position);
                    for outer in &outer {
                        let both = outer.is_picked.map(|it| f.binary(Binary::And, it, is_here));
                        candidates.push(Candidate {
                            is_picked: both.or(Some(is_here)),
                            offset: outer.offset + position * term.stride,
                        });
                    }
                }
            }
        });
        candidates
    }

    pub(super) fn read_texel_part(&self, lvalue: &LValue) -> Result<Stored> {
        let Root::Texel { handle, coordinates } = &lvalue.root else { return Err(no_texel()) };
        let texel = self.split(self.read_texel(*handle, coordinates)?)?.scalars;
        let scalars = self.read_components(lvalue, |offset| texel[offset]);
        Ok(Stored { ty: lvalue.ty.clone(), parts: Parts::Scalars(scalars[..].into()) })
    }

    /// A typed store writes every component, so those that the lvalue lacks are read first.
    pub(super) fn write_texel_part(&self, lvalue: &LValue, value: Expr) -> Result<()> {
        let Root::Texel { handle, coordinates } = &lvalue.root else { return Err(no_texel()) };
        let ty = self.texel_type(*handle)?;
        if lvalue.swizzle.is_none() && shape::count(&lvalue.ty) == ty.components {
            return self.write_texel(*handle, coordinates, value, None);
        }
        let scalars = self.assigned(value, &lvalue.ty)?;
        let mut texel = self.split(self.read_texel(*handle, coordinates)?)?.scalars.to_vec();
        let cells = Cell::from_mut(&mut texel[..]).as_slice_of_cells();
        self.write_components(lvalue, &scalars, |at| cells[at].get(), |at, new| cells[at].set(new));
        self.write_texel(*handle, coordinates, self.define_vector(ty.scalar, &texel), None)
    }
}

fn no_texel() -> Error {
    Error::invalid("the place is no texel")
}
