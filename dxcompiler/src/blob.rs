//! `IDxcBlob`, with or without an encoding.

use std::any::Any;
use std::sync::Arc;

use crate::abi::{self, Bool, Guid, NO_ENCODING, Out, Owned, Pinned, Status, UTF_8, WIDE, guard};
use crate::com::{Interface, Method, Object, This};

const UTF_8_BLOB: Guid = Guid::new(0x3da636c9_ba71_4024_a301_30cbf125305b);
const WIDE_BLOB: Guid = Guid::new(0xa3f84eab_0faa_497e_a39c_ee6ed60b2d84);

const METHODS: &[Method] = unknown_and![pointer, size, encoding, pointer, string_length];
const PLAIN: &[Interface] =
    &[Interface { ids: &[Guid::BLOB, Guid::BLOB_ENCODING], methods: METHODS }];
const NARROW: &[Interface] =
    &[Interface { ids: &[Guid::BLOB, Guid::BLOB_ENCODING, UTF_8_BLOB], methods: METHODS }];
const WIDENED: &[Interface] =
    &[Interface { ids: &[Guid::BLOB, Guid::BLOB_ENCODING, WIDE_BLOB], methods: METHODS }];

struct Blob {
    memory: Pinned,
    code_page: u32,
    /// Whatever keeps the memory alive.
    _owner: Box<dyn Any + Send + Sync>,
}

fn new(interfaces: &'static [Interface], bytes: &[u8], code_page: u32) -> Arc<Object> {
    let (owner, memory) = Owned::new(bytes);
    Object::new(interfaces, Blob { memory, code_page, _owner: Box::new(owner) })
}

/// A blob of memory that `owner`, or else the caller, keeps alive.
pub fn view(memory: Pinned, code_page: u32, owner: impl Any + Send + Sync) -> Arc<Object> {
    Object::new(PLAIN, Blob { memory, code_page, _owner: Box::new(owner) })
}

pub fn copy(bytes: &[u8], code_page: u32) -> Arc<Object> {
    new(PLAIN, bytes, code_page)
}

pub fn binary(bytes: &[u8]) -> Arc<Object> {
    copy(bytes, NO_ENCODING)
}

/// As in DXC, the size counts the NUL. An empty text has size 0, which callers take for no messages.
pub fn text(text: impl AsRef<[u8]>) -> Arc<Object> {
    match text.as_ref() {
        [] => new(NARROW, &[], UTF_8),
        text => new(NARROW, &[text, &[0]].concat(), UTF_8),
    }
}

pub fn wide_text(text: &str) -> Arc<Object> {
    let bytes = abi::to_wide(text).into_iter().flat_map(abi::WideChar::to_ne_bytes);
    new(WIDENED, &Vec::from_iter(bytes), WIDE)
}

extern "system" fn pointer(this: This) -> *mut u8 {
    this.get::<Blob>().memory.start
}

extern "system" fn size(this: This) -> usize {
    this.get::<Blob>().memory.size
}

extern "system" fn encoding(this: This, known: Out<Bool>, code_page: Out<u32>) -> Status {
    let stated = this.get::<Blob>().code_page;
    guard(|| known.set((stated != NO_ENCODING).into()).and(code_page.set(stated)))
}

extern "system" fn string_length(this: This) -> usize {
    let Blob { memory, code_page, .. } = this.get();
    let unit = if *code_page == WIDE { size_of::<abi::WideChar>() } else { 1 };
    (memory.size / unit).saturating_sub(1)
}
