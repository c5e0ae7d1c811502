//! Breakpoints and watchpoints, and the reasons to stop.

use crate::Answer;
use crate::condition::Condition;
use crate::evaluate::Place;
use crate::expression::Expression;
use crate::filter::Filter;
use crate::program::{Line, Program};
use crate::view::View;
use warplab_grid::{Dim3, Launch};
use warplab_sim::alu::lanes::{Mask, lanes_of};
use warplab_sim::memory::{Region, Space};
use warplab_sim::observe::Access;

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
