//! Functions, inlined calls, blocks of statements, and the location of each instruction in them.

use super::Writer;
use crate::Span;
use crate::ir::debug::{ScopeId, SourceTypeId};
use crate::ir::text::DebugField::{Node, Number, Text};
use crate::ir::{
    DebugLoc, FastMap, FastSet, Frame, FrameId, FunctionId, MetadataId, Op, SourceLocId, Value,
};

const PROTOTYPED: u64 = 1 << 8;

#[derive(Default)]
pub(super) struct Scopes {
    pub(super) subprograms: Vec<Option<MetadataId>>,
    /// Those of inlined functions.
    inlined: FastMap<Identity, Scope>,
    /// By the scope that each is in.
    blocks: FastMap<(MetadataId, Span), Scope>,
    /// A scope's stand-in for code that an `#include` or a `#line` puts in another file.
    in_other_file: FastMap<[MetadataId; 2], MetadataId>,
    /// The subprogram of the function that is being written. The rest is about that function too.
    own: Option<Scope>,
    frames: FastMap<FrameId, Instance>,
    nested: FastMap<(MetadataId, ScopeId), Scope>,
    locations: FastMap<SourceLocId, Option<DebugLoc>>,
}

/// What tells functions apart. The instances of a template differ only in their types.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    name: Vec<u8>,
    declaration: Span,
    types: Vec<Option<SourceTypeId>>,
}

#[derive(Clone, Copy)]
struct Scope {
    node: MetadataId,
    file: MetadataId,
}

/// A function's body in one place.
#[derive(Clone, Copy)]
struct Instance {
    subprogram: Scope,
    inlined_at: Option<MetadataId>,
}

