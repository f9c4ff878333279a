//! Calls of `dx.op.*` functions: whether the opcode, the function and the stage agree with the
//! table, and which family of rules has more to say.

use super::call::Call;
use super::dimensions::Dimensions;
use super::handles::Handles;
use super::matrices::Matrices;
use super::scope::{Caller, Scope};
use super::signatures::Signatures;
use super::{barriers, buffers, rays, textures};
use crate::Result;
use crate::info::{DxilVersion, NodeLaunch, ShaderFlags, ShaderStage, stages};
use crate::ir::ops::{DxOp, Operand, Overloads, Traits};
use crate::ir::{ConstantKind, DxCall, FastMap, FunctionId, InstructionId, Type};
use crate::support::code::Coded;
use crate::support::terminal::Escaped;
use crate::validate::Rule;

pub(super) struct Operations<'a> {
    scope: &'a Scope<'a>,
    /// For each function, whether it is declared as that of an operation.
    is_operation: Vec<bool>,
    fits: FastMap<(FunctionId, DxOp), Fit>,
    handles: Handles<'a>,
    counters: buffers::Counters,
    dimensions: Dimensions,
    matrices: Matrices,
    pub(super) signatures: Signatures<'a>,
}

/// How a function's declaration suits an opcode that it is called with.
#[derive(Clone, Copy)]
struct Fit {
    has_name: bool,
    has_type: bool,
    has_overload: bool,
}

impl<'a> Operations<'a> {
    pub(super) fn new(scope: &'a Scope<'a>) -> Self {
        let module = scope.module;
        Self {
            scope,
            is_operation: module.functions.ids().map(|id| module.declares_dx_op(id)).collect(),
            fits: FastMap::with_capacity_and_hasher(2 * module.functions.len(), Default::default()),
            handles: Handles::new(scope),
            counters: buffers::Counters::default(),
            dimensions: Dimensions::default(),
            matrices: Matrices::new(module),
            signatures: Signatures::new(scope),
        }
    }

    /// Returns the call if it is one of an operation, through the right function.
    pub(super) fn check(
        &mut self,
        caller: Caller<'a>,
        id: InstructionId,
        callee: FunctionId,
    ) -> Result<Option<Call<'a>>> {
        if !self.is_operation[callee.index()] {
            return Ok(None);
        }
        let scope = self.scope;
        let Some(dx) = scope.module.dx_call(id) else {
            check_unknown_opcode(scope, id, callee);
            return Ok(None);
        };
        let call = Call { scope, caller, dx };
        if dx.op.is_experimental() && !scope.info.shader_model.is_preview() {
            let message = format!("{} belongs to a preview of a shader model", dx.op);
            call.fault(Rule::InstrExpDXILOpCodeRequiresExpSM, message);
            return Ok(None);
        }
        let fit = *self.fits.entry((callee, dx.op)).or_insert_with(|| Fit::of(scope, dx));
        if !fit.report(&call) {
            return Ok(None);
        }
        self.handles.check_creation(&call);
        if is_available(&call) {
            self.handles.check_arguments(&call);
            self.check_family(&call)?;
        }
        Ok(Some(call))
    }

    fn check_family(&mut self, call: &Call<'a>) -> Result<()> {
        use DxOp as O;
        let (op, handles) = (call.dx.op, &self.handles);
        if op.definition().flags.contains(ShaderFlags::USES_DERIVATIVES) {
            check_derivative(call);
        }
        match op {
            O::Asin => check_finite(call, Rule::InstrNoIndefiniteAsin),
            O::Acos => check_finite(call, Rule::InstrNoIndefiniteAcos),
            O::Log => check_finite(call, Rule::InstrNoIndefiniteLog),
            O::DerivCoarseX | O::DerivCoarseY | O::DerivFineX | O::DerivFineY => {
                check_finite(call, Rule::InstrNoIndefiniteDsxy);
            }
            O::IsNaN | O::IsInf | O::IsFinite | O::IsNormal => check_special_float(call),
            O::CreateHandle | O::CreateHandleForLib => check_handle_style(call),
            // DXC's validator crashes on any other value.
            O::CreateHandleFromHeap => {
                call.constant(Operand::IsSamplerHeap);
            }
            O::ThreadId | O::GroupId | O::ThreadIdInGroup | O::FlattenedThreadIdInGroup => {
                check_launch(call);
            }

            O::Sample | O::SampleBias | O::SampleLevel | O::SampleGrad => {
                textures::sample(call, handles)
            }
            O::SampleCmp
            | O::SampleCmpBias
            | O::SampleCmpGrad
            | O::SampleCmpLevel
            | O::SampleCmpLevelZero => {
                textures::sample(call, handles);
            }
            O::TextureGather | O::TextureGatherCmp => textures::gather(call, handles),
            O::CalculateLOD => textures::level_of_detail(call, handles),
            O::TextureLoad => textures::load(call, handles),
            O::TextureStore => textures::store(call, handles),
            O::GetDimensions => self.dimensions.check(call, handles),

            O::BufferLoad | O::RawBufferLoad | O::RawBufferVectorLoad => {
                buffers::load(call, handles)
            }
            O::BufferStore | O::RawBufferStore | O::RawBufferVectorStore => {
                buffers::store(call, handles)
            }
            O::CBufferLoad | O::CBufferLoadLegacy => buffers::load_constants(call, handles),
            O::AtomicBinOp | O::AtomicCompareExchange => buffers::atomic(call, handles),
            O::BufferUpdateCounter => self.counters.update(call, handles),
            O::CheckAccessFullyMapped => buffers::status(call),

            _ if op.is(Traits::BARRIER) => barriers::check(call),
            _ if Signatures::handles(op) => self.signatures.check(call)?,
            _ if Matrices::handles(op) => self.matrices.check(call),
            _ => rays::check(call, handles),
        }
        Ok(())
    }
}

