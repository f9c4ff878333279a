//! Building containers: from bitcode, from a typed description, and from a front end's module.

mod debug;
mod embedded;
mod errors;
mod front_end;
mod golden;
mod libraries;
mod shaders;
mod typed;
mod wine;

#[track_caller]
fn assert_refused<T>(result: dxpack::Result<T>, causes: &[&str]) {
    causes.iter().for_each(|cause| {
        crate::common::assert_refused(result.as_ref().map_err(Clone::clone), cause)
    });
}
