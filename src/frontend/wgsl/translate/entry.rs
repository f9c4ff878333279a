//! What surrounds the entry's own function: its inputs before it, and its outputs after it.

use naga::{Binding, BuiltIn, Interpolation, ShaderStage};

use super::bits::float;
use super::{Operand, Translator, uint};
use crate::builder::high::Expr;
use crate::frontend::wgsl::failure::{Failure, Result};
use crate::frontend::wgsl::signature::{self, Output, Varying};
use crate::frontend::wgsl::target::Convention;
use crate::info::{DataType, ScalarType};

impl Translator<'_> {
    pub(super) fn write_entry(&mut self) -> Result<()> {
        let cx = self.cx;
        self.f.set_precise(cx.signatures.is_invariant);
        self.declare_globals()?;
        if cx.target.checks.zeroes_workgroup_memory {
            self.zero_workgroup_memory()?;
        }
        for argument in &cx.entry.function.arguments {
            let varyings = signature::varyings(cx.module, argument.ty, argument.binding.as_ref());
            let parts: Result<Vec<_>> = varyings.map(|varying| self.input(varying)).collect();
            let whole = self.f.construct(&cx.types.data(argument.ty)?, parts?);
            self.frame.arguments.push(Operand::Value(whole));
        }
        let result = self.write_body()?;
        match &cx.entry.mesh_info {
            Some(mesh) => self.output_mesh(mesh)?,
            None if cx.entry.stage == ShaderStage::Task => self.dispatch_mesh(result)?,
            None => {
                for output in &cx.signatures.outputs {
                    self.f.set_output(&output.semantic, self.output_value(result, output));
                }
            }
        }
        Ok(())
    }

    /// The part of a result, a vertex or a primitive that goes to one element.
    pub(super) fn output_value(&self, whole: Expr, output: &Output) -> Expr {
        let f = &self.f;
        let value = output.member.map_or(whole, |member| f.index(whole, uint(member)));
        output.distances.clone().map_or(value, |distances| {
            f.vector(Vec::from_iter(distances.map(|at| f.index(value, uint(at)))))
        })
    }

    fn input(&self, input: Varying<'_>) -> Result<Expr> {
        let f = &self.f;
        let semantic = signature::input_semantic(input.binding).unwrap_or_default();
        let built_in = match *input.binding {
            Binding::Location { interpolation: Some(Interpolation::PerVertex), .. } => {
                let vertices = [0, 1, 2].map(|vertex| f.input_at(&semantic, uint(vertex)));
                return Ok(f.construct(&self.cx.types.data(input.ty)?, vertices));
            }
            Binding::Location { .. } => return Ok(f.input(&semantic)),
            Binding::BuiltIn(built_in) => built_in,
        };
        Ok(match built_in {
            // Direct3D gives clip space's W, where the other APIs give its reciprocal.
            BuiltIn::Position { .. } => {
                let position = f.input(&semantic);
                f.vector([f.swizzle(position, "xyz"), f.div(float(1.0), f.swizzle(position, "w"))])
            }
            BuiltIn::VertexIndex => self.counted_from_first(f.input(&semantic), 0)?,
            BuiltIn::InstanceIndex => self.counted_from_first(f.input(&semantic), 1)?,
            BuiltIn::BaseVertex => f.convert(f.input("SV_StartVertexLocation"), ScalarType::U32),
            BuiltIn::BaseInstance => f.input("SV_StartInstanceLocation"),
            BuiltIn::ViewIndex => f.input("SV_ViewID"),
            BuiltIn::SampleMask => f.input("SV_Coverage"),
            BuiltIn::GlobalInvocationId => f.input("SV_DispatchThreadID"),
            BuiltIn::LocalInvocationId => f.input("SV_GroupThreadID"),
            BuiltIn::LocalInvocationIndex => f.input("SV_GroupIndex"),
            BuiltIn::WorkGroupId => f.input("SV_GroupID"),
            BuiltIn::WorkGroupSize => f.vector(self.cx.entry.workgroup_size.map(uint)),
            BuiltIn::NumWorkGroups => f.vector(self.special_constants()?.ok_or_else(|| {
                Failure::invalid("the number of workgroups needs a `special_constants_binding`")
            })?),
            BuiltIn::SubgroupSize => f.wave_lane_count(),
            BuiltIn::SubgroupInvocationId => f.wave_lane_index(),
            BuiltIn::SubgroupId => f.div(f.input("SV_GroupIndex"), f.wave_lane_count()),
            BuiltIn::NumSubgroups => {
                let lanes = f.wave_lane_count();
                f.div(f.add(lanes, uint(self.threads().saturating_sub(1))), lanes)
            }
            _ if !semantic.is_empty() => f.input(&semantic),
            _ => return Err(Failure::unsupported(format_args!("the built-in input {built_in:?}"))),
        })
    }

    /// Direct3D counts vertices and instances from 0 in each draw. wgpu passes the first of each.
    fn counted_from_first(&self, index: Expr, constant: usize) -> Result<Expr> {
        if self.cx.target.convention == Convention::Standalone {
            return Ok(index);
        }
        Ok(self.special_constants()?.map_or(index, |words| self.f.add(index, words[constant])))
    }

    fn special_constants(&self) -> Result<Option<[Expr; 3]>> {
        let Some(binding) = self.cx.target.bindings.special_constants() else { return Ok(None) };
        let (name, ty, members) = match self.cx.target.convention {
            Convention::Standalone => ("num_workgroups", "WorkgroupCounts", ["x", "y", "z"]),
            Convention::NagaHlsl => {
                ("_NagaConstants", "NagaConstants", ["first_vertex", "first_instance", "other"])
            }
        };
        let contents = DataType::structure(ty, members.map(|member| (member, ScalarType::U32)))?;
        let buffer = self.constant_buffer(name, contents, binding);
        Ok(Some(members.map(|member| self.f.load(self.f.field(buffer, member)))))
    }
}
