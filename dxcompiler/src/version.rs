//! `IDxcVersionInfo`, which the compiler and the validator both have.

use std::ffi::c_char;

use crate::abi::{Guid, Out, Status, guard};
use crate::com::{Interface, This};

/// The release of DXC that dxpack matches. Callers derive the newest shader model from it.
const VERSION: [u32; 2] = [1, 9];

pub const INTERFACE: Interface = Interface {
    ids: &[
        Guid::new(0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e),
        Guid::new(0xfb6904c4_42f0_4b62_9c46_983af7da7c83),
    ],
    methods: unknown_and![version, flags, commit],
};

extern "system" fn version(_: This, major: Out<u32>, minor: Out<u32>) -> Status {
    guard(|| major.set(VERSION[0]).and(minor.set(VERSION[1])))
}

extern "system" fn flags(_: This, out: Out<u32>) -> Status {
    guard(|| out.set(0))
}

/// Callers key their caches by the commit, so it tells dxpack's output from DXC's.
extern "system" fn commit(_: This, count: Out<u32>, hash: Out<*const c_char>) -> Status {
    let name = concat!("dxpack-", env!("CARGO_PKG_VERSION"), "\0").bytes();
    let name = Vec::from_iter(name.map(|byte| c_char::from_ne_bytes([byte])));
    guard(|| count.set(0).and_then(|()| hash.set_allocated(&name)))
}
