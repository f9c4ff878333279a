//! The state of a function that the higher layer writes, and how it checks operands.

use std::cell::RefCell;
use std::fmt;
use std::panic::Location as Caller;
use std::sync::Arc;

use super::expr::{Expr, Form, Place};
use super::lvalue::{LValue, Leaf};
use super::scalars::Scalars;
use super::shape::{self};
use crate::builder::module::CallSite;
use crate::builder::owner::{Id, Owner};
use crate::builder::{Block, FunctionBuilder, Handle, ModuleBuilder, ResourceId, Value};
use crate::info::{DataType, ScalarType, ShaderFlags, ShaderModel};
use crate::ir::FastMap;
use crate::support::limits::data::BUILT_SCALARS;
use crate::{Error, Result};

/// Writes the body of one function, in values of any type and structured control flow.
///
/// Its methods take `&self`, so calls can nest. After an error every method does nothing, and
/// [`finish`](Self::finish) reports the first one.
#[must_use = "a function has no body until `finish` is called"]
pub struct Body<'m> {
    pub(super) low: RefCell<FunctionBuilder<'m>>,
    owner: Owner,
    pub(super) tables: RefCell<Tables>,
    /// The `if`s, loops and so on that are open, the innermost last.
    pub(super) scopes: RefCell<Vec<Scope>>,
    pub(super) parameters: Vec<Argument>,
    /// Where a subroutine's `ret` leaves its value.
    pub(super) result: Option<Place>,
}

#[derive(Default)]
pub(super) struct Tables {
    /// Whether the pixel has been discarded, before shader model 6.6.
    pub(super) is_discarded: Option<Place>,
    values: Vec<Stored>,
    /// Those of `values`.
    scalar_count: u64,
    places: Vec<LValue>,
    pub(super) handles: FastMap<ResourceId, Handle>,
    /// The condition of a `break` that must stay within its loop.
    pub(super) break_condition: Option<Value>,
    /// The globals that hold constants which code indexes.
    pub(super) constant_tables: FastMap<Data, Arc<[Leaf]>>,
    /// The latest copy in memory of each value that code indexes.
    pub(super) spills: FastMap<Id, Spill>,
    pub(super) copies: super::copies::Copies,
}

#[derive(Clone)]
pub(super) struct Spill {
    pub(super) copy: LValue,
    /// Where it was written.
    pub(super) block: usize,
}

/// A value as it is kept.
#[derive(Clone)]
pub(super) struct Stored {
    pub(super) ty: DataType,
    pub(super) parts: Parts,
}

#[derive(Clone)]
pub(super) enum Parts {
    Scalars(Scalars),
    /// One of LLVM's vectors, from shader model 6.9.
    Native(Value),
    /// Zeros, which a large array is filled with in a loop.
    Zero,
}

/// A value as its scalars: members and elements in order, and a matrix row by row.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Data {
    pub(super) ty: DataType,
    pub(super) scalars: Scalars,
}

#[derive(Clone, Copy)]
pub(super) enum Argument {
    Value(Expr),
    Place(Place),
    Handle(Handle),
}

pub(super) enum Scope {
    /// `next` is where control goes when the condition is false, or after the `else`.
    If {
        then: Block,
        next: Block,
        has_else: bool,
    },
    Loop(super::flow::Loop),
    /// The `head` gets its terminator once the cases are known.
    Switch {
        head: Block,
        selector: Value,
        cases: Vec<(i64, Block)>,
        default: Option<Block>,
        exit: Block,
        falls_through: bool,
        hint: super::BranchHint,
        source: Option<crate::ir::SourceLocId>,
    },
    Inline(Inline),
}

pub(super) struct Inline {
    pub(super) result_type: Option<DataType>,
    /// Made for the first `ret` that is within another scope.
    pub(super) exit: Option<(Block, Option<Place>)>,
    /// The block and the value of a `ret` that was the only one, and needs no jump.
    pub(super) only_return: Option<(Block, Expr)>,
}

impl<'m> Body<'m> {
    /// Starts an entry that takes no payload, or a hull shader's patch-constant function.
    #[track_caller]
    pub fn entry(module: &'m mut ModuleBuilder, name: &str) -> Self {
        module.define_entry(name).into()
    }

