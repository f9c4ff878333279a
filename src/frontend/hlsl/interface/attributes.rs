//! The attributes of functions, parameters and structs: which exist, and what they take.

use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::tree::{Attribute, AttributeArgument};
use crate::info::{ShaderStage, StageMask, stages};
use crate::support::code;
use crate::{Diagnostic, Span};

/// What an attribute can stand before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    Function,
    Parameter,
    Struct,
}

#[derive(Clone, Copy)]
enum Takes {
    Integer,
    Float,
    String,
    /// One of these strings.
    Word(&'static [&'static str]),
    Anything,
}

struct Form {
    name: &'static str,
    subjects: &'static [Subject],
    arguments: &'static [Takes],
    required: usize,
    /// The stages whose entries may have it.
    stages: StageMask,
}

impl Form {
    const fn new(name: &'static str, arguments: &'static [Takes], stages: StageMask) -> Self {
        Self { name, subjects: &[Subject::Function], arguments, required: arguments.len(), stages }
    }

    const fn requiring(self, required: usize) -> Self {
        Self { required, ..self }
    }

    const fn on(self, subjects: &'static [Subject]) -> Self {
        Self { subjects, ..self }
    }
}

const FORMS: &[Form] = {
    use {Subject::*, Takes::*};
    const ANY: StageMask = StageMask::all();
    const HULL: StageMask = StageMask::HULL;
    const NODE: StageMask = StageMask::NODE;
    const STAGES: &[&str] = &[
        "compute",
        "vertex",
        "pixel",
        "hull",
        "domain",
        "geometry",
        "raygeneration",
        "intersection",
        "anyhit",
        "closesthit",
        "miss",
        "callable",
        "mesh",
        "amplification",
        "node",
    ];
    const PARTITIONINGS: &[&str] = &["integer", "fractional_even", "fractional_odd", "pow2"];
    const TOPOLOGIES: &[&str] = &["point", "line", "triangle", "triangle_cw", "triangle_ccw"];
    &[
        Form::new("shader", &[Word(STAGES)], ANY),
        Form::new("RootSignature", &[String], ANY),
        Form::new("noinline", &[], ANY),
        Form::new("experimental", &[String, String], ANY),
        Form::new("waveopsincludehelperlanes", &[], ANY),
        Form::new("numthreads", &[Integer; 3], StageMask::GROUPED),
        Form::new("GroupSharedLimit", &[Integer], StageMask::GROUPED),
        Form::new("wavesize", &[Integer; 3], stages![COMPUTE NODE]).requiring(1),
        Form::new("clipplanes", &[Anything; 6], StageMask::VERTEX).requiring(0),
        Form::new("earlydepthstencil", &[], StageMask::PIXEL),
        Form::new("maxvertexcount", &[Integer], StageMask::GEOMETRY),
        Form::new("instance", &[Integer], StageMask::GEOMETRY),
        Form::new("domain", &[Word(&["tri", "quad", "isoline"])], stages![HULL DOMAIN]),
        Form::new("patchconstantfunc", &[String], HULL),
        Form::new("outputcontrolpoints", &[Integer], HULL),
        Form::new("maxtessfactor", &[Float], HULL),
        // DXC only warns of these two on another stage.
        Form::new("partitioning", &[Word(PARTITIONINGS)], ANY),
        Form::new("outputtopology", &[Word(TOPOLOGIES)], ANY),
        Form::new("nodelaunch", &[Word(&["broadcasting", "coalescing", "thread"])], NODE),
        Form::new("nodeisprogramentry", &[], NODE),
        Form::new("nodeid", &[String, Integer], NODE).requiring(1).on(&[Function, Parameter]),
        Form::new("nodelocalrootargumentstableindex", &[Integer], NODE),
        Form::new("nodeshareinputof", &[String, Integer], NODE).requiring(1),
        Form::new("nodedispatchgrid", &[Integer; 3], NODE),
        Form::new("nodemaxdispatchgrid", &[Integer; 3], NODE),
        Form::new("nodemaxrecursiondepth", &[Integer], NODE),
        Form::new("MaxRecords", &[Integer], NODE).on(&[Parameter]),
        Form::new("maxrecordssharedwith", &[Anything], NODE).on(&[Parameter]),
        Form::new("NodeArraySize", &[Integer], NODE).on(&[Parameter]),
        Form::new("allowsparsenodes", &[], NODE).on(&[Parameter]),
        Form::new("unboundedsparsenodes", &[], NODE).on(&[Parameter]),
        Form::new("nodetrackrwinputsharing", &[], NODE).on(&[Struct]),
        Form::new("raypayload", &[], ANY).on(&[Struct]),
    ]
};

/// DXC knows the attributes that have capitals here only in that letter case, and others in any.
pub(crate) fn attribute_name(written: &str) -> String {
    match FORMS.iter().any(|form| form.name == written) {
        true => written.into(),
        false => written.to_ascii_lowercase(),
    }
}

fn form_of(attribute: &Attribute) -> Option<&'static Form> {
    FORMS.iter().find(|form| form.name == attribute.name)
}

pub(super) fn error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("attribute", message).at(span)
}

/// The attributes of one declaration. Its getters assume that [`check`](Self::check) has passed.
#[derive(Clone, Copy)]
pub(super) struct Attributes<'p>(pub(super) &'p [Attribute]);

