//! `IDxcUtils` and `IDxcLibrary`, which are one class, and the default include handler.

use std::path::Path;
use std::sync::Arc;

use dxpack::root_signature::{FileSystem, IncludeResolver};
use dxpack::{Container, PartName};

use crate::abi::{
    Array, Buffer, Define, ForeignBlob, Guid, Length, NO_ENCODING, Out, Pinned, Status, WideText,
    guard, narrow,
};
use crate::com::{Interface, Object, Pointer, This, not_implemented};
use crate::{arguments, blob, reflection};

const INTERFACES: &[Interface] = &[
    Interface {
        ids: &[Guid::new(0x4605c4cb_2019_492a_ada4_65f20bb7d67f)],
        methods: unknown_and![
            slice,
            pin,
            /* MoveToBlob */ not_implemented,
            copy,
            load_file,
            /* CreateReadOnlyStreamFromBlob */ not_implemented,
            include_handler,
            as_utf8,
            as_wide,
            container_part,
            create_reflection,
            build_arguments,
            pdb_contents,
        ],
    },
    Interface {
        ids: &[Guid::new(0xe5204dc7_d18c_4c3c_bdfb_851673980fe7)],
        methods: unknown_and![
            /* SetMalloc */ not_implemented,
            slice,
            load_file,
            pin,
            copy,
            /* CreateBlobWithEncodingOnMalloc */ not_implemented,
            include_handler,
            /* CreateStreamFromBlobReadOnly */ not_implemented,
            as_utf8,
            as_wide,
        ],
    },
];

const INCLUDE_HANDLER: &[Interface] = &[Interface {
    ids: &[Guid::new(0x7f61fc7d_950d_467f_b3e3_3c02fb49187c)],
    methods: unknown_and![load_source],
}];

pub fn new() -> Arc<Object> {
    Object::new(INTERFACES, ())
}

extern "system" fn slice(
    _: This,
    whole: ForeignBlob,
    offset: u32,
    length: u32,
    out: Out<Pointer>,
) -> Status {
    guard(|| {
        out.clear();
        let (memory, offset) = (whole.memory()?, offset as usize);
        let rest = memory.size.checked_sub(offset).filter(|&rest| rest >= length as usize);
        let rest = rest.ok_or(Status::INVALID_ARGUMENT)?;
        // A length of 0 means the rest.
        let size = if length == 0 { rest } else { length as usize };
        let memory = Pinned { start: memory.start.wrapping_add(offset), size };
        blob::view(memory, whole.code_page()?, whole.hold()?).give(out)
    })
}

extern "system" fn pin(
    _: This,
    bytes: Array<u8>,
    size: Length,
    code_page: u32,
    out: Out<Pointer>,
) -> Status {
    guard(|| blob::view(bytes.pinned(size), code_page, ()).give(out))
}

extern "system" fn copy(
    _: This,
    bytes: Array<u8>,
    size: Length,
    code_page: u32,
    out: Out<Pointer>,
) -> Status {
    guard(|| blob::copy(bytes.get(size), code_page).give(out))
}

extern "system" fn load_file(
    _: This,
    path: WideText,
    code_page: Option<&u32>,
    out: Out<Pointer>,
) -> Status {
    guard(|| {
        out.clear();
        let bytes = std::fs::read(path.get().ok_or(Status::POINTER)?)
            .map_err(|_| Status::FILE_NOT_FOUND)?;
        blob::copy(&bytes, code_page.copied().unwrap_or(NO_ENCODING)).give(out)
    })
}

extern "system" fn include_handler(_: This, out: Out<Pointer>) -> Status {
    guard(|| Object::new(INCLUDE_HANDLER, ()).give(out))
}

extern "system" fn load_source(_: This, path: WideText, out: Out<Pointer>) -> Status {
    guard(|| {
        out.clear();
        let path = path.get().ok_or(Status::POINTER)?;
        let bytes = FileSystem.read(Path::new(&path)).map_err(|_| Status::FILE_NOT_FOUND)?;
        blob::binary(&bytes).give(out)
    })
}

fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text)
}

extern "system" fn as_utf8(_: This, text: ForeignBlob, out: Out<Pointer>) -> Status {
    guard(|| {
        out.clear();
        blob::text(without_mark(&text.text()?)).give(out)
    })
}

extern "system" fn as_wide(_: This, text: ForeignBlob, out: Out<Pointer>) -> Status {
    guard(|| {
        out.clear();
        blob::wide_text(&String::from_utf8_lossy(without_mark(&text.text()?))).give(out)
    })
}

extern "system" fn container_part(
    _: This,
    shader: Option<&Buffer>,
    name: u32,
    start: Out<*const u8>,
    size: Out<u32>,
) -> Status {
    guard(|| {
        start.clear();
        let container = Container::parse(shader.ok_or(Status::POINTER)?.bytes())
            .map_err(|_| Status::INVALID_ARGUMENT)?;
        let part = container.part(PartName::new(name.to_le_bytes())).ok_or(Status::NOT_FOUND)?;
        start.set(part.as_ptr()).and(size.set(narrow(part.len())))
    })
}

extern "system" fn create_reflection(
    _: This,
    shader: Option<&Buffer>,
    id: Option<&Guid>,
    out: Out<Pointer>,
) -> Status {
    guard(|| {
        out.clear();
        reflection::new(shader.ok_or(Status::POINTER)?.bytes())?.query(id, out)
    })
}

extern "system" fn build_arguments(
    _: This,
    name: WideText,
    entry: WideText,
    profile: WideText,
    words: Array<WideText>,
    count: Length,
    defines: Array<Define>,
    define_count: Length,
    out: Out<Pointer>,
) -> Status {
    guard(|| {
        let words = arguments::command_line(
            name.get(),
            entry.get(),
            profile.get(),
            words.get(count),
            defines.get(define_count),
        );
        arguments::new(&words).give(out)
    })
}

extern "system" fn pdb_contents(
    _: This,
    pdb: ForeignBlob,
    out_hash: Out<Pointer>,
    out: Out<Pointer>,
) -> Status {
    guard(|| {
        out_hash.clear();
        out.clear();
        let bytes = dxpack::unwrap_container(pdb.bytes()?).map_err(|_| Status::FAIL)?;
        let hash =
            Container::parse(&bytes).and_then(|it| it.shader_hash()).map_err(|_| Status::FAIL)?;
        if let Some(hash) = hash.filter(|_| !out_hash.is_null()) {
            blob::binary(&hash.md5).give(out_hash)?;
        }
        blob::binary(&bytes).give(out)
    })
}
