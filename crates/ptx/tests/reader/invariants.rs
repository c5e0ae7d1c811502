//! What the reader promises of any text. The fuzzer checks the same.

use warplab_ptx::{BarrierKind, Body, Callee, Module, Op, Operand, Reg, Symbol};

/// Panics unless the text gives a printable error that points into it, or a module whose indices are in range.
pub fn check(text: &str) {
    match warplab_ptx::parse(text) {
        Ok(module) => check_module(&module),
        Err(error) => {
            let line = text.split('\n').nth(error.line as usize - 1).expect("the line exists");
            assert!(error.column as usize <= line.chars().count() + 1, "{error}");
            assert!(!error.message.contains(char::is_control), "{error}");
        }
    }
}

fn check_module(module: &Module) {
    for variable in &module.variables {
        assert!(variable.align.is_power_of_two() && variable.init.len() as u64 <= variable.size);
        assert!(
            variable.relocations.iter().all(|r| r.offset + u64::from(r.bytes) <= variable.size)
        );
    }
    for body in module.functions.iter().filter_map(|function| function.body.as_ref()) {
        assert!(
            body.instructions
                .last()
                .is_some_and(|last| last.op == Op::Return && last.guard.is_none())
        );
        for instruction in &body.instructions {
            assert!(
                instruction.source.is_none_or(|source| (source.file as usize) < module.files.len())
            );
            check_op(module, body, &instruction.op);
        }
    }
    for (index, _) in module.kernels() {
        _ = (module.runnable(index), module.static_shared_bytes(index));
    }
}

fn check_op(module: &Module, body: &Body, op: &Op) {
    let register = |reg: &Reg| (reg.0 as usize) < body.registers.len();
    let label = |target: &u32| (*target as usize) < body.instructions.len();
    let operand = |operand: &Operand| match *operand {
        Operand::Reg(reg) => register(&reg),
        Operand::Symbol(Symbol::Local(index), _) => (index as usize) < body.locals.len(),
        Operand::Symbol(Symbol::Param(offset), _) => offset <= body.param_bytes,
        Operand::Symbol(symbol, _) => body.uses.contains(&symbol),
        Operand::Imm(_) | Operand::Special(_) => true,
    };
    let holds = match op {
        Op::Alu { dst, src, .. } => {
            dst.len().max(src.len()) <= 4 && dst.iter().all(register) && src.iter().all(operand)
        }
        Op::Load { access, dst } => operand(&access.address.base) && dst.iter().all(register),
        Op::Store { access, src } => operand(&access.address.base) && src.iter().all(operand),
        Op::Async(op) => op.operands().iter().all(operand) && op.destination().iter().all(register),
        Op::Branch { target } => label(target),
        Op::BranchTable { index, targets } => operand(index) && targets.iter().all(label),
        Op::Barrier { kind: BarrierKind::Reduce { dst, .. }, .. } | Op::Shuffle { dst, .. } => {
            register(dst)
        }
        Op::Call { callee, args, returns } => {
            let fits = |callee: usize| module.functions[callee].params.len() == args.len();
            args.iter().chain(returns).all(|slot| slot.offset + slot.size <= body.param_bytes)
                && matches!(*callee, Callee::Indirect(reg) if register(&reg))
                    | matches!(*callee, Callee::Direct(index) if fits(index as usize))
        }
        _ => true,
    };
    assert!(holds, "{op:?}");
}
