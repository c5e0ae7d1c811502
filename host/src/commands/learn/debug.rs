//! `warplab learn debug`: the debugger, on the case that failed and in the thread that did.

use super::OpenCourse;
use super::text::rows::shortened;
use super::text::{folded_to, mistake};
use crate::commands::debug::prompt::Prompt;
use crate::failure::Failure;
use crate::options::Global;
use crate::render::text::{Page, plain};
use crate::render::{self, Report, findings};
use serde::Serialize;
use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use warplab::internal::Program;
use warplab_course::exercises::{Exercise, Reason, Replay, Start, Tutor, Verdict};
use warplab_debug::{Console, Filter, Points, Scalar, SourceFile, Target, Terminal};
use warplab_grid::{Dim3, WARP_SIZE};
use warplab_sim::observe::Watcher;

const COLUMNS: usize = 79;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Its name or number [default: the first that is not done]
    name: Option<String>,
    /// Give the prompt this command, and leave after the last
    #[arg(long, value_name = "COMMAND")]
    ex: Vec<String>,
}

/// All was said on the way.
#[derive(Serialize)]
pub struct Debugged;

impl Report for Debugged {
    fn render(&self, _: &mut Page) {}
}

pub(super) fn run(opened: &OpenCourse, args: &Args, global: &Global) -> Result<Debugged, Failure> {
    if global.json {
        return Err(Failure::Usage(
            "debug has a prompt, and no --json; use `learn check --json`".into(),
        ));
    }
    let all_done = || Failure::Input("every exercise is done; name one to debug it".into());
    let exercise = opened.open(args.name.as_deref())?.ok_or_else(all_done)?;
    let tutor = super::tutor(render::progress)?;
    let file = opened.folder.file(exercise);
    let verdict = tutor.grader.grade(exercise, &file)?;
    session(&tutor, exercise, &file, &verdict, &args.ex).map(|()| Debugged)
}

pub fn can_open(verdict: &Verdict) -> Result<(), Failure> {
    let why = match verdict.reason {
        _ if verdict.passed || verdict.miss.is_some() => return Ok(()),
        Reason::CompileError => "it does not compile",
        Reason::Missing => "its file is missing",
        _ => "it cannot be launched",
    };
    Err(Failure::Input(format!("{} cannot be debugged yet: {why}", verdict.name)))
}

/// Returns when the learner quits.
pub fn session(
    tutor: &Tutor,
    exercise: &Exercise,
    file: &Path,
    verdict: &Verdict,
    script: &[String],
) -> Result<(), Failure> {
    can_open(verdict)?;
    let (replay, start) = Replay::to_debug(exercise, verdict)?;
    let ptx = tutor.debug_build(exercise, file, verdict, &render::progress)?;
    let program = debuggable(&ptx, &replay).map_err(Failure::Input)?;
    let (points, has_breakpoint) = points(&program, &replay, &start).map_err(Failure::Input)?;

    let mut prompt = Prompt::new(script)?;
    let mistake = mistake::of(verdict).unwrap_or_default();
    let welcome = format!(
        "Debugging {}. {mistake}\n`next` steps, `print NAME` shows a value, `help` says more, and `quit` leaves.",
        verdict.name
    );
    prompt.write(&format!("\n{}\n\n", folded_to(&welcome, COLUMNS)));
    let first = if has_breakpoint { vec!["continue", "info locals"] } else { vec!["info locals"] };
    let mut console = Console::new(Opening { prompt, first: first.into(), has_opened: false });
    let ptx = Program { module: program.module.clone(), ..ptx };
    let runs = Runs { replay: &replay, ptx, summary: Mutex::default() };
    warplab_debug::debug(&program, &runs, points, &mut console);
    match console.terminal.prompt.refused() {
        Some(command) => Err(Failure::Input(format!("--ex \"{command}\" failed"))),
        None => Ok(()),
    }
}

fn debuggable(ptx: &Program, replay: &Replay) -> Result<warplab_debug::Program, String> {
    let kernel = ptx.module.kernel(&replay.kernel).ok_or("the file has changed; grade it again")?;
    let own = SourceFile { path: ptx.name.clone(), text: ptx.text.clone() };
    let open = |name: &str| {
        ptx.sources.open(name).map(|file| SourceFile { path: file.path, text: file.text.into() })
    };
    let mut program = warplab_debug::Program::new(&ptx.module, kernel, own, true, &open)?;
    for (name, element) in replay.buffers() {
        Scalar::named(&element.to_string()).into_iter().for_each(|it| program.add_buffer(name, it));
    }
    Ok(program)
}

/// Stops in one thread alone. A line that the debug build has no code for gets no breakpoint.
fn points(
    program: &warplab_debug::Program,
    replay: &Replay,
    Start { block, thread, place }: &Start,
) -> Result<(Points, bool), String> {
    let Dim3 { x: width, y: height, .. } = replay.case.launch.block;
    let number = thread.x + width * (thread.y + height * thread.z);
    let (warp, lane) = (Some(number / WARP_SIZE), Some(number % WARP_SIZE));
    let filter = Filter { block: Some(*block), warp, lane };
    match Points::new(program, replay.case.launch, filter, place.as_slice(), &[]) {
        Ok(points) => Ok((points, place.is_some())),
        Err(_) => Ok((Points::new(program, replay.case.launch, filter, &[], &[])?, false)),
    }
}

/// Gives the first commands itself, and keeps quiet until the last stop that they lead to.
struct Opening {
    prompt: Prompt,
    first: VecDeque<&'static str>,
    has_opened: bool,
}

impl Terminal for Opening {
    fn read(&mut self, commands: &[&str], names: &[String]) -> Option<String> {
        self.has_opened = self.first.is_empty();
        self.first.pop_front().map(String::from).or_else(|| self.prompt.read(commands, names))
    }

    fn write(&mut self, text: &str) {
        match self.first.len() {
            // A whole array would push the stop off the screen.
            0 if !self.has_opened => {
                text.lines()
                    .for_each(|line| self.prompt.write(&(shortened(&plain(line), COLUMNS) + "\n")));
            }
            0 | 1 => self.prompt.write(text),
            _ => {}
        }
    }

    fn refuse(&mut self, why: &str) {
        self.prompt.refuse(why);
    }

    fn interrupts(&mut self) -> bool {
        self.prompt.interrupts()
    }
}

struct Runs<'a> {
    replay: &'a Replay,
    ptx: Program,
    summary: Mutex<String>,
}

impl Target for Runs<'_> {
    fn launch(&self, watcher: &mut dyn Watcher) {
        let mut page = Page::default();
        match self.replay.watch(&self.ptx, watcher) {
            Ok(observed) => {
                let tally = findings::tally(&observed.findings);
                page.line(format_args!("The launch has ended, with {tally}"));
                page.field("printed", plain(&observed.output));
                findings::findings(&mut page, &observed.findings, Some(&self.ptx.sources));
            }
            Err(why) => page.line(format_args!("The launch failed: {why}")),
        }
        *self.summary.lock().unwrap_or_else(PoisonError::into_inner) =
            anstream::adapter::strip_str(&page.into_text()).to_string();
    }

    fn summary(&self) -> String {
        self.summary.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
