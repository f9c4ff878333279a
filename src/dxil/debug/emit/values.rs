//! The calls of `llvm.dbg.value` and `llvm.dbg.declare`, which say what variables hold.
//!
//! Before each instruction come the assignments that it follows and that no dominating instruction
//! has brought already. A value that the passes have removed is `undef`.

use super::Writer;
use crate::ir::debug::{
    Assignment, AssignmentId, Dimension, Piece, Role, SourceType, SourceTypeId, StorageId, Target,
    VariableId,
};
use crate::ir::text::DebugField::{Node, Number, Text};
use crate::ir::{
    Attachment, Attribute, AttributeKind, BlockId, Cfg, DebugLoc, Dominators, FastMap, FastSet,
    FunctionId, InstructionId, MetadataId, Op, Position, Type, Value,
};
use crate::support::limits::debug::ASSIGNMENTS;
use crate::{Result, Span};

const TAG_AUTO_VARIABLE: u64 = 0x100;
const TAG_ARG_VARIABLE: u64 = 0x101;
const OP_BIT_PIECE: u64 = 0x9d;
/// Says where the elements of an array lie in a variable, if they are not side by side.
const LAYOUT_ATTACHMENT: &str = "dx.dbg.varlayout";

#[derive(Default)]
pub(super) struct Nodes {
    variables: FastMap<(MetadataId, String, Span, SourceTypeId), MetadataId>,
    /// By the variable's instance, with the location that its calls have.
    instances: FastMap<VariableId, Option<(MetadataId, DebugLoc)>>,
    expressions: FastMap<Option<Piece>, MetadataId>,
    value: Option<FunctionId>,
    declare: Option<FunctionId>,
    /// The assignments that have been looked at.
    work: usize,
}

/// What is known at the point that a walk down the dominator tree has come to.
struct Walk<'a> {
    dominators: &'a Dominators<'a>,
    block: BlockId,
    /// The instructions so far.
    passed: FastSet<InstructionId>,
    /// The block that each assignment was last written in.
    written: FastMap<AssignmentId, BlockId>,
    declared: FastSet<(VariableId, Option<StorageId>)>,
    /// The calls of `llvm.dbg.value` so far. They are written once all are known.
    changes: Vec<Change>,
    /// Each variable, with the instruction that its life starts before.
    starts: Vec<(VariableId, InstructionId)>,
}

/// A piece of a variable gets a value, or loses it, before the instruction `next`.
#[derive(Clone, Copy)]
struct Change {
    next: InstructionId,
    variable: VariableId,
    piece: Piece,
    value: Option<Value>,
}

