//! Validates a shader as Microsoft's validator does, and says where and why it fails.
//!
//! [`validate`](crate::validate()) is the entry point. Each [`Fault`] names a [`Rule`].

// A module goes through three steps, and every step adds to one list of findings:
//
// 1. `llvm/` checks that it is well-formed IR.
// 2. `analysis` reads its metadata into a `ModuleInfo`, and `info::check` checks that. If reading
//    fails, nothing more can be said.
// 3. The families of rules look at both through a `Context`: `metadata`, `entry`, `signature/`
//    and `resource` at what is declared, `code/` at function bodies, and `needs` at whether the
//    two agree. `hazards` then warns of valid code that drivers fail on.
//
// `locate` then turns the handles in the findings into names, text and source lines. The rules on
// a container's parts are in `verify`, which compares them with the parts that it generates.

mod code;
mod constant_buffer;
mod context;
mod entry;
mod fault;
mod hazards;
mod llvm;
mod locate;
mod location;
mod metadata;
mod needs;
mod resource;
mod signature;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cell::RefCell;

pub use crate::info::check::Rule;
pub use fault::{Fault, FaultKind, Validation};
pub use location::{Location, SourceLine};

pub(crate) use context::{Context, Findings, Place};

use crate::dxil::analysis::{self, Analysis, Annotations, CodeFacts, Notes};
use crate::info::ShaderModel;
use crate::info::check::{Purpose, Subject};
use crate::ir::Module;
use crate::ir::text::{Parsed, TextLines};
use crate::{Diagnostic, Error, ErrorKind, ModuleInfo, Placed, Result};
use locate::Locator;

/// Where a module comes from, which decides what it may hold and how its faults are located.
#[derive(Clone, Copy, Default)]
pub(crate) struct Origin<'a> {
    /// Whether it is a container's DXIL part. Otherwise it may still hold what packing moves to
    /// other parts: a root signature, subobjects and debug information.
    pub(crate) is_packed: bool,
    /// The same module with debug information.
    pub(crate) debug: Option<&'a Module>,
    /// The lines of the text that it was parsed from.
    pub(crate) lines: Option<&'a TextLines>,
}

/// A validation, with what the checks of a container need from it.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) validation: Validation,
    /// The module's description, if parts can be generated from it.
    pub(crate) info: Option<ModuleInfo>,
    pub(crate) fidelity: Fidelity,
    /// What Microsoft's validator accepts, but packing refuses.
    pub(crate) packing_errors: Vec<Error>,
}

/// How closely the parts that are generated from a description follow DXC's.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fidelity {
    #[default]
    Exact,
    /// The description has stand-ins, or values that no part was made to hold.
    Approximate,
}

/// Validates bitcode. An error means that it is another kind of file, or past a limit.
pub(crate) fn bitcode(bitcode: &[u8]) -> Result<Validation> {
    match parse(bitcode) {
        Ok(parsed) => module(&parsed),
        Err(error) if matches!(error.kind(), ErrorKind::WrongFormat | ErrorKind::LimitExceeded) => {
            Err(error)
        }
        Err(error) => Ok(Validation { faults: vec![unreadable(&error)], warnings: Vec::new() }),
    }
}

/// Validates a module in LLVM's assembly language. An error means that it cannot be parsed.
pub(crate) fn text(text: &str) -> Result<Validation> {
    let Parsed { module, source_map } = crate::ir::text::parse(text)?;
    Ok(check(&module, Origin { lines: Some(&source_map), ..Origin::default() })?.validation)
}

/// Validates a module as it will be once packed. An error means that it is past a limit.
pub(crate) fn module(module: &Module) -> Result<Validation> {
    Ok(check(module, Origin::default())?.validation)
}

/// Refuses a module that is not well-formed IR. It need not be DXIL yet.
pub(crate) fn require_well_formed(module: &Module) -> Result<()> {
    let findings = Findings::default();
    llvm::check(module, &findings);
    let faults = Locator::new(module, Origin::default(), None).locate(findings);
    Validation { faults, warnings: Vec::new() }.into_result()
}

/// Reads bitcode, and refuses what DXC's reader refuses beyond ours.
pub(crate) fn parse(bitcode: &[u8]) -> Result<Module> {
    let module = Module::parse(bitcode)?;
    match bitcode.len() % 4 {
        0 => Ok(module),
        stray => Err(Error::malformed(format!("the bitcode ends in {stray} stray bytes"))),
    }
}

/// The fault of bitcode that cannot be read.
pub(crate) fn unreadable(error: &Error) -> Fault<Rule> {
    let place = error.offset().map_or(String::new(), |offset| format!(" (at byte {offset})"));
    Fault::of_rule(Rule::BitcodeValid, format!("{}{place}", error.message()))
}

