//! Metadata as a plain tree, apart from any module.

use crate::info::{ComponentType, Resource};

/// The named metadata of a module, from [`ModuleInfo::to_metadata`](crate::ModuleInfo::to_metadata).
///
/// Its `Display` form is LLVM 3.7 assembly, as from [`to_assembly`](Self::to_assembly) with
/// nodes numbered from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Metadata {
    pub(super) named: Vec<(&'static str, Vec<Node>)>,
    /// For each resource, what stands in for a symbol that the compiler does not have.
    pub(super) placeholders: Vec<Placeholder>,
}

impl Metadata {
    /// Each name, such as `dx.entryPoints`, with its nodes, which are all tuples.
    pub fn named(&self) -> impl Iterator<Item = (&str, &[Node])> {
        self.named.iter().map(|(name, nodes)| (*name, nodes.as_slice()))
    }
}

/// A metadata operand. Integers hold their bits, so `i32 -1` is `u32::MAX`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Node {
    /// `null`
    Null,
    /// `!{…}`
    Tuple(Vec<Node>),
    /// `!"…"`
    String(String),
    /// `i1`
    Bool(bool),
    /// `i8`
    I8(u8),
    /// `i32`
    I32(u32),
    /// `i64`
    I64(u64),
    /// `float`
    F32(f32),
    /// `[N x i8]`
    Bytes(Vec<u8>),
    /// `[N x i32]`
    Words(Vec<u32>),
    /// A pointer to something of the module.
    Symbol(Symbol),
}

/// Something of the module that metadata points to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symbol {
    /// The function of this name.
    Function(String),
    /// The variable for this index of the description's `resources`. Outside libraries it may be
    /// an undefined pointer to a struct whose first field is the resource's element.
    Resource(usize),
}

/// The element of a resource. The validator takes its component count from the symbol's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Placeholder {
    pub(super) is_float: bool,
    pub(super) bits: u32,
    pub(super) components: u32,
}

impl Placeholder {
    pub(super) fn of(resource: &Resource) -> Self {
        use ComponentType as C;
        let typed = resource.component_type.filter(|_| resource.kind.is_typed());
        let (is_float, bits) = match typed {
            Some(C::F16 | C::SNormF16 | C::UNormF16) => (true, 16),
            Some(C::F32 | C::SNormF32 | C::UNormF32) => (true, 32),
            Some(C::F64 | C::SNormF64 | C::UNormF64) => (true, 64),
            Some(C::I16 | C::U16) => (false, 16),
            Some(C::I64 | C::U64) => (false, 64),
            _ => (false, 32),
        };
        Self { is_float, bits, components: resource.components.max(1) }
    }

    pub(super) fn struct_name(self) -> String {
        let [mut bits, mut components] = [itoa::Buffer::new(); 2];
        let kind = if self.is_float { "f" } else { "i" };
        ["resource.", kind, bits.format(self.bits), "x", components.format(self.components)]
            .concat()
    }
}
