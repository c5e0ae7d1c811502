//! A verdict's words, its costs, and the debugger that it offers.

mod compiler {
    use crate::learn::feedback::{WARP_BARRIERS, unfolded};
    use crate::learn::{Home, named};
    use crate::support::{Finish, assert_mentions};

    fn failure(home: &Home, name: &str, changes: &[(&str, &str)]) -> String {
        home.answer(name, changes);
        home.light(&format!("check {name}")).finish().exits(1).stdout
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn the_mistake_comes_first() {
        let home = Home::with_course();
        for (name, change, mistake) in [
            ("guard", ("i < n", "i < n.min(30)"), "No thread writes `out[30]`. In all, 2 of 32"),
            ("first_index", ("t * t", "t * t + 5"), "`out[0]` is 5, but should be 0."),
            (
                "first_index",
                ("t as usize", "2 * t as usize"),
                "Thread 2 of block 0 writes `out[4]`",
            ),
            (
                "column_major",
                ("x * height", "x * 100"),
                "Thread (1, 0) of block (0, 0) panics on line",
            ),
            // The race, and not the read of a slot that it left empty.
            ("barrier", WARP_BARRIERS, "Thread 31 of block 0 reads element 32 of a shared array"),
        ] {
            let text = unfolded(&failure(&home, name, &[change]));
            let after_heading = text.split_once(") ").unwrap().1;
            assert!(after_heading.starts_with(&format!("mistake {mistake}")), "{text}");
        }
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn a_case_with_only_a_warning_does_not_hide_one_that_is_wrong() {
        let home = Home::with_course();
        let text = failure(
            &home,
            "many_blocks",
            &[("thread::block_dim_x()", "thread::grid_dim_x().min(9)")],
        );
        assert_mentions(&unfolded(&text), &["warning[data-race]", "No thread writes `out["]);
        assert!(!text.contains("are right") && !text.contains("let one thread write"), "{text}");
        let worse = &home.light("check many_blocks").json(1)["worse_case"];
        assert_eq!(worse["difference"]["buffer"], "out");
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn advice_fits_the_exercise() {
        let home = Home::with_course();
        let folded = failure(
            &home,
            "two_inputs",
            &[("*out.add(i) =", "*out.add(i / 2) = 1.0; *out.add(i / 2) +=")],
        );
        assert!(
            folded.contains("error[data-race]") && !folded.contains("with an atomic"),
            "{folded}"
        );
        let panic = failure(&home, "column_major", &[("x * height", "x * 100")]);
        assert_mentions(
            &panic,
            &["the len is 15 but the index is 100", "`warplab learn debug column_major`"],
        );
        assert!(!panic.contains("same arguments"), "{panic}");
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn a_pass_shows_its_costs_beside_the_solutions() {
        let home = Home::with_course();
        home.answer("reduction", &[]);
        let own = home.light("check reduction").json(0);
        let counters = own["costs"]["counters"].as_array().unwrap();
        assert!(
            counters.len() >= 4 && counters.iter().all(|it| it["answer"] == it["solution"]),
            "{own}"
        );

        let neighbours = [
            ("thread::block_dim_x() as usize / 2", "1"),
            ("half > 0", "half < thread::block_dim_x() as usize"),
            ("t < half", "t % (2 * half) == 0"),
            ("half /= 2", "half *= 2"),
        ];
        home.answer("reduction", &neighbours);
        let costs = &home.light("check reduction").json(0)["costs"];
        let branches = named(&costs["counters"], "divergent-branches");
        assert!(branches["answer"].as_u64() > branches["solution"].as_u64().map(|it| 4 * it));
        let text = unfolded(&home.light("check reduction").finish().exits(0).stdout);
        let row = format!(
            "divergent branches {} {} most on line",
            branches["answer"], branches["solution"]
        );
        assert_mentions(&text, &["yours solution", &row]);
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn the_debugger_opens_in_the_failing_thread_on_the_failing_data() {
        let home = Home::with_course();
        home.answer(
            "many_blocks",
            &[("a[i] * a[i]", "a[i] * a[if i == 9 { 0 } else { i }] + (i == 9) as u8 as f32")],
        );
        let difference = &home.light("check many_blocks").json(1)["difference"];
        let mut debug = home.light("debug many_blocks");
        let session =
            debug.args(["--ex", "watch out[9]", "--ex", "continue"]).finish().exits(0).stdout;
        let written = format!("out[9] = {}", difference["actual"].as_str().unwrap());
        assert_mentions(&session, &["thread 1 of block 2", "\ni = 9\n", &written]);

        home.answer("round_up", &[("(n + block - 1) / block", "n / block")]);
        let launch = home.light("debug round_up --ex bt").finish().exits(0).stdout;
        assert_mentions(&launch, &[" in launch, at ", "\nn = "]);

        home.write(&home.file_of("guard"), "not Rust");
        let refusal = home.light("debug guard").finish().exits(2).stderr;
        assert_mentions(&refusal, &["guard cannot be debugged yet: it does not compile"]);
    }
}
