//! The graph of what flows into what, over all of a module's code.
//!
//! Memory is followed per variable: a load depends on every store to the variable that its
//! pointer derives from, whatever the index and the order.

use std::collections::VecDeque;

use super::Strictness;
use super::control::Control;
use crate::info::SignatureKind;
use crate::ir::{
    Arena, BlockId, Cfg, FastMap, FunctionId, Id, InstructionId, Module, Op, SideTable, Type, Value,
};

/// The scalars of each signature that a value depends on, and whether ViewID is among its sources.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Sources {
    scalars: [u128; 3],
    pub(super) view_id: bool,
}

impl Sources {
    pub(super) fn scalars_mut(&mut self, signature: SignatureKind) -> &mut u128 {
        &mut self.scalars[signature as usize]
    }

    /// Returns whether any were new.
    pub(super) fn add(&mut self, other: Self) -> bool {
        let before = *self;
        self.scalars.iter_mut().zip(other.scalars).for_each(|(own, new)| *own |= new);
        self.view_id |= other.view_id;
        *self != before
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Instruction(InstructionId),
    /// Whether the block runs.
    Runs(BlockId),
    /// What a load through the pointer may give.
    Loaded(Value),
    /// What is stored through the pointer, or through one that derives from it.
    Stored(Value),
    Returned(FunctionId),
}

#[derive(Default)]
pub(super) struct Graph {
    instructions: Vec<InstructionId>,
    /// Nodes are numbered from 1 as they are met.
    instruction_numbers: SideTable<crate::ir::Instruction, usize>,
    other_numbers: FastMap<Node, usize>,
    /// By number, the latest edge from each node. No node has the number 0.
    latest_edges: Vec<Option<Id<Edge>>>,
    edges: Arena<Edge>,
}

/// Leads to a node that depends on its source.
struct Edge {
    user: usize,
    /// The source's edge before this one.
    earlier: Option<Id<Edge>>,
}

/// The sources of each node.
pub(super) struct Reaching<'g> {
    graph: &'g Graph,
    sources: Vec<Sources>,
}

impl Reaching<'_> {
    pub(super) fn of(&self, instruction: InstructionId) -> Sources {
        self.sources[self.graph.instruction_numbers[instruction]]
    }
}

impl Graph {
    /// `None` if the code is beyond the analysis.
    pub(super) fn of(module: &Module, strictness: Strictness) -> Option<Self> {
        let mut graph = Self { latest_edges: vec![None], ..Self::default() };
        for function in module.functions.ids().filter(|&id| module.entry_block(id).is_some()) {
            graph.add_function(module, function, strictness)?;
        }
        Some(graph)
    }

    pub(super) fn instructions(&self) -> impl Iterator<Item = InstructionId> {
        self.instructions.iter().copied()
    }

    #[inline]
    fn number(&mut self, node: Node) -> usize {
        let number = match node {
            Node::Instruction(id) => &mut self.instruction_numbers[id],
            other => self.other_numbers.entry(other).or_default(),
        };
        if *number == 0 {
            *number = self.latest_edges.len();
            self.latest_edges.push(None);
        }
        *number
    }

    fn link(&mut self, from: Node, to: Node) {
        let (source, user) = (self.number(from), self.number(to));
        self.link_numbers(source, user);
    }

    fn link_numbers(&mut self, source: usize, user: usize) {
        let earlier = self.latest_edges[source];
        self.latest_edges[source] = Some(self.edges.push(Edge { user, earlier }));
    }

