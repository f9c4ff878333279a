//! GLSL for Vulkan, as a second dialect of the HLSL front end.
//!
//! ```text
//! source ─preprocess─▶ tokens ─check─▶ HLSL's typed tree + Shader ─lower─▶ vulkan::Invocation
//! ```
//!
//! GLSL declares all before its use, so `check` parses and checks in one pass, with no syntax
//! tree. What HLSL's tree has no node for is an [`Operation`], which `lower` writes through the
//! same code as SPIR-V's instructions.

mod check;
mod directives;
mod lower;
mod operation;

pub(super) use self::directives::version_line;
use self::operation::Operation;
use super::Options;
use super::hlsl::lower::Reach;
use super::hlsl::tree::{self, FunctionId, VariableId};
use super::vulkan::shader::{GlobalId, GlobalKind, Shader, Tessellation};
use super::vulkan::{self, choices};
use crate::info::ShaderStage;
use crate::preprocess::{Dialect, HlslSource, Language, preprocess};
use crate::support::FastMap;
use crate::{Diagnostic, Error, ErrorKind, Interner, Result, SourceMap};

/// A checked source, under one set of macros and specialization constants.
pub(super) struct Program {
    checked: Checked,
    reach: Option<Reach>,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) includes: Vec<std::path::PathBuf>,
}

struct Checked {
    tree: tree::Program,
    /// What each of the tree's foreign nodes does.
    /// With it is a bit for each argument that it takes as a place.
    operations: Vec<(Operation, u32)>,
    shader: Shader,
    /// The variables that the shader's description has. Any other uniform is a ray query.
    globals: FastMap<VariableId, GlobalId>,
    ray_queries: Vec<VariableId>,
    main: Option<FunctionId>,
    /// The name and the ID of each specialization constant. A workgroup's size has no name.
    constants: Vec<(Option<String>, u32)>,
}

impl std::fmt::Debug for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Program").field("stage", &self.checked.shader.stage).finish_non_exhaustive()
    }
}

impl Program {
    pub(super) fn parse(
        source: HlslSource<'_>,
        text: &str,
        stage: ShaderStage,
        options: &Options,
        sources: &mut SourceMap,
    ) -> Result<Self> {
        if matches!(stage, ShaderStage::Library | ShaderStage::Node) {
            return Err(vulkan::unsupported(format_args!("GLSL for the {stage} stage")));
        }
        let source = directives::with_predefined(source, text, stage);
        let (mut names, mut diagnostics) = (Interner::default(), Vec::new());
        let dialect = Dialect { language: Language::Glsl, ..Dialect::default() };
        let mut preprocessed = preprocess(&source, dialect, &mut names, sources, &mut diagnostics);
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Error::listing(
                preprocessed.error_kind.unwrap_or(ErrorKind::Invalid),
                diagnostics,
            ));
        }
        let directives = directives::extract(&mut preprocessed.tokens, &names)?;
        let mut checked = check::check(&preprocessed.tokens, names, stage, options)
            .map_err(|error| directives.explain(error))?;
        checked.shader.modes.is_precise |= directives.is_invariant;
        let reach = checked.main.map(|main| Reach::of(&checked.tree, &[main])).transpose()?;
        for variable in reach.iter().flat_map(|reach| &reach.globals) {
            if let Some(&global) = checked.globals.get(variable) {
                checked.shader.globals[global].is_used = true;
            }
        }
        let includes = preprocessed.files.into_iter().skip(1).map(|file| file.path).collect();
        Ok(Self { checked, reach, warnings: diagnostics, includes })
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &str> + Clone {
        self.checked.main.iter().map(|_| "main")
    }

    pub(super) fn has_binding(&self, group: u32, binding: u32) -> bool {
        self.checked.shader.globals.iter().any(|global| {
            matches!(&global.kind, GlobalKind::Descriptor(it) if (it.set, it.binding) == (group, binding))
        })
    }

    pub(super) fn has_constant(&self, key: &str) -> bool {
        self.checked
            .constants
            .iter()
            .any(|(name, id)| name.as_deref() == Some(key) || key.parse() == Ok(*id))
    }

    pub(super) fn tessellation(&self) -> Tessellation {
        self.checked.shader.modes.tessellation
    }

    /// The options' constants are those that it was parsed with.
    pub(super) fn compile(&self, options: &Options) -> Result<Vec<u8>> {
        let checked = &self.checked;
        let is_of_stage = |_| options.stage.is_none_or(|stage| stage == checked.shader.stage);
        vulkan::find_entry(self.entries(), options.entry.as_deref(), is_of_stage)?;
        if let Some((key, _)) = options.constants.iter().find(|(key, _)| !self.has_constant(key)) {
            let names = checked.constants.iter().filter_map(|(name, _)| name.as_deref());
            return Err(Error::invalid(format!("the source has no override constant {key:?}"))
                .with_help(choices(names)));
        }
        vulkan::entry::compile(&checked.shader, options, &|invocation| match checked
            .main
            .zip(self.reach.as_ref())
        {
            Some((main, reach)) => lower::entry(invocation, checked, main, reach),
            None => Ok(()),
        })
    }
}
