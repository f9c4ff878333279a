//! Finds what the module's symbols, bodies and named metadata refer to, in the order in which
//! DXC numbers it.

use super::numbers::PostOrder;
use crate::Result;
use crate::ir::{
    Attachment, Attributes, AttributesId, Constant, ConstantId, ConstantKind, InstructionId, List,
    Metadata, MetadataId, Module, Op, Type, TypeId, Value,
};
use crate::support::limits::WRITTEN_NODES;

/// A constant that only instructions use is written with each of their functions, up to this
/// many records and elements. A larger one is written once, so that sharing it stays cheap.
const LOCAL_CONSTANT_SIZE: usize = 64;

/// What is written outside the bodies. Each item follows those it refers to, cycles aside.
pub(super) struct Reachable {
    pub(super) types: Vec<TableType>,
    pub(super) attribute_lists: Vec<AttributesId>,
    pub(super) constants: Vec<ConstantId>,
    pub(super) metadata: Vec<MetadataId>,
}

/// An entry of the type table.
#[derive(Clone, Copy)]
pub(super) struct TableType {
    pub(super) ty: Type,
    /// `None` for `metadata` and `label` where the module has no use for them. Readers expect
    /// them all the same.
    pub(super) id: Option<TypeId>,
}

struct Search<'m> {
    module: &'m Module,
    types: PostOrder<Type>,
    /// `metadata` and `label`, each with the number of the module's types that precede it.
    implied_types: Vec<(Type, Option<usize>)>,
    attribute_lists: PostOrder<Attributes>,
    constants: PostOrder<Constant>,
    local_constants: PostOrder<Constant>,
    /// The size of each local constant, with all that it is made of.
    sizes: Vec<usize>,
    metadata: PostOrder<Metadata>,
}

impl Reachable {
    pub(super) fn of(module: &Module) -> Result<Self> {
        WRITTEN_NODES.check(module.constants.len().max(module.metadata.len()))?;
        let mut search = Search {
            module,
            types: PostOrder::new(&module.types),
            implied_types: Vec::new(),
            attribute_lists: PostOrder::new(&module.attribute_lists),
            constants: PostOrder::new(&module.constants),
            local_constants: PostOrder::new(&module.constants),
            sizes: vec![0; module.constants.len()],
            metadata: PostOrder::new(&module.metadata),
        };
        search.roots();
        let stored = in_definable_order(module, search.types.order).into_iter();
        let mut types: Vec<_> =
            stored.map(|id| TableType { ty: module[id], id: Some(id) }).collect();
        for &(ty, position) in search.implied_types.iter().rev() {
            position.into_iter().for_each(|at| types.insert(at, TableType { ty, id: None }));
        }
        Ok(Self {
            types,
            attribute_lists: search.attribute_lists.order,
            constants: search.constants.order,
            metadata: search.metadata.order,
        })
    }
}

/// An instruction's operands in the order that LLVM keeps them in.
pub(super) fn llvm_operands(module: &Module, id: InstructionId) -> impl Iterator<Item = Value> {
    let operands = module.operands(id);
    // The callee and a store's pointer come last.
    let moved = usize::from(matches!(module[id].op, Op::Call { .. } | Op::Store(_)));
    let (last, first) = operands.split_at(moved.min(operands.len()));
    first.iter().chain(last).copied()
}

/// The constants that a constant's record refers to, for [`PostOrder::visit`].
pub(super) fn constant_part(
    module: &Module,
    id: ConstantId,
    at: usize,
) -> Option<Option<ConstantId>> {
    if at == 0 && super::constants::is_self_contained(module, id) {
        return None;
    }
    module[module[id].operands()].get(at).map(|operand| operand.as_constant())
}

