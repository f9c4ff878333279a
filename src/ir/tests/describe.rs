//! Spells out what a module means, with no trace of its handles, so that two can be compared.

use std::collections::{BTreeMap, HashMap};

use crate::ir::{
    Attachment, Attribute, AttributesId, BlockId, ConstantKind, FunctionId, GlobalSymbol,
    InstructionId, List, Metadata, MetadataId, Module, Op, Text, Type, TypeId, Value,
};

struct Describer<'m> {
    module: &'m Module,
    /// The places of the current function's own values and blocks.
    locals: HashMap<Value, usize>,
    blocks: HashMap<BlockId, usize>,
    /// Nodes in the order that they were met, and the bodies of named structs.
    nodes: Vec<MetadataId>,
    node_places: HashMap<MetadataId, usize>,
    structs: BTreeMap<String, String>,
}

pub(super) fn describe(module: &Module) -> Vec<String> {
    let mut describer = Describer {
        module,
        locals: HashMap::new(),
        blocks: HashMap::new(),
        nodes: Vec::new(),
        node_places: HashMap::new(),
        structs: BTreeMap::new(),
    };
    let mut lines = vec![format!("{} {}", module.triple(), module.data_layout())];
    for (_, global) in module.globals.iter() {
        let (symbol, ty) = (describer.symbol(&global.symbol), describer.ty(global.pointer_type));
        let initializer = global.initializer.map(|value| describer.value(value));
        let rest = (global.is_constant, global.thread_local_mode, global.externally_initialized);
        lines.push(format!("{symbol} {ty} {initializer:?} {rest:?}"));
    }
    for function in module.functions.ids() {
        describer.function(function, &mut lines);
    }
    for named in &module.named_metadata {
        lines.push(format!(
            "{} {:?}",
            describer.text(named.name),
            describer.node_list(named.nodes)
        ));
    }
    let mut described = 0;
    while let Some(&node) = describer.nodes.get(described) {
        described += 1;
        lines.push(match module[node] {
            Metadata::Tuple { distinct, operands } => {
                format!("{distinct} {:?}", describer.node_list(operands))
            }
            Metadata::Debug { code, operands, numbers } => {
                format!("{code} {:?} {:?}", describer.node_list(operands), &module[numbers])
            }
            Metadata::String(_) | Metadata::Value(_) => unreachable!("these are spelled in place"),
        });
    }
    lines.extend(describer.structs.iter().map(|(name, body)| format!("{name} = {body}")));
    lines
}

