//! Debugging with no prompt: one run, which notes some values at each stop.

use crate::Answer;
use crate::expression::Expression;
use crate::lookout::Lookout;
use crate::points::{Hit, Points, Reason, Trigger};
use crate::program::Program;
use crate::report::{self, Row};
use crate::timeline::{Listener, Moment, Timeline};
use crate::view::View;
use serde::{Serialize, Serializer};
use std::fmt;
use std::ops::ControlFlow;
use warplab_grid::{Dim3, grouped};
use warplab_sim::observe::{Access, Watcher};

const MOST_STOPS: usize = 10_000;

/// With no breakpoint or watchpoint, it stops at findings.
pub struct Script<'p>(Timeline<'p, Recorder<'p>>);

#[derive(Default, Serialize)]
pub struct Recorded {
    stops: Vec<Stop>,
    /// How many more there were than are kept.
    stops_left_out: u64,
}

#[derive(Serialize)]
struct Stop {
    reason: &'static str,
    file: String,
    line: u32,
    function: String,
    block: Dim3,
    warp: u32,
    lane: u32,
    #[serde(serialize_with = "as_map")]
    values: Vec<(String, Row)>,
    #[serde(skip)]
    heading: String,
}

fn as_map<S: Serializer>(values: &[(String, Row)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(values.iter().map(|(name, row)| (name, row)))
}

struct Recorder<'p> {
    program: &'p Program,
    points: Points,
    /// Why a breakpoint's condition first had no value.
    undecided: Option<String>,
    lookout: Lookout,
    prints: Vec<Print>,
    recorded: Recorded,
}

struct Print {
    text: String,
    expression: Expression,
    /// Its first value or, while it has had none, the first reason why.
    outcome: Option<Answer<()>>,
}

impl<'p> Script<'p> {
    pub fn new(program: &'p Program, points: Points, prints: &[String]) -> Answer<Self> {
        let mut parsed: Vec<Print> = Vec::new();
        for text in prints {
            if parsed.iter().all(|print| print.text != *text) {
                parsed.push(Print {
                    text: text.clone(),
                    expression: Expression::parse(text)?,
                    outcome: None,
                });
            }
        }
        let (lookout, recorded) = Default::default();
        Ok(Self(Timeline::new(
            program,
            Recorder { program, points, undecided: None, lookout, prints: parsed, recorded },
        )))
    }

    pub fn watcher(&mut self) -> &mut dyn Watcher {
        &mut self.0
    }

    /// Fails if something to print or to watch was found nowhere, or a condition had no value.
    pub fn finish(self) -> Answer<Recorded> {
        let Recorder { points, undecided, prints, recorded, .. } = self.0.into_listener();
        undecided.map_or(Ok(()), Err)?;
        for point in points.all {
            if let Trigger::Pending(_, Some(why)) = point.trigger {
                return Err(why);
            }
        }
        prints.into_iter().filter_map(|print| print.outcome).collect::<Answer<()>>()?;
        Ok(recorded)
    }
}

impl Recorder<'_> {
    fn record(&mut self, moment: Moment, Hit { reason, thread }: Hit) {
        let view = View { program: self.program, moment, thread, frame: 0 };
        let Ok(frame) = view.chosen_frame() else { return };
        for print in self.prints.iter_mut().filter(|print| print.outcome != Some(Ok(()))) {
            let has_value = view.active_lanes().any(|lane| lane.print(&print.expression).is_ok());
            let first =
                print.outcome.get_or_insert_with(|| view.print(&print.expression).map(drop));
            if has_value {
                *first = Ok(());
            }
        }
        let row = |print: &Print| (print.text.clone(), report::row(&view, &print.expression));
        self.recorded.stops.push(Stop {
            reason: match reason {
                Reason::Breakpoint(_) => "breakpoint",
                Reason::Written(..) => "watchpoint",
                _ => "finding",
            },
            file: self.program.files[frame.line.0].path.clone(),
            line: frame.line.1,
            function: view.function(frame),
            block: moment.block,
            warp: view.warp(),
            lane: view.lane(),
            values: self.prints.iter().map(row).collect(),
            heading: report::heading(&view, &reason),
        });
    }
}

impl Listener for Recorder<'_> {
    fn moment(&mut self, moment: Moment) -> ControlFlow<()> {
        let hits = self.lookout.hits(self.program, &mut self.points, moment);
        for hit in hits {
            match hit.reason {
                Reason::Undecided(_, why) => {
                    self.undecided.get_or_insert(why);
                    // The script has failed, and the rest of the launch need not be slow.
                    self.points.all.clear();
                }
                Reason::Finding(_) if !self.points.all.is_empty() => {}
                _ if self.recorded.stops.len() < MOST_STOPS => self.record(moment, hit),
                _ => self.recorded.stops_left_out += 1,
            }
        }
        ControlFlow::Continue(())
    }

    fn writes(&mut self, block: Dim3, access: &Access) {
        self.lookout.writes(&self.points, block, access);
    }
}

impl fmt::Display for Recorded {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for stop in &self.stops {
            writeln!(f, "{}{}", stop.heading, report::table(&stop.values))?;
        }
        match self.stops_left_out {
            _ if self.stops.is_empty() => writeln!(f, "No thread stopped.\n"),
            0 => Ok(()),
            more => writeln!(f, "and {} more stops; --block-idx chooses fewer\n", grouped(more)),
        }
    }
}
