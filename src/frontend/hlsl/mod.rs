//! The HLSL front end.
//!
//! ```text
//! source ─preprocess─▶ tokens ─parse─▶ syntax ─check─▶ tree ─interface, lower─▶ builder
//! ```
//!
//! `check` makes every decision about names and `types`. `interface` describes the entry and its
//! resources, and has `lower` write its code. `intrinsics` is the table of built-in functions, which
//! serves both the checker and the lowering. Each stage reports all its errors before the run stops.

/// Lets a tree be indexed with the handles of its arenas.
macro_rules! indexed_by {
    ($tree:ty: $($id:ty => $field:ident: $output:ty,)*) => {$(
        impl std::ops::Index<$id> for $tree {
            type Output = $output;

            fn index(&self, id: $id) -> &$output {
                &self.$field[id]
            }
        }
    )*};
}

mod check;
pub(super) mod constant;
pub(super) mod interface;
mod intrinsics;
mod keywords;
pub(super) mod lower;
mod options;
mod parse;
mod pragmas;
mod syntax;
pub(super) mod tree;
pub(super) mod types;

pub use options::HlslVersion;

pub(crate) use options::{DenormalMode, FlowControl, Options};

use crate::builder::Shader;
use crate::container::root_signature::RootSignature;
use crate::dxil::debug::DebugInfo;
use crate::preprocess::{HlslSource, SourceFile, Token, preprocess};
use crate::{Diagnostic, ErrorKind, Interner, Result, SourceMap};
use pragmas::Pragmas;
use tree::Program;

/// All that a compilation gives, whether or not it succeeds.
pub(crate) struct Outcome {
    /// `None` if there is an error among the diagnostics, or no code was asked for.
    pub(crate) shader: Option<Shader>,
    /// That of the entry's `[RootSignature]`.
    pub(crate) root_signature: Option<RootSignature>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The kind of the first error.
    pub(crate) error_kind: ErrorKind,
    pub(crate) sources: SourceMap,
    /// The source, and then each file that it includes.
    pub(crate) files: Vec<SourceFile>,
}

pub(crate) fn compile(source: &HlslSource<'_>, options: &Options) -> Outcome {
    let mut names = Interner::with_predefined(keywords::PREDEFINED);
    let (mut sources, mut diagnostics) = (SourceMap::new(), Vec::new());
    let preprocessed =
        preprocess(source, options.dialect(), &mut names, &mut sources, &mut diagnostics);
    let mut outcome = Outcome {
        shader: None,
        root_signature: None,
        diagnostics,
        error_kind: preprocessed.error_kind.unwrap_or(ErrorKind::Invalid),
        sources,
        files: preprocessed.files,
    };
    let program = analyze(preprocessed.tokens, names, options, &mut outcome.diagnostics);
    if options.generates_code
        && !outcome.diagnostics.iter().any(Diagnostic::is_error)
        && let Err(error) = generate(&program, options, &mut outcome)
    {
        outcome.error_kind = error.kind();
        outcome.diagnostics.extend(error.into_diagnostics());
    }
    outcome
}

/// Parses and checks.
fn analyze(
    mut tokens: Vec<Token>,
    mut names: Interner,
    options: &Options,
    diagnostics: &mut Vec<Diagnostic>,
) -> Program {
    let pragmas = Pragmas::extract(&mut tokens, &names);
    let syntax = parse::parse(&tokens, &pragmas, &mut names, options, diagnostics);
    let program = check::check(&syntax, names, options, diagnostics);
    interface::check(&program, options, diagnostics);
    pragmas.apply(diagnostics, &tokens);
    program
}

fn generate(program: &Program, options: &Options, outcome: &mut Outcome) -> Result<()> {
    let path = outcome.files.first().map_or("".as_ref(), |file| file.path.as_path());
    let mut built = interface::build(program, options, path, &mut outcome.diagnostics)?;
    if options.has_debug_info {
        let mut debug = DebugInfo::new(outcome.sources.clone());
        (debug.defines, debug.arguments) = (options.defines.clone(), options.arguments.clone());
        built.module.set_debug_info(debug);
    }
    let shader = built.module.finish().map_err(|error| error.at(built.span))?;
    if let Some((text, span)) = built.root_signature {
        let signature = RootSignature::from_text(&text, options.root_signature_version);
        let checked = signature.and_then(|it| it.check_against(shader.info()).map(|()| it));
        outcome.root_signature =
            Some(checked.map_err(|it| interface::in_root_signature(&it, span))?);
    }
    outcome.shader = Some(shader);
    Ok(())
}
