//! `warplab quiz`

mod text;

use crate::failure::Failure;
use crate::options::{Global, name_of};
use crate::{parse, render};
use serde::Serialize;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead};
use warplab_course::quiz::{self, Entry, MOST_QUESTIONS, Mark, Question, Topic};

/// Changes only if a seed's sheet ever has to.
const SHEET_VERSION: u32 = 1;

#[derive(clap::Args)]
pub struct Args {
    /// The same seed gives the same questions [default: a new one]
    #[arg(long, value_parser = parse::count)]
    seed: Option<u64>,
    /// How many questions
    #[arg(long, default_value = "14", value_parser = count)]
    count: u32,
    /// Ask only about these [default: all but divergence and coalescing]
    #[arg(long = "topic", value_name = "TOPIC", value_enum, value_delimiter = ',')]
    topics: Vec<Topic>,
    /// Print the questions, to hand out
    #[arg(long)]
    sheet: bool,
    /// Print the answers, worked, with the likely slips
    #[arg(long)]
    key: bool,
}

#[derive(Serialize)]
pub struct QuizReport {
    pub version: u32,
    pub seed: u64,
    /// The command that gives these questions again.
    pub command: String,
    pub questions: Vec<Entry>,
    /// Those that were asked for; none means the usual ones.
    #[serde(skip)]
    pub topics: Vec<String>,
    #[serde(skip)]
    pub form: Form,
}

pub enum Form {
    Printed {
        sheet: bool,
        key: bool,
    },
    /// The marks for the questions that were reached.
    Taken(Vec<Mark>),
}

pub fn run(args: &Args, global: &Global) -> Result<QuizReport, Failure> {
    if args.key && !args.sheet && args.seed.is_none() {
        return Err(Failure::Usage(
            "a key belongs to one sheet: give the --seed, and any --topic, that is printed on it"
                .into(),
        ));
    }
    // Short enough to write on a board.
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 100_000);
    let topics: Vec<_> = args.topics.iter().copied().map(name_of).collect();
    let choice: String = topics.iter().map(|topic| format!(" --topic {topic}")).collect();
    let mut report = QuizReport {
        version: SHEET_VERSION,
        seed,
        command: format!("warplab quiz --seed {seed} --count {}{choice}", args.count),
        questions: quiz::sheet(seed, args.count, &args.topics),
        topics,
        form: Form::Printed { sheet: args.sheet, key: args.key },
    };
    if !(args.sheet || args.key || global.json) {
        let marks = take(&report).map_err(|error| {
            Failure::Environment(format!("the quiz lost its terminal: {error}"))
        })?;
        report.form = Form::Taken(marks);
    }
    Ok(report)
}

fn take(report: &QuizReport) -> io::Result<Vec<Mark>> {
    render::print(&text::welcome(report))?;
    let mut marks = Vec::new();
    for (index, Entry { question, .. }) in report.questions.iter().enumerate() {
        render::print(&text::asked(index, question))?;
        let Some(mark) = answer(question)? else { break };
        render::print(&text::marked(question, &mark))?;
        marks.push(mark);
    }
    Ok(marks)
}

/// Asks until what is typed is an answer. `None` if the learner stops.
fn answer(question: &Question) -> io::Result<Option<Mark>> {
    loop {
        render::print("> ")?;
        let mut typed = Vec::new();
        if io::stdin().lock().read_until(b'\n', &mut typed)? == 0 {
            return Ok(None);
        }
        match String::from_utf8_lossy(&typed).trim() {
            "q" | "quit" | "exit" => return Ok(None),
            "" | "?" => return Ok(Some(Mark::Skipped)),
            typed => match question.mark(typed) {
                Ok(mark) => return Ok(Some(mark)),
                Err(advice) => render::print(&format!("{advice}\n"))?,
            },
        }
    }
}

fn count(text: &str) -> Result<u32, String> {
    match parse::count_u32(text)? {
        count @ 1..=MOST_QUESTIONS => Ok(count),
        _ => Err(format!("give from 1 to {MOST_QUESTIONS} questions")),
    }
}
