//! What can be wrong with a launch.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaunchFault {
    Illegal,
    Missing,
    Needless,
    TooFewThreads,
    PartialWarp,
    BlockSize,
    TooLittleShared,
    SpareBlocks,
    IdleSms,
    SecondWave,
    TooMuchShared,
    LowOccupancy,
}

impl LaunchFault {
    pub const ALL: [Self; 12] = [
        Self::Illegal,
        Self::Missing,
        Self::Needless,
        Self::TooFewThreads,
        Self::PartialWarp,
        Self::BlockSize,
        Self::TooLittleShared,
        Self::SpareBlocks,
        Self::IdleSms,
        Self::SecondWave,
        Self::TooMuchShared,
        Self::LowOccupancy,
    ];

    /// As a verdict.
    pub fn name(self) -> &'static str {
        match self {
            Self::Illegal => "illegal-launch",
            Self::Missing => "no-launch",
            Self::Needless => "needless-launch",
            Self::TooFewThreads => "too-few-threads",
            Self::PartialWarp => "partial-warp",
            Self::BlockSize => "wrong-block-size",
            Self::TooLittleShared => "too-little-shared",
            Self::SpareBlocks => "spare-blocks",
            Self::IdleSms => "idle-sms",
            Self::SecondWave => "second-wave",
            Self::TooMuchShared => "too-much-shared",
            Self::LowOccupancy => "low-occupancy",
        }
    }

    /// Whether it only wastes the GPU, and so explains no wrong result.
    pub fn is_waste(self) -> bool {
        use LaunchFault::*;
        matches!(self, SpareBlocks | IdleSms | SecondWave | TooMuchShared | LowOccupancy)
    }

    pub(super) fn because(self, why: String) -> Flaw {
        Flaw { fault: self, why }
    }
}

/// A fault of one launch, in the learner's terms.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Flaw {
    #[serde(skip)]
    pub fault: LaunchFault,
    pub why: String,
}
