//! What must be known about an entry before its code is written: the shader model that it needs,
//! its size once every call is inlined, and which variables it never writes.

use naga::valid::{self, FunctionInfo};
use naga::{
    Binding, BuiltIn, Expression, Function, GlobalVariable, Handle, Interpolation, Module,
    ShaderStage, Span, Statement, TypeInner,
};

use super::locate;
use super::signature;
use super::types::Types;
use crate::frontend::vulkan::model::Needs;
use crate::{Error, ErrorKind, Result};

/// The most expressions and statements that an entry may have with every call inlined.
const MAX_INLINED_SIZE: u64 = 1 << 21;

/// A larger value counts as several expressions.
const SCALARS_IN_AN_EXPRESSION: u32 = 4;

pub(super) struct Summary {
    pub(super) needs: Needs,
    written_globals: Vec<bool>,
    /// For each function, and then for the entry.
    functions: Vec<FunctionFacts>,
}

#[derive(Clone, Default)]
pub(super) struct FunctionFacts {
    /// For each local variable, whether it is stored to or passed to a function.
    pub(super) written_locals: Vec<bool>,
    pub(super) has_calls: bool,
}

/// A function's own size, and a callee for each of its calls.
#[derive(Clone, Default)]
struct Outline {
    size: u64,
    callees: Vec<Handle<Function>>,
}

impl Summary {
    pub(super) fn of(
        module: &Module,
        info: &valid::ModuleInfo,
        index: usize,
        types: &Types,
    ) -> Result<Self> {
        let (entry, entry_info) = (&module.entry_points[index], info.get_entry_point(index));
        let count = module.functions.len();
        let mut summary = Self {
            needs: Needs::NONE,
            written_globals: vec![false; module.global_variables.len()],
            functions: vec![FunctionFacts::default(); count + 1],
        };
        summary.interface(module, entry, entry_info, types);

        // A function follows its callees in naga's arena. Going backwards, the number of times
        // that it is inlined is final when it is visited.
        let mut copies = vec![0_u64; count];
        let mut size = 0_u64;
        let mut inline = |outline: Outline, times: u64, copies: &mut [u64]| {
            size = size.saturating_add(outline.size.saturating_mul(times));
            for callee in outline.callees {
                copies[callee.index()] = copies[callee.index()].saturating_add(times);
            }
        };
        inline(summary.function(module, types, &entry.function, entry_info, count), 1, &mut copies);
        for (handle, function) in module.functions.iter().rev() {
            if let times @ 1.. = copies[handle.index()] {
                let outline =
                    summary.function(module, types, function, &info[handle], handle.index());
                inline(outline, times, &mut copies);
            }
        }
        if size > MAX_INLINED_SIZE {
            let message = format!(
                "{:?} has more than {MAX_INLINED_SIZE} expressions and statements once its calls \
                 are inlined",
                entry.name
            );
            let help = "a DXIL shader is one function: call large functions from fewer places";
            return Err(Error::new(ErrorKind::LimitExceeded, message).with_help(help));
        }
        Ok(summary)
    }

    pub(super) fn is_global_written(&self, global: Handle<GlobalVariable>) -> bool {
        self.written_globals[global.index()]
    }

    /// `function` is `None` for the entry.
    pub(super) fn function_facts(&self, function: Option<Handle<Function>>) -> &FunctionFacts {
        &self.functions[function.map_or(self.functions.len() - 1, Handle::index)]
    }

    fn require(&mut self, minor: u32, feature: &'static str, span: Span) {
        self.needs.require(minor, feature, locate(span));
    }

    fn require_16_bit_types(&mut self, span: Span) {
        self.needs.require_16_bit_types(locate(span));
    }

    fn interface(
        &mut self,
        module: &Module,
        entry: &naga::EntryPoint,
        info: &FunctionInfo,
        types: &Types,
    ) {
        if matches!(entry.stage, ShaderStage::Task | ShaderStage::Mesh) {
            self.require(5, "a task or mesh shader", Span::UNDEFINED);
        }
        for input in signature::entry_inputs(module, entry) {
            let (minor, feature) = match input.binding {
                Binding::BuiltIn(BuiltIn::ViewIndex) => (1, "the view index"),
                Binding::BuiltIn(BuiltIn::Barycentric { .. }) => (1, "a barycentric input"),
                Binding::BuiltIn(BuiltIn::BaseVertex) => (8, "the base vertex"),
                Binding::BuiltIn(BuiltIn::BaseInstance) => (8, "the base instance"),
                Binding::Location { interpolation: Some(Interpolation::PerVertex), .. } => {
                    (1, "a per-vertex input")
                }
                _ => continue,
            };
            self.require(minor, feature, Span::UNDEFINED);
        }
        let mesh_output = entry.mesh_info.as_ref().map(|mesh| mesh.output_variable);
        let globals = module.global_variables.iter().filter(|&(handle, _)| {
            !info[handle].is_empty() || [mesh_output, entry.task_payload].contains(&Some(handle))
        });
        let functions = std::iter::once(&entry.function);
        let arguments = functions.flat_map(|function| &function.arguments);
        let used = (globals.map(|(_, global)| global.ty))
            .chain(arguments.map(|argument| argument.ty))
            .chain(entry.function.result.iter().map(|result| result.ty));
        for ty in used {
            let ty = match module.types[ty].inner {
                TypeInner::BindingArray { base, .. } => base,
                _ => ty,
            };
            if types.has_16_bit_scalars(ty) {
                self.require_16_bit_types(module.types.get_span(ty));
            }
        }
    }

