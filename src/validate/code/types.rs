//! The types that memory can hold, and what kind of thing a struct's name makes it.

use super::matrices::is_matrix;
use super::scope::Scope;
use crate::ir::{Module, SideTable, Type, TypeId};
use crate::validate::{Place, Rule};

pub(super) struct Types<'a> {
    scope: &'a Scope<'a>,
    /// For each type, what is left of it without the arrays around it.
    leaves: Vec<TypeId>,
    is_ordinary: Vec<bool>,
    /// A struct's fields are checked where it first appears, and not again.
    is_opened: SideTable<Type, bool>,
}

impl<'a> Types<'a> {
    pub(super) fn new(scope: &'a Scope<'a>) -> Self {
        let mut leaves = Vec::with_capacity(scope.module.types.len());
        for (id, &ty) in scope.module.types.iter() {
            // An element comes before its array, unless it is a struct.
            leaves.push(match ty {
                Type::Array { element, .. } => {
                    leaves.get(element.index()).copied().unwrap_or(element)
                }
                _ => id,
            });
        }
        let module = scope.module;
        let is_ordinary =
            |ty: TypeId| match module[leaves[module.pointee(ty).unwrap_or(ty).index()]] {
                Type::Integer(bits) => matches!(bits, 1 | 16 | 32 | 64),
                _ => true,
            };
        let is_ordinary = module.types.ids().map(is_ordinary).collect();
        Self { scope, leaves, is_ordinary, is_opened: SideTable::default() }
    }

    #[inline]
    pub(super) fn leaf(&self, ty: TypeId) -> TypeId {
        self.leaves[ty.index()]
    }

    /// Whether it has nothing to do with an `i8`, or with an integer of an odd width.
    #[inline]
    pub(super) fn is_ordinary(&self, ty: TypeId) -> bool {
        self.is_ordinary[ty.index()]
    }

    /// A variable, or what is loaded or stored, can be a pointer to an array of one dimension.
    /// Within a struct, arrays can nest and there are no pointers.
    pub(super) fn check_stored(&mut self, ty: TypeId, place: Place) {
        let module = self.scope.module;
        let outer = module.pointee(ty).unwrap_or(ty);
        match module[outer] {
            Type::Pointer { .. } => {
                self.fault(Rule::TypesNoPtrToPtr, place, ty, "is a pointer to a pointer")
            }
            Type::Array { element, .. } if matches!(module[element], Type::Array { .. }) => {
                self.fault(Rule::TypesNoMultiDim, place, outer, "is an array of arrays");
            }
            _ => {
                let mut fields = Vec::new();
                self.check_leaf(self.leaf(outer), place, &mut fields);
                while let Some(field) = fields.pop() {
                    match module[field] {
                        Type::Pointer { .. } => self.fault(
                            Rule::TypesNoPtrToPtr,
                            place,
                            field,
                            "is a pointer within a struct",
                        ),
                        _ => self.check_leaf(self.leaf(field), place, &mut fields),
                    }
                }
            }
        }
    }

    fn check_leaf(&mut self, ty: TypeId, place: Place, fields: &mut Vec<TypeId>) {
        let (scope, module) = (self.scope, self.scope.module);
        match module[ty] {
            Type::Half | Type::Float | Type::Double => {}
            Type::Integer(_) => self.check_width(ty, place),
            Type::Struct { .. } | Type::Opaque { .. } if is_reserved(module, ty) => {
                self.check_reserved(ty, place)
            }
            Type::Struct { fields: own, .. } => {
                if !std::mem::replace(&mut self.is_opened[ty], true) {
                    fields.extend(&module[own]);
                }
            }
            Type::Opaque { .. } => {}
            _ if scope.info.is_library() => {}
            Type::Vector { length: 2.., .. } if scope.has_model(9) => {}
            Type::Vector { .. } => {
                let lack = "is a vector, which needs shader model 6.9 and two elements or more";
                self.fault(Rule::TypesNoVector, place, ty, lack);
            }
            _ => self.fault(Rule::TypesDefined, place, ty, "is not a type of DXIL"),
        }
    }

    #[inline]
    pub(super) fn check_width(&self, ty: TypeId, place: Place) {
        if matches!(self.scope.module[ty], Type::Integer(bits) if !matches!(bits, 1 | 8 | 16 | 32 | 64))
        {
            self.fault(Rule::TypesIntWidth, place, ty, "is not 1, 8, 16, 32 or 64 bits wide");
        }
    }

    fn check_reserved(&self, ty: TypeId, place: Place) {
        let module = self.scope.module;
        if matches!(module.struct_name(ty), Some(b"dx.types.Handle" | b"dx.types.HitObject"))
            || is_matrix(module, ty)
        {
            return;
        }
        if module.is_dx_op_result(ty, self.scope.info.flags) {
            self.fault(
                Rule::InstrDxilStructUser,
                place,
                ty,
                "is an operation's result, which only extractvalue can use",
            );
        }
        self.fault(
            Rule::DeclDxilNsReserved,
            place,
            ty,
            "has a name that is reserved for DXIL's own types",
        );
    }

    #[cold]
    fn fault(&self, rule: Rule, place: Place, ty: TypeId, predicate: &str) {
        if !self.scope.findings.is_full() {
            self.scope.fault(rule, place, format_args!("{} {predicate}", self.scope.type_name(ty)));
        }
    }
}

fn is_reserved(module: &Module, ty: TypeId) -> bool {
    module.struct_name(ty).is_some_and(|name| name.starts_with(b"dx."))
}

/// The objects of HLSL that have no template arguments.
const PLAIN_OBJECTS: &str = "SamplerState SamplerComparisonState RaytracingAccelerationStructure \
    EmptyNodeInput EmptyNodeOutput EmptyNodeOutputArray";
const TEMPLATES: &str = "AppendStructuredBuffer ConsumeStructuredBuffer ConstantBuffer TextureBuffer \
    FeedbackTexture2D FeedbackTexture2DArray PointStream LineStream TriangleStream NodeOutput \
    NodeOutputArray DispatchNodeInputRecord RWDispatchNodeInputRecord GroupNodeInputRecords \
    RWGroupNodeInputRecords ThreadNodeInputRecord RWThreadNodeInputRecord GroupNodeOutputRecords \
    ThreadNodeOutputRecords";
/// Templates that can have `RW` or `RasterizerOrdered` before their names.
const VIEWS: &str = "Buffer StructuredBuffer Texture1D Texture1DArray Texture2D Texture2DArray \
    Texture2DMS Texture2DMSArray Texture3D TextureCube TextureCubeArray";

/// Whether a struct of this name is one of DXIL's own, or stands for an object of HLSL.
pub(super) fn is_object_name(name: &str) -> bool {
    fn without<'n>(name: &'n str, prefixes: [&str; 2]) -> &'n str {
        prefixes.iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name))
    }
    let is_among = |list: &str, name: &str| list.split(' ').any(|listed| listed == name);
    let view = |name| without(name, ["RasterizerOrdered", "RW"]);
    let bare = without(name, ["class.", "struct."]);
    match bare.split_once('<') {
        _ if name.starts_with("dx.types.") => true,
        _ if name.ends_with("_slice_type") => false,
        Some((template, _)) => is_among(TEMPLATES, template) || is_among(VIEWS, view(template)),
        None => is_among(PLAIN_OBJECTS, bare) || view(bare) == "ByteAddressBuffer",
    }
}
