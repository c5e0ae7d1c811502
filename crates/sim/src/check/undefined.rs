//! Turns the use of an undefined value into a finding, which stands where the value arose.

use super::faults::target;
use super::tally::{Cause, Culprits, Reporter, place};
use crate::finding::{Fault, Touch, Undefined, Use};
use crate::observe::{UndefinedUse, Unset};

pub(super) fn used(
    &UndefinedUse { at, usage, birth, region }: &UndefinedUse,
    reporter: &mut Reporter,
) {
    let (users, code, block) = (reporter.culprits(at, at.lanes), reporter.code, reporter.block);
    let cause = Cause::Uninitialized(region.map(place));
    reporter.report_of(birth.thread, Culprits { site: birth.site, ..users }, cause, |_| {
        let used = Use { usage, by: code.party(block, users.first_thread(), users.site) };
        let undefined = match (birth.cause, region) {
            (Unset::Global(read) | Unset::Shared(read), Some(region)) => {
                let target = target(region, read.address, false);
                let element_bytes = code.element_bytes(birth.site, read.width);
                let touch =
                    Touch { action: read.kind.into(), bytes: read.width, element_bytes, target };
                return Fault::UninitializedRead { touch, used };
            }
            (Unset::Shuffle { lane }, _) => Undefined::Shuffle { lane },
            (Unset::Local, _) => Undefined::Local,
            _ => Undefined::Register,
        };
        Fault::UndefinedValue { undefined, used }
    });
}
