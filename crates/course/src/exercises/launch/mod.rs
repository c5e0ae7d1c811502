//! Exercises in which the learner also writes `fn launch`, from the sizes to a grid and a block.
//!
//! The function is compiled with the kernel and called on the simulator, so it can do no harm.

mod call;
mod flaw;
mod gpu;
mod rules;
mod trial;

#[cfg(test)]
mod tests;

pub use call::{as_run, chosen_by};
pub use flaw::{Flaw, LaunchFault};
pub use trial::Trial;

use super::case::{Case, Param, Values};
use gpu::Gpu;
use serde::Deserialize;
use std::collections::BTreeMap;

const LAUNCH_KERNEL: &str = include_str!("../../../../../exercises/launch_kernel.rs");

/// `[launch]` in `exercise.toml`: what the function is told, and what its answer is held to.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct LaunchSpec {
    /// Its parameters: sizes of the case, and limits of the device.
    takes: Vec<String>,
    /// The sizes along x, y and z whose every element gets a thread, with no block to spare.
    #[serde(default)]
    covers: Vec<String>,
    /// Where the layout is free: the threads that each unit of a size has work for.
    threads_per: Option<BTreeMap<String, u32>>,
    #[serde(default)]
    whole_warps: bool,
    /// A block must have as many threads as the solution's.
    #[serde(default)]
    exact_block: bool,
    /// The size that a grid of one wave strides over.
    one_wave: Option<String>,
    /// An SM must hold as many warps as it does of the solution's launch.
    #[serde(default)]
    best_occupancy: bool,
    /// What a block needs: bytes for each `thread`, for the `block`, and for each unit of a size.
    shared_bytes_per: Option<BTreeMap<String, u32>>,
    #[serde(default, rename = "cases")]
    case_values: Vec<Values>,
    /// Sizes too large to simulate, for which only `launch` is called.
    #[serde(skip)]
    pub cases: Vec<Case>,
}

impl LaunchSpec {
    /// A case that has no launch yet. Its values include all that `launch` is told.
    pub(super) fn case(&self, params: &[Param], written: &Values) -> Result<Case, String> {
        if let Some(key) = ["grid", "block"].iter().find(|&&key| written.contains_key(key)) {
            return Err(format!("leave `{key}` out, since `launch` chooses it"));
        }
        let (gpu, mut values) = (Gpu::of(written)?, written.clone());
        for name in &self.takes {
            values.extend(gpu.limit(name).map(|limit| (name.clone(), limit.into())));
        }
        for name in self.sizes() {
            gpu::number(&values, name)?.ok_or(format!("the case gives no `{name}`"))?;
        }
        let is_ours = |key: &str| Gpu::SETTINGS.contains(&key) || self.sizes().any(|it| it == key);
        Case::with_launch(params, values, Case::NO_LAUNCH, &is_ours)
    }

    pub(super) fn read_cases(&mut self) -> Result<(), String> {
        if self.covers.len() > 3 {
            return Err("give `launch.covers` at most three names, x first".into());
        }
        for (number, values) in (1..).zip(&self.case_values) {
            let case = self.case(&[], values);
            self.cases.push(case.map_err(|problem| format!("launch case {number}: {problem}"))?);
        }
        Ok(())
    }

    fn sizes(&self) -> impl Iterator<Item = &str> {
        let units = self.shared_bytes_per.iter().flat_map(BTreeMap::keys);
        let units = units.filter(|&unit| unit != "thread" && unit != "block");
        let units = units.chain(self.threads_per.iter().flat_map(BTreeMap::keys));
        self.takes.iter().chain(&self.covers).chain(&self.one_wave).chain(units).map(String::as_str)
    }

    /// What is compiled after a file of the exercise `name`, so that its `launch` can be called.
    pub(super) fn appendix(&self, name: &str) -> String {
        let given: Vec<_> = (0..self.takes.len()).map(|place| format!("given_{place}")).collect();
        let (kernel, given) = (call::kernel_name(name), given.join(", "));
        format!("{LAUNCH_KERNEL}launch_kernel!({kernel} = launch({given}));\n")
    }

    /// For a file that compiles alone, but not with the appendix.
    pub(super) fn signature_advice(&self) -> String {
        format!(
            "keep the function `launch({})`. It returns `(grid, block)` or `(grid, block, \
             shared_bytes)`, or an `Option` of either; a grid or a block is a `u32`, or a tuple \
             of two or three",
            self.takes.join(", ")
        )
    }
}
