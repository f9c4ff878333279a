//! Replaces a variable by one flat array for each type of scalar that it holds.
//!
//! An address then stands for how many scalars of each type come before it. A cast between a matrix
//! and a vector changes nothing in that, so it can be ignored.

use super::{Leaf, is_compound, leaves_of};
use crate::ir::{
    BinaryOp, CastOp, ConstantKind, FastMap, FastSet, FunctionId, InstructionId, MathFlags, Module,
    Op, Position, Type, TypeId, Value,
};
use crate::passes::optimize::constant_fold::constant_member;
use crate::{Error, Result};

/// A longer chain of casts and `getelementptr`s counts as an unknown address.
const MOST_STEPS: usize = 64;

pub(super) struct Memory {
    /// The variables to replace.
    flattened: FastSet<Value>,
    /// Those whose address is cast.
    cast: FastSet<Value>,
    word: TypeId,
    /// By variable and type of scalar.
    arrays: FastMap<(Value, TypeId), Value>,
    /// How many scalars of the second type the first holds.
    counts: FastMap<(TypeId, TypeId), u64>,
}

/// The variable that an address leads into, and the steps from it, last first.
fn trace(module: &Module, mut pointer: Value) -> Option<(Value, Vec<Value>)> {
    let mut steps = Vec::new();
    while steps.len() < MOST_STEPS {
        match module.operation(pointer) {
            Some((Op::GetElementPtr { .. } | Op::Cast(CastOp::Bitcast), &[base, ..])) => {
                steps.push(std::mem::replace(&mut pointer, base));
            }
            Some((Op::Alloca { .. }, _)) => return Some((pointer, steps)),
            _ => return matches!(pointer, Value::Global(_)).then_some((pointer, steps)),
        }
    }
    None
}

pub(super) fn pointee_of(module: &Module, pointer: Value) -> Option<TypeId> {
    module.pointee(module.type_of(pointer)?)
}

fn is_flat(module: &Module, ty: TypeId) -> bool {
    match module[ty] {
        Type::Array { element, .. } => !is_compound(module, element),
        _ => !is_compound(module, ty),
    }
}

fn has_nested_arrays(module: &Module, ty: TypeId) -> bool {
    let (mut pending, mut seen) = (vec![ty], FastSet::default());
    while let Some(ty) = pending.pop() {
        match module[ty] {
            _ if !seen.insert(ty) => {}
            Type::Array { element, .. } if matches!(module[element], Type::Array { .. }) => {
                return true;
            }
            Type::Array { element, .. } => pending.push(element),
            Type::Struct { fields, .. } => pending.extend(&module[fields]),
            _ => {}
        }
    }
    false
}

/// A matrix of `bool` is declared with `i1`, but in memory is read as words too.
fn stored_type(module: &Module, scalar: TypeId, word: TypeId) -> TypeId {
    if module[scalar] == Type::Integer(1) { word } else { scalar }
}

impl Memory {
    /// A variable whose address goes to a call, such as a mesh shader's payload, keeps its type.
    pub(super) fn new(module: &mut Module, functions: &[FunctionId]) -> Self {
        let (mut flattened, mut escaping) = (FastSet::default(), FastSet::default());
        let mut cast = FastSet::default();
        for id in functions.iter().flat_map(|&function| module.body(function)) {
            for (position, &operand) in module.operands(id).iter().enumerate() {
                let traced = pointee_of(module, operand).and_then(|_| trace(module, operand));
                let Some((variable, steps)) = traced else { continue };
                let is_access = matches!(
                    module[id].op,
                    Op::Load(_)
                        | Op::Store(_)
                        | Op::AtomicRmw { .. }
                        | Op::CompareExchange { .. }
                        | Op::GetElementPtr { .. }
                        | Op::Cast(CastOp::Bitcast)
                );
                if !is_access || position > 0 {
                    escaping.insert(variable);
                }
                let mut types =
                    steps.iter().chain([&variable]).filter_map(|&step| pointee_of(module, step));
                let is_cast =
                    |&step: &Value| matches!(module.operation(step), Some((Op::Cast(_), _)));
                cast.extend(steps.iter().any(is_cast).then_some(variable));
                if types.any(|ty| !is_flat(module, ty)) || cast.contains(&variable) {
                    flattened.insert(variable);
                }
            }
        }
        flattened.retain(|variable| !escaping.contains(variable));
        let word = module.intern_type(Type::Integer(32));
        Self { flattened, cast, word, arrays: FastMap::default(), counts: FastMap::default() }
    }

