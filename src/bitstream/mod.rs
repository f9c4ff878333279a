//! LLVM's bit-level container.
