//! Takes handles out of phis and selects, where DXIL forbids them.
//!
//! Phis and selects that feed each other form a web. If all the handles that enter a web are to
//! one range of registers, or to the heap, the web chooses among their indices instead, and the
//! handle is made after each choice. Anything else is an error, as is a handle left in memory.

use super::origins::{Origin, Origins};
use super::unset::refuse_unset_operand;
use crate::dxil::analysis::Analysis;
use crate::info::ShaderModel;
use crate::ir::ops::{DxOp, Operand};
use crate::ir::{FastMap, FastSet, FunctionId, InstructionId, Module, Op, Position, TypeId, Value};
use crate::passes::legalize::dontcall::refusal;
use crate::{Error, Result};

/// One of the instructions that make a handle.
#[derive(Clone, Copy)]
struct Step {
    instruction: InstructionId,
    /// The operand that is the next step's result, or in the last step the index.
    link: usize,
    /// The operand that says whether lanes may differ in the index.
    non_uniform: Option<usize>,
}

/// How a handle is made, from its last instruction back to its index.
struct Recipe {
    steps: Vec<Step>,
    /// For a library's resource that is no array, this is its global.
    index: Value,
}

/// Tells whether anything changed.
pub(crate) fn legalize_handles(
    module: &mut Module,
    function: FunctionId,
    analysis: &Analysis,
) -> Result<bool> {
    let info = &analysis.info;
    let mut choices = Vec::new();
    for id in module.body(function) {
        match module[id].op {
            Op::Phi { .. } | Op::Select if is_handle(module, module[id].ty) => choices.push(id),
            // A library passes resources to other functions through memory.
            Op::Load(_) if is_handle(module, module[id].ty) && !info.is_library() => {
                return Err(located(module, id, "a handle is kept in memory").with_help(
                    "keep the resource's index in the array, and make the handle where it is used",
                ));
            }
            Op::Call { .. } => refuse_unset_operand(module, id)?,
            _ => {}
        }
    }
    // The linker does this for a library that is only meant for linking.
    if choices.is_empty() || info.shader_model == ShaderModel::OFFLINE {
        return Ok(false);
    }
    if info.is_library() {
        expand_constant_addresses(module, function);
    }
    for web in webs(module, &choices) {
        choose_indices(module, analysis, &web)?;
    }
    module.resolve_aliases(function);
    Ok(true)
}

/// Whether a handle is made from a register, and not from the heap.
pub(super) fn is_bound(module: &Module, handle: Value) -> bool {
    let first_step = Recipe::of(module, handle).and_then(|it| it.steps.last().copied());
    first_step.is_some_and(|step| {
        module.dx_call(step.instruction).is_none_or(|it| it.op != DxOp::CreateHandleFromHeap)
    })
}

/// Makes an instruction of each constant address within an array of resources, so that its index
/// can be chosen like any other.
fn expand_constant_addresses(module: &mut Module, function: FunctionId) {
    let calls = module.body(function).filter_map(|id| module.dx_call(id));
    let loads = calls.filter_map(|call| call.operand(Operand::Resource)?.as_instruction());
    for load in Vec::from_iter(loads) {
        if let &[address @ Value::Constant(id)] = module.operands(load)
            && let Some((op @ Op::GetElementPtr { .. }, operands)) = module.operation(address)
        {
            let expanded =
                module.emit(Position::Before(load), op, module[id].ty, operands.to_vec());
            module.operands_mut(load)[0] = Value::Instruction(expanded);
        }
    }
}

pub(super) fn is_handle(module: &Module, ty: TypeId) -> bool {
    module.struct_name(ty) == Some(b"dx.types.Handle")
}

pub(super) fn located(module: &Module, instruction: InstructionId, message: &str) -> Error {
    let mut error = Error::invalid(message);
    if !module.span_of(instruction).is_none() {
        return module.locate(error, module[instruction].source);
    }
    if let Some(block) = module.parent_block(instruction) {
        let mut printer = crate::ir::text::Printer::new(module);
        error = error.within(format!("`{}`", printer.instruction(instruction).trim()));
        if let Some(location) = module.notes(instruction).location {
            error = error.within(format!("source line {}", location.line));
        }
        error = error.within(format!("block {}", printer.block(block)));
        if let Some(function) = module.parent_function(block) {
            error =
                error.within(format!("function {:?}", module.text(module[function].symbol.name)));
        }
    }
    error
}

