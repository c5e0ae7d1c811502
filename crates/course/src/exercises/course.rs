//! The exercises: those that the binary carries, and a teacher's.

use super::hand_out::{self, CompiledSolution};
use super::spec::Spec;
use super::{Error, Fingerprint, cannot, entries};
use include_dir::{Dir, include_dir};
use std::path::{Path, PathBuf};
use warplab_toolchain::Options;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../exercises");
pub const SPEC_FILE: &str = "exercise.toml";
pub const TASK_FILE: &str = "task.rs";
pub const SOLUTION_FILE: &str = "solution.rs";
/// The course once ended here, and teachers numbered their exercises on from it.
const LAST_OF_FIRST_RELEASE: u64 = 27;

pub struct Exercise {
    /// Also the name of its kernel. Progress is kept under it.
    pub name: String,
    /// Its folder's name: a number that gives the order, and the name.
    pub stem: String,
    /// Where a teacher's exercise is.
    pub origin: Option<PathBuf>,
    /// As it is handed out, with its budgets and its chapter.
    pub task: String,
    /// `task.rs` itself, which is what earlier releases handed out.
    pub(super) bare_task: String,
    /// Empty in a hand-out, which has it `compiled` instead.
    pub solution: String,
    pub(super) compiled: Option<CompiledSolution>,
    pub spec: Spec,
    pub(super) spec_text: String,
}

impl Exercise {
    fn load(
        folder: &Path,
        origin: Option<PathBuf>,
        read: &dyn Fn(&Path) -> std::io::Result<String>,
    ) -> Result<Self, Error> {
        let text = |file: &str| {
            let path = folder.join(file);
            read(&path).map_err(|cause| cannot("read", &path, cause))
        };
        let stem = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let name = without_number(&stem).to_owned();
        let in_name = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        if !name.starts_with(|c: char| c.is_ascii_lowercase()) || !name.chars().all(in_name) {
            return Err(Error::Input(format!(
                "{}: name the folder after its kernel, in lower case, as in 50_my_kernel",
                folder.display()
            )));
        }
        let fault =
            |file, problem| Error::Input(format!("{}: {problem}", folder.join(file).display()));
        let spec_text = text(SPEC_FILE)?;
        let spec = Spec::parse(&spec_text).map_err(|problem| fault(SPEC_FILE, problem))?;
        let (solution, compiled) = match text(SOLUTION_FILE) {
            Ok(source) => (source, None),
            Err(lacking) => {
                let compiled = CompiledSolution::parse(&text(hand_out::FILE).map_err(|_| lacking)?);
                (String::new(), Some(compiled.map_err(|problem| fault(hand_out::FILE, problem))?))
            }
        };
        let bare_task = text(TASK_FILE)?;
        let task = spec.completed(&bare_task);
        Ok(Self { name, stem, origin, task, bare_task, solution, compiled, spec, spec_text })
    }

    /// For what cannot do without the solution's source.
    pub fn solution_source(&self) -> Result<&str, Error> {
        match self.compiled {
            None => Ok(&self.solution),
            Some(_) => Err(Error::Input(format!(
                "`{}` was handed out without its solution; only its author has that",
                self.name
            ))),
        }
    }

    /// Whether its task or its solution has an atomic operation.
    pub fn uses_atomics(&self) -> bool {
        [&self.bare_task, &self.solution].iter().any(|source| source.contains("atomic"))
            || self.compiled.as_ref().is_some_and(CompiledSolution::has_atomics)
    }

    pub fn file_name(&self) -> String {
        format!("{}.rs", self.stem)
    }

    /// Its file in a learner's folder. Any number will do, since a later course may be reordered.
    pub fn file_in(&self, folder: &Path) -> PathBuf {
        let usual = folder.join(self.file_name());
        if usual.exists() {
            return usual;
        }
        let is_it = |path: &PathBuf| {
            path.file_name().and_then(|name| name.to_str()).is_some_and(|it| self.is_named_by(it))
        };
        entries(folder).unwrap_or_default().into_iter().find(is_it).unwrap_or(usual)
    }

    /// Whether a file has its name, with any number and in any case.
    pub fn is_named_by(&self, file: &str) -> bool {
        let stem = file.strip_suffix(".rs");
        stem.is_some_and(|stem| without_number(stem).eq_ignore_ascii_case(&self.name))
    }

