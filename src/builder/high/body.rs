//! The state of a function that the higher layer writes, and how it checks operands.

use std::cell::RefCell;
use std::fmt;
use std::panic::Location as Caller;
use std::sync::Arc;

use super::expr::{Expr, Form, Number, Place};
use super::location::{Index, Leaf, Location};
use super::shape::{self, code_type, expected};
use crate::builder::module::CallSite;
use crate::builder::owner::{Id, Owner, ensure};
use crate::builder::{Block, FunctionBuilder, Handle, ModuleBuilder, ResourceId, Type, Value};
use crate::info::{DataType, Resource, ScalarType, ShaderFlags, ShaderModel};
use crate::ir::FastMap;
use crate::{Error, Result};

/// Writes the body of one function, in values of any type and structured control flow.
///
/// Its methods take `&self`, so calls can nest. After a mistake every method does nothing, and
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
    values: Vec<Stored>,
    places: Vec<Location>,
    handles: FastMap<ResourceId, Handle>,
    /// The globals that hold constants which code indexes.
    pub(super) constant_tables: FastMap<(DataType, Arc<[Value]>), Arc<[Leaf]>>,
}

/// A value as it is kept.
#[derive(Clone)]
pub(super) struct Stored {
    pub(super) ty: DataType,
    pub(super) parts: Parts,
}

#[derive(Clone)]
pub(super) enum Parts {
    Scalars(Arc<[Value]>),
    /// One of LLVM's vectors, from shader model 6.9.
    Native(Value),
    /// Zeros, which a large array is filled with in a loop.
    Zero,
}

