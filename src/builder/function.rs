//! The function builder's state, and how it checks operands.

use std::fmt;
use std::panic::Location;

use super::dominance::{Dominance, FIRST_BLOCK};
use super::module::ModuleBuilder;
use super::owner::{Owner, ensure, expect_count};
use super::symbols::Function;
use super::tables::Linkage;
use super::value::{Form, Operand, Type, Value, Values};
use super::variables::Variables;
use crate::info::Entry;
use crate::ir::{self, Attachment, BlockId, FastMap, FunctionId, InstructionId, Position, TypeId};
use crate::passes::{self, Accuracy};
use crate::{Error, Result};

/// The string attributes that DXIL has, with their values.
const ATTRIBUTES: [(&str, &str); 4] = [
    ("fp32-denorm-mode", "any"),
    ("fp32-denorm-mode", "preserve"),
    ("fp32-denorm-mode", "ftz"),
    ("waveops-include-helper-lanes", ""),
];

/// Writes the body of one function. Instructions go to the end of the current block.
///
/// After an error every method does nothing, and [`finish`](Self::finish) reports the first one.
/// A value, block or variable of another function is such an error.
#[must_use = "a function has no body until `finish` is called"]
pub struct FunctionBuilder<'m> {
    pub(super) module: &'m mut ModuleBuilder,
    /// [`Self::module`] lets the caller swap the module for another.
    module_owner: Owner,
    pub(super) owner: Owner,
    pub(super) symbol: usize,
    name: String,
    /// `None` if the module had failed, so that nothing runs.
    pub(super) function: Option<FunctionId>,
    entry: Option<usize>,
    /// In the order that they were made. They join the function when it is finished.
    pub(super) blocks: Vec<BlockId>,
    pub(super) current: usize,
    pub(super) prologue: Prologue,
    pub(super) terminated: Vec<bool>,
    pub(super) incoming: FastMap<InstructionId, Vec<(BlockId, ir::Value)>>,
    pub(super) dominance: Dominance,
    pub(super) variables: Variables,
    pub(super) is_precise: bool,
    /// How many wave and quad operations it has so far, and calls that may hold one.
    pub(super) wave_operations: usize,
    /// Whether constants are folded and dead code is removed. The higher layer relies on both: it
    /// computes every component of a value, used or not.
    pub(super) simplifies: bool,
    pub(super) attributes: Vec<(&'static str, &'static str)>,
    /// The source function that is being written, and those that it is inlined into.
    pub(super) frame: ir::FrameId,
    pub(super) outer_frames: Vec<ir::FrameId>,
    /// For a debugger: the innermost block of statements, and what has happened to variables.
    pub(super) scope: Option<ir::debug::ScopeId>,
    pub(super) debug: Option<Box<super::debug::Log>>,
}

/// The start of the first block: allocas, and then what every later instruction can use.
#[derive(Default)]
pub(super) struct Prologue {
    last_alloca: Option<InstructionId>,
    last: Option<InstructionId>,
    /// Whether instructions go here for now, and not to the current block.
    pub(super) is_current: bool,
}

impl ModuleBuilder {
    /// Starts the body of a function, in its first block.
    #[track_caller]
    pub fn define(&mut self, function: Function) -> FunctionBuilder<'_> {
        let index = self.attempt("define", |module| {
            let index = module.owner.index_of(function.0, "function", "module")?;
            let symbol = &module.symbols.all[index];
            ensure(symbol.needs_body(), || {
                format!("function {:?} is an import, or has a body already", symbol.name)
            })?;
            module.check_entry_parameters(index).map(|()| index)
        });
        FunctionBuilder::new(self, index)
    }

    /// Declares and starts an exported function without parameters or a result.
    ///
    /// That suits a hull shader's patch-constant function and every entry but those which take a
    /// ray's payload.
    #[track_caller]
    pub fn define_entry(&mut self, name: &str) -> FunctionBuilder<'_> {
        let function = self.declare(name, Linkage::Export, Type::VOID, &[]);
        self.define(function)
    }
}

