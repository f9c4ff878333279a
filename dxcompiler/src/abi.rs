//! The types of the C interface.
//!
//! A type here that wraps a pointer has no public constructor. A value of it comes only from a
//! caller, who promises what `dxcapi.h` demands of that parameter, or else passes null. That is why
//! their methods can be safe.

use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{self, NonNull};

#[cfg(windows)]
mod platform {
    pub type WideChar = u16;
    pub type Bool = i32;
    pub type Ulong = u32;
    pub const WIDE: u32 = super::UTF_16;

    #[link(name = "ole32")]
    unsafe extern "system" {
        #[link_name = "CoTaskMemAlloc"]
        pub safe fn allocate(size: usize) -> *mut u8;
    }
}

/// As DXC's `WinAdapter.h` defines them.
#[cfg(not(windows))]
mod platform {
    pub type WideChar = u32;
    pub type Bool = u8;
    pub type Ulong = std::ffi::c_ulong;
    pub const WIDE: u32 = super::UTF_32;

    unsafe extern "C" {
        #[link_name = "malloc"]
        pub safe fn allocate(size: usize) -> *mut u8;
    }
}

pub use platform::{Bool, Ulong, WIDE, WideChar};

// Code pages.
pub const NO_ENCODING: u32 = 0;
pub const UTF_8: u32 = 65001;
pub const UTF_16: u32 = 1200;
pub const UTF_32: u32 = 12000;

/// `HRESULT`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Status(u32);

impl Status {
    pub const OK: Self = Self(0);
    pub const FALSE: Self = Self(1);
    pub const NOT_IMPLEMENTED: Self = Self(0x8000_4001);
    pub const NO_INTERFACE: Self = Self(0x8000_4002);
    pub const POINTER: Self = Self(0x8000_4003);
    pub const FAIL: Self = Self(0x8000_4005);
    pub const BOUNDS: Self = Self(0x8000_000B);
    pub const CLASS_NOT_REGISTERED: Self = Self(0x8004_0154);
    pub const FILE_NOT_FOUND: Self = Self(0x8007_0002);
    pub const OUT_OF_MEMORY: Self = Self(0x8007_000E);
    pub const INVALID_ARGUMENT: Self = Self(0x8007_0057);
    pub const NOT_FOUND: Self = Self(0x8007_0490);
    pub const VERIFICATION_FAILED: Self = Self(0x80AA_0009);
}

pub type Outcome<T = ()> = Result<T, Status>;

/// Runs the body of a method. No panic may reach the caller.
pub fn guard(body: impl FnOnce() -> Outcome) -> Status {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Status::FAIL)).err().unwrap_or(Status::OK)
}

/// A count or a size as the interface has it.
pub fn narrow(count: usize) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Guid(u32, u16, u16, [u8; 8]);

impl Guid {
    pub const UNKNOWN: Self = Self::new(0x00000000_0000_0000_c000_000000000046);
    pub const BLOB: Self = Self::new(0x8ba5fb08_5195_40e2_ac58_0d989c3a0102);
    pub const BLOB_ENCODING: Self = Self::new(0x7241d424_2646_4191_97c0_98e96e42fc68);

    /// From its digits in the order in which they are written.
    pub const fn new(digits: u128) -> Self {
        let [a, b, c, d, e, f, g, h, rest @ ..] = digits.to_be_bytes();
        Self(
            u32::from_be_bytes([a, b, c, d]),
            u16::from_be_bytes([e, f]),
            u16::from_be_bytes([g, h]),
            rest,
        )
    }
}

/// Where the caller wants a result.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    /// For a result that the caller does not want.
    pub const NULL: Self = Self(ptr::null_mut());

    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub fn set(&self, value: T) -> Outcome {
        let place = NonNull::new(self.0).ok_or(Status::POINTER)?;
        // SAFETY: the caller gave room for a `T`, which need not be initialised.
        unsafe { place.write(value) };
        Ok(())
    }
}

impl<T> Out<*const T> {
    /// Callers release whatever they find there, even after a failure.
    pub fn clear(&self) {
        _ = self.set(ptr::null());
    }
}

impl<T: Copy> Out<*const T> {
    /// Returns a copy in memory that the caller frees.
    pub fn set_allocated(&self, items: &[T]) -> Outcome {
        if self.is_null() {
            return Err(Status::POINTER);
        }
        let copy =
            NonNull::new(platform::allocate(size_of_val(items))).ok_or(Status::OUT_OF_MEMORY)?;
        // SAFETY: the new block has room for the items, and the alignment of any C type.
        unsafe { copy.cast::<T>().as_ptr().copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        self.set(copy.cast().as_ptr())
    }
}

/// An array whose length is another parameter.
#[repr(transparent)]
pub struct Array<T>(*const T);

/// The length of the array that comes before it.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Length(u32);

impl<T> Array<T> {
    pub fn get(&self, Length(length): Length) -> &[T] {
        // SAFETY: the caller gave that many items.
        unsafe { slice(self.0, length as usize) }
    }
}

/// # Safety
///
/// `start` must be null, or point to `length` items that last for `'a`.
unsafe fn slice<'a, T>(start: *const T, length: usize) -> &'a [T] {
    // SAFETY: as the function demands.
    if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start, length) } }
}

