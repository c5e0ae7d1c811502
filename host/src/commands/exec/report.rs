//! What came of an `exec`.

use super::Args;
use super::allowance::Allowance;
use super::provenance;
use serde::Serialize;
use std::collections::BTreeMap;
use warplab::internal::{DeviceInfo, Sources};
use warplab_driver::{Found, Ledger, Objects, Refused};
use warplab_grid::{counted, grouped};
use warplab_sim::finding::{Finding, Source};

#[derive(Serialize)]
pub struct ExecReport {
    pub command: Vec<String>,
    /// 128 plus the number of a signal that ended it.
    pub command_exit_code: u8,
    pub device: DeviceInfo,
    pub checked: bool,
    pub launches: u64,
    /// The launches of each.
    pub kernels: BTreeMap<String, u64>,
    pub findings: Vec<ExecFinding>,
    /// Driver calls that returned an error, "not supported" among them.
    pub failed_calls: Vec<Refused>,
    pub unreleased: Objects,
    pub warnings: Vec<String>,
    pub notices: Vec<String>,
    #[serde(skip)]
    pub crashed: bool,
}

#[derive(Serialize)]
pub struct ExecFinding {
    #[serde(flatten)]
    pub finding: Finding,
    /// The PTX that holds the kernel.
    pub program: String,
    pub launches: u64,
    pub allowed: bool,
    #[serde(skip)]
    pub sources: Sources,
}

impl ExecReport {
    pub(super) fn new(
        args: &Args,
        device: DeviceInfo,
        checked: bool,
        code: u8,
        ledger: Ledger,
    ) -> Self {
        let (warnings, mut notices) = (warnings(&ledger, &args.allow), notices(&ledger));
        let mut findings: Vec<_> =
            ledger.findings.into_iter().map(|found| ExecFinding::new(found, &args.allow)).collect();
        // Tests that run in parallel launch in any order.
        findings.sort_by_cached_key(|ExecFinding { finding, allowed, .. }| {
            (
                *allowed,
                finding.severity(),
                finding.kernel.clone(),
                finding.source.clone(),
                finding.kind(),
            )
        });
        if findings.iter().any(|found| found.sources.open(&found.finding.source.file).is_none()) {
            notices.push(
                "a kernel's source was not found. Run exec in a folder that holds it and its .ptx file".into(),
            );
        }
        Self {
            command: args.command.iter().map(|word| word.to_string_lossy().into()).collect(),
            command_exit_code: code,
            device,
            checked,
            launches: ledger.launches.values().sum(),
            kernels: ledger.launches,
            findings,
            failed_calls: ledger.refusals,
            unreleased: ledger.unreleased,
            warnings,
            notices,
            crashed: ledger.crashed,
        }
    }

    /// The first error that nothing excuses.
    pub fn first_error(&self) -> Option<&Finding> {
        let standing = self.findings.iter().filter(|found| !found.allowed);
        standing.map(|found| &found.finding).find(|finding| finding.is_error())
    }
}

impl ExecFinding {
    fn new(Found { mut finding, program, launches }: Found, allowances: &[Allowance]) -> Self {
        let name = &program.provenance.name;
        for source in finding.sources_mut().filter(|source| source.file == Source::PTX) {
            source.file.clone_from(name);
        }
        Self {
            allowed: allowances.iter().any(|allowance| allowance.excuses(&finding)),
            sources: provenance::sources(name, &program.text, program.provenance.is_file),
            program: name.clone(),
            finding,
            launches,
        }
    }
}

fn warnings(ledger: &Ledger, allowances: &[Allowance]) -> Vec<String> {
    let mut warnings = Vec::new();
    if ledger.launches.is_empty() {
        let why = match ledger.processes {
            0 => "the command never called the CUDA driver",
            _ => "the command used the CUDA driver, but launched no kernel",
        };
        warnings.push(format!("no launch was checked: {why}"));
    }
    if ledger.crashed {
        warnings.push(
            "the simulator panicked, so not all was checked. This is a bug in Warplab".into(),
        );
    }
    warnings.extend(ledger.unwritten.iter().map(|(unwritten, buffer)| {
        let pattern = unwritten.pattern.map_or(String::new(), |gaps| format!(": {gaps} bytes"));
        format!(
            "the host copied back {} that nothing wrote, the first from byte {} of `{buffer}`{pattern}",
            counted(unwritten.bytes, "byte"),
            grouped(unwritten.first_byte)
        )
    }));
    let unsupported = ledger.refusals.iter().filter(|call| call.is_unsupported());
    warnings.extend(
        unsupported
            .map(|call| format!("{} returned \"not supported\": {}", call.function, call.reason)),
    );
    let is_idle = |allowance: &&Allowance| {
        !ledger.findings.iter().any(|found| allowance.excuses(&found.finding))
    };
    warnings.extend(
        allowances.iter().filter(is_idle).map(|idle| format!("--allow {idle} excused nothing")),
    );
    warnings
}

fn notices(ledger: &Ledger) -> Vec<String> {
    let all = [
        (
            ledger.event_times > 0,
            "event times are not a GPU's: the simulator has no clock, and always answers 1 ms",
        ),
        (ledger.output_truncated, "a kernel printed more than the simulator keeps"),
    ];
    all.into_iter().filter(|notice| notice.0).map(|notice| notice.1.into()).collect()
}
