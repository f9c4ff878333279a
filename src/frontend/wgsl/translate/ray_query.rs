//! Ray queries.
//!
//! Most of their operations are undefined in some states of a query. Where that is checked, a
//! variable holds the [`State`], and an operation is skipped unless the state allows it.

use naga::{RayFlag, RayQueryFunction, RayQueryIntersection};

use super::{Node, Operand, TrackedQuery, Translator, misplaced, uint};
use crate::Result;
use crate::builder::high::{Expr, Intrinsic, Place, Ray, RayFlags};
use crate::builder::{Binary, Compare, Op};
use crate::frontend::vulkan::float;

/// DXIL's `CandidateType` of a triangle. The other candidates are boxes.
const CANDIDATE_TRIANGLE: u32 = 0;

/// A ray may have at most one flag of each of these sets.
const EXCLUSIVE_FLAGS: [RayFlag; 3] = [
    RayFlag::SKIP_TRIANGLES.union(RayFlag::SKIP_AABBS),
    RayFlag::SKIP_TRIANGLES.union(RayFlag::CULL_BACK_FACING).union(RayFlag::CULL_FRONT_FACING),
    (RayFlag::FORCE_OPAQUE.union(RayFlag::FORCE_NO_OPAQUE))
        .union(RayFlag::CULL_OPAQUE.union(RayFlag::CULL_NO_OPAQUE)),
];

