//! Turns random numbers into a module whose types agree, made in another order than it is written.

use crate::ir::*;
use crate::support::code::Coded;

struct Generator<'c> {
    module: Module,
    choices: std::slice::Iter<'c, u64>,
    types: Vec<TypeId>,
    /// The module's values, then those of the function being made.
    values: Vec<Value>,
    nodes: Vec<MetadataId>,
}

pub(super) fn generate(choices: &[u64]) -> Module {
    let (module, choices) = (Module::empty(), choices.iter());
    let mut generator = Generator { module, choices, types: vec![], values: vec![], nodes: vec![] };
    generator.module.set_triple("dxil-ms-dx");
    let integers = [1, 8, 16, 32, 64].map(Type::Integer);
    for ty in [Type::Half, Type::Float, Type::Double].into_iter().chain(integers) {
        generator.types.push(generator.module.intern_type(ty));
    }
    (0..6).for_each(|number| generator.add_type(number));
    let functions: Vec<_> = (0..3).map(|_| generator.add_function()).collect();
    (0..generator.below(4)).for_each(|_| generator.add_global());
    (0..8).for_each(|_| generator.add_node());
    let named = generator.nodes.split_off(generator.nodes.len() - 2);
    generator.module.set_named_metadata("named", &named);
    for &function in functions[1..].iter().rev() {
        generator.add_body(function, &functions);
    }
    generator.module
}

