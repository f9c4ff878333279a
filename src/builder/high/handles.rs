//! Handles to resources, and the variables and choices that they pass through.

use super::body::{Body, Parts, Stored};
use super::expr::Expr;
use super::lvalue::Index;
use super::shape;
use crate::builder::{Handle, ResourceId, Value, Variable};
use crate::info::{Resource, ScalarType};
use crate::ir::ops::Slot;

/// A variable that holds a handle, from [`Body::handle_variable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HandleVariable {
    variable: Variable,
    /// What its handles are like.
    model: Handle,
}

/// Resources.
impl Body<'_> {
    /// See [`ModuleBuilder::resource`](crate::builder::ModuleBuilder::resource).
    pub fn resource(&self, resource: Resource) -> ResourceId {
        self.emit(|f| f.module.resource(resource))
    }

    /// Adds a resource to the module, and returns its handle.
    #[track_caller]
    pub fn bind(&self, resource: Resource) -> Handle {
        self.handle(self.resource(resource))
    }

    /// A handle to a resource, or to the first of an array. It is good anywhere in the function.
    #[track_caller]
    pub fn handle(&self, resource: ResourceId) -> Handle {
        let handle = self.attempt("handle", || {
            let mut tables = self.tables.borrow_mut();
            let create = || self.emit(|f| f.in_prologue(|f| f.handle(resource)));
            Ok(*tables.handles.entry(resource).or_insert_with(create))
        });
        handle.unwrap_or(Handle::NONE)
    }

    /// See [`FunctionBuilder::handle_at`](crate::builder::FunctionBuilder::handle_at). A constant
    /// past the array is an error only if the code can run, and any index into an array of one
    /// picks that one.
    #[track_caller]
    pub fn handle_at(
        &self,
        resource: ResourceId,
        index: impl Into<Expr>,
        is_non_uniform: bool,
    ) -> Handle {
        let handle = self.attempt("handle_at", || {
            let index = self.index_value(index.into())?;
            let count = self.emit(|f| f.module.described(resource).map(|it| it.binding.count))?;
            match index {
                Index::Constant(0) => Ok(self.handle(resource)),
                _ if count == 1 => Ok(self.handle(resource)),
                _ => self.emit(|f| f.create_handle(resource, index.value(), is_non_uniform)),
            }
        });
        handle.unwrap_or(Handle::NONE)
    }

    /// See [`FunctionBuilder::heap_handle`](crate::builder::FunctionBuilder::heap_handle).
    #[track_caller]
    pub fn heap_handle(
        &self,
        view: &Resource,
        index: impl Into<Expr>,
        is_non_uniform: bool,
    ) -> Handle {
        let handle = self.attempt("heap_handle", || {
            let index = self.index_value(index.into())?.value();
            Ok(self.emit(|f| f.heap_handle(view, index, is_non_uniform)))
        });
        handle.unwrap_or(Handle::NONE)
    }

    /// The same value, marked as one that may differ between the lanes of a wave.
    ///
    /// A handle is non-uniform if its index is computed from such a value, through any arithmetic,
    /// variables and calls.
    #[track_caller]
    pub fn non_uniform(&self, index: impl Into<Expr>) -> Expr {
        self.compute("non_uniform", || {
            let data = self.data(index.into(), None)?;
            shape::scalar_of(&data.ty)?;
            let marked = self.emit(|f| data.scalars.iter().map(|&x| f.non_uniform(x)).collect());
            Ok(self.keep(Stored { ty: data.ty, parts: Parts::Scalars(marked) }))
        })
    }

    /// A variable for handles to resources like `view`, whose name and binding do not matter.
    ///
    /// Wherever it is read, the handles that may be in it must all be to one resource, to one
    /// array of resources, or to the heap. The module's `finish` checks that, once constant
    /// conditions are gone. A path on which it was never set is an error only if it is
    /// certain to use a bound resource from it.
    #[track_caller]
    pub fn handle_variable(&self, view: &Resource) -> HandleVariable {
        let made = self.attempt("handle_variable", || {
            self.emit(|f| {
                let ty = f.module.slot_type(Slot::Handle)?;
                let variable = f.add_variable(ty, Value::UNDEFINED)?;
                let model = Handle::new(Value::UNDEFINED, view, f.unbound(view));
                Ok(HandleVariable { variable, model })
            })
        });
        made.unwrap_or(HandleVariable { variable: Variable::NONE, model: Handle::NONE })
    }

    /// Gives a handle variable a handle from here on.
    #[track_caller]
    pub fn set_handle(&self, variable: HandleVariable, handle: Handle) {
        self.attempt("set_handle", || {
            handle.expect_like(variable.model)?;
            self.emit(|f| f.set(variable.variable, handle));
            Ok(())
        });
    }

    /// What a handle variable holds here.
    #[track_caller]
    pub fn get_handle(&self, variable: HandleVariable) -> Handle {
        let handle = self.attempt("get_handle", || {
            Ok(variable.model.with_value(self.emit(|f| f.get(variable.variable))))
        });
        handle.unwrap_or(Handle::NONE)
    }

    /// One of two handles, under the rule of [`handle_variable`](Self::handle_variable).
    #[track_caller]
    pub fn select_handle(
        &self,
        condition: impl Into<Expr>,
        if_true: Handle,
        if_false: Handle,
    ) -> Handle {
        let handle = self.attempt("select_handle", || {
            if_false.expect_like(if_true)?;
            let condition = self.scalar(condition.into(), ScalarType::Bool)?;
            Ok(match self.integer_constant(condition) {
                Some(0) => if_false,
                Some(_) => if_true,
                None => self.emit(|f| f.select_handle(condition, if_true, if_false))?,
            })
        });
        handle.unwrap_or(Handle::NONE)
    }
}
