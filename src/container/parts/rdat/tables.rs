//! The kinds of table in RDAT, and their framing.

use binrw::binrw;
use serde::{Deserialize, Serialize};

use crate::support::limits;
use crate::support::wire::{Reader, index};
use crate::{Code, Error, Result};

pub(super) const VERSION: u32 = 0x10;

coded_enum! {
    /// The known tables, in the order that DXC writes them.
    pub(crate) enum TableKind {
        Strings = 1,
        Resources = 3,
        Functions = 4,
        IndexArrays = 2,
        RawBytes = 5,
        Subobjects = 6,
        NodeIds = 7,
        NodeAttributes = 9,
        IoAttributes = 8,
        NodeIos = 10,
        Nodes = 11,
        SignatureElements = 13,
        VertexShaders = 14,
        PixelShaders = 15,
        HullShaders = 16,
        DomainShaders = 17,
        GeometryShaders = 18,
        ComputeShaders = 19,
        MeshShaders = 20,
        AmplificationShaders = 21,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct KeptTable {
    pub(super) kind: Code<TableKind>,
    #[serde(with = "hex")]
    pub(super) data: Vec<u8>,
}

#[binrw]
pub(super) struct TableHeader {
    pub(super) kind: Code<TableKind>,
    pub(super) size: u32,
}

/// Splits a table of records into its rows. An absent table has none.
pub(super) fn rows(table: &[u8]) -> Result<std::slice::ChunksExact<'_, u8>> {
    let mut reader = Reader::new(table);
    let [count, size]: [u32; 2] =
        if table.is_empty() { [0, 0] } else { reader.record("the header")? };
    if count != 0 && size < 8 {
        return Err(Error::malformed(format!("its records have only {size} bytes")));
    }
    let bytes = reader.take(index(count).saturating_mul(index(size)), "the last record")?;
    limits::PART_RECORDS.check(count)?;
    Ok(bytes.chunks_exact(index(size).max(1)))
}
