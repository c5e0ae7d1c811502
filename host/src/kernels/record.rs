//! ptxas's register counts, from the record that `warplab build` writes beside its PTX.

use std::path::Path;
use warplab::internal::RegisterCounts;
use warplab_toolchain::Record;

pub fn registers(record: &Record) -> RegisterCounts {
    let mut counts = RegisterCounts::new();
    for (kernel, by_arch) in &record.kernels {
        let by_arch = by_arch.iter().map(|(arch, used)| (arch.clone(), used.registers));
        counts.insert(kernel.clone(), by_arch.collect());
    }
    counts
}

/// From the record next to the PTX file at `path`, if it is of this very text.
pub fn registers_beside(path: &Path, text: &str) -> Option<RegisterCounts> {
    let path = Some(path.with_extension("json")).filter(|path| path.is_file())?;
    let record = Record::parse(&warplab_text::read(path).ok()?).ok()?;
    record.describes(text).then(|| registers(&record))
}
