//! Random layouts, with HLSL's offsets or with gaps and strides of their own.

use dxpack::ModuleInfo;
use dxpack::info::{
    Binding, DataType, Entry, MatrixOrder, Member, Packing, Resource, ResourceKind, ScalarType,
    ShaderModel,
};
use proptest::prelude::*;

/// A shader with a constant, a texture, a structured and a raw buffer.
pub fn shaders() -> impl Strategy<Value = ModuleInfo> {
    prop::collection::vec(any::<u32>(), 0..400).prop_map(|choices| {
        let mut maker = Maker { choices: choices.into_iter(), is_native: false, is_custom: false };
        (maker.is_native, maker.is_custom) = (maker.below(2) == 1, maker.below(2) == 1);
        let constants = Packing::ConstantBuffer;
        let resources = [
            Resource::constant_buffer(0).with_type(maker.structure(constants, 3)),
            Resource::srv(ResourceKind::TextureBuffer).with_type(maker.structure(constants, 2)),
            Resource::uav(ResourceKind::StructuredBuffer).with_type(maker.element()),
            Resource::uav(ResourceKind::RawBuffer).with_type(maker.element()),
        ];
        let info = ModuleInfo::new(ShaderModel::new(6, 2), Entry::compute("main", [1, 1, 1]));
        (0..).zip(resources).fold(info, |info, (nth, resource)| {
            info.with_resource(resource.named(format!("buffer{nth}")).at(Binding::single(nth, 0)))
        })
    })
}

struct Maker {
    choices: std::vec::IntoIter<u32>,
    /// 16-bit types, or else those of minimum precision.
    is_native: bool,
    is_custom: bool,
}

impl Maker {
    fn below(&mut self, limit: u32) -> u32 {
        self.choices.next().unwrap_or(0) % limit
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len().try_into().unwrap()) as usize]
    }

    fn scalar(&mut self) -> ScalarType {
        use ScalarType::*;
        let narrow = if self.is_native { [F16, I16, U16] } else { [MinF16, MinI16, MinU16] };
        self.pick(&[[F32, U32, I32], [Bool, F32, F32], [F64, I64, U64], narrow].concat())
    }

    /// Room for `size` bytes, and perhaps a gap.
    fn spaced(&mut self, size: u32, alignment: u32) -> u32 {
        size.next_multiple_of(alignment) + self.pick(&[0, 0, 1, 2, 4]) * alignment.max(4)
    }

    /// A structured buffer's element is a whole number of words.
    fn element(&mut self) -> DataType {
        let members = self.members(Packing::Structured, 3);
        let end = members.last().map_or(0, |last| last.offset + last.ty.size());
        DataType::structure_with_offsets("Element", members, end.next_multiple_of(8)).unwrap()
    }

    fn members(&mut self, packing: Packing, depth: u32) -> Vec<Member> {
        let DataType::Struct(structure) = self.structure(packing, depth) else { unreachable!() };
        structure.members.clone()
    }

    fn structure(&mut self, packing: Packing, depth: u32) -> DataType {
        let name =
            self.pick(&["Light", "scene", "BufferInfo", "SamplerState", "N", "größe", "Self"]);
        let names = ["a", "type", "fooBar", "foo_bar", "_pad0", "3 \"d\"\n"];
        let count = 1 + self.below(5) as usize;
        let members = names.into_iter().cycle().skip(self.below(6) as usize).take(count);
        let members = Vec::from_iter(members.map(|name| (name, self.ty(packing, depth - 1))));
        if !self.is_custom {
            return DataType::structure(name, members).unwrap().packed(packing).unwrap();
        }
        let (mut end, mut placed) = (0, Vec::new());
        for (name, ty) in members {
            let offset = self.spaced(end, ty.alignment());
            end = offset + ty.size();
            placed.push(Member::new(name, ty, offset));
        }
        let size = self.spaced(end, 1);
        DataType::structure_with_offsets(name, placed, size).unwrap()
    }

    fn ty(&mut self, packing: Packing, depth: u32) -> DataType {
        let scalar = self.scalar();
        match self.below(if depth == 0 { 3 } else { 6 }) {
            0 => scalar.into(),
            1 => DataType::Vector(scalar, 1 + self.below(4)),
            2 => self.matrix(scalar, packing),
            3 => self.structure(packing, depth),
            _ => {
                let element = self.ty(packing, depth - 1);
                if !self.is_custom {
                    return DataType::array(element, 1 + self.below(3)).unwrap();
                }
                // Reflection cannot keep the stride of a single element.
                let stride = self.spaced(element.size(), element.alignment());
                DataType::array_with_stride(element, 2 + self.below(3), stride).unwrap()
            }
        }
    }

    fn matrix(&mut self, scalar: ScalarType, packing: Packing) -> DataType {
        let (rows, columns) = (1 + self.below(4), 1 + self.below(4));
        let (order, vectors, length) = self.pick(&[
            (MatrixOrder::RowMajor, rows, columns),
            (MatrixOrder::ColumnMajor, columns, rows),
        ]);
        if !self.is_custom || vectors == 1 {
            return DataType::matrix(scalar, rows, columns, order).packed(packing).unwrap();
        }
        let stride = self.spaced(length * scalar.size(), scalar.size());
        DataType::matrix_with_stride(scalar, rows, columns, order, stride)
    }
}
