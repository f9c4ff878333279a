//! The resource that stands for each type of texture.

use naga::{ImageClass, ImageDimension, ScalarKind, StorageAccess, StorageFormat};

use crate::Result;
use crate::frontend::vulkan::unsupported;
use crate::frontend::wgsl::target::Convention;
use crate::info::{ComponentType, Resource, ResourceKind};

pub(super) fn texture_kind(
    dimension: ImageDimension,
    is_array: bool,
    class: ImageClass,
) -> Result<ResourceKind> {
    Ok(match (dimension, is_array, class.is_multisampled()) {
        (ImageDimension::D1, false, false) => ResourceKind::Texture1D,
        (ImageDimension::D1, true, false) => ResourceKind::Texture1DArray,
        (ImageDimension::D2, false, false) => ResourceKind::Texture2D,
        (ImageDimension::D2, true, false) => ResourceKind::Texture2DArray,
        (ImageDimension::D2, false, true) => ResourceKind::Texture2DMS,
        (ImageDimension::D2, true, true) => ResourceKind::Texture2DMSArray,
        (ImageDimension::D3, false, false) => ResourceKind::Texture3D,
        (ImageDimension::Cube, ..) if matches!(class, ImageClass::Storage { .. }) => {
            return Err(unsupported("a storage texture that is a cube"));
        }
        (ImageDimension::Cube, false, false) => ResourceKind::TextureCube,
        (ImageDimension::Cube, true, false) => ResourceKind::TextureCubeArray,
        _ => return Err(unsupported("a texture of this shape")),
    })
}

pub(super) fn texture(kind: ResourceKind, class: ImageClass, convention: Convention) -> Resource {
    let component = |kind| match kind {
        ScalarKind::Sint => ComponentType::I32,
        ScalarKind::Uint => ComponentType::U32,
        _ => ComponentType::F32,
    };
    match class {
        ImageClass::Sampled { kind: of, .. } => Resource::srv(kind).with_element(component(of), 4),
        ImageClass::Depth { .. } => Resource::srv(kind).with_element(ComponentType::F32, 1),
        ImageClass::External => Resource::srv(kind),
        ImageClass::Storage { format, access } => {
            use StorageFormat as Format;
            let component = match format {
                Format::R64Uint => ComponentType::U64,
                Format::R8Unorm
                | Format::Rg8Unorm
                | Format::Rgba8Unorm
                | Format::Bgra8Unorm
                | Format::Rgb10a2Unorm
                | Format::R16Unorm
                | Format::Rg16Unorm
                | Format::Rgba16Unorm => ComponentType::UNormF32,
                Format::R8Snorm
                | Format::Rg8Snorm
                | Format::Rgba8Snorm
                | Format::R16Snorm
                | Format::Rg16Snorm
                | Format::Rgba16Snorm => ComponentType::SNormF32,
                _ => component(naga::Scalar::from(format).kind),
            };
            let is_read_only =
                access == StorageAccess::LOAD && convention == Convention::Standalone;
            let view = if is_read_only { Resource::srv(kind) } else { Resource::uav(kind) };
            view.with_element(component, if has_one_channel(format) { 1 } else { 4 })
        }
    }
}

/// Such a texture is declared with one component: loading more from a UAV is an optional feature.
pub(super) fn has_one_channel(format: StorageFormat) -> bool {
    use StorageFormat as Format;
    matches!(
        format,
        Format::R8Unorm
            | Format::R8Snorm
            | Format::R8Uint
            | Format::R8Sint
            | Format::R16Unorm
            | Format::R16Snorm
            | Format::R16Uint
            | Format::R16Sint
            | Format::R16Float
            | Format::R32Uint
            | Format::R32Sint
            | Format::R32Float
            | Format::R64Uint
    )
}
