//! Puts a description and its bitcode together as a container.

mod base;

use std::borrow::Cow;

use crate::analysis::{self, Analysis};
use crate::info::{Subobject, ValidatorVersion, names};
use crate::ir::{Depth, Module};
use crate::parts::{CompilerVersion, ShaderHash};
use crate::root_signature::{RootSignature, Scope};
use crate::{Container, DigestKind, Error, ModuleInfo, Part, PartName, Result};
use crate::{container, generate, metadata};
use base::Carried;

/// Builds a container, with the choices that [`build`](crate::build) leaves at their defaults.
///
/// ```
/// use dxpack::info::{Binding, Entry, Resource, ResourceKind, ShaderModel};
/// use dxpack::{Container, ContainerBuilder, ModuleInfo};
///
/// # let bitcode = include_bytes!("../../samples/blur.bc").to_vec();
/// let info = ModuleInfo::new(ShaderModel::new(6, 6), Entry::compute("blur", [8, 8, 1]))
///     .with_resource(Resource::uav(ResourceKind::RawBuffer).at(Binding::single(0, 3)));
/// let container = ContainerBuilder::new(&info, &bitcode).finish()?;
///
/// let threads = Container::parse(&container)?.psv()?.and_then(|psv| psv.num_threads());
/// assert_eq!(threads, Some([8, 8, 1]));
/// # Ok::<(), dxpack::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ContainerBuilder<'a> {
    info: Cow<'a, ModuleInfo>,
    bitcode: Cow<'a, [u8]>,
    /// An analysis is taken as it is, since the validator compares the parts with the bitcode.
    is_analysed: bool,
    root_signature: Option<&'a RootSignature>,
    compiler_version: Option<&'a CompilerVersion>,
    base: Option<&'a Container<'a>>,
    digest: Option<DigestKind>,
}

impl<'a> ContainerBuilder<'a> {
    /// For a shader that the caller describes. The bitcode is stored without being read.
    ///
    /// Signature elements without a location are packed as DXC packs them by default.
    pub fn new(info: &'a ModuleInfo, bitcode: &'a [u8]) -> Self {
        Self { is_analysed: false, ..Self::analysed(Cow::Borrowed(info), bitcode.into()) }
    }

    fn analysed(info: Cow<'a, ModuleInfo>, bitcode: Cow<'a, [u8]>) -> Self {
        let (root_signature, compiler_version, base, digest) = (None, None, None, None);
        Self { info, bitcode, is_analysed: true, root_signature, compiler_version, base, digest }
    }

    /// For the shader that LLVM 3.7 bitcode describes.
    ///
    /// DXIL is stored byte for byte, unless it holds a root signature or subobjects: as in DXC,
    /// those move into parts of their own. A front end's module is [lowered](crate::lower) first.
    pub fn from_bitcode(bitcode: &'a [u8]) -> Result<Self> {
        let has_container_data = |module: &Module| {
            [names::ROOT_SIGNATURE, names::SUBOBJECTS]
                .iter()
                .any(|name| module.named_metadata(name).is_some())
        };
        let outline = Module::read(bitcode, Depth::Outline)?;
        outline.require_llvm_3_7()?;
        let is_front_end = analysis::is_front_end(&outline);
        let is_final = !is_front_end && !has_container_data(&outline);
        if is_final {
            let info = Analysis::declared(&outline, bitcode.len())?.info;
            if !info.is_library() {
                return Ok(Self::analysed(Cow::Owned(info), bitcode.into()));
            }
        }
        drop(outline);

        let mut module = Module::parse(bitcode)?;
        let info = match is_front_end {
            true => metadata::lower(&mut module, bitcode.len(), None)?,
            false => Analysis::complete(&module, bitcode.len())?.info,
        };
        if is_final {
            return Ok(Self::analysed(Cow::Owned(info), bitcode.into()));
        }
        module.remove_named_metadata(names::ROOT_SIGNATURE);
        module.remove_named_metadata(names::SUBOBJECTS);
        Ok(Self::analysed(Cow::Owned(info), module.to_bitcode()?.into()))
    }

    /// Embeds a root signature, which must bind every resource of the shader.
    pub fn root_signature(self, signature: &'a RootSignature) -> Self {
        Self { root_signature: Some(signature), ..self }
    }

    /// Adds a subobject to a library.
    pub fn subobject(mut self, subobject: Subobject) -> Self {
        self.info.to_mut().subobjects.push(subobject);
        self
    }

    /// Gives a library a VERS part.
    pub fn compiler_version(self, version: &'a CompilerVersion) -> Self {
        Self { compiler_version: Some(version), ..self }
    }

    /// Carries over from an earlier container what bitcode cannot give: its root signature,
    /// subobjects, VERS, PRIV and unknown parts, unless they are given anew. Its debug parts,
    /// reflection and source-based hash are kept only if the bitcode is the same.
    pub fn base(self, container: &'a Container<'a>) -> Self {
        Self { base: Some(container), ..self }
    }

