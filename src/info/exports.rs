//! `-exports`: which of a library's functions are kept, and under which names.

use super::unmangled;
use crate::support::FastSet;
use crate::{Diagnostic, Error, Result};

/// `first,second=function`, or just `function`.
struct Export {
    function: String,
    names: Vec<String>,
    is_found: bool,
}

/// With none, everything is kept under its own name.
pub(crate) struct Exports(Vec<Export>);

impl Exports {
    pub(crate) fn parse(options: &[String]) -> Result<Self> {
        let exports = options.iter().flat_map(|option| option.split(';')).map(|text| {
            let text = text.replace("\\01", "\x01");
            let (names, function) = text.split_once('=').unwrap_or((&text, &text));
            if names.is_empty() || function.is_empty() {
                return Err(Error::invalid(format!("{text:?} is no export")).with_help(
                    "write 'function' or 'name,other=function', with ';' between exports",
                ));
            }
            let names = names.split(',').filter(|name| !name.is_empty());
            let names = names.map(|name| unmangled(name).to_owned()).collect();
            Ok(Export { function: function.into(), names, is_found: false })
        });
        exports.collect::<Result<_>>().map(Self)
    }

    /// The names that the function of this name gets. They are mangled if it is.
    pub(crate) fn names_of(&mut self, name: &str) -> Vec<String> {
        if self.0.is_empty() {
            return vec![name.into()];
        }
        let (plain, mut names) = (unmangled(name), Vec::new());
        for export in self.0.iter_mut().filter(|it| it.function == name || it.function == plain) {
            export.is_found = true;
            names.extend(export.names.iter().map(|new| name.replacen(plain, new, 1)));
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    /// `names` are all that the library ends up with.
    pub(crate) fn check(&self, names: &[&str], diagnostics: &mut Vec<Diagnostic>) {
        for export in self.0.iter().filter(|export| !export.is_found) {
            let message = format!("there is no function {:?} to export", export.function);
            diagnostics.push(Diagnostic::error("export", message));
        }
        let mut seen = FastSet::default();
        for name in names.iter().filter(|&name| !self.0.is_empty() && !seen.insert(name)) {
            let message = format!("two functions are exported as '{}'", unmangled(name));
            diagnostics.push(Diagnostic::error("export", message));
        }
    }
}
