//! Where handles come from, and what each one views.
//!
//! A handle must be the very result of `createHandle`, of `annotateHandle`, or of
//! `createHandleForLib` on a resource's variable. Only then is its resource known.

use std::fmt;

use super::call::{Call, is_undef};
use super::scope::Scope;
use crate::info::{
    ComponentType, Resource, ResourceClass, ResourceFlags, ResourceKind, ResourceProperties,
    SamplerKind,
};
use crate::ir::ops::{DxOp, Operand, Slot};
use crate::ir::{CastOp, ConstantKind, DxCall, FastMap, Op, Type, Value};
use crate::support::code::Coded;
use crate::support::wire::index;
use crate::validate::{Place, Rule};

/// The properties of a resource, as `annotateHandle` gives them. The default is no resource.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct View {
    pub(super) class: Option<ResourceClass>,
    pub(super) kind: Option<ResourceKind>,
    pub(super) component_type: Option<ComponentType>,
    pub(super) flags: ResourceFlags,
    pub(super) is_comparison_sampler: bool,
    /// Of a constant buffer, or of a structured buffer's element.
    pub(super) size_bytes: u32,
}

impl View {
    /// The kind decides the class, so a `tbuffer` counts as an SRV.
    fn class_of(kind: Option<ResourceKind>, is_uav: bool) -> ResourceClass {
        match kind {
            Some(ResourceKind::ConstantBuffer) => ResourceClass::ConstantBuffer,
            Some(ResourceKind::Sampler) => ResourceClass::Sampler,
            _ if is_uav => ResourceClass::Uav,
            _ => ResourceClass::Srv,
        }
    }

    fn of_resource(resource: &Resource) -> Self {
        let Resource { class, kind, flags, size_bytes, .. } = *resource;
        Self {
            class: Some(Self::class_of(Some(kind), class == ResourceClass::Uav)),
            kind: Some(kind),
            component_type: resource.component_type.filter(|_| kind.is_typed()),
            flags,
            is_comparison_sampler: resource.sampler_kind == SamplerKind::Comparison,
            size_bytes,
        }
    }

    fn of_properties(properties: ResourceProperties) -> Option<Self> {
        let kind = properties.kind();
        let is_structured = kind == Some(ResourceKind::StructuredBuffer);
        properties.has_kind().then(|| Self {
            class: Some(Self::class_of(kind, properties.is_uav())),
            kind,
            component_type: properties.component_type().filter(|_| !is_structured),
            flags: properties.flags(),
            is_comparison_sampler: properties.is_comparison(),
            size_bytes: properties.size_bytes(),
        })
    }

    pub(super) fn is(self, class: ResourceClass) -> bool {
        self.class == Some(class)
    }
}

/// Such as "a Texture2D SRV".
impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.class, self.kind) {
            (None, _) => f.write_str("no known resource"),
            (Some(ResourceClass::Sampler), _) if self.is_comparison_sampler => {
                f.write_str("a comparison sampler")
            }
            (Some(ResourceClass::Sampler), _) => f.write_str("a sampler without comparison"),
            (Some(ResourceClass::ConstantBuffer), _) => f.write_str("a constant buffer"),
            (Some(class), Some(ResourceKind::AccelerationStructure)) => {
                write!(f, "an acceleration structure {class}")
            }
            (Some(class), Some(kind)) => write!(f, "a {kind} {class}"),
            (Some(class), None) => write!(f, "an unknown kind of {class}"),
        }
    }
}

pub(super) struct Handles<'a> {
    scope: &'a Scope<'a>,
    /// For each class, the place in `info.resources` of each range ID.
    ranges: [Vec<usize>; 4],
    /// In a library, the place of the resource that each pointer, load and handle derives from.
    derived: FastMap<Value, usize>,
}

impl<'a> Handles<'a> {
    pub(super) fn new(scope: &'a Scope<'a>) -> Self {
        let mut handles = Self { scope, ranges: Default::default(), derived: FastMap::default() };
        for (place, resource) in scope.info.resources.iter().enumerate() {
            match scope.info.is_library() {
                true => handles.follow_variable(place),
                false => handles.ranges[index(resource.class.to_code())].push(place),
            }
        }
        handles
    }

    /// A library's resource is a variable, which code can only index, load and pass to a call.
    fn follow_variable(&mut self, place: usize) {
        let (scope, module) = (self.scope, self.scope.module);
        let resource = &scope.info.resources[place];
        let mut pending = Vec::from_iter(scope.resource_variable(place));
        while let Some(value) = pending.pop() {
            if let Some(&other) = self.derived.get(&value) {
                if View::of_resource(&scope.info.resources[other]) != View::of_resource(resource) {
                    let (first, second) = (&scope.info.resources[other].name, &resource.name);
                    scope.fault(
                        Rule::InstrResourceMapToSingleEntry,
                        place_of(value),
                        format_args!("the resources {first:?} and {second:?} share one variable"),
                    );
                }
                continue;
            }
            self.derived.insert(value, place);
            for user in scope.users().all(value) {
                match module.operation(user).map(|(op, _)| op) {
                    Some(Op::GetElementPtr { .. } | Op::Load(_)) => pending.push(user),
                    Some(Op::Call { .. }) => {
                        self.derived.insert(user, place);
                    }
                    Some(Op::Cast(CastOp::Bitcast)) if scope.users().all(user).next().is_none() => {
                    }
                    _ => {
                        let name = &resource.name;
                        scope.fault(
                            Rule::InstrResourceUser,
                            place_of(user),
                            format_args!("the resource {name:?} is used as if it were data"),
                        );
                    }
                }
            }
        }
    }

