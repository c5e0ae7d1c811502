//! Reads the kernel around a faulty access: where its address comes from, and what guards it.
//!
//! This runs once for each finding, after the launch. It follows registers within the kernel's own
//! body, whatever the order of the instructions, and says so where that is not enough.

use super::Code;
use super::loads::register;
use crate::finding::{Clues, Fault, Finding, Inputs};
use crate::observe::Site;
use warplab_grid::{Axis, Dim3};
use warplab_ptx::{
    Access, AluOp, BitOp, Body, Function, Half, Instruction, IntOp, Op, Operand, Order, Reg, Space,
    Special, Symbol,
};

/// Each guard costs a pass over the kernel.
const MOST_GUARDS: usize = 64;

impl Code {
    pub fn add_clues(&self, findings: &mut [Finding]) {
        let mut kernel = None;
        for finding in findings {
            let other = match &finding.fault {
                Fault::DataRace(race) => Some(race.other.site),
                Fault::OutOfBounds { .. } => None,
                _ => continue,
            };
            let kernel = kernel.get_or_insert_with(|| Kernel::new(self));
            finding.clues = kernel.clues(finding.site, other);
        }
    }
}

struct Kernel<'a> {
    code: &'a [Instruction],
    /// For each register.
    inputs: Vec<Inputs>,
    predecessors: Vec<Vec<usize>>,
    /// The instructions that can lead to the thread's end, and not only to a panic.
    alive: Vec<bool>,
    /// The coordinates that are 0 in every thread.
    fixed: Inputs,
}

impl<'a> Kernel<'a> {
    fn new(code: &'a Code) -> Self {
        let function = &code.info.module.functions[code.info.sites[0].function];
        let body = function.body.as_ref().expect("a kernel that ran has a body");
        let varying =
            Inputs::between([code.info.launch.block, code.info.launch.grid], [Dim3::line(1); 2]);
        let mut kernel = Self {
            code: &body.instructions,
            inputs: inputs(function, body),
            predecessors: body.predecessors(),
            alive: Vec::new(),
            fixed: Inputs::POSITION - varying,
        };
        kernel.alive = kernel.can_end_without(None);
        kernel
    }

    /// A kernel's own instructions are its first sites.
    fn clues(&self, site: Site, other: Option<Site>) -> Clues {
        let site = site as usize;
        let Some(access) = self.code.get(site).and_then(|at| access(&at.op)) else {
            return Clues { index: Inputs::UNKNOWN, ..Clues::default() };
        };
        let mut before = self.code[..site].iter().map(|at| &at.op);
        let rereads =
            |op: &Op| matches!(op, Op::Load { access: read, .. } if read.address == access.address);
        let elsewhere = |flag: &Access| flag.order != Order::Weak && flag.address != access.address;
        let reads_flag = |op: &Op| match op {
            Op::Load { access, .. } | Op::Atomic { access, dst: Some(_), .. } => elsewhere(access),
            _ => false,
        };
        let raises_flag = |at: &Instruction| match &at.op {
            Op::Store { access, .. } | Op::Atomic { access, .. } => elsewhere(access),
            _ => false,
        };
        let tests_memory = |at: &Instruction| {
            at.guard.is_some_and(|it| self.of(it.reg).intersects(Inputs::MEMORY | Inputs::UNKNOWN))
        };
        let hands_over = other.is_some_and(|other| {
            let mut since_flag = self.code[..=site].iter().skip_while(|at| !reads_flag(&at.op));
            let after = self.code.get(other as usize + 1..).unwrap_or_default();
            since_flag.any(tests_memory) && after.iter().any(raises_flag)
        });
        let index = register(access.address.base).map_or(Inputs::empty(), |reg| self.of(reg));
        Clues { index, guards: self.guards(site), updates: before.any(rereads), hands_over }
    }

    fn of(&self, reg: Reg) -> Inputs {
        self.inputs[reg.0 as usize] - self.fixed
    }

