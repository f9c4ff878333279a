//! A module's types, constants and global variables, under given specialization constants.
//!
//! A declaration that Direct3D cannot express is an error only where it is used.

use spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};

use super::constants::Constant;
use super::instruction::{Id, Instruction, not_a};
use super::module::Module;
use crate::frontend::Options;
use crate::frontend::vulkan::shader::Image;
use crate::frontend::vulkan::unsupported;
use crate::info::{DataType, MatrixOrder, Member, ScalarType};
use crate::support::FastMap;
use crate::{Result, Span};

#[derive(Clone)]
pub(super) enum Type {
    Void,
    /// A scalar, a vector or a matrix.
    Numeric(DataType),
    /// A length of 0 is that of a runtime-sized array. An array of resources is no data.
    Array {
        element: Id,
        length: u32,
        data: Result<DataType>,
    },
    Struct {
        members: usize,
        data: Result<DataType>,
    },
    Pointer(Id),
    /// With or without a sampler.
    Image {
        image: Image,
        is_depth: bool,
    },
    Sampler,
    AccelerationStructure,
    RayQuery,
}

pub(super) struct Variable {
    pub(super) id: Id,
    pub(super) class: StorageClass,
    /// The type of the pointer to it.
    pub(super) pointer: Id,
    pub(super) initializer: Option<Id>,
    pub(super) span: Span,
}

pub(super) struct Declarations<'m> {
    pub(super) module: &'m Module,
    pub(super) options: &'m Options,
    types: FastMap<Id, Result<Type>>,
    pub(super) constants: FastMap<Id, Result<Constant>>,
    /// How many scalars the constants have together.
    pub(super) constant_scalars: std::cell::Cell<usize>,
    pub(super) variables: Vec<Variable>,
    pub(super) has_16_bit_types: bool,
}

impl<'m> Declarations<'m> {
    pub(super) fn of(module: &'m Module, options: &'m Options) -> Result<Self> {
        let mut all = Self {
            module,
            options,
            types: FastMap::default(),
            constants: FastMap::default(),
            constant_scalars: 0.into(),
            variables: Vec::new(),
            has_16_bit_types: false,
        };
        for instruction in module.declarations() {
            all.add(instruction)?;
        }
        Ok(all)
    }

    fn add(&mut self, instruction: Instruction<'_>) -> Result<()> {
        match instruction.op {
            Op::Variable | Op::UntypedVariableKHR => {
                let [pointer, id] = instruction.array()?;
                let class = instruction.named(2, StorageClass::from_u32)?;
                let (initializer, span) = (instruction.words.get(3).copied(), instruction.span);
                self.variables.push(Variable { id, class, pointer, initializer, span });
            }
            op if op.is_type() || op == Op::TypeForwardPointer => {
                let ty = self.declared_type(instruction).map_err(|error| instruction.blame(error));
                self.has_16_bit_types |=
                    matches!(ty, Ok(Type::Numeric(DataType::Scalar(scalar))) if scalar.size() == 2);
                self.types.insert(instruction.word(0)?, ty);
            }
            _ => {
                let constant =
                    self.declared_constant(instruction).map_err(|error| instruction.blame(error));
                self.constants.insert(instruction.word(1)?, constant);
            }
        }
        Ok(())
    }

    pub(super) fn ty(&self, id: Id) -> Result<&Type> {
        self.types.get(&id).ok_or_else(|| not_a("a type", id))?.as_ref().map_err(Clone::clone)
    }

    pub(super) fn declares_type(&self, id: Id) -> bool {
        self.types.contains_key(&id)
    }

    pub(super) fn data(&self, id: Id) -> Result<&DataType> {
        match self.ty(id)? {
            Type::Numeric(ty) => Ok(ty),
            Type::Array { data, .. } | Type::Struct { data, .. } => {
                data.as_ref().map_err(Clone::clone)
            }
            _ => Err(unsupported("a resource or a pointer that is stored or chosen at run time")),
        }
    }

    /// The type of the components of a scalar, a vector or a matrix.
    pub(super) fn scalar(&self, id: Id) -> Result<ScalarType> {
        self.data(id)?.scalar().ok_or_else(|| not_a("a numeric type", id))
    }

    pub(super) fn pointee(&self, pointer: Id) -> Result<Id> {
        match self.ty(pointer)? {
            Type::Pointer(pointee) => Ok(*pointee),
            _ => Err(not_a("a pointer type", pointer)),
        }
    }

