//! The layout of each constant, texture, structured and raw buffer of a module.

use std::sync::Arc;

use super::reads::Reads;
use super::types::{Described, Types, Unwrapped, round_to_row};
use crate::dxil::analysis::Analysis;
use crate::dxil::reflect::buffer::{Buffer, BufferKind, Type, Variable};
use crate::dxil::reflect::data_type::spelling;
use crate::info::{
    Behavior, Packing, Resource, ResourceClass, ResourceKind, ShaderFlags, ValidatorVersion,
};
use crate::ir::{Module, TypeId};
use crate::support::limits::Budget;
use crate::{Error, ModuleInfo, Result};

pub(super) struct Buffers {
    /// One for each of the module's resources.
    by_resource: Vec<Option<Arc<Buffer>>>,
    /// Direct3D's order, as indices of resources.
    order: Vec<usize>,
}

impl Buffers {
    pub(super) fn read(module: &Module, analysis: &Analysis, budget: &Budget) -> Result<Self> {
        let info = &analysis.info;
        let is_native = info.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION);
        let mut types = Types::new(module, is_native, budget)?;
        let has_code = module.functions.iter().any(|(_, function)| function.is_definition);
        let reads = (has_code && !module.is_outline && !states_usage(info))
            .then(|| Reads::gather(module, analysis));

        let mut by_resource = Vec::with_capacity(info.resources.len());
        for (at, (resource, symbol)) in info.resources.iter().zip(&analysis.symbols).enumerate() {
            let ty = symbol.and_then(|symbol| module.pointee(module.type_of(symbol)?));
            let mut buffer =
                describe(&mut types, resource, ty).map_err(|error| error.within(resource))?;
            if let (Some(buffer), Some(reads)) = (&mut buffer, &reads) {
                mark_used(buffer, info, |offset, size| reads.touch(at, offset, size));
            }
            by_resource.push(buffer.map(Arc::new));
        }
        let classes = [ResourceClass::ConstantBuffer, ResourceClass::Uav, ResourceClass::Srv];
        let order = classes.into_iter().flat_map(|class| info.resources_of(class));
        Ok(Self { by_resource, order: order.map(|(at, _)| at).collect() })
    }

    pub(super) fn of(&self, resource: usize) -> Option<&Arc<Buffer>> {
        self.by_resource.get(resource)?.as_ref()
    }

    pub(super) fn in_order(&self) -> impl Iterator<Item = &Arc<Buffer>> {
        self.order.iter().filter_map(|&resource| self.of(resource))
    }
}

/// Whether annotations say which variables are used. DXC leaves that out of a program for a shader
/// model whose first validator did not know it. STAT has no validator.
pub(crate) fn states_usage(info: &ModuleInfo) -> bool {
    info.validator() == ValidatorVersion::UNVALIDATED
        || ValidatorVersion::needed_by(info.shader_model).has(Behavior::UsageMasks)
}

/// `is_read` takes an offset and a size.
fn mark_used(buffer: &mut Buffer, info: &ModuleInfo, is_read: impl Fn(u32, u32) -> bool) {
    let is_new = info.validator().has(Behavior::UsageMasks);
    for variable in &mut buffer.variables {
        let is_read = is_read(variable.offset, variable.size);
        variable.used = match buffer.kind {
            BufferKind::Constant | BufferKind::Texture if is_new => variable.used || is_read,
            BufferKind::Constant => is_read,
            _ => true,
        };
    }
}

/// `ty` is that of the resource's variable: a struct, or arrays of one.
fn describe(
    types: &mut Types<'_>,
    resource: &Resource,
    ty: Option<TypeId>,
) -> Result<Option<Buffer>> {
    let kind = match resource.kind {
        _ if resource.class == ResourceClass::ConstantBuffer => BufferKind::Constant,
        ResourceKind::TextureBuffer => BufferKind::Texture,
        ResourceKind::StructuredBuffer => BufferKind::Structured,
        ResourceKind::RawBuffer => BufferKind::Raw,
        _ => return Ok(None),
    };
    let ty = ty.ok_or_else(|| Error::malformed("its symbol is not a pointer"))?;
    let variable = types.unwrap_arrays(ty, |_| false)?;
    let mut name = resource.name.clone();
    let (size, variables) = match kind {
        BufferKind::Raw => match contents(types, variable.element)? {
            Some(contents) => (contents.size, vec![contents]),
            None => return Ok(None),
        },
        BufferKind::Structured => {
            name += &"[0]".repeat(variable.dimensions.len());
            let element = element(types, resource, variable.element)?;
            (element.size, vec![element])
        }
        BufferKind::Texture => {
            let variables = constants(types, resource, &variable)?;
            let ends = variables.iter().map(|variable| variable.offset.wrapping_add(variable.size));
            (round_to_row(ends.max().unwrap_or(0)), variables)
        }
        _ => (round_to_row(resource.size_bytes), constants(types, resource, &variable)?),
    };
    Ok(Some(Buffer { name, kind, size, user_packed: false, variables }))
}

/// The fields of a constant or texture buffer's struct are its variables.
fn constants(
    types: &mut Types<'_>,
    resource: &Resource,
    symbol: &Unwrapped,
) -> Result<Vec<Variable>> {
    let Some(annotation) = types.annotation(symbol.element)? else { return Ok(Vec::new()) };
    let is_array = resource.class == ResourceClass::ConstantBuffer
        && (resource.binding.count > 1 || !symbol.dimensions.is_empty());
    let mut variables = Vec::with_capacity(annotation.fields.len());
    for (&ty, field) in types.fields(symbol.element).iter().zip(&annotation.fields) {
        let Described { mut ty, size } = types
            .describe(ty, field, Packing::ConstantBuffer, 0)
            .map_err(|error| error.within(format!("variable {:?}", field.name)))?;
        // FXC reports one element in an array of constant buffers, and DXC follows it.
        if is_array {
            ty.elements = ty.elements.max(1);
        }
        // A buffer that nothing reads is not declared at all.
        let used = field.is_used || annotation.fields.len() == 1;
        variables.push(Variable { used, ..Variable::new(field.name, field.offset, size, ty) });
    }
    Ok(variables)
}

/// The first field of a structured buffer's struct is its element.
fn element(types: &mut Types<'_>, resource: &Resource, wrapper: TypeId) -> Result<Variable> {
    let annotation = types.annotation(wrapper)?;
    let field = annotation.as_ref().and_then(|annotation| annotation.fields.first());
    let ty = match types.fields(wrapper).first().zip(field) {
        Some((&ty, field)) => types.describe(ty, field, Packing::Structured, 0)?.ty,
        None => Type::default(),
    };
    Ok(Variable::new(spelling::ELEMENT, 0, resource.size_bytes, ty))
}

/// Only dxpack says what a raw buffer holds.
fn contents(types: &mut Types<'_>, wrapper: TypeId) -> Result<Option<Variable>> {
    let annotation = types.annotation(wrapper)?;
    let field = annotation.as_ref().and_then(|annotation| annotation.fields.first());
    match types.fields(wrapper).first().zip(field) {
        Some((&ty, field)) if field.name == spelling::CONTENTS => {
            let described = types.describe(ty, field, Packing::Structured, 0)?.ty;
            Ok(Some(Variable::new(spelling::CONTENTS, 0, types.alloc_size(ty)?, described)))
        }
        _ => Ok(None),
    }
}
