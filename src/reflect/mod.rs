//! A shader's names and buffer layouts.
