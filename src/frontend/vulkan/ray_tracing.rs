//! The stages of the ray tracing pipeline. Each becomes a library with one entry.
//!
//! Vulkan's payloads and attributes are globals, and Direct3D's are the entry's parameters and the
//! arguments of its operations. Both are laid out as in a structured buffer.

use spirv::BuiltIn;

use super::invocation::Invocation;
use super::pointers::Pointer;
use super::shader::{GlobalKind, RayData, Shader};
use super::unsupported;
use crate::builder::Op;
use crate::builder::high::{Expr, Intrinsic, Place, Ray, ShaderIndices};
use crate::info::{DataType, Entry, Packing, ScalarType, ShaderStage};
use crate::{Error, Result};

/// What a stage takes as parameters, in order.
fn roles(stage: ShaderStage) -> &'static [RayData] {
    match stage {
        ShaderStage::AnyHit | ShaderStage::ClosestHit => &[RayData::Incoming, RayData::Attributes],
        ShaderStage::Miss | ShaderStage::Callable => &[RayData::Incoming],
        _ => &[],
    }
}

/// The index and the type of the one global that has a role.
fn declared(shader: &Shader, wanted: RayData) -> Result<Option<(usize, &DataType)>> {
    let mut all = shader.globals.iter().enumerate().filter_map(|(id, global)| match &global.kind {
        GlobalKind::Ray(role, ty) if *role == wanted => Some((id, ty)),
        _ => None,
    });
    match (all.next(), all.next()) {
        (_, Some((id, _))) => {
            let message = "a shader can have one incoming payload, and one variable of attributes";
            Err(Error::invalid(message).at(shader.globals[id].span))
        }
        (only, None) => Ok(only),
    }
}

/// Direct3D needs a parameter even where the source declares nothing.
fn placeholder(role: RayData) -> DataType {
    match role {
        RayData::Attributes => DataType::Vector(ScalarType::F32, 2),
        _ => ScalarType::U32.into(),
    }
}

pub(super) fn parameters(shader: &Shader) -> Result<Vec<DataType>> {
    let ty = |&role: &RayData| {
        Ok(declared(shader, role)?.map_or_else(|| placeholder(role), |(_, ty)| ty.clone()))
    };
    roles(shader.stage).iter().map(ty).collect()
}

pub(super) fn entry(shader: &Shader) -> Result<Entry> {
    let mut entry = Entry::new(&shader.name, shader.stage);
    let sizes = [&mut entry.payload_bytes, &mut entry.attribute_bytes];
    for (size, ty) in sizes.into_iter().zip(parameters(shader)?) {
        *size = ty.packed(Packing::Structured)?.size();
    }
    Ok(entry)
}

impl Invocation<'_, '_> {
    /// A parameter, or else a variable that the shader passes on.
    pub(super) fn ray_data(&self, role: RayData, ty: &DataType) -> Place {
        match roles(self.cx.shader.stage).iter().position(|&taken| taken == role) {
            Some(position) => self.f.parameter_place(position),
            None => self.f.variable_with(self.f.zero(ty)),
        }
    }

    pub(super) fn ray_built_in(&self, built_in: BuiltIn) -> Result<Expr> {
        use BuiltIn as B;
        let read = |op| self.f.op(op, ());
        Ok(match built_in {
            B::LaunchIdKHR => read(Op::DispatchRaysIndex),
            B::LaunchSizeKHR => read(Op::DispatchRaysDimensions),
            B::WorldRayOriginKHR => read(Op::WorldRayOrigin),
            B::WorldRayDirectionKHR => read(Op::WorldRayDirection),
            B::ObjectRayOriginKHR => read(Op::ObjectRayOrigin),
            B::ObjectRayDirectionKHR => read(Op::ObjectRayDirection),
            B::RayTminKHR => read(Op::RayTMin),
            B::RayTmaxKHR | B::HitTNV => read(Op::RayTCurrent),
            B::IncomingRayFlagsKHR => read(Op::RayFlags),
            B::HitKindKHR => read(Op::HitKind),
            B::PrimitiveId => read(Op::PrimitiveIndex),
            // The two APIs use these names the other way round.
            B::InstanceId => read(Op::InstanceIndex),
            B::InstanceCustomIndexKHR => read(Op::InstanceID),
            B::RayGeometryIndexKHR => {
                self.require(5, "the index of a geometry");
                read(Op::GeometryIndex)
            }
            B::ObjectToWorldKHR => {
                self.f.intrinsic(Intrinsic::Transpose, [read(Op::ObjectToWorld)])
            }
            B::WorldToObjectKHR => {
                self.f.intrinsic(Intrinsic::Transpose, [read(Op::WorldToObject)])
            }
            _ => return Err(unsupported(format_args!("the built-in input {built_in:?}"))),
        })
    }

    pub(crate) fn trace_ray(&self, scene: &Pointer, ray: &[Expr], payload: &Pointer) -> Result<()> {
        let &[flags, mask, hit_group, stride, miss, origin, t_min, direction, t_max] = ray else {
            return Err(Error::invalid("a trace takes flags, a mask, three indices and a ray"));
        };
        let (f, scene) = (self.f, self.acceleration_structure(scene.image()?)?);
        let [flags, mask, hit_group, stride, miss] =
            [flags, mask, hit_group, stride, miss].map(|it| f.convert(it, ScalarType::U32));
        let shaders = ShaderIndices::new(hit_group, stride, miss);
        let ray = Ray::new(origin, t_min, direction, t_max);
        f.trace_ray(scene, flags, mask, shaders, ray, self.writable(payload)?);
        Ok(())
    }

    pub(crate) fn call_shader(&self, index: Expr, data: &Pointer) -> Result<()> {
        self.f.op(Op::CallShader, (self.f.convert(index, ScalarType::U32), self.writable(data)?));
        Ok(())
    }

    /// Returns whether the hit was accepted.
    pub(crate) fn report_hit(&self, t: Expr, kind: Expr) -> Result<Expr> {
        let (f, declared) = (self.f, declared(self.cx.shader, RayData::Attributes)?);
        let attributes = declared
            .and_then(|(id, _)| self.places[id])
            .unwrap_or_else(|| f.variable_with(f.zero(placeholder(RayData::Attributes))));
        Ok(f.op(Op::ReportHit, (t, f.convert(kind, ScalarType::U32), attributes)))
    }

    /// Ends an any-hit shader. A hit that is accepted ends the search too.
    pub(crate) fn end_hit(&self, is_accepted: bool) {
        self.f.op(if is_accepted { Op::AcceptHitAndEndSearch } else { Op::IgnoreHit }, ());
    }
}
