//! What a mark rests on: the code as it is written, and cases that mutants have proved.

mod compiler {
    use crate::learn::{Home, shipped};
    use crate::support::{Finish, assert_mentions};
    use serde_json::{Value, json};

    const SOLUTION: &str = "extra/50_checked/solution.rs";
    const SPEC: &str = "extra/50_checked/exercise.toml";

    /// With no compiler named, whichever are installed.
    fn learn(home: &Home, words: &str) -> std::process::Command {
        let mut command = home.learn(words);
        command.env_remove("WARPLAB_COMPILER");
        command
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn a_comment_changes_nothing_in_a_verdict() {
        let home = Home::with_course();
        let answer = shipped("25_repair_maximum/solution.rs").replace("i32::MIN", "-273");
        let verdicts = ["", "// one", "// \u{202b}שלום\u{202c}"].map(|comment| {
            home.write("warplab-course/25_repair_maximum.rs", &format!("{answer}{comment}"));
            learn(&home, "check repair_maximum").json(1)
        });
        assert_eq!([&verdicts[0]["verdict"], &verdicts[0]["compiler"]], ["wrong-value", "light"]);
        assert!(verdicts.iter().all(|verdict| *verdict == verdicts[0]));
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn an_overflow_is_named_at_its_line_even_if_the_results_are_right() {
        let home = Home::with_course();
        let answer = shipped("15_halo/solution.rs").replace("if i > 0", "if true");
        home.write("warplab-course/15_halo.rs", &answer);
        let said = learn(&home, "check halo").finish().exits(1).stdout;
        assert_mentions(&said, &["subtract with overflow", "15_halo.rs:16"]);
        assert_eq!(learn(&home, "check halo").json(1)["as_written"], true);
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn an_overflow_leads_the_verdict_where_the_optimised_build_fails_too() {
        let home = Home::with_course();
        let answer = shipped("42_partial_warp/solution.rs")
            .replace("u32::MAX >> (32 - width)", "(1 << width) - 1");
        home.write("warplab-course/42_partial_warp.rs", &answer);
        let verdict = learn(&home, "check partial_warp").json(1);
        assert_eq!(verdict["as_written"], false);
        assert_mentions(
            verdict["mistake"].as_str().unwrap(),
            &["line 11", "shift left with overflow"],
        );
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn an_overflow_explains_a_stray_access_where_wrapping_is_allowed() {
        let said = learn(&Home::new(), "check repair_differences").finish().exits(1).stdout;
        assert_mentions(&said, &["(out-of-bounds)", "subtract with overflow"]);
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn an_exercise_of_format_1_is_checked_unless_its_solution_wraps() {
        let home = Home::new();
        home.add_exercise();
        let solution = home.read(SOLUTION);
        let verdict = |answer: &str, code| -> Value {
            home.write("warplab-course/50_checked.rs", answer);
            learn(&home, "check checked --exercises extra").json(code)["verdict"].clone()
        };
        let wraps = solution.replace("i < n", "i - 1 + 1 < n");
        assert_eq!(verdict(&wraps, 1), "trap");

        home.write(SOLUTION, &wraps);
        assert_eq!(verdict(&wraps, 0), "pass");
        let reads_early = wraps.replace("    if i", "    let _unused = *a.add(i);\n    if i");
        assert_eq!(verdict(&reads_early, 1), "out-of-bounds");
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn a_mutant_that_passes_must_be_listed_and_a_listing_must_pass() {
        let home = Home::new();
        home.add_exercise();
        let (solution, spec) = (home.read(SOLUTION), home.read(SPEC));
        let verify = || learn(&home, "verify --mutants --exercises extra");
        home.write(
            SOLUTION,
            &solution.replace("    if i", "    thread::sync_threads();\n    if i"),
        );
        let said = verify().finish().exits(1).stdout;
        let listings: Vec<_> = said.lines().filter(|line| line.contains("why = \"\"")).collect();
        assert_mentions(listings[0], &["line = 6, from = \"thread::sync_threads();\", to = \"\""]);

        let listings = listings.concat().replace("why = \"\"", "why = \"Nothing is shared.\"");
        home.write(SPEC, &format!("equivalent = [{listings}]\n{spec}").replace("t = 1", "t = 2"));
        let proof = verify().json(0)["mutants"][0].clone();
        assert!(proof["failed"].as_u64().unwrap() >= 10, "{proof}");
        assert_eq!((&proof["equivalent"][0]["line"], &proof["survivors"]), (&json!(6), &json!([])));

        home.write(SOLUTION, &solution);
        assert_mentions(
            &verify().finish().exits(1).stdout,
            &["no such mutant", "Nothing is shared"],
        );
    }
}
