//! Tells a debugger the names that `OpName` gives functions, parameters and variables. It writes no
//! code.

use super::{Operand, Translator};
use crate::Span;
use crate::builder::high::Expr;
use crate::frontend::spirv::instruction::Id;
use crate::frontend::spirv::module::Function;
use crate::frontend::vulkan::pointers::Pointer;

impl Translator<'_, '_> {
    /// The name and the value of what an ID stands for, if the source named it and it is data.
    fn named(&self, id: Id) -> Option<(&str, Expr)> {
        if !self.f.has_debug_info() {
            return None;
        }
        // glslang and DXC pass arguments in variables of their own.
        let is_own = |name: &&str| *name != "param" && !name.starts_with("param.var.");
        let name = self.cx.module.name(id).filter(is_own)?;
        match self.operands.get(&id)? {
            Operand::Value(value) => Some((name, *value)),
            Operand::Pointer(Pointer::Memory(place, _)) => Some((name, (*place).into())),
            Operand::Pointer(_) => None,
        }
    }

    /// Starts the locations of a call whose parameters have their arguments.
    pub(super) fn begin_described_call(&self, id: Id, function: &Function, is_entry: bool) {
        if !self.f.has_debug_info() {
            return;
        }
        // glslang adds the parameters' types after a parenthesis.
        let name = self.cx.module.name(id).and_then(|name| name.split('(').next());
        let name = name.map_or_else(|| format!("function{id}"), Into::into);
        let instructions = function.blocks[0].instructions.clone();
        let mut spans = instructions.map(|index| self.cx.module.instruction(index).span);
        let declaration = self
            .cx
            .module
            .instruction(function.start)
            .span
            .or(spans.find(|it| !it.is_none()).unwrap_or_default());
        if !is_entry {
            self.f.with_low(|f| f.enter_frame());
        }
        self.f.set_source_name(&name, declaration);
        for (&parameter, position) in function.parameters.iter().zip(0..) {
            if let Some((name, value)) = self.named(parameter) {
                self.f.name_parameter(position, name, declaration, value);
            }
        }
    }

    pub(super) fn end_described_call(&self) {
        if self.f.has_debug_info() {
            self.f.with_low(|f| f.leave_frame());
        }
    }

    pub(super) fn describe_variable(&self, id: Id, declaration: Span) {
        if let Some((name, value)) = self.named(id) {
            self.f.name_variable(name, declaration, value);
        }
    }

    pub(super) fn describe_global(&self, id: Id, declaration: Span) {
        if let Some((name, value)) = self.named(id) {
            self.f.name_global(name, declaration, value);
        }
    }
}
