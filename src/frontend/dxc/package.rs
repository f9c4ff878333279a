//! The flags that shape a finished container, and the outputs that are taken from it.

use std::path::Path;

use super::flags::Flag;
use super::profile::Profile;
use super::{Arguments, Outputs};
use crate::preprocess::IncludeResolver;
use crate::support::wire::put_size;
use crate::{Container, DigestKind, Editor, Error, FileKind, MAX_TEXT_BYTES, PartName, Result};

impl Arguments {
    pub(super) fn package(
        &self,
        bytes: &[u8],
        resolver: &dyn IncludeResolver,
        outputs: &mut Outputs,
    ) -> Result<()> {
        // `-dumpbin` prints bare bitcode too.
        if FileKind::of(bytes) == FileKind::Bitcode {
            outputs.object = Some(bytes.into());
            return Ok(());
        }
        let whole = Container::parse(bytes)?;
        let mut changes = self.debug_parts(&whole, outputs)?;
        let mut read =
            |flag| self.value(flag).map(|path| read(path, resolver, outputs)).transpose();
        if let Some(file) = read(Flag::VerifyRootSignature)? {
            let editor = whole.edit().with_part(PartName::RTS0, stored_root_signature(&file)?);
            let checked = editor.digest(DigestKind::None).finish()?;
            Container::parse(&checked)?.code_validation()?.into_result()?;
        }
        if let Some(file) = read(Flag::SetRootSignature)? {
            changes.push((PartName::RTS0, stored_root_signature(&file)?.into()));
        }
        changes.extend(read(Flag::SetPrivate)?.map(|data| (PartName::PRIV, data)));

        let part = |name| {
            let changed = changes.iter().find(|(changed, _)| *changed == name);
            changed.map(|(_, data)| data.as_slice()).or(whole.part(name))
        };
        outputs.hash = part(PartName::HASH).map(Into::into);
        outputs.private_data = part(PartName::PRIV).map(Into::into);
        outputs.reflection = loose_reflection(&whole)?;
        if let Some(signature) = part(PartName::RTS0) {
            let alone = Editor::new().with_part(PartName::RTS0, signature);
            outputs.root_signature = Some(alone.finish()?);
        }

        let mut unwanted = self.unwanted_parts();
        unwanted.retain(|&name| part(name).is_some());
        outputs.object = Some(if changes.is_empty() && unwanted.is_empty() {
            bytes.into()
        } else {
            let editor =
                changes.into_iter().fold(whole.edit(), |it, (name, data)| it.with_part(name, data));
            editor.without(&unwanted).finish()?
        });
        Ok(())
    }

    fn unwanted_parts(&self) -> Vec<PartName> {
        let is_root_signature = matches!(self.profile, Some(Profile::RootSignature(_)));
        let choices = [
            (self.strips_debug_module(), PartName::ILDB),
            (self.has(Flag::StripReflection) && !self.has(Flag::KeepReflection), PartName::STAT),
            (self.has(Flag::StripPrivate), PartName::PRIV),
            (self.has(Flag::StripRootSignature) && !is_root_signature, PartName::RTS0),
        ];
        choices.into_iter().filter_map(|(is_unwanted, name)| is_unwanted.then_some(name)).collect()
    }
}

pub(super) fn read(
    path: &str,
    resolver: &dyn IncludeResolver,
    outputs: &mut Outputs,
) -> Result<Vec<u8>> {
    outputs.dependencies.push(path.into());
    let failed = |cause: String| Error::invalid(format!("{path}: cannot read: {cause}"));
    match resolver.read(Path::new(path)) {
        Ok(bytes) if bytes.len() <= MAX_TEXT_BYTES => Ok(bytes),
        Ok(_) => Err(failed(format!("it has more than {MAX_TEXT_BYTES} bytes"))),
        Err(error) => Err(failed(error.to_string())),
    }
}

fn stored_root_signature(file: &[u8]) -> Result<&[u8]> {
    let part = Container::parse(file)
        .map_err(|error| error.within("the root signature"))?
        .part(PartName::RTS0);
    part.ok_or_else(|| Error::invalid("the container that was named holds no root signature"))
}

/// STAT and a library's RDAT, each with its header, in no container.
fn loose_reflection(container: &Container<'_>) -> Result<Option<Vec<u8>>> {
    let mut out = Vec::new();
    for name in [PartName::STAT, PartName::RDAT] {
        let Some(data) = container.part(name) else { break };
        out.extend(name.to_bytes());
        put_size(&mut out, data.len(), "a part's size")?;
        out.extend(data);
    }
    Ok(Some(out).filter(|out| !out.is_empty()))
}
