//! Rules of Direct3D that DXC and its validator do not enforce. Text that breaks one still compiles
//! to DXC's bytes, with a warning.

use super::place::{Entry, Place};
use super::{RangeFlags, RootFlags, RootParameter, RootSignature, Scope, Visibility};
use crate::Error;

/// Direct3D's budget for the arguments of a global root signature.
pub(super) const MAX_DWORDS: u8 = 64;

const DESCRIPTORS_FLAGS: RangeFlags = RangeFlags::DESCRIPTORS_VOLATILE
    .union(RangeFlags::DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS);

impl RootSignature {
    /// The size of the root arguments in DWORDs: 1 for a table or a constant, 2 for a descriptor.
    pub fn size_in_dwords(&self) -> u64 {
        let sizes = self.parameters.iter().map(|parameter| match parameter {
            RootParameter::Table(_) => 1,
            RootParameter::Constants(constants) => constants.count.into(),
            RootParameter::Cbv(_) | RootParameter::Srv(_) | RootParameter::Uav(_) => 2,
        });
        sizes.fold(0, u64::saturating_add)
    }

    /// What DXC accepts but Direct3D does not allow: root arguments past 64 DWORDs, both
    /// `DESCRIPTORS_` flags on a range, and other flags or one stage's visibility in a local root
    /// signature. Each rule is reported once, where it is first broken.
    pub fn warnings(&self) -> Vec<Error> {
        let of_scope = match self.scope() {
            Scope::Global => [self.past_budget(), None],
            // A local signature's arguments lie in the shader table, outside that budget.
            Scope::Local => [self.other_flags(), self.single_stage()],
        };
        of_scope.into_iter().flatten().chain(self.two_descriptors_flags()).collect()
    }

    fn past_budget(&self) -> Option<Error> {
        let size = self.size_in_dwords();
        let message = format!(
            "the root parameters take {size} DWORDs, past Direct3D's limit of {MAX_DWORDS}"
        );
        let help = "a constant or a table takes 1 and a root descriptor 2: move some into a table";
        (size > MAX_DWORDS.into()).then(|| Error::invalid(message).with_help(help))
    }

    fn other_flags(&self) -> Option<Error> {
        let others = self.flags.difference(RootFlags::LOCAL_ROOT_SIGNATURE);
        let message = format!(
            "Direct3D allows no other flag beside LOCAL_ROOT_SIGNATURE, and this has {others}"
        );
        let help = "such flags belong to the global root signature";
        (!others.is_empty()).then(|| Error::invalid(message).with_help(help))
    }

    fn single_stage(&self) -> Option<Error> {
        let parameters = (self.parameters.iter().enumerate())
            .map(|(index, parameter)| (Place::Parameter(index), parameter.visibility()));
        let samplers = (self.static_samplers.iter().enumerate())
            .map(|(index, sampler)| (Place::Sampler(index), sampler.visibility));
        let (place, visibility) =
            parameters.chain(samplers).find(|&(_, visibility)| visibility != Visibility::All)?;
        let message = format!(
            "Direct3D allows only SHADER_VISIBILITY_ALL in a local root signature, and this has SHADER_VISIBILITY_{visibility}"
        );
        Some(Error::invalid(message).within(place).with_help("remove the visibility"))
    }

    fn two_descriptors_flags(&self) -> Option<Error> {
        let has_both = |entry: &Entry<'_>| matches!(entry, Entry::Range(_, range) if range.flags.contains(DESCRIPTORS_FLAGS));
        let (place, _) = self.entries().into_iter().find(|(_, entry)| has_both(entry))?;
        let message = format!("in Direct3D the flags {DESCRIPTORS_FLAGS} exclude each other");
        Some(Error::invalid(message).within(place).with_help("keep one DESCRIPTORS_ flag"))
    }
}
