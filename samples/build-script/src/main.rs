//! Uses a shader that `build.rs` has compiled: `cargo run`, in this folder.

/// For `D3D12_SHADER_BYTECODE`.
const TINT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/tint.dxil"));

mod tint {
    include!(concat!(env!("OUT_DIR"), "/tint.rs"));
}

fn main() {
    let look = tint::Look { color: [1.0, 0.5, 0.0], ..tint::Look::ZERO };
    println!("{} bytes of DXIL, and {} bytes of constants", TINT.len(), size_of_val(&look));
}

#[test]
fn the_shader_and_its_layout_are_built_in() {
    assert!(TINT.starts_with(b"DXBC"));
    assert_eq!(std::mem::offset_of!(tint::Look, fade), 16);
}
