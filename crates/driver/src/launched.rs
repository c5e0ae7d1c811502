//! A launch as the host made it. A kernel's fault is often the host's.

use crate::PtxImage;
use serde::Serialize;
use std::fmt;
use std::sync::Arc;
use warplab_grid::{Dim3, counted};

#[derive(Debug, Serialize)]
pub struct Launched {
    #[serde(skip)]
    pub kernel: String,
    #[serde(skip)]
    pub program: Arc<PtxImage>,
    pub grid: Dim3,
    pub block: Dim3,
    pub shared_bytes: u32,
    pub arguments: Vec<Argument>,
}

#[derive(Debug, Serialize)]
pub struct Argument {
    pub name: String,
    /// A number, or in words what a pointer points at.
    pub value: String,
    /// The driver's name for the allocation that it points into.
    #[serde(skip)]
    pub(crate) allocation: Option<Arc<str>>,
}

impl Launched {
    /// The driver only numbers allocations. The parameter that points into one is a better name.
    pub(crate) fn name_for(&self, allocation: &str) -> Option<&str> {
        let points_there =
            |argument: &&Argument| argument.allocation.as_deref() == Some(allocation);
        self.arguments.iter().find(points_there).map(|argument| &*argument.name)
    }
}

/// `grid 4, block 256 and (data = a buffer of 4,000 bytes, n = 1001)`
impl fmt::Display for Launched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "grid {}, block {}", self.grid, self.block)?;
        if self.shared_bytes > 0 {
            write!(f, ", {} of shared memory", counted(self.shared_bytes, "byte"))?;
        }
        let spelt = |Argument { name, value, .. }: &Argument| format!("{name} = {value}");
        match &*self.arguments.iter().map(spelt).collect::<Vec<_>>() {
            [] => Ok(()),
            arguments => write!(f, " and ({})", arguments.join(", ")),
        }
    }
}
