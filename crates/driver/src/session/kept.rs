//! What work has written to the host's memory, kept back until the host waits for that work.
//!
//! So a host that reads too early sees the old bytes, every time. Later work reads through what is kept.

use super::client::Client;
use super::order::{Clock, Stamp};
use crate::protocol::Answer;
use rangemap::RangeMap;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

/// Past either of these, the oldest results arrive unasked, as they would on a GPU.
const MOST_DELIVERIES: usize = 1024;
const MOST_BYTES: u64 = 1 << 30;

#[derive(Clone)]
struct Write {
    /// Counts the writes, in the order in which they ran.
    turn: u64,
    address: u64,
    bytes: Arc<Vec<u8>>,
}

/// The writes of one piece of work.
struct Delivery {
    stamp: Stamp,
    writes: Vec<Write>,
    bytes: u64,
}

#[derive(Default)]
pub struct Kept {
    turns: u64,
    deliveries: VecDeque<Delivery>,
    /// Where the device sees other bytes than the host.
    latest: RangeMap<u64, Write>,
    /// The turn that the host has been shown. It may wait for two streams in either order, and the
    /// earlier write must not then replace the later.
    shown: RangeMap<u64, u64>,
}

impl Write {
    fn range(&self) -> Range<u64> {
        self.address..self.address + self.bytes.len() as u64
    }

    fn part(&self, range: &Range<u64>) -> &[u8] {
        &self.bytes[(range.start - self.address) as usize..(range.end - self.address) as usize]
    }
}

impl PartialEq for Write {
    fn eq(&self, other: &Self) -> bool {
        self.turn == other.turn
    }
}

impl Eq for Write {}

impl Kept {
    pub fn is_empty(&self) -> bool {
        self.deliveries.is_empty()
    }

    /// Turns the host's bytes at `address` into the device's.
    pub fn overlay(&self, address: u64, bytes: &mut [u8]) {
        let wanted = address..address + bytes.len() as u64;
        for (range, write) in self.latest.overlapping(&wanted) {
            let both = common(range, &wanted);
            bytes[(both.start - address) as usize..(both.end - address) as usize]
                .copy_from_slice(write.part(&both));
        }
    }

    /// A write that the host sees at once.
    pub fn store(&mut self, address: u64, bytes: Vec<u8>, client: &mut Client) -> Answer<()> {
        self.supersede(address..address + bytes.len() as u64);
        client.store(address, bytes)
    }

    /// No write so far is to reach these addresses.
    pub fn supersede(&mut self, range: Range<u64>) {
        if !self.is_empty() && !range.is_empty() {
            self.latest.remove(range.clone());
            self.shown.insert(range, self.turns);
        }
    }

    pub fn keep(
        &mut self,
        stamp: Stamp,
        address: u64,
        bytes: Vec<u8>,
        client: &mut Client,
    ) -> Answer<()> {
        if self.deliveries.back().is_none_or(|last| last.stamp.number != stamp.number) {
            while self.deliveries.len() >= MOST_DELIVERIES
                || self.deliveries.iter().map(|kept| kept.bytes).sum::<u64>() > MOST_BYTES
            {
                let oldest = self.deliveries.pop_front().expect("there are too many");
                self.send(oldest, client)?;
            }
            self.deliveries.push_back(Delivery { stamp, writes: Vec::new(), bytes: 0 });
        }
        self.turns += 1;
        let write = Write { turn: self.turns, address, bytes: bytes.into() };
        self.latest.insert(write.range(), write.clone());
        let delivery = self.deliveries.back_mut().expect("it is there now");
        delivery.bytes += write.bytes.len() as u64;
        delivery.writes.push(write);
        Ok(())
    }

    /// Lets the host see what the work of `clock` wrote.
    pub fn deliver(&mut self, clock: &Clock, client: &mut Client) -> Answer<()> {
        let all = std::mem::take(&mut self.deliveries).into_iter();
        let (due, kept): (VecDeque<_>, _) = all.partition(|delivery| clock.covers(delivery.stamp));
        self.deliveries = kept;
        due.into_iter().try_for_each(|delivery| self.send(delivery, client))?;
        if self.is_empty() {
            self.shown.clear();
        }
        Ok(())
    }

    fn send(&mut self, delivery: Delivery, client: &mut Client) -> Answer<()> {
        for write in delivery.writes {
            let range = write.range();
            let older = self.shown.overlapping(&range).filter(|shown| *shown.1 < write.turn);
            let parts = older.map(|shown| common(shown.0, &range)).chain(self.shown.gaps(&range));
            for part in parts.collect::<Vec<_>>() {
                client.store(part.start, write.part(&part).into())?;
                self.shown.insert(part, write.turn);
            }
            let own = self.latest.overlapping(&range).filter(|latest| *latest.1 == write);
            for part in own.map(|latest| latest.0.clone()).collect::<Vec<_>>() {
                self.latest.remove(part);
            }
        }
        Ok(())
    }
}

fn common(a: &Range<u64>, b: &Range<u64>) -> Range<u64> {
    a.start.max(b.start)..a.end.min(b.end)
}