    /// Chooses the digest, in place of the one that [`digest_kind`](Self::digest_kind) tells.
    pub fn digest(self, kind: DigestKind) -> Self {
        Self { digest: Some(kind), ..self }
    }

    /// The digest that the container gets. Unless one was chosen, that is none for validator
    /// version 0.0, the preview digest for an unreleased shader model, and else the retail one.
    pub fn digest_kind(&self) -> DigestKind {
        match self.digest {
            Some(kind) => kind,
            None if self.info.validator() == ValidatorVersion::UNVALIDATED => DigestKind::None,
            None if self.info.shader_model.is_preview() => DigestKind::Preview,
            None => DigestKind::Retail,
        }
    }

    /// The parts of the [base](Self::base) that hold something which the new container loses.
    pub fn dropped_parts(&self) -> Result<Vec<PartName>> {
        Ok(self.carried()?.dropped)
    }

    fn carried(&self) -> Result<Carried<'a>> {
        let carried = self.base.map(|base| Carried::from_base(base, &self.info, &self.bitcode));
        carried.unwrap_or_else(|| Ok(Carried::default())).map_err(|error| error.within("the base"))
    }

    /// Checks the shader, and gives the signed container.
    pub fn finish(&self) -> Result<Vec<u8>> {
        let carried = self.carried()?;
        let mut info = match self.is_analysed {
            true => self.info.check().map(|()| Cow::Borrowed(&*self.info))?,
            false => self.info.completed()?,
        };
        if info.subobjects.is_empty() && !carried.subobjects.is_empty() {
            info.to_mut().subobjects = carried.subobjects;
            info.check()?;
        }

        let mut parts: Vec<(PartName, Contents<'_>)> = Vec::with_capacity(8);
        let derived = generate::derived_parts(&info)?;
        parts.extend(derived.into_iter().map(|(name, data)| (name, Contents::plain(data))));
        if let Some(version) = self.version_part(&info, carried.version)? {
            // VERS goes between SFI0 and RDAT.
            parts.insert(1, (PartName::VERS, Contents::plain(version)));
        }
        if let Some(signature) = self.root_signature_part(&info, carried.root_signature)? {
            parts.push((PartName::RTS0, Contents::plain(signature)));
        }
        let kept = |part: &Part<'a>| (part.name(), Contents::plain(part.data()));
        parts.extend(carried.debug.iter().map(kept));
        if let Some(hash) = carried.source_hash {
            parts.push((PartName::HASH, Contents::plain(hash)));
        } else if generate::has_hash(&info) {
            parts
                .push((PartName::HASH, Contents::plain(ShaderHash::of(&self.bitcode).to_bytes()?)));
        }
        let program = generate::program(&info, &self.bitcode)?;
        let rest = [&*self.bitcode, program.padding()];
        parts.push((PartName::DXIL, Contents { start: program.header()?.into(), rest }));
        parts.extend(carried.trailing.iter().map(kept));
        container::pack(&parts, self.digest_kind())
    }

    fn version_part(
        &self,
        info: &ModuleInfo,
        carried: Option<&'a [u8]>,
    ) -> Result<Option<Cow<'a, [u8]>>> {
        match self.compiler_version {
            None => Ok(carried.map(Cow::Borrowed)),
            Some(version) if info.is_library() => Ok(Some(version.to_bytes()?.into())),
            Some(_) => Err(Error::invalid("only a library can have a compiler version (VERS)")),
        }
    }

    fn root_signature_part<'b>(
        &self,
        info: &'b ModuleInfo,
        carried: Option<&'b [u8]>,
    ) -> Result<Option<Cow<'b, [u8]>>> {
        if let Some(signature) = self.root_signature {
            signature.check_against(info)?;
            signature.check_scope(Scope::Global)?;
            return Ok(Some(signature.to_bytes()?.into()));
        }
        let (stored, source) = match carried {
            _ if !info.root_signature.is_empty() => {
                (&*info.root_signature, "the module's root signature")
            }
            Some(carried) => (carried, "the base's root signature"),
            None => return Ok(None),
        };
        if info.validator() != ValidatorVersion::UNVALIDATED {
            let checked = RootSignature::parse(stored).and_then(|it| it.check_against(info));
            checked.map_err(|error| error.within(source))?;
        }
        Ok(Some(stored.into()))
    }
}

/// A part's bytes. Bitcode stays where it is until it is copied into the container.
struct Contents<'a> {
    start: Cow<'a, [u8]>,
    rest: [&'a [u8]; 2],
}

impl<'a> Contents<'a> {
    fn plain(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { start: bytes.into(), rest: [&[]; 2] }
    }
}

impl container::Pieces for Contents<'_> {
    fn pieces(&self) -> impl Iterator<Item = &[u8]> {
        [&*self.start].into_iter().chain(self.rest)
    }
}
