//! What went wrong, in one sentence about the learner's own threads, buffers and lines.

use warplab_course::exercises::{Difference, Mark, Measure, Miss, Overrun, Reason, Verdict, Who};
use warplab_grid::{Axis, Dim3, Launch, counted, grouped};
use warplab_sim::finding::{Action, Fault, Finding, Hazard, Kind, Race, Stop, Target, Touch};
use warplab_sim::memory::Space;

/// `None` where there is nothing to add to the verdict's word.
pub fn of(verdict: &Verdict) -> Option<String> {
    match (verdict.miss.as_deref(), verdict.reason) {
        (Some(miss), _) => in_case(miss),
        (None, Reason::CompileError) => Some("The file does not compile.".into()),
        (None, Reason::Missing) => Some(format!(
            "There is no such file. `warplab learn reset {}` writes it.",
            verdict.name
        )),
        _ => None,
    }
}

pub fn in_case(miss: &Miss) -> Option<String> {
    let launch = miss.case.launch;
    let flaw = miss.launch_flaw.as_ref().map(|flaw| flaw.why.clone());
    flaw.or_else(|| match (miss.leading_finding(), &miss.difference, &miss.overrun) {
        (Some(finding), ..) if !miss.case.is_launched() => Some(in_launch_function(finding)),
        (Some(finding), ..) => Some(capitalised(&found(finding, launch))),
        (None, Some(difference), _) => Some(capitalised(&wrong(difference, miss.reason, launch))),
        (None, None, overrun) => overrun.as_ref().map(|overrun| too_costly(overrun, launch)),
    })
}

fn capitalised(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `thread (3, 0) of block (0, 1)`, with the axes that the launch has.
pub fn thread(thread: Dim3, block: Dim3, launch: Launch) -> String {
    let rank = Axis::ALL.iter().rposition(|&axis| launch.threads()[axis] > 1).unwrap_or(0);
    let place = |Dim3 { x, y, z }| match rank {
        0 => x.to_string(),
        1 => format!("({x}, {y})"),
        _ => format!("({x}, {y}, {z})"),
    };
    format!("thread {} of block {}", place(thread), place(block))
}

pub fn writer(who: &Who, launch: Launch) -> String {
    let line = who.line.map(|line| format!(", on line {line}")).unwrap_or_default();
    thread(who.thread, who.block, launch) + &line
}

fn in_launch_function(finding: &Finding) -> String {
    let line = finding.source.line;
    match &finding.fault {
        Fault::Trap(Stop::Panicked { message, .. }) => {
            format!("`launch` panics on line {line}: {message}.")
        }
        Fault::Trap(_) => format!("`launch` panics on line {line}."),
        Fault::StepLimit { .. } => format!("`launch` never leaves the loop at line {line}."),
        _ => format!("`launch` fails on line {line}: {}.", finding.wording().title),
    }
}

fn found(finding: &Finding, launch: Launch) -> String {
    let (who, line) = (thread(finding.thread, finding.block, launch), finding.source.line);
    let sentence = match &finding.fault {
        Fault::OutOfBounds { touch, .. } => {
            element(touch).map(|Element { name, holder, count }| {
                let (verb, count) = (verb(touch.action), counted(count, "element"));
                format!("{who} {verb} {name} on line {line}, but {holder} has {count}.")
            })
        }
        Fault::UninitializedRead { touch, .. } => element(touch).map(|Element { name, .. }| {
            format!("{who} reads {name} on line {line}, before anything has been written there.")
        }),
        Fault::DataRace(race) => raced(race, &who, line, launch),
        Fault::Trap(Stop::Panicked { message, .. }) => {
            Some(format!("{who} panics on line {line}: {message}."))
        }
        Fault::MissedBarrier { .. } => {
            Some(format!("{who} never reaches the barrier on line {line}, where others wait."))
        }
        Fault::StepLimit { .. } => Some(format!("{who} never leaves the loop at line {line}.")),
        _ => None,
    };
    sentence.unwrap_or_else(|| {
        let wording = finding.wording();
        format!("{}. On line {line}, {}.", wording.title, wording.label)
    })
}

fn raced(race: &Race, who: &str, line: u32, launch: Launch) -> Option<String> {
    matches!(race.hazard, Hazard::Unordered | Hazard::SameValue).then_some(())?;
    let (name, other) = (element(&race.touch)?.name, &race.other);
    let (first, first_line) = (thread(other.thread, other.block, launch), other.source.line);
    Some(match (race.other_action, race.touch.action) {
        (Action::Write, Action::Write) if first_line == line => {
            format!("{first} and {who} both write {name}, on line {line}.")
        }
        (earlier, later) => format!(
            "{first} {} {name} on line {first_line}, and {who} {} it on line {line}. Nothing makes one wait for the other.",
            verb(earlier),
            verb(later)
        ),
    })
}

fn verb(action: Action) -> &'static str {
    match action {
        Action::Read => "reads",
        Action::Write => "writes",
        Action::Atomic => "atomically updates",
    }
}

struct Element {
    name: String,
    holder: String,
    /// How many the holder has.
    count: u64,
}

