//! Building containers: from bitcode, from a typed description, and from a front end's module.

mod dxc;
mod errors;
mod front_end;
mod golden;
mod libraries;
mod shaders;
mod typed;

#[track_caller]
fn assert_refused<T>(result: dxpack::Result<T>, causes: &[&str]) {
    let Err(error) = result else { panic!("nothing was refused for {causes:?}") };
    let message = error.to_string();
    assert!(causes.iter().all(|it| message.contains(it)), "{message:?} does not say {causes:?}");
}