impl Fit {
    fn of(scope: &Scope<'_>, call: DxCall<'_>) -> Self {
        let (module, overloads) = (scope.module, call.op.definition().overloads);
        let name = module.function_name(call.callee);
        if overloads.contains(Overloads::UNCHECKED) {
            let has_type = module.has_dx_op_type(call.callee, call.op, None, scope.info.flags);
            let has_name = name.starts_with(module.dx_op_name(call.op, None).as_bytes());
            return Self { has_name, has_type, has_overload: true };
        }
        let overload = call.overload();
        let has_overload =
            overload.map_or(overloads.is_empty(), |ty| module.is_overload_of(call.op, ty));
        // Linking renames structs, so DXC itself corrects the name of a function that has one's.
        let is_renamed =
            has_overload && overloads.intersects(Overloads::STRUCT_POINTER | Overloads::OBJECT);
        Self {
            has_name: is_renamed || module.has_dx_op_name(call.callee, call.op, overload),
            has_type: module.has_dx_op_type(call.callee, call.op, overload, scope.info.flags),
            has_overload,
        }
    }

    /// Whether the operands are of the types that the table gives.
    #[inline]
    fn report(self, call: &Call<'_>) -> bool {
        if !(self.has_name && self.has_type && self.has_overload) {
            self.report_faults(call);
        }
        self.has_type && self.has_overload
    }

    #[cold]
    fn report_faults(self, call: &Call<'_>) {
        let (module, op) = (call.scope.module, call.dx.op);
        let name = module.text(module[call.dx.callee].symbol.name);
        let name = Escaped(&name);
        if !(self.has_name && self.has_type) {
            let class = module.dx_op_name(op, None);
            call.fault(
                Rule::InstrIllegalDXILOpFunction,
                format_args!("@{name} is not declared as {class}, the function of {op}"),
            );
        }
        if !self.has_overload {
            let overloads = op.definition().overloads;
            call.fault(
                Rule::InstrOload,
                format_args!("@{name} is no overload of {op}, which has {overloads}"),
            );
        } else if !self.has_type {
            let rule = if self.has_name { Rule::InstrOload } else { Rule::InstrCallOload };
            call.fault(rule, format_args!("@{name} lacks the parameters or the result of {op}"));
        }
    }
}

