//! Answers to `guard` on cases of this file's own: what inputs they get, and what is counted.

use super::solutions;
use crate::exercises::judge::{Build, Judgement, judge};
use crate::exercises::spec::Spec;
use crate::exercises::{Course, Exercise, Measure, Miss, Reason};
use warplab::internal::Program;

const RIGHT: &str = "add.f32 %r, %v, 10.0;";

/// `keys` are added to the top of its `exercise.toml`, and `out` to that parameter.
fn guard(keys: &str, out: &str) -> Exercise {
    let spec = format!(
        r#"format = 2
        title = ""
        task-verdict = "unwritten"
        params = [
            {{ name = "a", type = "*const f32", shape = ["size"], range = [0, 1000] }},
            {{ name = "out", type = "*mut f32", shape = ["size"] {out} }},
            {{ name = "n", type = "usize" }},
        ]
        cases = [{{ grid = 1, block = 4, size = 4, n = 3 }}]
        {keys}"#
    );
    let mut exercises = Course::load(None).unwrap().exercises.into_iter();
    let built_in = exercises.find(|exercise| exercise.name == "guard").unwrap();
    Exercise { spec: Spec::parse(&spec).unwrap(), ..built_in }
}

/// `work` makes the result `%r` of the element `%v`. A thread with no element runs `spare`.
fn miss(exercise: &Exercise, work: &str, spare: &str) -> Option<Box<Miss>> {
    let ptx = format!(
        ".version 7.8\n.target sm_70\n.address_size 64\n.file 1 \"answer.rs\"\n\
         .visible .entry guard(.param .u64 a, .param .u64 out, .param .u64 n) {{\n\
         .reg .pred %p; .reg .b32 %t, %n; .reg .f32 %v, %r; .reg .b64 %from, %to;\n.loc 1 5 1\n\
         mov.u32 %t, %tid.x; ld.param.u32 %n, [n]; ld.param.u64 %from, [a]; ld.param.u64 %to, [out];
         mad.wide.u32 %from, %t, 4, %from; mad.wide.u32 %to, %t, 4, %to;
         setp.ge.u32 %p, %t, %n; @%p bra SPARE; ld.global.f32 %v, [%from];\n.loc 1 6 1\n{work}
         st.global.f32 [%to], %r; ret;\nSPARE: {spare} ret; }}"
    );
    let answer = Program::parse("", ptx).unwrap();
    match judge(exercise, &solutions(), &answer, Build::Optimised).unwrap() {
        Judgement::Pass(_) => None,
        Judgement::Miss(miss, _) => Some(miss),
        Judgement::Refused(_, why) => panic!("{why}"),
    }
}

fn failed_edge(exercise: &Exercise, work: &str) -> Option<String> {
    miss(exercise, work, "").map(|miss| miss.case.edge.expect("an ordinary case fails"))
}

fn usual_inputs(exercise: &Exercise) -> Vec<f32> {
    bytemuck::pod_collect_to_vec(&exercise.spec.cases[0].contents()[0])
}

#[test]
fn a_table_of_the_usual_results_fails() {
    let exercise = guard("", "");
    let row = |v: f32| format!("setp.eq.f32 %p, %v, {v:?}; @%p mov.f32 %r, {:?};", v + 10.0);
    let table: String = usual_inputs(&exercise).into_iter().chain([0.0, 1000.0]).map(row).collect();
    let edge = failed_edge(&exercise, &format!("mov.f32 %r, 0.0; {table}"));
    assert_eq!(edge.unwrap(), "inputs other than the usual ones");
}

#[test]
fn no_mark_changes_with_the_draw() {
    let exercise = guard("", "");
    // A stretch of values that the usual inputs miss, and that about one draw in four hits.
    let is_missed =
        |start: &f32| !usual_inputs(&exercise).iter().any(|value| (value - start).abs() <= 50.0);
    let middle = (1..10).map(|hundreds| hundreds as f32 * 100.0).find(is_missed).unwrap();
    let work = format!(
        "sub.f32 %r, %v, {middle:?}; abs.f32 %r, %r; setp.lt.f32 %p, %r, 50.0; {RIGHT}
         @%p mov.f32 %r, 0.0;"
    );
    assert!((0..30).all(|_| failed_edge(&exercise, &work).is_none()));
}

#[test]
fn the_ends_of_a_range_are_tried_unasked() {
    let exercise = guard("", "");
    assert_eq!(failed_edge(&exercise, RIGHT), None);
    for (slip, end) in [("max.f32 %v, %v, 1.0;", "least"), ("min.f32 %v, %v, 999.0;", "greatest")] {
        assert!(failed_edge(&exercise, &format!("{slip} {RIGHT}")).unwrap().contains(end));
    }
}

#[test]
fn an_edge_case_has_values_of_its_own() {
    let edge = "what = 'cold', grid = 1, block = 4, size = 4, n = 4";
    let fill = "a = { range = [-7, -7], first = 0.5, last = -3e9 }";
    let exercise = guard(&format!("edges = [{{ {edge}, {fill} }}]"), "");
    let edge = &exercise.spec.edges[0];
    let values: Vec<f32> = bytemuck::pod_collect_to_vec(&edge.contents()[0]);
    assert_eq!(values, [0.5, -7.0, -7.0, -3e9]);
    assert!(!edge.values.contains_key("a"));
    assert_eq!(failed_edge(&exercise, &format!("abs.f32 %v, %v; {RIGHT}")).unwrap(), "cold");
}

#[test]
fn a_gap_may_not_be_written_even_with_its_own_value() {
    let rewrite = "ld.global.f32 %r, [%to]; st.global.f32 [%to], %r;";
    let reason = |out| miss(&guard("", out), RIGHT, rewrite).map(|miss| miss.reason);
    assert_eq!(reason(", start = 'random'"), None);
    assert_eq!(reason(", start = 'random', gaps = true"), Some(Reason::StrayWrite));
}

#[test]
fn a_budget_counts_repeats_unless_it_is_distinct_and_names_the_line() {
    let read_again = format!("ld.global.f32 %v, [%from]; {RIGHT}");
    for (measure, most) in [(Measure::ThreadReads, 1), (Measure::GlobalReads, 3)] {
        let overrun = |distinct: bool| {
            let limit = format!("{{ most = {most}, distinct = {distinct}, why = '' }}");
            let exercise = guard(&format!("budgets.{} = {limit}", measure.name()), "");
            miss(&exercise, &read_again, "").map(|miss| miss.overrun.unwrap())
        };
        assert!(overrun(true).is_none());
        let over = overrun(false).unwrap();
        assert_eq!((over.measure, over.used, over.line), (measure, 2 * most, Some(6)));
    }
}
