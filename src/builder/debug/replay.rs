//! Turns the log of a finished function into assignments, and ties each instruction to the latest.
//!
//! It is `mem2reg` over again, but it only watches. One walk down the dominator tree tracks what
//! each holder has and which source variables it is part of. Where different values meet, the
//! variable gets the phi that the real promotion placed, or is unknown if no code needed one.

use super::{Action, Event, Holder, Log, MOST_TRACKED_SCALARS, Part, Time};
use crate::builder::function::FunctionBuilder;
use crate::ir::debug::{Assignment, AssignmentId, Tables, Target, VariableId};
use crate::ir::{
    BlockId, Cfg, Dominators, FastMap, FastSet, FunctionId, InstructionId, Module, Op, SourceLoc,
    Value,
};
use crate::passes::PhiPlacer;
use crate::{Result, Span};

/// One scalar of a holder.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cell {
    holder: Holder,
    /// In memory, its index.
    index: Option<Value>,
}

#[derive(Clone, Copy)]
struct Binding {
    variable: VariableId,
    part: Part,
    end: Option<Time>,
    /// That of the caller's variable, if this one is an output parameter.
    outer: Option<usize>,
}

/// What the blocks that dominate the current one have said about each key, the nearest last.
struct Dominating<K, V>(FastMap<K, Vec<(BlockId, V)>>);

impl<K: Eq + std::hash::Hash, V: Copy> Dominating<K, V> {
    fn get(&mut self, key: &K, block: BlockId, dominators: &Dominators<'_>) -> Option<V> {
        let stack = self.0.get_mut(key)?;
        while stack.pop_if(|(home, _)| !dominators.dominates(*home, block)).is_some() {}
        stack.last().map(|&(_, value)| value)
    }

    fn set(&mut self, key: K, block: BlockId, value: V) {
        self.0.entry(key).or_default().push((block, value));
    }
}

struct Replay<'a> {
    module: &'a mut Module,
    tables: &'a mut Tables,
    log: &'a Log,
    dominators: &'a Dominators<'a>,
    /// Each holder that is ever bound, with the block where that first happens.
    homes: FastMap<Holder, BlockId>,
    values: Dominating<Cell, Option<Value>>,
    bindings: Vec<Binding>,
    bound: Dominating<Holder, usize>,
    /// The arrays that have been stored to at an index that is no constant.
    scrambled: FastSet<Holder>,
    /// The constant indices that each array has been accessed at.
    indices: FastMap<Holder, Vec<Value>>,
    block: BlockId,
    latest: Option<AssignmentId>,
}

impl FunctionBuilder<'_> {
    /// Call it once the variables are promoted, and before dead code is removed.
    pub(in crate::builder) fn replay_log(&mut self, function: FunctionId) -> Result<()> {
        let Some((log, mut tables)) = self.debug.take().zip(self.module.ir.debug.take()) else {
            return Ok(());
        };
        let variables = FastMap::from_iter(self.variables.addresses());
        let phis = tables.joins.drain(..).filter_map(|join| {
            let holder = Holder::Variable(*variables.get(&join.address)?);
            Some(((Cell { holder, index: None }, join.block), Value::Instruction(join.phi)))
        });
        let phis = FastMap::from_iter(phis);
        tables.hoisted.extend(self.prologue_instructions());
        let cfg = Cfg::new(&self.module.ir, function);
        let dominators = Dominators::new(&cfg);
        let mut replay = Replay::new(&mut self.module.ir, &mut tables, &log, &dominators);
        let joins = replay.find_joins(function, &cfg);
        let result = joins.map(|joins| replay.walk(&cfg, &joins, &phis, self.frame));
        self.module.ir.debug = Some(tables);
        result
    }
}

impl<'a> Replay<'a> {
    fn new(
        module: &'a mut Module,
        tables: &'a mut Tables,
        log: &'a Log,
        dominators: &'a Dominators<'a>,
    ) -> Self {
        let mut homes = FastMap::default();
        for event in &log.events {
            if let Action::Bind { holder, .. } = event.action {
                homes.entry(holder).or_insert(event.block);
            }
        }
        let (bindings, scrambled, indices) = Default::default();
        Self {
            module,
            tables,
            log,
            dominators,
            homes,
            values: Dominating(FastMap::default()),
            bindings,
            bound: Dominating(FastMap::default()),
            scrambled,
            indices,
            block: BlockId::new(0),
            latest: None,
        }
    }

