//! The digest in a container's header: MD5's compression function under another final block.

use byteorder::{ByteOrder, LittleEndian};
use md5::block_api::compress;

/// The digest covers everything after itself.
const COVERED_FROM: usize = 20;
const MD5_START: [u32; 4] = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476];

coded_enum! {
    /// What a container's digest field holds.
    pub enum DigestKind {
        /// The hash that every Direct3D 12 runtime accepts.
        Retail = 0 as "retail",
        /// The hash that only the debug layer accepts.
        Debug = 1 as "debug",
        /// Sixteen `01` bytes, which skip the check from runtime 1.615 on.
        Bypass = 2 as "bypass",
        /// Sixteen `02` bytes, for unreleased shader models in developer mode.
        Preview = 3 as "preview",
        /// Sixteen zeros: the container is unsigned.
        None = 4 as "none",
    }
}

impl DigestKind {
    /// The digest of this kind for a whole container.
    pub(crate) fn compute(self, container: &[u8]) -> [u8; 16] {
        let covered = container.get(COVERED_FROM..).unwrap_or_default();
        // The format keeps only the low 32 bits of the length.
        let size = LittleEndian::read_u32(&covered.len().to_le_bytes());
        match self {
            Self::Retail => hash(covered, size << 3, size << 1 | 1),
            Self::Debug => hash(covered, size << 4 | 0xF, size << 2 | 0x1000_0000),
            Self::Bypass => [1; 16],
            Self::Preview => [2; 16],
            Self::None => [0; 16],
        }
    }

    pub(super) fn identify(digest: [u8; 16], container: &[u8]) -> Option<Self> {
        let cheapest_first = [Self::None, Self::Bypass, Self::Preview, Self::Retail, Self::Debug];
        cheapest_first.into_iter().find(|kind| kind.compute(container) == digest)
    }

    pub(crate) fn sign(self, container: &mut [u8]) {
        let digest = self.compute(container);
        store_digest(container, digest);
    }
}

pub(crate) fn store_digest(container: &mut [u8], digest: [u8; 16]) {
    if let Some(field) = container.get_mut(COVERED_FROM - digest.len()..COVERED_FROM) {
        field.copy_from_slice(&digest);
    }
}

/// Where MD5 ends with the length, this ends with a block framed by two words made from it.
fn hash(data: &[u8], first_word: u32, last_word: u32) -> [u8; 16] {
    let mut state = MD5_START;
    let (blocks, tail) = data.as_chunks::<64>();
    compress(&mut state, blocks);

    let mut ending = [[0; 64]; 2];
    let (tail_start, used) = if tail.len() < 56 { (4, 1) } else { (0, 2) };
    ending[0][tail_start..][..tail.len()].copy_from_slice(tail);
    ending[0][tail_start + tail.len()] = 0x80;
    LittleEndian::write_u32(&mut ending[used - 1][..4], first_word);
    LittleEndian::write_u32(&mut ending[used - 1][60..], last_word);
    compress(&mut state, &ending[..used]);

    let mut digest = [0; 16];
    LittleEndian::write_u32_into(&state, &mut digest);
    digest
}
