//! The choices that go into a container, and the order of its parts.

use std::borrow::Cow;

use super::base::{self, Carried};
use super::code::{ReflectionPart, Shader, as_bitcode};
use crate::container;
use crate::container::generate;
use crate::container::parts::{CompilerVersion, DebugName, ShaderHash};
use crate::container::root_signature::{RootSignature, Scope};
use crate::dxil::{debug, metadata};
use crate::info::{Behavior, Subobject, ValidatorVersion};
use crate::ir::Module;
use crate::{Container, DigestKind, Error, ModuleInfo, Part, PartName, Result};

/// Builds a container, with the choices that [`build`](crate::build) leaves at their defaults.
///
/// ```
/// use dxpack::{Container, ContainerBuilder};
///
/// # let bitcode = include_bytes!("../../samples/blur.bc").to_vec();
/// let container = ContainerBuilder::from_bitcode(&bitcode)?.debug_name("blur.pdb").finish()?;
/// assert_eq!(Container::parse(&container)?.pdb_name()?, "blur.pdb");
/// # Ok::<(), dxpack::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ContainerBuilder<'a> {
    shader: Shader<'a>,
    /// An analysis is taken as it is, since the validator compares the parts with the bitcode.
    is_analysed: bool,
    validation: Validation,
    reflection: Reflection<'a>,
    root_signature: Option<&'a RootSignature>,
    compiler_version: Option<&'a CompilerVersion>,
    debug_name: Option<&'a str>,
    base: Option<&'a Container<'a>>,
    digest: Option<DigestKind>,
}

/// When the finished container is validated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Validation {
    IfSigned,
    Wanted,
    Skipped,
}

/// Whether the container gets a STAT part.
#[derive(Clone, Copy, Debug)]
enum Reflection<'a> {
    /// If the caller's description gives a resource a data type.
    IfTyped,
    Unwanted,
    Wanted,
    /// With this bitcode.
    Given(&'a [u8]),
}

impl<'a> ContainerBuilder<'a> {
    /// For a shader that the caller describes. The bitcode is stored byte for byte, and
    /// [`finish`](Self::finish) checks that the two agree.
    ///
    /// Signature elements without a location are packed as DXC packs them by default.
    pub fn new(info: &'a ModuleInfo, bitcode: &'a [u8]) -> Self {
        let shader =
            Shader { info: Cow::Borrowed(info), bitcode: bitcode.into(), debug_bitcode: None };
        Self { is_analysed: false, ..Self::analysed(shader) }
    }

    fn analysed(shader: Shader<'a>) -> Self {
        Self {
            shader,
            is_analysed: true,
            validation: Validation::IfSigned,
            reflection: Reflection::IfTyped,
            root_signature: None,
            compiler_version: None,
            debug_name: None,
            base: None,
            digest: None,
        }
    }

    /// For the shader that LLVM 3.7 bitcode describes, or the same as `.ll` text.
    ///
    /// DXIL is stored byte for byte, unless it holds a root signature, subobjects or debug
    /// information: as in DXC, those move into parts of their own. A front end's module is
    /// [lowered](crate::lower) first.
    pub fn from_bitcode(bitcode: &'a [u8]) -> Result<Self> {
        Shader::analyze(as_bitcode(bitcode)?).map(Self::analysed)
    }

    /// For DXIL that can be stored as it is, which this validates at once.
    pub(crate) fn from_valid(bitcode: &'a [u8]) -> Option<Self> {
        Shader::validated(bitcode).map(|shader| Self::analysed(shader).skip_validation())
    }

    /// Has [`finish`](Self::finish) sign the container without validating it, for code that is
    /// known to be valid. The bitcode of a described shader is then never read.
    pub fn skip_validation(self) -> Self {
        Self { validation: Validation::Skipped, ..self }
    }

    /// Has [`finish`](Self::finish) validate even a container that stays unsigned, unless its
    /// validator version is 0.0. One that is signed is validated by default.
    pub fn validate(self) -> Self {
        Self { validation: Validation::Wanted, ..self }
    }

    /// Adds a STAT part, from which Direct3D's reflection reads names and layouts.
    ///
    /// After [`from_bitcode`](Self::from_bitcode), the module's names and type annotations move
    /// there and leave the DXIL part, as in DXC. After [`new`](Self::new), STAT is made from the
    /// description, which happens unasked if a resource has a data type.
    pub fn reflection(self) -> Self {
        match self.reflection {
            Reflection::Given(_) => self,
            _ => Self { reflection: Reflection::Wanted, ..self },
        }
    }

