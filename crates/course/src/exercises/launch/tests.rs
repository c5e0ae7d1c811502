//! Each rule, on a `launch` in PTX that gives one answer whatever it is asked.

use crate::exercises::judge::{Build, Judgement, judge};
use crate::exercises::spec::Spec;
use crate::exercises::{Error, Exercise};
use warplab::internal::Program;

const SPEC: &str = r#"
format = 2
title = "Fill"
task-verdict = "unwritten"
params = [{ name = "out", type = "*mut u32", shape = ["n"] }, { name = "n", type = "u32" }]
cases = [{ n = 100 }]
budgets.thread-writes = { most = 100, why = "" }
[launch]
takes = ["n"]
"#;

/// Each thread writes a shared word if `shares`, and then strides over `out`.
fn program([grid, block, shared]: [u32; 3], shares: bool) -> Program {
    let other_axes = u32::from(block > 0);
    let words = [grid, other_axes, other_axes, block, other_axes, other_axes, shared];
    let store = |(at, word): (usize, &u32)| format!("st.global.u32 [%a+{}], {word};\n", 4 * at);
    let stores: String = words.iter().enumerate().map(store).collect();
    let share = if shares {
        "mov.u64 %a, tile; mad.wide.u32 %a, %t, 4, %a; st.shared.u32 [%a], 1;"
    } else {
        ""
    };
    let ptx = format!(
        ".version 7.8\n.target sm_70\n.address_size 64\n.extern .shared .align 4 .b8 tile[];\n\
         .visible .entry fill_launch(.param .u64 n, .param .u64 chosen) {{\n\
         .reg .b64 %a; ld.param.u64 %a, [chosen];\n{stores}ret; }}\n\
         .visible .entry fill(.param .u64 out, .param .u32 n) {{\n\
         .reg .pred %p; .reg .b32 %t, %i, %n, %b, %g; .reg .b64 %out, %a;\n\
         ld.param.u64 %out, [out]; ld.param.u32 %n, [n]; mov.u32 %t, %tid.x; {share}\n\
         mov.u32 %b, %ntid.x; mov.u32 %i, %ctaid.x; mad.lo.u32 %i, %i, %b, %t; mov.u32 %g, %nctaid.x;\n\
         NEXT: setp.ge.u32 %p, %i, %n; @%p ret; mad.wide.u32 %a, %i, 4, %out; st.global.u32 [%a], %i;\n\
         mad.lo.u32 %i, %g, %b, %i; bra NEXT; }}"
    );
    Program::parse("", ptx).unwrap()
}

fn exercise(case: &str, rules: &str) -> Result<Exercise, String> {
    let spec = Spec::parse(&(SPEC.replace("n = 100", case) + rules))?;
    let course = crate::exercises::Course::load(None).unwrap();
    let any = course.exercises.into_iter().next().unwrap();
    Ok(Exercise { name: "fill".into(), spec, ..any })
}

/// The verdict, and what it says of the launch.
fn judged(case: &str, rules: &str, solution: [u32; 3], answer: [u32; 3]) -> Result<String, Error> {
    let shares = rules.contains("shared");
    let (solution, answer) = (program(solution, shares), program(answer, shares));
    Ok(match judge(&exercise(case, rules).unwrap(), &solution, &answer, Build::Optimised)? {
        Judgement::Miss(miss, ..) => format!("{}: {}", miss.reason, miss.launch_flaw.unwrap().why),
        Judgement::Refused(_, why) => why,
        _ => "pass".into(),
    })
}

#[track_caller]
fn verdicts(case: &str, rules: &str, solution: [u32; 3], answers: &[([u32; 3], &str, &str)]) {
    for &(answer, verdict, words) in answers {
        let said = judged(case, rules, solution, answer).unwrap();
        assert!(said.starts_with(verdict) && said.contains(words), "{answer:?}: {said}");
    }
}

#[test]
fn a_launch_is_legal_on_the_device_of_its_case() {
    let case = "n = 100, max_threads_per_block = 512, max_grid_x = 5000, registers = 168";
    verdicts(
        case,
        "",
        [1, 128, 0],
        &[
            ([3, 7, 0], "pass", ""),
            ([0, 128, 0], "illegal-launch", "round up"),
            ([1, 513, 0], "illegal-launch", "limit of 512 threads"),
            ([1, 512, 0], "illegal-launch", "largest block that fits has 384"),
            ([5001, 1, 0], "illegal-launch", "limit of 5,000 blocks"),
            ([1, 32, 49_153], "illegal-launch", "limit of 49,152"),
            ([0, 0, 0], "no-launch", "there is work to do"),
            ([5000, 256, 0], "spare-blocks", "1,280,000 threads"),
        ],
    );
}

