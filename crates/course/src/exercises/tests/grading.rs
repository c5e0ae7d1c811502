//! Answers to `first_index`, written in PTX so that each does exactly one thing wrong.

use super::solutions;
use crate::exercises::judge::{Build, Judgement, judge};
use crate::exercises::{Course, Measure, Miss, Reason};
use warplab::internal::Program;
use warplab_grid::Dim3;
use warplab_sim::finding::Kind;

/// `%t` is the thread, `%at` the address of its element, and `%v` the right value.
fn judged(body: &str) -> Judgement {
    let ptx = format!(
        ".version 7.8\n.target sm_70\n.address_size 64\n.file 1 \"answer.rs\"\n\
         .extern .func (.param .b32 n) vprintf(.param .b64 a, .param .b64 b);\n\
         .visible .entry first_index(.param .u64 out) {{\n\
         .reg .pred %p; .reg .b32 %t, %v, %n; .reg .b64 %out, %at;\n.loc 1 9 5\n\
         ld.param.u64 %out, [out]; mov.u32 %t, %tid.x; mov.u32 %n, %ntid.x;\n\
         mul.lo.u32 %v, %t, %t; mad.wide.u32 %at, %t, 4, %out;\n{body}\nret; }}"
    );
    let (course, answer) = (Course::load(None).unwrap(), Program::parse("", ptx).unwrap());
    judge(course.find("first_index").unwrap(), &solutions(), &answer, Build::Optimised).unwrap()
}

fn missed(body: &str) -> Box<Miss> {
    let Judgement::Miss(miss, _) = judged(body) else { panic!("no case fails: {body}") };
    miss
}

#[test]
fn a_right_answer_passes() {
    assert!(matches!(judged("st.global.u32 [%at], %v;"), Judgement::Pass(_)));
}

#[test]
fn a_wrong_value_names_the_smallest_case_and_the_thread() {
    let miss = missed("min.u32 %v, %v, 100; st.global.u32 [%at], %v;");
    assert_eq!((miss.reason, miss.case.launch.block.x), (Reason::WrongValue, 33));
    assert_eq!(miss.suspect().map(|who| who.thread.x), Some(11));
    let wrong = miss.difference.unwrap();
    assert_eq!((wrong.index, wrong.count), (11, 22));
    assert_eq!((wrong.expected.unwrap(), wrong.actual.unwrap()), ("121".into(), "100".into()));
    let writer = wrong.writer.unwrap();
    assert_eq!((writer.thread, writer.line), (Dim3::new(11, 0, 0), Some(9)));
}

#[test]
fn a_zero_that_nobody_wrote_is_not_right() {
    let miss = missed("setp.ne.u32 %p, %t, 0; @%p st.global.u32 [%at], %v;");
    assert_eq!((miss.reason, miss.difference.unwrap().index), (Reason::Unwritten, 0));
}

#[test]
fn one_thread_may_not_do_everything() {
    let miss = missed(
        "setp.ne.u32 %p, %t, 0; @%p ret;\nNEXT: mul.lo.u32 %v, %t, %t; mad.wide.u32 %at, %t, 4, %out;
         st.global.u32 [%at], %v; add.u32 %t, %t, 1; setp.lt.u32 %p, %t, %n; @%p bra NEXT;",
    );
    let overrun = miss.overrun.unwrap();
    assert_eq!((overrun.measure, overrun.used, overrun.allowed), (Measure::ThreadWrites, 4, 1));
}

#[test]
fn a_launch_that_is_cut_short_has_no_results() {
    for (body, kind) in
        [("AGAIN: add.u32 %v, %v, 1; bra AGAIN;", Kind::StepLimit), ("trap;", Kind::Trap)]
    {
        let miss = missed(body);
        assert_eq!((miss.reason, miss.difference.is_none()), (Reason::Finding(kind), true));
    }
}

#[test]
fn a_launch_of_few_steps_is_stopped_if_they_are_dear() {
    // Each call prints 60,000 bytes in each lane, and all of them take under 1,000 steps.
    let miss = missed(
        ".local .align 8 .b8 format[8]; .reg .b64 %f; mov.u32 %n, 0;
         st.local.u64 [format], 0x0064303030303625; cvta.local.u64 %f, format;
         AGAIN: { .param .b64 text; .param .b64 values; .param .b32 count;
         st.param.b64 [text], %f; st.param.b64 [values], %f; call (count), vprintf, (text, values); }
         add.u32 %n, %n, 1; setp.lt.u32 %p, %n, 100; @%p bra AGAIN; st.global.u32 [%at], %v;",
    );
    assert_eq!(miss.reason, Reason::Finding(Kind::StepLimit));
}

#[test]
fn a_warning_is_the_verdict_only_if_the_results_are_right() {
    let all_write_one_zero = "st.global.u32 [%out], 0;";
    assert_eq!(missed(all_write_one_zero).reason, Reason::Unwritten);
    let and_their_own = format!("{all_write_one_zero} st.global.u32 [%at], %v;");
    assert_eq!(missed(&and_their_own).reason, Reason::Finding(Kind::DataRace));
}

#[test]
fn copies_of_a_barrier_are_told_from_two_barriers() {
    let split = |second_line: u32| {
        missed(&format!(
            "setp.eq.u32 %p, %t, 0; @%p bra FIRST;\n.loc 1 12 5\nbar.sync 0; bra END;\n\
             FIRST:\n.loc 1 {second_line} 5\nbar.sync 0;\nEND: st.global.u32 [%at], %v;"
        ))
    };
    assert!(split(12).has_copied_barrier());
    assert!(!split(14).has_copied_barrier());
}
