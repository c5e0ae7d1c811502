//! `watch` on a terminal.

mod compiler {
    use crate::learn::Home;
    use crate::learn::feedback::WARP_BARRIERS;
    use crate::learn::feedback::pty::Pty;
    use nix::sys::signal::Signal;
    use std::os::unix::process::ExitStatusExt;

    const IDLE: &str = "Watching for saves";
    const DOWN: &str = "\x1b[B";

    fn watch(home: &Home, name: &str) -> Pty {
        let mut pty = Pty::start(home.light(&format!("watch {name}")));
        pty.wait_for(&[&format!("{name}: not yet"), IDLE, "q quit"]);
        pty
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn a_long_verdict_fits_and_the_whole_of_it_is_a_key_away() {
        let home = Home::with_course();
        home.answer("barrier", &[WARP_BARRIERS]);
        let mut pty = watch(&home, "barrier");
        let screen =
            pty.wait_for(&["mistake", "`sync_warp` waits only", "the smallest that fails"]);
        assert!(screen.starts_with("barrier: not yet") && !screen.contains("below"), "{screen}");
        pty.press("v");
        pty.wait_for(&["built by", "more lines below"]);
        pty.press("G");
        pty.wait_for(&["warplab learn hint barrier"]);
        pty.press("v");
        for (columns, rows) in [(2, 2), (200, 3), (20, 5)] {
            pty.resize(columns, rows);
            pty.press(" \x0cg");
        }
        pty.resize(40, 10);
        pty.wait_for(&["barrier: not yet", "more lines below", "q quit"]);
        pty.resize(80, 24);
        pty.wait_for(&["barrier: not yet", "the smallest that fails", "n skip ? keys q quit"]);
        pty.press("q");
        assert!(pty.ends().success());
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn single_keys_give_hints_the_list_the_next_exercise_and_the_task() {
        let home = Home::with_course();
        let mut pty = watch(&home, "first_index");
        pty.press("hh");
        pty.wait_for(&["hint 1/3", "hint 2/3"]);
        pty.press("l");
        pty.wait_for(&["> 1 first_index"]);
        pty.press(DOWN);
        pty.wait_for(&["> 2 guard"]);
        pty.press("\r");
        pty.wait_for(&["guard: not yet", IDLE]);
        home.answer("guard", &[]);
        pty.wait_for(&["guard: passed", "yours solution", "1 of"]);
        pty.press("n");
        pty.wait_for(&["two_inputs: not yet", IDLE]);

        let (file, mine) = (home.file_of("two_inputs"), "my own words");
        home.write(&file, mine);
        pty.wait_for(&["(compile-error)", "error: expected", IDLE]);
        pty.press("xjyd");
        pty.wait_for(&["cannot be debugged yet"]);
        assert_eq!(home.read(&file), mine);
        pty.press("xy");
        pty.wait_for(&["read the task", "Your version is in"]);
        assert_eq!(home.read(&format!("{file}.1.bak")), mine);
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn the_debugger_opens_at_the_failing_thread_and_watching_goes_on_after_it() {
        let home = Home::with_course();
        home.answer("column_major", &[("x * height", "x * width")]);
        let mut pty = watch(&home, "column_major");
        pty.press("d");
        pty.wait_for(&["thread 3 of block 0", "by_columns = 15", "(warplab)"]);
        assert!(!pty.screen().alternate_screen());
        // This is the debugger's to answer, and ends nothing.
        pty.send(Signal::SIGINT);
        pty.press("print x + 100\r");
        pty.wait_for(&["x + 100 = 103 (warplab)"]);
        pty.press("quit\r");
        pty.wait_for(&["column_major: not yet", IDLE]);
        home.answer("column_major", &[]);
        pty.wait_for(&["column_major: passed"]);
        pty.press("d");
        pty.wait_for(&["At the start"]);
        pty.send(Signal::SIGTERM);
        assert_eq!(pty.ends().signal(), Some(libc::SIGTERM));
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn the_terminal_is_given_back_however_it_ends() {
        let home = Home::with_course();
        let mut pty = watch(&home, "guard");
        assert!(pty.screen().alternate_screen());
        pty.press("\x03");
        assert_eq!(pty.ends().signal(), Some(libc::SIGINT));
        for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP] {
            let mut pty = watch(&home, "guard");
            pty.send(signal);
            assert_eq!(pty.ends().signal(), Some(signal as i32));
        }
        let mut pty = watch(&home, "guard");
        home.write("warplab-course/warplab-progress.json", "damaged");
        pty.press("l");
        assert_eq!(pty.ends().code(), Some(2));
        pty.wait_for(&["error:", "warplab-progress.json"]);
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn what_a_kernel_prints_stays_text() {
        let home = Home::with_course();
        let print = r#"println!("\x1b[?1049l\x1b[2J\r\u{9b}H\tshown {}", "x".repeat(300)); *out"#;
        home.answer("first_index", &[("*out", print), ("t * t", "t + 7")]);
        let mut pty = watch(&home, "first_index");
        pty.wait_for(&["first_index: not yet", r"printed \u{1b}[?1049l\u{1b}[2J\r\u{9b}H shown"]);
        pty.press("v");
        pty.wait_for(&["first_index: not yet", "built by", r"\u{1b}[?1049l"]);
        assert!(pty.screen().alternate_screen());
    }
}
