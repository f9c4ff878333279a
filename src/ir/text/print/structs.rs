//! Finds the named structs that a module uses, in the order in which LLVM lists them.

use crate::ir::text::debug_nodes::DebugRecord;
use crate::ir::{
    Attachment, Constant, InstructionId, List, Metadata, MetadataId, Module, Op, SideTable, Type,
    TypeId, Value,
};

/// Puts a node's operands on a stack, so that they come off in the order that LLVM visits them.
pub(super) fn push_operands_last_first(
    module: &Module,
    node: MetadataId,
    stack: &mut Vec<MetadataId>,
) {
    match DebugRecord::of(module, node) {
        Some(record) => {
            stack.extend(record.more_references.iter().rev().flatten());
            let positions = record.kind.visit_order.iter().rev();
            stack.extend(positions.filter_map(|&position| record.references[position]));
        }
        None => stack.extend(module[module[node].operands()].iter().rev().flatten()),
    }
}

/// `in_order` sorts attachments as they are printed.
pub(super) fn named_structs(
    module: &Module,
    in_order: &dyn Fn(List<Attachment>) -> Vec<Attachment>,
) -> Vec<TypeId> {
    let mut search = Search {
        module,
        found: Vec::new(),
        seen_types: SideTable::default(),
        seen_constants: SideTable::default(),
        seen_nodes: SideTable::default(),
        types: Vec::new(),
        values: Vec::new(),
    };
    for (_, global) in module.globals.iter() {
        search.visit_type(global.pointer_type);
        global.initializer.into_iter().for_each(|value| search.visit_constant(value));
    }
    // LLVM does not look here, and would leave a struct that is only found here undefined.
    let mut overlooked = Vec::new();
    for (id, function) in module.functions.iter() {
        search.visit_type(function.pointer_type);
        overlooked.extend(module[function.attachments].iter().map(|attachment| attachment.node));
        for instruction in module.body(id) {
            search.visit_instruction(instruction);
            let notes = module.notes(instruction);
            if !notes.attachments.is_empty() {
                let attachments = in_order(notes.attachments).into_iter();
                attachments.for_each(|attachment| search.visit_metadata(attachment.node));
            }
            if let Some(location) = notes.location {
                overlooked.extend([location.scope].into_iter().chain(location.inlined_at));
            }
        }
    }
    let named = module.named_metadata.iter().flat_map(|named| &module[named.nodes]).flatten();
    named.chain(&overlooked).for_each(|&node| search.visit_metadata(node));
    search.found
}

struct Search<'m> {
    module: &'m Module,
    found: Vec<TypeId>,
    seen_types: SideTable<Type, bool>,
    seen_constants: SideTable<Constant, bool>,
    seen_nodes: SideTable<Metadata, bool>,
    // Stacks, kept for their memory.
    types: Vec<TypeId>,
    values: Vec<Value>,
}

impl Search<'_> {
    fn visit_instruction(&mut self, id: InstructionId) {
        let module = self.module;
        self.visit_type(module[id].ty);
        // LLVM holds the callee, and the address of a store, as the last operand.
        let is_first_last = matches!(module[id].op, Op::Call { .. } | Op::Store(_));
        let operands = module.operands(id);
        let (last, first) = operands.split_at(usize::from(is_first_last).min(operands.len()));
        for &operand in first.iter().chain(last) {
            match operand {
                Value::Metadata(metadata) => self.visit_metadata(metadata),
                _ => self.visit_constant(operand),
            }
        }
    }

    fn visit_metadata(&mut self, root: MetadataId) {
        let (mut next, mut pending) = (Some(root), Vec::new());
        while let Some(id) = next.take().or_else(|| pending.pop()) {
            if std::mem::replace(&mut self.seen_nodes[id], true) {
                continue;
            }
            match self.module[id] {
                Metadata::Value(value) => self.visit_constant(value),
                _ => push_operands_last_first(self.module, id, &mut pending),
            }
        }
    }

    fn visit_constant(&mut self, root: Value) {
        let module = self.module;
        let mut next = Some(root);
        while let Some(value) = next.take().or_else(|| self.values.pop()) {
            let Value::Constant(id) = value else { continue };
            if !std::mem::replace(&mut self.seen_constants[id], true) {
                self.visit_type(module[id].ty);
                self.values.extend(module[module[id].operands()].iter().rev());
            }
        }
    }

    /// A type counts as seen once it is on the stack, so this is not quite preorder.
    fn visit_type(&mut self, root: TypeId) {
        let module = self.module;
        self.push_type(root);
        while let Some(ty) = self.types.pop() {
            if module[ty].is_named() {
                self.found.push(ty);
            }
            let (first, others) = match module[ty] {
                Type::Pointer { pointee: only, .. }
                | Type::Array { element: only, .. }
                | Type::Vector { element: only, .. } => (Some(only), List::EMPTY),
                Type::Struct { fields, .. } => (None, fields),
                Type::Function { result, parameters, .. } => (Some(result), parameters),
                _ => continue,
            };
            module[others].iter().rev().chain(&first).for_each(|&part| self.push_type(part));
        }
    }

    fn push_type(&mut self, ty: TypeId) {
        if !std::mem::replace(&mut self.seen_types[ty], true) {
            self.types.push(ty);
        }
    }
}
