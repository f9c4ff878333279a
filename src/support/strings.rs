//! Constant lists of strings that hold no pointer to each.
//!
//! The loader patches every pointer in a table whenever the program starts, and so copies its
//! pages. A build system starts the program once for each shader.

/// What `&[&str]` would be. [`strings!`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct Strings {
    pub(crate) joined: &'static str,
    /// Where each starts, and then where the last one ends.
    pub(crate) bounds: &'static [usize],
}

impl Strings {
    /// Empty past the end.
    pub(crate) fn get(self, index: usize) -> &'static str {
        match self.bounds.get(index..) {
            Some(&[start, end, ..]) => &self.joined[start..end],
            _ => "",
        }
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = &'static str> + Clone {
        self.bounds.windows(2).map(|bounds| &self.joined[bounds[0]..bounds[1]])
    }
}

pub(crate) const fn running_sums<const N: usize>(mut numbers: [usize; N]) -> [usize; N] {
    let mut at = 1;
    while at < N {
        numbers[at] += numbers[at - 1];
        at += 1;
    }
    numbers
}

/// The [`Strings`] of some literals.
macro_rules! strings {
    ($($text:expr),* $(,)?) => {
        $crate::support::strings::Strings {
            joined: concat!($($text),*),
            bounds: &const { $crate::support::strings::running_sums([0, $($text.len()),*]) },
        }
    };
}
