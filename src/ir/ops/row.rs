//! How a row of the table becomes a [`Definition`].

use super::{Counters, Definition, DxOp, Effects, Operand, Overloads, Parameter, Slot, Traits};
use crate::info::{ShaderFlags, ShaderModel, StageMask, stages};
use crate::support::code::Coded;

/// Declares `DxOp`, with each variant's name and definition.
macro_rules! operations {
    (@set $type:ident $($flag:ident)*) => { $type::empty()$(.union($type::$flag))* };
    (@argument stages $($stage:ident)+) => { operations!(@set StageMask $($stage)+) };
    (@argument traits $($trait:ident)+) => { operations!(@set Traits $($trait)+) };
    (@argument flags $($flag:ident)+) => { operations!(@set ShaderFlags $($flag)+) };
    (@argument counts $($counter:ident)+) => { operations!(@set Counters $($counter)+) };
    (@argument since $minor:literal) => { $minor };
    (@is_constant) => { false };
    (@is_constant const) => { true };
    ($(
        $($op:ident = $code:literal),+ =>
        $class:ident[$($overload:ident)*]($($name:ident: $slot:ident $($constant:ident)?),*)
        -> $result:ident, $effects:ident $(, $option:ident($($($argument:tt)+)?))*;
    )+) => {
        coded_enum! {
            /// An operation of DXIL: the first argument of a `dx.op.*` call. Those with the top bit
            /// set are experimental.
            ///
            #[doc = include_str!("../../../docs/builder-operations.md")]
            #[repr(u32)]
            #[allow(non_camel_case_types, reason = "the names are those of the DXIL specification")]
            pub enum DxOp {
                $($($op = $code,)+)+
            }
        }

        impl DxOp {
            /// Every operation, in the order of the opcodes.
            pub const ALL: &[Self] = &[$($(Self::$op,)+)+];

            #[cold]
            pub(super) const fn row(self) -> &'static Definition {
                match self {
                    $($(Self::$op)|+ => {
                        static ROW: Definition = Definition::new(
                            stringify!($class),
                            operations!(@set Overloads $($overload)*),
                            &[$(Parameter::new(
                                stringify!($name),
                                Slot::$slot,
                                operations!(@is_constant $($constant)?),
                            )),*],
                            concat!($(",", stringify!($name)),*),
                            Slot::$result,
                            Effects::$effects,
                        )$(.$option($(operations!(@argument $option $($argument)+))?))*;
                        &ROW
                    })+
                }
            }
        }
    };
}

/// Each operation and its row, by opcode, but for the experimental ones. Every pass asks about
/// every call, and a `match` would be a jump that is hard to predict.
static BY_OPCODE: [Option<(DxOp, &Definition)>; 384] = {
    let (mut rows, mut at) = ([None; 384], 0);
    while at < DxOp::ALL.len() {
        let op = DxOp::ALL[at];
        if (op as usize) < rows.len() {
            rows[op as usize] = Some((op, op.row()));
        }
        at += 1;
    }
    rows
};

impl DxOp {
    #[inline]
    pub(crate) fn definition(self) -> &'static Definition {
        BY_OPCODE.get(self as usize).and_then(|row| *row).map_or_else(|| self.row(), |row| row.1)
    }

    #[inline]
    pub(crate) fn with_opcode(opcode: u64) -> Option<Self> {
        match BY_OPCODE.get(usize::try_from(opcode).ok()?) {
            Some(row) => row.map(|row| row.0),
            None => Self::with_code(opcode.try_into().ok()?),
        }
    }
}

/// The sets of stages that many rows name.
impl StageMask {
    /// Those whose threads form quads.
    pub(super) const QUADS: Self = stages![LIBRARY PIXEL COMPUTE MESH AMPLIFICATION NODE];
    /// Those that run for a ray's hit.
    pub(super) const HITS: Self = stages![LIBRARY INTERSECTION ANY_HIT CLOSEST_HIT];
    /// Those that run for a ray.
    pub(super) const RAYS: Self = Self::HITS.union(Self::MISS);
    /// Those that can trace a ray.
    pub(super) const TRACING: Self = stages![LIBRARY RAY_GENERATION CLOSEST_HIT MISS];
}

impl Parameter {
    pub(super) const fn new(name: &'static str, ty: Slot, is_constant: bool) -> Self {
        Self { operand: Operand::named(name), ty, is_constant }
    }
}

impl Definition {
    /// An operation of every stage and shader model.
    pub(super) const fn new(
        class: &'static str,
        overloads: Overloads,
        parameters: &'static [Parameter],
        names: &'static str,
        result: Slot,
        effects: Effects,
    ) -> Self {
        Self {
            class,
            overloads,
            parameters,
            names,
            result,
            effects,
            model: ShaderModel::OLDEST,
            is_linked_to_any_model: false,
            stages: StageMask::all(),
            traits: Traits::empty(),
            flags: ShaderFlags::empty(),
            counters: Counters::empty(),
        }
    }

    /// It came with shader model 6.`minor`.
    pub(super) const fn since(self, minor: u32) -> Self {
        Self { model: ShaderModel::new(6, minor), ..self }
    }

    pub(super) const fn linked_to_any_model(self) -> Self {
        Self { is_linked_to_any_model: true, ..self }
    }

    pub(super) const fn stages(self, stages: StageMask) -> Self {
        Self { stages, ..self }
    }

    pub(super) const fn traits(self, traits: Traits) -> Self {
        let is_wave = traits.contains(Traits::WAVE);
        let flags = if is_wave { ShaderFlags::WAVE_OPS } else { ShaderFlags::empty() };
        Self { traits, ..self }.flags(flags)
    }

    pub(super) const fn counts(self, counters: Counters) -> Self {
        Self { counters, ..self }
    }

    pub(super) const fn flags(self, flags: ShaderFlags) -> Self {
        Self { flags: self.flags.union(flags), ..self }
    }
}
