//! Decodes loads, stores, atomics and address conversions.

use super::Lowering;
use crate::code::{Action, Atomic, Constant, Extend, MemoryOp, Op, Window};
use crate::memory::address;
use crate::observe::Site;
use warplab_ptx::{self as ptx, Operand, Space, Symbol};

impl Lowering<'_> {
    pub(super) fn load(&mut self, access: &ptx::Access, dst: &[ptx::Reg], site: Site) {
        let size = access.ty.bytes();
        let dst: Vec<_> =
            dst.iter().map(|&reg| (reg.0, Extend::new(access.ty, self.type_of(reg)))).collect();
        let Some(start) = self.fixed_param_offset(access, dst.len()) else {
            return self.access(access, dst.len(), Action::Load(dst), site);
        };
        for (offset, (dst, extend)) in (start..).step_by(size as usize).zip(dst) {
            if offset < self.launch_param_bytes() {
                let src = self.constants.source(Constant::Param { offset, size, extend });
                self.copy(dst, src);
            } else {
                self.emit(Op::LoadParam { dst, offset, size, extend });
            }
        }
    }

    pub(super) fn store(&mut self, access: &ptx::Access, src: &[Operand], site: Site) {
        let size = access.ty.bytes();
        let src: Vec<_> = src.iter().map(|&operand| self.source(operand)).collect();
        let in_frame = self.fixed_param_offset(access, src.len());
        let Some(start) = in_frame.filter(|&start| start >= self.launch_param_bytes()) else {
            return self.access(access, src.len(), Action::Store(src), site);
        };
        for (offset, src) in (start..).step_by(size as usize).zip(src) {
            self.emit(Op::StoreParam { src, offset, size });
        }
    }

    pub(super) fn atomic(
        &mut self,
        op: ptx::AtomicOp,
        access: &ptx::Access,
        dst: Option<ptx::Reg>,
        operands: [Option<Operand>; 2],
        site: Site,
    ) {
        let [value, compare] =
            operands.map(|operand| self.source(operand.unwrap_or(Operand::Imm(0))));
        let atomic = Atomic { op, ty: access.ty, dst: dst.map(|reg| reg.0), value, compare };
        self.access(access, 1, Action::Atomic(atomic), site);
    }

    pub(super) fn convert_address(
        &mut self,
        space: Space,
        to_generic: bool,
        dst: ptx::Reg,
        src: Operand,
    ) {
        let start = match self.window(space, src) {
            Window::Shared => address::SHARED_WINDOW,
            Window::Local => address::LOCAL_WINDOW,
            Window::Generic | Window::Global => {
                return self.alu(ptx::AluOp::Mov(self.type_of(dst)), &[dst], &[src]);
            }
        };
        let change = Operand::Imm(if to_generic { start } else { start.wrapping_neg() });
        let ty = if self.type_of(dst).bits() == 64 { ptx::Type::U64 } else { ptx::Type::U32 };
        self.alu(ptx::AluOp::Int(ptx::IntOp::Add, ty), &[dst], &[src, change]);
    }

    /// Where a `.param` access is in the parameter area, if that is known and sound already.
    fn fixed_param_offset(&self, access: &ptx::Access, elements: usize) -> Option<u32> {
        let (Space::Param, Operand::Symbol(Symbol::Param(at), 0)) =
            (access.space, access.address.base)
        else {
            return None;
        };
        let start = u32::try_from(access.address.offset.checked_add(at.into())?).ok()?;
        let end = start.checked_add(access.ty.bytes() * elements as u32)?;
        let launch = self.launch_param_bytes();
        let limit = if start < launch { launch } else { self.body.param_bytes };
        (start % access.ty.bytes() == 0 && end <= limit).then_some(start)
    }

    pub(super) fn access(
        &mut self,
        access: &ptx::Access,
        elements: usize,
        action: Action,
        site: Site,
    ) {
        let op = self.memory_op(access, elements, action, site);
        self.emit(Op::Memory(Box::new(op)));
    }

    pub(super) fn memory_op(
        &mut self,
        access: &ptx::Access,
        elements: usize,
        action: Action,
        site: Site,
    ) -> MemoryOp {
        let ptx::Address { base, offset } = access.address;
        let address_mask = match base {
            Operand::Reg(reg) => self.type_of(reg).mask(),
            _ => u64::MAX,
        };
        MemoryOp {
            site,
            window: self.window(access.space, base),
            base: self.source(base),
            offset: offset as u64,
            address_mask,
            size: access.ty.bytes(),
            width: access.ty.bytes() * elements as u32,
            ordering: access.order,
            scope: access.scope,
            action,
            deferrable: false,
        }
    }

    /// The window that an address is in. A symbol knows its own, whatever the instruction says.
    fn window(&self, space: Space, base: Operand) -> Window {
        let space = match base {
            Operand::Symbol(Symbol::Variable(index), _) => {
                self.module.variables[index as usize].space
            }
            Operand::Symbol(Symbol::Param(at), _) if at < self.launch_param_bytes() => {
                Space::Global
            }
            Operand::Symbol(Symbol::Local(_) | Symbol::Param(_), _) => Space::Local,
            _ => space,
        };
        match space {
            Space::Generic => Window::Generic,
            Space::Global | Space::Const => Window::Global,
            Space::Shared => Window::Shared,
            Space::Param if self.function.is_kernel => Window::Global,
            Space::Local | Space::Param => Window::Local,
        }
    }
}
