//! The forms of every intrinsic function and method. The rows of one name are adjacent.
//!
//! A row names no stage and no shader model, since DXIL's operations do, and since a call that the
//! optimizer removes is no error.

mod formal;
mod math;
mod nodes;
mod rays;
mod resources;
mod system;

pub(super) use formal::{Extent, Formal, Geometry, Kind, Length, Role, Scalars};

use super::Namespace;
use super::lower::Site;
use crate::Result;
use crate::builder::Op;
use crate::builder::high::{Expr, Intrinsic};
use crate::frontend::hlsl::lower::Place;
use crate::frontend::hlsl::types::ObjectKind;

pub(crate) struct Row {
    pub(super) name: &'static str,
    formals: &'static [Formal],
    pub(super) result: Formal,
    pub(super) lowering: Lowering,
}

/// How a call becomes code.
#[derive(Clone, Copy)]
pub(crate) enum Lowering {
    /// One of the builder's intrinsics, which is folded if its arguments are constants.
    Math(Intrinsic),
    /// The argument's bits as the result's type.
    Bits,
    /// One operation on the receiver and the arguments, in order.
    Operation(Op),
    /// That, with the rows and the columns of its result swapped.
    Transposed(Op),
    Value(fn(&mut Site<'_, '_, '_>) -> Result<Expr>),
    Effect(fn(&mut Site<'_, '_, '_>) -> Result<()>),
    /// For a result that is an object, or that has storage.
    Location(fn(&mut Site<'_, '_, '_>) -> Result<Place>),
    /// DXIL cannot do it. The text says what to write instead.
    Refused(&'static str),
}

const fn row(
    name: &'static str,
    formals: &'static [Formal],
    result: Formal,
    lowering: Lowering,
) -> Row {
    Row { name, formals, result, lowering }
}

impl Row {
    /// The parameters that it has on a view of this geometry. Those of `printf` have no end.
    pub(super) fn formals(
        &self,
        geometry: Geometry,
    ) -> impl Iterator<Item = &'static Formal> + Clone + use<> {
        let formals = self.formals.iter();
        formals.flat_map(move |formal| std::iter::repeat_n(formal, formal.count(geometry)))
    }
}

/// Methods, and the objects that have them. An object finds each name in only one group.
struct Methods {
    is_receiver: fn(ObjectKind) -> bool,
    rows: &'static [Row],
}

pub(super) fn functions(namespace: Namespace) -> &'static [&'static [Row]] {
    const GLOBAL: &[&[Row]] = &[
        math::FUNCTIONS,
        math::CONVERSIONS,
        system::WAVES,
        system::SYNCHRONIZATION,
        system::STAGES,
        rays::FUNCTIONS,
        nodes::FUNCTIONS,
        system::REFUSED,
    ];
    match namespace {
        Namespace::Global => GLOBAL,
        Namespace::Dx => &[rays::DX_FUNCTIONS],
        Namespace::HitObject => &[rays::HIT_OBJECT_FUNCTIONS],
    }
}

pub(super) fn methods(receiver: ObjectKind) -> impl Iterator<Item = &'static [Row]> {
    let groups = [resources::METHODS, system::METHODS, rays::METHODS, nodes::METHODS];
    let groups = groups.into_iter().flatten();
    groups.filter(move |group| (group.is_receiver)(receiver)).map(|group| group.rows)
}
