//! The rules that a shader's code must follow.