    /// Leaves all other variables as they are, and tells whether any is left to replace.
    pub(super) fn keep_for_library(&mut self, module: &Module) -> bool {
        self.flattened.retain(|variable| match *variable {
            // A struct would become several arrays, which no later link could pair.
            Value::Global(id) => {
                module[id].address_space != 0
                    && !matches!(module[module[id].ty], Type::Struct { .. })
                    && self.cast.contains(variable)
            }
            _ => pointee_of(module, *variable).is_some_and(|ty| has_nested_arrays(module, ty)),
        });
        !self.flattened.is_empty()
    }

    pub(super) fn replaces(&self, module: &Module, pointer: Value) -> bool {
        trace(module, pointer).is_some_and(|(variable, _)| self.flattened.contains(&variable))
    }

    /// The address of each leaf of what `pointer` points to, computed before `user`.
    pub(super) fn addresses(
        &mut self,
        module: &mut Module,
        user: InstructionId,
        pointer: Value,
        leaves: &[Leaf],
    ) -> Result<Vec<Value>> {
        let Some((variable, steps)) =
            trace(module, pointer).filter(|(variable, _)| self.flattened.contains(variable))
        else {
            return leaves
                .iter()
                .map(|leaf| member_address(module, user, pointer, leaf))
                .collect::<Option<_>>()
                .ok_or_else(unknown_address);
        };
        // For each type of scalar: its array, where the pointer is in it, and the leaves so far.
        let mut cursors = FastMap::<TypeId, (Value, Value, u64)>::default();
        let mut addresses = Vec::new();
        for leaf in leaves {
            let scalar = stored_type(module, leaf.ty, self.word);
            let (array, start, earlier) = match cursors.get(&scalar) {
                Some(&known) => known,
                None => {
                    let start =
                        self.offset(module, user, &steps, scalar).ok_or_else(unknown_address)?;
                    (self.array(module, variable, scalar)?, start, 0)
                }
            };
            cursors.insert(scalar, (array, start, earlier + 1));
            let earlier = module.intern_integer(32, earlier);
            let index = arithmetic(module, user, BinaryOp::Add, start, earlier);
            addresses.push(
                element_address(module, user, array, scalar, &[index])
                    .ok_or_else(unknown_address)?,
            );
        }
        Ok(addresses)
    }

    /// Its recursion is no deeper than types may nest.
    fn count(&mut self, module: &Module, ty: TypeId, scalar: TypeId) -> u64 {
        if let Some(&known) = self.counts.get(&(ty, scalar)) {
            return known;
        }
        let count = match module[ty] {
            _ if !is_compound(module, ty) => (stored_type(module, ty, self.word) == scalar).into(),
            Type::Array { element, length } => {
                self.count(module, element, scalar).saturating_mul(length)
            }
            Type::Vector { element, length }
                if stored_type(module, element, self.word) == scalar =>
            {
                length.into()
            }
            Type::Struct { fields, .. } => self.count_all(module, &module[fields], scalar),
            _ => 0,
        };
        *self.counts.entry((ty, scalar)).or_insert(count)
    }

    fn count_all(&mut self, module: &Module, types: &[TypeId], scalar: TypeId) -> u64 {
        types.iter().map(|&ty| self.count(module, ty, scalar)).fold(0, u64::saturating_add)
    }

    /// How many scalars of one type come before an address. `None` after a cast that changes them.
    fn offset(
        &mut self,
        module: &mut Module,
        user: InstructionId,
        steps: &[Value],
        scalar: TypeId,
    ) -> Option<Value> {
        let mut offset = module.intern_integer(32, 0);
        for &step in steps {
            let (op, operands) =
                module.operation(step).map(|(op, operands)| (op, operands.to_vec()))?;
            let mut ty = pointee_of(module, operands[0])?;
            if let Op::Cast(_) = op {
                (self.count(module, ty, scalar) > 0).then_some(())?;
            }
            for (position, &index) in operands.iter().enumerate().skip(1) {
                let (outer, constant) = (ty, module.integer(index));
                if position > 1 {
                    ty = module.member_type(outer, constant.unwrap_or(0))?;
                }
                let term = match (module[outer], constant) {
                    (Type::Struct { fields, .. }, Some(field)) if position > 1 => {
                        let before = self.count_all(
                            module,
                            module[fields].get(..usize::try_from(field).ok()?)?,
                            scalar,
                        );
                        module.intern_integer(32, before)
                    }
                    _ => {
                        let stride = self.count(module, ty, scalar);
                        let (index, stride) =
                            (as_word(module, user, index)?, module.intern_integer(32, stride));
                        arithmetic(module, user, BinaryOp::Mul, index, stride)
                    }
                };
                offset = arithmetic(module, user, BinaryOp::Add, offset, term);
            }
        }
        Some(offset)
    }

