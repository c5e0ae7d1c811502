//! `exercise.toml`: how an exercise is launched, limited and proved.

use super::case::{Case, Param, Values};
use super::launch::LaunchSpec;
use super::verdict::Reason;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The newest that is read. Format 2 adds `[launch]`.
const FORMAT: i64 = 2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Spec {
    format: i64,
    pub title: String,
    /// How the task fails before anyone has touched it.
    pub task_verdict: Reason,
    params: Vec<Param>,
    #[serde(rename = "cases")]
    case_values: Vec<Values>,
    /// Smallest first. Under `launch` they have no launch yet.
    #[serde(skip)]
    pub cases: Vec<Case>,
    /// Set if the learner writes the launch too.
    pub launch: Option<LaunchSpec>,
    #[serde(default)]
    pub tolerance: f64,
    #[serde(default)]
    pub hints: Vec<String>,
    #[serde(default)]
    pub budgets: BTreeMap<Measure, Budget>,
    #[serde(default)]
    pub attempts: Vec<Attempt>,
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self, String> {
        let table: toml::Table = toml::from_str(text).map_err(|error| error.to_string())?;
        match table.get("format").and_then(toml::Value::as_integer) {
            Some(1..=FORMAT) => {}
            Some(format) if format > FORMAT => {
                return Err(format!("format {format} is newer than this warplab; update warplab"));
            }
            _ => return Err(format!("begin the file with `format = {FORMAT}`")),
        }
        let mut spec: Self = toml::from_str(text).map_err(|error| error.to_string())?;
        for (number, values) in (1..).zip(&spec.case_values) {
            let case = match &spec.launch {
                Some(launch) => launch.case(&spec.params, values),
                None => Case::new(&spec.params, values),
            };
            spec.cases.push(case.map_err(|problem| format!("case {number}: {problem}"))?);
        }
        spec.launch.iter_mut().try_for_each(LaunchSpec::read_cases)?;
        spec.cases.sort_by_key(|case| (case.elements(), case.launch.total_threads()));
        spec.budgets.entry(Measure::ThreadWrites).or_insert_with(Budget::fair_share);
        spec.validate().map(|()| spec)
    }

    /// The cases that are run, and then those that only `launch` is asked about.
    pub fn all_cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().chain(self.launch.iter().flat_map(|launch| &launch.cases))
    }

    fn validate(&self) -> Result<(), String> {
        let is_amount = |number: f64| (0.0..f64::INFINITY).contains(&number);
        let is_limit = |budget: &Budget| match (budget.most, budget.times_solution) {
            (Some(_), None) => true,
            (None, Some(factor)) => is_amount(factor - 1.0),
            _ => false,
        };
        if let Some((measure, _)) = self.budgets.iter().find(|(_, budget)| !is_limit(budget)) {
            let name = measure.name();
            return Err(format!(
                "give budget {name} either `most`, or a `times-solution` from 1 up"
            ));
        }
        Err(match () {
            () if self.launch.is_some() && self.format < 2 => "`[launch]` needs `format = 2`",
            () if self.cases.is_empty() => "give at least one case",
            () if !self.params.iter().any(Param::is_output) => "give at least one `*mut` parameter",
            () if !is_amount(self.tolerance) => "give a tolerance from 0 up",
            () if self.task_verdict == Reason::Pass => "a task must fail: change its task-verdict",
            () => return Ok(()),
        }
        .into())
    }
}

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
}

impl Measure {
    pub fn name(self) -> String {
        toml::Value::try_from(self).ok().and_then(|name| name.try_into().ok()).unwrap_or_default()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Budget {
    most: Option<u64>,
    times_solution: Option<f64>,
    /// What a learner who goes over it should change.
    pub why: String,
}

impl Budget {
    /// Keeps one thread from doing the work of all.
    fn fair_share() -> Self {
        let why = "Share the elements among the threads; the launch does the looping.".into();
        Self { most: None, times_solution: Some(1.0), why }
    }

    pub fn allows(&self, solution_uses: u64) -> u64 {
        self.most.unwrap_or((solution_uses as f64 * self.times_solution.unwrap_or(1.0)) as u64)
    }
}

/// An answer that a learner might give, written as changes to the solution.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attempt {
    pub what: String,
    pub verdict: Reason,
    replace: Vec<(String, String)>,
}

impl Attempt {
    pub fn source(&self, solution: &str) -> Result<String, String> {
        self.replace.iter().try_fold(solution.to_owned(), |source, (old, new)| {
            match source.matches(old).count() {
                1 => Ok(source.replace(old, new)),
                count => Err(format!(
                    "attempt {:?} replaces {old:?}, which must be in solution.rs once, not {count} times",
                    self.what
                )),
            }
        })
    }
}