    /// The element of a small bound array that an instruction loads or stores, and its value.
    fn access(&mut self, id: InstructionId) -> Option<(Cell, Value)> {
        let (pointer, value) = match (self.module[id].op, self.module.operands(id)) {
            (Op::Load(_), &[pointer]) => (pointer, Value::Instruction(id)),
            (Op::Store(_), &[pointer, value]) => (pointer, value),
            _ => return None,
        };
        let (array, index) = match self.module.operation(pointer) {
            Some((Op::GetElementPtr { .. }, &[array, _, index])) => (array, Some(index)),
            _ => (pointer, None),
        };
        self.homes.get(&Holder::Memory(array))?;
        let length = self.module.member_count(self.module.pointee(self.module.type_of(array)?)?);
        let index = index.unwrap_or_else(|| self.module.intern_integer(32, 0));
        let cell = Cell { holder: Holder::Memory(array), index: Some(index) };
        (length <= Some(MOST_TRACKED_SCALARS)).then_some((cell, value))
    }

    /// For each block, the cells whose values meet there.
    fn find_joins(
        &mut self,
        function: FunctionId,
        cfg: &Cfg,
    ) -> Result<FastMap<BlockId, Vec<Cell>>> {
        let mut writes = Vec::new();
        for event in self.log.events.iter().filter(|event| cfg.is_reachable(event.block)) {
            if let Action::Write { variable, .. } = event.action {
                writes
                    .push((Cell { holder: Holder::Variable(variable), index: None }, event.block));
            }
        }
        let body = Vec::from_iter(self.module.body(function));
        for &id in &body {
            if let Op::Store(_) = self.module[id].op {
                writes.extend(
                    self.access(id).map(|(cell, _)| cell).zip(self.module.parent_block(id)),
                );
            }
        }
        let mut placer = PhiPlacer::new(cfg, self.dominators, body.len() + writes.len())?;
        let (mut cells, mut blocks) = (Vec::new(), FastMap::<Cell, Vec<BlockId>>::default());
        for (cell, block) in writes {
            let blocks = blocks.entry(cell).or_default();
            cells.extend(blocks.is_empty().then_some(cell));
            blocks.extend((blocks.last() != Some(&block)).then_some(block));
        }
        let mut joins = FastMap::<BlockId, Vec<Cell>>::default();
        for cell in cells {
            let Some(&home) = self.homes.get(&cell.holder) else { continue };
            if cfg.is_reachable(home) {
                for block in placer.blocks_for(&blocks[&cell], Some(home))? {
                    joins.entry(block).or_default().push(cell);
                }
            }
        }
        Ok(joins)
    }

    fn walk(
        &mut self,
        cfg: &Cfg,
        joins: &FastMap<BlockId, Vec<Cell>>,
        phis: &FastMap<(Cell, BlockId), Value>,
        frame: crate::ir::FrameId,
    ) {
        let mut events = FastMap::<BlockId, Vec<Event>>::default();
        self.log
            .events
            .iter()
            .for_each(|event| events.entry(event.block).or_default().push(*event));
        let nowhere = self.module.add(SourceLoc::new(Span::NONE, frame, None));
        let mut at_ends = FastMap::default();
        for block in self.dominators.preorder() {
            self.block = block;
            self.latest = self.dominators.immediate(block).and_then(|above| at_ends[&above]);
            if cfg.is_loop_header(block) {
                self.assign(None, Target::Nothing, None);
                let source = self.module[block].source.unwrap_or(nowhere);
                self.module[block].source = Some(self.module.location_after(source, self.latest));
            }
            let code = Vec::from_iter(self.module.instructions_of(block).filter(|&id| {
                !matches!(self.module[id].op, Op::Phi { .. } | Op::Alloca { .. })
                    && !self.tables.hoisted.contains(&id)
            }));
            let mut events = events.remove(&block).unwrap_or_default().into_iter().peekable();
            let firsts = code
                .first()
                .copied()
                .map(Time::of)
                .into_iter()
                .chain(events.peek().map(|it| it.time));
            if let Some(start) = firsts.min() {
                for &cell in joins.get(&block).into_iter().flatten() {
                    self.write(cell, phis.get(&(cell, block)).copied(), start);
                }
            }
            // Neighbours mostly share their location.
            let mut last = None;
            for id in code {
                while let Some(event) = events.next_if(|event| event.time.next <= id) {
                    self.apply(event);
                }
                let wanted = (self.module[id].source.unwrap_or(nowhere), self.latest);
                let known = last.filter(|&(key, _)| key == wanted).map(|(_, known)| known);
                let source =
                    known.unwrap_or_else(|| self.module.location_after(wanted.0, wanted.1));
                (self.module[id].source, last) = (Some(source), Some((wanted, source)));
                self.watch_memory(id);
            }
            at_ends.insert(block, self.latest);
        }
    }