/// The member of `RayIntersection`, and the operations that give it for a candidate and for the
/// committed hit.
type Property = (&'static str, Op, Op);

const OF_ANY_HIT: [Property; 7] = [
    ("instance_custom_data", Op::RayQuery_CandidateInstanceID, Op::RayQuery_CommittedInstanceID),
    ("instance_index", Op::RayQuery_CandidateInstanceIndex, Op::RayQuery_CommittedInstanceIndex),
    (
        "sbt_record_offset",
        Op::RayQuery_CandidateInstanceContributionToHitGroupIndex,
        Op::RayQuery_CommittedInstanceContributionToHitGroupIndex,
    ),
    ("geometry_index", Op::RayQuery_CandidateGeometryIndex, Op::RayQuery_CommittedGeometryIndex),
    ("primitive_index", Op::RayQuery_CandidatePrimitiveIndex, Op::RayQuery_CommittedPrimitiveIndex),
    (
        "object_to_world",
        Op::RayQuery_CandidateObjectToWorld3x4,
        Op::RayQuery_CommittedObjectToWorld3x4,
    ),
    (
        "world_to_object",
        Op::RayQuery_CandidateWorldToObject3x4,
        Op::RayQuery_CommittedWorldToObject3x4,
    ),
];

const OF_A_TRIANGLE: [Property; 2] = [
    (
        "barycentrics",
        Op::RayQuery_CandidateTriangleBarycentrics,
        Op::RayQuery_CommittedTriangleBarycentrics,
    ),
    (
        "front_face",
        Op::RayQuery_CandidateTriangleFrontFace,
        Op::RayQuery_CommittedTriangleFrontFace,
    ),
];

/// One bit each, so that a set of states is a mask.
#[derive(Clone, Copy)]
enum State {
    /// It has no valid ray.
    Idle = 1,
    Ready = 2,
    AtCandidate = 4,
    Finished = 8,
}

impl From<State> for Expr {
    fn from(state: State) -> Self {
        uint(state as u32)
    }
}

impl Translator<'_> {
    pub(super) fn new_ray_query(&self) -> Operand {
        let is_tracked = self.cx.target.checks.tracks_ray_queries;
        let state = is_tracked.then(|| self.f.variable_with(State::Idle));
        Operand::RayQuery(TrackedQuery { query: self.f.ray_query(RayFlags::empty()), state })
    }

    pub(super) fn ray_query(&self, node: Node, function: &RayQueryFunction) -> Result<()> {
        let (f, tracked) = (&self.f, self.tracked_query(node)?);
        let query = tracked.query;
        let set_state = |new: Expr| tracked.state.into_iter().for_each(|state| f.store(state, new));
        match *function {
            RayQueryFunction::Begin => set_state(State::Idle.into()),
            RayQueryFunction::Initialize { acceleration_structure, descriptor } => {
                let (scene, ray) = (self.handle(acceleration_structure)?, self.value(descriptor)?);
                let [flags, mask, t_min, t_max, origin, direction] =
                    [0, 1, 2, 3, 4, 5].map(|member| f.index(ray, uint(member)));
                set_state(State::Idle.into());
                let is_valid = || self.is_valid_ray(flags, [t_min, t_max], [origin, direction]);
                self.checked(tracked, &is_valid, &|| {
                    f.trace_inline(
                        query,
                        scene,
                        flags,
                        mask,
                        Ray::new(origin, t_min, direction, t_max),
                    );
                    set_state(State::Ready.into());
                });
            }
            RayQueryFunction::Proceed { result } => {
                let has_candidate = f.variable_with(false);
                self.in_states(tracked, &[State::Ready, State::AtCandidate], &|| {
                    let found = f.proceed(query);
                    f.store(has_candidate, found);
                    set_state(f.select(found, State::AtCandidate, State::Finished));
                });
                self.define(result, Operand::Value(f.load(has_candidate)));
            }
            RayQueryFunction::GenerateIntersection { hit_t } => {
                let t = self.value(hit_t)?;
                let is_allowed = || {
                    let [least, most] = [Op::RayQuery_RayTMin, Op::RayQuery_CommittedRayT]
                        .map(|bound| f.op(bound, [query]));
                    let is_box = f.not(self.is_at_triangle(tracked));
                    self.all(&[
                        is_box,
                        f.compare(Compare::Le, least, t),
                        f.compare(Compare::Le, t, most),
                    ])
                };
                let commit = || _ = f.op(Op::RayQuery_CommitProceduralPrimitiveHit, (query, t));
                self.in_states(tracked, &[State::AtCandidate], &|| {
                    self.checked(tracked, &is_allowed, &commit);
                });
            }
            RayQueryFunction::ConfirmIntersection => {
                let commit = || _ = f.op(Op::RayQuery_CommitNonOpaqueTriangleHit, [query]);
                self.in_states(tracked, &[State::AtCandidate], &|| {
                    self.checked(tracked, &|| self.is_at_triangle(tracked), &commit);
                });
            }
            RayQueryFunction::Terminate => {
                let abort = || _ = f.op(Op::RayQuery_Abort, [query]);
                self.in_states(tracked, &[State::Ready, State::AtCandidate], &abort);
            }
        }
        Ok(())
    }

    /// A `RayIntersection`, in which all that does not apply is zero.
    pub(super) fn intersection(&self, node: Node, is_committed: bool) -> Result<Expr> {
        let (f, tracked) = (&self.f, self.tracked_query(node)?);
        let ty = self.cx.module.special_types.ray_intersection;
        let ty = self.cx.types.data(ty.ok_or_else(|| misplaced("an intersection"))?)?;
        let hit = f.variable_with(f.zero(&ty));
        let read = |op| f.op(op, [tracked.query]);
        let kind = |kind: RayQueryIntersection| uint(kind as u32);
        if is_committed {
            self.in_states(tracked, &[State::Finished], &|| {
                // DXIL numbers the committed kinds as naga does.
                let status = read(Op::RayQuery_CommittedStatus);
                f.store(f.field(hit, "kind"), status);
                f.begin_if(f.compare(Compare::Ne, status, kind(RayQueryIntersection::None)));
                f.store(f.field(hit, "t"), read(Op::RayQuery_CommittedRayT));
                self.copy_properties(tracked, &OF_ANY_HIT, true, hit);
                f.begin_if(f.compare(Compare::Eq, status, kind(RayQueryIntersection::Triangle)));
                self.copy_properties(tracked, &OF_A_TRIANGLE, true, hit);
                f.end_if();
                f.end_if();
            });
        } else {
            self.in_states(tracked, &[State::AtCandidate], &|| {
                f.store(f.field(hit, "kind"), kind(RayQueryIntersection::Aabb));
                self.copy_properties(tracked, &OF_ANY_HIT, false, hit);
                f.begin_if(self.is_at_triangle(tracked));
                f.store(f.field(hit, "kind"), kind(RayQueryIntersection::Triangle));
                f.store(f.field(hit, "t"), read(Op::RayQuery_CandidateTriangleRayT));
                self.copy_properties(tracked, &OF_A_TRIANGLE, false, hit);
                f.end_if();
            });
        }
        Ok(f.load(hit))
    }

    fn copy_properties(&self, of: TrackedQuery, all: &[Property], is_committed: bool, hit: Place) {
        let f = &self.f;
        for &(member, of_candidate, of_committed) in all {
            let mut value =
                f.op(if is_committed { of_committed } else { of_candidate }, [of.query]);
            if matches!(f.type_of(value), crate::info::DataType::Matrix(_)) {
                value = f.intrinsic(Intrinsic::Transpose, [value]);
            }
            f.store(f.field(hit, member), value);
        }
    }

    fn tracked_query(&self, node: Node) -> Result<TrackedQuery> {
        match self.operand(node)? {
            Operand::RayQuery(tracked) => Ok(tracked),
            _ => Err(misplaced("a ray query")),
        }
    }

    fn is_at_triangle(&self, tracked: TrackedQuery) -> Expr {
        let kind = self.f.op(Op::RayQuery_CandidateType, [tracked.query]);
        self.f.compare(Compare::Eq, kind, uint(CANDIDATE_TRIANGLE))
    }

    fn is_valid_ray(&self, flags: Expr, [t_min, t_max]: [Expr; 2], vectors: [Expr; 2]) -> Expr {
        let f = &self.f;
        let is_finite =
            |vector| f.intrinsic(Intrinsic::All, [f.intrinsic(Intrinsic::IsFinite, [vector])]);
        let has_at_most_one = |set: RayFlag| {
            let present = f.binary(Binary::And, flags, uint(set.bits()));
            f.compare(Compare::Eq, f.binary(Binary::And, present, f.sub(present, uint(1))), uint(0))
        };
        let has_nan = f
            .intrinsic(Intrinsic::Any, [f.intrinsic(Intrinsic::IsNan, [f.vector([t_min, t_max])])]);
        let mut conditions = vec![f.not(has_nan), f.compare(Compare::Ge, t_min, float(0.0))];
        conditions.push(f.compare(Compare::Le, t_min, t_max));
        conditions.extend(vectors.map(is_finite));
        conditions.extend(EXCLUSIVE_FLAGS.map(has_at_most_one));
        self.all(&conditions)
    }

    fn all(&self, conditions: &[Expr]) -> Expr {
        conditions.iter().fold(true.into(), |all, &next| self.f.binary(Binary::And, all, next))
    }

    fn in_states(&self, tracked: TrackedQuery, states: &[State], write: &dyn Fn()) {
        let Some(state) = tracked.state else { return write() };
        let (f, mask) = (&self.f, states.iter().map(|&state| state as u32).sum());
        let is_allowed =
            || f.compare(Compare::Ne, f.binary(Binary::And, state, uint(mask)), uint(0));
        self.checked(tracked, &is_allowed, write);
    }

    /// Writes code that runs only under a condition, or always if the query is not tracked.
    fn checked(&self, tracked: TrackedQuery, condition: &dyn Fn() -> Expr, write: &dyn Fn()) {
        if tracked.state.is_none() {
            return write();
        }
        self.f.begin_if(condition());
        write();
        self.f.end_if();
    }
}
