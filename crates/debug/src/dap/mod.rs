//! The Debug Adapter Protocol, by which an editor drives the debugger. Its threads are the warps of
//! the block that has stopped.

mod variables;
mod wire;

use crate::condition::Condition;
use crate::console::{Interpreter, Outcome};
use crate::expression::Expression;
use crate::filter::Filter;
use crate::points::{Reason, Trigger};
use crate::program::Program;
use crate::session::{self, Frontend, Resume, Stop, Stride, Target};
use crate::view::View;
use crate::{Answer, Points, lanes};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::io::{BufRead, Write};
use variables::{Tree, leaf};
use wire::{Connection, Request};

/// A frame's id holds its warp below this, and its number above.
const FRAME_IDS: u64 = 64;

pub struct Adapter {
    connection: Connection,
    /// The `launch` request, until it is answered.
    launch: Option<Request>,
    /// What the client calls the first line, and the first column.
    firsts: [u64; 2],
    stops_on_entry: bool,
    is_configured: bool,
    has_left: bool,
    /// The editor replaces its own breakpoints, and knows nothing of those of its console.
    breakpoints: HashSet<u32>,
    interpreter: Interpreter,
    tree: Tree,
}

impl Adapter {
    pub fn new(input: impl BufRead + Send + 'static, output: Box<dyn Write + Send>) -> Self {
        Self {
            connection: Connection::new(input, output),
            launch: None,
            firsts: [1, 1],
            stops_on_entry: false,
            is_configured: false,
            has_left: false,
            breakpoints: HashSet::new(),
            interpreter: Interpreter::default(),
            tree: Tree::default(),
        }
    }

    /// Waits for a `launch` request, and gives its arguments. `None` once the client has gone.
    pub fn launch_request(&mut self) -> Option<Value> {
        while !self.has_left {
            let request = self.connection.next()?;
            let arguments = request.arguments.clone();
            let body = match &*request.command {
                "initialize" => {
                    self.firsts = ["linesStartAt1", "columnsStartAt1"]
                        .map(|it| (arguments[it] != false).into());
                    Ok(json!({
                        "supportsConfigurationDoneRequest": true,
                        "supportsStepBack": true,
                        "supportsConditionalBreakpoints": true,
                        "supportsEvaluateForHovers": true,
                    }))
                }
                "launch" => {
                    (self.stops_on_entry, self.is_configured) =
                        (arguments["stopOnEntry"] == true, false);
                    self.breakpoints.clear();
                    self.launch = Some(request);
                    return Some(arguments);
                }
                "disconnect" => {
                    self.has_left = true;
                    Ok(json!({}))
                }
                "threads" => Ok(json!({ "threads": [] })),
                other => Err(format!("`{other}` needs a launch that has stopped")),
            };
            self.connection.respond(&request, body);
        }
        None
    }

    pub fn debug(&mut self, program: &Program, target: &dyn Target, points: Points) {
        session::debug(program, target, points, self);
    }

    /// Says why the launch cannot be made.
    pub fn refuse_launch(&mut self, why: String) {
        if let Some(request) = self.launch.take() {
            self.connection.respond(&request, Err(why));
        }
    }

    /// Fails if the client sent something that is no request.
    pub fn finish(self) -> Answer<()> {
        self.connection.fault.map_or(Ok(()), Err)
    }

    fn say(&mut self, text: &str) {
        self.connection.event("output", json!({ "category": "console", "output": text }));
    }

    fn announce(&mut self, stop: &Stop) {
        let (reason, hit) = match stop.reason {
            Reason::Start => ("entry", None),
            Reason::Step | Reason::ThreadEnded | Reason::End => ("step", None),
            Reason::Interrupted => ("pause", None),
            Reason::Breakpoint(number) | Reason::Undecided(number, _) => {
                ("breakpoint", Some(number))
            }
            Reason::Written(number, _) => ("data breakpoint", Some(number)),
            Reason::Finding(_) => ("exception", None),
        };
        let text = stop.reason.described(&stop.view).unwrap_or_default();
        if matches!(stop.reason, Reason::Finding(_) | Reason::Written(..) | Reason::Undecided(..)) {
            self.say(&format!("{text}\n"));
        }
        let (thread, hits) = (stop.view.warp() + 1, Vec::from_iter(hit));
        let body = json!({
            "reason": reason, "text": text, "threadId": thread, "allThreadsStopped": true, "hitBreakpointIds": hits,
        });
        self.connection.event("stopped", body);
    }

