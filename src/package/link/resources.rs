//! Merges the libraries' resources by name, and has their handles made as the target makes them.
//!
//! A library loads a resource from a global and passes it to `createHandleForLib`. Libraries differ
//! in that global's type and name, and in whether they annotate the handle.

use super::import::Imported;
use super::library::Library;
use crate::info::{Resource, ResourceFlags, ResourceProperties, ShaderModel};
use crate::ir::ops::{DxOp, Operand, Slot};
use crate::ir::{
    Access, Alignment, BinaryOp, CastOp, ConstantKind, FastMap, FastSet, FunctionId, InstructionId,
    MathFlags, Module, Op, Position, Translation, Type, TypeId, Value,
};
use crate::support::code::Coded;
use crate::{Error, ModuleInfo, Result};

const NON_UNIFORM: &str = "dx.nonuniform";

/// A resource of the new module.
struct Merged {
    /// The first library that has it.
    library: usize,
    range_id: u64,
    /// In a library, its global and what is loaded from that.
    variable: Option<(Value, TypeId)>,
}

/// Fills `info.resources`, and returns the symbol of each.
pub(super) fn merge(
    libraries: &[Library<'_>],
    imported: &Imported,
    module: &mut Module,
    info: &mut ModuleInfo,
) -> Result<Vec<Option<Value>>> {
    let mut used =
        Vec::from_iter(imported.resources.iter().map(|(&global, &origin)| (origin, global)));
    used.sort_unstable();
    let mut handles = Handles {
        module,
        info,
        merged: Vec::new(),
        positions: FastMap::default(),
        callees: FastMap::default(),
    };
    let (mut by_name, mut symbols, mut counts) =
        (FastMap::default(), Vec::new(), FastMap::default());
    for ((library, position), global) in used {
        let resource = &libraries[library].analysis.info.resources[position];
        let merged = *by_name.entry(&resource.name).or_insert(symbols.len());
        handles.positions.insert(global, merged);
        if let Some(known) = handles.info.resources.get_mut(merged) {
            let names = [handles.merged[merged].library, library].map(|at| libraries[at].name);
            join(known, resource, names)?;
            continue;
        }
        let (symbol, variable) = handles.declare(&libraries[library], position)?;
        let count: &mut u64 = counts.entry(resource.class).or_default();
        handles.merged.push(Merged {
            library,
            range_id: std::mem::replace(count, *count + 1),
            variable,
        });
        handles.info.resources.push(resource.clone());
        symbols.push(Some(symbol));
    }
    for &(function, library) in &imported.functions {
        let library = &libraries[library];
        handles
            .rewrite(function, library.analysis.info.shader_model)
            .map_err(|error| error.within(library.name))?;
    }
    Ok(symbols)
}

/// Only code gives a buffer its counter, so one library may know of it and another not.
fn join(known: &mut Resource, other: &Resource, [first, second]: [&str; 2]) -> Result<()> {
    let of_code = ResourceFlags::COUNTER | ResourceFlags::ATOMIC64;
    let shape = |it: &Resource| {
        (
            it.class,
            it.kind,
            it.flags - of_code,
            it.component_type,
            it.components,
            it.size_bytes,
            it.sampler_kind,
        )
    };
    let layout = |it: &Resource| it.data_type.as_ref().map(|ty| ty.scalar_count());
    let are_both_bound = known.binding.is_assigned() && other.binding.is_assigned();
    let difference = match () {
        () if shape(known) != shape(other) => "type",
        () if layout(known).zip(layout(other)).is_some_and(|(one, other)| one != other) => "layout",
        () if known.binding.count != other.binding.count => "length",
        () if are_both_bound && known.binding != other.binding => "register",
        () => {
            known.flags |= other.flags;
            known.binding = if other.binding.is_assigned() { other.binding } else { known.binding };
            known.data_type = known.data_type.take().or_else(|| other.data_type.clone());
            return Ok(());
        }
    };
    let message = format!(
        "resource {:?} has one {difference} in {first} and another in {second}",
        known.name
    );
    Err(Error::invalid(message).with_help("compile both from the same declaration"))
}

struct Handles<'a> {
    module: &'a mut Module,
    info: &'a mut ModuleInfo,
    merged: Vec<Merged>,
    /// Among the merged resources, for each global that was a library's own.
    positions: FastMap<Value, usize>,
    callees: FastMap<(DxOp, Option<TypeId>), FunctionId>,
}

