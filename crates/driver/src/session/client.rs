//! The library at the other end, and through it the program's memory.

use crate::protocol::{Answer, Bytes, Call, Message, Refusal, code, receive, send};
use std::io::{self, BufReader, BufWriter, Read, Write};

/// The most bytes that one message should hold.
pub const CHUNK: u64 = 4 << 20;

pub struct Client {
    input: BufReader<Box<dyn Read>>,
    output: BufWriter<Box<dyn Write>>,
}

impl Client {
    pub fn new(input: impl Read + 'static, output: impl Write + 'static) -> Self {
        Self { input: BufReader::new(Box::new(input)), output: BufWriter::new(Box::new(output)) }
    }

    pub(super) fn next_call(&mut self) -> io::Result<Call> {
        receive(&mut self.input)
    }

    /// Sends a message for which the library is to act now.
    pub(super) fn finish(&mut self, message: &Message) -> io::Result<()> {
        send(message, &mut self.output).and_then(|()| self.output.flush())
    }

    pub(super) fn tell(&mut self, message: &Message) -> Answer<()> {
        send(message, &mut self.output).map_err(gone)
    }

    pub(super) fn load(&mut self, address: u64, bytes: u64) -> Answer<Vec<u8>> {
        self.finish(&Message::Load { address, bytes }).map_err(gone)?;
        Ok(receive::<Bytes>(&mut self.input).map_err(gone)?.0)
    }

    pub(super) fn store(&mut self, address: u64, bytes: Vec<u8>) -> Answer<()> {
        self.tell(&Message::Store { address, bytes: Bytes(bytes) })
    }

    pub(super) fn print(&mut self, text: &str) -> Answer<()> {
        if text.is_empty() {
            Ok(())
        } else {
            self.tell(&Message::Print { text: Bytes(text.into()) })
        }
    }
}

/// The offset and the length of each piece of a long transfer.
pub fn chunks(bytes: u64) -> impl Iterator<Item = (u64, u64)> {
    (0..bytes).step_by(CHUNK as usize).map(move |at| (at, CHUNK.min(bytes - at)))
}

fn gone(_: io::Error) -> Refusal {
    Refusal::new(
        code::DEINITIALIZED,
        "the program ended during the call, as after a bad host pointer",
    )
}
