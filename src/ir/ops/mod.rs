//! The one table of the operations that DXIL calls through its `dx.op.*` functions.
//!
//! A call's first argument is its opcode, a [`DxOp`]. The opcode's [`Definition`] says how the
//! function is declared, what its operands are, and where it may run. The builder, the analysis,
//! the validator, the passes and the printer all read it. Types are written here as [`Slot`]s,
//! which `ir::dx_op` turns into a module's types.

#[macro_use]
mod row;
mod operand;
mod slot;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use operand::Operand;
pub(crate) use slot::{Overloads, Slot};
pub use table::DxOp;

use crate::info::{ShaderFlags, ShaderModel, StageMask};

/// What all the functions of operations have at the start of their names.
pub(crate) const FUNCTION_PREFIX: &str = "dx.op.";

/// One row of the table.
#[derive(Debug)]
pub(crate) struct Definition {
    /// The function's name between `dx.op.` and the overload. Operations can share a class.
    pub(crate) class: &'static str,
    /// Empty if the function's name has no overload.
    pub(crate) overloads: Overloads,
    /// Those after the opcode.
    pub(crate) parameters: &'static [Parameter],
    /// Each parameter's, after a comma. One string spares the loader a thousand pointers.
    names: &'static str,
    pub(crate) result: Slot,
    pub(crate) effects: Effects,
    /// The first shader model that has it.
    pub(crate) model: ShaderModel,
    /// Whether the linker rewrites it for older shader models, so that it asks nothing of those
    /// who link a library.
    pub(crate) is_linked_to_any_model: bool,
    /// With `LIBRARY` if a library's function that is no entry can have it.
    pub(crate) stages: StageMask,
    pub(crate) traits: Traits,
    /// The shader flags that every call sets. Others depend on the operands.
    pub(crate) flags: ShaderFlags,
    pub(crate) counters: Counters,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    /// What code asks for it by, if any does.
    pub(crate) operand: Option<Operand>,
    pub(crate) ty: Slot,
    pub(crate) is_constant: bool,
}

/// What an operation does besides giving its result. It sets the attributes of its declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effects {
    /// Nothing: `readnone`.
    Pure,
    /// It reads memory: `readonly`.
    Reads,
    /// Anything.
    Any,
    /// Threads meet at it: `noduplicate`.
    Synchronizes,
    /// It ends the shader: `noreturn`.
    Exits,
    /// It reads and writes only through its arguments: `argmemonly`.
    ArgumentMemory,
}

bitflags::bitflags! {
    /// Kinds of operation that rules and passes treat alike.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Traits: u8 {
        /// It works across the lanes of a wave. Those of a quad count.
        const WAVE = 1 << 0;
        const QUAD = 1 << 1;
        /// It takes a derivative, even an implicit one, from the lanes of its quad.
        const DERIVATIVE = 1 << 2;
        const BARRIER = 1 << 3;
        /// It writes sampler feedback.
        const FEEDBACK = 1 << 4;
    }

    /// The instruction counts of a shader's reflection that a call adds to.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Counters: u16 {
        const ATOMIC = 1 << 0;
        const BARRIER = 1 << 1;
        const FLOATS = 1 << 2;
        const INTS = 1 << 3;
        const UINTS = 1 << 4;
        const GS_CUT = 1 << 5;
        const GS_EMIT = 1 << 6;
        const SIG_LD = 1 << 7;
        const SIG_ST = 1 << 8;
        const TEX_BIAS = 1 << 9;
        const TEX_CMP = 1 << 10;
        const TEX_GRAD = 1 << 11;
        const TEX_LOAD = 1 << 12;
        const TEX_NORM = 1 << 13;
        const TEX_STORE = 1 << 14;
    }
}

impl Definition {
    /// As listings show it, such as `a,b`.
    pub(crate) fn parameter_list(&self) -> &'static str {
        self.names.trim_start_matches(',')
    }

    pub(crate) fn parameter_names(&self) -> impl Iterator<Item = &'static str> {
        self.names.split(',').skip(1)
    }

    pub(crate) fn parameter_name(&self, position: usize) -> &'static str {
        self.parameter_names().nth(position).unwrap_or("operand")
    }

    /// Where an operand is among the parameters, or the first of a run such as the coordinates.
    #[inline]
    pub(crate) fn position(&self, operand: Operand) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.operand == Some(operand))
    }
}

impl DxOp {
    /// Whether it has any of these traits.
    #[inline]
    pub(crate) fn is(self, traits: Traits) -> bool {
        self.definition().traits.intersects(traits)
    }

    /// Whether it reads a pixel shader's input somewhere else than `loadInput` does.
    pub(crate) fn evaluates_attribute(self) -> bool {
        use DxOp::{AttributeAtVertex, EvalCentroid, EvalSampleIndex, EvalSnapped};
        matches!(self, EvalSnapped | EvalSampleIndex | EvalCentroid | AttributeAtVertex)
    }

    /// Whether it belongs to a preview, and so needs an unreleased shader model.
    pub(crate) fn is_experimental(self) -> bool {
        self as u32 >> 31 == 1
    }

    /// Whether a call must stay even if nothing uses its result.
    pub(crate) fn has_side_effects(self) -> bool {
        !matches!(self.definition().effects, Effects::Pure | Effects::Reads)
    }

    /// Whether it only exchanges values between the lanes of a wave or a quad.
    pub(crate) fn is_wave_operation(self) -> bool {
        self.is(Traits::WAVE)
    }

    /// Whether its result depends on which other lanes run it, so that a call must not move into
    /// or out of a branch, even a pure one.
    pub(crate) fn is_convergent(self) -> bool {
        self.is(Traits::WAVE | Traits::DERIVATIVE | Traits::BARRIER)
            && self != Self::WaveGetLaneCount
    }
}
