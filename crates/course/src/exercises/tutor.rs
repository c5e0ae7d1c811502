//! What a learner is told beyond the verdict. None of it changes a mark, and where it cannot be had,
//! the verdict stands alone.

use super::grader::with_file;
use super::judge::{Build, Judge};
use super::slips::Search;
use super::{Costs, Error, Exercise, Fingerprint, Grader, Miss, Reason, Verdict};
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use warplab::internal::{Origin, Program};
use warplab_sim::finding::Kind;
use warplab_toolchain::{Compiler, Options, Progress};

pub struct Tutor {
    pub grader: Grader,
    /// The built-in solutions as the light compiler builds them, by name. Those that the binary
    /// carries are the full compiler's, and the two differ in their branches and instructions.
    light_solutions: Mutex<HashMap<String, Option<Program>>>,
}

impl Tutor {
    pub fn new(grader: Grader) -> Self {
        Self { grader, light_solutions: Mutex::default() }
    }

    pub fn grade(&self, exercise: &Exercise, file: &Path) -> Result<Verdict, Error> {
        let is_started = Fingerprint::of_file(file).is_some_and(|source| !exercise.is_task(source));
        std::thread::scope(|scope| {
            // Beside the answer's compile, so that the costs of a pass wait for no second one.
            if is_started && self.grader.toolchain.has(Compiler::Light) {
                scope.spawn(|| self.solution(exercise, self.grader.compiler));
            }
            self.grader.grade(exercise, file)
        })
    }

    /// Grading stops at the first case with a warning. This is the first that is wrong outright.
    pub fn worse_case(&self, exercise: &Exercise, verdict: &Verdict) -> Option<Box<Miss>> {
        let miss = verdict.miss.as_ref().filter(|miss| miss.is_only_warned())?;
        let (answer, solution) = (verdict.program.as_ref()?, &self.grader.solution(exercise).ok()?);
        let build = if miss.as_written { Build::AsWritten } else { Build::Optimised };
        let judge = Judge { exercise, solution, answer, build };
        let mut misses =
            exercise.spec.all_cases().filter_map(|case| judge.case(case, |_, _| true).ok()?.0);
        misses.find(|miss| !miss.is_only_warned() && !miss.is_waste())
    }

    /// Of a pass.
    pub fn costs(&self, exercise: &Exercise, verdict: &Verdict) -> Option<Costs> {
        let answer = verdict.program.as_ref().filter(|_| verdict.passed)?;
        Costs::of(exercise, answer, &self.solution(exercise, verdict.compiler?)?)
    }

    /// The search for the slip behind a verdict, if the file is still as it was graded.
    pub fn search<'a>(
        &'a self,
        exercise: &'a Exercise,
        file: &Path,
        verdict: &Verdict,
    ) -> Option<Search<'a>> {
        let (miss, graded) = (verdict.miss.as_deref()?, verdict.source?);
        let bytes = std::fs::read(file).ok().filter(|bytes| Fingerprint::of(bytes) == graded)?;
        let solution = self.grader.solution(exercise).ok()?;
        // An edit that only gets by through an overflow mends nothing.
        let options = Options { checked: exercise.spec.is_checked(), ..exercise.options() };
        let compile = Box::new(move |text: &str| self.compile(exercise, text, &options));
        Some(Search::new(exercise, solution, warplab_text::decode(&bytes), miss, compile))
    }

    /// The file with its variables. A panic may be an overflow that only a checked build has.
    pub fn debug_build(
        &self,
        exercise: &Exercise,
        file: &Path,
        verdict: &Verdict,
        on_progress: &dyn Fn(Progress),
    ) -> Result<Program, Error> {
        let checked = verdict.is(Reason::Finding(Kind::Trap));
        let options = Options { checked, ..exercise.options() };
        let compiled = self.grader.toolchain.debug_file(file, &options, on_progress)?;
        let origin = Origin::Crate(file.parent().unwrap_or(file).into());
        Ok(Program::parse("the debug build", compiled.ptx)?.with_origin(origin))
    }

    fn solution(&self, exercise: &Exercise, compiler: Compiler) -> Option<Program> {
        if compiler == Compiler::Full || exercise.origin.is_some() {
            return self.grader.solution(exercise).ok();
        }
        let mut known = self.light_solutions.lock().unwrap_or_else(PoisonError::into_inner);
        let compile = || {
            Program::parse(
                "the solution",
                self.compile(exercise, &exercise.solution, &exercise.options()).ok()?,
            )
            .ok()
        };
        known.entry(exercise.name.clone()).or_insert_with(compile).clone()
    }

    /// PTX from the light compiler, or why there is none.
    fn compile(
        &self,
        exercise: &Exercise,
        text: &str,
        options: &Options,
    ) -> Result<String, String> {
        let compile = |file: &Path| {
            Ok(self.grader.toolchain.compile_file(file, Some(Compiler::Light), options, &|_| ())?)
        };
        let compiled = with_file(&exercise.file_name(), text, compile);
        compiled.map(|compiled| compiled.ptx).map_err(|error| error.to_string())
    }
}
