//! The verdict that leads a pitfall's, where the others would only say that all is well.

use super::{Figure, Pointer, Tone, Verdict};
use warplab_course::pitfalls::Measure;

/// For code that is known to be wrong, if none of its `verdicts` says so.
pub fn hidden_fault(verdicts: &[Verdict]) -> Option<Verdict> {
    let detail = "The code is still wrong. Try another size, block or grid";
    let is_hidden = verdicts.iter().all(|it| matches!(it.tone, Tone::Good | Tone::Plain));
    is_hidden.then(|| Verdict::new(Tone::Doubtful, "This launch", "hides the fault", detail))
}

/// The figure that shows a slow pitfall's cost. `twin` is the same figure of its other side.
pub fn counter(figure: &Figure, twin: Option<&Figure>, is_fixed: bool) -> Verdict {
    let (section, label) = match figure.measure {
        Measure::BankConflicts => ("launch-warp", "See the banks"),
        Measure::SectorsPerRequest => ("launch-warp", "See the sectors"),
        Measure::ActiveLanes => ("launch-warp", "See the lanes"),
        Measure::WarpInstructions => ("launch-source", "See each line's count"),
        Measure::Occupancy | Measure::SmsWithWork => ("launch-waves", "See the SMs"),
    };
    let is_hidden = !is_fixed && twin.is_some_and(|fix| cost(figure) <= cost(fix));
    let hidden = if is_hidden { ", so this launch hides the fault" } else { "" };
    let tone = if is_fixed { Tone::Good } else { Tone::Doubtful };
    let verdict = Verdict::new(tone, figure.name, &figure.value, figure.note.clone() + hidden);
    Verdict { pointer: Some(Pointer { section, label }), ..verdict }
}

/// Orders two figures of one measure as they are shown: the higher is the worse.
fn cost(figure: &Figure) -> i64 {
    let digits = figure.value.chars().filter_map(|it| it.to_digit(10));
    let shown = digits.fold(0, |number, digit| 10 * number + i64::from(digit));
    match figure.measure {
        Measure::BankConflicts | Measure::SectorsPerRequest | Measure::WarpInstructions => shown,
        Measure::ActiveLanes | Measure::Occupancy | Measure::SmsWithWork => -shown,
    }
}
