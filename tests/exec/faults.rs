//! Our own cust path against a driver that fails.

use super::{own, parsed};
use crate::support::{Finish, assert_mentions};
use serde_json::json;

const SCALE: &str = "scale --n 1000";

#[track_caller]
fn fails_cleanly(options: &str, words: &str, code: i32, phrases: &[&str]) {
    let run = own(&format!("--json {options}"), words).finish().exits(code);
    assert_mentions(&run.stderr, phrases);
    let report = parsed(&run.stdout);
    assert_eq!(report["command_exit_code"], code);
    let nothing =
        json!({ "contexts": 0, "modules": 0, "allocations": 0, "streams": 0, "events": 0 });
    assert_eq!(report["unreleased"], nothing);
}

#[test]
fn out_of_memory_after_a_first_buffer() {
    fails_cleanly(
        "--inject cuMemAlloc_v2:2=2",
        "add --n 1000",
        3,
        &["out of memory", "smaller size"],
    );
}

#[test]
fn a_failed_launch() {
    fails_cleanly(
        // The first wait is the upload's.
        "--inject cuStreamSynchronize:2=719",
        SCALE,
        1,
        &["running `scale_tuned`", "trapped or faulted", "--device sim"],
    );
    fails_cleanly("--inject cuLaunchKernel=701", SCALE, 2, &["smaller block"]);
}

#[test]
fn a_graph_that_cannot_be_built_or_run() {
    for call in ["cuGraphAddKernelNode", "cuGraphLaunch"] {
        let phrases = [&*format!("{call} gave code 999")];
        fails_cleanly(&format!("--inject {call}=999"), "scale --n 9 --passes 3", 3, &phrases);
    }
}

#[test]
fn a_kernel_that_really_faults() {
    let launch = "run tests/corpus/ptx/corpus.ptx null_output --grid 1 --block 32 --arg u64=0";
    fails_cleanly("", launch, 1, &["illegal address", "CUDA_ERROR_ILLEGAL_ADDRESS"]);
}

#[test]
fn ptx_too_new_for_the_driver() {
    fails_cleanly(
        "--inject cuModuleLoadDataEx=222",
        SCALE,
        3,
        &["too old", "UNSUPPORTED_PTX_VERSION"],
    );
}

#[test]
fn a_stub_library() {
    fails_cleanly("--inject cuInit=34", SCALE, 3, &["stub", "library path"]);
}

#[test]
fn no_device() {
    fails_cleanly("--inject cuInit=100", SCALE, 3, &["finds no GPU", "nvidia-smi"]);
}

#[test]
fn a_code_that_cust_does_not_know() {
    fails_cleanly(
        "--inject cuMemcpyDtoHAsync_v2=4242",
        SCALE,
        3,
        &["cuMemcpyDtoHAsync_v2 gave code 4242"],
    );
}

#[test]
fn any_other_call_that_fails_is_named() {
    let calls = "cuDeviceGetCount cuDeviceGetName cuDeviceGetAttribute cuDevicePrimaryCtxRetain \
                 cuCtxSetCurrent cuStreamCreateWithPriority cuMemGetInfo_v2 cuModuleGetFunction \
                 cuFuncGetAttribute cuMemAllocHost_v2 cuEventRecord cuMemcpyHtoDAsync_v2";
    for call in calls.split_whitespace() {
        fails_cleanly(
            &format!("--inject {call}=999"),
            SCALE,
            3,
            &[&format!("{call} gave code 999")],
        );
    }
}

#[test]
fn what_the_simulator_lacks_is_not_blamed_on_an_old_driver() {
    fails_cleanly(
        "--inject cuModuleGetFunction=801",
        SCALE,
        2,
        &["the simulator does not support"],
    );
}

#[test]
fn a_gpu_that_is_too_old() {
    fails_cleanly("--device sim:sm_61", SCALE, 3, &["sm_61", "sm_70 or newer"]);
}

#[test]
fn auto_says_why_it_turned_to_its_own_simulator() {
    let auto = format!("{SCALE} --device auto --json");
    let mut hidden = own("", &auto);
    hidden.env("CUDA_VISIBLE_DEVICES", "");
    let full = own("--inject cuDevicePrimaryCtxRetain=2", &auto);
    for (mut command, why) in [(hidden, "CUDA_VISIBLE_DEVICES"), (full, "out of memory")] {
        let report = parsed(&command.finish().exits(0).stdout);
        assert_eq!((&report["device"]["id"], &report["verified"]), (&json!("sim"), &json!(true)));
        assert_mentions(report["device"]["reason"].as_str().unwrap(), &[why]);
    }
}
