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
fn all_blocks_share_a_limit_on_work() {
    let ran = |blocks| {
        Case { max_work: Some(10_000), ..case(blocks, 1, "st.global.u32 [%at], 1;") }.run()
    };
    assert_eq!(ran(10).kinds(), []);
    let stopped = ran(10_000);
    assert_eq!(stopped.kinds(), [Kind::StepLimit]);
    let first_left_out = stopped.outcome.findings[0].block.x;
    assert_eq!(stopped.words, Vec::from_iter((0..10_000).map(|at| u32::from(at < first_left_out))));
}

#[test]
fn the_first_block_halting_keeps_the_others_from_starting() {
    let body = "st.global.u32 [%at], 1; setp.eq.u32 %p1, %b, 0; TOP: @%p1 bra TOP;";
    let ran = Case { max_steps: Some(100), ..case(4, 1, body) }.run();
    assert_eq!((ran.kinds(), ran.words), (vec![Kind::StepLimit], vec![1, 0, 0, 0]));
}

/// Whether the launch is proven endless, well within a limit that would otherwise stop it.
fn is_endless(blocks: u32, threads: u32, body: &str) -> bool {
    let (declarations, max_steps) = (".global .u32 flag; .shared .u32 near;", Some(3_000_000));
    let ran = Case { declarations, max_steps, ..case(blocks, threads, body) }.run();
    ran.outcome.findings.iter().any(|finding| finding.to_string().contains("does not end"))
}

#[test]
fn a_loop_that_makes_no_progress_is_said_not_to_end() {
    for (blocks, threads, body) in [
        (1000, 1024, "TOP: bar.sync 0; bra TOP;"),
        // What changes has no say in the loop.
        (
            4,
            64,
            "TOP: ld.global.u32 %r1, [%at]; add.u32 %r1, %r1, 1; st.global.u32 [%at], %r1; bra TOP;",
        ),
        (
            4,
            40,
            "mov.u32 %r1, 0; TOP: add.u32 %r1, %r1, 2; and.b32 %r1, %r1, 15; setp.ne.u32 %p1, %r1, 7; @%p1 bra TOP;",
        ),
        (
            9,
            1,
            "TOP: st.global.u32 [%at], %b; ld.global.u32 %r1, [%at]; setp.eq.u32 %p1, %r1, 5; @%p1 bra TOP;",
        ),
        (
            200,
            64,
            "mov.u32 %r2, 0; TOP: add.u32 %r2, %r2, 1; ld.volatile.global.u32 %r1, [flag]; setp.eq.u32 %p1, %r1, 0; @%p1 bra TOP;",
        ),
        (
            200,
            64,
            "TOP: ld.volatile.global.u32 %r1, [flag]; bar.sync 0; setp.eq.u32 %p1, %r1, 0; @%p1 bra TOP;",
        ),
        (
            1,
            8,
            "TOP: atom.global.cas.b32 %r1, [flag], 0, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra TOP;",
        ),
    ] {
        assert!(is_endless(blocks, threads, body), "{body}");
    }
}

#[test]
fn a_loop_that_ends_is_never_said_not_to() {
    let count_in = |space: &str, place: &str| {
        format!(
            "st.{space}.u32 [{place}], 0;
            TOP: ld.{space}.u32 %r1, [{place}]; add.u32 %r1, %r1, 1; st.{space}.u32 [{place}], %r1;
            setp.lt.u32 %p1, %r1, 100000; mov.u32 %r1, 0; @%p1 bra TOP;"
        )
    };
    let by_clock =
        "TOP: mov.u32 %r1, %clock; setp.lt.u32 %p1, %r1, 2000000; mov.u32 %r1, 0; @%p1 bra TOP;";
    let for_a_later_lane = "setp.ne.u32 %p1, %t, 0; @%p1 bra SET;
        TOP: ld.global.u32 %r1, [flag]; setp.eq.u32 %p2, %r1, 0; @%p2 bra TOP;
        SET: st.global.u32 [flag], 1;";
    let for_a_slow_block = "mov.u32 %r2, 0;
        TOP: ld.volatile.global.u32 %r1, [flag]; add.u32 %r2, %r2, %b;
        setp.eq.u32 %p2, %r2, 450000; @%p2 red.global.add.u32 [flag], 1;
        setp.eq.u32 %p1, %r1, 0; @%p1 bra TOP;";
    assert!(!is_endless(1, 1, &count_in("global", "flag")));
    assert!(!is_endless(1, 1, &count_in("shared", "near")));
    assert!(!is_endless(1, 1, by_clock));
    assert!(!is_endless(1, 2, for_a_later_lane));
    assert!(!is_endless(2, 32, for_a_slow_block));
}

