//! Keeps the assignments right when a pass moves or copies code.

use super::{Assignment, AssignmentId, Tables, Target, Variable, VariableId};
use crate::ir::{BlockId, FastMap, InstructionId, Module, SourceLocId, Value};

/// One copy of a loop's or a function's blocks.
#[derive(Clone, Copy)]
struct Copied<'a> {
    blocks: &'a [BlockId],
    values: &'a FastMap<Value, Value>,
}

impl Module {
    /// An instruction that moves may run before the assignments that it came after.
    #[cold]
    pub(in crate::ir) fn note_move(&mut self, instruction: InstructionId) {
        if let (Some(source), Some(_)) = (self[instruction].source, self.parent_block(instruction))
        {
            self[instruction].source = Some(self.location_after(source, None));
        }
    }

    /// Gives each iteration of an unrolled loop its own assignments, after those of the one before.
    /// An iteration is its blocks and its map of values. `ends_once` if only the last can leave.
    pub(crate) fn note_unrolling<'a>(
        &mut self,
        header: BlockId,
        iterations: impl Iterator<Item = (&'a [BlockId], &'a FastMap<Value, Value>)>,
        ends_once: bool,
    ) {
        let start = self[header].source.and_then(|source| self[source].after);
        let Some((start, mut tables)) = start.and_then(|it| Some((it, self.debug.take()?))) else {
            return;
        };
        let mut base = tables.assignments[start].previous;
        let mut iterations = iterations.peekable();
        while let Some((blocks, values)) = iterations.next() {
            let copied = Copied { blocks, values };
            Copier::new(self, &mut tables, copied, Some(start), base).copy(&mut |_, same| same);
            if let Some(next) = iterations.peek().and_then(|(blocks, _)| blocks.first()) {
                let latch = blocks.iter().find(|&&block| self.successors(block).contains(next));
                let jump = latch.and_then(|&latch| self.terminator(latch));
                base = jump.and_then(|jump| self.assignment_before(jump)).or(base);
            } else if ends_once {
                // For the code after the loop, the original assignments are the last iteration's.
                tables.assignments[start].previous = base;
                let own = values.iter().filter(|(original, copy)| original != copy);
                tables.loop_results.extend(own);
            }
        }
        self.debug = Some(tables);
    }

    /// Says what the instructions of unrolled loops are after them. One that differs between the ways
    /// out has the address of a variable that has just been promoted, and gets one of its phis.
    pub(crate) fn note_loop_results(
        &mut self,
        results: impl Iterator<Item = (InstructionId, Value)>,
    ) {
        let Some(mut tables) = self.debug.take() else { return };
        let joins = tables.joins.drain(..).rev().filter(|it| self.parent_block(it.phi).is_some());
        let phis = FastMap::from_iter(joins.map(|it| (it.address, Value::Instruction(it.phi))));
        for (original, value) in results {
            let value = phis.get(&value).copied().unwrap_or(value);
            tables.loop_results.entry(Value::Instruction(original)).or_insert(value);
        }
        self.debug = Some(tables);
    }

    /// Gives an inlined body its own variables. `relocate` moves a location into the call.
    pub(crate) fn note_inlining(
        &mut self,
        call: InstructionId,
        blocks: &[BlockId],
        values: &FastMap<Value, Value>,
        relocate: &mut dyn FnMut(&mut Module, SourceLocId) -> SourceLocId,
    ) {
        let Some(mut tables) = self.debug.take() else { return };
        let base = self.assignment_before(call);
        Copier::new(self, &mut tables, Copied { blocks, values }, None, base).copy(relocate);
        self.debug = Some(tables);
    }
}

type Relocate<'a> = dyn FnMut(&mut Module, SourceLocId) -> SourceLocId + 'a;

struct Copier<'a> {
    module: &'a mut Module,
    tables: &'a mut Tables,
    copied: Copied<'a>,
    /// The copies so far. At first, only what stands for the assignment that the code starts after.
    assignments: FastMap<Option<AssignmentId>, Option<AssignmentId>>,
    variables: FastMap<VariableId, VariableId>,
    locations: FastMap<SourceLocId, SourceLocId>,
}

impl<'a> Copier<'a> {
    fn new(
        module: &'a mut Module,
        tables: &'a mut Tables,
        copied: Copied<'a>,
        start: Option<AssignmentId>,
        base: Option<AssignmentId>,
    ) -> Self {
        let (variables, locations) = Default::default();
        let assignments = FastMap::from_iter([(None, None), (start, base)]);
        Self { module, tables, copied, assignments, variables, locations }
    }

    fn copy(&mut self, relocate: &mut Relocate<'_>) {
        for &block in self.copied.blocks {
            if self.tables.is_full() {
                return;
            }
            self.module[block].source = self.location(self.module[block].source, relocate);
            for id in Vec::from_iter(self.module.instructions_of(block)) {
                self.module[id].source = self.location(self.module[id].source, relocate);
            }
        }
    }

    fn location(
        &mut self,
        original: Option<SourceLocId>,
        relocate: &mut Relocate<'_>,
    ) -> Option<SourceLocId> {
        let Some((location, latest)) = original.and_then(|it| Some((it, self.module[it].after?)))
        else {
            return original;
        };
        if let Some(&known) = self.locations.get(&location) {
            return Some(known);
        }
        let chain = std::iter::successors(Some(latest), |&id| self.tables.assignments[id].previous);
        let new = chain.take_while(|&id| !self.assignments.contains_key(&Some(id)));
        for id in Vec::from_iter(new).into_iter().rev() {
            let copy = self.assignment(self.tables.assignments[id], relocate);
            self.assignments.insert(Some(id), Some(self.tables.assignments.push(copy)));
        }
        let copy = self.module.location_after(location, self.assignments[&Some(latest)]);
        Some(*self.locations.entry(location).or_insert(copy))
    }

    fn assignment(&mut self, original: Assignment, relocate: &mut Relocate<'_>) -> Assignment {
        Assignment {
            previous: self.assignments[&original.previous],
            variable: original.variable.map(|variable| self.variable(variable, relocate)),
            target: match original.target {
                Target::Element { storage, index } => {
                    Target::Element { storage, index: self.value(index) }
                }
                other => other,
            },
            value: original.value.map(|value| self.value(value)),
        }
    }

    fn variable(&mut self, original: VariableId, relocate: &mut Relocate<'_>) -> VariableId {
        let variables = &mut self.tables.variables;
        *self.variables.entry(original).or_insert_with(|| {
            match relocate(self.module, variables[original].declaration) {
                same if same == variables[original].declaration => original,
                declaration => {
                    variables.push(Variable { declaration, ..variables[original].clone() })
                }
            }
        })
    }

    fn value(&mut self, original: Value) -> Value {
        let original = self.tables.current(self.module, original);
        self.copied.values.get(&original).copied().unwrap_or(original)
    }
}