/// The error for a web that two handles enter which have nothing in common.
fn conflict(
    module: &Module,
    analysis: &Analysis,
    web: &[InstructionId],
    handles: [Option<Value>; 2],
) -> Error {
    let origins = Origins::new(module, analysis);
    let name = |handle| match origins.of(module, handle) {
        Origin::Resource(position) => analysis.info.resources[position].to_string(),
        Origin::Other(created) => match module.dx_call_of(created) {
            Some(call) if call.op == DxOp::CreateHandleFromHeap => "a view in the heap".into(),
            _ => "a resource from outside the function".into(),
        },
    };
    let names = Vec::from_iter(handles.into_iter().flatten().map(name)).join(" and ");
    // A phi is nowhere in the source, but the operation that uses it is.
    let members = FastSet::from_iter(web.iter().copied().map(Value::Instruction));
    let function = module.parent_block(web[0]).and_then(|block| module.parent_function(block));
    let user = function.into_iter().flat_map(|function| module.body(function)).find(|&id| {
        module.call(id).is_some_and(|(_, passed)| passed.iter().any(|it| members.contains(it)))
    });
    let message = format!("the code chooses between different resources at run time: {names}");
    located(module, user.unwrap_or(web[0]), &message)
        .with_help("put them in one array and choose the index, or use each in its own branch")
}

/// The operands that a phi or a select chooses among.
fn options(module: &Module, choice: InstructionId) -> &[Value] {
    &module.operands(choice)[usize::from(module[choice].op == Op::Select)..]
}

fn webs(module: &Module, choices: &[InstructionId]) -> Vec<Vec<InstructionId>> {
    let mut unvisited = FastSet::from_iter(choices.iter().copied());
    let mut neighbours = FastMap::<InstructionId, Vec<InstructionId>>::default();
    for &choice in choices {
        let options = options(module, choice).iter().filter_map(|option| option.as_instruction());
        for option in options.filter(|option| unvisited.contains(option)) {
            neighbours.entry(choice).or_default().push(option);
            neighbours.entry(option).or_default().push(choice);
        }
    }
    let mut webs = Vec::new();
    for &first in choices {
        let (mut web, mut pending) = (Vec::new(), vec![first]);
        while let Some(choice) = pending.pop() {
            if unvisited.remove(&choice) {
                web.push(choice);
                pending.extend(neighbours.remove(&choice).unwrap_or_default());
            }
        }
        webs.extend((!web.is_empty()).then_some(web));
    }
    webs
}

impl Recipe {
    fn of(module: &Module, handle: Value) -> Option<Self> {
        // At most an annotation, a creation, a load and an address.
        const MOST_STEPS: usize = 4;
        // A call's operands start with its callee and its opcode.
        let position = |op: DxOp, operand| Some(2 + op.definition().position(operand)?);
        let (mut steps, mut value) = (Vec::new(), handle);
        while steps.len() < MOST_STEPS {
            let instruction = value.as_instruction()?;
            let op = module.dx_call(instruction).map(|call| call.op);
            let (link, is_last) = match (op, module[instruction].op, module.operands(instruction)) {
                (Some(op @ DxOp::AnnotateHandle), ..) => (position(op, Operand::Handle)?, false),
                (Some(op @ DxOp::CreateHandleForLib), ..) => {
                    (position(op, Operand::Resource)?, false)
                }
                (
                    Some(
                        op @ (DxOp::CreateHandle
                        | DxOp::CreateHandleFromBinding
                        | DxOp::CreateHandleFromHeap),
                    ),
                    ..,
                ) => (position(op, Operand::Index)?, true),
                (_, Op::Load(_), [pointer]) => (0, pointer.as_instruction().is_none()),
                (_, Op::GetElementPtr { .. }, [Value::Global(_), _, _]) => (2, true),
                _ => return None,
            };
            let non_uniform = op.and_then(|op| position(op, Operand::IsNonUniform));
            steps.push(Step { instruction, link, non_uniform });
            value = *module.operands(instruction).get(link)?;
            if is_last {
                return Some(Self { steps, index: value });
            }
        }
        None
    }

    fn is_non_uniform(&self, module: &Module) -> bool {
        self.steps.iter().any(|step| match (module[step.instruction].op, step.non_uniform) {
            (Op::GetElementPtr { .. }, _) => !module.notes(step.instruction).attachments.is_empty(),
            (_, Some(at)) => {
                let flag = module.operands(step.instruction).get(at);
                flag.is_some_and(|&flag| module.integer(flag) != Some(0))
            }
            _ => false,
        })
    }

