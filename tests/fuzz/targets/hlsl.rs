//! HLSL, through the preprocessor, the parser, the checker and the back end: a container that is
//! made passes `verify`. The first byte picks the flags.
#![no_main]

use std::io;
use std::path::Path;

use dxpack::dxc::Arguments;

const FLAGS: [&str; 4] =
    ["-T cs_6_6", "-T ps_6_2 -HV 2018 -enable-16bit-types", "-T vs_6_0 -Od -Zi", "-T lib_6_8"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, source)) = bytes.split_first() else { return };
    let words = FLAGS[usize::from(choice) % FLAGS.len()].split(' ').chain(["shader.hlsl"]);
    let no_files = |_: &Path| Err(io::ErrorKind::NotFound.into());
    let outputs = Arguments::parse(words).unwrap().run(source, &no_files);
    match &outputs.object {
        Some(container) => assert!(dxpack::verify(container).passed()),
        None => assert!(!outputs.messages().is_empty()),
    }
});
