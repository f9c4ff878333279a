//! Copies types, constants, metadata and bodies from one module into another, for the linker.
//!
//! Handles mean nothing outside their module, so each is translated. Equal types merge. Names of
//! values and debug information are left behind.

use super::{
    Attachment, Attribute, Attributes, AttributesId, BlockId, ConstantKind, FastMap, FastSet,
    FunctionId, GlobalSymbol, List, Metadata, MetadataId, Module, Op, SlotAttributes, Type, TypeId,
    Value,
};
use crate::support::limits::TYPE_NESTING;
use crate::{Error, Result};

/// What the handles of one source module have become in one target module.
#[derive(Default)]
pub(crate) struct Translation {
    /// The caller adds each symbol before it has anything copied that names it.
    pub(crate) values: FastMap<Value, Value>,
    types: FastMap<TypeId, TypeId>,
    nodes: FastMap<MetadataId, MetadataId>,
    /// Of the recursion through types, constants and metadata. A cycle ends at the limit.
    depth: usize,
}

impl Module {
    pub(crate) fn symbol(&self, value: Value) -> Option<&GlobalSymbol> {
        match value {
            Value::Function(id) => Some(&self[id].symbol),
            Value::Global(id) => Some(&self[id].symbol),
            _ => None,
        }
    }

    /// The functions and globals in a body or an initializer, in the order of their first use.
    pub(crate) fn symbols_named_by(&self, symbol: Value) -> Vec<Value> {
        let mut queue = match symbol {
            Value::Function(id) => {
                Vec::from_iter(self.body(id).flat_map(|id| self.operands(id)).copied())
            }
            Value::Global(id) => Vec::from_iter(self[id].initializer),
            _ => Vec::new(),
        };
        let (mut seen, mut symbols, mut position) = (FastSet::default(), Vec::new(), 0);
        while let Some(&value) = queue.get(position) {
            position += 1;
            match value {
                Value::Function(_) | Value::Global(_) if seen.insert(value) => symbols.push(value),
                Value::Constant(id) if !self[id].is_scalar() && seen.insert(value) => {
                    queue.extend(&self[self[id].operands()])
                }
                _ => {}
            }
        }
        symbols
    }
}

impl Translation {
    fn nested<T>(&mut self, translate: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth = TYPE_NESTING.check(self.depth + 1)?;
        let result = translate(self);
        self.depth -= 1;
        result
    }

    pub(crate) fn ty(&mut self, from: &Module, to: &mut Module, id: TypeId) -> Result<TypeId> {
        if let Some(&known) = self.types.get(&id) {
            return Ok(known);
        }
        let mut ty = from[id];
        self.nested(|this| {
            if let Type::Pointer { pointee: inner, .. }
            | Type::Array { element: inner, .. }
            | Type::Vector { element: inner, .. }
            | Type::Function { result: inner, .. } = &mut ty
            {
                *inner = this.ty(from, to, *inner)?;
            }
            if let Type::Struct { fields: list, .. } | Type::Function { parameters: list, .. } =
                &mut ty
            {
                let members = from[*list].iter().map(|&member| this.ty(from, to, member));
                let members = members.collect::<Result<Vec<_>>>()?;
                *list = to.add_list(members);
            }
            Ok(())
        })?;
        let copy = match ty {
            Type::Struct { name: Some(name), packed, fields } => {
                named_struct(to, &from[name], packed, fields)
            }
            Type::Opaque { name } => {
                let name = to.add_text(&from[name]);
                to.intern_type(Type::Opaque { name })
            }
            _ => to.intern_type(ty),
        };
        Ok(*self.types.entry(id).or_insert(copy))
    }

