//! What each instruction reads and writes, and where it leads.

use super::{BarrierKind, Body, Callee, Instruction, Op, Operand, Reg};

impl Body {
    /// For each instruction, those that can run just before it.
    pub fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.instructions.len()];
        for (at, instruction) in self.instructions.iter().enumerate() {
            instruction.successors(at).for_each(|next| predecessors[next].push(at));
        }
        predecessors
    }
}

impl Instruction {
    /// The instructions of its function that can run next, if its own index is `at`.
    pub fn successors(&self, at: usize) -> impl Iterator<Item = usize> {
        let jumps = self.op.targets().iter().map(|&target| target as usize);
        jumps.chain(self.falls_through().then_some(at + 1))
    }

    pub fn falls_through(&self) -> bool {
        self.guard.is_some() || !self.op.leaves()
    }
}

impl Op {
    /// Whether it never goes on to the next instruction.
    pub fn leaves(&self) -> bool {
        use Op::*;
        matches!(self, Branch { .. } | BranchTable { .. } | Return | Exit | Trap)
    }

    /// The instructions that it may branch to.
    pub fn targets(&self) -> &[u32] {
        match self {
            Op::Branch { target } => std::slice::from_ref(target),
            Op::BranchTable { targets, .. } => targets,
            _ => &[],
        }
    }

    /// The values that it reads, less the predicates of guards, votes and barriers.
    pub fn operands(&self) -> Vec<Operand> {
        match *self {
            Op::Alu { ref src, .. } => src.clone(),
            Op::Load { access, .. } => vec![access.address.base],
            Op::Store { access, ref src } => [&[access.address.base], &src[..]].concat(),
            Op::Atomic { access, value, compare, .. } => {
                [access.address.base, value].into_iter().chain(compare).collect()
            }
            Op::ConvertAddress { src, .. } | Op::IsSpace { src, .. } => vec![src],
            Op::Async(op) => op.operands(),
            Op::BranchTable { index, .. } => vec![index],
            Op::Call { callee: Callee::Indirect(reg), .. } => vec![Operand::Reg(reg)],
            Op::Barrier { id, threads, .. } => std::iter::once(id).chain(threads).collect(),
            Op::WarpSync { mask } | Op::Vote { mask, .. } => vec![mask],
            Op::Shuffle { value, lane, clamp, mask, .. } => vec![value, lane, clamp, mask],
            Op::Match { value, mask, .. } | Op::WarpReduce { value, mask, .. } => vec![value, mask],
            Op::Call { .. }
            | Op::Fence { .. }
            | Op::Branch { .. }
            | Op::ActiveMask { .. }
            | Op::Return
            | Op::Exit
            | Op::Trap
            | Op::Nop => Vec::new(),
        }
    }

    pub fn destinations(&self, mut visit: impl FnMut(Reg)) {
        match *self {
            Op::Alu { ref dst, .. } | Op::Load { ref dst, .. } => {
                dst.iter().copied().for_each(visit)
            }
            Op::Async(op) => op.destination().into_iter().for_each(visit),
            Op::Atomic { dst, .. } => dst.into_iter().for_each(visit),
            Op::Shuffle { dst, in_range: second, .. }
            | Op::Match { dst, all_equal: second, .. } => {
                [dst].into_iter().chain(second).for_each(visit);
            }
            Op::ConvertAddress { dst, .. }
            | Op::IsSpace { dst, .. }
            | Op::Vote { dst, .. }
            | Op::WarpReduce { dst, .. }
            | Op::ActiveMask { dst }
            | Op::Barrier { kind: BarrierKind::Reduce { dst, .. }, .. } => visit(dst),
            Op::Store { .. }
            | Op::Fence { .. }
            | Op::Branch { .. }
            | Op::BranchTable { .. }
            | Op::Call { .. }
            | Op::Return
            | Op::Exit
            | Op::Trap
            | Op::Barrier { .. }
            | Op::WarpSync { .. }
            | Op::Nop => {}
        }
    }
}
