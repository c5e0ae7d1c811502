//! Scopes, release and acquire patterns and widths, as the PTX memory model has them.

use crate::engine::{Case, case};
use warplab_sim::finding::Hazard::{self, *};
use warplab_sim::finding::{Fault, Finding, Kind};

/// How two threads are launched: as blocks and threads, the second being the last of the grid.
const TWO_BLOCKS: (u32, u32) = (2, 1);
const TWO_WARPS: (u32, u32) = (1, 33);

fn hazards(case: Case) -> Vec<Hazard> {
    let hazard = |finding: &Finding| match &finding.fault {
        Fault::DataRace(race) => race.hazard,
        _ => panic!("{finding}"),
    };
    Case { words: 8, ..case }.run().outcome.findings.iter().map(hazard).collect()
}

fn between((blocks, threads): (u32, u32), first: &str, second: &str) -> Vec<Hazard> {
    let last = blocks * threads - 1;
    let body = format!(
        "setp.eq.u32 %p1, %i, {last}; @%p1 bra SECOND; setp.ne.u32 %p1, %i, 0; @%p1 ret;
        {first}\nret; SECOND: {second}"
    );
    hazards(Case { declarations: ".shared .u32 word;", ..case(blocks, threads, &body) })
}

/// One thread writes a word and does `raise`. The other spins on `poll`, and then does `read`.
fn hand_over(launch: (u32, u32), raise: &str, poll: &str, read: &str) -> Vec<Hazard> {
    let spin = format!("SPIN: {poll}.u32 %r1, [%data]; setp.eq.u32 %p2, %r1, 0; @%p2 bra SPIN;");
    between(launch, &format!("st.u32 [%data+4], 7; {raise}"), &format!("{spin}\n{read}"))
}

const RAISE: &str = "st.relaxed.gpu.u32 [%data], 1;";
const RELEASE: &str = "st.release.gpu.u32 [%data], 1;";
const READ: &str = "ld.u32 %r2, [%data+4];";

#[test]
fn only_a_release_pattern_hands_over() {
    for (before, expected) in [
        ("membar.gl;", &[][..]),
        ("fence.acq_rel.gpu;", &[]),
        ("fence.release.sys;", &[]),
        ("st.release.gpu.u32 [%data], 0;", &[]),
        ("", &[Unordered]),
        ("fence.acquire.gpu;", &[Unordered]),
        ("fence.sc.cta;", &[Unordered]),
        ("st.release.gpu.u32 [%data+12], 1;", &[Unordered]),
    ] {
        let raise = format!("{before} {RAISE}");
        assert_eq!(hand_over(TWO_BLOCKS, &raise, "ld.acquire.gpu", READ), expected, "{before}");
    }
}

#[test]
fn a_plain_read_after_a_flag_needs_an_acquire_that_reaches_the_writer() {
    for (launch, poll, then, expected) in [
        (TWO_BLOCKS, "ld.acquire.gpu", "", &[][..]),
        (TWO_BLOCKS, "ld.volatile", "membar.gl;", &[]),
        (TWO_BLOCKS, "ld.relaxed.gpu", "fence.acquire.gpu;", &[]),
        (TWO_BLOCKS, "ld.relaxed.gpu", "ld.acquire.gpu.u32 %r3, [%data];", &[]),
        (TWO_BLOCKS, "ld.acquire.gpu", "ld.relaxed.gpu.u32 %r3, [%data];", &[]),
        (TWO_BLOCKS, "ld.volatile", "bar.sync 0; membar.gl;", &[]),
        (TWO_WARPS, "ld.volatile", "membar.cta;", &[]),
        (TWO_WARPS, "ld.acquire.cta", "", &[]),
        (TWO_WARPS, "ld.volatile", "", &[NoAcquire]),
        (TWO_BLOCKS, "ld.relaxed.gpu", "", &[NoAcquire]),
        (TWO_BLOCKS, "ld.volatile", "bar.sync 0;", &[NoAcquire]),
        (TWO_BLOCKS, "ld.volatile", "membar.cta;", &[NoAcquire]),
        (TWO_BLOCKS, "ld.volatile", "fence.release.gpu;", &[NoAcquire]),
        (TWO_BLOCKS, "ld.volatile", "ld.acquire.gpu.u32 %r3, [%data+12];", &[NoAcquire]),
    ] {
        let found = hand_over(launch, RELEASE, poll, &format!("{then} {READ}"));
        assert_eq!(found, expected, "{poll}, {then}");
    }
    let past_the_cache = "ld.volatile.u32 %r2, [%data+4];";
    assert_eq!(hand_over(TWO_BLOCKS, RELEASE, "ld.volatile", past_the_cache), []);
    assert!(!NoAcquire.is_error());
}