    /// A load tells what an element is after values have met.
    fn watch_memory(&mut self, id: InstructionId) {
        let Some((cell @ Cell { holder, index: Some(index) }, value)) = self.access(id) else {
            return;
        };
        if self.module.integer(index).is_none() {
            self.scrambled.extend((value != Value::Instruction(id)).then_some(holder));
        } else if !self.values.0.contains_key(&cell) {
            self.indices.entry(holder).or_default().push(index);
        }
        self.write(cell, Some(value), Time::of(id));
    }

    fn apply(&mut self, Event { time, action, .. }: Event) {
        match action {
            Action::Assign { variable, target, value } => {
                self.assign(Some(variable), target, value)
            }
            Action::Write { variable, value } => {
                let holder = Holder::Variable(variable);
                if self.homes.contains_key(&holder) {
                    self.write(Cell { holder, index: None }, Some(value), time);
                }
            }
            Action::Bind { holder, variable, part, scope } => {
                let (end, outer) =
                    (scope.and_then(|it| self.log.ends[it]), self.live(holder, time));
                let binding = Binding { variable, part, end, outer };
                self.bound.set(holder, self.block, self.bindings.len());
                self.bindings.push(binding);
                let indices = match holder {
                    Holder::Variable(_) => vec![None],
                    _ if self.scrambled.contains(&holder) => Vec::new(),
                    _ => {
                        self.indices.get(&holder).into_iter().flatten().copied().map(Some).collect()
                    }
                };
                for cell in indices.into_iter().map(|index| Cell { holder, index }) {
                    if let Some(value) = self.values.get(&cell, self.block, self.dominators) {
                        self.assign_through(binding, cell, value);
                    }
                }
            }
        }
    }

    /// The innermost binding of a holder whose scope has not ended.
    fn live(&mut self, holder: Holder, now: Time) -> Option<usize> {
        let latest = self.bound.get(&holder, self.block, self.dominators);
        std::iter::successors(latest, |&at| self.bindings[at].outer)
            .find(|&at| self.bindings[at].end.is_none_or(|end| now < end))
    }

    fn write(&mut self, cell: Cell, value: Option<Value>, now: Time) {
        self.values.set(cell, self.block, value);
        let mut next = self.live(cell.holder, now);
        while let Some(binding) = next.map(|at| self.bindings[at]) {
            self.assign_through(binding, cell, value);
            next = binding.outer;
        }
    }

    fn assign_through(&mut self, binding: Binding, cell: Cell, value: Option<Value>) {
        let target = match (binding.part, cell.index) {
            (Part::Array(storage), Some(index)) => Target::Element { storage, index },
            (Part::Piece(piece), _) => Target::Piece(piece),
            (Part::Array(_), None) => return,
        };
        self.assign(Some(binding.variable), target, value);
    }

    fn assign(&mut self, variable: Option<VariableId>, target: Target, value: Option<Value>) {
        if !self.tables.is_full() {
            let assignment = Assignment { previous: self.latest, variable, target, value };
            self.latest = Some(self.tables.assignments.push(assignment));
        }
    }
}
