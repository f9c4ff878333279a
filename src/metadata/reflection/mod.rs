//! Writes the module that holds a shader's reflection.