#[test]
fn a_reduction_reads_no_flag() {
    let send = format!("st.u32 [%data+4], 7; {RELEASE}");
    let after = |update: &str| between(TWO_BLOCKS, &send, &format!("{update} membar.gl; {READ}"));
    assert_eq!(after("atom.add.u32 %r1, [%data], 1;"), []);
    assert_eq!(after("red.add.u32 [%data], 1;"), [Unordered]);
}

#[test]
fn the_thread_that_raises_a_flag_must_fence_itself() {
    for (fencer, expected) in [(32, &[][..]), (0, &[Unordered])] {
        let body = format!(
            "setp.eq.u32 %p1, %b, 1; @%p1 bra READER;
            setp.eq.u32 %p1, %t, 0; @%p1 st.u32 [%data+4], 7; @%p1 membar.gl; bar.sync 0;
            setp.eq.u32 %p1, %t, {fencer}; @%p1 membar.gl;
            setp.eq.u32 %p1, %t, 32; @%p1 {RAISE} ret;
            READER: ld.acquire.gpu.u32 %r1, [%data]; {READ}"
        );
        assert_eq!(hazards(case(2, 64, &body)), expected);
    }
}

#[test]
fn strong_accesses_meet_within_their_scope_and_at_one_width() {
    const ADD: &str = "red.add.u32 [%data], 1;";
    const ADD_IN_BLOCK: &str = "red.cta.add.u32 [%data], 1;";
    const ADD_PAIR: &str = "mov.b32 %r1, 0; red.add.noftz.f16x2 [%data], %r1;";
    const LOAD: &str = "ld.volatile.u32 %r1, [%data];";
    const STORE: &str = "st.volatile.u32 [%data], %i;";
    const UPDATE: &str =
        "ld.volatile.u32 %r1, [%data]; add.u32 %r1, %r1, 1; st.volatile.u32 [%data], %r1;";
    for (launch, one, other, expected) in [
        (TWO_WARPS, ADD_IN_BLOCK, ADD_IN_BLOCK, &[][..]),
        (TWO_BLOCKS, ADD_IN_BLOCK, ADD_IN_BLOCK, &[BlockScope]),
        (TWO_BLOCKS, ADD_IN_BLOCK, ADD, &[BlockScope]),
        (TWO_BLOCKS, "ld.relaxed.cta.u32 %r1, [%data];", STORE, &[BlockScope]),
        (TWO_WARPS, "red.add.u64 [%data], 1;", "red.add.u32 [%data+4], 1;", &[MixedWidths]),
        (TWO_WARPS, "st.volatile.u8 [%data+1], 1;", LOAD, &[MixedWidths]),
        (TWO_WARPS, "ld.volatile.v2.u32 {%r1, %r2}, [%data];", ADD, &[]),
        (
            TWO_BLOCKS,
            ADD_PAIR,
            ".reg .b16 %h; mov.b16 %h, 0; red.add.noftz.f16 [%data+2], %h;",
            &[],
        ),
        (TWO_BLOCKS, ADD_PAIR, ADD, &[MixedWidths]),
        (TWO_BLOCKS, STORE, LOAD, &[]),
        (TWO_BLOCKS, STORE, STORE, &[]),
        (TWO_WARPS, ADD, LOAD, &[]),
        (TWO_WARPS, UPDATE, LOAD, &[]),
        (TWO_BLOCKS, UPDATE, UPDATE, &[VolatileUpdate]),
        (TWO_BLOCKS, STORE, "ld.u32 %r1, [%data];", &[Unordered]),
        (
            TWO_WARPS,
            "st.volatile.shared.u32 [word], 1;",
            "st.volatile.shared.u32 [word], 2;",
            &[Unordered],
        ),
    ] {
        assert_eq!(between(launch, one, other), expected, "{one} {other}");
        assert_eq!(between(launch, other, one), expected, "{other} {one}");
    }
}

