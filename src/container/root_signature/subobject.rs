//! Root signatures as subobjects of a library.

use super::{RootFlags, RootSignature, Scope};
use crate::info::{Subobject, SubobjectKind};
use crate::{Container, Error, Result};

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

impl Container<'_> {
    /// The serialized root signature that a library holds as a subobject, in the form of an RTS0
    /// part. Without a name it is the only one, or `None` if there is none.
    pub fn root_signature_subobject(&self, name: Option<&str>) -> Result<Option<Vec<u8>>> {
        const SHOWN: usize = 16;
        let subobjects = self.runtime_data()?.map_or(Vec::new(), |data| data.subobjects);
        let signatures = subobjects.iter().filter_map(|subobject| match &subobject.kind {
            SubobjectKind::GlobalRootSignature(bytes)
            | SubobjectKind::LocalRootSignature(bytes) => Some((subobject.name.as_str(), bytes)),
            _ => None,
        });
        let (names, parts): (Vec<_>, Vec<_>) = signatures.unzip();
        let listed = names[..names.len().min(SHOWN)].join(", ");
        let Some(name) = name else {
            return match parts[..] {
                [] | [_] => Ok(parts.first().map(|&part| part.clone())),
                _ => {
                    Err(Error::invalid(format!("the library has {} root signatures", names.len()))
                        .with_help(format!("name the subobject that you want: {listed}")))
                }
            };
        };
        let index = names.iter().position(|&candidate| candidate == name).ok_or_else(|| {
            let help = match names.is_empty() {
                true => "the container has no such subobjects at all".into(),
                false => format!("its root signatures are {listed}"),
            };
            Error::invalid(format!("no root-signature subobject is named {name:?}")).with_help(help)
        })?;
        Ok(Some(parts[index].clone()))
    }
}
