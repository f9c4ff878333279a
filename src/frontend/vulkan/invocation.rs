//! What surrounds the code of an entry: its variables before it, and its outputs after it.
//!
//! A control shader is two functions in Direct3D. One runs for each control point. The other runs
//! once for the patch, so it runs the source's entry for each control point in turn, and keeps only
//! the outputs of the patch.

use std::cell::{Cell, RefCell};

use super::entry::Main;
use super::model::Needs;
use super::shader::{GlobalId, GlobalKind, Shader};
use super::varyings::Signatures;
use super::{LoopBound, shared_symbol, uint, workgroup};
use crate::builder::high::{Body, Expr, Place};
use crate::builder::{Barrier, Block, Compare};
use crate::frontend::Options;
use crate::info::{
    DataType, Entry, InputPrimitive, ScalarType, ShaderModel, ShaderStage, SignatureKind,
};
use crate::{Result, Span};

/// What is known before any code is written.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(super) shader: &'a Shader,
    pub(super) options: &'a Options,
    pub(super) entry: &'a Entry,
    pub(super) signatures: &'a Signatures,
    pub(super) needs: &'a Cell<Needs>,
    pub(super) model: ShaderModel,
    pub(super) fallbacks: Fallbacks,
}

/// Slower code, for the few shaders that are no valid DXIL without it.
#[derive(Clone, Copy, Default)]
pub(super) struct Fallbacks {
    pub(super) bounds_loops: bool,
    pub(super) stages_mesh_outputs: bool,
    /// DXIL must write its system values, even if it emits no vertex or every path discards.
    pub(super) always_writes_outputs: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Entry,
    /// A hull shader's patch-constant function.
    Patch,
}

/// One function of the shader, while its code is written.
pub(crate) struct Invocation<'a, 'm> {
    pub(crate) f: &'a Body<'m>,
    pub(super) cx: Context<'a>,
    pub(super) phase: Phase,
    pub(super) span: Cell<Span>,
    /// For each global that has one, its memory. An output is kept in a variable until the end.
    pub(super) places: Vec<Option<Place>>,
    /// For each global that has one, its dynamic offset.
    pub(super) offsets: Vec<Option<Expr>>,
    /// The block that writes the outputs, and the one after it.
    epilogue: Block,
    end: Block,
    /// In the patch's function, the control point whose code is running.
    control_point: Option<Place>,
    /// What a task shader dispatches.
    pub(super) mesh_groups: Option<Place>,
    /// A mesh's counts of vertices and primitives, if its outputs are staged.
    pub(super) staged_counts: Option<Place>,
    loop_bound: Option<LoopBound>,
    /// How many subgroup operations have been written.
    pub(crate) subgroup_operations: Cell<usize>,
    pub(super) patch_order: RefCell<PatchOrder>,
}

/// What a control shader has done around its barriers.
#[derive(Default)]
pub(super) struct PatchOrder {
    pub(super) has_passed_barrier: bool,
    /// Whether it has read an output since, which another invocation may have written.
    pub(super) has_read_others: bool,
    pub(super) written: Vec<GlobalId>,
    pub(super) written_before_barrier: Vec<GlobalId>,
}

/// The memory that a barrier orders.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fence {
    pub(crate) resources: bool,
    pub(crate) workgroup: bool,
    /// Whether only the workgroup has to see the writes to resources.
    pub(crate) is_within_group: bool,
}

