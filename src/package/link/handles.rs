//! Has each handle made as the target makes them.
//!
//! A library loads a resource from a global and passes it to `createHandleForLib`. Libraries differ
//! in that global's type and name, and in whether they annotate the handle. In `lib_6_x` what is
//! loaded can go through parameters and variables first.

use super::group_shared::scalars_of;
use super::library::Library;
use super::operations::Operations;
use crate::info::{Resource, ResourceClass, ResourceProperties, ShaderModel};
use crate::ir::ops::{DxOp, Operand, Slot};
use crate::ir::{
    Access, Alignment, BinaryOp, CastOp, ConstantKind, FastMap, FastSet, FunctionId, InstructionId,
    MathFlags, Module, Op, Position, Translation, Type, TypeId, Value,
};
use crate::passes::remove_dead_code;
use crate::support::code::Coded;
use crate::{Error, ModuleInfo, Result};

const NON_UNIFORM: &str = "dx.nonuniform";
/// A longer chain of `getelementptr`s leads to no resource.
const MOST_STEPS: usize = 16;

/// A resource of the new module.
#[derive(Clone, Copy)]
struct Merged {
    range_id: u64,
    /// In a library, its global and what is loaded from that.
    variable: Option<(Value, TypeId)>,
}

/// What a `load` from a library's resource reads.
struct Element {
    position: usize,
    /// The sum of these products is its index.
    terms: Vec<(Value, u64)>,
    is_non_uniform: bool,
}

pub(super) struct Handles<'a> {
    module: &'a mut Module,
    pub(super) info: &'a mut ModuleInfo,
    merged: Vec<Merged>,
    counts: FastMap<ResourceClass, u64>,
    /// Among the merged resources, for each global that was a library's own.
    pub(super) positions: FastMap<Value, usize>,
    operations: Operations,
}

fn untraceable() -> Error {
    Error::unsupported("a resource is passed to a function that stays a call")
        .with_help("link the library that defines the function, and do not export it")
}

impl<'a> Handles<'a> {
    pub(super) fn new(module: &'a mut Module, info: &'a mut ModuleInfo) -> Self {
        let (merged, counts, positions) = Default::default();
        let operations = Operations::new(info.flags);
        Self { module, info, merged, counts, positions, operations }
    }

    fn annotates(&self) -> bool {
        self.info.shader_model >= ShaderModel::ANNOTATED_HANDLES
    }

    /// Adds a library's resource, and returns the symbol for the metadata, which has its HLSL type.
    pub(super) fn declare(
        &mut self,
        library: &Library<'_>,
        position: usize,
        name: &str,
    ) -> Result<Value> {
        let (symbol, variable) = self.symbol(library, position, name)?;
        let resource = &library.analysis.info.resources[position];
        let count = self.counts.entry(resource.class).or_default();
        self.merged.push(Merged { range_id: std::mem::replace(count, *count + 1), variable });
        self.info.resources.push(resource.clone());
        Ok(symbol)
    }

    fn symbol(
        &mut self,
        library: &Library<'_>,
        position: usize,
        name: &str,
    ) -> Result<(Value, Option<(Value, TypeId)>)> {
        let (source, resource) = (&library.module, &library.analysis.info.resources[position]);
        let malformed = || {
            Error::malformed(format!(
                "{}: resource {:?} has no global",
                library.name, resource.name
            ))
        };
        let symbol = library.analysis.symbols[position].and_then(|symbol| source.type_of(symbol));
        let pointer =
            Translation::default().ty(source, self.module, symbol.ok_or_else(malformed)?)?;
        if !self.info.is_library() {
            return Ok((self.module.undef(pointer), None));
        }
        let whole = self.module.pointee(pointer).ok_or_else(malformed)?;
        let (mut element, _) = scalars_of(self.module, whole);
        let binding = resource.binding;
        let length = if binding.is_unbounded() { 0 } else { binding.count.into() };
        let spanning = |module: &mut Module, element| match length {
            1 => element,
            _ => module.intern_type(Type::Array { element, length }),
        };
        let declared = spanning(self.module, element);
        if self.annotates() {
            element = self.module.slot_type(Slot::Handle, None, self.info.flags)?;
        }
        let module = &mut *self.module;
        let whole = spanning(module, element);
        let global = module.add_global(name, whole, 0);
        (module[global].is_constant, module[global].symbol.alignment) =
            (true, Alignment::of_bytes(4));
        let mut symbol = Value::Global(global);
        if whole != declared {
            let ty = module.intern_type(Type::Pointer { pointee: declared, address_space: 0 });
            let operands = module.add_list([symbol]);
            symbol = module.intern_constant(
                ty,
                ConstantKind::Expression { op: Op::Cast(CastOp::Bitcast), operands },
            );
        }
        Ok((symbol, Some((Value::Global(global), element))))
    }