impl Writer<'_> {
    pub(super) fn locate_instructions(&mut self, function: FunctionId) {
        let module = &*self.module;
        let body = Vec::from_iter(module.body(function));
        let mut frames = body.iter().filter_map(|&id| Some(module[module[id].source?].frame));
        let mut seen = FastSet::default();
        let named = frames.find_map(|frame| {
            let outermost = self.callers(frame).take_while(|&it| seen.insert(it)).last()?;
            let is_named = self.call_of(outermost).is_none() && !module[outermost].name.is_empty();
            is_named.then(|| module[outermost])
        });
        let first = body.iter().map(|&id| module.span_of(id)).find(|span| !span.is_none());
        let unnamed = Frame {
            name: module[function].symbol.name,
            declaration: first.unwrap_or_default(),
            ..Frame::default()
        };
        let frame = named.unwrap_or(unnamed);
        self.scopes.own = Some(self.subprogram(frame, Some(function)));
        self.scopes.frames.clear();
        self.scopes.locations.clear();
        for id in body {
            // A debugger would otherwise start by jumping to each line that first uses a resource.
            let is_hoisted = matches!(self.module[id].op, Op::Alloca { .. })
                || self.tables.hoisted.contains(&id);
            let source = self.module[id].source.filter(|_| !is_hoisted);
            let location = source.and_then(|source| self.location(source));
            if location.is_some() {
                self.module.notes_mut(id).location = location;
            }
        }
    }

    /// A frame, and those that it is inlined into. Calls nest as deep as the source does.
    fn callers(&self, frame: FrameId) -> impl Iterator<Item = FrameId> {
        let caller = |&frame: &FrameId| self.call_of(frame).map(|call| self.module[call].frame);
        std::iter::successors(Some(frame), caller)
    }

    /// The call that a frame was inlined at. A front end writes an entry's body within the code that
    /// reads its inputs, at its own name or at no place, and that is no call.
    fn call_of(&self, frame: FrameId) -> Option<SourceLocId> {
        let Frame { inlined_at, declaration, .. } = self.module[frame];
        inlined_at.filter(|&call| ![Span::NONE, declaration].contains(&self.module[call].span))
    }

    /// A function's result, which may be void, and then its parameters.
    fn types_of(&self, frame: Frame) -> Vec<Option<SourceTypeId>> {
        let Some(prototype) = frame.prototype.map(|id| &self.tables.prototypes[id]) else {
            return vec![None];
        };
        let parameters = prototype.parameters.iter().copied().map(Some);
        [prototype.result].into_iter().chain(parameters).collect()
    }

    fn subprogram(&mut self, frame: Frame, function: Option<FunctionId>) -> Scope {
        let (file, line) = self.place(frame.declaration);
        let types = Vec::from_iter(self.types_of(frame).into_iter().map(|it| Some(self.ty(it?))));
        let (types, module) = (self.list(&types), &mut *self.module);
        let ty = module.add_debug_node("DISubroutineType", &[("types", types)]);
        let name = module[frame.name].to_vec();
        let symbol = function.map_or(Vec::new(), |it| module.function_name(it).to_vec());
        let function = function.map(|it| module.intern_metadata_value(Value::Function(it)));
        let fields = [
            ("name", Text(&name)),
            ("linkageName", Text(if symbol == name { &[] } else { &symbol })),
            ("scope", Node(Some(file))),
            ("file", Node(Some(file))),
            ("line", line),
            ("type", Node(Some(ty))),
            ("isDefinition", Number(1)),
            ("scopeLine", line),
            ("flags", Number(PROTOTYPED)),
            ("function", Node(function)),
        ];
        let node = module.add_debug_node("DISubprogram", &fields);
        self.scopes.subprograms.push(Some(node));
        Scope { node, file }
    }

    /// `None` for a location without a span.
    pub(super) fn location(&mut self, source: SourceLocId) -> Option<DebugLoc> {
        if let Some(&known) = self.scopes.locations.get(&source) {
            return known;
        }
        let own = Instance { subprogram: self.scopes.own?, inlined_at: None };
        let is_new = |frame: &FrameId| !self.scopes.frames.contains_key(frame);
        let new = Vec::from_iter(self.callers(self.module[source].frame).take_while(is_new));
        for frame in new.into_iter().rev() {
            let call = self.call_of(frame).and_then(|call| self.in_known_frame(call));
            let instance = call.map_or(own, |call| self.inlined_instance(frame, call));
            self.scopes.frames.insert(frame, instance);
        }
        let location = self.in_known_frame(source);
        *self.scopes.locations.entry(source).or_insert(location)
    }

    /// The scope that a variable is declared in, and the location that its calls have.
    pub(super) fn declaration(&mut self, source: SourceLocId) -> Option<(MetadataId, DebugLoc)> {
        let location = self.location(source);
        let (Scope { node, .. }, inlined_at) = self.scope(source)?;
        Some((node, location.unwrap_or(DebugLoc { line: 0, column: 0, scope: node, inlined_at })))
    }

    fn inlined_instance(&mut self, frame: FrameId, call: DebugLoc) -> Instance {
        let frame = self.module[frame];
        let (name, types) = (self.module[frame.name].to_vec(), self.types_of(frame));
        let key = Identity { name, declaration: frame.declaration, types };
        let known = self.scopes.inlined.get(&key).copied();
        let subprogram = known.unwrap_or_else(|| self.subprogram(frame, None));
        self.scopes.inlined.insert(key, subprogram);
        let fields = [
            ("line", Number(call.line.into())),
            ("column", Number(call.column.into())),
            ("scope", Node(Some(call.scope))),
            ("inlinedAt", Node(call.inlined_at)),
        ];
        let inlined_at = Some(self.module.add_distinct_debug_node("DILocation", &fields));
        Instance { subprogram, inlined_at }
    }

    /// The innermost scope of a location whose frame is known, and the call that it is within.
    fn scope(&mut self, source: SourceLocId) -> Option<(Scope, Option<MetadataId>)> {
        let (tables, location) = (self.tables, self.module[source]);
        let Instance { subprogram, inlined_at } = *self.scopes.frames.get(&location.frame)?;
        let (mut scope, mut new) = (subprogram, Vec::new());
        for id in std::iter::successors(location.scope, |&id| tables.scopes[id].parent) {
            if let Some(&known) = self.scopes.nested.get(&(subprogram.node, id)) {
                scope = known;
                break;
            }
            new.push(id);
        }
        for id in new.into_iter().rev() {
            scope = self.block(scope, tables.scopes[id].span).unwrap_or(scope);
            self.scopes.nested.insert((subprogram.node, id), scope);
        }
        Some((scope, inlined_at))
    }

    fn block(&mut self, outer: Scope, span: Span) -> Option<Scope> {
        let at = self.sources.resolve(span)?;
        let (file, module) = (self.file(at.path), &mut *self.module);
        let fields = [
            ("scope", Node(Some(outer.node))),
            ("file", Node(Some(file))),
            ("line", Number(at.line.into())),
            ("column", Number(short_column(at.column).into())),
        ];
        let add =
            || Scope { node: module.add_distinct_debug_node("DILexicalBlock", &fields), file };
        Some(*self.scopes.blocks.entry((outer.node, span)).or_insert_with(add))
    }

    fn in_known_frame(&mut self, source: SourceLocId) -> Option<DebugLoc> {
        let at = self.sources.resolve(self.module[source].span)?;
        let (Scope { node, file: own_file }, inlined_at) = self.scope(source)?;
        let (file, module) = (self.file(at.path), &mut *self.module);
        let scope = match file == own_file {
            true => node,
            false => *self.scopes.in_other_file.entry([node, file]).or_insert_with(|| {
                let fields = [("scope", Node(Some(node))), ("file", Node(Some(file)))];
                module.add_debug_node("DILexicalBlockFile", &fields)
            }),
        };
        Some(DebugLoc { line: at.line, column: short_column(at.column), scope, inlined_at })
    }
}

/// LLVM keeps a column in 16 bits, and takes 0 for one that does not fit.
fn short_column(column: u32) -> u32 {
    u16::try_from(column).unwrap_or(0).into()
}
