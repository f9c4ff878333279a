//! Compiles WGSL, GLSL and SPIR-V to signed DXIL.
