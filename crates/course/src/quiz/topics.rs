//! The topics as a menu lists them.

use super::Topic;

impl Topic {
    pub const ALL: &[Self] = &[
        Self::Index,
        Self::Grid,
        Self::Offset,
        Self::Volume,
        Self::GridStride,
        Self::Warps,
        Self::Occupancy,
        Self::Divergence,
        Self::Coalescing,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Index => "Global indices",
            Self::Grid => "Grid sizes",
            Self::Offset => "Row-major offsets",
            Self::Volume => "Volumes",
            Self::GridStride => "Grid-stride loops",
            Self::Warps => "Warps and lanes",
            Self::Occupancy => "Resident blocks",
            Self::Divergence => "Branches within a warp",
            Self::Coalescing => "Sectors of memory",
        }
    }
}

#[cfg(all(test, feature = "clap"))]
#[test]
fn every_topic_is_listed() {
    assert_eq!(Topic::ALL, <Topic as clap::ValueEnum>::value_variants());
}
