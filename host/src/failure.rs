//! Why a command stopped, and the word and the exit code that tell a script.

use warplab::ErrorKind;
use warplab_arrays::DataError;
use warplab_course::exercises;
use warplab_grid::{LaunchError, MappingError};

macro_rules! failures {
    ($($(#[$doc:meta])* $variant:ident = $code:literal, exit $exit:literal;)*) => {
        /// Each message names the cause and the fix.
        #[derive(Clone, Debug, thiserror::Error)]
        pub enum Failure {
            $($(#[$doc])* #[error("{0}")] $variant(String),)*
        }

        impl Failure {
            /// `error.code` in the JSON. Scripts depend on these words, so none may change.
            pub fn code(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $code,)*
                }
            }

            pub fn exit_code(&self) -> u8 {
                match self {
                    $(Self::$variant(_) => $exit,)*
                }
            }
        }

        #[cfg(test)]
        const CODES: &[(&str, u8)] = &[$(($code, $exit)),*];
    };
}

failures! {
    /// A kernel faulted on the GPU.
    Fault = "gpu-fault", exit 1;
    /// The command line does not parse, or its options do not go together.
    Usage = "usage", exit 2;
    /// A file, a name or a value that cannot be used, where no other kind fits.
    Input = "bad-input", exit 2;
    IllegalLaunch = "illegal-launch", exit 2;
    WrongArguments = "wrong-arguments", exit 2;
    NoSuchKernel = "no-such-kernel", exit 2;
    InvalidPtx = "invalid-ptx", exit 2;
    Unsupported = "unsupported", exit 2;
    Compile = "compile-error", exit 2;
    NoGpu = "no-gpu", exit 3;
    Driver = "driver", exit 3;
    NoCompiler = "no-compiler", exit 3;
    OutOfMemory = "out-of-memory", exit 3;
    /// The machine lacks something, where no other kind fits.
    Environment = "environment", exit 3;
}

impl Failure {
    /// Whether the request is at fault, and not the machine or a running kernel.
    pub fn is_refusal(&self) -> bool {
        self.exit_code() == 2
    }
}

impl From<warplab::Error> for Failure {
    fn from(error: warplab::Error) -> Self {
        let failure = match error.kind() {
            ErrorKind::GpuFault => Self::Fault,
            ErrorKind::IllegalLaunch => Self::IllegalLaunch,
            ErrorKind::WrongArguments => Self::WrongArguments,
            ErrorKind::NoSuchKernel => Self::NoSuchKernel,
            ErrorKind::InvalidPtx => Self::InvalidPtx,
            ErrorKind::Unsupported => Self::Unsupported,
            ErrorKind::NoGpu => Self::NoGpu,
            ErrorKind::Driver => Self::Driver,
            ErrorKind::OutOfMemory => Self::OutOfMemory,
            _ => Self::Input,
        };
        failure(error.to_string())
    }
}

impl From<LaunchError> for Failure {
    fn from(error: LaunchError) -> Self {
        Self::IllegalLaunch(error.to_string())
    }
}

impl From<MappingError> for Failure {
    fn from(error: MappingError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<DataError> for Failure {
    fn from(error: DataError) -> Self {
        let failure = if error.is_out_of_memory() { Self::OutOfMemory } else { Self::Input };
        failure(error.to_string())
    }
}

impl From<exercises::Error> for Failure {
    fn from(error: exercises::Error) -> Self {
        match error {
            exercises::Error::Input(message) => Self::Input(message),
            exercises::Error::Environment(message) => Self::Environment(message),
            exercises::Error::File(error) => error.into(),
            exercises::Error::Device(error) => error.into(),
            exercises::Error::Toolchain(error) => error.into(),
        }
    }
}

impl From<warplab_toolchain::Error> for Failure {
    fn from(error: warplab_toolchain::Error) -> Self {
        let failure = match error {
            warplab_toolchain::Error::Compile(_) => Self::Compile,
            warplab_toolchain::Error::NotInstalled => Self::NoCompiler,
            _ if error.is_environment() => Self::Environment,
            _ => Self::Input,
        };
        failure(error.to_string())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_lists_every_code_with_its_exit_code() {
        let manual = include_str!("../../docs/launching.md");
        for (code, exit) in super::CODES {
            assert!(manual.contains(&format!("| `{code}` | {exit} |")), "{code}");
        }
    }
}
