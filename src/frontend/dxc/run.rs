//! Does what the flags ask, from the input's bytes to the outputs.

use std::borrow::Cow;
use std::path::Path;

use super::flags::Flag;
use super::profile::Profile;
use super::{Action, Arguments, Outputs};
use crate::frontend::hlsl::{self, BindingTable, Headers};
use crate::preprocess::{HlslSource, IncludeResolver, Preprocessed, preprocess};
use crate::root_signature::{RootSignature, Version};
use crate::{DigestKind, Error, Interner, Result, TextSyntax, decode_text, unwrap_container};

/// What DXC calls a source that has no name.
const UNNAMED: &str = "hlsl.hlsl";

impl Arguments {
    /// Runs the [action](Self::action) on the bytes of the input. `resolver` supplies the includes,
    /// and the files that flags such as `-setrootsignature` name. For `-link` it supplies the
    /// libraries, and `input` is not used.
    pub fn run(&self, input: &[u8], resolver: &dyn IncludeResolver) -> Outputs {
        self.run_with(None, input, resolver)
    }

    pub(super) fn path(&self) -> &Path {
        self.input().unwrap_or(Path::new(UNNAMED))
    }

    pub(super) fn run_with(
        &self,
        headers: Option<&Headers<'_>>,
        input: &[u8],
        resolver: &dyn IncludeResolver,
    ) -> Outputs {
        let path = self.path();
        let mut outputs = Outputs { dependencies: vec![path.into()], ..Outputs::default() };
        let outcome = match self.action() {
            Action::ShowHelp | Action::ShowVersion => Ok(()),
            Action::Link => self.link(resolver, &mut outputs),
            Action::LoadBinary => unwrap_container(input)
                .map_err(|error| error.within(path.display()))
                .and_then(|container| self.package(&container, resolver, &mut outputs)),
            #[cfg(feature = "compile")]
            _ if super::other_languages::is_one(path, input) => {
                self.run_on_other_language(path, input, resolver, &mut outputs)
            }
            _ => self.run_on_source(headers, input, resolver, &mut outputs),
        };
        outputs.diagnostics.extend(outcome.err().into_iter().flat_map(Error::into_diagnostics));
        self.warnings.apply(&mut outputs.diagnostics);
        if !self.warnings.are_hidden {
            outputs.diagnostics.splice(..0, self.remarks.iter().cloned());
        }
        if outputs.succeeded() {
            return outputs;
        }
        let Outputs { dependencies, diagnostics, sources, .. } = outputs;
        Outputs { dependencies, diagnostics, sources, ..Outputs::default() }
    }

    fn run_on_source(
        &self,
        headers: Option<&Headers<'_>>,
        input: &[u8],
        resolver: &dyn IncludeResolver,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let path = self.path();
        let text = decode_text(input, TextSyntax::Preprocessed)
            .map_err(|error| error.within(path.display()))?;
        let source = self.source(&text, resolver);
        let container = match (self.action(), self.profile) {
            (Action::Compile | Action::Check, Some(Profile::RootSignature(version))) => {
                let name = self.value(Flag::Entry).or(self.value(Flag::RootSignatureMacro));
                let signature =
                    self.root_signature(&source, name.unwrap_or("main"), version, outputs)?;
                signature.map(|signature| signature.to_container()).transpose()?
            }
            (Action::Compile | Action::Check, _) => {
                self.compile(headers, &source, resolver, outputs)?
            }
            (action, _) => {
                let mut interner = Interner::default();
                let preprocessed = self.preprocess(&source, &mut interner, outputs);
                if action == Action::Preprocess && outputs.succeeded() {
                    outputs.preprocessed = Some(preprocessed.to_text(&interner, &outputs.sources)?);
                }
                None
            }
        };
        container.map_or(Ok(()), |container| self.package(&container, resolver, outputs))
    }

