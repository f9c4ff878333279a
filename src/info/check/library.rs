//! The rules for what only a library has: functions, imports and subobjects.

use std::collections::HashSet;

use super::Audit;
use crate::Error;
use crate::info::{LibraryFunction, ModuleInfo, SubobjectKind};

pub(super) fn check(info: &ModuleInfo, audit: &mut Audit) {
    if !info.is_library() {
        if !(info.functions.is_empty() && info.imports.is_empty() && info.subobjects.is_empty()) {
            let message =
                format!("a {} module cannot have functions, imports or subobjects", info.profile);
            audit.report(None, Error::invalid(message).with_help("use the library profile"));
        }
        return;
    }
    if !info.root_signature.is_empty() {
        let error = Error::invalid("a library cannot embed a root signature");
        audit.report(None, error.with_help("make it a global or local root-signature subobject"));
    }
    distinct_names("entry", info.entries.iter().map(|entry| &entry.name), audit);
    distinct_names("function", info.functions.iter().map(|function| &function.name), audit);
    distinct_names("import", info.imports.iter(), audit);
    distinct_names("subobject", info.subobjects.iter().map(|subobject| &subobject.name), audit);
    info.functions.iter().for_each(|function| check_references(info, function, audit));
    for subobject in &info.subobjects {
        match &subobject.kind {
            SubobjectKind::Association { subobject, exports } => {
                exports.iter().chain([subobject]).for_each(|export| audit.name("export", export));
            }
            SubobjectKind::HitGroup { any_hit, closest_hit, intersection, .. } => {
                for shader in [any_hit, closest_hit, intersection] {
                    audit.name("shader", shader);
                }
            }
            _ => {}
        }
    }
}

fn check_references(info: &ModuleInfo, function: &LibraryFunction, audit: &mut Audit) {
    let lists = [
        ("resource", &function.resources, info.resources.len()),
        ("import", &function.imports, info.imports.len()),
    ];
    for (what, used, count) in lists {
        if let Some(index) = used.iter().find(|&&index| index >= count) {
            let name = &function.name;
            let message =
                format!("function {name:?} uses {what} {index}, but the module has {count}");
            audit.report(None, Error::invalid(message));
        }
    }
}

fn distinct_names<'a>(what: &str, names: impl Iterator<Item = &'a String>, audit: &mut Audit) {
    let mut seen = HashSet::new();
    for name in names {
        if !seen.insert(name) && !name.is_empty() {
            let error = Error::invalid(format!("the {what} name {name:?} is used twice"));
            audit.report(None, error.with_help("rename one of them"));
        }
        audit.name(what, name);
    }
}
