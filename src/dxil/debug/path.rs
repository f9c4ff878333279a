//! Makes the file names in debug information safe to write to.

use std::path::PathBuf;

/// Turns a file name from debug information, which may be any text, into a path that stays inside
/// the folder that it is joined to, on every system.
///
/// Both slashes separate folders. The root is dropped, and a drive becomes a folder. A `..` that
/// would leave the folder becomes `__`, and a character that Windows forbids becomes `_`.
///
/// ```
/// use dxpack::debug::relative_path;
///
/// assert_eq!(relative_path(r"C:\game\lit\..\fog.hlsl"), std::path::Path::new("C/game/fog.hlsl"));
/// assert_eq!(relative_path("../common.hlsli"), std::path::Path::new("__/common.hlsli"));
/// ```
pub fn relative_path(name: &str) -> PathBuf {
    let mut components = Vec::new();
    for component in name.split(['/', '\\']) {
        match component {
            "" | "." => {}
            ".." if components.last().is_some_and(|&last| last != "..") => _ = components.pop(),
            _ => components.push(component),
        }
    }
    if components.is_empty() {
        return "unnamed".into();
    }
    components.into_iter().map(plain_name).collect()
}

fn plain_name(component: &str) -> String {
    let component = match component.as_bytes() {
        [drive, b':'] if drive.is_ascii_alphabetic() => &component[..1],
        _ => component,
    };
    // Windows drops dots and spaces from the end of a name, so that `.. ` would be `..`.
    let kept = component.trim_end_matches(['.', ' ']);
    let is_forbidden = |character: char| character.is_control() || "<>:\"|?*".contains(character);
    let prefix = if is_windows_device(kept) { "_" } else { "" };
    [prefix, &kept.replace(is_forbidden, "_"), &"_".repeat(component.len() - kept.len())].concat()
}

/// On Windows these names mean a device, in any folder and with any extension.
fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    match stem.as_bytes() {
        [b'C', b'O', b'M', port] | [b'L', b'P', b'T', port] => port.is_ascii_digit(),
        _ => ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str()),
    }
}
