//! The nodes of a work graph: how each is launched, and the records that it takes and sends.

use super::attributes::{self, Attributes};
use super::layout::slots;
use crate::frontend::hlsl::tree::{AttributeArgument, Function, Program, Variable};
use crate::frontend::hlsl::types::{
    Coherence, Object, ObjectKind, RecordKind, Scalar, Type, TypeId,
};
use crate::info::{
    ComponentType, DataType, DispatchGridField, Node, NodeId, NodeIo, NodeIoFlags, NodeLaunch,
};
use crate::{Diagnostic, Span};

const LAUNCHES: [(&str, NodeLaunch); 3] = [
    ("broadcasting", NodeLaunch::Broadcasting),
    ("coalescing", NodeLaunch::Coalescing),
    ("thread", NodeLaunch::Thread),
];
const MAX_GRID_SIDE: u32 = 65_535;
const MAX_GRID_GROUPS: u64 = (1 << 24) - 1;
const MAX_RECURSION_DEPTH: u32 = 32;
const UNBOUNDED: u32 = u32::MAX;

pub(super) fn describe(
    program: &Program,
    function: &Function,
    diagnostics: &mut Vec<Diagnostic>,
) -> Node {
    let attributes = Attributes(&function.attributes);
    let launch = attributes.word("nodelaunch", &LAUNCHES).unwrap_or(NodeLaunch::Broadcasting);
    let mut node = Node::new(launch);
    let own_name = NodeId::new(program.names.text(function.name), 0);
    node.id = Some(id_in(attributes, "nodeid").unwrap_or(own_name));
    node.is_program_entry = attributes.has("nodeisprogramentry");
    node.local_root_arguments_index = attributes.integer("nodelocalrootargumentstableindex");
    node.shares_input_of = id_in(attributes, "nodeshareinputof");
    node.dispatch_grid = attributes.integers("nodedispatchgrid");
    node.max_dispatch_grid = attributes.integers("nodemaxdispatchgrid");
    node.max_recursion_depth = attributes.integer("nodemaxrecursiondepth").unwrap_or(0);

    let mut reader = Reader { program, function, node, diagnostics };
    function.parameters.iter().for_each(|&id| reader.parameter(&program[id]));
    reader.check_launch();
    reader.node
}

fn id_in(attributes: Attributes<'_>, name: &str) -> Option<NodeId> {
    let [_, index] = attributes.integers(name)?;
    Some(NodeId::new(attributes.string(name)?.0, index))
}

fn flags_of(object: Object) -> Option<NodeIoFlags> {
    use NodeIoFlags as F;
    let when = |condition: bool, flag| if condition { flag } else { F::empty() };
    Some(match object.kind {
        ObjectKind::EmptyNodeInput => F::INPUT | F::EMPTY,
        ObjectKind::NodeInput { kind, is_writable } => {
            let owner = match kind {
                RecordKind::Dispatch => F::THREAD | F::GROUP,
                RecordKind::Group => F::GROUP,
                RecordKind::Thread => F::THREAD,
            };
            let coherence = when(object.coherence == Coherence::Global, F::GLOBALLY_COHERENT);
            F::INPUT | owner | when(is_writable, F::READ_WRITE) | coherence
        }
        ObjectKind::NodeOutput { is_array } => F::OUTPUT | F::READ_WRITE | when(is_array, F::ARRAY),
        ObjectKind::EmptyNodeOutput { is_array } => F::OUTPUT | F::EMPTY | when(is_array, F::ARRAY),
        _ => return None,
    })
}

