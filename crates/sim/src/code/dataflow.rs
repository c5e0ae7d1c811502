//! What a function's registers are used for, worked out once from its decoded segments.

use super::{Action, End, MemoryOp, Op, Reg, Segment, Source, Step, Varying, Window};
use crate::observe::{Ordering, Scope};
use warplab_ptx::{self as ptx, AtomicOp};

#[derive(Clone, Default)]
pub struct Registers {
    /// The bits that each one has.
    pub masks: Vec<u64>,
    /// Those that some path reads before it writes them.
    pub maybe_unset: Vec<Reg>,
    /// Those on which a branch may depend.
    pub steering: Vec<Reg>,
}

/// What a segment does that its function's steering registers do not show.
#[derive(Clone, Copy, Default)]
pub struct Effects(u8);

impl Effects {
    /// A branch may depend on something that it reads from memory.
    pub const STEERS_BY_MEMORY: Self = Self(1);
    pub const WRITES_MEMORY: Self = Self(2);
    pub const READS_CLOCK: Self = Self(4);

    #[inline]
    pub fn add(&mut self, more: Self) {
        self.0 |= more.0;
    }

    pub fn has(self, effect: Self) -> bool {
        self.0 & effect.0 != 0
    }
}

/// `segments` are one function's, of which the first has the number `first`. This also drops the
/// results of atomics that nothing reads, and marks what can be deferred.
pub fn analyse(body: &ptx::Body, count: u32, first: u32, segments: &mut [Segment]) -> Registers {
    let count = count as usize;
    drop_unread_results(count, segments);
    mark_flag_stores(count, segments);
    let steers = steering(count, segments);
    segments.iter_mut().for_each(|segment| segment.effects = effects(segment, &steers));
    let mask = |reg| body.registers.get(reg).map_or(u64::MAX, |ty: &ptx::Type| ty.mask());
    Registers {
        masks: (0..count).map(mask).collect(),
        maybe_unset: maybe_unset(count, first, segments),
        steering: (0..count as Reg).filter(|&reg| steers[reg as usize]).collect(),
    }
}

fn on_registers(mut visit: impl FnMut(usize)) -> impl FnMut(Source) {
    move |source| {
        if let Source::Reg(reg) = source {
            visit(reg as usize);
        }
    }
}

fn read_by(step: &Step, visit: impl FnMut(usize)) {
    let mut visit = on_registers(visit);
    step.guard.iter().for_each(|guard| visit(guard.predicate));
    step.op.sources(visit);
}

fn read_at_end(segment: &Segment, visit: impl FnMut(usize)) {
    let mut visit = on_registers(visit);
    segment.guard.iter().for_each(|guard| visit(guard.predicate));
    segment.end.sources(visit);
}

fn steps(segments: &[Segment]) -> impl Iterator<Item = &Step> {
    segments.iter().flat_map(|segment| &segment.ops)
}

pub fn accesses(segments: &mut [Segment]) -> impl Iterator<Item = &mut MemoryOp> {
    segments.iter_mut().flat_map(|segment| &mut segment.ops).filter_map(|step| match &mut step.op {
        Op::Memory(op) => Some(&mut **op),
        _ => None,
    })
}

fn drop_unread_results(count: usize, segments: &mut [Segment]) {
    let mut read = vec![false; count];
    steps(segments).for_each(|step| read_by(step, |reg| read[reg] = true));
    segments.iter().for_each(|segment| read_at_end(segment, |reg| read[reg] = true));
    for op in accesses(segments) {
        let Action::Atomic(atomic) = &mut op.action else { continue };
        atomic.dst = atomic.dst.filter(|&dst| read[dst as usize]);
        // Whether a compare-and-swap writes depends on its turn, and a block's own atomics can race
        // with those of another.
        op.deferrable =
            atomic.dst.is_none() && atomic.op != AtomicOp::Cas && op.scope > Scope::Block;
    }
}

