//! The quiz: as a conversation, a sheet and a key.

use super::{Form, QuizReport};
use crate::options::name_of;
use crate::render::Report;
use crate::render::text::{BAD, GOOD, NOTICE, Page, STRONG, paint, wrapped};
use warplab_course::quiz::{Entry, Mark, Question};
use warplab_grid::counted;

const WIDTH: usize = 71;
const INDENT: &str = "     ";
const CONVENTIONS: &str =
    "Indices start at 0. Shapes give x first: a block of 32x8 is 32 wide and 8 high.";

impl Report for QuizReport {
    fn render(&self, page: &mut Page) {
        match &self.form {
            Form::Taken(marks) => self.score(page, marks),
            Form::Printed { sheet, key } => {
                if *sheet {
                    self.sheet(page);
                }
                if *sheet && *key {
                    page.blank();
                }
                if *key {
                    self.key(page);
                }
            }
        }
    }
}

impl QuizReport {
    /// All that decides the questions, so that a key is never taken for another sheet's.
    fn name(&self) -> String {
        match self.topics.join(",") {
            topics if topics.is_empty() => format!("sheet {}", self.seed),
            topics => format!("sheet {} on {topics}", self.seed),
        }
    }

    fn sheet(&self, page: &mut Page) {
        page.heading(format_args!("CUDA launches, {:32} Name: {}", self.name(), "_".repeat(24)));
        page.line(CONVENTIONS);
        for (index, Entry { question, .. }) in self.questions.iter().enumerate() {
            page.line(asked(index, question));
            page.line(format_args!(
                "{INDENT}{}",
                vec!["________"; question.answer.len()].join(", ")
            ));
        }
    }

    fn key(&self, page: &mut Page) {
        page.heading(format_args!("CUDA launches, key to {}", self.name()));
        page.line(format_args!("The sheet: {} --sheet", self.command));
        for (index, Entry { question, .. }) in self.questions.iter().enumerate() {
            page.blank();
            page.line(format_args!(
                "{:>3}. {}",
                index + 1,
                paint(STRONG, numbers(&question.answer))
            ));
            question.solution.iter().for_each(|step| page.line(format_args!("{INDENT}{step}")));
            for wrong in &question.slips {
                page.line(format_args!(
                    "{INDENT}if {}: {}",
                    numbers(&wrong.answer),
                    wrong.slip.name
                ));
            }
        }
    }

    fn score(&self, page: &mut Page, marks: &[Mark]) {
        let right = marks.iter().filter(|&mark| *mark == Mark::Right).count();
        page.blank();
        match self.questions.len() - marks.len() {
            0 => page.heading(format_args!("{right} of {} right", marks.len())),
            left => page
                .heading(format_args!("{right} of {} right, and {left} not reached", marks.len())),
        }
        let missed = self.questions.iter().zip(marks).filter(|(_, mark)| **mark != Mark::Right);
        let mut topics: Vec<_> = missed.map(|(entry, _)| name_of(entry.topic)).collect();
        topics.sort();
        topics.dedup();
        if !topics.is_empty() {
            page.field("practise", format_args!("warplab quiz --topic {}", topics.join(",")));
        }
        page.field("again", &self.command);
    }
}

pub fn welcome(report: &QuizReport) -> String {
    let title = format!(
        "{} on CUDA launches, from seed {}",
        counted(report.questions.len() as u64, "question"),
        report.seed
    );
    format!(
        "{}\n{CONVENTIONS}\nPress Enter alone to see a solution, or type q to stop.\n",
        paint(STRONG, title)
    )
}

/// The question under its number, folded between words but not inside `x = 3`.
pub fn asked(index: usize, question: &Question) -> String {
    let lines = wrapped(&question.prompt.replace(" = ", "\0=\0"), WIDTH).replace('\0', " ");
    format!("\n{:>3}. {}\n", index + 1, lines.replace('\n', &format!("\n{INDENT}")))
}

pub fn marked(question: &Question, mark: &Mark) -> String {
    let answer = numbers(&question.answer);
    let verdict = match mark {
        Mark::Right => return format!("{INDENT}{}\n", paint(GOOD, "Right.")),
        Mark::Skipped => format!("The answer is {answer}."),
        Mark::Wrong(None) => format!("{} The answer is {answer}.", paint(BAD, "No.")),
        Mark::Wrong(Some(slip)) => {
            format!(
                "{} The answer is {answer}.\n{INDENT}The slip: {}; {}.",
                paint(BAD, "No."),
                paint(NOTICE, slip.name),
                slip.lesson
            )
        }
    };
    let steps: String =
        question.solution.iter().map(|step| format!("{INDENT}  {step}\n")).collect();
    format!("{INDENT}{verdict}\n{steps}")
}

fn numbers(answer: &[u64]) -> String {
    answer.iter().map(u64::to_string).collect::<Vec<_>>().join(", ")
}
