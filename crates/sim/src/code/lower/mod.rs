//! Turns PTX instructions into decoded ones.

mod asynchronous;
mod compute;
mod copies;
mod memory;
mod operand;
mod sync;

pub use operand::Constants;

use super::{Call, End, Guard, Op, Segment, Step, Varying};
use crate::memory::address;
use crate::observe::Site;
use crate::work;
use copies::Copies;
use warplab_ptx as ptx;

/// Decodes the instructions of one function.
pub struct Lowering<'a> {
    module: &'a ptx::Module,
    function: &'a ptx::Function,
    body: &'a ptx::Body,
    /// Of the module's variables, each in its own space.
    addresses: &'a [u64],
    local_starts: Vec<u64>,
    constants: &'a mut Constants,
    copies: Copies,
    steps: Vec<Step>,
    /// Of the instruction at hand.
    guard: Option<Guard>,
    site: Site,
    temporaries_used: u32,
}

impl<'a> Lowering<'a> {
    pub fn new(
        module: &'a ptx::Module,
        function: &'a ptx::Function,
        body: &'a ptx::Body,
        addresses: &'a [u64],
        local_starts: Vec<u64>,
        constants: &'a mut Constants,
    ) -> Self {
        let (steps, guard, temporaries_used) = (Vec::new(), None, 0);
        Self {
            module,
            function,
            body,
            addresses,
            local_starts,
            constants,
            copies: Copies::new(body),
            steps,
            guard,
            site: 0,
            temporaries_used,
        }
    }

    /// Gives `segment` its instructions. `segment_at` finds the segment for a branch's target.
    pub fn fill(
        &mut self,
        segment: &mut Segment,
        instructions: &[ptx::Instruction],
        segment_at: &dyn Fn(u32) -> u32,
    ) {
        segment.end = End::Fall;
        self.copies.start_segment();
        for (site, instruction) in (segment.first_site..).zip(instructions) {
            (self.site, self.temporaries_used) = (site, 0);
            self.guard = instruction.guard.map(|guard| Guard {
                predicate: self.copies.read(guard.reg),
                negated: guard.negated,
            });
            let pause = |after| Step { guard: None, site, op: Op::Pause { after } };
            self.steps.extend(instruction.pause.before.then(|| pause(false)));
            if let Some(end) = self.instruction(&instruction.op, site, segment_at) {
                (segment.guard, segment.end) = (self.guard, end);
            }
            self.steps.extend(instruction.pause.after.then(|| pause(true)));
            self.copies.end_instruction(&instruction.op);
        }
        segment.instructions = instructions.len() as u32;
        segment.work = work::PER_SEGMENT + instructions.iter().map(compute::work).sum::<u64>();
        segment.ops = std::mem::take(&mut self.steps);
    }

    /// Emits the instruction's steps, and returns the rest of it if it ends a segment.
    fn instruction(
        &mut self,
        op: &ptx::Op,
        site: Site,
        segment_at: &dyn Fn(u32) -> u32,
    ) -> Option<End> {
        use ptx::Op as Ptx;
        match op {
            Ptx::Alu { op, dst, src } => self.alu(*op, dst, src),
            Ptx::Load { access, dst } => self.load(access, dst, site),
            Ptx::Store { access, src } => self.store(access, src, site),
            Ptx::Atomic { op, access, dst, value, compare } => {
                self.atomic(*op, access, *dst, [Some(*value), *compare], site);
            }
            Ptx::Async(op) => self.asynchronous(*op, site),
            Ptx::Fence { scope, .. } => self.emit(Op::Fence { site, scope: *scope }),
            Ptx::ConvertAddress { space, to_generic, dst, src } => {
                self.convert_address(*space, *to_generic, *dst, *src);
            }
            Ptx::IsSpace { space, dst, src } => {
                let src = self.source(*src);
                self.emit(Op::IsSpace { dst: dst.0, src, space: *space });
            }
            Ptx::ActiveMask { dst } => {
                self.emit(Op::Read { dst: dst.0, value: Varying::ActiveMask })
            }
            Ptx::Nop => {}
            Ptx::Branch { target } => return Some(End::Branch(segment_at(*target))),
            Ptx::BranchTable { index, targets } => {
                let targets = targets.iter().map(|&target| segment_at(target)).collect();
                return Some(End::Table { index: self.source(*index), targets });
            }
            Ptx::Call { callee, args, returns } => {
                let target = match *callee {
                    ptx::Callee::Direct(index) => self.bits(address::of_function(index)),
                    ptx::Callee::Indirect(reg) => self.copies.read(reg),
                };
                return Some(End::Call(Call {
                    target,
                    args: args.clone(),
                    returns: returns.clone(),
                }));
            }
            Ptx::Return if !self.function.is_kernel => return Some(End::Return),
            Ptx::Return | Ptx::Exit => return Some(End::Exit),
            Ptx::Trap => return Some(End::Trap),
            Ptx::Barrier { kind, aligned, id, threads } => {
                return Some(End::Barrier(self.barrier(*kind, *aligned, *id, *threads)));
            }
            Ptx::WarpSync { .. }
            | Ptx::Shuffle { .. }
            | Ptx::Vote { .. }
            | Ptx::Match { .. }
            | Ptx::WarpReduce { .. } => return self.collective(op).map(End::Collective),
        }
        None
    }

    fn emit(&mut self, op: Op) {
        self.steps.push(Step { site: self.site, guard: self.guard, op });
    }

    fn type_of(&self, reg: ptx::Reg) -> ptx::Type {
        self.body.registers[reg.0 as usize]
    }
}