    fn declared_type(&self, instruction: Instruction<'_>) -> Result<Type> {
        use ScalarType::*;
        let numeric = |ty: DataType| ty.check().map(|()| Type::Numeric(ty));
        let (id, word) = (instruction.word(0)?, |index| instruction.word(index));
        Ok(match (instruction.op, instruction.rest(1)) {
            (Op::TypeVoid | Op::TypeFunction, _) => Type::Void,
            (Op::TypeBool, _) => Type::Numeric(Bool.into()),
            (Op::TypeInt, &[width, sign]) => numeric(DataType::Scalar(match (width, sign != 0) {
                (16, true) => I16,
                (16, false) => U16,
                (32, true) => I32,
                (32, false) => U32,
                (64, true) => I64,
                (64, false) => U64,
                _ => return Err(unsupported(format_args!("an integer of {width} bits"))),
            }))?,
            (Op::TypeFloat, [16]) => Type::Numeric(F16.into()),
            (Op::TypeFloat, [32]) => Type::Numeric(F32.into()),
            (Op::TypeFloat, [64]) => Type::Numeric(F64.into()),
            (Op::TypeFloat, _) => {
                return Err(unsupported("a float that is not IEEE 754's of 16, 32 or 64 bits"));
            }
            (Op::TypeVector, &[component, length @ 2..=4]) => {
                numeric(DataType::Vector(self.scalar(component)?, length))?
            }
            (Op::TypeMatrix, &[column, columns @ 2..=4]) => {
                let rows = self.data(column)?.scalar_count();
                numeric(DataType::matrix(
                    self.scalar(column)?,
                    columns,
                    rows,
                    MatrixOrder::RowMajor,
                ))?
            }
            (Op::TypeArray, &[element, length]) => match self.integer(length)? {
                0 => return Err(instruction.malformed("an array has the length 0")),
                length => self.array(id, element, length),
            },
            (Op::TypeRuntimeArray, &[element]) => self.array(id, element, 0),
            (Op::TypeStruct, members) => {
                Type::Struct { members: members.len(), data: self.structure(id, members) }
            }
            (Op::TypePointer | Op::TypeForwardPointer, _)
                if instruction.named(1, StorageClass::from_u32)?
                    == StorageClass::PhysicalStorageBuffer =>
            {
                return Err(unsupported("a buffer device address"));
            }
            (Op::TypePointer, _) => Type::Pointer(word(2)?),
            (Op::TypeImage, &[texel, _, depth, is_array, is_multisampled, sampled, ..]) => {
                let dim = instruction.named(2, Dim::from_u32)?;
                let image = Image {
                    dim,
                    is_array: is_array != 0,
                    is_multisampled: is_multisampled != 0,
                    is_storage: sampled == 2 && dim != Dim::DimSubpassData,
                    scalar: self.scalar(texel)?,
                    format: instruction.named(7, ImageFormat::from_u32)?,
                };
                Type::Image { image, is_depth: depth == 1 }
            }
            (Op::TypeSampledImage, &[image]) => self.ty(image)?.clone(),
            (Op::TypeSampler, _) => Type::Sampler,
            (Op::TypeAccelerationStructureKHR, _) => Type::AccelerationStructure,
            (Op::TypeRayQueryKHR, _) => Type::RayQuery,
            (Op::TypeUntypedPointerKHR, _) => {
                return Err(unsupported("an untyped pointer, as descriptor heaps use,"));
            }
            (op, _) => return Err(unsupported(format_args!("the type Op{op:?}"))),
        })
    }

    fn array(&self, id: Id, element: Id, length: u32) -> Type {
        let data = self.data(element).and_then(|element| {
            match self.module.decoration(id, None, Decoration::ArrayStride) {
                Some(stride) => DataType::array_with_stride(element, length, stride),
                None => DataType::array(element, length),
            }
        });
        Type::Array { element, length, data }
    }

    fn structure(&self, id: Id, members: &[Id]) -> Result<DataType> {
        let module = self.module;
        let name = module.name(id).unwrap_or("Struct");
        let (mut placed, mut has_layout) = (Vec::with_capacity(members.len()), true);
        for (index, &member) in (0..).zip(members) {
            let decoration = |which| module.decoration(id, Some(index), which);
            let mut ty = self.data(member)?.clone();
            if let Some(stride) = decoration(Decoration::MatrixStride) {
                ty = with_matrix_layout(&ty, stride, decoration(Decoration::RowMajor).is_some())?;
            }
            has_layout &= decoration(Decoration::Offset).is_some();
            let name = module
                .member_name(id, index)
                .map_or_else(|| format!("member{index}"), String::from);
            placed.push(Member::new(name, ty, decoration(Decoration::Offset).unwrap_or(0)));
        }
        // Such structs could double at each level without taking any room.
        let is_hollow = |member: &Member| {
            member.ty.scalar_count() == 0 && matches!(member.ty, DataType::Struct(_))
        };
        if placed.len() > 1 && placed.iter().all(is_hollow) {
            return Err(unsupported("a struct of nothing but empty structs"));
        }
        match has_layout {
            true => crate::frontend::vulkan::placed_struct(name, placed),
            false => {
                DataType::structure(name, placed.into_iter().map(|member| (member.name, member.ty)))
            }
        }
    }
}

/// A member's decorations apply to the matrices within its arrays, whose depth is bounded.
fn with_matrix_layout(ty: &DataType, stride: u32, is_row_major: bool) -> Result<DataType> {
    match ty {
        DataType::Array(array) => {
            let element = with_matrix_layout(&array.element, stride, is_row_major)?;
            DataType::array_with_stride(element, array.length, array.stride)
        }
        DataType::Matrix(matrix) => {
            let order = if is_row_major { MatrixOrder::ColumnMajor } else { MatrixOrder::RowMajor };
            Ok(DataType::matrix_with_stride(
                matrix.scalar,
                matrix.rows,
                matrix.columns,
                order,
                stride,
            ))
        }
        _ => Ok(ty.clone()),
    }
}
