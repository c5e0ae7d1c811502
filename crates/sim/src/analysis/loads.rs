//! What becomes of the values that a kernel loads. Some loads look wrong and are not.

use rustc_hash::FxHashSet;
use warplab_ptx::{Address, Body, Instruction, Op, Operand, Order, Reg};

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Load {
    /// The elements of a vector that no instruction reads. nvcc loads three words as four.
    pub unused: u8,
    pub elements: u8,
    /// The value is only the first guess of a compare-and-swap, which finds out if it is stale.
    pub guess: bool,
    /// A volatile store of a value that was computed from a read of the same address.
    pub writes_back: bool,
}

/// One entry for each instruction of `body`.
pub(crate) fn analyse(body: &Body, guesses: &FxHashSet<Reg>) -> Vec<Load> {
    let mut read = vec![false; body.registers.len()];
    for Instruction { op, .. } in &body.instructions {
        op.operands().into_iter().filter_map(register).for_each(|reg| read[reg.0 as usize] = true);
    }
    let unread = |reg: &Reg| !read[reg.0 as usize];
    let describe = |(index, instruction): (usize, &Instruction)| match &instruction.op {
        Op::Load { dst, .. } => Load {
            unused: match dst.iter().all(unread) {
                true => 0,
                false => dst.iter().rev().fold(0, |mask, reg| mask << 1 | u8::from(unread(reg))),
            },
            elements: dst.len() as u8,
            guess: matches!(dst[..], [reg] if guesses.contains(&reg)),
            writes_back: false,
        },
        Op::Store { access, src } if access.order == Order::Volatile => {
            let writes_back = comes_from(access.address, src, &body.instructions[..index]);
            Load { writes_back, ..Load::default() }
        }
        _ => Load::default(),
    };
    body.instructions.iter().enumerate().map(describe).collect()
}

/// Whether the last of `code` compute `values` from a load of `address`.
fn comes_from(address: Address, values: &[Operand], code: &[Instruction]) -> bool {
    const LOOK_BACK: usize = 64;
    let mut wanted: Vec<Reg> = values.iter().copied().filter_map(register).collect();
    for Instruction { op, .. } in code.iter().rev().take(LOOK_BACK) {
        match op {
            Op::Load { access, dst } if access.address == address && wanted.contains(&dst[0]) => {
                return true;
            }
            Op::Alu { dst, src, .. } if dst.iter().any(|reg| wanted.contains(reg)) => {
                wanted.extend(src.iter().copied().filter_map(register));
            }
            _ => {}
        }
    }
    false
}

pub(crate) fn register(operand: Operand) -> Option<Reg> {
    match operand {
        Operand::Reg(reg) => Some(reg),
        _ => None,
    }
}