    pub(super) fn source<'a>(
        &self,
        text: &'a str,
        resolver: &'a dyn IncludeResolver,
    ) -> HlslSource<'a> {
        let source = HlslSource::new(self.path(), text).with_resolver(resolver);
        let source = self.values(Flag::IncludeDir).fold(source, HlslSource::with_include_dir);
        self.values(Flag::Define).fold(source, |source, definition| {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            source.with_macro(name, value)
        })
    }

    /// `None` if there are errors among the diagnostics.
    fn compile(
        &self,
        headers: Option<&Headers<'_>>,
        source: &HlslSource<'_>,
        resolver: &dyn IncludeResolver,
        outputs: &mut Outputs,
    ) -> Result<Option<Vec<u8>>> {
        let mut options = Cow::Borrowed(&self.options);
        if let Some(table) = self.binding_table(source, resolver, outputs)? {
            options.to_mut().binding_table = table;
        }
        let compiled = match headers {
            Some(headers) => headers.compile(source, &options),
            None => hlsl::compile(source, &options),
        };
        outputs.dependencies.extend(compiled.files.into_iter().skip(1).map(|file| file.path));
        (outputs.diagnostics, outputs.sources) = (compiled.diagnostics, compiled.sources);
        let Some(shader) = compiled.shader else { return Ok(None) };

        let mut builder = shader.container();
        match &compiled.root_signature {
            Some(signature) if options.strips_root_signature => {
                outputs.root_signature = Some(signature.to_container()?);
            }
            Some(signature) => builder = builder.root_signature(signature),
            None => {}
        }
        if !self.options.validates {
            builder = builder.digest(DigestKind::None);
        }
        builder.finish().map(Some)
    }

    /// `None` too if the source has errors, which compiling it reports.
    fn binding_table(
        &self,
        source: &HlslSource<'_>,
        resolver: &dyn IncludeResolver,
        outputs: &mut Outputs,
    ) -> Result<Option<BindingTable>> {
        if let Some(name) = self.value(Flag::BindingTableMacro) {
            let (mut interner, mut run) = (Interner::default(), Outputs::default());
            let mut preprocessed = self.preprocess(source, &mut interner, &mut run);
            if !run.succeeded() {
                return Ok(None);
            }
            outputs.sources = run.sources;
            let (tokens, span) =
                preprocessed.expand_macro(name, &mut interner, &mut outputs.sources)?;
            let text = String::from_iter(
                tokens.iter().map(|it| interner.text(it.symbol).trim_matches('"')),
            );
            return BindingTable::parse(&text).map(Some).map_err(|error| error.at(span));
        }
        let Some(path) = self.value(Flag::BindingTableFile) else { return Ok(None) };
        let bytes = super::package::read(path, resolver, outputs)?;
        let table =
            decode_text(&bytes, TextSyntax::Json).and_then(|text| BindingTable::parse(&text));
        table.map(Some).map_err(|error| error.within(path))
    }

    fn preprocess(
        &self,
        source: &HlslSource<'_>,
        interner: &mut Interner,
        outputs: &mut Outputs,
    ) -> Preprocessed {
        let dialect = self.options.dialect();
        let preprocessed =
            preprocess(source, dialect, interner, &mut outputs.sources, &mut outputs.diagnostics);
        outputs
            .dependencies
            .extend(preprocessed.files.iter().skip(1).map(|file| file.path.clone()));
        preprocessed
    }

    /// `None` if there are errors among the diagnostics.
    fn root_signature(
        &self,
        source: &HlslSource<'_>,
        name: &str,
        version: Version,
        outputs: &mut Outputs,
    ) -> Result<Option<RootSignature>> {
        let mut interner = Interner::default();
        let mut preprocessed = self.preprocess(source, &mut interner, outputs);
        if !outputs.succeeded() {
            return Ok(None);
        }
        RootSignature::from_macro(
            &mut preprocessed,
            name,
            &mut interner,
            &mut outputs.sources,
            version,
        )
        .map(Some)
    }
}
