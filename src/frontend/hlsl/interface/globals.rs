//! Declares the resources, buffers and group-shared memory that code reaches.
//!
//! Registers that the source leaves open are assigned in the order of these declarations, which is
//! DXC's: `$Globals`, then the source's order, then the resources within structs and blocks, and
//! texture buffers last.

use std::rc::Rc;

use super::attributes::Attributes;
use super::layout::{Layouts, slots};
use super::library::mangled_variable;
use super::names::simple_name;
use super::registers;
use super::views::{read_only, view};
use crate::builder::high::{Body, Global};
use crate::builder::{ModuleBuilder, ResourceId};
use crate::frontend::hlsl::Options;
use crate::frontend::hlsl::lower::{Place, Reach, Value};
use crate::frontend::hlsl::tree::{BlockId, Modifiers, Program, Storage, Variable, VariableId};
use crate::frontend::hlsl::types::{Object, ObjectKind, Type, TypeId};
use crate::info::{Binding, DataType, Packing, Resource, ResourceClass, ResourceKind};
use crate::support::limits::data::MEMBERS;
use crate::support::{FastMap, FastSet};
use crate::{Error, Result, Span};

/// A global, or a part of one, as the module holds it.
enum Declared {
    Resource(Slot),
    ResourceArray(Slot),
    Constant {
        buffer: Slot,
        ty: DataType,
        offset: u32,
    },
    /// The slots or elements of something that holds resources.
    Parts(Vec<Self>),
    GroupShared(Global),
    /// What no code can use: a string, or an object of the effects framework.
    Nothing,
}

/// A resource's position in a [`ResourceList`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Slot(usize);

/// Resources that the module is yet to get.
#[derive(Default)]
struct ResourceList(Vec<Resource>);

impl ResourceList {
    fn add(&mut self, mut resource: Resource, span: Span) -> Slot {
        resource.declaration = span;
        self.0.push(resource);
        Slot(self.0.len() - 1)
    }
}

#[derive(Default)]
pub(super) struct Globals {
    declared: FastMap<VariableId, Declared>,
    ids: FastMap<Slot, ResourceId>,
}

impl Globals {
    pub(super) fn declare(
        module: &mut ModuleBuilder,
        program: &Program,
        options: &Options,
        reach: &Reach,
    ) -> Result<Self> {
        let mut declarer = Declarer {
            module,
            program,
            options,
            reached: wanted_globals(program, options, reach).iter().copied().collect(),
            payloads: mesh_payloads(program),
            declared: FastMap::default(),
            resources: ResourceList::default(),
        };
        let items = items(program);
        items.iter().try_for_each(|item| declarer.item(item))?;
        items.iter().try_for_each(|item| declarer.inner_resources(item))?;
        let Declarer { declared, mut resources, .. } = declarer;
        resources.0.iter_mut().for_each(|resource| options.binding_table.apply(resource));
        let mut in_order = Vec::from_iter(resources.0.into_iter().enumerate());
        in_order.sort_by_key(|(_, resource)| resource.kind == ResourceKind::TextureBuffer);
        let ids = in_order.into_iter().map(|(at, resource)| (Slot(at), module.resource(resource)));
        Ok(Self { declared, ids: ids.collect() })
    }

    pub(super) fn place(&self, f: &Body<'_>, program: &Program, id: VariableId) -> Result<Place> {
        self.declared.get(&id).map(|declared| declared.place(f, &self.ids)).ok_or_else(|| {
            let name = program.names.text(program[id].name);
            Error::invalid(format!("code cannot use '{name}'"))
        })
    }
}