#[test]
fn an_empty_input_is_not_launched() {
    verdicts(
        "n = 0",
        "",
        [0, 0, 0],
        &[
            ([0, 0, 0], "pass", ""),
            ([0, 32, 0], "illegal-launch", "return `None`"),
            ([1, 32, 0], "needless-launch", "Return `None`"),
        ],
    );
}

#[test]
fn a_size_is_covered_by_whole_warps_with_no_block_to_spare() {
    verdicts(
        "n = 100",
        "covers = [\"n\"]\nwhole-warps = true",
        [1, 128, 0],
        &[
            ([4, 32, 0], "pass", ""),
            ([3, 32, 0], "too-few-threads", "3 blocks of 32. But `n` is 100, which needs 4"),
            ([5, 32, 0], "spare-blocks", "needs 4 blocks"),
            ([1, 100, 0], "partial-warp", "leaves 28 of"),
            ([64, 2, 0], "partial-warp", "The grid and the block are swapped"),
        ],
    );
}

#[test]
fn a_free_layout_may_still_have_no_block_to_spare() {
    let answers = [([4, 64, 0], "pass", ""), ([5, 64, 0], "spare-blocks", "work for 200 threads")];
    verdicts("n = 100", "threads-per = { n = 2 }", [1, 256, 0], &answers);
}

#[test]
fn a_grid_may_fall_short_only_at_the_devices_limit() {
    let answers = [([2, 8, 0], "pass", ""), ([1, 64, 0], "too-few-threads", "")];
    verdicts("n = 100, max_grid_x = 2", "covers = [\"n\"]", [2, 32, 0], &answers);
}

#[test]
fn a_task_can_fix_the_size_of_a_block() {
    let answers = [([9, 96, 0], "pass", ""), ([1, 128, 0], "wrong-block-size", "calls for 96")];
    verdicts("n = 100", "exact-block = true", [2, 96, 0], &answers);
}

#[test]
fn a_size_too_large_to_run_is_still_covered() {
    let rules = "covers = [\"n\"]\ncases = [{ n = 5000000000 }]";
    let broken = judged("n = 100", rules, [1, 128, 0], [1, 128, 0]).unwrap_err().to_string();
    assert!(broken.contains("its author") && broken.contains("`n` is 5,000,000,000"), "{broken}");
}

#[test]
fn one_wave_fills_the_gpu_unless_the_data_ends_first() {
    verdicts(
        "n = 5000, sms = 3, arch = \"sm_75\"",
        "one-wave = \"n\"",
        [12, 256, 0],
        &[
            ([3, 1024, 0], "pass", ""),
            ([11, 256, 0], "idle-sms", "4 on each of 3 SMs"),
            ([13, 256, 0], "second-wave", "1 must wait"),
        ],
    );
    verdicts("n = 257", "one-wave = \"n\"", [2, 256, 0], &[([1, 256, 0], "idle-sms", "")]);
}

#[test]
fn occupancy_is_held_against_the_solutions() {
    verdicts(
        "n = 100, arch = \"sm_86\"",
        "best-occupancy = true",
        [1, 256, 0],
        &[
            ([1, 96, 0], "pass", ""),
            ([1, 1024, 0], "low-occupancy", "1,024 of its 1,536 threads"),
            ([1, 64, 0], "low-occupancy", "lacks the block slots"),
        ],
    );
}

#[test]
fn shared_memory_follows_the_block() {
    verdicts(
        "n = 100",
        "shared-bytes-per = { thread = 4, block = 8 }",
        [1, 128, 520],
        &[
            ([2, 64, 264], "pass", ""),
            ([2, 64, 256], "pass", ""),
            ([2, 64, 66], "too-little-shared", "needs 264. The launch counts bytes"),
            ([2, 64, 520], "too-much-shared", "gets 520 bytes"),
        ],
    );
}

#[test]
fn each_mistake_of_an_author_is_named() {
    for (case, rules, message) in [
        ("n = 1, grid = 1", "", "leave `grid` out"),
        ("n = 1, sms = 0", "", "give `sms` from 1"),
        ("n = 1, arch = \"sm_1\"", "", "not an architecture"),
        ("n = 1, arch = 86", "", "in quotes"),
        ("n = 1, threads_per_sm = 64", "", "follows from `arch`"),
        ("n = 1", "covers = [\"width\"]", "the case gives no `width`"),
        ("n = 1", "covers = [\"n\", \"n\", \"n\", \"n\"]", "at most three"),
        ("n = 1", "cases = [{ n = -1 }]", "launch case 1: n:"),
    ] {
        let error = exercise(case, rules).err().expect(message);
        assert!(error.contains(message), "{error}");
    }
    let error = Spec::parse(&SPEC.replace("format = 2", "format = 1")).err().unwrap();
    assert!(error.contains("needs `format = 2`"), "{error}");
}
