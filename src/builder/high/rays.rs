//! Ray queries, ray tracing and hit objects.

use super::body::{Argument, Body};
use super::constants::{RayFlags, RayQueryFlags};
use super::expr::{Expr, Place};
use super::object_types::ObjectForm;
use super::objects::ObjectType;
use crate::Result;
use crate::builder::owner::Id;
use crate::builder::{AddressSpace, Function, Handle, Linkage, ModuleBuilder, Op, Type};
use crate::info::{DataType, ResourceKind, ScalarType};

/// HLSL's `RayDesc`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    origin: Expr,
    t_min: Expr,
    direction: Expr,
    t_max: Expr,
}

impl Ray {
    /// The points `origin + t * direction`, of two `float3`s, from `t_min` to `t_max`.
    pub fn new(
        origin: impl Into<Expr>,
        t_min: impl Into<Expr>,
        direction: impl Into<Expr>,
        t_max: impl Into<Expr>,
    ) -> Self {
        Self {
            origin: origin.into(),
            t_min: t_min.into(),
            direction: direction.into(),
            t_max: t_max.into(),
        }
    }
}

/// The `uint`s that pick a traced ray's shaders from their tables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShaderIndices([Expr; 3]);

impl ShaderIndices {
    /// The ray's part of the hit group's index, what a geometry's index is multiplied by there,
    /// and the index of the miss shader.
    pub fn new(
        hit_group: impl Into<Expr>,
        geometry_stride: impl Into<Expr>,
        miss: impl Into<Expr>,
    ) -> Self {
        Self([hit_group.into(), geometry_stride.into(), miss.into()])
    }
}

/// HLSL's `RayQuery`. It is the first argument of each `Op::RayQuery_…`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayQuery(Expr);

impl From<RayQuery> for Expr {
    fn from(query: RayQuery) -> Self {
        query.0
    }
}

/// Rays. [`op`](Self::op) returns the state of a query, a ray or a hit object, as in
/// `op(Op::RayQuery_CommittedRayT, [query])` and `op(Op::ObjectToWorld, ())`, and calls the
/// operations that take a payload or attributes, as in `op(Op::CallShader, (index, place))`.
impl<'m> Body<'m> {
    /// Starts a miss or callable shader with its payload, or a hit shader with its payload and
    /// attributes. Those are its [`parameter_place`](Self::parameter_place)s.
    #[track_caller]
    pub fn ray_entry(module: &'m mut ModuleBuilder, name: &str, parameters: &[DataType]) -> Self {
        let declared = module.attempt_outer("ray_entry", |module| {
            let types = parameters
                .iter()
                .map(|ty| ObjectType::new(module, ty, ObjectForm::Vector))
                .collect::<Result<Vec<_>>>()?;
            let pointers =
                types.iter().map(|ty| module.pointer_type(ty.structure, AddressSpace::Private));
            let pointers: Vec<_> = pointers.collect();
            Ok((module.declare(name, Linkage::Export, Type::VOID, &pointers), types))
        });
        let (function, types) = declared.unwrap_or((Function(Id::NONE), Vec::new()));
        let mut body = Self::from(module.define(function));
        for (position, ty) in types.into_iter().enumerate() {
            let lvalue = ty.at(body.low().parameter(position));
            body.parameters.push(Argument::Place(body.place(lvalue)));
        }
        body
    }

    /// A query, from shader model 6.5, with flags that hold for each of its rays.
    #[track_caller]
    pub fn ray_query(&self, flags: RayFlags) -> RayQuery {
        self.ray_query_with(flags, RayQueryFlags::empty())
    }

    /// Like [`ray_query`](Self::ray_query), with the flags of shader model 6.9.
    #[track_caller]
    pub fn ray_query_with(&self, flags: RayFlags, query_flags: RayQueryFlags) -> RayQuery {
        RayQuery(self.compute("ray_query", || {
            let query = self.emit(|f| {
                f.in_prologue(|f| match query_flags.is_empty() {
                    true => f.op(Op::AllocateRayQuery, [flags]),
                    false => f.op(Op::AllocateRayQuery2, (flags, query_flags)),
                })
            });
            Ok(self.define_scalar(ScalarType::U32, query))
        }))
    }

    /// Starts a query's search.
    #[track_caller]
    pub fn trace_inline(
        &self,
        query: RayQuery,
        scene: Handle,
        flags: impl Into<Expr>,
        instance_mask: impl Into<Expr>,
        ray: Ray,
    ) {
        self.attempt("trace_inline", || {
            let start = [query.into(), as_scene(scene)?, flags.into(), instance_mask.into()];
            Ok(self.op(Op::RayQuery_TraceRayInline, [start, self.ray_operands(ray)].concat()))
        });
    }

    /// Continues the search, and returns whether it has stopped at a candidate.
    #[track_caller]
    pub fn proceed(&self, query: RayQuery) -> Expr {
        self.compute("proceed", || Ok(self.op(Op::RayQuery_Proceed, [query])))
    }

    /// Traces a ray, whose shaders read and write the payload.
    #[track_caller]
    pub fn trace_ray(
        &self,
        scene: Handle,
        flags: impl Into<Expr>,
        instance_mask: impl Into<Expr>,
        shaders: ShaderIndices,
        ray: Ray,
        payload: Place,
    ) {
        self.attempt("trace_ray", || {
            self.trace(
                Op::TraceRay,
                [as_scene(scene)?, flags.into(), instance_mask.into()],
                shaders,
                ray,
                payload,
            )
        });
    }

    /// Traces a ray without running its closest-hit or miss shader, from shader model 6.9.
    ///
    /// It returns the hit object, which is the first argument of each `Op::HitObject_…` that reads
    /// one, and of [`Op::MaybeReorderThread`].
    #[track_caller]
    pub fn trace_hit_object(
        &self,
        scene: Handle,
        flags: impl Into<Expr>,
        instance_mask: impl Into<Expr>,
        shaders: ShaderIndices,
        ray: Ray,
        payload: Place,
    ) -> Expr {
        self.compute("trace_hit_object", || {
            self.trace(
                Op::HitObject_TraceRay,
                [as_scene(scene)?, flags.into(), instance_mask.into()],
                shaders,
                ray,
                payload,
            )
        })
    }

    fn trace(
        &self,
        op: Op,
        start: [Expr; 3],
        shaders: ShaderIndices,
        ray: Ray,
        payload: Place,
    ) -> Result<Expr> {
        Ok(self
            .op(op, [&start[..], &shaders.0, &self.ray_operands(ray), &[payload.into()]].concat()))
    }

    fn ray_operands(&self, Ray { origin, t_min, direction, t_max }: Ray) -> [Expr; 4] {
        let [origin, direction] = [origin, direction]
            .map(|vector| self.splat(DataType::Vector(ScalarType::F32, 3), vector));
        [origin, t_min, direction, t_max]
    }
}

fn as_scene(scene: Handle) -> Result<Expr> {
    scene.expect("an acceleration structure", scene.kind == ResourceKind::AccelerationStructure)?;
    Ok(scene.into())
}