impl Declared {
    fn place(&self, f: &Body<'_>, ids: &FastMap<Slot, ResourceId>) -> Place {
        match self {
            Self::Resource(resource) => Place::Resource(ids[resource]),
            Self::ResourceArray(resource) => {
                Place::Value(Value::Resources { resource: ids[resource], first: 0u32.into() })
            }
            Self::Constant { buffer, ty, offset } => {
                Place::ConstData(f.buffer_at(f.handle(ids[buffer]), ty, *offset))
            }
            Self::Parts(parts) => {
                Place::Parts(parts.iter().map(|it| it.place(f, ids)).collect::<Rc<_>>())
            }
            Self::GroupShared(global) => Place::Data(f.global(global)),
            Self::Nothing => Place::Value(Value::Void),
        }
    }
}

enum Item {
    /// `None` is `$Globals`.
    Block(Option<BlockId>, Vec<VariableId>),
    /// A resource, an array of them, or group-shared memory.
    Single(VariableId),
}

impl Item {
    fn variables(&self) -> &[VariableId] {
        match self {
            Self::Block(_, members) => members,
            Self::Single(id) => std::slice::from_ref(id),
        }
    }
}

fn element_object(program: &Program, ty: TypeId) -> Option<Object> {
    program.types.object(program.types.innermost(ty))
}

/// In the order of their declarations, after `$Globals`.
fn items(program: &Program) -> Vec<Item> {
    let mut items = vec![Item::Block(None, Vec::new())];
    let mut positions = FastMap::from_iter([(None, 0)]);
    for &id in &program.globals {
        let object = element_object(program, program[id].ty);
        let is_constant_buffer = object.is_some_and(|it| is_buffer_view(it.kind));
        match program[id].storage {
            Storage::GroupShared => items.push(Item::Single(id)),
            Storage::Uniform(_)
                if program.types[program.types.innermost(program[id].ty)] == Type::String => {}
            Storage::Uniform(_) if object.is_some_and(|it| it.kind.class().is_none()) => {}
            Storage::Uniform(block)
                if object.is_some() && (block.is_none() || is_constant_buffer) =>
            {
                items.push(Item::Single(id));
            }
            Storage::Uniform(block) => {
                let position = *positions.entry(block).or_insert_with(|| {
                    items.push(Item::Block(block, Vec::new()));
                    items.len() - 1
                });
                if let Item::Block(_, members) = &mut items[position] {
                    members.push(id);
                }
            }
            _ => {}
        }
    }
    items
}

pub(super) fn is_buffer_view(kind: ObjectKind) -> bool {
    matches!(kind, ObjectKind::View(ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer, _))
}

/// The variables that `DispatchMesh` takes, or takes a part of. It waits for all threads before it
/// reads its payload, so a copy would be made too early.
fn mesh_payloads(program: &Program) -> FastSet<VariableId> {
    let calls = program.intrinsic_calls.iter().filter(|(_, call)| call.id.name() == "DispatchMesh");
    calls.filter_map(|(_, call)| program.root_variable(*program[call.arguments].last()?)).collect()
}

struct Declarer<'a> {
    module: &'a mut ModuleBuilder,
    program: &'a Program,
    options: &'a Options,
    reached: FastSet<VariableId>,
    payloads: FastSet<VariableId>,
    declared: FastMap<VariableId, Declared>,
    resources: ResourceList,
}

