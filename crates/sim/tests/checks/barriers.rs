//! Where a missed barrier turns from a warning into an error.

use crate::engine::{Case, case};
use warplab_sim::finding::{Kind, Severity};

fn severities(case: Case) -> Vec<Severity> {
    let ran = case.run();
    assert!(ran.kinds().iter().all(|&kind| kind == Kind::BarrierDivergence), "{:?}", ran.kinds());
    ran.outcome.findings.iter().map(|finding| finding.severity()).collect()
}

#[test]
fn leaving_a_loop_early_is_an_error_only_with_an_access_afterwards() {
    // The store in the loop is reachable from the barrier too, but comes before the miss.
    let uneven = "shr.u32 %r1, %t, 5; mov.u32 %r2, 0;
        LOOP: st.global.u32 [%at], %r2; setp.gt.u32 %p1, %r2, %r1; @%p1 bra DONE;
        bar.sync 0; add.u32 %r2, %r2, 1; bra LOOP; DONE:";
    assert_eq!(severities(case(1, 64, uneven)), [Severity::Warning]);
    let then_store = format!("{uneven} st.global.u32 [%at], %t;");
    assert_eq!(severities(case(1, 64, &then_store)), [Severity::Error]);
}

#[test]
fn a_store_on_the_way_out_that_the_barrier_does_not_lead_to_is_a_warning() {
    let body = "setp.lt.u32 %p1, %t, 10; @%p1 bra STAY; st.global.u32 [%at], 0; ret;
        STAY: bar.sync 0; st.global.u32 [%at], 1;";
    assert_eq!(severities(case(1, 64, body)), [Severity::Warning]);
}

#[test]
fn a_barrier_in_a_called_function_leads_back_to_its_caller() {
    let declarations = ".func wait() { bar.sync 0; ret; }";
    let body = "setp.lt.u32 %p1, %t, 10; @%p1 call wait, (); st.global.u32 [%at], 1;";
    assert_eq!(severities(Case { declarations, ..case(1, 64, body) }), [Severity::Error]);
}

#[test]
fn threads_that_trapped_are_not_blamed_for_the_barrier_too() {
    let body = "setp.eq.u32 %p1, %t, 3; @%p1 trap; bar.sync 0;";
    assert_eq!(case(1, 64, body).run().kinds(), [Kind::Trap]);
}

#[test]
fn warps_must_agree_on_a_barriers_count_and_kind() {
    let titles = |threads, first: &str, second: &str| -> Vec<String> {
        let body = format!("setp.lt.u32 %p1, %t, 32; @%p1 {first}; @!%p1 {second};");
        let findings = case(1, threads, &body).run().outcome.findings;
        findings.iter().map(|finding| finding.wording().title).collect()
    };
    assert_eq!(titles(40, "barrier.sync 1, 64", "barrier.sync 1"), [""; 0]);
    assert_eq!(titles(64, "bar.arrive 1, 64", "bar.sync 1, 64"), [""; 0]);
    assert_eq!(titles(64, "bar.sync 1, 32", "bar.sync 2, 32"), [""; 0]);
    assert_eq!(
        titles(64, "bar.sync 1, 128", "bar.sync 1, 128"),
        ["a barrier counts more threads than the block has"]
    );
    assert_eq!(
        titles(96, "bar.sync 1, 64", "bar.sync 1, 96")[0],
        "threads give one barrier different counts"
    );
    assert_eq!(
        titles(64, "barrier.sync 0", "barrier.red.popc.u32 %r1, 0, %p1"),
        ["one barrier is used both with a reduction and without"]
    );
}