struct Reader<'a> {
    program: &'a Program,
    function: &'a Function,
    node: Node,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error("node", message).at(span));
    }

    fn refuse(&mut self, attributes: Attributes<'_>, names: &[&str], purpose: &str) {
        for attribute in names.iter().filter_map(|name| attributes.get(name)) {
            let message = format!("attribute '{}' is only for {purpose}", attribute.name);
            self.diagnostics.push(attributes::error(attribute.span, message));
        }
    }

    fn check_launch(&mut self) {
        let (function, launch) = (self.function, self.node.launch);
        let attributes = Attributes(&function.attributes);
        if function.result != self.program.types.void {
            self.error(function.span, "a node returns void");
        }
        if self.node.max_recursion_depth > MAX_RECURSION_DEPTH {
            let message = format!("NodeMaxRecursionDepth is at most {MAX_RECURSION_DEPTH}");
            self.error(function.span, message);
        }
        match (launch, attributes.integers("numthreads")) {
            (NodeLaunch::Thread, None | Some([1, 1, 1])) => {}
            (NodeLaunch::Thread, _) => self.error(function.span, "a thread node has one thread"),
            (_, None) => self.error(function.span, "this node needs the attribute 'numthreads'"),
            _ => {}
        }
        if launch != NodeLaunch::Broadcasting {
            let grids = ["nodedispatchgrid", "nodemaxdispatchgrid"];
            return self.refuse(attributes, &grids, "a broadcasting node");
        }
        let has_grid_field = self.node.inputs.iter().any(|input| input.dispatch_grid.is_some());
        let is_valid = |grid: [u32; 3]| {
            grid.iter().all(|side| (1..=MAX_GRID_SIDE).contains(side))
                && grid.map(u64::from).iter().product::<u64>() <= MAX_GRID_GROUPS
        };
        let message = match (self.node.dispatch_grid, self.node.max_dispatch_grid) {
            (None, None) | (Some(_), Some(_)) => {
                "a broadcasting node needs either NodeDispatchGrid or NodeMaxDispatchGrid"
            }
            (None, _) if !has_grid_field => {
                "with NodeMaxDispatchGrid, the input record needs an SV_DispatchGrid"
            }
            (Some(grid), _) | (_, Some(grid)) if !is_valid(grid) => {
                "a dispatch grid has 1 to 65,535 groups a side, and 16,777,215 in all"
            }
            _ => return,
        };
        self.error(function.span, message);
    }

    fn parameter(&mut self, parameter: &Variable) {
        let attributes = Attributes(&parameter.attributes);
        let object = self.program.types.object(parameter.ty);
        let flags = object.and_then(flags_of).unwrap_or_default();
        if !flags.contains(NodeIoFlags::ARRAY) {
            self.refuse(
                attributes,
                &["NodeArraySize", "unboundedsparsenodes"],
                "an array of outputs",
            );
        }
        if !flags.contains(NodeIoFlags::OUTPUT) {
            self.refuse(attributes, &["maxrecordssharedwith", "allowsparsenodes"], "an output");
            if flags.is_empty() || self.node.launch != NodeLaunch::Coalescing {
                self.refuse(attributes, &["MaxRecords"], "an output, or a coalescing node's input");
            }
        }
        let Some(object) = object.filter(|_| !flags.is_empty()) else { return };
        let mut io = NodeIo::new(flags, 0, 0);
        io.max_records = attributes.integer("MaxRecords").unwrap_or(0);
        object.element.into_iter().for_each(|ty| self.record(&mut io, ty, parameter.span));
        match flags.contains(NodeIoFlags::INPUT) {
            true => self.input(io, object.kind, parameter.span),
            false => self.output(io, parameter),
        }
    }

    fn input(&mut self, io: NodeIo, kind: ObjectKind, span: Span) {
        let launch = match kind {
            ObjectKind::NodeInput { kind: RecordKind::Dispatch, .. } => NodeLaunch::Broadcasting,
            ObjectKind::NodeInput { kind: RecordKind::Thread, .. } => NodeLaunch::Thread,
            _ => NodeLaunch::Coalescing,
        };
        let is_shared =
            kind == ObjectKind::NodeInput { kind: RecordKind::Dispatch, is_writable: true };
        if !self.node.inputs.is_empty() {
            self.error(span, "a node has at most one input");
        } else if launch != self.node.launch {
            self.error(
                span,
                format!("{} is the input of a node launched as {launch}", kind.name()),
            );
        } else if io.flags.contains(NodeIoFlags::TRACK_INPUT_SHARING) && !is_shared {
            self.error(span, "NodeTrackRWInputSharing needs an RWDispatchNodeInputRecord");
        }
        self.node.inputs.push(io);
    }

    fn output(&mut self, mut io: NodeIo, parameter: &Variable) {
        let (program, attributes) = (self.program, Attributes(&parameter.attributes));
        let own_name = NodeId::new(program.names.text(parameter.name), 0);
        io.target = Some(id_in(attributes, "nodeid").unwrap_or(own_name));
        io.allow_sparse_nodes = attributes.has("allowsparsenodes");
        io.array_size = attributes.integer("NodeArraySize").unwrap_or(0);
        if attributes.has("unboundedsparsenodes") {
            if ![0, UNBOUNDED].contains(&io.array_size) {
                self.error(parameter.span, "an unbounded array of outputs has no NodeArraySize");
            }
            (io.allow_sparse_nodes, io.array_size) = (true, UNBOUNDED);
        }
        if let Some((argument, span)) =
            attributes.get("maxrecordssharedwith").and_then(|it| it.arguments.first())
        {
            let is_output = |other: &&Variable| {
                let flags = program.types.object(other.ty).and_then(flags_of);
                flags.is_some_and(|flags| flags.contains(NodeIoFlags::OUTPUT))
            };
            let outputs = self.function.parameters.iter().map(|&id| &program[id]).filter(is_output);
            let name = named(program, argument).filter(|&name| name != parameter.name);
            let found = (0..).zip(outputs).find(|(_, other)| Some(other.name) == name);
            io.max_records_shared_with = found.map(|(position, _)| position);
            if found.is_none() || attributes.has("MaxRecords") {
                self.error(*span, "this must name another output, and stand without MaxRecords");
            }
        }
        self.node.outputs.push(io);
    }

    fn record(&mut self, io: &mut NodeIo, ty: TypeId, span: Span) {
        let types = &self.program.types;
        let (Some(record), Ok(data)) = (types.record(ty), types.data_type(ty)) else {
            return self.error(span, "a node's record must be a struct that holds only numbers");
        };
        if data.size() == 0 {
            self.error(span, "a node's record cannot be an empty struct");
        }
        (io.record_bytes, io.record_alignment) = (data.size(), data.alignment());
        let is_tracked = Attributes(&record.attributes).has("nodetrackrwinputsharing");
        io.flags.set(NodeIoFlags::TRACK_INPUT_SHARING, is_tracked);
        self.find_grid(io, ty, &data, 0);
    }

    fn find_grid(&mut self, io: &mut NodeIo, ty: TypeId, data: &DataType, start: u32) {
        let (types, names) = (&self.program.types, &self.program.names);
        let (Some(record), DataType::Struct(structure)) = (types.record(ty), data) else { return };
        for ((slot, fields), member) in slots(record).zip(&structure.members) {
            let offset = start + member.offset;
            self.find_grid(io, slot, &member.ty, offset);
            let semantic = fields.first().and_then(|field| field.annotations.semantic);
            let Some((_, span)) = semantic.filter(|it| names.text(it.0) == "SV_DispatchGrid")
            else {
                continue;
            };
            let (scalar, components) = (types[types.innermost(slot)], types.leaf_count(slot));
            let component_type = match scalar {
                Type::Numeric(it) if it.scalar == Scalar::U32 && components <= 3 => {
                    ComponentType::U32
                }
                Type::Numeric(it) if it.scalar == Scalar::U16 && components <= 3 => {
                    ComponentType::U16
                }
                _ => {
                    self.error(span, "SV_DispatchGrid is up to three uint or uint16_t");
                    continue;
                }
            };
            let field = DispatchGridField { offset, component_type, components };
            if io.dispatch_grid.replace(field).is_some() {
                self.error(span, "a record has only one SV_DispatchGrid");
            }
        }
    }
}

/// The checker resolves the name of an earlier parameter, and leaves that of a later one.
fn named(
    program: &Program,
    argument: &AttributeArgument,
) -> Option<crate::support::symbol::Symbol> {
    use crate::frontend::hlsl::tree::ExprKind;
    match *argument {
        AttributeArgument::Name(name) => Some(name),
        AttributeArgument::Expr(expr) => match program[expr].kind {
            ExprKind::Variable(variable) => Some(program[variable].name),
            _ => None,
        },
        _ => None,
    }
}
