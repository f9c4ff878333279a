//! Instructions.

use super::Printer;
use super::numbering::Label;
use crate::ir::text::keywords::{self, Keywords, call_bits};
use crate::ir::{
    Access, Alignment, Atomicity, AttributesId, BlockId, CallConvention, InstructionId, MathFlags,
    Op, Type, TypeId, Value,
};

impl Printer<'_> {
    pub(super) fn write_instruction(&mut self, id: InstructionId) {
        let module = self.module;
        let (op, ty, operands) = (module[id].op, module[id].ty, module.operands(id));
        if let label @ (Label::Name(_) | Label::Number(_)) = self.numbering.instructions[id] {
            self.write_label('%', label);
            self.write(" = ");
        }
        self.write_mnemonic(op, ty);
        self.write_operands(op, ty, operands);
        self.write_trailer(op, ty);

        let notes = module.notes(id);
        if let Some(number) = notes.location.and_then(|at| self.numbering.location_number(at)) {
            self.write(", !dbg !");
            self.write_number(number);
        }
        self.write_attachments(notes.attachments, ", ");
    }

    /// The operation's name and its flags. `ty` is the type of the result.
    pub(super) fn write_mnemonic(&mut self, op: Op, ty: TypeId) {
        let name = match op {
            Op::Binary { op, flags } => {
                let is_float = self.module[self.module.scalar_type(ty)].is_floating_point();
                if let Some(name) = keywords::FLOAT_OPERATIONS.word(op).filter(|_| is_float) {
                    self.write(name);
                    return self.write_float_flags(flags);
                }
                self.write(keywords::INTEGER_OPERATIONS.word(op).unwrap_or_default());
                return self.write_flags(&keywords::integer_flags(op), flags);
            }
            Op::Compare { predicate, flags } => {
                if let Some(predicate) = keywords::FLOAT_PREDICATES.word(predicate) {
                    self.write("fcmp");
                    self.write_float_flags(flags);
                    return self.write_word(Some(predicate));
                }
                self.write("icmp");
                return self.write_word(keywords::INTEGER_PREDICATES.word(predicate));
            }
            Op::Call { convention, .. } => return self.write_call_mnemonic(convention),
            Op::Cast(op) => keywords::CASTS.word(op).unwrap_or_default(),
            Op::Select => "select",
            Op::ExtractElement => "extractelement",
            Op::InsertElement => "insertelement",
            Op::ShuffleVector => "shufflevector",
            Op::ExtractValue { .. } => "extractvalue",
            Op::InsertValue { .. } => "insertvalue",
            Op::GetElementPtr { in_bounds: false } => "getelementptr",
            Op::GetElementPtr { in_bounds: true } => "getelementptr inbounds",
            Op::Alloca { .. } => "alloca",
            Op::Load(Access { atomicity: None, .. }) => "load",
            Op::Load(_) => "load atomic",
            Op::Store(Access { atomicity: None, .. }) => "store",
            Op::Store(_) => "store atomic",
            Op::CompareExchange { weak: false, .. } => "cmpxchg",
            Op::CompareExchange { weak: true, .. } => "cmpxchg weak",
            Op::AtomicRmw { .. } => "atomicrmw",
            Op::Fence(_) => "fence",
            Op::Phi { .. } => "phi",
            Op::Return => "ret",
            Op::Branch { .. } => "br",
            Op::Switch { .. } => "switch",
            Op::Unreachable => "unreachable",
        };
        self.write(name);
        if let Op::Load(Access { volatile: true, .. })
        | Op::Store(Access { volatile: true, .. })
        | Op::CompareExchange { volatile: true, .. }
        | Op::AtomicRmw { volatile: true, .. } = op
        {
            self.write(" volatile");
        }
        if let Op::AtomicRmw { op, .. } = op {
            self.write_word(keywords::ATOMIC_OPERATIONS.word(op));
        }
    }

    fn write_float_flags(&mut self, flags: MathFlags) {
        match flags.0 & keywords::UNSAFE_ALGEBRA {
            0 => self.write_flags(&keywords::FLOAT_FLAGS, flags),
            _ => self.write(" fast"),
        }
    }

    fn write_flags(&mut self, known: &Keywords<u8>, flags: MathFlags) {
        for &(bits, word) in known.0 {
            self.write_word((flags.0 & bits == bits).then_some(word));
        }
    }

    fn write_call_mnemonic(&mut self, CallConvention(bits): CallConvention) {
        self.write(match bits {
            _ if bits & call_bits::MUST_TAIL != 0 => "musttail call",
            _ if bits & call_bits::TAIL != 0 => "tail call",
            _ => "call",
        });
        self.write_convention(bits >> call_bits::CONVENTION_SHIFT & call_bits::LAST_CONVENTION);
    }

    pub(super) fn write_convention(&mut self, convention: u16) {
        match keywords::CALLING_CONVENTIONS.word(convention) {
            Some(word) => self.write_word((convention != 0).then_some(word)),
            None => {
                self.write(" cc");
                self.write_number(convention);
            }
        }
    }

    /// What follows the mnemonic, from the space on.
    fn write_operands(&mut self, op: Op, ty: TypeId, operands: &[Value]) {
        let module = self.module;
        match (op, operands) {
            (Op::Call { attributes, .. }, &[callee, ref arguments @ ..]) => {
                return self.write_call(attributes, ty, callee, arguments);
            }
            (Op::Fence(_) | Op::Unreachable, _) => return,
            _ => self.write(" "),
        }
        match (op, operands, &module[op.successors()]) {
            (Op::Binary { .. } | Op::Compare { .. }, &[left, right], _) => {
                self.write_typed_value(left);
                self.write(", ");
                self.write_value(right);
            }
            (Op::Phi { blocks }, _, _) => {
                self.write_type(ty);
                self.write(" ");
                self.write_list(
                    operands.iter().zip(&module[blocks]),
                    |printer, (&value, &from)| {
                        printer.write("[ ");
                        printer.write_value(value);
                        printer.write(", ");
                        printer.write_block_name(from);
                        printer.write(" ]");
                    },
                );
            }
            (Op::Alloca { .. }, &[count], _) => {
                self.write_type(module.pointee(ty).unwrap_or(ty));
                let is_i32 =
                    module.type_of(count).is_some_and(|ty| module[ty] == Type::Integer(32));
                if !is_i32 || module.integer(count) != Some(1) {
                    self.write(", ");
                    self.write_typed_value(count);
                }
            }
            (Op::Load(_) | Op::GetElementPtr { .. }, &[pointer, ..], _) => {
                self.write_pointee_of(pointer);
                self.write_list(operands.iter().copied(), Self::write_typed_value);
            }
            (Op::Store(_), _, _) => {
                self.write_list(operands.iter().rev().copied(), Self::write_typed_value);
            }
            (Op::Return, [], _) => self.write("void"),
            (Op::Branch { .. }, _, targets) => {
                for &condition in operands {
                    self.write_typed_value(condition);
                    self.write(", ");
                }
                self.write_list(targets.iter().copied(), Self::write_target);
            }
            (Op::Switch { .. }, &[value, ref cases @ ..], &[default, ref targets @ ..]) => {
                self.write_case(value, default);
                self.write(" [");
                for (&case, &target) in cases.iter().zip(targets) {
                    self.write("\n    ");
                    self.write_case(case, target);
                }
                self.write("\n  ]");
            }
            _ => self.write_list(operands.iter().copied(), Self::write_typed_value),
        }
    }

    fn write_call(
        &mut self,
        attributes: Option<AttributesId>,
        result: TypeId,
        callee: Value,
        arguments: &[Value],
    ) {
        let module = self.module;
        self.write_slot_attributes(attributes, 0);
        self.write(" ");
        // The arguments show the callee's type, unless it takes any number of them.
        let callee_type = module.type_of(callee).and_then(|pointer| module.pointee(pointer));
        let is_variadic =
            |&ty: &TypeId| matches!(module[ty], Type::Function { variadic: true, .. });
        self.write_type(callee_type.filter(is_variadic).unwrap_or(result));
        self.write(" ");
        self.write_value(callee);
        self.write("(");
        self.write_list(arguments.iter().zip(1..), |printer, (&argument, slot)| {
            printer.write_type_of(argument);
            printer.write_slot_attributes(attributes, slot);
            printer.write(" ");
            printer.write_value(argument);
        });
        self.write(")");
        self.write_group_number(attributes);
    }

    /// The type that a pointer operand points to, and a comma.
    pub(super) fn write_pointee_of(&mut self, pointer: Value) {
        if let Some(pointee) = self.module.type_of(pointer).and_then(|ty| self.module.pointee(ty)) {
            self.write_type(pointee);
            self.write(", ");
        }
    }

    fn write_case(&mut self, value: Value, target: BlockId) {
        self.write_typed_value(value);
        self.write(", ");
        self.write_target(target);
    }

    fn write_target(&mut self, block: BlockId) {
        self.write("label ");
        self.write_block_name(block);
    }

    /// What follows the operands.
    pub(super) fn write_trailer(&mut self, op: Op, ty: TypeId) {
        match op {
            Op::Cast(_) => {
                self.write(" to ");
                self.write_type(ty);
            }
            Op::ExtractValue { indices } | Op::InsertValue { indices } => {
                for &index in &self.module[indices] {
                    self.write(", ");
                    self.write_number(index);
                }
            }
            Op::Alloca { alignment } => self.write_alignment(", align ", alignment),
            Op::Load(access) | Op::Store(access) => {
                access.atomicity.into_iter().for_each(|atomicity| self.write_atomicity(atomicity));
                self.write_alignment(", align ", access.alignment);
            }
            Op::CompareExchange { success, failure, .. } => {
                self.write_atomicity(success);
                self.write_word(keywords::ORDERINGS.word(failure));
            }
            Op::AtomicRmw { atomicity, .. } | Op::Fence(atomicity) => {
                self.write_atomicity(atomicity);
            }
            _ => {}
        }
    }

    fn write_atomicity(&mut self, atomicity: Atomicity) {
        self.write_word(atomicity.single_thread.then_some("singlethread"));
        self.write_word(keywords::ORDERINGS.word(atomicity.ordering));
    }

    pub(super) fn write_alignment(&mut self, lead: &str, Alignment(code): Alignment) {
        if let Some(logarithm) = code.checked_sub(1) {
            self.write(lead);
            self.write_number(1_u64 << logarithm.min(63));
        }
    }
}
