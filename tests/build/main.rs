//! Building containers: from bitcode, from a typed description, and from a front end's module.

#[path = "../common/mod.rs"]
mod common;
mod debug;
mod dxc;
mod embedded;
mod errors;
mod front_end;
mod golden;
mod libraries;
mod shaders;
mod typed;

#[track_caller]
fn assert_refused<T>(result: dxpack::Result<T>, causes: &[&str]) {
    causes
        .iter()
        .for_each(|cause| common::assert_refused(result.as_ref().map_err(Clone::clone), cause));
}
