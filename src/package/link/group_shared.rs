//! Finds the globals of several libraries that are one `groupshared` variable.
//!
//! A compiler splits such a variable into pieces, and names each by the members that lead to it:
//! `lights.1.0`. How far it splits, and whether vectors stay, depends on the library's code and
//! model. So the coarsest piece is kept, and each other one becomes an address within it.

use super::import::{Symbol, external_name};
use super::library::Library;
use crate::ir::{CastOp, ConstantKind, FastMap, Module, Op, Type, TypeId, Value};

const ADDRESS_SPACE: u32 = 3;

/// A variable's mangled name, and the members that lead to a piece.
type Key<'a> = (&'a [u8], Vec<u64>);

pub(super) struct Pieces<'a>(FastMap<Key<'a>, Symbol>);

impl<'a> Pieces<'a> {
    pub(super) fn of(libraries: &'a [Library<'a>]) -> Self {
        let mut pieces = FastMap::default();
        for (library, Library { module, .. }) in libraries.iter().enumerate() {
            for value in module.globals.ids().map(Value::Global) {
                if let Some(key) = key_of(module, value) {
                    pieces.entry(key).or_insert(Symbol { library, value });
                }
            }
        }
        Self(pieces)
    }

    /// The piece that holds a library's global, and the way from it to that. `None` for any other symbol.
    pub(super) fn holder(&self, module: &'a Module, value: Value) -> Option<(Symbol, Vec<u64>)> {
        let (name, path) = key_of(module, value)?;
        (0..=path.len()).find_map(|depth| {
            Some((*self.0.get(&(name, path[..depth].to_vec()))?, path[depth..].to_vec()))
        })
    }
}

/// DXC adds `.v` where it turns a vector into an array, and `.1dim` where it flattens one.
fn key_of(module: &Module, value: Value) -> Option<Key<'_>> {
    let Value::Global(id) = value else { return None };
    let name = external_name(module, value)?;
    if module[id].address_space != ADDRESS_SPACE || !name.starts_with(b"\x01?") {
        return None;
    }
    let mut parts = name.split(|&byte| byte == b'.');
    let variable = parts.next()?;
    Some((variable, parts.filter_map(|part| str::from_utf8(part).ok()?.parse().ok()).collect()))
}

/// The address of a part of `whole`, as a pointer of the type `wanted`. `None` if it is no such part.
pub(super) fn address_within(
    module: &mut Module,
    whole: Value,
    path: &[u64],
    wanted: TypeId,
) -> Option<Value> {
    let (mut ty, piece) = (module.pointee(module.type_of(whole)?)?, module.pointee(wanted)?);
    for &member in path {
        // After an array of structs or of vectors, a number is no element, but a part of each.
        let is_struct = matches!(module[ty], Type::Struct { .. });
        ty = module.member_type(ty, member)?;
        (is_struct || scalars_of(module, ty) == (piece, 1)).then_some(())?;
    }
    (scalars_of(module, ty) == scalars_of(module, piece)).then_some(())?;
    let mut address = whole;
    if !path.is_empty() {
        let indices = [0].iter().chain(path).map(|&index| module.intern_integer(32, index));
        let operands = Vec::from_iter([whole].into_iter().chain(indices));
        let pointer =
            module.intern_type(Type::Pointer { pointee: ty, address_space: ADDRESS_SPACE });
        address = expression(module, Op::GetElementPtr { in_bounds: true }, pointer, operands);
    }
    Some(match ty == piece {
        true => address,
        false => expression(module, Op::Cast(CastOp::Bitcast), wanted, vec![address]),
    })
}

fn expression(module: &mut Module, op: Op, ty: TypeId, operands: Vec<Value>) -> Value {
    let operands = module.add_list(operands);
    module.intern_constant(ty, ConstantKind::Expression { op, operands })
}

/// What is innermost in arrays and vectors, and how many of it there are.
pub(super) fn scalars_of(module: &Module, mut ty: TypeId) -> (TypeId, u64) {
    let mut count = 1u64;
    loop {
        (ty, count) = match module[ty] {
            Type::Array { element, length } => (element, count.saturating_mul(length)),
            Type::Vector { element, length } => (element, count.saturating_mul(length.into())),
            _ => return (ty, count),
        };
    }
}
