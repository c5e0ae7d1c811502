//! Asynchronous copies to shared memory, and the barriers in shared memory that can wait for them.

use super::memory::space;
use super::modifiers::{Modifiers, UNKNOWN_FORM, require};
use crate::Type::{B32, B64, Pred, U32};
use crate::read::body::{BodyReader, Decoded};
use crate::read::operands::Fit;
use crate::{Access, Async, CopyGroup, CopyLength, Op, Operand, Order, Space};

impl BodyReader<'_, '_> {
    pub(super) fn asynchronous(&mut self, name: &str, m: &mut Modifiers) -> Decoded<Op> {
        if name == "mbarrier" {
            return self.mbarrier(m);
        }
        m.need("async")?;
        let op = if m.has("mbarrier") {
            let arrives = m.has("noinc");
            m.need("arrive")?;
            Async::Track { barrier: self.barrier_at(Order::Release, m)?, arrives }
        } else if m.has("commit_group") {
            Async::Group(CopyGroup::Commit)
        } else if m.has("wait_all") {
            Async::Group(CopyGroup::WaitAll)
        } else if m.has("wait_group") {
            Async::Group(CopyGroup::Wait { newest_left: self.reader.cursor.count32()? })
        } else {
            self.copy(m)?
        };
        m.done().map(|()| Op::Async(op))
    }

    fn copy(&mut self, m: &mut Modifiers) -> Decoded<Async> {
        let sizes: &[u32] = m.choose(&[("ca", &[4, 8, 16][..]), ("cg", &[16])])?;
        require(space(m) == Space::Shared && space(m) == Space::Global)?;
        m.any(&["L2::64B", "L2::128B", "L2::256B"]);
        m.done()?;
        let to = self.place(Space::Shared, B32, Order::Weak)?;
        self.comma()?;
        let from = self.place(Space::Global, B32, Order::Weak)?;
        self.comma()?;
        let token = self.reader.cursor.token;
        let bytes = self.reader.cursor.count32()?;
        if !sizes.contains(&bytes) {
            let complaint = "is not the size of a copy: 4, 8 or 16 with `.ca`, and 16 with `.cg`";
            return Err(self.reader.cursor.fault(token, complaint).into());
        }
        Ok(Async::Copy { to, from, bytes, length: self.copy_length(bytes)? })
    }

    fn copy_length(&mut self, bytes: u32) -> Decoded<CopyLength> {
        let cursor = &mut self.reader.cursor;
        let Some(next) = cursor.ahead().nth(1).filter(|_| cursor.at(",")) else {
            return Ok(CopyLength::Bytes(Operand::Imm(bytes.into())));
        };
        if next.text == "!" || self.is_predicate(next.text) {
            return Ok(CopyLength::NoneIf(self.next_condition()?));
        }
        self.comma()?;
        Ok(CopyLength::Bytes(match self.reader.cursor.at_constant() {
            true => Operand::Imm(self.reader.cursor.count(bytes.into())?),
            false => self.source(U32, Fit::Exact)?,
        }))
    }

    fn mbarrier(&mut self, m: &mut Modifiers) -> Decoded<Op> {
        let op = if m.has("init") {
            let barrier = self.barrier_at(Order::Weak, m)?;
            Async::Init { barrier, count: self.next_source(U32)? }
        } else if m.has("inval") {
            return self.barrier_at(Order::Weak, m).map(|_| Op::Nop);
        } else if m.has("pending_count") {
            m.need("b64")?;
            m.done()?;
            Async::PendingCount { dst: self.register(U32)?, state: self.next_source(B64)? }
        } else if let Some(drop) = m.pick(&[("arrive", false), ("arrive_drop", true)]) {
            self.arrival(drop, m)?
        } else {
            self.phase_test(m)?
        };
        Ok(Op::Async(op))
    }

    fn arrival(&mut self, drop: bool, m: &mut Modifiers) -> Decoded<Async> {
        let (order, no_complete) = (ordering(m, "release", Order::Release)?, m.has("noComplete"));
        let dst = self.register(B64)?;
        self.comma()?;
        let barrier = self.barrier_at(order, m)?;
        let cursor = &self.reader.cursor;
        if cursor.at(",") && !no_complete && self.reader.module.target.sm < 90 {
            let message = "an arrival with a count needs `.noComplete`, or sm_90 or newer";
            return Err(cursor.error(cursor.token, message).into());
        }
        let count =
            if no_complete || cursor.at(",") { self.next_source(U32)? } else { Operand::Imm(1) };
        Ok(Async::Arrive { barrier, dst, count, drop })
    }

    fn phase_test(&mut self, m: &mut Modifiers) -> Decoded<Async> {
        let may_sleep = m.choose(&[("test_wait", false), ("try_wait", true)])?;
        let (order, by_parity) = (ordering(m, "acquire", Order::Acquire)?, m.has("parity"));
        let dst = self.register(Pred)?;
        self.comma()?;
        let barrier = self.barrier_at(order, m)?;
        let phase = self.next_source(if by_parity { U32 } else { B64 })?;
        if may_sleep && self.reader.cursor.at(",") {
            // How long to sleep, which changes no result.
            self.next_source(U32)?;
        }
        Ok(Async::Test { barrier, dst, phase, by_parity })
    }

    /// Claims the last modifiers, and reads the barrier's address.
    fn barrier_at(&mut self, order: Order, m: &mut Modifiers) -> Decoded<Access> {
        let space = space(m);
        require(matches!(space, Space::Generic | Space::Shared) && m.has("b64"))?;
        m.done()?;
        self.place(space, B64, order)
    }
}

/// An ordering is spelt with its scope or not at all.
fn ordering(m: &mut Modifiers, name: &str, default: Order) -> Decoded<Order> {
    match (m.pick(&[(name, default), ("relaxed", Order::Relaxed)]), m.has("cta")) {
        (Some(order), true) => Ok(order),
        (None, false) => Ok(default),
        _ => Err(UNKNOWN_FORM),
    }
}
