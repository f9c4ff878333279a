//! Inlining.
//!
//! Calls are expanded from the top down, within the functions that stay, so the work is the size
//! of the result. That size is known from the call graph before anything is copied.

use super::global_dce::definitions;
use crate::ir::{
    AttributeKind, BlockId, CallGraph, Cfg, FastMap, FastSet, Frame, FrameId, FunctionId,
    InstructionId, Linkage, List, Module, Op, Position, SourceLoc, SourceLocId, Type, Value,
};
use crate::passes::clone::{Folding, Region};
use crate::passes::pointers::gather_allocas;
use crate::support::limits::INLINED_INSTRUCTIONS;
use crate::{Error, Result};

struct Callee {
    function: FunctionId,
    region: Region,
}

pub(crate) struct Inliner {
    /// Those whose bodies stay: entries, a library's exports, and what must not be inlined.
    roots: Vec<FunctionId>,
    /// Every function that can run, each after those that it calls.
    order: Vec<FunctionId>,
    /// By function: whether calls of it are inlined, and how many there are.
    is_inlined: Vec<bool>,
    call_counts: Vec<usize>,
}

impl Inliner {
    /// Recursion is an error.
    pub(crate) fn new(module: &Module, entries: &[FunctionId], is_library: bool) -> Result<Self> {
        let constructors = FastSet::from_iter(module.constructors());
        let is_exported = |id: FunctionId| {
            let is_internal =
                matches!(module[id].symbol.linkage, Linkage::Internal | Linkage::Private);
            is_library && (!is_internal || constructors.contains(&id))
        };
        let is_inlined = Vec::from_iter(module.functions.ids().map(|id| {
            module.entry_block(id).is_some()
                && !is_exported(id)
                && !module.has_function_flag(id, AttributeKind::NO_INLINE)
        }));
        let entries = FastSet::from_iter(entries.iter().copied());
        let roots =
            definitions(module).filter(|id| entries.contains(id) || !is_inlined[id.index()]);
        let (roots, graph) = (Vec::from_iter(roots), CallGraph::new(module));
        let walk = graph.walk(roots.iter().copied());
        if let Some(call) = walk.recursive_calls.first() {
            return Err(module.locate(recursion(module, &walk.first_cycle), module[call.id].source));
        }
        let mut call_counts = vec![0; is_inlined.len()];
        for call in walk.postorder.iter().flat_map(|&caller| graph.calls_in(caller)) {
            call_counts[call.callee.index()] += 1;
        }
        Ok(Self { roots, order: walk.postorder, is_inlined, call_counts })
    }

    /// The functions that will be copied more than once.
    pub(crate) fn copied_often(&self) -> impl Iterator<Item = FunctionId> {
        let is_shared = |id: &FunctionId| self.call_counts[id.index()] > 1;
        self.order.iter().copied().filter(move |id| self.is_inlined[id.index()] && is_shared(id))
    }

    fn inlined_callee(&self, module: &Module, call: InstructionId) -> Option<FunctionId> {
        module.call(call).map(|(callee, _)| callee).filter(|callee| self.is_inlined[callee.index()])
    }

    /// Returns the functions whose bodies stay.
    pub(crate) fn inline_all(self, module: &mut Module) -> Result<Vec<FunctionId>> {
        if self.call_counts.iter().all(|&count| count == 0) {
            return Ok(self.roots);
        }
        let (mut sizes, mut growths) =
            (vec![0usize; self.is_inlined.len()], vec![0usize; self.is_inlined.len()]);
        for &function in &self.order {
            let callees = module.body(function).filter_map(|id| self.inlined_callee(module, id));
            let growth = callees.map(|callee| sizes[callee.index()]).fold(0, usize::saturating_add);
            growths[function.index()] = growth;
            sizes[function.index()] = growth.saturating_add(module.body(function).count());
        }
        let growth = self.roots.iter().map(|root| growths[root.index()]);
        INLINED_INSTRUCTIONS.check(growth.fold(0, usize::saturating_add)).map_err(|error| {
            error.with_help(
                "every call is replaced by its function's code: call from a loop instead",
            )
        })?;
        let mut callees = FastMap::default();
        for &root in self.roots.iter().filter(|root| growths[root.index()] > 0) {
            self.inline_into(module, root, &mut callees);
        }
        Ok(self.roots)
    }