impl<'p> Attributes<'p> {
    /// Of several, the last counts.
    pub(super) fn get(self, name: &str) -> Option<&'p Attribute> {
        self.0.iter().rfind(|attribute| attribute.name == name)
    }

    pub(super) fn has(self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Its arguments, with 0 for each that is missing or is no number.
    pub(super) fn integers<const N: usize>(self, name: &str) -> Option<[u32; N]> {
        let arguments = &self.get(name)?.arguments;
        Some(std::array::from_fn(|at| arguments.get(at).and_then(|it| integer(&it.0)).unwrap_or(0)))
    }

    pub(super) fn integer(self, name: &str) -> Option<u32> {
        self.integers(name).map(|[first]| first)
    }

    #[allow(clippy::cast_possible_truncation, reason = "it rounds to the nearest")]
    pub(super) fn float(self, name: &str) -> Option<f32> {
        match self.get(name)?.arguments.first()?.0 {
            AttributeArgument::Number(Number::Float(value)) => Some(value as f32),
            AttributeArgument::Number(Number::Integer(value)) => Some(value as f32),
            _ => None,
        }
    }

    pub(super) fn string(self, name: &str) -> Option<(&'p str, Span)> {
        match self.get(name)?.arguments.first()? {
            (AttributeArgument::String(text), span) => Some((text, *span)),
            _ => None,
        }
    }

    /// What its string stands for among these words.
    pub(super) fn word<T: Copy>(self, name: &str, meanings: &[(&str, T)]) -> Option<T> {
        let (text, _) = self.string(name)?;
        meanings.iter().find(|(word, _)| *word == text).map(|row| row.1)
    }

    /// The stage that `[shader]` names, or the only one that another attribute applies to. In a
    /// library, either makes a function an entry.
    pub(super) fn implied_stage(self) -> Option<ShaderStage> {
        const IMPLYING: [(&str, ShaderStage); 6] = [
            ("patchconstantfunc", ShaderStage::Hull),
            ("domain", ShaderStage::Domain),
            ("maxvertexcount", ShaderStage::Geometry),
            ("instance", ShaderStage::Geometry),
            ("clipplanes", ShaderStage::Vertex),
            ("earlydepthstencil", ShaderStage::Pixel),
        ];
        self.stage().or_else(|| IMPLYING.iter().find(|row| self.has(row.0)).map(|row| row.1))
    }

    /// The stage that `[shader]` names.
    pub(super) fn stage(self) -> Option<ShaderStage> {
        code::by_name(self.string("shader")?.0).ok()
    }

    pub(super) fn check(self, subject: Subject, diagnostics: &mut Vec<Diagnostic>) {
        for attribute in self.0 {
            let Attribute { name, span, .. } = attribute;
            match form_of(attribute) {
                Some(form) if form.subjects.contains(&subject) => {
                    check_arguments(attribute, form, diagnostics);
                }
                Some(_) => diagnostics.push(error(
                    *span,
                    format!("attribute '{name}' does not apply to this kind of declaration"),
                )),
                None => diagnostics.push(
                    Diagnostic::warning(
                        "unknown-attributes",
                        format!("unknown attribute '{name}' ignored"),
                    )
                    .at(*span),
                ),
            }
        }
        let mut stages = self.0.iter().filter(|attribute| attribute.name == "shader");
        let stage_of = |attribute| Attributes(std::slice::from_ref(attribute)).stage();
        if let Some(other) = stages.find(|&attribute| stage_of(attribute) != self.stage()) {
            diagnostics.push(error(other.span, "a function can be the entry of only one stage"));
        }
    }

    /// Reports those that an entry of this stage cannot have.
    pub(super) fn check_stage(self, stage: ShaderStage, diagnostics: &mut Vec<Diagnostic>) {
        for attribute in self.0 {
            if form_of(attribute).is_some_and(|form| !stage.is_in(form.stages)) {
                let name = &attribute.name;
                let message = format!("attribute '{name}' does not apply to a {stage} shader");
                diagnostics.push(error(attribute.span, message));
            }
        }
    }
}

#[allow(clippy::cast_possible_truncation, reason = "the cast saturates, and the range is checked")]
fn integer(argument: &AttributeArgument) -> Option<u32> {
    match *argument {
        AttributeArgument::Number(Number::Integer(value)) => value.try_into().ok(),
        AttributeArgument::Number(Number::Float(value)) if value.fract() == 0.0 => {
            (value as i64).try_into().ok()
        }
        _ => None,
    }
}

fn check_arguments(attribute: &Attribute, form: &Form, diagnostics: &mut Vec<Diagnostic>) {
    let (name, given) = (&attribute.name, attribute.arguments.len());
    let (least, most) = (form.required, form.arguments.len());
    if !(least..=most).contains(&given) {
        let count = match (least, most) {
            (0, 0) => "no arguments".into(),
            (1, 1) => "one argument".into(),
            _ if least == most => format!("{most} arguments"),
            _ => format!("{least} to {most} arguments"),
        };
        let message = format!("attribute '{name}' takes {count}, not {given}");
        return diagnostics.push(error(attribute.span, message));
    }
    for ((argument, span), takes) in attribute.arguments.iter().zip(form.arguments) {
        let needed = match (takes, argument) {
            (Takes::Anything, _)
            | (Takes::Float, AttributeArgument::Number(_))
            | (Takes::String, AttributeArgument::String(_)) => continue,
            (Takes::Integer, _) if integer(argument).is_some() => continue,
            (Takes::Word(words), AttributeArgument::String(text))
                if words.contains(&text.as_str()) =>
            {
                continue;
            }
            (Takes::Integer, _) => "a constant that fits in a uint".into(),
            (Takes::Float, _) => "a constant number".into(),
            (Takes::String, _) => "a string".into(),
            (Takes::Word(words), _) => format!("one of \"{}\"", words.join("\", \"")),
        };
        diagnostics.push(error(*span, format!("attribute '{name}' needs {needed} here")));
    }
}
