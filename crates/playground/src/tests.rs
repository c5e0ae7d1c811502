use crate::link::Link;
use crate::outcome::Tone;
use crate::{Screen, run, screen};
use serde_json::{Value, json};

fn opened(link: &str) -> Screen {
    screen(link, &[])
}

fn edited(link: &str, key: &str, value: &str) -> String {
    screen(link, &[(key.into(), Some(value.into()))]).link
}

fn options(link: &str, key: &str) -> Vec<String> {
    let field = opened(link).fields.into_iter().find(|field| field.key == key).unwrap();
    field.options.into_iter().map(|option| option.value).collect()
}

/// Each line of the sample is a link, and the indented ones under it are what it must show.
#[test]
fn every_link_of_version_1_shows_what_it_did() {
    let (mut link, mut shown, mut wrong) = ("", Vec::new(), Vec::new());
    for line in include_str!("../tests/links-1.txt").lines().filter(|line| !line.is_empty()) {
        match line.strip_prefix("  ") {
            Some(promise) if shown.iter().any(|it: &String| it.starts_with(promise)) => {}
            Some(promise) => wrong.push(format!("{link}\nno {promise:?} in {shown:#?}")),
            None => (link, shown) = (line, crate::describe(line).expect(line)),
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_built_in_kernel_is_clean_and_misses_nothing_until_its_grid_is_cut() {
    for kernel in options("view=kernel", "kernel") {
        let link = format!("view=kernel&kernel={kernel}");
        assert!(opened(&link).code.unwrap().contains(&format!("pub unsafe fn {kernel}")));
        let outcome = run(&link).unwrap();
        assert!(outcome.verdicts.iter().all(|it| it.tone == Tone::Good), "{:?}", outcome.lines());
        let loops = ["scale_grid_stride", "scale_tuned", "add_tuned", "reduce_shuffle"];
        let missed = &run(&format!("{link}&grid=1")).unwrap().verdicts[0];
        assert_eq!(missed.tone == Tone::Good, loops.contains(&&*kernel), "{kernel}");
    }
}

#[test]
fn every_pitfall_shows_its_harm_and_its_fix_does_not() {
    for pitfall in options("view=pitfall", "pitfall") {
        let link = format!("view=pitfall&pitfall={pitfall}");
        let [faulty, fixed] = ["no", "yes"].map(|it| run(&format!("{link}&fixed={it}")).unwrap());
        assert!(fixed.verdicts.iter().all(|it| it.tone == Tone::Good), "{:?}", fixed.lines());
        match faulty.figures.iter().zip(&fixed.figures).find(|pair| pair.0.telling) {
            Some((slow, fast)) => {
                assert_ne!(slow.value, fast.value, "{pitfall}");
                assert_eq!(slow.note, format!("{} with the fix", fast.value));
            }
            None => assert!(faulty.verdicts.iter().any(|it| it.tone == Tone::Bad), "{pitfall}"),
        }
    }
}

#[test]
fn a_fix_stays_right_at_any_size_that_it_offers() {
    for pitfall in options("view=pitfall", "pitfall") {
        let link = format!("view=pitfall&pitfall={pitfall}&fixed=yes");
        let fields = opened(&link).fields;
        let Some(size) = fields.iter().find(|field| field.key == "size") else { continue };
        let shapes = match size.placeholder.contains('x') {
            true => ["size=1&block=1", "size=45x7&block=8x3"],
            false => ["size=1&block=1", "size=333&block=50&grid=7"],
        };
        for shapes in shapes {
            let outcome = run(&format!("{link}&{shapes}")).unwrap();
            assert!(outcome.verdicts.iter().all(|it| it.tone == Tone::Good), "{link}&{shapes}");
        }
    }
}

#[test]
fn the_examples_all_run_and_differ() {
    let examples = opened("").examples.into_iter();
    let mut shown: Vec<_> = examples.map(|it| crate::describe(it.link).unwrap()).collect();
    let count = shown.len();
    shown.sort();
    shown.dedup();
    assert_eq!((shown.len(), count), (7, 7));
}

#[test]
fn a_launch_that_is_illegal_or_huge_says_why() {
    for (link, cause) in [
        ("block=64x32", "2,048 threads, over the limit of 1,024"),
        ("grid=0", "has no blocks"),
        ("grid=1x70000", "over the limit of 65,535"),
        ("grid=2^31-1", "the playground runs up to 16,777,216"),
        ("size=2^40", "up to 4,194,304 elements"),
        ("size=2^40x2^40", "up to 4,194,304 elements"),
        ("size=0", "at least 1 element"),
        ("view=kernel&block=0", "has no threads"),
        ("view=kernel&size=8x8", "one axis"),
        ("view=kernel&kernel=reduce_shuffle&block=40", "Use block 64"),
        ("view=kernel&kernel=reduce_sequential&grid=2^31-1", "the playground runs up to"),
        ("view=kernel&kernel=nothing", "not one of these"),
        ("view=pitfall&block=0", "has no threads"),
        ("view=pitfall&pitfall=grid-rounded-down&size=100", "rounds down"),
        ("view=pitfall&pitfall=too-many-threads&size=1e6", "the playground runs up to"),
    ] {
        let refusal = run(link).err().expect(link);
        assert!(refusal.contains(cause), "{link}: {refusal}");
    }
}

#[test]
fn any_text_comes_back_from_a_link_as_it_went_in() {
    for text in ["a + b && c", "100% #1 = é", "%41", "<script>\"'", "", " (x)*[y]\n"] {
        let link = edited("", "guard", text);
        assert_eq!(Link::parse(&link).unwrap().get("guard"), Some(text));
        assert!(!link.contains([' ', '(', ')', '<', '"', '*', '#']), "{link}");
    }
}

#[test]
fn a_link_that_cannot_be_read_whole_says_so() {
    for (link, cause) in [
        ("v=2&size=9", "version 2"),
        ("v=one", "no version"),
        ("size=9&size=10", "`size` twice"),
        ("sise=9", "`sise` means nothing"),
        ("view=poem", "`view` is unknown"),
        (&"x".repeat(20_000), "limit of 16 KiB"),
    ] {
        let notice = opened(link).notice.expect(cause);
        assert!(notice.contains(cause), "{notice}");
    }
    assert_eq!(opened("#v=1&size=9&y=0&stride-x=1&layout=row").notice, None);
}

#[test]
fn an_edit_drops_only_what_it_outdates() {
    let focused = "v=1&view=pitfall&size=9&choice=thread3.0.0";
    assert_eq!(edited(focused, "fixed", "yes"), format!("{focused}&fixed=yes"));
    assert_eq!(opened(focused).launch.unwrap(), "v=1&view=pitfall&size=9");
    assert_eq!(edited(focused, "pitfall", "divergence"), "v=1&view=pitfall&pitfall=divergence");
    assert_eq!(edited("view=quiz&count=3&a1=5", "seed", "2"), "v=1&view=quiz&count=3&seed=2");
}

#[test]
fn the_map_shows_each_element_once_as_missed_written_or_written_twice() {
    let map = run("size=4x2&block=4x2&offset=x%20/%202%20+%204%20*%20y%20+%20x%20*%20y/3").unwrap();
    let paths =
        [("once", "M1 1.5h2"), ("missed", "M2 0.5h2M3 1.5h1"), ("twice", "M0 0.5h2M0 1.5h1")];
    assert_eq!(map.map.unwrap().paths, paths.map(|(kind, path)| (kind, path.into())));
}

#[test]
fn the_quiz_marks_answers_and_keeps_a_solution_until_it_is_earned() {
    let question = warplab_course::quiz::sheet(5, 1, &[]).remove(0).question;
    let marked = |typed: &str| {
        let link = edited("view=quiz&seed=5&count=1", "a1", typed);
        let asked = &json!(opened(&link))["quiz"]["questions"][0];
        (asked["state"].clone(), asked["solution"] != json!([]), asked["remark"].to_string())
    };
    let (right, slip) = (question.answer[0].to_string(), &question.slips[0]);
    for (typed, state, is_solved, remark) in [
        (&*right, "right", true, "Right"),
        (&slip.answer[0].to_string(), "wrong", false, slip.slip.name),
        ("many", "open", false, "one whole number"),
        ("?", "shown", true, &right),
    ] {
        let found = marked(typed);
        assert_eq!((found.0, found.1), (json!(state), is_solved));
        assert!(found.2.contains(remark), "{}", found.2);
    }
}

#[test]
fn requests_and_replies_are_json() {
    let ask = |request: &str| -> Value {
        serde_json::from_slice(&crate::boundary::reply(request.as_bytes())).unwrap()
    };
    let screen =
        ask(r#"{"ask": "screen", "link": "size=9", "edits": [["x", "é"], ["size", null]]}"#);
    assert_eq!((&screen["link"], &screen["launch"]), (&json!("v=1&x=%C3%A9"), &Value::Null));
    assert_eq!(ask(r#"{"ask": "run", "link": ""}"#)["verdicts"][0]["answer"], "none");
    assert!(ask("{")["refusal"].is_string());
}
