//! The launch commands' way to a GPU: page-locked pieces on several streams, and graphs.

use super::{own, parsed};
use crate::support::{Finish, warplab};
use serde_json::{Value, json};
use std::fs;
use tempfile::TempDir;

/// Runs on the simulator and through cust, expects the same file of both, and gives cust's report
/// and that of `exec`.
fn through_both(folder: &TempDir, words: &str) -> (Value, Value) {
    let mut direct = warplab(&format!("{words} --output sim.npy --no-checks"));
    direct.current_dir(folder.path()).finish().exits(0);
    let mut command = own("--json --no-checks", &format!("{words} --output gpu.npy --json"));
    let run = command.current_dir(folder.path()).env("RAYON_NUM_THREADS", "3").finish().exits(0);
    let [sim, gpu] = ["sim.npy", "gpu.npy"].map(|name| fs::read(folder.path().join(name)).unwrap());
    assert!(sim == gpu, "{words}");
    // On a slow machine, progress is shown there too.
    let report = run.stderr.lines().filter(|line| !line.starts_with("note: "));
    (parsed(&report.collect::<String>()), parsed(&run.stdout))
}

#[test]
fn more_pieces_than_streams_give_the_simulators_file() {
    let folder = TempDir::new().unwrap();
    // Three pieces and a part of a fourth.
    let mut make = warplab("scale --n 1600003 --no-checks --output a.npy");
    make.current_dir(folder.path()).finish().exits(0);
    let (report, exec) = through_both(&folder, "add --input a.npy --input a.npy");
    assert_eq!(report["verdict"]["checked"], 1_600_003);
    assert_eq!((&exec["kernels"], &exec["warnings"]), (&json!({ "add_tuned": 1 }), &json!([])));
    assert_eq!(exec["notices"], json!([]));
    assert_eq!((report.get("graph"), report.get("transfer")), (None, None));
}

#[test]
fn the_commands_own_report_leaves_the_checks_to_exec() {
    let run = own("", "scale --n 5").finish().exits(0);
    assert!(
        run.stdout.contains("verified") && !run.stdout.contains("--no-checks"),
        "{}",
        run.stdout
    );
}

#[test]
fn many_launches_run_as_a_graph_and_each_once() {
    let folder = TempDir::new().unwrap();
    for (words, kernel, launches) in [
        // One graph twice, and a shorter one.
        ("scale --n 5 --block 32 --factor 1.001 --passes 2003", "scale_tuned", 2003),
        ("reduce --n 1000 --block 8 --variant sequential", "reduce_sequential", 4),
    ] {
        let (report, exec) = through_both(&folder, words);
        assert_eq!((&report["graph"], &report["launches"]), (&json!(true), &json!(launches)));
        assert_eq!(exec["kernels"], json!({ kernel: launches }));
    }
}
