//! Why a request was turned down.

use std::fmt;
use warplab_grid::{LaunchError, counted};

/// A result whose error is Warplab's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A request that could not be carried out. Its message names the cause and the fix.
///
/// ```
/// use warplab::{Device, ErrorKind};
///
/// let error = Device::simulator().load("not PTX").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::InvalidPtx);
/// ```
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kinds of [`Error`]. Match on these, since the messages may be reworded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or a setting cannot be used.
    BadInput,
    /// The text is not PTX, or the driver cannot compile it.
    InvalidPtx,
    /// The kernel uses something that the simulator does not implement.
    Unsupported,
    /// The module has no kernel of that name.
    NoSuchKernel,
    /// The arguments do not fit the kernel's parameters, or a buffer is another device's.
    WrongArguments,
    /// The grid, the block or the shared memory passes a limit of the device or the kernel.
    IllegalLaunch,
    /// A buffer does not fit.
    OutOfMemory,
    /// There is no NVIDIA driver, or no GPU that can be used.
    NoGpu,
    /// The kernel faulted on a GPU, which is then lost to the whole process.
    GpuFault,
    /// The NVIDIA driver failed in some other way.
    Driver,
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl ErrorKind {
    pub(crate) fn because(self, message: impl Into<String>) -> Error {
        Error { kind: self, message: message.into() }
    }
}

// These are not `From`, which would make the inner crates' errors part of the promise.
impl Error {
    pub(crate) fn of_launch(error: LaunchError) -> Self {
        ErrorKind::IllegalLaunch.because(error.to_string())
    }

    pub(crate) fn of_simulator(error: warplab_sim::Error) -> Self {
        use warplab_sim::Error::*;
        let kind = match &error {
            OutOfMemory { name, bytes, available } if bytes <= available => {
                return Self::host_refused(name, *bytes);
            }
            OutOfMemory { .. } => ErrorKind::OutOfMemory,
            Parse(_) | Target { .. } => ErrorKind::InvalidPtx,
            Unsupported(_) | TooLarge { .. } => ErrorKind::Unsupported,
            Launch(_) | NotResident(_) | RequiredBlock { .. } => ErrorKind::IllegalLaunch,
            NoSuchKernel(_) => ErrorKind::NoSuchKernel,
            Params { .. } => ErrorKind::WrongArguments,
            _ => ErrorKind::BadInput,
        };
        kind.because(error.to_string())
    }

    pub(crate) fn host_refused(buffer: &str, bytes: u64) -> Self {
        ErrorKind::OutOfMemory.because(format!(
            "the system refused {} of host memory for `{buffer}`. Choose a smaller size, or raise this process's limit",
            counted(bytes, "byte")
        ))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// `unwrap`, and a test that returns an error, show this form, so it keeps the message readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind, warplab_grid::plain(&self.message))
    }
}

impl std::error::Error for Error {}
