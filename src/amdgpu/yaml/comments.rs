//! The assembler's comments inside a YAML block.

/// Turns each comment that `;` or `//` starts into spaces, so that every offset stays.
///
/// Quoted scalars are left alone. LLVM does that only for double quotes, and so cannot read all
/// of what it prints.
pub(super) fn blank_out(yaml: &str) -> String {
    let mut kept = String::with_capacity(yaml.len());
    let mut rest = yaml;
    while let Some(found) = rest.find([';', '/', '#', '"', '\'']) {
        kept += &rest[..found];
        rest = &rest[found..];
        let to_line_end = || rest.find(['\r', '\n']).unwrap_or(rest.len());
        let starts_word = kept.is_empty() || kept.ends_with([' ', '\t', '\n']);
        let size = match rest.as_bytes() {
            [b';', ..] | [b'/', b'/', ..] => {
                let size = to_line_end();
                kept.extend(std::iter::repeat_n(' ', size));
                rest = &rest[size..];
                continue;
            }
            [b'#', ..] if starts_word => to_line_end(),
            [b'"' | b'\'', ..] if starts_scalar(&kept) => quoted_size(rest.as_bytes()),
            _ => 1,
        };
        kept += &rest[..size];
        rest = &rest[size..];
    }
    kept + rest
}

/// Whether a scalar can start after this text, so that a quote is not part of a plain one.
fn starts_scalar(before: &str) -> bool {
    let trimmed = before.trim_end_matches([' ', '\t']);
    let after_tag =
        || trimmed.rsplit([' ', '\t', '\n', '[', ',']).next().is_some_and(|w| w.starts_with('!'));
    match trimmed.chars().next_back() {
        None | Some('\n' | '[' | '{' | ',' | ':') => true,
        Some(last) => trimmed.len() < before.len() && ("-?".contains(last) || after_tag()),
    }
}

fn quoted_size(text: &[u8]) -> usize {
    let mut size = 1;
    loop {
        match (text[0], &text[size..]) {
            (b'"', [b'\\', b'"' | b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => size += 2,
            (quote, [next, ..]) if *next == quote => return size + 1,
            (_, []) => return size,
            _ => size += 1,
        }
    }
}
