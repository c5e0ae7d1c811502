//! Which of a failed case's symptoms to put first.

use super::{Miss, Reason};
use warplab_sim::finding::{Finding, Kind};

impl Miss {
    /// The finding that is likeliest to be the cause of the rest. `None` where wrong results or a
    /// budget say more than any finding does.
    pub fn leading_finding(&self) -> Option<&Finding> {
        let error = |kind| self.findings.iter().find(|it| it.is_error() && it.kind() == kind);
        let first = self.findings.iter().find(|it| it.is_error());
        match first.map(Finding::kind) {
            // A read that lost a race found nothing there yet.
            Some(Kind::UninitializedRead) => error(Kind::DataRace).or(first),
            Some(_) => first,
            None => self.findings.first().filter(|_| self.is_only_warned()),
        }
    }

    /// The results of this case are right, and its findings are no errors.
    pub fn is_only_warned(&self) -> bool {
        matches!(self.reason, Reason::Finding(_)) && !self.findings.iter().any(Finding::is_error)
    }
}
