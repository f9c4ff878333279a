//! The function builder's state, and how it checks operands.

use std::fmt;
use std::panic::Location;

use super::body::{self, Body, FIRST_BLOCK, Operand, Source};
use super::module::in_call;
use super::value::Form;
use super::{Function, ModuleBuilder, Owner, Type, Value, Values, ensure, finish};
use crate::info::Entry;
use crate::ir::{self, TypeId};
use crate::{Error, Result};

/// The string attributes that DXIL has, with their values.
const ATTRIBUTES: [(&str, &[&str]); 2] =
    [("fp32-denorm-mode", &["any", "preserve", "ftz"]), ("waveops-include-helper-lanes", &[""])];

/// Writes the body of one function. Instructions go to the end of the current block.
///
/// After a mistake every method does nothing, and [`finish`](Self::finish) reports the first one.
/// A value, block or variable of another function is such a mistake.
#[must_use = "a function has no body until `finish` is called"]
pub struct FunctionBuilder<'m> {
    pub(super) module: &'m mut ModuleBuilder,
    /// [`Self::module`] lets the caller swap the module for another.
    module_owner: Owner,
    pub(super) owner: Owner,
    pub(super) symbol: usize,
    name: String,
    pub(super) body: Body,
    pub(super) current: usize,
    pub(super) is_precise: bool,
    pub(super) attributes: Vec<(&'static str, &'static str)>,
}

impl<'m> FunctionBuilder<'m> {
    /// Without a symbol the module has failed, so nothing will run.
    pub(super) fn new(module: &'m mut ModuleBuilder, symbol: Option<usize>) -> Self {
        let first = body::Block { name: "entry".into(), ..body::Block::default() };
        Self {
            module_owner: module.owner,
            owner: Owner::unique(),
            symbol: symbol.unwrap_or(0),
            name: symbol.map(|it| module.symbols.all[it].name.clone()).unwrap_or_default(),
            module,
            body: Body { blocks: vec![first], ..Body::default() },
            current: FIRST_BLOCK,
            is_precise: false,
            attributes: Vec::new(),
        }
    }

    /// The module, to declare types, resources, globals and functions as they are met.
    pub fn module(&mut self) -> &mut ModuleBuilder {
        self.module
    }

    /// The parameter at this place, counted from 0.
    #[track_caller]
    pub fn parameter(&mut self, index: usize) -> Value {
        self.compute("parameter", |f| f.parameter_operand(index))
    }

    /// The type of a value, or `VOID` after a mistake.
    #[track_caller]
    pub fn type_of(&mut self, value: impl Into<Value>) -> Type {
        let ty = self.attempt("type_of", |f| Ok(f.operand(value.into(), None)?.ty));
        ty.map_or(Type::VOID, |ty| self.module.public_type(ty))
    }

    /// Calls a function, and gives its result if it has one.
    #[track_caller]
    pub fn call(&mut self, function: Function, arguments: impl Values) -> Value {
        self.compute("call", |f| {
            let callee = f.module.owner.index_of(function.0, "function", "module")?;
            let (result, parameters) = f.signature(callee)?;
            let (parameters, name) =
                (parameters.to_vec(), f.module.symbols.all[callee].name.clone());
            ensure(callee != f.symbol, || "DXIL has no recursion".into())?;
            ensure(!f.module.entries.contains_key(&name), || format!("{name:?} is an entry"))?;
            let arguments = f.operands(&arguments.into_values(), &parameters);
            f.push_call(callee, result, arguments.map_err(|it| it.within(format!("{name:?}")))?)
        })
    }

    /// Whether later floating-point code must be kept as written, like HLSL's `precise`.
    ///
    /// At first it need not be: as in DXC, it has LLVM's `fast` flags.
    pub fn set_precise(&mut self, is_precise: bool) {
        self.is_precise = is_precise;
    }

