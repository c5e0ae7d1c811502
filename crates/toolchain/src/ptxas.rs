//! Asks ptxas whether PTX is valid, and what each kernel uses.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use crate::error::{Error, Result};
use crate::record::Resources;
use crate::{disk, process};

const ARCHITECTURES: [&str; 6] = ["sm_70", "sm_75", "sm_80", "sm_86", "sm_89", "sm_90"];

/// By kernel, then by architecture.
pub(crate) type Figures = BTreeMap<String, BTreeMap<String, Resources>>;

pub(crate) fn figures(ptxas: &Path, ptx: &str) -> Result<Figures> {
    let dir = disk::temporary_dir()?;
    disk::write(&dir.path().join("kernels.ptx"), ptx)?;
    let target = ptx.lines().find_map(|line| line.strip_prefix(".target ")).unwrap_or_default();
    let oldest = ARCHITECTURES.iter().position(|name| *name >= target);
    let Some(architectures) =
        oldest.filter(|_| target.len() == "sm_70".len()).map(|it| &ARCHITECTURES[it..])
    else {
        return Err(Error::Input(format!(
            "the full compiler's targets end at sm_90, before {target}"
        )));
    };
    let reports: Vec<_> = std::thread::scope(|scope| {
        let folder = dir.path();
        let run = |name| scope.spawn(move || report(ptxas, folder, name));
        let runs: Vec<_> = architectures.iter().copied().map(run).collect();
        let join = |run: std::thread::ScopedJoinHandle<_>| run.join();
        runs.into_iter()
            .map(|run| join(run).unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    let mut figures = Figures::new();
    for (&architecture, report) in architectures.iter().zip(reports) {
        for (kernel, resources) in parse(&report?) {
            figures.entry(kernel).or_default().insert(architecture.into(), resources);
        }
    }
    Ok(figures)
}

fn report(ptxas: &Path, dir: &Path, architecture: &str) -> Result<String> {
    let args =
        ["--verbose", "--gpu-name", architecture, "--output-file", architecture, "kernels.ptx"];
    let output = process::output(Command::new(ptxas).args(args).current_dir(dir))?;
    let report = String::from_utf8_lossy(&output.stderr).into_owned();
    if output.status.success() {
        return Ok(report);
    }
    let ptx = disk::read(&dir.join("kernels.ptx"))?;
    let faults = report.lines().filter(|line| line.contains("error") || line.contains("fatal"));
    let faults: Vec<_> = faults.map(|fault| with_instruction(fault, &ptx)).collect();
    Err(Error::Compile(format!("ptxas refuses the PTX for {architecture}:\n{}", faults.join("\n"))))
}

/// Refused PTX is never written out, so a line number alone would say nothing.
fn with_instruction(fault: &str, ptx: &str) -> String {
    let number =
        fault.split_once(", line ").and_then(|(_, rest)| rest.split(';').next()?.parse().ok());
    match number.and_then(|number: usize| ptx.lines().nth(number.checked_sub(1)?)) {
        Some(instruction) => format!("{fault}\n    {}", instruction.trim()),
        None => fault.to_owned(),
    }
}

fn parse(report: &str) -> impl Iterator<Item = (String, Resources)> {
    report.split("Compiling entry function '").skip(1).filter_map(|entry| {
        let number_before = |unit: &str| {
            let number = entry.split_once(unit)?.0.split_whitespace().next_back()?;
            number.parse().ok()
        };
        let resources = Resources {
            registers: number_before(" registers")?,
            shared_bytes: number_before(" bytes smem").unwrap_or(0),
            spill_bytes: number_before(" bytes spill stores").unwrap_or(0),
        };
        Some((entry.split('\'').next()?.to_owned(), resources))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_kernels_own_figures() {
        let report = "\
ptxas info    : Compiling entry function 'plain' for 'sm_90'
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 8 registers
ptxas info    : Compiling entry function 'tiled' for 'sm_90'
    16 bytes stack frame, 12 bytes spill stores, 20 bytes spill loads
ptxas info    : Used 32 registers, 4224 bytes smem, 376 bytes cmem[0]";
        let plain = Resources { registers: 8, shared_bytes: 0, spill_bytes: 0 };
        let tiled = Resources { registers: 32, shared_bytes: 4224, spill_bytes: 12 };
        let expected = [("plain".to_owned(), plain), ("tiled".to_owned(), tiled)];
        assert_eq!(parse(report).collect::<Vec<_>>(), expected);
    }
}
