//! Tells a debugger about scopes and variables. No call here writes code.

use super::body::{Body, Parts, Stored};
use super::expr::{Expr, Form};
use super::lvalue::{Cells, LValue, Root};
use super::shape::code_type;
use crate::Span;
use crate::builder::debug::{Holder, MOST_TRACKED_SCALARS, Part};
use crate::builder::{FunctionBuilder, Value, value};
use crate::ir::debug::{
    GlobalVariable, Leaf, Piece, Prototype, Role, SourceTypeId, SourceTypes, Storage, Target,
    VariableId,
};
use crate::support::wire::index;

/// A variable of the source, or one of its members or elements.
#[derive(Clone, Copy)]
pub(crate) struct SourcePart {
    variable: VariableId,
    ty: SourceTypeId,
    offset: u64,
}

/// Debug information. These do nothing unless the module [has it](crate::builder::ModuleBuilder::set_debug_info).
impl Body<'_> {
    /// Whether the calls below have any effect.
    #[inline]
    pub fn has_debug_info(&self) -> bool {
        self.low.borrow().debug.is_some()
    }

    /// Starts a block of statements, which the variables that are named in it are local to.
    pub fn begin_scope(&self, span: Span) {
        self.emit(|f| f.open_scope(Some(span)));
    }

    /// Ends the innermost such block.
    pub fn end_scope(&self) {
        self.emit(FunctionBuilder::close_scope);
    }

    /// Says that a value is a variable of the source, from here to the end of the scope. If it is
    /// a place, the variable follows what is stored there.
    #[track_caller]
    pub fn name_variable(&self, name: &str, declaration: Span, value: impl Into<Expr>) {
        self.name(name, declaration, Role::Local, value.into());
    }

    /// Like [`name_variable`](Self::name_variable), for the parameter at a position counted from 0.
    #[track_caller]
    pub fn name_parameter(
        &self,
        position: u32,
        name: &str,
        declaration: Span,
        value: impl Into<Expr>,
    ) {
        self.name(name, declaration, Role::Parameter(position), value.into());
    }

    /// Like [`name_variable`](Self::name_variable), for one that is declared outside functions.
    #[track_caller]
    pub fn name_global(&self, name: &str, declaration: Span, value: impl Into<Expr>) {
        let value = value.into();
        if let Some(ty) = self.source_type_of(value) {
            let is_local = self.is_local(value);
            self.describe_global(name, ty, declaration, is_local, Some(value));
            if is_local {
                self.name(name, declaration, Role::Static, value);
            }
        }
    }

    fn name(&self, name: &str, declaration: Span, role: Role, value: Expr) {
        let ty = self.source_type_of(value);
        if let Some(whole) = ty.and_then(|ty| self.declare_source(name, ty, declaration, role)) {
            self.bind_source(whole, value);
        }
    }

    /// `None` for what is no data, such as a handle.
    fn source_type_of(&self, value: Expr) -> Option<SourceTypeId> {
        let ty = self.has_debug_info().then(|| self.ty(value).ok())??;
        self.with_source_types(|types| types.of_data(&ty))
    }

    /// Whether it is a value or a variable of the function.
    fn is_local(&self, value: Expr) -> bool {
        let Form::Place(place) = value.0 else { return true };
        let Ok(LValue { root: Root::Storage { leaves, .. }, .. }) = self.lvalue(place) else {
            return false;
        };
        leaves.iter().all(|leaf| self.emit(|f| f.symbol_name(&leaf.cells)).is_none())
    }

    pub(crate) fn with_source_types<T>(
        &self,
        read: impl FnOnce(&mut SourceTypes) -> T,
    ) -> Option<T> {
        self.emit(|f| f.module.ir.debug.as_mut().map(|tables| read(&mut tables.types)))
    }

    /// Gives the function, or the innermost inline body, its types.
    pub(crate) fn set_prototype(&self, prototype: Prototype) {
        self.emit(|f| {
            let id = f.module.ir.debug.as_mut().map(|tables| tables.prototypes.push(prototype));
            f.module.ir[f.frame].prototype = id;
        });
    }

    /// A variable of a type that the language knows more of than the builder. It has no value yet.
    pub(crate) fn declare_source(
        &self,
        name: &str,
        ty: SourceTypeId,
        declaration: Span,
        role: Role,
    ) -> Option<SourcePart> {
        let variable = self.emit(|f| f.declare_for_debugger(name, ty, declaration, role))?;
        Some(SourcePart { variable, ty, offset: 0 })
    }

    /// A slot of a struct, or an element of an array.
    pub(crate) fn source_part(&self, whole: SourcePart, position: usize) -> Option<SourcePart> {
        let (ty, offset) = self.with_source_types(|types| types.part(whole.ty, position))??;
        Some(SourcePart { ty, offset: whole.offset.checked_add(offset)?, ..whole })
    }

    /// Says what a part is: a value, or whatever a place holds.
    pub(crate) fn bind_source(&self, part: SourcePart, value: Expr) {
        match value.0 {
            Form::Place(place) => self.lvalue(place).ok().and_then(|it| self.bind_place(part, &it)),
            _ => self.stored(value, None).ok().and_then(|value| self.bind_value(part, value)),
        };
    }

    /// Lists a variable of the module. A `place` tells which of the module's globals hold it.
    pub(crate) fn describe_global(
        &self,
        name: &str,
        ty: SourceTypeId,
        declaration: Span,
        is_static: bool,
        place: Option<Expr>,
    ) {
        let symbols = place.and_then(|place| self.symbols_of(ty, place)).unwrap_or_default();
        self.emit(|f| {
            let Some(tables) = &mut f.module.ir.debug else { return };
            let key = (name.into(), declaration);
            let position = *tables.global_positions.entry(key).or_insert(tables.globals.len());
            match tables.globals.get_mut(position) {
                Some(_) if symbols.is_empty() => {}
                Some(known) => known.symbols = symbols,
                None => {
                    let name = name.into();
                    tables.globals.push(GlobalVariable {
                        name,
                        ty,
                        declaration,
                        is_static,
                        symbols,
                    });
                }
            }
        });
    }

    fn symbols_of(&self, ty: SourceTypeId, place: Expr) -> Option<Vec<(String, Piece)>> {
        let Form::Place(place) = place.0 else { return None };
        let Root::Storage { leaves, .. } = self.lvalue(place).ok()?.root else { return None };
        let parts = self.with_source_types(|types| types.leaves(ty, 0))?;
        let symbols = leaves.iter().zip(parts).filter_map(|(leaf, part)| {
            let bits = part.scalar_count().saturating_mul(part.scalar.stride_bits());
            Some((self.emit(|f| f.symbol_name(&leaf.cells))?, Piece { offset: part.offset, bits }))
        });
        Some(symbols.collect())
    }

    fn bind_value(&self, part: SourcePart, Stored { ty, parts }: Stored) -> Option<()> {
        let count = Some(u64::from(ty.scalar_count())).filter(|&it| it <= MOST_TRACKED_SCALARS)?;
        let leaves = self.with_source_types(|types| types.leaves(part.ty, part.offset))?;
        let pieces = leaves.iter().flat_map(|leaf| {
            (0..count).map_while(move |position| Some((leaf.piece(position)?, leaf.scalar)))
        });
        // A value's scalars are in the order of their offsets.
        let mut pieces = Vec::from_iter(pieces);
        pieces.sort_by_key(|(piece, _)| piece.offset);
        let values = match parts {
            Parts::Scalars(scalars) => Vec::from_iter(scalars.iter().copied()),
            Parts::Zero => pieces.iter().map(|&(_, it)| Value::zero(code_type(it))).collect(),
            Parts::Native(vector) => {
                let (first, scalar) = pieces.first_mut()?;
                first.bits = count * scalar.stride_bits();
                vec![vector]
            }
        };
        for ((piece, _), value) in pieces.into_iter().zip(values) {
            self.emit(|f| {
                let value = f.operand(value, None).ok().map(|operand| operand.value);
                f.log_value(part.variable, Target::Piece(piece), value);
            });
        }
        Some(())
    }

    /// A place in a buffer or a signature is read only where it is used, and so has no value.
    fn bind_place(&self, part: SourcePart, lvalue: &LValue) -> Option<()> {
        let (leaves, element) = match &lvalue.root {
            Root::Storage { leaves, leaf, element } => (leaves.get(*leaf..)?, element),
            Root::Object { pointer, path, .. } if path.len() <= 1 && part.offset == 0 => {
                return self.emit(|f| {
                    let address = f.local_address(*pointer)?;
                    let is_whole = path.iter().all(|&step| step == Value::from(0u32));
                    (is_whole && lvalue.ty.scalar().is_none())
                        .then(|| f.log_value(part.variable, Target::Object, Some(address)))
                });
            }
            _ => return None,
        };
        let is_fixed = element.terms.is_empty() && lvalue.offset.terms.is_empty();
        if !is_fixed || lvalue.bit_field.is_some() {
            return None;
        }
        let parts = self.with_source_types(|types| types.leaves(part.ty, part.offset))?;
        for (stored, leaf) in leaves.iter().zip(parts) {
            let components = match lvalue.ty.scalar() {
                Some(_) => {
                    lvalue.component_offsets().map(|it| it + lvalue.offset.constant).collect()
                }
                None => Vec::from_iter(0..stored.width),
            };
            self.emit(|f| match &stored.cells {
                Cells::Variables(variables) => {
                    for (position, &component) in (0..).zip(&components) {
                        let holder =
                            Holder::Variable(f.variable_index(*variables.get(index(component))?)?);
                        f.log_holder(part.variable, Part::Piece(leaf.piece(position)?), holder);
                    }
                    Some(())
                }
                _ if lvalue.swizzle.is_some() => None,
                Cells::Array(address) | Cells::Single(address) => {
                    let start = u64::from(element.constant) * u64::from(stored.width);
                    f.bind_memory(
                        part.variable,
                        leaf,
                        *address,
                        start + u64::from(*components.first()?),
                    )
                }
            });
        }
        Some(())
    }
}