    /// `slot` is the function's place in `functions`.
    fn function(
        &mut self,
        module: &Module,
        types: &Types,
        function: &Function,
        info: &FunctionInfo,
        slot: usize,
    ) -> Outline {
        let type_of =
            |expression: Handle<Expression>| info[expression].ty.inner_with(&module.types);
        for (handle, _) in function.expressions.iter() {
            let is_inside = info[handle].ty.handle().is_some_and(|ty| types.has_16_bit_scalars(ty));
            if is_inside || type_of(handle).scalar().is_some_and(|scalar| scalar.width == 2) {
                self.require_16_bit_types(function.expressions.get_span(handle));
            }
        }
        for (handle, local) in function.local_variables.iter() {
            if types.has_16_bit_scalars(local.ty) {
                self.require_16_bit_types(function.local_variables.get_span(handle));
            }
            if matches!(module.types[local.ty].inner, TypeInner::RayQuery { .. }) {
                self.require(5, "a ray query", function.local_variables.get_span(handle));
            }
        }
        self.functions[slot].written_locals = vec![false; function.local_variables.len()];
        let size = function.expressions.len() + function.local_variables.len() + 1;
        let mut outline = Outline { size: size as u64, callees: Vec::new() };
        for (handle, expression) in function.expressions.iter() {
            // These are written scalar by scalar.
            if let Expression::Load { .. }
            | Expression::Compose { .. }
            | Expression::CallResult(_) = expression
            {
                let scalars = info[handle].ty.handle().map_or(0, |ty| types.scalar_count(ty));
                outline.size += u64::from(scalars / SCALARS_IN_AN_EXPRESSION);
            }
        }
        let mut blocks = vec![&function.body];
        while let Some(block) = blocks.pop() {
            outline.size += block.len() as u64;
            for (statement, &span) in block.span_iter() {
                match *statement {
                    Statement::Block(ref inner) => blocks.push(inner),
                    Statement::If { ref accept, ref reject, .. } => {
                        blocks.extend([accept, reject]);
                    }
                    Statement::Loop { ref body, ref continuing, .. } => {
                        blocks.extend([body, continuing]);
                    }
                    Statement::Switch { ref cases, .. } => {
                        outline.size += cases.len() as u64;
                        blocks.extend(cases.iter().map(|case| &case.body));
                    }
                    Statement::Store { pointer, .. } => self.mark_written(function, slot, pointer),
                    Statement::Call { function: callee, ref arguments, .. } => {
                        outline.callees.push(callee);
                        self.functions[slot].has_calls = true;
                        for &argument in arguments {
                            self.mark_written(function, slot, argument);
                        }
                    }
                    Statement::Atomic { value, .. } | Statement::ImageAtomic { value, .. }
                        if type_of(value).scalar_width() == Some(8) =>
                    {
                        self.require(6, "a 64-bit atomic", span);
                    }
                    _ => {}
                }
            }
        }
        // Loads and stores of atomics are atomic operations too.
        for (handle, _) in function.expressions.iter() {
            if let TypeInner::Pointer { base, .. } = *type_of(handle)
                && matches!(module.types[base].inner, TypeInner::Atomic(of) if of.width == 8)
            {
                self.require(6, "a 64-bit atomic", function.expressions.get_span(handle));
            }
        }
        outline
    }

    /// Marks the variable that `pointer` leads into, if it is a pointer into one.
    fn mark_written(&mut self, function: &Function, slot: usize, mut pointer: Handle<Expression>) {
        loop {
            match function.expressions[pointer] {
                Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
                    pointer = base;
                }
                Expression::LocalVariable(local) => {
                    return self.functions[slot].written_locals[local.index()] = true;
                }
                Expression::GlobalVariable(global) => {
                    return self.written_globals[global.index()] = true;
                }
                _ => return,
            }
        }
    }
}
