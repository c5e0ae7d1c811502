//! Breakpoints and watchpoints, and the reasons to stop.

use crate::condition::Condition;
use crate::evaluate::Place;
use crate::expression::Expression;
use crate::panics::Panic;
use crate::program::{Line, Program};
use crate::timeline::Moment;
use crate::view::View;
use crate::{Answer, lanes};
use std::collections::HashSet;
use std::fmt;
use warplab_grid::{Dim3, Launch, WARP_SIZE};
use warplab_sim::alu::lanes::{Mask, lanes_of};
use warplab_sim::memory::{Region, Space};
use warplab_sim::observe::Access;

/// The threads that may stop. `None` is any.
#[derive(Clone, Copy, Debug, Default)]
pub struct Filter {
    pub block: Option<Dim3>,
    pub warp: Option<u32>,
    pub lane: Option<u32>,
}

impl Filter {
    /// Refuses what the launch does not have.
    pub fn within(self, launch: Launch) -> Answer<Self> {
        let (grid, warps) = (launch.grid, launch.warps_per_block());
        if let Some(block) =
            self.block.filter(|it| it.x >= grid.x || it.y >= grid.y || it.z >= grid.z)
        {
            let last = lanes::typed(Dim3::new(grid.x - 1, grid.y - 1, grid.z - 1));
            return Err(format!("there is no block {}; the last is {last}", lanes::typed(block)));
        }
        if let Some(warp) = self.warp.filter(|&warp| warp >= warps) {
            return Err(format!("there is no warp {warp}; a block's last is {}", warps - 1));
        }
        let lanes =
            (launch.block.count() as u32 - self.warp.unwrap_or(0) * WARP_SIZE).min(WARP_SIZE);
        match self.lane.filter(|&lane| lane >= lanes) {
            Some(lane) => Err(format!("there is no lane {lane}; the warp's last is {}", lanes - 1)),
            None => Ok(self),
        }
    }

    /// With the choices in words such as `block 3 warp 1`, or `thread 5,2`.
    pub(crate) fn narrowed(mut self, text: &str, launch: Launch) -> Answer<Self> {
        use warplab_grid::parse::{count_u32, index3};
        for pair in text.split_whitespace().collect::<Vec<_>>().chunks(2) {
            match *pair {
                ["block", block] => self.block = Some(index3(block)?),
                ["warp", warp] => self.warp = Some(count_u32(warp)?),
                ["lane", lane] => self.lane = Some(count_u32(lane)?),
                ["thread", text] => {
                    let (thread, shape) = (index3(text)?, launch.block);
                    if thread.x >= shape.x || thread.y >= shape.y || thread.z >= shape.z {
                        return Err(format!("there is no thread {text} in a block of {shape}"));
                    }
                    let number = lanes::number(thread, shape);
                    (self.warp, self.lane) = (Some(number / WARP_SIZE), Some(number % WARP_SIZE));
                }
                _ => {
                    return Err(
                        "choose threads as in `block 3,1`, `warp 1`, `lane 4` or `thread 5,2`; a test comes last, after `if`"
                            .into(),
                    );
                }
            }
        }
        self.within(launch)
    }

    /// Whether a text starts as those that [`Self::narrowed`] takes, and so is no expression.
    pub(crate) fn starts(text: &str) -> bool {
        let mut words = text.split_whitespace();
        matches!(words.next(), Some("block" | "warp" | "lane" | "thread"))
            && words.next().is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()))
    }

    /// The threads of these that it lets through.
    fn threads(self, block: Dim3, warp: u32, lanes: Mask) -> impl Iterator<Item = u32> {
        let lanes = lanes & self.lane.map_or(Mask::MAX, |lane| 1 << lane);
        let fits = self.block.is_none_or(|it| it == block) && self.warp.is_none_or(|it| it == warp);
        lanes_of(if fits { lanes } else { 0 }).map(move |lane| warp * WARP_SIZE + lane as u32)
    }

    pub(crate) fn first(self, block: Dim3, warp: u32, lanes: Mask) -> Option<u32> {
        self.threads(block, warp, lanes).next()
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.block.iter().try_for_each(|&block| write!(f, ", block {}", lanes::typed(block)))?;
        self.warp.iter().try_for_each(|warp| write!(f, ", warp {warp}"))?;
        self.lane.iter().try_for_each(|lane| write!(f, ", lane {lane}"))
    }
}

/// Bytes of global memory, or of one block's shared memory.
#[derive(Clone, Debug)]
pub(crate) struct Watched {
    pub text: String,
    pub place: Place,
    region: Region,
    block: Option<Dim3>,
    size: u64,
}

impl Watched {
    pub fn new(view: &View, text: &str) -> Answer<Self> {
        let place = view.place(&Expression::parse(text)?)?;
        let place = view.run(place).unwrap_or(Ok(place))?;
        let size = view.size(place);
        if size == 0 {
            return Err(format!("`{text}` is empty"));
        }
        let region = view.moment.paused.region(view.thread, place.address);
        let region = region.filter(|it| it.holds(place.address, size));
        let region = region.ok_or(format!("`{text}` is out of bounds"))?;
        if region.space == Space::Local {
            return Err(format!(
                "`{text}` is a thread's own; choose an element of global or shared memory, as in `x[5]`"
            ));
        }
        let block = (region.space == Space::Shared).then_some(view.moment.block);
        Ok(Self { text: text.into(), place, region, block, size })
    }

