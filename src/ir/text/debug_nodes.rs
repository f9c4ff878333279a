//! The fields of each kind of debug-information node, such as `!DISubprogram(name: "main")`.
//!
//! A module keeps such a node as its bitcode record, split into references and numbers. The
//! table here names the record's fields, and [`DebugRecord`] puts them back in their positions.

use super::dwarf::{self, DwarfNames};
use crate::ir::{DebugLoc, List, Metadata, MetadataId, Module};

/// The number of fields in the longest record.
const MOST_FIELDS: usize = 19;

/// The first field of every record says whether the node is `distinct`.
pub(super) const DISTINCT: usize = 0;
/// The position of the tag, in the records that have one.
pub(super) const TAG: usize = 1;

pub(super) const LOCATION_CODE: u8 = 7;
/// Its numbers after the first are DWARF operations.
pub(super) const EXPRESSION_CODE: u8 = 29;

#[derive(Clone, Copy)]
pub(super) enum FieldType {
    Unsigned,
    /// Two's complement.
    Signed,
    /// With its sign in the lowest bit, and the rest inverted if that is set.
    Rotated,
    Boolean,
    Dwarf(&'static DwarfNames),
    Flags,
    /// A reference to a string. Null stands for the empty one.
    String,
    Node,
    /// All the references that follow the other fields.
    Nodes,
}

/// When a field is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    /// Left out if it has this value, or is null.
    Unless(u64),
    /// Always printed, and given this value if the text lacks it.
    Printed(u64),
    Required,
    /// Left out if it is zero on a variable that is no parameter.
    OnParameters,
}

pub(super) struct Field {
    pub(super) name: &'static str,
    /// Its place in the record.
    pub(super) position: usize,
    pub(super) ty: FieldType,
    pub(super) presence: Presence,
}

pub(super) struct DebugKind {
    pub(super) name: &'static str,
    pub(super) code: u8,
    /// In the order of printing.
    pub(super) fields: &'static [Field],
    /// The positions of references in the order that LLVM visits them, which numbers the nodes.
    pub(super) visit_order: &'static [usize],
}

const fn optional(name: &'static str, position: usize, ty: FieldType) -> Field {
    Field { name, position, ty, presence: Presence::Unless(0) }
}

const fn printed(name: &'static str, position: usize, ty: FieldType) -> Field {
    Field { name, position, ty, presence: Presence::Printed(0) }
}

const fn required(name: &'static str, position: usize, ty: FieldType) -> Field {
    Field { name, position, ty, presence: Presence::Required }
}

const fn tag(presence: Presence) -> Field {
    Field { name: "tag", position: TAG, ty: FieldType::Dwarf(&dwarf::TAGS), presence }
}

const fn kind(
    name: &'static str,
    code: u8,
    visit_order: &'static [usize],
    fields: &'static [Field],
) -> DebugKind {
    DebugKind { name, code, fields, visit_order }
}

