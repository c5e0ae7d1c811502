//! Names the slip behind a failure, on evidence alone.
//!
//! `outline` reads the answer, and `suspects` lists each place where it could hold a well-known slip,
//! with the edit that would undo it. A slip is named only if its edit makes every case right.
//! `switchboard` puts all the edits into one source, so that they cost one compile between them.

mod outline;
mod suspects;
mod switchboard;

#[cfg(test)]
mod tests;

use super::judge::{Build, Judgement, judge};
use super::{Exercise, Measure, Miss, Reason};
use crate::tokens;
use serde::Serialize;
use std::ops::Range;
use suspects::Suspect;
use warplab::internal::Program;

const MOST_SUSPECTS: u64 = 256;
/// The threads and elements that all suspects together may have simulated before they fail.
const MOST_WORK: u64 = 1 << 21;
/// A larger answer is not searched. This also bounds how deep the parser recurses.
const MOST_SOURCE_BYTES: usize = 16 << 10;
const PARSER_STACK_BYTES: usize = 512 << 20;

#[derive(Clone, Debug, Serialize)]
pub struct Slip {
    pub kind: Kind,
    pub message: String,
    pub places: Vec<Place>,
}

/// In the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    WrongBuiltIn,
    AxesSwapped,
    WrongSize,
    RoundedDown,
    BlockOffset,
    Stride,
    FixedBlockSize,
    BlockOrGridIndex,
    NotABarrier,
    WidenedLate,
    OffByOne,
    EitherForBoth,
    MissingGuard,
    MissingBarrier,
    EarlyReturn,
    AddOrAssign,
    NotNeutral,
}

#[derive(Clone, Debug, Serialize)]
pub struct Place {
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The line's text, and the bytes of it that are meant: none, where something is missing.
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    pub bytes: Range<usize>,
}

impl Place {
    fn of(source: &str, range: &Range<usize>) -> Self {
        let start = source[..range.start].rfind('\n').map_or(0, |end| end + 1);
        let text = source[start..].lines().next().unwrap_or_default();
        let within = |at: usize| (at - start).min(text.len());
        Self {
            line: source[..start].lines().count() + 1,
            column: source[start..range.start].chars().count() + 1,
            text: text.into(),
            bytes: within(range.start)..within(range.end),
        }
    }
}

/// An answer that failed, with all that it takes to try it with a change.
pub struct Search<'a> {
    exercise: &'a Exercise,
    solution: Program,
    source: String,
    compile: Box<Compile<'a>>,
    has_findings: bool,
    /// The results were right, and the fault was their cost.
    was_waste: bool,
    most_suspects: usize,
}

/// Gives a source's PTX, or rustc's errors.
type Compile<'a> = dyn Fn(&str) -> Result<String, String> + 'a;

impl<'a> Search<'a> {
    pub(super) fn new(
        exercise: &'a Exercise,
        solution: Program,
        source: String,
        miss: &Miss,
        compile: Box<Compile<'a>>,
    ) -> Self {
        let threads = if miss.is_drawable { miss.case.launch.total_threads() as u64 } else { 1 };
        let work = miss.case.elements() as u64 + threads;
        let most_suspects = (MOST_WORK / work.max(1)).min(MOST_SUSPECTS) as usize;
        let (has_findings, was_waste) = (!miss.findings.is_empty(), miss.is_waste());
        Self { exercise, solution, source, compile, has_findings, was_waste, most_suspects }
    }

    /// The known slip that alone keeps the answer from being right. It gives up once `is_wanted`
    /// says no.
    pub fn run(&self, is_wanted: &dyn Fn() -> bool) -> Option<Slip> {
        let mut suspects = suspects_in(&self.source, &self.exercise.task, self.has_findings);
        suspects.truncate(self.most_suspects);
        let board = switchboard::build(&self.source, &suspects, &self.compile)?;
        // Or the fault is one that this build hides, and any edit would seem to mend it.
        if self.is_mended(board.with(None)?) {
            return None;
        }
        let mut tried = board.suspects.iter().take_while(|_| is_wanted());
        let found = tried.find(|&&it| board.with(Some(it)).is_some_and(|it| self.is_mended(it)))?;
        let Suspect { kind, message, edits } = suspects.swap_remove(*found);
        let places = edits.iter().map(|edit| Place::of(&self.source, &edit.shown)).collect();
        Some(Slip { kind, message, places })
    }

    /// Right results that cost too much will do, unless the cost was the fault, or the edit has
    /// only left the work to fewer threads.
    fn is_mended(&self, answer: Program) -> bool {
        match judge(self.exercise, &self.solution, &answer, Build::Optimised) {
            Ok(Judgement::Pass(..)) => true,
            Ok(Judgement::Miss(miss, ..)) => {
                !self.was_waste
                    && matches!(miss.reason, Reason::Over(it) if it != Measure::ThreadWrites)
            }
            _ => false,
        }
    }
}

/// There are none in the task itself, whatever its comments: its faults are the exercise.
fn suspects_in(source: &str, task: &str, has_findings: bool) -> Vec<Suspect> {
    if source.len() > MOST_SOURCE_BYTES || tokens::same_code(source, task) {
        return Vec::new();
    }
    let list = || Some(suspects::all(&outline::Outline::of(source)?, has_findings));
    std::thread::scope(|scope| {
        let parser = std::thread::Builder::new().stack_size(PARSER_STACK_BYTES);
        parser.spawn_scoped(scope, list).ok()?.join().ok()?
    })
    .unwrap_or_default()
}