/// A value as its scalars: members and elements in order, and a matrix row by row.
#[derive(Clone)]
pub(super) struct Data {
    pub(super) ty: DataType,
    pub(super) scalars: Arc<[Value]>,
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
        next: Block,
        has_else: bool,
    },
    Loop {
        header: Block,
        continuing: Block,
        exit: Block,
        is_continuing: bool,
    },
    /// The `head` gets its terminator once the cases are known.
    Switch {
        head: Block,
        selector: Value,
        cases: Vec<(i64, Block)>,
        default: Option<Block>,
        exit: Block,
        falls_through: bool,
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

    /// See [`ModuleBuilder::resource`].
    pub fn resource(&self, resource: Resource) -> ResourceId {
        self.emit(|f| f.module.resource(resource))
    }

    /// Adds a resource to the module, and gives its handle.
    #[track_caller]
    pub fn bind(&self, resource: Resource) -> Handle {
        self.handle(self.resource(resource))
    }

    /// A handle to a resource, or to the first of an array. It is good anywhere in the function.
    #[track_caller]
    pub fn handle(&self, resource: ResourceId) -> Handle {
        let handle = self.attempt("handle", || {
            let mut tables = self.tables.borrow_mut();
            let create = || self.emit(|f| f.in_prologue(|f| f.handle(resource)));
            Ok(*tables.handles.entry(resource).or_insert_with(create))
        });
        handle.unwrap_or(Handle::NONE)
    }

    /// See [`FunctionBuilder::handle_at`].
    #[track_caller]
    pub fn handle_at(
        &self,
        resource: ResourceId,
        index: impl Into<Expr>,
        is_non_uniform: bool,
    ) -> Handle {
        let handle = self.attempt("handle_at", || {
            let index = self.index_value(index.into())?.value();
            Ok(self.emit(|f| f.handle_at(resource, index, is_non_uniform)))
        });
        handle.unwrap_or(Handle::NONE)
    }

    /// See [`FunctionBuilder::heap_handle`].
    #[track_caller]
    pub fn heap_handle(
        &self,
        view: &Resource,
        index: impl Into<Expr>,
        is_non_uniform: bool,
    ) -> Handle {
        let handle = self.attempt("heap_handle", || {
            let index = self.index_value(index.into())?.value();
            Ok(self.emit(|f| f.heap_handle(view, index, is_non_uniform)))
        });
        handle.unwrap_or(Handle::NONE)
    }

    /// The type of a value or of a place. After a mistake it is `bool`.
    #[track_caller]
    pub fn type_of(&self, value: impl Into<Expr>) -> DataType {
        self.attempt("type_of", || self.ty(value.into())).unwrap_or(ScalarType::Bool.into())
    }

    /// The number that a value is, if it is a constant integer or boolean.
    #[track_caller]
    pub fn as_integer(&self, value: impl Into<Expr>) -> Option<i64> {
        self.attempt("as_integer", || match value.into() {
            Expr(Form::Place(_)) => Ok(None),
            value => Ok(self.constant_of(&self.stored(value, None)?)),
        })?
    }

    /// The scalars of a value, for [`low`](Self::low): members and elements in order, and a
    /// matrix row by row. After a mistake there are none.
    #[track_caller]
    pub fn scalars(&self, value: impl Into<Expr>) -> Vec<Value> {
        let data = self.attempt("scalars", || self.data(value.into(), None));
        data.map(|data| data.scalars.to_vec()).unwrap_or_default()
    }

    /// The value that has these [`scalars`](Self::scalars).
    #[track_caller]
    pub fn from_scalars(&self, ty: impl Into<DataType>, scalars: &[Value]) -> Expr {
        self.compute("from_scalars", || {
            let ty = ty.into();
            let types = shape::scalar_types(&ty)?;
            ensure(types.len() == scalars.len(), || {
                format!("{ty} does not have {} scalars", scalars.len())
            })?;
            let checked = scalars.iter().zip(types).map(|(&scalar, ty)| {
                let ty = self.code_type(ty)?;
                self.emit(|f| f.typed(scalar, ty).map(|operand| f.value(operand)))
            });
            Ok(self.define(ty, checked.collect::<Result<_>>()?))
        })
    }

    /// The one way to the builder below. `write` must not use `self`.
    pub(super) fn emit<T>(&self, write: impl FnOnce(&mut FunctionBuilder<'m>) -> T) -> T {
        write(&mut self.low.borrow_mut())
    }

    /// Runs one public call, unless an earlier one has failed. Such calls use each other, and a
    /// mistake is blamed on the outermost.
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
        low.module.outer_call.take_if(|_| is_outermost);
        low.can_run()
    }

    /// Like [`attempt`](Self::attempt), for a call that gives a value.
    #[track_caller]
    pub(super) fn compute(&self, method: &'static str, run: impl FnOnce() -> Result<Expr>) -> Expr {
        self.attempt(method, run).unwrap_or(Expr::NONE)
    }

    /// Like [`attempt`](Self::attempt), for a call that gives a place.
    #[track_caller]
    pub(super) fn locate(
        &self,
        method: &'static str,
        run: impl FnOnce() -> Result<Location>,
    ) -> Place {
        self.attempt(method, run).map_or(Place(Id::NONE), |location| self.place(location))
    }

    pub(super) fn define(&self, ty: DataType, scalars: Arc<[Value]>) -> Expr {
        self.keep(Stored { ty, parts: Parts::Scalars(scalars) })
    }

    pub(super) fn define_scalar(&self, ty: ScalarType, scalar: Value) -> Expr {
        self.define(ty.into(), [scalar].into())
    }

    pub(super) fn define_vector(&self, ty: ScalarType, scalars: &[Value]) -> Expr {
        self.define(shape::vector(ty, scalars.len()), scalars.into())
    }

    pub(super) fn keep(&self, value: Stored) -> Expr {
        let values = &mut self.tables.borrow_mut().values;
        values.push(value);
        Expr(Form::Computed(self.owner.id(values.len() - 1)))
    }

    pub(super) fn place(&self, location: Location) -> Place {
        let places = &mut self.tables.borrow_mut().places;
        places.push(location);
        Place(self.owner.id(places.len() - 1))
    }

    pub(super) fn location(&self, place: Place) -> Result<Location> {
        Ok(self.tables.borrow().places[self.owner.index_of(place.0, "place", "function")?].clone())
    }

    /// It reads no place.
    pub(super) fn ty(&self, value: Expr) -> Result<DataType> {
        match value.0 {
            Form::Place(place) => Ok(self.location(place)?.ty),
            _ => Ok(self.stored(value, None)?.ty),
        }
    }

    /// A literal without a type takes `wanted`, if that can hold its kind of number.
    pub(super) fn stored(&self, value: Expr, wanted: Option<ScalarType>) -> Result<Stored> {
        match value.0 {
            Form::Computed(id) => Ok(self.tables.borrow().values
                [self.owner.index_of(id, "value", "function")?]
            .clone()),
            Form::Literal { number, ty, is_typed } => {
                let fits = |ty: &ScalarType| match number {
                    Number::Integer(_) => *ty != ScalarType::Bool,
                    Number::Float(_) => ty.is_float(),
                };
                let ty = wanted.filter(|ty| !is_typed && fits(ty)).unwrap_or(ty);
                Ok(Stored {
                    ty: ty.into(),
                    parts: Parts::Scalars([self.literal(number, ty)?].into()),
                })
            }
            Form::Place(place) => self.read(&self.location(place)?),
            Form::Opaque(_) => Err(Error::invalid("expected a value, found a handle")),
            Form::Void => Err(Error::invalid("the value comes from a call that gives nothing")),
        }
    }

    #[allow(clippy::cast_precision_loss, reason = "it rounds to the nearest")]
    fn literal(&self, number: Number, ty: ScalarType) -> Result<Value> {
        let code_type = self.code_type(ty)?;
        let literal = match number {
            Number::Integer(number) if ty.is_float() => Value::float(code_type, number as f64),
            Number::Integer(number) => Value::int(code_type, number),
            Number::Float(number) => Value::float(code_type, number),
        };
        self.emit(|f| f.operand(literal, None).map(|operand| f.value(operand)))
    }

    pub(super) fn data(&self, value: Expr, wanted: Option<ScalarType>) -> Result<Data> {
        self.split(self.stored(value, wanted)?)
    }

    pub(super) fn split(&self, Stored { ty, parts }: Stored) -> Result<Data> {
        let scalars = match parts {
            Parts::Scalars(scalars) => scalars,
            Parts::Native(vector) => {
                self.emit(|f| (0..ty.scalar_count()).map(|lane| f.extract(vector, lane)).collect())
            }
            Parts::Zero => {
                let types = shape::scalar_types(&ty)?.into_iter();
                types.map(|ty| self.code_type(ty).map(Value::zero)).collect::<Result<_>>()?
            }
        };
        Ok(Data { ty, scalars })
    }

    /// The scalars of a value that is given to a place of type `ty`. One scalar fills a vector or
    /// a matrix.
    pub(super) fn assigned(&self, value: Expr, ty: &DataType) -> Result<Arc<[Value]>> {
        let data = self.data(value, ty.scalar())?;
        match (&data.ty, ty.scalar(), &*data.scalars) {
            _ if shape::is_assignable(&data.ty, ty) => Ok(data.scalars),
            (DataType::Scalar(from), Some(to), &[scalar]) if code_type(*from) == code_type(to) => {
                Ok(std::iter::repeat_n(scalar, shape::value_size(ty)?).collect())
            }
            _ => Err(expected(ty, &data.ty)),
        }
    }

    /// The components of a vector of this length and type, whatever its sign.
    pub(super) fn components(
        &self,
        value: Expr,
        ty: ScalarType,
        length: usize,
    ) -> Result<Arc<[Value]>> {
        let (data, wanted) = (self.data(value, Some(ty))?, shape::vector(ty, length));
        if shape::is_assignable(&data.ty, &wanted) {
            Ok(data.scalars)
        } else {
            Err(expected(wanted, &data.ty))
        }
    }

    pub(super) fn scalar(&self, value: Expr, ty: ScalarType) -> Result<Value> {
        Ok(self.components(value, ty, 1)?[0])
    }

    /// An integer of any type as an index.
    pub(super) fn index_value(&self, index: Expr) -> Result<Index> {
        let stored = self.stored(index, None)?;
        let scalar =
            stored.ty.scalar().filter(|&ty| shape::is_integer(ty) && stored.ty.scalar_count() == 1);
        let scalar = scalar.ok_or_else(|| expected("an integer", &stored.ty))?;
        if let Some(constant) = self.constant_of(&stored) {
            let position = constant
                .try_into()
                .map_err(|_| Error::invalid(format!("{constant} is no index")))?;
            return Ok(Index::Constant(position));
        }
        let value = self.split(stored)?.scalars[0];
        Ok(Index::Dynamic(self.converted(value, scalar, ScalarType::U32)))
    }

    pub(super) fn constant_of(&self, value: &Stored) -> Option<i64> {
        let ty = value.ty.scalar().filter(|ty| !ty.is_float() && value.ty.scalar_count() == 1)?;
        let number = match &value.parts {
            Parts::Zero => 0,
            Parts::Scalars(scalars) => self.integer_constant(*scalars.first()?)?,
            Parts::Native(_) => return None,
        };
        let unused_bits = if ty.is_signed() { 64 - shape::bits(ty) } else { 0 };
        Some((number << unused_bits).cast_signed() >> unused_bits)
    }

    /// Zero-extended.
    pub(super) fn integer_constant(&self, scalar: Value) -> Option<u64> {
        self.emit(|f| f.operand(scalar, None).ok().and_then(|operand| f.integer(operand)))
    }

    /// Whether the module's 16-bit types are those that the scalar needs is checked here.
    pub(super) fn code_type(&self, scalar: ScalarType) -> Result<Type> {
        if shape::bits(scalar) == 16 && (scalar.size() == 2) != self.is_native_16_bit() {
            let needs = if scalar.size() == 2 { "needs" } else { "cannot be in a module with" };
            return Err(Error::invalid(format!("{scalar} {needs} the flag NATIVE_LOW_PRECISION")));
        }
        Ok(code_type(scalar))
    }

    pub(super) fn is_native_16_bit(&self) -> bool {
        self.emit(|f| f.module.info.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION))
    }

    /// Whether the shader model is at least 6.`minor`.
    pub(super) fn has_model(&self, minor: u32) -> bool {
        self.emit(|f| f.module.info.shader_model >= ShaderModel::new(6, minor))
    }
}

/// Goes on with a function that was started below, such as one that a library exports.
impl<'m> From<FunctionBuilder<'m>> for Body<'m> {
    fn from(mut low: FunctionBuilder<'m>) -> Self {
        low.removes_dead_code = true;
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
