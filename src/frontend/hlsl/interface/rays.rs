//! Ray tracing's entries, and the access qualifiers of their payloads.

use super::attributes::{self, Attributes};
use super::layout::slots;
use super::ports::{Parameter, Ports};
use crate::builder::ModuleBuilder;
use crate::builder::high::{PayloadAccess, annotate_payload};
use crate::frontend::hlsl::options::Options;
use crate::frontend::hlsl::tree::{FunctionId, Passing, Program};
use crate::frontend::hlsl::types::{Field, Record, Type, TypeId};
use crate::info::{Entry, ShaderStage};
use crate::{Diagnostic, Result, Span};

/// In the order in which they can run, with the caller at both ends.
const PAYLOAD_STAGES: [(&str, PayloadAccess, PayloadAccess); 4] = [
    ("caller", PayloadAccess::CALLER_READS, PayloadAccess::CALLER_WRITES),
    ("anyhit", PayloadAccess::ANY_HIT_READS, PayloadAccess::ANY_HIT_WRITES),
    ("closesthit", PayloadAccess::CLOSEST_HIT_READS, PayloadAccess::CLOSEST_HIT_WRITES),
    ("miss", PayloadAccess::MISS_READS, PayloadAccess::MISS_WRITES),
];

fn error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("payload", message).at(span)
}

/// Checks a ray shader's parameters, and gives the entry their sizes.
pub(super) fn describe(
    program: &Program,
    id: FunctionId,
    entry: &mut Entry,
    diagnostics: &mut Vec<Diagnostic>,
) -> Ports {
    let (function, stage, types) = (&program[id], entry.stage, &program.types);
    let (count, takes) = match stage {
        ShaderStage::AnyHit | ShaderStage::ClosestHit => (2, "a payload and attributes"),
        ShaderStage::Miss => (1, "only a payload"),
        ShaderStage::Callable => (1, "one parameter"),
        _ => (0, "no parameters"),
    };
    if function.parameters.len() != count || function.result != types.void {
        let message = format!("a {stage} shader takes {takes}, and returns void");
        diagnostics.push(Diagnostic::error("entry", message).at(function.span));
    }
    if let Some(attribute) = Attributes(&function.attributes).get("RootSignature") {
        let error =
            attributes::error(attribute.span, "a ray shader has no root signature of its own");
        diagnostics.push(error.with_help("declare a GlobalRootSignature or a LocalRootSignature"));
    }
    let roles = [
        (Passing::InOut, "inout", &mut entry.payload_bytes),
        (Passing::In, "in", &mut entry.attribute_bytes),
    ];
    for (&parameter, (passing, keyword, bytes)) in function.parameters.iter().take(count).zip(roles)
    {
        let parameter = &program[parameter];
        let data = types.record(parameter.ty).and_then(|_| types.data_type(parameter.ty).ok());
        *bytes = data.map_or(0, |data| data.size());
        if *bytes == 0 || parameter.passing() != passing {
            let message =
                format!("this parameter must be an '{keyword}' struct that holds numbers");
            diagnostics.push(error(parameter.span, message));
        }
    }
    let parameters = (0..function.parameters.len()).map(Parameter::RayObject).collect();
    Ports { function: id, parameters, result: None, streams: Vec::new(), clip_planes: None }
}

fn keeps_qualifiers(options: &Options) -> bool {
    options.payload_qualifiers.unwrap_or(options.has_model(7))
}

fn is_payload(record: &Record) -> bool {
    Attributes(&record.attributes).has("raypayload")
}

fn access_of(program: &Program, field: &Field) -> PayloadAccess {
    let qualifiers = field.annotations.payload_access().iter();
    let each = qualifiers.flat_map(|qualifier| {
        qualifier.stages.iter().filter_map(|&stage| {
            let row = PAYLOAD_STAGES.iter().find(|row| row.0 == program.names.text(stage))?;
            Some(if qualifier.is_write { row.2 } else { row.1 })
        })
    });
    each.collect()
}

pub(super) fn check_payload(
    program: &Program,
    options: &Options,
    record: &Record,
    diagnostics: &mut Vec<Diagnostic>,
) {
    for field in &record.fields {
        let qualifiers = field.annotations.payload_access();
        for qualifier in qualifiers {
            let mut stages = qualifier.stages.iter().map(|&stage| program.names.text(stage));
            if let Some(other) = stages.find(|&name| PAYLOAD_STAGES.iter().all(|row| row.0 != name))
            {
                let error = error(qualifier.span, format!("'{other}' cannot use a payload"));
                diagnostics.push(error.with_help("write caller, anyhit, closesthit or miss"));
            }
        }
        let is_nested = program.types.record(field.ty).is_some_and(is_payload);
        let problem = match (is_payload(record), is_nested, qualifiers.is_empty()) {
            (false, _, false) => Some("has access qualifiers, but its struct is no [raypayload]"),
            (_, _, false) if !is_nested => lifetime_problem(access_of(program, field)),
            _ if !keeps_qualifiers(options) => None,
            (true, true, false) => Some("is a payload itself, and so takes no access qualifiers"),
            (true, false, true) => {
                Some("needs 'read' and 'write' qualifiers, as part of a payload")
            }
            _ => None,
        };
        let name = program.names.text(field.name);
        diagnostics.extend(problem.map(|problem| error(field.span, format!("'{name}' {problem}"))));
    }
}

/// Each write needs a stage after it that reads, and each read a stage before it that writes.
fn lifetime_problem(access: PayloadAccess) -> Option<&'static str> {
    use PayloadAccess as P;
    let (early_writes, late_writes) =
        (P::CALLER_WRITES | P::ANY_HIT_WRITES, P::CLOSEST_HIT_WRITES | P::MISS_WRITES);
    let shader_reads = P::ANY_HIT_READS | P::CLOSEST_HIT_READS | P::MISS_READS;
    let has = |some| access.intersects(some);
    if (has(early_writes) && !has(shader_reads | P::CALLER_READS))
        || (has(late_writes) && !has(P::CALLER_READS))
    {
        return Some("is written by a stage after which nothing reads it");
    }
    let is_unset = (has(shader_reads) && !has(early_writes))
        || (has(P::CALLER_READS) && !has(early_writes | late_writes));
    is_unset.then_some("is read by a stage before which nothing writes it")
}

/// Tells the driver who reads and writes each member of each `[raypayload]` struct.
pub(super) fn annotate_payloads(
    module: &mut ModuleBuilder,
    program: &Program,
    options: &Options,
    types: impl IntoIterator<Item = TypeId>,
) -> Result<()> {
    for ty in types.into_iter().filter(|_| keeps_qualifiers(options)) {
        let Type::Record(id) = program.types[ty] else { continue };
        let record = &program.types.records[id];
        if is_payload(record) && !program.types.has_objects(ty) {
            let members = slots(record).map(|(_, fields)| {
                fields.iter().map(|field| access_of(program, field)).collect::<PayloadAccess>()
            });
            annotate_payload(module, &program.types.data_type(ty)?, &Vec::from_iter(members));
        }
    }
    Ok(())
}
