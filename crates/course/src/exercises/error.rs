//! Why the course could not go on. A fault in a learner's answer is a verdict instead.

use warplab::ErrorKind;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An exercise, a folder or a name that cannot be used.
    #[error("{0}")]
    Input(String),
    /// The machine lacks something.
    #[error("{0}")]
    Environment(String),
    #[error(transparent)]
    File(#[from] warplab_arrays::DataError),
    #[error(transparent)]
    Device(#[from] warplab::Error),
    #[error(transparent)]
    Toolchain(#[from] warplab_toolchain::Error),
}

impl Error {
    /// Whether the simulator turned a kernel down, as it would on any machine.
    pub(super) fn is_refusal(&self) -> bool {
        matches!(self, Self::Device(error) if error.kind() != ErrorKind::OutOfMemory)
    }
}
