//! Whether a GPU holds a whole grid at once, as a cooperative launch needs.

use crate::{Launch, counted, grouped};

/// A cooperative launch of more blocks than the GPU holds at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a cooperative launch needs all its {} resident at once, but the device holds {}: {} on each \
     of {}. Launch no more than that, and let each block loop over the rest of the work",
    counted(*.blocks, "block"),
    grouped(u64::from(*.blocks_per_sm) * u64::from(*.sms)),
    .blocks_per_sm,
    counted(*.sms, "SM")
)]
pub struct NotResident {
    blocks: u64,
    blocks_per_sm: u32,
    sms: u32,
}

impl Launch {
    pub fn check_resident(self, blocks_per_sm: u32, sms: u32) -> Result<(), NotResident> {
        match self.grid.count() {
            blocks if blocks <= u64::from(blocks_per_sm) * u64::from(sms) => Ok(()),
            blocks => Err(NotResident { blocks, blocks_per_sm, sms }),
        }
    }
}
