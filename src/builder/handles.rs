//! The three ways to a handle: by range before shader model 6.6, by binding from
//! it on, and through a global in a library. A pass turns the first into the second once every
//! resource has its registers.

use super::function::FunctionBuilder;
use super::owner::{Id, ensure};
use super::resources::{ResourceId, component};
use super::tables::Kind;
use super::value::{Operand, Type, Value};
use crate::info::{Resource, ResourceClass, ResourceKind, ResourceProperties, ShaderModel};
use crate::ir;
use crate::ir::ops::{DxOp, Slot};
use crate::support::code::Coded;
use crate::support::wire::narrow;
use crate::{Error, Result};

/// What one function reaches a resource through. It converts to a [`Value`] for operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle {
    value: Value,
    pub(super) class: ResourceClass,
    pub(super) kind: ResourceKind,
    /// The type of a texel's components.
    pub(super) component: Type,
    pub(super) origin: Origin,
}

/// Where the module keeps the description of what a handle reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    Bound(Id),
    /// Among the views that have no binding: those of the heap, and of parameters.
    Unbound(Id),
}

impl From<Handle> for Value {
    fn from(handle: Handle) -> Self {
        handle.value
    }
}

impl Handle {
    pub(super) const NONE: Self = Self {
        value: Value::NONE,
        class: ResourceClass::Srv,
        kind: ResourceKind::RawBuffer,
        component: Type::VOID,
        origin: Origin::Bound(Id::NONE),
    };

    pub(super) fn new(value: Value, resource: &Resource, origin: Origin) -> Self {
        Self {
            value,
            class: resource.class,
            kind: resource.kind,
            component: component(resource),
            origin,
        }
    }

    /// Another handle to the same sort of resource.
    pub(super) fn with_value(self, value: Value) -> Self {
        Self { value, ..self }
    }

    pub(super) fn expect_like(self, model: Self) -> Result<()> {
        ensure((self.class, self.kind) == (model.class, model.kind), || {
            let (wanted, found) = (model.kind, self.kind);
            format!("expected a {wanted} ({}), found a {found} ({})", model.class, self.class)
        })
    }
}

