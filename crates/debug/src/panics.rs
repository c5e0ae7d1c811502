//! Gives a panic its message, by running the launch again as a debug build.
//!
//! In the PTX that a GPU runs, a panic is a bare `trap`. In a debug build it is formatted first,
//! and the text is passed to the function that traps.

use crate::program::function_name;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use warplab_grid::{Dim3, WARP_SIZE};
use warplab_ptx::{Module, Op};
use warplab_sim::finding::{Call, Fault, Finding, Source, Stop};
use warplab_sim::observe::{LaunchInfo, Observer, Order, Paused, Watcher};

/// A limit on steps is raised by this factor for a debug build, which is not optimised.
pub const STEPS_PER_STEP: u64 = 64;

const SPEAKER: &str = "warplab_panicked";
const MOST_BYTES: u64 = 4096;

pub fn is_silent(finding: &Finding) -> bool {
    finding.fault == Fault::Trap(Stop::Panic)
}

/// `launch` runs the launch that made the findings, with this module in place of its own. A panic
/// that its thread does not repeat there stays as it is.
pub fn explain(
    findings: &mut [Finding],
    debug_build: &Module,
    launch: impl FnOnce(Arc<Module>, &mut dyn Watcher),
) {
    let mut module = debug_build.clone();
    for function in &mut module.functions {
        for instruction in function.body.iter_mut().flat_map(|body| &mut body.instructions) {
            instruction.pause.before = function.name == SPEAKER && instruction.op == Op::Trap;
            instruction.pause.after = false;
        }
    }
    let silent = findings.iter_mut().filter(|finding| is_silent(finding));
    launch(Arc::new(module), &mut Silent(Mutex::new(silent.collect())));
}

pub(crate) struct Panic {
    pub message: String,
    file: String,
    line: u32,
    column: u32,
}

impl Panic {
    /// What a thread that is about to trap has to say.
    pub fn of(paused: &dyn Paused, thread: u32) -> Option<Self> {
        let (info, at) = (paused.info(), paused.at());
        let function = &info.module.functions[info.sites[at.site as usize].function];
        let bytes = |start: u64, len: u64| -> Option<Vec<u8>> {
            (0..len).map(|at| paused.byte(thread, start.wrapping_add(at)).ok()).collect()
        };
        let parameter = |index: usize| {
            let offset = function.params.get(index).filter(|_| function.name == SPEAKER)?.offset;
            let start = paused.parameters(at.callers.len()) + u64::from(offset);
            Some(u64::from_le_bytes(bytes(start, 8)?.try_into().ok()?))
        };
        let text = bytes(parameter(0)?, parameter(1)?.min(MOST_BYTES))?;
        let text = String::from_utf8_lossy(&text);
        let mut parts = text.splitn(4, '\n');
        let file = parts.next()?.replace('\\', "/").trim_start_matches("./").into();
        let (line, column) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some(Self { file, line, column, message: parts.next()?.into() })
    }

    fn tell(self, finding: &mut Finding, paused: &dyn Paused) {
        let info = paused.info();
        let call = |&site: &u32| {
            let instruction = Some(info.instruction(site)).filter(|it| it.source.is_some())?;
            let function = &info.module.functions[info.sites[site as usize].function];
            let source = Source::of(&info.module, instruction);
            Some(Call { function: function_name(&function.name), source })
        };
        let calls: Vec<_> = paused.at().callers.iter().rev().filter_map(call).collect();
        // Rust's own place is the expression's, unless it lies in a library.
        if calls.iter().any(|call| call.source.file == self.file) {
            let Self { file, line, column, .. } = self;
            finding.source = Source { file, line, column, approximate: false, in_ptx: false };
        } else if let Some(innermost) = calls.first() {
            finding.source = innermost.source.clone();
        }
        finding.fault = Fault::Trap(Stop::Panicked { message: self.message, calls });
    }
}

/// The findings that still lack their message.
struct Silent<'f>(Mutex<Vec<&'f mut Finding>>);

impl Watcher for Silent<'_> {
    fn begin(&mut self, _: &LaunchInfo, _: Order) {}

    fn observer(&self) -> Box<dyn Observer + '_> {
        Box::new(Batch { silent: self, block: Dim3::new(0, 0, 0) })
    }
}

struct Batch<'s, 'f> {
    silent: &'s Silent<'f>,
    block: Dim3,
}

impl Observer for Batch<'_, '_> {
    fn block_begin(&mut self, _: u64, index: Dim3) {
        self.block = index;
    }

    fn pause(&mut self, paused: &dyn Paused) -> ControlFlow<()> {
        let Ok(mut silent) = self.silent.0.lock() else { return ControlFlow::Break(()) };
        let (at, shape) = (paused.at(), paused.info().launch.block);
        silent.retain_mut(|finding| {
            let thread = crate::lanes::number(finding.thread, shape);
            let is_here = (finding.block, thread / WARP_SIZE) == (self.block, at.warp)
                && at.lanes >> (thread % WARP_SIZE) & 1 != 0;
            if is_here && let Some(panic) = Panic::of(paused, thread) {
                panic.tell(finding, paused);
            }
            !is_here
        });
        if silent.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn finish(self: Box<Self>) {}
}
