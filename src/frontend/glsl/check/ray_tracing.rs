//! The variables and functions of `GL_EXT_ray_tracing`.

use super::conversions::NoChoice;
use super::qualifiers::Qualifiers;
use super::types::Opaque;
use super::{Checker, error};
use crate::frontend::glsl::operation::Operation;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::tree::{ExprId, Parameter, Passing, VariableId};
use crate::frontend::hlsl::types::TypeId;
use crate::frontend::vulkan::shader::{GlobalKind, RayData};
use crate::info::{ShaderStage, StageMask};
use crate::preprocess::Token;
use crate::{Result, Span};

/// A storage qualifier of ray shaders. Payloads and callable data number their locations apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct RayStorage {
    role: RayData,
    is_callable: bool,
}

impl RayStorage {
    pub(super) fn named(word: &str) -> Option<Self> {
        let (role, is_callable) = match word {
            "rayPayloadEXT" => (RayData::Outgoing, false),
            "rayPayloadInEXT" => (RayData::Incoming, false),
            "callableDataEXT" => (RayData::Outgoing, true),
            "callableDataInEXT" => (RayData::Incoming, true),
            "hitAttributeEXT" => (RayData::Attributes, false),
            _ => return None,
        };
        Some(Self { role, is_callable })
    }
}

impl Checker<'_> {
    pub(super) fn ray_variable(
        &mut self,
        name: Token,
        ty: TypeId,
        RayStorage { role, is_callable }: RayStorage,
        qualifiers: &Qualifiers,
    ) -> Result<VariableId> {
        if !self.stage.is_in(StageMask::RAY) {
            return Err(error(name.span, "only a ray shader can have this storage"));
        }
        if self.is_unsized(ty) {
            return Err(error(name.span, "the array needs a length"));
        }
        let kind = GlobalKind::Ray(role, self.tree.types.data_type(ty)?);
        let is_writable = role != RayData::Attributes || self.stage == ShaderStage::Intersection;
        let id = self.add_global(name, ty, is_writable, kind);
        if let Some(location) = qualifiers.location.filter(|_| role != RayData::Attributes)
            && self.interface.ray_locations.insert((is_callable, location.into()), id).is_some()
        {
            return Err(error(name.span, format!("location {location} is already taken")));
        }
        Ok(id)
    }

    /// The functions whose last argument is the location of a variable. `None` for any other.
    pub(super) fn ray_call(
        &mut self,
        name: &str,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<Result<ExprId>> {
        let (words, operation) = match name {
            "traceRayEXT" => {
                ("scene uint uint uint uint uint vec3 float vec3 float int", Operation::TraceRay)
            }
            "executeCallableEXT" => ("uint int", Operation::CallShader),
            _ => return None,
        };
        let scene = self.opaque_type(Opaque::AccelerationStructure).unwrap_or(self.tree.types.void);
        let mut parameters = Vec::from_iter(words.split(' ').map(|word| match word {
            "scene" => Parameter { ty: scene, passing: Passing::Reference },
            _ => Parameter { ty: self.spelled(word), passing: Passing::In },
        }));
        let (Some(_), Some((&location, before))) =
            (self.distances(&parameters, arguments), arguments.split_last())
        else {
            return Some(Err(self.no_choice(NoChoice::NoneFits, name, arguments, span)));
        };
        let (is_callable, at) =
            (matches!(operation, Operation::CallShader), self.tree[location].span);
        let known = self.tree.constant(location).and_then(Number::integer);
        let Some(&id) = known.and_then(|it| self.interface.ray_locations.get(&(is_callable, it)))
        else {
            let what = if is_callable { "callable data" } else { "a payload" };
            return Some(Err(error(at, format!("this must be the constant location of {what}"))));
        };
        let data = self.variable_expression(id, at);
        parameters[before.len()] = Parameter { ty: self.ty(data), passing: Passing::InOut };
        let (arguments, void) = ([before, &[data]].concat(), self.tree.types.void);
        Some(self.operation_call(operation, &parameters, &arguments, void, span))
    }
}
