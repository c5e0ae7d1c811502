//! Grading, from the source on.

use super::{Home, named, shipped};
use crate::support::{Finish, assert_mentions};
use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const GUARD: &str = "warplab-course/02_guard.rs";

fn light(home: &Home, words: &str) -> Command {
    let mut command = home.learn(words);
    command.env("WARPLAB_COMPILER", "light");
    command
}

/// Every task fails, every solution passes, and every attempt gets the verdict written beside it.
fn prove(compiler: &str, words: &str) -> serde_json::Value {
    let home = Home::new();
    let run =
        home.learn(&format!("verify --json {words}")).env("WARPLAB_COMPILER", compiler).finish();
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let proofs = report["proofs"].as_array().expect(&run.stderr);
    let broken =
        proofs.iter().filter(|proof| proof["holds"] != true || proof["compiler"] != compiler);
    let broken: Vec<String> = broken.map(|proof| format!("{proof:#}")).collect();
    assert!(broken.is_empty(), "{}", broken.join("\n"));
    assert!(proofs.len() >= 4);
    let mutants = report["mutants"].as_array().into_iter().flatten();
    for proof in mutants {
        assert_eq!([&proof["survivors"], &proof["stale"]], [&json!([]); 2], "{}", proof["name"]);
    }
    run.exits(0);
    report
}

#[test]
#[ignore = "needs the light compiler"]
fn the_light_compiler_proves_the_course() {
    let report = prove("light", "--mutants");
    let mutants = report["mutants"].as_array().unwrap();
    assert!(mutants.len() >= 40 && mutants.iter().all(|it| it["failed"].as_u64() >= Some(5)));
}

#[test]
#[ignore = "needs the full compiler"]
fn the_full_compiler_grades_alike_when_it_is_named() {
    prove("full", "guard halo repair_barrier");
}

#[test]
#[ignore = "needs the light compiler"]
fn a_failure_says_where_and_a_pass_is_remembered() {
    let home = Home::with_course();
    home.write("warplab-course/01_first_index.rs", "this is not Rust");
    let solution = shipped("02_guard/solution.rs");
    home.write(GUARD, &solution.replace("i < n", "i < n.min(30)"));
    let failed = light(&home, "check guard --no-checks").finish().exits(1).stdout;
    assert_mentions(
        &failed,
        &["light compiler", "n = 32", "out[30]", "thread 30 of block 0", "--html"],
    );

    home.write(GUARD, &solution.replace("if i < n {", "if i < n { println!(\"I am {}\", i);"));
    assert_mentions(&light(&home, "check guard").finish().exits(0).stdout, &["I am 3"]);
    let halo = "warplab-course/15_halo.rs";
    home.write(halo, &format!("// For Monday.\n{}", home.read(halo)));
    let all = light(&home, "check --all").json(1);
    let verdicts = [0, 1, 2, 14].map(|index| all["exercises"][index]["verdict"].clone());
    assert_eq!(verdicts, ["compile-error", "pass", "not-started", "not-started"]);
    assert_eq!(home.status("guard"), "done");

    home.write(GUARD, &solution.replace("n: usize", "n: u32").replace("i < n", "i < n as usize"));
    assert_eq!(light(&home, "check 2").json(1)["verdict"], "signature");
}

#[test]
#[ignore = "needs the light compiler"]
fn a_teacher_grades_a_class_on_an_exercise_of_their_own() {
    let home = Home::new();
    home.add_exercise();
    let solution = home.read("extra/50_checked/solution.rs");
    home.write("class/a/warplab-course/50_checked.rs", &solution);
    home.write("class/b/checked.rs", &solution.replace("i < n", "i <= n"));
    home.write("class/c/notes.txt", "");
    let class = light(&home, "grade class checked --exercises extra").json(1);
    let answer = |name| &named(&class["submissions"], name)["exercises"][0];
    let verdicts = ["a", "b", "c"].map(|name| answer(name)["verdict"].clone());
    assert_eq!(verdicts, ["pass", "out-of-bounds", "missing"]);
    assert_eq!(answer("b")["findings"][0]["thread"], json!([4, 0, 0]));

    let spec = home.read("extra/50_checked/exercise.toml");
    home.write("extra/50_checked/exercise.toml", &spec.replace("\"unwritten\"", "\"trap\""));
    let proofs = light(&home, "verify --exercises extra").finish().exits(1).stdout;
    assert_mentions(&proofs, &["stops one early: unwritten, not trap", "4 of 5 hold"]);

    home.write("extra/50_checked/solution.rs", &solution.replace("i < n", "i <= n"));
    let refusal = light(&home, "grade class checked --exercises extra").fails_with("bad-input");
    assert_mentions(&refusal, &["needs a fix from its author", "its solution fails"]);
}

struct KilledOnDrop(Child);

impl Drop for KilledOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
#[ignore = "needs the light compiler"]
fn watching_survives_saves_by_rename() {
    let home = Home::with_course();
    let mut command = light(&home, "watch guard");
    let mut watch =
        KilledOnDrop(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    let (sender, lines) = mpsc::channel();
    let output = BufReader::new(watch.0.stdout.take().unwrap());
    std::thread::spawn(move || {
        output.lines().map_while(Result::ok).try_for_each(|l| sender.send(l))
    });
    let wait_for = |text: &str| {
        while !lines.recv_timeout(Duration::from_secs(300)).expect(text).contains(text) {}
    };
    wait_for("guard: not yet (out-of-bounds)");
    for (source, name, verdict) in [
        ("fn", GUARD, "(compile-error)"),
        (&shipped("02_guard/solution.rs"), "warplab-course/guard.rs", "passed"),
    ] {
        std::fs::rename(home.path(GUARD), home.path("old")).unwrap();
        home.write("new", source);
        std::fs::rename(home.path("new"), home.path(name)).unwrap();
        wait_for(verdict);
    }
    watch.0.stdin.take().unwrap().write_all(b"h\nq\n").unwrap();
    wait_for("two_inputs.rs");
    wait_for("hint 1/3");
    assert!(watch.0.wait().unwrap().success());
    assert_eq!(home.status("guard"), "done");
}
