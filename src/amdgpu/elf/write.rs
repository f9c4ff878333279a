//! Laying out a relocatable object. Sections keep their indices, so nothing in them needs to change.

use std::borrow::Cow;

use object::elf::{self, SHT_NOBITS, SHT_NULL};
use object::pod;
use object::read::elf::{FileHeader as _, SectionHeader as _};

use super::read::{damaged, headers, identity};
use super::{FileHeader, LE, SectionHeader};
use crate::amdgpu::target::Identity;
use crate::support::limits::amdgpu::ELF_BYTES;
use crate::support::wire;
use crate::{Error, Result};

pub(super) struct Section<'a> {
    pub(super) header: SectionHeader,
    pub(super) data: Cow<'a, [u8]>,
}

pub(super) struct Object<'a> {
    header: FileHeader,
    pub(super) sections: Vec<Section<'a>>,
    /// The index of the section that holds the sections' names.
    names: usize,
}

fn zeroed<T: pod::Pod>() -> Result<T> {
    let zeros = pod::from_bytes(&[0; 64]).map(|(record, _)| *record);
    zeros.map_err(|()| Error::unsupported("an ELF header is larger than 64 bytes"))
}

/// A relocatable object with one `.note` section and no code.
pub(in crate::amdgpu) fn new_object(identity: Identity, notes: Vec<u8>) -> Result<Vec<u8>> {
    let mut header: FileHeader = zeroed()?;
    header.e_ident = elf::Ident {
        magic: elf::ELFMAG,
        class: elf::ELFCLASS64,
        data: elf::ELFDATA2LSB,
        version: elf::EV_CURRENT,
        os_abi: elf::OsAbi(identity.os_abi),
        abi_version: identity.abi_version,
        padding: [0; 7],
    };
    header.e_type.set(LE, elf::ET_REL);
    header.e_machine.set(LE, elf::EM_AMDGPU);
    header.e_version.set(LE, elf::EV_CURRENT.0.into());
    header.e_flags.set(LE, elf::FileFlags(identity.flags));
    header.e_ehsize.set(LE, 64);
    header.e_shentsize.set(LE, 64);
    header.e_shstrndx.set(LE, elf::SymbolSection(1));
    let mut names = Section { header: zeroed()?, data: b"\0.shstrtab\0".into() };
    names.header.sh_name.set(LE, 1);
    names.header.sh_type.set(LE, elf::SHT_STRTAB);
    names.header.sh_addralign.set(LE, 1);
    let null = Section { header: zeroed()?, data: Cow::default() };
    let mut object = Object { header, sections: vec![null, names], names: 1 };
    object.add_note_section(notes)?;
    object.to_bytes()
}

impl<'a> Object<'a> {
    pub(super) fn parse(file: &'a [u8]) -> Result<Self> {
        let (header, sections) = headers(file)?;
        if header.e_type(LE) != elf::ET_REL || header.e_phnum(LE) != 0 {
            let reason = "this object is linked, not relocatable: its notes cannot change size \
                          without moving the segments and addresses after them";
            let help = "add the notes to the relocatable object, and link that again";
            return Err(Error::unsupported(reason).with_help(help));
        }
        let names = wire::index(header.shstrndx(LE, file).map_err(damaged)?);
        if sections.get(names).is_none_or(|names| names.sh_type(LE) != elf::SHT_STRTAB) {
            return Err(Error::malformed("the ELF file has no table of section names"));
        }
        let sections = sections.iter().map(|&header| {
            let data = if is_stored(&header) { header.data(LE, file) } else { Ok(&[][..]) };
            Ok(Section { header, data: data.map_err(damaged)?.into() })
        });
        let sections: Vec<_> = sections.collect::<Result<_>>()?;
        if sections.iter().map(|section| section.data.len() as u64).sum::<u64>() > file.len() as u64
        {
            return Err(Error::malformed("the sections of the ELF file overlap"));
        }
        Ok(Self { header: *header, sections, names })
    }

    pub(super) fn is_named(&self, section: &Section<'_>, name: &[u8]) -> bool {
        let stored = self.sections[self.names].data.get(wire::index(section.header.sh_name(LE))..);
        stored.and_then(|stored| stored.strip_prefix(name)?.first()) == Some(&0)
    }

    pub(super) fn add_note_section(&mut self, notes: Vec<u8>) -> Result<()> {
        let mut header: SectionHeader = zeroed()?;
        let names = self.sections[self.names].data.to_mut();
        header.sh_name.set(LE, wire::narrow(names.len(), "the size of the section names")?);
        names.reserve_exact(6);
        names.extend(b".note\0");
        header.sh_type.set(LE, elf::SHT_NOTE);
        header.sh_addralign.set(LE, 4);
        // HSA's loader reads the notes from a segment, and PAL's from the file.
        if identity(&self.header).is_hsa() {
            header.sh_flags.set(LE, elf::SHF_ALLOC);
        }
        self.sections.push(Section { header, data: notes.into() });
        Ok(())
    }

    pub(super) fn to_bytes(&self) -> Result<Vec<u8>> {
        // A linker places sections again, so a larger alignment would only pad the file.
        const WIDEST_ALIGNMENT: u64 = 256;
        let mut table = Vec::with_capacity(self.sections.len());
        let mut end = size_of::<FileHeader>() as u64;
        for Section { header, data } in &self.sections {
            let mut header = *header;
            if header.sh_type(LE) != SHT_NULL {
                end = end.next_multiple_of(header.sh_addralign(LE).clamp(1, WIDEST_ALIGNMENT));
                header.sh_offset.set(LE, end);
            }
            if is_stored(&header) {
                header.sh_size.set(LE, data.len() as u64);
                end += data.len() as u64;
            }
            table.push(header);
        }
        end = end.next_multiple_of(8);
        let mut header = self.header;
        header.e_shoff.set(LE, end);
        // A count that the file header cannot hold goes into the first section header.
        let count = u16::try_from(table.len()).ok().filter(|&count| count < elf::SHN_LORESERVE);
        header.e_shnum.set(LE, count.unwrap_or(0));
        table[0].sh_size.set(LE, if count.is_some() { 0 } else { self.sections.len() as u64 });

        let table_bytes = pod::bytes_of_slice(&table);
        let mut out = Vec::with_capacity(ELF_BYTES.check(end + table_bytes.len() as u64)?);
        out.extend(pod::bytes_of(&header));
        for (header, section) in table.iter().zip(&self.sections).filter(|(h, _)| is_stored(h)) {
            out.resize(wire::index(header.sh_offset(LE)), 0);
            out.extend_from_slice(&section.data);
        }
        out.resize(wire::index(end), 0);
        out.extend(table_bytes);
        Ok(out)
    }
}

fn is_stored(section: &SectionHeader) -> bool {
    ![SHT_NULL, SHT_NOBITS].contains(&section.sh_type(LE))
}
