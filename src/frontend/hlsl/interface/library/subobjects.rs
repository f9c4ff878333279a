//! The globals that describe parts of a ray tracing state object.

use crate::container::root_signature::RootSignature;
use crate::frontend::hlsl::interface::in_root_signature;
use crate::frontend::hlsl::options::Options;
use crate::frontend::hlsl::tree::{ExprId, ExprKind, Program, Variable};
use crate::frontend::hlsl::types::{ObjectKind, SubobjectType};
use crate::info::{HitGroupKind, PipelineFlags, StateObjectFlags, Subobject, SubobjectKind};
use crate::{Diagnostic, Error, Result, Span};

pub(super) fn all(
    program: &Program,
    options: &Options,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Subobject> {
    let subobjects = program.globals.iter().map(|&id| &program[id]).filter_map(|variable| {
        let ObjectKind::Subobject(ty) = program.types.object(variable.ty)?.kind else {
            return None;
        };
        let subobject = describe(program, options, variable, ty);
        subobject
            .map_err(|error| diagnostics.extend(error.at(variable.span).into_diagnostics()))
            .ok()
    });
    subobjects.collect()
}

fn describe(
    program: &Program,
    options: &Options,
    variable: &Variable,
    ty: SubobjectType,
) -> Result<Subobject> {
    use SubobjectType as T;
    let name = program.names.text(variable.name);
    let Some(ExprKind::Construct(fields)) = variable.initializer.map(|it| program[it].kind) else {
        return Err(Error::invalid("a subobject needs an initializer list"));
    };
    let mut fields = Fields { program, rest: &program[fields] };
    let subobject = match ty {
        T::GlobalRootSignature | T::LocalRootSignature => {
            let (span, text) = (fields.next_span(), fields.name()?);
            let signature = RootSignature::from_text(&text, options.root_signature_version)
                .map_err(|error| in_root_signature(&error, span))?;
            match ty {
                T::GlobalRootSignature => Subobject::global_root_signature(name, &signature)?,
                _ => Subobject::local_root_signature(name, &signature)?,
            }
        }
        _ => Subobject::new(name, fields.kind(ty)?),
    };
    match fields.rest.first() {
        Some(&extra) => {
            Err(Error::invalid("the subobject has too many fields").at(program[extra].span))
        }
        None => Ok(subobject),
    }
}

struct Fields<'p> {
    program: &'p Program,
    rest: &'p [ExprId],
}

impl Fields<'_> {
    fn kind(&mut self, ty: SubobjectType) -> Result<SubobjectKind> {
        use {SubobjectKind as K, SubobjectType as T};
        Ok(match ty {
            T::StateObjectConfig => {
                K::StateObjectConfig(StateObjectFlags::from_bits_retain(self.number()?))
            }
            T::ExportsAssociation => {
                let (subobject, list) = (self.name()?, self.string()?);
                let exports = list.split(';').filter(|name| !name.is_empty());
                K::Association { subobject, exports: exports.map(String::from).collect() }
            }
            T::ShaderConfig => K::ShaderConfig {
                max_payload_bytes: self.number()?,
                max_attribute_bytes: self.number()?,
            },
            T::PipelineConfig => K::PipelineConfig { max_recursion_depth: self.number()? },
            T::PipelineConfig1 => K::PipelineConfig1 {
                max_recursion_depth: self.number()?,
                flags: PipelineFlags::from_bits_retain(self.number()?),
            },
            _ => {
                let (any_hit, closest_hit) = (self.string()?, self.string()?);
                let (kind, intersection) = match ty {
                    T::ProceduralHitGroup => (HitGroupKind::Procedural, self.name()?),
                    _ => (HitGroupKind::Triangles, String::new()),
                };
                K::HitGroup { kind, any_hit, closest_hit, intersection }
            }
        })
    }

    /// The next field, if it is a constant that `read` takes.
    fn next<T>(&mut self, what: &str, read: impl Fn(ExprKind) -> Option<T>) -> Result<T> {
        let program = self.program;
        let missing = || Error::invalid("the subobject has too few fields");
        let &field = self.rest.split_off_first().ok_or_else(missing)?;
        let mut forms = std::iter::successors(Some(field), |&expr| match program[expr].kind {
            ExprKind::Convert(inner) => Some(inner),
            // An initializer comes before any use, so this ends.
            ExprKind::Variable(id) if !program[id].is_assigned => {
                program[id].initializer.filter(|value| value.index() < expr.index())
            }
            _ => None,
        });
        forms.find_map(|expr| read(program[expr].kind)).ok_or_else(|| {
            Error::invalid(format!("this field must be {what}")).at(program[field].span)
        })
    }

    fn next_span(&self) -> Span {
        self.rest.first().map_or(Span::NONE, |&field| self.program[field].span)
    }

    fn number(&mut self) -> Result<u32> {
        self.next("a constant uint", |kind| match kind {
            ExprKind::Constant(number) => number.integer()?.try_into().ok(),
            _ => None,
        })
    }

    fn string(&mut self) -> Result<String> {
        let names = &self.program.names;
        self.next("a string", |kind| match kind {
            ExprKind::String(text) => Some(names.text(text).into()),
            _ => None,
        })
    }

    fn name(&mut self) -> Result<String> {
        let span = self.next_span();
        let text = Some(self.string()?).filter(|text| !text.is_empty());
        text.ok_or_else(|| Error::invalid("this field cannot be empty").at(span))
    }
}