impl<'a, 'm> Invocation<'a, 'm> {
    pub(super) fn new(f: &'a Body<'m>, cx: Context<'a>, phase: Phase) -> Result<Self> {
        let stage = cx.shader.stage;
        let [epilogue, end] = f.with_low(|f| ["epilogue", "end"].map(|name| f.block(name)));
        let mut invocation = Self {
            f,
            cx,
            phase,
            span: Cell::new(Span::NONE),
            places: Vec::new(),
            offsets: Vec::new(),
            epilogue,
            end,
            control_point: (phase == Phase::Patch).then(|| f.variable_with(uint(0))),
            mesh_groups: (stage == ShaderStage::Amplification)
                .then(|| f.variable_with(f.vector([uint(0); 3]))),
            staged_counts: (cx.fallbacks.stages_mesh_outputs)
                .then(|| f.group_shared("mesh.counts", DataType::Vector(ScalarType::U32, 2))),
            loop_bound: cx.fallbacks.bounds_loops.then(|| LoopBound::new(f)),
            subgroup_operations: Cell::new(0),
            patch_order: RefCell::default(),
        };
        f.set_precise(invocation.is_precise());
        invocation.declare_globals()?;
        Ok(invocation)
    }

    pub(crate) fn is_precise(&self) -> bool {
        self.cx.shader.modes.is_precise || self.cx.signatures.is_invariant
    }

    pub(crate) fn rounds_halves_to_nearest(&self) -> bool {
        self.cx.shader.modes.rounds_halves_to_nearest
    }

    fn declare_globals(&mut self) -> Result<()> {
        let (f, shader) = (self.f, self.cx.shader);
        let (mut zeroed, mut bytes) = (Vec::from_iter(self.staged_counts), 0);
        for (id, global) in shader.globals.iter().enumerate() {
            self.set_location(global.span);
            let symbol = || shared_symbol(&global.name, id);
            let place = match &global.kind {
                GlobalKind::Varying(varying)
                    if varying.is_output && !self.cx.signatures.cells[id].is_empty() =>
                {
                    match (shader.stage, self.staged_counts) {
                        (_, Some(_)) => {
                            workgroup::reserve(&mut bytes, &global.name, &varying.ty)
                                .map_err(|it| it.at(global.span))?;
                            Some(f.group_shared(&symbol(), &varying.ty))
                        }
                        (ShaderStage::Mesh, None) => None,
                        (stage, None) => {
                            Some(f.variable_with(f.zero(varying.element_type(stage)?)))
                        }
                    }
                }
                GlobalKind::Ray(role, ty) => Some(self.ray_data(*role, ty)),
                GlobalKind::Workgroup(ty) if global.is_used => {
                    workgroup::reserve(&mut bytes, &global.name, ty)
                        .map_err(|it| it.at(global.span))?;
                    zeroed.push(f.group_shared(&symbol(), ty));
                    zeroed.last().copied()
                }
                GlobalKind::TaskPayload(ty) if shader.stage == ShaderStage::Amplification => {
                    zeroed.push(f.group_shared_payload(&symbol(), ty));
                    zeroed.last().copied()
                }
                GlobalKind::TaskPayload(ty) => Some(f.mesh_payload(ty)),
                _ => None,
            };
            self.places.push(place);
            self.offsets.push(self.dynamic_offset(global).map_err(|it| it.at(global.span))?);
        }
        workgroup::zero(f, self.threads(), &zeroed);
        Ok(())
    }

    pub(super) fn run(&self, main: Main<'_>) -> Result<()> {
        let f = self.f;
        match (self.control_point, &self.cx.entry.hull) {
            (Some(point), Some(hull)) => {
                f.begin_loop();
                main(self)?;
                f.store(point, f.add(point, uint(1)));
                f.break_if(f.compare(Compare::Ge, point, uint(hull.output_control_points)));
                f.end_loop();
            }
            _ => main(self)?,
        }
        self.jump_then_switch_to(self.epilogue, self.epilogue);
        match (self.mesh_groups, self.staged_counts) {
            (Some(groups), _) => self.dispatch_mesh(groups)?,
            (_, Some(counts)) => self.write_staged_outputs(counts)?,
            _ if self.cx.shader.stage == ShaderStage::Geometry
                && !self.cx.fallbacks.always_writes_outputs => {}
            _ => self.write_outputs()?,
        }
        self.jump_then_switch_to(self.end, self.end);
        Ok(())
    }

    fn jump_then_switch_to(&self, target: Block, next: Block) {
        self.f.with_low(|f| {
            f.jump(target);
            f.switch_to(next);
        });
    }

