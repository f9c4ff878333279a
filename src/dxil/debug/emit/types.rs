//! Types. Debuggers know a vector or a matrix by the name and the members of DXC's class for it.

use super::Writer;
use crate::info::ScalarType;
use crate::ir::MetadataId;
use crate::ir::debug::{Field, SourceType, SourceTypeId, TypeEntry};
use crate::ir::text::DebugField::{self, Node, Number, Text};

const TAG_ARRAY: u64 = 0x01;
const TAG_CLASS: u64 = 0x02;
const TAG_ENUMERATION: u64 = 0x04;
pub(super) const TAG_MEMBER: u64 = 0x0d;
const TAG_STRUCTURE: u64 = 0x13;
const TAG_TYPEDEF: u64 = 0x16;
const TAG_INHERITANCE: u64 = 0x1c;
const TAG_BASE_TYPE: u64 = 0x24;
const TAG_TEMPLATE_VALUE: u64 = 0x30;

const ENCODING_BOOLEAN: u64 = 2;
const ENCODING_FLOAT: u64 = 4;
const ENCODING_SIGNED: u64 = 5;
const ENCODING_UNSIGNED: u64 = 7;

const PUBLIC: u64 = 3;
const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

/// As C++ spells it.
fn basic_name(scalar: ScalarType) -> String {
    match scalar {
        ScalarType::U32 => "unsigned int".into(),
        ScalarType::F16 => "half".into(),
        _ => scalar.to_string(),
    }
}

