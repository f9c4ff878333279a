//! Adds, replaces and removes parts, and renews the digest.

use std::borrow::Cow;

use super::{Container, DigestKind, Layout, PartName};
use crate::support::limits;
use crate::{Error, ErrorKind, Remedy, Result};

/// The order in which DXC writes parts, up to the program.
const DXC_ORDER: [PartName; 13] = {
    use PartName as P;
    [
        P::SFI0,
        P::ISG1,
        P::OSG1,
        P::PSG1,
        P::PSV0,
        P::RTS0,
        P::VERS,
        P::RDAT,
        P::ILDB,
        P::STAT,
        P::ILDN,
        P::HASH,
        P::DXIL,
    ]
};

/// A container that is being changed. The parts that are not named keep their bytes and order.
///
/// ```
/// use dxpack::{Container, PartName};
///
/// # let bytes = dxpack::root_signature::RootSignature::default().to_container()?;
/// let edited = Container::parse(&bytes)?
///     .edit()
///     .without(PartName::DEBUG)
///     .with_part(PartName::PRIV, b"build 1234")
///     .finish()?;
/// assert_eq!(Container::parse(&edited)?.part(PartName::PRIV), Some(&b"build 1234"[..]));
/// # Ok::<(), dxpack::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "an editor does nothing until `finish`"]
pub struct Editor<'a> {
    original: Option<Container<'a>>,
    parts: Vec<(PartName, Cow<'a, [u8]>)>,
    digest: Option<DigestKind>,
}

impl<'a> Container<'a> {
    /// Starts a changed copy.
    pub fn edit(&self) -> Editor<'a> {
        let parts = self.parts.iter().map(|part| (part.name, part.data.into())).collect();
        Editor { original: Some(self.clone()), parts, digest: None }
    }

    /// A copy with a digest of this kind. No other byte changes.
    pub fn signed(&self, kind: DigestKind) -> Vec<u8> {
        let mut bytes = self.bytes.to_vec();
        kind.sign(&mut bytes[..self.declared_bytes().len()]);
        bytes
    }
}

impl<'a> Editor<'a> {
    /// Starts from no parts at all.
    pub fn new() -> Self {
        Self::default()
    }

    /// Removes every part that has one of these names.
    pub fn without(mut self, names: &[PartName]) -> Self {
        self.parts.retain(|(name, _)| !names.contains(name));
        self
    }

    /// Replaces the parts of this name with one. A new part goes where DXC would put it.
    pub fn with_part(self, name: PartName, data: impl Into<Cow<'a, [u8]>>) -> Self {
        let place = self.place_for(name);
        let mut editor = self.without(&[name]);
        editor.parts.insert(place, (name, data.into()));
        editor
    }

    /// Picks the digest. Without this it is of the original's kind, or the
    /// [default](Container::default_digest) if the original's was wrong.
    pub fn digest(self, kind: DigestKind) -> Self {
        Self { digest: Some(kind), ..self }
    }

    /// The new container, with its parts back to back and PRIV last.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        self.parts.sort_by_key(|(name, _)| *name == PartName::PRIV);
        let mut layout = Layout::packed(&self.parts);
        if let Some(original) = &self.original {
            self.refuse_blow_up(original.bytes)?;
            Layout { version: layout.version, trailing: layout.trailing, .. } = original.layout();
        }
        let own =
            |original: &Container<'_>| original.digest_kind().unwrap_or(original.default_digest());
        let digest = self.digest.or_else(|| self.original.as_ref().map(own));
        layout.write(digest.unwrap_or(DigestKind::Retail))
    }

    /// Parts that overlap each get a copy of the bytes that they share.
    fn refuse_blow_up(&self, original: &[u8]) -> Result<()> {
        let contents = self.parts.iter().map(|(_, data)| data);
        let kept = contents.filter(|data| original.as_ptr_range().contains(&data.as_ptr()));
        let size = kept.map(|data| data.len()).fold(0, usize::saturating_add);
        if size <= limits::decoded_bytes(original.len()) {
            return Ok(());
        }
        Err(Error::new(ErrorKind::LimitExceeded, "the parts overlap too much to be written apart")
            .with_help("edit its JSON form, which keeps such a layout")
            .with_remedy(Remedy::EditAsJson))
    }

    fn place_for(&self, name: PartName) -> usize {
        let first_of =
            |names: &[PartName]| self.parts.iter().position(|(name, _)| names.contains(name));
        let rank = DXC_ORDER.iter().position(|&known| known == name);
        // Shader Model 4 and 5 have another order, with additions at the end.
        let rank = rank.filter(|_| first_of(&[PartName::DXIL]).is_some());
        first_of(&[name]).or_else(|| first_of(&DXC_ORDER[rank?..])).unwrap_or(self.parts.len())
    }
}