    /// For a caller that has the module at hand, and so has made STAT's bitcode or wants none.
    pub(crate) fn given_reflection(self, bitcode: Option<&'a [u8]>) -> Self {
        Self { reflection: bitcode.map_or(Reflection::Unwanted, Reflection::Given), ..self }
    }

    /// For a caller that has written the module both with and without debug information.
    pub(crate) fn given_debug_bitcode(mut self, bitcode: Option<&'a [u8]>) -> Self {
        self.shader.debug_bitcode = bitcode.map(Cow::Borrowed);
        self
    }

    /// The description that was given, or that the analysis found.
    pub fn info(&self) -> &ModuleInfo {
        &self.shader.info
    }

    /// Names the shader's PDB file in ILDN. Without this, a shader with debug information gets
    /// the name that DXC gives: its hash in hex, with `.pdb` after it.
    pub fn debug_name(self, name: &'a str) -> Self {
        Self { debug_name: Some(name), ..self }
    }

    /// Embeds a root signature, which must bind every resource of the shader.
    pub fn root_signature(self, signature: &'a RootSignature) -> Self {
        Self { root_signature: Some(signature), ..self }
    }

    /// Adds a subobject to a library.
    pub fn subobject(mut self, subobject: Subobject) -> Self {
        self.shader.info.to_mut().subobjects.push(subobject);
        self
    }

    /// Gives a library a VERS part.
    pub fn compiler_version(self, version: &'a CompilerVersion) -> Self {
        Self { compiler_version: Some(version), ..self }
    }

