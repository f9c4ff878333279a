//! Finds the globals of several libraries that are one `groupshared` variable.
//!
//! A compiler splits such a variable into pieces, and names each by the members that lead to it:
//! `lights.1.0`. How far it splits, and whether vectors stay, depends on the library's code and
//! model. So the coarsest piece is kept, and each other one becomes an address within it.

use super::import::{Symbol, external_name};
use super::library::Library;
use crate::ir::{
    BinaryOp, CastOp, ConstantKind, FastMap, MathFlags, Module, Op, Position, Type, TypeId, Value,
};

const ADDRESS_SPACE: u32 = 3;

/// A variable's mangled name, and the members that lead to a piece.
type Key<'a> = (&'a [u8], Vec<u64>);

pub(super) struct Pieces<'a> {
    /// The first global of each name.
    first: FastMap<Key<'a>, Symbol>,
    /// For each array that stands in for one component of an array of vectors.
    components: FastMap<Value, Component>,
}

#[derive(Clone, Copy)]
struct Component {
    /// An array of all the vectors' scalars.
    scalars: Value,
    position: u64,
    width: u64,
}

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
        Self { first: pieces, components: FastMap::default() }
    }

    /// The piece that holds a library's global, and the way from it to that. `None` for any other symbol.
    pub(super) fn holder(&self, module: &'a Module, value: Value) -> Option<(Symbol, Vec<u64>)> {
        let (name, path) = key_of(module, value)?;
        (0..=path.len()).find_map(|depth| {
            Some((*self.first.get(&(name, path[..depth].to_vec()))?, path[depth..].to_vec()))
        })
    }

    /// The address of a part of `whole`, as a pointer of the type `wanted`. `None` if it is no such part.
    pub(super) fn address_within(
        &mut self,
        module: &mut Module,
        mut whole: Value,
        mut path: &[u64],
        wanted: TypeId,
    ) -> Option<Value> {
        let pointee = |module: &Module, address| module.pointee(module.type_of(address)?);
        while let ([member, rest @ ..], Type::Struct { .. }) =
            (path, module[pointee(module, whole)?])
        {
            (whole, path) = (member_address(module, whole, *member)?, rest);
        }
        let piece = module.pointee(wanted)?;
        let (element, length) = scalars_of(module, pointee(module, whole)?);
        let (scalar, count) = scalars_of(module, piece);
        let width =
            length.checked_div(count).filter(|_| scalar == element && length % count == 0)?;
        let position = match *path {
            [] | [0] if width == 1 => return Some(cast(module, whole, piece)),
            [position] if position < width => position,
            _ => return None,
        };
        let flat = module.intern_type(Type::Array { element, length });
        let scalars = cast(module, whole, flat);
        if piece == scalar {
            return member_address(module, scalars, position);
        }
        (module.member_type(piece, 0) == Some(scalar)).then_some(())?;
        let stand_in = Value::Global(module.add_global("", piece, ADDRESS_SPACE));
        self.components.insert(stand_in, Component { scalars, position, width });
        Some(stand_in)
    }

    /// Has the code that indexes an array of one component index the array of all.
    pub(super) fn interleave(&self, module: &mut Module) {
        if self.components.is_empty() {
            return;
        }
        let word = module.intern_type(Type::Integer(32));
        for user in Vec::from_iter(module.functions.ids().flat_map(|id| module.body(id))) {
            for at in 0..module.operands(user).len() {
                let address = module.operands(user)[at];
                let Some((op @ Op::GetElementPtr { .. }, &[base, zero, mut index])) =
                    module.operation(address)
                else {
                    continue;
                };
                let (Some(&Component { scalars, position, width }), Some(ty)) =
                    (self.components.get(&base), module.type_of(address))
                else {
                    continue;
                };
                let here = Position::Before(user);
                if let Some(constant) = module.integer(index) {
                    index = module.intern_integer(32, constant);
                }
                for (op, number) in [(BinaryOp::Mul, width), (BinaryOp::Add, position)] {
                    let (op, number) = (
                        Op::Binary { op, flags: MathFlags::NONE },
                        module.intern_integer(32, number),
                    );
                    index = module.emit_folded(here, op, word, &[index, number]);
                }
                let address = module.emit(here, op, ty, [scalars, zero, index]);
                module.operands_mut(user)[at] = Value::Instruction(address);
            }
        }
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

fn cast(module: &mut Module, address: Value, pointee: TypeId) -> Value {
    let ty = module.intern_type(Type::Pointer { pointee, address_space: ADDRESS_SPACE });
    match module.type_of(address) == Some(ty) {
        true => address,
        false => expression(module, Op::Cast(CastOp::Bitcast), ty, vec![address]),
    }
}

fn member_address(module: &mut Module, whole: Value, index: u64) -> Option<Value> {
    let pointee = module.member_type(module.pointee(module.type_of(whole)?)?, index)?;
    let ty = module.intern_type(Type::Pointer { pointee, address_space: ADDRESS_SPACE });
    let operands = vec![whole, module.intern_integer(32, 0), module.intern_integer(32, index)];
    Some(expression(module, Op::GetElementPtr { in_bounds: true }, ty, operands))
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
