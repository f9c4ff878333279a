//! The metadata that is attached to instructions.

use super::scope::Scope;
use crate::info::ShaderFlags;
use crate::ir::{Attachment, FastSet, InstructionId, Metadata, MetadataId, Module, Op, Type};
use crate::support::terminal::Escaped;
use crate::validate::Rule;

// The hints that a branch can have.
const BRANCH: u64 = 1;
const FLATTEN: u64 = 2;
const FORCE_CASE: u64 = 5;

type Operands<'m> = &'m [Option<MetadataId>];
/// The node to go on with, if any, or what is wrong with this one.
type Link = Result<Option<MetadataId>, &'static str>;

pub(super) struct Attachments<'a> {
    scope: &'a Scope<'a>,
    /// Nodes form chains, which many instructions can share, and even cycles.
    checked_loops: FastSet<MetadataId>,
    checked_aliasing: FastSet<MetadataId>,
    /// Each with whether it was on a switch.
    checked_hints: FastSet<(MetadataId, bool)>,
}

impl<'a> Attachments<'a> {
    pub(super) fn new(scope: &'a Scope<'a>) -> Self {
        let (checked_loops, checked_aliasing, checked_hints) = Default::default();
        Self { scope, checked_loops, checked_aliasing, checked_hints }
    }

    #[inline]
    pub(super) fn check(&mut self, id: InstructionId) {
        let module = self.scope.module;
        if module.has_notes(id) {
            for &attachment in &module[module.notes(id).attachments] {
                self.check_attachment(id, attachment);
            }
        }
    }

    fn check_attachment(&mut self, id: InstructionId, Attachment { kind, node }: Attachment) {
        let (scope, module) = (self.scope, self.scope.module);
        let operands = &module[module[node].operands()];
        match &module[module[kind].name] {
            b"dx.precise" => self.check_precise(id, operands),
            b"dx.controlflow.hints" => self.check_hints(id, node),
            b"dx.nonuniform" => self.check_non_uniform(id, operands),
            b"llvm.loop" => check_chain(scope, id, node, &mut self.checked_loops, loop_link),
            // LLVM's reader turns the older form of three operands into one of four.
            b"tbaa" if operands.len() == 3 && as_node(module, operands[0]).is_none() => {
                scope.fault(
                    Rule::MetaWellFormed,
                    id,
                    "!tbaa names a type, and not an access, as constant",
                );
            }
            b"tbaa" => check_chain(scope, id, node, &mut self.checked_aliasing, aliasing_link),
            b"range" | b"noalias" | b"alias.scope" => {}
            _ => {
                let name = module.text(module[kind].name);
                scope.fault(Rule::MetaUsed, id, format_args!("!{} is attached", Escaped(&name)));
            }
        }
    }

    /// The value of a node that must be one integer.
    fn flag(&self, id: InstructionId, name: &str, operands: Operands<'_>) -> Option<u64> {
        let value = match *operands {
            [Some(value)] => self.scope.module.metadata_integer(value),
            _ => None,
        };
        if value.is_none() {
            self.scope.fault(Rule::MetaWellFormed, id, format_args!("!{name} is not one integer"));
        }
        value
    }

    /// DXC reads the node only in a shader that has minimum precision.
    fn check_precise(&self, id: InstructionId, operands: Operands<'_>) {
        let (scope, module) = (self.scope, self.scope.module);
        let precision =
            scope.info.flags & (ShaderFlags::LOW_PRECISION | ShaderFlags::NATIVE_LOW_PRECISION);
        if precision != ShaderFlags::LOW_PRECISION {
            return;
        }
        let mut types = module.operands(id).iter().filter_map(|&operand| module.type_of(operand));
        match self.flag(id, "dx.precise", operands) {
            Some(1) if types.any(|ty| matches!(module[ty], Type::Half | Type::Integer(16))) => {
                let message = "it is precise, and has an operand of minimum precision";
                scope.fault(Rule::InstrMinPrecisionNotPrecise, id, message);
            }
            Some(value @ 2..) => scope.fault(
                Rule::MetaValueRange,
                id,
                format_args!("!dx.precise is {value}, not 0 or 1"),
            ),
            _ => {}
        }
    }