#[rustfmt::skip]
static KINDS: [DebugKind; 22] = {
    use FieldType::{Boolean, Dwarf, Flags, Node, Nodes, Rotated, Signed, String, Unsigned};
    use Presence::{OnParameters, Printed, Required, Unless};
    const fn is_definition(position: usize) -> Field {
        Field { name: "isDefinition", position, ty: Boolean, presence: Printed(1) }
    }
    [
        kind("DILocation", LOCATION_CODE, &[3, 4], const { &[
            printed("line", 1, Unsigned), optional("column", 2, Unsigned),
            required("scope", 3, Node), optional("inlinedAt", 4, Node),
        ] }),
        kind("DILocalVariable", 28, &[2, 4, 6], const { &[
            tag(Required), optional("name", 3, String),
            Field { name: "arg", position: 7, ty: Unsigned, presence: OnParameters },
            required("scope", 2, Node), optional("file", 4, Node), optional("line", 5, Unsigned),
            optional("type", 6, Node), optional("flags", 8, Flags),
        ] }),
        kind("DIExpression", EXPRESSION_CODE, &[], &[]),
        kind("DIDerivedType", 17, &[3, 5, 6, 11], const { &[
            tag(Required), optional("name", 2, String), optional("scope", 5, Node),
            optional("file", 3, Node), optional("line", 4, Unsigned), required("baseType", 6, Node),
            optional("size", 7, Unsigned), optional("align", 8, Unsigned),
            optional("offset", 9, Unsigned), optional("flags", 10, Flags),
            optional("extraData", 11, Node),
        ] }),
        kind("DICompositeType", 18, &[3, 5, 6, 11, 13, 14], const { &[
            tag(Required), optional("name", 2, String), optional("scope", 5, Node),
            optional("file", 3, Node), optional("line", 4, Unsigned), optional("baseType", 6, Node),
            optional("size", 7, Unsigned), optional("align", 8, Unsigned),
            optional("offset", 9, Unsigned), optional("flags", 10, Flags),
            optional("elements", 11, Node), optional("runtimeLang", 12, Dwarf(&dwarf::LANGUAGES)),
            optional("vtableHolder", 13, Node), optional("templateParams", 14, Node),
            optional("identifier", 15, String),
        ] }),
        kind("DIBasicType", 15, &[], const { &[
            tag(Unless(dwarf::TAG_BASE_TYPE)), optional("name", 2, String),
            optional("size", 3, Unsigned), optional("align", 4, Unsigned),
            optional("encoding", 5, Dwarf(&dwarf::ENCODINGS)),
        ] }),
        kind("DISubroutineType", 19, &[2], const { &[
            optional("flags", 1, Flags), required("types", 2, Node),
        ] }),
        kind("DISubrange", 13, &[], const { &[
            required("count", 1, Signed), optional("lowerBound", 2, Rotated),
        ] }),
        kind("DIEnumerator", 14, &[], const { &[
            required("name", 2, String), required("value", 1, Rotated),
        ] }),
        kind("DIFile", 16, &[], const { &[
            required("filename", 1, String), required("directory", 2, String),
        ] }),
        kind("DICompileUnit", 20, &[2, 9, 10, 11, 12, 13], const { &[
            optional("language", 1, Dwarf(&dwarf::LANGUAGES)), required("file", 2, Node),
            optional("producer", 3, String), printed("isOptimized", 4, Boolean),
            optional("flags", 5, String), printed("runtimeVersion", 6, Unsigned),
            optional("splitDebugFilename", 7, String), printed("emissionKind", 8, Unsigned),
            optional("enums", 9, Node), optional("retainedTypes", 10, Node),
            optional("subprograms", 11, Node), optional("globals", 12, Node),
            optional("imports", 13, Node), optional("dwoId", 14, Unsigned),
        ] }),
        kind("DISubprogram", 21, &[4, 1, 6, 10, 15, 16, 17, 18], const { &[
            optional("name", 2, String), optional("linkageName", 3, String),
            printed("scope", 1, Node), optional("file", 4, Node), optional("line", 5, Unsigned),
            optional("type", 6, Node), printed("isLocal", 7, Boolean), is_definition(8),
            optional("scopeLine", 9, Unsigned), optional("containingType", 10, Node),
            optional("virtuality", 11, Dwarf(&dwarf::VIRTUALITIES)),
            optional("virtualIndex", 12, Unsigned), optional("flags", 13, Flags),
            printed("isOptimized", 14, Boolean), optional("function", 15, Node),
            optional("templateParams", 16, Node), optional("declaration", 17, Node),
            optional("variables", 18, Node),
        ] }),
        kind("DILexicalBlock", 22, &[2, 1], const { &[
            required("scope", 1, Node), optional("file", 2, Node), optional("line", 3, Unsigned),
            optional("column", 4, Unsigned),
        ] }),
        kind("DILexicalBlockFile", 23, &[2, 1], const { &[
            required("scope", 1, Node), optional("file", 2, Node),
            required("discriminator", 3, Unsigned),
        ] }),
        kind("DINamespace", 24, &[2, 1], const { &[
            optional("name", 3, String), required("scope", 1, Node), optional("file", 2, Node),
            optional("line", 4, Unsigned),
        ] }),
        kind("DITemplateTypeParameter", 25, &[2], const { &[
            optional("name", 1, String), required("type", 2, Node),
        ] }),
        kind("DITemplateValueParameter", 26, &[3, 4], const { &[
            tag(Unless(dwarf::TAG_TEMPLATE_VALUE_PARAMETER)), optional("name", 2, String),
            optional("type", 3, Node), required("value", 4, Node),
        ] }),
        kind("DIGlobalVariable", 27, &[1, 4, 6, 9, 10], const { &[
            optional("name", 2, String), optional("linkageName", 3, String),
            printed("scope", 1, Node), optional("file", 4, Node), optional("line", 5, Unsigned),
            optional("type", 6, Node), printed("isLocal", 7, Boolean), is_definition(8),
            optional("variable", 9, Node), optional("declaration", 10, Node),
        ] }),
        kind("DIImportedEntity", 31, &[2, 3], const { &[
            tag(Required), optional("name", 5, String), required("scope", 2, Node),
            optional("entity", 3, Node), optional("line", 4, Unsigned),
        ] }),
        kind("DIObjCProperty", 30, &[2, 7], const { &[
            optional("name", 1, String), optional("file", 2, Node), optional("line", 3, Unsigned),
            optional("setter", 5, String), optional("getter", 4, String),
            optional("attributes", 6, Unsigned), optional("type", 7, Node),
        ] }),
        kind("DIModule", 32, &[1], const { &[
            required("scope", 1, Node), optional("name", 2, String),
            optional("configMacros", 3, String), optional("includePath", 4, String),
            optional("isysroot", 5, String),
        ] }),
        kind("GenericDINode", 12, &[], const { &[
            tag(Required), optional("header", 3, String), optional("operands", 4, Nodes),
        ] }),
    ]
};

