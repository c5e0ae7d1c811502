//! The sentences that a finding is reported in. Overruns and races have files of their own.

use super::bounds::out_of_bounds;
use super::races::data_race;
use super::{Action, Fault, Finding, Party, Source, Stop, Touch, Undefined, Use};
use crate::memory::Space;
use crate::observe::{BadFormat, Usage};
use std::fmt;
use warplab_grid::{counted, grouped};

/// A finding in words, in the parts of a compiler's diagnostic.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Wording {
    pub title: String,
    /// Goes under the finding's own line.
    pub label: String,
    /// The column is that of the expression at fault, so the label starts there.
    pub from_column: bool,
    /// A second line and its label, such as the other side of a race.
    pub other: Option<(Source, String)>,
    pub notes: Vec<String>,
    /// What to change.
    pub help: String,
}

impl Finding {
    pub fn wording(&self) -> Wording {
        let last = self.who(self.last.thread, self.last.block);
        let who = self.who(self.thread, self.block);
        let mut wording = match &self.fault {
            Fault::OutOfBounds { touch, also } => {
                also.iter().fold(out_of_bounds(&who, touch, self.clues), |wording, other| {
                    wording.note(format!(
                        "the thread also {} of {}",
                        other.describe(),
                        other.place()
                    ))
                })
            }
            Fault::ReadOnly(touch) => read_only(&who, touch),
            Fault::Misaligned(touch) => misaligned(&who, touch),
            Fault::UninitializedRead { touch, used } => uninitialized(&who, touch).used(self, used),
            Fault::UndefinedValue { undefined, used } => {
                undefined_value(&who, *undefined).used(self, used)
            }
            Fault::DataRace(race) => data_race(self, race),
            Fault::CopyInFlight { touch, other, uncommitted } => {
                copy_in_flight(self, &who, touch, other, *uncommitted)
            }
            Fault::SplitBarrier { other } => split_barrier(self, &who, other),
            Fault::MissedBarrier { then_accessed } => missed_barrier(&who, then_accessed.as_ref()),
            Fault::BarrierCount { threads } => barrier_count(self, &who, *threads),
            Fault::BarrierMismatch { other, counts, reduces } => {
                barrier_mismatch(self, &who, other, *counts, *reduces)
            }
            Fault::Deadlock => deadlock(&who),
            Fault::WarpMask { missing } => warp_mask(&who, *missing),
            Fault::OutsideMask => outside_mask(&who),
            Fault::BadFormat(format) => bad_format(&who, format),
            Fault::Trap(stop) => trap(&who, stop),
            Fault::StepLimit { waiting, endless: true, .. } => endless(&who, *waiting),
            Fault::StepLimit { steps, waiting, .. } => step_limit(&who, *steps, *waiting),
        };
        if let Some(place) = self.place_in_grid() {
            wording.notes.push(format!("in the whole grid, {who} is at {place}"));
        }
        let kernel = self.kernel_name();
        wording.notes.push(match self.count {
            0 | 1 => format!("in kernel `{kernel}`"),
            count => format!("{} times in kernel `{kernel}`, up to {last}", grouped(count)),
        });
        if self.source.approximate {
            wording.notes.push("the compiler merged lines here, so this is the nearest one".into());
        }
        if self.source.in_ptx {
            wording.notes.push("the PTX has no line table (nvcc adds one with -lineinfo)".into());
        }
        wording
    }
}

/// Plain text with no source excerpt, for logs and reports.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Wording { title, label, other, notes, help, .. } = self.wording();
        let level = if self.is_error() { "error" } else { "warning" };
        writeln!(f, "{level}[{}]: {title}\n  {}: {label}", self.kind().name(), self.source)?;
        other.iter().try_for_each(|(source, label)| writeln!(f, "  {source}: {label}"))?;
        notes.iter().try_for_each(|note| writeln!(f, "  note: {note}"))?;
        write!(f, "  help: {help}")
    }
}

impl Wording {
    pub(super) fn new(
        title: impl Into<String>,
        label: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { title: title.into(), label: label.into(), help: help.into(), ..Self::default() }
    }

