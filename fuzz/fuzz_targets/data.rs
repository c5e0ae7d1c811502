//! Any file gives a printable error, or as many elements as its shape says, within the size limit.
#![no_main]

use std::sync::LazyLock;

use tempfile::NamedTempFile;
use warplab_arrays::ElementType;

const MAX_BYTES: u64 = 1 << 20;

static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::fs::write(FILE.path(), bytes).unwrap();
    for element in [None, Some(ElementType::F32), Some(ElementType::I32), Some(ElementType::U64)] {
        let messages = match warplab_arrays::read_buffer(FILE.path(), element, MAX_BYTES) {
            Ok((buffer, notices)) => {
                let size = buffer
                    .shape
                    .iter()
                    .fold(buffer.element.size() as u64, |size, &n| size.saturating_mul(n));
                assert!(size == buffer.bytes.len() as u64 && size <= MAX_BYTES);
                notices
            }
            Err(error) => vec![error.to_string()],
        };
        assert!(messages.iter().all(|message| !message.contains(char::is_control)), "{messages:?}");
    }
});
