//! `learn grade`, on a class that hands in the worst that it can.

use super::{Home, named, shipped};
use crate::support::{Finish, assert_mentions};
use serde_json::{Value, json};

#[test]
fn no_mark_is_written_over_a_submission() {
    let home = Home::new();
    home.write("class/a/guard.txt", "");
    home.write("class.zip", "");
    for words in ["class --csv class/a/guard.txt", "class.zip --gradescope class.zip"] {
        let refusal = home.learn(&format!("grade {words}")).fails_with("usage");
        assert_mentions(&refusal, &["would write over"]);
    }
    let refusal = home.learn("grade class").fails_with("bad-input");
    assert_mentions(&refusal, &["holds no answers", "guard.txt: defines no `#[kernel]`"]);
    assert_mentions(&home.learn("grade class.zip").fails_with("bad-input"), &["no zip"]);
}

#[test]
fn a_zero_has_its_reason_in_every_report() {
    let home = Home::new();
    home.write("class/=1+1_007_assignsubmission_file/02_guard.rs", &shipped("02_guard/task.rs"));
    home.write("class/李 明_8_assignsubmission_file/guard.docx", "");
    let table = home.learn("grade class guard --csv marks.csv").finish().exits(1).stdout;
    assert_mentions(&table, &["only untouched tasks", "guard.docx: not Rust source", "Moodle"]);
    let sheet = home.read("marks.csv");
    let rows: Vec<_> = sheet.lines().collect();
    assert_eq!(
        rows[0],
        "\u{feff}\"learner\",\"id\",\"late\",\"passed\",\"total\",\"guard\",\"notes\""
    );
    assert_eq!(rows[1], r#""'=1+1","'007","",0,1,"not-started","handed in only untouched tasks""#);
    assert_mentions(rows[2], &[r#""李 明",8,"",0,1,"missing""#, "guard.docx: not Rust source"]);

    home.learn("grade class halo --gradescope results.json").finish().exits(1);
    let results: Value = serde_json::from_str(&home.read("results.json")).unwrap();
    assert_eq!(results["score"], 0);
    assert_mentions(results["output"].as_str().unwrap(), &["no answer", "guard.docx"]);
}

#[test]
#[ignore = "needs the light compiler"]
fn gradescope_gets_a_test_for_each_exercise() {
    let home = Home::new();
    home.write("submission/one/-my \"answer\".RS", &shipped("02_guard/solution.rs"));
    let wrong = shipped("01_first_index/solution.rs").replace("t as usize", "t as usize + 1");
    home.write("submission/two/k.txt", &wrong);
    home.learn("grade submission 1 2 --gradescope results.json").finish().exits(1);
    let results: Value = serde_json::from_str(&home.read("results.json")).unwrap();
    assert_eq!([&results["score"], &results["test_output_format"]], [&json!(1), &json!("text")]);
    let [failed, passed] = ["first_index", "guard"].map(|name| named(&results["tests"], name));
    assert_eq!([&passed["score"], &passed["max_score"], &failed["score"]], [1, 1, 0]);
    assert_eq!([&passed["status"], &failed["status"]], ["passed", "failed"]);
    assert_mentions(failed["output"].as_str().unwrap(), &["k.txt:", "t as usize + 1"]);
}

#[test]
#[ignore = "needs the light compiler"]
fn an_answer_reads_nothing_else_and_stalls_nobody() {
    const OUTSIDE: &str = "must stand alone in one file";
    let (home, solution) = (Home::new(), shipped("02_guard/solution.rs"));
    home.write("class/good/02_guard.rs", &solution);
    home.write("secret.rs", "// SECRET\n");
    home.write("open.txt", "SECRET ( (");
    let [good, secret, open] = ["class/good/02_guard.rs", "secret.rs", "open.txt"]
        .map(|file| format!("{:?}", home.path(file)));
    let and = |more: &str| format!("{solution}\n{more}\n");
    let within = |more: &str| solution.replace("if i < n {", &format!("{more}\nif i < n {{"));
    let table = |size| format!("#[no_mangle] pub static mut T: [u8; {size}] = [0; {size}];");
    let line_table = format!("core::arch::asm!(r#\".file 9 {secret}\"#, \".loc 9 1 1\");");
    let answers = [
        ("include!(\"../good/02_guard.rs\");".into(), OUTSIDE),
        (format!("include!({good});"), OUTSIDE),
        (format!("#[path = {good}] mod theirs;"), OUTSIDE),
        (
            format!("macro_rules! call {{ ($m:ident) => {{ $m! {{ {good} }} }} }} call!(include);"),
            OUTSIDE,
        ),
        (and("mod helper;"), OUTSIDE),
        (and(&format!("include!({open});")), OUTSIDE),
        (and(&format!("compile_error!(include_str!({secret}));")), OUTSIDE),
        (and(&format!("use no::such; compile_error!(include_str!({secret}));")), OUTSIDE),
        (and("const A: Option<&str> = option_env!(\"PRIVATE\");"), OUTSIDE),
        (and("use no::such; compile_error!(env!(\"PRIVATE\"));"), OUTSIDE),
        // This macro reads the environment behind rustc's back.
        (
            and("extern crate paste; paste::paste! { use [<a env!(\"PRIVATE\")>]; }"),
            "no such env var",
        ),
        (within(&line_table), OUTSIDE),
        (and("#[allow(long_running_const_eval)] const _: () = loop {};"), "never ends"),
        (and("#[no_mangle] pub static T: [u8; 64 << 20] = [1; 64 << 20];"), "stopped at its limit"),
        (and(&table("64 << 20")), "over the limit of 16 MiB"),
        // Everyday slips still get rustc's own words.
        (and("use no::such;"), "unresolved import"),
        (and("mod inner { fn open() {"), "unclosed delimiter"),
    ];
    for (number, (source, _)) in answers.iter().enumerate() {
        home.write(&format!("class/{number}/02_guard.rs"), source);
    }
    let class = home.learn("grade class guard").env("PRIVATE", "SECRET").json(1);
    assert!(!class.to_string().contains("SECRET"), "{class:#}");
    assert_eq!(named(&class["submissions"], "good")["passed"], 1);
    for (number, (source, message)) in answers.iter().enumerate() {
        let verdict = &named(&class["submissions"], &number.to_string())["exercises"][0];
        assert_eq!(verdict["verdict"], "compile-error", "{source}\n{verdict:#}");
        assert_mentions(verdict["message"].as_str().unwrap(), &[message]);
    }
}