    fn array(&mut self, module: &mut Module, variable: Value, scalar: TypeId) -> Result<Value> {
        if let Some(&known) = self.arrays.get(&(variable, scalar)) {
            return Ok(known);
        }
        let whole = pointee_of(module, variable).ok_or_else(unknown_address)?;
        let length = self.count(module, whole, scalar);
        let ty = module.intern_type(Type::Array { element: scalar, length });
        let array = match variable {
            Value::Instruction(alloca) => {
                Value::Instruction(module.emit_alloca(Position::Before(alloca), ty))
            }
            Value::Global(old) => {
                let name =
                    format!("{}.flat{}", module.text(module[old].symbol.name), self.arrays.len());
                let new = module.add_global(&name, ty, module[old].address_space);
                (module[new].symbol.linkage, module[new].is_constant) =
                    (module[old].symbol.linkage, module[old].is_constant);
                module[new].symbol.alignment = module[old].symbol.alignment;
                let initializer = module[old]
                    .initializer
                    .map(|value| flat_constant(module, value, whole, scalar, ty));
                module[new].initializer = initializer.transpose()?;
                Value::Global(new)
            }
            _ => return Err(unknown_address()),
        };
        Ok(*self.arrays.entry((variable, scalar)).or_insert(array))
    }
}

/// The scalars of one type in a constant, as an array of the type `flat`.
fn flat_constant(
    module: &mut Module,
    value: Value,
    whole: TypeId,
    scalar: TypeId,
    flat: TypeId,
) -> Result<Value> {
    if let Some(kind @ (ConstantKind::Undef | ConstantKind::Null)) = module.constant(value) {
        return Ok(module.intern_constant(flat, kind));
    }
    let (mut leaves, word) = (leaves_of(module, whole)?, module.intern_type(Type::Integer(32)));
    leaves.retain(|leaf| stored_type(module, leaf.ty, word) == scalar);
    let bits = Vec::from_iter(leaves.iter().map(|leaf| {
        let member =
            leaf.path.iter().try_fold(value, |outer, &index| constant_member(module, outer, index));
        match member.and_then(|member| module.constant(member)) {
            Some(ConstantKind::Integer(bits) | ConstantKind::Float(bits)) => bits,
            _ => 0,
        }
    }));
    let bits = module.add_list(bits);
    Ok(module.intern_constant(flat, ConstantKind::Data(bits)))
}

fn unknown_address() -> Error {
    Error::unsupported("a library casts an address in a way that the linker cannot follow")
}

fn as_word(module: &mut Module, user: InstructionId, index: Value) -> Option<Value> {
    let word = module.intern_type(Type::Integer(32));
    let cast = match module.integer_width(module.type_of(index)?)? {
        32 => return Some(index),
        33.. => CastOp::Trunc,
        _ => CastOp::SExt,
    };
    Some(module.emit_folded(Position::Before(user), Op::Cast(cast), word, &[index]))
}

fn arithmetic(
    module: &mut Module,
    user: InstructionId,
    op: BinaryOp,
    left: Value,
    right: Value,
) -> Value {
    let word = module.intern_type(Type::Integer(32));
    module.emit_folded(
        Position::Before(user),
        Op::Binary { op, flags: MathFlags::NONE },
        word,
        &[left, right],
    )
}

fn member_address(
    module: &mut Module,
    user: InstructionId,
    whole: Value,
    leaf: &Leaf,
) -> Option<Value> {
    let path = Vec::from_iter(leaf.path.iter().map(|&index| module.intern_integer(32, index)));
    if path.is_empty() { Some(whole) } else { element_address(module, user, whole, leaf.ty, &path) }
}

fn element_address(
    module: &mut Module,
    user: InstructionId,
    whole: Value,
    pointee: TypeId,
    path: &[Value],
) -> Option<Value> {
    let Type::Pointer { address_space, .. } = module[module.type_of(whole)?] else { return None };
    let ty = module.intern_type(Type::Pointer { pointee, address_space });
    let operands = [&[whole, module.intern_integer(32, 0)], path].concat();
    Some(module.emit_folded(
        Position::Before(user),
        Op::GetElementPtr { in_bounds: true },
        ty,
        &operands,
    ))
}
