//! Shader flags from code, signatures and resources. The validator computes them too and demands
//! the same, so its quirks are rules here.

use super::barrier::Barrier;
use super::handles::Handles;
use super::uavs;
use crate::ModuleInfo;
use crate::dxil::analysis::GROUP_SHARED;
use crate::info::{
    Behavior, DxilVersion, Entry, ResourceFlags, ResourceKind, SemanticKind, ShaderFlags as Flags,
    ShaderStage, SignatureElement, SignatureKind, Subobject, stages,
};
use crate::ir::ops::{DxOp, Operand};
use crate::ir::{
    BinaryOp, CastOp, ConstantKind, DxCall, InstructionId, Module, Op, Type, TypeId, Value,
};

/// Flags that are a compiler's options, and not a result of the code.
const OPTIONS: Flags = Flags::DISABLE_OPTIMIZATIONS
    .union(Flags::DISABLE_MATH_REFACTORING)
    .union(Flags::EARLY_DEPTH_STENCIL)
    .union(Flags::ALL_RESOURCES_BOUND)
    .union(Flags::LEVEL_9_COMPARISON_FILTERING)
    .union(Flags::NATIVE_LOW_PRECISION);

/// In the flags of a function, this stands for "uses a UAV" until the module's are made.
pub(super) const USES_UAV: Flags = Flags::RESOURCES_MAY_NOT_ALIAS;

const SMALL_UAV_COUNT: u64 = 8;

pub(super) fn of_module(of_code: Flags, info: &ModuleInfo) -> Flags {
    let validator = info.validator();
    let unknown = Flags::from_bits_retain(info.flags.bits() & !Flags::all().bits());
    let mut flags = (of_code - Flags::USES_DERIVATIVES - Flags::REQUIRES_GROUP)
        | (info.flags & OPTIONS)
        | unknown;
    let mut add = |flag, holds| flags |= flag_if(flag, holds);

    let is_mesh = info.profile.is_in(stages![MESH AMPLIFICATION]);
    add(Flags::DERIVATIVES_IN_MESH_SHADERS, is_mesh && of_code.contains(Flags::USES_DERIVATIVES));
    add(
        Flags::RAW_AND_STRUCTURED_BUFFERS,
        info.resources.iter().any(|resource| resource.kind.is_raw_or_structured()),
    );
    add(
        Flags::ROVS,
        uavs(info).any(|(_, uav)| uav.flags.contains(ResourceFlags::RASTERIZER_ORDERED)),
    );
    let counts_registers = validator.has(Behavior::UavRegistersCounted);
    let sizes =
        uavs(info).map(|(_, uav)| if counts_registers { uav.binding.count.into() } else { 1 });
    let uav_count: u64 = sizes.sum();
    add(Flags::UAVS_64, uav_count > SMALL_UAV_COUNT);
    let lacks_uavs = match validator.has(Behavior::FlagsFollowCalls) {
        true => info.profile.is_in(stages![VERTEX HULL DOMAIN GEOMETRY]),
        false => !info.profile.is_in(stages![COMPUTE PIXEL]),
    };
    add(Flags::UAVS_AT_EVERY_STAGE, uav_count != 0 && lacks_uavs);
    // Subobjects may have been moved out to RDAT since the flag was declared.
    let for_subobjects = info.subobjects.iter().any(Subobject::needs_tier_1_1)
        || (info.is_library() && info.flags.contains(Flags::RAYTRACING_TIER_1_1));
    add(Flags::RAYTRACING_TIER_1_1, for_subobjects && validator.spreads_subobject_tier());

    let may_alias = !info.flags.contains(Flags::RESOURCES_MAY_NOT_ALIAS);
    if may_alias || !has_alias_flag(info) {
        flags -= Flags::RESOURCES_MAY_NOT_ALIAS;
    }
    flags
}

pub(super) fn has_alias_flag(info: &ModuleInfo) -> bool {
    info.dxil_version >= DxilVersion::new(1, 7)
}

fn flag_if(flag: Flags, holds: bool) -> Flags {
    if holds { flag } else { Flags::empty() }
}