    pub fn is_task(&self, source: Fingerprint) -> bool {
        [&self.task, &self.bare_task].iter().any(|task| source == Fingerprint::of(task.as_bytes()))
    }

    /// How its solution and its answers are compiled.
    pub fn options(&self) -> Options {
        let appendix = self.spec.launch.as_ref().map(|launch| launch.appendix(&self.name));
        Options { appendix: appendix.unwrap_or_default(), ..Options::default() }
    }

    pub fn number(&self) -> Option<u64> {
        self.stem.split('_').next()?.parse().ok()
    }

    /// The failure of an exercise that cannot be graded, which is never the learner's doing.
    pub fn broken(&self, problem: impl std::fmt::Display) -> Error {
        let place = self.origin.as_deref().unwrap_or(Path::new(&self.stem)).display();
        Error::Input(format!("exercise {place} needs a fix from its author: {problem}"))
    }
}

fn without_number(stem: &str) -> &str {
    stem.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('_').unwrap_or(stem)
}

pub struct Course {
    pub exercises: Vec<Exercise>,
}

impl Course {
    /// An exercise in `extra` joins the built-in ones, or takes the place of its namesake.
    pub fn load(extra: Option<&Path>) -> Result<Self, Error> {
        let carried = |path: &Path| {
            let text = BUILT_IN.get_file(path).and_then(|file| file.contents_utf8());
            text.map(String::from).ok_or(std::io::ErrorKind::NotFound.into())
        };
        let folders = BUILT_IN.dirs().filter(|dir| dir.contains(dir.path().join(SPEC_FILE)));
        let built_in = folders.map(|dir| Exercise::load(dir.path(), None, &carried));
        let mut exercises = built_in.collect::<Result<Vec<_>, _>>()?;
        for exercise in extra.map(added).transpose()?.unwrap_or_default() {
            match exercises.iter_mut().find(|other| other.name == exercise.name) {
                None => exercises.push(exercise),
                Some(other) if other.origin.is_none() => *other = exercise,
                Some(other) => {
                    return Err(exercise.broken(format!("{} has the same name", other.stem)));
                }
            }
        }
        exercises
            .sort_by_key(|exercise| (exercise.number().unwrap_or(u64::MAX), exercise.stem.clone()));
        Ok(Self { exercises })
    }

    /// One for each key of an exercise that does nothing.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.exercises.iter().flat_map(|exercise| {
            let file = exercise.origin.as_deref().unwrap_or(exercise.stem.as_ref()).join(SPEC_FILE);
            exercise.spec.warnings.iter().map(move |it| format!("{}: {it}", file.display()))
        })
    }

    /// By name, number or file.
    pub fn find(&self, word: &str) -> Result<&Exercise, Error> {
        let stem = Path::new(word).file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.to_ascii_lowercase().replace('-', "_");
        let is_it = |exercise: &&Exercise| {
            exercise.name == without_number(&stem)
                || exercise.number().is_some_and(|number| stem.parse() == Ok(number))
        };
        let gives_way = |exercise: &&Exercise| {
            exercise.origin.is_none() && exercise.number() > Some(LAST_OF_FIRST_RELEASE)
        };
        self.exercises.iter().filter(is_it).min_by_key(gives_way).ok_or_else(|| {
            let names: Vec<&str> = self.exercises.iter().map(|exercise| &*exercise.name).collect();
            Error::Input(format!("there is no exercise `{word}`. There are: {}", names.join(", ")))
        })
    }

    /// Those named, or all if none is.
    pub fn select(&self, words: &[String]) -> Result<Vec<&Exercise>, Error> {
        let named = words.iter().map(|word| Ok(&self.find(word)?.name));
        let named = named.collect::<Result<Vec<_>, Error>>()?;
        Ok(self.exercises.iter().filter(|e| named.is_empty() || named.contains(&&e.name)).collect())
    }
}

fn added(folder: &Path) -> Result<Vec<Exercise>, Error> {
    let mut folders = entries(folder)?;
    folders.retain(|path| path.join(SPEC_FILE).exists() || path.join(TASK_FILE).exists());
    if folders.is_empty() {
        return Err(Error::Input(format!(
            "{} holds no exercise. Each is a folder in it, with {SPEC_FILE}, task.rs and solution.rs",
            folder.display()
        )));
    }
    let read = |path: &Path| warplab_text::read(path);
    folders.iter().map(|path| Exercise::load(path, Some(path.clone()), &read)).collect()
}
