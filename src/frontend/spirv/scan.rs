//! What an entry reaches: the variables that it names, and its size once every call is inlined.

use spirv::Op;

use super::instruction::{Id, Instruction};
use super::module::{EntryPoint, Module};
use crate::support::limits::vulkan::INLINED_SIZE;
use crate::support::{FastMap, FastSet};
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Scan {
    /// The IDs that are used as pointers.
    pointers: FastSet<Id>,
    /// Those that are used in another way than as the base of an access chain.
    used_whole: FastSet<Id>,
    /// The first two indices of each access chain, by its base.
    chains: FastMap<Id, Vec<[Option<Id>; 2]>>,
    /// The pointers whose first use is a store to all that they point to.
    stored_first: FastSet<Id>,
}

impl Scan {
    /// Visits each function once, and finishes it after those that it calls.
    pub(super) fn of(module: &Module, entry: &EntryPoint) -> Result<Self> {
        let mut scan = Self::default();
        // `None` while the function is on the path.
        let mut sizes = FastMap::<Id, Option<usize>>::default();
        let (mut path, mut next) = (Vec::new(), Some(entry.function));
        loop {
            if let Some(function) = next.take() {
                sizes.insert(function, None);
                let (size, callees) = scan.scan(module, function)?;
                path.push((function, size, callees));
            }
            let Some((function, size, callees)) = path.last_mut() else { return Ok(scan) };
            match callees.last().map(|callee| (*callee, sizes.get(callee))) {
                Some((callee, None)) => next = Some(callee),
                Some((_, Some(None))) => {
                    return Err(Error::invalid("a function calls itself, which no shader may do"));
                }
                Some((_, Some(Some(inlined)))) => {
                    *size = check_size(*size + inlined)?;
                    callees.pop();
                }
                None => {
                    sizes.insert(*function, Some(check_size(*size)?));
                    path.pop();
                }
            }
        }
    }

    /// Returns a function's own size, and a callee for each of its calls.
    fn scan(&mut self, module: &Module, function: Id) -> Result<(usize, Vec<Id>)> {
        let (mut size, mut callees) = (0, Vec::new());
        for block in &module.function(function)?.blocks {
            size += block.instructions.len() + 1;
            for instruction in block.instructions.clone().map(|index| module.instruction(index)) {
                match (instruction.op, instruction.words) {
                    (
                        Op::AccessChain | Op::InBoundsAccessChain,
                        &[_, _, base, ref indices @ ..],
                    ) => {
                        self.pointers.insert(base);
                        let first = [0, 1].map(|at| indices.get(at).copied());
                        self.chains.entry(base).or_default().push(first);
                    }
                    (Op::Store, &[pointer, ..]) if !self.pointers.contains(&pointer) => {
                        self.stored_first.insert(pointer);
                    }
                    (Op::FunctionCall, &[_, _, callee, ..]) => callees.push(callee),
                    _ => {}
                }
                self.pointers.extend(pointer_operands(instruction));
                self.used_whole.extend(pointer_operands(instruction));
            }
        }
        Ok((size, callees))
    }

    pub(super) fn uses(&self, variable: Id) -> bool {
        self.pointers.contains(&variable)
    }

    pub(super) fn uses_whole(&self, variable: Id) -> bool {
        self.used_whole.contains(&variable)
    }

    /// For each access chain into a variable, its index at this depth, if it has one.
    pub(super) fn indices(&self, variable: Id, depth: usize) -> impl Iterator<Item = Option<Id>> {
        self.chains.get(&variable).into_iter().flatten().map(move |indices| indices[depth])
    }

    pub(super) fn is_stored_first(&self, variable: Id) -> bool {
        self.stored_first.contains(&variable)
    }
}

fn check_size(size: usize) -> Result<usize> {
    INLINED_SIZE.check(size).map_err(|error| {
        error.with_help("a DXIL shader is one function: call large functions from fewer places")
    })
}

/// The operands that may be pointers, other than the base of an access chain.
fn pointer_operands(instruction: Instruction<'_>) -> &[Id] {
    let operands = |first: usize, most: usize| {
        let rest = instruction.rest(first);
        &rest[..rest.len().min(most)]
    };
    match instruction.op {
        Op::Store | Op::AtomicStore | Op::RayQueryInitializeKHR => operands(0, 1),
        Op::CopyMemory => operands(0, 2),
        Op::ExecuteCallableKHR => operands(1, 1),
        Op::TraceRayKHR => operands(10, 1),
        Op::Load | Op::ArrayLength | Op::ImageTexelPointer | Op::CopyObject => operands(2, 1),
        Op::UntypedAccessChainKHR => operands(3, 1),
        Op::FunctionCall | Op::EmitMeshTasksEXT => instruction.rest(3),
        Op::ExtInst => instruction.rest(4),
        op if super::translate::is_atomic(op) => operands(2, 1),
        _ => &[],
    }
}