    pub(super) fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Adds where an undefined value is used: under that line, unless it is the finding's own.
    fn used(mut self, finding: &Finding, Use { usage, by }: &Use) -> Self {
        let does = match usage {
            Usage::Branch => "branches on that value",
            Usage::Address => "makes an address from that value",
            Usage::Result => "stores a result that depends on it",
            Usage::Atomic => "makes an atomic update that depends on it",
            Usage::Print => "prints that value",
        };
        let user = finding.who(by.thread, by.block);
        let same_line =
            (&by.source.file, by.source.line) == (&finding.source.file, finding.source.line);
        match &finding.fault {
            Fault::UninitializedRead { touch, .. } if touch.action == Action::Atomic => {}
            _ if !same_line => self.other = Some((by.source.clone(), format!("{user} {does}"))),
            _ if by.thread == finding.thread => self.label += &format!(", and {does}"),
            _ => self.label += &format!(", and {user} {does}"),
        }
        self
    }
}

fn read_only(who: &str, touch: &Touch) -> Wording {
    let title = format!("write to {}, which a kernel can only read", touch.place());
    Wording::new(title, format!("{who} {}", touch.describe()), "write to a global buffer instead")
}

fn misaligned(who: &str, touch: &Touch) -> Wording {
    let size = touch.bytes;
    Wording::new(
        format!("{size}-byte {} at an address that is no multiple of {size}", touch.action.noun()),
        format!("{who} {}", touch.describe()),
        format!("start at a multiple of {size} bytes, or move these bytes in narrower pieces"),
    )
}

fn uninitialized(who: &str, touch: &Touch) -> Wording {
    let help = match touch.space() {
        Some(Space::Shared) if touch.action == Action::Atomic => {
            "shared memory starts as garbage: give it its first value, and then wait at a barrier"
        }
        Some(Space::Shared) => {
            "shared memory starts as garbage: write each slot that is read, in idle threads too"
        }
        _ => "fill the buffer before the launch, or write each element before it is read",
    };
    let title = format!("read of {} where nothing was written", touch.place());
    Wording::new(title, format!("{who} {}", touch.describe()), help)
}

fn undefined_value(who: &str, undefined: Undefined) -> Wording {
    match undefined {
        Undefined::Register => Wording::new(
            "use of a variable that was never set",
            format!("{who} reads it here"),
            "give the variable a value on every path that leads here",
        ),
        Undefined::Local => Wording::new(
            "read of a local array or variable where nothing was written",
            format!("{who} reads it here"),
            "local memory starts as garbage: write each element before it is read",
        ),
        Undefined::Shuffle { lane } => Wording::new(
            "use of a value shuffled from a lane that is not there",
            format!("{who} reads lane {lane}"),
            "use the result only if its lane takes part, or let every lane take part with a neutral value",
        )
        .note(format!("lane {lane} has no thread, has exited or is outside the mask, so a GPU gives any value")),
    }
}

fn copy_in_flight(
    finding: &Finding,
    this: &str,
    touch: &Touch,
    other: &Party,
    uncommitted: bool,
) -> Wording {
    let title = format!(
        "{} of {} before the wait for the copy that fills it",
        touch.action.noun(),
        touch.place()
    );
    let help = match uncommitted {
        true => {
            "commit the copy and wait for it first; other threads need a barrier after that wait"
        }
        false => {
            "wait for the copy first, by its group or its `mbarrier`; after a group's wait, other threads need a barrier. If the old bytes are meant, put a barrier between their last use and the copy"
        }
    };
    let mut wording = Wording::new(title, format!("{this} {}", touch.describe()), help);
    let label = format!("{} starts the copy here", finding.who(other.thread, other.block));
    wording.other = Some((other.source.clone(), label));
    wording.note("a barrier alone does not wait for a copy, so a GPU may still hold the old bytes")
}

const UNIFORM_BARRIER: &str =
    "move the barrier out of the branch, or give every thread the same number of passes";

