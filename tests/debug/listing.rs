//! Reads the listing of a debug module as a debugger would.

use std::collections::{BTreeMap, BTreeSet};

pub struct Listing(String);

/// A variable's name, and the first bit of one of its scalars.
pub type Piece = (String, u32);
/// For each piece, the operands that the paths to some point have last given it.
pub type State = BTreeMap<Piece, BTreeSet<String>>;

pub fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}

pub fn line_of(instruction: &str) -> Option<usize> {
    between(instruction, "; line:", " ")?.parse().ok()
}

impl Listing {
    pub fn of(container: &[u8]) -> Self {
        Self(dxpack::disassemble(container).unwrap())
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    fn instructions(&self) -> impl Iterator<Item = &str> {
        self.0.lines().filter(|line| line.starts_with("  "))
    }

    /// Those that have code. DXC gives other lines a load that does nothing.
    pub fn lines(&self) -> BTreeSet<usize> {
        self.instructions().filter(|it| !it.contains("@dx.nothing")).filter_map(line_of).collect()
    }

    /// Each as `function.variable`.
    pub fn variables(&self) -> BTreeSet<String> {
        let name = |call| {
            Some(format!("{}.{}", between(call, "func:\"", "\"")?, between(call, "var:\"", "\"")?))
        };
        self.instructions().filter_map(name).collect()
    }

    /// Each instruction of the only function, with what `function`'s variables are before it.
    pub fn states(&self, function: &str) -> Vec<(&str, State)> {
        let mut blocks = vec![("0", Vec::new(), Vec::new())];
        for line in between(&self.0, "\ndefine ", "\n}").unwrap().lines().skip(1) {
            if let Some(label) = between(line, "; <label>:", " ") {
                let sources = line.split('%').skip(1).map(|it| it.trim_end_matches([',', ' ']));
                blocks.push((label, sources.collect(), Vec::new()));
            } else {
                blocks.last_mut().unwrap().2.push(line);
            }
        }
        let mut at_ends = BTreeMap::<&str, State>::new();
        loop {
            let (mut states, before) = (Vec::new(), at_ends.clone());
            for (label, sources, instructions) in &blocks {
                let mut state = State::new();
                for (piece, values) in sources.iter().filter_map(|it| at_ends.get(it)).flatten() {
                    state.entry(piece.clone()).or_default().extend(values.iter().cloned());
                }
                for &instruction in instructions {
                    match assignment(instruction, function) {
                        Some((piece, value)) => _ = state.insert(piece, [value.into()].into()),
                        None => states.push((instruction, state.clone())),
                    }
                }
                at_ends.insert(label, state);
            }
            if at_ends == before {
                return states;
            }
        }
    }
}

fn assignment<'a>(call: &'a str, function: &str) -> Option<(Piece, &'a str)> {
    let value = between(call, "@llvm.dbg.value(metadata ", ", i64 0")?;
    let offset = between(call, "DW_OP_bit_piece, ", ",").map_or(0, |it| it.parse().unwrap());
    let piece = (between(call, "var:\"", "\"")?.into(), offset);
    (between(call, "func:\"", "\"")? == function).then_some((piece, value))
}