impl FunctionBuilder<'_> {
    /// `None` for a global, whose address would add it to the module.
    fn local_address(&self, address: Value) -> Option<crate::ir::Value> {
        match address.0 {
            value::Form::OfFunction(_, operand) => Some(operand.value),
            _ => None,
        }
    }

    fn symbol_name(&self, cells: &Cells) -> Option<String> {
        let (Cells::Array(address) | Cells::Single(address)) = cells else { return None };
        let value::Form::Symbol(id) = address.0 else { return None };
        let position = self.module.owner.index_of(id, "global", "module").ok()?;
        Some(self.module.symbols.all[position].name.clone())
    }

    /// `first` is the position in the array of the leaf's first scalar.
    fn bind_memory(
        &mut self,
        variable: VariableId,
        leaf: Leaf,
        address: Value,
        first: u64,
    ) -> Option<()> {
        let (address, ir) = (self.local_address(address)?, &mut self.module.ir);
        let length = ir.member_count(ir.pointee(ir.type_of(address)?)?).unwrap_or(1);
        let is_whole = length == leaf.scalar_count();
        // Part of an array cannot be declared, and stores at run-time indices cannot be followed.
        if !is_whole && leaf.dimensions.len() > 1 {
            return None;
        }
        let storage = ir.debug.as_mut()?.storage.push(Storage { leaf, first, is_whole });
        self.log_value(variable, Target::Array(storage), Some(address));
        self.log_holder(variable, Part::Array(storage), Holder::Memory(address));
        Some(())
    }
}
