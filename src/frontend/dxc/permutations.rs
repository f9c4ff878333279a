//! Compiles one source many times, and does the work on its headers once.

use std::fmt;

use super::{Action, Arguments, Outputs};
use crate::frontend::hlsl::Headers;
use crate::preprocess::IncludeResolver;
use crate::{TextSyntax, decode_text};

/// Finding what is shared costs about as much as reading the headers twice.
const LEAST_COMMANDS: usize = 3;

/// Runs command lines that differ only in `-D` and `-E` faster than [`Arguments::run`] does, with
/// the same outputs. Threads can share it.
///
/// All that comes before the first use of a macro which varies is read and checked once. If that is
/// little, it is done once for each value of that macro, in up to 32 groups. So it pays to include
/// the large headers first, and test the options after them. Commands that preprocess to the same
/// tokens are compiled once. With `-Zi` nothing is shared.
///
/// ```
/// use dxpack::dxc::{Arguments, Permutations};
/// use dxpack::root_signature::FileSystem;
///
/// let source = b"float4 main() : SV_Target { return TINT; }";
/// let command = |tint| Arguments::parse(["tint.hlsl", "-T", "ps_6_0", &format!("-DTINT={tint}")]);
/// let commands = (0..8).map(command).collect::<Result<Vec<_>, _>>()?;
/// let outputs = Permutations::scope(&commands, source, &FileSystem, |permutations| {
///     Vec::from_iter(commands.iter().map(|command| permutations.run(command, &FileSystem)))
/// });
/// assert!(outputs.iter().all(|outputs| outputs.succeeded()));
/// # Ok::<(), dxpack::Error>(())
/// ```
pub struct Permutations<'a> {
    input: &'a [u8],
    /// The shared work, and a command line that it was done for.
    shared: Option<(&'a Headers<'a>, &'a Arguments)>,
}

impl Permutations<'_> {
    /// Does the work that the `commands` have in common on the source `input`, and calls `run`.
    /// The headers that `resolver` supplies for that are not asked for again.
    pub fn scope<T>(
        commands: &[Arguments],
        input: &[u8],
        resolver: &dyn IncludeResolver,
        run: impl FnOnce(&Permutations<'_>) -> T,
    ) -> T {
        // Debug information numbers the files in the order of reading, which sharing changes.
        let first = commands.first().filter(|first| {
            commands.len() >= LEAST_COMMANDS
                && matches!(first.action(), Action::Compile | Action::Check)
                && !first.options.has_debug_info
        });
        let (Some(first), Ok(text)) = (first, decode_text(input, TextSyntax::Preprocessed)) else {
            return run(&Permutations { input, shared: None });
        };
        let alike = commands.iter().filter(|command| command.is_permutation_of(first));
        let sources = Vec::from_iter(alike.map(|command| command.source(&text, resolver)));
        Headers::share(&sources, &first.options, |headers| {
            run(&Permutations { input, shared: Some((headers, first)) })
        })
    }

    /// Like [`Arguments::run`] on the source. It takes any command line: one that is no
    /// permutation of the first just shares nothing.
    pub fn run(&self, command: &Arguments, resolver: &dyn IncludeResolver) -> Outputs {
        let shared = self.shared.filter(|(_, first)| command.is_permutation_of(first));
        command.run_with(shared.map(|(headers, _)| headers), self.input, resolver)
    }
}

impl fmt::Debug for Permutations<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Permutations").finish_non_exhaustive()
    }
}
