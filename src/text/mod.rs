//! DXIL as text: LLVM 3.7's assembly language.
