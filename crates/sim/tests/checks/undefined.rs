//! Undefined values: where they arise, what they pass through, and which uses are errors.

use crate::engine::calls::{PRINT, SYSTEM, malloc};
use crate::engine::{Case, case};
use warplab_sim::finding::{Fault, Finding, Undefined};
use warplab_sim::observe::Usage;

const DECLARATIONS: &str = ".shared .align 16 .b8 tile[256];
    .func (.param .b32 r) same(.param .b32 a) { .reg .b32 %v; ld.param.b32 %v, [a]; st.param.b32 [r], %v; }";
/// Leaves an undefined value in `%r1`.
const JUNK: &str = "ld.shared.u32 %r1, [tile];\n";
const KEEP: &str = "st.global.u32 [%at], %r1;";

fn findings(threads: u32, body: &str) -> Vec<Finding> {
    let declarations = &format!("{DECLARATIONS} {SYSTEM}");
    let body = format!(".local .align 8 .b8 own[32];\n{body}");
    Case { declarations, words: 64, ..case(1, threads, &body) }.run().outcome.findings
}

fn uses(threads: u32, body: &str) -> Vec<(Usage, u64)> {
    let usage = |finding: Finding| match &finding.fault {
        Fault::UninitializedRead { used, .. } | Fault::UndefinedValue { used, .. } => {
            (used.usage, finding.count)
        }
        _ => panic!("{finding}"),
    };
    findings(threads, body).into_iter().map(usage).collect()
}

#[test]
fn each_kind_of_use_is_an_error() {
    for (usage, body) in [
        (Usage::Branch, "setp.eq.u32 %p1, %r1, 0; @%p1 bra END; END:"),
        (Usage::Branch, "setp.eq.u32 %p1, %r1, 1; @%p1 st.global.u32 [%at], 1;"),
        (Usage::Address, "mad.wide.u32 %rd1, %r1, 4, %data; ld.global.u32 %r2, [%rd1];"),
        (Usage::Result, KEEP),
        (Usage::Atomic, "red.global.add.u32 [%data], %r1;"),
        (Usage::Atomic, "red.shared.add.u32 [tile], 1;"),
        (Usage::Print, &format!("mov.u32 %i, %r1; mov.u32 %t, %r1; {PRINT}")),
    ] {
        assert_eq!(uses(1, &format!("{JUNK}{body}")), [(usage, 1)], "{body}");
    }
}

#[test]
fn it_is_followed_through_arithmetic_memory_calls_and_other_lanes() {
    for path in [
        "cvt.rn.f32.u32 %r1, %r1; mul.f32 %r1, %r1, 0f00000000;",
        "and.b32 %r1, %r1, 1; add.u32 %r1, %r1, 255; shr.u32 %r1, %r1, 8;",
        "setp.eq.u32 %p1, %r1, 12345; selp.b32 %r1, 1, 2, %p1;",
        "st.local.u32 [own+4], %r1; st.local.u32 [own], 0; ld.local.u32 %r1, [own+4];",
        "st.shared.u32 [tile+8], 0; st.shared.u32 [tile+8], %r1; ld.shared.s8 %r1, [tile+11];",
        "{ .param .b32 a; .param .b32 r; st.param.b32 [a], %r1; call (r), same, (a); ld.param.b32 %r1, [r]; }",
        "shfl.sync.idx.b32 %r1, %r1, 0, 31, 1;",
        "redux.sync.add.u32 %r1, %r1, 1;",
    ] {
        let found = findings(1, &format!("{JUNK}{path}\n{KEEP}"));
        let [Finding { source, fault: Fault::UninitializedRead { used, .. }, .. }] = &found[..]
        else {
            panic!("{path}: {found:?}")
        };
        assert_eq!(used.by.source.line, source.line + 2, "{path}");
    }
}

#[test]
fn what_is_dropped_is_no_error() {
    for path in [
        "mov.u32 %r1, 0;",
        "setp.eq.u32 %p1, %t, 99; selp.b32 %r1, %r1, 7, %p1;",
        "setp.eq.u32 %p1, %t, 99; setp.eq.u32 %p2, %r1, 0; and.pred %p1, %p1, %p2; @%p1 ret; mov.u32 %r1, 0;",
        "shl.b32 %r1, %r1, 8; add.u32 %r1, %r1, %t; and.b32 %r1, %r1, 255;",
        "mul.lo.u32 %r1, %r1, %b;",
        "xor.b32 %r1, %r1, %r1;",
        "mov.b64 %rd1, {%t, %r1}; mov.b64 {%r1, %r2}, %rd1;",
        "st.local.u32 [own], %r1; st.local.u8 [own+1], 5; ld.local.u8 %r1, [own+1];",
        "st.shared.u32 [tile+8], %r1; st.shared.u32 [tile+8], 0; ld.shared.u32 %r1, [tile+8];",
    ] {
        assert_eq!(uses(1, &format!("{JUNK}{path} {KEEP}")), [], "{path}");
    }
}

