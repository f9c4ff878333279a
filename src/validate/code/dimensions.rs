//! `getDimensions`: code may read only those fields of its result that the resource has.

use super::call::Call;
use super::handles::{Handles, View};
use super::textures;
use crate::info::ResourceKind;
use crate::ir::ops::Operand;
use crate::ir::{FastSet, InstructionId, Op, Value};
use crate::validate::Rule;

/// The field that has a texture's levels or samples. Its sizes come first.
const LEVELS: u64 = 3;

/// The fields of a result that hold something.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Defined {
    sizes: u64,
    has_levels: bool,
}

/// The phis that results were followed through. Many results can flow into one long chain.
#[derive(Default)]
pub(super) struct Dimensions(FastSet<(InstructionId, Defined)>);

impl Dimensions {
    pub(super) fn check(&mut self, call: &Call<'_>, handles: &Handles<'_>) {
        use ResourceKind::{RawBuffer, StructuredBuffer, TextureBuffer, TypedBuffer};
        let (scope, view) = (call.scope, handles.view(call, Operand::Handle));
        let defined = match view.kind {
            Some(RawBuffer | StructuredBuffer | TextureBuffer | TypedBuffer) => {
                let message = "a buffer has no mip levels";
                call.fault_if(
                    call.gives(Operand::MipLevel),
                    Rule::InstrMipLevelForGetDimension,
                    message,
                );
                Defined { sizes: 1, has_levels: false }
            }
            _ => {
                let sizes = textures::size_count(call, view).map_or(LEVELS, |count| count as u64);
                Defined { sizes, has_levels: true }
            }
        };

        let mut pending = vec![call.dx.id];
        while let Some(result) = pending.pop() {
            for user in scope.users().instructions(Value::Instruction(result)) {
                match scope.module[user].op {
                    Op::Phi { .. } => {
                        pending.extend(self.0.insert((user, defined)).then_some(user))
                    }
                    Op::ExtractValue { indices } => {
                        for &field in &scope.module[indices] {
                            defined.check_field(call, view, user, field);
                        }
                    }
                    _ => {
                        let message = "the result of GetDimensions is used as a whole";
                        scope.fault(Rule::InstrDxilStructUser, user, message);
                    }
                }
            }
        }
    }
}

impl Defined {
    fn check_field(self, call: &Call<'_>, view: View, user: InstructionId, field: u64) {
        // DXC takes the field after the last for a status, as a load's result has.
        if field > LEVELS + 1 {
            let message = format!("dimensions have no field {field}");
            call.scope.fault(Rule::InstrDxilStructUserOutOfBound, user, message);
        } else if field >= self.sizes && !(field == LEVELS && self.has_levels) {
            let message = format!("field {field} of the dimensions of {view} is undefined");
            call.scope.fault(Rule::InstrUndefResultForGetDimension, user, message);
        }
    }
}
