//! The prompt, with gdb's habits.

mod commands;
mod info;

use crate::expression::Expression;
use crate::filter::Filter;
use crate::points::{Reason, Trigger, Watched};
use crate::session::{Frontend, Resume, Stop, Stride};
use crate::value::Value;
use crate::view::View;
use crate::{Answer, report};
use warplab_grid::WARP_SIZE;

/// Where the commands come from, and where the answers go.
pub trait Terminal: Send {
    /// The next command, or `None` if there are no more. `names` are what its later words may be.
    fn read(&mut self, commands: &[&str], names: &[String]) -> Option<String>;
    /// Whole lines.
    fn write(&mut self, text: &str);
    fn refuse(&mut self, why: &str);
    /// Whether the user has asked for a pause since the last command or the last such answer.
    fn interrupts(&mut self) -> bool {
        false
    }
}

pub struct Console<T> {
    pub terminal: T,
    interpreter: Interpreter,
    /// What an empty line does.
    repeated: String,
}

#[derive(Default)]
pub(crate) struct Interpreter {
    displayed: Vec<(String, Expression)>,
    /// A command such as `next 3`, and how many more times it is to be done.
    unfinished: Option<(&'static str, usize)>,
}

pub(crate) enum Outcome {
    Said(String),
    Resume(Resume),
}

impl<T> Console<T> {
    pub fn new(terminal: T) -> Self {
        Self { terminal, interpreter: Interpreter::default(), repeated: String::new() }
    }
}

impl<T: Terminal> Frontend for Console<T> {
    fn stopped(&mut self, stop: &mut Stop) -> Resume {
        if let Some(resume) = self.interpreter.go_on(stop) {
            return resume;
        }
        self.terminal.write(&self.interpreter.situation(&stop.view, &stop.reason));
        let commands: Vec<_> = commands::names().collect();
        while let Some(typed) = self.terminal.read(&commands, &names(&stop.view)) {
            let line = if typed.trim().is_empty() { self.repeated.clone() } else { typed };
            self.repeated.clear();
            match self.interpreter.execute(stop, &line) {
                Ok(Outcome::Said(text)) if text.is_empty() => {}
                Ok(Outcome::Said(text)) => self.terminal.write(&format!("{}\n", text.trim_end())),
                Ok(Outcome::Resume(resume)) => {
                    if matches!(resume, Resume::Forwards(_) | Resume::Backwards(_)) {
                        self.repeated = line;
                    }
                    return resume;
                }
                Err(why) => self.terminal.refuse(&why),
            }
        }
        Resume::Quit
    }

    fn ended(&mut self, summary: &str) -> bool {
        self.terminal.write(summary);
        true
    }

    fn interrupts(&mut self) -> bool {
        self.terminal.interrupts()
    }
}

fn names(view: &View) -> Vec<String> {
    let variables = view.chosen_frame().map(|frame| view.variables(frame)).unwrap_or_default();
    let variables = variables.into_iter().map(|it| it.0.name.clone());
    let memory = view.memory().into_iter().map(|it| it.0);
    variables.chain(memory).chain(commands::TOPICS.map(String::from)).collect()
}

impl Interpreter {
    fn situation(&self, view: &View, reason: &Reason) -> String {
        report::heading(view, reason) + &table(view, &self.displayed, None)
    }

    /// The next of a command's several times, unless something else has stopped the launch.
    pub(crate) fn go_on(&mut self, stop: &Stop) -> Option<Resume> {
        let (command, times) = self.unfinished.take().filter(|&(_, times)| times > 0)?;
        match (&stop.reason, command.ends_with("continue")) {
            (Reason::Step, false) | (Reason::Breakpoint(_) | Reason::Written(..), true) => {
                self.several_times(stop, command, times).ok()
            }
            _ => None,
        }
    }

    fn several_times(
        &mut self,
        stop: &Stop,
        command: &'static str,
        times: usize,
    ) -> Answer<Resume> {
        let resume = resume(stop, command)?;
        self.unfinished = Some((command, times - 1));
        Ok(resume)
    }

    pub(crate) fn is_command(line: &str) -> bool {
        let word = line.split([' ', '/']).next().unwrap_or_default();
        commands::names().any(|name| name == word)
    }

