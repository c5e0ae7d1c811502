//! A lane, a warp or a block that waits lets the others go on.

use super::{Case, case};
use warplab_sim::finding::Kind;

const FLAG: &str = ".global .u32 flag;";

#[test]
fn every_lane_gets_a_spin_lock_in_turn() {
    let body = "
        TRY: atom.global.cas.b32 %r1, [flag], 0, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra TRY;
        membar.gl; ld.global.u32 %r2, [%data]; add.u32 %r2, %r2, 1; st.global.u32 [%data], %r2;
        membar.gl; atom.global.exch.b32 %r1, [flag], 0;";
    Case { declarations: FLAG, words: 1, ..case(3, 70, body) }.gives(|_| 210);
}

#[test]
fn threads_take_turns_against_index_order() {
    let body = "
        sub.u32 %r2, 199, %i;
        WAIT: ld.acquire.gpu.global.u32 %r1, [flag]; setp.ne.u32 %p1, %r1, %r2; @%p1 bra WAIT;
        st.global.u32 [%at], %r1; add.u32 %r1, %r1, 1; st.release.gpu.global.u32 [flag], %r1;";
    Case { declarations: FLAG, ..case(5, 40, body) }.gives(|i| 199 - i);
}

#[test]
fn a_block_may_wait_for_a_later_one_in_a_loop_with_a_barrier() {
    let body = "sub.u32 %r2, 2, %b;
        WAIT: ld.volatile.global.u32 %r1, [flag]; setp.eq.u32 %p1, %r1, %r2;
        bar.red.and.pred %p2, 0, %p1; @!%p2 bra WAIT;
        st.global.u32 [%at], %r1; setp.eq.u32 %p3, %t, 0; @%p3 red.global.add.u32 [flag], 1;";
    Case { declarations: FLAG, ..case(3, 64, body) }.gives(|i| 2 - i / 64);
}

const GRID_BARRIER: &str = "
    setp.ne.u32 %p1, %t, 0; @%p1 bra WAITED;
    red.global.add.u32 [flag], 1; mov.u32 %r2, %nctaid.x;
    WAIT: ld.volatile.global.u32 %r1, [flag]; setp.lt.u32 %p1, %r1, %r2; @%p1 bra WAIT;
    WAITED: bar.sync 0; st.global.u32 [%at], 1;";

#[test]
fn a_grid_that_fits_the_gpu_passes_a_grid_wide_barrier() {
    Case { declarations: FLAG, ..case(64, 64, GRID_BARRIER) }.gives(|_| 1);
}

#[test]
fn a_grid_too_large_to_be_resident_hangs_at_one_as_a_gpu_would() {
    let case = Case { declarations: FLAG, max_steps: Some(500), ..case(65, 64, GRID_BARRIER) };
    assert_eq!(case.run().kinds(), [Kind::StepLimit]);
}

#[test]
fn a_long_loop_of_atomics_that_change_nothing_is_no_wait() {
    let body = "mov.u32 %r1, 0;
        NEXT: atom.global.max.u32 %r2, [flag], 0; add.u32 %r1, %r1, 1;
        setp.lt.u32 %p1, %r1, 70000; @%p1 bra NEXT; st.global.u32 [%at], %r1;";
    Case { declarations: FLAG, ..case(2, 32, body) }.gives(|_| 70_000);
}