impl Search<'_> {
    fn roots(&mut self) {
        let module = self.module;
        for (_, global) in module.globals.iter() {
            self.ty(global.pointer_type);
            self.ty(global.ty);
        }
        for (_, function) in module.functions.iter() {
            self.ty(function.pointer_type);
            self.ty(function.ty);
            self.attributes(function.attributes);
        }
        for (_, global) in module.globals.iter() {
            global.initializer.into_iter().for_each(|value| self.shared_value(value));
        }
        self.implied_type(Type::Metadata);
        for named in &module.named_metadata {
            module[named.nodes].iter().flatten().for_each(|&node| self.node(node));
        }
        for (id, function) in module.functions.iter() {
            if function.is_definition {
                self.attachments(function.attachments);
                module.body(id).for_each(|instruction| self.instruction(instruction));
            }
        }
    }

    fn instruction(&mut self, id: InstructionId) {
        let module = self.module;
        for operand in llvm_operands(module, id) {
            match operand {
                Value::Constant(constant) if self.is_known_to_be_local(constant) => {}
                Value::Constant(constant) => self.local_constant(constant),
                Value::Metadata(node) if module.is_local_metadata(node) => {}
                Value::Metadata(node) => self.node(node),
                Value::Instruction(source) => self.ty(module[source].ty),
                Value::Global(_) | Value::Function(_) | Value::Argument(_) => {}
            }
        }
        match module[id].op {
            Op::Call { attributes, .. } => self.attributes(attributes),
            Op::Branch { .. } | Op::Switch { .. } => self.implied_type(Type::Label),
            _ => {}
        }
        self.ty(module[id].ty);
        let notes = module.notes(id);
        if !notes.attachments.is_empty() {
            self.attachments(notes.attachments);
        }
        if let Some(location) = notes.location {
            self.node(location.scope);
            location.inlined_at.into_iter().for_each(|node| self.node(node));
        }
    }

    #[inline]
    fn ty(&mut self, ty: TypeId) {
        self.types.visit(ty, |ty, at| part_of(self.module, ty, at).map(Some));
    }

    fn implied_type(&mut self, ty: Type) {
        if self.implied_types.iter().any(|&(known, _)| known == ty) {
            return;
        }
        let stored = self.module.types.ids().find(|&id| self.module[id] == ty);
        self.implied_types.push((ty, stored.is_none().then_some(self.types.order.len())));
        stored.into_iter().for_each(|id| self.ty(id));
    }

    fn attributes(&mut self, list: Option<AttributesId>) {
        list.into_iter().for_each(|list| self.attribute_lists.visit(list, |_, _| None));
    }

    fn shared_value(&mut self, value: Value) {
        let module = self.module;
        let Some(root) = value.as_constant() else { return };
        self.ty(module[root].ty);
        let known = self.constants.order.len();
        self.constants.visit(root, |id, at| constant_part(module, id, at));
        for at in known..self.constants.order.len() {
            self.ty(module[self.constants.order[at]].ty);
        }
    }

    fn is_known_to_be_local(&self, id: ConstantId) -> bool {
        self.local_constants.has_seen(id) && self.sizes[id.index()] <= LOCAL_CONSTANT_SIZE
    }

    fn local_constant(&mut self, root: ConstantId) {
        let module = self.module;
        self.ty(module[root].ty);
        self.local_constants.visit(root, |id, at| constant_part(module, id, at));
        for at in 0..self.local_constants.order.len() {
            let id = self.local_constants.order[at];
            self.ty(module[id].ty);
            let parts = module[module[id].operands()].iter().filter_map(|part| part.as_constant());
            let own_size = match module[id].kind {
                ConstantKind::Data(numbers) | ConstantKind::WideInteger(numbers) => numbers.len(),
                _ => module[id].operands().len(),
            };
            self.sizes[id.index()] =
                parts.fold(own_size, |size, part| size.saturating_add(self.sizes[part.index()]));
        }
        self.local_constants.order.clear();
        if self.sizes[root.index()] > LOCAL_CONSTANT_SIZE {
            self.shared_value(Value::Constant(root));
        }
    }

    fn node(&mut self, node: MetadataId) {
        let module = self.module;
        let known = self.metadata.order.len();
        self.metadata.visit(node, |id, at| module[module[id].operands()].get(at).copied());
        for at in known..self.metadata.order.len() {
            if let Some(value) = module.metadata_value(self.metadata.order[at]) {
                self.shared_value(value);
            }
        }
    }

    fn attachments(&mut self, attachments: List<Attachment>) {
        self.module[attachments].iter().for_each(|attachment| self.node(attachment.node));
    }
}

/// One of the types that `ty` is made of.
fn part_of(module: &Module, ty: TypeId, at: usize) -> Option<TypeId> {
    match module[ty] {
        Type::Pointer { pointee: only, .. }
        | Type::Array { element: only, .. }
        | Type::Vector { element: only, .. } => (at == 0).then_some(only),
        Type::Struct { fields, .. } => module[fields].get(at).copied(),
        Type::Function { result, parameters, .. } => match at.checked_sub(1) {
            Some(at) => module[parameters].get(at).copied(),
            None => Some(result),
        },
        _ => None,
    }
}

/// Only a named struct may be used before its definition, so cycles must be cut at those.
fn in_definable_order(module: &Module, types: Vec<TypeId>) -> Vec<TypeId> {
    let mut definable = PostOrder::new(&module.types);
    let unnamed = |part: TypeId| (!module[part].is_named()).then_some(part);
    for ty in types {
        definable.visit(ty, |ty, at| part_of(module, ty, at).map(unnamed));
    }
    definable.order
}