fn split_barrier(finding: &Finding, this: &str, other: &Party) -> Wording {
    let title = "threads of one block wait at different barriers";
    let mut wording = Wording::new(title, format!("{this} waits here"), UNIFORM_BARRIER);
    let label = format!("{} waits here", finding.who(other.thread, other.block));
    wording.other = Some((other.source.clone(), label));
    if finding.source == other.source {
        wording
            .notes
            .push("the compiler made copies of this line, by inlining or unrolling".into());
    }
    wording.note("this is undefined; a GPU often does not hang, but lets them pass together")
}

fn missed_barrier(who: &str, then_accessed: Option<&Source>) -> Wording {
    let label = format!("others wait here, but {who} never arrives");
    let Some(source) = then_accessed else {
        let help = "guard the work instead of returning early, so that every thread arrives";
        return Wording::new("a thread exits while others wait at a barrier", label, help)
            .note("today's GPUs count a thread that has exited as arrived");
    };
    let mut wording = Wording::new("a thread skips a barrier and goes on", label, UNIFORM_BARRIER);
    wording.other = Some((source.clone(), "it touches memory here without having waited".into()));
    wording.note("this is undefined; a GPU often does not hang, but gives wrong numbers")
}

fn barrier_count(finding: &Finding, who: &str, threads: u32) -> Wording {
    Wording::new(
        "a barrier counts more threads than the block has",
        format!("{who} gives a count of {threads}"),
        "count the threads of the warps that take part, or launch larger blocks",
    )
    .note(format!("the block has {}", counted(finding.launch.block.count(), "thread")))
}

fn barrier_mismatch(
    finding: &Finding,
    who: &str,
    other: &Party,
    counts: Option<[u32; 2]>,
    reduces: bool,
) -> Wording {
    let (title, help, [own, theirs]) = match counts {
        Some(counts) => (
            "threads give one barrier different counts",
            "give the same count wherever this barrier is used, or use another barrier",
            counts.map(|count| format!("gives a count of {count}")),
        ),
        None => (
            "one barrier is used both with a reduction and without",
            "use the reducing form, such as `__syncthreads_count`, in every thread or in none",
            [reduces, !reduces]
                .map(|it| if it { "reduces here" } else { "does not reduce" }.into()),
        ),
    };
    let mut wording = Wording::new(title, format!("{who} {own}"), help);
    let label = format!("{} {theirs}", finding.who(other.thread, other.block));
    wording.other = Some((other.source.clone(), label));
    wording.note("what a GPU does then is undefined")
}

fn deadlock(who: &str) -> Wording {
    Wording::new(
        "threads wait for each other for ever",
        format!("{who} waits here for threads that wait elsewhere"),
        "make each barrier's count, and each warp mask, name exactly the threads that reach it",
    )
}

fn warp_mask(who: &str, missing: u32) -> Wording {
    Wording::new(
        "a warp mask names lanes that never come",
        format!("{who} waits here for lanes {missing:#010x}"),
        "move the call out of the branch, or take the mask from a ballot made before it",
    )
}

fn outside_mask(who: &str) -> Wording {
    Wording::new(
        "a lane makes a warp-wide call whose mask leaves it out",
        format!("{who} makes this call"),
        "make the mask and the branch around the call name the same lanes",
    )
}

fn bad_format(who: &str, format: &BadFormat) -> Wording {
    let (title, help) = match format {
        BadFormat::TooManyArguments { arguments } => (
            format!("`printf` has {arguments} arguments, and a GPU passes on 32"),
            "split the call",
        ),
        BadFormat::Conversion { text } => (
            format!("a GPU's `printf` has no `{text}`"),
            match text {
                _ if text.contains(".*") => "write the precision in the format",
                _ if text.contains("hh") => "leave out the `hh`",
                _ if text.contains(['z', 't', 'j']) => {
                    "write `ll` for the size, as in `%llu` for a `size_t`"
                }
                _ => {
                    "use the flags `-+ #0`, the sizes `h`, `l` and `ll` on integers, and a conversion among `diouxXcspfeEgGaA`"
                }
            },
        ),
    };
    Wording::new(title, format!("{who} prints here"), help)
        .note("a GPU prints junk from there on, and reports no error")
}