/// `LPCSTR`.
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn get(&self) -> Option<&CStr> {
        // SAFETY: the caller gave a string that ends in a NUL.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }
}

/// `LPCWSTR`.
#[repr(transparent)]
pub struct WideText(*const WideChar);

impl WideText {
    pub fn get(&self) -> Option<String> {
        // SAFETY: the caller gave a string that ends in a NUL, and nothing past that is read.
        let length = (!self.0.is_null())
            .then(|| (0..).take_while(|&at| unsafe { *self.0.add(at) } != 0).count())?;
        // SAFETY: those are the units before the NUL.
        let bytes = unsafe { slice(self.0.cast::<u8>(), length * size_of::<WideChar>()) };
        Some(String::from_utf8_lossy(&to_utf8(bytes, WIDE)).into())
    }
}

/// The units of a wide string, with its NUL.
pub fn to_wide(text: &str) -> Vec<WideChar> {
    #[cfg(windows)]
    let units = text.encode_utf16();
    #[cfg(not(windows))]
    let units = text.chars().map(WideChar::from);
    units.chain([0]).collect()
}

/// Text in a code page as UTF-8, without the NULs at its end. Text of no stated encoding is left to
/// the compiler, which knows byte-order marks.
pub fn to_utf8(bytes: &[u8], code_page: u32) -> Vec<u8> {
    let mut text: Vec<u8> = match code_page {
        UTF_16 => {
            let units = bytes.as_chunks().0.iter().map(|&unit| u16::from_ne_bytes(unit));
            String::from_utf16_lossy(&Vec::from_iter(units)).into()
        }
        UTF_32 => {
            let units = bytes.as_chunks().0.iter().map(|&unit| u32::from_ne_bytes(unit));
            String::from_iter(
                units.map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER)),
            )
            .into()
        }
        _ if bytes.starts_with(b"\xFF\xFE") => return to_utf8(bytes, UTF_16),
        _ if bytes.starts_with(b"\xFE\xFF") => return bytes.into(),
        _ => bytes.into(),
    };
    text.truncate(text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
    text
}

/// `DxcBuffer`.
#[repr(C)]
pub struct Buffer {
    start: *const u8,
    size: usize,
    pub code_page: u32,
}

impl Buffer {
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the caller's buffer has that size.
        unsafe { slice(self.start, self.size) }
    }
}

/// `DxcDefine`.
#[repr(C)]
pub struct Define {
    pub name: WideText,
    pub value: WideText,
}

/// Memory that stays valid for as long as a blob needs it, and that the caller may change.
pub struct Pinned {
    pub start: *mut u8,
    pub size: usize,
}

// SAFETY: it is only an address. Callers that share a blob between threads order their own writes.
unsafe impl Send for Pinned {}
// SAFETY: as above.
unsafe impl Sync for Pinned {}

impl Array<u8> {
    /// For a caller that promises to keep the memory.
    pub fn pinned(&self, length: Length) -> Pinned {
        Pinned { start: self.0.cast_mut(), size: self.get(length).len() }
    }
}

/// Bytes that a blob owns. The caller may write to them, so Rust holds no reference.
pub struct Owned(NonNull<[u64]>);

// SAFETY: as for `Pinned`.
unsafe impl Send for Owned {}
// SAFETY: as for `Pinned`.
unsafe impl Sync for Owned {}