fn of_signatures(entry: &Entry, info: &ModuleInfo) -> Flags {
    let reads_array_index = match info.validator().has(Behavior::TessellationArrayIndexFlag) {
        true => stages![GEOMETRY HULL DOMAIN],
        false => stages![GEOMETRY],
    };
    let of_element = |signature, element: &SignatureElement| {
        let is_input = signature == SignatureKind::Input;
        match entry.point(signature).effective(element.kind) {
            kind if kind.is_array_index() => {
                let stages = if is_input { reads_array_index } else { stages![VERTEX HULL DOMAIN] };
                flag_if(Flags::ARRAY_INDEX_FROM_ANY_STAGE, entry.stage.is_in(stages))
            }
            SemanticKind::ShadingRate => Flags::SHADING_RATE,
            SemanticKind::Barycentrics => flag_if(Flags::BARYCENTRICS, is_input),
            SemanticKind::StencilRef => {
                flag_if(Flags::STENCIL_REF, entry.stage == ShaderStage::Pixel)
            }
            _ => Flags::empty(),
        }
    };
    let inputs = entry.inputs.iter().map(|input| of_element(SignatureKind::Input, input));
    inputs
        .chain(entry.outputs.iter().map(|output| of_element(SignatureKind::Output, output)))
        .collect()
}

/// What a value of each of a module's types needs. Only scalars count: a vector of doubles sets
/// nothing.
pub(super) fn of_types(module: &Module) -> Vec<Flags> {
    let of_type = |(_, &ty): (TypeId, &Type)| match ty {
        Type::Double => Flags::DOUBLES,
        Type::Half | Type::Integer(16) => Flags::LOW_PRECISION,
        Type::Integer(64) => Flags::INT64_OPS,
        Type::Pointer { address_space: GROUP_SHARED, .. } => Flags::REQUIRES_GROUP,
        _ => Flags::empty(),
    };
    module.types.iter().map(of_type).collect()
}

/// Gathers the flags of one function, an instruction at a time.
pub(super) struct Scan<'a, 'm> {
    module: &'a Module,
    info: &'a ModuleInfo,
    handles: &'a mut Handles<'m>,
    /// From [`of_types`].
    of_types: &'a [Flags],
    flags: Flags,
}

impl<'a, 'm> Scan<'a, 'm> {
    pub(super) fn new(
        module: &'a Module,
        info: &'a ModuleInfo,
        handles: &'a mut Handles<'m>,
        of_types: &'a [Flags],
    ) -> Self {
        Self { module, info, handles, of_types, flags: info.flags & Flags::NATIVE_LOW_PRECISION }
    }

    /// Adds what an entry's signatures need, and drops what the validator version does not know.
    pub(super) fn finish(self, entry: Option<&Entry>) -> Flags {
        let Self { info, handles, mut flags, .. } = self;
        let validator = info.validator();
        if let Some(entry) = entry {
            flags |= of_signatures(entry, info);
            let is_mesh = entry.stage.is_in(stages![MESH AMPLIFICATION]);
            flags.set(
                Flags::DERIVATIVES_IN_MESH_SHADERS,
                is_mesh && flags.contains(Flags::USES_DERIVATIVES),
            );
        }
        if !validator.has(Behavior::FlagsFollowCalls) {
            flags -= Flags::USES_DERIVATIVES | Flags::REQUIRES_GROUP;
            if info.is_library() {
                flags -= Flags::DERIVATIVES_IN_MESH_SHADERS;
            }
            // Declaring such a UAV was enough, whichever function used it.
            flags |= flag_if(USES_UAV, handles.has_uavs());
            flags |= flag_if(Flags::WRITABLE_MSAA_TEXTURES, handles.has_multisampled_uav);
        }
        flags -= flag_if(Flags::BARYCENTRICS, !validator.has(Behavior::BarycentricsFlag));
        flags - flag_if(Flags::SAMPLER_FEEDBACK, !validator.has(Behavior::SamplerFeedbackFlag))
    }

    /// `call` is the instruction as a known operation, if it is one.
    pub(super) fn instruction(&mut self, id: InstructionId, call: Option<DxCall<'_>>) {
        let (module, op) = (self.module, self.module[id].op);
        let mut types = self.of_types[module[id].ty.index()];
        let is_dx_op = |(callee, _)| module.is_dx_op_function(callee);
        match op {
            Op::ExtractElement | Op::InsertElement => {
                self.flags |= types & Flags::REQUIRES_GROUP;
                return;
            }
            Op::Call { .. } if call.is_none() && !module.call(id).is_some_and(is_dx_op) => return,
            _ => {}
        }
        for &operand in call.map_or_else(|| module.operands(id), |call| call.arguments) {
            if let Some(ty) = module.type_of(operand) {
                types |= self.of_types[ty.index()];
            }
        }
        self.flags |= types;
        match op {
            Op::Binary { op: BinaryOp::SDiv, .. }
            | Op::Cast(CastOp::UiToFp | CastOp::SiToFp | CastOp::FpToUi | CastOp::FpToSi) => {
                self.flags |= flag_if(Flags::DOUBLE_EXTENSIONS, types.contains(Flags::DOUBLES));
            }
            Op::CompareExchange { .. } | Op::AtomicRmw { .. } => {
                self.flags |=
                    flag_if(Flags::ATOMIC64_ON_GROUP_SHARED, types.contains(Flags::INT64_OPS));
            }
            _ => {
                if let Some(call) = call {
                    let of_operands = self.of_operands(call, types);
                    self.flags |= call.op.definition().flags | of_operands;
                }
            }
        }
    }

