//! Feeds the PAL builder with a module's front-end metadata and with the program information
//! that llc prints as comments.

use dxpack::amdgpu::pal::{Builder, Modes, ProgramInfo};
use dxpack::amdgpu::{Dialect, Map, Notes};

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

fn set_front_end(builder: &mut Builder, module: &str) {
    let operand = |name: &str| {
        let node = between(module, &format!("\n!{name} = !{{"), "}")?;
        between(module, &format!("\n{node} = !{{"), "}\n")
    };
    if let Some(string) = operand("amdgpu.pal.metadata.msgpack") {
        let pieces = string[2..string.len() - 1].split('\\').skip(1);
        let unescape =
            |piece: &str| [hex::decode(&piece[..2]).unwrap(), piece[2..].into()].concat();
        let blob: Vec<_> = pieces.flat_map(unescape).collect();
        builder.set_front_end_metadata(Map::from_msgpack(&blob).unwrap()).unwrap();
    }
    if let Some(tuple) = operand("amdgpu.pal.metadata") {
        let words = tuple.split_terminator(", ").map(|word| word[4..].parse::<i32>().unwrap());
        let words: Vec<_> = words.map(i32::cast_unsigned).collect();
        builder.set_front_end_pairs(words.chunks_exact(2).map(|pair| (pair[0], pair[1]))).unwrap();
    }
}

fn program_info(comments: &str) -> ProgramInfo {
    let find = |name: &str| {
        let value = between(comments, &format!("{name}: "), "\n")?;
        value.split(' ').next()?.parse::<u32>().ok()
    };
    let byte = |name| find(name).map(|value| u8::try_from(value).unwrap());
    let mut info = ProgramInfo::new(
        find("NumVGPRsForWavesPerEU").or(find("NumVgprs")).unwrap(),
        find("NumSGPRsForWavesPerEU").or(find("NumSgprs")).unwrap(),
    );
    info.scratch_size = find("ScratchSize").unwrap();
    info.lds_size = find("LDSByteSize").unwrap_or(0);
    info.float_mode = byte("FloatMode").unwrap_or(info.float_mode);
    info.user_sgpr_count = byte("USER_SGPR").unwrap_or(0);
    info.last_thread_id = byte("TIDIG_COMP_CNT").unwrap_or(0);
    // A callable function has no line for its IEEE mode, which is on.
    info.modes.set(Modes::IEEE, find("IeeeMode") != Some(0));
    for (name, mode) in [
        ("TRAP_HANDLER", Modes::TRAP_HANDLER),
        ("TGID_X_EN", Modes::GROUP_ID_X),
        ("TGID_Y_EN", Modes::GROUP_ID_Y),
        ("TGID_Z_EN", Modes::GROUP_ID_Z),
    ] {
        info.modes.set(mode, find(name) == Some(1));
    }
    // llc does not print these. Each pixel shader here has one input in a vector register.
    (info.ps_input_enable, info.ps_input_address) = (1, 1);
    info
}

pub fn rebuild(module: &str, listing: &str) -> Notes {
    let target = between(listing, ".amd_amdgpu_isa \"", "\"").unwrap();
    let mut builder = Builder::new(target, Dialect::Today).unwrap();
    set_front_end(&mut builder, module);
    let conventions = module.split("define amdgpu_").skip(1).map(|rest| rest.split(' ').next());
    for (convention, function) in conventions.zip(listing.split("Begin function ").skip(1)) {
        let (name, mut info) = (function.lines().next().unwrap(), program_info(function));
        // These two always allocate 96, which llc does not print for a callable function.
        if target.ends_with("gfx802") || target.ends_with("gfx805") {
            info.sgpr_count = 96;
        }
        match convention.unwrap() {
            "gfx" => builder.add_callable(name, &info),
            "kernel" => builder.add_entry("cs".parse().unwrap(), name, &info),
            stage => builder.add_entry(stage.parse().unwrap(), name, &info),
        }
        .unwrap();
    }
    builder.finish().unwrap()
}
