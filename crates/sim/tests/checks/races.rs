//! Races and their absence at a size where batches, thinning and long hand-over chains come in.

use crate::engine::{Case, case};
use warplab_grid::Dim3;
use warplab_sim::finding::{Fault, Finding, Kind};

fn findings(case: Case) -> Vec<Finding> {
    case.run().outcome.findings
}

#[test]
fn findings_do_not_depend_on_the_number_of_cores() {
    // Each block also overwrites the first word of the next, and the last runs off the buffer.
    let body = "ld.global.u32 %r1, [%at];\nadd.u32 %r1, %r1, %i;\nst.global.u32 [%at+4], %r1;";
    let on = |cores| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores).build().unwrap();
        pool.install(|| findings(Case { words: 100_000, ..case(100_000, 1, body) }))
    };
    let serial = on(1);
    let summary: Vec<_> = serial.iter().map(|finding| (finding.kind(), finding.count)).collect();
    assert_eq!(summary, [(Kind::DataRace, 99_999), (Kind::OutOfBounds, 1)]);
    assert_eq!(on(5), serial);
}

#[test]
fn one_write_races_with_a_read_that_many_blocks_followed() {
    let body = "ld.global.u32 %r1, [%data];\nbar.sync 0;
        setp.eq.u32 %p1, %i, 76799;\n@%p1 st.global.u8 [%data+3], %t;";
    let [finding] = &findings(case(300, 256, body))[..] else { panic!("not one finding") };
    let Fault::DataRace(race) = &finding.fault else { panic!("{finding}") };
    assert_eq!((finding.block, race.other.block.x < 299), (Dim3::new(299, 0, 0), true));
}

#[test]
fn blocks_may_own_neighbouring_bytes() {
    let body = "cvt.u64.u32 %rd1, %b; add.u64 %rd1, %rd1, %data; st.global.u8 [%rd1], %b;";
    assert_eq!(findings(case(1000, 1, body)), []);
}

#[test]
fn a_lock_orders_thousands_of_threads() {
    let body =
        "SPIN: atom.acquire.global.cas.b32 %r1, [%data], 0, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra SPIN;
        rem.u32 %r2, %i, 37; mad.wide.u32 %rd1, %r2, 4, %data;
        ld.global.u32 %r2, [%rd1+4]; add.u32 %r2, %r2, 1; st.global.u32 [%rd1+4], %r2;
        membar.gl; atom.global.exch.b32 %r1, [%data], 0;";
    case(74, 64, body).gives(|word| if (1..=37).contains(&word) { 128 } else { 0 });
}

/// Each block waits for the flag of the one before, and then reads the first block's word.
fn relay(fence_in_block_7: bool) -> Vec<Finding> {
    let skipped = if fence_in_block_7 { u32::MAX } else { 7 };
    let body = format!(
        "setp.eq.u32 %p1, %b, 0; @%p1 st.global.u32 [%data], 5; @%p1 bra PASS;
        WAIT: ld.acquire.gpu.global.u32 %r1, [%at]; setp.eq.u32 %p2, %r1, 0; @%p2 bra WAIT;
        ld.global.u32 %r2, [%data];
        PASS: setp.ne.u32 %p3, %b, {skipped}; @%p3 membar.gl; atom.global.add.u32 %r1, [%at+4], 1;"
    );
    findings(Case { words: 21, ..case(20, 1, &body) })
}

#[test]
fn order_passes_along_a_chain_of_flags_until_a_fence_is_missing() {
    assert_eq!(relay(true), []);
    let [finding] = &relay(false)[..] else { panic!("not one finding") };
    assert_eq!((finding.kind(), finding.block.x, finding.count), (Kind::DataRace, 8, 12));
}

