//! The HLSL front end.
//!
//! ```text
//! source ─preprocess─▶ tokens ─parse─▶ syntax ─check─▶ tree ─interface, lower─▶ builder
//! ```
//!
//! `check` makes every decision about names and `types`. `interface` describes the entry and its
//! resources, and has `lower` write its code. `intrinsics` is the table of built-in functions, which
//! serves both the checker and the lowering. Each stage reports all its errors before the run stops.
//! `headers` does the first three stages once for what the permutations of a source have in common.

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

mod binding_table;
mod check;
pub(super) mod constant;
mod headers;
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

pub(crate) use binding_table::BindingTable;
pub(crate) use headers::Headers;
pub(crate) use options::{DenormalMode, FlowControl, Options};

use std::hint::black_box;
use std::sync::Once;

use crate::builder::Shader;
use crate::container::root_signature::RootSignature;
use crate::dxil::debug::DebugInfo;
use crate::preprocess::{HlslSource, Preprocessed, SourceFile, preprocess};
use crate::{Diagnostic, ErrorKind, Interner, Result, SourceMap};
use check::Check;
use parse::{Input, Parse};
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

impl Outcome {
    fn new(
        diagnostics: Vec<Diagnostic>,
        error_kind: Option<ErrorKind>,
        sources: SourceMap,
        files: Vec<SourceFile>,
    ) -> Self {
        let error_kind = error_kind.unwrap_or(ErrorKind::Invalid);
        Self { shader: None, root_signature: None, diagnostics, error_kind, sources, files }
    }
}

pub(crate) fn compile(source: &HlslSource<'_>, options: &Options) -> Outcome {
    keep_freed_memory();
    let mut names = Interner::with_predefined(keywords::PREDEFINED);
    let (mut sources, mut diagnostics) = (SourceMap::new(), Vec::new());
    let preprocessed =
        preprocess(source, options.dialect(), &mut names, &mut sources, &mut diagnostics);
    let Preprocessed { mut tokens, files, error_kind, .. } = preprocessed;
    let (mut pragmas, mut parse) = (Pragmas::default(), Parse::default());
    pragmas.extract(&mut tokens, 0, &names);
    let declarations = parse.declarations(Input {
        tokens: &tokens,
        pragmas: &pragmas,
        interner: &mut names,
        options,
        diagnostics: &mut diagnostics,
    });
    let entry = options.only_root().and_then(|entry| names.get(entry));
    let unused = entry.map(|entry| parse.functions.unused(&tokens, names.len(), entry));
    if !pragmas.concern_warnings() {
        tokens = Vec::new();
    }
    let check = Check::new(&parse.syntax, names, options).dropping(unused.unwrap_or_default());
    let program = check.finish(&parse.syntax, &declarations, &mut diagnostics);
    interface::check(&program, options, &mut diagnostics);
    pragmas.apply(&mut diagnostics, tokens.iter());
    drop((tokens, parse, declarations));
    conclude(program, options, Outcome::new(diagnostics, error_kind, sources, files))
}

/// glibc returns freed memory to the kernel once that is twice the largest block freed so far. Each
/// compilation would then fault all its pages in again, which is a fifth of its time. So this frees
/// one large block, which it never touches.
fn keep_freed_memory() {
    const BYTES: usize = 16 << 20;
    static DONE: Once = Once::new();
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        DONE.call_once(|| drop(black_box(Vec::<u8>::with_capacity(BYTES))));
    }
}

/// Generates the code of a checked program, unless it has errors.
fn conclude(program: Program, options: &Options, mut outcome: Outcome) -> Outcome {
    if options.generates_code
        && !outcome.diagnostics.iter().any(Diagnostic::is_error)
        && let Err(error) = generate(program, options, &mut outcome)
    {
        outcome.error_kind = error.kind();
        outcome.diagnostics.extend(error.into_diagnostics());
    }
    outcome
}

fn generate(program: Program, options: &Options, outcome: &mut Outcome) -> Result<()> {
    let path = outcome.files.first().map_or("".as_ref(), |file| file.path.as_path());
    let mut built = interface::build(&program, options, path, &mut outcome.diagnostics)?;
    drop(program);
    if options.has_debug_info {
        let mut debug = DebugInfo::new(outcome.sources.clone());
        (debug.defines, debug.arguments) = (options.defines.clone(), options.arguments.clone());
        debug.has_reflection = !options.strips_reflection;
        built.module.set_debug_info(debug);
    }
    let shader = built.module.finish().map_err(|error| error.at(built.span))?;
    if let Some((text, span)) = built.root_signature.filter(|_| !options.replaces_root_signature) {
        let signature = RootSignature::from_text(&text, options.root_signature_version);
        let checked = signature.and_then(|it| it.check_against(shader.info()).map(|()| it));
        outcome.root_signature =
            Some(checked.map_err(|it| interface::in_root_signature(&it, span))?);
    }
    outcome.shader = Some(shader);
    Ok(())
}
