//! Turns the source locations of instructions into LLVM's debug nodes, as DXC writes them.
//!
//! It runs after the last pass and adds only metadata, so the code is the same without it.

use std::sync::Arc;

use crate::ir::text::DebugField::{Node, Number, Text};
use crate::ir::{
    DebugLoc, FastMap, FastSet, FrameId, FunctionId, MetadataId, Module, SourceLocId, Value,
};
use crate::{SourceMap, Span};

const LANGUAGE_C_PLUS_PLUS: u64 = 4;
const FULL_DEBUG: u64 = 1;
const PROTOTYPED: u64 = 1 << 8;
/// What a linker does if two modules disagree on a flag.
const WARNING: u64 = 2;
const MODULE_FLAGS: [(&str, u64); 2] = [("Dwarf Version", 4), ("Debug Info Version", 3)];
const PRODUCER: &str = concat!("dxpack ", env!("CARGO_PKG_VERSION"));

/// What a debugger needs besides the code: the sources, and how they were compiled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DebugInfo {
    /// What the code's spans refer to. Its first file is the main one.
    pub sources: Arc<SourceMap>,
    /// Each macro of the command line, as `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The compiler's arguments, without the names of its input and outputs.
    pub arguments: Vec<String>,
}

impl DebugInfo {
    /// With no defines and no arguments.
    pub fn new(sources: impl Into<Arc<SourceMap>>) -> Self {
        Self { sources: sources.into(), defines: Vec::new(), arguments: Vec::new() }
    }

    pub(crate) fn write(&self, module: &mut Module) {
        let main_path = self.sources.files().next().map_or("", |(path, _)| path);
        let mut writer = Writer::new(module, &self.sources, main_path);
        writer.module.functions.ids().for_each(|function| writer.function(function));
        let unit = writer.compile_unit();

        let mut flags = Vec::from_iter(
            module.named_metadata("llvm.module.flags").into_iter().flatten().flatten().copied(),
        );
        for (key, value) in MODULE_FLAGS {
            let [behaviour, value] = [WARNING, value].map(|number| {
                let number = module.intern_integer(32, number);
                Some(module.intern_metadata_value(number))
            });
            let key = Some(module.intern_metadata_string(key));
            flags.push(module.intern_metadata_tuple(&[behaviour, key, value]));
        }
        let mut seen = FastSet::default();
        // Text that no file holds, such as that of the predefined macros, has a name in brackets.
        let files = self.sources.files().filter(|&(path, _)| {
            (path == main_path || !path.starts_with('<')) && seen.insert(path)
        });
        let contents = Vec::from_iter(files.map(|(path, text)| strings(module, &[path, text])));
        let [defines, arguments] =
            [&self.defines, &self.arguments].map(|list| strings(module, list));
        let main = strings(module, &[main_path]);
        module.set_named_metadata("llvm.dbg.cu", &[unit]);
        module.set_named_metadata("llvm.module.flags", &flags);
        module.set_named_metadata("dx.source.contents", &contents);
        module.set_named_metadata("dx.source.defines", &[defines]);
        module.set_named_metadata("dx.source.mainFileName", &[main]);
        module.set_named_metadata("dx.source.args", &[arguments]);
    }
}

fn strings(module: &mut Module, texts: &[impl AsRef<str>]) -> MetadataId {
    let operands = texts.iter().map(|text| Some(module.intern_metadata_string(text.as_ref())));
    let operands = Vec::from_iter(operands);
    module.intern_metadata_tuple(&operands)
}

#[derive(Clone, Copy)]
struct Scope {
    subprogram: MetadataId,
    file: MetadataId,
    inlined_at: Option<MetadataId>,
}

struct Writer<'a> {
    module: &'a mut Module,
    sources: &'a SourceMap,
    main_path: &'a str,
    files: FastMap<&'a str, MetadataId>,
    /// Those of inlined functions, by name and declaration.
    inlined: FastMap<(Vec<u8>, Span), Scope>,
    subprograms: Vec<Option<MetadataId>>,
    /// A subprogram's scope for code that an `#include` or a `#line` puts in another file.
    in_other_file: FastMap<[MetadataId; 2], MetadataId>,
    frames: FastMap<FrameId, Scope>,
    locations: FastMap<SourceLocId, Option<DebugLoc>>,
}

impl<'a> Writer<'a> {
    fn new(module: &'a mut Module, sources: &'a SourceMap, main_path: &'a str) -> Self {
        let (files, inlined, subprograms, in_other_file, frames, locations) = Default::default();
        Self {
            module,
            sources,
            main_path,
            files,
            inlined,
            subprograms,
            in_other_file,
            frames,
            locations,
        }
    }

    fn file(&mut self, path: &'a str) -> MetadataId {
        let module = &mut *self.module;
        let add = || module.add_debug_node("DIFile", &[("filename", Text(path.as_bytes()))]);
        *self.files.entry(path).or_insert_with(add)
    }

    fn compile_unit(&mut self) -> MetadataId {
        let (file, enums) = (self.file(self.main_path), self.module.intern_metadata_tuple(&[]));
        let subprograms = self.module.intern_metadata_tuple(&self.subprograms);
        let fields = [
            ("language", Number(LANGUAGE_C_PLUS_PLUS)),
            ("file", Node(Some(file))),
            ("producer", Text(PRODUCER.as_bytes())),
            ("emissionKind", Number(FULL_DEBUG)),
            ("enums", Node(Some(enums))),
            ("subprograms", Node(Some(subprograms))),
        ];
        self.module.add_distinct_debug_node("DICompileUnit", &fields)
    }