    pub fn writers(&self, block: Dim3, access: &Access) -> Mask {
        if access.region.id != self.region.id || self.block.is_some_and(|own| own != block) {
            return 0;
        }
        let start = self.place.address - self.region.base;
        let overlaps = |&lane: &usize| {
            let offset = access.addresses[lane] - access.region.base;
            offset < start + self.size && start < offset + u64::from(access.width)
        };
        lanes_of(access.writers).filter(overlaps).fold(0, |lanes, lane| lanes | 1 << lane)
    }
}

#[derive(Clone)]
pub(crate) enum Trigger {
    Line(Line, Option<Condition>),
    Write(Watched),
    /// An element that is looked for on each line, until one has its names in scope; with the
    /// latest reason why not.
    Pending(String, Option<String>),
}

#[derive(Clone)]
pub(crate) struct Point {
    pub number: u32,
    pub trigger: Trigger,
    pub filter: Filter,
}

impl Point {
    /// Whether it stops a warp for one lane's sake.
    fn chooses_a_lane(&self) -> bool {
        self.filter.lane.is_some() || matches!(self.trigger, Trigger::Line(_, Some(_)))
    }
}

/// Where a launch is to stop.
#[derive(Clone, Default)]
pub struct Points {
    /// For findings, and for each point that chooses no threads of its own.
    pub(crate) filter: Filter,
    pub(crate) all: Vec<Point>,
    made: u32,
}

impl Points {
    /// From the command line's lines and elements.
    pub fn new(
        program: &Program,
        launch: Launch,
        filter: Filter,
        lines: &[String],
        elements: &[String],
    ) -> Answer<Self> {
        let mut points = Self { filter, ..Self::default() };
        for line in lines {
            let (trigger, filter) = points.breakpoint(program, launch, None, line)?;
            points.add(trigger, filter);
        }
        for element in elements {
            Expression::parse(element)?;
            points.add(Trigger::Pending(element.clone(), None), filter);
        }
        Ok(points)
    }

    /// From words such as `scan.rs:12 block 3 if i == 5`. A bare number is a line of `file`.
    pub(crate) fn breakpoint(
        &self,
        program: &Program,
        launch: Launch,
        file: Option<usize>,
        text: &str,
    ) -> Answer<(Trigger, Filter)> {
        let (text, condition) = Condition::split_from(text)?;
        if text.is_empty() {
            return Err("say where to stop, as in `12 if i == 5`".into());
        }
        // A file's path may have spaces.
        let after_line = text.rfind(':').unwrap_or(0);
        let end =
            text[after_line..].find(char::is_whitespace).map_or(text.len(), |it| after_line + it);
        let (place, who) = text.split_at(end);
        Ok((
            Trigger::Line(program.locate(place, file)?, condition),
            self.filter.narrowed(who, launch)?,
        ))
    }

    /// `None` if it is no breakpoint, or has been deleted.
    pub(crate) fn breakpoint_of(&self, hit: &Hit) -> Option<&Point> {
        self.all.iter().find(|point| Some(point.number) == hit.reason.breakpoint())
    }

    /// One stop for a hit and the end of a step. The stepped thread stays chosen if it can.
    pub(crate) fn meeting(&self, hit: Option<&Hit>, end: Option<Hit>) -> Option<Hit> {
        let Some(hit) = hit else { return end };
        let is_any_lane = self.breakpoint_of(hit).is_some_and(|it| !it.chooses_a_lane());
        let thread = end.filter(|_| is_any_lane).map_or(hit.thread, |end| end.thread);
        Some(Hit { thread, ..hit.clone() })
    }

    pub(crate) fn add(&mut self, trigger: Trigger, filter: Filter) -> u32 {
        self.made += 1;
        self.all.push(Point { number: self.made, trigger, filter });
        self.made
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Reason {
    Start,
    Step,
    /// The thread that was stepped has ended, and this is what runs next.
    ThreadEnded,
    Interrupted,
    Breakpoint(u32),
    /// A breakpoint's condition has no value, for this reason.
    Undecided(u32, String),
    Written(u32, Watched),
    Finding(String),
    /// The launch's last moment.
    End,
}

#[derive(Clone, Debug)]
pub(crate) struct Hit {
    pub reason: Reason,
    pub thread: u32,
}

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

impl Reason {
    pub fn breakpoint(&self) -> Option<u32> {
        match *self {
            Self::Breakpoint(number) | Self::Undecided(number, _) => Some(number),
            _ => None,
        }
    }

    /// A line or two on why the launch stands here. `None` after a plain step.
    pub fn described(&self, view: &View) -> Option<String> {
        Some(match self {
            Self::Step => return None,
            Self::Start => "At the start".into(),
            Self::ThreadEnded => "The thread has ended".into(),
            Self::Interrupted => "Paused".into(),
            Self::Breakpoint(number) => format!("Breakpoint {number}"),
            Self::Undecided(number, why) => format!("Breakpoint {number}: {why}"),
            Self::Written(number, watched) => {
                format!("Watchpoint {number}: {} = {}", watched.text, view.read(watched.place))
            }
            Self::Finding(text) => text.clone(),
            Self::End => "At the end, from which you can still go back".into(),
        })
    }
}