/// Applies every rule to a module. An error means that it is past a limit.
pub(crate) fn check(module: &Module, origin: Origin<'_>) -> Result<Outcome> {
    // Debug information is checked as packing leaves it: gone from the code, but there to ask.
    let mut code = Cow::Borrowed(module);
    let mut origin = origin;
    if !origin.is_packed && module.has_debug_info() {
        code.to_mut().strip_debug_info();
        origin.debug = Some(module);
    }
    let (module, findings) = (&*code, Findings::default());
    let mut outcome = Outcome::default();
    llvm::check(module, &findings);

    let (declared, notes) = read_metadata(module, &findings, &mut outcome)?;
    let Some((analysis, annotations)) = declared else {
        outcome.validation.faults = Locator::new(module, origin, None).locate(findings);
        return Ok(outcome);
    };
    let cx = Context { module, info: &analysis.info, analysis: &analysis, findings: &findings };
    let is_sound = check_description(&cx, &mut outcome) && notes.is_sound();
    metadata::check(&cx, origin.is_packed);
    entry::check(&cx);
    signature::check(&cx);
    resource::check(&cx, &annotations)?;
    code::check(&cx)?;
    let facts = CodeFacts::gather(module, &analysis)?;
    let warnings = Findings::default();
    needs::check(&cx, &facts, &warnings)?;
    if findings.count() == 0 {
        hazards::check(&cx, &warnings);
    }
    if !origin.is_packed {
        needs::check_atomic_marks(&cx, &facts);
    }

    let locator = Locator::new(module, origin, Some((&analysis, &notes)));
    outcome.validation.faults = locator.locate(findings);
    outcome.validation.warnings = locator.locate(warnings);
    outcome.validation.warnings.extend(preview_warning(&analysis.info));
    if is_sound && origin.is_packed {
        outcome.info = complete(analysis.info, &facts)
            .map_err(|error| outcome.packing_errors.push(error))
            .ok();
    }
    Ok(outcome)
}

/// The description and the type annotations, unless the metadata is beyond reading.
fn read_metadata(
    module: &Module,
    findings: &Findings,
    outcome: &mut Outcome,
) -> Result<(Option<(Analysis, Annotations)>, Notes)> {
    let notes = RefCell::default();
    let read = match analysis::is_front_end(module) {
        true => Err(Error::invalid("the module has no dx.entryPoints, so it is not DXIL yet")),
        false => Analysis::for_validation(module, &notes),
    };
    let notes = notes.into_inner();
    if !notes.errors.is_empty() {
        outcome.fidelity = Fidelity::Approximate;
    }
    for Placed { place, error } in &notes.errors {
        match error.rule() {
            Some(rule) => findings.fault(rule, *place, error.message()),
            None => outcome.packing_errors.push(error.clone()),
        }
    }
    match &read {
        Err(error) if error.kind() == ErrorKind::LimitExceeded => return Err(error.clone()),
        Err(error) => findings.fault(Rule::MetaWellFormed, notes.last_node, error.message()),
        Ok(_) => {}
    }
    Ok((read.ok(), notes))
}

/// The checks that packing has too. Returns whether the description keeps the validator's.
fn check_description(cx: &Context<'_>, outcome: &mut Outcome) -> bool {
    let mut is_sound = true;
    for Placed { place: subject, error } in cx.info.errors(Purpose::Validation) {
        let rule = error.rule();
        match rule {
            Some(rule) => cx.fault(rule, subject, error.message()),
            None => outcome.packing_errors.push(subject.introduce(cx.info, error)),
        }
        is_sound &= rule.is_none();
        if subject != Subject::Module {
            outcome.fidelity = Fidelity::Approximate;
        }
    }
    is_sound
}

/// Adds to a description what only the code shows.
fn complete(mut info: ModuleInfo, facts: &CodeFacts<'_>) -> Result<ModuleInfo> {
    match info.is_library() {
        true => facts.describe_library(&mut info)?,
        false => facts.mark_atomics(&mut info),
    }
    Ok(info)
}

fn preview_warning(info: &ModuleInfo) -> Option<Fault<Rule>> {
    let model = info.shader_model;
    (model == ShaderModel::NEWEST && model.is_preview()).then(|| {
        let message = format!(
            "shader model {model} is a preview, whose rules are not final: its new operations are \
             checked for their types and stages, but not against all that a release may demand"
        );
        let warning = Diagnostic::warning(Rule::SmName.name(), message)
            .with_help("have the preview of Microsoft's validator check the shader too");
        Fault::with_no_place(FaultKind::Bitcode, Rule::SmName, warning)
    })
}
