//! What the paths through a function say: where its lines start, and when a variable has a value.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use warplab_ptx::{Body, Instruction, Op, Operand, Reg};

/// An instruction at which lanes arrive on a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// Some path meets the line here first.
    First,
    /// A loop comes back to the line here, as it does to a `for`.
    Again,
}

/// Code goes back to a line to finish a long statement, and that is no start. So a breakpoint
/// stops once each time that its line runs.
pub fn line_starts(body: &Body) -> Vec<Option<Start>> {
    let code = &body.instructions;
    let targets: HashSet<_> =
        code.iter().flat_map(|it| it.op.targets()).map(|&it| it as usize).collect();
    let mut starts = vec![None; code.len()];
    for own in lines(code).values() {
        let is_own = |index| own.binary_search(&index).is_ok();
        let reached = reach(code, vec![0], is_own);
        own.iter().filter(|&&it| reached[it]).for_each(|&it| starts[it] = Some(Start::First));
        for &head in own.iter().filter(|index| targets.contains(index)) {
            let is_start = |index: usize| is_own(index) && starts[index].is_some();
            if !is_start(head) && reach(code, successors(code, head).collect(), is_start)[head] {
                starts[head] = Some(Start::Again);
            }
        }
    }
    starts
}

/// The same for the lines of the PTX itself, which may hold several instructions each.
pub fn ptx_line_starts(body: &Body) -> Vec<Option<Start>> {
    let lines = body.instructions.chunk_by(|a, b| a.line == b.line);
    lines.flat_map(|line| (0..line.len()).map(|at| (at == 0).then_some(Start::First))).collect()
}

/// The instructions of each file and line. A prologue, which has no column, is of none; and a
/// bare jump counts only where it is the whole line, as `break` is.
fn lines(code: &[Instruction]) -> BTreeMap<(u32, u32), Vec<usize>> {
    let has_columns = code.iter().any(|it| it.source.is_some_and(|at| at.column != 0));
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    for (index, at) in code.iter().enumerate().filter_map(|(i, it)| Some((i, it.source?))) {
        if !at.approximate && (at.column != 0 || !has_columns) {
            lines.entry((at.file, at.line)).or_default().push(index);
        }
    }
    let is_jump =
        |&it: &usize| code[it].guard.is_none() && matches!(code[it].op, Op::Branch { .. });
    for own in lines.values_mut().filter(|own| !own.iter().all(is_jump)) {
        own.retain(|index| !is_jump(index));
    }
    lines
}

/// The register through which unoptimised code reaches its locals.
pub fn stack_pointer(body: &Body) -> Option<Reg> {
    body.register_names.iter().find(|(_, name)| &**name == "%SP").map(|named| named.0)
}

/// Whether every path to an instruction has stored to these locals, or lent out their address.
pub fn is_assigned(body: &Body, locals: Range<u64>, instruction: usize) -> bool {
    let Some(pointer) = stack_pointer(body).map(Operand::Reg) else { return false };
    let assigns = |index: usize| {
        let offset = match &body.instructions[index].op {
            Op::Store { access, .. } if access.address.base == pointer => {
                access.address.offset as u64
            }
            Op::Store { src, .. } | Op::Alu { src, .. } if src.contains(&pointer) => {
                match src[..] {
                    [_, Operand::Imm(offset)] => offset,
                    _ => 0,
                }
            }
            _ => return false,
        };
        locals.contains(&offset)
    };
    locals.is_empty() || !reach(&body.instructions, vec![0], assigns)[instruction]
}

/// Whether some path to an instruction writes the register.
pub fn is_written(body: &Body, register: Reg, instruction: usize) -> bool {
    let code = &body.instructions;
    let writes = |&index: &usize| {
        let mut writes = false;
        code[index].op.destinations(|written| writes |= written == register);
        writes
    };
    let after_writes = (0..code.len()).filter(writes).flat_map(|index| successors(code, index));
    reach(code, after_writes.collect(), |_| false)[instruction]
}

/// The instructions that paths from `pending` come to, if they go no further than an `is_end`.
fn reach(
    code: &[Instruction],
    mut pending: Vec<usize>,
    is_end: impl Fn(usize) -> bool,
) -> Vec<bool> {
    let mut reached = vec![false; code.len()];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut reached[index], true) && !is_end(index) {
            pending.extend(successors(code, index));
        }
    }
    reached
}

fn successors(code: &[Instruction], index: usize) -> impl Iterator<Item = usize> {
    let next = code[index].falls_through().then_some(index + 1);
    code[index].op.targets().iter().map(|&target| target as usize).chain(next)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn body(code: &str) -> Body {
        let ptx = format!(
            ".version 7.8\n.target sm_70\n.address_size 64\n.file 1 \"k.rs\"\n.entry k() {{\n\
             .reg .b64 %SP; .reg .b32 %r; .reg .pred %p;\n{code}\n}}"
        );
        warplab_ptx::parse(&ptx).unwrap().functions.remove(0).body.unwrap()
    }

    #[test]
    fn a_line_starts_once_and_a_loop_starts_it_again() {
        let starts = line_starts(&body(
            ".loc 1 1 0\n mov.b32 %r, 0;\n.loc 1 2 5\n mov.b32 %r, 1;\nL: @%p bra END;\n\
             .loc 1 3 5\n mov.b32 %r, 2;\n.loc 1 4 5\n mov.b32 %r, 3;\n.loc 1 3 5\n mov.b32 %r, 4;\n\
             .loc 1 2 5\n bra L;\nEND:\n.loc 1 6 1\n ret;",
        ));
        let (first, again) = (Some(Start::First), Some(Start::Again));
        assert_eq!(starts[..8], [None, first, again, first, first, None, None, first]);
    }

    #[test]
    fn a_variable_has_a_value_once_every_path_has_given_it_one() {
        let body = body("@%p bra L;\n st.b32 [%SP+8], 1;\n mov.b32 %r, 0;\nL: ret;");
        assert_eq!([1, 2, 3].map(|at| is_assigned(&body, 8..12, at)), [false, true, false]);
        assert!(!is_assigned(&body, 4..8, 2));
    }
}