impl Declarer<'_> {
    fn item(&mut self, item: &Item) -> Result<()> {
        if !item.variables().iter().any(|id| self.reached.contains(id)) {
            return Ok(());
        }
        match item {
            Item::Block(block, members) => self.block(*block, members),
            Item::Single(id) => {
                let declared =
                    self.single(*id).map_err(|error| error.at(self.program[*id].span))?;
                self.declared.insert(*id, declared);
                Ok(())
            }
        }
    }

    fn block(&mut self, block: Option<BlockId>, variables: &[VariableId]) -> Result<()> {
        let program = self.program;
        let block = block.map(|block| &program[block]);
        let name = block.map_or("$Globals", |block| program.names.text(block.name));
        let span = block.map(|block| block.span).or(variables.first().map(|&id| program[id].span));
        let contents = Layouts::new(program, Packing::ConstantBuffer)
            .block(name, variables, block.is_some(), self.options)
            .map_err(|error| error.at(span.unwrap_or_default()))?;
        let kind = match block {
            Some(block) if block.is_texture_buffer => ResourceKind::TextureBuffer,
            _ => ResourceKind::ConstantBuffer,
        };
        let binding = match block {
            Some(block) => registers::binding(&block.annotations, 1),
            None => Binding::unassigned(Some(0), 1),
        };
        let buffer = self.resources.add(
            read_only(kind).with_type(&contents).named(name).at(binding),
            span.unwrap_or_default(),
        );
        if let DataType::Struct(contents) = contents {
            for (&id, member) in variables.iter().zip(&contents.members) {
                let (ty, offset) = (member.ty.clone(), member.offset);
                self.declared.insert(id, Declared::Constant { buffer, ty, offset });
            }
        }
        Ok(())
    }

    fn single(&mut self, id: VariableId) -> Result<Declared> {
        let (program, variable) = (self.program, &self.program[id]);
        let name = program.names.text(variable.name);
        let Some(object) = element_object(program, variable.ty) else {
            return self.group_shared(id).map(Declared::GroupShared);
        };
        let count = register_count(program, variable.ty)?;
        let binding = registers::binding(&variable.annotations, count.unwrap_or(1));
        let mut view = view(program, object)?.named(name).at(binding);
        let element = program.types.innermost(variable.ty);
        let dimensions = program.types.depth(variable.ty) - program.types.depth(element);
        view.array_dimensions = dimensions.try_into().unwrap_or(u8::MAX);
        let contents = view.data_type.clone();
        let resource = self.resources.add(view, variable.span);
        let holds_resources = is_buffer_view(object.kind)
            && object.element.is_some_and(|element| program.types.has_objects(element));
        Ok(match (count, contents.filter(|_| holds_resources)) {
            (None, None) => Declared::Resource(resource),
            (Some(_), None) => Declared::ResourceArray(resource),
            (None, Some(ty)) => Declared::Constant { buffer: resource, ty, offset: 0 },
            (Some(_), Some(_)) => {
                return Err(Error::invalid("an array of buffers cannot hold resources"));
            }
        })
    }

    /// Libraries share one that has the same mangled name, unless it is `static`.
    fn group_shared(&mut self, id: VariableId) -> Result<Global> {
        let (program, variable) = (self.program, &self.program[id]);
        let is_library = self.module.info().is_library();
        let is_local = is_library && variable.modifiers.contains(Modifiers::STATIC);
        let name = match is_library && !is_local {
            true => mangled_variable(program, variable),
            false => program.qualified(variable.qualifier, variable.name),
        };
        let ty = program.types.data_type(variable.ty)?;
        Ok(match () {
            () if self.payloads.contains(&id) => {
                Global::group_shared_payload(self.module, &name, ty)
            }
            () if is_local => Global::local_group_shared(self.module, &name, ty),
            () => Global::group_shared(self.module, &name, ty),
        })
    }

    /// Splits each constant that holds resources into its parts.
    fn inner_resources(&mut self, item: &Item) -> Result<()> {
        let program = self.program;
        for &id in item.variables().iter().filter(|id| self.reached.contains(id)) {
            let variable = &program[id];
            let Some(Declared::Constant { buffer, ty, offset }) = self.declared.get(&id) else {
                continue;
            };
            let declared_type = match (item, element_object(program, variable.ty)) {
                (Item::Single(_), Some(Object { element: Some(element), .. })) => element,
                _ => variable.ty,
            };
            let (buffer, ty, offset) = (*buffer, ty.clone(), *offset);
            let mut splitter = Splitter {
                resources: &mut self.resources,
                program,
                variable,
                buffer,
                taken: [0; 4],
                parts: 0,
            };
            let name = program.uniform_name(variable);
            let parts = splitter.split(declared_type, &ty, offset, &name);
            self.declared.insert(id, parts.map_err(|error| error.at(variable.span))?);
        }
        Ok(())
    }
}