    fn value(&mut self, from: &Module, to: &mut Module, value: Value) -> Result<Value> {
        if let Some(&known) = self.values.get(&value) {
            return Ok(known);
        }
        let Value::Constant(id) = value else {
            return Err(Error::unsupported("metadata refers to code, or code takes metadata"));
        };
        let (ty, mut kind) = (self.ty(from, to, from[id].ty)?, from[id].kind);
        match &mut kind {
            ConstantKind::Data(numbers) | ConstantKind::WideInteger(numbers) => {
                *numbers = to.add_list(from[*numbers].iter().copied())
            }
            ConstantKind::Aggregate(operands) | ConstantKind::Expression { operands, .. } => {
                *operands = self.nested(|this| this.list(from, to, &from[*operands]))?;
            }
            _ => {}
        }
        Ok(*self.values.entry(value).or_insert(to.intern_constant(ty, kind)))
    }

    fn list(&mut self, from: &Module, to: &mut Module, values: &[Value]) -> Result<List<Value>> {
        let values =
            values.iter().map(|&value| self.value(from, to, value)).collect::<Result<Vec<_>>>()?;
        Ok(to.add_list(values))
    }

    pub(crate) fn metadata(
        &mut self,
        from: &Module,
        to: &mut Module,
        id: MetadataId,
    ) -> Result<MetadataId> {
        if let Some(&known) = self.nodes.get(&id) {
            return Ok(known);
        }
        let copy = match from[id] {
            Metadata::String(text) => to.intern_metadata_string(&from[text]),
            Metadata::Value(value) => {
                let value = self.value(from, to, value)?;
                to.intern_metadata_value(value)
            }
            Metadata::Tuple { distinct, operands } => {
                // A hint names itself, so it needs its handle before its operands.
                let own = (distinct || from[operands].contains(&Some(id)))
                    .then(|| to.add(Metadata::Tuple { distinct, operands: List::EMPTY }));
                self.nodes.extend(own.map(|own| (id, own)));
                let operands = self.nested(|this| {
                    let operands = from[operands].iter();
                    operands
                        .map(|node| node.map(|node| this.metadata(from, to, node)).transpose())
                        .collect::<Result<Vec<_>>>()
                })?;
                match own {
                    Some(own) => {
                        to[own] = Metadata::Tuple { distinct, operands: to.add_list(operands) };
                        own
                    }
                    None => to.intern_metadata_tuple(&operands),
                }
            }
            Metadata::Debug { .. } => {
                return Err(Error::unsupported("code has a debug node attached"));
            }
        };
        Ok(*self.nodes.entry(id).or_insert(copy))
    }

    /// Adds a function without its body, or a global without its initializer.
    pub(crate) fn declare(
        &mut self,
        from: &Module,
        to: &mut Module,
        symbol: Value,
        name: &[u8],
    ) -> Result<Value> {
        let name = to.add_text(name);
        let renamed =
            |old: GlobalSymbol| GlobalSymbol { name, section: List::EMPTY, comdat: None, ..old };
        let copy = match symbol {
            Value::Function(id) => {
                let ty = self.ty(from, to, from[id].ty)?;
                let copy = to.add_function("", ty);
                to[copy].symbol = renamed(from[id].symbol);
                to[copy].attributes = from[id].attributes.map(|list| attributes(from, to, list));
                Value::Function(copy)
            }
            Value::Global(id) => {
                let ty = self.ty(from, to, from[id].ty)?;
                let copy = to.add_global("", ty, from[id].address_space);
                (to[copy].symbol, to[copy].is_constant) =
                    (renamed(from[id].symbol), from[id].is_constant);
                Value::Global(copy)
            }
            _ => return self.value(from, to, symbol),
        };
        Ok(*self.values.entry(symbol).or_insert(copy))
    }

    /// Gives what [`declare`](Self::declare) has added its body or its initializer.
    pub(crate) fn define(
        &mut self,
        from: &Module,
        to: &mut Module,
        symbol: Value,
        copy: Value,
    ) -> Result<()> {
        match (symbol, copy) {
            (Value::Function(function), Value::Function(copy)) => {
                return self.body(from, to, function, copy);
            }
            (Value::Global(global), Value::Global(copy)) => {
                to[copy].initializer = from[global]
                    .initializer
                    .map(|value| self.value(from, to, value))
                    .transpose()?;
            }
            _ => {}
        }
        Ok(())
    }