    /// The flags that depend on more than a call's opcode.
    fn of_operands(&mut self, call: DxCall<'_>, types: Flags) -> Flags {
        use DxOp as O;
        let offsets = || call.operands(Operand::Offset).iter();
        match call.op {
            O::Fma => flag_if(Flags::DOUBLE_EXTENSIONS, types.contains(Flags::DOUBLES)),
            O::BufferLoad => self.load(call),
            // The validator overlooks the second of a load's three offsets.
            O::TextureLoad => self.load(call) | of_offsets(offsets().step_by(2)),
            O::SampleLevel | O::SampleCmpLevelZero => of_offsets(offsets()),
            O::Sample
            | O::SampleBias
            | O::SampleGrad
            | O::SampleCmp
            | O::SampleCmpGrad
            | O::SampleCmpBias => {
                // The validator lets the last of these in a function decide.
                let is_new = matches!(call.op, O::SampleCmpGrad | O::SampleCmpBias);
                self.flags.set(Flags::SAMPLE_CMP_GRADIENT_OR_BIAS, is_new);
                of_offsets(offsets()) | self.clamp(call)
            }
            O::AtomicBinOp | O::AtomicCompareExchange if types.contains(Flags::INT64_OPS) => {
                call.operand(Operand::Handle).map_or(Flags::empty(), |handle| self.atomic64(handle))
            }
            O::CreateHandleFromHeap => match call.integer(Operand::IsSamplerHeap) {
                Some(0) => Flags::RESOURCE_HEAP_INDEXING,
                _ => Flags::SAMPLER_HEAP_INDEXING,
            },
            O::CreateHandle | O::CreateHandleForLib | O::AnnotateHandle => {
                let view = self.handles.view(Value::Instruction(call.id)).unwrap_or_default();
                let counts = view.is(ResourceKind::is_multisampled)
                    && self.info.validator().has(Behavior::FlagsFollowCalls);
                flag_if(USES_UAV | flag_if(Flags::WRITABLE_MSAA_TEXTURES, counts), view.is_uav)
            }
            _ => {
                let requires_group =
                    Barrier::of(call).is_some_and(|barrier| barrier.requires_group());
                flag_if(Flags::REQUIRES_GROUP, requires_group)
            }
        }
    }

    fn load(&mut self, call: DxCall<'_>) -> Flags {
        let handle = call.operand(Operand::Handle);
        let view = handle.and_then(|handle| self.handles.view(handle)).unwrap_or_default();
        let is_wide = view.is(ResourceKind::is_typed) && view.components > 1;
        let is_exact = self.info.validator().has(Behavior::ExactUavLoadFlag);
        flag_if(Flags::TYPED_UAV_LOAD_FORMATS, view.is_uav && (is_wide || !is_exact))
    }

    /// A sample clamps the level of detail unless that operand is undefined or zero.
    fn clamp(&self, call: DxCall<'_>) -> Flags {
        const NEGATIVE_ZERO: u64 = 0x8000_0000;
        let clamp = call.operand(Operand::Clamp).and_then(|clamp| self.module.constant(clamp));
        let is_absent =
            matches!(clamp, Some(ConstantKind::Undef | ConstantKind::Float(0 | NEGATIVE_ZERO)));
        flag_if(
            Flags::TILED_RESOURCES,
            !is_absent && self.info.validator().has(Behavior::FlagsFollowCalls),
        )
    }

    fn atomic64(&mut self, handle: Value) -> Flags {
        let is_typed = self.handles.view(handle).unwrap_or_default().is(ResourceKind::is_typed);
        let bound = self.handles.bound_uav(handle);
        self.handles.with_atomic64.extend(bound);
        flag_if(Flags::ATOMIC64_ON_TYPED_RESOURCE, is_typed)
            | flag_if(Flags::ATOMIC64_ON_HEAP_RESOURCE, bound.is_none())
    }
}

/// A texture's offsets were constants before shader model 6.7.
fn of_offsets<'a>(mut offsets: impl Iterator<Item = &'a Value>) -> Flags {
    let is_variable = |offset: &Value| matches!(offset, Value::Instruction(_) | Value::Argument(_));
    flag_if(Flags::ADVANCED_TEXTURE_OPS, offsets.any(is_variable))
}
