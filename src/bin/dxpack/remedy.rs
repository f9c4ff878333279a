//! The command for each remedy that the library recommends in words.

use dxpack::{PartName, Remedy};

/// `help`, and the command that does what it says. `part` is the one at fault.
pub fn with_command(help: &str, remedy: Option<Remedy>, part: Option<PartName>) -> String {
    match remedy.and_then(|remedy| command(remedy, part)) {
        Some(command) => format!("{help}: {command}"),
        None => help.into(),
    }
}

fn command(remedy: Remedy, part: Option<PartName>) -> Option<String> {
    let command = match remedy {
        Remedy::Build => "`dxpack build FILE`",
        Remedy::Compile if cfg!(feature = "hlsl") => "`dxpack compile FILE`",
        Remedy::Analyze => "`dxpack analyze FILE`",
        Remedy::Describe => "`dxpack dump FILE`",
        Remedy::ExtractBitcode => "`dxpack extract FILE --bitcode -o OUT`",
        Remedy::ExtractContainer => "`dxpack extract FILE --container -o OUT`",
        Remedy::Assemble => "`dxpack assemble FILE -o OUT`",
        Remedy::EditAsJson => "`dxpack dump --json`, then `dxpack assemble`",
        Remedy::EditParts => "`dxpack extract --part`, then `dxpack add --part`",
        Remedy::Sign => "`dxpack sign FILE`",
        Remedy::ChooseDigest => "`--digest retail`",
        Remedy::RebuildParts => {
            "`dxpack extract FILE --bitcode -o shader.bc`, \
             then `dxpack build shader.bc --base FILE -o FILE`"
        }
        Remedy::RemovePart => return Some(format!("`dxpack strip FILE --part {}`", part?)),
        Remedy::StripDebugInfo => "`dxpack strip FILE --debug`",
        Remedy::ReplaceRootSignature => "`dxpack add FILE --root-signature TEXT`",
        Remedy::MoveBinding if cfg!(feature = "hlsl") => {
            "for a source, `dxpack compile --bind GROUP:BINDING=SPACE:REGISTER`"
        }
        Remedy::ReadNotes if cfg!(feature = "amdgpu") => "`dxpack amdgpu dump FILE`",
        Remedy::AssembleNotes => "`dxpack amdgpu assemble FILE -o OUT`",
        _ => return None,
    };
    Some(command.into())
}
