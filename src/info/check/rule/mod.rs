//! The rules of Microsoft's validator, by name.
//!
//! `table.rs` says what each demands and what to do about a fault. The checks in `info`,
//! `analysis`, `validate` and `verify` tag their faults with a [`Rule`], and the same table gives
//! `docs/rules.md`.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use crate::Error;

macro_rules! rules {
    (@is_raised) => { true };
    (@is_raised never) => { false };
    ($($rule:ident: $demand:literal => $($never:ident)? $note:literal;)+) => {
        /// A rule of Microsoft's validator. It prints and parses as Microsoft's name for it, such
        /// as `Instr.NoIDivByZero`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(non_camel_case_types, reason = "the names are Microsoft's")]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = $demand] $rule,)+
        }

        impl Rule {
            /// Every rule that DXC 1.9.2607 lists.
            pub const ALL: &[Self] = &[$(Self::$rule,)+];

            /// What the rule demands, as a sentence.
            pub fn demand(self) -> &'static str {
                strings![$($demand),+].get(self as usize)
            }

            /// What to do about a fault. For a rule that is never raised, why it is not.
            pub fn help(self) -> &'static str {
                strings![$($note),+].get(self as usize)
            }

            /// Whether Microsoft's validator can raise it. Some rules are only declared.
            pub fn is_raised(self) -> bool {
                [$(rules!(@is_raised $($never)?)),+][self as usize]
            }

            pub(super) fn identifier(self) -> &'static str {
                strings![$(stringify!($rule)),+].get(self as usize)
            }
        }
    };
}

mod table;

pub use table::Rule;

const FAMILIES: [&str; 9] =
    ["Bitcode", "Container", "Meta", "Instr", "Types", "Sm", "Uni", "Flow", "Decl"];

impl Rule {
    /// The part of its name before the dot, such as `Instr`.
    pub fn family(self) -> &'static str {
        FAMILIES.into_iter().find(|family| self.identifier().starts_with(family)).unwrap_or("")
    }

    /// Microsoft's name for it, which is also the code of its diagnostics.
    pub fn name(self) -> &'static str {
        static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
            Rule::ALL
                .iter()
                .map(|rule| format!("{}.{}", rule.family(), rule.short_name()))
                .collect()
        });
        &NAMES[self as usize]
    }

    fn short_name(self) -> &'static str {
        &self.identifier()[self.family().len()..]
    }
}

impl Error {
    /// Says which rule it breaks. `None` is for what Microsoft's validator accepts.
    pub(crate) fn with_rule(mut self, rule: Option<Rule>) -> Self {
        if let Some(rule) = rule {
            self.diagnostic_mut().code = rule.name();
        }
        self
    }

    /// The rule of Microsoft's validator that it breaks, if it breaks one.
    pub fn rule(&self) -> Option<Rule> {
        Rule::ALL.iter().copied().find(|rule| rule.name() == self.diagnostic().code)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Letter case is ignored, since Microsoft's documents print the names in capitals. The family
/// may be left out.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let wanted = name.trim().replacen('.', "", 1).to_ascii_lowercase();
        let rules = || Self::ALL.iter().copied();
        let is_wanted = |rule: &Self| {
            [rule.identifier(), rule.short_name()]
                .iter()
                .any(|own| own.eq_ignore_ascii_case(&wanted))
        };
        rules().find(is_wanted).ok_or_else(|| {
            let part = name.rsplit('.').next().unwrap_or(name).to_ascii_lowercase();
            let similar =
                rules().filter(|rule| rule.identifier().to_ascii_lowercase().contains(&part));
            let error = Error::invalid(format!("no validation rule is named {name:?}"));
            match crate::support::terminal::joined(similar.take(8), ", ") {
                similar if similar.is_empty() => error,
                similar => error.with_help(format!("similar names: {similar}")),
            }
        })
    }
}

impl serde::Serialize for Rule {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}
