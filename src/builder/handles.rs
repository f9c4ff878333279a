//! The three ways to a handle: by range before shader model 6.6, by binding from
//! it on, and through a global in a library.

use super::function::FunctionBuilder;
use super::owner::{Id, ensure};
use super::resources::{ResourceId, component};
use super::tables::Kind;
use super::value::{Operand, Type, Value};
use crate::Result;
use crate::info::{Resource, ResourceClass, ResourceFlags, ResourceKind, SamplerKind, ShaderModel};
use crate::ir;
use crate::ir::ops::{DxOp, Slot};
use crate::support::code::Coded;
use crate::support::wire::narrow;

const ANNOTATED_HANDLES: ShaderModel = ShaderModel::new(6, 6);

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
            let (id, origin) = (
                f.module.owner.index_of(resource.0, "resource", "module")?,
                Origin::Bound(resource.0),
            );
            let resource = f.module.info.resources[id].clone();
            let (index, count) = (f.typed(index.into(), Type::I32)?, resource.binding.count);
            ensure(f.integer(index).map_or(count > 1, |index| index < count.into()), || {
                format!("the index must be a constant below {count}, for {resource}")
            })?;
            let handle = match f.module.info.is_library() {
                true => f.library_handle(id, &resource, index, is_non_uniform)?,
                false => f.bound_handle(id, &resource, index, is_non_uniform)?,
            };
            f.annotated(handle, &resource, origin)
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
            f.annotated(handle, view, origin)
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
        let (id, views) = match handle.origin {
            Origin::Bound(id) => (id, &self.module.info.resources),
            Origin::Unbound(id) => (id, &self.module.resources.unbound_views),
        };
        Ok(&views[self.module.owner.index_of(id, "handle", "module")?])
    }

    fn bound_handle(
        &mut self,
        id: usize,
        resource: &Resource,
        index: Operand,
        is_non_uniform: bool,
    ) -> Result<Operand> {
        let (binding, class) = (resource.binding, resource.class.to_code().into());
        let register = match self.integer(index) {
            Some(index) => {
                Value::from(narrow::<u32, _>(index + u64::from(binding.register), "the register")?)
            }
            None if binding.register == 0 => self.value(index),
            None => {
                let op = ir::Op::Binary { op: ir::BinaryOp::Add, flags: ir::MathFlags::NONE };
                let first = self.operand(binding.register.into(), None)?;
                let sum = self.push(op, index.ty, &[index, first])?;
                self.value(sum)
            }
        };
        if self.module.info.shader_model < ANNOTATED_HANDLES {
            let range = narrow::<u32, _>(self.module.resources.range_ids[id], "the range ID")?;
            let arguments = [class, range.into(), register, is_non_uniform.into()];
            return self.operation(DxOp::CreateHandle, None, &arguments);
        }
        let fields = [binding.register.into(), binding.last().into(), binding.space.into(), class];
        let binding = self.constant_struct(Slot::ResBind, &fields)?;
        self.operation(
            DxOp::CreateHandleFromBinding,
            None,
            &[binding, register, is_non_uniform.into()],
        )
    }

    fn library_handle(
        &mut self,
        id: usize,
        resource: &Resource,
        index: Operand,
        is_non_uniform: bool,
    ) -> Result<Operand> {
        let module = &mut *self.module;
        let element = match module.info.shader_model < ANNOTATED_HANDLES {
            true => module.source_type(resource)?,
            false => module.slot_type(Slot::Handle)?,
        };
        let whole = module.spanning(element, resource.binding);
        let variable = match module.resources.variables.get(&id) {
            Some(&variable) => variable,
            None if resource.name.is_empty() => {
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

    fn annotated(
        &mut self,
        mut handle: Operand,
        resource: &Resource,
        origin: Origin,
    ) -> Result<Handle> {
        if self.module.info.shader_model >= ANNOTATED_HANDLES {
            let words = properties(resource)?.map(Value::from);
            let arguments = [self.value(handle), self.constant_struct(Slot::Properties, &words)?];
            handle = self.operation(DxOp::AnnotateHandle, None, &arguments)?;
        }
        Ok(Handle::new(self.value(handle), resource, origin))
    }

    pub(super) fn constant_struct(&mut self, slot: Slot, fields: &[Value]) -> Result<Value> {
        let ty = self.module.slot_type(slot)?;
        self.module.constant_aggregate(ty, fields)
    }
}

/// The two words that `annotateHandle` describes a resource with.
fn properties(resource: &Resource) -> Result<[u32; 2]> {
    let is_uav = resource.class == ResourceClass::Uav;
    let has = |flag| is_uav && resource.flags.contains(flag);
    let flags = [
        is_uav,
        has(ResourceFlags::RASTERIZER_ORDERED),
        has(ResourceFlags::GLOBALLY_COHERENT),
        has(ResourceFlags::COUNTER) || resource.sampler_kind == SamplerKind::Comparison,
        has(ResourceFlags::REORDER_COHERENT),
    ];
    let flags = flags.iter().zip(12..).map(|(&is_set, bit)| u32::from(is_set) << bit).sum::<u32>();
    let detail = match resource.kind {
        kind if kind.is_typed() => u32::from_le_bytes([
            narrow(resource.component_type.map_or(0, Coded::to_code), "the component type")?,
            narrow(resource.components, "the component count")?,
            narrow(resource.sample_count, "the sample count")?,
            0,
        ]),
        kind if kind.is_feedback() => resource.feedback_kind.to_code(),
        _ => resource.size_bytes,
    };
    Ok([resource.kind.to_code() | flags, detail])
}
