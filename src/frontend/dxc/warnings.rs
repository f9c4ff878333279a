//! `-WX`, `-no-warnings` and the flags that start with `-W`.

use crate::frontend::hlsl::warning_groups;
use crate::{Diagnostic, Severity};

/// DXC's `-WX` leaves these as warnings.
const NEVER_RAISED: [&str; 2] = ["#pragma-messages", "ignored-initializer"];

#[derive(Clone, Debug, Default)]
pub(super) struct Warnings {
    pub(super) are_hidden: bool,
    pub(super) are_errors: bool,
    /// What follows each `-W`. The last one that applies to a warning decides.
    pub(super) switches: Vec<String>,
}

impl Warnings {
    /// Drops the warnings that are switched off, and raises those that are to be errors.
    pub(super) fn apply(&self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.retain_mut(|diagnostic| {
            let severity = match diagnostic.is_error() {
                true => Some(Severity::Error),
                false => self.severity(diagnostic.code),
            };
            severity.map(|severity| diagnostic.severity = severity).is_some()
        });
    }

    fn severity(&self, code: &str) -> Option<Severity> {
        let covers = |group: &str| warning_groups::covers(group, code);
        let (mut is_shown, mut all_are_errors, mut is_error) = (true, self.are_errors, None);
        for switch in &self.switches {
            let (name, is_on) =
                switch.strip_prefix("no-").map_or((&**switch, true), |name| (name, false));
            match name.strip_prefix("error=") {
                Some(group) if covers(group) => {
                    (is_shown, is_error) = (is_shown || is_on, Some(is_on))
                }
                None if name == "error" => all_are_errors = is_on,
                None if covers(name) => is_shown = is_on,
                _ => {}
            }
        }
        let is_error = is_error.unwrap_or(all_are_errors && !NEVER_RAISED.contains(&code));
        (is_shown && !self.are_hidden).then_some(if is_error {
            Severity::Error
        } else {
            Severity::Warning
        })
    }
}
