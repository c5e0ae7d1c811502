//! An exercise for learners to keep, with its solution compiled in place of its source.
//!
//! Verdicts come from running the solution beside the answer, so a table of results would not do.

use super::course::{SOLUTION_FILE, SPEC_FILE, TASK_FILE};
use super::{Error, Exercise, cannot};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub const FILE: &str = "compiled.json";
const FORMAT: u64 = 1;

/// The tables of `exercise.toml` that quote the solution.
const QUOTING: [&str; 2] = ["attempts", "equivalent"];

/// All that grading needs of a solution.
#[derive(Serialize, Deserialize)]
pub struct CompiledSolution {
    format: u64,
    /// Whether its arithmetic wraps, so that an answer's may too.
    pub wraps: bool,
    pub ptx: String,
}

impl CompiledSolution {
    pub fn new(ptx: &str, wraps: bool) -> Self {
        let is_place = |line: &&str| {
            line.split_whitespace().next().is_some_and(|word| word == ".loc" || word == ".file")
        };
        let ptx = ptx.lines().filter(|line| !is_place(line)).flat_map(|line| [line, "\n"]);
        Self { format: FORMAT, wraps, ptx: ptx.collect() }
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let damaged = |cause| format!("it is damaged ({cause}). Ask your teacher for a new copy");
        let json: serde_json::Value = serde_json::from_str(text).map_err(damaged)?;
        if let Some(format) = json["format"].as_u64().filter(|&format| format > FORMAT) {
            return Err(format!("format {format} is newer than this warplab; update warplab"));
        }
        serde_json::from_value(json).map_err(damaged)
    }

    pub(super) fn has_atomics(&self) -> bool {
        let mut words = self.ptx.split_whitespace();
        words.any(|word| word.starts_with("atom.") || word.starts_with("red."))
    }

    /// Writes the exercise's folder in `parent`, and gives its path.
    pub fn hand_out(&self, exercise: &Exercise, parent: &Path) -> Result<PathBuf, Error> {
        let folder = parent.join(&exercise.stem);
        let has = |file| folder.join(file).symlink_metadata().is_ok();
        if has(SOLUTION_FILE) || (!has(FILE) && (has(SPEC_FILE) || has(TASK_FILE))) {
            return Err(Error::Input(format!(
                "{} holds an exercise that is no hand-out. Name another folder",
                folder.display()
            )));
        }
        // A misspelt `attempts` would go out with all that it quotes.
        if let Some(warning) = exercise.spec.warnings.first() {
            return Err(exercise.broken(warning));
        }
        // Written afresh, so it has no comments either.
        let mut spec: toml::Table =
            toml::from_str(&exercise.spec_text).map_err(|cause| exercise.broken(cause))?;
        spec.retain(|key, _| !QUOTING.contains(&key));
        std::fs::create_dir_all(&folder).map_err(|cause| cannot("make", &folder, cause))?;
        let compiled = format!("{:#}\n", serde_json::json!(self));
        for (name, text) in
            [(FILE, &compiled), (SPEC_FILE, &spec.to_string()), (TASK_FILE, &exercise.bare_task)]
        {
            warplab_arrays::write_whole(&folder.join(name), |out| out.write_all(text.as_bytes()))?;
        }
        Ok(folder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exercises::Course;

    #[test]
    fn a_hand_out_still_knows_that_it_needs_atomics() {
        let (course, given) = (Course::load(None).unwrap(), tempfile::tempdir().unwrap());
        for (ptx, needs) in [("\tatom.global.add.u32 %r1, [%rd1], 1;", true), ("ret;", false)] {
            let compiled = CompiledSolution::new(ptx, false);
            compiled.hand_out(course.find("guard").unwrap(), given.path()).unwrap();
            let learners = Course::load(Some(given.path())).unwrap();
            assert_eq!(learners.find("guard").unwrap().uses_atomics(), needs);
        }
    }
}
