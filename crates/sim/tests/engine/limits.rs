//! Kernels that would never end, or would never stop growing.

use super::calls::{PRINT, SUM, SYSTEM};
use super::{Case, HEADER, case};
use warplab_sim::finding::Kind;
use warplab_sim::{Config, Error, Simulator};

#[test]
fn the_step_limit_ends_a_huge_grid_at_its_first_hit() {
    let case =
        Case { max_steps: Some(1000), ..case(i32::MAX as u32, 1024, "TOP: bar.sync 0; bra TOP;") };
    let ran = case.run();
    assert_eq!((ran.kinds(), ran.outcome.halted), (vec![Kind::StepLimit], true));
    assert_eq!(ran.outcome.findings[0].block.x, 0);
}

#[test]
fn blocks_after_the_one_that_halts_leave_no_trace() {
    let body = "st.global.u32 [%at], 1; setp.eq.u32 %p1, %b, 3; TOP: @%p1 bra TOP;";
    let ran = Case { max_steps: Some(100_000), ..case(64, 1, body) }.run();
    assert_eq!(ran.words, (0..64).map(|block| u32::from(block <= 3)).collect::<Vec<_>>());
}

#[test]
fn the_step_limit_counts_each_warps_instructions() {
    let steps = |limit| Case { max_steps: Some(limit), ..case(2, 64, "") }.run().outcome.halted;
    assert_eq!((steps(6), steps(7)), (true, false));
}

#[test]
fn the_first_block_halting_keeps_the_others_from_starting() {
    let body = "st.global.u32 [%at], 1; setp.eq.u32 %p1, %b, 0; TOP: @%p1 bra TOP;";
    let ran = Case { max_steps: Some(100), ..case(4, 1, body) }.run();
    assert_eq!((ran.kinds(), ran.words), (vec![Kind::StepLimit], vec![1, 0, 0, 0]));
}

#[test]
fn endless_recursion_overflows_the_stack() {
    let body = "{ .param .b32 a; .param .b32 r; st.param.b32 [a], -1; call (r), sum, (a); }";
    let ran = Case { declarations: SUM, ..case(1, 32, body) }.run();
    assert!(ran.outcome.halted);
    ran.assert_finding(Kind::Trap, "deep");
}

#[test]
fn endless_printing_is_cut_short_and_ends() {
    // The format is "%50000d".
    let declarations =
        &SYSTEM.replace("[5] = {37, 100, 44, 32, 0}", "[8] = {37, 53, 48, 48, 48, 48, 100}");
    let ran = Case { declarations, ..case(1, 32, &format!("TOP: {PRINT} bra TOP;")) }.run();
    assert_eq!((ran.kinds(), ran.outcome.output_truncated), (vec![Kind::StepLimit], true));
    assert!(ran.outcome.output.len() <= 16 << 20);
}

#[test]
fn a_module_that_does_not_fit_is_refused_and_holds_nothing() {
    let mut sim = Simulator::new(Config { memory: 4096, ..Config::default() });
    let refused = sim.load(&format!("{HEADER} .global .b8 small[8]; .global .b8 large[4096];"));
    assert!(matches!(refused, Err(Error::OutOfMemory { name, .. }) if name == "large"));
    assert_eq!(sim.available(), 4096);
}

#[test]
fn a_device_loads_only_the_targets_that_a_gpu_of_its_kind_loads() {
    let load = |target: &str, device: &str| {
        let mut sim = Simulator::new(Config { arch: device.parse().unwrap(), ..Config::default() });
        let loaded = sim.load(&format!(".version 8.8 .target {target} .address_size 64"));
        loaded.err().map(|error| error.to_string()).unwrap_or_default()
    };
    assert!(load("sm_70", "sm_60").contains("needs sm_70 or newer, and the device is sm_60"));
    assert!(load("sm_90a", "sm_75").contains("sim:sm_90"));
    assert!(load("sm_90a", "sm_100").contains("exactly sm_90"));
    assert_eq!([load("sm_90a", "sm_90"), load("sm_70", "sm_107")], ["", ""]);
}
