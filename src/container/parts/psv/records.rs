//! The fixed-size records of PSV0.

use binrw::binrw;

use super::{BindingFlags, BindingType};
use crate::Code;
use crate::container::parts::RegisterType;
use crate::info::{Interpolation, ResourceKind, SemanticKind, ShaderStage};

/// The sizes of the runtime record, each named after what it adds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RecordSize {
    Base = 24,
    Signatures = 36,
    Threads = 48,
    EntryName = 52,
    GroupShared = 56,
}

impl RecordSize {
    pub(crate) const fn bytes(self) -> u32 {
        self as u32
    }

    /// The bytes of a record of `size` that hold whole fields which this release knows.
    pub(super) fn known_within(size: u32) -> Option<u32> {
        use RecordSize::{Base, EntryName, GroupShared, Signatures, Threads};
        let sizes = [GroupShared, EntryName, Threads, Signatures, Base].map(Self::bytes);
        sizes.into_iter().find(|&known| known <= size)
    }
}

#[binrw]
#[brw(import(size: u32))]
pub(super) struct Runtime {
    pub(super) stage_union: [u8; 16],
    pub(super) min_wave_size: u32,
    pub(super) max_wave_size: u32,
    #[brw(if(size >= RecordSize::Signatures.bytes()))]
    pub(super) signatures: SignatureCounts,
    #[brw(if(size >= RecordSize::Threads.bytes()))]
    pub(super) num_threads: [u32; 3],
    #[brw(if(size >= RecordSize::EntryName.bytes()))]
    pub(super) entry_name_offset: u32,
    #[brw(if(size >= RecordSize::GroupShared.bytes()))]
    pub(super) group_shared_bytes: u32,
}

#[binrw]
#[derive(Default)]
pub(super) struct SignatureCounts {
    pub(super) stage: Code<ShaderStage, u8>,
    pub(super) uses_view_id: u8,
    pub(super) stage_union: [u8; 2],
    pub(super) elements: [u8; 3],
    pub(super) input_registers: u8,
    pub(super) output_registers: [u8; 4],
}

#[binrw]
#[br(import(size: usize))]
pub(super) struct Binding {
    pub(super) binding_type: Code<BindingType>,
    pub(super) space: u32,
    pub(super) first_register: u32,
    pub(super) last_register: u32,
    #[br(if(size >= Binding::WIDE))]
    pub(super) kind_and_flags: Option<(Code<ResourceKind>, BindingFlags)>,
}

impl Binding {
    pub(super) const NARROW: usize = 16;
    pub(super) const WIDE: usize = 24;
}

#[binrw]
pub(super) struct Element {
    pub(super) name_offset: u32,
    pub(super) indices_offset: u32,
    pub(super) rows: u8,
    pub(super) first_register: u8,
    /// The column count in bits 0 to 3, the first column in 4 and 5, and `PLACED`.
    pub(super) columns_and_start: u8,
    pub(super) kind: Code<SemanticKind, u8>,
    pub(super) component_type: Code<RegisterType, u8>,
    pub(super) interpolation: Code<Interpolation, u8>,
    /// The dynamic-indexing mask in bits 0 to 3, and the stream above it.
    pub(super) mask_and_stream: u8,
    pub(super) reserved: u8,
}

impl Element {
    pub(super) const SIZE: usize = 16;
    pub(super) const PLACED: u8 = 0x40;
}