    /// The body of the response, and whether the launch goes on.
    fn serve(&mut self, stop: &mut Stop, request: &Request) -> Answer<(Value, Option<Resume>)> {
        let (arguments, view) = (&request.arguments, chosen(&stop.view, &request.arguments)?);
        let resume = match &*request.command {
            "continue" => Resume::Forwards(None),
            "next" => {
                Resume::Forwards(Some(view.chosen_frame().map(|_| Stride::over_calls(&view))?))
            }
            "stepIn" => {
                Resume::Forwards(Some(view.chosen_frame().map(|_| Stride::through_calls(&view))?))
            }
            "stepOut" => Resume::Forwards(Some(Stride::out_of_call(&view)?)),
            "stepBack" => Resume::Backwards(Some(Stride::over_calls(&view))),
            "reverseContinue" => Resume::Backwards(None),
            "disconnect" => {
                self.has_left = true;
                Resume::Quit
            }
            "evaluate" => return self.evaluate(stop, view, arguments),
            command => return Ok((self.describe(stop, &view, command, arguments)?, None)),
        };
        Ok((json!({ "allThreadsContinued": true }), Some(resume)))
    }

    fn describe(
        &mut self,
        stop: &mut Stop,
        view: &View,
        command: &str,
        arguments: &Value,
    ) -> Answer<Value> {
        Ok(match command {
            "configurationDone" | "setExceptionBreakpoints" | "pause" => json!({}),
            "threads" => {
                let thread = |warp| {
                    let (block, state) =
                        (lanes::typed(view.moment.block), view.of_warp(warp).whereabouts());
                    json!({ "id": warp + 1, "name": format!("block {block}, warp {warp}: {state}") })
                };
                json!({ "threads": (0..view.warps()).map(thread).collect::<Vec<_>>() })
            }
            "stackTrace" => self.stack_trace(view, arguments),
            "scopes" => json!({ "scopes": self.tree.scopes(view) }),
            "variables" => json!({ "variables": self.tree.children(view, arguments)? }),
            "source" => {
                let index = arguments["sourceReference"].as_u64().unwrap_or(0) as usize;
                json!({ "content": view.program.files.get(index.wrapping_sub(1)).ok_or("no such source")?.text })
            }
            "setBreakpoints" => self.set_breakpoints(stop, arguments),
            other => return Err(format!("Warplab does not support `{other}`")),
        })
    }

    fn stack_trace(&self, view: &View, arguments: &Value) -> Value {
        let (frames, number) =
            (view.frames(), |name: &str| arguments[name].as_u64().unwrap_or(0) as usize);
        let levels = Some(number("levels")).filter(|&levels| levels > 0).unwrap_or(usize::MAX);
        let described =
            (0..).zip(&frames).skip(number("startFrame")).take(levels).map(|(index, &frame)| {
                let (file, line) = frame.line;
                let path = &view.program.files[file].path;
                let source = match std::path::absolute(path).ok().filter(|path| path.is_file()) {
                    Some(whole) => json!({ "name": path, "path": whole.to_string_lossy() }),
                    None => json!({ "name": path, "sourceReference": file + 1 }),
                };
                let column =
                    view.program.instruction(frame.at).source.map_or(1, |at| at.column.max(1));
                json!({
                    "id": index * FRAME_IDS + u64::from(view.warp()) + 1,
                    "name": view.function(frame),
                    "source": source,
                    "line": u64::from(line) + self.firsts[0] - 1,
                    "column": u64::from(column) + self.firsts[1] - 1,
                })
            });
        json!({ "stackFrames": described.collect::<Vec<_>>(), "totalFrames": frames.len() })
    }

    fn set_breakpoints(&mut self, stop: &mut Stop, arguments: &Value) -> Value {
        let (program, launch) = (stop.view.program, stop.view.moment.paused.info().launch);
        let source = &arguments["source"];
        let file = program.file(source["path"].as_str().or(source["name"].as_str()).unwrap_or("?"));
        stop.points.all.retain(|it| {
            let is_in_file = matches!(it.trigger, Trigger::Line(line, _) if Ok(line.0) == file);
            !(is_in_file && self.breakpoints.remove(&it.number))
        });
        let set = |wanted: &Value| {
            let mut add = || {
                let line = wanted["line"].as_u64().unwrap_or(0).saturating_add(1 - self.firsts[0]);
                let line =
                    program.with_code((file.clone()?, line.try_into().unwrap_or(u32::MAX)))?;
                let (who, condition) = condition(wanted["condition"].as_str().unwrap_or(""))?;
                let filter = stop.points.filter.narrowed(who, launch)?;
                let number = stop.points.add(Trigger::Line(line, condition), filter);
                self.breakpoints.insert(number);
                Ok(number)
            };
            let mut breakpoint = verdict(add());
            breakpoint["line"] = wanted["line"].clone();
            breakpoint
        };
        json!({ "breakpoints": listed(arguments).map(set).collect::<Vec<_>>() })
    }

