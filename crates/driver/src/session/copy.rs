//! Copies and fills, between any kinds of memory.

use super::Session;
use super::client::chunks;
use super::footprint::Footprint;
use super::memory::nowhere;
use super::work::Issued;
use crate::Action;
use crate::protocol::{Address, Answer, HostKind, Refusal, Side, code};
use std::sync::Arc;
use warplab_grid::{counted, grouped};

/// No address of the host's is this high, so one that is must be a stale one of the device's.
const HOST_LIMIT: u64 = 1 << 56;

#[derive(Clone, Copy, PartialEq)]
enum Memory {
    Device,
    Managed,
    Locked,
    Pageable,
}

/// One end of a copy, known to lie within its buffer.
#[derive(Clone, Copy)]
struct End {
    side: Side,
    /// In bytes, rows and layers.
    size: [u64; 3],
    memory: Memory,
    /// Where its buffer starts.
    buffer: Address,
}

#[derive(Clone)]
pub struct Copy {
    to: End,
    from: End,
    /// Pageable memory is the program's again once the call returns, so a copy that must wait keeps
    /// its pieces here.
    staged: Option<Arc<[Vec<u8>]>>,
}

#[derive(Clone)]
pub struct Fill {
    to: End,
    pattern: Vec<u8>,
}

impl Copy {
    /// Whatever its stream, a GPU does such a copy before the call returns.
    pub fn is_synchronous(&self) -> bool {
        let on_host = |end: End| matches!(end.memory, Memory::Locked | Memory::Pageable);
        let is_empty = self.to.size[0] == 0;
        !is_empty && on_host(self.to) && (self.to.memory == Memory::Pageable || on_host(self.from))
    }

    pub fn stays_on_device(&self) -> bool {
        [self.to.memory, self.from.memory] == [Memory::Device; 2]
    }
}

impl Fill {
    pub fn stays_on_device(&self) -> bool {
        self.to.memory == Memory::Device
    }
}

impl End {
    fn rows(self) -> impl Iterator<Item = u64> {
        let (Side { address, row_pitch, layer_pitch, .. }, [_, rows, layers]) =
            (self.side, self.size);
        (0..layers)
            .flat_map(move |z| (0..rows).map(move |y| address + z * layer_pitch + y * row_pitch))
    }

    /// The address and the length of each message's worth.
    fn pieces(self) -> impl Iterator<Item = (u64, u64)> {
        self.rows()
            .flat_map(move |row| chunks(self.size[0]).map(move |(at, bytes)| (row + at, bytes)))
    }

    fn mark(self, footprint: &mut Footprint, action: Action) {
        if self.memory != Memory::Pageable {
            let offsets = self.rows().map(|row| row - self.buffer);
            footprint.add(self.buffer, action, offsets.map(|start| start..start + self.size[0]));
        }
    }
}

impl Session {
    pub(super) fn prepare_copy(&self, to: Side, from: Side, size: [u64; 3]) -> Answer<Copy> {
        Ok(Copy { from: self.end(from, size)?, to: self.end(to, size)?, staged: None })
    }

    pub(super) fn prepare_fill(
        &self,
        to: Side,
        pattern: Vec<u8>,
        count: u64,
        rows: u64,
    ) -> Answer<Fill> {
        let width = pattern.len() as u64;
        let end = self.end(to, [count.saturating_mul(width), rows, 1])?;
        if !to.address.is_multiple_of(width) || rows > 1 && !to.row_pitch.is_multiple_of(width) {
            return Err(Refusal::invalid(format!("the address is not a multiple of {width}")));
        }
        Ok(Fill { to: end, pattern })
    }

    pub(super) fn stage(&mut self, copy: &mut Copy) -> Answer<()> {
        if copy.from.memory == Memory::Pageable {
            let pieces =
                copy.from.pieces().map(|(address, bytes)| self.client.load(address, bytes));
            copy.staged = Some(pieces.collect::<Answer<_>>()?);
        }
        Ok(())
    }