impl Generator<'_> {
    fn number(&mut self) -> u64 {
        let number = self.choices.next().copied().unwrap_or(0);
        number >> (number % 64)
    }

    fn below(&mut self, limit: usize) -> usize {
        usize::try_from(self.choices.next().map_or(0, |choice| choice % limit as u64)).unwrap()
    }

    fn flag(&mut self) -> bool {
        self.below(2) == 1
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn variant<E: Coded>(&mut self) -> E {
        self.pick(E::VARIANTS)
    }

    fn name(&mut self) -> Text {
        let name = self.pick(&["", "", "plain.name_1", "with space", "größe"]);
        self.module.add_text(name)
    }

    fn ty(&mut self) -> TypeId {
        self.pick(&self.types.clone())
    }

    fn pointer_to(&mut self, pointee: TypeId) -> TypeId {
        self.module.intern_type(Type::Pointer { pointee, address_space: 0 })
    }

    fn add_type(&mut self, number: usize) {
        let (element, other, packed) = (self.ty(), self.ty(), self.flag());
        let fields = self.module.add_list([element, other]);
        let name = self.flag().then(|| self.module.add_text(format!("struct {number}")));
        let ty = match self.below(3) {
            0 => Type::Array { element, length: 2 },
            1 => Type::Struct { name, packed, fields },
            _ => Type::Pointer { pointee: element, address_space: self.pick(&[0, 3]) },
        };
        let id = self.module.intern_type(ty);
        if ty.is_named() && self.flag() {
            self.module[fields][1] = self.pointer_to(id);
        }
        self.types.push(id);
    }

    fn constant(&mut self, ty: TypeId) -> Value {
        let member = |generator: &Self, at| generator.module.member_type(ty, at).unwrap();
        let kind = match (self.below(8), self.module[ty]) {
            (0, _) => ConstantKind::Undef,
            (1, _) => ConstantKind::Null,
            (2, Type::Integer(_)) => {
                let source = self.pick(&self.values.clone());
                let operands = self.module.add_list([source]);
                match source {
                    Value::Function(_) => {
                        ConstantKind::Expression { op: Op::Cast(CastOp::PtrToInt), operands }
                    }
                    _ => ConstantKind::Integer(1 << 63),
                }
            }
            (_, Type::Integer(_)) => ConstantKind::Integer(self.number()),
            (_, shape) if shape.is_floating_point() => ConstantKind::Float(self.number() & 0xFFFF),
            (2..5, Type::Array { .. }) if self.types[..8].contains(&member(self, 0)) => {
                ConstantKind::Data(self.module.add_list([1, 0]))
            }
            (_, Type::Array { .. } | Type::Struct { .. }) => {
                let members = [0, 1].map(|at| self.constant(member(self, at)));
                match members.iter().all(|&member| super::describe::is_zero(&self.module, member)) {
                    true => ConstantKind::Null,
                    false => ConstantKind::Aggregate(self.module.add_list(members)),
                }
            }
            _ => ConstantKind::Null,
        };
        self.module.intern_constant(ty, kind)
    }

    fn value(&mut self, ty: TypeId) -> Value {
        let mut known = self.values.clone();
        known.retain(|&value| self.module.type_of(value) == Some(ty));
        known.push(self.constant(ty));
        self.pick(&known)
    }

    fn attributes(&mut self) -> Option<AttributesId> {
        let (key, value) = (self.module.add_text("key"), self.name());
        let all = [Attribute::Flag(AttributeKind::NO_UNWIND), Attribute::String { key, value }];
        let count = self.below(4);
        all.get(..count).map(|some| self.module.add_function_attributes(some))
    }

    fn add_function(&mut self) -> FunctionId {
        let (result, parameters, variadic) = (self.ty(), [self.ty(), self.ty()], self.flag());
        let parameters = self.module.add_list(parameters);
        let ty = self.module.intern_type(Type::Function { result, parameters, variadic });
        let id = self.module.add_function("", ty);
        self.module[id].symbol = self.symbol();
        self.module[id].attributes = self.attributes();
        self.values.push(Value::Function(id));
        id
    }

    fn add_global(&mut self) {
        let (ty, address_space) = (self.ty(), self.pick(&[0, 3]));
        let id = self.module.add_global("", ty, address_space);
        self.module[id].symbol = self.symbol();
        self.module[id].is_constant = self.flag();
        self.module[id].initializer = self.flag().then(|| self.constant(ty));
        self.values.push(Value::Global(id));
    }

    fn symbol(&mut self) -> GlobalSymbol {
        let (name, section, linkage) = (self.name(), self.name(), self.variant());
        let (alignment, unnamed_address) = (self.alignment(), self.flag());
        GlobalSymbol {
            name,
            section,
            linkage,
            alignment,
            unnamed_address,
            ..GlobalSymbol::default()
        }
    }

    fn alignment(&mut self) -> Alignment {
        Alignment::of_bytes(self.pick(&[0, 1, 4, 1 << 29]))
    }

    fn add_node(&mut self) {
        let (ty, text) = (self.ty(), self.number().to_le_bytes());
        let value = self.value(ty);
        let (value, text) =
            (self.module.intern_metadata_value(value), self.module.intern_metadata_string(text));
        let mut known = vec![None, Some(value), Some(text)];
        known.extend(self.nodes.iter().copied().map(Some));
        let operands: Vec<_> = (0..self.below(4)).map(|_| self.pick(&known)).collect();
        let node = if self.flag() {
            self.module.intern_metadata_tuple(&operands)
        } else {
            let itself = Some(self.module.metadata.next_id());
            let operands = self.module.add_list(operands.into_iter().chain([itself]));
            self.module.add(Metadata::Tuple { distinct: true, operands })
        };
        self.nodes.push(node);
    }

    /// Instructions land in any block, so many are used before they are defined.
    fn add_body(&mut self, function: FunctionId, callees: &[FunctionId]) {
        let module_values = self.values.len();
        self.module.start_body(function);
        let arguments = self.module[self.module[function].arguments].to_vec();
        for argument in arguments {
            self.module[argument].name = self.name();
            self.values.push(Value::Argument(argument));
        }
        let mut blocks: Vec<_> = (0..3).map(|_| self.module.add(Block::default())).collect();
        blocks.rotate_left(self.below(3));
        let mut contents = [vec![], vec![], vec![]];
        for _ in 0..self.below(16) {
            let (op, ty, operands) = self.operation(&blocks, callees);
            contents[self.below(3)].push(self.add_instruction(op, ty, operands));
        }
        let void = self.module.intern_type(Type::Void);
        for (&block, mut instructions) in blocks.iter().zip(contents) {
            let (op, operands) = self.terminator(&blocks);
            instructions.push(self.add_instruction(op, void, operands));
            self.module[block].name = self.name();
            self.module.append_block(function, block);
            instructions.into_iter().for_each(|id| self.module.append(block, id));
        }
        self.values.truncate(module_values);
    }

    fn add_instruction(&mut self, op: Op, ty: TypeId, operands: Vec<Value>) -> InstructionId {
        let operands = self.module.add_list(operands);
        let id = self.module.add(Instruction::new(op, ty, operands));
        if self.module[ty] != Type::Void {
            self.module.notes_mut(id).name = self.name();
            self.values.push(Value::Instruction(id));
        }
        let (node, line) = (self.pick(&self.nodes.clone()), self.pick(&[1, u32::MAX]));
        let location = DebugLoc {
            line,
            column: 7,
            scope: self.nodes[0],
            inlined_at: self.flag().then_some(node),
        };
        self.module.notes_mut(id).location = self.flag().then_some(location);
        if self.flag() {
            let kind = self.module.intern_metadata_kind("dx.precise");
            self.module.notes_mut(id).attachments =
                self.module.add_list([Attachment { kind, node }]);
        }
        id
    }

    fn operation(
        &mut self,
        blocks: &[BlockId],
        callees: &[FunctionId],
    ) -> (Op, TypeId, Vec<Value>) {
        let (ty, other) = (self.ty(), self.ty());
        let [void, boolean] = [Type::Void, Type::Integer(1)].map(|ty| self.module.intern_type(ty));
        let (pointer, flags) =
            (self.pointer_to(ty), self.pick(&[MathFlags::NONE, MathFlags::FAST]));
        let (alignment, volatile) = (self.alignment(), self.flag());
        let atomicity = Atomicity { ordering: self.variant(), single_thread: self.flag() };
        let access = Access { alignment, volatile, atomicity: self.flag().then_some(atomicity) };
        let (indices, member) = (self.module.add_list([1]), self.module.member_type(ty, 1));
        let (op, result, operand_types) = match (self.below(14), member) {
            (0, _) => (Op::Binary { op: self.variant(), flags }, ty, vec![ty, ty]),
            (1, _) => (Op::Cast(self.variant()), other, vec![ty]),
            (2, _) => (Op::Compare { predicate: self.variant(), flags }, boolean, vec![ty, ty]),
            (3, _) => (Op::Select, ty, vec![boolean, ty, ty]),
            (4, _) => (Op::Load(access), ty, vec![pointer]),
            (5, _) => (Op::Store(access), void, vec![pointer, ty]),
            (6, _) => {
                (Op::AtomicRmw { op: self.variant(), atomicity, volatile }, ty, vec![pointer, ty])
            }
            (7, _) => (Op::GetElementPtr { in_bounds: volatile }, pointer, vec![pointer, other]),
            (8, _) => (Op::Alloca { alignment }, pointer, vec![other]),
            (9, _) => (Op::Phi { blocks: self.module.add_list(blocks.to_vec()) }, ty, vec![ty; 3]),
            (10, Some(member)) => (Op::ExtractValue { indices }, member, vec![ty]),
            (11, Some(member)) => (Op::InsertValue { indices }, ty, vec![ty, member]),
            (12, _) => (Op::Fence(atomicity), void, vec![]),
            _ => {
                let callee = self.pick(callees);
                let callee = self.module[callee];
                let (result, parameters) = self.module.signature(callee.ty).unwrap();
                let mut types = [&[callee.pointer_type], parameters].concat();
                types.extend(
                    matches!(self.module[callee.ty], Type::Function { variadic: true, .. })
                        .then_some(ty),
                );
                (
                    Op::Call {
                        attributes: self.attributes(),
                        convention: CallConvention::default(),
                    },
                    result,
                    types,
                )
            }
        };
        (op, result, operand_types.into_iter().map(|ty| self.value(ty)).collect())
    }

    fn terminator(&mut self, blocks: &[BlockId]) -> (Op, Vec<Value>) {
        let (ty, boolean) = (self.ty(), self.module.intern_type(Type::Integer(1)));
        let targets = [self.pick(blocks), self.pick(blocks)];
        let (one, two) = (self.module.add_list([targets[0]]), self.module.add_list(targets));
        match self.below(5) {
            0 => (Op::Unreachable, vec![]),
            1 => (Op::Return, vec![self.value(ty)]),
            2 => (Op::Branch { targets: one }, vec![]),
            3 => (Op::Branch { targets: two }, vec![self.value(boolean)]),
            _ => (Op::Switch { targets: two }, vec![self.value(ty), self.constant(ty)]),
        }
    }
}
