//! A buffer, its variables and their types, in Direct3D's terms.

use serde::Serialize;

use super::limits::{RECORD_COST, type_cost};
use crate::Code;
use crate::support::json::is_default;

coded_enum! {
    /// What a buffer is (`D3D_CBUFFER_TYPE`).
    pub enum BufferKind {
        Constant = 0 as "cbuffer",
        Texture = 1 as "tbuffer",
        /// The interfaces of a shader of model 5.
        InterfacePointers = 2 as "interfaces",
        /// Its one variable is `$Element`.
        Structured = 3 as "structured",
        /// Its one variable is `$Contents`. Direct3D has no such kind.
        Raw = 256 as "raw",
    }
}

/// A buffer with its layout (`D3D12_SHADER_BUFFER_DESC`). Its `Display` form is a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Buffer {
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: BufferKind,
    /// Its bytes, rounded up to 16, or those of a structured buffer's element.
    pub size: u32,
    /// Whether FXC saw `packoffset` in it.
    #[serde(skip_serializing_if = "is_default")]
    pub user_packed: bool,
    /// Its variables, as they were declared. There are none if the layout was stripped.
    pub variables: Vec<Variable>,
}

impl Buffer {
    /// The variable of this name.
    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.iter().find(|variable| variable.name == name)
    }

    /// About how many bytes of JSON it makes.
    pub(super) fn printed_size(&self) -> usize {
        let variables = self
            .variables
            .iter()
            .map(|variable| type_cost(0) + variable.name.len() + variable.ty.printed_size(0));
        RECORD_COST + self.name.len() + variables.sum::<usize>()
    }
}

/// A variable of a buffer (`D3D12_SHADER_VARIABLE_DESC`).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its first byte within the buffer.
    pub offset: u32,
    /// Its bytes, with no padding after the last element of an array.
    pub size: u32,
    /// Whether the code may read it.
    pub used: bool,
    /// Whether FXC saw `packoffset` on it.
    #[serde(skip_serializing_if = "is_default")]
    pub user_packed: bool,
    /// The bytes of its initializer, which only FXC keeps.
    #[serde(skip_serializing_if = "Vec::is_empty", with = "hex")]
    pub default_value: Vec<u8>,
    /// The registers of the textures in a class instance.
    #[serde(skip_serializing_if = "is_default")]
    pub textures: Option<Slots>,
    /// The registers of the samplers in a class instance.
    #[serde(skip_serializing_if = "is_default")]
    pub samplers: Option<Slots>,
    /// Its type.
    #[serde(rename = "type")]
    pub ty: Type,
}

impl Variable {
    pub(super) fn new(name: impl Into<String>, offset: u32, size: u32, ty: Type) -> Self {
        Self {
            name: name.into(),
            offset,
            size,
            used: true,
            user_packed: false,
            default_value: Vec::new(),
            textures: None,
            samplers: None,
            ty,
        }
    }
}

/// A run of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Slots {
    /// The first.
    pub start: u32,
    /// How many.
    pub count: u32,
}

/// The type of a variable, or a member of a struct (`D3D12_SHADER_TYPE_DESC`).
///
/// An array is its element's type with `elements` set. [`Buffer::data_type`] has the strides.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Type {
    /// A member's name. A variable's own type has none.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// The type's name as Direct3D gives it, such as `float4x3`, or `dword` for one `uint`.
    pub type_name: String,
    /// A struct's true name, where `type_name` is not that: DXC drops any of the letters of
    /// `struct` from the start of a name.
    #[serde(skip_serializing_if = "is_default")]
    pub declared_name: Option<String>,
    /// Its shape.
    pub class: Code<TypeClass>,
    /// The type of its components, or the kind of object that it is. `Void` for a struct.
    pub base: Code<BaseType>,
    /// Its rows, which is 1 unless it is a matrix.
    pub rows: u32,
    /// Its columns, all the scalars of a struct, or the bits of a bit field.
    pub columns: u32,
    /// The elements of an array over all its dimensions, or 0 if it is no array.
    pub elements: u32,
    /// The length of each dimension, from the outermost. FXC merges them into one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dimensions: Vec<u32>,
    /// A member's first byte within its struct, or a bit field's first bit.
    pub offset: u32,
    /// The bytes of one struct, with any padding at its end. 0 where the file does not say.
    #[serde(skip_serializing_if = "is_default")]
    pub struct_size: u32,
    /// The name of a class's base class, in Shader Model 5.
    #[serde(skip_serializing_if = "is_default")]
    pub base_class: Option<String>,
    /// The names of the interfaces that a class implements, in Shader Model 5.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub interfaces: Vec<String>,
    /// The members of a struct, or the bit fields of an integer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Type>,
}

