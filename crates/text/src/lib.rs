//! The one place where a user's bytes become text: data files, PTX, kernel sources and exercises.
//!
//! UTF-8 and UTF-16, with or without a byte-order mark, and legacy encodings such as Latin-1 are
//! read. disarm names the encoding and `encoding_rs_io` decodes it. Add no guesswork around them.
#![forbid(unsafe_code)]

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Cursor, Read};
use std::path::Path;

/// How much of a file decides its encoding.
const SAMPLE_BYTES: u64 = 1 << 16;

/// `input` as UTF-8 with no byte-order mark, for text that may be too large to hold.
pub fn reader(mut input: impl Read) -> io::Result<impl Read> {
    let mut sample = Vec::new();
    input.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample)?;
    // A sample of a longer file must not end inside a character, of UTF-8 or of UTF-16.
    let last =
        sample.iter().rposition(u8::is_ascii).filter(|_| sample.len() as u64 == SAMPLE_BYTES);
    let detected =
        disarm::api::detect_encoding(&sample[..last.map_or(sample.len(), |at| (at + 1) & !1)]);
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(Encoding::for_label(detected.label.as_bytes()))
        .bom_override(true)
        .build(Cursor::new(sample).chain(input)))
}

/// `bytes` as text with no byte-order mark, and LF for each CRLF.
pub fn decode(bytes: &[u8]) -> String {
    let text = reader(bytes).and_then(io::read_to_string);
    text.expect("reading a slice cannot fail, and bad bytes are replaced").replace("\r\n", "\n")
}

/// A whole file, as [`decode`] gives it.
pub fn read(path: impl AsRef<Path>) -> io::Result<String> {
    std::fs::read(path).map(|bytes| decode(&bytes))
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn one_text_as_editors_save_it() {
        for text in ["// Zoë's café\nlet µ = 1;\n", "1\u{a0}234,5;2\n", "°C\n1\n", "plain\n", "\n"]
        {
            let windows = text.replace('\n', "\r\n");
            let marked = format!("\u{feff}{windows}");
            for bytes in [
                text.into(),
                marked.clone().into_bytes(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                windows.chars().map(|latin1| latin1 as u8).collect::<Vec<u8>>(),
            ] {
                assert_eq!(decode(&bytes), text, "{bytes:x?}");
            }
        }
    }

    #[test]
    fn a_character_may_straddle_the_sample() {
        let text = format!("x{}", "é".repeat(40_000));
        assert!(decode(text.as_bytes()) == text);
    }
}
