//! Reads inputs, and reads and writes the outputs that are not simply a variable: those of control
//! and mesh shaders.

use std::ops::Range;

use super::invocation::{Invocation, Phase};
use super::mesh::needs_staging;
use super::pointers::{Pointer, clamped, part};
use super::shader::{GlobalId, GlobalKind, Varying};
use super::varyings::Cell;
use super::{constant_part, float, scalars, uint, unsupported};
use crate::builder::high::{Expr, Intrinsic};
use crate::builder::{Compare, Op};
use crate::info::{DataType, ScalarType, ShaderStage, SignatureKind};
use crate::{Error, Result};

/// Direct3D takes an offset within a pixel in these parts of it, from -8 to 7.
const PIXEL_STEPS: f64 = 16.0;

#[derive(Clone)]
pub(crate) struct VaryingPointer {
    global: GlobalId,
    /// The vertex or primitive of an arrayed variable, once that is chosen.
    vertex: Option<Expr>,
    /// The indices within one vertex.
    path: Vec<Expr>,
}

impl VaryingPointer {
    pub(super) fn to(global: GlobalId) -> Self {
        Self { global, vertex: None, path: Vec::new() }
    }
}

/// Where in a pixel an input is read.
#[derive(Clone, Copy)]
pub(crate) enum Interpolant {
    Declared,
    Centroid,
    Sample(Expr),
    /// From the pixel's centre, in pixels.
    Offset(Expr),
}

/// The part of a vertex that the constant indices at the start of a path lead to.
struct Prefix<'p> {
    ty: DataType,
    cells: Range<usize>,
    rest: &'p [Expr],
}

impl Invocation<'_, '_> {
    fn varying(&self, pointer: &VaryingPointer) -> Result<&Varying> {
        match &self.cx.shader.globals[pointer.global].kind {
            GlobalKind::Varying(varying) => Ok(varying),
            _ => Err(Error::invalid("this is no input or output")),
        }
    }

    fn lacks_vertex(&self, pointer: &VaryingPointer) -> Result<bool> {
        Ok(pointer.vertex.is_none() && self.varying(pointer)?.is_arrayed(self.cx.shader.stage))
    }

    fn vertices(&self, varying: &Varying) -> u32 {
        match &varying.ty {
            DataType::Array(array) if varying.is_output => array.length,
            _ => self.input_vertices(),
        }
    }

    pub(super) fn varying_element(
        &self,
        whole: &VaryingPointer,
        index: Expr,
    ) -> Result<VaryingPointer> {
        let (varying, mut pointer) = (self.varying(whole)?, whole.clone());
        if self.lacks_vertex(whole)? {
            pointer.vertex = Some(clamped(self.f, index, self.vertices(varying).saturating_sub(1)));
            return Ok(pointer);
        }
        let vertex = varying.element_type(self.cx.shader.stage)?.clone();
        let ty =
            whole.path.iter().try_fold(vertex, |ty, &at| part(self.f, &ty, at).map(|it| it.0))?;
        pointer.path.push(part(self.f, &ty, index)?.1);
        Ok(pointer)
    }