    /// The editor's console takes the prompt's commands too, by their whole names.
    fn evaluate<'a>(
        &mut self,
        stop: &mut Stop<'a>,
        view: View<'a>,
        arguments: &Value,
    ) -> Answer<(Value, Option<Resume>)> {
        let text = arguments["expression"].as_str().unwrap_or_default().trim();
        let expression = Expression::parse(text);
        let value = expression.clone().and_then(|it| view.print(&it));
        let (mut variable, mut resume) = (leaf(text, ""), None);
        if value.is_err() && arguments["context"] == "repl" && Interpreter::is_command(text) {
            let before = std::mem::replace(&mut stop.view, view);
            let outcome = self.interpreter.execute(stop, text);
            stop.view = if stop.view.thread == view.thread {
                before
            } else {
                View { frame: 0, ..stop.view }
            };
            match outcome? {
                Outcome::Said(said) => variable = leaf(text, said.trim_end()),
                Outcome::Resume(how) => resume = Some(how),
            }
        } else {
            let (value, place) = (value?, view.place(&expression?));
            variable = if place.is_ok() {
                self.tree.variable(&view, text, place)
            } else {
                leaf(text, value)
            };
        }
        variable["result"] = variable["value"].take();
        Ok((variable, resume))
    }
}

impl Frontend for Adapter {
    fn stopped(&mut self, stop: &mut Stop) -> Resume {
        if let Some(resume) = self.interpreter.go_on(stop) {
            return resume;
        }
        self.tree = Tree::default();
        match self.launch.take() {
            None => self.announce(stop),
            Some(request) => {
                self.connection.respond(&request, Ok(json!({})));
                self.connection.event("initialized", json!({}));
            }
        }
        while let Some(request) = self.connection.next() {
            let (thread, served) = (stop.view.thread, self.serve(stop, &request));
            let resume = served.as_ref().ok().and_then(|served| served.1);
            self.connection.respond(&request, served.map(|served| served.0));
            if let Some(resume) = resume {
                if matches!(resume, Resume::Quit) && !self.has_left {
                    self.connection.event("terminated", json!({}));
                }
                return resume;
            }
            let starts = request.command == "configurationDone"
                && !std::mem::replace(&mut self.is_configured, true);
            if starts && !self.stops_on_entry {
                return Resume::Forwards(None);
            }
            // Another stop makes the editor ask again, for the lane that its console has chosen.
            if starts || stop.view.thread != thread {
                self.announce(stop);
            }
        }
        Resume::Quit
    }

    fn ended(&mut self, summary: &str) -> bool {
        self.say(summary);
        self.connection.event("terminated", json!({}));
        false
    }

    fn interrupts(&mut self) -> bool {
        self.connection.interrupts(&["pause", "disconnect"])
    }
}

/// The warp and frame that a request names. The warp that stopped keeps its lane.
fn chosen<'a>(stopped: &View<'a>, arguments: &Value) -> Answer<View<'a>> {
    let id = arguments["frameId"].as_u64().or(arguments["threadId"].as_u64()).filter(|&id| id > 0);
    let Some(id) = id.map(|id| id - 1) else { return Ok(*stopped) };
    let (warp, frame) = ((id % FRAME_IDS) as u32, (id / FRAME_IDS) as usize);
    match warp {
        _ if warp >= stopped.warps() => Err(format!("there is no warp {warp}")),
        _ if warp == stopped.warp() => Ok(View { frame, ..*stopped }),
        _ => Ok(View { frame, ..stopped.of_warp(warp) }),
    }
}

/// An editor's condition chooses threads, as in `block 3 lane 0`; or is a test, which needs no `if`.
fn condition(text: &str) -> Answer<(&str, Option<Condition>)> {
    match Condition::split_from(text.trim())? {
        (test, None) if !test.is_empty() && !Filter::starts(test) => {
            Ok(("", Some(Condition::parse(test)?)))
        }
        parts => Ok(parts),
    }
}

fn listed(arguments: &Value) -> impl Iterator<Item = &Value> {
    arguments["breakpoints"].as_array().into_iter().flatten()
}

fn verdict(set: Answer<u32>) -> Value {
    match set {
        Ok(number) => json!({ "verified": true, "id": number }),
        Err(why) => json!({ "verified": false, "message": why }),
    }
}
