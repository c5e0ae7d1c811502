//! Finds the values that a compare-and-swap compares. A debug build passes them down through calls.

use super::loads::register;
use rustc_hash::{FxHashMap, FxHashSet};
use warplab_ptx::{Access, AluOp, Body, Callee, Instruction, Module, Op, Operand, Reg, Symbol};

/// How many calls may lie between a read and its compare-and-swap.
const MOST_CALLS: usize = 8;

/// A function, and the place of one of its parameters.
type Parameter = (usize, u32);

/// For each of `functions`, the registers that are compared, and those that are moved into them.
pub(crate) fn find(module: &Module, functions: &[(usize, &Body)]) -> Vec<FxHashSet<Reg>> {
    let (mut compared, mut guesses) = (FxHashSet::default(), Vec::<FxHashSet<Reg>>::new());
    for _ in 0..=MOST_CALLS {
        guesses = functions.iter().map(|(_, body)| within(module, body, &compared)).collect();
        let known = compared.len();
        for (&(function, body), guesses) in functions.iter().zip(&guesses) {
            compared.extend(body.instructions.iter().filter_map(|at| match &at.op {
                Op::Load { access, dst } if guesses.contains(&dst[0]) => {
                    Some((function, parameter(access)?))
                }
                _ => None,
            }));
        }
        if compared.len() == known {
            break;
        }
    }
    guesses
}

fn within(module: &Module, body: &Body, compared: &FxHashSet<Parameter>) -> FxHashSet<Reg> {
    let (mut pending, mut moved_from) = (Vec::new(), FxHashMap::<Reg, Vec<Reg>>::default());
    let mut passed = FxHashMap::default();
    for Instruction { op, .. } in &body.instructions {
        match op {
            Op::Atomic { compare: Some(Operand::Reg(reg)), .. } => pending.push(*reg),
            Op::Alu { op: AluOp::Mov(_), dst, src } => {
                moved_from.entry(dst[0]).or_default().extend(register(src[0]));
            }
            Op::Store { access, src } => {
                passed.extend(parameter(access).map(|place| (place, register(src[0]))));
            }
            &Op::Call { callee: Callee::Direct(callee), ref args, .. } => {
                for (slot, param) in args.iter().zip(&module.functions[callee as usize].params) {
                    if compared.contains(&(callee as usize, param.offset)) {
                        pending.extend(passed.get(&slot.offset).copied().flatten());
                    }
                }
            }
            _ => {}
        }
    }
    let mut guesses = FxHashSet::default();
    while let Some(reg) = pending.pop() {
        guesses.insert(reg);
        pending.extend(moved_from.remove(&reg).unwrap_or_default());
    }
    guesses
}

/// The place in the parameter area of an access to the start of a parameter.
fn parameter(access: &Access) -> Option<u32> {
    match (access.address.base, access.address.offset) {
        (Operand::Symbol(Symbol::Param(place), 0), 0) => Some(place),
        _ => None,
    }
}
