//! Functions and globals. The validator refuses unused ones, so each enters the IR at its first use.

use super::module::ModuleBuilder;
use super::owner::{Id, ensure};
use super::tables::{Kind, Linkage, Symbol, Symbols};
use super::value::{Form, Operand, Type, Value};
use crate::Result;
use crate::info::names::BREAK_MARKER;
use crate::ir::{self, TypeId};

/// A declared function, to [`define`](ModuleBuilder::define) or to [`call`](super::FunctionBuilder::call).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function(pub(super) Id);

impl ModuleBuilder {
    /// Declares a function. The same declaration again returns the same function.
    #[track_caller]
    pub fn declare(
        &mut self,
        name: &str,
        linkage: Linkage,
        result: Type,
        parameters: &[Type],
    ) -> Function {
        let index = self.attempt("declare", |module| {
            ensure(linkage != Linkage::Import || module.info.is_library(), || {
                format!("only a library can import {name:?}")
            })?;
            let result = module.ty(result)?;
            let parameters = parameters.iter().map(|&parameter| match parameter {
                Type::VOID => module.data_type(parameter),
                _ => module.ty(parameter),
            });
            let parameters = parameters.collect::<Result<Vec<_>>>()?;
            let ty = module.function_type(result, parameters);
            module.own_symbol(name, ty, Kind::Function(linkage))
        });
        Function(index.map_or(Id::NONE, |index| self.owner.id(index)))
    }

    /// The address of a variable that the threads of a group share. It starts undefined.
    #[track_caller]
    pub fn group_shared(&mut self, name: &str, ty: Type) -> Value {
        self.variable("group_shared", name, |module| {
            Ok((module.data_type(ty)?, Kind::GroupShared(Linkage::Export)))
        })
    }

    #[track_caller]
    pub(super) fn local_group_shared(&mut self, name: &str, ty: Type) -> Value {
        self.variable("group_shared", name, |module| {
            Ok((module.data_type(ty)?, Kind::GroupShared(Linkage::Local)))
        })
    }

    /// The address of a variable that each thread has its own copy of.
    #[track_caller]
    pub fn global(&mut self, name: &str, initial: impl Into<Value>) -> Value {
        self.variable("global", name, |module| module.private(initial.into(), false))
    }

    /// The address of a constant, such as a table that code indexes.
    #[track_caller]
    pub fn constant_global(&mut self, name: &str, value: impl Into<Value>) -> Value {
        self.variable("constant_global", name, |module| module.private(value.into(), true))
    }

    /// DXC's array of one zero, which no optimiser may fold.
    pub(super) fn break_marker(&mut self) -> Value {
        let known = self.symbols.by_name.get(BREAK_MARKER).copied();
        let index = known.or_else(|| {
            let ty = self.array_type(Type::I32, 1);
            let zeros = self.aggregate(ty, [0]);
            self.attempt("break_", |module| {
                let (ty, kind) = module.private(zeros, true)?;
                module.symbol(BREAK_MARKER, ty, kind)
            })
        });
        index.map_or(Value::NONE, |index| Value(Form::Symbol(self.owner.id(index))))
    }

    fn private(&mut self, initial: Value, is_constant: bool) -> Result<(TypeId, Kind)> {
        let Operand { value: initial, ty } = self.constant(initial, None)?;
        Ok((self.data_type(self.public_type(ty))?, Kind::Private { initial, is_constant }))
    }

    #[track_caller]
    fn variable(
        &mut self,
        call: &str,
        name: &str,
        describe: impl FnOnce(&mut Self) -> Result<(TypeId, Kind)>,
    ) -> Value {
        let index = self.attempt(call, |module| {
            let (ty, kind) = describe(module)?;
            module.own_symbol(name, ty, kind)
        });
        index.map_or(Value::NONE, |index| Value(Form::Symbol(self.owner.id(index))))
    }

    pub(super) fn function_type(&mut self, result: TypeId, parameters: Vec<TypeId>) -> TypeId {
        let parameters = self.ir.add_list(parameters);
        self.ir.intern_type(ir::Type::Function { result, parameters, variadic: false })
    }

