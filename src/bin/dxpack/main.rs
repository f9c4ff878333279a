//! The `dxpack` command line, built on the library's public API alone.

#[cfg(feature = "amdgpu")]
mod amdgpu;
mod files;
mod report;
mod root_signature;

use std::process::ExitCode;

use clap::Parser;

/// Packs DXIL into signed Direct3D 12 shader containers, and inspects, verifies and edits them.
#[derive(Parser)]
#[command(name = "dxpack", version)]
enum Command {
    /// Compile and decompile root signatures
    #[command(subcommand)]
    RootSignature(root_signature::Command),
    /// Read and write AMDGPU PAL and HSA metadata notes
    #[cfg(feature = "amdgpu")]
    #[command(subcommand)]
    Amdgpu(amdgpu::Command),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::RootSignature(command) => command.run(),
        #[cfg(feature = "amdgpu")]
        Command::Amdgpu(command) => command.run(),
    };
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
