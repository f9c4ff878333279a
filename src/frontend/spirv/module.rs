//! Splits a binary module into instructions, and indexes what is looked up by ID.

use std::ops::Range;

use spirv::{Decoration, ExecutionModel, NonsemanticShaderDebuginfo100Op as Debug, Op};

use super::instruction::{Id, Instruction, not_a};
use super::lines::{Files, Line};
use crate::support::FastMap;
use crate::support::limits::vulkan::GROUP_DECORATIONS;
use crate::{Error, Result, SourceMap, Span};

const HEADER_WORDS: usize = 5;
const LATEST_VERSION: [u8; 2] = [1, 6];

#[derive(Debug, Default)]
pub(super) struct Module {
    words: Vec<u32>,
    /// The opcode and the first word of each instruction that has meaning.
    starts: Vec<(Op, usize)>,
    spans: Vec<Span>,
    /// The types, constants and global variables.
    declarations: Vec<usize>,
    modes: FastMap<Id, Vec<usize>>,
    pub(super) entries: Vec<EntryPoint>,
    pub(super) functions: FastMap<Id, Function>,
    pub(super) sets: FastMap<Id, InstructionSet>,
    pub(super) capabilities: Vec<u32>,
    names: FastMap<(Id, Option<u32>), String>,
    /// Each has its first operand, or 0.
    decorations: FastMap<(Id, Option<u32>, Decoration), u32>,
}

#[derive(Debug)]
pub(super) struct EntryPoint {
    pub(super) name: String,
    pub(super) model: ExecutionModel,
    pub(super) function: Id,
    pub(super) interface: Vec<Id>,
}

#[derive(Debug)]
pub(super) enum InstructionSet {
    Standard,
    Printf,
    /// Debug information, and anything else that may be left out.
    NonSemantic {
        is_debug_info: bool,
    },
    Other(String),
}

#[derive(Debug, Default)]
pub(super) struct Function {
    /// Where its `OpFunction` is among the instructions.
    pub(super) start: usize,
    pub(super) result_type: Id,
    pub(super) parameters: Vec<Id>,
    pub(super) blocks: Vec<Block>,
    pub(super) block_indices: FastMap<Id, usize>,
    /// For an edge between two labels, the phis that it sets.
    pub(super) phis: FastMap<(Id, Id), Vec<Incoming>>,
}

#[derive(Debug)]
pub(super) struct Block {
    pub(super) label: Id,
    pub(super) instructions: Range<usize>,
    /// The label after its loop, if it is the header of one.
    pub(super) loop_merge: Option<Id>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Incoming {
    pub(super) phi: Id,
    pub(super) ty: Id,
    pub(super) value: Id,
}

impl Module {
    pub(super) fn read(bytes: &[u8], sources: &mut SourceMap) -> Result<Self> {
        let words = words(bytes)?;
        let mut reader = Reader::default();
        let mut at = HEADER_WORDS;
        while let Some(&first) = words.get(at) {
            let (count, opcode) = ((first >> 16) as usize, first & 0xFFFF);
            let operands = words.get(at + 1..at + count).ok_or_else(|| {
                Error::malformed("the SPIR-V is cut short, or an instruction has a wrong length")
                    .at_offset(4 * at)
            })?;
            let op = Op::from_u32(opcode).ok_or_else(|| {
                Error::unsupported(format!(
                    "the SPIR-V has opcode {opcode}, which is newer than dxpack"
                ))
                .at_offset(4 * at)
            })?;
            reader.add(Instruction { op, words: operands, offset: 4 * at, span: Span::NONE })?;
            at += count;
        }
        if reader.function.is_some() {
            return Err(Error::malformed("the SPIR-V is cut short within a function"));
        }
        let spans = reader.files.resolve(&reader.lines, sources)?;
        Ok(Self { words, spans, ..reader.module })
    }

    pub(super) fn instruction(&self, index: usize) -> Instruction<'_> {
        let (op, at) = self.starts[index];
        let words = &self.words[at + 1..at + (self.words[at] >> 16) as usize];
        Instruction { op, words, offset: 4 * at, span: self.spans[index] }
    }

    pub(super) fn declarations(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.declarations.iter().map(|&index| self.instruction(index))
    }