#[test]
fn a_block_that_frees_another_and_then_waits_for_it_is_not_stuck() {
    let poll = "ld.volatile.global.u32 %r1, [flag];".repeat(60);
    // Block 1 only seems to wait. With these counts it runs alone when it raises the flag, just
    // before the watchdog keeps a new sample.
    for passes in [780, 812, 876, 1004] {
        let body = format!(
            "setp.eq.u32 %p3, %t, 0; setp.eq.u32 %p1, %b, 0; @%p1 bra FIRST; mov.u32 %r2, 0;
            SLOW: {poll} add.u32 %r2, %r2, 1; setp.lt.u32 %p1, %r2, {passes}; @%p1 bra SLOW;
            @%p3 red.global.add.u32 [flag], 1;
            BACK: {poll} setp.ne.u32 %p1, %r1, 2; @%p1 bra BACK; ret;
            FIRST: {poll} setp.eq.u32 %p1, %r1, 0; @%p1 bra FIRST;
            @%p3 red.global.add.u32 [flag], 1;"
        );
        Case { declarations: ".global .u32 flag;", ..case(2, 32, &body) }.gives(|_| 0);
    }
}

#[test]
fn a_loop_that_is_stopped_at_the_limit_may_only_be_long() {
    let body = "TOP: add.u32 %i, %i, 2; setp.ne.u32 %p1, %i, 1; @%p1 bra TOP;";
    let ran = Case { max_steps: Some(1_000_000), ..case(1, 1, body) }.run();
    ran.assert_finding(Kind::StepLimit, "stopped, still running after 1,000,000 instructions");
}

#[test]
fn endless_recursion_overflows_the_stack() {
    let body = "{ .param .b32 a; .param .b32 r; st.param.b32 [a], -1; call (r), sum, (a); }";
    let ran = Case { declarations: SUM, ..case(1, 32, body) }.run();
    assert!(ran.outcome.halted);
    ran.assert_finding(Kind::Trap, "deep");
}

#[test]
fn long_printing_is_cut_short() {
    // The format is "%50000d".
    let declarations =
        &SYSTEM.replace("[5] = {37, 100, 44, 32, 0}", "[8] = {37, 53, 48, 48, 48, 48, 100}");
    let body = format!("TOP: {PRINT} add.u32 %b, %b, 1; setp.lt.u32 %p1, %b, 12; @%p1 bra TOP;");
    let ran = Case { declarations, ..case(1, 32, &body) }.run();
    assert_eq!((ran.kinds(), ran.outcome.output_truncated), (vec![], true));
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

#[test]
fn a_stopped_wait_is_shown_at_its_read() {
    for read in ["ld.volatile.global.u32 %r1, [%data];", "ld.global.u32 %r1, [%data];"] {
        let body = format!(
            "mov.u32 %r2, 0;
            TOP: mov.u32 %r3, %r2; ld.global.u32 %r4, [%at];
            {read}
            add.u32 %r2, %r3, %r4; setp.eq.u32 %p1, %r1, 0; @%p1 bra TOP;"
        );
        for max_steps in [Some(100), None] {
            let case = Case { max_steps, ..case(1, 1, &body) };
            let line = case.text().lines().position(|line| line.contains(read)).unwrap() + 1;
            let ran = case.run();
            assert_eq!(ran.kinds(), [Kind::StepLimit]);
            assert_eq!(ran.outcome.findings[0].source.line as usize, line, "{read} {max_steps:?}");
        }
    }
}