    pub(super) fn run_copy(&mut self, copy: &Copy, issued: &Issued) -> Answer<Footprint> {
        let Copy { to, from, ref staged } = *copy;
        self.check_alive(to).and(self.check_alive(from))?;
        if to.memory == Memory::Device && from.memory == Memory::Device {
            for (target, source) in to.rows().zip(from.rows()) {
                self.simulator.copy(target, source, to.size[0])?;
            }
        } else {
            for (index, ((target, _), (source, count))) in
                to.pieces().zip(from.pieces()).enumerate()
            {
                let bytes = match staged {
                    Some(pieces) => pieces[index].clone(),
                    None => self.read(from.memory, source, count)?,
                };
                self.write(to.memory, target, bytes, issued)?;
            }
        }
        let mut footprint = Footprint::default();
        to.mark(&mut footprint, Action::Write);
        from.mark(&mut footprint, Action::Read);
        Ok(footprint)
    }

    pub(super) fn run_fill(&mut self, fill: &Fill, issued: &Issued) -> Answer<Footprint> {
        let Fill { to, ref pattern } = *fill;
        self.check_alive(to)?;
        for (address, bytes) in to.pieces() {
            let count = bytes / pattern.len() as u64;
            match to.memory {
                Memory::Device => self.simulator.fill(address, pattern, count)?,
                _ => self.write_host(address, pattern.repeat(count as usize), issued)?,
            }
        }
        let mut footprint = Footprint::default();
        to.mark(&mut footprint, Action::Write);
        Ok(footprint)
    }

    fn read(&mut self, memory: Memory, from: u64, count: u64) -> Answer<Vec<u8>> {
        if memory != Memory::Device {
            return self.read_host(from, count);
        }
        let mut bytes = vec![0; count as usize];
        self.simulator.read(from, &mut bytes)?;
        if let Some(unwritten) = self.simulator.unwritten(from, count) {
            self.shared.ledger().downloaded(unwritten, &self.buffer_name(from));
        }
        Ok(bytes)
    }

    fn write(&mut self, memory: Memory, to: u64, bytes: Vec<u8>, issued: &Issued) -> Answer<()> {
        match memory {
            Memory::Pageable => self.client.store(to, bytes),
            Memory::Locked | Memory::Managed => self.write_host(to, bytes, issued),
            Memory::Device => {
                self.host_memory.note_pointers(to, &bytes);
                Ok(self.simulator.write(to, &bytes)?)
            }
        }
    }

    /// A graph, or work that was held up, can outlive its memory.
    fn check_alive(&self, end: End) -> Answer<()> {
        match end.memory == Memory::Pageable || self.end(end.side, end.size)?.memory == end.memory {
            true => Ok(()),
            false => Err(Refusal::invalid("its memory has been freed")),
        }
    }

    fn end(&self, side: Side, size: [u64; 3]) -> Answer<End> {
        let ([width, rows, layers], Side { address, row_pitch, layer_pitch, .. }) = (size, side);
        let pageable = End { side, size, memory: Memory::Pageable, buffer: 0 };
        if size.contains(&0) {
            return Ok(End { size: [0; 3], ..pageable });
        }
        if (rows > 1 || layers > 1) && row_pitch < width {
            return Err(Refusal::invalid(format!(
                "a row of {width} bytes is wider than its pitch of {row_pitch}"
            )));
        }
        let gaps = [(rows - 1).saturating_mul(row_pitch), (layers - 1).saturating_mul(layer_pitch)];
        let extent = gaps.into_iter().fold(width, u64::saturating_add);
        let Some((buffer, bytes)) = self.buffer_at(address) else {
            return match address {
                _ if side.on_device || address.saturating_add(extent) > HOST_LIMIT => {
                    Err(nowhere(code::INVALID_VALUE))
                }
                0 => Err(Refusal::invalid("a pointer is null")),
                _ => Ok(pageable),
            };
        };
        let kind = self.host_memory.at(address).map(|(_, region)| region.kind);
        match kind {
            _ if extent <= buffer + bytes - address => {}
            // The program's own memory may go on past the part that it registered.
            Some(HostKind::Registered {}) if !side.on_device => return Ok(pageable),
            _ => {
                return Err(Refusal::invalid(format!(
                    "{} from offset {} pass the end of an allocation of {}",
                    counted(extent, "byte"),
                    grouped(address - buffer),
                    counted(bytes, "byte"),
                )));
            }
        }
        let memory = match kind {
            None => Memory::Device,
            Some(HostKind::Managed {}) => Memory::Managed,
            Some(_) => Memory::Locked,
        };
        Ok(End { side, size, memory, buffer })
    }
}
