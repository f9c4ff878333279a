//! Which outputs depend on which inputs and on ViewID: the "ViewID state".

use serde::{Deserialize, Serialize};

use super::{Entry, ShaderStage, SignatureElement, SignatureKind, scalar_count};
use crate::support::json::is_default;
use crate::{Error, Result};

/// A set of a signature's 128 scalars. Component `c` of register `r` is scalar `4 * r + c`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Vec<u32>", try_from = "Vec<u32>")]
pub struct ScalarSet(u128);

impl ScalarSet {
    pub(crate) const CAPACITY: u32 = u128::BITS;

    /// The set whose bit `n` stands for scalar `n`.
    pub const fn from_bits(bits: u128) -> Self {
        Self(bits)
    }

    /// The set as bits.
    pub const fn bits(self) -> u128 {
        self.0
    }

    /// The scalars in rising order.
    pub fn iter(self) -> impl Iterator<Item = u32> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = (rest != 0).then(|| rest.trailing_zeros())?;
            rest &= rest - 1;
            Some(lowest)
        })
    }

    pub(crate) fn from_words(words: &[u32]) -> Self {
        Self(words.iter().take(4).rev().fold(0, |bits, &word| bits << 32 | u128::from(word)))
    }

    /// The 32-bit words that hold the first `scalars` bits.
    pub(crate) fn words(self, scalars: u32) -> impl Iterator<Item = u32> {
        let bytes = self.0.to_le_bytes();
        let words: [u32; 4] = std::array::from_fn(|i| u32::from_le_bytes(bytes.as_chunks().0[i]));
        words.into_iter().take(crate::support::wire::index(scalars.div_ceil(32)))
    }

    pub(crate) fn reach(self) -> u32 {
        Self::CAPACITY - self.0.leading_zeros()
    }

    /// The scalars that a stream's elements take up.
    fn covered_by(elements: &[SignatureElement], stream: u32) -> Self {
        let mut bits = 0;
        for element in elements.iter().filter(|element| element.stream == stream) {
            let registers = element.location.iter().flat_map(|at| at.register..Self::CAPACITY / 4);
            for register in registers.take(element.indices.len()) {
                bits |= u128::from(element.register_mask().bits()) << (4 * register);
            }
        }
        Self(bits)
    }
}

impl From<ScalarSet> for Vec<u32> {
    fn from(set: ScalarSet) -> Self {
        set.iter().collect()
    }
}

impl TryFrom<Vec<u32>> for ScalarSet {
    type Error = Error;

    fn try_from(scalars: Vec<u32>) -> Result<Self> {
        scalars.into_iter().try_fold(Self(0), |set, scalar| match 1u128.checked_shl(scalar) {
            Some(bit) => Ok(Self(set.0 | bit)),
            None => Err(Error::invalid(format!("scalar {scalar} is past a signature's 128"))),
        })
    }
}

/// What the scalars of one output signature depend on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DependencyTable {
    /// The outputs that depend on ViewID.
    #[serde(skip_serializing_if = "is_default")]
    pub view_id: ScalarSet,
    /// For each input scalar, the outputs that depend on it. Those past the end affect none.
    pub inputs: Vec<ScalarSet>,
}

impl DependencyTable {
    /// The rows for `count` input scalars.
    pub(crate) fn rows(&self, count: u32) -> impl Iterator<Item = ScalarSet> {
        let rows = self.inputs.iter().copied().chain(std::iter::repeat(ScalarSet::default()));
        rows.take(crate::support::wire::index(count))
    }

    /// Drops empty rows from the end, so that equal tables compare equal.
    pub(crate) fn trimmed(mut self) -> Self {
        let used = self.inputs.iter().rposition(|row| row.0 != 0).map_or(0, |last| last + 1);
        self.inputs.truncate(used);
        self
    }
}

/// An entry's dependency tables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Dependencies {
    /// From the inputs to the outputs of each stream. Only geometry shaders have more than one.
    pub streams: Vec<DependencyTable>,
    /// From the inputs to a hull shader's patch constants or a mesh shader's primitive outputs,
    /// or from a domain shader's patch constants to its outputs.
    #[serde(skip_serializing_if = "is_default")]
    pub patch_constants: DependencyTable,
}

/// One of the tables that a stage has, and the signatures on its two sides.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TableShape {
    pub(crate) from: SignatureKind,
    pub(crate) to: SignatureKind,
    pub(crate) stream: u32,
}

impl TableShape {
    /// A stage's tables, in the order that metadata and PSV0 store them.
    pub(crate) fn of(stage: ShaderStage) -> impl Iterator<Item = Self> + Clone {
        use SignatureKind::{Input, Output, PatchConstant};
        let streams = if stage == ShaderStage::Geometry { 0..4 } else { 0..1 };
        let last = match stage {
            ShaderStage::Hull | ShaderStage::Mesh => Some((Input, PatchConstant)),
            ShaderStage::Domain => Some((PatchConstant, Output)),
            _ => None,
        };
        let streams = streams.map(|stream| Self { from: Input, to: Output, stream });
        streams.chain(last.map(|(from, to)| Self { from, to, stream: 0 }))
    }

    pub(crate) fn is_stream(self) -> bool {
        self.from == SignatureKind::Input && self.to == SignatureKind::Output
    }

    /// A domain shader's outputs have their ViewID mask in its first table already.
    pub(crate) fn has_view_id(self) -> bool {
        self.from == SignatureKind::Input
    }

    pub(crate) fn input_scalars(self, entry: &Entry) -> u32 {
        scalar_count(entry.signature(self.from), 0)
    }

    pub(crate) fn output_scalars(self, entry: &Entry) -> u32 {
        scalar_count(entry.signature(self.to), self.stream)
    }
}

impl Dependencies {
    /// Every output depends on every input, and on ViewID if the shader reads it.
    ///
    /// This is always safe. The entry's signatures must have their locations.
    pub fn conservative(entry: &Entry, reads_view_id: bool) -> Self {
        let mut dependencies = Self::default();
        for shape in TableShape::of(entry.stage) {
            let inputs = ScalarSet::covered_by(entry.signature(shape.from), 0);
            let outputs = ScalarSet::covered_by(entry.signature(shape.to), shape.stream);
            let outputs_if = |affected| if affected { outputs } else { ScalarSet::default() };
            let table = DependencyTable {
                view_id: outputs_if(reads_view_id && shape.has_view_id()),
                inputs: (0..inputs.reach()).map(|n| outputs_if(inputs.0 >> n & 1 == 1)).collect(),
            };
            dependencies.push(shape, table.trimmed());
        }
        dependencies
    }

    pub(crate) fn table(&self, shape: TableShape) -> &DependencyTable {
        const EMPTY: &DependencyTable =
            &DependencyTable { view_id: ScalarSet(0), inputs: Vec::new() };
        match shape.is_stream() {
            true => self.streams.get(crate::support::wire::index(shape.stream)).unwrap_or(EMPTY),
            false => &self.patch_constants,
        }
    }

    /// Adds the next table in the order of [`TableShape::of`].
    pub(crate) fn push(&mut self, shape: TableShape, table: DependencyTable) {
        match shape.is_stream() {
            true => self.streams.push(table),
            false => self.patch_constants = table,
        }
    }
}