    fn inline_into(
        &self,
        module: &mut Module,
        root: FunctionId,
        callees: &mut FastMap<FunctionId, Callee>,
    ) {
        let mut pending = Vec::from_iter(module.blocks_of(root));
        // For each block that was split, the one that has its terminator now.
        let mut last_parts = FastMap::default();
        while let Some(block) = pending.pop() {
            let calls = module.instructions_of(block);
            let calls = calls.filter_map(|id| Some((id, self.inlined_callee(module, id)?)));
            // From the end backwards, each instruction moves once.
            for (call, callee) in Vec::from_iter(calls).into_iter().rev() {
                let Some(first) = module.next_instruction(call) else { continue };
                let rest = module.split_block(first);
                last_parts.entry(block).or_insert(rest);
                let callee = callees.entry(callee).or_insert_with(|| {
                    let blocks = Cfg::new(module, callee).reverse_postorder().to_vec();
                    Callee { function: callee, region: Region::new(blocks) }
                });
                pending.extend(expand(module, call, callee, block, rest));
            }
        }
        module.rename_incoming(root, &last_parts);
        module.resolve_aliases(root);
        module.remove_unreachable_blocks(root);
        gather_allocas(module, root);
    }
}

fn recursion(module: &Module, cycle: &[FunctionId]) -> Error {
    let names = Vec::from_iter(
        cycle.iter().map(|&id| format!("{:?}", module.text(module[id].symbol.name))),
    );
    Error::invalid(format!("the code is recursive: {}", names.join(" calls ")))
        .with_help("a shader has no call stack: use a loop")
}

/// Replaces `call`, which ends `block`, by a copy of `callee` that returns to `rest`. Returns the
/// new blocks.
fn expand(
    module: &mut Module,
    call: InstructionId,
    callee: &Callee,
    block: BlockId,
    rest: BlockId,
) -> Vec<BlockId> {
    let parameters = module[module[callee.function].arguments].iter().copied().map(Value::Argument);
    let arguments = Vec::from_iter(parameters.zip(module.operands(call)[1..].iter().copied()));
    for &(parameter, argument) in &arguments {
        module.copy_precise_mark(parameter, argument);
    }
    let copy = callee.region.copy(module, arguments.into_iter().collect(), Folding::Off);
    copy.place_after(module, block);

    let (mut results, mut frames) = (Vec::new(), FastMap::default());
    module.note_inlining(call, &copy.blocks, &copy.values, &mut |module, at| {
        inlined_location(module, Some(at), call, &mut frames).unwrap_or(at)
    });
    // A `!dbg` of the callee would name a scope of another function, so copies take the call's.
    let debug_location = module.notes(call).location;
    for &new in &copy.blocks {
        module[new].source = inlined_location(module, module[new].source, call, &mut frames);
        for id in Vec::from_iter(module.instructions_of(new)) {
            module[id].source = inlined_location(module, module[id].source, call, &mut frames);
            if module.notes(id).location != debug_location {
                module.notes_mut(id).location = debug_location;
            }
            if module[id].op == Op::Return {
                results.extend(module.operands(id).first().map(|&result| (new, result)));
                module.make_jump(id, rest);
            }
        }
    }

    module.emit_jump(Position::After(call), copy.blocks.first().copied().unwrap_or(rest));
    let ty = module[call].ty;
    match results[..] {
        _ if module[ty] == Type::Void => module.remove(call),
        [(_, result)] => module.replace(call, result),
        _ => {
            module.insert(Position::Start(rest), call);
            module.set_incoming(call, &results);
            module.notes_mut(call).attachments = List::EMPTY;
        }
    }
    copy.blocks
}

/// A callee's location as it is within `call`. `frames` holds the frames that have been copied.
fn inlined_location(
    module: &mut Module,
    location: Option<SourceLocId>,
    call: InstructionId,
    frames: &mut FastMap<FrameId, FrameId>,
) -> Option<SourceLocId> {
    let mut outer = module[call].source;
    // From the location outwards, up to the first frame that has its copy.
    let (mut chain, mut next) = (Vec::new(), location);
    while let Some(link @ SourceLoc { frame, .. }) = next.map(|at| module[at]) {
        chain.push(link);
        next = module[frame].inlined_at.filter(|_| !frames.contains_key(&frame));
    }
    for link @ SourceLoc { frame, .. } in chain.into_iter().rev() {
        let copy = Frame { inlined_at: outer, ..module[frame] };
        let frame = *frames.entry(frame).or_insert_with(|| module.add(copy));
        outer = Some(module.add(SourceLoc { frame, ..link }));
    }
    outer
}