    pub(super) fn rewrite(&mut self, function: FunctionId) -> Result<()> {
        let handle_type = self.module.slot_type(Slot::Handle, None, self.info.flags)?;
        let calls =
            self.module.body(function).filter_map(|id| Some((id, self.module.dx_call(id)?)));
        let calls = Vec::from_iter(calls.map(|(id, call)| {
            (id, call.op, call.operand(Operand::Handle).or(call.operand(Operand::Resource)))
        }));
        let is_annotated = FastSet::from_iter(
            calls.iter().filter(|call| call.1 == DxOp::AnnotateHandle).filter_map(|call| call.2),
        );
        // Those that came through a parameter or a variable, and were annotated before that.
        let mut passed = FastSet::default();
        for &(id, op, operand) in &calls {
            let (DxOp::CreateHandleForLib, Some(operand)) = (op, operand) else { continue };
            let handle = match self.element_read_by(operand) {
                Some(element) => {
                    self.create(id, &element, !is_annotated.contains(&Value::Instruction(id)))?
                }
                None if self.module.type_of(operand) == Some(handle_type)
                    && self.info.shader_model != ShaderModel::OFFLINE =>
                {
                    passed.insert(Value::Instruction(id));
                    operand
                }
                None => return Err(untraceable()),
            };
            self.module.replace(id, handle);
        }
        for (id, op, operand) in calls {
            if let (DxOp::AnnotateHandle, Some(handle)) = (op, operand)
                && (!self.annotates() || passed.contains(&handle))
            {
                self.module.replace(id, handle);
            }
        }
        self.module.resolve_aliases(function);
        remove_dead_code(self.module, function);

        for id in Vec::from_iter(self.module.body(function)) {
            if self.module[id].ty == handle_type
                && let Some(element) = self.element_read_by(Value::Instruction(id))
            {
                let handle = self.create(id, &element, true)?;
                self.module.replace(id, handle);
            }
        }
        self.module.resolve_aliases(function);
        remove_dead_code(self.module, function);
        let symbols = self.module.symbols_named_by(Value::Function(function));
        match symbols.iter().any(|symbol| self.positions.contains_key(symbol)) {
            true => Err(untraceable()),
            false => Ok(()),
        }
    }

    fn element_read_by(&self, load: Value) -> Option<Element> {
        let module = &*self.module;
        let (Op::Load(_), &[mut pointer]) = module.operation(load)? else { return None };
        let (mut terms, mut is_non_uniform) = (Vec::new(), false);
        for _ in 0..MOST_STEPS {
            if let Some(&position) = self.positions.get(&pointer) {
                return Some(Element { position, terms, is_non_uniform });
            }
            let (Op::GetElementPtr { .. }, &[base, ref indices @ ..]) =
                module.operation(pointer)?
            else {
                return None;
            };
            let mut ty = module.pointee(module.type_of(base)?)?;
            for (depth, &index) in indices.iter().enumerate() {
                if depth > 0 {
                    let Type::Array { element, .. } = module[ty] else { return None };
                    ty = element;
                }
                terms.push((index, scalars_of(module, ty).1));
            }
            let mark = pointer.as_instruction().and_then(|id| module.attachment(id, NON_UNIFORM));
            (pointer, is_non_uniform) = (base, is_non_uniform || mark.is_some());
        }
        None
    }

    fn create(
        &mut self,
        before: InstructionId,
        element: &Element,
        annotates: bool,
    ) -> Result<Value> {
        let &Element { position, ref terms, is_non_uniform } = element;
        let (module, here) = (&mut *self.module, Position::Before(before));
        let Merged { range_id, variable } = self.merged[position];
        let Resource { class, binding, .. } = self.info.resources[position];
        let (word, zero) = (module.intern_type(Type::Integer(32)), module.intern_integer(32, 0));
        let compute = |module: &mut Module, op, operands: [Value; 2]| {
            module.emit_folded(here, Op::Binary { op, flags: MathFlags::NONE }, word, &operands)
        };
        let first = if variable.is_none() && binding.is_assigned() { binding.register } else { 0 };
        let mut index = module.intern_integer(32, first.into());
        for &(mut term, stride) in terms {
            if module.type_of(term) != Some(word) {
                term = module.emit_folded(here, Op::Cast(CastOp::Trunc), word, &[term]);
            }
            let stride = module.intern_integer(32, stride);
            let product = compute(module, BinaryOp::Mul, [term, stride]);
            index = compute(module, BinaryOp::Add, [product, index]);
        }
        let handle = if let Some((mut pointer, element)) = variable {
            if binding.count != 1 {
                let ty = module.intern_type(Type::Pointer { pointee: element, address_space: 0 });
                let op = Op::GetElementPtr { in_bounds: true };
                let address = module.emit(here, op, ty, [pointer, zero, index]);
                if is_non_uniform {
                    module.attach_flag(address, NON_UNIFORM);
                }
                pointer = Value::Instruction(address);
            }
            let access = Access { alignment: Alignment::of_bytes(4), ..Access::default() };
            let loaded =
                Value::Instruction(module.emit(here, Op::Load(access), element, [pointer]));
            self.operations.call(
                self.module,
                before,
                DxOp::CreateHandleForLib,
                Some(element),
                &[loaded],
            )?
        } else {
            let arguments = [
                module.intern_integer(8, class.to_code().into()),
                module.intern_integer(32, range_id),
                index,
                module.intern_integer(1, is_non_uniform.into()),
            ];
            self.operations.call(self.module, before, DxOp::CreateHandle, None, &arguments)?
        };
        if annotates && self.annotates() {
            self.annotate(before, handle, position)
        } else {
            Ok(handle)
        }
    }

    fn annotate(&mut self, before: InstructionId, handle: Value, position: usize) -> Result<Value> {
        let module = &mut *self.module;
        let words = ResourceProperties::of(&self.info.resources[position])?.words();
        let words = words.map(|word| module.intern_integer(32, word.into()));
        let (ty, words) =
            (module.slot_type(Slot::Properties, None, self.info.flags)?, module.add_list(words));
        let properties = module.intern_constant(ty, ConstantKind::Aggregate(words));
        self.operations.call(self.module, before, DxOp::AnnotateHandle, None, &[handle, properties])
    }
}
