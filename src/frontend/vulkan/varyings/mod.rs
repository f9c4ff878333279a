//! Turns inputs and outputs into signature elements.
//!
//! Each location is one element, whatever matrices, arrays, blocks or components it is part of.
//! Each scalar of a variable gets a [`Cell`], which says where it is read from or written to.

mod system_values;

use std::cell::Cell as Shared;
use std::collections::{BTreeMap, BTreeSet};

use spirv::BuiltIn;

use super::built_ins;
use super::model::Needs;
use super::registers::{self, LOCATION, SystemValues};
use super::shader::{Global, GlobalKind, Qualifiers, Shader, Varying, VaryingFlags as Flags};
use crate::info::{
    DataType, Entry, Interpolation, ScalarType, ShaderStage, SignatureElement, SignatureKind,
    TessellatorDomain,
};
use crate::support::limits::vulkan::{LOCATION as LOCATION_LIMIT, VARYING_SCALARS};
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) enum Cell {
    Element {
        signature: SignatureKind,
        id: u32,
        row: u32,
        column: u32,
    },
    /// A component of an input that is computed, or has an operation of its own.
    BuiltIn(BuiltIn, u32),
    /// A component of a mesh's indices.
    Indices,
    /// An output that Direct3D lacks, or an input that reads as zero.
    Dropped,
}

pub(super) struct Signatures {
    /// For each global, a cell for each scalar of one vertex.
    pub(super) cells: Vec<Vec<Cell>>,
    /// Whether the position must come out the same from every shader that computes it alike.
    pub(super) is_invariant: bool,
}

impl Varying {
    pub(crate) fn has(&self, flag: Flags) -> bool {
        let of_members = self.members.first().is_some_and(|member| member.flags.contains(flag));
        self.qualifiers.flags.contains(flag) || of_members
    }

    /// Whether it has an element for each vertex or primitive.
    pub(crate) fn is_arrayed(&self, stage: ShaderStage) -> bool {
        use BuiltIn::{ClipDistance, CullDistance, PointSize, Position};
        let is_of_vertex = (self.qualifiers.built_in)
            .is_none_or(|it| matches!(it, Position | PointSize | ClipDistance | CullDistance));
        match (stage, self.is_output) {
            (ShaderStage::Mesh, true) => true,
            (ShaderStage::Hull, _) | (ShaderStage::Domain | ShaderStage::Geometry, false) => {
                is_of_vertex && !self.has(Flags::PATCH)
            }
            (ShaderStage::Pixel, false) => self.has(Flags::PER_VERTEX),
            _ => false,
        }
    }

    /// Its type for one vertex or primitive.
    pub(super) fn element_type(&self, stage: ShaderStage) -> Result<&DataType> {
        match (&self.ty, self.is_arrayed(stage)) {
            (DataType::Array(array), true) => Ok(&array.element),
            (_, true) => Err(Error::invalid("in this stage it must be an array")),
            (ty, false) => Ok(ty),
        }
    }
}

/// Orders a signature: locations, and then system values as they were met.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Factor(u32),
    Location(u32),
    BuiltIn(u32, u32),
}

struct Lister<'a> {
    shader: &'a Shader,
    domain: Option<TessellatorDomain>,
    needs: &'a Shared<Needs>,
    /// In the order in which they were met, which is what a [`Cell`] counts at first.
    elements: Vec<(SignatureKind, Key, SignatureElement)>,
    known: BTreeMap<(u32, Key), u32>,
    /// The element and the column of each output that code uses.
    written: BTreeSet<(u32, u32)>,
    /// The clip and cull distances so far, of the inputs and of the outputs.
    distances: [u32; 2],
    is_invariant: bool,
}

impl Signatures {
    /// Adds the elements to `entry`.
    pub(super) fn of(shader: &Shader, entry: &mut Entry, needs: &Shared<Needs>) -> Result<Self> {
        let mut lister = Lister {
            shader,
            domain: entry.tessellator_domain(),
            needs,
            elements: Vec::new(),
            known: BTreeMap::new(),
            written: BTreeSet::new(),
            distances: [0; 2],
            is_invariant: false,
        };
        lister.add_implied()?;
        let cells = shader.globals.iter().map(|global| {
            lister
                .global(global)
                .map_err(|error| error.within(format!("{:?}", global.name)).at(global.span))
        });
        let mut cells = cells.collect::<Result<Vec<_>>>()?;

        let mut order = Vec::from_iter(lister.elements.into_iter().enumerate());
        order.sort_by_key(|(_, (_, key, _))| *key);
        let mut ids = vec![0; order.len()];
        for (met, (signature, _, element)) in order {
            let elements = entry.signature_mut(signature);
            ids[met] = u32::try_from(elements.len()).unwrap_or(u32::MAX);
            elements.push(element);
        }
        for cell in cells.iter_mut().flatten() {
            if let Cell::Element { id, .. } = cell {
                *id = ids[*id as usize];
            }
        }
        place(entry)?;
        Ok(Self { cells, is_invariant: lister.is_invariant })
    }
}