#[cold]
fn check_unknown_opcode(scope: &Scope<'_>, id: InstructionId, callee: FunctionId) {
    let module = scope.module;
    let Some(opcode) = module.operands(id).get(1).and_then(|&opcode| module.integer(opcode)) else {
        return scope.fault(Rule::InstrOpConst, id, "the opcode is not a constant");
    };
    // The gaps in the table are reserved. DXC takes them for operations of a class `reserved`.
    let mut codes = DxOp::ALL.iter().map(|op| u64::from(op.to_code()));
    let is_reserved = codes.any(|code| code > opcode && code >> 16 == opcode >> 16);
    if !is_reserved {
        scope.fault(
            Rule::InstrIllegalDXILOpCode,
            id,
            format_args!("no operation has the opcode {opcode}"),
        );
    } else if module.function_name(callee) != b"dx.op.reserved" {
        scope.fault(
            Rule::InstrIllegalDXILOpFunction,
            id,
            format_args!("the opcode {opcode} is reserved"),
        );
    }
}

fn is_available(call: &Call<'_>) -> bool {
    let (op, stage) = (call.dx.op, call.caller.stage);
    let (definition, model) = (op.definition(), call.scope.info.shader_model);
    if model < definition.model {
        let first = definition.model;
        call.fault(
            Rule::SmOpcode,
            format_args!("{op} needs shader model {first}, and this is {model}"),
        );
    } else if !stage.is_in(definition.stages) {
        call.fault(Rule::SmOpcode, format_args!("{op} is not available to the stage {stage}"));
    } else {
        return true;
    }
    false
}

fn check_derivative(call: &Call<'_>) {
    let profile = call.scope.info.profile;
    if profile.is_in(stages![COMPUTE MESH AMPLIFICATION]) && !call.scope.has_model(6) {
        let message = format!("derivatives in {profile} shaders need shader model 6.6");
        call.fault(Rule::SmOpcodeInInvalidFunction, message);
    }
}

fn check_finite(call: &Call<'_>, rule: Rule) {
    let module = call.scope.module;
    let Some(constant) = call.dx.operand(Operand::Value).and_then(|value| value.as_constant())
    else {
        return;
    };
    let is_infinite = matches!(
        (module[module[constant].ty], module[constant].kind),
        (Type::Half, ConstantKind::Float(0x7C00 | 0xFC00))
            | (Type::Float, ConstantKind::Float(0x7F80_0000 | 0xFF80_0000))
    );
    call.fault_if(is_infinite, rule, format_args!("the operand of {} is an infinity", call.dx.op));
}

fn check_special_float(call: &Call<'_>) {
    let module = call.scope.module;
    let is_half = call.dx.overload().is_some_and(|ty| module[module.scalar_type(ty)] == Type::Half);
    call.fault_if(
        is_half && !call.scope.has_model(9),
        Rule::SmIsSpecialFloat,
        format_args!("{} on half needs shader model 6.9", call.dx.op),
    );
}

fn check_handle_style(call: &Call<'_>) {
    let info = call.scope.info;
    let problem = match call.dx.op {
        DxOp::CreateHandleForLib if !info.is_library() => {
            "CreateHandleForLib is only for libraries"
        }
        DxOp::CreateHandle if info.is_library() => {
            "a library needs CreateHandleForLib, not CreateHandle"
        }
        DxOp::CreateHandle if info.dxil_version >= DxilVersion::new(1, 6) => {
            "from shader model 6.6, CreateHandleFromBinding replaces CreateHandle"
        }
        _ => return,
    };
    call.fault(Rule::SmOpcodeInInvalidFunction, problem);
}

/// Only a broadcasting node has a grid of groups, and a thread node has no group at all.
fn check_launch(call: &Call<'_>) {
    let node = call.caller.entry.and_then(|entry| entry.node.as_ref());
    let Some(node) = node.filter(|_| call.caller.stage == ShaderStage::Node) else { return };
    let (op, launch) = (call.dx.op, node.launch);
    let is_defined = match op {
        DxOp::ThreadId | DxOp::GroupId => launch == NodeLaunch::Broadcasting,
        _ => launch != NodeLaunch::Thread,
    };
    call.fault_if(
        !is_defined,
        Rule::InstrSVConflictingLaunchMode,
        format_args!("a node of launch type {launch} has no {op}"),
    );
}
