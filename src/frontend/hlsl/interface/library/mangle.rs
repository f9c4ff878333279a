//! The names that DXC gives a library's functions, which are those of Microsoft's C++.
//!
//! A name or a parameter's type that has come before is written as its number, from 0 to 9.

use crate::frontend::hlsl::interface::names::{record_named, split_last};
use crate::frontend::hlsl::tree::{Function, Modifiers, Passing, Program, Variable};
use crate::frontend::hlsl::types::{Numeric, Scalar, Shape, TemplateArgument, Type, TypeId};

const BACK_REFERENCES: usize = 10;

#[rustfmt::skip]
const OPERATORS: [(&str, char); 23] = [
    (">>", '5'), ("<<", '6'), ("!", '7'), ("==", '8'), ("!=", '9'), ("[]", 'A'), ("*", 'D'),
    ("-", 'G'), ("+", 'H'), ("&", 'I'), ("/", 'K'), ("%", 'L'), ("<", 'M'), ("<=", 'N'), (">", 'O'),
    (">=", 'P'), (",", 'Q'), ("()", 'R'), ("~", 'S'), ("^", 'T'), ("|", 'U'), ("&&", 'V'),
    ("||", 'W'),
];

pub(super) fn mangled(program: &Program, function: &Function) -> String {
    let mut mangler = Mangler::new(program, "\x01?");
    let scope = function.qualifier.map_or("", |it| program.names.text(it)).trim_end_matches("::");
    match (program.names.text(function.name), &function.template_arguments[..]) {
        (name, []) => mangler.function_name(name),
        // Unlike a struct's, this name gets no number.
        (name, arguments) => mangler.text += &(instance_name(program, name, arguments) + "@"),
    }
    mangler.scope(scope);
    mangler.text += match function.this {
        Some(_) if function.is_const => "QBA",
        Some(_) => "QAA",
        None if record_named(&program.types, scope).is_some() => "SA",
        None => "YA",
    };
    match program.types[function.result] {
        Type::Void => {}
        Type::Array { .. } => mangler.text += "$$B",
        _ if function.modifiers.contains(Modifiers::CONST) => mangler.text += "?B",
        Type::Numeric(Numeric { shape: Shape::Scalar, .. }) => {}
        _ => mangler.text += "?A",
    }
    mangler.ty(function.result);
    function.parameters.iter().for_each(|&id| mangler.parameter(&program[id]));
    mangler.text + if function.parameters.is_empty() { "XZ" } else { "@Z" }
}

/// A global's name. An array counts as a pointer to its first element.
pub(in crate::frontend::hlsl::interface) fn mangled_variable(
    program: &Program,
    variable: &Variable,
) -> String {
    let mut mangler = Mangler::new(program, "\x01?");
    mangler.name(program.names.text(variable.name));
    mangler
        .scope(variable.qualifier.map_or("", |it| program.names.text(it)).trim_end_matches("::"));
    mangler.text.push('3');
    match program.types[variable.ty] {
        Type::Array { element, .. } => {
            mangler.text += "PA";
            match program.types[element] {
                Type::Array { .. } => mangler.array(element, "$$CA"),
                _ => mangler.ty(element),
            }
        }
        _ => mangler.ty(variable.ty),
    }
    mangler.text + "A"
}

/// The arguments of a template refer back only to each other.
fn instance_name(program: &Program, name: &str, arguments: &[TemplateArgument]) -> String {
    let mut inner = Mangler::new(program, "?$");
    inner.function_name(name);
    for argument in arguments {
        match *argument {
            TemplateArgument::Type(ty, qualifiers) => {
                inner.text += match (
                    qualifiers.contains(Modifiers::CONST),
                    qualifiers.contains(Modifiers::VOLATILE),
                ) {
                    _ if matches!(program.types[ty], Type::Array { .. }) => "$$B",
                    (false, false) => "",
                    (true, false) => "$$CB",
                    (false, true) => "$$CC",
                    (true, true) => "$$CD",
                };
                inner.ty(ty);
            }
            TemplateArgument::Value(value) => {
                inner.text += "$0";
                inner.number(value);
            }
        }
    }
    inner.text
}

struct Mangler<'p> {
    program: &'p Program,
    text: String,
    names: Vec<String>,
    /// Each with whether it is constant, and whether it is written.
    parameters: Vec<(TypeId, bool, bool)>,
}

impl<'p> Mangler<'p> {
    fn new(program: &'p Program, start: &str) -> Self {
        Self { program, text: start.into(), names: Vec::new(), parameters: Vec::new() }
    }

    fn name(&mut self, name: &str) {
        if let Some(earlier) = self.names.iter().position(|known| known == name) {
            return self.text += &earlier.to_string();
        }
        if self.names.len() < BACK_REFERENCES {
            self.names.push(name.into());
        }
        self.text.extend([name, "@"]);
    }

    /// An operator has a code in place of its name.
    fn function_name(&mut self, name: &str) {
        match OPERATORS.iter().find(|row| name.strip_prefix("operator") == Some(row.0)) {
            Some(&(_, code)) => self.text.extend(['?', code]),
            None => self.name(name),
        }
    }

