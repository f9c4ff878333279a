//! Operations on textures: the resource must be of a kind that suits, and there must be as many
//! coordinates and offsets as that kind has.

use super::buffers;
use super::call::Call;
use super::handles::{Handles, View};
use crate::info::{ComponentType, ResourceClass, ResourceKind};
use crate::ir::ConstantKind;
use crate::ir::ops::Operand;
use crate::validate::Rule;

/// How a kind of texture is addressed.
#[derive(Clone, Copy)]
struct Shape {
    /// A cube has three, as its coordinates are a direction.
    axes: usize,
    is_array: bool,
    is_cube: bool,
    is_multisampled: bool,
}

impl Shape {
    /// `None` for anything but a texture.
    fn of(view: View) -> Option<Self> {
        use ResourceKind as Kind;
        let kind = view.kind?;
        let axes = match kind {
            Kind::Texture1D | Kind::Texture1DArray => 1,
            Kind::Texture2D | Kind::Texture2DArray | Kind::Texture2DMS | Kind::Texture2DMSArray => {
                2
            }
            Kind::Texture3D | Kind::TextureCube | Kind::TextureCubeArray => 3,
            _ => return None,
        };
        Some(Self {
            axes,
            is_array: (Kind::Texture1DArray..=Kind::TextureCubeArray).contains(&kind),
            is_cube: matches!(kind, Kind::TextureCube | Kind::TextureCubeArray),
            is_multisampled: kind.is_multisampled(),
        })
    }

    fn coordinates(self) -> usize {
        self.axes + usize::from(self.is_array)
    }

    fn offsets(self) -> usize {
        if self.is_cube { 0 } else { self.axes }
    }

    /// Whether each level, or each face of a cube, has two dimensions.
    fn is_planar(self) -> bool {
        self.is_cube || self.axes == 2
    }
}

/// The texture's shape if the operation takes it. Anything else breaks `rule`.
fn shape_for(
    call: &Call<'_>,
    view: View,
    rule: Rule,
    suits: impl Fn(Shape) -> bool,
) -> Option<Shape> {
    let shape = Shape::of(view).filter(|&shape| suits(shape));
    call.fault_if(shape.is_none(), rule, format_args!("{} cannot be used on {view}", call.dx.op));
    shape
}

fn compares(call: &Call<'_>) -> bool {
    call.dx.operand(Operand::Comparand).is_some()
}

pub(super) fn sample(call: &Call<'_>, handles: &Handles<'_>) {
    use ComponentType as Type;
    let (view, compares) = (handles.view(call, Operand::Handle), compares(call));
    check_bias(call);
    check_sampler(call, handles);
    let can_filter = match view.component_type {
        Some(
            Type::F16
            | Type::SNormF16
            | Type::UNormF16
            | Type::F32
            | Type::SNormF32
            | Type::UNormF32,
        ) => true,
        Some(Type::I16 | Type::U16 | Type::I32 | Type::U32) => !compares && call.scope.has_model(7),
        _ => false,
    };
    let message = "the texture's components are not floats, nor integers that this operation and shader model can sample";
    call.fault_if(!can_filter, Rule::InstrSampleCompType, message);
    check_is_srv(call, view);

    let rule =
        if compares { Rule::InstrResourceKindForSampleC } else { Rule::InstrResourceKindForSample };
    let suits =
        |shape: Shape| !shape.is_multisampled && (!compares || shape.is_cube || shape.axes < 3);
    if let Some(shape) = shape_for(call, view, rule, suits) {
        check_coordinates(call, view, shape.coordinates());
        check_offsets(call, view, shape);
    }
}

pub(super) fn gather(call: &Call<'_>, handles: &Handles<'_>) {
    let view = handles.view(call, Operand::Handle);
    check_sampler(call, handles);
    if !check_is_srv(call, view) {
        return;
    }
    let suits = |shape: Shape| shape.is_planar() && !shape.is_multisampled;
    if let Some(shape) = shape_for(call, view, Rule::InstrResourceKindForGather, suits) {
        check_coordinates(call, view, shape.coordinates());
        check_offset_count(call, view, shape);
        // Elsewhere DXC lets the first offset of a cube pass.
        let message = "a cube has no offsets";
        call.fault_if(
            shape.is_cube && call.gives(Operand::Offset),
            Rule::InstrResourceOffsetTooMany,
            message,
        );
    }
}

pub(super) fn level_of_detail(call: &Call<'_>, handles: &Handles<'_>) {
    let (view, sampler) =
        (handles.view(call, Operand::Handle), handles.view(call, Operand::Sampler));
    call.fault_if(
        !sampler.is(ResourceClass::Sampler)
            || (sampler.is_comparison_sampler && !call.scope.has_model(8)),
        Rule::InstrSamplerModeForLOD,
        format_args!("CalculateLOD cannot use {sampler} in this shader model"),
    );
    if check_is_srv(call, view)
        && let Some(shape) =
            shape_for(call, view, Rule::InstrResourceKindForCalcLOD, |shape| !shape.is_multisampled)
    {
        check_coordinates(call, view, shape.axes);
    }
}

