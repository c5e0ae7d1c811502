//! What came of an `exec`.

use super::Args;
use super::finding::ExecFinding;
use serde::Serialize;
use std::collections::BTreeMap;
use warplab::internal::DeviceInfo;
use warplab_driver::{Ledger, Objects, Refused};
use warplab_grid::{counted, grouped};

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
    /// Why `--strict` fails the run.
    pub strict_failures: Vec<String>,
    #[serde(skip)]
    pub crashed: bool,
}

impl ExecReport {
    pub(super) fn new(
        args: &Args,
        device: DeviceInfo,
        checked: bool,
        code: u8,
        ledger: Ledger,
    ) -> Self {
        let (mut warnings, mut notices) = (warnings(&ledger, code), notices(&ledger));
        let strict_failures =
            if args.strict { strict_failures(&ledger, checked, code) } else { Vec::new() };
        let in_kernels = ledger.findings.into_iter().map(ExecFinding::in_kernel);
        let mut findings: Vec<_> =
            in_kernels.chain(ledger.races.into_iter().map(ExecFinding::between_streams)).collect();
        for allowance in &args.allow {
            let mut is_idle = true;
            for found in &mut findings {
                if allowance.excuses(found.kind, &found.culprits) {
                    (found.allowed, is_idle) = (true, false);
                }
            }
            if is_idle {
                warnings.push(format!("--allow {allowance} excused nothing"));
            }
        }
        // Tests that run in parallel launch in any order.
        findings.sort_by_cached_key(|found| {
            (
                found.allowed,
                found.severity,
                found.culprits.clone(),
                found.source.clone(),
                found.kind,
            )
        });
        if findings.iter().any(|found| found.source.is_some() && found.file().is_none()) {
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
            strict_failures,
            crashed: ledger.crashed,
        }
    }

    /// The first error that nothing excuses.
    pub fn first_error(&self) -> Option<&ExecFinding> {
        self.findings.iter().find(|found| !found.allowed && found.is_error())
    }
}

/// A program that launched kernels and succeeded has done without NVIDIA's private calls.
fn missed_calls(ledger: &Ledger, code: u8) -> impl Iterator<Item = &Refused> {
    let went_well = code == 0 && !ledger.launches.is_empty();
    ledger
        .refusals
        .iter()
        .filter(move |call| call.is_unsupported() && !(went_well && call.is_private_call()))
}

fn strict_failures(ledger: &Ledger, checked: bool, code: u8) -> Vec<String> {
    let unchecked =
        (!checked || ledger.launches.is_empty()).then(|| "no launch was checked".to_owned());
    let machine_code = ledger.refusals.iter().filter(|call| call.is_machine_code());
    let never_ran = ledger.refused_kernels.iter().filter(|it| !ledger.launches.contains_key(*it));
    let mut failures: Vec<_> = unchecked
        .into_iter()
        .chain(never_ran.map(|kernel| format!("every launch of `{kernel}` was refused")))
        .chain(missed_calls(ledger, code).map(|call| format!("{} is not supported", call.function)))
        .chain(machine_code.map(|call| format!("{} was given no PTX", call.function)))
        .collect();
    failures.dedup();
    failures
}

fn warnings(ledger: &Ledger, code: u8) -> Vec<String> {
    let mut warnings = Vec::new();
    if ledger.launches.is_empty() {
        let why = match ledger.processes {
            0 => "the command never called the CUDA driver",
            _ => "the command used the CUDA driver, but launched no kernel",
        };
        warnings.push(format!("no launch was checked: {why}"));
    }
    warnings.extend(ledger.managed_variables.iter().filter(|_| code != 0).map(|name| {
        format!(
            "`{name}` is a managed variable, which here the host can reach only by copies: use cuMemAllocManaged to share memory"
        )
    }));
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
    warnings.extend(
        missed_calls(ledger, code)
            .map(|call| format!("{} returned \"not supported\": {}", call.function, call.reason)),
    );
    warnings
}

fn notices(ledger: &Ledger) -> Vec<String> {
    let all = [
        (
            ledger.event_times > 0,
            "event times are not a GPU's: the simulator has no clock, and counts 1 ms for each launch",
        ),
        (ledger.output_truncated, "a kernel printed more than the simulator keeps"),
    ];
    all.into_iter().filter(|notice| notice.0).map(|notice| notice.1.into()).collect()
}
