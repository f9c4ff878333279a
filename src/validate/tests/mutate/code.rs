//! Changes to function bodies and symbols.

use super::Mutator;
use crate::info::ShaderFlags;
use crate::ir::ops::DxOp;
use crate::ir::{
    Alignment, Attachment, Attribute, AttributeKind, BinaryOp, CastOp, ConstantKind, FunctionId,
    InstructionId, Linkage, List, MathFlags, Op, Position, Predicate, Type, TypeId, Value,
};
use crate::support::code::Coded;

impl Mutator<'_> {
    fn instructions(&self) -> Vec<InstructionId> {
        self.module.functions.ids().flat_map(|function| self.module.body(function)).collect()
    }

    fn instruction(&mut self, is_wanted: impl Fn(Op) -> bool) -> Option<InstructionId> {
        let instructions = self.instructions().into_iter();
        self.random.pick(instructions.filter(|&id| is_wanted(self.module[id].op)))
    }

    /// A call in most cases, since most rules are about those.
    fn any_instruction(&mut self) -> Option<InstructionId> {
        let is_any = self.random.one_in(3);
        self.instruction(|op| is_any || matches!(op, Op::Call { .. }))
    }

    fn function_of(&self, id: InstructionId) -> Option<FunctionId> {
        self.module.parent_function(self.module.parent_block(id)?)
    }

    /// The position of an operand that is neither a callee nor an opcode.
    fn operand_of(&mut self, id: InstructionId) -> Option<usize> {
        let first = match self.module[id].op {
            Op::Call { .. } => 1 + usize::from(self.module.dx_call(id).is_some()),
            _ => 0,
        };
        self.random.pick(first..self.module.operands(id).len())
    }

    pub(super) fn float(&mut self) -> Option<ConstantKind> {
        let floats = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 16.0, -17.0, 65.0, f32::NAN, f32::INFINITY];
        Some(ConstantKind::Float(self.random.pick(floats)?.to_bits().into()))
    }

    /// A constant of the same type. In an aggregate, one member changes.
    fn other_constant(&mut self, old: Value) -> Option<Value> {
        let ty = self.module.type_of(old)?;
        let kind = match self.module[ty] {
            Type::Integer(_) => {
                ConstantKind::Integer(self.random.near(self.module.integer(old).unwrap_or(1)))
            }
            Type::Float => self.float()?,
            Type::Half | Type::Double => ConstantKind::Float(0),
            Type::Struct { fields, .. } => {
                let mut members = Vec::new();
                for position in 0..fields.len() {
                    let field = self.module[fields][position];
                    let number = self.module.integer_member(old, position)?;
                    members.push(self.module.intern_constant(field, ConstantKind::Integer(number)));
                }
                let position = self.random.pick(0..members.len())?;
                members[position] = self.other_constant(members[position])?;
                ConstantKind::Aggregate(self.module.add_list(members))
            }
            _ => return None,
        };
        Some(self.module.intern_constant(ty, kind))
    }

    /// The operand's position, if a change to it leaves the instruction's type as it is.
    fn free_operand(&mut self, id: InstructionId) -> Option<usize> {
        let position = self.operand_of(id)?;
        let (op, operands) = (self.module[id].op, self.module.operands(id));
        let indexes_array = || {
            let held = self.module.pointee(self.module.type_of(operands[0])?)?;
            Some(position < 2 || (position == 2 && matches!(self.module[held], Type::Array { .. })))
        };
        match op {
            Op::GetElementPtr { .. } => indexes_array()?.then_some(position),
            Op::Switch { .. } | Op::ShuffleVector => (position == 0).then_some(position),
            _ => Some(position),
        }
    }

    pub(super) fn change_constant(&mut self) -> Option<()> {
        let id = self.any_instruction()?;
        let position = self.free_operand(id)?;
        let new = self.other_constant(self.module.operands(id)[position])?;
        self.module.operands_mut(id)[position] = new;
        Some(())
    }

    /// A value of the type from earlier in the function, which need not dominate the place.
    fn earlier_value(&mut self, before: InstructionId, ty: TypeId) -> Option<Value> {
        let module = &*self.module;
        let earlier = module.body(self.function_of(before)?).take_while(|&id| id != before);
        let values = earlier.map(Value::Instruction).chain(module.globals.ids().map(Value::Global));
        self.random.pick(values.filter(|&value| module.type_of(value) == Some(ty)))
    }

    pub(super) fn replace_operand(&mut self) -> Option<()> {
        let id = self.any_instruction()?;
        let position = self.free_operand(id)?;
        let ty = self.module.type_of(self.module.operands(id)[position])?;
        let new = match self.random.below(8) {
            0..3 => self.module.undef(ty),
            3 => self.module.intern_constant(ty, ConstantKind::Null),
            _ => self.earlier_value(id, ty)?,
        };
        self.module.operands_mut(id)[position] = new;
        Some(())
    }

    /// Mostly to another operation of the same class.
    pub(super) fn change_opcode(&mut self) -> Option<()> {
        let id = self.instruction(|op| matches!(op, Op::Call { .. }))?;
        let (old, is_any) = (self.module.dx_call(id)?.op, self.random.one_in(5));
        let is_other =
            |op: DxOp| op != old && (is_any || op.definition().class == old.definition().class);
        let opcode = self.random.pick(DxOp::ALL.iter().filter(|&&op| is_other(op)))?.to_code();
        self.module.operands_mut(id)[1] = self.module.intern_integer(32, opcode.into());
        Some(())
    }

    /// Calls any operation, with what values there are.
    pub(super) fn insert_call(&mut self) -> Option<()> {
        let next = self.instruction(|op| op.is_terminator())?;
        let &op = self.random.pick(DxOp::ALL.iter().filter(|op| !op.is_experimental()))?;
        let opcode = op.to_code();
        let overload = match op.definition().overloads.is_empty() {
            true => None,
            false => {
                let integers = [1, 16, 32, 32, 64].map(Type::Integer);
                let scalars = [Type::Half, Type::Float, Type::Float, Type::Double]
                    .into_iter()
                    .chain(integers);
                let mut types: Vec<_> = scalars.map(|ty| self.module.intern_type(ty)).collect();
                let is_any = self.random.one_in(10);
                types.retain(|&ty| is_any || self.module.is_overload_of(op, ty));
                Some(self.random.pick(types)?)
            }
        };
        let callee = self.module.declare_dx_op(op, overload, ShaderFlags::empty()).ok()?;
        let (result, parameters) = self.module.signature(self.module[callee].ty)?;
        let parameters = parameters[1..].to_vec();
        let mut operands =
            vec![Value::Function(callee), self.module.intern_integer(32, opcode.into())];
        for ty in parameters {
            let zero = self.module.intern_constant(ty, ConstantKind::Null);
            let is_scalar =
                matches!(self.module[ty], Type::Integer(_)) || self.module[ty].is_floating_point();
            let value = match self.random.below(8) {
                _ if !is_scalar => self.earlier_value(next, ty),
                0 => None,
                1 | 2 => self.earlier_value(next, ty).or(Some(zero)),
                3 | 4 => self.other_constant(zero),
                _ => Some(zero),
            };
            operands.push(value.unwrap_or_else(|| self.module.undef(ty)));
        }
        let call = Op::Call { attributes: None, convention: Default::default() };
        let id = self.module.add_instruction(call, result, operands);
        self.module.insert(Position::Before(next), id);
        Some(())
    }

    /// Removes, repeats or moves an instruction.
    pub(super) fn rearrange(&mut self) -> Option<()> {
        let id = self.any_instruction().filter(|&id| !self.module[id].op.is_terminator())?;
        let (op, ty) = (self.module[id].op, self.module[id].ty);
        let body: Vec<_> = self.module.body(self.function_of(id)?).collect();
        let anchor = self.random.pick(body.iter().copied().filter(|&other| other != id))?;
        match self.random.below(4) {
            0 => self.module.insert(Position::Before(anchor), id),
            1 if !matches!(op, Op::Phi { .. }) => {
                let operands = self.module.operands(id).to_vec();
                let copy = self.module.add_instruction(op, ty, operands);
                self.module.insert(Position::After(id), copy);
            }
            _ => {
                self.module.remove(id);
                for user in body {
                    for position in 0..self.module.operands(user).len() {
                        if self.module.operands(user)[position] == Value::Instruction(id) {
                            self.module.operands_mut(user)[position] = self.module.undef(ty);
                        }
                    }
                }
            }
        }
        Some(())
    }

    pub(super) fn change_operation(&mut self) -> Option<()> {
        use BinaryOp::{Add, Mul, SDiv, SRem, Sub};
        let id = self.instruction(|op| !matches!(op, Op::Call { .. }))?;
        let is_float = self.module[self.module.scalar_type(self.module[id].ty)].is_floating_point();
        let alignment = Alignment::of_bytes(1 << self.random.below(6));
        let mut op = self.module[id].op;
        match &mut op {
            Op::Binary { op, .. } if is_float => {
                *op = self.random.pick([Add, Sub, Mul, SDiv, SRem])?
            }
            Op::Binary { op, flags } => {
                (*op, *flags) = (*self.random.pick(BinaryOp::VARIANTS)?, MathFlags::NONE)
            }
            Op::Cast(cast) => *cast = *self.random.pick(CastOp::VARIANTS)?,
            Op::Compare { predicate, .. } => *predicate = *self.random.pick(Predicate::VARIANTS)?,
            Op::GetElementPtr { in_bounds } => *in_bounds ^= true,
            Op::Load(access) | Op::Store(access) if self.random.one_in(2) => access.volatile = true,
            Op::Load(access) | Op::Store(access) => access.alignment = alignment,
            Op::Alloca { alignment: old } => *old = alignment,
            Op::ExtractValue { indices } => {
                let aggregate = self.module.type_of(self.module.operands(id)[0])?;
                let fields = 0..self.module.member_count(aggregate)?;
                let is_alike = |&field: &u64| {
                    self.module.member_type(aggregate, field) == Some(self.module[id].ty)
                };
                let field = self.random.pick(fields.take(16).filter(is_alike))?;
                *indices = self.module.add_list([field]);
            }
            Op::Return => {
                self.module[id].operands = List::EMPTY;
                op = Op::Unreachable;
            }
            _ => return None,
        }
        self.module[id].op = op;
        Some(())
    }

    pub(super) fn retarget_branch(&mut self) -> Option<()> {
        let id = self.instruction(|op| !op.successors().is_empty())?;
        let target = self.random.pick(self.module.blocks_of(self.function_of(id)?))?;
        let targets = self.module[id].op.successors();
        let position = self.random.below(targets.len());
        self.module[targets][position] = target;
        Some(())
    }

    pub(super) fn attach_metadata(&mut self) -> Option<()> {
        let id = self.instruction(|_| true)?;
        let kinds = [
            "dx.precise",
            "dx.nonuniform",
            "dx.controlflow.hints",
            "llvm.loop",
            "tbaa",
            "range",
            "note",
        ];
        let kind = self.module.intern_metadata_kind(self.random.pick(kinds)?);
        let mut operands = Vec::new();
        for _ in 0..self.random.pick([0, 1, 1, 1, 2, 3])? {
            let number = self.random.pick([0, 1, 1, 1, 2, 5])?;
            operands.push(self.number(32, number));
        }
        let node = self.module.intern_metadata_tuple(&operands);
        self.module.notes_mut(id).attachments = self.module.add_list([Attachment { kind, node }]);
        Some(())
    }

    pub(super) fn change_symbol(&mut self) -> Option<()> {
        let linkage = self.random.pick([Linkage::External, Linkage::Internal, Linkage::Private])?;
        let function = self.random.pick(self.module.functions.ids())?;
        match self.random.below(6) {
            0 => self.module[function].symbol.linkage = linkage,
            1 => {
                let name = self.module.function_name(function).to_vec();
                let renamed = [
                    [&name[..], b".1"].concat(),
                    [b"dx.", &name[..]].concat(),
                    [b"x", &name[..]].concat(),
                ];
                self.module[function].symbol.name =
                    self.module.add_text(self.random.pick(renamed)?);
            }
            2 => {
                let key = self.module.add_text(self.random.pick([
                    "fp32-denorm-mode",
                    "waveops-include-helper-lanes",
                    "x",
                ])?);
                let value = self.module.add_text(self.random.pick(["", "ftz", "any", "x"])?);
                let flags =
                    [AttributeKind::NO_UNWIND, AttributeKind::READ_NONE, AttributeKind::NO_RETURN];
                let attributes = flags
                    .map(Attribute::Flag)
                    .into_iter()
                    .chain([Attribute::String { key, value }]);
                let attribute = self.random.pick(attributes)?;
                self.module[function].attributes =
                    Some(self.module.add_function_attributes(&[attribute]));
            }
            how => {
                let global = self.random.pick(self.module.globals.ids())?;
                let global = &mut self.module[global];
                match how {
                    3 => global.is_constant ^= true,
                    4 => global.initializer = None,
                    _ => global.symbol.linkage = linkage,
                }
            }
        }
        Some(())
    }
}
