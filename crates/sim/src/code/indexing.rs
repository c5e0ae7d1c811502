//! Which of its coordinates a kernel reads, for the advice on a refused launch.

use warplab_grid::Indexing;
use warplab_ptx::{Module, Op, Operand, Special};

/// `functions` are all that the kernel reaches.
pub fn indexing(module: &Module, functions: &[usize]) -> Indexing {
    let mut read = Indexing::default();
    for body in functions.iter().filter_map(|&index| module.functions[index].body.as_ref()) {
        // The rest of its instructions are unknown.
        if body.unsupported.is_some() {
            return Indexing { block_idx: [true; 3], block_dim: [true; 3], thread_idx: [true; 3] };
        }
        for instruction in &body.instructions {
            let Op::Alu { src, .. } = &instruction.op else { continue };
            for operand in src {
                let (part, axis) = match *operand {
                    Operand::Special(Special::Ctaid(axis)) => (&mut read.block_idx, axis),
                    Operand::Special(Special::Ntid(axis)) => (&mut read.block_dim, axis),
                    Operand::Special(Special::Tid(axis)) => (&mut read.thread_idx, axis),
                    _ => continue,
                };
                part[usize::from(axis)] = true;
            }
        }
    }
    read
}