    fn prefix<'p>(&self, pointer: &'p VaryingPointer) -> Result<Prefix<'p>> {
        let mut ty = self.varying(pointer)?.element_type(self.cx.shader.stage)?.clone();
        let (mut first, mut rest) = (0, pointer.path.as_slice());
        while let Some(at) = rest.first().and_then(|&index| self.f.integer_value(index)) {
            let Some((inner, before)) =
                u32::try_from(at).ok().and_then(|at| constant_part(&ty, at))
            else {
                break;
            };
            (ty, first, rest) = (inner, first + before, &rest[1..]);
        }
        Ok(Prefix { cells: first..first + ty.scalar_count() as usize, ty, rest })
    }

    fn cells(&self, pointer: &VaryingPointer, range: Range<usize>) -> Result<&[Cell]> {
        let cells = self.cx.signatures.cells[pointer.global].get(range);
        cells.ok_or_else(|| Error::invalid("the variable is not in the entry's interface"))
    }

    pub(super) fn load_varying(&self, pointer: &VaryingPointer) -> Result<Expr> {
        let (f, varying) = (self.f, self.varying(pointer)?);
        if let (true, DataType::Array(array)) = (self.lacks_vertex(pointer)?, &varying.ty) {
            let length = crate::support::limits::vulkan::VARYING_SCALARS.check(array.length)?;
            let vertices = (0..)
                .take(length)
                .map(|at| self.load_varying(&self.varying_element(pointer, uint(at))?));
            return Ok(f.construct(&varying.ty, vertices.collect::<Result<Vec<_>>>()?));
        }
        if !varying.is_output {
            return self.read(pointer, Interpolant::Declared);
        }
        let Some(variable) = self.places[pointer.global] else {
            return Err(needs_staging());
        };
        self.check_patch_order(pointer, false)?;
        let own = f.load(pointer.path.iter().fold(variable, |place, &at| f.element(place, at)));
        Ok(match (pointer.vertex, self.phase) {
            (Some(vertex), Phase::Patch) => {
                let is_own = f.compare(Compare::Eq, vertex, self.control_point());
                f.select(is_own, own, self.read(pointer, Interpolant::Declared)?)
            }
            _ => own,
        })
    }

    pub(crate) fn interpolate(&self, input: &Pointer, at: Interpolant) -> Result<Expr> {
        match input {
            Pointer::Varying(pointer) => self.read(pointer, at),
            Pointer::Swizzled(pointer, positions) => {
                Ok(self.f.shuffle(self.read(pointer, at)?, positions))
            }
            _ => Err(Error::invalid("only an input can be interpolated")),
        }
    }

    fn read(&self, pointer: &VaryingPointer, at: Interpolant) -> Result<Expr> {
        let (f, Prefix { ty, cells, rest }) = (self.f, self.prefix(pointer)?);
        let mut computed = None;
        let parts = self.cells(pointer, cells)?.iter().zip(scalars(&ty)).map(|(&cell, scalar)| {
            let value = match cell {
                Cell::Element { signature, id, row, column } => {
                    self.read_element(signature, [id, row, column], pointer.vertex, at)
                }
                Cell::BuiltIn(built_in, component) => {
                    let whole = match computed {
                        Some((known, whole)) if known == built_in => whole,
                        _ => computed.insert((built_in, self.built_in(built_in)?)).1,
                    };
                    match f.type_of(whole) {
                        ty if component >= ty.scalar_count() => uint(0),
                        DataType::Matrix(matrix) => {
                            let column = f.index(whole, uint(component / matrix.columns));
                            f.index(column, uint(component % matrix.columns))
                        }
                        _ => f.index(whole, uint(component)),
                    }
                }
                Cell::Indices | Cell::Dropped => uint(0),
            };
            Ok(f.convert(value, scalar))
        });
        let value = f.construct(&ty, parts.collect::<Result<Vec<_>>>()?);
        Ok(rest.iter().fold(value, |whole, &index| f.index(whole, index)))
    }

    fn read_element(
        &self,
        signature: SignatureKind,
        [id, row, column]: [u32; 3],
        vertex: Option<Expr>,
        at: Interpolant,
    ) -> Expr {
        let f = self.f;
        let elements = self.cx.entry.signature(signature);
        let is_flat = elements[id as usize].interpolation == crate::info::Interpolation::Constant;
        match (signature, vertex, if is_flat { Interpolant::Declared } else { at }) {
            (SignatureKind::PatchConstant, ..) => f.op(Op::LoadPatchConstant, (id, row, column)),
            (SignatureKind::Output, vertex, _) => {
                f.op(Op::LoadOutputControlPoint, (id, row, column, vertex.unwrap_or(uint(0))))
            }
            // The operation takes only a constant vertex.
            (_, Some(vertex), _) if self.cx.shader.stage == ShaderStage::Pixel => {
                let of = |vertex: u32| f.op(Op::AttributeAtVertex, (id, row, column, vertex));
                f.index(f.vector([0, 1, 2].map(of)), vertex)
            }
            (_, vertex, Interpolant::Declared) => {
                f.op(Op::LoadInput, (id, row, column, vertex.unwrap_or(Expr::UNDEFINED)))
            }
            (.., Interpolant::Centroid) => f.op(Op::EvalCentroid, (id, row, column)),
            (.., Interpolant::Sample(sample)) => {
                f.op(Op::EvalSampleIndex, (id, row, column, sample))
            }
            (.., Interpolant::Offset(offset)) => {
                let steps = f.mul(f.convert(offset, ScalarType::F32), float(PIXEL_STEPS));
                let bounds = [float(-PIXEL_STEPS / 2.0), float(PIXEL_STEPS / 2.0 - 1.0)];
                let steps = [f.intrinsic(Intrinsic::Floor, [steps]), bounds[0], bounds[1]];
                let steps = f.convert(f.intrinsic(Intrinsic::Clamp, steps), ScalarType::I32);
                f.op(Op::EvalSnapped, (id, row, column, steps))
            }
        }
    }

    pub(super) fn store_varying(&self, pointer: &VaryingPointer, value: Expr) -> Result<()> {
        let (f, varying) = (self.f, self.varying(pointer)?);
        if !varying.is_output {
            return Err(Error::invalid("an input cannot be written"));
        }
        if self.lacks_vertex(pointer)? {
            if self.cx.shader.stage == ShaderStage::Hull {
                return Err(Error::invalid("a control shader can write only its own vertex"));
            }
            let count =
                crate::support::limits::vulkan::VARYING_SCALARS.check(self.vertices(varying))?;
            return (0..).take(count).try_for_each(|at| {
                self.store_varying(
                    &self.varying_element(pointer, uint(at))?,
                    f.index(value, uint(at)),
                )
            });
        }
        if let Some(variable) = self.places[pointer.global] {
            self.check_patch_order(pointer, true)?;
            f.store(pointer.path.iter().fold(variable, |place, &at| f.element(place, at)), value);
            return Ok(());
        }
        let Prefix { ty, cells, rest } = self.prefix(pointer)?;
        // After an error of the builder's, no index is a constant.
        let Some(&index) = rest.first().filter(|_| !f.has_failed()) else {
            return self.write_cells(self.cells(pointer, cells)?, value, None, pointer.vertex);
        };
        // Each location is an element of its own, so an index is tried against each.
        let parts = ty.scalar_count() / part(f, &ty, index)?.0.scalar_count().max(1);
        for at in 0..parts {
            let mut chosen = pointer.clone();
            chosen.path[pointer.path.len() - rest.len()] = uint(at);
            f.begin_if(f.compare(Compare::Eq, index, uint(at)));
            self.store_varying(&chosen, value)?;
            f.end_if();
        }
        Ok(())
    }

    /// Writes the cells of the `wanted` signature, or of any. Only a mesh shader names a `vertex`.
    pub(super) fn write_cells(
        &self,
        cells: &[Cell],
        value: Expr,
        wanted: Option<SignatureKind>,
        vertex: Option<Expr>,
    ) -> Result<()> {
        let f = self.f;
        if let (Some(Cell::Indices), Some(primitive)) = (cells.first(), vertex) {
            if cells.len() == 1 {
                return Err(needs_staging());
            }
            f.set_indices(primitive, f.convert(value, ScalarType::U32));
            return Ok(());
        }
        let values = f.scalars(value).into_iter().zip(scalars(&f.type_of(value)));
        for (&cell, (value, scalar)) in cells.iter().zip(values) {
            let Cell::Element { signature, id, row, column } = cell else { continue };
            let stored = if scalar == ScalarType::Bool { ScalarType::U32 } else { scalar };
            let value = f.convert(f.from_scalars(scalar, &[value]), stored);
            match (signature, vertex) {
                _ if wanted.is_some_and(|wanted| wanted != signature) => continue,
                (SignatureKind::Output, None) => f.op(Op::StoreOutput, (id, row, column, value)),
                (_, None) => f.op(Op::StorePatchConstant, (id, row, column, value)),
                (SignatureKind::Output, Some(at)) => {
                    f.op(Op::StoreVertexOutput, (id, row, column, value, at))
                }
                (_, Some(at)) => f.op(Op::StorePrimitiveOutput, (id, row, column, value, at)),
            };
        }
        Ok(())
    }

    /// Refuses what would tell that a control shader's invocations do not run side by side.
    fn check_patch_order(&self, pointer: &VaryingPointer, is_store: bool) -> Result<()> {
        let order = &mut *self.patch_order.borrow_mut();
        match (pointer.vertex, is_store) {
            (None, _) if order.written_before_barrier.contains(&pointer.global) => {
                return Err(unsupported(
                    "an output of the patch that is used on both sides of a barrier",
                ));
            }
            (None, true) if !order.written.contains(&pointer.global) => {
                order.written.push(pointer.global)
            }
            (Some(_), true) if order.has_read_others => {
                return Err(unsupported(
                    "a control shader that writes its vertex after reading vertices across a barrier",
                ));
            }
            (Some(_), false) => order.has_read_others |= order.has_passed_barrier,
            _ => {}
        }
        Ok(())
    }
}
