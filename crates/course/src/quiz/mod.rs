//! Questions on launch arithmetic, drawn from a seed.
//!
//! Teachers keep seeds, so a seed must give the same sheet for ever. That fixes the order of the
//! kinds, every draw, and each kind's slips, since a draw that a slip would get right is thrown away.

mod coalescing;
mod dice;
mod divergence;
mod indices;
mod offsets;
mod resources;
#[cfg(test)]
mod tests;
mod topics;

use dice::Dice;
use serde::Serialize;
use warplab_grid::{Arch, Dim3, Extent, KernelNeeds, Launch, Major, Mapping, parse};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    /// Global indices
    Index,
    /// Grid sizes
    Grid,
    /// Row-major offsets
    Offset,
    /// Volumes
    #[cfg_attr(feature = "clap", value(name = "3d"))]
    #[serde(rename = "3d")]
    Volume,
    /// Grid-stride loops
    GridStride,
    /// Warps and lanes
    Warps,
    /// Resident blocks
    Occupancy,
    /// Branches within a warp; asked only if named
    Divergence,
    /// Sectors of memory; asked only if named
    Coalescing,
}

impl Topic {
    /// Whether a sheet that names no topic has it. One more would change every such sheet.
    fn is_usual(self) -> bool {
        !matches!(self, Self::Divergence | Self::Coalescing)
    }
}

type Draw = fn(&mut Dice) -> Question;

/// Three rounds of all the topics, each harder than the last.
const KINDS: [(Topic, Draw); 27] = [
    (Topic::Index, indices::global_index),
    (Topic::Grid, indices::blocks_needed),
    (Topic::Offset, offsets::row_major),
    (Topic::Volume, offsets::volume_offset),
    (Topic::GridStride, indices::strided_element),
    (Topic::Warps, resources::warps_and_idle_lanes),
    (Topic::Occupancy, resources::limited_by_threads),
    (Topic::Divergence, divergence::split_warps),
    (Topic::Coalescing, coalescing::strided),
    (Topic::Index, indices::owner),
    (Topic::Grid, indices::grid_2d),
    (Topic::Offset, offsets::position),
    (Topic::Volume, indices::grid_3d),
    (Topic::GridStride, indices::strided_count),
    (Topic::Warps, resources::warp_and_lane),
    (Topic::Occupancy, resources::limited_by_shared),
    (Topic::Divergence, divergence::both_sides),
    (Topic::Coalescing, coalescing::misaligned),
    (Topic::Index, indices::global_2d),
    (Topic::Grid, indices::idle_threads),
    (Topic::Offset, offsets::pitched),
    (Topic::Volume, offsets::volume_position),
    (Topic::GridStride, indices::strided_owner),
    (Topic::Warps, resources::warps_in_grid),
    (Topic::Occupancy, resources::limited_by_registers),
    (Topic::Divergence, divergence::uneven_loop),
    (Topic::Coalescing, coalescing::block_shape),
];

/// A sheet has at most this many questions, so that every topic can fill one with no repeats.
pub const MOST_QUESTIONS: u32 = 100;

#[derive(Clone, Debug, Serialize)]
pub struct Question {
    pub prompt: String,
    pub answer: Vec<u64>,
    pub solution: Vec<String>,
    pub slips: Vec<WrongAnswer>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub topic: Topic,
    #[serde(flatten)]
    pub question: Question,
}

/// What a known slip would give.
#[derive(Clone, Debug, Serialize)]
pub struct WrongAnswer {
    #[serde(flatten)]
    pub slip: Slip,
    pub answer: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Slip {
    pub name: &'static str,
    pub lesson: &'static str,
}

const ROUNDED_DOWN: Slip =
    Slip { name: "rounded down", lesson: "a part that is left over still needs a whole one" };
const ROUNDED_UP: Slip = Slip { name: "rounded up", lesson: "an SM cannot hold part of a block" };
const AXES_SWAPPED: Slip =
    Slip { name: "axes swapped", lesson: "x comes first, and counts columns; y counts rows" };
const OFF_BY_ONE: Slip = Slip { name: "off by one", lesson: "indices start at 0, and counts at 1" };

#[derive(Debug, PartialEq, Eq)]
pub enum Mark {
    Right,
    Wrong(Option<Slip>),
    Skipped,
}

/// `topics` empty means all but divergence and coalescing. A longer sheet starts with the
/// questions of a shorter one.
pub fn sheet(seed: u64, count: u32, topics: &[Topic]) -> Vec<Entry> {
    let mut dice = Dice::new(seed);
    let mut entries: Vec<Entry> = Vec::new();
    let kinds = KINDS
        .iter()
        .filter(|(topic, _)| topics.contains(topic) || topics.is_empty() && topic.is_usual());
    for &(topic, draw) in kinds.cycle().take(count.min(MOST_QUESTIONS) as usize) {
        let question = loop {
            let question = draw(&mut dice);
            if question.tells_slips_apart()
                && entries.iter().all(|old| old.question.prompt != question.prompt)
            {
                break question;
            }
        };
        entries.push(Entry { topic, question });
    }
    entries
}

impl Question {
    fn new(prompt: String, answer: &[u64], solution: &[String]) -> Self {
        Self { prompt, answer: answer.into(), solution: solution.into(), slips: Vec::new() }
    }

    fn slip(mut self, slip: Slip, answer: &[u64]) -> Self {
        self.slips.push(WrongAnswer { slip, answer: answer.into() });
        self
    }

    /// No slip may give the right answer, or that of another slip.
    fn tells_slips_apart(&self) -> bool {
        let mut answers: Vec<_> =
            self.slips.iter().map(|wrong| &wrong.answer).chain([&self.answer]).collect();
        answers.sort();
        answers.windows(2).all(|pair| pair[0] != pair[1])
    }

    /// Marks an answer as it was typed, or says why it is no answer at all.
    pub fn mark(&self, typed: &str) -> Result<Mark, String> {
        let given = self.read(typed.trim().trim_end_matches('.'))?;
        if given == self.answer {
            return Ok(Mark::Right);
        }
        let known = self.slips.iter().find(|wrong| wrong.answer == given).map(|wrong| wrong.slip);
        let near = given.iter().zip(&self.answer).all(|(a, b)| a.abs_diff(*b) <= 1);
        Ok(Mark::Wrong(known.or(near.then_some(OFF_BY_ONE))))
    }

    fn read(&self, typed: &str) -> Result<Vec<u64>, String> {
        if self.answer.len() == 1 {
            return parse::count(typed)
                .map(|n| vec![n])
                .map_err(|_| "Give one whole number.".into());
        }
        let words = typed
            .split(|c: char| !c.is_ascii_digit() && c != '-' && c != '.')
            .filter(|word| !word.is_empty());
        let numbers = words.map(parse::count).collect::<Result<Vec<_>, _>>().ok();
        numbers.filter(|numbers| numbers.len() == self.answer.len()).ok_or_else(|| {
            format!(
                "Give {} whole numbers, such as {}",
                self.answer.len(),
                ["4", "7", "2"][..self.answer.len()].join(", ")
            )
        })
    }
}

/// The answers come from the same arithmetic as `explain`'s.
fn mapped(size: Extent, launch: Launch, layout: Major, pitch: Option<u64>) -> Mapping {
    Mapping::new(size, launch, layout, pitch)
        .expect("a question's array is small, and its pitch holds a row")
}

fn covered(size: Extent, block: Dim3) -> Mapping {
    let launch = Arch::SM_90.limits().covering(size, block, 0, &KernelNeeds::default());
    mapped(size, launch.expect("a question's launch is legal"), Major::Row, None)
}
