//! Gives signature elements their registers, as DXC does by default.

mod tight;

use std::ops::Range;

use super::{
    ComponentType, Interpolation, Interpretation, Location, ModuleInfo, SemanticKind, ShaderFlags,
    ShaderStage, SignatureElement, SignatureKind, SignaturePoint,
};
use crate::support::wire::index;
use crate::{Error, Result};

const REGISTERS: u32 = 32;
const CLIP_CULL_REGISTERS: usize = 2;

impl ModuleInfo {
    /// Places every signature element that has no location, around those that have one.
    ///
    /// Each goes to the first place that it fits, in order, so two stages that start with the
    /// same elements agree on them. This is DXC's default packing. An element that is placed here
    /// and has no interpolation mode gets DXC's: linear for floats, constant for the rest.
    ///
    /// # Errors
    ///
    /// If an element does not fit in its signature's 32 registers.
    pub fn pack_signatures(&mut self) -> Result<()> {
        self.pack_each(pack)
    }

    /// Repacks every signature element into as few registers as it can, like
    /// `dxc -pack-optimized`. Two stages then agree only if they have the same elements.
    ///
    /// # Errors
    ///
    /// If an element does not fit in its signature's 32 registers.
    pub fn pack_signatures_tightly(&mut self) -> Result<()> {
        self.pack_each(tight::pack)
    }

    fn pack_each(
        &mut self,
        pack: fn(SignaturePoint, &mut [SignatureElement], bool) -> Result<()>,
    ) -> Result<()> {
        let native_16_bit = self.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION);
        for entry in &mut self.entries {
            for kind in SignatureKind::ALL {
                let point = entry.point(kind);
                pack(point, entry.signature_mut(kind), native_16_bit)
                    .map_err(|error| error.within(format!("entry {:?}", entry.name)))?;
            }
        }
        Ok(())
    }

    /// Whether an element that takes a register has no location.
    pub(crate) fn needs_packing(&self) -> bool {
        self.entries.iter().any(|entry| {
            SignatureKind::ALL.into_iter().any(|kind| {
                let mut unplaced =
                    entry.signature(kind).iter().filter(|element| element.location.is_none());
                unplaced.any(|element| role(entry.point(kind), element).is_some())
            })
        })
    }
}

/// `None` for an element that takes no register.
fn role(point: SignaturePoint, element: &SignatureElement) -> Option<Interpretation> {
    point.interpret(element.kind).filter(|role| role.takes_register())
}

fn pack(
    point: SignaturePoint,
    elements: &mut [SignatureElement],
    native_16_bit: bool,
) -> Result<()> {
    const STREAMS: usize = 4;
    let used = elements.iter().map(|element| index(element.stream).saturating_add(1)).max();
    let mut streams = Vec::new();
    streams.resize_with(used.unwrap_or(0).min(STREAMS), Grid::default);
    let (placed, unplaced): (Vec<_>, Vec<_>) =
        elements.iter_mut().partition(|element| element.location.is_some());
    for element in placed.into_iter().chain(unplaced) {
        if element.location.is_none() {
            element.interpolation = interpolation(point, element);
        }
        // `ModuleInfo::check` reports a stream or a semantic that the stage does not have.
        let (Some(role), Some(grid)) =
            (role(point, element), streams.get_mut(index(element.stream)))
        else {
            continue;
        };
        let piece = Piece::new(point, element, role, native_16_bit);
        let location = match (element.location, element.indices.first()) {
            (Some(location), _) => location,
            (None, Some(&register)) if role == Interpretation::Target => {
                Location { register, column: 0 }
            }
            _ => grid
                .first_fit(piece)
                .or_else(|| grid.beside_lone_distances(piece))
                .ok_or_else(|| no_room(point, element, role))?,
        };
        grid.place(piece, location);
        element.location = Some(location);
    }
    Ok(())
}

fn no_room(point: SignaturePoint, element: &SignatureElement, role: Interpretation) -> Error {
    let (room, help) = match role {
        Interpretation::ClipCull => (
            "the two registers that clip and cull distances may take",
            "use at most eight distances, and declare arrays of them first",
        ),
        _ => ("the signature's 32 registers", "use fewer elements, or declare wide ones first"),
    };
    let (rows, columns) = (element.rows(), element.columns);
    Error::invalid(format!("its {rows} by {columns} components do not fit in {room}"))
        .with_help(help)
        .within(format!("{} {element}", point.kind))
}

fn interpolation(point: SignaturePoint, element: &SignatureElement) -> Interpolation {
    use ComponentType::{F16, F32, F64};
    use Interpolation as I;
    let default = match (point.stage, point.kind) {
        (ShaderStage::Mesh, SignatureKind::PatchConstant) => I::Constant,
        _ if !point.is_interpolated(element.kind) => I::Undefined,
        // As in DXC, `snorm` and `unorm` do not count as floats.
        _ if matches!(element.component_type, F16 | F32 | F64) => I::Linear,
        _ => I::Constant,
    };
    let mode = if element.interpolation == I::Undefined { default } else { element.interpolation };
    match (point.effective(element.kind), mode) {
        (SemanticKind::Position, I::Linear) => I::NoPerspective,
        (SemanticKind::Position, I::LinearCentroid) => I::NoPerspectiveCentroid,
        (SemanticKind::Position, I::LinearSample) => I::NoPerspectiveSample,
        _ => mode,
    }
}

/// What packing needs to know of an element.
#[derive(Clone, Copy)]
struct Piece {
    role: Interpretation,
    rows: u32,
    columns: u32,
    interpolation: Interpolation,
    is_16_bit: bool,
    /// The input assembler fills whole registers.
    is_alone: bool,
    /// Whether distances keep their registers to themselves, to leave room for later ones.
    reserves_registers: bool,
}

