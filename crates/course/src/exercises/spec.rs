//! `exercise.toml`: how an exercise is launched, limited and proved.

use super::budget::{self, Budget, Budgets, Measure};
use super::case::{Case, Param, Values};
use super::chapter::Chapter;
use super::idle_keys;
use super::launch::LaunchSpec;
use super::verdict::Reason;
use serde::{Deserialize, Serialize};

/// The newest that is read.
const FORMAT: i64 = 2;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Spec {
    format: i64,
    pub title: String,
    pub chapter: Option<Chapter>,
    /// How the task fails before anyone has touched it.
    pub task_verdict: Reason,
    params: Vec<Param>,
    #[serde(rename = "cases")]
    case_values: Vec<Values>,
    /// Smallest first. Under `launch` they have no launch yet.
    #[serde(skip)]
    pub cases: Vec<Case>,
    #[serde(default, rename = "edges")]
    edge_values: Vec<Values>,
    /// Cases at which slips show: only their results count, and not their costs.
    #[serde(skip)]
    pub edges: Vec<Case>,
    /// `false` where an answer may count on arithmetic to wrap.
    checked: Option<bool>,
    /// Set if the learner writes the launch too.
    pub launch: Option<LaunchSpec>,
    #[serde(default)]
    pub tolerance: f64,
    #[serde(default)]
    pub hints: Vec<String>,
    #[serde(default)]
    pub budgets: Budgets,
    #[serde(default)]
    pub attempts: Vec<Attempt>,
    #[serde(default)]
    pub equivalent: Vec<Equivalent>,
    /// One for each key that does nothing.
    #[serde(skip)]
    pub warnings: Vec<String>,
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
        let (mut spec, unknown): (Self, _) = idle_keys::read(text)?;
        for (number, values) in (1..).zip(&spec.case_values) {
            let case = spec.case(values).map_err(|problem| format!("case {number}: {problem}"))?;
            spec.cases.push(case);
        }
        for (number, values) in (1..).zip(&spec.edge_values) {
            let edge = spec.edge(values).map_err(|problem| format!("edge {number}: {problem}"))?;
            spec.edges.push(edge);
        }
        spec.launch.iter_mut().try_for_each(LaunchSpec::read_cases)?;
        spec.cases.sort_by_key(|case| (case.elements(), case.launch.total_threads()));
        spec.budgets.entry(Measure::ThreadWrites).or_insert_with(Budget::fair_share);
        spec.warnings = [unknown, idle_keys::unused(&spec, &table)].concat();
        spec.validate().map(|()| spec)
    }

    fn case(&self, values: &Values) -> Result<Case, String> {
        match &self.launch {
            Some(launch) => launch.case(&self.params, values),
            None => Case::new(&self.params, values),
        }
    }

    fn edge(&self, values: &Values) -> Result<Case, String> {
        let mut values = values.clone();
        let Some(toml::Value::String(what)) = values.remove("what") else {
            return Err("say what is special about it, as in `what = \"all negative\"`".into());
        };
        let mut case = self.case(&values)?;
        let is_size = |name: &String| self.params.iter().any(|param| param.shape.contains(name));
        let is_bare = |name: &&String| case.values.contains_key(*name) && !is_size(name);
        if let Some(name) = case.arrays().map(|array| &array.name).find(is_bare) {
            return Err(format!("give a buffer's values as in `{name} = {{ all = 0 }}`"));
        }
        case.edge = Some(what);
        Ok(case)
    }

    /// The cases that are run, and then those that only `launch` is asked about.
    pub fn all_cases(&self) -> impl Iterator<Item = &Case> {
        let launch_only = self.launch.iter().flat_map(|launch| &launch.cases);
        self.cases.iter().chain(&self.edges).chain(launch_only)
    }

    /// The task as it is handed out: its opening comment ends with the budgets and the chapter.
    pub fn completed(&self, task: &str) -> String {
        let comment = task.split_inclusive('\n').take_while(|line| line.starts_with("//!"));
        let (comment, code) = task.split_at(comment.map(str::len).sum());
        let parts = [comment.to_owned(), budget::statements(&self.budgets)];
        let parts = parts.into_iter().chain(self.chapter.map(Chapter::mention));
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("//!\n") + code
    }

    /// Whether an overflow or a failed debug assertion fails an answer.
    pub fn is_checked(&self) -> bool {
        self.checked.unwrap_or(true)
    }

    fn validate(&self) -> Result<(), String> {
        let is_amount = |number: f64| (0.0..f64::INFINITY).contains(&number);
        self.budgets.iter().try_for_each(|(&measure, budget)| budget.validate(measure))?;
        Err(match () {
            () if self.launch.is_some() && self.format < 2 => "`[launch]` needs `format = 2`",
            () if self.equivalent.iter().any(|it| it.why.trim().is_empty()) => {
                "give each equivalent mutant its reason, in `why`"
            }
            () if self.cases.is_empty() => "give at least one case",
            () if !self.params.iter().any(Param::is_output) => "give at least one `*mut` parameter",
            () if !is_amount(self.tolerance) => "give a tolerance from 0 up",
            () if self.task_verdict == Reason::Pass => "a task must fail: change its task-verdict",
            () => return Ok(()),
        }
        .into())
    }
}

/// A mutant of the solution that is as good an answer, and so passes.
#[derive(Clone, Deserialize, Serialize)]
pub struct Equivalent {
    pub line: usize,
    pub from: String,
    pub to: String,
    pub why: String,
}

/// An answer that a learner might give, written as changes to the solution.
#[derive(Deserialize)]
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
