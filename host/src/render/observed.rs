//! What the simulator saw of a launch. It ends a report, so that the findings are what stays in view.

use super::text::{NOTICE, Page, paint};
use super::{counters, findings};
use warplab::internal::Observed;

pub fn observed(page: &mut Page, observed: &Observed) {
    let Some(profile) = &observed.counters else { return };
    let (found, sources) = (&observed.findings, observed.sources.as_deref());
    counters::summary(page, &profile.total);
    if observed.checked || !found.is_empty() {
        page.field("checks", findings::tally(found));
    } else {
        page.field("checks", paint(NOTICE, "off, as --no-checks says"));
    }
    if observed.profiled {
        counters::profile(page, profile, sources);
    }
    findings::findings(page, found, sources);
}
