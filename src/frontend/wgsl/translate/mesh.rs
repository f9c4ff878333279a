//! The ends of task and mesh shaders.
//!
//! In WGSL a mesh shader fills a workgroup variable, in any order. In DXIL it first states its
//! counts, and cannot read what it has output. So the variable is copied out when all is done.

use naga::back::TaskDispatchLimits;
use naga::{Barrier, BuiltIn, GlobalVariable, MeshStageInfo, Type};

use super::{Operand, Translator, misplaced, uint};
use crate::Result;
use crate::builder::high::{Expr, Intrinsic, Place};
use crate::builder::{Binary, Compare};
use crate::frontend::vulkan::workgroup;
use crate::frontend::wgsl::signature;

impl Translator<'_> {
    pub(super) fn dispatch_mesh(&self, mut groups: Expr) -> Result<()> {
        let payload = self.cx.entry.task_payload.ok_or_else(|| misplaced("a payload"))?;
        self.barrier(Barrier::WORK_GROUP, true);
        if let Some(limits) = self.cx.target.checks.task_limits {
            groups = self.f.select(self.is_within(groups, limits), groups, uint(0));
        }
        self.f.dispatch_mesh(groups, self.global_place(payload)?);
        Ok(())
    }

    /// Divides the limit, since the product of the counts could overflow.
    fn is_within(&self, groups: Expr, limits: TaskDispatchLimits) -> Expr {
        let f = &self.f;
        let each_fits = f.compare(Compare::Le, groups, uint(limits.max_mesh_workgroups_per_dim));
        let divisors = f.intrinsic(Intrinsic::Max, [groups, uint(1)]);
        let most_layers =
            [0, 1].into_iter().fold(uint(limits.max_mesh_workgroups_total), |most, axis| {
                f.div(most, f.index(divisors, uint(axis)))
            });
        let total_fits = f.compare(Compare::Le, f.index(groups, uint(2)), most_layers);
        f.binary(Binary::And, f.intrinsic(Intrinsic::All, [each_fits]), total_fits)
    }

    pub(super) fn output_mesh(&self, mesh: &MeshStageInfo) -> Result<()> {
        let (f, signatures) = (&self.f, self.cx.signatures);
        let variable = self.global_place(mesh.output_variable)?;
        let ty = self.cx.module.global_variables[mesh.output_variable].ty;
        let part = |built_in| Result::<_>::Ok(f.element(variable, self.member_for(ty, built_in)?));
        let count = |built_in, most| {
            Result::<_>::Ok(f.intrinsic(Intrinsic::Min, [f.load(part(built_in)?), uint(most)]))
        };
        self.barrier(Barrier::WORK_GROUP, true);
        let vertex_count = count(BuiltIn::VertexCount, mesh.max_vertices)?;
        let primitive_count = count(BuiltIn::PrimitiveCount, mesh.max_primitives)?;
        f.set_mesh_output_counts(vertex_count, primitive_count);

        let (vertices, primitives) = (part(BuiltIn::Vertices)?, part(BuiltIn::Primitives)?);
        workgroup::share_out(f, self.threads(), vertex_count, mesh.max_vertices, &|index| {
            let vertex = f.load(f.element(vertices, index));
            for output in &signatures.outputs {
                f.set_vertex_output(&output.semantic, index, self.output_value(vertex, output));
            }
        });
        let indices = self.member_for(mesh.primitive_output_type, mesh.topology.to_builtin())?;
        workgroup::share_out(f, self.threads(), primitive_count, mesh.max_primitives, &|index| {
            let primitive = f.load(f.element(primitives, index));
            f.set_indices(index, f.index(primitive, indices));
            for output in &signatures.primitive_outputs {
                f.set_primitive_output(
                    &output.semantic,
                    index,
                    self.output_value(primitive, output),
                );
            }
        });
        Ok(())
    }

    /// The index of the member of a struct that is this built-in.
    fn member_for(&self, ty: naga::Handle<Type>, built_in: BuiltIn) -> Result<Expr> {
        let mut members = signature::varyings(self.cx.module, ty, None);
        let found = members.find(|member| member.built_in() == Some(built_in));
        found.and_then(|found| found.member).map(uint).ok_or_else(|| misplaced("a mesh"))
    }

    fn global_place(&self, global: naga::Handle<GlobalVariable>) -> Result<Place> {
        match self.globals[global.index()] {
            Operand::Pointer(place, _) => Ok(place),
            _ => Err(misplaced("workgroup memory")),
        }
    }
}
