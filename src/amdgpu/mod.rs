//! AMDGPU metadata notes.
