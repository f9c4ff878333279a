//! Puts values together, and takes them apart.

use super::body::{Body, Data, Parts, Stored};
use super::expr::{Expr, Exprs, Form};
use super::lvalue::Index;
use super::scalars::Scalars;
use super::shape::{self, code_type, expected};
use crate::builder::owner::ensure;
use crate::builder::value::ValueList;
use crate::builder::{Compare, Value};
use crate::info::{DataType, ScalarType};
use crate::support::wire::index;
use crate::{Error, Result};

/// With more parts than this, an index that is not constant goes through memory.
const SELECTED_PARTS: u32 = 4;

/// Vectors, matrices, arrays and structs.
impl Body<'_> {
    /// The value whose scalars are all zero or false.
    #[track_caller]
    pub fn zero(&self, ty: impl Into<DataType>) -> Expr {
        self.compute("zero", || {
            let ty = ty.into();
            shape::check_sized(&ty).map(|()| self.keep(Stored { ty, parts: Parts::Zero }))
        })
    }

    /// A scalar that makes [`finish`](crate::builder::ModuleBuilder::finish) fail with this message,
    /// unless all the code that uses it turns out to be dead.
    #[track_caller]
    pub fn error_if_used(&self, ty: ScalarType, message: &str) -> Expr {
        self.compute("error_if_used", || {
            let code_type = self.code_type(ty)?;
            Ok(self.define_scalar(ty, self.emit(|f| f.call_dontcall(code_type, message))?))
        })
    }

    /// The vector or matrix whose components are all one scalar.
    #[track_caller]
    pub fn splat(&self, ty: impl Into<DataType>, scalar: impl Into<Expr>) -> Expr {
        self.compute("splat", || {
            let ty = ty.into();
            let scalars = self.assigned(scalar.into(), &ty)?;
            Ok(self.define(ty, scalars))
        })
    }

    /// The value that has the scalars of all these parts, in order, as HLSL's initializers do.
    #[track_caller]
    pub fn construct(&self, ty: impl Into<DataType>, parts: impl Exprs) -> Expr {
        self.compute("construct", || self.construct_from(ty.into(), &parts.into_exprs()))
    }

    /// The vector of these scalars and vectors.
    #[track_caller]
    pub fn vector(&self, parts: impl Exprs) -> Expr {
        self.compute("vector", || {
            let parts = parts.into_exprs();
            let lengths = parts.iter().map(|&part| self.ty(part).map(|ty| shape::count(&ty)));
            let length = lengths.sum::<Result<usize>>()?;
            self.construct_from(shape::vector(self.common_scalar(&parts)?, length), &parts)
        })
    }

    /// The components of a vector that letters of `xyzw` or `rgba` name.
    #[track_caller]
    pub fn swizzle(&self, vector: impl Into<Expr>, letters: &str) -> Expr {
        self.compute("swizzle", || {
            let position = |letter| "xyzw".find(letter).or("rgba".find(letter))?.try_into().ok();
            let positions = letters.chars().map(position).collect::<Option<Vec<u32>>>();
            let positions =
                positions.ok_or_else(|| Error::invalid(format!("{letters:?} is no swizzle")))?;
            Ok(self.shuffle(vector, &positions))
        })
    }

    /// The components at these positions of a vector, or of a matrix that is counted row by row.
    #[track_caller]
    pub fn shuffle(&self, vector: impl Into<Expr>, positions: &[u32]) -> Expr {
        self.compute("shuffle", || {
            let Data { ty, scalars } = self.data(vector.into(), None)?;
            let picked = positions.iter().map(|&position| {
                let scalar = scalars.get(index(position)).copied();
                scalar.ok_or_else(|| Error::invalid(format!("{ty} has no component {position}")))
            });
            let result = shape::vector(shape::scalar_of(&ty)?, positions.len());
            result.check()?;
            Ok(self.define(result, picked.collect::<Result<_>>()?))
        })
    }

    /// A vector's component, a matrix's row or an array's element, or by a constant a struct's
    /// member. An index that is out of range returns an undefined value.
    #[track_caller]
    pub fn index(&self, whole: impl Into<Expr>, index: impl Into<Expr>) -> Expr {
        self.compute("index", || {
            let whole = whole.into();
            self.part(whole, self.index_into(&self.ty(whole)?, index.into())?)
        })
    }

    /// The member of a struct that has this name.
    #[track_caller]
    pub fn member(&self, whole: impl Into<Expr>, name: &str) -> Expr {
        self.compute("member", || {
            let whole = whole.into();
            self.part(whole, Index::Constant(shape::member_position(&self.ty(whole)?, name)?))
        })
    }

    fn construct_from(&self, ty: DataType, parts: &[Expr]) -> Result<Expr> {
        let types = shape::scalar_types(&ty)?;
        let mut scalars = ValueList::with_capacity(types.len());
        for (position, &part) in parts.iter().enumerate() {
            let wanted = &types[scalars.len()..];
            let part = self.data(part, wanted.first().copied())?;
            let found = shape::scalar_types(&part.ty)?;
            let fits = found.len() <= wanted.len()
                && found
                    .iter()
                    .zip(wanted)
                    .all(|(&found, &wanted)| code_type(found) == code_type(wanted));
            ensure(fits, || {
                format!("part {position} is {}, which {ty} has no room for there", part.ty)
            })?;
            scalars.extend_from_slice(&part.scalars);
        }
        ensure(scalars.len() == types.len(), || {
            format!("{ty} has {} scalars, and the parts have {}", types.len(), scalars.len())
        })?;
        Ok(self.define(ty, scalars[..].into()))
    }

    pub(super) fn part(&self, whole: Expr, at: Index) -> Result<Expr> {
        if let Form::Place(place) = whole.0 {
            return Ok(self.keep(self.read(&self.narrowed(&self.lvalue(place)?, at)?)?));
        }
        let stored = self.stored(whole, None)?;
        let position = match (at, &stored.ty) {
            (Index::Constant(position), ty) if shape::is_out_of_range(ty, position) => {
                return Ok(self.keep(Stored { ty: shape::part(ty, 0)?, parts: Parts::Zero }));
            }
            (Index::Constant(position), _) => position,
            (Index::Dynamic(_), ty @ DataType::Struct(_)) => {
                return Err(expected("a vector, matrix or array", ty));
            }
            (Index::Dynamic(_), _) => 0,
        };
        let ty = shape::part(&stored.ty, position)?;
        let width = shape::count(&ty);
        let scalars: Scalars = match (at, &stored.parts) {
            (_, Parts::Zero) => return Ok(self.keep(Stored { ty, parts: Parts::Zero })),
            (Index::Constant(component), &Parts::Native(vector)) => {
                Scalars::One(self.emit(|f| f.extract(vector, component)))
            }
            (Index::Constant(_), Parts::Scalars(scalars)) => {
                let start = match &stored.ty {
                    DataType::Struct(structure) => {
                        index(structure.start_of(index(position)).scalars)
                    }
                    _ => index(position) * width,
                };
                scalars[start..start + width].into()
            }
            (Index::Dynamic(index), _) => {
                let is_small = shape::part_count(&stored.ty) <= SELECTED_PARTS && width <= 4;
                if !is_small || width == 0 {
                    return Ok(self.keep(self.read(&self.spilled(whole)?.part(at)?)?));
                }
                self.chosen(index, &self.split(stored)?.scalars, width).into()
            }
        };
        Ok(self.define(ty, scalars))
    }

    /// The run of `width` scalars that an index picks, or the first if it picks none.
    pub(super) fn chosen(&self, index: Value, scalars: &[Value], width: usize) -> Vec<Value> {
        self.emit(|f| {
            let mut runs = scalars.chunks(width);
            let mut chosen = runs.next().unwrap_or_default().to_vec();
            for (position, run) in (1u32..).zip(runs) {
                let is_picked = f.compare(Compare::Eq, index, position);
                for (so_far, &scalar) in chosen.iter_mut().zip(run) {
                    *so_far = f.select(is_picked, scalar, *so_far);
                }
            }
            chosen
        })
    }
}