fn trap(who: &str, stop: &Stop) -> Wording {
    let (title, help) = match stop {
        Stop::Panic => (
            "the kernel panicked".into(),
            "look on this line for an index out of range, a division by 0 or a failed assertion",
        ),
        Stop::Panicked { message, .. } => (
            format!("the kernel panicked: {message}"),
            "`warplab debug`, with the same arguments, stops here and shows the variables",
        ),
        Stop::NotCooperative => (
            "the kernel traps, as `grid.sync()` does unless the launch is cooperative".into(),
            "launch it cooperatively: `warplab run --cooperative`, or `cuLaunchCooperativeKernel`",
        ),
        Stop::Assertion { condition } => {
            (format!("assertion `{condition}` failed"), "check this thread's index and inputs")
        }
        Stop::DoubleFree => ("memory is freed twice".into(), "let one thread free it, once"),
        Stop::BadFree { address } => (
            format!("`free` of {address:#x}, which `malloc` did not return"),
            "pass the very pointer that `malloc` gave",
        ),
        Stop::BadCall { address } => (
            format!("call to {address:#x}, which is no function with these parameters"),
            "take the function's address in device code, not on the host",
        ),
        Stop::BadJump { index } => {
            (format!("jump to entry {index}, past its table"), "check the value that is matched on")
        }
        Stop::BadBarrier { id, threads } => (
            threads.map_or(format!("there is no barrier {id}"), |threads| {
                format!("there is no barrier {id} for {threads} threads")
            }),
            "use a barrier from 0 to 15, and a thread count that is a multiple of 32",
        ),
        Stop::StackOverflow { depth: 0 } => (
            "the block's local arrays and registers outgrow the simulator's limit".into(),
            "launch smaller blocks, or move the large arrays to a global buffer",
        ),
        Stop::GpuStackOverflow { depth, bytes, limit } => {
            let title = format!("the stack overflows, {} deep", counted(*depth, "call"));
            let help = "end the recursion sooner or make it a loop, or raise `CU_LIMIT_STACK_SIZE` in the host program";
            let (bytes, limit) = (grouped(*bytes), grouped(*limit));
            return Wording::new(title, format!("{who} stops here"), help)
                .note(format!("the open calls need {bytes} bytes or more, and a thread has {limit}"))
                .note("a GPU's stack has a fixed size once any function could call itself, even through a pointer");
        }
        Stop::StackOverflow { depth } => (
            format!("the stack overflows, {depth} calls deep"),
            "give the recursion an end, or make it a loop",
        ),
    };
    let mut wording = Wording::new(title, format!("{who} stops here"), help);
    if let Stop::Panicked { calls, .. } = stop {
        wording.from_column = true;
        wording.notes.extend(calls.iter().zip(calls.iter().skip(1)).map(|(inner, outer)| {
            let (at, column) = (&outer.source, outer.source.column);
            format!("in `{}`, which `{}` called at {at}:{column}", inner.function, outer.function)
        }));
    }
    match stop {
        Stop::StackOverflow { depth: 0 } => wording,
        _ => wording.note("a GPU ends the whole launch, and does not say where"),
    }
}

const SET_THE_FLAG: &str = "check that some thread sets the flag, or frees the lock, on every path";

fn endless(who: &str, waiting: bool) -> Wording {
    let wording = match waiting {
        true => Wording::new(
            "the kernel keeps waiting, and does not end",
            format!("{who} waits here for a write that never comes"),
            SET_THE_FLAG,
        ),
        false => Wording::new(
            "the kernel does not end: a loop makes no progress",
            format!("{who} goes round here"),
            "check that each pass changes what the loop's condition tests",
        ),
    };
    wording.note(
        "the block came back to where it had been, with nothing changed that could end the loop",
    )
}

fn step_limit(who: &str, steps: u64, waiting: bool) -> Wording {
    let (state, label, help) = match waiting {
        true => ("waiting", "waits here for a write", SET_THE_FLAG),
        false => ("running", "was here", "check that the loop's counter can reach its end"),
    };
    Wording::new(
        format!(
            "the kernel was stopped, still {state} after {} of one warp",
            counted(steps, "instruction")
        ),
        format!("{who} {label}"),
        format!("{help}; if it is only long, raise --max-steps"),
    )
}