fn element(touch: &Touch) -> Option<Element> {
    let Target::Buffer { buffer, offset } = &touch.target else { return None };
    let size = i64::from(touch.element_bytes);
    let index = (offset.checked_rem(size)? == 0).then(|| offset / size)?;
    let (name, holder) = match (buffer.space, &*buffer.name) {
        (Space::Global, name) if !name.is_empty() => {
            (format!("`{name}[{index}]`"), format!("`{name}`"))
        }
        _ => (format!("element {index} of {buffer}"), "it".into()),
    };
    Some(Element { name, holder, count: buffer.bytes / size as u64 })
}

/// `x = 3, y = 1`, of a buffer that has several axes.
pub fn coordinates(position: &[u64]) -> Option<String> {
    let axes = Axis::ALL.iter().zip(position).map(|(axis, at)| format!("{axis} = {at}"));
    (position.len() > 1).then(|| axes.collect::<Vec<_>>().join(", "))
}

fn wrong(difference: &Difference, reason: Reason, launch: Launch) -> String {
    let Difference { buffer, index, marks, .. } = difference;
    let place = coordinates(&difference.position).map(|it| format!(" ({it})")).unwrap_or_default();
    let element = format!("`{buffer}[{index}]`{place}");
    let mark = marks[*index];
    let alike = marks.iter().filter(|&&other| other == mark).count() as u64;
    let share = |one: &str, many: &str| {
        let all = grouped(marks.len() as u64);
        format!("{} of {all} {}", grouped(alike), if alike == 1 { one } else { many })
    };
    let who = difference.writer.map_or("a thread".into(), |it| thread(it.thread, it.block, launch));
    let [expected, actual] =
        [&difference.expected, &difference.actual].map(|it| it.as_deref().unwrap_or("nothing"));
    match mark {
        _ if reason == Reason::WroteInput => {
            format!("{who} writes {element}, but `{buffer}` is an input, and must stay as it is.")
        }
        Mark::Unwritten => {
            format!("no thread writes {element}. In all, {} left out.", share("is", "are"))
        }
        Mark::Stray => format!("{who} writes {element}, which no thread should touch."),
        Mark::Wrong | Mark::Right => format!(
            "{element} is {actual}, but should be {expected}. In all, {} wrong.",
            share("is", "are")
        ),
    }
}

fn too_costly(
    Overrun { measure, used, allowed, by, line, .. }: &Overrun,
    launch: Launch,
) -> String {
    let what = match measure {
        Measure::GlobalReads | Measure::ThreadReads => "Elements read from global memory",
        Measure::ThreadWrites => "Elements written to global memory",
        Measure::GlobalLoadSectors => "Sectors read",
        Measure::GlobalStoreSectors => "Sectors written",
        Measure::GlobalAtomics => "Atomics on global memory",
        Measure::SharedAtomics => "Atomics on shared memory",
        Measure::DivergentBranches => "Divergent branches",
        Measure::SharedConflicts => "Bank conflicts",
        Measure::ThreadSharedAccesses => "Accesses to shared memory",
    };
    let by = by.map(|who| format!(", by {}", thread(who.thread, who.block, launch)));
    let line = line.map(|line| format!(", most on line {line}"));
    let allowed =
        if *allowed == 0 { "none".into() } else { format!("at most {}", grouped(*allowed)) };
    format!(
        "The results are right in every case, but cost too much. {what}: {}{}{}; {allowed} allowed.",
        grouped(*used),
        by.unwrap_or_default(),
        line.unwrap_or_default()
    )
}

/// The simulator's advice is for any kernel. Here more is known: what the exercise uses, how to
/// debug it, and perhaps the slip.
pub struct Advice<'a> {
    pub exercise: &'a str,
    pub has_slip: bool,
    pub needs_atomics: bool,
}

impl Advice<'_> {
    pub fn on(&self, finding: &Finding, miss: &Miss) -> String {
        let help = finding.wording().help;
        let follows_race = miss.leading_finding().is_some_and(|it| it.kind() == Kind::DataRace);
        match &finding.fault {
            _ if self.has_slip => "it follows from the slip above".into(),
            Fault::UninitializedRead { .. } if follows_race => {
                "mend the race first: the read may only have come too early".into()
            }
            Fault::Trap(Stop::Panicked { .. }) => format!(
                "`warplab learn debug {}` stops in this thread, and shows its variables",
                self.exercise
            ),
            Fault::StepLimit { endless: false, .. } => {
                "check that the loop's counter can reach its end; the course stops a kernel far past what the solution needs".into()
            }
            Fault::DataRace(Race { hazard: Hazard::SameValue, .. }) => {
                "each element should have one writer: check the index, and the guard".into()
            }
            Fault::DataRace(Race { hazard: Hazard::Unordered, touch, other_action, .. })
                if help.contains("with an atomic")
                    && !self.needs_atomics
                    && ![touch.action, *other_action].contains(&Action::Atomic) =>
            {
                "this exercise needs no atomic: give each thread its own element, by its index and its guard".into()
            }
            _ => help,
        }
    }
}
