//! `warplab learn`: the course.

mod check;
mod debug;
mod grade;
mod hand_out;
mod study;
mod text;
mod verify;
mod watch;

use crate::failure::Failure;
use crate::kernels::embedded::{EmbeddedCrate, embed};
use crate::options::Global;
use crate::picture::Drawn;
use crate::render::{self, Report};
use include_dir::Dir;
use std::path::PathBuf;
use warplab_course::exercises::{Course, Exercise, Folder, Grader, Tutor};
use warplab_grid::counted;
use warplab_toolchain::Progress;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Your folder of exercises [default: the one you are in, else ./warplab-course]
    #[arg(long, global = true, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// A teacher's exercises, to add to the built-in ones
    #[arg(long, global = true, value_name = "DIR", env = "WARPLAB_EXERCISES")]
    exercises: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the exercises, and which are done
    List,
    /// Write the tasks into your folder, leaving alone any that are there
    Init,
    /// Grade an exercise
    Check(Drawn<check::Args>),
    /// Grade each exercise whenever you save it
    Watch {
        /// Where to start [default: the first that is not done]
        name: Option<String>,
    },
    /// Open the debugger in the thread that failed
    Debug(debug::Args),
    /// Show one more hint
    Hint {
        /// The exercise [default: the first that is not done]
        name: Option<String>,
    },
    /// Print a solution
    Solution { name: String },
    /// Put a task back as it was, keeping a copy of your version
    Reset { name: String },
    /// For teachers: grade a class, from a folder or a zip
    Grade(grade::Args),
    /// For teachers: write your exercises for learners, without their solutions
    HandOut(hand_out::Args),
    /// For teachers: prove that tasks fail, solutions pass and attempts get their verdicts
    Verify {
        /// [default: those of --exercises, else all]
        names: Vec<String>,
        /// Also put small slips into each solution, and prove that each one fails
        #[arg(long)]
        mutants: bool,
    },
}

pub fn run(args: &Args, global: &Global) -> Result<Box<dyn Report>, Failure> {
    let course = Course::load(args.exercises.as_deref())?;
    course.warnings().for_each(|warning| render::warning(&warning));
    let has_options = args.dir.is_some() || args.exercises.is_some();
    let opened = OpenCourse { course, folder: Folder::locate(args.dir.as_deref()), has_options };
    Ok(match args.action.as_ref().unwrap_or(&Action::List) {
        Action::List => Box::new(study::list(&opened)?),
        Action::Init => Box::new(opened.furnish().and_then(|()| study::list(&opened))?),
        Action::Check(args) => check::run(&opened, args, global)?,
        Action::Watch { name } => Box::new(watch::run(&opened, name.as_deref(), global)?),
        Action::Debug(args) => Box::new(debug::run(&opened, args, global)?),
        Action::Hint { name } => {
            let all_done =
                || Failure::Input("every exercise is done; name one for its hints".into());
            Box::new(study::hint(&opened, opened.open(name.as_deref())?.ok_or_else(all_done)?)?)
        }
        Action::Solution { name } => Box::new(study::solution(opened.course.find(name)?)?),
        Action::Reset { name } => Box::new(study::reset(&opened, opened.course.find(name)?)?),
        Action::Grade(args) => Box::new(grade::run(&opened.course, args)?),
        Action::HandOut(args) => Box::new(hand_out::run(&opened.course, args)?),
        Action::Verify { names, mutants } => {
            let mut exercises = opened.course.select(names)?;
            if names.is_empty() && args.exercises.is_some() {
                exercises.retain(|exercise| exercise.origin.is_some());
            }
            Box::new(verify::run(&exercises, *mutants)?)
        }
    })
}

/// The exercises, and the folder in which the learner answers them.
struct OpenCourse {
    course: Course,
    folder: Folder,
    has_options: bool,
}

impl OpenCourse {
    fn furnish(&self) -> Result<(), Failure> {
        let written = self.folder.furnish(&self.course)?;
        if written > 0 {
            let tasks = counted(written as u64, "task");
            render::note(&format!("wrote {tasks} to {}", self.folder.path().display()));
        }
        Ok(())
    }

    /// Gets the folder ready, and gives the exercise named, or else the first that is not done.
    fn open(&self, name: Option<&str>) -> Result<Option<&Exercise>, Failure> {
        let named = name.map(|name| self.course.find(name)).transpose()?;
        self.furnish()?;
        Ok(named.or(self.folder.next(&self.course, None)?))
    }
}

fn grader() -> Result<Grader, Failure> {
    grader_with(render::progress)
}

fn tutor(on_progress: fn(Progress)) -> Result<Tutor, Failure> {
    Ok(Tutor::new(grader_with(on_progress)?))
}

fn grader_with(on_progress: fn(Progress)) -> Result<Grader, Failure> {
    // With no sources, so that no finding ever shows one.
    const SOLUTIONS: EmbeddedCrate = embed!("exercises", "exercises", Dir::new("", &[]));
    Ok(Grader::new(SOLUTIONS.program()?, on_progress)?)
}
