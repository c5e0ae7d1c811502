//! The help under a finding fits the kernel. The corpus has more, with their whole text.

use crate::engine::{Case, case};
use warplab_sim::finding::Wording;

fn wording(case: Case) -> Wording {
    case.run().outcome.findings[0].wording()
}

#[track_caller]
fn assert_help(case: Case, expected: &str) {
    let help = wording(case).help;
    assert!(help.contains(expected), "{help}");
}

#[test]
fn a_guard_is_advised_only_where_there_is_none() {
    const NONE: &str = "guard the access";
    const LOOSE: &str = "the kernel's guard lets this through";
    for (before, expected) in [
        ("", NONE),
        ("setp.gt.u32 %p1, %i, 32; @%p1 ret;", LOOSE),
        ("setp.le.u32 %p1, %i, 32; @%p1", LOOSE),
        ("setp.gt.u32 %p1, %i, 32; @%p1 bra END; setp.eq.u64 %p2, %data, 0; @%p2 bra END;", LOOSE),
        // None of these decides whether the store runs for this index.
        ("setp.eq.u64 %p1, %data, 0; @%p1 ret;", NONE),
        ("setp.gt.u32 %p1, %i, 3; @%p1 bra JOIN; mov.u32 %r1, 1; JOIN:", NONE),
        ("mov.u32 %r1, %i; L: add.u32 %r1, %r1, 9; setp.lt.u32 %p1, %r1, 50; @%p1 bra L;", NONE),
    ] {
        let body = &format!("{before} st.global.u32 [%at], 1; END:");
        assert_help(Case { words: 32, ..case(2, 20, body) }, expected);
    }
    let looked_up = "ld.global.u32 %r1, [%at]; mad.wide.u32 %rd1, %r1, 4, %data;
        ld.global.u32 %r2, [%rd1+400];";
    assert_help(case(1, 8, looked_up), "a value in memory");
}

#[test]
fn an_index_that_overflowed_is_not_taken_for_a_missing_guard() {
    let at = |index: i32| format!("mad.wide.s32 %rd1, {index}, 4, %data; st.u32 [%rd1], 1;");
    assert_help(case(1, 1, &at(i32::MIN)), "overflow of `i32`");
    assert_help(case(1, 1, &at(-3)), "below 0: check");
}

#[test]
fn an_atomic_is_advised_only_for_an_update_of_a_shared_element() {
    let add_at = |index: &str| {
        format!(
            "{index} mad.wide.u32 %rd1, %r1, 4, %data;
            ld.global.u32 %r2, [%rd1]; add.u32 %r2, %r2, 1; st.global.u32 [%rd1], %r2;"
        )
    };
    assert_help(case(2, 8, &add_at("mov.u32 %r1, 0;")), "update it with an atomic, or");
    assert_help(case(2, 8, &add_at("rem.u32 %r1, %i, 3;")), "if they are meant to share one");
    let overlapping = wording(case(2, 8, &add_at("mad.lo.u32 %r1, %b, 7, %t;"))).help;
    assert!(overlapping.contains("check its formula") && !overlapping.contains("atomic"));
    let no_block = "mad.wide.u32 %rd1, %t, 4, %data; st.global.u32 [%rd1], %i;";
    assert_eq!(
        wording(case(2, 8, no_block)).help,
        "the index leaves out the block's x: give each thread its own element"
    );
}

#[test]
fn a_fence_is_advised_only_where_a_flag_is_waited_for() {
    let after_reading = |test: &str| {
        format!(
            "ld.volatile.global.u32 %r1, [%data]; {test}
            st.global.u32 [%data+4], %i; red.global.add.u32 [%data], 1;"
        )
    };
    let waits = after_reading("setp.ne.u32 %p1, %r1, %b; @%p1 ret;");
    assert_help(case(2, 1, &waits), "must fence for the device");
    assert_help(case(2, 1, &after_reading("")), "let one thread write it");
}

#[test]
fn a_vector_is_counted_in_its_elements() {
    let found = wording(case(1, 8, "ld.global.v4.u32 {%r1, %r2, %r3, %r4}, [%data+32];"));
    assert!(found.label.ends_with("reads elements 8 to 11"), "{}", found.label);
    assert_eq!(
        found.notes[0],
        "it holds 8 elements of 4 bytes, and the read ends 16 bytes past it"
    );
}

#[test]
fn only_a_small_address_is_null() {
    let title = |address| {
        let body = format!("mov.u64 %rd1, {address}; st.global.u32 [%rd1], 1;");
        wording(case(1, 1, &body)).title
    };
    assert_eq!(title("4096"), "write through a null pointer");
    assert_eq!(title("0x87654320"), "write outside every buffer");
}

#[test]
fn a_kernel_is_named_as_in_its_source() {
    let mut finding = case(1, 1, "trap;").run().outcome.findings.remove(0);
    finding.kernel = "_Z5tiledILi64EEvPf".into();
    assert_eq!(finding.wording().notes[1], "in kernel `tiled<64>`");
}

#[test]
fn a_plain_read_among_global_atomics_is_not_sent_to_a_barrier_alone() {
    let body = "ld.global.u32 %r1, [%data]; red.global.max.u32 [%data], %i;";
    let found = case(2, 32, body).run().outcome.findings;
    assert!(found[0].wording().help.contains("volatile or atomic load"), "{found:?}");
}