/// The registers that an array of resources takes. `None` for one resource.
fn register_count(program: &Program, mut ty: TypeId) -> Result<Option<u32>> {
    let mut count = None;
    while let Type::Array { element, length } = program.types[ty] {
        count =
            Some(match (count, length) {
                (None, 0) | (Some(u32::MAX), 1..) => u32::MAX,
                _ => count.unwrap_or(1u32).checked_mul(length).filter(|&n| n > 0).ok_or_else(
                    || Error::invalid("the array needs more registers than there are"),
                )?,
            });
        ty = element;
    }
    Ok(count)
}

/// Makes a resource of each one within a constant, named by its path as in `light.maps.2`.
struct Splitter<'a> {
    resources: &'a mut ResourceList,
    program: &'a Program,
    variable: &'a Variable,
    buffer: Slot,
    /// How many registers of each class the earlier parts have.
    taken: [u32; 4],
    parts: usize,
}

impl Splitter<'_> {
    fn split(&mut self, ty: TypeId, data: &DataType, offset: u32, name: &str) -> Result<Declared> {
        let (types, names) = (&self.program.types, &self.program.names);
        self.parts = MEMBERS.check(self.parts + 1)?;
        Ok(match (types[ty], data) {
            _ if !types.has_objects(ty) => {
                Declared::Constant { buffer: self.buffer, ty: data.clone(), offset }
            }
            (Type::Object(object), _) => match object.kind.class() {
                Some(class) => self.resource(object, class, name)?,
                None => Declared::Nothing,
            },
            (Type::Array { length: 0, .. }, _) => {
                return Err(Error::invalid("an array within a struct or a block needs a length"));
            }
            (Type::Array { element, length }, _) => {
                let (data, stride) = match data {
                    DataType::Array(array) => (&array.element, array.stride),
                    _ => (data, 0),
                };
                let parts = (0..length).map(|at| {
                    self.split(element, data, offset + at * stride, &format!("{name}.{at}"))
                });
                Declared::Parts(parts.collect::<Result<_>>()?)
            }
            (Type::Record(id), DataType::Struct(structure)) => {
                let members = slots(&types.records[id]).zip(&structure.members);
                let parts = members.map(|((ty, fields), member)| {
                    let base = || types.record(ty).map_or("", simple_name);
                    let own = fields.first().map_or_else(base, |field| names.text(field.name));
                    self.split(ty, &member.ty, offset + member.offset, &format!("{name}.{own}"))
                });
                Declared::Parts(parts.collect::<Result<_>>()?)
            }
            _ => Declared::Nothing,
        })
    }

    fn resource(&mut self, object: Object, class: ResourceClass, name: &str) -> Result<Declared> {
        let taken = &mut self.taken[class as usize];
        let first = registers::first_register(&self.variable.annotations, class);
        let binding = match first {
            Some(first) => Binding::single(0, first.saturating_add(*taken)),
            None => Binding::unassigned(Some(0), 1),
        };
        if first.is_some() && !binding.is_assigned() {
            let error = Error::invalid(format!("'{name}' comes after the last register"));
            return Err(error.with_help("start the struct at a lower register"));
        }
        *taken += 1;
        let view = view(self.program, object)?.named(name).at(binding);
        Ok(Declared::Resource(self.resources.add(view, self.variable.span)))
    }
}

/// A resource that no body reaches matters only as a clip plane, or if it is to keep its registers.
fn wanted_globals<'a>(
    program: &'a Program,
    options: &Options,
    reach: &'a Reach,
) -> &'a [VariableId] {
    let mut functions = reach.functions.iter().map(|&id| Attributes(&program[id].attributes));
    let has_clip_planes = functions.any(|attributes| attributes.has("clipplanes"));
    match options.reserves_unused_registers || options.keeps_unused_resources || has_clip_planes {
        true => &program.globals,
        false => &reach.globals,
    }
}