impl Describer<'_> {
    fn text(&self, text: Text) -> String {
        self.module[text].escape_ascii().to_string()
    }

    fn symbol(&self, symbol: &GlobalSymbol) -> String {
        let comdat =
            symbol.comdat.map(|id| (self.text(self.module[id].name), self.module[id].selection));
        let plain =
            GlobalSymbol { name: Text::EMPTY, section: Text::EMPTY, comdat: None, ..*symbol };
        format!("{} {} {comdat:?} {plain:?}", self.text(symbol.name), self.text(symbol.section))
    }

    fn ty(&mut self, ty: TypeId) -> String {
        match self.module[ty] {
            Type::Pointer { pointee, address_space } => {
                format!("{}*{address_space}", self.ty(pointee))
            }
            Type::Array { element, length } => format!("[{length} x {}]", self.ty(element)),
            Type::Vector { element, length } => format!("<{length} x {}>", self.ty(element)),
            Type::Struct { name: None, packed, fields } => {
                format!("{packed}{{{}}}", self.types(fields))
            }
            Type::Struct { name: Some(name), packed, fields } => {
                let name = self.text(name);
                if !self.structs.contains_key(&name) {
                    self.structs.insert(name.clone(), String::new());
                    let body = format!("{packed} {}", self.types(fields));
                    self.structs.insert(name.clone(), body);
                }
                format!("%{name}")
            }
            Type::Opaque { name } => format!("opaque {}", self.text(name)),
            Type::Function { result, parameters, variadic } => {
                format!("{}({} {variadic})", self.ty(result), self.types(parameters))
            }
            simple => format!("{simple:?}"),
        }
    }

    fn types(&mut self, types: List<TypeId>) -> String {
        self.module[types].iter().map(|&ty| self.ty(ty) + ",").collect()
    }

    fn value(&mut self, value: Value) -> String {
        let module = self.module;
        let id = match value {
            Value::Global(_) | Value::Function(_) => return format!("{value:?}"),
            Value::Argument(_) | Value::Instruction(_) => {
                return format!("%{}", self.locals[&value]);
            }
            Value::Metadata(node) => return self.node(node),
            Value::Constant(id) => id,
        };
        // LLVM has one form for a zero, and one for an array of plain numbers.
        let bits = |&member: &Value| match module.constant(member)? {
            ConstantKind::Integer(bits) | ConstantKind::Float(bits) => Some(bits),
            _ => None,
        };
        let kind = match module[id].kind {
            ConstantKind::Data(numbers) | ConstantKind::WideInteger(numbers) => {
                format!("{:?}", &module[numbers])
            }
            ConstantKind::Aggregate(_) if is_zero(module, value) => "Null".into(),
            ConstantKind::Aggregate(members) => {
                let numbers: Option<Vec<_>> = module[members].iter().map(bits).collect();
                numbers.map_or_else(|| self.values(members), |numbers| format!("{numbers:?}"))
            }
            ConstantKind::Expression { op, operands } => {
                format!("{op:?}({})", self.values(operands))
            }
            scalar => format!("{scalar:?}"),
        };
        format!("{} {kind}", self.ty(module[id].ty))
    }

    fn values(&mut self, values: List<Value>) -> String {
        self.module[values].iter().map(|&value| self.value(value) + ",").collect()
    }

    fn node(&mut self, node: MetadataId) -> String {
        match self.module[node] {
            Metadata::String(text) => format!("'{}'", self.text(text)),
            Metadata::Value(value) => self.value(value),
            _ => {
                let place = self.node_places.entry(node).or_insert_with(|| {
                    self.nodes.push(node);
                    self.nodes.len()
                });
                format!("!{place}")
            }
        }
    }

    fn node_list(&mut self, nodes: List<Option<MetadataId>>) -> Vec<Option<String>> {
        self.module[nodes].iter().map(|node| node.map(|node| self.node(node))).collect()
    }

    fn attachments(&mut self, attachments: List<Attachment>) -> String {
        let module = self.module;
        let spell = |attachment: &Attachment| {
            self.text(module[attachment.kind].name) + &self.node(attachment.node)
        };
        module[attachments].iter().map(spell).collect()
    }

    fn attributes(&self, list: Option<AttributesId>) -> String {
        let list = list.map(|list| self.module[list]).unwrap_or_default();
        let slots =
            self.module[list.slots].iter().map(|group| (Some(group.slot), group.attributes));
        let groups = slots.chain([(None, list.function)]);
        let all = groups.flat_map(|(slot, group)| {
            self.module[group].iter().map(move |attribute| (slot, *attribute))
        });
        let spell = |(slot, attribute)| match attribute {
            Attribute::String { key, value } => {
                format!("{slot:?}{}={}", self.text(key), self.text(value))
            }
            built_in => format!("{slot:?}{built_in:?}"),
        };
        all.map(spell).collect()
    }

    fn function(&mut self, id: FunctionId, lines: &mut Vec<String>) {
        let (module, function) = (self.module, &self.module[id]);
        let arguments = module[function.arguments].iter().copied();
        let locals =
            arguments.clone().map(Value::Argument).chain(module.body(id).map(Value::Instruction));
        self.locals = locals.zip(0..).collect();
        self.blocks = module.blocks_of(id).zip(0..).collect();
        let names: Vec<_> = arguments.map(|argument| self.text(module[argument].name)).collect();
        let (symbol, ty) = (self.symbol(&function.symbol), self.ty(function.pointer_type));
        let notes = (self.attributes(function.attributes), self.attachments(function.attachments));
        lines.push(format!("{symbol} {ty} {names:?} {notes:?} {}", function.calling_convention));
        for block in module.blocks_of(id) {
            lines.push(self.text(module[block].name) + ":");
            lines.extend(module.instructions_of(block).map(|id| self.instruction(id)));
        }
    }

    fn instruction(&mut self, id: InstructionId) -> String {
        let (module, instruction, notes) = (self.module, self.module[id], self.module.notes(id));
        let places = |blocks: List<BlockId>| {
            module[blocks].iter().map(|block| self.blocks[block]).collect::<Vec<_>>()
        };
        let op = match instruction.op {
            Op::ExtractValue { indices } => format!("extract {:?}", &module[indices]),
            Op::InsertValue { indices } => format!("insert {:?}", &module[indices]),
            Op::Call { attributes, convention } => {
                format!("{convention:?} {}", self.attributes(attributes))
            }
            Op::Phi { blocks } => format!("phi {:?}", places(blocks)),
            Op::Branch { targets } => format!("branch {:?}", places(targets)),
            Op::Switch { targets } => format!("switch {:?}", places(targets)),
            op => format!("{op:?}"),
        };
        let location = notes.location.map(|place| {
            (
                place.line,
                place.column,
                self.node(place.scope),
                place.inlined_at.map(|node| self.node(node)),
            )
        });
        let (ty, operands) = (self.ty(instruction.ty), self.values(instruction.operands));
        let attachments = self.attachments(notes.attachments);
        format!("{} = {ty} {op} {operands} {location:?} {attachments}", self.text(notes.name))
    }
}

pub(super) fn is_zero(module: &Module, value: Value) -> bool {
    match module.constant(value) {
        Some(ConstantKind::Null | ConstantKind::Integer(0) | ConstantKind::Float(0)) => true,
        Some(ConstantKind::Aggregate(members)) => {
            module[members].iter().all(|&member| is_zero(module, member))
        }
        _ => false,
    }
}
