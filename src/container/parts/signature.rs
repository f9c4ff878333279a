//! ISG1, OSG1 and PSG1, and their narrower forms in Shader Model 4 and 5.

use std::borrow::Cow;

use binrw::binrw;
use serde::{Deserialize, Serialize};

use super::pool::{NameWalk, Pool, name_at};
use crate::info::ComponentMask;
use crate::support::json::is_default;
use crate::support::limits;
use crate::support::limits::Budget;
use crate::support::wire::{Reader, index, narrow, pad_to_word, put, put_with};
use crate::{Code, Error, PartName, Result};

coded_enum! {
    /// The system value of a signature's row (`D3D_NAME`).
    pub enum SystemValue {
        None = 0,
        Position = 1,
        ClipDistance = 2,
        CullDistance = 3,
        RenderTargetArrayIndex = 4,
        ViewportArrayIndex = 5,
        VertexId = 6,
        PrimitiveId = 7,
        InstanceId = 8,
        IsFrontFace = 9,
        SampleIndex = 10,
        QuadEdgeTessFactor = 11,
        QuadInsideTessFactor = 12,
        TriangleEdgeTessFactor = 13,
        TriangleInsideTessFactor = 14,
        LineDetailTessFactor = 15,
        LineDensityTessFactor = 16,
        Barycentrics = 23,
        ShadingRate = 24,
        CullPrimitive = 25,
        Target = 64,
        Depth = 65,
        Coverage = 66,
        DepthGreaterEqual = 67,
        DepthLessEqual = 68,
        StencilRef = 69,
        InnerCoverage = 70,
    }
}

coded_enum! {
    /// The type of a register's components (`D3D_REGISTER_COMPONENT_TYPE`).
    pub enum RegisterType {
        Unknown = 0 as "unknown",
        U32 = 1 as "u32",
        I32 = 2 as "i32",
        F32 = 3 as "f32",
        U16 = 4 as "u16",
        I16 = 5 as "i16",
        F16 = 6 as "f16",
        U64 = 7 as "u64",
        I64 = 8 as "i64",
        F64 = 9 as "f64",
    }
}

coded_enum! {
    /// The least precision that a register may have (`D3D_MIN_PRECISION`).
    pub enum MinPrecision {
        Default = 0 as "default",
        F16 = 1 as "min16float",
        F10 = 2 as "min10float",
        I16 = 4 as "min16int",
        U16 = 5 as "min16uint",
        Any16 = 0xF0 as "any16",
        Any10 = 0xF1 as "any10",
    }
}

/// One register's worth of a signature.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SignatureRow<'a> {
    /// The semantic's name.
    pub semantic: Cow<'a, str>,
    /// The semantic's index.
    pub index: u32,
    /// The system value that it is.
    pub system_value: Code<SystemValue>,
    /// The type of its components.
    pub component_type: Code<RegisterType>,
    /// Its register, if it takes one.
    pub register: Option<u32>,
    /// The components that it takes up.
    pub mask: ComponentMask,
    /// The components that an input always reads, or that an output never writes.
    pub read_write_mask: ComponentMask,
    /// The stream that a geometry shader emits it to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stream: u32,
    /// Its least precision.
    #[serde(default, skip_serializing_if = "is_default")]
    pub min_precision: Code<MinPrecision>,
    /// FXC leaves other bytes than zero here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) padding: u16,
}

impl SignatureRow<'_> {
    /// The type of its components, as far as the shader can rely on it.
    pub(crate) fn type_name(&self) -> String {
        match self.min_precision == MinPrecision::Default {
            true => self.component_type.to_string(),
            false => self.min_precision.to_string(),
        }
    }
}

/// An input, output or patch-constant signature.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signature<'a> {
    /// The rows.
    pub rows: Vec<SignatureRow<'a>>,
    /// Absent when each name is stored once, in the rows' order, and padded with zeros.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) kept_names: Option<Pool>,
}

#[binrw]
struct Header {
    row_count: u32,
    rows_offset: u32,
}

const HEADER_SIZE: u32 = 8;
const NO_REGISTER: u32 = u32::MAX;

/// The size of a row, which tells the fields that it has.
fn row_size(name: PartName) -> Result<u32> {
    match name {
        PartName::ISGN | PartName::OSGN | PartName::PCSG => Ok(24),
        PartName::OSG5 => Ok(28),
        PartName::ISG1 | PartName::OSG1 | PartName::PSG1 => Ok(32),
        _ => Err(Error::wrong_format(format!("{name} is not a signature part"))),
    }
}

#[binrw]
#[brw(import(size: u32))]
struct Row {
    #[brw(if(size >= 28))]
    stream: u32,
    name_offset: u32,
    index: u32,
    system_value: Code<SystemValue>,
    component_type: Code<RegisterType>,
    register: u32,
    mask: ComponentMask,
    read_write_mask: ComponentMask,
    padding: u16,
    #[brw(if(size >= 32))]
    min_precision: Code<MinPrecision>,
}

impl<'a> Signature<'a> {
    pub(crate) fn is_stored_in(name: PartName) -> bool {
        row_size(name).is_ok()
    }

