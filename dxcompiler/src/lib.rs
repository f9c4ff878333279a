//! A stand-in for DXC's `dxcompiler` and `dxil` libraries. `docs/dxcompiler.md` says what it covers.
//!
//! All `unsafe` is in `abi`, which wraps the pointers that callers pass, and in `com`, which makes
//! objects that they can call. Each other file is safe code for one class of object, with its
//! tables of methods in the order of `dxcapi.h` or `d3d12shader.h`.

#![deny(unsafe_code)]

// There the callee pops the arguments, so one function cannot fill every unused slot.
#[cfg(all(windows, target_arch = "x86"))]
compile_error!("32-bit Windows is not supported");

#[allow(unsafe_code)]
mod abi;
#[allow(unsafe_code)]
#[macro_use]
mod com;

mod arguments;
mod blob;
mod compiler;
mod container;
mod linker;
mod reflection;
mod result;
mod utils;
mod validator;
mod version;
mod worker;

use abi::{Guid, Out, Status, guard};
use com::{Object, Pointer};

const COMPILER: Guid = Guid::new(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0);
const COMPILER_ARGUMENTS: Guid = Guid::new(0x3e56ae82_224d_470f_a1a1_fe3016ee9f9d);
const UTILS: Guid = Guid::new(0x6245d6af_66e0_48fd_80b4_4d271796748c);
const VALIDATOR: Guid = Guid::new(0x8ca3e215_f728_4cf3_8cdd_88af917587a1);
const LINKER: Guid = Guid::new(0xef6a8087_b0ea_4d56_9e45_d07e1a8b7806);
const CONTAINER_REFLECTION: Guid = Guid::new(0xb9f54489_55b8_400c_ba3a_1675e4728b91);
const CONTAINER_BUILDER: Guid = Guid::new(0x94134294_411f_4574_b4d0_8741e25240d2);

#[allow(unsafe_code, reason = "the name is that of the library that this replaces")]
#[unsafe(no_mangle)]
extern "system" fn DxcCreateInstance(
    class: Option<&Guid>,
    id: Option<&Guid>,
    out: Out<Pointer>,
) -> Status {
    guard(|| {
        out.clear();
        let object: std::sync::Arc<Object> = match *class.ok_or(Status::POINTER)? {
            COMPILER => compiler::new(),
            COMPILER_ARGUMENTS => arguments::new(&[]),
            UTILS => utils::new(),
            VALIDATOR => validator::new(),
            LINKER => linker::new(),
            CONTAINER_REFLECTION => container::new_reflection(),
            CONTAINER_BUILDER => container::new_builder(),
            _ => return Err(Status::CLASS_NOT_REGISTERED),
        };
        object.query(id, out)
    })
}

/// The caller's allocator is not used: every object frees its own memory.
#[allow(unsafe_code, reason = "the name is that of the library that this replaces")]
#[unsafe(no_mangle)]
extern "system" fn DxcCreateInstance2(
    _allocator: abi::Foreign,
    class: Option<&Guid>,
    id: Option<&Guid>,
    out: Out<Pointer>,
) -> Status {
    DxcCreateInstance(class, id, out)
}
