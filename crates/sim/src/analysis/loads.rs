//! What becomes of the values that a kernel loads. Some loads look wrong and are not.

use rustc_hash::FxHashSet;
use warplab_ptx::{AtomicOp, Body, Callee, Instruction, Op, Operand, Reg, Space};

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Load {
    /// The elements of a vector that no instruction reads. nvcc loads three words as four.
    pub unused: u8,
    pub elements: u8,
    /// The value is only the first guess of a compare-and-swap, which finds out if it is stale.
    pub guess: bool,
    /// An exchange whose result nothing reads, which is how an atomic store is often spelled.
    pub only_stores: bool,
    /// The value is only stored again, as when a struct is copied with its padding.
    pub copied: bool,
}

/// One entry for each instruction of `body`.
pub(crate) fn analyse(body: &Body, guesses: &FxHashSet<Reg>) -> Vec<Load> {
    let mut read = vec![false; body.registers.len()];
    let mut used = read.clone();
    for Instruction { op, .. } in &body.instructions {
        let copies = matches!(op, Op::Store { access, .. } if access.space != Space::Param);
        for (place, operand) in operands(op).into_iter().enumerate() {
            let Some(reg) = register(operand) else { continue };
            read[reg.0 as usize] = true;
            // A store's first operand is its address.
            used[reg.0 as usize] |= !copies || place == 0;
        }
    }
    let unread = |reg: &Reg| !read[reg.0 as usize];
    let describe = |instruction: &Instruction| match &instruction.op {
        Op::Load { dst, .. } => Load {
            unused: match dst.iter().all(unread) {
                true => 0,
                false => dst.iter().rev().fold(0, |mask, reg| mask << 1 | u8::from(unread(reg))),
            },
            elements: dst.len() as u8,
            guess: matches!(dst[..], [reg] if guesses.contains(&reg)),
            only_stores: false,
            copied: dst.iter().all(|reg| !used[reg.0 as usize]),
        },
        Op::Atomic { op: AtomicOp::Exch, dst, .. } => {
            Load { only_stores: dst.as_ref().is_none_or(unread), ..Load::default() }
        }
        _ => Load::default(),
    };
    body.instructions.iter().map(describe).collect()
}

pub(crate) fn register(operand: Operand) -> Option<Reg> {
    match operand {
        Operand::Reg(reg) => Some(reg),
        _ => None,
    }
}

/// The values that `op` reads, less predicates, which are never loaded.
fn operands(op: &Op) -> Vec<Operand> {
    match *op {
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
