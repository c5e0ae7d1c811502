//! Why a command stopped, and the exit code that tells a script.

use warplab_arrays::DataError;
use warplab_grid::LaunchError;

/// Each message names the cause and the fix.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    /// A kernel faulted on the GPU.
    #[error("{0}")]
    Fault(String),
    /// Bad usage, bad input, an illegal launch or unsupported PTX.
    #[error("{0}")]
    Input(String),
    /// The machine lacks something: a GPU, the compiler, memory.
    #[error("{0}")]
    Environment(String),
}

impl Failure {
    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Fault(_) => 1,
            Self::Input(_) => 2,
            Self::Environment(_) => 3,
        }
    }
}

impl From<LaunchError> for Failure {
    fn from(error: LaunchError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<DataError> for Failure {
    fn from(error: DataError) -> Self {
        if error.is_out_of_memory() {
            Self::Environment(error.to_string())
        } else {
            Self::Input(error.to_string())
        }
    }
}

impl From<warplab_toolchain::Error> for Failure {
    fn from(error: warplab_toolchain::Error) -> Self {
        if error.is_environment() {
            Self::Environment(error.to_string())
        } else {
            Self::Input(error.to_string())
        }
    }
}
