//! Decodes the instructions that only compute, each to its cheapest form.

use super::Lowering;
use crate::alu::{
    self,
    lanes::{LaneFn, Row},
};
use crate::code::{Inputs, Op, Reg, Scalar, Source};
use crate::work::{DEAR_ARITHMETIC, GUARD};
use multiversion::multiversion;
use warplab_ptx::{self as ptx, AluOp, BitOp, FloatOp, IntOp, Operand};

impl Lowering<'_> {
    pub(super) fn alu(&mut self, op: AluOp, dst: &[ptx::Reg], operands: &[Operand]) {
        if let (Some(ty), &[dst], &[operand]) = (copied_type(op), dst, operands)
            && self.try_copy(ty, dst, operand)
        {
            return;
        }
        let mut src = [self.bits(0); 4];
        for (source, operand) in src.iter_mut().zip(operands) {
            *source = self.source(*operand);
        }
        let mut run = alu::lanes_fn(&op);
        if let (AluOp::Bits(shift, ty), &[_, Operand::Imm(distance)]) = (op, operands)
            && let Some(shift) = uniform_shift(shift, ty).filter(|_| distance < ty.bits().into())
        {
            (run, src[2]) = (Some(shift), self.bits(ty.mask()));
        }
        self.emit(match (run, dst) {
            (Some(run), [dst]) => Op::Lanes { run, dst: dst.0, inputs: Inputs::new(dst.0, src) },
            _ => {
                Op::Scalar(Box::new(Scalar { op, dst: dst.iter().map(|reg| reg.0).collect(), src }))
            }
        });
    }

    pub(super) fn copy(&mut self, dst: Reg, src: Source) {
        if self.guard.is_some() || !self.copies.elide(dst, src) {
            let run: LaneFn = |out, value, _, _, _| *out = *value;
            self.emit(Op::Lanes { run, dst, inputs: Inputs::new(dst, [src; 4]) });
        }
    }
}

/// What an instruction costs before its lanes and addresses are known.
pub(super) fn work(instruction: &ptx::Instruction) -> u64 {
    use {FloatOp as F, IntOp as I};
    let own = match instruction.op {
        ptx::Op::Alu {
            op: AluOp::Int(I::Div | I::Rem, _) | AluOp::Float(F::Div | F::Sqrt | F::Fma, ..),
            ..
        } => 1 + DEAR_ARITHMETIC,
        _ => 1,
    };
    own + instruction.guard.map_or(0, |_| GUARD)
}

/// The type that an operation passes on unchanged. Registers are zero-extended already, so widening
/// an unsigned integer is one such.
fn copied_type(op: AluOp) -> Option<ptx::Type> {
    match op {
        AluOp::Mov(ty) => Some(ty),
        AluOp::Convert(ptx::Conversion { to, from, .. }) => {
            let integers = !from.is_float() && !to.is_float();
            (integers && !from.is_signed() && to.bits() > from.bits()).then_some(from)
        }
        _ => None,
    }
}

/// A shift by one distance in every lane, which unlike any other vectorises on every host. Its third
/// input is the type's mask.
fn uniform_shift(op: BitOp, ty: ptx::Type) -> Option<LaneFn> {
    #[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+lzcnt+popcnt"))]
    fn left(out: &mut Row, value: &Row, distance: &Row, mask: &Row, _: &Row) {
        for (out, value) in out.iter_mut().zip(value) {
            *out = value << (distance[0] % 64) & mask[0];
        }
    }
    #[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+lzcnt+popcnt"))]
    fn right(out: &mut Row, value: &Row, distance: &Row, mask: &Row, _: &Row) {
        for (out, value) in out.iter_mut().zip(value) {
            *out = (value & mask[0]) >> (distance[0] % 64);
        }
    }
    match op {
        BitOp::Shl => Some(left),
        BitOp::Shr if !ty.is_signed() => Some(right),
        _ => None,
    }
}
