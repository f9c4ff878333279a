//! Adds, replaces and removes parts, and renews the digest.

use std::borrow::Cow;

use crate::container::Layout;
use crate::support::limits;
use crate::{Container, DigestKind, Error, ErrorKind, PartName, Remedy, Result};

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
    skips_validation: bool,
}

impl<'a> Container<'a> {
    /// Starts a changed copy.
    pub fn edit(&self) -> Editor<'a> {
        let parts = self.parts().iter().map(|part| (part.name(), part.data().into())).collect();
        Editor { original: Some(self.clone()), parts, ..Editor::default() }
    }

    /// A copy with a digest of this kind. No other byte changes.
    ///
    /// # Errors
    ///
    /// If Microsoft's validator would refuse the container, or if both its digest and its HASH
    /// part show that the code was damaged. [`DigestKind::None`] claims nothing, and never fails.
    pub fn signed(&self, kind: DigestKind) -> Result<Vec<u8>> {
        if kind != DigestKind::None {
            self.require_undamaged_code()?;
            self.validation()?.into_result()?;
        }
        Ok(self.signed_without_validation(kind))
    }

    /// As [`signed`](Self::signed), for a caller that vouches for the container.
    pub fn signed_without_validation(&self, kind: DigestKind) -> Vec<u8> {
        let mut bytes = self.as_bytes().to_vec();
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

    /// Picks the digest. Without this it is of the original's kind, and an original whose digest
    /// is wrong is refused.
    pub fn digest(self, kind: DigestKind) -> Self {
        Self { digest: Some(kind), ..self }
    }

    /// Has [`finish`](Self::finish) sign the result without validating it.
    pub fn skip_validation(self) -> Self {
        Self { skips_validation: true, ..self }
    }

    /// The new container, with its parts back to back and PRIV last.
    ///
    /// A shader is validated before it is signed, unless the original had that kind of digest and
    /// the edit changed nothing that it vouched for.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        self.parts.sort_by_key(|(name, _)| *name == PartName::PRIV);
        let mut layout = Layout::packed(&self.parts);
        if let Some(original) = &self.original {
            self.refuse_blow_up(original.as_bytes())?;
            Layout { version: layout.version, trailing: layout.trailing, .. } = original.layout();
        }
        // Telling the kind takes a hash of the whole, which an unsigned copy has no use for.
        let signed_original =
            self.original.as_ref().filter(|_| self.digest != Some(DigestKind::None));
        let original_kind = signed_original.map(Container::digest_kind);
        let kind = match (self.digest, original_kind) {
            (Some(kind), _) | (None, Some(Some(kind))) => kind,
            (None, None) => DigestKind::Retail,
            (None, Some(None)) => {
                return Err(Error::invalid(
                    "its digest is wrong, so it changed after it was signed",
                )
                .with_help("restore the file, or choose a digest if the change was meant")
                .with_remedy(Remedy::ChooseDigest));
            }
        };
        let bytes = layout.write(kind)?;
        if kind != DigestKind::None && !self.skips_validation {
            let edited = Container::parse(&bytes)?;
            let original = self.original.as_ref().filter(|_| original_kind == Some(Some(kind)));
            if !original.is_some_and(|original| is_as_valid(&edited, original)) {
                edited.code_validation()?.into_result()?;
            }
        }
        Ok(bytes)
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

/// Whether an edit has left alone every part that the validator reads.
fn is_as_valid(edited: &Container<'_>, original: &Container<'_>) -> bool {
    use PartName as P;
    let is_same = |name| edited.part(name) == original.part(name);
    let required = [P::DXIL, P::SFI0, P::ISG1, P::OSG1, P::PSG1, P::PSV0, P::RDAT];
    let optional = [P::RTS0, P::VERS, P::ILDB, P::HASH];
    required.into_iter().all(is_same)
        && optional.into_iter().all(|name| edited.part(name).is_none() || is_same(name))
}
