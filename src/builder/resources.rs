//! A module's resources, and the symbols that its metadata names them by.

use super::module::ModuleBuilder;
use super::owner::Id;
use super::value::Type;
use crate::Result;
use crate::info::{Binding, ComponentType, Resource, ResourceKind};
use crate::ir::{self, CastOp, ConstantKind, TypeId};

/// A resource of a module, from [`ModuleBuilder::resource`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceId(pub(super) Id);

/// The type of a texel's components in code.
pub(super) fn component(resource: &Resource) -> Type {
    resource
        .component_type
        .filter(|_| resource.kind.is_typed())
        .map_or(Type::I32, Type::of_component)
}

impl ModuleBuilder {
    /// Adds a resource, or finds an equal one that the module or its description has already.
    ///
    /// One that has neither a name nor a binding of its own is always added, so that two which
    /// were both left at register 0 are an error, like all bindings that overlap.
    ///
    /// [`finish`](Self::finish) gives registers to those whose binding is
    /// [unassigned](Binding::unassigned), in the order in which they were added.
    pub fn resource(&mut self, resource: Resource) -> ResourceId {
        let known = self.resources.find(&resource);
        let known = known.filter(|&index| self.info.resources[index] == resource);
        let index = known.unwrap_or_else(|| {
            let has_binding =
                resource.binding.is_assigned() && resource.binding != Binding::single(0, 0);
            let is_anonymous = resource.name.is_empty() && !has_binding;
            self.resources.add(&resource, !is_anonymous);
            self.info.resources.push(resource);
            self.info.resources.len() - 1
        });
        ResourceId(self.owner.id(index))
    }

    pub(super) fn described(&self, resource: ResourceId) -> Result<&Resource> {
        Ok(&self.info.resources[self.owner.index_of(resource.0, "resource", "module")?])
    }

    /// A struct around the resource's element. The validator counts components in it.
    pub(super) fn source_type(&mut self, resource: &Resource) -> Result<TypeId> {
        if resource.kind == ResourceKind::StructuredBuffer {
            return self.structured_type(resource.size_bytes);
        }
        let (scalar, length) = (self.ty(component(resource))?, resource.components.max(1));
        let element = match length {
            1 => scalar,
            _ => self.compound(ir::Type::Vector { element: scalar, length }, &[scalar])?,
        };
        let name = format!("resource.{}x{length}", self.name(scalar));
        self.named_struct(&name, &[self.public_type(element)])
    }

    /// Direct3D's reflection takes the size of a structured buffer's element from this type.
    fn structured_type(&mut self, stride: u32) -> Result<TypeId> {
        let (word, length) = if stride.is_multiple_of(4) {
            (Type::I32, stride / 4)
        } else {
            (Type::I16, stride / 2)
        };
        let element = self.ty(word)?;
        let words =
            self.compound(ir::Type::Array { element, length: length.into() }, &[element])?;
        self.named_struct(&format!("resource.stride{stride}"), &[self.public_type(words)])
    }

    /// `element`, or an array of it for each register.
    pub(super) fn spanning(&mut self, element: TypeId, binding: Binding) -> TypeId {
        let length = if binding.is_unbounded() { 0 } else { binding.count.into() };
        if length == 1 { element } else { self.ir.intern_type(ir::Type::Array { element, length }) }
    }

    /// What the metadata names each resource by. A library loses those that no code uses.
    pub(super) fn resource_symbols(&mut self) -> Result<Vec<Option<ir::Value>>> {
        let mut symbols = Vec::new();
        for (index, mut resource) in
            std::mem::take(&mut self.info.resources).into_iter().enumerate()
        {
            // These declare no components, but the validator demands their type.
            resource.component_type = resource.component_type.or(match resource.kind {
                ResourceKind::AccelerationStructure => Some(ComponentType::I32),
                ResourceKind::TextureBuffer => Some(ComponentType::U32),
                _ => None,
            });
            let element = self.source_type(&resource)?;
            resource.component_type = resource.component_type.map(ComponentType::in_view);
            let whole = self.spanning(element, resource.binding);
            let ty = self.pointer(whole, 0);
            let variable = self.resources.variables.get(&index);
            symbols.push(Some(
                match variable.and_then(|&symbol| self.symbols.all[symbol].placed) {
                    None if self.info.is_library() => continue,
                    None => self.ir.intern_constant(ty, ConstantKind::Undef),
                    Some(variable) if self.ir.type_of(variable) == Some(ty) => variable,
                    Some(variable) => {
                        let (op, operands) =
                            (ir::Op::Cast(CastOp::Bitcast), self.ir.add_list([variable]));
                        self.ir.intern_constant(ty, ConstantKind::Expression { op, operands })
                    }
                },
            ));
            self.info.resources.push(resource);
        }
        Ok(symbols)
    }
}
