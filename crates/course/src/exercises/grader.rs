//! From a source file to a verdict.
//!
//! A file is built twice. The optimised build is what a GPU would run, so its costs are the ones
//! that count. But the optimiser can move a read behind its guard, or join two barriers, so the
//! code must be right as it is written too.

use super::judge::{Build, Judgement, judge};
use super::{CompiledSolution, Error, Exercise, Fingerprint, Reason, Verdict, panics};
use crate::tokens;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use warplab::internal::{Origin, Program};
use warplab_toolchain::{Compiled, Compiler, Error as BuildError, Options, Progress, Toolchain};

pub struct Grader {
    /// For answers.
    pub(super) toolchain: Toolchain,
    /// For a teacher's own code, which may include other files.
    trusted: Toolchain,
    /// Of the optimised build: the light one, whatever is installed, unless the user names the other.
    pub compiler: Compiler,
    built_in: Program,
    /// The solutions of a teacher's exercises, by their folders.
    solutions: Mutex<HashMap<PathBuf, Program>>,
    on_progress: fn(Progress),
    setting_up: Mutex<()>,
}

/// A file's program, or the verdict on a file that gives none, with its message.
type Built = Result<Program, (Reason, String)>;

impl Grader {
    /// `built_in` is the PTX of the built-in solutions. `on_progress` hears of a compiler's set-up.
    pub fn new(built_in: Program, on_progress: fn(Progress)) -> Result<Self, Error> {
        let trusted = Toolchain::locate()?;
        let toolchain = trusted.clone().confined();
        let compiler = toolchain.forced_compiler()?.unwrap_or(Compiler::Light);
        let (solutions, setting_up) = Default::default();
        Ok(Self { toolchain, trusted, compiler, built_in, solutions, on_progress, setting_up })
    }

    /// For code that nobody has read, which only the light compiler holds to its limits.
    pub fn for_strangers(self) -> Self {
        Self { compiler: Compiler::Light, ..self }
    }

    /// Spends no time on a task whose code nobody has touched.
    pub fn grade_if_started(&self, exercise: &Exercise, file: &Path) -> Result<Verdict, Error> {
        let is_task = |text: String| tokens::same_code(&text, &exercise.task);
        if file.is_file() && warplab_text::read(file).is_ok_and(is_task) {
            return Ok(Verdict::new(exercise, file, Reason::NotStarted));
        }
        self.grade(exercise, file)
    }

    /// A fault of the file is a verdict. Only the machine or the exercise can cause a failure.
    pub fn grade(&self, exercise: &Exercise, file: &Path) -> Result<Verdict, Error> {
        loop {
            let Some(source) = Fingerprint::of_file(file) else {
                return Ok(Verdict::new(exercise, file, Reason::Missing));
            };
            let verdict = self.grade_and_explain(exercise, file);
            // A save in the meantime would give one text the verdict of another.
            if Fingerprint::of_file(file) == Some(source) {
                return Ok(Verdict { source: Some(source), ..verdict? });
            }
        }
    }

    /// Grades a text that is in no file. Only the verdict is wanted, so its panics stay silent.
    pub fn grade_text(&self, exercise: &Exercise, text: &str) -> Result<Verdict, Error> {
        with_file(&exercise.file_name(), text, |file| {
            let mut verdict = self.grade_optimised(exercise, file)?;
            if has_right_results(&verdict) {
                let checked = self.as_written(exercise, file, true)?;
                verdict = self.grade_as_written(exercise, file, verdict, &checked)?;
            }
            Ok(Verdict { source: Fingerprint::of_file(file), ..verdict })
        })
    }

