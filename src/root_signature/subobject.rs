//! Root signatures as subobjects of a library.

use super::{RootFlags, RootSignature, Scope};
use crate::Result;
use crate::info::{Subobject, SubobjectKind};

impl Subobject {
    /// A global root signature, which is checked and serialized here.
    pub fn global_root_signature(
        name: impl Into<String>,
        signature: &RootSignature,
    ) -> Result<Self> {
        signature.check()?;
        signature.check_scope(Scope::Global)?;
        Ok(Self::new(name, SubobjectKind::GlobalRootSignature(signature.to_bytes()?)))
    }

    /// A local root signature. As in HLSL, it gets the flag `LOCAL_ROOT_SIGNATURE` by itself.
    pub fn local_root_signature(
        name: impl Into<String>,
        signature: &RootSignature,
    ) -> Result<Self> {
        let signature =
            signature.clone().with_flags(signature.flags | RootFlags::LOCAL_ROOT_SIGNATURE);
        signature.check()?;
        Ok(Self::new(name, SubobjectKind::LocalRootSignature(signature.to_bytes()?)))
    }
}
