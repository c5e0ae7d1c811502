//! Says where in an array some elements lie.

use super::{Tone, Verdict};
use warplab_course::pitfalls::gaps::{Gaps, Unit};
use warplab_grid::{Extent, GridSlip, Launch, Shape, counted, grouped};

const MOST_RUNS: usize = 3;

/// Of the elements whose offsets pass `is_among`: `none`, or how many and where.
pub fn verdict(
    question: &'static str,
    none: &str,
    shape: Shape,
    launch: Launch,
    is_among: impl Fn(usize) -> bool,
) -> Verdict {
    let (size, strides) = (shape.size, shape.strides().map(|stride| stride as u64));
    let position = |i: u64| [i % size.x, i / size.x % size.y, i / size.x / size.y];
    let offset = |i| position(i).into_iter().zip(strides).map(|(at, by)| at * by).sum::<u64>();
    let by_rows = (0..shape.count()).map(|i| is_among(offset(i) as usize));
    // Whole rows and columns are looked for only in a matrix.
    let flat = if shape.rank() == 2 { size } else { Extent::line(shape.count()) };
    let Some(Gaps { count, unit, runs, .. }) = Gaps::find(by_rows, flat, launch) else {
        return Verdict::new(Tone::Good, question, "none", none);
    };
    let place = match unit {
        Unit::Row => listed("row", &runs),
        Unit::Column => listed("column", &runs),
        Unit::Element if shape.rank() == 1 => listed("element", &runs),
        Unit::Element => {
            let first = position(runs[0][0]).map(|at| at.to_string());
            format!("the first is ({})", first[..shape.rank()].join(", "))
        }
    };
    Verdict::new(Tone::Bad, question, counted(count, "element"), place)
}

pub fn missed(shape: Shape, launch: Launch, is_missed: impl Fn(usize) -> bool) -> Verdict {
    let all = format!("{} written", counted(shape.count(), "element"));
    verdict("Missed", &all, shape, launch, is_missed)
}

/// The same for a kernel with a thread for each element, whose grid may be at fault.
pub fn missed_by_grid(shape: Shape, launch: Launch, is_missed: impl Fn(usize) -> bool) -> Verdict {
    let mut verdict = missed(shape, launch, is_missed);
    verdict.detail += match GridSlip::of(shape.size, launch).filter(|_| verdict.tone == Tone::Bad) {
        Some(GridSlip::RoundedDown) => ". Was the grid rounded down?",
        Some(GridSlip::AxesSwapped) => ". Are the grid's x and y swapped?",
        None => "",
    };
    verdict
}

fn listed(noun: &str, runs: &[[u64; 2]]) -> String {
    let run = |&[first, last]: &[u64; 2]| match first == last {
        true => grouped(first),
        false => format!("{} to {}", grouped(first), grouped(last)),
    };
    let named: Vec<_> = runs.iter().take(MOST_RUNS).map(run).collect();
    let plural = if matches!(runs, [[first, last]] if first == last) { "" } else { "s" };
    let more = if runs.len() > MOST_RUNS { " and more" } else { "" };
    format!("{noun}{plural} {}{more}", named.join(", "))
}
