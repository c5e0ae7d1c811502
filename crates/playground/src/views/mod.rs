//! The playground's five views. Each reads its own part of a link, through a [`Form`].

mod formula;
mod kernel;
mod occupancy;
mod pitfall;
mod quiz;
mod shapes;

use crate::form::{Choice, Field, Form, Kind};
use crate::link::Link;
use crate::outcome::Outcome;
use serde::Serialize;
use warplab_grid::{Extent, Launch};

/// All that is known of a link with no launch. `web/src/types.d.ts` declares the same fields.
#[derive(Default, Serialize)]
pub struct Screen {
    /// The link as it is to be shown and stored.
    pub link: String,
    pub view: &'static str,
    /// What is wrong with the link as a whole.
    pub notice: Option<String>,
    pub fields: Vec<Field>,
    pub title: String,
    /// Each with a word to lead it, which may be empty.
    pub prose: Vec<(&'static str, String)>,
    pub code: Option<String>,
    pub examples: Vec<Example>,
    /// What to give [`crate::run`], if there is a launch: the link, less the choice in the picture.
    pub launch: Option<String>,
    pub choice: String,
    pub occupancy: Option<occupancy::Report>,
    pub quiz: Option<quiz::Sheet>,
    /// The kernel that the user typed, the size of its data, and its launch.
    #[serde(skip)]
    pub(crate) formulas: Option<(crate::formula::Kernel, Extent, Launch)>,
}

#[derive(Serialize)]
pub struct Example {
    pub name: &'static str,
    pub link: &'static str,
}

/// A launch that has yet to be checked and run.
pub type Job = Box<dyn FnOnce() -> Result<Outcome, String>>;

struct View {
    name: &'static str,
    open: fn(&mut Form, &mut Screen) -> Option<Job>,
    /// Whether a key is one of its own, even if no field has it just now.
    knows: fn(&str) -> bool,
}

const VIEWS: [View; 5] = [
    View { name: "formula", open: formula::open, knows: formula::knows },
    View { name: "kernel", open: kernel::open, knows: shapes::is_key },
    View { name: "pitfall", open: pitfall::open, knows: shapes::is_key },
    View { name: "occupancy", open: occupancy::open, knows: |_| false },
    View { name: "quiz", open: quiz::open, knows: quiz::is_answer },
];

pub fn open(mut form: Form) -> (Screen, Option<Job>) {
    let names = VIEWS.iter().map(|view| Choice::new(view.name, "")).collect();
    let view = &VIEWS[form.choice(Kind::Menu, "view", "", names)];
    // The page has tabs for it.
    let unknown_view = form.fields.remove(0).problem.map(|_| "its `view` is unknown".to_owned());
    let mut screen = Screen { view: view.name, link: form.link.to_string(), ..Screen::default() };
    let job = (view.open)(&mut form, &mut screen).filter(|_| form.is_sound());

    let has_field = |key: &str| key == "view" || form.fields.iter().any(|field| field.key == key);
    let stray = form.link.keys().find(|key| !has_field(key) && !(view.knows)(key));
    let flaw = unknown_view.or(stray.map(|key| format!("`{key}` means nothing in this view")));
    let notice = flaw.map(|flaw| format!("Part of the link was passed over: {flaw}."));
    let choice = form.link.get(shapes::CHOICE).unwrap_or_default().into();
    form.link.remove(shapes::CHOICE);
    let launch = job.is_some().then(|| form.link.to_string());
    (Screen { notice, launch, choice, fields: form.fields, ..screen }, job)
}

/// Also drops what belonged to the earlier value: another kernel has other sizes, and another
/// seed other questions.
pub fn edit(link: &mut Link, key: &str, value: Option<&str>) {
    match key {
        "kernel" | "pitfall" => link.retain(|other| other == "view"),
        "seed" | "topic" => link.retain(|other| !quiz::is_answer(other)),
        _ => {}
    }
    match value {
        Some(value) => link.set(key, value),
        None => link.remove(key),
    }
}

impl Screen {
    pub(crate) fn refusing(self, refusal: Option<String>) -> Self {
        let notice = refusal.map(|why| format!("This is not what the link was to show: {why}."));
        Self { notice: notice.or(self.notice), ..self }
    }

    pub(crate) fn first_problem(&self) -> String {
        let problem =
            |field: &Field| Some(format!("{}: {}", field.key, field.problem.as_ref()?.message));
        self.fields.iter().find_map(problem).unwrap_or_else(|| "this view has no launch".into())
    }

    /// What it says in words, a line at a time.
    pub fn lines(&self) -> Vec<String> {
        let answers = self.occupancy.iter().map(|report| report.headline.clone());
        let questions = self.quiz.iter().flat_map(|sheet| sheet.prompts());
        [self.title.clone()].into_iter().chain(answers).chain(questions).collect()
    }
}
