//! The ELF header for a list of notes. What the caller does not say is taken from the notes.

use crate::amdgpu::target::{Identity, Os, Processor, Target};
use crate::amdgpu::{Content, Note, Value};
use crate::{Error, Result};

/// What the notes tell of the object that they belong in. The first note to tell a thing wins.
#[derive(Default)]
struct Clues {
    os: Option<Os>,
    target: Option<String>,
    processor: Option<Processor>,
    code_object_version: Option<u32>,
}

impl Clues {
    fn add(&mut self, content: Content) {
        let (mut target, mut version) = (None, None);
        match &content {
            _ if content.is_pal() => self.os = self.os.or(Some(Os::Pal)),
            Content::IsaName(name) => target = Some(name.as_str()),
            Content::IsaVersion { version, .. } => {
                self.processor = Processor::find(|known| known.version() == *version);
            }
            Content::MsgPack(root) => {
                target = root.get("amdhsa.target").and_then(Value::as_str);
                version = match root.get("amdhsa.version").and_then(Value::as_array) {
                    Some([_, Value::UInt(0)]) => Some(3),
                    Some([_, Value::UInt(1)]) => Some(4),
                    _ => Some(5),
                };
            }
            _ => version = Some(2),
        }
        self.os = self.os.or(version.and(Some(Os::Hsa)));
        self.target = self.target.take().or(target.map(Into::into));
        self.code_object_version = self.code_object_version.or(version);
    }
}

pub(in crate::amdgpu) fn identify(
    notes: &[Note],
    target: Option<&str>,
    code_object_version: Option<u32>,
) -> Result<Identity> {
    let mut clues = Clues::default();
    notes.iter().filter_map(|note| note.decode().ok()?).for_each(|content| clues.add(content));
    let os = clues.os.unwrap_or(Os::Hsa);
    let target = match target.or(clues.target.as_deref()) {
        Some(name) => Some(Target::parse(name, os)?),
        None => clues.processor.map(|processor| Target::new(os, processor)),
    };
    let os = target.map_or(os, |target| target.os);
    // The metadata of v5 and v6 is the same, but only v6 has generic processors.
    let is_generic = target.is_some_and(|target| target.processor.is_generic());
    let implied = if is_generic { 6 } else { clues.code_object_version.unwrap_or(5) };
    let version = (os == Os::Hsa).then(|| code_object_version.unwrap_or(implied));
    Ok(Identity {
        os_abi: os as u8,
        abi_version: version.map_or(Ok(0), abi_version)?,
        flags: target.map_or(0, |target| target.flags(version)),
    })
}

fn abi_version(code_object_version: u32) -> Result<u8> {
    let number = code_object_version.checked_sub(2).and_then(|number| number.try_into().ok());
    number.ok_or_else(|| Error::invalid(format!("there is no code object v{code_object_version}")))
}