    pub(crate) fn execute(&mut self, stop: &mut Stop, line: &str) -> Answer<Outcome> {
        let line = line.trim();
        if line.is_empty() || line.starts_with('#') {
            return Ok(Outcome::Said(String::new()));
        }
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let (word, format) = match word.split_once('/') {
            Some((word, format @ ("x" | "d" | "u" | "f"))) => (word, format.chars().next()),
            Some((_, format)) => {
                return Err(format!("there is no format /{format}, but /x, /d, /u and /f"));
            }
            None => (word, None),
        };
        let (view, rest) = (stop.view, rest.trim());
        let launch = view.moment.paused.info().launch;
        let command = commands::find(word, rest)?;
        if format.is_some() && !matches!(command, "print" | "lanes") {
            return Err(format!("`{command}` takes no format; `print` and `lanes` do"));
        }
        let said = match command {
            "print" => {
                format!("{rest} = {}", formatted(view.print(&Expression::parse(rest)?)?, format))
            }
            "lanes" => {
                view.chosen_frame().and(expressions(rest)).map(|it| table(&view, &it, format))?
            }
            "display" => {
                self.displayed = expressions(rest)?;
                table(&view, &self.displayed, None)
            }
            "who" => stop.who_wrote(&view, rest)?,
            "info" => info::info(&view, stop.points, rest)?,
            "backtrace" | "where" => info::backtrace(&view)?,
            "list" => info::list(&view, rest)?,
            "help" => commands::help(),
            "break" => {
                let file = view.chosen_frame().ok().map(|it| it.line.0);
                let (trigger, filter) = stop.points.breakpoint(view.program, launch, file, rest)?;
                add(stop, trigger, filter)
            }
            "watch" => add(stop, Trigger::Write(Watched::new(&view, rest)?), Filter::default()),
            "delete" => {
                let before = stop.points.all.len();
                stop.points.all.retain(|it| !rest.is_empty() && it.number.to_string() != rest);
                if !rest.is_empty() && stop.points.all.len() == before {
                    return Err(format!(
                        "there is no breakpoint {rest}; `info breakpoints` lists them"
                    ));
                }
                String::new()
            }
            name @ ("frame" | "up" | "down" | "warp" | "lane" | "thread") => {
                stop.view = chosen(view, name, rest)?;
                self.situation(&stop.view, &Reason::Step)
            }
            "block" => {
                let block = Filter::default().narrowed(&format!("block {rest}"), launch)?.block;
                return Ok(Outcome::Resume(Resume::Block(block.unwrap_or(view.moment.block))));
            }
            name => return self.several_times(stop, name, times(rest)?).map(Outcome::Resume),
        };
        Ok(Outcome::Said(said))
    }
}

fn times(text: &str) -> Answer<usize> {
    let times = if text.is_empty() { Some(1) } else { text.parse().ok().filter(|&it| it > 0) };
    times.ok_or_else(|| format!("`{text}` is no number of times, such as 3"))
}

fn resume(stop: &Stop, command: &str) -> Answer<Resume> {
    let (view, forwards) = (&stop.view, command.trim_start_matches("reverse-"));
    let stride = match forwards {
        "run" => return Ok(Resume::Run),
        "quit" => return Ok(Resume::Quit),
        "step" => Some(Stride::through_calls(view)),
        "next" => Some(Stride::over_calls(view)),
        "finish" => Some(Stride::out_of_call(view)?),
        _ => None,
    };
    match stop.reason {
        _ if forwards != command => Ok(Resume::Backwards(stride)),
        Reason::End => {
            Err("the launch has ended; `run` starts it again, and `reverse-step` goes back".into())
        }
        _ if stride.is_some() => view.chosen_frame().map(|_| Resume::Forwards(stride)),
        _ => Ok(Resume::Forwards(None)),
    }
}

/// Another thread or frame of the same moment.
fn chosen<'a>(view: View<'a>, command: &str, rest: &str) -> Answer<View<'a>> {
    let frame = match command {
        "up" => view.frame.checked_add(times(rest)?),
        "down" => view.frame.checked_sub(times(rest)?),
        "frame" if rest.is_empty() => Some(view.frame),
        "frame" => rest.parse().ok(),
        _ => {
            let here = Filter { warp: Some(view.warp()), ..Filter::default() };
            let filter =
                here.narrowed(&format!("{command} {rest}"), view.moment.paused.info().launch)?;
            let warp = filter.warp.unwrap_or_default();
            let of_lane = |lane| View { thread: warp * WARP_SIZE + lane, frame: 0, ..view };
            return Ok(filter.lane.map_or(view.of_warp(warp), of_lane));
        }
    };
    let frame = frame.filter(|&frame| frame < view.frames().len());
    Ok(View { frame: frame.ok_or("there is no such frame; `backtrace` lists them")?, ..view })
}

fn add(stop: &mut Stop, trigger: Trigger, filter: Filter) -> String {
    stop.points.add(trigger, filter);
    stop.points.all.last().map(|point| info::point(&stop.view, point)).unwrap_or_default()
}

/// With commas between them or, if they are plain enough, spaces.
fn expressions(text: &str) -> Answer<Vec<(String, Expression)>> {
    let parsed = |text: &str| Ok((text.trim().to_owned(), Expression::parse(text.trim())?));
    let by_commas: Answer<_> = text.split_terminator(',').map(parsed).collect();
    by_commas.or_else(|why| text.split_whitespace().map(parsed).collect::<Answer<_>>().or(Err(why)))
}

fn formatted(value: Value, format: Option<char>) -> Value {
    format.into_iter().fold(value, |value, format| value.formatted(format))
}

fn table(view: &View, expressions: &[(String, Expression)], format: Option<char>) -> String {
    let row = |(text, expression): &(String, Expression)| {
        let values = report::row(view, expression).into_iter();
        (text.clone(), values.map(|value| value.map(|it| formatted(it, format))).collect())
    };
    report::table(&expressions.iter().map(row).collect::<Vec<_>>())
}
