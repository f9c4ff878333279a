//! The library as a C program calls it, through the system's own header for reflection.

#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

mod judges {
    use std::process::Command;

    #[test]
    #[ignore = "needs a C compiler, Debian's directx-headers-dev and valgrind"]
    fn a_c_program_learns_what_it_does_from_dxc_and_leaks_nothing() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/client");
        let client = concat!(env!("CARGO_TARGET_TMPDIR"), "/client");
        let flags = ["-std=gnu11", "-I/usr/include/wsl/stubs", "client.c", "-ldl", "-o", client];
        assert!(Command::new("cc").args(flags).current_dir(folder).status().unwrap().success());

        let library = std::env::current_exe().unwrap().with_file_name("libdxcompiler.so");
        let flags = ["-q", "--error-exitcode=3", "--leak-check=full", client];
        let leaks = ["--errors-for-leak-kinds=definite", "--show-leak-kinds=definite"];
        let mut valgrind = Command::new("valgrind");
        let output = valgrind.args(leaks).args(flags).arg(library).current_dir(folder).output();
        let output = output.unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert_eq!(String::from_utf8_lossy(&output.stdout), include_str!("client/expected.txt"));
    }
}