    fn add_function(
        &mut self,
        module: &Module,
        function: FunctionId,
        strictness: Strictness,
    ) -> Option<()> {
        let cfg = Cfg::new(module, function);
        let size = module.body(function).count();
        self.instructions.reserve(size);
        self.latest_edges.reserve(size);
        self.edges.reserve(3 * size);
        let mut control = Control::new(module, &cfg, size);
        for &block in cfg.reverse_postorder() {
            for decided in control.blocks_decided_by(block)? {
                self.link(Node::Instruction(module.terminator(block)?), Node::Runs(decided));
            }
            let runs = self.number(Node::Runs(block));
            for id in module.instructions_of(block) {
                self.instructions.push(id);
                let node = Node::Instruction(id);
                let user = self.number(node);
                self.link_numbers(runs, user);
                for used in module.operands(id).iter().filter_map(|used| used.as_instruction()) {
                    let source = self.number(Node::Instruction(used));
                    self.link_numbers(source, user);
                }
                self.add_memory(module, id);
                match (module[id].op, module.call(id)) {
                    (Op::Return, _) => self.link(node, Node::Returned(function)),
                    (_, Some((callee, _))) if module[callee].is_definition => {
                        (strictness == Strictness::AsDxc).then_some(())?;
                        self.link(Node::Returned(callee), node);
                    }
                    (Op::Phi { .. }, _) if strictness == Strictness::Sound => {
                        for (source, _) in module.incoming(id) {
                            self.link(Node::Instruction(module.terminator(source)?), node);
                        }
                    }
                    (Op::Phi { .. }, _) => {
                        for origin in control.origins_of_constants(id, block)? {
                            self.link(Node::Runs(origin), node);
                        }
                    }
                    _ => {}
                }
            }
        }
        Some(())
    }

    fn add_memory(&mut self, module: &Module, id: InstructionId) {
        let (op, node) = (module[id].op, Node::Instruction(id));
        let is_atomic = matches!(op, Op::AtomicRmw { .. } | Op::CompareExchange { .. });
        if let Some(&pointer) = module.operands(id).first() {
            if is_atomic || matches!(op, Op::Load(_)) {
                self.add_pointer(module, pointer);
                self.link(Node::Loaded(pointer), node);
            }
            if is_atomic || matches!(op, Op::Store(_)) {
                self.add_pointer(module, pointer);
                self.link(node, Node::Stored(pointer));
            }
        }
    }

    /// Links a pointer to those that it derives from, down to their variables.
    fn add_pointer(&mut self, module: &Module, pointer: Value) {
        let is_pointer = |&value: &Value| {
            module.type_of(value).is_some_and(|ty| matches!(module[ty], Type::Pointer { .. }))
        };
        let mut pending = Vec::from_iter(self.is_new(pointer).then_some(pointer));
        while let Some(pointer) = pending.pop() {
            let bases = match module.operation(pointer) {
                Some((
                    Op::GetElementPtr { .. } | Op::Cast(_) | Op::Phi { .. } | Op::Select,
                    bases,
                )) => bases,
                _ => {
                    self.link(Node::Stored(pointer), Node::Loaded(pointer));
                    continue;
                }
            };
            for base in bases.iter().copied().filter(is_pointer) {
                pending.extend(self.is_new(base).then_some(base));
                self.link(Node::Loaded(base), Node::Loaded(pointer));
                self.link(Node::Stored(pointer), Node::Stored(base));
            }
        }
    }

    fn is_new(&mut self, pointer: Value) -> bool {
        let next = self.latest_edges.len();
        self.number(Node::Loaded(pointer)) == next
    }

    /// A node is visited again only if it has gained a source, of which there are few.
    pub(super) fn spread(
        &self,
        seeds: impl Iterator<Item = (InstructionId, Sources)>,
    ) -> Reaching<'_> {
        let mut sources = vec![Sources::default(); self.latest_edges.len()];
        seeds.for_each(|(id, seed)| sources[self.instruction_numbers[id]] = seed);
        let mut queue = VecDeque::from_iter(0..sources.len());
        let mut is_queued = vec![true; sources.len()];
        while let Some(node) = queue.pop_front() {
            is_queued[node] = false;
            let own = sources[node];
            let latest = self.latest_edges[node].filter(|_| own != Sources::default());
            for edge in std::iter::successors(latest, |&edge| self.edges[edge].earlier) {
                let user = self.edges[edge].user;
                if sources[user].add(own) && !std::mem::replace(&mut is_queued[user], true) {
                    queue.push_back(user);
                }
            }
        }
        Reaching { graph: self, sources }
    }
}