    /// What one of a call's operands views.
    pub(super) fn view(&self, call: &Call<'_>, operand: Operand) -> View {
        call.dx.operand(operand).and_then(|handle| self.view_of(handle)).unwrap_or_default()
    }

    fn view_of(&self, handle: Value) -> Option<View> {
        let creation = self.scope.module.dx_call_of(handle)?;
        let place = match creation.op {
            DxOp::AnnotateHandle => return self.annotated(creation),
            DxOp::CreateHandle => self.range_of(creation).ok()?,
            DxOp::CreateHandleForLib => *self.derived.get(&handle)?,
            _ => return None,
        };
        Some(View::of_resource(&self.scope.info.resources[place]))
    }

    fn annotated(&self, annotation: DxCall<'_>) -> Option<View> {
        let properties = annotation.operand(Operand::Properties)?;
        View::of_properties(self.scope.module.resource_properties(properties)?)
    }

    /// The place of the resource that a `createHandle` names, or what is wrong with the call.
    fn range_of(&self, creation: DxCall<'_>) -> Result<usize, &'static str> {
        let (module, analysis) = (self.scope.module, self.scope.analysis);
        let class = creation
            .integer(Operand::ResourceClass)
            .and_then(|class| self.ranges.get(index(class)));
        let ranges = class.ok_or("the resource class is not a constant from 0 to 3")?;
        let place = creation.integer(Operand::RangeId).and_then(|id| ranges.get(index(id)));
        let place =
            *place.ok_or("the range ID is not a constant that names a resource of its class")?;
        let Some(register) = creation.integer(Operand::Index) else {
            let symbol = analysis.symbols.get(place).copied().flatten();
            let ty = symbol.and_then(|symbol| module.pointee(module.type_of(symbol)?));
            let is_array = ty.is_some_and(|ty| matches!(module[ty], Type::Array { .. }));
            return is_array
                .then_some(place)
                .ok_or("the index varies, and the resource is no array");
        };
        let binding = analysis.info.resources[place].binding;
        let is_bound = (u64::from(binding.register)..=binding.last().into()).contains(&register);
        is_bound.then_some(place).ok_or(OUTSIDE_BINDING)
    }

    fn check_binding(&self, creation: DxCall<'_>) -> Result<(), &'static str> {
        let field = |position| {
            let binding = creation.operand(Operand::Binding);
            let field =
                binding.and_then(|binding| self.scope.module.integer_member(binding, position));
            field.ok_or("the binding is not a constant")
        };
        let (first, last, _space, class) = (field(0)?, field(1)?, field(2)?, field(3)?);
        self.ranges.get(index(class)).ok_or("the binding's resource class is not from 0 to 3")?;
        match creation.integer(Operand::Index) {
            Some(register) if !(first..=last).contains(&register) => Err(OUTSIDE_BINDING),
            _ => Ok(()),
        }
    }

    /// Checks the constants of a call that makes a handle.
    pub(super) fn check_creation(&self, call: &Call<'_>) {
        let outcome = match call.dx.op {
            DxOp::CreateHandle if !self.scope.info.is_library() => self.range_of(call.dx).map(drop),
            DxOp::CreateHandleFromBinding => self.check_binding(call.dx),
            DxOp::AnnotateHandle => self
                .annotated(call.dx)
                .map(drop)
                .ok_or("the properties are not a constant with a kind"),
            _ => return,
        };
        if let Err(message) = outcome {
            call.fault(Rule::InstrOpConstRange, message);
        }
    }

    /// Checks each handle that a call takes.
    pub(super) fn check_arguments(&self, call: &Call<'_>) {
        use DxOp::{AnnotateHandle, AnnotateNodeHandle, AnnotateNodeRecordHandle};
        if matches!(call.dx.op, AnnotateHandle | AnnotateNodeHandle | AnnotateNodeRecordHandle) {
            return;
        }
        let module = self.scope.module;
        let definition = call.dx.op.definition();
        let arguments = definition.parameters.iter().zip(call.dx.arguments);
        for (position, (parameter, &handle)) in arguments.enumerate() {
            if !matches!(parameter.ty, Slot::Handle | Slot::NodeHandle | Slot::NodeRecordHandle) {
                continue;
            }
            let name = || definition.parameter_name(position);
            if is_undef(module, handle) || module.constant(handle) == Some(ConstantKind::Null) {
                call.fault(
                    Rule::InstrNoReadingUninitialized,
                    format_args!("the handle {} is undef or zero", name()),
                );
            } else if parameter.ty == Slot::Handle {
                match self.view_of(handle) {
                    None => call.fault(
                        Rule::InstrHandleNotFromCreateHandle,
                        format_args!(
                            "the handle {} is not the result of a call that names its resource",
                            name()
                        ),
                    ),
                    Some(view) => call.fault_if(
                        view.flags.contains(ResourceFlags::REORDER_COHERENT)
                            && !self.scope.has_model(9),
                        Rule::InstrReorderCoherentRequiresSM69,
                        "a reorder-coherent resource needs shader model 6.9",
                    ),
                }
            }
        }
    }
}

const OUTSIDE_BINDING: &str = "the index is not one of the resource's registers";

fn place_of(value: Value) -> Place {
    match value {
        Value::Instruction(id) => id.into(),
        Value::Global(id) => id.into(),
        _ => Place::Module,
    }
}