    fn check_non_uniform(&self, id: InstructionId, operands: Operands<'_>) {
        let scope = self.scope;
        if !scope.info.is_library() {
            scope.fault(Rule::MetaUsed, id, "!dx.nonuniform is only for libraries");
        }
        if !matches!(scope.module[id].op, Op::GetElementPtr { .. }) {
            scope.fault(Rule::MetaWellFormed, id, "!dx.nonuniform is only for getelementptr");
        }
        if let Some(value) = self.flag(id, "dx.nonuniform", operands).filter(|&value| value != 1) {
            scope.fault(Rule::MetaValueRange, id, format_args!("!dx.nonuniform is {value}, not 1"));
        }
    }

    /// The hints follow the node itself and its name.
    fn check_hints(&mut self, id: InstructionId, node: MetadataId) {
        let (scope, module) = (self.scope, self.scope.module);
        if !module[id].op.is_terminator() {
            let message = "!dx.controlflow.hints is on an instruction that is no terminator";
            return scope.fault(Rule::MetaControlFlowHintNotOnControlFlow, id, message);
        }
        let is_switch = matches!(module[id].op, Op::Switch { .. });
        if !self.checked_hints.insert((node, is_switch)) {
            return;
        }
        let (mut branches, mut flattens) = (false, false);
        for hint in module[module[node].operands()].iter().skip(2) {
            match hint.and_then(|hint| module.metadata_integer(hint)) {
                Some(BRANCH) => branches = true,
                Some(FLATTEN) => flattens = true,
                Some(FORCE_CASE) if is_switch => {}
                Some(FORCE_CASE) => scope.fault(
                    Rule::MetaForceCaseOnSwitch,
                    id,
                    "the hint forcecase is not on a switch",
                ),
                Some(hint) => scope.fault(
                    Rule::MetaInvalidControlFlowHint,
                    id,
                    format_args!("the hint is {hint}, not 1, 2 or 5"),
                ),
                None => {
                    scope.fault(Rule::MetaWellFormed, id, "a control-flow hint is not an integer")
                }
            }
        }
        if branches && flattens {
            scope.fault(Rule::MetaBranchFlatten, id, "it has both the hints branch and flatten");
        }
    }
}

fn as_node(module: &Module, operand: Option<MetadataId>) -> Option<MetadataId> {
    operand.filter(|&id| matches!(module[id], Metadata::Tuple { .. } | Metadata::Debug { .. }))
}

fn check_chain(
    scope: &Scope<'_>,
    id: InstructionId,
    first: MetadataId,
    checked: &mut FastSet<MetadataId>,
    link: fn(&Module, MetadataId) -> Link,
) {
    let mut next = Some(first);
    while let Some(node) = next.filter(|&node| checked.insert(node)) {
        next = link(scope.module, node).unwrap_or_else(|message| {
            scope.fault(Rule::MetaWellFormed, id, message);
            None
        });
    }
}

/// A loop's node is itself, and then at most one request to unroll, or another loop's node.
fn loop_link(module: &Module, node: MetadataId) -> Link {
    const MALFORMED: &str =
        "!llvm.loop is not itself followed by at most one llvm.loop.unroll node";
    let request = match module[module[node].operands()] {
        [own] if own == Some(node) => return Ok(None),
        [own, request] if own == Some(node) => as_node(module, request).ok_or(MALFORMED)?,
        _ => return Err(MALFORMED),
    };
    let (name, count) = match module[module[request].operands()] {
        [own] | [own, _] if own == Some(request) => return Ok(own),
        [Some(name)] => (name, None),
        [Some(name), count] => (name, count.and_then(|count| module.metadata_integer(count))),
        _ => return Err(MALFORMED),
    };
    match (module.metadata_string(name), count) {
        (Some(b"llvm.loop.unroll.full" | b"llvm.loop.unroll.disable"), _)
        | (Some(b"llvm.loop.unroll.count"), Some(_)) => Ok(None),
        _ => Err(MALFORMED),
    }
}

/// A node of type-based alias analysis is a root's name, or has its parent second.
fn aliasing_link(module: &Module, node: MetadataId) -> Link {
    const MALFORMED: &str =
        "a node of !tbaa is not a name, or a name with a parent and then 0 or 1";
    let parent = match module[module[node].operands()] {
        [Some(name)] if module.metadata_string(name).is_some() => return Ok(None),
        [_, parent] => parent,
        [_, parent, Some(flag)] if matches!(module.metadata_integer(flag), Some(0 | 1)) => parent,
        _ => return Err(MALFORMED),
    };
    as_node(module, parent).map(Some).ok_or(MALFORMED)
}
