//! Looking into a finished container: listings, tables, JSON, differences and verification.

pub(crate) mod describe;
pub(crate) mod listing;
pub(crate) mod verify;