    /// Carries over from an earlier container what bitcode cannot give: its root signature,
    /// subobjects, VERS, PRIV and unknown parts, unless they are given again. Its debug parts and
    /// source-based hash are kept only if the bitcode is the same. Its reflection is brought up to
    /// date if the bitcode is an edit of the same entry point.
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
            None if self.shader.info.validator() == ValidatorVersion::UNVALIDATED => {
                DigestKind::None
            }
            None if self.shader.info.shader_model.is_preview() => DigestKind::Preview,
            None => DigestKind::Retail,
        }
    }

    /// The parts of the [base](Self::base) that hold something which the new container loses.
    #[doc(hidden)]
    pub fn dropped_parts(&self) -> Result<Vec<PartName>> {
        let mut dropped = self.carried()?.dropped;
        dropped.retain(|&name| !self.regenerates(name));
        Ok(dropped)
    }

    /// Whether a debug or reflection part of the base gives way to a new one.
    fn regenerates(&self, name: PartName) -> bool {
        let has_debug_info = self.shader.debug_bitcode.is_some();
        match name {
            PartName::ILDB | PartName::SRCI | PartName::PDBI => has_debug_info,
            PartName::STAT => self.makes_reflection() || self.reflected_base().is_some(),
            PartName::ILDN => has_debug_info || self.debug_name.is_some(),
            _ => false,
        }
    }

    fn carried(&self) -> Result<Carried<'a>> {
        let Shader { info, bitcode, .. } = &self.shader;
        let carried = self.base.map(|base| Carried::from_base(base, info, bitcode));
        carried.unwrap_or_else(|| Ok(Carried::default())).map_err(|error| error.within("the base"))
    }

    /// Returns the signed container.
    ///
    /// # Errors
    ///
    /// If the description breaks a rule, the code is not valid, or the two disagree.
    pub fn finish(&self) -> Result<Vec<u8>> {
        let bytes = self.pack()?;
        let is_signed = self.digest_kind() != DigestKind::None;
        let validates = match self.validation {
            Validation::IfSigned => is_signed,
            Validation::Wanted => {
                is_signed || self.info().validator() != ValidatorVersion::UNVALIDATED
            }
            Validation::Skipped => false,
        };
        if validates {
            self.check_base()?;
            Container::parse(&bytes)?.code_validation()?.into_result()?;
        }
        Ok(bytes)
    }

    /// Refuses to sign the base's own code again if that is damaged.
    #[doc(hidden)]
    pub fn check_base(&self) -> Result<()> {
        let base = self.base.filter(|base| base::has_code(base, &self.shader.bitcode));
        base.map_or(Ok(()), Container::require_undamaged_code)
            .map_err(|error| error.within("the base"))
    }

    fn pack(&self) -> Result<Vec<u8>> {
        let Shader { info, bitcode, debug_bitcode } = &self.shader;
        let mut carried = self.carried()?;
        let mut info = match self.is_analysed {
            true => info.check().map(|()| Cow::Borrowed(&**info))?,
            false => info.completed()?,
        };
        if info.subobjects.is_empty() && !carried.subobjects.is_empty() {
            info.to_mut().subobjects = std::mem::take(&mut carried.subobjects);
            info.check()?;
        }
        let reflection = self.reflection_for(&info)?;
        let stripped = reflection.as_ref().and_then(|reflection| reflection.stripped.as_deref());
        let bitcode = stripped.unwrap_or(bitcode);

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

        if let Some(bitcode) = debug_bitcode {
            parts.push((PartName::ILDB, Contents::program(&info, bitcode)?));
        }
        let kept = |part: &Part<'a>| (part.name(), Contents::plain(part.data()));
        parts.extend(carried.debug.iter().filter(|part| !self.regenerates(part.name())).map(kept));
        if let Some(reflection) = &reflection {
            // A name that is carried over stays after it.
            let name = parts.iter().position(|(name, _)| *name == PartName::ILDN);
            let contents = Contents::program(&info, &reflection.bitcode)?;
            parts.insert(name.unwrap_or(parts.len()), (PartName::STAT, contents));
        }
        // ILDN came with validator 1.1.
        let needs_name = debug_bitcode.is_some() && info.validator().has(Behavior::PsvSignatures);
        let hash = (generate::has_hash(&info) || needs_name).then(|| ShaderHash::of(bitcode));
        let default_name = hash.as_ref().filter(|_| needs_name).map(debug::default_pdb_name);
        let debug_name = self.debug_name.map(String::from).or(default_name);
        if let Some(name) = debug_name {
            parts.push((PartName::ILDN, Contents::plain(DebugName::new(name).to_bytes()?)));
        }

        if let Some(hash) = carried.source_hash {
            parts.push((PartName::HASH, Contents::plain(hash)));
        } else if let Some(hash) = hash.filter(|_| generate::has_hash(&info)) {
            parts.push((PartName::HASH, Contents::plain(hash.to_bytes()?)));
        }
        parts.push((PartName::DXIL, Contents::program(&info, bitcode)?));
        parts.extend(carried.trailing.iter().map(kept));
        container::pack(&parts, self.digest_kind())
    }

    /// The base, if it has the reflection of code that has since been edited.
    fn reflected_base(&self) -> Option<&'a Container<'a>> {
        let Shader { info, bitcode, .. } = &self.shader;
        let has_own = match self.reflection {
            Reflection::IfTyped => self.makes_reflection(),
            Reflection::Wanted => info.resources.iter().any(|resource| !resource.name.is_empty()),
            Reflection::Unwanted | Reflection::Given(_) => true,
        };
        self.base.filter(|base| !has_own && base::has_stale_reflection(base, info, bitcode))
    }

    fn makes_reflection(&self) -> bool {
        let mut resources = self.shader.info.resources.iter();
        match self.reflection {
            Reflection::IfTyped => {
                !self.is_analysed && resources.any(|resource| resource.data_type.is_some())
            }
            Reflection::Unwanted => false,
            Reflection::Wanted | Reflection::Given(_) => true,
        }
    }

    fn reflection_for(&self, info: &ModuleInfo) -> Result<Option<ReflectionPart>> {
        let bitcode = &self.shader.bitcode;
        if let Some(base) = self.reflected_base() {
            let updated = metadata::reflection::update(base, info, &Module::parse(bitcode)?);
            let bitcode = updated.map_err(|error| {
                error.within("the base's reflection").with_help("strip it from the base")
            })?;
            return Ok(Some(ReflectionPart { bitcode, stripped: None }));
        }
        let make = || match self.reflection {
            Reflection::Given(given) => {
                Ok(ReflectionPart { bitcode: given.into(), stripped: None })
            }
            _ if self.is_analysed => ReflectionPart::split_from(bitcode),
            _ => ReflectionPart::describing(info, bitcode),
        };
        self.makes_reflection().then(make).transpose()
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
            let checked =
                RootSignature::parse(stored).and_then(|parsed| parsed.check_against(info));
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

    fn program(info: &ModuleInfo, bitcode: &'a [u8]) -> Result<Self> {
        let program = generate::program(info, bitcode)?;
        Ok(Self { start: program.header()?.into(), rest: [bitcode, program.padding()] })
    }
}

impl container::Pieces for Contents<'_> {
    fn pieces(&self) -> impl Iterator<Item = &[u8]> {
        [&*self.start].into_iter().chain(self.rest)
    }
}
