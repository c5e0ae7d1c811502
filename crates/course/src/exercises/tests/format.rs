//! Mistakes in an `exercise.toml`.

use crate::exercises::spec::Spec;

const GOOD: &str = r#"
format = 1
title = "Copy"
task-verdict = "unwritten"
params = [
    { name = "a", type = "&[u8]", shape = ["n"], range = [0, 9] },
    { name = "out", type = "*mut f32", shape = ["n"] },
]
cases = [{ grid = 2, block = "32x1", n = 50 }, { grid = 1, block = 8, n = 5 }]
budgets.thread-reads = { most = 1, why = "Once." }
"#;

#[test]
fn cases_run_smallest_first() {
    let cases = Spec::parse(GOOD).unwrap().cases;
    assert_eq!(cases.iter().map(|case| case.elements()).collect::<Vec<_>>(), [10, 100]);
}

#[test]
fn each_mistake_is_named() {
    for (old, new, message) in [
        ("format = 1", "format = 99\nnovel = 1", "update warplab"),
        ("format = 1", "", "begin the file with `format = "),
        ("title", "titel", "`titel` does nothing"),
        ("\"unwritten\"", "\"unwriten\"", "one of pass, missing"),
        ("\"unwritten\"", "\"pass\"", "a task must fail"),
        ("n = 5 ", "m = 5 ", "case 2: parameter `a`: the case gives no `n`"),
        (", n = 5 ", "", "case 2: parameter `a`: the case gives no `n`"),
        ("n = 5 ", "n = 0 ", "from 1 to 1,048,576 elements"),
        ("grid = 1,", "grid = 2000000,", "at most 1,048,576 threads"),
        ("[0, 9]", "[0, 256]", "does not fit u8"),
        ("[0, 9]", "[9, 0]", "[least, greatest]"),
        ("&[u8]", "&mut [u8]", "a buffer's type is"),
        ("*mut f32", "*const f32", "`*mut` parameter"),
        ("most = 1", "times-solution = 0.5", "either `most`"),
        ("thread-reads", "reads", "unknown variant `reads`"),
    ] {
        let error = Spec::parse(&GOOD.replacen(old, new, 1)).err().expect(new);
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn each_mistake_in_a_key_of_format_2_is_named() {
    let edge = |keys: &str| format!("edges = [{{ grid = 1, block = 1, n = 1, {keys} }}]");
    for (keys, message) in [
        (edge("a = { all = 1 }"), "edge 1: say what is special"),
        (edge("what = '', a = { al = 1 }"), "unknown field `al`"),
        (edge("what = '', a = { last = -1 }"), "does not fit u8"),
        (edge("what = '', a = { range = [0, 300] }"), "does not fit u8"),
        (edge("what = '', a = { all = 1, range = [0, 1] }"), "not both"),
        (edge("what = '', out = { all = 1 }"), "starts as `random`"),
        (edge("what = '', a = -1"), "as in `a = { all = 0 }`"),
        (edge("what = '', a = [1]"), "as in `a = { all = 0 }`"),
        ("budgets.shared-atomics = { most = 0, distinct = true, why = '' }".into(), "is for"),
        ("equivalent = [{ line = 1, from = '1', to = '2', why = '' }]".into(), "its reason"),
    ] {
        let text = GOOD.replace("format = 1", "format = 2") + &keys;
        let error = Spec::parse(&text).err().expect(&keys);
        assert!(error.contains(message), "{error}");
    }
}
