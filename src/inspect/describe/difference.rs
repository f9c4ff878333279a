//! One thing in which two containers differ.

use std::fmt;

use crate::PartName;
use crate::support::terminal::Escaped;

/// What the field of a line of code starts with.
const CODE: &str = "code";

/// One field, or one line of code, that differs between two containers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The part, or `None` for the header and the layout.
    pub part: Option<PartName>,
    /// The field's path in the JSON form, such as `bindings[2].space`. Empty for a whole part.
    /// For a line of code it is `code`, or inside a function such as `code in @main`.
    pub field: String,
    /// The value in the first container, shortened if it is long. `None` if it has none.
    pub left: Option<String>,
    /// The same for the second container.
    pub right: Option<String>,
}

impl Difference {
    pub(super) fn in_code(function: Option<&str>, sides: [Option<String>; 2]) -> Self {
        let field = function.map_or(CODE.into(), |name| format!("{CODE} in {name}"));
        let [left, right] = shortened(sides);
        Self { part: None, field, left, right }
    }

    fn is_code(&self) -> bool {
        self.field.split(' ').next() == Some(CODE)
    }
}

/// A field takes one line. Code has each side on a line of its own, after `-` or `+`.
impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_code() {
            self.part.iter().try_for_each(|part| write!(f, "{part} "))?;
            write!(f, "{}:", Escaped(&self.field))?;
            self.left.iter().try_for_each(|line| write!(f, "\n  - {}", Escaped(line)))?;
            return self.right.iter().try_for_each(|line| write!(f, "\n  + {}", Escaped(line)));
        }
        let part = self.part.map_or("container".into(), |part| part.to_string());
        let place = format!("{part} {}", self.field);
        let [left, right] =
            [&self.left, &self.right].map(|side| side.as_deref().unwrap_or("(none)"));
        write!(f, "{}: {} -> {}", place.trim_end(), Escaped(left), Escaped(right))
    }
}

/// Cuts long values down to the stretch where they start to differ.
pub(super) fn shortened(sides: [Option<String>; 2]) -> [Option<String>; 2] {
    const WIDEST: usize = 200;
    let [left, right] = sides.each_ref().map(|side| side.as_deref().unwrap_or_default().chars());
    let equal = left.zip(right).take_while(|(a, b)| a == b).count();
    let skipped = if equal < WIDEST / 2 { 0 } else { equal - WIDEST / 8 };
    let shorten = |text: String| {
        let length = text.chars().count();
        if length <= WIDEST {
            return text;
        }
        let dots = |is_cut: bool| if is_cut { "..." } else { "" };
        let shown: String = text.chars().skip(skipped).take(WIDEST).collect();
        format!("{}{shown}{}", dots(skipped > 0), dots(skipped + WIDEST < length))
    };
    sides.map(|side| side.map(shorten))
}