    fn subprogram(
        &mut self,
        name: &[u8],
        declaration: Span,
        function: Option<FunctionId>,
    ) -> Scope {
        let (path, line) =
            self.sources.resolve(declaration).map_or((self.main_path, 0), |at| (at.path, at.line));
        let file = self.file(path);
        let module = &mut *self.module;
        let types = Node(Some(module.intern_metadata_tuple(&[None])));
        let ty = module.add_debug_node("DISubroutineType", &[("types", types)]);
        let symbol =
            function.map_or(Vec::new(), |function| module.function_name(function).to_vec());
        let function =
            function.map(|function| module.intern_metadata_value(Value::Function(function)));
        let fields = [
            ("name", Text(name)),
            ("linkageName", Text(if symbol == name { &[] } else { &symbol })),
            ("scope", Node(Some(file))),
            ("file", Node(Some(file))),
            ("line", Number(line.into())),
            ("type", Node(Some(ty))),
            ("isDefinition", Number(1)),
            ("scopeLine", Number(line.into())),
            ("flags", Number(PROTOTYPED)),
            ("function", Node(function)),
        ];
        let subprogram = module.add_debug_node("DISubprogram", &fields);
        self.subprograms.push(Some(subprogram));
        Scope { subprogram, file, inlined_at: None }
    }

    /// The call that a frame was inlined at. One without a span counts as none, as when a front end
    /// writes an entry within the code that reads its inputs.
    fn call_of(&self, frame: FrameId) -> Option<SourceLocId> {
        self.module[frame].inlined_at.filter(|&call| !self.module[call].span.is_none())
    }

    fn function(&mut self, function: FunctionId) {
        let module = &*self.module;
        let body = Vec::from_iter(module.body(function));
        if body.is_empty() {
            return;
        }
        let frames = body.iter().filter_map(|&id| Some(module[module[id].source?].frame));
        let outermost = frames.filter(|&frame| self.call_of(frame).is_none());
        let named = outermost.map(|frame| module[frame]).find(|frame| !frame.name.is_empty());
        let name = module[named.map_or(module[function].symbol.name, |frame| frame.name)].to_vec();
        let first = body.iter().map(|&id| module.span_of(id)).find(|span| !span.is_none());
        let declaration = named.map(|frame| frame.declaration).or(first).unwrap_or_default();
        let own = self.subprogram(&name, declaration, Some(function));
        self.frames.clear();
        self.locations.clear();
        for id in body {
            let location = self.module[id].source.and_then(|source| self.location(source, own));
            if location.is_some() {
                self.module.notes_mut(id).location = location;
            }
        }
    }

    fn location(&mut self, source: SourceLocId, own: Scope) -> Option<DebugLoc> {
        if let Some(&known) = self.locations.get(&source) {
            return known;
        }
        // Calls nest as deep as the source does, so their chain is followed in a loop.
        let is_new = |frame: &FrameId| !self.frames.contains_key(frame);
        let caller = |&frame: &FrameId| self.call_of(frame).map(|call| self.module[call].frame);
        let chain =
            std::iter::successors(Some(self.module[source].frame), caller).take_while(is_new);
        for frame in Vec::from_iter(chain).into_iter().rev() {
            let call = self.call_of(frame).and_then(|call| self.in_known_frame(call));
            let scope = call.map_or(own, |call| self.inlined_scope(frame, call));
            self.frames.insert(frame, scope);
        }
        let location = self.in_known_frame(source);
        *self.locations.entry(source).or_insert(location)
    }

    fn inlined_scope(&mut self, frame: FrameId, call: DebugLoc) -> Scope {
        let frame = self.module[frame];
        let key = (self.module[frame.name].to_vec(), frame.declaration);
        let known = self.inlined.get(&key).copied();
        let scope = known.unwrap_or_else(|| self.subprogram(&key.0, key.1, None));
        self.inlined.insert(key, scope);
        let fields = [
            ("line", Number(call.line.into())),
            ("column", Number(call.column.into())),
            ("scope", Node(Some(call.scope))),
            ("inlinedAt", Node(call.inlined_at)),
        ];
        Scope {
            inlined_at: Some(self.module.add_distinct_debug_node("DILocation", &fields)),
            ..scope
        }
    }

    fn in_known_frame(&mut self, source: SourceLocId) -> Option<DebugLoc> {
        let at = self.sources.resolve(self.module[source].span)?;
        let Scope { subprogram, file: own_file, inlined_at } =
            *self.frames.get(&self.module[source].frame)?;
        let (file, module) = (self.file(at.path), &mut *self.module);
        let scope = match file == own_file {
            true => subprogram,
            false => *self.in_other_file.entry([subprogram, file]).or_insert_with(|| {
                let fields = [("scope", Node(Some(subprogram))), ("file", Node(Some(file)))];
                module.add_debug_node("DILexicalBlockFile", &fields)
            }),
        };
        // LLVM keeps a column in 16 bits, and takes 0 for one that does not fit.
        let column = u16::try_from(at.column).unwrap_or(0).into();
        Some(DebugLoc { line: at.line, column, scope, inlined_at })
    }
}