impl DebugKind {
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.name == name)
    }

    /// For each position in the record, whether it holds a reference. A list is not included.
    fn positions(&self) -> impl Iterator<Item = (usize, bool)> + use<> {
        let (mut references, mut last) = (0_u32, DISTINCT);
        for field in self.fields {
            match field.ty {
                FieldType::Nodes => continue,
                FieldType::String | FieldType::Node => references |= 1 << field.position,
                _ => {}
            }
            last = last.max(field.position);
        }
        (0..=last).map(move |position| (position, references >> position & 1 == 1))
    }
}

/// A node's fields by their positions in its record.
pub(super) struct DebugRecord<'a> {
    pub(super) kind: &'static DebugKind,
    pub(super) numbers: [u64; MOST_FIELDS],
    pub(super) references: [Option<MetadataId>; MOST_FIELDS],
    /// The operations of an expression.
    pub(super) more_numbers: &'a [u64],
    /// The operands of a generic node.
    pub(super) more_references: &'a [Option<MetadataId>],
}

impl<'a> DebugRecord<'a> {
    pub(super) fn empty(kind: &'static DebugKind) -> Self {
        let (numbers, references) = ([0; MOST_FIELDS], [None; MOST_FIELDS]);
        Self { kind, numbers, references, more_numbers: &[], more_references: &[] }
    }

    /// `None` for other metadata. Fields that a short record lacks are zero or null.
    pub(super) fn of(module: &'a Module, node: MetadataId) -> Option<Self> {
        let Metadata::Debug { code, operands, numbers } = module[node] else { return None };
        let mut record = Self::empty(KINDS.iter().find(|kind| kind.code == code)?);
        let (mut references, mut numbers) = (&module[operands], &module[numbers]);
        for (position, is_reference) in record.kind.positions() {
            if is_reference {
                record.references[position] = references.split_off_first().copied().flatten();
            } else {
                record.numbers[position] = numbers.split_off_first().copied().unwrap_or(0);
            }
        }
        Some(Self { more_numbers: numbers, more_references: references, ..record })
    }