fn place(entry: &mut Entry) -> Result<()> {
    use ShaderStage::{Domain, Geometry, Hull, Mesh, Pixel, Vertex};
    if matches!(entry.stage, Hull | Domain | Geometry | Pixel) {
        registers::place_vertex(&mut entry.inputs, SystemValues::Last)?;
    }
    if matches!(entry.stage, Hull | Domain) {
        registers::place_patch(&mut entry.patch_constants)?;
    }
    match entry.stage {
        Vertex | Hull | Domain | Geometry => {
            registers::place_vertex(&mut entry.outputs, SystemValues::Last)
        }
        Mesh => registers::place_vertex(&mut entry.outputs, SystemValues::AfterLocations),
        _ => Ok(()),
    }
}

impl Lister<'_> {
    /// The elements that Direct3D needs though no variable stands for them.
    fn add_implied(&mut self) -> Result<()> {
        if let Some(domain) = self.domain {
            for built_in in [BuiltIn::TessLevelOuter, BuiltIn::TessLevelInner] {
                self.factors(built_in, domain);
            }
        }
        if built_ins::reads_attachment(self.shader) {
            self.system_value(BuiltIn::FragCoord, false, Flags::empty(), 4)?;
        }
        Ok(())
    }

    fn global(&mut self, global: &Global) -> Result<Vec<Cell>> {
        let GlobalKind::Varying(varying) = &global.kind else { return Ok(Vec::new()) };
        let stage = self.shader.stage;
        // An unused input needs nothing from the stage before, and an unused output may still be
        // declared by the next. The two tessellation stages must agree in full.
        let is_kept = varying.is_output && !matches!(stage, ShaderStage::Mesh | ShaderStage::Pixel)
            || stage == ShaderStage::Domain;
        if !global.is_used && !is_kept {
            return Ok(Vec::new());
        }
        let ty = varying.element_type(stage)?;
        VARYING_SCALARS.check(ty.scalar_count())?;
        let mut whole = varying.qualifiers;
        whole.flags.set(Flags::UNUSED, !global.is_used);
        let (mut cells, mut location) = (Vec::new(), whole.location);
        self.walk(varying, ty, whole, true, &mut location, &mut cells)?;
        Ok(cells)
    }

    /// `location` is the next that is free. `has_own_members` holds down to the outermost struct.
    fn walk(
        &mut self,
        varying: &Varying,
        ty: &DataType,
        qualifiers: Qualifiers,
        has_own_members: bool,
        location: &mut Option<u32>,
        cells: &mut Vec<Cell>,
    ) -> Result<()> {
        if let Some(built_in) = qualifiers.built_in {
            let count = ty.scalar_count();
            let mut own = self.built_in(built_in, varying.is_output, qualifiers.flags, count)?;
            own.resize(count as usize, Cell::Dropped);
            cells.append(&mut own);
            return Ok(());
        }
        match ty {
            _ if ty.scalar_count() == 0 => {}
            DataType::Struct(structure) => {
                let first = *location;
                for (index, member) in structure.members.iter().enumerate() {
                    let own = varying.members.get(index).filter(|_| has_own_members);
                    let mut own = own.copied().unwrap_or_default();
                    own.flags |= qualifiers.flags;
                    // Only the first block of an array is where its members say.
                    if cells.len() < ty.scalar_count() as usize || first.is_none() {
                        *location = own.location.or(*location);
                    }
                    self.walk(varying, &member.ty, own, false, location, cells)?;
                }
            }
            DataType::Array(array) => {
                for _ in 0..array.length {
                    self.walk(
                        varying,
                        &array.element,
                        qualifiers,
                        has_own_members,
                        location,
                        cells,
                    )?;
                }
            }
            DataType::Matrix(matrix) => {
                let column = DataType::Vector(matrix.scalar, matrix.columns);
                for _ in 0..matrix.rows {
                    self.walk(varying, &column, qualifiers, false, location, cells)?;
                }
            }
            DataType::Scalar(scalar) | DataType::Vector(scalar, _) => {
                let at = location.ok_or_else(|| Error::invalid("it has no location"))?;
                LOCATION_LIMIT.check(at)?;
                *location = Some(at + 1);
                let columns =
                    qualifiers.component..qualifiers.component.saturating_add(ty.scalar_count());
                let (signature, id) =
                    self.location(varying, qualifiers, at, *scalar, columns.end)?;
                if varying.is_output
                    && !qualifiers.flags.contains(Flags::UNUSED)
                    && !columns.clone().all(|column| self.written.insert((id, column)))
                {
                    return Err(Error::invalid(format!("another output has location {at}"))
                        .with_help(
                            "a matrix or an array takes a location for each column or element",
                        ));
                }
                cells.extend(columns.map(|column| Cell::Element { signature, id, row: 0, column }));
            }
        }
        Ok(())
    }

    fn location(
        &mut self,
        varying: &Varying,
        qualifiers: Qualifiers,
        location: u32,
        scalar: ScalarType,
        columns: u32,
    ) -> Result<(SignatureKind, u32)> {
        if columns > 4 {
            return Err(Error::invalid("its components do not fit in a location"));
        }
        let (name, index) = match (self.shader.stage, varying.is_output) {
            (ShaderStage::Pixel, true) => ("SV_Target", location.saturating_add(qualifiers.index)),
            _ => (LOCATION, location),
        };
        if qualifiers.flags.contains(Flags::PER_VERTEX) {
            self.require(1, "a per-vertex input");
        }
        let semantic = format!("{name}{index}");
        let stored = if scalar == ScalarType::Bool { ScalarType::U32 } else { scalar };
        let component = registers::component_type(stored, &semantic)?;
        let signature = self.signature(varying.is_output, qualifiers.flags);
        let interpolation = self.interpolation(signature, scalar.is_float(), qualifiers.flags);
        let element = SignatureElement::new(&semantic, component, columns);
        let id =
            self.add(signature, Key::Location(index), element.with_interpolation(interpolation));
        let known = &mut self.elements[id as usize].2;
        if known.component_type != component {
            return Err(Error::invalid(format!("location {location} has components of two types")));
        }
        known.columns = known.columns.max(columns);
        Ok((signature, id))
    }

    fn signature(&self, is_output: bool, flags: Flags) -> SignatureKind {
        match (self.shader.stage, is_output) {
            _ if flags.contains(Flags::PATCH) => SignatureKind::PatchConstant,
            (ShaderStage::Mesh, true) if flags.contains(Flags::PER_PRIMITIVE) => {
                SignatureKind::PatchConstant
            }
            (_, true) => SignatureKind::Output,
            (_, false) => SignatureKind::Input,
        }
    }

    fn interpolation(
        &self,
        signature: SignatureKind,
        is_float: bool,
        flags: Flags,
    ) -> Interpolation {
        use SignatureKind::{Input, Output, PatchConstant};
        let is_flat = flags.intersects(Flags::FLAT | Flags::PER_PRIMITIVE | Flags::PER_VERTEX);
        let (is_sample, is_centroid) =
            (flags.contains(Flags::SAMPLE), flags.contains(Flags::CENTROID));
        match (self.shader.stage, signature, flags.contains(Flags::NO_PERSPECTIVE)) {
            (ShaderStage::Mesh, PatchConstant, _) => Interpolation::Constant,
            (ShaderStage::Vertex, Input, _)
            | (ShaderStage::Pixel, Output, _)
            | (_, PatchConstant, _) => Interpolation::Undefined,
            _ if is_flat || !is_float => Interpolation::Constant,
            (.., true) if is_sample => Interpolation::NoPerspectiveSample,
            (.., true) if is_centroid => Interpolation::NoPerspectiveCentroid,
            (.., true) => Interpolation::NoPerspective,
            _ if is_sample => Interpolation::LinearSample,
            _ if is_centroid => Interpolation::LinearCentroid,
            _ => Interpolation::Linear,
        }
    }

    /// Adds an element, unless the signature has one with this key.
    fn add(&mut self, signature: SignatureKind, key: Key, element: SignatureElement) -> u32 {
        *self.known.entry((signature as u32, key)).or_insert_with(|| {
            self.elements.push((signature, key, element));
            u32::try_from(self.elements.len() - 1).unwrap_or(u32::MAX)
        })
    }

    fn require(&self, minor: u32, feature: &'static str) {
        let mut needs = self.needs.get();
        needs.require(minor, feature, crate::Span::NONE);
        self.needs.set(needs);
    }
}
