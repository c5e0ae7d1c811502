//! What `exec` makes of a command.

use super::{NO_GUARD, exec, own, parsed};
use crate::support::{Finish, assert_mentions, binary, root};
use serde_json::json;
use std::fs;

#[test]
fn an_error_fails_a_run_whose_program_was_satisfied() {
    let run = own("", NO_GUARD).finish().exits(1);
    assert_mentions(
        &run.stderr,
        &[
            "exit code 0",
            "1 launch checked",
            "error[out-of-bounds]",
            "--> tests/corpus/src/bounds.rs:",
            "launched with grid 1, block 8 and (",
            "--allow out-of-bounds:no_guard",
        ],
    );
    assert!(
        !run.stderr.contains("allocation 1"),
        "buffers go by their parameter's name:\n{}",
        run.stderr
    );
}

#[test]
fn only_the_named_kind_in_the_named_kernel_is_excused() {
    let report =
        parsed(&own("--json --allow out-of-bounds:no_guard", NO_GUARD).finish().exits(0).stdout);
    assert_eq!(
        (&report["findings"][0]["allowed"], &report["warnings"]),
        (&json!(true), &json!([]))
    );

    let run =
        own("--allow data-race:no_guard --allow out-of-bounds:other", NO_GUARD).finish().exits(1);
    assert_mentions(&run.stderr, &["--allow data-race:no_guard excused nothing"]);
    assert_mentions(&own("--allow race:k", NO_GUARD).finish().exits(2).stderr, &["data-race"]);
}

#[test]
fn processes_that_run_together_make_one_report() {
    let once = "\"$0\" run tests/exec/two_reads.ptx two_reads --grid 1 --block 1 --device gpu \
                --arg u32:1=uninit --arg u32:1=uninit";
    let twice = format!("{once} & {once}; wait");
    let report =
        parsed(&exec("--json").args(["sh", "-c", &twice]).arg(binary()).finish().exits(1).stdout);
    assert_eq!(report["kernels"], json!({ "two_reads": 2 }));
    let findings = report["findings"].as_array().unwrap();
    assert_eq!(findings.iter().map(|finding| &finding["launches"]).collect::<Vec<_>>(), [2, 2]);
}

#[test]
fn the_commands_output_and_exit_code_pass_through() {
    let run =
        exec("").args(["sh", "-c", "printf %s \"$0\"; exit 7", "--json $HOME"]).finish().exits(7);
    assert_eq!(run.stdout, "--json $HOME");
    assert_mentions(&run.stderr, &["no launch was checked", "never called the CUDA driver"]);
    exec("").args(["sh", "-c", "kill -KILL $$"]).finish().exits(137);
    assert_mentions(
        &exec("").arg("no-such-program").finish().exits(2).stderr,
        &["no-such-program"],
    );
}

#[test]
fn strict_fails_a_run_that_checked_nothing() {
    own("--strict", "scale --n 10").finish().exits(0);
    for mut command in [own("--strict", "--version"), own("--strict --no-checks", "scale --n 10")] {
        assert_mentions(
            &command.finish().exits(1).stderr,
            &["no launch was checked, so exec exits with 1"],
        );
    }
}

#[test]
fn our_own_commands_say_that_the_simulator_ran_and_give_no_time() {
    let report =
        parsed(&own("--device sim:sm_86", "scale --n 1001 --json").finish().exits(0).stdout);
    let device = &report["device"];
    assert_eq!((&device["kind"], &device["arch"]), (&json!("sim"), &json!("sm_86")));
    assert_eq!((&report["verified"], &report["time"]), (&json!(true), &json!(null)));
    assert_mentions(&own("", "bench --n 8").finish().exits(3).stderr, &["needs a GPU"]);
}

#[test]
fn a_cache_that_cannot_be_a_library_path_is_worked_around() {
    let folder = tempfile::tempdir().unwrap();
    let run =
        own("", "scale --n 10").env("WARPLAB_CACHE", folder.path().join("a:b")).finish().exits(0);
    assert_mentions(&run.stderr, &["WARPLAB_CACHE", "1 launch checked"]);
}

#[test]
fn a_pitfall_keeps_its_findings_and_its_counters() {
    let lesson = parsed(&own("", "pitfall missing-guard --json").finish().exits(1).stdout);
    assert_eq!(lesson["findings"][0]["kind"], "out-of-bounds");
    assert!(lesson["counters"].is_object(), "{lesson}");
}

/// A folder with a crate of its own, whose `src/bounds.rs` is not the kernel's.
#[test]
fn source_is_shown_only_from_beside_the_ptx_that_was_built_from_it() {
    let (folder, corpus) = (tempfile::tempdir().unwrap(), root().join("tests/corpus"));
    let put = |from: &str, to: &str| {
        let to = folder.path().join(to);
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(corpus.join(from), to).unwrap();
    };
    let report = || {
        let mut command = own("", "run");
        command.arg(corpus.join("ptx/corpus.ptx")).args(NO_GUARD.split_whitespace().skip(2));
        command.current_dir(&folder).finish().exits(1).stderr
    };
    put("src/barriers.rs", "src/bounds.rs");
    let lost = report();
    assert_mentions(&lost, &["at: src/bounds.rs:", "source was not found", "end of `arg 1`"]);
    assert!(!lost.contains("-->"), "{lost}");

    put("ptx/corpus.ptx", "assets/copy.ptx");
    for file in ["ptx/corpus.ptx", "ptx/corpus.json", "src/bounds.rs"] {
        put(file, &format!("kernels/{file}"));
    }
    assert_mentions(&report(), &["--> kernels/src/bounds.rs:"]);
}

#[test]
fn a_cooperative_launch_goes_through_the_driver() {
    let run = "run tests/corpus/cuda/ampere.ptx block_sync_for_grid_fixed --grid 2 --block 1 \
        --arg u32:2=iota --arg u32:2=zeros --cooperative --json";
    let report = parsed(&own("", run).finish().exits(0).stdout);
    assert_eq!(report["buffers"][1]["first"], json!(["2", "1"]));
}
