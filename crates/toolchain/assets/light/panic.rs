//! The panic handler of a debug build, in place of cuda_std's. It formats the panic, and traps
//! where a debugger can read the text: a file, a line and a column on a line each, then the message.

#![no_std]
#![feature(core_intrinsics)]
#![allow(internal_features)]

use core::fmt::{self, Write};
use core::mem::MaybeUninit;

/// A longer message is cut short.
const MOST_BYTES: usize = 1024;

struct Text {
    bytes: [MaybeUninit<u8>; MOST_BYTES],
    len: usize,
}

impl Write for Text {
    fn write_str(&mut self, part: &str) -> fmt::Result {
        for byte in part.bytes() {
            self.bytes.get_mut(self.len).ok_or(fmt::Error)?.write(byte);
            self.len += 1;
        }
        Ok(())
    }
}

#[panic_handler]
fn speak(panic: &core::panic::PanicInfo) -> ! {
    let mut text = Text { bytes: [MaybeUninit::uninit(); MOST_BYTES], len: 0 };
    if let Some(at) = panic.location() {
        let _ = write!(text, "{}\n{}\n{}\n{}", at.file(), at.line(), at.column(), panic.message());
    }
    warplab_panicked(text.bytes.as_ptr().cast(), text.len)
}

#[inline(never)]
#[unsafe(no_mangle)]
#[unsafe(link_section = "warplab.visible")]
pub extern "C" fn warplab_panicked(text: *const u8, len: usize) -> ! {
    core::hint::black_box((text, len));
    core::intrinsics::abort()
}