/// Handles. The same calls serve every shader model, and libraries.
impl FunctionBuilder<'_> {
    /// A handle to a resource, or to the first of an array.
    #[track_caller]
    pub fn handle(&mut self, resource: ResourceId) -> Handle {
        self.handle_at(resource, 0, false)
    }

    /// A handle to one of an array of resources, counted from the array's first.
    ///
    /// `is_non_uniform` says that the lanes of a wave may differ in the index.
    #[track_caller]
    pub fn handle_at(
        &mut self,
        resource: ResourceId,
        index: impl Into<Value>,
        is_non_uniform: bool,
    ) -> Handle {
        let handle = self.attempt("handle", |f| {
            let (index, described) = (index.into(), f.module.described(resource)?);
            let count = described.binding.count;
            let number = f.typed(index, Type::I32).map(|index| f.integer(index))?;
            if !number.map_or(count > 1, |number| number < count.into()) {
                let described = f.module.described(resource)?;
                let message =
                    format!("the index must be a constant below {count}, for {described}");
                return Err(Error::invalid(message));
            }
            f.create_handle(resource, index, is_non_uniform)
        });
        handle.unwrap_or(Handle::NONE)
    }

    /// A handle to a descriptor of the resource heap or sampler heap, from shader model 6.6.
    ///
    /// `view` says what the descriptor is. Its binding and name do not matter.
    #[track_caller]
    pub fn heap_handle(
        &mut self,
        view: &Resource,
        index: impl Into<Value>,
        is_non_uniform: bool,
    ) -> Handle {
        let handle = self.attempt("heap_handle", |f| {
            let is_sampler = view.class == ResourceClass::Sampler;
            let arguments = [index.into(), is_sampler.into(), is_non_uniform.into()];
            let handle = f.operation(DxOp::CreateHandleFromHeap, None, &arguments)?;
            let origin = f.unbound(view);
            f.annotated(handle, origin)
        });
        handle.unwrap_or(Handle::NONE)
    }

    pub(super) fn unbound(&mut self, view: &Resource) -> Origin {
        let views = &mut self.module.resources.unbound_views;
        if views.last() != Some(view) {
            views.push(view.clone());
        }
        Origin::Unbound(self.module.owner.id(views.len() - 1))
    }

    /// The description of what a handle reaches.
    pub(super) fn view(&self, handle: Handle) -> Result<&Resource> {
        self.view_at(handle.origin)
    }

    fn view_at(&self, origin: Origin) -> Result<&Resource> {
        let (id, views) = match origin {
            Origin::Bound(id) => (id, &self.module.info.resources),
            Origin::Unbound(id) => (id, &self.module.resources.unbound_views),
        };
        Ok(&views[self.module.owner.index_of(id, "handle", "module")?])
    }

    pub(super) fn create_handle(
        &mut self,
        resource: ResourceId,
        index: Value,
        is_non_uniform: bool,
    ) -> Result<Handle> {
        let id = self.module.owner.index_of(resource.0, "resource", "module")?;
        let index = self.typed(index, Type::I32)?;
        let created = match self.module.info.is_library() {
            true => self.library_handle(id, index, is_non_uniform)?,
            false => self.bound_handle(id, index, is_non_uniform)?,
        };
        self.annotated(created, Origin::Bound(resource.0))
    }

    pub(super) fn select_handle(
        &mut self,
        condition: Value,
        if_true: Handle,
        if_false: Handle,
    ) -> Result<Handle> {
        let condition = self.typed(condition, Type::BOOL)?;
        let [first, second] = self.pair(if_true.value, if_false.value)?;
        let chosen = self.push(ir::Op::Select, first.ty, &[condition, first, second])?;
        Ok(if_true.with_value(self.value(chosen)))
    }

    /// A copy of a value, from which the module's `finish` finds the handles that are non-uniform.
    pub(super) fn non_uniform(&mut self, value: Value) -> Value {
        self.compute("non_uniform", |f| {
            let original = f.operand(value, None)?;
            if value.is_constant() {
                return Ok(original);
            }
            let copy = f.push(ir::Op::Cast(ir::CastOp::Bitcast), original.ty, &[original])?;
            f.module.resources.non_uniform.extend(copy.value.as_instruction());
            Ok(copy)
        })
    }

    /// Every shader model gets `createHandle` here, since its range ID names the resource even if
    /// that has no register yet. Until it has one, its first register counts as 0.
    fn bound_handle(&mut self, id: usize, index: Operand, is_non_uniform: bool) -> Result<Operand> {
        let Resource { class, binding, .. } = self.module.info.resources[id];
        let first = if binding.is_assigned() { binding.register } else { 0 };
        let register = match self.integer(index) {
            Some(index) => first.wrapping_add(narrow(index, "the index")?).into(),
            None if first == 0 => self.value(index),
            None => self.add(self.value(index), first),
        };
        let range = narrow::<u32, _>(self.module.resources.range_ids[id], "the range ID")?;
        let arguments = [class.to_code().into(), range.into(), register, is_non_uniform.into()];
        self.operation(DxOp::CreateHandle, None, &arguments)
    }

    fn library_handle(
        &mut self,
        id: usize,
        index: Operand,
        is_non_uniform: bool,
    ) -> Result<Operand> {
        let module = &mut *self.module;
        let resource = &module.info.resources[id].clone();
        let element = match module.info.shader_model < ShaderModel::ANNOTATED_HANDLES {
            true => module.source_type(resource)?,
            false => module.slot_type(Slot::Handle)?,
        };
        let whole = module.spanning(element, resource.binding);
        let variable = match module.resources.variables.get(&id) {
            Some(&variable) => variable,
            // Two constant buffers may have one name, and so may resources in two namespaces.
            None if resource.name.is_empty()
                || module.symbols.by_name.contains_key(&resource.name) =>
            {
                module.symbol(&format!("resource.{id}"), whole, Kind::Resource)?
            }
            None => module.own_symbol(&resource.name, whole, Kind::Resource)?,
        };
        module.resources.variables.insert(id, variable);
        let mut pointer = module.address(variable);
        if whole != element {
            let ty = module.pointer(element, 0);
            let operands = [pointer, self.operand(0.into(), None)?, index];
            pointer = self.push(ir::Op::GetElementPtr { in_bounds: true }, ty, &operands)?;
            if is_non_uniform {
                self.mark(pointer, "dx.nonuniform");
            }
        }
        let loaded = self.push(ir::Op::Load(self.access(element)), element, &[pointer])?;
        self.operation(DxOp::CreateHandleForLib, Some(element), &[self.value(loaded)])
    }

    fn annotated(&mut self, mut handle: Operand, origin: Origin) -> Result<Handle> {
        if self.module.info.shader_model >= ShaderModel::ANNOTATED_HANDLES {
            let words = ResourceProperties::of(self.view_at(origin)?)?.words().map(Value::from);
            let arguments = [self.value(handle), self.constant_struct(Slot::Properties, &words)?];
            handle = self.operation(DxOp::AnnotateHandle, None, &arguments)?;
        }
        Ok(Handle::new(self.value(handle), self.view_at(origin)?, origin))
    }

    pub(super) fn constant_struct(&mut self, slot: Slot, fields: &[Value]) -> Result<Value> {
        let ty = self.module.slot_type(slot)?;
        self.module.constant_aggregate(ty, fields)
    }
}