/// A flag store puts one value in one place, whichever thread makes it. This marks those that seem
/// to, and each is looked at again when it runs.
fn mark_flag_stores(count: usize, segments: &mut [Segment]) {
    let mut writers = vec![0u32; count];
    steps(segments).for_each(|step| step.op.destinations(|reg| writers[reg as usize] += 1));
    let mut uniform = vec![false; count];
    for step in steps(segments) {
        if let Op::Lanes { dst, .. } = step.op {
            let mut same = writers[dst as usize] == 1;
            read_by(step, |reg| same &= uniform[reg]);
            uniform[dst as usize] = same;
        }
    }
    for op in accesses(segments).filter(|op| matches!(op.window, Window::Global | Window::Generic))
    {
        let Action::Store(values) = &op.action else { continue };
        let mut same = values.len() == 1 && op.ordering != Ordering::Release;
        [op.base, values[0]].into_iter().for_each(on_registers(|reg| same &= uniform[reg]));
        op.deferrable = same;
    }
}

fn steering(count: usize, segments: &[Segment]) -> Vec<bool> {
    let mut writers = vec![Vec::new(); count];
    steps(segments).for_each(|step| step.op.destinations(|reg| writers[reg as usize].push(step)));
    let (mut steers, mut pending) = (vec![false; count], Vec::new());
    segments.iter().for_each(|segment| read_at_end(segment, |reg| pending.push(reg)));
    while let Some(reg) = pending.pop() {
        if !std::mem::replace(&mut steers[reg], true) {
            writers[reg].iter().for_each(|step| read_by(step, |source| pending.push(source)));
        }
    }
    steers
}

fn effects(segment: &Segment, steers: &[bool]) -> Effects {
    let mut effects = Effects::default();
    if matches!(segment.end, End::Call(_)) {
        effects.add(Effects::STEERS_BY_MEMORY);
        effects.add(Effects::WRITES_MEMORY);
    }
    for Step { op, .. } in &segment.ops {
        match op {
            Op::Read { value: Varying::Steps(_), .. } => effects.add(Effects::READS_CLOCK),
            Op::Lanes { .. } | Op::Scalar(_) | Op::Read { .. } | Op::Fence { .. } => continue,
            Op::Pause { .. } => continue,
            Op::Memory(op) if matches!(op.action, Action::Load(_)) => {}
            _ => effects.add(Effects::WRITES_MEMORY),
        }
        op.destinations(|reg| {
            if steers[reg as usize] {
                effects.add(Effects::STEERS_BY_MEMORY);
            }
        });
    }
    effects
}

/// The registers that are live at the function's entry. A guarded write may not happen.
fn maybe_unset(count: usize, first: u32, segments: &[Segment]) -> Vec<Reg> {
    let mut predecessors = vec![Vec::new(); segments.len()];
    // For each register, in rising order: the segments that read it before any write, and that write it.
    let (mut exposed, mut set) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for (index, segment) in segments.iter().enumerate() {
        successors(segment, |next| predecessors[(next - first) as usize].push(index));
        let mut read = |reg: usize, set: &[Vec<usize>]| {
            if set[reg].last() != Some(&index) {
                exposed[reg].push(index);
            }
        };
        for step in &segment.ops {
            read_by(step, |reg| read(reg, &set));
            if step.guard.is_none() {
                step.op.destinations(|reg| set[reg as usize].push(index));
            }
        }
        read_at_end(segment, |reg| read(reg, &set));
        if segment.guard.is_none() {
            segment.end.destinations(|reg| set[reg as usize].push(index));
        }
    }
    let mut visited_for = vec![usize::MAX; segments.len()];
    let reaches_entry = |&reg: &usize| {
        let mut pending = std::mem::take(&mut exposed[reg]);
        while let Some(index) = pending.pop() {
            if index == 0 {
                return true;
            }
            if std::mem::replace(&mut visited_for[index], reg) != reg {
                let passes = |before: &&usize| set[reg].binary_search(before).is_err();
                pending.extend(predecessors[index].iter().filter(passes));
            }
        }
        false
    };
    (0..count).filter(reaches_entry).map(|reg| reg as Reg).collect()
}

fn successors(segment: &Segment, mut visit: impl FnMut(u32)) {
    let leaves = match &segment.end {
        End::Branch(target) => std::slice::from_ref(target),
        End::Table { targets, .. } => targets,
        End::Return | End::Exit | End::Trap => &[],
        _ => return visit(segment.next),
    };
    leaves.iter().copied().chain(segment.guard.map(|_| segment.next)).for_each(visit);
}
