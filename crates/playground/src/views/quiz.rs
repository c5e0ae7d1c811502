//! The view of the quiz. A seed gives the same questions as it does on the command line.

use super::{Job, Screen};
use crate::form::{Choice, Form, Kind};
use serde::Serialize;
use warplab_course::quiz::{self, Entry, MOST_QUESTIONS, Mark, Topic};
use warplab_grid::parse;

/// The answer that asks for the solution, as at the command line's prompt.
const SHOW_ME: &str = "?";

#[derive(Serialize)]
pub struct Sheet {
    score: String,
    questions: Vec<Asked>,
}

#[derive(Serialize)]
struct Asked {
    /// Of its answer, in the link.
    key: String,
    topic: &'static str,
    prompt: String,
    /// How to write an answer of several numbers. Empty for one.
    hint: String,
    typed: String,
    state: State,
    remark: String,
    /// Empty until it is solved or given up.
    solution: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Open,
    Right,
    Wrong,
    Shown,
}

impl Sheet {
    pub fn prompts(&self) -> impl Iterator<Item = String> {
        self.questions.iter().map(|asked| format!("{}: {}", asked.topic, asked.prompt))
    }
}

/// `a1`, `a2` and so on.
pub fn is_answer(key: &str) -> bool {
    key.strip_prefix('a').is_some_and(|number| number.parse::<u32>().is_ok())
}

pub fn open(form: &mut Form, screen: &mut Screen) -> Option<Job> {
    screen.title = "Quiz".into();
    let about = "Work each one out on paper. A wrong answer that comes from a well-known slip is \
                 told which. The same seed gives everyone the same questions.";
    screen.prose.push(("", about.into()));

    form.group("Questions");
    let named = Topic::ALL.iter().map(|topic| Choice::new(name(*topic), topic.title()));
    let options = [Choice::new("mixed", "A mixture")].into_iter().chain(named).collect();
    let place = form.choice(Kind::Menu, "topic", "Topic", options).checked_sub(1);
    let topic = place.map(|place| Topic::ALL[place]);
    let seed = form.text("seed", "Seed", 1, parse::count);
    let count = form.text("count", "How many", 7, |text| {
        let count = Some(parse::count_u32(text)?).filter(|n| (1..=MOST_QUESTIONS).contains(n));
        count.ok_or(format!("give from 1 to {MOST_QUESTIONS} questions"))
    });

    let entries = (1..).zip(quiz::sheet(seed, count, topic.as_slice()));
    let questions: Vec<_> = entries.map(|(number, entry)| ask(form, number, entry)).collect();
    let right = questions.iter().filter(|asked| asked.state == State::Right).count();
    let sheet = Sheet { score: format!("{right} of {count} right"), questions };
    screen.quiz = form.is_sound().then_some(sheet);
    None
}

/// As `--topic` takes it.
fn name(topic: Topic) -> String {
    serde_json::json!(topic).as_str().expect("a topic is a word").into()
}

fn ask(form: &Form, number: u32, Entry { topic, question }: Entry) -> Asked {
    let key = format!("a{number}");
    let typed = form.link.get(&key).unwrap_or_default().trim();
    let (state, remark) = match (typed, question.mark(typed)) {
        ("", _) => (State::Open, String::new()),
        (SHOW_ME, _) => {
            let answer: Vec<_> = question.answer.iter().map(u64::to_string).collect();
            (State::Shown, format!("The answer is {}.", answer.join(", ")))
        }
        (_, Err(advice)) => (State::Open, advice),
        (_, Ok(Mark::Right)) => (State::Right, "Right.".into()),
        (_, Ok(Mark::Wrong(Some(slip)))) => {
            (State::Wrong, format!("Not yet. That looks like “{}”: {}.", slip.name, slip.lesson))
        }
        (_, Ok(_)) => (State::Wrong, "Not yet. Try again.".into()),
    };
    let is_over = matches!(state, State::Right | State::Shown);
    let hint = question.mark("").err().filter(|_| question.answer.len() > 1).unwrap_or_default();
    Asked {
        hint,
        typed: if state == State::Shown { "" } else { typed }.into(),
        key,
        topic: topic.title(),
        prompt: question.prompt,
        state,
        remark,
        solution: if is_over { question.solution } else { Vec::new() },
    }
}