#[test]
fn the_scratch_space_of_cooperative_groups_is_not_judged() {
    let store = |to: &str| format!("mov.u32 %r1, {to}; st.shared.u32 [%r1], %t;");
    assert_eq!(hazards(case(1, 32, &store("%reserved_smem_offset_1"))), []);
    let declarations = ".shared .u32 word;";
    assert_eq!(hazards(Case { declarations, ..case(1, 32, &store("word")) }), [Unordered]);
}

#[test]
fn before_sm_80_that_space_is_known_by_the_line_table() {
    for (header, expected) in
        [(".h", &[][..]), ("/details/reduce.h", &[]), ("/details/async.h", &[Unordered])]
    {
        let declarations = &format!(
            ".shared .u32 word;
            .file 1 \"/usr/local/cuda/include/cooperative_groups{header}\"\n"
        );
        let body = ".loc 1 90 1\nst.shared.u32 [word], %t;";
        assert_eq!(hazards(Case { declarations, ..case(1, 32, body) }), expected);
    }
}

/// Each of 64 threads writes its word and reads one of the other 32, between two `sync`s.
fn exchange_between(set_up: &str, sync: &str, sync_between: bool) -> String {
    let between = if sync_between { sync } else { "" };
    format!(
        "{set_up} {sync} st.global.u32 [%at], %i; {between}
        xor.b32 %r5, %i, 32; mad.wide.u32 %rd5, %r5, 4, %data; ld.global.u32 %r5, [%rd5]; {sync}"
    )
}

#[test]
fn a_barrier_in_memory_orders_nothing_between_two_of_its_waits() {
    let workspace = "mov.u32 %r1, %envreg1; mov.u32 %r2, %envreg2; mov.b64 %rd1, {%r2, %r1};
        setp.eq.u32 %p1, %b, 0; selp.b32 %r1, 0x7fffffff, 1, %p1; setp.ne.u32 %p1, %t, 0;";
    let grid_sync = "{ bar.sync 0; @%p1 bra DONE; atom.add.release.gpu.u32 %r2, [%rd1+4], %r1;
        WAIT: ld.acquire.gpu.u32 %r3, [%rd1+4]; xor.b32 %r3, %r3, %r2;
        setp.ge.s32 %p2, %r3, 0; @%p2 bra WAIT; DONE: bar.sync 0; }";
    let init = "setp.eq.u32 %p1, %t, 0; @%p1 mbarrier.init.shared.b64 [word], 64; bar.sync 0;";
    let arrive_and_wait = "{ mbarrier.arrive.shared.b64 %rd1, [word];
        WAIT: mbarrier.test_wait.shared.b64 %p2, [word], %rd1; @!%p2 bra WAIT; }";
    for (blocks, set_up, sync) in [(2, workspace, grid_sync), (1, init, arrive_and_wait)] {
        for sync_between in [false, true] {
            let body = exchange_between(set_up, sync, sync_between);
            let (declarations, cooperative) = (".shared .u64 word;", true);
            let ran = Case { declarations, cooperative, ..case(blocks, 64 / blocks, &body) }.run();
            assert_eq!(ran.kinds().contains(&Kind::DataRace), !sync_between, "{body}");
            for finding in &ran.outcome.findings {
                assert_eq!(finding.kind(), Kind::DataRace, "{body}");
                assert_eq!(finding.wording().help.contains("grid.sync()"), blocks > 1, "{finding}");
            }
        }
    }
}
