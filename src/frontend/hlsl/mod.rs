//! The HLSL front end.
//!
//! ```text
//! source ─preprocess─▶ tokens ─parse─▶ syntax ─check─▶ tree ─interface, lower─▶ builder
//! ```
//!
//! `check` makes every decision about names and `types`. `interface` describes the entry and its
//! resources, and has `lower` write its code. `intrinsics` is the table of built-in functions, which
//! serves both the checker and the lowering. Each stage reports all its errors before the run stops.
//! `headers` does the first three stages once for what the permutations of a source have in common,
//! and `duplicates` all but the first once for those that turn out equal.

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
mod duplicates;
mod headers;
pub(super) mod interface;
pub(super) mod intrinsics;
mod keywords;
pub(super) mod lower;
mod options;
mod parse;
mod pragmas;
mod syntax;
pub(super) mod tree;
pub(super) mod types;
pub(crate) mod warning_groups;

pub use options::HlslVersion;

pub(crate) use binding_table::BindingTable;
pub(crate) use headers::Headers;
pub(crate) use options::{DenormalMode, FlowControl, Optimization, Options};

use std::hint::black_box;
use std::ops::ControlFlow::Continue;
use std::sync::Once;

use crate::builder::Shader;
use crate::container::root_signature::RootSignature;
use crate::dxil::debug::DebugInfo;
use crate::info::ShaderStage;
use crate::preprocess::{HlslSource, Preprocessed, SourceFile, Token, preprocess};
use crate::{Diagnostic, Error, ErrorKind, Interner, Result, SourceMap};
use check::Check;
use duplicates::{Duplicates, Original};
use parse::{Input, Parse};
use pragmas::Pragmas;
use tree::Program;

/// All that a compilation gives, whether or not it succeeds.
pub(crate) struct Outcome {
    /// `None` if there is an error among the diagnostics, or no code was asked for.
    pub(crate) shader: Option<Shader>,
    /// That of the macro that the options name, or else of the entry's `[RootSignature]`.
    pub(crate) root_signature: Option<RootSignature>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The kind of the first error.
    pub(crate) error_kind: ErrorKind,
    pub(crate) sources: SourceMap,
    /// The source, and then each file that it includes.
    pub(crate) files: Vec<SourceFile>,
    /// Kept back until the source is checked, since the checker says less after a syntax error.
    root_signature_error: Option<Error>,
}

impl Outcome {
    /// Takes what it needs of the preprocessor's work, and passes the tokens on.
    fn begin(
        mut preprocessed: Preprocessed,
        names: &mut Interner,
        mut sources: SourceMap,
        diagnostics: Vec<Diagnostic>,
        options: &Options,
    ) -> (Self, Vec<Token>) {
        let is_needed = options.generates_code && preprocessed.error_kind.is_none();
        // A build gives the flag to all its shaders, so DXC passes over a source without the macro.
        let is_defined = |name| names.get(name).is_some_and(|name| preprocessed.is_defined(name));
        let name = options.root_signature_macro.as_deref();
        let signature = name.filter(|&name| is_needed && is_defined(name)).map(|name| {
            let version = options.root_signature_version;
            RootSignature::from_macro(&mut preprocessed, name, names, &mut sources, version)
        });
        let (root_signature, root_signature_error) = match signature.transpose() {
            // A library's is checked, and not stored.
            Ok(_) if options.stage == Some(ShaderStage::Library) => (None, None),
            Ok(signature) => (signature, None),
            Err(error) => (None, Some(error)),
        };
        let outcome = Self {
            shader: None,
            root_signature,
            diagnostics,
            error_kind: preprocessed.error_kind.unwrap_or(ErrorKind::Invalid),
            sources,
            files: preprocessed.files,
            root_signature_error,
        };
        (outcome, preprocessed.tokens)
    }

    fn has_errors(&self) -> bool {
        self.root_signature_error.is_some() || self.diagnostics.iter().any(Diagnostic::is_error)
    }

    fn fail(&mut self, error: Error) {
        self.error_kind = error.kind();
        self.diagnostics.extend(error.into_diagnostics());
    }
}

pub(crate) fn compile(source: &HlslSource<'_>, options: &Options) -> Outcome {
    compile_whole(source, options, None)
}

/// Reads the source from its start.
fn compile_whole(
    source: &HlslSource<'_>,
    options: &Options,
    duplicates: Option<&Duplicates>,
) -> Outcome {
    keep_freed_memory();
    let mut names = Interner::with_predefined(keywords::PREDEFINED);
    let (mut sources, mut diagnostics) = (SourceMap::new(), Vec::new());
    let preprocessed =
        preprocess(source, options.dialect(), &mut names, &mut sources, &mut diagnostics);
    let (mut outcome, mut tokens) =
        Outcome::begin(preprocessed, &mut names, sources, diagnostics, options);
    let flow = duplicates.map(|it| it.complete(&mut outcome, None, &tokens, &names, options));
    let Continue(original) = flow.unwrap_or(Continue(None)) else { return outcome };
    let diagnostics = &mut outcome.diagnostics;
    let (mut pragmas, mut parse) = (Pragmas::default(), Parse::default());
    pragmas.extract(&mut tokens, 0, &names);
    let declarations = parse.declarations(Input {
        tokens: &tokens,
        pragmas: &pragmas,
        interner: &mut names,
        options,
        diagnostics,
    });
    let entry = options.only_root().and_then(|entry| names.get(entry));
    let unused = entry.map(|entry| parse.functions.unused(&tokens, names.len(), entry));
    if !pragmas.concern_warnings() {
        tokens = Vec::new();
    }
    let check = Check::new(&parse.syntax, names, options).dropping(unused.unwrap_or_default());
    let program = check.finish(&parse.syntax, &declarations, diagnostics);
    interface::check(&program, options, diagnostics);
    pragmas.apply(diagnostics, tokens.iter());
    drop((tokens, parse, declarations));
    conclude(program, options, outcome, original)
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
fn conclude(
    program: Program,
    options: &Options,
    mut outcome: Outcome,
    original: Option<Original<'_>>,
) -> Outcome {
    if let Some(error) = outcome.root_signature_error.take() {
        outcome.fail(error);
    }
    if options.generates_code
        && !outcome.has_errors()
        && let Err(error) = generate(program, options, &mut outcome)
    {
        outcome.fail(error);
    }
    if let Some(original) = original {
        original.keep(&outcome);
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
        built.module.set_debug_info(debug);
    }
    let shader = built.module.finish().map_err(|error| error.at(built.span))?;
    if let Some((text, span)) = built.root_signature.filter(|_| outcome.root_signature.is_none()) {
        let signature = RootSignature::from_text(&text, options.root_signature_version);
        let checked = signature.and_then(|signature| match options.strips_root_signature {
            true => Ok(signature),
            false => signature.check_against(shader.info()).map(|()| signature),
        });
        outcome.root_signature =
            Some(checked.map_err(|it| interface::in_root_signature(&it, span))?);
    }
    outcome.shader = Some(shader);
    Ok(())
}
