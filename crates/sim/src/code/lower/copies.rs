//! Leaves out copies. Compilers load each parameter into a register and then copy it on, and a row
//! copied for every warp costs as much as one computed.

use crate::code::{Reg, Source};
use warplab_ptx::{self as ptx, Op};

/// Which registers are mere names for another row. It sees a function's segments in their order.
pub struct Copies {
    registers: Vec<Register>,
    segment: u32,
}

#[derive(Clone, Copy, Default)]
struct Register {
    /// How many instructions write it.
    writers: u32,
    /// The last segment seen to write it; they count from 1.
    written_in: u32,
    read_already: bool,
    stands_for: Option<Source>,
}

impl Copies {
    pub fn new(body: &ptx::Body) -> Self {
        let mut registers = vec![Register::default(); body.registers.len()];
        for instruction in &body.instructions {
            instruction.op.destinations(|reg| registers[reg.0 as usize].writers += 1);
        }
        if body.pauses() {
            // A debugger may read any register, so each keeps its own row.
            registers.iter_mut().for_each(|register| register.read_already = true);
        }
        Self { registers, segment: 0 }
    }

    pub fn start_segment(&mut self) {
        self.segment += 1;
    }

    pub fn end_instruction(&mut self, op: &Op) {
        op.destinations(|reg| self.registers[reg.0 as usize].written_in = self.segment);
    }

    pub fn read(&mut self, reg: ptx::Reg) -> Source {
        let register = &mut self.registers[reg.0 as usize];
        register.read_already = true;
        register.stands_for.unwrap_or(Source::Reg(reg.0))
    }

    /// Whether an unguarded copy can be left out, its readers reading `src` instead. That needs the
    /// two to agree from here on: `src` is constant, or is written only just before.
    pub fn elide(&mut self, dst: Reg, src: Source) -> bool {
        let agrees = match src {
            Source::Constant(_) => true,
            Source::Reg(src) => {
                let Register { writers, written_in, .. } = self.registers[src as usize];
                writers == 1 && written_in == self.segment
            }
        };
        let dst = &mut self.registers[dst as usize];
        dst.stands_for = Some(src).filter(|_| agrees && dst.writers == 1 && !dst.read_already);
        dst.stands_for.is_some()
    }
}
