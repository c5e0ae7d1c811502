//! Cuts each function into segments, orders them, and joins the functions into a program.

use super::lower::{Constants, Lowering};
use super::order::{Order, Place};
use super::{
    Action, Callee, Constant, Decoded, End, MemoryOp, Segment, SharedLayout, SystemCall, Window,
};
use super::{dataflow, layout};
use crate::Error;
use crate::observe::{Ordering, Origin};
use std::ops::Range;
use std::sync::Arc;
use warplab_ptx as ptx;

/// `addresses` has those of the module's global and constant variables.
pub fn link(
    module: &Arc<ptx::Module>,
    kernel: usize,
    mut addresses: Vec<u64>,
) -> Result<Decoded, Error> {
    module.runnable(kernel)?;
    let reach = module.reach(kernel);
    let shared = SharedLayout::new(module, kernel, &reach.variables, &mut addresses)?;
    let mut callees = vec![None; module.functions.len()];
    let (mut segments, mut sites, mut constants) = (Vec::new(), Vec::new(), Constants::default());
    let mut registers = vec![Default::default(); module.functions.len()];
    let mut kernel_frame = Default::default();
    let called = reach.functions.iter().copied().filter(|&i| !module.functions[i].is_kernel);
    for index in std::iter::once(kernel).chain(called) {
        let function = &module.functions[index];
        let Some(body) = &function.body else {
            callees[index] = system_call(&function.name).map(Callee::System);
            continue;
        };
        let (frame, locals) = layout::frame(index as u32, body)?;
        match function.is_kernel {
            true => kernel_frame = frame,
            false => {
                callees[index] = Some(Callee::Function { entry: segments.len() as u32, frame })
            }
        }
        let mut lowering =
            Lowering::new(module, function, body, &addresses, locals, &mut constants);
        let first = segments.len();
        add_function(body, &mut lowering, sites.len() as u32, &mut segments);
        registers[index] =
            dataflow::analyse(body, frame.registers, first as u32, &mut segments[first..]);
        let origin = |instruction| Origin { function: index, instruction };
        sites.extend((0..body.instructions.len()).map(origin));
    }
    let has_ordered_effects = callees.iter().flatten().any(|callee| {
        matches!(callee, Callee::System(SystemCall::Printf | SystemCall::Malloc | SystemCall::Free))
    });
    let pauses = module.functions.iter().flat_map(|it| &it.body).any(ptx::Body::pauses);
    let constants = constants.into_list();
    let signals: Vec<_> = dataflow::accesses(&mut segments).filter(|op| may_signal(op)).collect();
    // A generic address may turn out to be a shared one.
    let surely_signals = signals.iter().any(|op| op.window == Window::Global && !op.deferrable);
    let may_need_order = !signals.is_empty();
    Ok(Decoded {
        module: Arc::clone(module),
        kernel,
        needs_serial: pauses || has_ordered_effects || surely_signals,
        may_need_order,
        may_not_end: segments.iter().any(|s| matches!(s.end, End::Latch | End::Call(_))),
        segments,
        callees,
        registers,
        frame: kernel_frame,
        // A debug build's frames say nothing of those that a GPU would get.
        gpu_frames: module.stack_frames(kernel).filter(|_| !pauses),
        syncs_grid: constants.contains(&Constant::GridWorkspace { upper: false }),
        constants,
        sites: sites.into(),
        indexing: super::indexing(module, &reach.functions),
        shared,
    })
}

fn system_call(name: &str) -> Option<SystemCall> {
    Some(match name {
        "vprintf" => SystemCall::Printf,
        "malloc" => SystemCall::Malloc,
        "free" => SystemCall::Free,
        "__assertfail" => SystemCall::AssertFail,
        _ => return None,
    })
}

fn may_signal(op: &MemoryOp) -> bool {
    matches!(op.window, Window::Global | Window::Generic)
        && (op.ordering != Ordering::Weak || matches!(op.action, Action::Atomic(_)))
}

fn add_function(
    body: &ptx::Body,
    lowering: &mut Lowering,
    first_site: u32,
    out: &mut Vec<Segment>,
) {
    let runs = straight_runs(&body.instructions);
    let run_at = |instruction: usize| runs.partition_point(|run| run.start < instruction);
    let successors = |run: &Range<usize>| {
        let last = run.end - 1;
        body.instructions[last].successors(last).map(run_at).collect()
    };
    let order = Order::of(&runs.iter().map(successors).collect::<Vec<_>>());
    let (mut nodes, mut latches) = (vec![0; runs.len()], vec![0; runs.len()]);
    for (segment, place) in (out.len() as u32..).zip(&order.places) {
        match *place {
            Place::Node(run) => nodes[run] = segment,
            Place::Latch(run) => latches[run] = segment,
        }
    }
    for &place in &order.places {
        let (Place::Node(index) | Place::Latch(index)) = place;
        let instructions = &body.instructions[runs[index].clone()];
        let mut segment = Segment {
            ops: Vec::new(),
            first_site: first_site + runs[index].start as u32,
            instructions: 0,
            work: 0,
            effects: Default::default(),
            guard: None,
            end: End::Latch,
            next: nodes[index],
        };
        if place == Place::Node(index) {
            let segment_at = |target: u32| match order.destination(index, run_at(target as usize)) {
                Place::Node(run) => nodes[run],
                Place::Latch(run) => latches[run],
            };
            if instructions.last().is_some_and(ptx::Instruction::falls_through) {
                segment.next = segment_at(runs[index].end as u32);
            }
            lowering.fill(&mut segment, instructions, &segment_at);
        }
        out.push(segment);
    }
}

/// Cuts before each branch target, and after each instruction that can branch or wait.
fn straight_runs(instructions: &[ptx::Instruction]) -> Vec<Range<usize>> {
    let mut cuts = vec![0, instructions.len()];
    for (index, instruction) in instructions.iter().enumerate() {
        cuts.extend(instruction.op.targets().iter().map(|&target| target as usize));
        cuts.extend(ends_segment(&instruction.op).then_some(index + 1));
    }
    cuts.sort_unstable();
    cuts.dedup();
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn ends_segment(op: &ptx::Op) -> bool {
    use ptx::Op::*;
    op.leaves()
        || matches!(op, Call { .. } | Barrier { .. } | WarpSync { .. })
        || matches!(op, Shuffle { .. } | Vote { .. } | Match { .. } | WarpReduce { .. })
}
