//! Compiles every row.
