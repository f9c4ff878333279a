//! Finds the fields in which two parts differ. Both `diff` and `verify` report through this.

use serde::Serialize;
use serde_json::Value;

use super::code::diff_bitcode;
use super::contents::Contents;
use super::difference::{Difference, shortened};
use super::tables::text;
use crate::PartName;
use crate::info::ShaderStage;
use crate::support::{json, limits};

/// The keys under which parts keep the arrangement of their tables, which says nothing to people.
const ARRANGEMENT: [&str; 3] = ["kept_names", "kept_tables", "tables"];

/// The differences between two parts of one name: at least one, unless their bytes are equal.
pub(crate) fn compare_parts(
    name: PartName,
    data: [&[u8]; 2],
    stages: [Option<ShaderStage>; 2],
) -> Vec<Difference> {
    let mut found = Comparison::new(Some(name));
    if data[0] == data[1] {
        return found.differences;
    }
    match [0, 1].map(|side| Contents::decode(name, data[side], stages[side])) {
        [Ok(Contents::Program(mut left)), Ok(Contents::Program(mut right))] => {
            let bitcode =
                [&mut left, &mut right].map(|program| std::mem::take(&mut program.bitcode));
            found.fields("", &left, &right);
            found.bitcode(&bitcode[0], &bitcode[1]);
        }
        [Ok(Contents::Hex(_)), _] | [_, Ok(Contents::Hex(_))] | [Err(_), _] | [_, Err(_)] => {}
        [Ok(left), Ok(right)] => {
            if let (Some(Value::Object(left)), Some(Value::Object(right))) =
                (json::convert(&left), json::convert(&right))
                && let Some(((kind, left), right)) = left.iter().zip(right.values()).next()
            {
                found.values(if left.is_object() { "" } else { kind }, Some(left), Some(right));
            }
        }
    }
    if found.differences.is_empty() {
        found.bytes("bytes", data[0], data[1]);
    }
    found.differences
}

/// The differences between two small values of one type.
pub(crate) fn compare_fields<T: Serialize>(name: PartName, left: &T, right: &T) -> Vec<Difference> {
    let mut found = Comparison::new(Some(name));
    found.fields("", left, right);
    found.differences
}

pub(super) struct Comparison {
    part: Option<PartName>,
    pub(super) differences: Vec<Difference>,
}

impl Comparison {
    pub(super) fn new(part: Option<PartName>) -> Self {
        Self { part, differences: Vec::new() }
    }

    pub(super) fn add(&mut self, field: &str, left: Option<String>, right: Option<String>) {
        self.differences.push(Difference { part: self.part, field: field.into(), left, right });
    }

    pub(super) fn fields<T: Serialize>(&mut self, path: &str, left: &T, right: &T) {
        let [left, right] = [left, right].map(json::convert::<Value>);
        self.values(path, left.as_ref(), right.as_ref());
    }

    /// Shows both sides from the first byte that differs.
    pub(super) fn bytes(&mut self, field: &str, left: &[u8], right: &[u8]) {
        if left != right {
            let at = left.iter().zip(right).take_while(|(a, b)| a == b).count();
            let excerpt = |bytes: &[u8]| match &bytes[at..bytes.len().min(at + 8)] {
                [] => format!("the end of {} bytes", bytes.len()),
                next => format!("{} in {} bytes", hex::encode(next), bytes.len()),
            };
            self.add(&format!("{field}[{at}..]"), Some(excerpt(left)), Some(excerpt(right)));
        }
    }

    /// The bytes alone tell of bitcode that cannot be read, or that only spells its code otherwise.
    fn bitcode(&mut self, left: &[u8], right: &[u8]) {
        self.bytes("bitcode", left, right);
        if left != right {
            let lines = diff_bitcode(left, right).unwrap_or_default();
            let part = self.part;
            self.differences.extend(lines.into_iter().map(|line| Difference { part, ..line }));
        }
    }

    fn values(&mut self, path: &str, left: Option<&Value>, right: Option<&Value>) {
        let [left, right] = [left, right].map(|side| side.filter(|value| !value.is_null()));
        if left == right || self.differences.len() >= limits::DIFFERENCES {
            return;
        }
        let is_record =
            |items: &[Value]| items.iter().any(|item| item.is_object() || item.is_array());
        match (left, right) {
            (Some(Value::Object(_)), Some(Value::Object(_))) => self.objects(path, left, right),
            // A PSV0 part's `kept` is left out when it is empty.
            _ if path == "kept" => self.objects(path, left, right),
            _ if is_record(items(left)) || is_record(items(right)) => {
                self.lists(path, items(left), items(right));
            }
            _ => {
                let [left, right] = shortened([left, right].map(|side| side.map(text)));
                self.add(path, left, right);
            }
        }
    }

    fn objects(&mut self, path: &str, left: Option<&Value>, right: Option<&Value>) {
        let [left, right] = [left, right].map(|side| side.and_then(Value::as_object));
        let is_new = |key: &&String| left.is_none_or(|left| !left.contains_key(*key));
        let added = right.into_iter().flat_map(|object| object.keys()).filter(is_new);
        let keys = left.into_iter().flat_map(|object| object.keys()).chain(added);
        for key in keys.filter(|key| !ARRANGEMENT.contains(&key.as_str())) {
            let [left, right] = [left, right].map(|object| object?.get(key));
            let [zero_left, zero_right] = [right, left].map(|other| zero_like(other?));
            let (left, right) = (left.or(zero_left.as_ref()), right.or(zero_right.as_ref()));
            self.values(format!("{path}.{key}").trim_start_matches('.'), left, right);
        }
    }

    /// An equal end is set aside, so that one inserted record does not shift all the others.
    fn lists(&mut self, path: &str, left: &[Value], right: &[Value]) {
        let equal = left.iter().rev().zip(right.iter().rev()).take_while(|(a, b)| a == b).count();
        let [left, right] = [left, right].map(|list| &list[..list.len() - equal]);
        for nth in 0..left.len().max(right.len()) {
            self.values(&format!("{path}[{nth}]"), left.get(nth), right.get(nth));
        }
    }
}

/// What a number or a flag is where JSON leaves it out.
fn zero_like(other: &Value) -> Option<Value> {
    match other {
        Value::Number(_) => Some(0.into()),
        Value::Bool(_) => Some(false.into()),
        _ => None,
    }
}

fn items(value: Option<&Value>) -> &[Value] {
    value.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}