    /// Sets `fp32-denorm-mode` to `any`, `preserve` or `ftz`, or `waveops-include-helper-lanes`
    /// to the empty string. DXIL has no other attributes.
    #[track_caller]
    pub fn set_attribute(&mut self, key: &str, value: &str) {
        self.attempt("set_attribute", |f| {
            let known = ATTRIBUTES.iter().find(|it| it.0 == key);
            let known = known.and_then(|it| Some((it.0, *it.1.iter().find(|it| **it == value)?)));
            let known = known.ok_or_else(|| {
                Error::invalid(format!("DXIL has no attribute {key:?} with the value {value:?}"))
            })?;
            f.attributes.retain(|it| it.0 != key);
            f.attributes.push(known);
            Ok(())
        });
    }

    /// Checks the body and gives it to the module. Blocks that nothing reaches are left out.
    ///
    /// # Errors
    ///
    /// The first mistake of any call so far. Otherwise a block without a terminator, a phi that
    /// does not match its block's predecessors, a value that is used where it may not have been
    /// computed, or a loop with two ways in.
    pub fn finish(mut self) -> Result<()> {
        if self.can_run() {
            finish::finish(&mut self).unwrap_or_else(|error| self.fail(error));
        }
        self.module.status()
    }

    fn fail(&mut self, error: Error) {
        self.module.fail(error.within(format!("function {:?}", self.name)));
    }

    fn can_run(&mut self) -> bool {
        if self.module.owner != self.module_owner {
            self.fail(Error::invalid("its module was replaced while it was being built"));
        }
        !self.module.has_failed()
    }