impl<'m> FunctionBuilder<'m> {
    /// Without a symbol the module has failed, so nothing will run.
    fn new(module: &'m mut ModuleBuilder, symbol: Option<usize>) -> Self {
        let name = symbol.map(|symbol| module.symbols.all[symbol].name.clone()).unwrap_or_default();
        let function = symbol.and_then(|symbol| match module.place(symbol) {
            ir::Value::Function(function) => Some(function),
            _ => None,
        });
        function.into_iter().for_each(|function| module.ir.start_body(function));
        module.ir.current_source = None;
        let mut builder = Self {
            frame: module.ir.add(ir::Frame::default()),
            outer_frames: Vec::new(),
            scope: None,
            debug: module.ir.debug.as_ref().map(|_| Box::default()),
            module_owner: module.owner,
            owner: Owner::unique(),
            symbol: symbol.unwrap_or(0),
            entry: module.entries.get(&name).copied(),
            name,
            function,
            module,
            blocks: Vec::new(),
            current: FIRST_BLOCK,
            prologue: Prologue::default(),
            terminated: Vec::new(),
            incoming: FastMap::default(),
            dominance: Dominance::new(),
            variables: Variables::default(),
            is_precise: false,
            wave_operations: 0,
            simplifies: false,
            attributes: Vec::new(),
        };
        builder.block("entry");
        builder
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

    /// The type of a value, or `VOID` after an error.
    #[track_caller]
    pub fn type_of(&mut self, value: impl Into<Value>) -> Type {
        let ty = self.attempt("type_of", |f| Ok(f.operand(value.into(), None)?.ty));
        ty.map_or(Type::VOID, |ty| self.module.public_type(ty))
    }

    /// Calls a function, and returns its result if it has one.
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
            let mut operands = arguments.map_err(|error| error.within(format!("{name:?}")))?;
            operands.insert(0, f.module.address(callee));
            f.wave_operations += usize::from(f.module.symbols.all[callee].may_use_waves);
            f.push_call(result, &operands)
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
            let known = ATTRIBUTES.into_iter().find(|&known| known == (key, value));
            let known = known.ok_or_else(|| {
                Error::invalid(format!("DXIL has no attribute {key:?} with the value {value:?}"))
            })?;
            f.attributes.retain(|&(other, _)| other != key);
            f.attributes.push(known);
            Ok(())
        });
    }

    pub(super) fn fail(&mut self, error: Error) {
        self.module.fail(error.within(format!("function {:?}", self.name)));
    }

    #[inline]
    pub(super) fn can_run(&mut self) -> bool {
        if self.module.owner != self.module_owner {
            self.refuse_other_module();
        }
        !self.module.has_failed()
    }

    #[cold]
    fn refuse_other_module(&mut self) {
        self.fail(Error::invalid("its module was replaced while it was being built"));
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
        result.map_err(|error| self.fail_in_call(error, &call, caller)).ok()
    }

    #[cold]
    pub(super) fn fail_in_call(
        &mut self,
        error: Error,
        call: &dyn fmt::Display,
        caller: &Location<'_>,
    ) {
        let ir = &self.module.ir;
        if !ir.span_at(ir.current_source).is_none() {
            // The source's own place says more than the front end's line and a block's number.
            self.module.fail(ir.locate(error, ir.current_source));
        } else if self.can_run() {
            let error = self.module.in_call(error, call, caller);
            self.fail(error.within(self.label(self.blocks[self.current])));
        }
    }

    /// For messages. Names need not differ, so the number is given too.
    pub(super) fn label(&self, block: BlockId) -> String {
        let number = self.blocks.binary_search(&block).unwrap_or_default();
        format!("block {number} {:?}", self.module.ir.text(self.module.ir[block].name))
    }

    /// Like [`attempt`](Self::attempt), for a call that returns a value.
    #[track_caller]
    pub(super) fn compute(
        &mut self,
        call: impl fmt::Display,
        run: impl FnOnce(&mut Self) -> Result<Operand>,
    ) -> Value {
        self.attempt(call, run).map_or(Value::NONE, |operand| self.value(operand))
    }

    #[inline]
    pub(super) fn value(&self, operand: Operand) -> Value {
        Value(match operand.value {
            ir::Value::Argument(_) | ir::Value::Instruction(_) => {
                Form::OfFunction(self.owner, operand)
            }
            _ => Form::OfModule(self.module.owner, operand),
        })
    }

    /// Checks that a value is this function's to use, and has the type if one is wanted.
    #[inline]
    pub(super) fn operand(&mut self, value: Value, wanted: Option<TypeId>) -> Result<Operand> {
        match value.0 {
            Form::OfFunction(owner, operand)
                if owner == self.owner
                    && wanted.is_none_or(|wanted| wanted == operand.ty)
                    && !matches!(self.module.ir[operand.ty], ir::Type::Void) =>
            {
                Ok(operand)
            }
            _ => self.other_operand(value, wanted),
        }
    }

    fn other_operand(&mut self, value: Value, wanted: Option<TypeId>) -> Result<Operand> {
        let operand = match value.0 {
            Form::OfFunction(owner, operand) => {
                ensure(owner == self.owner, || "the value belongs to another function".into())?;
                operand
            }
            Form::OfModule(owner, operand) if owner == self.module.owner => operand,
            Form::Literal(..) | Form::OfModule(..) => return self.module.constant(value, wanted),
            Form::Symbol(id) => {
                let index = self.module.owner.index_of(id, "global", "module")?;
                self.module.address(index)
            }
        };
        let has_result = self.module.ir[operand.ty] != ir::Type::Void;
        ensure(has_result, || "the value comes from a call that returns nothing".into())?;
        self.module.expect_type(operand.ty, wanted).map(|()| operand)
    }

    pub(super) fn typed(&mut self, value: Value, ty: Type) -> Result<Operand> {
        let ty = self.module.ty(ty)?;
        self.operand(value, Some(ty))
    }

    /// Two operands of one type, which a literal takes from the other.
    pub(super) fn pair(&mut self, left: Value, right: Value) -> Result<[Operand; 2]> {
        if left.has_own_type() {
            let left = self.operand(left, None)?;
            return Ok([left, self.operand(right, Some(left.ty))?]);
        }
        let ty = self.common_type([left, right])?;
        Ok([self.operand(left, ty)?, self.operand(right, ty)?])
    }

    /// The type of the first value that has its own, or else the first one's default.
    pub(super) fn common_type(
        &mut self,
        values: impl IntoIterator<Item = Value, IntoIter: Clone>,
    ) -> Result<Option<TypeId>> {
        let mut values = values.into_iter().filter(|&value| value != Value::UNDEFINED);
        let model = values.clone().find(|value| value.has_own_type()).or(values.next());
        model.map(|value| Ok(self.operand(value, None)?.ty)).transpose()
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
        let ir = &self.module.ir;
        let arguments = self.function.map_or(&[][..], |function| &ir[ir[function].arguments]);
        let argument = *arguments.get(index).ok_or_else(|| {
            Error::invalid(format!("there is no parameter {index} among {}", arguments.len()))
        })?;
        Ok(Operand { value: ir::Value::Argument(argument), ty: ir[argument].ty })
    }

    /// The entry that this function is, or computes the patch constants of.
    pub(super) fn entry(&self) -> Option<&Entry> {
        self.entry.map(|index| &self.module.info.entries[index])
    }

    pub(super) fn entry_mut(&mut self) -> Option<&mut Entry> {
        self.entry.map(|index| &mut self.module.info.entries[index])
    }

    pub(super) fn expect_open(&self) -> Result<()> {
        ensure(!self.terminated[self.current], || "the block has its terminator already".into())
            .map_err(|error| error.with_help("call `switch_to` with another block first"))
    }

    /// Adds an instruction where its kind belongs, which for most is the current block's end.
    pub(super) fn push(&mut self, op: ir::Op, ty: TypeId, operands: &[Operand]) -> Result<Operand> {
        match self.folded(op, ty, operands) {
            Some(value) => Ok(Operand { value, ty }),
            None => self.push_unfolded(op, ty, operands),
        }
    }

    pub(super) fn push_unfolded(
        &mut self,
        op: ir::Op,
        ty: TypeId,
        operands: &[Operand],
    ) -> Result<Operand> {
        let (block, first_block) = (self.blocks[self.current], self.blocks[FIRST_BLOCK]);
        let id =
            self.module.ir.add_instruction(op, ty, operands.iter().map(|operand| operand.value));
        let after =
            |previous: Option<_>| previous.map_or(Position::Start(first_block), Position::After);
        let position = match op {
            ir::Op::Alloca { .. } => after(self.prologue.last_alloca.replace(id)),
            ir::Op::Phi { .. } => Position::Start(block),
            _ if self.prologue.is_current => {
                after(self.prologue.last.replace(id).or(self.prologue.last_alloca))
            }
            _ => self.expect_open().map(|()| Position::End(block))?,
        };
        self.module.ir.insert(position, id);
        Ok(Operand { value: ir::Value::Instruction(id), ty })
    }

    /// Only exact results are used, since it is not yet known which code is precise.
    fn folded(&mut self, op: ir::Op, ty: TypeId, operands: &[Operand]) -> Option<ir::Value> {
        /// As many as `Dot4` has, with its callee and its opcode. No longer operation folds.
        const MAX_OPERANDS: usize = 10;
        if !self.simplifies
            || !passes::may_fold(&self.module.ir, op, ty, operands.iter().map(|it| it.value))
        {
            return None;
        }
        let mut values = [operands.first()?.value; MAX_OPERANDS];
        let values = values.get_mut(..operands.len())?;
        values.iter_mut().zip(operands).for_each(|(value, operand)| *value = operand.value);
        passes::fold(&mut self.module.ir, op, ty, values, Accuracy::Exact)
    }

    /// Runs `write` at the start of the function. It may use only constants and addresses.
    pub(super) fn in_prologue<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let was_current = std::mem::replace(&mut self.prologue.is_current, true);
        let result = write(self);
        self.prologue.is_current = was_current;
        result
    }

    /// The instructions that [`in_prologue`](Self::in_prologue) has written.
    pub(super) fn prologue_instructions(&self) -> impl Iterator<Item = InstructionId> {
        let earlier = |&id: &InstructionId| self.module.ir.previous_instruction(id);
        std::iter::successors(self.prologue.last, earlier)
    }

    /// The callee is the first of the operands.
    pub(super) fn push_call(&mut self, result: TypeId, operands: &[Operand]) -> Result<Operand> {
        let call = self.push(ir::Op::PLAIN_CALL, result, operands)?;
        if self.is_precise && self.module.ir[self.module.ir.scalar_type(result)].is_floating_point()
        {
            self.mark(call, "dx.precise");
        }
        Ok(call)
    }

    /// Attaches metadata of this kind, with the value 1, to an instruction.
    pub(super) fn mark(&mut self, instruction: Operand, kind: &str) {
        let ir::Value::Instruction(id) = instruction.value else { return };
        let ir = &mut self.module.ir;
        let one = ir.intern_integer(32, 1);
        let one = ir.intern_metadata_value(one);
        let (kind, node) = (ir.intern_metadata_kind(kind), ir.intern_metadata_tuple(&[Some(one)]));
        ir.notes_mut(id).attachments = ir.add_list([Attachment { kind, node }]);
    }

    /// The number that an operand is, if it is a constant integer.
    pub(super) fn integer(&self, operand: Operand) -> Option<u64> {
        self.module.ir.integer(operand.value)
    }
}

impl fmt::Debug for FunctionBuilder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut summary = f.debug_struct("FunctionBuilder");
        summary.field("name", &self.name).field("block", &self.current).finish_non_exhaustive()
    }
}