impl Type {
    /// The member of this name.
    pub fn member(&self, name: &str) -> Option<&Self> {
        self.members.iter().find(|member| member.name == name)
    }

    /// The type's name in the source.
    pub(super) fn source_name(&self) -> &str {
        self.declared_name.as_deref().unwrap_or(&self.type_name)
    }

    fn printed_size(&self, depth: usize) -> usize {
        let members = self.members.iter().map(|member| member.printed_size(depth + 1));
        let names = self.name.len() + self.type_name.len() + self.source_name().len();
        type_cost(depth) + names + members.sum::<usize>()
    }
}

coded_enum! {
    /// The shape of a type (`D3D_SHADER_VARIABLE_CLASS`).
    pub enum TypeClass {
        Scalar = 0 as "scalar",
        Vector = 1 as "vector",
        RowMajorMatrix = 2 as "row_major",
        ColumnMajorMatrix = 3 as "column_major",
        /// A texture, sampler or buffer.
        Object = 4 as "object",
        Struct = 5 as "struct",
        InterfaceClass = 6 as "class",
        InterfacePointer = 7 as "interface",
        BitField = 8 as "bit_field",
    }
}

coded_enum! {
    /// The type of a component, or a kind of object (`D3D_SHADER_VARIABLE_TYPE`). Those that only
    /// effect files have stay numbers.
    pub enum BaseType {
        Void = 0 as "void",
        Bool = 1 as "bool",
        I32 = 2 as "int",
        F32 = 3 as "float",
        Texture = 5 as "texture",
        Texture1D = 6,
        Texture2D = 7,
        Texture3D = 8,
        TextureCube = 9,
        Sampler = 10 as "SamplerState",
        U32 = 19 as "uint",
        Buffer = 25,
        ConstantBuffer = 26,
        TextureBuffer = 27,
        Texture1DArray = 28,
        Texture2DArray = 29,
        Texture2DMS = 32,
        Texture2DMSArray = 33,
        TextureCubeArray = 34,
        InterfacePointer = 37 as "interface",
        F64 = 39 as "double",
        RwTexture1D = 40 as "RWTexture1D",
        RwTexture1DArray = 41 as "RWTexture1DArray",
        RwTexture2D = 42 as "RWTexture2D",
        RwTexture2DArray = 43 as "RWTexture2DArray",
        RwTexture3D = 44 as "RWTexture3D",
        RwBuffer = 45 as "RWBuffer",
        ByteAddressBuffer = 46,
        RwByteAddressBuffer = 47 as "RWByteAddressBuffer",
        StructuredBuffer = 48,
        RwStructuredBuffer = 49 as "RWStructuredBuffer",
        AppendStructuredBuffer = 50,
        ConsumeStructuredBuffer = 51,
        MinF8 = 52 as "min8float",
        MinF10 = 53 as "min10float",
        MinF16 = 54 as "min16float",
        MinI12 = 55 as "min12int",
        MinI16 = 56 as "min16int",
        MinU16 = 57 as "min16uint",
        I16 = 58 as "int16_t",
        U16 = 59 as "uint16_t",
        F16 = 60 as "float16_t",
        I64 = 61 as "int64_t",
        U64 = 62 as "uint64_t",
    }
}
