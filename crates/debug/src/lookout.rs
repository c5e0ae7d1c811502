//! Finds the reasons to stop at each moment of a run.

use crate::condition::Condition;
use crate::filter::Filter;
use crate::lanes;
use crate::panics::Panic;
use crate::points::{Hit, Point, Points, Reason, Trigger, Watched};
use crate::program::{Line, Program};
use crate::timeline::Moment;
use crate::view::View;
use std::collections::HashSet;
use warplab_grid::{Dim3, WARP_SIZE};
use warplab_sim::observe::Access;

/// What one run has seen so far.
#[derive(Default)]
pub(crate) struct Lookout {
    written: Option<Hit>,
    /// A finding stops a run once for each kind and line.
    found: HashSet<(&'static str, Option<Line>)>,
    /// The block in which pending elements are looked for.
    first_block: Option<Dim3>,
}

impl Lookout {
    pub fn writes(&mut self, points: &Points, block: Dim3, access: &Access) {
        for Point { number, trigger, filter } in &points.all {
            if let Trigger::Write(watched) = trigger
                && let Some(thread) =
                    filter.first(block, access.at.warp, watched.writers(block, access))
            {
                self.written.get_or_insert(Hit {
                    reason: Reason::Written(*number, watched.clone()),
                    thread,
                });
            }
        }
    }

    /// Every reason to stop at this moment, the gravest first.
    pub fn hits(&mut self, program: &Program, points: &mut Points, moment: Moment) -> Vec<Hit> {
        let mut hits = Vec::new();
        if moment.traps || !moment.paused.alarms().is_empty() {
            hits.extend(self.finding(program, points.filter, moment));
        }
        hits.extend(self.written.take());
        let Some((line, lanes)) = moment.arrival else { return hits };
        let warp = moment.paused.at().warp;
        for Point { number, trigger, filter } in &mut points.all {
            let Some(thread) = filter.first(moment.block, warp, lanes) else { continue };
            match trigger {
                Trigger::Line(own, None) if *own == line => {
                    hits.push(Hit { reason: Reason::Breakpoint(*number), thread });
                }
                Trigger::Line(own, Some(condition)) if *own == line => {
                    let threads = filter.threads(moment.block, warp, lanes);
                    let views = threads.map(|thread| View { program, moment, thread, frame: 0 });
                    hits.extend(conditional_hit(*number, condition, views));
                }
                Trigger::Pending(text, why)
                    if *self.first_block.get_or_insert(moment.block) == moment.block =>
                {
                    match Watched::new(&View { program, moment, thread, frame: 0 }, text) {
                        Ok(watched) => *trigger = Trigger::Write(watched),
                        Err(reason) if why.is_none() || !reason.starts_with("no `") => {
                            *why = Some(reason)
                        }
                        Err(_) => {}
                    }
                }
                _ => {}
            }
        }
        hits.sort_by_key(|hit| matches!(hit.reason, Reason::Undecided(..)));
        // A thread stops once, however many breakpoints it meets.
        let mut threads = HashSet::new();
        hits.retain(|hit| {
            !matches!(hit.reason, Reason::Breakpoint(_)) || threads.insert(hit.thread)
        });
        hits
    }

    fn finding(&mut self, program: &Program, filter: Filter, moment: Moment) -> Option<Hit> {
        let (paused, at, info) = (moment.paused, moment.paused.at(), moment.paused.info());
        let line = |site: u32| program.line(info.sites[site as usize]);
        let mut first = None;
        for alarm in paused.alarms().iter().filter(|alarm| alarm.block == moment.block) {
            let (thread, line) = (lanes::number(alarm.thread, info.launch.block), line(alarm.site));
            let is_chosen =
                filter.first(alarm.block, thread / WARP_SIZE, 1 << (thread % WARP_SIZE)).is_some();
            if is_chosen && self.found.insert((alarm.kind, line)) {
                let place = line.map(|line| program.place(line) + ": ").unwrap_or_default();
                let text =
                    format!("error[{}]: {}\n  {place}{}", alarm.kind, alarm.title, alarm.label);
                first.get_or_insert(Hit { reason: Reason::Finding(text), thread });
            }
        }
        if let Some(thread) = filter.first(moment.block, at.warp, at.lanes).filter(|_| moment.traps)
            && self.found.insert(("trap", line(info.user_site(at))))
        {
            let message = Panic::of(paused, thread).map(|panic| format!(": {}", panic.message));
            let text = format!("error[trap]: the kernel panicked{}", message.unwrap_or_default());
            return Some(Hit { reason: Reason::Finding(text), thread });
        }
        first
    }
}

/// The first thread in which the condition holds, or else the first in which it has no value.
fn conditional_hit<'a>(
    number: u32,
    condition: &Condition,
    views: impl Iterator<Item = View<'a>>,
) -> Option<Hit> {
    let mut undecided = None;
    for view @ View { thread, .. } in views {
        match view.holds(&condition.expression) {
            Ok(true) => return Some(Hit { reason: Reason::Breakpoint(number), thread }),
            Err(why) if undecided.is_none() => {
                let why = format!("`{}` has no value in {}: {why}", condition.text, view.who());
                undecided = Some(Hit { reason: Reason::Undecided(number, why), thread });
            }
            _ => {}
        }
    }
    undecided
}
