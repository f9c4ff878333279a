//! The symbol of each buffer in a reflection module: an undefined pointer to an annotated struct.

use super::structs::Structs;
use crate::dxil::reflect::spelling;
use crate::info::{
    DataType, Member, Packing, Resource, ResourceKind, ScalarType, ShaderFlags, StructType,
};
use crate::ir::{FastSet, Type, Value};
use crate::{Error, ModuleInfo, Result};

/// `None` for a resource that has no layout to report. `is_used` takes an offset and a size.
pub(super) fn symbol(
    structs: &mut Structs<'_>,
    resource: &Resource,
    is_used: &dyn Fn(u32, u32) -> bool,
) -> Result<Option<Value>> {
    let is_array = resource.binding.count != 1 || resource.array_dimensions > 0;
    let mut pointee = match (resource.kind, &resource.data_type) {
        (ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer, Some(contents)) => {
            // Direct3D expects an array of buffers to have one variable, as `ConstantBuffer<T>` has.
            let whole = [Member::new(&resource.name, contents, 0)];
            let variables = match contents {
                DataType::Struct(structure) if !is_array && !resource.is_one_variable => {
                    structure.members.as_slice()
                }
                _ => &whole,
            };
            structs.buffer(variables, resource.size_bytes, Packing::ConstantBuffer, is_used)?
        }
        (ResourceKind::StructuredBuffer, Some(element)) => {
            let variable = [Member::new(spelling::ELEMENT, element, 0)];
            structs.buffer(&variable, resource.size_bytes, Packing::Structured, is_used)?
        }
        // Direct3D takes the stride from the type's size.
        (ResourceKind::StructuredBuffer, None) => structs.opaque_buffer(resource.size_bytes)?,
        (ResourceKind::RawBuffer, Some(contents)) => {
            let variable = [Member::new(spelling::CONTENTS, contents, 0)];
            // With room for the padding after its last element, an array need not be spelled out.
            let size = match contents {
                crate::info::DataType::Array(array) => array.stride.saturating_mul(array.length),
                _ => contents.size(),
            };
            structs.buffer(&variable, size, Packing::Structured, is_used)?
        }
        _ => return Ok(None),
    };
    let module = structs.module();
    // Direct3D cannot reflect an array of texture buffers but as one.
    if is_array && resource.kind != ResourceKind::TextureBuffer {
        let length = if resource.binding.is_unbounded() { 0 } else { resource.binding.count };
        pointee = module.intern_type(Type::Array { element: pointee, length: length.into() });
        // Direct3D only counts the dimensions.
        for _ in 1..resource.array_dimensions {
            pointee = module.intern_type(Type::Array { element: pointee, length: 1 });
        }
    }
    let pointer = module.intern_type(Type::Pointer { pointee, address_space: 0 });
    Ok(Some(module.undef(pointer)))
}

/// One flag decides whether all 16-bit types take two bytes or four. The code does not set it for
/// a member that it never reads.
pub(super) fn needs_native_16_bits(info: &ModuleInfo) -> Result<bool> {
    let mut found = Precisions::default();
    for resource in &info.resources {
        found.native |=
            resource.kind == ResourceKind::StructuredBuffer && resource.size_bytes % 4 != 0;
        resource.data_type.iter().for_each(|ty| found.add(ty));
    }
    let is_native = info.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION);
    if info.flags.contains(ShaderFlags::LOW_PRECISION) {
        found.native |= is_native;
        found.minimum |= !is_native;
    }
    if found.native && found.minimum {
        return Err(Error::invalid("the shader has both 16-bit and minimum-precision types")
            .with_help("use one kind throughout its code and its buffers"));
    }
    Ok(found.native || (is_native && !found.minimum))
}

#[derive(Default)]
struct Precisions {
    native: bool,
    minimum: bool,
    seen: FastSet<*const StructType>,
}

impl Precisions {
    fn add(&mut self, ty: &DataType) {
        use ScalarType::{MinF16, MinI16, MinU16};
        match ty {
            DataType::Array(array) => self.add(&array.element),
            DataType::Struct(structure) => {
                if self.seen.insert(std::sync::Arc::as_ptr(structure)) {
                    structure.members.iter().for_each(|member| self.add(&member.ty));
                }
            }
            _ => {
                self.native |= ty.alignment() == 2;
                self.minimum |= matches!(ty.scalar(), Some(MinF16 | MinI16 | MinU16));
            }
        }
    }
}
