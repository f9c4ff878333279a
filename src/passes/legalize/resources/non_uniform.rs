//! Marks the handles whose index was computed from a value that is said to be non-uniform.
//!
//! The mark spreads from a value to its users, through arithmetic, phis, memory and calls, in the
//! whole module at once. It is safe on any handle, so the order of the code is ignored. It does not
//! spread to what is read from a resource, as in DXC. This runs before any other pass, so none of
//! them needs to know of the copies that carry the mark.

use crate::ir::ops::{DxOp, Effects, Operand};
use crate::ir::{FastMap, FastSet, FunctionId, InstructionId, Module, Op, Use, Uses, Value};
use crate::passes::legalize::global_dce::definitions;

/// Each of the `copies` is an instruction that returns its one operand. They are removed.
pub(crate) fn mark_non_uniform_handles(module: &mut Module, copies: &[InstructionId]) {
    if copies.is_empty() {
        return;
    }
    let functions = Vec::from_iter(definitions(module));
    for creation in Spread::new(module, &functions).from(copies) {
        module.mark_non_uniform(creation);
    }
    for &copy in copies {
        if let (Some(_), &[original]) = (module.parent_block(copy), module.operands(copy)) {
            module.replace(copy, original);
        }
    }
    functions.into_iter().for_each(|function| module.resolve_aliases(function));
}

struct Spread<'m> {
    module: &'m Module,
    uses: Uses,
    /// Values that may differ between lanes, and pointers to memory whose contents may.
    marked: FastSet<Value>,
    pending: Vec<Value>,
    /// For each parameter that is a pointer, what the calls pass.
    arguments: FastMap<Value, Vec<Value>>,
    /// The pointers through which a marked value may have been stored.
    written: FastSet<Value>,
}

impl<'m> Spread<'m> {
    fn new(module: &'m Module, functions: &[FunctionId]) -> Self {
        let code = || functions.iter().flat_map(|&function| module.body(function));
        let mut arguments = FastMap::<_, Vec<_>>::default();
        for (callee, passed) in code().filter_map(|id| module.call(id)) {
            for (&parameter, &argument) in module[module[callee].arguments].iter().zip(passed) {
                if module.pointee(module[parameter].ty).is_some() {
                    arguments.entry(Value::Argument(parameter)).or_default().push(argument);
                }
            }
        }
        let mut uses = Uses::among(module, code());
        // A constant address within a global is used wherever the global is.
        for user in code() {
            for (operand, &value) in module.operands(user).iter().enumerate() {
                if let (Value::Constant(_), Some((_, &[global, ..]))) =
                    (value, module.operation(value))
                {
                    uses.add(global, Use { user, operand });
                }
            }
        }
        let (marked, pending, written) = Default::default();
        Self { module, uses, marked, pending, arguments, written }
    }

    /// Returns the calls that create a handle from a marked index.
    fn from(mut self, copies: &[InstructionId]) -> Vec<InstructionId> {
        let (module, mut creations) = (self.module, Vec::new());
        copies.iter().for_each(|&copy| self.mark(Value::Instruction(copy)));
        while let Some(value) = self.pending.pop() {
            for Use { user, operand } in Vec::from_iter(self.uses.of(value)) {
                match (module[user].op, module.dx_call(user), module.call(user)) {
                    (_, Some(call), _) => match call.op {
                        DxOp::CreateHandle
                        | DxOp::CreateHandleFromBinding
                        | DxOp::CreateHandleFromHeap
                        | DxOp::CreateHandleForLib => creations.push(user),
                        op if op.definition().effects == Effects::Pure
                            && call.operand(Operand::Handle).is_none() =>
                        {
                            self.mark(Value::Instruction(user));
                        }
                        _ => {}
                    },
                    (_, _, Some((callee, _))) => {
                        let parameters = &module[module[callee].arguments];
                        match operand.checked_sub(1) {
                            Some(at) => parameters.get(at).into_iter().for_each(|&parameter| {
                                self.mark(Value::Argument(parameter));
                            }),
                            // The callee returns a marked value.
                            None => self.mark(Value::Instruction(user)),
                        }
                    }
                    (Op::Store(_), ..) if operand == 1 => self.write(module.operands(user)[0]),
                    (Op::Return, ..) => {
                        let function =
                            module.parent_block(user).and_then(|it| module.parent_function(it));
                        function.into_iter().for_each(|it| self.mark(Value::Function(it)));
                    }
                    _ => self.mark(Value::Instruction(user)),
                }
            }
        }
        creations
    }

    fn mark(&mut self, value: Value) {
        self.pending.extend(self.marked.insert(value).then_some(value));
    }

    /// Marks each variable that a pointer may point into.
    fn write(&mut self, pointer: Value) {
        let mut pointers = vec![pointer];
        while let Some(pointer) = pointers.pop() {
            if !self.written.insert(pointer) {
                continue;
            }
            match self.module.operation(pointer) {
                Some((Op::GetElementPtr { .. } | Op::Cast(_), &[base, ..])) => pointers.push(base),
                _ => {
                    self.mark(pointer);
                    pointers.extend(self.arguments.get(&pointer).into_iter().flatten());
                }
            }
        }
    }
}

impl Module {
    /// Says of a call that creates a handle that lanes may differ in its index.
    fn mark_non_uniform(&mut self, creation: InstructionId) {
        let loaded = self.dx_call(creation).and_then(|call| call.operand(Operand::Resource));
        let Some(loaded) = loaded else {
            let yes = self.intern_integer(1, 1);
            return self.set_dx_operand(creation, Operand::IsNonUniform, yes);
        };
        // In a library the mark is on the address of the array's element.
        if let Some((Op::Load(_), &[Value::Instruction(address)])) = self.operation(loaded) {
            self.attach_flag(address, "dx.nonuniform");
        }
    }
}