    /// Someone is waiting, so the two builds are made side by side.
    fn grade_and_explain(&self, exercise: &Exercise, file: &Path) -> Result<Verdict, Error> {
        let (verdict, checked) = std::thread::scope(|scope| {
            let checked = scope.spawn(|| self.as_written(exercise, file, true));
            let verdict = self.grade_optimised(exercise, file);
            (verdict, checked.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let (mut verdict, checked) = (verdict?, checked?);
        if has_right_results(&verdict) {
            verdict = self.grade_as_written(exercise, file, verdict, &checked)?;
        }
        if let (Some(miss), Ok(checked)) = (&mut verdict.miss, &checked) {
            if panics::could_say_more(miss) {
                panics::explain(exercise, miss, checked);
            } else if panics::could_have_wrapped(miss) && !self.may_wrap(exercise)? {
                panics::lead_with_overflow(exercise, miss, checked);
            }
        }
        Ok(verdict)
    }

    /// NVIDIA's optimiser is closed, and has been seen to copy a barrier into the arms of a branch.
    /// The light compiler copies one only where the source does, so it has the last word.
    fn grade_optimised(&self, exercise: &Exercise, file: &Path) -> Result<Verdict, Error> {
        let verdict = self.grade_with(self.compiler, exercise, file)?;
        let copied = verdict.miss.as_ref().is_some_and(|miss| miss.has_copied_barrier());
        if copied && self.compiler == Compiler::Full {
            let second = self.grade_with(Compiler::Light, exercise, file)?;
            return Ok(Verdict { recompiled: true, ..second });
        }
        Ok(verdict)
    }

    fn grade_with(
        &self,
        compiler: Compiler,
        exercise: &Exercise,
        file: &Path,
    ) -> Result<Verdict, Error> {
        let mut verdict =
            Verdict { compiler: Some(compiler), ..Verdict::new(exercise, file, Reason::Pass) };
        let mut compiled = self.compile(&self.toolchain, file, compiler, &exercise.options());
        // No message should speak of the appendix, which the learner cannot see.
        if let (Err(BuildError::Compile(_)), Some(launch)) = (&compiled, &exercise.spec.launch) {
            compiled = self.compile(&self.toolchain, file, compiler, &Options::default());
            if compiled.is_ok() {
                let refusal = Judgement::Refused(Reason::Signature, launch.signature_advice());
                return Ok(verdict.judged(refusal, None));
            }
        }
        if let Ok(Compiled { warnings, .. }) = &compiled {
            verdict.warnings.clone_from(warnings);
        }
        let built = built(compiled, file)?;
        Ok(verdict.judged(self.judge(exercise, &built, Build::Optimised)?, built.ok()))
    }

    /// Keeps the verdict on the optimised code, unless the code as written has a fault.
    fn grade_as_written(
        &self,
        exercise: &Exercise,
        file: &Path,
        optimised: Verdict,
        checked: &Built,
    ) -> Result<Verdict, Error> {
        let mut built = checked.clone();
        let mut judgement = self.judge(exercise, &built, Build::AsWritten)?;
        if has_panicked(&judgement) && self.may_wrap(exercise)? {
            built = self.as_written(exercise, file, false)?;
            judgement = self.judge(exercise, &built, Build::AsWritten)?;
        }
        Ok(match judgement {
            Judgement::Pass(_) => optimised,
            // What only the full compiler takes has no other build.
            Judgement::Refused(..) if self.compiler == Compiler::Full => optimised,
            fault => optimised.judged(fault, built.ok()),
        })
    }

    /// An answer is not held to checks that the solution fails.
    fn may_wrap(&self, exercise: &Exercise) -> Result<bool, Error> {
        if let Some(compiled) = &exercise.compiled {
            return Ok(compiled.wraps);
        }
        let Some(folder) = exercise.origin.as_ref().filter(|_| exercise.spec.is_checked()) else {
            return Ok(!exercise.spec.is_checked());
        };
        let file = folder.join("solution.rs");
        let options = Options { checked: true, ..exercise.options() };
        let solution = built(self.trusted.debug_file(&file, &options, &self.on_progress), &file)?;
        Ok(has_panicked(&self.judge(exercise, &solution, Build::AsWritten)?))
    }

    fn judge(&self, exercise: &Exercise, built: &Built, build: Build) -> Result<Judgement, Error> {
        match built {
            Ok(answer) => judge(exercise, &self.solution(exercise)?, answer, build),
            Err((reason, why)) => Ok(Judgement::Refused(*reason, why.clone())),
        }
    }

    /// For a hand-out. A solution that fails a case is refused now, and not on a learner's machine.
    pub fn compiled_solution(&self, exercise: &Exercise) -> Result<CompiledSolution, Error> {
        exercise.solution_source()?;
        let solution = self.solution(exercise)?;
        judge(exercise, &solution, &solution, Build::Optimised)?;
        Ok(CompiledSolution::new(&solution.text, self.may_wrap(exercise)?))
    }

    pub(super) fn solution(&self, exercise: &Exercise) -> Result<Program, Error> {
        let Some(folder) = &exercise.origin else { return Ok(self.built_in.clone()) };
        let mut known = self.solutions.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(program) = known.get(folder) {
            return Ok(program.clone());
        }
        if let Some(compiled) = &exercise.compiled {
            let program = Program::parse("the solution", compiled.ptx.clone());
            return program.map_err(|error| exercise.broken(error));
        }
        let file = folder.join("solution.rs");
        let program = match self.compile(&self.trusted, &file, self.compiler, &exercise.options()) {
            Err(error) if !error.is_environment() => return Err(exercise.broken(error)),
            compiled => Program::parse("the solution", compiled?.ptx)?,
        };
        known.insert(folder.clone(), program.clone());
        Ok(program)
    }

    pub(super) fn compile_text(&self, name: &str, text: &str) -> Result<Compiled, Error> {
        with_file(name, text, |file| {
            Ok(self.compile(&self.trusted, file, Compiler::Light, &Options::default())?)
        })
    }

    fn compile(
        &self,
        toolchain: &Toolchain,
        file: &Path,
        compiler: Compiler,
        options: &Options,
    ) -> Result<Compiled, BuildError> {
        let _alone = self.alone_until_set_up(compiler);
        toolchain.compile_file(file, Some(compiler), options, &self.on_progress)
    }

    fn as_written(&self, exercise: &Exercise, file: &Path, checked: bool) -> Result<Built, Error> {
        let _alone = self.alone_until_set_up(Compiler::Light);
        let options = Options { checked, ..exercise.options() };
        built(self.toolchain.debug_file(file, &options, &self.on_progress), file)
    }

    /// Of many builds at once, only the first should set the compiler up.
    fn alone_until_set_up(&self, compiler: Compiler) -> Option<MutexGuard<'_, ()>> {
        let turn = || self.setting_up.lock().unwrap_or_else(PoisonError::into_inner);
        (!self.toolchain.has(compiler)).then(turn)
    }
}

fn built(compiled: Result<Compiled, BuildError>, file: &Path) -> Result<Built, Error> {
    let ptx = match compiled {
        Err(BuildError::Compile(why) | BuildError::Input(why)) => {
            return Ok(Err((Reason::CompileError, why)));
        }
        compiled => compiled?.ptx,
    };
    let origin = Origin::Crate(file.parent().unwrap_or(file).into());
    Ok(Program::parse("the compiled kernel", ptx)
        .map(|program| program.with_origin(origin))
        .map_err(|failure| (Reason::Unsupported, failure.to_string())))
}

fn has_right_results(verdict: &Verdict) -> bool {
    verdict.passed || verdict.miss.as_ref().is_some_and(|miss| miss.is_waste())
}

fn has_panicked(judgement: &Judgement) -> bool {
    matches!(judgement, Judgement::Miss(miss, _) if miss.has_panicked())
}

pub(crate) fn with_file<T>(
    name: &str,
    text: &str,
    work: impl FnOnce(&Path) -> Result<T, Error>,
) -> Result<T, Error> {
    let unwritable = |cause| Error::Environment(format!("cannot write a temporary file: {cause}"));
    let folder = tempfile::tempdir().map_err(unwritable)?;
    let file = folder.path().join(name);
    std::fs::write(&file, text).map_err(unwritable)?;
    work(&file)
}