    pub(super) fn store(&self, module: &mut Module) -> Metadata {
        let references = self.kind.positions().filter(|&(_, is_reference)| is_reference);
        let references = references.map(|(position, _)| self.references[position]);
        let numbers = self.kind.positions().filter(|&(_, is_reference)| !is_reference);
        let numbers = numbers.map(|(position, _)| self.numbers[position]);
        Metadata::Debug {
            code: self.kind.code,
            operands: module.add_list(references.chain(self.more_references.iter().copied())),
            numbers: module.add_list(numbers.chain(self.more_numbers.iter().copied())),
        }
    }

    pub(super) fn is_distinct(&self) -> bool {
        self.numbers[DISTINCT] != 0
    }

    /// The reference in the field of that name.
    pub(super) fn reference(&self, name: &str) -> Option<MetadataId> {
        self.references[self.kind.fields.iter().find(|field| field.name == name)?.position]
    }

    /// An instruction holds its location itself, where the text refers to a `!DILocation`.
    pub(super) fn from_location(location: DebugLoc) -> Self {
        let mut record = Self::empty(&KINDS[0]);
        record.numbers[1..3].copy_from_slice(&[location.line.into(), location.column.into()]);
        record.references[3..5].copy_from_slice(&[Some(location.scope), location.inlined_at]);
        record
    }

    pub(super) fn to_location(&self) -> Option<DebugLoc> {
        let [_, line, column, ..] = self.numbers;
        let [_, _, _, scope, inlined_at, ..] = self.references;
        let scope = scope.filter(|_| self.kind.code == LOCATION_CODE)?;
        let (line, column) = (line.try_into().ok()?, column.try_into().ok()?);
        Some(DebugLoc { line, column, scope, inlined_at })
    }
}

/// The value of one field of a new node.
#[derive(Clone, Copy)]
pub(crate) enum DebugField<'a> {
    Number(u64),
    Text(&'a [u8]),
    Node(Option<MetadataId>),
}

impl Module {
    /// `kind` and the fields are named as in text. Other fields are zero or null.
    pub(crate) fn add_debug_node(
        &mut self,
        kind: &str,
        fields: &[(&str, DebugField<'_>)],
    ) -> MetadataId {
        self.add_debug_record(kind, false, fields)
    }

    pub(crate) fn add_distinct_debug_node(
        &mut self,
        kind: &str,
        fields: &[(&str, DebugField<'_>)],
    ) -> MetadataId {
        self.add_debug_record(kind, true, fields)
    }

    /// A `!DIExpression` of these DWARF operations.
    pub(crate) fn add_debug_expression(&mut self, operations: &[u64]) -> MetadataId {
        let is_distinct = 0;
        let numbers = self.add_list([is_distinct].into_iter().chain(operations.iter().copied()));
        self.add(Metadata::Debug { code: EXPRESSION_CODE, operands: List::EMPTY, numbers })
    }

    fn add_debug_record(
        &mut self,
        kind: &str,
        is_distinct: bool,
        fields: &[(&str, DebugField<'_>)],
    ) -> MetadataId {
        let Some(kind) = DebugKind::named(kind) else { return self.intern_metadata_tuple(&[]) };
        let mut record = DebugRecord::empty(kind);
        record.numbers[DISTINCT] = is_distinct.into();
        for &Field { name, position, .. } in kind.fields {
            match fields.iter().find(|(given, _)| *given == name).map(|&(_, value)| value) {
                None | Some(DebugField::Text([])) => {}
                Some(DebugField::Number(number)) => record.numbers[position] = number,
                Some(DebugField::Text(text)) => {
                    record.references[position] = Some(self.intern_metadata_string(text))
                }
                Some(DebugField::Node(node)) => record.references[position] = node,
            }
        }
        let node = record.store(self);
        self.add(node)
    }
}
