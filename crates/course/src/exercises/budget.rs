//! What an answer may use up, and how its task says so.

use super::write_log::Counting;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use warplab_grid::grouped;

pub type Budgets = BTreeMap<Measure, Budget>;

/// Something that a launch uses up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    GlobalReads,
    GlobalLoadSectors,
    GlobalStoreSectors,
    GlobalAtomics,
    SharedConflicts,
    SharedAtomics,
    ThreadReads,
    ThreadWrites,
    ThreadSharedAccesses,
    DivergentBranches,
}

impl Measure {
    pub fn name(self) -> String {
        toml::Value::try_from(self).ok().and_then(|name| name.try_into().ok()).unwrap_or_default()
    }

    fn what(self) -> &'static str {
        match self {
            Self::GlobalReads => "elements that the threads read from global memory",
            Self::GlobalLoadSectors => "32-byte sectors that the warps read",
            Self::GlobalStoreSectors => "32-byte sectors that the warps write",
            Self::GlobalAtomics => "atomics on global memory",
            Self::SharedConflicts => "bank conflicts",
            Self::SharedAtomics => "atomics on shared memory",
            Self::ThreadReads => "elements that one thread reads from global memory",
            Self::ThreadWrites => "elements that one thread writes to global memory",
            Self::ThreadSharedAccesses => "accesses of one thread to shared memory",
            Self::DivergentBranches => "divergent branches",
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Budget {
    most: Option<u64>,
    times_solution: Option<f64>,
    #[serde(default)]
    distinct: bool,
    /// What a learner who goes over it should change.
    pub why: String,
}

impl Budget {
    /// Keeps one thread from doing the work of all.
    pub fn fair_share() -> Self {
        let why = "Share the elements among the threads; the launch does the looping.".into();
        Self { most: None, times_solution: Some(1.0), distinct: true, why }
    }

    pub fn validate(&self, measure: Measure) -> Result<(), String> {
        let has_limit = match (self.most, self.times_solution) {
            (Some(_), None) => true,
            (None, Some(factor)) => (1.0..f64::INFINITY).contains(&factor),
            _ => false,
        };
        if !has_limit {
            let name = measure.name();
            return Err(format!(
                "give budget {name} either `most`, or a `times-solution` from 1 up"
            ));
        }
        let has_repeats = [Measure::GlobalReads, Measure::ThreadReads, Measure::ThreadWrites];
        if self.distinct && !has_repeats.contains(&measure) {
            return Err("`distinct` is for global-reads, thread-reads and thread-writes".into());
        }
        Ok(())
    }

    pub fn counting(&self) -> Counting {
        if self.distinct { Counting::Distinct } else { Counting::Every }
    }

    pub fn allows(&self, solution_uses: u64) -> u64 {
        self.most.unwrap_or((solution_uses as f64 * self.times_solution.unwrap_or(1.0)) as u64)
    }

    fn statement(&self, measure: Measure) -> String {
        let limit = match (self.most, self.times_solution) {
            (Some(0), _) => "none".into(),
            (Some(most), _) => format!("at most {}", grouped(most)),
            (_, Some(factor)) if factor > 1.0 => format!("at most {factor} times the solution's"),
            _ => "no more than in the solution".into(),
        };
        format!("{}{}: {limit}", if self.distinct { "different " } else { "" }, measure.what())
    }
}

/// The lines that end a task's opening comment.
pub fn statements(budgets: &Budgets) -> String {
    let line = |(&measure, budget): (_, &Budget)| format!("//! - {}\n", budget.statement(measure));
    format!("//! Budget:\n{}", budgets.iter().map(line).collect::<String>())
}

#[cfg(test)]
mod tests {
    use crate::exercises::{Course, Reason};

    #[test]
    fn each_task_states_each_budget() {
        let course = Course::load(None).unwrap();
        for exercise in &course.exercises {
            let opening: Vec<_> =
                exercise.task.lines().take_while(|it| it.starts_with("//!")).collect();
            for (&measure, budget) in &exercise.spec.budgets {
                let line = format!("//! - {}", budget.statement(measure));
                assert!(opening.contains(&&*line), "{}", exercise.task);
            }
        }
        for (name, statement) in [
            ("halo", "read from global memory: at most 1.75 times the solution's\n"),
            ("halo", "- different elements that one thread reads from global memory: at most 3\n"),
            ("bank_padding", "- bank conflicts: none\n"),
            ("guard", "one thread writes to global memory: no more than in the solution\n"),
        ] {
            assert!(course.find(name).unwrap().task.contains(statement), "{name}");
        }
    }

    #[test]
    fn a_budget_is_tried_on_other_good_answers() {
        for exercise in Course::load(None).unwrap().exercises {
            let good = exercise.spec.attempts.iter().filter(|it| it.verdict == Reason::Pass);
            // Every exercise has a budget of writes.
            assert!(exercise.spec.budgets.len() == 1 || good.count() >= 2, "{}", exercise.name);
        }
    }
}
