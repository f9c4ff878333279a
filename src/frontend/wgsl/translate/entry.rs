//! What surrounds the entry's own function: its inputs before it, and its outputs after it.

use naga::{Binding, BuiltIn, Interpolation, ShaderStage};

use super::{Operand, Translator, uint};
use crate::builder::high::Expr;
use crate::frontend::vulkan::system::Start;
use crate::frontend::vulkan::{system, unsupported};
use crate::frontend::wgsl::signature::{self, Output, Varying};
use crate::frontend::wgsl::target::SystemConstants;
use crate::info::ScalarType;
use crate::{Error, Result};

impl Translator<'_> {
    pub(super) fn write_entry(&mut self) -> Result<()> {
        let cx = self.cx;
        self.f.set_precise(cx.signatures.is_invariant);
        self.declare_globals()?;
        if self.is_debugged {
            self.describe_entry();
        }
        if cx.target.checks.zeroes_workgroup_memory {
            self.zero_workgroup_memory();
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
            BuiltIn::Position { .. } => system::fragment_position(f, f.input(&semantic)),
            BuiltIn::VertexIndex => f.add(f.input(&semantic), self.draw_start(Start::Vertex)?),
            BuiltIn::InstanceIndex => f.add(f.input(&semantic), self.draw_start(Start::Instance)?),
            BuiltIn::BaseVertex => f.convert(f.input("SV_StartVertexLocation"), ScalarType::U32),
            BuiltIn::BaseInstance => f.input("SV_StartInstanceLocation"),
            BuiltIn::ViewIndex => f.input("SV_ViewID"),
            BuiltIn::SampleMask => f.input("SV_Coverage"),
            BuiltIn::GlobalInvocationId => f.input("SV_DispatchThreadID"),
            BuiltIn::LocalInvocationId => f.input("SV_GroupThreadID"),
            BuiltIn::LocalInvocationIndex => f.input("SV_GroupIndex"),
            BuiltIn::WorkGroupId => f.input("SV_GroupID"),
            BuiltIn::WorkGroupSize => f.vector(self.cx.entry.workgroup_size.map(uint)),
            BuiltIn::NumWorkGroups => self.workgroup_counts()?,
            BuiltIn::SubgroupSize => f.wave_lane_count(),
            BuiltIn::SubgroupInvocationId => f.wave_lane_index(),
            BuiltIn::SubgroupId => system::subgroup_id(f),
            BuiltIn::NumSubgroups => system::subgroup_count(f, self.threads()),
            _ if !semantic.is_empty() => f.input(&semantic),
            _ => return Err(unsupported(format_args!("the built-in input {built_in:?}"))),
        })
    }

    fn draw_start(&self, start: Start) -> Result<Expr> {
        match self.cx.target.system_constants {
            SystemConstants::Standalone(options) => {
                system::draw_start(&self.f, options, self.cx.model, start)
            }
            SystemConstants::Naga(None) => Ok(uint(0)),
            SystemConstants::Naga(Some(at)) => {
                Ok(system::special_constants(&self.f, at)?[start as usize])
            }
        }
    }

    fn workgroup_counts(&self) -> Result<Expr> {
        match self.cx.target.system_constants {
            SystemConstants::Standalone(options) => system::workgroup_counts(&self.f, options),
            SystemConstants::Naga(Some(at)) => {
                Ok(self.f.vector(system::special_constants(&self.f, at)?))
            }
            SystemConstants::Naga(None) => {
                Err(Error::invalid("the number of workgroups needs a `special_constants_binding`"))
            }
        }
    }
}