impl Owned {
    /// A copy that is aligned for any use, and followed by zeros.
    pub fn new(bytes: &[u8]) -> (Self, Pinned) {
        let words = NonNull::from(Box::leak(vec![0; bytes.len() / 8 + 2].into_boxed_slice()));
        let start = words.cast::<u8>().as_ptr();
        // SAFETY: the new block is larger than the bytes.
        unsafe { start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        (Self(words), Pinned { start, size: bytes.len() })
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: `new` leaked this box, and nothing else frees it.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

/// An object of the caller's or of ours, lent for one call. Each parameter of this type is one
/// interface, and only the methods for that interface may be used on it.
#[repr(transparent)]
pub struct Foreign(*const *const *const c_void);

/// A blob that is lent for one call.
#[repr(transparent)]
pub struct ForeignBlob(Foreign);

/// An `IDxcIncludeHandler` that is lent for one call.
#[repr(transparent)]
pub struct ForeignIncludes(Foreign);

/// A reference to a blob, which is released with this.
pub struct HeldBlob(pub ForeignBlob);

// The places in a table of methods.
const QUERY_INTERFACE: usize = 0;
const ADD_REFERENCE: usize = 1;
const RELEASE: usize = 2;
const GET_POINTER: usize = 3;
const GET_SIZE: usize = 4;
const GET_ENCODING: usize = 5;
const LOAD_SOURCE: usize = 3;

/// Calls the method at a place in an object's table. The object must have one of that type there.
macro_rules! call {
    ($object:expr, $slot:expr, fn($($ty:ty = $value:expr),*) -> $result:ty) => {{
        let object: &Foreign = $object;
        let method = std::mem::transmute::<*const c_void, extern "system" fn(*const c_void $(, $ty)*) -> $result>(
            *(*object.0).add($slot),
        );
        method(object.0.cast() $(, $value)*)
    }};
}

impl ForeignBlob {
    /// Its memory, which lasts as long as the blob.
    pub fn memory(&self) -> Outcome<Pinned> {
        if self.0.0.is_null() {
            return Err(Status::INVALID_ARGUMENT);
        }
        // SAFETY: it is an `IDxcBlob`.
        let (start, size) = unsafe {
            (call!(&self.0, GET_POINTER, fn() -> *mut u8), call!(&self.0, GET_SIZE, fn() -> usize))
        };
        Ok(Pinned { start, size })
    }

    pub fn bytes(&self) -> Outcome<&[u8]> {
        // SAFETY: a blob's pointer is good for its size.
        self.memory().map(|Pinned { start, size }| unsafe { slice(start, size) })
    }

    /// Changes the start of the blob in place. No slice from `bytes` can be alive meanwhile.
    pub fn overwrite(&mut self, bytes: &[u8]) -> Outcome {
        let memory = self.memory()?;
        if memory.start.is_null() || memory.size < bytes.len() {
            return Err(Status::BOUNDS);
        }
        // SAFETY: the caller asked for the edit, and the blob is large enough.
        unsafe { memory.start.copy_from(bytes.as_ptr(), bytes.len()) };
        Ok(())
    }

    pub fn code_page(&self) -> Outcome<u32> {
        self.memory()?;
        let mut found = ForeignBlob(Foreign(ptr::null()));
        // SAFETY: every object has `QueryInterface`.
        let status = unsafe {
            call!(&self.0, QUERY_INTERFACE, fn(&Guid = &Guid::BLOB_ENCODING, &mut ForeignBlob = &mut found) -> Status)
        };
        if status != Status::OK || found.0.0.is_null() {
            return Ok(NO_ENCODING);
        }
        // `known` is as wide as any caller's idea of a `BOOL`.
        let (found, mut known, mut code_page) = (HeldBlob(found), 0, NO_ENCODING);
        // SAFETY: it is an `IDxcBlobEncoding`.
        unsafe {
            call!(&found.0.0, GET_ENCODING, fn(&mut u32 = &mut known, &mut u32 = &mut code_page) -> Status)
        };
        Ok(if known == 0 { NO_ENCODING } else { code_page })
    }

    pub fn text(&self) -> Outcome<Vec<u8>> {
        Ok(to_utf8(self.bytes()?, self.code_page()?))
    }

    pub fn hold(&self) -> Outcome<HeldBlob> {
        self.memory()?;
        // SAFETY: every object has `AddRef`.
        unsafe { call!(&self.0, ADD_REFERENCE, fn() -> u32) };
        Ok(HeldBlob(Self(Foreign(self.0.0))))
    }
}

// SAFETY: DXC too uses and releases a blob on whichever thread calls it.
unsafe impl Send for HeldBlob {}
// SAFETY: as above.
unsafe impl Sync for HeldBlob {}

impl Drop for HeldBlob {
    fn drop(&mut self) {
        // SAFETY: this holds one reference to an object that is not null.
        unsafe { call!(&self.0.0, RELEASE, fn() -> u32) };
    }
}

impl ForeignIncludes {
    /// `None` if there is no handler, or it has no such file.
    pub fn load(&self, path: &str) -> Option<HeldBlob> {
        if self.0.0.is_null() {
            return None;
        }
        let (path, mut blob) = (to_wide(path), ForeignBlob(Foreign(ptr::null())));
        // SAFETY: it is an `IDxcIncludeHandler`, and the path outlives the call.
        let status = unsafe {
            call!(&self.0, LOAD_SOURCE, fn(*const WideChar = path.as_ptr(), &mut ForeignBlob = &mut blob) -> Status)
        };
        (status == Status::OK && !blob.0.0.is_null()).then(|| HeldBlob(blob))
    }
}

/// A pointer into data that its owner keeps unchanged, for callers to read.
#[repr(transparent)]
pub struct Shared<T>(pub *const T);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Shared<T> {}

// SAFETY: Rust never reads through it.
unsafe impl<T> Send for Shared<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Shared<T> {}
