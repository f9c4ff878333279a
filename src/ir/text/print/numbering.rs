//! Gives numbers to what has no name, in the order in which LLVM does.

use super::attributes::AttributeGroups;
use super::structs::{named_structs, push_operands_last_first};
use crate::ir::text::debug_nodes::{DebugRecord, LOCATION_CODE};
use crate::ir::{
    Argument, Attachment, BUILT_IN_METADATA_KINDS, Block, DebugLoc, FastMap, FastSet, Function,
    FunctionId, Global, Instruction, List, Metadata, MetadataId, MetadataKind, Module, Op,
    SideTable, Text, Type, TypeId, Value,
};

/// What follows the `%` or `@` of a value, a block or a type.
#[derive(Clone, Copy, Default)]
pub(super) enum Label {
    /// It is in no function, or gives no value.
    #[default]
    Unplaced,
    Number(u32),
    Name(Text),
}

/// What the text defines as `!N`.
#[derive(Clone, Copy)]
pub(super) enum Node {
    Stored(MetadataId),
    DebugLoc(DebugLoc),
}

#[derive(Default)]
pub(super) struct Numbering {
    pub(super) globals: SideTable<Global, Label>,
    pub(super) functions: SideTable<Function, Label>,
    pub(super) arguments: SideTable<Argument, Label>,
    pub(super) blocks: SideTable<Block, Label>,
    pub(super) instructions: SideTable<Instruction, Label>,
    pub(super) types: SideTable<Type, Label>,
    /// The structs to define, in order.
    pub(super) structs: Vec<TypeId>,
    pub(super) groups: AttributeGroups,
    /// By their numbers.
    pub(super) nodes: Vec<Node>,
    pub(super) node_numbers: SideTable<Metadata, Option<u32>>,
    location_numbers: FastMap<LocationKey, u32>,
    /// Attachments are printed in the order of these.
    kind_ranks: SideTable<MetadataKind, usize>,
}

type LocationKey = (u32, u32, MetadataId, Option<MetadataId>);

fn location_key(location: DebugLoc) -> LocationKey {
    (location.line, location.column, location.scope, location.inlined_at)
}

/// One namespace. Bitcode may repeat a name where text may not, so a repeat gets a number.
struct Scope<'m> {
    module: &'m Module,
    taken: FastSet<&'m [u8]>,
    next: u32,
}

impl<'m> Scope<'m> {
    fn new(module: &'m Module) -> Self {
        Self { module, taken: FastSet::default(), next: 0 }
    }

    fn label(&mut self, name: Text) -> Label {
        if !name.is_empty() && self.taken.insert(&self.module[name]) {
            return Label::Name(name);
        }
        self.next += 1;
        Label::Number(self.next - 1)
    }
}

impl Numbering {
    pub(super) fn of(module: &Module) -> Self {
        let mut numbering = Self::default();
        for (id, kind) in module.metadata_kinds.iter() {
            let is_named = |name: &&str| name.as_bytes() == &module[kind.name];
            let rank = BUILT_IN_METADATA_KINDS.iter().position(is_named);
            numbering.kind_ranks[id] = rank.unwrap_or(BUILT_IN_METADATA_KINDS.len() + id.index());
        }
        let mut symbols = Scope::new(module);
        for (id, global) in module.globals.iter() {
            numbering.globals[id] = symbols.label(global.symbol.name);
        }
        for (id, function) in module.functions.iter() {
            numbering.functions[id] = symbols.label(function.symbol.name);
            numbering.groups.add(module, function.attributes);
        }
        for named in &module.named_metadata {
            for &node in module[named.nodes].iter().flatten() {
                numbering.number_nodes(module, node);
            }
        }
        for function in module.functions.ids() {
            numbering.number_body(module, function);
        }
        numbering.number_structs(module);
        numbering
    }

    fn number_body(&mut self, module: &Module, function: FunctionId) {
        let mut locals = Scope::new(module);
        for &argument in &module[module[function].arguments] {
            self.arguments[argument] = locals.label(module[argument].name);
        }
        self.number_attachments(module, module[function].attachments);
        for block in module.blocks_of(function) {
            self.blocks[block] = locals.label(module[block].name);
            for id in module.instructions_of(block) {
                let notes = module.notes(id);
                if !matches!(module[module[id].ty], Type::Void) {
                    self.instructions[id] = locals.label(notes.name);
                }
                if let Op::Call { attributes, .. } = module[id].op {
                    self.groups.add(module, attributes);
                    for &operand in module.operands(id) {
                        if let Value::Metadata(node) = operand {
                            self.number_nodes(module, node);
                        }
                    }
                }
                if let Some(location) = notes.location {
                    self.number_location(module, location);
                }
                self.number_attachments(module, notes.attachments);
            }
        }
    }

    fn number_attachments(&mut self, module: &Module, attachments: List<Attachment>) {
        for attachment in self.in_order(module, attachments) {
            self.number_nodes(module, attachment.node);
        }
    }

    pub(super) fn in_order(&self, module: &Module, list: List<Attachment>) -> Vec<Attachment> {
        let mut attachments = module[list].to_vec();
        attachments.sort_by_key(|attachment| self.kind_ranks[attachment.kind]);
        attachments
    }

    pub(super) fn location_number(&self, location: DebugLoc) -> Option<u32> {
        self.location_numbers.get(&location_key(location)).copied()
    }

    fn next_node_number(&self) -> u32 {
        u32::try_from(self.nodes.len()).unwrap_or(u32::MAX)
    }

    /// Equal locations are one node, whether an instruction holds them or the module does.
    fn intern_location(&mut self, location: DebugLoc) -> u32 {
        let next = self.next_node_number();
        let number = *self.location_numbers.entry(location_key(location)).or_insert(next);
        if number == next {
            self.nodes.push(Node::DebugLoc(location));
        }
        number
    }

    fn number_location(&mut self, module: &Module, location: DebugLoc) {
        self.intern_location(location);
        self.number_nodes(module, location.scope);
        if let Some(inlined_at) = location.inlined_at {
            self.number_nodes(module, inlined_at);
        }
    }

    /// Numbers the nodes that `root` reaches, in preorder.
    fn number_nodes(&mut self, module: &Module, root: MetadataId) {
        let (mut next, mut pending) = (Some(root), Vec::new());
        while let Some(id) = next.take().or_else(|| pending.pop()) {
            let is_node = matches!(module[id], Metadata::Tuple { .. } | Metadata::Debug { .. });
            if !is_node || self.node_numbers[id].is_some() {
                continue;
            }
            self.node_numbers[id] = Some(match uniqued_location(module, id) {
                Some(location) => self.intern_location(location),
                None => {
                    let number = self.next_node_number();
                    self.nodes.push(Node::Stored(id));
                    number
                }
            });
            push_operands_last_first(module, id, &mut pending);
        }
    }

    fn number_structs(&mut self, module: &Module) {
        let in_order = |attachments| self.in_order(module, attachments);
        let mut structs = named_structs(module, &in_order);
        let mut names = Scope::new(module);
        for &ty in &structs {
            if let Type::Struct { name: Some(name), .. } | Type::Opaque { name } = module[ty] {
                self.types[ty] = names.label(name);
            }
        }
        structs.sort_by_key(|&ty| matches!(self.types[ty], Label::Name(_)));
        self.structs = structs;
    }
}

fn uniqued_location(module: &Module, node: MetadataId) -> Option<DebugLoc> {
    let Metadata::Debug { code: LOCATION_CODE, .. } = module[node] else { return None };
    DebugRecord::of(module, node).filter(|record| !record.is_distinct())?.to_location()
}
