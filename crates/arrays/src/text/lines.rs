//! Lines of text, whatever their encoding and line ends.

use crate::error::Problem;
use std::io::BufRead;

pub struct Line {
    /// Counted from 1, as an editor counts.
    pub number: u64,
    pub text: String,
}

impl Line {
    pub fn problem(&self, cause: String) -> Problem {
        Problem::Line { line: self.number, cause }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    /// UTF-8, or failing that Latin-1: the digits are the same in both.
    Bytes,
    Utf16 {
        big_endian: bool,
    },
}

/// Yields the lines that are neither blank nor comments.
pub struct Lines<'a> {
    input: &'a mut dyn BufRead,
    encoding: Encoding,
    number: u64,
    after_return: bool,
    longest: u64,
}

impl<'a> Lines<'a> {
    /// A line of more than `longest` bytes is refused as too large to hold.
    pub fn new(input: &'a mut dyn BufRead, longest: u64) -> Result<Self, Problem> {
        let encoding = match input.fill_buf()? {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => {
                Encoding::Utf16 { big_endian: false }
            }
            [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => {
                Encoding::Utf16 { big_endian: true }
            }
            _ => Encoding::Bytes,
        };
        Ok(Self { input, encoding, number: 0, after_return: false, longest })
    }

    pub fn next(&mut self) -> Result<Option<Line>, Problem> {
        while let Some(mut text) = self.next_raw()? {
            self.number += 1;
            // A byte-order mark can start any line of files that were joined; 0x1a ends DOS files.
            text.retain(|c| c != '\u{feff}' && c != '\x1a');
            if !text.trim().is_empty() && !is_comment(&text) {
                return Ok(Some(Line { number: self.number, text }));
            }
        }
        Ok(None)
    }

    fn next_raw(&mut self) -> Result<Option<String>, Problem> {
        let mut bytes = Vec::new();
        loop {
            let end = match self.encoding {
                Encoding::Bytes => self.take_bytes(&mut bytes)?,
                Encoding::Utf16 { big_endian } => self.take_unit(&mut bytes, big_endian)?,
            };
            match end {
                Taken::Text if bytes.len() as u64 > self.longest => {
                    return Err(Problem::TooLarge {
                        needed: bytes.len() as u128,
                        available: self.longest,
                    });
                }
                Taken::Text => {}
                Taken::End if bytes.is_empty() => return Ok(None),
                Taken::Stop(0) => {
                    let cause = "it holds a NUL byte, so this is not text; give CSV or a .npy file";
                    return Err(Problem::Line { line: self.number + 1, cause: cause.into() });
                }
                Taken::Stop(b'\n') if self.after_return && bytes.is_empty() => {
                    self.after_return = false
                }
                Taken::Stop(_) | Taken::End => {
                    self.after_return = matches!(end, Taken::Stop(b'\r'));
                    let latin1 = |bytes: Vec<u8>| bytes.into_iter().map(char::from).collect();
                    return Ok(Some(
                        String::from_utf8(bytes).unwrap_or_else(|e| latin1(e.into_bytes())),
                    ));
                }
            }
        }
    }

    fn take_bytes(&mut self, line: &mut Vec<u8>) -> Result<Taken, Problem> {
        let buffer = self.input.fill_buf()?;
        let stop = buffer.iter().position(|&byte| is_stop(byte));
        let text = &buffer[..stop.unwrap_or(buffer.len())];
        line.extend_from_slice(text);
        let (taken, used) = match stop {
            Some(at) => (Taken::Stop(buffer[at]), at + 1),
            None if text.is_empty() => (Taken::End, 0),
            None => (Taken::Text, text.len()),
        };
        self.input.consume(used);
        Ok(taken)
    }

    fn take_unit(&mut self, line: &mut Vec<u8>, big_endian: bool) -> Result<Taken, Problem> {
        if self.input.fill_buf()?.is_empty() {
            return Ok(Taken::End);
        }
        let mut pair = [0; 2];
        self.input
            .read_exact(&mut pair)
            .map_err(|_| "it is truncated in the middle of a character")?;
        let unit = if big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) };
        if let Some(stop) = u8::try_from(unit).ok().filter(|&byte| is_stop(byte)) {
            return Ok(Taken::Stop(stop));
        }
        // No number needs a surrogate pair.
        let character = char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER);
        line.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        Ok(Taken::Text)
    }
}

#[derive(Clone, Copy)]
enum Taken {
    Text,
    Stop(u8),
    End,
}

fn is_stop(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | 0)
}

/// A spreadsheet's `#N/A` or `#DIV/0!` stands for a value, and must not vanish as a comment would.
fn is_comment(text: &str) -> bool {
    text.trim_start().starts_with('#') && !super::number::is_spreadsheet_error(text.trim_start())
}
