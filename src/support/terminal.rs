//! Text for people: users' names made safe for a terminal, and aligned tables.

use std::fmt::{self, Display, Write};

/// Shows a name with control characters and direction overrides escaped.
pub(crate) struct Escaped<'a>(pub(crate) &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return f.write_str(self.0);
        }
        self.0.chars().try_for_each(|c| match c {
            '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => c.escape_unicode().fmt(f),
            _ if c.is_control() => c.escape_default().fmt(f),
            _ => f.write_char(c),
        })
    }
}

/// Shows items with a separator between them.
pub(crate) fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// Writes rows under a heading, in indented and aligned columns. No rows give no output.
pub(crate) fn table<const N: usize>(
    f: &mut dyn Write,
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> fmt::Result {
    // One long name must not widen every row.
    const WIDEST: usize = 48;
    let rows = [heading.map(String::from)].into_iter().chain(rows);
    let rows: Vec<_> = rows.map(|row| row.map(|cell| Escaped(&cell).to_string())).collect();
    if rows.len() == 1 {
        return Ok(());
    }
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count().min(WIDEST)).max().unwrap_or(0)
    });
    let (mut line, spaces) = (String::new(), " ".repeat(WIDEST));
    rows.iter().try_for_each(|row| {
        line.clear();
        for (cell, width) in row.iter().zip(widths) {
            line.extend(["  ", cell, &spaces[..width.saturating_sub(cell.chars().count())]]);
        }
        writeln!(f, "{}", line.trim_end())
    })
}
