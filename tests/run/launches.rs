//! Shared memory, registers, printing and the simulator's own flags.

use super::{ONE_THREAD, first, run};
use crate::support::{Finish, assert_mentions, warplab};
use serde_json::json;

#[test]
fn the_report_has_the_launch_and_its_counters() {
    let report = run("saxpy", "f32=1 slice:f32:1,000=1 f32:1e3=1", "--grid 4 --block 256").json(0);
    assert_eq!((&report["device"]["kind"], &report["findings"]), (&json!("sim"), &json!([])));
    assert_eq!(
        [&report["launch"]["grid"], &report["launch"]["block"]],
        [&json!([4, 1, 1]), &json!([256, 1, 1])]
    );
    assert_eq!(report["counters"]["global_store_sectors"], 125);
}

#[test]
fn shared_memory_past_48_kib_gets_the_opt_in_where_there_is_one() {
    let shared = |bytes: &str| {
        run("last_shared_word", "u32:1=uninit", &format!("{ONE_THREAD} --shared {bytes}"))
    };
    assert_eq!(shared("48KB").json(0)["shared_opt_in"], false);
    let report = shared("100KB").json(0);
    assert_eq!((first(&report, 0), &report["shared_opt_in"]), ("102400".into(), &json!(true)));
    shared("100KB --device sim:sm_86").fails_with("illegal-launch");
}

#[test]
fn registers_are_assumed_given_or_recorded() {
    let untouched = |flags| run("untouched", "u8:1=0", &format!("--grid 1 {flags}"));
    assert_eq!(untouched("--block 512").json(0)["registers"]["from"], "assumed");
    assert_mentions(
        &untouched("--block 512 --registers 162").fails_with("illegal-launch"),
        &["384"],
    );
    assert_eq!(
        untouched("--block 224 --registers 92 --device sim:sm_86").json(0)["blocks_per_sm"],
        2
    );
    let built = "run kernels-gpu/ptx/kernels.ptx scale_simple --grid 1 --block 4 --arg f32:4=iota --arg f32=2 --arg u64=4";
    assert_eq!(warplab(built).json(0)["registers"]["from"], "build");
}

#[test]
fn what_a_kernel_prints_stays_text() {
    let greet = || run("greet", "", "--grid 1 --block 2");
    assert_eq!(greet().json(0)["output"], "thread 0\u{1b}\nthread 1\u{1b}\n");
    assert_mentions(&greet().finish().exits(0).stdout, &["thread 1\\u{1b}"]);
}

#[test]
fn an_endless_kernel_meets_the_step_limit() {
    let report = run("endless", "", "--grid 2147483647 --block 1024 --max-steps 1e4").json(1);
    assert_eq!(report["findings"][0]["kind"], "step-limit");
}

#[test]
fn the_number_of_sms_sets_a_grid_stride_grid() {
    let report = warplab("scale --variant grid-stride --n 10000 --sms 2").json(0);
    assert_eq!(report["launch"]["grid"], json!([16, 1, 1]));
    warplab("scale --sms 0").fails_with("usage");
}

#[test]
fn auto_falls_back_on_the_simulator_and_says_why() {
    let report = warplab("scale --n 10 --device auto").env("CUDA_VISIBLE_DEVICES", "").json(0);
    assert_eq!((&report["device"]["kind"], &report["verified"]), (&json!("sim"), &json!(true)));
    assert_mentions(report["device"]["reason"].as_str().unwrap(), &["no GPU to use: "]);
}

#[test]
fn gaps_that_repeat_get_a_warning_with_their_pattern() {
    let rows = || run("whole_quads", "u16:120=uninit u32=30", "--grid 4 --block 32");
    assert_mentions(
        &rows().finish().exits(0).stdout,
        &["warning: nothing wrote the last 2 of every 30 elements"],
    );
    let pattern = &rows().json(0)["buffers"][0]["unwritten"]["pattern"];
    assert_eq!(*pattern, json!({ "period": 60, "start": 56, "length": 4 }));
}

#[test]
fn bytes_that_nothing_wrote_are_counted() {
    let store = |buffer| run("store", &format!("u8=0 {buffer} i64=-1"), ONE_THREAD);
    let unwritten = |buffer| store(buffer).json(0)["buffers"][0]["unwritten"].take();
    assert_eq!(unwritten("i64:40=uninit"), serde_json::json!({ "bytes": 312, "first_byte": 8 }));
    assert!(unwritten("i64:1=uninit").is_null() && unwritten("i64:40=zeros").is_null());
    let report = store("i64:40=uninit").finish().stdout;
    assert_mentions(&report, &["never written: 312 bytes, the first at byte 8"]);
}

/// On one SM, which holds 8 such blocks at 32 registers a thread and 2 at 128.
fn grid_barrier(flags: &str) -> std::process::Command {
    run("grid_barrier", "u32:1=zeros", &format!("--block 256 --sms 1 --max-steps 5000 {flags}"))
}

#[test]
fn only_as_many_blocks_meet_as_their_registers_let_be_resident() {
    assert_eq!(first(&grid_barrier("--grid 8").json(0), 0), "8");
    assert_eq!(first(&grid_barrier("--grid 2 --registers 128").json(0), 0), "2");
    let hung = grid_barrier("--grid 8 --registers 128").json(1);
    assert_eq!((&hung["findings"][0]["kind"], first(&hung, 0)), (&json!("step-limit"), "2".into()));
}

#[test]
fn a_cooperative_grid_must_be_resident() {
    assert_eq!(first(&grid_barrier("--cooperative --grid 8").json(0), 0), "8");
    let refusal =
        grid_barrier("--cooperative --grid 3 --registers 128").fails_with("illegal-launch");
    assert_mentions(&refusal, &["all its 3 blocks", "holds 2"]);
}

#[test]
fn a_device_older_than_the_target_is_refused() {
    let refusal = grid_barrier("--grid 1 --device sim:sm_60").fails_with("invalid-ptx");
    assert_mentions(&refusal, &["sm_70 or newer", "sm_60"]);
}