    /// A branch guards an instruction if one of its ways must lead there and another need not.
    fn guards(&self, site: usize) -> Inputs {
        let (mut guarded, mut done) = (vec![site], 0);
        while done < guarded.len().min(MOST_GUARDS) {
            let avoids = self.can_end_without(Some(guarded[done]));
            for at in (0..self.code.len()).filter(|&at| avoids[at]) {
                let must_lead_there = |next: usize| self.alive[next] && !avoids[next];
                if self.code[at].successors(at).any(must_lead_there) && !guarded.contains(&at) {
                    guarded.push(at);
                }
            }
            done += 1;
        }
        guarded.iter().filter_map(|&at| self.code[at].guard).map(|it| self.of(it.reg)).collect()
    }

    /// For each instruction, whether a thread can get from there to its end and not meet `barred`.
    fn can_end_without(&self, barred: Option<usize>) -> Vec<bool> {
        let ends = |&at: &usize| matches!(self.code[at].op, Op::Return | Op::Exit);
        let mut pending: Vec<usize> = (0..self.code.len()).filter(ends).collect();
        let mut reached = vec![false; self.code.len()];
        while let Some(at) = pending.pop() {
            if Some(at) != barred && !std::mem::replace(&mut reached[at], true) {
                pending.extend(&self.predecessors[at]);
            }
        }
        reached
    }
}

fn access(op: &Op) -> Option<Access> {
    match *op {
        Op::Load { access, .. } | Op::Store { access, .. } | Op::Atomic { access, .. } => {
            Some(access)
        }
        _ => None,
    }
}

fn inputs(kernel: &Function, body: &Body) -> Vec<Inputs> {
    let arguments_end = kernel.params.last().map_or(0, |last| last.offset + last.size);
    let registers = body.registers.len();
    let (mut feeds, mut pending) = (vec![Vec::new(); registers], Vec::new());
    for Instruction { op, .. } in &body.instructions {
        let sources = match op {
            Op::Vote { condition, .. } => vec![condition.value],
            _ if access(op).is_some() => Vec::new(),
            _ => op.operands(),
        };
        let own = own_inputs(op, arguments_end) | sources.iter().map(coordinate).collect();
        op.destinations(|dst| {
            pending.push((dst, own));
            for source in sources.iter().copied().filter_map(register) {
                feeds[source.0 as usize].push(dst);
            }
        });
    }
    let mut inputs = vec![Inputs::empty(); registers];
    while let Some((Reg(reg), new)) = pending.pop() {
        if !inputs[reg as usize].contains(new) {
            inputs[reg as usize] |= new;
            pending.extend(feeds[reg as usize].iter().map(|&fed| (fed, new)));
        }
    }
    inputs
}

/// Parameters past `arguments_end` belong to calls.
fn own_inputs(op: &Op, arguments_end: u32) -> Inputs {
    use {BitOp::*, IntOp::*};
    match op {
        Op::Load { access, .. } | Op::Atomic { access, .. } => {
            match (access.space, access.address.base) {
                (Space::Param, Operand::Symbol(Symbol::Param(at), _)) if at < arguments_end => {
                    Inputs::empty()
                }
                // A debug build reaches its local variables through generic addresses.
                (Space::Param | Space::Local | Space::Generic, _) => Inputs::UNKNOWN,
                _ => Inputs::MEMORY,
            }
        }
        Op::Alu { op: AluOp::Int(Div | Rem | Min | Max | Mul(Half::Hi), _), .. }
        | Op::Alu { op: AluOp::Bits(And | Shr | Bfe, _) | AluOp::Select(_), .. } => Inputs::FOLDED,
        _ => Inputs::empty(),
    }
}

fn coordinate(operand: &Operand) -> Inputs {
    let along = |axis: u8| Inputs::along(Axis::ALL[usize::from(axis)]);
    match *operand {
        Operand::Special(Special::Tid(axis)) => along(axis) & Inputs::THREAD,
        Operand::Special(Special::Ctaid(axis)) => along(axis) & Inputs::BLOCK,
        Operand::Special(Special::LaneId | Special::WarpId) => Inputs::THREAD | Inputs::FOLDED,
        _ => Inputs::empty(),
    }
}