    /// Runs one public call, unless an earlier one has failed.
    #[track_caller]
    pub(super) fn attempt<T>(
        &mut self,
        call: impl fmt::Display,
        run: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Option<T> {
        let caller = Location::caller();
        let result = self.can_run().then(|| run(self))?;
        let placed = |error| in_call(error, call, caller);
        result.map_err(|it| self.fail(placed(it).within(self.body.label(self.current)))).ok()
    }

    /// Like [`attempt`](Self::attempt), for a call that gives a value.
    #[track_caller]
    pub(super) fn compute(
        &mut self,
        call: impl fmt::Display,
        run: impl FnOnce(&mut Self) -> Result<Operand>,
    ) -> Value {
        self.attempt(call, run).map_or(Value::NONE, |operand| self.value(operand))
    }

    pub(super) fn value(&self, operand: Operand) -> Value {
        Value(match operand.source {
            Source::Constant(constant) => Form::Interned(self.module.owner, constant, operand.ty),
            Source::Symbol(index) => Form::Global(self.module.owner.id(index)),
            Source::Parameter(index) => Form::Parameter(self.owner.id(index)),
            Source::Instruction(index) => Form::Instruction(self.owner.id(index)),
        })
    }

    /// Checks that a value is this function's to use, and has the type if one is wanted.
    pub(super) fn operand(&mut self, value: Value, wanted: Option<TypeId>) -> Result<Operand> {
        let own = |id| self.owner.index_of(id, "value", "function");
        let operand = match value.0 {
            Form::Literal(..) | Form::Interned(..) => {
                self.module.constant_operand(value, wanted)?
            }
            Form::Global(id) => {
                let index = self.module.owner.index_of(id, "global", "module")?;
                self.module.address(index)
            }
            Form::Parameter(id) => self.parameter_operand(own(id)?)?,
            Form::Instruction(id) => self.body.result(own(id)?),
        };
        let has_result = self.module.ir[operand.ty] != ir::Type::Void;
        ensure(has_result, || "the value comes from a call that gives nothing".into())?;
        self.module.expect_type(operand.ty, wanted).map(|()| operand)
    }

    pub(super) fn typed(&mut self, value: Value, ty: Type) -> Result<Operand> {
        let ty = self.module.ty(ty)?;
        self.operand(value, Some(ty))
    }

    /// Two operands of one type, which a literal takes from the other.
    pub(super) fn pair(&mut self, left: Value, right: Value) -> Result<[Operand; 2]> {
        let ty = self.common_type([left, right])?;
        Ok([self.operand(left, ty)?, self.operand(right, ty)?])
    }

    /// The type of the first value that has its own, or else the first one's default.
    pub(super) fn common_type(
        &mut self,
        values: impl IntoIterator<Item = Value, IntoIter: Clone>,
    ) -> Result<Option<TypeId>> {
        let mut values = values.into_iter().filter(|&it| it != Value::UNDEFINED);
        let model = values.clone().find(|it| it.has_own_type()).or(values.next());
        model.map(|it| Ok(self.operand(it, None)?.ty)).transpose()
    }

    fn operands(&mut self, values: &[Value], types: &[TypeId]) -> Result<Vec<Operand>> {
        expect_count(values.len(), types.len(), "arguments")?;
        let each = values.iter().zip(types).enumerate().map(|(at, (&value, &ty))| {
            self.operand(value, Some(ty)).map_err(|error| error.within(format!("argument {at}")))
        });
        each.collect()
    }

    pub(super) fn signature(&self, symbol: usize) -> Result<(TypeId, &[TypeId])> {
        let signature = self.module.ir.signature(self.module.symbols.all[symbol].ty);
        signature.ok_or_else(|| Error::invalid("it is not a function"))
    }

    fn parameter_operand(&self, index: usize) -> Result<Operand> {
        let parameters = self.signature(self.symbol)?.1;
        let ty = *parameters.get(index).ok_or_else(|| {
            Error::invalid(format!("there is no parameter {index} among {}", parameters.len()))
        })?;
        Ok(Operand { source: Source::Parameter(index), ty })
    }

    /// The entry that this function is, or computes the patch constants of.
    pub(super) fn entry(&self) -> Option<&Entry> {
        self.module.entries.get(&self.name).map(|&index| &self.module.info.entries[index])
    }

    pub(super) fn expect_open(&self) -> Result<()> {
        ensure(!self.is_terminated(), || "the block has its terminator already".into())
            .map_err(|error| error.with_help("call `switch_to` with another block first"))
    }

    /// Appends an instruction to the current block, and gives its index.
    pub(super) fn append(
        &mut self,
        op: ir::Op,
        ty: TypeId,
        operands: Vec<Operand>,
    ) -> Result<usize> {
        self.expect_open().map(|()| self.body.push(self.current, op, ty, operands))
    }

    pub(super) fn push(
        &mut self,
        op: ir::Op,
        ty: TypeId,
        operands: Vec<Operand>,
    ) -> Result<Operand> {
        self.append(op, ty, operands).map(|index| self.body.result(index))
    }

    pub(super) fn push_call(
        &mut self,
        callee: usize,
        result: TypeId,
        mut arguments: Vec<Operand>,
    ) -> Result<Operand> {
        arguments.insert(0, self.module.address(callee));
        let op = ir::Op::Call { attributes: None, convention: ir::CallConvention::default() };
        let index = self.append(op, result, arguments)?;
        let is_float = self.module.ir[self.module.ir.scalar_type(result)].is_floating_point();
        self.body.instructions[index].mark = (self.is_precise && is_float).then_some("dx.precise");
        Ok(self.body.result(index))
    }

    /// The number that an operand is, if it is a constant integer.
    pub(super) fn integer(&self, operand: Operand) -> Option<u64> {
        match operand.source {
            Source::Constant(constant) => self.module.ir.integer(constant),
            _ => None,
        }
    }
}

pub(super) fn expect_count(given: usize, wanted: usize, what: &str) -> Result<()> {
    ensure(given == wanted, || format!("the number of {what} must be {wanted}, not {given}"))
}

impl fmt::Debug for FunctionBuilder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut summary = f.debug_struct("FunctionBuilder");
        summary.field("name", &self.name).field("block", &self.current).finish_non_exhaustive()
    }
}