impl Handles<'_> {
    fn annotates(&self) -> bool {
        self.info.shader_model >= ShaderModel::ANNOTATED_HANDLES
    }

    /// Returns the symbol for the metadata, which has the resource's HLSL type.
    fn declare(
        &mut self,
        library: &Library<'_>,
        position: usize,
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
        let mut element = self.module.pointee(pointer).ok_or_else(malformed)?;
        while let Type::Array { element: inner, .. } = self.module[element] {
            element = inner;
        }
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
        let global = module.add_global(&resource.name, whole, 0);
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

    fn rewrite(&mut self, function: FunctionId, library_model: ShaderModel) -> Result<()> {
        let calls =
            self.module.body(function).filter_map(|id| Some((id, self.module.dx_call(id)?)));
        let calls =
            Vec::from_iter(calls.map(|(id, call)| (id, call.op, call.operand(Operand::Handle))));
        let is_annotated = FastSet::from_iter(
            calls.iter().filter(|call| call.1 == DxOp::AnnotateHandle).filter_map(|call| call.2),
        );
        for (id, op, handle) in calls {
            match (op, handle) {
                (DxOp::CreateHandleForLib, _) => {
                    let (mut handle, position) = self.create(id).ok_or_else(|| {
                        Error::unsupported(
                            "a resource comes from a parameter, a variable or a choice",
                        )
                        .with_help("use global resources in the function that needs them")
                    })??;
                    let has_annotation = library_model >= ShaderModel::ANNOTATED_HANDLES
                        && is_annotated.contains(&Value::Instruction(id));
                    if self.annotates() && !has_annotation {
                        handle = self.annotate(id, handle, position)?;
                    }
                    self.module.replace(id, handle);
                }
                (DxOp::AnnotateHandle, Some(handle)) if !self.annotates() => {
                    self.module.replace(id, handle)
                }
                (DxOp::RawBufferLoad | DxOp::RawBufferStore, _)
                    if self.info.shader_model < op.definition().model =>
                {
                    self.use_typed_operation(id, op)?
                }
                _ => {}
            }
        }
        self.module.resolve_aliases(function);
        Ok(())
    }

    fn call(
        &mut self,
        before: InstructionId,
        op: DxOp,
        overload: Option<TypeId>,
        arguments: &[Value],
    ) -> Result<Value> {
        let callee = match self.callees.get(&(op, overload)) {
            Some(&known) => known,
            None => self.module.declare_dx_op(op, overload, self.info.flags)?,
        };
        self.callees.insert((op, overload), callee);
        let module = &mut *self.module;
        let start = [Value::Function(callee), module.intern_integer(32, op.to_code().into())];
        let call = Op::Call { attributes: None, convention: Default::default() };
        let operands = start.into_iter().chain(arguments.iter().copied());
        Ok(Value::Instruction(module.emit(
            Position::Before(before),
            call,
            module[before].ty,
            operands,
        )))
    }

    /// The handle in place of a `createHandleForLib`, and the position of its resource.
    fn create(&mut self, old: InstructionId) -> Option<Result<(Value, usize)>> {
        let module = &mut *self.module;
        let (Op::Load(_), &[pointer]) =
            module.operation(module.dx_call(old)?.operand(Operand::Resource)?)?
        else {
            return None;
        };
        let zero = module.intern_integer(32, 0);
        let (global, mut index) = match module.operation(pointer) {
            None => (pointer, zero),
            Some((Op::GetElementPtr { .. }, &[global, _, index])) => (global, index),
            _ => return None,
        };
        let is_non_uniform =
            pointer.as_instruction().is_some_and(|id| module.attachment(id, NON_UNIFORM).is_some());
        let (here, position) = (Position::Before(old), *self.positions.get(&global)?);
        let (Merged { range_id, variable, .. }, Resource { class, binding, .. }) =
            (&self.merged[position], &self.info.resources[position]);
        let word = module.type_of(zero)?;
        if module.type_of(index)? != word {
            index = module.intern_integer(32, module.integer(index)?);
        }
        let handle = match *variable {
            Some((mut pointer, element)) => {
                if binding.count != 1 {
                    let ty =
                        module.intern_type(Type::Pointer { pointee: element, address_space: 0 });
                    let address = module.emit(
                        here,
                        Op::GetElementPtr { in_bounds: true },
                        ty,
                        [pointer, zero, index],
                    );
                    if is_non_uniform {
                        module.attach_flag(address, NON_UNIFORM);
                    }
                    pointer = Value::Instruction(address);
                }
                let access = Access { alignment: Alignment::of_bytes(4), ..Access::default() };
                let loaded =
                    Value::Instruction(module.emit(here, Op::Load(access), element, [pointer]));
                self.call(old, DxOp::CreateHandleForLib, Some(element), &[loaded])
            }
            None => {
                if binding.is_assigned() {
                    let (add, first) = (
                        Op::Binary { op: BinaryOp::Add, flags: MathFlags::NONE },
                        module.intern_integer(32, binding.register.into()),
                    );
                    index = Value::Instruction(module.emit(here, add, word, [index, first]));
                }
                let class = module.intern_integer(8, class.to_code().into());
                let arguments = [
                    class,
                    module.intern_integer(32, *range_id),
                    index,
                    module.intern_integer(1, is_non_uniform.into()),
                ];
                self.call(old, DxOp::CreateHandle, None, &arguments)
            }
        };
        Some(handle.map(|handle| (handle, position)))
    }

    fn annotate(&mut self, before: InstructionId, handle: Value, position: usize) -> Result<Value> {
        let module = &mut *self.module;
        let words = ResourceProperties::of(&self.info.resources[position])?.words();
        let words = words.map(|word| module.intern_integer(32, word.into()));
        let (ty, words) =
            (module.slot_type(Slot::Properties, None, self.info.flags)?, module.add_list(words));
        let properties = module.intern_constant(ty, ConstantKind::Aggregate(words));
        self.call(before, DxOp::AnnotateHandle, None, &[handle, properties])
    }

    /// Before shader model 6.2, raw buffers use the typed buffers' operations, which take no
    /// alignment, and for a load no mask.
    fn use_typed_operation(&mut self, id: InstructionId, op: DxOp) -> Result<()> {
        let Some(call) = self.module.dx_call(id) else { return Ok(()) };
        let (typed, dropped) =
            if op == DxOp::RawBufferLoad { (DxOp::BufferLoad, 2) } else { (DxOp::BufferStore, 1) };
        let (overload, arguments) = (
            call.overload(),
            call.arguments[..call.arguments.len().saturating_sub(dropped)].to_vec(),
        );
        let new = self.call(id, typed, overload, &arguments)?;
        self.module.replace(id, new);
        Ok(())
    }
}