    /// Whether the two differ at most in their index.
    fn is_like(&self, module: &Module, other: &Self) -> bool {
        let is_same_step = |(one, other): (&Step, &Step)| {
            let (first, second) =
                (module.operands(one.instruction), module.operands(other.instruction));
            let is_free = |at| at == one.link || Some(at) == one.non_uniform;
            first.len() == second.len()
                && (0..first.len()).all(|at| is_free(at) || first[at] == second[at])
        };
        let is_number =
            |index| module.type_of(index).and_then(|ty| module.integer_width(ty)).is_some();
        self.steps.len() == other.steps.len()
            && self.steps.iter().zip(&other.steps).all(is_same_step)
            && module.type_of(self.index) == module.type_of(other.index)
            && (self.index == other.index || is_number(self.index))
    }

    fn make(
        &self,
        module: &mut Module,
        before: InstructionId,
        index: Value,
        varies: bool,
    ) -> Value {
        self.steps.iter().rev().fold(index, |linked, step| {
            let mut operands = module.operands(step.instruction).to_vec();
            operands[step.link] = linked;
            if let Some(flag) =
                step.non_uniform.and_then(|at| operands.get_mut(at)).filter(|_| varies)
            {
                *flag = module.intern_integer(1, 1);
            }
            let (op, ty) = (module[step.instruction].op, module[step.instruction].ty);
            let copy = module.emit(Position::Before(before), op, ty, operands);
            module.notes_mut(copy).attachments = module.notes(step.instruction).attachments;
            if varies && matches!(op, Op::GetElementPtr { .. }) {
                module.attach_flag(copy, "dx.nonuniform");
            }
            Value::Instruction(copy)
        })
    }
}

fn choose_indices(module: &mut Module, analysis: &Analysis, web: &[InstructionId]) -> Result<()> {
    let members = FastSet::from_iter(web.iter().copied().map(Value::Instruction));
    let mut indices = FastMap::default();
    let (mut model, mut is_marked) = (None::<Recipe>, false);
    for &choice in web {
        let enters = |option: &&Value| !members.contains(option) && !module.is_undef(**option);
        for &handle in options(module, choice).iter().filter(enters) {
            if let Some(unset) = handle.as_instruction().and_then(|id| refusal(module, id)) {
                return Err(unset);
            }
            let recipe = Recipe::of(module, handle)
                .filter(|recipe| model.as_ref().is_none_or(|model| model.is_like(module, recipe)))
                .ok_or_else(|| {
                    let first =
                        model.as_ref().map(|it| Value::Instruction(it.steps[0].instruction));
                    conflict(module, analysis, web, [first, Some(handle)])
                })?;
            indices.insert(handle, recipe.index);
            is_marked |= recipe.is_non_uniform(module);
            model.get_or_insert(recipe);
        }
    }
    let Some((model, index_type)) =
        model.and_then(|model| module.type_of(model.index).map(|ty| (model, ty)))
    else {
        web.iter().for_each(|&choice| module.replace(choice, Value::Instruction(choice)));
        return Ok(());
    };
    // Lanes may choose differently, so an index that varies is not uniform.
    let varies = indices.values().any(|&index| index != model.index);
    let is_fixed = !varies && model.index.as_instruction().is_none();
    let mut chosen = Vec::new();
    for &choice in web.iter().filter(|_| !is_fixed) {
        let index = module.emit(Position::Before(choice), module[choice].op, index_type, []);
        indices.insert(Value::Instruction(choice), Value::Instruction(index));
        chosen.push((choice, index));
    }
    for (choice, index) in chosen {
        // On a path that sets no handle, any index within the range serves.
        let zero = module.intern_constant(index_type, crate::ir::ConstantKind::Null);
        let unset = if model.index.as_constant().is_some() { model.index } else { zero };
        let mut operands = module.operands(choice).to_vec();
        for option in &mut operands[usize::from(module[choice].op == Op::Select)..] {
            *option = indices.get(option).copied().unwrap_or(unset);
        }
        module[index].operands = module.add_list(operands);
    }
    for &choice in web {
        let block = module.parent_block(choice).into_iter();
        let mut code = block.flat_map(|block| module.instructions_of(block));
        let before = match module[choice].op {
            Op::Select => Some(choice),
            _ => code.find(|&id| !matches!(module[id].op, Op::Phi { .. })),
        };
        drop(code);
        let index = indices.get(&Value::Instruction(choice)).copied().unwrap_or(model.index);
        let handle = model.make(module, before.unwrap_or(choice), index, varies || is_marked);
        module.replace(choice, handle);
    }
    Ok(())
}
