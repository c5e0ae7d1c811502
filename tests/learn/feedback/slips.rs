//! Slips are named where they are, and nowhere else.

mod compiler {
    use crate::learn::Home;
    use crate::learn::feedback::WARP_BARRIERS;
    use crate::support::Finish;
    use serde_json::Value;

    /// An exercise, changes to its solution, the slip's kind, and the text at its first place.
    type Slipped =
        (&'static str, &'static [(&'static str, &'static str)], &'static str, &'static str);

    const SLIPS: [Slipped; 23] = [
        ("many_blocks", &[("block_dim_x", "grid_dim_x")], "wrong-built-in", "grid_dim_x"),
        ("non_square_blocks", &[("block_dim", "grid_dim")], "wrong-built-in", "grid_dim_x"),
        ("non_square_blocks", &[("block_dim_y", "block_dim_x")], "axes-swapped", "block_dim_x"),
        (
            "broadcast",
            &[("amounts[x] * prices[y]", "amounts[y] * prices[x]")],
            "axes-swapped",
            "y]",
        ),
        ("broadcast", &[("y * width + x", "x * height + y")], "axes-swapped", "x * height"),
        (
            "pitch",
            &[
                ("let x = thread::index_2d().x", "let x = thread::index_2d().y"),
                ("let y = thread::index_2d().y", "let y = thread::index_2d().x"),
            ],
            "axes-swapped",
            "y as",
        ),
        ("column_major", &[("x * height", "x * width")], "wrong-size", "width + y"),
        (
            "tiled_product",
            &[("(0..inner)", "(0..inner / side * side)")],
            "rounded-down",
            "inner / side",
        ),
        ("many_blocks", &[(" * thread::block_dim_x()", "")], "block-offset", "thread::block_idx_x"),
        (
            "grid_stride",
            &[("thread::grid_dim_x() as usize * ", "")],
            "stride",
            "thread::block_dim_x",
        ),
        ("many_blocks", &[("thread::block_dim_x()", "256")], "fixed-block-size", "256"),
        (
            "shared_memory",
            &[("*tile.add(t) = a", "*tile.add(i) = a")],
            "block-or-grid-index",
            "i) =",
        ),
        ("barrier", &[WARP_BARRIERS], "not-a-barrier", "sync_warp"),
        (
            "wide_indices",
            &[(
                "block as u64 * thread::block_dim_x() as u64",
                "(block * thread::block_dim_x()) as u64",
            )],
            "widened-late",
            "(block *",
        ),
        ("guard", &[("i < n", "i <= n")], "off-by-one", "<="),
        ("shared_memory", &[("size - 1 - t", "size - t")], "off-by-one", "size - t"),
        ("non_square_blocks", &[("&&", "||")], "either-for-both", "||"),
        (
            "two_dimensions",
            &[("x < width && y < height", "y * width + x < width * height")],
            "missing-guard",
            "y * width",
        ),
        ("coalesced_transpose", &[("thread::sync_threads();", "")], "missing-barrier", ""),
        (
            "two_dimensions",
            &[("if x < width && y < height", "if x >= width { return; }")],
            "missing-guard",
            "x >= width",
        ),
        (
            "shuffle_sum",
            &[("let mut sum", "if i >= a.len() { return; } let mut sum")],
            "early-return",
            "i >= a.len()",
        ),
        ("two_inputs", &[("*out.add(i) =", "*out.add(i) +=")], "add-or-assign", "+="),
        ("repair_maximum", &[("i32::MIN", "0")], "not-neutral", "0 }"),
    ];

    fn text_at(source: &str, place: &Value) -> String {
        let [line, column] = ["line", "column"].map(|key| place[key].as_u64().unwrap() as usize);
        source.lines().nth(line - 1).unwrap().chars().skip(column - 1).collect()
    }

    const IN_LAUNCH: [Slipped; 4] = [
        ("round_up", &[("(n + block - 1) / block", "n / block")], "rounded-down", "n / block"),
        (
            "round_up",
            &[("(n + block - 1) / block", "n / block + 1")],
            "off-by-one",
            "n / block + 1",
        ),
        ("grid_2d", &[(" + block.0 - 1", ""), (" + block.1 - 1", "")], "rounded-down", "(width) /"),
        (
            "grid_2d",
            &[("(width + block.0", "(height + block.0"), ("(height + block.1", "(width + block.1")],
            "axes-swapped",
            "height + block.0",
        ),
    ];

    #[test]
    #[ignore = "needs the light compiler"]
    fn each_kind_is_named_at_its_place() {
        assert_named(&SLIPS);
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn a_launch_has_slips_too() {
        assert_named(&IN_LAUNCH);
    }

    fn assert_named(slips: &[Slipped]) {
        let (home, mut wrong) = (Home::with_course(), Vec::new());
        for &(name, changes, kind, text) in slips {
            home.answer(name, changes);
            let slip = &home.light(&format!("check {name}")).json(1)["slip"];
            let source = home.read(&home.file_of(name));
            if slip["kind"] != kind || !text_at(&source, &slip["places"][0]).starts_with(text) {
                wrong.push(format!("{name} with {changes:?}: {slip}"));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn none_is_named_without_proof() {
        let home = Home::with_course();
        let slip = |name: &str| home.light(&format!("check {name}")).json(1)["slip"].clone();
        // `grid_dim` is there, but it is right; and mending it is not enough.
        home.answer("grid_stride", &[("3.0 * a[i]", "4.0 * a[i]")]);
        assert_eq!(slip("grid_stride"), Value::Null);
        home.answer("many_blocks", &[("block_dim_x", "grid_dim_x"), ("a[i] * a[i]", "a[i]")]);
        assert_eq!(slip("many_blocks"), Value::Null);
        // What a task gets wrong is for the learner to find.
        let file = home.file_of("repair_reverse");
        home.write(&file, &(home.read(&file) + "// I have no idea.\n"));
        assert_eq!(slip("repair_reverse"), Value::Null);
    }

    #[test]
    #[ignore = "needs the light compiler"]
    fn a_teachers_exercise_has_slips_too_in_a_file_with_mixed_types() {
        let home = Home::with_course();
        home.add_exercise();
        let source = "\u{feff}use cuda_std::prelude::*;\r\n#[kernel]\r\n\
            pub unsafe fn checked(a: *const f32, out: *mut f32, n: usize) {\r\n\
            let (é, global) = (thread::thread_idx_x(), thread::index_1d() as usize);\r\n\
            if é <= n as u32 { *out.add(global) = *a.add(global) + 10.0; }\r\n}\r\n";
        home.write("warplab-course/50_checked.rs", source);
        let slip = &home.light("check checked --exercises extra").json(1)["slip"];
        assert_eq!(slip["kind"], "off-by-one");
        assert!(text_at(source, &slip["places"][0]).starts_with("<= n"));
    }
}
