//! Holds what an answer left in the buffers against what the solution left.

use super::case::{Array, Case, Start};
use super::case_run::CaseRun;
use super::verdict::Reason;
use super::write_log::Who;
use serde::Serialize;
use warplab_arrays::ElementType;
use warplab_grid::Extent;

/// The first element that is not as it should be.
#[derive(Serialize)]
pub struct Difference {
    pub buffer: String,
    pub index: usize,
    /// The same as x, y and z, for as many axes as the buffer has.
    pub position: Vec<u64>,
    /// As text, since JSON has no NaN. `None` for an element that was never given a value.
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub writer: Option<Who>,
    pub solution_writer: Option<Who>,
    /// How many of the buffer's elements differ.
    pub count: usize,
    #[serde(skip)]
    pub size: Extent,
    #[serde(skip)]
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Right,
    Wrong,
    Unwritten,
    /// Written, though the solution leaves it alone.
    Stray,
}

pub fn first_difference(
    case: &Case,
    solution: &CaseRun,
    answer: &CaseRun,
    tolerance: f64,
) -> Option<(Reason, Difference)> {
    let pairs = case.arrays().enumerate();
    let mut pairs: Vec<_> =
        pairs.map(|(buffer, array)| Pair { buffer, array, solution, answer, tolerance }).collect();
    // A spoiled input explains whatever else is wrong.
    pairs.sort_by_key(|pair| pair.array.is_output);
    pairs.iter().find_map(Pair::difference)
}

/// Whether the solution's floats are numbers that any order of adding whole numbers would give.
pub fn is_exact(case: &Case, solution: &CaseRun) -> bool {
    let outputs = case.arrays().zip(&solution.contents).filter(|(array, _)| array.is_output);
    outputs.into_iter().all(|(&Array { element, .. }, bytes)| {
        let digits = match element {
            ElementType::F32 => f32::MANTISSA_DIGITS,
            _ => f64::MANTISSA_DIGITS,
        };
        let mut floats = bytes.chunks(element.size()).filter_map(|bytes| float(element, bytes));
        floats.all(|value| value.abs() < (1_u64 << digits) as f64)
    })
}

fn float(element: ElementType, bytes: &[u8]) -> Option<f64> {
    match element {
        ElementType::F32 => Some(bytemuck::pod_read_unaligned::<f32>(bytes).into()),
        ElementType::F64 => Some(bytemuck::pod_read_unaligned(bytes)),
        _ => None,
    }
}

/// One buffer after both launches.
struct Pair<'a> {
    buffer: usize,
    array: &'a Array,
    solution: &'a CaseRun,
    answer: &'a CaseRun,
    tolerance: f64,
}

impl Pair<'_> {
    fn difference(&self) -> Option<(Reason, Difference)> {
        let Array { size, rank, element, is_output, .. } = *self.array;
        let marks: Vec<Mark> = (0..self.array.len()).map(|index| self.mark(index)).collect();
        let index = marks.iter().position(|&mark| mark != Mark::Right)?;
        let reason = match marks[index] {
            _ if !is_output => Reason::WroteInput,
            Mark::Unwritten => Reason::Unwritten,
            Mark::Stray => Reason::StrayWrite,
            _ => Reason::WrongValue,
        };
        let (at, text) = (index as u64, |run| self.value(run, index).map(|v| element.format(v)));
        let difference = Difference {
            buffer: self.array.name.clone(),
            index,
            position: [at % size.x, at / size.x % size.y, at / (size.x * size.y)][..rank].to_vec(),
            expected: text(self.solution),
            actual: text(self.answer),
            writer: self.writer(self.answer, index),
            solution_writer: self.writer(self.solution, index).map(|who| Who { line: None, ..who }),
            count: marks.iter().filter(|&&mark| mark != Mark::Right).count(),
            size,
            marks,
        };
        Some((reason, difference))
    }

    fn mark(&self, index: usize) -> Mark {
        let wrote = |run| self.writer(run, index).is_some();
        if !self.array.is_output {
            // Putting the old value back does not undo it.
            return if wrote(self.answer) { Mark::Stray } else { Mark::Right };
        }
        match (self.value(self.solution, index), self.value(self.answer, index)) {
            _ if self.array.has_gaps && wrote(self.answer) && !wrote(self.solution) => Mark::Stray,
            (None, None) => Mark::Right,
            (Some(expected), Some(actual)) if self.agree(expected, actual) => Mark::Right,
            _ if !wrote(self.answer) => Mark::Unwritten,
            _ if !wrote(self.solution) => Mark::Stray,
            _ => Mark::Wrong,
        }
    }

    fn writer(&self, run: &CaseRun, index: usize) -> Option<Who> {
        run.seen.writers.get(&(self.buffer, index)).copied()
    }

    /// Memory that nobody wrote has no value, so it cannot happen to be right.
    fn value<'t>(&self, run: &'t CaseRun, index: usize) -> Option<&'t [u8]> {
        let size = self.array.element.size();
        let has_value = self.array.start != Start::Uninit || self.writer(run, index).is_some();
        has_value.then(|| &run.contents[self.buffer][index * size..][..size])
    }

    fn agree(&self, expected: &[u8], actual: &[u8]) -> bool {
        let float = |bytes| float(self.array.element, bytes);
        let within = self.tolerance;
        expected == actual
            || float(expected).zip(float(actual)).is_some_and(|(expected, actual)| {
                approx::relative_eq!(expected, actual, epsilon = within, max_relative = within)
            })
    }
}
