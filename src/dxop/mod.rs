//! The operations that DXIL calls as `dx.op` functions.
