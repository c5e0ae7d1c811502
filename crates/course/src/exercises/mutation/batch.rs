//! Many sources as one file, since starting the compiler costs more than a kernel does.

use crate::exercises::Exercise;
use crate::tokens;
use std::collections::BTreeSet;
use std::sync::Arc;
use warplab::internal::Program;

pub const FILE: &str = "mutants.rs";

/// Each source is a module, whose kernels' names begin with its number.
pub struct Batch {
    pub text: String,
    /// The line on which each begins.
    starts: Vec<usize>,
}

impl Batch {
    pub fn new<'s>(exercise: &Exercise, sources: impl IntoIterator<Item = &'s str>) -> Self {
        let (mut text, mut starts) = (String::from("#![allow(warnings)]\n"), Vec::new());
        for (number, source) in sources.into_iter().enumerate() {
            starts.push(text.lines().count() + 1);
            let name = prefix(number) + &exercise.name;
            let appendix = exercise.spec.launch.as_ref().map(|launch| launch.appendix(&name));
            let (source, appendix) = (numbered(source, number), appendix.unwrap_or_default());
            text += &format!("pub mod m{number} {{\n{source}\n{appendix}}}\n");
        }
        Self { text, starts }
    }

    /// The sources that rustc's errors point into.
    pub fn blamed(&self, errors: &str) -> BTreeSet<usize> {
        let blame = |message: &str| {
            let (_, place) = message.split_once(&format!("{FILE}:"))?;
            let line: usize = place.split(':').next()?.parse().ok()?;
            self.starts.iter().rposition(|&start| start <= line)
        };
        errors
            .lines()
            .filter(|line| line.trim_start().starts_with("--> "))
            .filter_map(blame)
            .collect()
    }
}

/// The compiled batch, as if it held only that source.
pub fn member(batch: &Program, number: usize) -> Program {
    let mut module = (*batch.module).clone();
    for function in module.functions.iter_mut().filter(|function| function.is_kernel) {
        match function.name.strip_prefix(&prefix(number)) {
            Some(name) => function.name = name.into(),
            None => function.body = None,
        }
    }
    Program { module: Arc::new(module), ..batch.clone() }
}

fn prefix(number: usize) -> String {
    format!("mutant_{number}_")
}

fn numbered(source: &str, number: usize) -> String {
    let mut text = source.to_owned();
    for (start, _) in tokens::kernels(source).into_iter().rev() {
        text.insert_str(start, &prefix(number));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kernels_are_numbered_and_an_error_finds_its_source() {
        let course = crate::exercises::Course::load(None).unwrap();
        let batch = Batch::new(&course.exercises[0], ["#[kernel]\nfn k() {}\nfn helper() {}"; 3]);
        assert!(batch.text.contains("fn mutant_2_k() {}\nfn helper() {}"));
        let errors = "error: no\n --> /a/mutants.rs:6:1\nerror: no\n  --> /a/mutants.rs:12:9\n";
        assert_eq!(batch.blamed(errors), [0, 2].into());
    }
}
