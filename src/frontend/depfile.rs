//! The rule that tells Make, Ninja or CMake which files an output was made from.

use std::path::Path;

use crate::{Error, Result};

/// A depfile in which each of `targets` depends on all of `dependencies`.
///
/// ```
/// let rule = dxpack::compile::depfile(&["my shader.dxil"], &["a.hlsl", "b.hlsli"])?;
/// assert_eq!(rule, "my\\ shader.dxil: \\\n a.hlsl \\\n b.hlsli\n");
/// # Ok::<(), dxpack::Error>(())
/// ```
///
/// # Errors
///
/// If a path is not Unicode or holds a control character, which no depfile can express.
pub fn depfile(targets: &[impl AsRef<Path>], dependencies: &[impl AsRef<Path>]) -> Result<String> {
    let targets = targets.iter().map(|path| escaped(path.as_ref()));
    let mut rule = targets.collect::<Result<Vec<_>>>()?.join(" ") + ":";
    for path in dependencies {
        rule += " \\\n ";
        rule += &escaped(path.as_ref())?;
    }
    Ok(rule + "\n")
}

fn escaped(path: &Path) -> Result<String> {
    let text = path.to_str().filter(|text| !text.contains(char::is_control));
    let text = text.ok_or_else(|| Error::unsupported(format!("a depfile cannot name {path:?}")))?;
    let (mut escaped, mut backslashes) = (String::new(), 0);
    for character in text.chars() {
        match character {
            ' ' => escaped += &"\\".repeat(backslashes + 1),
            '#' => escaped.push('\\'),
            '$' => escaped.push('$'),
            _ => {}
        }
        escaped.push(character);
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
    }
    Ok(escaped)
}
