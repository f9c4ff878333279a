//! The operation that fixes an error or a fault, so that a tool can name its own way to run it.

/// An operation of this library that deals with an [`Error`](crate::Error) or a
/// [`Fault`](crate::Fault). The help says it in words; a tool can add its own command or button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remedy {
    /// Turn bitcode or its text into a container.
    Build,
    /// Compile WGSL, GLSL or SPIR-V.
    Compile,
    /// Describe a module without building it.
    Analyze,
    /// Show what a container holds.
    Describe,
    /// Take the bitcode out of a container.
    ExtractBitcode,
    /// Take the container out of a PDB or a C header.
    ExtractContainer,
    /// Turn the JSON form into a container.
    Assemble,
    /// Change a container through its JSON form, which keeps every value and any layout.
    EditAsJson,
    /// Take single parts out of a container, and put them back.
    EditParts,
    /// Compile the shader again.
    Recompile,
    /// Renew the digest.
    Sign,
    /// Say which digest an edit is to write.
    ChooseDigest,
    /// Regenerate the derived parts from the container's own bitcode.
    RebuildParts,
    /// Remove the part at fault.
    RemovePart,
    /// Remove the debug information.
    StripDebugInfo,
    /// Store another root signature.
    ReplaceRootSignature,
    /// Give a resource other registers.
    MoveBinding,
    /// Read the notes of an AMDGPU object.
    ReadNotes,
    /// Turn AMDGPU directives into notes.
    AssembleNotes,
}
