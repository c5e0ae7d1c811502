// These take the place of cuda_std's, which hand the user's text to printf as its format, capture
// no variables, and need `extern crate alloc`.

/// Prints from a kernel, as the standard library's `print!` does.
#[macro_export]
macro_rules! print {
    ($($argument:tt)*) => {
        $crate::io::print(::core::format_args!($($argument)*), "\0")
    };
}

/// Prints a line from a kernel, as the standard library's `println!` does.
#[macro_export]
macro_rules! println {
    () => {
        $crate::print!("\n")
    };
    ($($argument:tt)*) => {
        $crate::io::print(::core::format_args!($($argument)*), "\n\0")
    };
}

#[doc(hidden)]
#[inline]
pub fn print(message: core::fmt::Arguments<'_>, end: &str) {
    struct Text(alloc::string::String);

    impl core::fmt::Write for Text {
        fn write_str(&mut self, part: &str) -> core::fmt::Result {
            self.0.push_str(part);
            Ok(())
        }

        // No formatter calls this. The usual body would look like recursion to the driver, which
        // then gives a thread too little stack to format a float.
        fn write_fmt(&mut self, _: core::fmt::Arguments<'_>) -> core::fmt::Result {
            Err(core::fmt::Error)
        }
    }

    let mut text = Text(alloc::string::String::new());
    // What was written before a failure is still worth seeing.
    let _ = core::fmt::write(&mut text, message);
    text.0.push_str(end);
    let arguments = [text.0.as_ptr()];
    // SAFETY: the format takes one argument, and that is a string which ends in a zero.
    unsafe { vprintf("%s\0".as_ptr(), arguments.as_ptr().cast()) };
}