    /// A symbol that the caller names.
    pub(super) fn own_symbol(&mut self, name: &str, ty: TypeId, kind: Kind) -> Result<usize> {
        let is_reserved = ["dx.", "llvm."].iter().any(|prefix| name.starts_with(prefix));
        ensure(!is_reserved, || format!("{name:?} starts with a prefix that DXIL reserves"))?;
        self.symbol(name, ty, kind)
    }

    /// Declaring a function again finds it. Two variables never share a name.
    pub(super) fn symbol(&mut self, name: &str, ty: TypeId, kind: Kind) -> Result<usize> {
        let Symbols { all, by_name } = &mut self.symbols;
        if let Some(&index) = by_name.get(name) {
            let is_function = matches!(kind, Kind::Function(_));
            ensure(is_function && (all[index].ty, all[index].kind) == (ty, kind), || {
                format!("the name {name:?} is taken by another declaration")
            })?;
            return Ok(index);
        }
        ensure(!name.is_empty() && !name.contains('\0'), || format!("{name:?} is not a name"))?;
        by_name.insert(name.to_owned(), all.len());
        let name = name.to_owned();
        all.push(Symbol { name, ty, kind, placed: None, is_defined: false, may_use_waves: true });
        Ok(all.len() - 1)
    }

    pub(super) fn address(&mut self, index: usize) -> Operand {
        let symbol = &self.symbols.all[index];
        let ty = self.pointer(symbol.ty, symbol.address_space());
        Operand { value: self.place(index), ty }
    }

    /// The symbol in the IR, which gets it now if it lacks it.
    pub(super) fn place(&mut self, index: usize) -> ir::Value {
        let symbol = &self.symbols.all[index];
        if let Some(placed) = symbol.placed {
            return placed;
        }
        let placed = match symbol.kind {
            Kind::Function(_) => {
                let id = self.ir.add_function(&symbol.name, symbol.ty);
                if let Kind::Function(Linkage::Local | Linkage::NoInline) = symbol.kind {
                    self.ir[id].symbol.linkage = ir::Linkage::Internal;
                }
                ir::Value::Function(id)
            }
            kind => {
                let id = self.ir.add_global(&symbol.name, symbol.ty, symbol.address_space());
                self.ir[id].symbol.alignment = self.alignment(symbol.ty);
                if kind == Kind::GroupShared(Linkage::Local) {
                    self.ir[id].initializer = Some(self.ir.undef(symbol.ty));
                    self.ir[id].symbol.linkage = ir::Linkage::Internal;
                }
                let global = &mut self.ir[id];
                global.is_constant = kind == Kind::Resource;
                if let Kind::Private { initial, is_constant } = kind {
                    global.symbol.linkage = ir::Linkage::Internal;
                    global.symbol.unnamed_address = true;
                    (global.initializer, global.is_constant) = (Some(initial), is_constant);
                }
                ir::Value::Global(id)
            }
        };
        *self.symbols.all[index].placed.insert(placed)
    }

    pub(super) fn check_entry_parameters(&self, index: usize) -> Result<()> {
        use crate::info::ShaderStage::{AnyHit, Callable, ClosestHit, Miss};
        let Symbol { name, ty, kind, .. } = &self.symbols.all[index];
        let Some(&entry) = self.entries.get(name) else { return Ok(()) };
        let stage = self.info.entries[entry].stage;
        let (count, takes) = match stage {
            AnyHit | ClosestHit => (2, "pointers to its payload and attribute structs"),
            Miss | Callable => (1, "a pointer to a struct"),
            _ => (0, "no parameters"),
        };
        let fits = self.ir.signature(*ty).is_some_and(|(result, parameters)| {
            self.ir[result] == ir::Type::Void
                && parameters.len() == count
                && parameters.iter().all(|&ty| self.pointed_struct(ty).is_some())
        });
        ensure(fits && *kind == Kind::Function(Linkage::Export), || {
            format!(
                "function {name:?}: a {stage} shader is exported, takes {takes}, and returns void"
            )
        })
    }

    /// The struct that a pointer points to.
    fn pointed_struct(&self, pointer: TypeId) -> Option<TypeId> {
        self.ir.pointee(pointer).filter(|&ty| self.ir.struct_name(ty).is_some())
    }
}
