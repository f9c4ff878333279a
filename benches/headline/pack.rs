//! `dxpack::build` on a typical shader, beside the hashing that any packer has to do.

use std::hint::black_box;

use dxpack::{Container, ContainerBuilder};
use md5::{Digest, Md5};

use crate::fastest;

const CONTAINER: &[u8] = include_bytes!("../data/median.dxil");
const RUNS: usize = 20_000;

pub fn report() {
    let bitcode = Container::parse(CONTAINER).unwrap().program().unwrap().unwrap().bitcode;
    let floor = fastest(RUNS, || [&bitcode, CONTAINER].map(|bytes| Md5::digest(black_box(bytes))));
    let validated = fastest(RUNS, || dxpack::build(black_box(&bitcode)).unwrap());
    let trusted = fastest(RUNS, || {
        let builder = ContainerBuilder::from_bitcode(black_box(&bitcode)).unwrap();
        builder.skip_validation().finish().unwrap()
    });
    for (name, time) in [("hashing", floor), ("build", validated), ("not validated", trusted)] {
        println!("  {name:14}{:6.1} µs, {:.1} times the hashing", time * 1e3, time / floor);
    }
}
