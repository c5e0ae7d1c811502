//! The device that programs are given.

use crate::{InjectedFault, Locate};

/// What every process of one run gets.
pub struct Settings {
    pub device: warplab_sim::Config,
    pub checks: bool,
    pub max_steps: Option<u64>,
    pub fault: Option<InjectedFault>,
    pub locate: Locate,
}
