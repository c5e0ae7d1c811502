//! A teacher's exercises: keys that do nothing, and hand-outs.

use super::Home;
use crate::support::{Finish, assert_mentions, root};
use std::fs;

const ANSWER: &str = "warplab-course/90_negate.rs";

fn copy_sample(home: &Home, sample: &str, to: &str) {
    for file in fs::read_dir(root().join("tests/learn").join(sample).join("90_negate")).unwrap() {
        let file = file.unwrap();
        let text = fs::read_to_string(file.path()).unwrap();
        home.write(&format!("{to}/90_negate/{}", file.file_name().display()), &text);
    }
}

/// With the hand-out in `given`, and nothing else of the teacher's.
fn assert_gives_verdicts(home: &Home) {
    let solution = fs::read_to_string(root().join("tests/learn/format-2/90_negate/solution.rs"));
    let solution = solution.unwrap();
    let check = |source: &str, code| {
        home.write(ANSWER, source);
        home.learn("check negate --exercises given").json(code)["verdict"].clone()
    };
    assert_eq!(check(&solution, 0), "pass");
    assert_eq!(check(&solution.replace("= -", "= "), 1), "wrong-value");
}

#[test]
fn a_key_that_does_nothing_gets_a_warning() {
    let home = Home::new();
    home.add_exercise();
    let quiet = home.learn("--exercises extra").finish().exits(0).stderr;
    assert_eq!(quiet, "");
    let file = "extra/50_checked/exercise.toml";
    home.write(file, &format!("tolerence = 0.1\n{}", home.read(file)));
    let said = home.learn("--exercises extra").finish().exits(0).stderr;
    assert_mentions(&said, &["warning:", "exercise.toml", "`tolerence` does nothing"]);
}

#[test]
fn a_hand_out_of_format_1_opens_and_has_no_solution_to_show() {
    let home = Home::new();
    copy_sample(&home, "hand-out-1", "given");
    home.learn("hint negate --exercises given").json(0);
    let task = home.read("given/90_negate/task.rs");
    assert_mentions(&home.read(ANSWER), &task.lines().collect::<Vec<_>>());
    assert_eq!(home.read(ANSWER).matches("//! Budget:").count(), 1);
    for words in ["solution negate", "verify", "hand-out again"] {
        let refusal = home.learn(&format!("{words} --exercises given")).fails_with("bad-input");
        assert_mentions(&refusal, &["handed out without its solution"]);
    }
    for (text, advice) in [("{\"format\": 2}", "update warplab"), ("{\"form", "a new copy")] {
        home.write("given/90_negate/compiled.json", text);
        assert_mentions(&home.learn("--exercises given").fails_with("bad-input"), &[advice]);
    }
    assert_mentions(&home.learn("hand-out given").fails_with("usage"), &["--exercises"]);
}

#[test]
#[ignore = "needs the light compiler"]
fn a_hand_out_of_format_1_gives_verdicts() {
    let home = Home::new();
    copy_sample(&home, "hand-out-1", "given");
    assert_gives_verdicts(&home);
}

#[test]
#[ignore = "needs the light compiler"]
fn a_new_hand_out_gives_verdicts_and_quotes_no_solution() {
    let home = Home::new();
    copy_sample(&home, "format-2", "extra");
    let (spec, source) = ("extra/90_negate/exercise.toml", "extra/90_negate/solution.rs");
    home.write(spec, &format!("# private\n{}", home.read(spec)));
    // A solution may share code with the teacher's others, though an answer may not.
    home.write("extra/shared.rs", "");
    home.write(source, &format!("{}\ninclude!(\"../shared.rs\");", home.read(source)));
    let refusal = home.learn("hand-out extra --exercises extra").fails_with("bad-input");
    assert_mentions(&refusal, &["no hand-out"]);
    for _ in 0..2 {
        home.learn("hand-out given --exercises extra").json(0);
    }

    let files = fs::read_dir(home.path("given/90_negate")).unwrap();
    let given: String = files.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
    let (task, solution) = (home.read("extra/90_negate/task.rs"), home.read(source));
    let secrets = solution.lines().map(str::trim).filter(|line| !task.contains(line));
    for secret in secrets.chain(["private", "attempts", "solution.rs", ".loc\\t"]) {
        assert!(!given.contains(secret), "{secret}");
    }
    fs::remove_dir_all(home.path("extra")).unwrap();
    assert_gives_verdicts(&home);
}
