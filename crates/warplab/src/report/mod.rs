//! What came of a launch, and assertions on it.

mod counter;
#[allow(missing_docs, reason = "only `internal` exports it")]
pub(crate) mod diagnostic;
mod finding;

pub use counter::Counter;
pub use finding::{Finding, FindingKind};

use crate::backend::Observed;
use crate::sources::Sources;
use diagnostic::MOST_SHOWN;
use std::fmt;
use std::sync::Arc;
use warplab_grid::{grouped, plain};
use warplab_sim::counters::Profile;

/// What the simulator found and counted in one launch. A GPU's report is empty.
///
/// It displays its findings as the command line prints them.
///
/// ```
/// use warplab::{Device, FindingKind};
/// # const PTX: &str = include_str!("../../../../kernels-gpu/ptx/kernels.ptx");
///
/// let device = Device::simulator();
/// let scale = device.load(PTX)?.kernel("scale_simple")?;
/// let mut data = device.upload("data", &[1.0f32; 10])?;
/// let report = scale.launch(1, 32, (&mut data, 2.0f32, 11usize))?;
///
/// assert!(!report.is_clean());
/// assert_eq!(report.findings()[0].kind(), FindingKind::OutOfBounds);
/// assert_eq!(report.findings()[0].thread(), [10, 0, 0]);
/// # Ok::<(), warplab::Error>(())
/// ```
#[must_use = "a kernel's faults are in its report; call `assert_clean`"]
pub struct Report {
    kernel: String,
    findings: Vec<Finding>,
    counters: Option<Profile>,
    output: String,
    sources: Option<Arc<Sources>>,
}

impl Report {
    pub(crate) fn new(kernel: &str, observed: Observed) -> Self {
        let Observed { findings, counters, output, sources, .. } = observed;
        let findings = findings.into_iter().map(|found| Finding::new(found, sources.clone()));
        Self { kernel: kernel.into(), findings: findings.collect(), counters, output, sources }
    }

    /// One finding for each fault at each place in the source, warnings included.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Whether no finding is an error. Warnings are allowed, as they are on the command line.
    pub fn is_clean(&self) -> bool {
        !self.findings.iter().any(Finding::is_error)
    }

    /// Fails the test unless the launch [is clean](Self::is_clean).
    ///
    /// # Panics
    ///
    /// With the diagnostics that the command line prints, and with what the kernel printed.
    ///
    /// ```should_panic
    /// # const PTX: &str = include_str!("../../../../kernels-gpu/ptx/kernels.ptx");
    /// # let device = warplab::Device::simulator();
    /// # let scale = device.load(PTX).unwrap().kernel("scale_simple").unwrap();
    /// let mut data = device.upload("data", &[1.0f32; 10]).unwrap();
    /// // error[out-of-bounds]: ... past the end of `data`
    /// scale.launch(1, 32, (&mut data, 2.0f32, 11usize)).unwrap().assert_clean();
    /// ```
    #[track_caller]
    pub fn assert_clean(&self) -> &Self {
        let printed = match self.output.as_str() {
            _ if self.is_clean() => return self,
            "" => String::new(),
            output => format!("\nThe kernel printed:\n{}", plain(output)),
        };
        panic!("the launch of `{}` is not clean\n\n{self}\n{printed}", plain(&self.kernel))
    }

    /// A counter's total over the launch. `None` from a GPU, which counts nothing.
    pub fn counter(&self, counter: Counter) -> Option<u64> {
        Some(counter.of(&self.counters.as_ref()?.total))
    }

    /// Fails the test if a counter is over its budget. Counts are exact and the same on every
    /// machine, so a budget never fails by chance. A GPU counts nothing, and so always passes.
    ///
    /// # Panics
    ///
    /// With the count, the budget, and the line that used the most. Or as
    /// [`assert_clean`](Self::assert_clean) does, since a faulty launch may have skipped its work.
    ///
    /// ```
    /// use warplab::{Counter, Device};
    /// # const PTX: &str = include_str!("../../../../kernels-gpu/ptx/kernels.ptx");
    ///
    /// let device = Device::simulator();
    /// let transpose = device.load(PTX)?.kernel("transpose_padded")?;
    /// let input = device.upload("input", &[1.0f32; 32 * 32])?;
    /// let mut output = device.uninitialized::<f32>("output", 32 * 32)?;
    /// transpose
    ///     .launch(1, (32, 8), (&input, &mut output, 32usize, 32usize))?
    ///     .assert_clean()
    ///     .assert_at_most(Counter::SharedLoadConflicts, 0);
    /// # Ok::<(), warplab::Error>(())
    /// ```
    #[track_caller]
    pub fn assert_at_most(&self, counter: Counter, budget: u64) -> &Self {
        self.assert_clean();
        let Some(count) = self.counter(counter).filter(|&count| count > budget) else {
            return self;
        };
        panic!(
            "`{}` is over its budget: {counter} is {}, and at most {} is allowed{}",
            plain(&self.kernel),
            grouped(count),
            grouped(budget),
            self.costliest_line(counter).unwrap_or_default()
        )
    }

    /// What the kernel printed on the simulator. A very long text is cut short.
    pub fn output(&self) -> &str {
        &self.output
    }

    fn costliest_line(&self, counter: Counter) -> Option<String> {
        let lines = self.counters.as_ref()?.lines.iter();
        let line = lines.max_by_key(|line| counter.of(&line.counters))?;
        let file = self.sources.as_ref().and_then(|sources| sources.open(&line.file));
        let path = file.as_ref().map_or(&line.file, |file| &file.path);
        let index = (line.line as usize).checked_sub(1);
        let text = file.as_ref().and_then(|file| file.text.lines().nth(index?));
        Some(plain(&format!(
            "\nThe most, {}, come from {path}:{}\n    {}",
            grouped(counter.of(&line.counters)),
            line.line,
            text.unwrap_or_default().trim()
        )))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, rest)) = self.findings.split_first() else {
            return f.write_str("no findings");
        };
        write!(f, "{first}")?;
        rest.iter().take(MOST_SHOWN - 1).try_for_each(|finding| write!(f, "\n\n{finding}"))?;
        match self.findings.len().saturating_sub(MOST_SHOWN) {
            0 => Ok(()),
            more => write!(f, "\n\nand {more} more"),
        }
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report")
            .field("kernel", &self.kernel)
            .field("findings", &self.findings)
            .finish_non_exhaustive()
    }
}