impl Writer<'_> {
    /// Types are nested no deeper than the front ends allow.
    pub(super) fn ty(&mut self, id: SourceTypeId) -> MetadataId {
        if let Some(&known) = self.types.get(&id) {
            return known;
        }
        let entry = &self.tables.types[id];
        let node = match entry.ty {
            SourceType::Scalar(scalar) => self.scalar(scalar),
            SourceType::Vector(scalar, length) => {
                let names = (0..length).map(|at| match COMPONENTS.get(at as usize) {
                    Some(&name) if length <= 4 => name.into(),
                    _ => format!("c{at}"),
                });
                let class =
                    self.class(entry, scalar, "vector", &[("element_count", length)], names);
                if length <= 4 { self.typedef(&format!("{scalar}{length}"), class) } else { class }
            }
            SourceType::Matrix { scalar, rows, columns } => {
                let names =
                    (1..=rows).flat_map(|row| (1..=columns).map(move |at| format!("_{row}{at}")));
                let counts = [("row_count", rows), ("col_count", columns)];
                let class = self.class(entry, scalar, "matrix", &counts, names);
                self.typedef(&format!("{scalar}{rows}x{columns}"), class)
            }
            SourceType::Array { .. } => self.array(id),
            SourceType::Struct { ref name, ref fields, .. } => self.structure(entry, name, fields),
            SourceType::Enum { ref name, underlying, ref enumerators } => {
                let enumerators = Vec::from_iter(enumerators.iter().map(|(name, value)| {
                    // The sign goes to the lowest bit.
                    let rotated = ((value << 1) ^ (value >> 63)).cast_unsigned();
                    let fields = [("name", Text(name.as_bytes())), ("value", Number(rotated))];
                    Some(self.module.add_debug_node("DIEnumerator", &fields))
                }));
                let base = [("baseType", Node(Some(self.scalar(underlying))))];
                let node = self.composite(TAG_ENUMERATION, name, entry, &enumerators, &base);
                self.enums.push(Some(node));
                node
            }
            SourceType::Opaque(ref name) => {
                let tag = if name.contains('<') { TAG_CLASS } else { TAG_STRUCTURE };
                self.composite(tag, name, entry, &[], &[])
            }
        };
        *self.types.entry(id).or_insert(node)
    }

    fn scalar(&mut self, scalar: ScalarType) -> MetadataId {
        let encoding = match scalar {
            ScalarType::Bool => ENCODING_BOOLEAN,
            _ if scalar.is_float() => ENCODING_FLOAT,
            _ if scalar.is_signed() => ENCODING_SIGNED,
            _ => ENCODING_UNSIGNED,
        };
        *self.scalars.entry(scalar).or_insert_with(|| {
            let name = basic_name(scalar);
            let fields = [
                ("tag", Number(TAG_BASE_TYPE)),
                ("name", Text(name.as_bytes())),
                ("size", Number(scalar.value_bits())),
                ("align", Number(scalar.stride_bits())),
                ("encoding", Number(encoding)),
            ];
            self.module.add_debug_node("DIBasicType", &fields)
        })
    }

    fn typedef(&mut self, name: &str, base: MetadataId) -> MetadataId {
        let fields = [
            ("tag", Number(TAG_TYPEDEF)),
            ("name", Text(name.as_bytes())),
            ("file", Node(Some(self.file(self.main_path)))),
            ("baseType", Node(Some(base))),
        ];
        self.module.add_debug_node("DIDerivedType", &fields)
    }

    fn composite(
        &mut self,
        tag: u64,
        name: &str,
        layout: &TypeEntry,
        elements: &[Option<MetadataId>],
        others: &[(&str, DebugField<'_>)],
    ) -> MetadataId {
        let common = [
            ("tag", Number(tag)),
            ("name", Text(name.as_bytes())),
            ("file", Node((tag != TAG_ARRAY).then(|| self.file(self.main_path)))),
            ("size", Number(layout.size)),
            ("align", Number(layout.alignment)),
            ("elements", self.list(elements)),
        ];
        self.module.add_debug_node("DICompositeType", &[others, &common].concat())
    }

    /// An instance of the template `vector` or `matrix`.
    fn class(
        &mut self,
        layout: &TypeEntry,
        scalar: ScalarType,
        template: &str,
        counts: &[(&str, u32)],
        members: impl Iterator<Item = String>,
    ) -> MetadataId {
        let (class, file) = (self.reserve(), self.file(self.main_path));
        let [element, int] = [scalar, ScalarType::I32].map(|it| Node(Some(self.scalar(it))));
        let members = Vec::from_iter(members.zip(0..).map(|(name, position)| {
            let fields = [
                ("tag", Number(TAG_MEMBER)),
                ("name", Text(name.as_bytes())),
                ("scope", Node(Some(class))),
                ("file", Node(Some(file))),
                ("baseType", element),
                ("size", Number(scalar.value_bits())),
                ("align", Number(scalar.stride_bits())),
                ("offset", Number(position * scalar.stride_bits())),
                ("flags", Number(PUBLIC)),
            ];
            Some(self.module.add_debug_node("DIDerivedType", &fields))
        }));
        let module = &mut *self.module;
        let first = [("name", Text(b"element")), ("type", element)];
        let mut parameters = vec![Some(module.add_debug_node("DITemplateTypeParameter", &first))];
        let mut name = format!("{template}<{}", basic_name(scalar));
        for &(parameter, count) in counts {
            name = format!("{name}, {count}");
            let value = module.intern_integer(32, count.into());
            let fields = [
                ("tag", Number(TAG_TEMPLATE_VALUE)),
                ("name", Text(parameter.as_bytes())),
                ("type", int),
                ("value", Node(Some(module.intern_metadata_value(value)))),
            ];
            parameters.push(Some(module.add_debug_node("DITemplateValueParameter", &fields)));
        }
        let parameters = [("templateParams", self.list(&parameters))];
        let node = self.composite(TAG_CLASS, &(name + ">"), layout, &members, &parameters);
        self.define(class, node)
    }

    /// One node has all the dimensions.
    fn array(&mut self, id: SourceTypeId) -> MetadataId {
        let (types, mut innermost, mut ranges) = (&self.tables.types, id, Vec::new());
        while let SourceType::Array { element, length } = types[innermost].ty {
            let count = if length == 0 { (-1_i64).cast_unsigned() } else { length.into() };
            ranges
                .push(Some(self.module.add_debug_node("DISubrange", &[("count", Number(count))])));
            innermost = element;
        }
        let base = [("baseType", Node(Some(self.ty(innermost))))];
        self.composite(TAG_ARRAY, "", &types[id], &ranges, &base)
    }

    fn structure(&mut self, layout: &TypeEntry, name: &str, fields: &[Field]) -> MetadataId {
        let structure = self.reserve();
        let members = Vec::from_iter(fields.iter().map(|field| {
            let (own, slot) = (&self.tables.types[field.ty], layout.offsets[field.slot]);
            let size = match (field.bits, &own.ty) {
                (Some(piece), _) => piece.bits,
                (None, SourceType::Scalar(scalar)) => scalar.value_bits(),
                (None, _) => own.size,
            };
            let offset = slot.saturating_add(field.bits.map_or(0, |piece| piece.offset));
            let mut node = vec![
                ("scope", Node(Some(structure))),
                ("baseType", Node(Some(self.ty(field.ty)))),
                ("offset", Number(offset)),
            ];
            if let Some(name) = &field.name {
                let (file, line) = self.place(field.declaration);
                node.extend([
                    ("tag", Number(TAG_MEMBER)),
                    ("name", Text(name.as_bytes())),
                    ("file", Node(Some(file))),
                    ("line", line),
                    ("size", Number(size)),
                    ("align", Number(own.alignment)),
                ]);
            } else {
                node.push(("tag", Number(TAG_INHERITANCE)));
            }
            Some(self.module.add_debug_node("DIDerivedType", &node))
        }));
        let first = fields.iter().find(|field| field.name.is_some());
        let (file, line) = self.place(first.map(|field| field.declaration).unwrap_or_default());
        let place = [("file", Node(Some(file))), ("line", line)];
        let node = self.composite(TAG_STRUCTURE, name, layout, &members, &place);
        self.define(structure, node)
    }
}
