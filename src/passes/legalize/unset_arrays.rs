//! Zeroes the elements of a local array that code may read before it has stored them.
//!
//! It replaces each [reset](is_reset) that is left, since DXIL stores no aggregate. An array that
//! is certain to be filled first costs nothing.

use crate::ir::{
    Access, BinaryOp, BlockId, ConstantKind, FastMap, FunctionId, InstructionId, List, MathFlags,
    Module, Op, Position, Predicate, Type, TypeId, Value,
};
use crate::passes::pointers::{Usage, allocas, is_reset, scan_usage};
use crate::passes::unset_reads::{Stored, UnsetReads};

/// More elements are zeroed in a loop.
const MOST_STORES: u64 = 16;

/// An array of numbers, where it is reset.
struct Reset {
    store: InstructionId,
    array: Value,
    element: TypeId,
    length: u64,
}

pub(crate) fn zero_unset_arrays(module: &mut Module, function: FunctionId) {
    if allocas(module, function).next().is_none() {
        return;
    }
    let stores = Vec::from_iter(module.body(function).filter(|&id| is_reset(module, id)));
    if stores.is_empty() {
        return;
    }
    let (usages, mut reads) = (scan_usage(module, function), UnsetReads::new(module, function));
    let needed = Vec::from_iter(stores.iter().filter_map(|&store| {
        let reset = Reset::new(module, store)?;
        match usages.get(&reset.array)?.contains(Usage::ESCAPES) {
            true => Some((reset, Stored::default())),
            false => Some((reset, reads.after(module, store)?)),
        }
    }));
    let mut tails = FastMap::default();
    for (reset, stored) in needed.into_iter().rev() {
        if reset.length - stored.len() as u64 <= MOST_STORES {
            for index in (0..reset.length).filter(|index| !stored.contains(index)) {
                let index = module.intern_integer(32, index);
                reset.zero(module, reset.store, index);
            }
        } else if let Some(head) = module.parent_block(reset.store) {
            // A block is split from its end backwards, so its first tail has its successors.
            tails.entry(head).or_insert(reset.zero_in_loop(module, head));
        }
    }
    stores.into_iter().for_each(|store| module.remove(store));
    module.rename_incoming(function, &tails);
}

impl Reset {
    fn new(module: &Module, store: InstructionId) -> Option<Self> {
        let &[array, unset] = module.operands(store) else { return None };
        let Type::Array { element, length } = module[module.type_of(unset)?] else { return None };
        module.is_number(element).then_some(Self { store, array, element, length })
    }

    fn zero(&self, module: &mut Module, before: InstructionId, index: Value) {
        let (at, first) = (Position::Before(before), module.intern_integer(32, 0));
        let ty = module.intern_type(Type::Pointer { pointee: self.element, address_space: 0 });
        let address = Op::GetElementPtr { in_bounds: true };
        let pointer = Value::Instruction(module.emit(at, address, ty, [self.array, first, index]));
        let zero = module.intern_constant(self.element, ConstantKind::Null);
        module.emit(at, Op::Store(Access::default()), module[self.store].ty, [pointer, zero]);
    }

    /// Puts the loop after `head`, and returns the block with the code that followed the reset.
    fn zero_in_loop(&self, module: &mut Module, head: BlockId) -> BlockId {
        let [word, bit] = [32, 1].map(|width| module.intern_type(Type::Integer(width)));
        let [zero, one, length] = [0, 1, self.length].map(|it| module.intern_integer(32, it));
        let (tail, body) = (module.split_block(self.store), module.add_block());
        // The loop has a block before it, since the phis that name `head` are renamed.
        let preheader = module.add_block();
        for (source, target) in [(head, preheader), (preheader, body)] {
            module.insert_block_after(source, target);
            module.emit_jump(Position::End(source), target);
        }

        let index = module.emit(Position::End(body), Op::Phi { blocks: List::EMPTY }, word, []);
        module.copy_location(self.store, index);
        let add = Op::Binary { op: BinaryOp::Add, flags: MathFlags::NONE };
        let next = module.emit(Position::After(index), add, word, [Value::Instruction(index), one]);
        let equal = Op::Compare { predicate: Predicate::Eq, flags: MathFlags::NONE };
        let is_done =
            module.emit(Position::After(next), equal, bit, [Value::Instruction(next), length]);
        module.emit_branch(Position::After(is_done), Value::Instruction(is_done), [tail, body]);
        module.set_incoming(index, &[(preheader, zero), (body, Value::Instruction(next))]);
        self.zero(module, next, Value::Instruction(index));
        tail
    }
}
