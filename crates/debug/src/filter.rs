//! The choice of a block, a warp and a lane.

use crate::{Answer, lanes};
use std::fmt;
use warplab_grid::{Dim3, Launch, WARP_SIZE};
use warplab_sim::alu::lanes::{Mask, lanes_of};

/// The threads that may stop. `None` is any.
#[derive(Clone, Copy, Debug, Default)]
pub struct Filter {
    pub block: Option<Dim3>,
    pub warp: Option<u32>,
    pub lane: Option<u32>,
}

impl Filter {
    /// Refuses what the launch does not have.
    pub fn within(self, launch: Launch) -> Answer<Self> {
        let (grid, warps) = (launch.grid, launch.warps_per_block());
        if let Some(block) =
            self.block.filter(|it| it.x >= grid.x || it.y >= grid.y || it.z >= grid.z)
        {
            let last = lanes::typed(Dim3::new(grid.x - 1, grid.y - 1, grid.z - 1));
            return Err(format!("there is no block {}; the last is {last}", lanes::typed(block)));
        }
        if let Some(warp) = self.warp.filter(|&warp| warp >= warps) {
            return Err(format!("there is no warp {warp}; a block's last is {}", warps - 1));
        }
        let lanes =
            (launch.block.count() as u32 - self.warp.unwrap_or(0) * WARP_SIZE).min(WARP_SIZE);
        match self.lane.filter(|&lane| lane >= lanes) {
            Some(lane) => Err(format!("there is no lane {lane}; the warp's last is {}", lanes - 1)),
            None => Ok(self),
        }
    }

    /// With the choices in words such as `block 3 warp 1`, or `thread 5,2`.
    pub(crate) fn narrowed(mut self, text: &str, launch: Launch) -> Answer<Self> {
        use warplab_grid::parse::{count_u32, index3};
        for pair in text.split_whitespace().collect::<Vec<_>>().chunks(2) {
            match *pair {
                ["block", block] => self.block = Some(index3(block)?),
                ["warp", warp] => self.warp = Some(count_u32(warp)?),
                ["lane", lane] => self.lane = Some(count_u32(lane)?),
                ["thread", text] => {
                    let (thread, shape) = (index3(text)?, launch.block);
                    if thread.x >= shape.x || thread.y >= shape.y || thread.z >= shape.z {
                        return Err(format!("there is no thread {text} in a block of {shape}"));
                    }
                    let number = lanes::number(thread, shape);
                    (self.warp, self.lane) = (Some(number / WARP_SIZE), Some(number % WARP_SIZE));
                }
                _ => {
                    return Err(
                        "choose threads as in `block 3,1`, `warp 1`, `lane 4` or `thread 5,2`; a test comes last, after `if`"
                            .into(),
                    );
                }
            }
        }
        self.within(launch)
    }

    /// Whether a text starts as those that [`Self::narrowed`] takes, and so is no expression.
    pub(crate) fn starts(text: &str) -> bool {
        let mut words = text.split_whitespace();
        matches!(words.next(), Some("block" | "warp" | "lane" | "thread"))
            && words.next().is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()))
    }

    /// The threads of these that it lets through.
    pub(crate) fn threads(self, block: Dim3, warp: u32, lanes: Mask) -> impl Iterator<Item = u32> {
        let lanes = lanes & self.lane.map_or(Mask::MAX, |lane| 1 << lane);
        let fits = self.block.is_none_or(|it| it == block) && self.warp.is_none_or(|it| it == warp);
        lanes_of(if fits { lanes } else { 0 }).map(move |lane| warp * WARP_SIZE + lane as u32)
    }

    pub(crate) fn first(self, block: Dim3, warp: u32, lanes: Mask) -> Option<u32> {
        self.threads(block, warp, lanes).next()
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.block.iter().try_for_each(|&block| write!(f, ", block {}", lanes::typed(block)))?;
        self.warp.iter().try_for_each(|warp| write!(f, ", warp {warp}"))?;
        self.lane.iter().try_for_each(|lane| write!(f, ", lane {lane}"))
    }
}
