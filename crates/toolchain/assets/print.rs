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
    let text = alloc::fmt::format(message) + end;
    let arguments = [text.as_ptr()];
    // SAFETY: the format takes one argument, and that is a string which ends in a zero.
    unsafe { vprintf("%s\0".as_ptr(), arguments.as_ptr().cast()) };
}
