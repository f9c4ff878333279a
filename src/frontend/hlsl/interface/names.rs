//! The names of structs, as reflection has them.

use crate::frontend::hlsl::types::{
    Numeric, Object, Record, Scalar, Shape, TemplateArgument, TemplateForm, Type, TypeId, Types,
};

/// Names of instances within instances can double at each level.
const LONGEST_SPELLED: usize = 1000;

/// Without its namespaces and template arguments.
pub(super) fn simple_name(record: &Record) -> &str {
    split_last(&record.name).1.split('<').next().unwrap_or_default()
}

/// As Clang prints it.
pub(super) fn reported_name(types: &Types, record: &Record) -> String {
    if record.name.is_empty() {
        return "anon".into();
    }
    if !record.name.contains('<') || record.name.len() > LONGEST_SPELLED {
        return record.name.clone();
    }
    let (outer, _) = split_last(&record.name);
    let outer = record_named(types, outer).map_or(outer.into(), |it| reported_name(types, it));
    let name =
        [outer.as_str(), if outer.is_empty() { "" } else { "::" }, simple_name(record)].concat();
    if record.arguments.is_empty() {
        return name;
    }
    instance(types, &name, &record.arguments)
}

fn instance(types: &Types, template: &str, arguments: &[TemplateArgument]) -> String {
    let arguments = arguments.iter().map(|argument| match *argument {
        TemplateArgument::Value(value) => value.to_string(),
        TemplateArgument::Type(ty, qualifiers) => {
            [qualifiers.prefix(), &reported_argument(types, ty)].concat()
        }
    });
    let arguments = Vec::from_iter(arguments).join(", ");
    format!("{template}<{arguments}{}>", if arguments.ends_with('>') { " " } else { "" })
}

fn reported_argument(types: &Types, ty: TypeId) -> String {
    match types[ty] {
        Type::Record(id) => reported_name(types, &types.records[id]),
        Type::Numeric(numeric) => reported_numeric(numeric),
        Type::Object(object @ Object { element: Some(element), .. }) => {
            let mut arguments = vec![TemplateArgument::of_type(element)];
            if let TemplateForm::TexelAndSamples | TemplateForm::ElementAndCount =
                object.kind.template_form()
            {
                arguments.push(TemplateArgument::Value(object.numbers[0].into()));
            }
            instance(types, &object.kind.name(), &arguments)
        }
        Type::Array { .. } => {
            let (element, whole) = (types.innermost(ty), types.display(ty).to_string());
            let lengths = whole.strip_prefix(&types.display(element).to_string());
            format!("{} {}", reported_argument(types, element), lengths.unwrap_or_default())
        }
        _ => types.display(ty).to_string(),
    }
}

fn reported_numeric(numeric: Numeric) -> String {
    let scalar = match numeric.scalar {
        Scalar::I16 => "short",
        Scalar::U16 => "unsigned short",
        Scalar::U32 => "unsigned int",
        Scalar::I64 => "long long",
        Scalar::U64 => "unsigned long long",
        other => other.name(),
    };
    match numeric.shape {
        Shape::Scalar => scalar.into(),
        Shape::Vector(length) => format!("vector<{scalar}, {length}>"),
        Shape::Matrix { rows, columns } => format!("matrix<{scalar}, {rows}, {columns}>"),
    }
}

/// `None` for a namespace.
pub(super) fn record_named<'t>(types: &'t Types, name: &str) -> Option<&'t Record> {
    let mut records = types.records.iter().map(|(_, record)| record);
    if name.is_empty() { None } else { records.find(|record| record.name == name) }
}

/// Splits at the last `::` that is not between angle brackets.
pub(super) fn split_last(path: &str) -> (&str, &str) {
    let mut depth = 0usize;
    let colon = path.bytes().rposition(|byte| {
        match byte {
            b'>' => depth += 1,
            b'<' => depth = depth.saturating_sub(1),
            _ => {}
        }
        byte == b':' && depth == 0
    });
    colon.map_or(("", path), |at| (path[..at].trim_end_matches(':'), &path[at + 1..]))
}
