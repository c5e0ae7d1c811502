//! Gives every operand a row.

use super::Lowering;
use crate::code::{Constant, Guard, Op, Source, Step, Varying};
use crate::memory::address::{self, Area};
use std::collections::HashMap;
use warplab_ptx::{self as ptx, Operand, Special, Symbol};

/// The distinct constants of a program.
#[derive(Default)]
pub struct Constants(HashMap<Constant, u32>);

impl Constants {
    pub fn source(&mut self, constant: Constant) -> Source {
        let next = self.0.len() as u32;
        Source::Constant(*self.0.entry(constant).or_insert(next))
    }

    pub fn into_list(self) -> Vec<Constant> {
        let mut list = vec![Constant::Bits(0); self.0.len()];
        self.0.into_iter().for_each(|(constant, index)| list[index as usize] = constant);
        list
    }
}

enum Value {
    Reg(ptx::Reg),
    Constant(Constant),
    Varying(Varying),
}

impl Lowering<'_> {
    /// The operand's row. One that has none of its own is first read into a temporary.
    pub(super) fn source(&mut self, operand: Operand) -> Source {
        match self.value(operand) {
            Value::Reg(reg) => self.copies.read(reg),
            Value::Constant(constant) => self.constants.source(constant),
            Value::Varying(value) => {
                let dst = self.temporary();
                self.steps.push(Step { site: self.site, guard: None, op: Op::Read { dst, value } });
                Source::Reg(dst)
            }
        }
    }

    /// A row that is this instruction's alone.
    pub(super) fn temporary(&mut self) -> u32 {
        self.temporaries_used += 1;
        self.body.registers.len() as u32 + self.temporaries_used - 1
    }

    pub(super) fn bits(&mut self, bits: u64) -> Source {
        self.constants.source(Constant::Bits(bits))
    }

    pub(super) fn condition(&mut self, condition: ptx::Condition) -> Guard {
        Guard { predicate: self.source(condition.value), negated: condition.negated }
    }

    /// Emits a `mov` as a plain copy, unless it has to cut its value short.
    pub(super) fn try_copy(&mut self, ty: ptx::Type, dst: ptx::Reg, operand: Operand) -> bool {
        let dst = dst.0;
        match self.value(operand) {
            Value::Constant(Constant::Bits(bits)) => {
                let src = self.bits(bits & ty.mask());
                self.copy(dst, src);
            }
            Value::Varying(Varying::Steps(mask)) => {
                self.emit(Op::Read { dst, value: Varying::Steps(mask & ty.mask()) });
            }
            Value::Reg(reg) if self.type_of(reg).bits() > ty.bits() => return false,
            Value::Constant(_) | Value::Varying(_) if ty.bits() < 32 => return false,
            Value::Varying(value) => self.emit(Op::Read { dst, value }),
            Value::Reg(_) | Value::Constant(_) => {
                let src = self.source(operand);
                self.copy(dst, src);
            }
        }
        true
    }

    /// The bytes at the start of the parameter area that are the launch's, and so not in the frame.
    pub(super) fn launch_param_bytes(&self) -> u32 {
        let last = self.function.params.last().filter(|_| self.function.is_kernel);
        last.map_or(0, |param| param.offset + param.size)
    }

    fn value(&self, operand: Operand) -> Value {
        match operand {
            Operand::Reg(reg) => Value::Reg(reg),
            Operand::Imm(bits) => Value::Constant(Constant::Bits(bits)),
            Operand::Special(register) => special(register),
            Operand::Symbol(symbol, offset) => self.address_of(symbol, offset),
        }
    }

    fn address_of(&self, symbol: Symbol, offset: i64) -> Value {
        let fixed = |base: u64| Value::Constant(Constant::Bits(base.wrapping_add_signed(offset)));
        let in_frame = |area, start: u64| {
            Value::Varying(Varying::Address(area, offset.wrapping_add(start as i64)))
        };
        match symbol {
            Symbol::Variable(index) => fixed(self.addresses[index as usize]),
            Symbol::Function(index) => fixed(address::of_function(index)),
            Symbol::Local(index) => in_frame(Area::Locals, self.local_starts[index as usize]),
            Symbol::Param(at) if at < self.launch_param_bytes() => {
                fixed(address::PARAMS + u64::from(at))
            }
            Symbol::Param(at) => in_frame(Area::Params, at.into()),
        }
    }
}

fn special(register: Special) -> Value {
    const ALL: u64 = u32::MAX as u64;
    let of_lane = |value| Value::Varying(Varying::OfLane(value));
    match register {
        Special::Tid(axis) => Value::Varying(Varying::ThreadIdx(axis)),
        Special::Ctaid(axis) => Value::Varying(Varying::BlockIdx(axis)),
        Special::WarpId => Value::Varying(Varying::Warp),
        Special::SmId => Value::Varying(Varying::Sm),
        Special::Clock => Value::Varying(Varying::Steps(ALL)),
        Special::Clock64 | Special::GlobalTimer => Value::Varying(Varying::Steps(u64::MAX)),
        Special::Ntid(axis) => Value::Constant(Constant::BlockDim(axis)),
        Special::Nctaid(axis) => Value::Constant(Constant::GridDim(axis)),
        Special::NWarpId => Value::Constant(Constant::WarpsPerSm),
        Special::NSmId => Value::Constant(Constant::Sms),
        Special::GridWorkspace { upper } => Value::Constant(Constant::GridWorkspace { upper }),
        Special::GridId => Value::Constant(Constant::LaunchNumber),
        Special::DynamicSmemSize => Value::Constant(Constant::DynamicShared),
        Special::TotalSmemSize => Value::Constant(Constant::TotalShared),
        Special::LaneId => of_lane(|lane| lane),
        Special::LanemaskEq => of_lane(|lane| 1 << lane),
        Special::LanemaskLt => of_lane(|lane| (1 << lane) - 1),
        Special::LanemaskLe => of_lane(|lane| (2 << lane) - 1),
        Special::LanemaskGe => of_lane(|lane| ALL << lane & ALL),
        Special::LanemaskGt => of_lane(|lane| ALL << (lane + 1) & ALL),
    }
}
