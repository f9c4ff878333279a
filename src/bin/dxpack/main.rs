//! The `dxpack` command line, built on the library's public API alone.
//!
//! Each subcommand has a file with its options and a `run`. They read and write through `files`,
//! or through `batch` where they take many inputs, and every failure leaves through `report`.
//! Below `files`, `overwrite` guards what is there and `atomic` replaces an output.

mod add;
#[cfg(feature = "amdgpu")]
mod amdgpu;
mod analyze;
mod assemble;
mod atomic;
mod batch;
mod build;
#[cfg(feature = "hlsl")]
mod compile;
mod completions;
#[cfg(feature = "hlsl")]
mod cook;
mod diff;
mod disassemble;
mod dump;
#[cfg(feature = "hlsl")]
mod dxc;
mod explain;
mod extract;
mod files;
mod interrupt;
mod link;
mod lower;
mod message;
mod overwrite;
mod paths;
mod pdb;
mod reflect;
mod remedy;
mod report;
mod root_signature;
mod sign;
mod snippets;
mod strip;
mod validation;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// Compiles, validates, reflects, signs and edits Direct3D 12 shaders, without DXC.
#[derive(Parser)]
#[command(name = "dxpack", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Let an output replace a file of another kind, such as a source or another shader's PDB
    #[arg(long, global = true, display_order = 900)]
    force: bool,
    /// How errors and warnings are printed: for people, or as one line of JSON each
    #[arg(long, global = true, display_order = 901, value_name = "FORMAT", default_value = "text")]
    message_format: message::Format,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Compile HLSL, WGSL, GLSL or SPIR-V to signed containers
    #[cfg(feature = "hlsl")]
    Compile(compile::Command),
    /// Compile HLSL with DXC's flags, which `dxpack dxc -help` lists
    #[cfg(feature = "hlsl")]
    #[command(disable_help_flag = true)]
    Dxc {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        flags: Vec<std::ffi::OsString>,
    },
    /// Compile every permutation that a TOML file lists, and again only what has changed
    #[cfg(feature = "hlsl")]
    Cook(cook::Command),
    /// Validate bitcode or .ll text, and turn it into a signed container
    Build(build::Command),
    /// Describe the shader in bitcode or in a container
    Analyze(analyze::Command),
    /// Turn a front end's module into DXIL, or regenerate DXIL's metadata
    Lower(lower::Command),
    /// Link libraries into a shader or a library
    Link(link::Command),
    /// Report every fault of containers, of bitcode or .ll text, or of a pipeline's stages
    Verify(verify::Command),
    /// Say what a rule of validation demands
    Explain(explain::Command),
    /// Print a shader's code as DXC's listing, which `build` takes again
    Disassemble(disassemble::Command),
    /// Show a shader's resources, buffer layouts and signatures, as tables, JSON or Rust
    Reflect(reflect::Command),
    /// Show a container as tables, or as lossless JSON
    Dump(dump::Command),
    /// Make a container from the JSON that `dump --json` prints
    Assemble(assemble::Command),
    /// Show the fields and the lines of code in which two containers differ
    Diff(diff::Command),
    /// Renew the digest of containers
    Sign(sign::Command),
    /// Remove parts from containers
    Strip(strip::Command),
    /// Take a part, the bitcode, the root signature or the sources out of a container
    Extract(extract::Command),
    /// Add or replace parts of a container
    Add(add::Command),
    /// Compile, decompile and generate root signatures
    #[command(subcommand)]
    RootSignature(root_signature::Command),
    /// Read and write AMDGPU PAL and HSA metadata notes
    #[cfg(feature = "amdgpu")]
    #[command(subcommand)]
    Amdgpu(amdgpu::Command),
    /// Print a completion script for a shell
    Completions(completions::Command),
}

/// clap quotes a wrong argument as it is, so the complaint is made about an escaped copy.
fn parse_arguments() -> Arguments {
    Arguments::try_parse().unwrap_or_else(|error| {
        let escaped = std::env::args_os().map(|word| report::printable(&word.to_string_lossy()));
        Arguments::try_parse_from(escaped).map_or_else(|escaped| escaped.exit(), drop);
        report::to_stderr(&report::printable_lines(error.to_string().trim_end()));
        std::process::exit(error.exit_code())
    })
}

fn main() -> ExitCode {
    let run = || run().map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS);
    // The main thread has only 1 MiB there, which a deeply nested shader can exceed.
    if cfg!(windows)
        && let Ok(thread) = std::thread::Builder::new().stack_size(8 << 20).spawn(run)
    {
        return thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
    run()
}

fn run() -> report::Outcome {
    #[cfg(feature = "hlsl")]
    if let Some(words) = dxc::command_line() {
        return dxc::run(&words);
    }
    run_subcommand()
}

/// Its frame takes many pages of the stack, which `dxc` then need not touch.
#[inline(never)]
fn run_subcommand() -> report::Outcome {
    let Arguments { command, force, message_format } = parse_arguments();
    message::set_format(message_format);
    if force {
        overwrite::force();
    }
    match command {
        #[cfg(feature = "hlsl")]
        Command::Compile(command) => command.run(),
        #[cfg(feature = "hlsl")]
        Command::Dxc { flags } => dxc::run(&flags),
        #[cfg(feature = "hlsl")]
        Command::Cook(command) => command.run(),
        Command::Build(command) => command.run(),
        Command::Analyze(command) => command.run(),
        Command::Lower(command) => command.run(),
        Command::Link(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Disassemble(command) => command.run(),
        Command::Reflect(command) => command.run(),
        Command::Dump(command) => command.run(),
        Command::Assemble(command) => command.run(),
        Command::Diff(command) => command.run(),
        Command::Sign(command) => command.run(),
        Command::Strip(command) => command.run(),
        Command::Extract(command) => command.run(),
        Command::Add(command) => command.run(),
        Command::Completions(command) => command.run(Arguments::command()),
        Command::RootSignature(command) => command.run(),
        #[cfg(feature = "amdgpu")]
        Command::Amdgpu(command) => command.run(),
    }
}