    pub(super) fn modes(&self, entry: &EntryPoint) -> impl Iterator<Item = Instruction<'_>> {
        self.modes.get(&entry.function).into_iter().flatten().map(|&index| self.instruction(index))
    }

    pub(super) fn function(&self, id: Id) -> Result<&Function> {
        self.functions
            .get(&id)
            .filter(|it| !it.blocks.is_empty())
            .ok_or_else(|| not_a("a function with a body", id))
    }

    pub(super) fn name(&self, id: Id) -> Option<&str> {
        self.names.get(&(id, None)).map(String::as_str)
    }

    pub(super) fn member_name(&self, id: Id, member: u32) -> Option<&str> {
        self.names.get(&(id, Some(member))).map(String::as_str)
    }

    pub(super) fn decoration(&self, id: Id, member: Option<u32>, which: Decoration) -> Option<u32> {
        self.decorations.get(&(id, member, which)).copied()
    }

    pub(super) fn has(&self, id: Id, which: Decoration) -> bool {
        self.decorations.contains_key(&(id, None, which))
    }

    /// Each ID that has a decoration, with its operand, in ascending order.
    pub(super) fn decorated(&self, which: Decoration) -> impl Iterator<Item = (Id, u32)> {
        let all = self.decorations.iter().filter(|(key, _)| (key.1, key.2) == (None, which));
        let mut all = Vec::from_iter(all.map(|(key, &operand)| (key.0, operand)));
        all.sort_unstable();
        all.into_iter()
    }

    /// Whether a specialization constant has this name or this number.
    pub(super) fn is_constant_named(&self, id: Id, key: &str) -> bool {
        self.decoration(id, None, Decoration::SpecId)
            .is_some_and(|number| self.name(id) == Some(key) || key.parse() == Ok(number))
    }
}

/// A module may have either byte order.
fn words(bytes: &[u8]) -> Result<Vec<u32>> {
    let (chunks, stray) = bytes.as_chunks();
    let orders = [u32::from_le_bytes, u32::from_be_bytes];
    let is_right = |decode: &fn([u8; 4]) -> u32| {
        chunks.first().is_some_and(|&it| decode(it) == spirv::MAGIC_NUMBER)
    };
    let Some(decode) = orders.into_iter().find(is_right) else {
        return Err(Error::wrong_format(
            "this is not a binary SPIR-V module: it lacks the magic number",
        ));
    };
    if chunks.len() < HEADER_WORDS || !stray.is_empty() {
        return Err(Error::malformed("the SPIR-V is cut short"));
    }
    let [_, major, minor, _] = decode(chunks[1]).to_be_bytes();
    if [major, minor] > LATEST_VERSION {
        return Err(Error::unsupported(format!("SPIR-V {major}.{minor} is newer than 1.6")));
    }
    Ok(chunks.iter().map(|&chunk| decode(chunk)).collect())
}

#[derive(Default)]
struct Reader {
    module: Module,
    function: Option<(Id, Function)>,
    /// The decorations of each ID so far, in case it is a group of them.
    groups: FastMap<Id, Vec<(Decoration, u32)>>,
    strings: FastMap<Id, String>,
    /// Debug information gives its lines as constants.
    numbers: FastMap<Id, u32>,
    files: Files,
    line: Option<Line>,
    lines: Vec<Option<Line>>,
}

impl Reader {
    fn add(&mut self, instruction: Instruction<'_>) -> Result<()> {
        if self.add_debug(instruction)? || self.add_annotation(instruction)? {
            return Ok(());
        }
        let index = self.module.starts.len();
        self.module.starts.push((instruction.op, instruction.offset / 4));
        self.lines.push(self.line);
        match (instruction.op, &mut self.function) {
            (Op::Function, None) => {
                let [result_type, id] = instruction.array()?;
                self.function =
                    Some((id, Function { start: index, result_type, ..Function::default() }));
            }
            (Op::FunctionEnd, function @ Some(_)) => {
                self.module.functions.extend(function.take());
                self.line = None;
            }
            (_, Some((_, function))) => function.add(instruction, index)?,
            (Op::ExecutionMode | Op::ExecutionModeId, None) => {
                self.module.modes.entry(instruction.word(0)?).or_default().push(index);
            }
            (op, None) => {
                if let (Op::Constant, &[_, id, number]) = (op, instruction.words) {
                    self.numbers.insert(id, number);
                }
                self.module.declarations.push(index);
            }
        }
        Ok(())
    }

