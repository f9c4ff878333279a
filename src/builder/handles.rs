//! Resources, and the three ways to a handle: by range before shader model 6.6, by binding from
//! it on, and through a global in a library.

use std::collections::HashMap;

use super::body::Operand;
use super::ops::{self, Slot};
use super::symbols::Kind;
use super::{FunctionBuilder, Id, ModuleBuilder, Type, Value, ensure};
use crate::code::Coded;
use crate::info::{
    Binding, ComponentType, Resource, ResourceClass, ResourceFlags, ResourceKind, SamplerKind,
    ShaderModel,
};
use crate::ir::{self, CastOp, ConstantKind, TypeId};
use crate::wire::narrow;
use crate::{ModuleInfo, Result};

const ANNOTATED_HANDLES: ShaderModel = ShaderModel::new(6, 6);

/// A resource of a module, from [`ModuleBuilder::resource`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceId(Id);

/// What one function reaches a resource through. It converts to a [`Value`] for operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle {
    value: Value,
    pub(super) class: ResourceClass,
    pub(super) kind: ResourceKind,
    /// The type of a texel's components.
    pub(super) component: Type,
}

impl From<Handle> for Value {
    fn from(handle: Handle) -> Self {
        handle.value
    }
}

impl Handle {
    const NONE: Self = Self {
        value: Value::NONE,
        class: ResourceClass::Srv,
        kind: ResourceKind::RawBuffer,
        component: Type::VOID,
    };

    fn new(value: Value, resource: &Resource) -> Self {
        Self { value, class: resource.class, kind: resource.kind, component: component(resource) }
    }
}

/// What the builder keeps beside the description's resources.
#[derive(Default)]
pub(super) struct Resources {
    /// Each one's place among those of its class.
    range_ids: Vec<usize>,
    counts: HashMap<ResourceClass, usize>,
    by_place: HashMap<(ResourceClass, u32, u32, String), usize>,
    /// The symbols of a library's resources that have had a handle.
    variables: HashMap<usize, usize>,
}

impl Resources {
    pub(super) fn of(info: &ModuleInfo) -> Self {
        let mut resources = Self::default();
        info.resources.iter().for_each(|resource| resources.add(resource));
        resources
    }

    fn add(&mut self, resource: &Resource) {
        let count = self.counts.entry(resource.class).or_default();
        self.by_place.insert(place(resource), self.range_ids.len());
        self.range_ids.push(*count);
        *count += 1;
    }
}

fn place(resource: &Resource) -> (ResourceClass, u32, u32, String) {
    (resource.class, resource.binding.space, resource.binding.register, resource.name.clone())
}

fn component(resource: &Resource) -> Type {
    resource
        .component_type
        .filter(|_| resource.kind.is_typed())
        .map_or(Type::I32, Type::of_component)
}

impl ModuleBuilder {
    /// Adds a resource, or finds an equal one that the module or its description has already.
    pub fn resource(&mut self, resource: Resource) -> ResourceId {
        let known = self.resources.by_place.get(&place(&resource)).copied();
        let index = known.filter(|&it| self.info.resources[it] == resource).unwrap_or_else(|| {
            self.resources.add(&resource);
            self.info.resources.push(resource);
            self.info.resources.len() - 1
        });
        ResourceId(self.owner.id(index))
    }

    /// A struct around the resource's element. The validator counts components in it.
    fn source_type(&mut self, resource: &Resource) -> Result<TypeId> {
        let (scalar, length) = (self.ty(component(resource))?, resource.components.max(1));
        let element = match length {
            1 => scalar,
            _ => self.compound(ir::Type::Vector { element: scalar, length }, &[scalar])?,
        };
        let name = format!("resource.{}x{length}", self.name(scalar));
        self.named_struct(&name, &[self.public_type(element)])
    }

    /// `element`, or an array of it for each register.
    fn spanning(&mut self, element: TypeId, binding: Binding) -> TypeId {
        let length = if binding.is_unbounded() { 0 } else { binding.count.into() };
        if length == 1 { element } else { self.ir.intern_type(ir::Type::Array { element, length }) }
    }