#[test]
fn a_block_may_wait_for_a_later_one() {
    let body = "setp.eq.u32 %p1, %b, 1; @%p1 st.global.u32 [%data+4], 9;
        @%p1 st.release.gpu.global.u32 [%data], 1;
        WAIT: ld.acquire.gpu.global.u32 %r1, [%data]; setp.eq.u32 %p2, %r1, 0; @%p2 bra WAIT;
        ld.global.u32 %r2, [%data+4];";
    case(2, 1, body).gives(|word| [1, 9][word as usize]);
}

#[test]
fn a_compare_and_swap_loop_may_start_from_a_plain_read() {
    let maximum = "ld.global.u32 %r4, [%data]; mov.b32 %r1, %r4;
        AGAIN: max.u32 %r2, %r1, %i; atom.global.cas.b32 %r3, [%data], %r1, %r2;
        setp.ne.u32 %p1, %r1, %r3; mov.b32 %r1, %r3; @%p1 bra AGAIN;";
    case(2, 40, maximum).gives(|word| if word == 0 { 79 } else { 0 });
    let unchecked = "ld.global.u32 %r1, [%data]; atom.global.add.u32 %r3, [%data], %r1;";
    assert_eq!(case(2, 40, unchecked).run().kinds(), [Kind::DataRace]);
}

#[test]
fn a_read_by_another_warp_outlives_hundreds_of_newer_reads() {
    let body = "setp.eq.u32 %p1, %t, 0; @%p1 ld.global.u32 %r1, [%data];
        setp.lt.u32 %p1, %t, 32; @%p1 ret; mov.u32 %r2, 0;
        READ: ld.global.u32 %r1, [%data]; ld.global.u32 %r1, [%data+4];
        add.u32 %r2, %r2, 1; setp.lt.u32 %p1, %r2, 300; @%p1 bra READ;
        bar.warp.sync -1; setp.eq.u32 %p1, %t, 63; @%p1 st.global.u32 [%data], %t;";
    let [finding] = &findings(case(1, 64, body))[..] else { panic!("not one finding") };
    let Fault::DataRace(race) = &finding.fault else { panic!("{finding}") };
    assert_eq!((finding.thread.x, race.other.thread.x), (63, 0));
}

#[test]
fn a_shuffle_passes_on_a_flag_but_orders_nothing_of_its_own() {
    let last_warp = "st.global.u32 [%at+4], %i; membar.gl; bar.warp.sync -1;
        setp.eq.u32 %p1, %t, 0; @%p1 atom.acquire.global.add.u32 %r1, [%data], 1;
        shfl.sync.idx.b32 %r1, %r1, 0, 31, -1; setp.eq.u32 %p2, %r1, 1; @%p2 ld.global.u32 %r2, [%at+-124];";
    assert_eq!(findings(Case { words: 65, ..case(2, 32, last_warp) }), []);
    let neighbour = "membar.gl; st.global.u32 [%at], %i; shfl.sync.idx.b32 %r1, %t, 0, 31, -1;
        ld.global.u32 %r2, [%at+4];";
    assert_eq!(Case { words: 33, ..case(1, 32, neighbour) }.run().kinds(), [Kind::DataRace]);
}

#[test]
fn the_first_guess_is_followed_into_the_calls_of_a_debug_build() {
    let declarations = "
        .func swap(.param .b64 p, .param .b32 old, .param .b32 new) { .reg .b32 %r<3>; .reg .b64 %p;
            ld.param.b64 %p, [p]; ld.param.b32 %r1, [old]; ld.param.b32 %r2, [new];
            atom.global.cas.b32 %r1, [%p], %r1, %r2; }";
    for (arguments, expected) in [("read, own", &[][..]), ("own, read", &[Kind::DataRace])] {
        let body = &format!(
            "ld.global.u32 %r1, [%data]; {{ .param .b64 p; .param .b32 read; .param .b32 own;
            st.param.b64 [p], %data; st.param.b32 [read], %r1; st.param.b32 [own], %i;
            call swap, (p, {arguments}); }}"
        );
        let mut kinds = Case { declarations, ..case(1, 40, body) }.run().kinds();
        kinds.dedup();
        assert_eq!(kinds, expected);
    }
}