    /// The builder below, for blocks, phis and scalar instructions.
    pub fn low(&mut self) -> &mut FunctionBuilder<'m> {
        self.low.get_mut()
    }

    /// The module, to declare what a function needs as it is met.
    pub fn module(&mut self) -> &mut ModuleBuilder {
        self.low().module()
    }

    /// See [`FunctionBuilder::set_precise`].
    pub fn set_precise(&self, is_precise: bool) {
        self.emit(|f| f.set_precise(is_precise));
    }

    /// See [`FunctionBuilder::set_attribute`].
    #[track_caller]
    pub fn set_attribute(&self, key: &str, value: &str) {
        self.attempt("set_attribute", || {
            self.emit(|f| f.set_attribute(key, value));
            Ok(())
        });
    }

    /// The one way to the builder below. `write` must not use `self`.
    pub(super) fn emit<T>(&self, write: impl FnOnce(&mut FunctionBuilder<'m>) -> T) -> T {
        write(&mut self.low.borrow_mut())
    }

    /// Runs one public call, unless an earlier one has failed. Such calls use each other, and an
    /// error is blamed on the outermost.
    #[track_caller]
    pub(super) fn attempt<T>(
        &self,
        method: &'static str,
        run: impl FnOnce() -> Result<T>,
    ) -> Option<T> {
        let site = CallSite { method, caller: Caller::caller() };
        let is_outermost = self.enter(site)?;
        let result = run();
        let has_succeeded = self.leave(site, is_outermost, result.as_ref().err());
        result.ok().filter(|_| has_succeeded)
    }

    fn enter(&self, site: CallSite) -> Option<bool> {
        let mut low = self.low.borrow_mut();
        low.can_run().then(|| {
            let is_outermost = low.module.outer_call.is_none();
            low.module.outer_call.get_or_insert(site);
            is_outermost
        })
    }

    fn leave(&self, site: CallSite, is_outermost: bool, error: Option<&Error>) -> bool {
        let mut low = self.low.borrow_mut();
        if let Some(error) = error {
            low.fail_in_call(error.clone(), &site.method, site.caller);
        }
        let built = self.tables.borrow().scalar_count + low.module.ir.instructions.len() as u64;
        if let Err(error) = BUILT_SCALARS.check(built) {
            let error = error.with_help("work on large arrays and vectors in a loop");
            low.fail_in_call(error, &site.method, site.caller);
        }
        low.module.outer_call.take_if(|_| is_outermost);
        low.can_run()
    }

    /// Like [`attempt`](Self::attempt), for a call that returns a value.
    #[track_caller]
    pub(super) fn compute(&self, method: &'static str, run: impl FnOnce() -> Result<Expr>) -> Expr {
        self.attempt(method, run).unwrap_or(Expr::NONE)
    }

    /// Like [`attempt`](Self::attempt), for a call that returns a place.
    #[track_caller]
    pub(super) fn locate(
        &self,
        method: &'static str,
        run: impl FnOnce() -> Result<LValue>,
    ) -> Place {
        self.attempt(method, run).map_or(Place(Id::NONE), |lvalue| self.place(lvalue))
    }

    pub(super) fn define(&self, ty: DataType, scalars: Scalars) -> Expr {
        self.keep(Stored { ty, parts: Parts::Scalars(scalars) })
    }

    pub(super) fn define_scalar(&self, ty: ScalarType, scalar: Value) -> Expr {
        self.define(ty.into(), Scalars::One(scalar))
    }

    pub(super) fn define_vector(&self, ty: ScalarType, scalars: &[Value]) -> Expr {
        self.define(shape::vector(ty, scalars.len()), scalars.into())
    }

    pub(super) fn keep(&self, value: Stored) -> Expr {
        let Tables { values, scalar_count, .. } = &mut *self.tables.borrow_mut();
        *scalar_count += match &value.parts {
            Parts::Scalars(scalars) => scalars.len() as u64,
            Parts::Native(_) => value.ty.scalar_count().into(),
            Parts::Zero => 0,
        };
        values.push(value);
        Expr(Form::Computed(self.owner.id(values.len() - 1)))
    }

    pub(super) fn place(&self, lvalue: LValue) -> Place {
        let places = &mut self.tables.borrow_mut().places;
        places.push(lvalue);
        Place(self.owner.id(places.len() - 1))
    }

    pub(super) fn computed(&self, id: Id) -> Result<Stored> {
        Ok(self.tables.borrow().values[self.owner.index_of(id, "value", "function")?].clone())
    }

    pub(super) fn computed_type(&self, id: Id) -> Result<DataType> {
        let index = self.owner.index_of(id, "value", "function")?;
        Ok(self.tables.borrow().values[index].ty.clone())
    }

    pub(super) fn place_type(&self, place: Place) -> Result<DataType> {
        let index = self.owner.index_of(place.0, "place", "function")?;
        Ok(self.tables.borrow().places[index].ty.clone())
    }

    pub(super) fn lvalue(&self, place: Place) -> Result<LValue> {
        Ok(self.tables.borrow().places[self.owner.index_of(place.0, "place", "function")?].clone())
    }

    pub(super) fn is_native_16_bit(&self) -> bool {
        self.emit(|f| f.module.info.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION))
    }

    /// Whether the shader model is at least 6.`minor`.
    pub(super) fn has_model(&self, minor: u32) -> bool {
        self.emit(|f| f.module.info.shader_model >= ShaderModel::new(6, minor))
    }
}

/// Continues a function that was started below, such as one that a library exports.
impl<'m> From<FunctionBuilder<'m>> for Body<'m> {
    fn from(mut low: FunctionBuilder<'m>) -> Self {
        low.simplifies = true;
        low.module.settings.legalize = true;
        Self {
            owner: low.owner,
            low: RefCell::new(low),
            tables: RefCell::default(),
            scopes: RefCell::default(),
            parameters: Vec::new(),
            result: None,
        }
    }
}

impl fmt::Debug for Body<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Body").field("low", &self.low).finish_non_exhaustive()
    }
}
