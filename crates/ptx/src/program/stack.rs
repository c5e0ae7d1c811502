//! How much of a GPU's stack each call takes.
//!
//! If no function can call itself, ptxas adds up the deepest chain of calls and the driver makes the
//! stack that large. If one can, even by a path that never runs, the stack has the context's fixed
//! size. To ptxas, an indirect call may reach any function of its signature whose address is taken.
//!
//! A frame holds the function's local variables, and what it saves around its own calls. Only ptxas
//! knows the second exactly, so the figure here is a low estimate.

use super::{AluOp, Body, Callee, Function, Module, Op, Operand, Reg, Symbol};
use std::collections::HashMap;

const RETURN_ADDRESS_BYTES: u64 = 8;
/// The search for saved registers stops after so many steps, which only lowers the estimate.
const MOST_STEPS: usize = 1 << 22;

/// What one call of a function adds to the stack.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct StackFrame {
    pub bytes: u64,
    /// No chain of inlining can make it part of the kernel's own frame, which always has room.
    pub stays_a_call: bool,
}

impl Module {
    /// A frame for each function, or `None` if the driver sizes the stack to fit the kernel.
    pub fn stack_frames(&self, kernel: usize) -> Option<Vec<StackFrame>> {
        let calls = |index: &usize| {
            let mut instructions = self.functions[*index].body.iter().flat_map(|b| &b.instructions);
            instructions.any(|instruction| matches!(instruction.op, Op::Call { .. }))
        };
        // Most kernels call nothing that calls again, and need no look at the rest of the module.
        self.reach(kernel).functions.iter().filter(|&&index| index != kernel).find(|i| calls(i))?;
        let recursive = on_cycles(&self.call_graph(), kernel);
        let frame = |(function, &recurs): (&Function, &bool)| {
            let Some(body) = &function.body else { return StackFrame::default() };
            let locals: u64 = body.locals.iter().map(|local| local.size).sum();
            let saved = if recurs { RETURN_ADDRESS_BYTES + saved_bytes(body) } else { 0 };
            StackFrame { bytes: (locals + saved).next_multiple_of(8), stays_a_call: recurs }
        };
        recursive
            .contains(&true)
            .then(|| self.functions.iter().zip(&recursive).map(frame).collect())
    }

    /// What each function may call. After the functions comes a node for each signature, which leads
    /// to those that an indirect call with that signature may reach.
    fn call_graph(&self) -> Vec<Vec<usize>> {
        let mut graph = vec![Vec::new(); self.functions.len()];
        let mut signatures = HashMap::new();
        let mut node_of = |sizes: [Vec<u32>; 2], graph: &mut Vec<Vec<usize>>| {
            *signatures.entry(sizes).or_insert_with(|| {
                graph.push(Vec::new());
                graph.len() - 1
            })
        };
        let mut addressed: Vec<Symbol> =
            self.variables.iter().flat_map(|v| &v.relocations).map(|r| r.target).collect();
        for (caller, function) in self.functions.iter().enumerate() {
            for op in function.body.iter().flat_map(|b| &b.instructions).map(|at| &at.op) {
                match op {
                    Op::Call { callee: Callee::Direct(callee), .. } => {
                        graph[caller].push(*callee as usize)
                    }
                    Op::Call { args, returns, .. } => {
                        let sizes =
                            [args, returns].map(|slots| slots.iter().map(|s| s.size).collect());
                        let node = node_of(sizes, &mut graph);
                        graph[caller].push(node);
                    }
                    Op::Alu { src, .. } => addressed.extend(src.iter().filter_map(symbol)),
                    _ => {}
                }
            }
        }
        for symbol in addressed {
            let Symbol::Function(index) = symbol else { continue };
            let Function { params, returns, is_kernel: false, .. } =
                &self.functions[index as usize]
            else {
                continue;
            };
            let sizes = [params, returns].map(|params| params.iter().map(|p| p.size).collect());
            let node = node_of(sizes, &mut graph);
            graph[node].push(index as usize);
        }
        graph
    }
}

fn symbol(operand: &Operand) -> Option<Symbol> {
    match *operand {
        Operand::Symbol(symbol, _) => Some(symbol),
        _ => None,
    }
}

/// For each node, whether `start` reaches it and it can reach itself: Kosaraju's two searches.
fn on_cycles(graph: &[Vec<usize>], start: usize) -> Vec<bool> {
    let (mut callers, mut finished) = (vec![Vec::new(); graph.len()], Vec::new());
    let mut seen = vec![false; graph.len()];
    let mut open = vec![(start, graph[start].iter())];
    seen[start] = true;
    while let Some((node, rest)) = open.last_mut() {
        let Some(&next) = rest.next() else {
            finished.push(*node);
            open.pop();
            continue;
        };
        callers[next].push(*node);
        if !std::mem::replace(&mut seen[next], true) {
            open.push((next, graph[next].iter()));
        }
    }
    let (mut roots, mut cyclic) = (vec![None; graph.len()], vec![false; graph.len()]);
    for &root in finished.iter().rev() {
        let mut pending = if roots[root].is_none() { callers[root].clone() } else { Vec::new() };
        roots[root].get_or_insert(root);
        while let Some(node) = pending.pop() {
            if roots[node].is_none() {
                roots[node] = Some(root);
                pending.extend(&callers[node]);
            }
            if roots[node] == Some(root) {
                (cyclic[node], cyclic[root]) = (true, true);
            }
        }
    }
    cyclic
}

/// The most bytes of registers that are live across any one call.
fn saved_bytes(body: &Body) -> u64 {
    let instructions = &body.instructions;
    let predecessors = body.predecessors();
    let mut readers = vec![Vec::new(); body.registers.len()];
    // A constant, an address or a special register is cheaper to make again than to save.
    let mut computed = vec![false; body.registers.len()];
    for (index, instruction) in instructions.iter().enumerate() {
        let mut varies = !matches!(
            instruction.op,
            Op::Alu { op: AluOp::Mov(_) | AluOp::Int(..), .. } | Op::ConvertAddress { .. }
        );
        for operand in instruction.op.operands() {
            let Operand::Reg(Reg(reg)) = operand else { continue };
            readers[reg as usize].push(index);
            varies |= computed[reg as usize];
        }
        instruction.op.destinations(|Reg(reg)| computed[reg as usize] |= varies);
    }
    let (mut live, mut visited_for) = (vec![0; instructions.len()], vec![None; instructions.len()]);
    let mut steps = 0;
    for (reg, ty) in (0..).map(Reg).zip(&body.registers).filter(|(reg, _)| computed[reg.0 as usize])
    {
        let readers = readers[reg.0 as usize].iter();
        let mut pending: Vec<usize> =
            readers.flat_map(|&at| predecessors[at].iter().copied()).collect();
        while let Some(index) = pending.pop().filter(|_| steps < MOST_STEPS) {
            steps += 1;
            let mut written = false;
            instructions[index].op.destinations(|dst| written |= dst == reg);
            if !written && visited_for[index].replace(reg) != Some(reg) {
                live[index] += u64::from(ty.bits() / 8);
                pending.extend(&predecessors[index]);
            }
        }
    }
    let calls = instructions.iter().zip(live).filter(|(at, _)| matches!(at.op, Op::Call { .. }));
    calls.map(|(_, bytes)| bytes).max().unwrap_or(0)
}
