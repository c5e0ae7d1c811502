//! From a source file to a verdict.

use super::judge::{Judgement, judge};
use super::{Error, Exercise, Fingerprint, Reason, Verdict, panics};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use warplab::internal::{Origin, Program};
use warplab_toolchain::{Compiled, Compiler, Error as BuildError, Options, Progress, Toolchain};

pub struct Grader {
    toolchain: Toolchain,
    pub compiler: Compiler,
    built_in: Program,
    /// The solutions of a teacher's exercises, by their folders.
    solutions: Mutex<HashMap<PathBuf, Program>>,
    on_progress: fn(Progress),
    setting_up: Mutex<()>,
}

impl Grader {
    /// `built_in` is the PTX of the built-in solutions. `on_progress` hears of a compiler's set-up.
    pub fn new(built_in: Program, on_progress: fn(Progress)) -> Result<Self, Error> {
        let toolchain = Toolchain::locate()?;
        let compiler = toolchain.file_compiler()?;
        let (solutions, setting_up) = Default::default();
        Ok(Self { toolchain, compiler, built_in, solutions, on_progress, setting_up })
    }

    /// Spends no time on a task that nobody has touched.
    pub fn grade_if_started(&self, exercise: &Exercise, file: &Path) -> Result<Verdict, Error> {
        if Fingerprint::of_file(file).is_some_and(|source| exercise.is_task(source)) {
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
            let mut verdict = self.grade_fairly(exercise, file, source);
            if let Ok(Verdict { compiler: Some(Compiler::Light), miss: Some(miss), .. }) =
                &mut verdict
                && panics::could_say_more(miss)
                && let Some(checked) = self.checked_build(exercise, file)
            {
                panics::explain(exercise, miss, &checked, source.0);
            }
            // A save in the meantime would give one text the verdict of another.
            if Fingerprint::of_file(file) == Some(source) {
                return Ok(Verdict { source: Some(source), ..verdict? });
            }
        }
    }

    /// Grades a text that is in no file. Only the verdict is wanted, so its panics stay silent.
    pub fn grade_text(&self, exercise: &Exercise, text: &str) -> Result<Verdict, Error> {
        let unwritable =
            |cause| Error::Environment(format!("cannot write a temporary file: {cause}"));
        let folder = tempfile::tempdir().map_err(unwritable)?;
        let file = folder.path().join(exercise.file_name());
        std::fs::write(&file, text).map_err(unwritable)?;
        let source = Fingerprint::of_file(&file)
            .ok_or_else(|| unwritable(std::io::ErrorKind::NotFound.into()))?;
        Ok(Verdict { source: Some(source), ..self.grade_fairly(exercise, &file, source)? })
    }

    fn checked_build(&self, exercise: &Exercise, file: &Path) -> Option<Program> {
        let options = Options { checked: true, ..exercise.options() };
        let compiled = self.toolchain.debug_file(file, &options, &self.on_progress).ok()?;
        Program::parse("the checked kernel", compiled.ptx).ok()
    }

    /// NVIDIA's optimiser is closed, and has been seen to copy a barrier into the arms of a branch.
    /// The light compiler copies one only where the source does, so it has the last word.
    fn grade_fairly(
        &self,
        exercise: &Exercise,
        file: &Path,
        source: Fingerprint,
    ) -> Result<Verdict, Error> {
        let verdict = self.grade_with(self.compiler, exercise, file, source)?;
        let copied = verdict.miss.as_ref().is_some_and(|miss| miss.has_copied_barrier());
        if copied && self.compiler == Compiler::Full {
            let second = self.grade_with(Compiler::Light, exercise, file, source)?;
            return Ok(Verdict { recompiled: true, ..second });
        }
        Ok(verdict)
    }

    fn grade_with(
        &self,
        compiler: Compiler,
        exercise: &Exercise,
        file: &Path,
        source: Fingerprint,
    ) -> Result<Verdict, Error> {
        let verdict = |reason, message| Verdict {
            compiler: Some(compiler),
            message,
            ..Verdict::new(exercise, file, reason)
        };
        let mut compiled = self.compile(file, compiler, &exercise.options());
        // No message should speak of the appendix, which the learner cannot see.
        if let (Err(BuildError::Compile(_)), Some(launch)) = (&compiled, &exercise.spec.launch) {
            compiled = self.compile(file, compiler, &Options::default());
            if compiled.is_ok() {
                return Ok(verdict(Reason::Signature, Some(launch.signature_advice())));
            }
        }
        let Compiled { ptx, warnings, compiler: used } = match compiled {
            Err(BuildError::Compile(why) | BuildError::Input(why)) => {
                return Ok(verdict(Reason::CompileError, Some(why)));
            }
            compiled => compiled?,
        };
        let program = match Program::parse("the compiled kernel", ptx) {
            Err(failure) => return Ok(verdict(Reason::Unsupported, Some(failure.to_string()))),
            Ok(program) => program,
        };
        let origin = Origin::Crate(file.parent().unwrap_or(file).into());
        let program = program.with_origin(origin);
        // The data follow from the source: the same file always gets the same verdict, but a table
        // of results cannot be pasted into it.
        let judged = match judge(exercise, &self.solution(exercise, compiler)?, &program, source.0)?
        {
            Judgement::Pass(output) => Verdict { output, ..verdict(Reason::Pass, None) },
            Judgement::Refused(reason, why) => verdict(reason, Some(why)),
            Judgement::Miss(miss, output) => {
                let reason = miss.reason;
                Verdict { miss: Some(miss), output, ..verdict(reason, None) }
            }
        };
        Ok(Verdict { compiler: Some(used), warnings, program: Some(program), ..judged })
    }

    fn solution(&self, exercise: &Exercise, compiler: Compiler) -> Result<Program, Error> {
        let Some(folder) = &exercise.origin else { return Ok(self.built_in.clone()) };
        let mut known = self.solutions.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(program) = known.get(folder) {
            return Ok(program.clone());
        }
        let program = match self.compile(&folder.join("solution.rs"), compiler, &exercise.options())
        {
            Err(error) if !error.is_environment() => return Err(exercise.broken(error)),
            compiled => Program::parse("the solution", compiled?.ptx)?,
        };
        known.insert(folder.clone(), program.clone());
        Ok(program)
    }

    fn compile(
        &self,
        file: &Path,
        compiler: Compiler,
        options: &Options,
    ) -> Result<Compiled, BuildError> {
        // Of many files graded at once, only the first should set the compiler up.
        let _alone = (!self.toolchain.has(compiler)).then(|| self.setting_up.lock());
        // The usual compiler may hand a file over to the other; a second opinion may not.
        let forced =
            (compiler != self.compiler).then_some(compiler).or(self.toolchain.forced_compiler()?);
        self.toolchain.compile_file(file, forced, options, &self.on_progress)
    }
}
