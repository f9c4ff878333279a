//! The lines in which two modules differ.
//!
//! One new instruction renumbers every value after it. So lines are paired with their numbers left
//! out, the pairs tell which number on the left is which on the right, and a pair differs only if
//! it uses numbers that do not correspond.

use std::collections::HashMap;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::difference::Difference;
use crate::Result;
use crate::ir::Module;
use crate::support::limits;

impl Module {
    /// The lines of [`to_text`](Self::to_text) that differ from those of another module, up to
    /// 1,000 of them. A line does not differ merely because its values have other numbers.
    pub fn diff(&self, other: &Module) -> Result<Vec<Difference>> {
        Ok(differing_lines(&self.to_text()?, &other.to_text()?))
    }
}

/// The same for bitcode, with one module in memory at a time.
pub(super) fn diff_bitcode(left: &[u8], right: &[u8]) -> Result<Vec<Difference>> {
    let left = Module::parse(left)?.to_text()?;
    Ok(differing_lines(&left, &Module::parse(right)?.to_text()?))
}

fn differing_lines(left: &str, right: &str) -> Vec<Difference> {
    let [left, right] = [left, right].map(lines);
    let pairs = pair_up(&left, &right);
    let renumbered: HashMap<_, _> = pairs
        .iter()
        .filter_map(|pair| Some((pair.left?.definition()?, pair.right?.definition()?)))
        .collect();
    let differs = |pair: &&Pair<'_>| match (pair.left, pair.right) {
        (Some(left), Some(right)) if pair.has_one_shape => {
            // What no line defines, such as an argument, keeps its number.
            let mut numbers = left.numbers().zip(right.numbers());
            numbers.any(|(left, right)| *renumbered.get(&left).unwrap_or(&left) != right)
        }
        _ => true,
    };
    let difference = |pair: &Pair<'_>| {
        let function = pair.left.or(pair.right).and_then(|line| line.function);
        Difference::in_code(function, [pair.left, pair.right].map(|line| Some(line?.text.into())))
    };
    pairs.iter().filter(differs).take(limits::DIFFERENCES).map(difference).collect()
}

#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    /// The function whose body it is in, with its `@`.
    function: Option<&'a str>,
}

/// A value or a block of a function, as in `%7`, or a metadata node, as in `!7`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Number<'a> {
    function: Option<&'a str>,
    digits: &'a str,
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let mut function = None;
    let mut lines = Vec::new();
    for text in text.lines().map(str::trim).filter(|text| !text.is_empty()) {
        if text.starts_with("define ") {
            function = text.find('@').and_then(|name| text[name..].split('(').next());
        }
        lines.push(Line { text, function });
        function.take_if(|_| text == "}");
    }
    lines
}

const LABEL: &str = "; <label>:";

impl<'a> Line<'a> {
    /// Where the digits of each number are.
    fn number_spans(self) -> impl Iterator<Item = Range<usize>> {
        let label = self.text.starts_with(LABEL).then_some(LABEL.len());
        let starts = self.text.match_indices(['%', '!']).map(|(sigil, _)| sigil + 1);
        let span = move |start: usize| {
            start..start + self.text[start..].bytes().take_while(u8::is_ascii_digit).count()
        };
        label.into_iter().chain(starts).map(span).filter(|span| !span.is_empty())
    }

    fn numbers(self) -> impl Iterator<Item = Number<'a>> {
        self.number_spans().map(move |span| {
            let is_metadata = self.text[..span.start].ends_with('!');
            Number { function: self.function.filter(|_| !is_metadata), digits: &self.text[span] }
        })
    }

    fn definition(self) -> Option<Number<'a>> {
        let first = self.number_spans().next()?;
        let defines = first.start == 1 || self.text.starts_with(LABEL);
        self.numbers().next().filter(|_| defines)
    }

    /// The line without its numbers, and without the spaces that align comments after them.
    fn shape(self) -> String {
        let (mut shape, mut copied) = (String::with_capacity(self.text.len()), 0);
        for span in self.number_spans() {
            shape += self.text[copied..span.start].trim_start();
            copied = span.end;
        }
        shape + self.text[copied..].trim_start()
    }
}

/// Lines in the same place. One that was added or removed stands alone.
struct Pair<'a> {
    left: Option<Line<'a>>,
    right: Option<Line<'a>>,
    has_one_shape: bool,
}

fn pair_up<'a>(left: &[Line<'a>], right: &[Line<'a>]) -> Vec<Pair<'a>> {
    let mut shapes = InternedInput::default();
    shapes.update_before(left.iter().map(|line| line.shape()));
    shapes.update_after(right.iter().map(|line| line.shape()));
    let diff = Diff::compute(Algorithm::Myers, &shapes);

    let mut left = left.iter().copied().zip((0..).map(|nth| diff.is_removed(nth))).peekable();
    let mut right = right.iter().copied().zip((0..).map(|nth| diff.is_added(nth))).peekable();
    let next_pair = || {
        let changed = [left.next_if(|&(_, removed)| removed), right.next_if(|&(_, added)| added)];
        let has_one_shape = changed.iter().all(Option::is_none);
        let sides = if has_one_shape { [left.next(), right.next()] } else { changed };
        let [left, right] = sides.map(|side| side.map(|(line, _)| line));
        left.or(right).map(|_| Pair { left, right, has_one_shape })
    };
    std::iter::from_fn(next_pair).collect()
}