    /// What the metadata names each resource by. A library loses those that no code uses.
    pub(super) fn resource_symbols(&mut self) -> Result<Vec<Option<ir::Value>>> {
        let mut symbols = Vec::new();
        for (index, mut resource) in
            std::mem::take(&mut self.info.resources).into_iter().enumerate()
        {
            // It has no components, but the validator demands their type.
            if resource.kind == ResourceKind::AccelerationStructure {
                resource.component_type.get_or_insert(ComponentType::I32);
            }
            let element = self.source_type(&resource)?;
            let whole = self.spanning(element, resource.binding);
            let ty = self.pointer(whole, 0);
            let variable = self.resources.variables.get(&index);
            symbols.push(Some(match variable.and_then(|&it| self.symbols.all[it].placed) {
                None if self.info.is_library() => continue,
                None => self.ir.intern_constant(ty, ConstantKind::Undef),
                Some(variable) if self.ir.type_of(variable) == Some(ty) => variable,
                Some(variable) => {
                    let (op, operands) =
                        (ir::Op::Cast(CastOp::Bitcast), self.ir.add_list([variable]));
                    self.ir.intern_constant(ty, ConstantKind::Expression { op, operands })
                }
            }));
            self.info.resources.push(resource);
        }
        Ok(symbols)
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
            let id = f.module.owner.index_of(resource.0, "resource", "module")?;
            let resource = f.module.info.resources[id].clone();
            let (index, count) = (f.typed(index.into(), Type::I32)?, resource.binding.count);
            ensure(f.integer(index).map_or(count > 1, |index| index < count.into()), || {
                format!("the index must be a constant below {count}, for {resource}")
            })?;
            let handle = match f.module.info.is_library() {
                true => f.library_handle(id, &resource, index, is_non_uniform)?,
                false => f.bound_handle(id, &resource, index, is_non_uniform)?,
            };
            f.annotated(handle, &resource)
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
            let handle = f.declared(&ops::CREATE_HANDLE_FROM_HEAP, None, &arguments)?;
            f.annotated(handle, view)
        });
        handle.unwrap_or(Handle::NONE)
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
                let sum = self.push(op, index.ty, vec![index, first])?;
                self.value(sum)
            }
        };
        if self.module.info.shader_model < ANNOTATED_HANDLES {
            let range = narrow::<u32, _>(self.module.resources.range_ids[id], "the range ID")?;
            let arguments = [class, range.into(), register, is_non_uniform.into()];
            return self.declared(&ops::CREATE_HANDLE, None, &arguments);
        }
        let fields = [binding.register.into(), binding.last().into(), binding.space.into(), class];
        let binding = self.constant_struct(Slot::ResBind, &fields)?;
        self.declared(
            &ops::CREATE_HANDLE_FROM_BINDING,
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
            false => module.slot_type(Slot::Handle, None)?,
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
            let operands = vec![pointer, self.operand(0.into(), None)?, index];
            let step = self.append(ir::Op::GetElementPtr { in_bounds: true }, ty, operands)?;
            self.body.instructions[step].mark = is_non_uniform.then_some("dx.nonuniform");
            pointer = self.body.result(step);
        }
        let loaded = self.push(ir::Op::Load(self.access(element)), element, vec![pointer])?;
        self.declared(&ops::CREATE_HANDLE_FOR_LIB, Some(element), &[self.value(loaded)])
    }

    fn annotated(&mut self, mut handle: Operand, resource: &Resource) -> Result<Handle> {
        if self.module.info.shader_model >= ANNOTATED_HANDLES {
            let words = properties(resource)?.map(Value::from);
            let arguments = [self.value(handle), self.constant_struct(Slot::Properties, &words)?];
            handle = self.declared(&ops::ANNOTATE_HANDLE, None, &arguments)?;
        }
        Ok(Handle::new(self.value(handle), resource))
    }

    fn constant_struct(&mut self, slot: Slot, fields: &[Value]) -> Result<Value> {
        let ty = self.module.slot_type(slot, None)?;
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