#[test]
fn registers_local_memory_and_absent_lanes_are_undefined() {
    for (expected, count, body) in [
        (Undefined::Register, 7, "setp.lt.u32 %p1, %t, 4; @%p1 mov.u32 %r1, %t;"),
        (Undefined::Register, 4, "setp.lt.u32 %p1, %t, 4; @%p1 bra END; add.u32 %r1, %t, 1; END:"),
        (Undefined::Local, 11, "st.local.u32 [own], 1; ld.local.u32 %r1, [own+4];"),
        (Undefined::Shuffle { lane: 11 }, 2, "shfl.sync.down.b32 %r1, %t, 2, 31, 0x7ff;"),
        (
            Undefined::Shuffle { lane: 8 },
            1,
            "setp.gt.u32 %p1, %t, 7; @%p1 ret; shfl.sync.down.b32 %r1, %t, 1, 31, -1;",
        ),
    ] {
        let found = findings(11, &format!("{body} {KEEP}"));
        let [Finding { fault: Fault::UndefinedValue { undefined, .. }, .. }] = found[..] else {
            panic!("{body}: {found:?}")
        };
        assert_eq!((undefined, found[0].count), (expected, count), "{body}");
    }
}

#[test]
fn a_vote_is_undefined_only_where_an_undefined_lane_counts() {
    let junk_in_lane_1 =
        "setp.eq.u32 %p1, %t, 0; selp.b32 %r1, 1, %r1, %p1; setp.eq.u32 %p1, %r1, 1;";
    for (errors, vote) in [
        (0, "vote.sync.any.pred %p2, %p1, 3; selp.b32 %r1, 1, 0, %p2;"),
        (1, "vote.sync.all.pred %p2, %p1, 3; selp.b32 %r1, 1, 0, %p2;"),
        (0, "vote.sync.ballot.b32 %r1, %p1, 3; and.b32 %r1, %r1, 1;"),
        (1, "vote.sync.ballot.b32 %r1, %p1, 3; and.b32 %r1, %r1, 2;"),
    ] {
        assert_eq!(
            uses(2, &format!("{JUNK}{junk_in_lane_1} {vote} {KEEP}")).len(),
            errors,
            "{vote}"
        );
    }
}

#[test]
fn a_struct_may_be_copied_with_its_padding() {
    let vector = "ld.shared.v2.u32 {%r1, %r2}, [tile];";
    let words = "ld.shared.u32 %r1, [tile]; ld.shared.u32 %r2, [tile+4];";
    let by_way_of_local = "st.local.u32 [own], %r1; st.local.u32 [own+4], %r2;
        ld.local.u32 %r1, [own]; ld.local.u32 %r2, [own+4];";
    for (errors, body) in [
        (0, vector.to_owned()),
        (0, format!("st.shared.u8 [tile+4], 1; {words}")),
        (1, words.into()),
        (0, format!("{vector} {by_way_of_local}")),
        (0, "mov.u32 %r1, 0;".into()),
        (1, format!("{vector} add.u32 %r2, %r2, 1;")),
        (1, vector.replace("tile", "tile+8")),
    ] {
        let body = format!(
            "st.shared.u8 [tile], 1; {body} st.global.u32 [%at], %r1; st.global.u32 [%at+4], %r2;"
        );
        assert_eq!(uses(1, &body).len(), errors, "{body}");
    }
}

#[test]
fn the_halves_of_a_pair_are_followed_apart() {
    let low_is_set = "shl.b32 %r1, %r1, 16; mov.b32 %r2, 0;";
    for path in [
        "add.f16x2 %r1, %r1, %r2;",
        "fma.rn.bf16x2 %r1, %r2, %r2, %r1;",
        "cvt.rn.f16x2.f32 %r1, %r1, %r2;",
        "set.lt.u32.f16x2 %r1, %r2, %r1;",
        "setp.lt.f16x2 %p1|%p2, %r1, %r2; selp.b32 %r1, 1, 0, %p1; selp.b32 %r2, 65536, 0, %p2;
        or.b32 %r1, %r1, %r2;",
    ] {
        for (errors, mask) in [(0, "0xffff"), (1, "0x10000")] {
            let body = format!("{JUNK}{low_is_set} {path} and.b32 %r1, %r1, {mask}; {KEEP}");
            assert_eq!(uses(1, &body).len(), errors, "{path} {mask}");
        }
    }
}

#[test]
fn an_asynchronous_copy_carries_padding_and_garbage() {
    for (errors, written) in [(0, "st.u8 [%rd1], 1;"), (1, "")] {
        let body = format!(
            "{} {written} cp.async.ca.shared.global [tile], [%rd1], 8; cp.async.wait_all;
            ld.shared.v2.u32 {{%r1, %r2}}, [tile]; st.global.v2.u32 [%at], {{%r1, %r2}};",
            malloc(8)
        );
        assert_eq!(uses(1, &body).len(), errors, "{written}");
    }
}

#[test]
fn a_flag_that_only_some_paths_compute_is_checked() {
    let body = "mov.u32 %r2, %ntid.x; setp.lt.u32 %p1, %t, 99; @%p1 bra END; add.u32 %r1, %r2, 1;
        END: setp.eq.u32 %p2, %i, 0; @%p2 st.global.u32 [%data], %r1;";
    let found = case(64, 32, body).run().outcome.findings;
    assert!(
        matches!(found[..], [Finding { fault: Fault::UndefinedValue { .. }, .. }]),
        "{found:?}"
    );
}
