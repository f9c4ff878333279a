//! The source lines that debug instructions name.

use super::instruction::Id;
use crate::support::FastMap;
use crate::support::limits::vulkan::UNQUOTED_LINES;
use crate::{Result, SourceMap, Span};

/// A file and a line in it, counted from 1.
pub(super) type Line = (Id, u32);

#[derive(Default)]
pub(super) struct Files {
    /// The name of each file, and its text if the module has that.
    files: Vec<(Id, String, String)>,
    indices: FastMap<Id, usize>,
}

impl Files {
    pub(super) fn add(&mut self, id: Id, name: String, text: String) {
        self.indices.insert(id, self.files.len());
        self.files.push((id, name, text));
    }

    pub(super) fn has(&self, id: Id) -> bool {
        self.indices.contains_key(&id)
    }

    /// Continues the text of the latest file.
    pub(super) fn append(&mut self, text: &str) {
        if let Some((.., whole)) = self.files.last_mut() {
            *whole += text;
        }
    }

    /// The span of each line. A file without its text stands as empty lines.
    pub(super) fn resolve(
        self,
        lines: &[Option<Line>],
        sources: &mut SourceMap,
    ) -> Result<Vec<Span>> {
        let mut last_lines = FastMap::<Id, usize>::default();
        for &(file, line) in lines.iter().flatten() {
            let last = last_lines.entry(file).or_default();
            *last = (line as usize).max(*last);
        }
        let (mut spans, mut budget) = (FastMap::default(), UNQUOTED_LINES);
        for (id, name, text) in self.files {
            let Some(&last) = last_lines.get(&id) else { continue };
            // glslang puts a note and a `#line 1` before the text.
            let start = text.find("#line 1\n").filter(|_| text.starts_with("// OpModuleProcessed"));
            let mut text =
                start.map_or(&*text, |start| &text[start + "#line 1\n".len()..]).to_owned();
            if text.is_empty() {
                text = "\n".repeat(last.min(budget));
                budget -= text.len();
            }
            let mut end = 0;
            let ranges = Vec::from_iter(text.split_inclusive('\n').take(last).map(|line| {
                let (start, indent) =
                    (end, line.len() - line.trim_start_matches([' ', '\t']).len());
                end += line.len();
                start + indent..start + line.trim_end().len().max(indent)
            }));
            let file = sources.add_file(name, text)?;
            spans.insert(id, Vec::from_iter(ranges.into_iter().map(|range| file.slice(range))));
        }
        let span =
            |(file, line): Line| spans.get(&file)?.get((line as usize).checked_sub(1)?).copied();
        Ok(lines.iter().map(|line| line.and_then(span).unwrap_or(Span::NONE)).collect())
    }
}