    fn body(
        &mut self,
        from: &Module,
        to: &mut Module,
        function: FunctionId,
        copy: FunctionId,
    ) -> Result<()> {
        to.start_body(copy);
        let arguments = from[from[function].arguments].iter().zip(&to[to[copy].arguments]);
        self.values
            .extend(arguments.map(|(&old, &new)| (Value::Argument(old), Value::Argument(new))));
        // An operand or a target may come later, so every handle is made first.
        let (mut blocks, mut copies) = (FastMap::<BlockId, BlockId>::default(), Vec::new());
        for block in from.blocks_of(function) {
            let new_block = *blocks.entry(block).or_insert(to.add_block());
            to.append_block(copy, new_block);
            for id in from.instructions_of(block) {
                let ty = self.ty(from, to, from[id].ty)?;
                let new = to.add_instruction(Op::Unreachable, ty, []);
                to.append(new_block, new);
                self.values.insert(Value::Instruction(id), Value::Instruction(new));
                copies.push((id, new));
            }
        }
        for (id, new) in copies {
            let mut op = from[id].op;
            match &mut op {
                Op::Phi { blocks: list }
                | Op::Branch { targets: list }
                | Op::Switch { targets: list } => {
                    *list =
                        to.add_list(from[*list].iter().filter_map(|old| blocks.get(old).copied()));
                }
                Op::ExtractValue { indices } | Op::InsertValue { indices } => {
                    *indices = to.add_list(from[*indices].iter().copied())
                }
                Op::Call { attributes: list, .. } => {
                    *list = list.map(|list| attributes(from, to, list))
                }
                _ => {}
            }
            (to[new].op, to[new].operands) = (op, self.list(from, to, from.operands(id))?);
            for &Attachment { kind, node } in &from[from.notes(id).attachments] {
                let kind = from.text(from[kind].name);
                // What is known of aliasing no longer holds once variables are split and joined.
                if kind.starts_with("dx.") || kind == "llvm.loop" {
                    let node = self.metadata(from, to, node)?;
                    to.set_attachment(new, &kind, Some(node));
                }
            }
        }
        Ok(())
    }
}

/// A struct whose name is taken by one with other fields gets a number after it, as in LLVM.
fn named_struct(to: &mut Module, name: &[u8], packed: bool, fields: List<TypeId>) -> TypeId {
    // Matrices are passed by value, and compilers name their components differently.
    const MATRIX: &[u8] = b"class.matrix.";
    let is_same_matrix = |&id: &TypeId| {
        to.struct_name(id).is_some_and(|other| other.starts_with(MATRIX))
            && matches!(to[id], Type::Struct { fields: others, .. } if to[others] == to[fields])
    };
    if let Some(known) =
        name.starts_with(MATRIX).then(|| to.types.ids().find(is_same_matrix)).flatten()
    {
        return known;
    }
    let mut candidate = name.to_vec();
    for number in 1usize.. {
        let holder = to.types.ids().find(|&id| to.struct_name(id) == Some(&candidate[..]));
        match holder.map(|id| (id, to[id])) {
            Some((id, Type::Struct { packed: is_packed, fields: others, .. }))
                if is_packed == packed && to[others] == to[fields] =>
            {
                return id;
            }
            Some(_) => candidate = [name, format!(".{number}").as_bytes()].concat(),
            None => break,
        }
    }
    let name = Some(to.add_text(candidate));
    to.intern_type(Type::Struct { name, packed, fields })
}

fn attributes(from: &Module, to: &mut Module, list: AttributesId) -> AttributesId {
    let group = |to: &mut Module, group: List<Attribute>| {
        let copies = Vec::from_iter(from[group].iter().map(|&attribute| match attribute {
            Attribute::String { key, value } => {
                Attribute::String { key: to.add_text(&from[key]), value: to.add_text(&from[value]) }
            }
            other => other,
        }));
        to.add_list(copies)
    };
    let slots = from[from[list].slots].iter();
    let slots = Vec::from_iter(
        slots.map(|slot| SlotAttributes { attributes: group(to, slot.attributes), ..*slot }),
    );
    let (function, slots) = (group(to, from[list].function), to.add_list(slots));
    to.add(Attributes { function, slots })
}
