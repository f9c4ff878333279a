//! Ray queries. Vulkan numbers their flags and their kinds of hit as Direct3D does.

use spirv::Op as Spirv;

use super::invocation::Invocation;
use super::pointers::Pointer;
use super::unsupported;
use crate::builder::Op;
use crate::builder::high::{Expr, Intrinsic, Ray, RayFlags, RayQuery};
use crate::info::ScalarType;
use crate::{Error, Result};

fn query_of(pointer: &Pointer) -> Result<RayQuery> {
    match pointer {
        Pointer::RayQuery(query) => Ok(*query),
        _ => Err(Error::invalid("a ray query is needed here")),
    }
}

impl Invocation<'_, '_> {
    pub(crate) fn new_ray_query(&self) -> Pointer {
        self.require(5, "a ray query");
        Pointer::RayQuery(self.f.ray_query(RayFlags::empty()))
    }

    pub(crate) fn initialize_query(
        &self,
        query: &Pointer,
        scene: &Pointer,
        ray: &[Expr],
    ) -> Result<()> {
        let &[flags, mask, origin, t_min, direction, t_max] = ray else {
            return Err(Error::invalid("a ray query takes flags, a mask and a ray"));
        };
        let (f, scene) = (self.f, self.acceleration_structure(scene.image()?)?);
        let [flags, mask] = [flags, mask].map(|bits| f.convert(bits, ScalarType::U32));
        f.trace_inline(
            query_of(query)?,
            scene,
            flags,
            mask,
            Ray::new(origin, t_min, direction, t_max),
        );
        Ok(())
    }

    /// Any other operation. Its `argument` is a hit's distance, or whether the hit is the committed one.
    pub(crate) fn query(&self, op: Spirv, query: &Pointer, argument: Option<Expr>) -> Result<Expr> {
        let (f, query) = (self.f, query_of(query)?);
        let plain = match (op, argument) {
            (Spirv::RayQueryProceedKHR, _) => return Ok(f.proceed(query)),
            (Spirv::RayQueryGenerateIntersectionKHR, Some(t)) => {
                return Ok(f.op(Op::RayQuery_CommitProceduralPrimitiveHit, (query, t)));
            }
            (Spirv::RayQueryGetIntersectionCandidateAABBOpaqueKHR, _) => {
                return Ok(f.not(f.op(Op::RayQuery_CandidateProceduralPrimitiveNonOpaque, [query])));
            }
            (Spirv::RayQueryTerminateKHR, _) => Op::RayQuery_Abort,
            (Spirv::RayQueryConfirmIntersectionKHR, _) => Op::RayQuery_CommitNonOpaqueTriangleHit,
            (Spirv::RayQueryGetRayTMinKHR, _) => Op::RayQuery_RayTMin,
            (Spirv::RayQueryGetRayFlagsKHR, _) => Op::RayQuery_RayFlags,
            (Spirv::RayQueryGetWorldRayOriginKHR, _) => Op::RayQuery_WorldRayOrigin,
            (Spirv::RayQueryGetWorldRayDirectionKHR, _) => Op::RayQuery_WorldRayDirection,
            _ => {
                let forms = property(op)
                    .ok_or_else(|| unsupported(format_args!("the instruction Op{op:?}")))?;
                let is_committed = argument.and_then(|which| f.integer_value(which));
                let is_committed = is_committed.ok_or_else(|| {
                    Error::invalid("the choice of the intersection must be a constant")
                })?;
                forms[usize::from(is_committed != 0)]
            }
        };
        let value = f.op(plain, [query]);
        let is_matrix = matches!(
            op,
            Spirv::RayQueryGetIntersectionObjectToWorldKHR
                | Spirv::RayQueryGetIntersectionWorldToObjectKHR
        );
        Ok(if is_matrix { f.intrinsic(Intrinsic::Transpose, [value]) } else { value })
    }
}

/// The operations that read a property of the candidate, and of the committed hit.
fn property(op: Spirv) -> Option<[Op; 2]> {
    use Op::*;
    Some(match op {
        Spirv::RayQueryGetIntersectionTypeKHR => [RayQuery_CandidateType, RayQuery_CommittedStatus],
        Spirv::RayQueryGetIntersectionTKHR => {
            [RayQuery_CandidateTriangleRayT, RayQuery_CommittedRayT]
        }
        Spirv::RayQueryGetIntersectionInstanceCustomIndexKHR => {
            [RayQuery_CandidateInstanceID, RayQuery_CommittedInstanceID]
        }
        Spirv::RayQueryGetIntersectionInstanceIdKHR => {
            [RayQuery_CandidateInstanceIndex, RayQuery_CommittedInstanceIndex]
        }
        Spirv::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => [
            RayQuery_CandidateInstanceContributionToHitGroupIndex,
            RayQuery_CommittedInstanceContributionToHitGroupIndex,
        ],
        Spirv::RayQueryGetIntersectionGeometryIndexKHR => {
            [RayQuery_CandidateGeometryIndex, RayQuery_CommittedGeometryIndex]
        }
        Spirv::RayQueryGetIntersectionPrimitiveIndexKHR => {
            [RayQuery_CandidatePrimitiveIndex, RayQuery_CommittedPrimitiveIndex]
        }
        Spirv::RayQueryGetIntersectionBarycentricsKHR => {
            [RayQuery_CandidateTriangleBarycentrics, RayQuery_CommittedTriangleBarycentrics]
        }
        Spirv::RayQueryGetIntersectionFrontFaceKHR => {
            [RayQuery_CandidateTriangleFrontFace, RayQuery_CommittedTriangleFrontFace]
        }
        Spirv::RayQueryGetIntersectionObjectRayOriginKHR => {
            [RayQuery_CandidateObjectRayOrigin, RayQuery_CommittedObjectRayOrigin]
        }
        Spirv::RayQueryGetIntersectionObjectRayDirectionKHR => {
            [RayQuery_CandidateObjectRayDirection, RayQuery_CommittedObjectRayDirection]
        }
        Spirv::RayQueryGetIntersectionObjectToWorldKHR => {
            [RayQuery_CandidateObjectToWorld3x4, RayQuery_CommittedObjectToWorld3x4]
        }
        Spirv::RayQueryGetIntersectionWorldToObjectKHR => {
            [RayQuery_CandidateWorldToObject3x4, RayQuery_CommittedWorldToObject3x4]
        }
        _ => return None,
    })
}