    /// Copies the variables that stand for outputs to the signature.
    fn write_outputs(&self) -> Result<()> {
        let wanted = match self.phase {
            Phase::Entry => SignatureKind::Output,
            Phase::Patch => SignatureKind::PatchConstant,
        };
        for (id, global) in self.cx.shader.globals.iter().enumerate() {
            if let (GlobalKind::Varying(_), Some(variable)) = (&global.kind, self.places[id]) {
                self.set_location(global.span);
                self.write_cells(
                    &self.cx.signatures.cells[id],
                    self.f.load(variable),
                    Some(wanted),
                    None,
                )?;
            }
        }
        Ok(())
    }

    pub(crate) fn emit_vertex(&self) -> Result<()> {
        let span = self.span.get();
        self.write_outputs()?;
        self.set_location(span);
        self.f.emit_vertex(0);
        Ok(())
    }

    /// Ends the invocation, from any depth of calls and loops.
    pub(crate) fn terminate(&self) {
        self.f.leave_to(self.epilogue);
    }

    /// Unlike HLSL's `discard`, it ends the invocation.
    pub(crate) fn kill(&self) {
        self.f.discard();
        self.f.leave_to(if self.cx.fallbacks.always_writes_outputs {
            self.epilogue
        } else {
            self.end
        });
    }

    /// To be called in each iteration of each loop. It writes code only in a shader that has a
    /// loop with no way out.
    pub(crate) fn count_iteration(&self) {
        if let Some(bound) = self.loop_bound {
            self.f.begin_if(bound.is_reached(self.f));
            self.terminate();
            self.f.end_if();
        }
    }

    /// With `syncs_group`, every thread of the workgroup reaches it. A subgroup's lanes run
    /// together, so its barrier only orders memory.
    pub(crate) fn barrier(&self, syncs_group: bool, fence: Fence) {
        if self.cx.shader.stage == ShaderStage::Hull && syncs_group {
            let order = &mut *self.patch_order.borrow_mut();
            order.has_passed_barrier = true;
            order.written_before_barrier.append(&mut order.written);
            return;
        }
        let has_group = self.cx.entry.num_threads.is_some();
        let mut barrier = Barrier::empty();
        if fence.resources {
            barrier |= match fence.is_within_group && has_group {
                true => Barrier::GROUP_UAVS,
                false => Barrier::DEVICE_UAVS,
            };
        }
        // A barrier must order some memory.
        let needs_memory = syncs_group && barrier.is_empty();
        barrier.set(Barrier::GROUP_SHARED, has_group && (fence.workgroup || needs_memory));
        barrier.set(Barrier::SYNC_GROUP, has_group && syncs_group);
        if !barrier.is_empty() {
            self.f.barrier(barrier);
        }
    }

    pub(super) fn threads(&self) -> u32 {
        self.cx.entry.num_threads.into_iter().flatten().fold(1, u32::saturating_mul)
    }

    pub(super) fn control_point(&self) -> Expr {
        match self.control_point {
            Some(point) => self.f.load(point),
            None => self.f.input("SV_OutputControlPointID"),
        }
    }

    /// How many vertices an arrayed input really has.
    pub(super) fn input_vertices(&self) -> u32 {
        let entry = self.cx.entry;
        let of_patch = entry.hull.as_ref().map(|hull| hull.input_control_points);
        let of_patch = of_patch.or(entry.domain.map(|domain| domain.input_control_points));
        of_patch.unwrap_or(entry.geometry.as_ref().map_or(3, |it| vertices_of(it.input)))
    }
}

pub(crate) fn vertices_of(primitive: InputPrimitive) -> u32 {
    match primitive {
        InputPrimitive::Point => 1,
        InputPrimitive::Line => 2,
        InputPrimitive::LineWithAdjacency => 4,
        InputPrimitive::TriangleWithAdjacency => 6,
        _ => 3,
    }
}