    /// The parts of a name such as `outer::Inner<int>`, from the inside out.
    fn scope(&mut self, mut path: &str) {
        while !path.is_empty() {
            let (outer, last) = split_last(path);
            match record_named(&self.program.types, path)
                .filter(|record| !record.arguments.is_empty())
            {
                Some(record) => self.template(last, &record.arguments),
                None => self.name(last),
            }
            path = outer;
        }
        self.text.push('@');
    }

    fn template(&mut self, name: &str, arguments: &[TemplateArgument]) {
        let name = name.split('<').next().unwrap_or(name);
        self.name(&instance_name(self.program, name, arguments));
    }

    fn number(&mut self, value: i64) {
        if value < 0 {
            self.text.push('?');
        }
        match value.unsigned_abs() {
            small @ 1..=10 => self.text += &(small - 1).to_string(),
            other => {
                let digits = format!("{other:x}");
                let letters = digits.chars().filter_map(|it| it.to_digit(16));
                self.text
                    .extend(letters.filter_map(|digit| char::from_u32(u32::from('A') + digit)));
                self.text.push('@');
            }
        }
    }

    fn parameter(&mut self, parameter: &Variable) {
        let types = &self.program.types;
        let is_const = parameter.modifiers.contains(Modifiers::CONST);
        let is_written = parameter.passing() != Passing::In;
        let key = (types.plain(parameter.ty), is_const, is_written);
        if let Some(earlier) = self.parameters.iter().position(|&known| known == key) {
            return self.text += &earlier.to_string();
        }
        let start = self.text.len();
        match types[parameter.ty] {
            Type::Array { .. } if is_const => self.array(parameter.ty, "$$CB"),
            Type::Array { .. } if is_written => self.array(parameter.ty, "$$CA"),
            Type::Numeric(_) | Type::Enum(_) if is_written => {
                self.text += if is_const { "AIB" } else { "AIA" };
                self.ty(parameter.ty);
            }
            _ => self.ty(parameter.ty),
        }
        if self.text.len() > start + 1 && self.parameters.len() < BACK_REFERENCES {
            self.parameters.push(key);
        }
    }

    fn array(&mut self, mut ty: TypeId, qualifiers: &str) {
        let mut lengths = Vec::new();
        while let Type::Array { element, length } = self.program.types[ty] {
            lengths.push(i64::from(length));
            ty = element;
        }
        self.text.push('Y');
        self.number(lengths.len().try_into().unwrap_or(i64::MAX));
        lengths.into_iter().for_each(|length| self.number(length));
        self.text += qualifiers;
        self.ty(ty);
    }

    fn ty(&mut self, ty: TypeId) {
        let types = &self.program.types;
        match types[ty] {
            Type::Numeric(numeric) => self.numeric(numeric),
            Type::Array { .. } => self.array(ty, ""),
            Type::Record(id) => {
                self.text.push(if types.records[id].is_class { 'V' } else { 'U' });
                self.scope(&types.records[id].name);
            }
            Type::Enum(id) => {
                self.text += "W4";
                self.scope(&types.enums[id].name);
            }
            // Only a patch-constant function takes an object, and that is a patch.
            Type::Object(object) => {
                self.text.push('V');
                let count = TemplateArgument::Value(object.numbers[0].into());
                let element = object.element.map(TemplateArgument::of_type);
                self.template(
                    &object.kind.name(),
                    &Vec::from_iter(element.into_iter().chain([count])),
                );
                self.text.push('@');
            }
            Type::Void | Type::Error | Type::String => self.text.push('X'),
        }
    }

    fn numeric(&mut self, numeric: Numeric) {
        let (scalar, shape) = (numeric.declared_scalar(), numeric.shape);
        let (name, sizes) = match shape {
            Shape::Scalar => return self.text += scalar_code(scalar),
            Shape::Vector(length) => ("vector", vec![length]),
            Shape::Matrix { rows, columns } => ("matrix", vec![rows, columns]),
        };
        let mut inner = Self::new(self.program, &format!("?${name}@{}", scalar_code(scalar)));
        for size in sizes {
            inner.text += "$0";
            inner.number(size.into());
        }
        self.text.push('V');
        self.name(&inner.text);
        self.text.push('@');
    }
}

fn scalar_code(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "_N",
        Scalar::I16 => "F",
        Scalar::U16 => "G",
        Scalar::I32 | Scalar::LiteralInt => "H",
        Scalar::U32 => "I",
        Scalar::I64 => "_J",
        Scalar::U64 => "_K",
        Scalar::F32 | Scalar::LiteralFloat => "M",
        Scalar::F64 => "N",
        Scalar::F16 => "$f16@",
        Scalar::Half => "$halff@",
        Scalar::MinF10 => "$min10f@",
        Scalar::MinF16 => "$min16f@",
        Scalar::MinI12 => "$min12i@",
        Scalar::MinI16 => "$min16i@",
        Scalar::MinU16 => "$min16ui@",
        Scalar::PackedI8 => "$i8_4pk@",
        Scalar::PackedU8 => "$ui8_4pk@",
    }
}
