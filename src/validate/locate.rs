//! Puts the places of faults into words: names, text and lines, or spans of a front end's source.

use super::context::{Findings, Place};
use super::{Fault, Location, Origin, Rule, SourceLine};
use crate::dxil::analysis::{Analysis, Notes};
use crate::info::check::Subject;
use crate::ir::text::Printer;
use crate::ir::{BlockId, FunctionId, InstructionId, Metadata, MetadataId, Module};
use crate::{Diagnostic, Error};

pub(super) struct Locator<'a> {
    module: &'a Module,
    origin: Origin<'a>,
    /// Absent if the metadata could not be read.
    declared: Option<(&'a Analysis, &'a Notes)>,
}

impl<'a> Locator<'a> {
    pub(super) fn new(
        module: &'a Module,
        origin: Origin<'a>,
        declared: Option<(&'a Analysis, &'a Notes)>,
    ) -> Self {
        Self { module, origin, declared }
    }

    pub(super) fn locate(&self, findings: Findings) -> Vec<Fault<Rule>> {
        let findings = findings.into_vec();
        if findings.is_empty() {
            return Vec::new();
        }
        let mut printer = Printer::new(self.module);
        let has_source = self.module.source_locations.len() > 0;
        let locate = |(place, mut fault): (Place, Fault<Rule>)| {
            if let (Place::Declared(subject), Some((analysis, _))) = (place, self.declared) {
                let error = Error::invalid(std::mem::take(&mut fault.message));
                fault.message = subject.introduce(&analysis.info, error).message().into();
            }
            // Someone who wrote source has never seen the instructions that were made of it.
            match has_source {
                true => fault.diagnostic = self.in_source(place, fault.diagnostic),
                false => fault.location = self.location(place, &mut printer),
            }
            fault
        };
        let mut faults: Vec<_> = findings.into_iter().map(locate).collect();
        // It only says that the entry has other faults.
        if has_source && faults.len() > 1 {
            faults.retain(|fault| fault.rule != Rule::SmIncompatibleOperation);
        }
        faults
    }

    /// Points at an instruction's source, or else at its function.
    fn in_source(&self, place: Place, diagnostic: Diagnostic) -> Diagnostic {
        let module = self.module;
        let is_located = |id: &InstructionId| !module.span_of(*id).is_none();
        let instruction = match place {
            Place::Instruction(id) => Some(id).filter(is_located),
            Place::Block(id) => module.instructions_of(id).find(is_located),
            _ => None,
        };
        if let Some(id) = instruction {
            return module.locate(diagnostic.into(), module[id].source).diagnostic().clone();
        }
        let function = match place {
            Place::Instruction(id) => {
                module.parent_block(id).and_then(|at| module.parent_function(at))
            }
            Place::Block(id) => module.parent_function(id),
            Place::Function(id) => Some(id),
            Place::Declared(Subject::Entry(entry) | Subject::Element { entry, .. }) => {
                self.declared.and_then(|(analysis, _)| *analysis.entry_functions.get(entry)?)
            }
            _ => None,
        };
        let first = function.and_then(|id| module.body(id).find_map(|id| module[id].source));
        let frames = std::iter::successors(first, |&at| module[module[at].frame].inlined_at);
        match frames.last() {
            Some(at) => diagnostic.at(module[module[at].frame].declaration.or(module[at].span)),
            None => diagnostic,
        }
    }

    fn location(&self, place: Place, printer: &mut Printer<'_>) -> Location {
        let (module, lines) = (self.module, self.origin.lines);
        match place {
            Place::Module => Location::default(),
            Place::Global(id) => {
                Location { line: lines.and_then(|lines| lines.global(id)), ..Location::default() }
            }
            Place::Function(id) => Location {
                function: Some(module.text(module[id].symbol.name).into_owned()),
                line: lines.and_then(|lines| lines.function(id)),
                ..Location::default()
            },
            Place::Block(id) => Location {
                block: Some(self.block_name(id, printer)),
                line: lines.and_then(|lines| lines.block(id)),
                ..self.location(module.parent_function(id).into(), printer)
            },
            Place::Instruction(id) => Location {
                instruction: Some(printer.instruction(id).trim_start().into()),
                source: self.source_line(id),
                line: lines.and_then(|lines| lines.instruction(id)),
                ..self.location(module.parent_block(id).into(), printer)
            },
            Place::Metadata(id) => Location {
                instruction: Some(printer.metadata(id)),
                line: lines.and_then(|lines| lines.metadata(id)),
                ..Location::default()
            },
            Place::Declared(subject) => self.location(self.node_of(subject).into(), printer),
        }
    }

    fn block_name(&self, block: BlockId, printer: &mut Printer<'_>) -> String {
        match self.module.text(self.module[block].name) {
            name if name.is_empty() => printer.block(block),
            name => name.into_owned(),
        }
    }

    /// The metadata node that declares a piece of the description.
    fn node_of(&self, subject: Subject) -> Option<MetadataId> {
        const SIGNATURES: usize = 2;
        let (_, notes) = self.declared?;
        let operand = |node, position| *self.module.metadata_tuple(node)?.get(position)?;
        match subject {
            Subject::Module => None,
            Subject::Entry(entry) => *notes.entry_nodes.get(entry)?,
            Subject::Element { entry, signature, element } => {
                let path = [SIGNATURES, signature as usize, element];
                path.into_iter().try_fold(self.node_of(Subject::Entry(entry))?, operand)
            }
            Subject::Resource(resource) => *notes.resource_nodes.get(resource)?,
        }
    }

    fn source_line(&self, id: InstructionId) -> Option<SourceLine> {
        let Some(debug) = self.origin.debug else { return source_line(self.module, id) };
        let function = self.module.parent_function(self.module.parent_block(id)?)?;
        let position = self.module.body(function).position(|other| other == id)?;
        let name = self.module.function_name(function);
        let twin = debug.functions.ids().find(|&other| debug.function_name(other) == name)?;
        let twin = without_debug_calls(debug, twin).nth(position)?;
        source_line(debug, twin)
    }
}

/// The instructions that remain of a function when debug information is stripped.
fn without_debug_calls(
    module: &Module,
    function: FunctionId,
) -> impl Iterator<Item = InstructionId> {
    let is_debug = |(callee, _)| module.function_name(callee).starts_with(b"llvm.dbg.");
    module.body(function).filter(move |&id| !module.call(id).is_some_and(is_debug))
}

fn source_line(module: &Module, id: InstructionId) -> Option<SourceLine> {
    const FILE_RECORD: u8 = 16;
    let location = module.notes(id).location?;
    // Every kind of scope refers to its file, whose first operand is its name.
    let operands = module[module[location.scope].operands()].iter().flatten();
    let file = operands.rev().find_map(|&operand| match module[operand] {
        Metadata::Debug { code: FILE_RECORD, operands, .. } => *module[operands].first()?,
        _ => None,
    });
    let file = file.and_then(|name| module.metadata_string(name)).unwrap_or_default();
    let file = String::from_utf8_lossy(file).into_owned();
    Some(SourceLine { file, line: location.line, column: location.column })
}
