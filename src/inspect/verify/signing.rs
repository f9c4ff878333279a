//! What must hold before a container gets a digest, which tells Direct3D that it was validated.

use super::Report;
use super::any::into_validation;
use crate::validate::Validation;
use crate::{Container, Error, PartName, Result};

impl Container<'_> {
    /// Every fault but those of the digest, in a container of any kind.
    pub(crate) fn validation(&self) -> Result<Validation> {
        let mut report = Report::default();
        super::check_contents(self, &mut report)?;
        Ok(into_validation(report))
    }

    /// The faults of a shader's code, and of the parts that Direct3D reads beside it.
    ///
    /// Engines store their own data in unknown parts, which say nothing of the code.
    #[doc(hidden)]
    pub fn code_validation(&self) -> Result<Validation> {
        let mut report = Report::default();
        if self.part(PartName::DXIL).is_some() {
            super::check_contents(self, &mut report)?;
        }
        report.faults.retain(|fault| fault.part.is_none_or(|part| part.purpose().is_some()));
        Ok(into_validation(report))
    }

    /// Damaged code can still be valid. With a sound digest, someone meant the change.
    pub(crate) fn require_undamaged_code(&self) -> Result<()> {
        if self.digest_kind().is_some() || !self.code_differs_from_hash() {
            return Ok(());
        }
        Err(Error::invalid("the code is damaged: neither the digest nor HASH matches it")
            .with_help("compile the shader again from its source, or restore the file"))
    }
}
