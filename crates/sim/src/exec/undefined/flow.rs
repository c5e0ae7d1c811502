//! Which bits of a result are undefined, given those of its sources.
//!
//! An instruction that only moves, masks or picks bits needs no rule of its own. It is run with each
//! source's undefined bits as all zeros and as all ones, and the bits of the result that change are
//! the undefined ones. So `x & 0xff`, a shift and a select drop exactly what they drop.

use super::Taint;
use crate::alu::lanes::{LANES, Mask, Row, lanes_of};
use crate::code::{Op, Source, Step};
use crate::exec::schedule::Runner;
use warplab_ptx::{self as ptx, AluOp, BitOp, Half, IntOp};

#[derive(Clone, Copy, PartialEq)]
enum Spread {
    /// Each bit of the result is made from a few bits of the sources.
    ByBit,
    /// Carries take an undefined bit to all those above it.
    Upwards,
    Everywhere,
}

fn spread_of(op: &ptx::Op) -> Spread {
    use {BitOp::*, IntOp::*};
    let ptx::Op::Alu { op, .. } = *op else { return Spread::Everywhere };
    match op {
        AluOp::Mov(_) | AluOp::Pack(..) | AluOp::Unpack(..) => Spread::ByBit,
        AluOp::Select(_) | AluOp::SelectBySign { .. } => Spread::ByBit,
        AluOp::Bits(And | Or | Xor | Not | Lop3 | Shl | Shr | Funnel { .. }, _) => Spread::ByBit,
        AluOp::Bits(Brev | Bfe | Bfi | Szext { .. } | Prmt(_), _) => Spread::ByBit,
        AluOp::Convert(it) if !(it.from.is_float() || it.to.is_float() || it.mode.sat) => {
            Spread::ByBit
        }
        AluOp::Int(
            Add | Sub | Neg | Mul(Half::Lo | Half::Wide) | Mad(Half::Lo | Half::Wide),
            _,
        ) => Spread::Upwards,
        _ => Spread::Everywhere,
    }
}

/// For an instruction on pairs of halves, which never mixes the two: the undefined bits of its
/// results, given those of its sources.
fn spread_in_pairs(op: &ptx::Op, [a, b, c]: [u64; 3]) -> Option<[u64; 2]> {
    const HALF: u64 = 0xffff;
    let ptx::Op::Alu { op, .. } = *op else { return None };
    let whole = |bits: u64| if bits == 0 { 0 } else { HALF };
    let halves = |bits: u64| [whole(bits & HALF), whole(bits >> 16)];
    let packed = |[low, high]: [u64; 2]| [low | high << 16, 0];
    match op {
        AluOp::Float(_, ty, _) if ty.is_pair() => Some(packed(halves(a | b | c))),
        AluOp::Convert(it) if it.to.is_pair() => Some(packed([whole(b), whole(a)])),
        AluOp::Compare(it) if it.ty.is_pair() && c == 0 => match it.result {
            ptx::Type::Pred => Some(halves(a | b)),
            _ => Some(packed(halves(a | b))),
        },
        _ => None,
    }
}

/// A source that is undefined in some lane.
struct Input {
    source: Source,
    taints: [Option<Taint>; LANES],
}

impl Runner<'_, '_> {
    /// Gives the step's destinations their taints. `tainted` are the lanes with an undefined source.
    #[cold]
    pub(super) fn spread(&mut self, step: &Step, lanes: Mask, tainted: Mask) {
        self.charge(Mask::MAX);
        let (mut sources, mut inputs) = (Vec::new(), Vec::<Input>::new());
        step.op.sources(|source| {
            sources.push(source);
            if self.tainted(source) & lanes != 0 && inputs.iter().all(|it| it.source != source) {
                let taints = std::array::from_fn(|lane| self.taint(source, lane, step.site));
                inputs.push(Input { source, taints });
            }
        });
        let cx = self.cx;
        let op = &cx.info.instruction(step.site).op;
        let spread = spread_of(op);
        let trials: Option<Vec<_>> = (0..1 << inputs.len())
            .map(|ones| match spread {
                Spread::Everywhere => None,
                _ => self.trial(&step.op, tainted, &inputs, ones),
            })
            .collect();
        let masks = &self.cx.program.registers[self.path.frame.layout.function as usize].masks;
        let mut result = 0;
        step.op.destinations(|reg| {
            self.define(reg, lanes);
            for lane in lanes_of(tainted) {
                let change = |ones: usize| match &trials {
                    Some(trials) => trials[ones][result][lane] ^ trials[0][result][lane],
                    None => u64::MAX,
                };
                let mut bits = (1..1 << inputs.len()).fold(0, |bits, ones| bits | change(ones));
                if spread == Spread::Upwards {
                    bits |= bits.wrapping_neg();
                }
                let undefined_in = |at: usize| {
                    let input = inputs.iter().find(|input| sources.get(at) == Some(&input.source));
                    input.and_then(|input| input.taints[lane]).map_or(0, |taint| taint.bits)
                };
                if let Some(results) = spread_in_pairs(op, [0, 1, 2].map(undefined_in)) {
                    bits = results[result];
                }
                let taints = |matters: &dyn Fn(usize) -> bool| {
                    let blamed = (0..inputs.len()).filter(|&input| matters(input));
                    blamed.map(|input| inputs[input].taints[lane]).fold(None, Taint::join)
                };
                let taint = taints(&|input| change(1 << input) != 0).or_else(|| taints(&|_| true));
                let taint = taint.and_then(|taint| {
                    let may_be_padding = taint.may_be_padding && spread == Spread::ByBit;
                    Taint { may_be_padding, ..taint }.with_bits(bits & masks[reg as usize])
                });
                self.warp.stack.shadow.set(self.path.frame.base + reg as usize, lane, taint);
            }
            result += 1;
        });
    }

    /// The results when the undefined bits of the inputs in the set `ones` are ones, and those of
    /// the others are zeros.
    fn trial(&self, op: &Op, lanes: Mask, inputs: &[Input], ones: usize) -> Option<[Row; 4]> {
        let filled = |source: Source| {
            let mut row = *self.operand(source);
            if let Some(input) = inputs.iter().position(|input| input.source == source) {
                let filling = if ones >> input & 1 == 1 { u64::MAX } else { 0 };
                for lane in lanes_of(lanes) {
                    let bits = inputs[input].taints[lane].map_or(0, |taint| taint.bits);
                    row[lane] = row[lane] & !bits | filling & bits;
                }
            }
            row
        };
        let mut results = [[0; LANES]; 4];
        match op {
            Op::Lanes { run, inputs, .. } => {
                let [a, b, c, d] = &inputs.sources.map(filled);
                run(&mut results[0], a, b, c, d);
            }
            Op::Scalar(scalar) => {
                let rows = scalar.src.map(filled);
                for lane in lanes_of(lanes) {
                    let values = crate::alu::eval(&scalar.op, rows.each_ref().map(|row| row[lane]));
                    results.iter_mut().zip(values).for_each(|(row, value)| row[lane] = value);
                }
            }
            _ => return None,
        }
        Some(results)
    }
}
