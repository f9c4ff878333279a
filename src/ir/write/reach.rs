//! Finds what the module's symbols, bodies and named metadata refer to.

use super::numbers::PostOrder;
use crate::Result;
use crate::ir::{
    Attachment, Attributes, AttributesId, Constant, ConstantId, InstructionId, List, Metadata,
    MetadataId, Module, Op, Type, TypeId, Value,
};
use crate::limits::WRITTEN_NODES;

/// What is written outside the bodies. Each item follows those it refers to, cycles aside.
pub(super) struct Reachable {
    pub(super) types: Vec<TypeId>,
    pub(super) attribute_lists: Vec<AttributesId>,
    /// A scalar that only instructions use is written with each of their functions instead.
    /// Any other constant is written once, however many functions share it.
    pub(super) constants: Vec<ConstantId>,
    pub(super) metadata: Vec<MetadataId>,
}

struct Search<'m> {
    module: &'m Module,
    types: PostOrder<Type>,
    attribute_lists: PostOrder<Attributes>,
    constants: PostOrder<Constant>,
    metadata: PostOrder<Metadata>,
}

impl Reachable {
    pub(super) fn of(module: &Module) -> Result<Self> {
        WRITTEN_NODES.check(module.constants.len().max(module.metadata.len()))?;
        let mut search = Search {
            module,
            types: PostOrder::new(&module.types),
            attribute_lists: PostOrder::new(&module.attribute_lists),
            constants: PostOrder::new(&module.constants),
            metadata: PostOrder::new(&module.metadata),
        };
        search.roots();
        let metadata = std::mem::take(&mut search.metadata.order);
        for value in metadata.iter().filter_map(|&id| module.metadata_value(id)) {
            search.shared_value(value);
        }
        let constants = std::mem::take(&mut search.constants.order);
        constants.iter().for_each(|&id| search.ty(module[id].ty));
        let types = in_definable_order(module, search.types.order);
        Ok(Self { types, attribute_lists: search.attribute_lists.order, constants, metadata })
    }
}

impl Search<'_> {
    fn roots(&mut self) {
        let module = self.module;
        for (_, global) in module.globals.iter() {
            self.ty(global.pointer_type);
            self.ty(global.ty);
            global.initializer.into_iter().for_each(|value| self.shared_value(value));
        }
        for named in &module.named_metadata {
            module[named.nodes].iter().flatten().for_each(|&node| self.node(node));
        }
        for (id, function) in module.functions.iter() {
            self.ty(function.pointer_type);
            self.ty(function.ty);
            self.attributes(function.attributes);
            if function.is_definition {
                self.attachments(function.attachments);
                module.body(id).for_each(|instruction| self.instruction(instruction));
            }
        }
    }

    fn instruction(&mut self, id: InstructionId) {
        let module = self.module;
        self.ty(module[id].ty);
        if let Op::Call { attributes, .. } = module[id].op {
            self.attributes(attributes);
        }
        for &operand in module.operands(id) {
            match operand {
                Value::Constant(id) if module[id].is_scalar() => self.ty(module[id].ty),
                Value::Metadata(node) if module.is_local_metadata(node) => {}
                Value::Metadata(node) => self.node(node),
                _ => self.shared_value(operand),
            }
        }
        let notes = module.notes(id);
        self.attachments(notes.attachments);
        if let Some(location) = notes.location {
            self.node(location.scope);
            location.inlined_at.into_iter().for_each(|node| self.node(node));
        }
    }

    fn ty(&mut self, ty: TypeId) {
        self.types.visit(ty, |ty, at| part_of(self.module, ty, at).map(Some));
    }

    fn attributes(&mut self, list: Option<AttributesId>) {
        list.into_iter().for_each(|list| self.attribute_lists.visit(list, |_, _| None));
    }

    fn shared_value(&mut self, value: Value) {
        let module = self.module;
        if let Some(root) = value.as_constant() {
            let operand =
                |id: ConstantId, at: usize| module[module[id].operands()].get(at).copied();
            self.constants.visit(root, |id, at| operand(id, at).map(Value::as_constant));
        }
    }

    fn node(&mut self, node: MetadataId) {
        let module = self.module;
        self.metadata.visit(node, |id, at| module[module[id].operands()].get(at).copied());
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