/// DXC does not check the coordinates of a load or a store.
pub(super) fn load(call: &Call<'_>, handles: &Handles<'_>) {
    let view = handles.view(call, Operand::Handle);
    let (is_multisampled, has_level) =
        (view.kind.is_some_and(ResourceKind::is_multisampled), call.gives(Operand::MipLevel));
    buffers::check_is_readable(call, view);
    if view.is(ResourceClass::Uav) {
        let has_offset = call.given(Operand::Offset).any(|is_given| is_given);
        call.fault_if(has_offset, Rule::InstrOffsetOnUAVLoad, "a load from a UAV has an offset");
        call.fault_if(
            has_level && !is_multisampled,
            Rule::InstrMipOnUAVLoad,
            "a load from a UAV has a mip level",
        );
    }
    if let Some(shape) =
        shape_for(call, view, Rule::InstrResourceKindForTextureLoad, |shape| !shape.is_cube)
    {
        let message = "a load from a multisampled texture has no sample index";
        call.fault_if(is_multisampled && !has_level, Rule::InstrSampleIndexForLoad2DMS, message);
        check_offsets(call, view, shape);
    }
}

pub(super) fn store(call: &Call<'_>, handles: &Handles<'_>) {
    let view = handles.view(call, Operand::Handle);
    buffers::check_is_writable(call, view);
    if buffers::check_mask(call, true) {
        shape_for(call, view, Rule::InstrResourceKindForTextureStore, |shape| !shape.is_cube);
    }
}

/// How many sizes `getDimensions` returns for a texture, counting the length of an array.
pub(super) fn size_count(call: &Call<'_>, view: View) -> Option<usize> {
    let shape = shape_for(call, view, Rule::InstrResourceKindForGetDim, |_| true)?;
    Some(shape.coordinates() - usize::from(shape.is_cube))
}

fn check_is_srv(call: &Call<'_>, view: View) -> bool {
    let is_srv = view.is(ResourceClass::Srv);
    call.fault_if(
        !is_srv,
        Rule::InstrResourceClassForSamplerGather,
        format_args!("{} needs an SRV, not {view}", call.dx.op),
    );
    is_srv
}

fn check_sampler(call: &Call<'_>, handles: &Handles<'_>) {
    let (sampler, compares) = (handles.view(call, Operand::Sampler), compares(call));
    call.fault_if(
        !sampler.is(ResourceClass::Sampler) || sampler.is_comparison_sampler != compares,
        if compares { Rule::InstrSamplerModeForSampleC } else { Rule::InstrSamplerModeForSample },
        format_args!("{} cannot use {sampler} as its sampler", call.dx.op),
    );
}

fn check_bias(call: &Call<'_>) {
    let bias = call.dx.operand(Operand::Bias).and_then(|bias| call.scope.module.constant(bias));
    if let Some(ConstantKind::Float(bits)) = bias {
        let bias = f32::from_bits(bits.try_into().unwrap_or(0));
        let is_outside = !bias.is_nan() && !(-16.0..=15.99).contains(&bias);
        call.fault_if(
            is_outside,
            Rule::InstrImmBiasForSampleB,
            format_args!("the bias is {bias}, which is not from -16 to 15.99"),
        );
    }
}

fn check_coordinates(call: &Call<'_>, view: View, count: usize) {
    for (axis, is_given) in call.given(Operand::Coordinate).enumerate() {
        if axis < count && !is_given {
            let message = format!("coordinate {axis} is undef, and {view} needs {count}");
            call.fault(Rule::InstrResourceCoordinateMiss, message);
        } else if axis >= count && is_given {
            let message = format!("coordinate {axis} is given, and {view} takes {count}");
            call.fault(Rule::InstrResourceCoordinateTooMany, message);
        }
    }
}

/// The first offset says whether there are any.
fn check_offset_count(call: &Call<'_>, view: View, shape: Shape) {
    let (count, has_offsets) = (shape.offsets(), call.gives(Operand::Offset));
    for (axis, is_given) in call.given(Operand::Offset).enumerate().skip(1) {
        if axis < count && has_offsets && !is_given {
            let message = format!("offset {axis} is undef, and {view} needs {count} or none");
            call.fault(Rule::InstrResourceOffsetMiss, message);
        } else if axis >= count && is_given {
            let message = format!("offset {axis} is given, and {view} takes {count}");
            call.fault(Rule::InstrResourceOffsetTooMany, message);
        }
    }
}

fn check_offsets(call: &Call<'_>, view: View, shape: Shape) {
    check_offset_count(call, view, shape);
    if call.scope.has_model(7) || !call.gives(Operand::Offset) {
        return;
    }
    let offsets = call.dx.operands(Operand::Offset).iter().zip(call.given(Operand::Offset));
    for (axis, (&offset, is_given)) in offsets.enumerate().take(shape.offsets().max(1)) {
        let offset = call.scope.module.signed_integer(offset);
        call.fault_if(
            is_given && !offset.is_some_and(|offset| (-8..=7).contains(&offset)),
            Rule::InstrTextureOffset,
            format_args!("offset {axis} is not a constant from -8 to 7, as it must be before shader model 6.7"),
        );
    }
}