    /// Whether two ISG1, OSG1 or PSG1 parts are equal but for the order of rows that tie in
    /// DXC's sort, which depends on the C++ library that DXC was built with.
    pub(crate) fn differ_only_in_ties(left: &[u8], right: &[u8]) -> bool {
        type Key = (u32, u32, u32);
        fn pieces(part: &[u8]) -> Option<(Vec<Key>, Vec<&[u8]>)> {
            let size = row_size(PartName::ISG1).ok()?;
            let count = Reader::new(part).record::<Header>("").ok()?.row_count;
            let mut reader = Reader::new(part);
            let header = reader.take(index(HEADER_SIZE), "").ok()?;
            let (mut keys, mut rows) = (Vec::new(), Vec::new());
            for _ in 0..limits::SIGNATURE_ROWS.check(count).ok()? {
                let row: Row = reader.clone().record_with((size,), "").ok()?;
                keys.push((row.stream, row.register, row.name_offset));
                rows.push(reader.take(index(size), "").ok()?);
            }
            rows.sort_unstable();
            rows.extend([header, reader.rest()]);
            Some((keys, rows))
        }
        pieces(left).is_some_and(|left| Some(left) == pieces(right))
    }

    /// Reads a part. Its name tells how wide the rows are.
    pub fn parse(name: PartName, part: &'a [u8]) -> Result<Self> {
        let size = row_size(name)?;
        let header: Header = Reader::new(part).record("the header")?;
        let count = limits::SIGNATURE_ROWS.check(header.row_count)?;
        let mut reader = Reader::at(part, index(header.rows_offset));
        let budget = Budget::for_input(part.len());
        let (mut rows, mut name_offsets) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for _ in 0..count {
            let row: Row = reader.record_with((size,), "a row")?;
            name_offsets.push(row.name_offset);
            rows.push(SignatureRow {
                semantic: name_at(part, index(row.name_offset), &budget)?,
                index: row.index,
                system_value: row.system_value,
                component_type: row.component_type,
                register: (row.register != NO_REGISTER).then_some(row.register),
                mask: row.mask,
                read_write_mask: row.read_write_mask,
                stream: row.stream,
                min_precision: row.min_precision,
                padding: row.padding,
            });
        }

        let names_start: u32 = narrow(reader.position(), "the names' offset")?;
        name_offsets.iter_mut().for_each(|offset| *offset = offset.wrapping_sub(names_start));
        let table = reader.rest();
        let kept_names = match header.rows_offset == HEADER_SIZE
            && has_each_name_once(table, &rows, &name_offsets)
        {
            true => None,
            false => Some(Pool::new(table, name_offsets)?),
        };
        Ok(Self { rows, kept_names })
    }

    /// The bytes of the part with this name.
    pub fn to_bytes(&self, name: PartName) -> Result<Vec<u8>> {
        let size = row_size(name)?;
        let row_count = narrow(limits::SIGNATURE_ROWS.check(self.rows.len())?, "the row count")?;
        let names_start = HEADER_SIZE + row_count * size;
        let mut names = Cow::Borrowed(self.kept_names.as_ref().unwrap_or(const { &Pool::EMPTY }));
        let mut out = Vec::with_capacity(index(names_start) + names.table.len());
        put(&mut out, &Header { row_count, rows_offset: HEADER_SIZE })?;
        for (nth, row) in self.rows.iter().enumerate() {
            if (size < 28 && row.stream != 0) || (size < 32 && !is_default(&row.min_precision)) {
                let message = format!("{name} cannot hold the stream or precision of row {nth}");
                return Err(Error::invalid(message).with_help("use ISG1, OSG1 or PSG1"));
            }
            let name_offset = match names.kept_name(nth, &row.semantic) {
                Some(offset) => offset,
                None => names.to_mut().shared_name(&row.semantic)?,
            };
            let stored = Row {
                stream: row.stream,
                name_offset: names_start.saturating_add(name_offset),
                index: row.index,
                system_value: row.system_value,
                component_type: row.component_type,
                register: row.register.unwrap_or(NO_REGISTER),
                mask: row.mask,
                read_write_mask: row.read_write_mask,
                padding: row.padding,
                min_precision: row.min_precision,
            };
            put_with(&mut out, &stored, (size,))?;
        }
        out.extend_from_slice(&names.table);
        if matches!(names, Cow::Owned(_)) {
            pad_to_word(&mut out);
        }
        Ok(out)
    }
}

/// Whether a table of names is the one that [`Signature::to_bytes`] would make for these rows.
fn has_each_name_once(table: &[u8], rows: &[SignatureRow<'_>], offsets: &[u32]) -> bool {
    let mut names = NameWalk::new(table, 0);
    let is_in_place = |(nth, row): (usize, &SignatureRow<'_>)| match rows[..nth]
        .iter()
        .position(|earlier| earlier.semantic == row.semantic)
    {
        Some(earlier) => offsets[nth] == offsets[earlier],
        None => names.is_next(offsets[nth], &row.semantic),
    };
    rows.iter().enumerate().all(is_in_place) && names.is_at_padding()
}