impl Writer<'_> {
    pub(super) fn describe_values(&mut self, function: FunctionId) -> Result<()> {
        let cfg = Cfg::new(self.module, function);
        let dominators = Dominators::new(&cfg);
        let (passed, written, declared, changes, starts) = Default::default();
        let (dominators, block) = (&dominators, BlockId::new(0));
        let mut walk = Walk { dominators, block, passed, written, declared, changes, starts };
        self.values.instances.clear();
        for block in dominators.preorder() {
            walk.block = block;
            for id in Vec::from_iter(self.module.instructions_of(block)) {
                if !matches!(self.module[id].op, Op::Phi { .. } | Op::Alloca { .. }) {
                    self.catch_up(&mut walk, id)?;
                }
                walk.passed.insert(id);
            }
        }
        self.drop_needless(&mut walk.changes);
        walk.changes.iter().for_each(|&change| self.write_value(change));

        let mut mentioned = FastSet::from_iter(walk.changes.iter().map(|change| change.variable));
        mentioned.extend(walk.declared.into_iter().map(|(variable, _)| variable));
        // A variable that never has a value is still listed.
        for (variable, next) in walk.starts {
            if mentioned.insert(variable) {
                let (types, ty) = (&self.tables.types, self.tables.variables[variable].ty);
                let whole = Piece { offset: 0, bits: types[ty].size };
                let whole = matches!(types[ty].ty, SourceType::Opaque(_)).then_some(whole);
                if let Some(piece) = types.leaves(ty, 0).iter().find_map(|it| it.piece(0)).or(whole)
                {
                    self.write_value(Change { next, variable, piece, value: None });
                }
            }
        }
        Ok(())
    }

    fn drop_needless(&self, changes: &mut Vec<Change>) {
        // No debugger can stop between two changes before one instruction.
        let place = |change: &Change| (change.next, change.variable, change.piece);
        let last = FastMap::from_iter(changes.iter().map(place).zip(0_usize..));
        let mut positions = 0..;
        changes.retain(|change| Some(last[&place(change)]) == positions.next());
        // A piece cannot lose a value if it never has one, and within a block it keeps its value.
        let defined = changes.iter().filter(|change| change.value.is_some());
        let mut latest = FastMap::from_iter(defined.map(|it| ((it.variable, it.piece), None)));
        changes.retain(|change| {
            let now = Some((self.module.parent_block(change.next), change.value));
            let before = latest.get_mut(&(change.variable, change.piece));
            before.is_some_and(|before| std::mem::replace(before, now) != now)
        });
    }

    fn catch_up(&mut self, walk: &mut Walk<'_>, next: InstructionId) -> Result<()> {
        let (tables, latest) = (self.tables, self.module.assignment_before(next));
        let chain = std::iter::successors(latest, |&id| tables.assignments[id].previous);
        let new = Vec::from_iter(chain.take_while(|&id| {
            let earlier = walk.written.get(&id).copied();
            let is_new = earlier.is_none_or(|block| !walk.dominators.dominates(block, walk.block));
            is_new && walk.written.insert(id, walk.block) == earlier
        }));
        self.values.work = ASSIGNMENTS.check(self.values.work + new.len())?;
        for id in new.into_iter().rev() {
            let Assignment { variable: Some(variable), target, value, .. } = tables.assignments[id]
            else {
                continue;
            };
            let value = value.and_then(|value| self.available(walk, value));
            match (target, value) {
                (Target::Nothing, _) => walk.starts.push((variable, next)),
                (Target::Piece(piece), _) => {
                    walk.changes.push(Change { next, variable, piece, value })
                }
                (Target::Object, Some(address)) => {
                    self.declare(walk, next, variable, None, address)
                }
                (Target::Array(storage), Some(address)) if tables.storage[storage].is_whole => {
                    self.declare(walk, next, variable, Some(storage), address);
                }
                (Target::Element { storage, index }, _)
                    if !walk.declared.contains(&(variable, Some(storage))) =>
                {
                    let (index, storage) =
                        (tables.current(self.module, index), &tables.storage[storage]);
                    let position =
                        self.module.integer(index).and_then(|it| it.checked_sub(storage.first));
                    let piece = position.and_then(|position| storage.leaf.piece(position));
                    walk.changes.extend(piece.map(|piece| Change { next, variable, piece, value }));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// What stands for a value now, if that has been computed wherever control comes from.
    fn available(&mut self, walk: &Walk<'_>, value: Value) -> Option<Value> {
        let value = self.tables.current(self.module, value);
        let is_available = match value {
            Value::Instruction(id) => {
                walk.passed.contains(&id)
                    && walk.dominators.dominates(self.module.parent_block(id)?, walk.block)
            }
            Value::Constant(id) => {
                self.module[id].operands().is_empty() && !self.module.is_undef(value)
            }
            Value::Argument(_) => true,
            _ => false,
        };
        is_available.then_some(value)
    }

    fn write_value(&mut self, Change { next, variable, piece, value }: Change) {
        let module = &mut *self.module;
        let value = match value.map(|value| (value, module.type_of(value).map(|ty| module[ty]))) {
            // A boolean has 32 bits in a variable.
            Some((value, Some(Type::Integer(1)))) => {
                module.integer(value).map_or(value, |bit| module.intern_integer(32, bit))
            }
            Some((value, _)) => value,
            None => {
                let ty = module
                    .intern_type(Type::Integer(u32::try_from(piece.bits).unwrap_or(32).min(64)));
                module.undef(ty)
            }
        };
        self.call(next, variable, Some(piece), value, false);
    }

    /// Says once that a variable, or one leaf of it, is in memory.
    fn declare(
        &mut self,
        walk: &mut Walk<'_>,
        next: InstructionId,
        variable: VariableId,
        storage: Option<StorageId>,
        address: Value,
    ) {
        if !walk.declared.insert((variable, storage)) {
            return;
        }
        let Some(leaf) = storage.map(|storage| &self.tables.storage[storage].leaf) else {
            self.call(next, variable, None, address, true);
            return;
        };
        // The piece is the first run of scalars that lie side by side.
        let (mut bits, mut apart) = (leaf.scalar.stride_bits(), &leaf.dimensions[..]);
        while let [outer @ .., Dimension { stride, count }] = apart
            && (*stride == bits || *count == 1)
        {
            (bits, apart) = (bits * count, outer);
        }
        let piece = Piece { offset: leaf.offset, bits };
        let call = self.call(next, variable, Some(piece), address, true);
        if let Some(call) = call.filter(|_| !apart.is_empty()) {
            let module = &mut *self.module;
            let numbers = apart.iter().flat_map(|each| [each.stride, each.count]);
            let numbers = Vec::from_iter([leaf.offset].into_iter().chain(numbers).map(|number| {
                let number = module.intern_integer(32, number);
                Some(module.intern_metadata_value(number))
            }));
            let kind = module.intern_metadata_kind(LAYOUT_ATTACHMENT);
            let attachment = Attachment { kind, node: module.intern_metadata_tuple(&numbers) };
            module.notes_mut(call).attachments = module.add_list([attachment]);
        }
    }

    fn call(
        &mut self,
        next: InstructionId,
        variable: VariableId,
        piece: Option<Piece>,
        value: Value,
        is_address: bool,
    ) -> Option<InstructionId> {
        let (node, location) = self.variable(variable)?;
        let ty = &self.tables.types[self.tables.variables[variable].ty];
        // LLVM refuses a piece that is all of its variable.
        let is_scalar = matches!(ty.ty, SourceType::Scalar(_) | SourceType::Enum { .. });
        let piece = piece.filter(|piece| !is_scalar && piece.bits < ty.size);
        let (callee, module) = (self.intrinsic(is_address), &mut *self.module);
        let expression = *self.values.expressions.entry(piece).or_insert_with(|| {
            let operations = piece.map(|piece| [OP_BIT_PIECE, piece.offset, piece.bits]);
            module.add_debug_expression(operations.as_ref().map_or(&[], |it| it))
        });
        let wrapped = module.intern_metadata_value(value);
        let mut operands = vec![Value::Function(callee), Value::Metadata(wrapped)];
        operands.extend((!is_address).then(|| module.intern_integer(64, 0)));
        operands.extend([node, expression].map(Value::Metadata));
        let void = module.intern_type(Type::Void);
        let call = module.add_instruction(Op::PLAIN_CALL, void, operands);
        module.insert(Position::Before(next), call);
        module.notes_mut(call).location = Some(location);
        Some(call)
    }

    fn intrinsic(&mut self, is_address: bool) -> FunctionId {
        let (module, nodes) = (&mut *self.module, &mut self.values);
        *if is_address { &mut nodes.declare } else { &mut nodes.value }.get_or_insert_with(|| {
            let [result, node, offset] =
                [Type::Void, Type::Metadata, Type::Integer(64)].map(|ty| module.intern_type(ty));
            let (name, parameters) = match is_address {
                true => ("llvm.dbg.declare", module.add_list([node; 3])),
                false => ("llvm.dbg.value", module.add_list([node, offset, node, node])),
            };
            let ty = module.intern_type(Type::Function { result, parameters, variadic: false });
            let function = module.add_function(name, ty);
            let flags = [AttributeKind::NO_UNWIND, AttributeKind::READ_NONE].map(Attribute::Flag);
            module[function].attributes = Some(module.add_function_attributes(&flags));
            function
        })
    }

    fn variable(&mut self, id: VariableId) -> Option<(MetadataId, DebugLoc)> {
        if let Some(&known) = self.values.instances.get(&id) {
            return known;
        }
        let variable = &self.tables.variables[id];
        let instance = self.declaration(variable.declaration).map(|(scope, location)| {
            let span = self.module[variable.declaration].span;
            let (ty, (file, line)) = (self.ty(variable.ty), self.place(span));
            // PIX finds the entry's copy of a global by this prefix.
            let (tag, prefix, position) = match variable.role {
                Role::Local => (TAG_AUTO_VARIABLE, "", 0),
                Role::Parameter(position) => (TAG_ARG_VARIABLE, "", u64::from(position) + 1),
                Role::Static => (TAG_ARG_VARIABLE, "global.", 0),
            };
            let name = format!("{prefix}{}", variable.name);
            let key = (scope, name.clone(), span, variable.ty);
            let fields = [
                ("tag", Number(tag)),
                ("name", Text(name.as_bytes())),
                ("arg", Number(position)),
                ("scope", Node(Some(scope))),
                ("file", Node(Some(file))),
                ("line", line),
                ("type", Node(Some(ty))),
            ];
            let add = || self.module.add_debug_node("DILocalVariable", &fields);
            (*self.values.variables.entry(key).or_insert_with(add), location)
        });
        *self.values.instances.entry(id).or_insert(instance)
    }
}