    /// Returns whether the instruction is one of those that say something about others.
    fn add_annotation(&mut self, instruction: Instruction<'_>) -> Result<bool> {
        let module = &mut self.module;
        match instruction.op {
            Op::Capability => module.capabilities.push(instruction.word(0)?),
            Op::ExtInstImport => {
                let (name, _) = instruction.string(1);
                let set = match name.as_str() {
                    "GLSL.std.450" => InstructionSet::Standard,
                    "NonSemantic.DebugPrintf" => InstructionSet::Printf,
                    "NonSemantic.Shader.DebugInfo.100" => {
                        InstructionSet::NonSemantic { is_debug_info: true }
                    }
                    "DebugInfo" | "OpenCL.DebugInfo.100" => {
                        InstructionSet::NonSemantic { is_debug_info: false }
                    }
                    _ if name.starts_with("NonSemantic.") => {
                        InstructionSet::NonSemantic { is_debug_info: false }
                    }
                    _ => InstructionSet::Other(name),
                };
                module.sets.insert(instruction.word(0)?, set);
            }
            Op::EntryPoint => {
                let (model, function) =
                    (instruction.named(0, ExecutionModel::from_u32)?, instruction.word(1)?);
                let (name, interface) = instruction.string(2);
                module.entries.push(EntryPoint {
                    name,
                    model,
                    function,
                    interface: interface.into(),
                });
            }
            Op::Name | Op::MemberName => {
                let member =
                    (instruction.op == Op::MemberName).then(|| instruction.word(1)).transpose()?;
                let (name, _) = instruction.string(1 + usize::from(member.is_some()));
                if !name.is_empty() {
                    module.names.insert((instruction.word(0)?, member), name);
                }
            }
            Op::Decorate | Op::MemberDecorate => {
                let member = (instruction.op == Op::MemberDecorate)
                    .then(|| instruction.word(1))
                    .transpose()?;
                let (id, at) = (instruction.word(0)?, 1 + usize::from(member.is_some()));
                let (which, operand) = (
                    instruction.named(at, Decoration::from_u32)?,
                    instruction.word(at + 1).unwrap_or(0),
                );
                module.decorations.insert((id, member, which), operand);
                if member.is_none() && module.decorations.len() < GROUP_DECORATIONS.max {
                    self.groups.entry(id).or_default().push((which, operand));
                }
            }
            Op::GroupDecorate | Op::GroupMemberDecorate => {
                let group = self.groups.get(&instruction.word(0)?).map_or(&[][..], Vec::as_slice);
                let targets = instruction
                    .rest(1)
                    .chunks(1 + usize::from(instruction.op == Op::GroupMemberDecorate));
                GROUP_DECORATIONS
                    .check(module.decorations.len() + targets.len().saturating_mul(group.len()))?;
                for target in targets {
                    let each = group
                        .iter()
                        .map(|&(which, it)| ((target[0], target.get(1).copied(), which), it));
                    module.decorations.extend(each);
                }
            }
            Op::Nop
            | Op::Extension
            | Op::MemoryModel
            | Op::SourceExtension
            | Op::ModuleProcessed
            | Op::DecorationGroup
            | Op::DecorateId
            | Op::DecorateString
            | Op::MemberDecorateString => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Returns whether the instruction is only debug information.
    fn add_debug(&mut self, instruction: Instruction<'_>) -> Result<bool> {
        let string =
            |id: Option<&Id>| id.and_then(|id| self.strings.get(id)).cloned().unwrap_or_default();
        match instruction.op {
            Op::String => _ = self.strings.insert(instruction.word(0)?, instruction.string(1).0),
            Op::Source => {
                if let Some(&file) = instruction.words.get(2).filter(|&&file| !self.files.has(file))
                {
                    self.files.add(file, string(Some(&file)), instruction.string(3).0);
                }
            }
            Op::SourceContinued => self.files.append(&instruction.string(0).0),
            Op::Line => {
                let [file, line] = instruction.array()?;
                if !self.files.has(file) {
                    self.files.add(file, string(Some(&file)), String::new());
                }
                self.line = Some((file, line));
            }
            Op::NoLine => self.line = None,
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                let [_, id, set, number] = instruction.array()?;
                let Some(&InstructionSet::NonSemantic { is_debug_info }) =
                    self.module.sets.get(&set)
                else {
                    return Ok(false);
                };
                match (Debug::from_u32(number).filter(|_| is_debug_info), instruction.rest(4)) {
                    (Some(Debug::DebugSource), ids) => {
                        self.files.add(id, string(ids.first()), string(ids.get(1)))
                    }
                    (Some(Debug::DebugSourceContinued), ids) => {
                        self.files.append(&string(ids.first()))
                    }
                    (Some(Debug::DebugLine), [file, line, ..]) => {
                        self.line = self.numbers.get(line).map(|&line| (*file, line));
                    }
                    (Some(Debug::DebugNoLine), _) => self.line = None,
                    _ => {}
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

impl Function {
    fn add(&mut self, instruction: Instruction<'_>, index: usize) -> Result<()> {
        match (instruction.op, self.blocks.last_mut()) {
            (Op::FunctionParameter, None) => self.parameters.push(instruction.word(1)?),
            (Op::Label, _) => {
                let label = instruction.word(0)?;
                self.block_indices.insert(label, self.blocks.len());
                self.blocks.push(Block {
                    label,
                    instructions: index + 1..index + 1,
                    loop_merge: None,
                });
            }
            (_, None) => return Err(instruction.malformed("it is in no block")),
            (op, Some(block)) => {
                block.instructions.end = index + 1;
                if op == Op::LoopMerge {
                    block.loop_merge = Some(instruction.word(0)?);
                } else if op == Op::Phi {
                    let [ty, phi] = instruction.array()?;
                    for &[value, from] in instruction.rest(2).as_chunks().0 {
                        self.phis.entry((from, block.label)).or_default().push(Incoming {
                            phi,
                            ty,
                            value,
                        });
                    }
                }
            }
        }
        Ok(())
    }
}