impl Piece {
    fn new(
        point: SignaturePoint,
        element: &SignatureElement,
        role: Interpretation,
        native_16_bit: bool,
    ) -> Self {
        use ComponentType::{F16, I16, SNormF16, U16, UNormF16};
        let is_short = matches!(element.component_type, I16 | U16 | F16 | SNormF16 | UNormF16);
        Self {
            role,
            rows: element.rows(),
            columns: element.columns,
            interpolation: element.interpolation,
            is_16_bit: is_short && native_16_bit,
            is_alone: point.stage == ShaderStage::Vertex && point.kind == SignatureKind::Input,
            reserves_registers: true,
        }
    }

    /// Within a register, ranks never fall from left to right.
    fn rank(self) -> u8 {
        match self.role {
            Interpretation::Arbitrary => 0,
            Interpretation::Generated => 2,
            _ => 1,
        }
    }

    fn is_clip_cull(self) -> bool {
        self.role == Interpretation::ClipCull
    }
}

/// One row of a piece, at its place in a register.
#[derive(Clone, Copy)]
struct Slice {
    piece: Piece,
    row: u32,
    column: u32,
}

impl Slice {
    fn is_left_of(self, other: Self) -> bool {
        self.column.saturating_add(self.piece.columns) <= other.column
            && self.piece.rank() <= other.piece.rank()
    }

    /// A system value cannot be indexed, and factors are indexed only within their own rows.
    fn tolerates_indexing_of(self, other: Self) -> bool {
        let above = |slice: Self| slice.row > 0;
        let below = |slice: Self| slice.row + 1 < slice.piece.rows;
        match self.piece.role {
            Interpretation::SystemValue
            | Interpretation::Generated
            | Interpretation::TessFactor => {
                (above(self) || !above(other)) && (below(self) || !below(other))
            }
            _ => true,
        }
    }

    fn can_share_register(self, other: Self) -> bool {
        let (a, b) = (self.piece, other.piece);
        !a.is_alone
            && (self.is_left_of(other) || other.is_left_of(self))
            && self.tolerates_indexing_of(other)
            && other.tolerates_indexing_of(self)
            && a.interpolation == b.interpolation
            && a.is_16_bit == b.is_16_bit
            && (a.is_clip_cull() == b.is_clip_cull() || !a.reserves_registers)
    }
}

/// What the registers of one stream hold.
#[derive(Clone, Default)]
struct Grid([Vec<Slice>; REGISTERS as usize]);

impl Grid {
    fn first_fit(&self, piece: Piece) -> Option<Location> {
        self.first_fit_within(piece, 0..REGISTERS)
    }

    fn first_fit_within(&self, piece: Piece, registers: Range<u32>) -> Option<Location> {
        // An array of factors takes the last column, since nothing plain may follow it.
        let is_factor_array = piece.role == Interpretation::TessFactor && piece.rows > 1;
        let columns = if is_factor_array { 3 } else { 0 }..=4u32.checked_sub(piece.columns)?;
        (registers.start..=registers.end.checked_sub(piece.rows)?)
            .flat_map(|register| columns.clone().map(move |column| Location { register, column }))
            .find(|&location| self.fits(piece, location))
    }

    /// An array of distances must start in the one register that holds distances already. If plain
    /// data has taken the next, DXC shares that, and keeps the register after it empty.
    fn beside_lone_distances(&mut self, piece: Piece) -> Option<Location> {
        let holds_distances =
            |taken: &Vec<Slice>| taken.iter().any(|slice| slice.piece.is_clip_cull());
        let mut holders = (0..).zip(&self.0).filter(|(_, taken)| holds_distances(taken));
        let (register, first) = holders.next().filter(|_| holders.next().is_none())?;
        let second =
            self.0.get(index(register) + 1).filter(|_| piece.is_clip_cull() && piece.rows == 2)?;
        let plain = Piece { role: Interpretation::Arbitrary, ..piece };
        let column = (0..=4u32.checked_sub(piece.columns)?).find(|&column| {
            first.iter().all(|&other| Slice { piece, row: 0, column }.can_share_register(other))
                && second
                    .iter()
                    .all(|&other| Slice { piece: plain, row: 1, column }.can_share_register(other))
        })?;
        if let Some(spare) = self.0.get_mut(index(register) + 2).filter(|taken| taken.is_empty()) {
            spare.push(Slice { piece: Piece { rows: 1, columns: 4, ..plain }, row: 0, column: 0 });
        }
        Some(Location { register, column })
    }

    fn fits(&self, piece: Piece, Location { register, column }: Location) -> bool {
        let mut rows = (0..piece.rows).zip(&self.0[index(register)..]);
        let has_room = rows.all(|(row, taken)| {
            taken.iter().all(|&other| Slice { piece, row, column }.can_share_register(other))
        });
        let holds_distances = |(at, taken): &(u32, &Vec<Slice>)| {
            (register..register + piece.rows).contains(at)
                || taken.iter().any(|slice| slice.piece.is_clip_cull())
        };
        has_room
            && (!piece.is_clip_cull()
                || (0..).zip(&self.0).filter(holds_distances).count() <= CLIP_CULL_REGISTERS)
    }

    fn place(&mut self, piece: Piece, Location { register, column }: Location) {
        for (row, taken) in (0..piece.rows).zip(self.0.iter_mut().skip(index(register))) {
            taken.push(Slice { piece, row, column });
        }
    }
}
