//! Forwards stored and loaded values to later loads, and removes stores that are overwritten.
//!
//! It serves what promotion leaves in memory: arrays that are indexed at run time, group-shared
//! variables, and what a parameter points to, such as a ray's payload. A clock counts accesses.
//! What is known of an address holds while nothing that may overlap it has been written since.

use super::dce::has_side_effects;
use crate::ir::{BlockId, Dominators, FastMap, InstructionId, Module, Op, Type, Value};
use crate::passes::pointers::variable_of;

type Time = usize;

/// A place within a variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Address {
    /// An element of an array of scalars. It overlaps no other.
    Element {
        variable: Value,
        index: u64,
    },
    Pointer(Value),
}

struct Content {
    value: Value,
    block: BlockId,
    since: Time,
    /// The store that put it there.
    store: Option<InstructionId>,
}

/// When a variable was last accessed.
#[derive(Clone, Copy, Default)]
struct Accesses {
    any_store: Time,
    /// One that is not to a known element.
    wide_store: Time,
    load: Time,
}

pub(crate) struct StoreForwarding<'a> {
    dominators: &'a Dominators<'a>,
    now: Time,
    block_start: Time,
    /// When something last touched unknown memory.
    all_lost: Time,
    /// When other threads last had their chance to touch the globals.
    globals_lost: Time,
    last_store: Time,
    variables: FastMap<Value, Accesses>,
    contents: FastMap<Address, Content>,
}

impl<'a> StoreForwarding<'a> {
    pub(crate) fn new(dominators: &'a Dominators<'a>) -> Self {
        let (variables, contents) = Default::default();
        Self {
            dominators,
            now: 0,
            block_start: 0,
            all_lost: 0,
            globals_lost: 0,
            last_store: 0,
            variables,
            contents,
        }
    }

    pub(crate) fn forget_all(&mut self) {
        self.all_lost = self.now;
    }

    pub(crate) fn start_block(&mut self) {
        self.block_start = self.now;
    }

    /// The value that a load is known to give.
    pub(crate) fn visit(
        &mut self,
        module: &mut Module,
        instruction: InstructionId,
        block: BlockId,
    ) -> Option<Value> {
        self.now += 1;
        match (module[instruction].op, module.operands(instruction)) {
            (Op::Load(access), &[pointer]) if access.is_plain() => {
                return self.load(module, instruction, pointer, block);
            }
            (Op::Store(access), &[pointer, value]) if access.is_plain() => {
                self.store(module, instruction, pointer, value, block);
            }
            (Op::Binary { .. } | Op::ExtractValue { .. }, _) => {}
            (Op::Call { .. }, [_, arguments @ ..]) => {
                let is_pointer = |&value: &Value| {
                    module
                        .type_of(value)
                        .is_some_and(|ty| matches!(module[ty], Type::Pointer { .. }))
                };
                match module.dx_call(instruction) {
                    Some(call) if !arguments.iter().any(is_pointer) => {
                        if call.op.has_side_effects() {
                            self.globals_lost = self.now;
                        }
                        // What follows an operation that ends the shader never overwrites anything.
                        if call.op.definition().effects == crate::ir::ops::Effects::Exits {
                            self.forget_all();
                        }
                    }
                    _ => self.forget_all(),
                }
            }
            _ if has_side_effects(module, instruction) => self.forget_all(),
            _ => {}
        }
        None
    }

    /// What is known to be at an address, for code in `block`. Without a variable it may be in any.
    fn content(
        &self,
        variable: Option<Value>,
        address: Address,
        block: BlockId,
    ) -> Option<&Content> {
        let accesses = |variable| self.variables.get(&variable).copied().unwrap_or_default();
        let overwritten = match (variable, address) {
            (None, _) => self.last_store,
            (Some(variable), Address::Element { .. }) => accesses(variable).wide_store,
            (Some(variable), Address::Pointer(_)) => accesses(variable).any_store,
        };
        let is_local = matches!(variable, Some(Value::Instruction(_)));
        let shared = if is_local { 0 } else { self.globals_lost };
        self.contents.get(&address).filter(|content| {
            content.since >= overwritten
                && content.since > self.all_lost.max(shared)
                && self.dominators.dominates(content.block, block)
        })
    }

    fn load(
        &mut self,
        module: &Module,
        load: InstructionId,
        pointer: Value,
        block: BlockId,
    ) -> Option<Value> {
        let variable = variable_of(module, pointer);
        let address = address(module, pointer, variable);
        if let Some(content) = self.content(variable, address, block) {
            return Some(content.value);
        }
        match variable {
            Some(variable) => self.variables.entry(variable).or_default().load = self.now,
            // It may read any earlier store, so none of them is dead.
            None => self.block_start = self.now,
        }
        let value = Value::Instruction(load);
        self.contents.insert(address, Content { value, block, since: self.now, store: None });
        None
    }

    fn store(
        &mut self,
        module: &mut Module,
        store: InstructionId,
        pointer: Value,
        value: Value,
        block: BlockId,
    ) {
        let variable = variable_of(module, pointer);
        let address = address(module, pointer, variable);
        let known = self.content(variable, address, block);
        if known.is_some_and(|content| content.value == value) {
            return module.remove(store);
        }
        if let Some(variable) = variable {
            let last_load = self.variables.get(&variable).map_or(0, |accesses| accesses.load);
            let unread = known.filter(|content| content.since > last_load.max(self.block_start));
            unread.and_then(|content| content.store).into_iter().for_each(|id| module.remove(id));
            let accesses = self.variables.entry(variable).or_default();
            accesses.any_store = self.now;
            if let Address::Pointer(_) = address {
                accesses.wide_store = self.now;
            }
        } else {
            self.forget_all();
            self.now += 1;
        }
        self.last_store = self.now;
        self.contents
            .insert(address, Content { value, block, since: self.now, store: Some(store) });
    }
}

fn address(module: &Module, pointer: Value, variable: Option<Value>) -> Address {
    let is_scalar = || {
        let pointee = module.type_of(pointer).and_then(|ty| module.pointee(ty));
        pointee.is_some_and(|ty| module.member_count(ty).is_none())
    };
    match module.operation(pointer) {
        Some((Op::GetElementPtr { .. }, &[base, _, index]))
            if Some(base) == variable && is_scalar() =>
        {
            let element =
                module.integer(index).map(|index| Address::Element { variable: base, index });
            element.unwrap_or(Address::Pointer(pointer))
        }
        _ => Address::Pointer(pointer),
    }
}
