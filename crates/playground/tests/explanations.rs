//! What the playground says must be what the kernel did, and must point the way to the fix.

use serde_json::json;
use warplab_grid::Dim3;
use warplab_playground::{describe, run, screen, working};

fn worked(link: &str, block: [u32; 2], thread: [u32; 2], write: u32) -> String {
    let [block, thread] =
        [block, thread].map(|[x, y]| Dim3::from_fn(|axis| [x, y, 0][axis as usize]));
    working(link, block, thread, write).join("; ")
}

#[test]
fn the_working_is_of_the_formulas_that_were_typed() {
    assert_eq!(
        worked("offset=y*height+x", [1, 1], [5, 1], 1),
        "x = 1 × 8 + 5 = 13; y = 1 × 4 + 1 = 5; guard: 13 < 37 && 5 < 11 is true; \
         offset = 5 × 11 + 13 = 68"
    );
    for (link, block, thread, ending) in [
        ("", [4, 0], [5, 0], "y = 0 × 4 + 0 = 0; guard: 37 < 37 && 0 < 11 is false"),
        (
            "x=thread_idx.y&y=x*2&guard=",
            [1, 1],
            [5, 3],
            "x = 3; y = 3 × 2 = 6; offset = 6 × 37 + 3 = 225",
        ),
        ("offset=x-1", [0, 0], [0, 0], "offset = 0 − 1 = 4,294,967,295, wrapped round"),
        ("y=1/x", [0, 0], [0, 0], "; y = 1 / 0 divides by zero"),
    ] {
        let shown = worked(link, block, thread, 1);
        assert!(shown.ends_with(ending), "{link}: {shown}");
    }
    assert_eq!(worked("view=kernel", [0, 0], [0, 0], 1), "");
}

#[test]
fn the_working_follows_a_loop_to_the_chosen_write() {
    let line = "size=300&block=32&grid=3&loop=yes";
    assert_eq!(
        worked(line, [2, 0], [15, 0], 3),
        "x = 2 × 32 + 15 = 79; stride x = 3 × 32 = 96; now x = 79 + 2 × 96 = 271; \
         guard: 271 < 300 is true; offset = 271"
    );
    for (more, write, part) in [
        ("", 4, "now x = 79 + 3 × 96 = 367; loop x: 367 < 300 is false"),
        ("&guard=x>100", 1, "now x = 79 + 1 × 96 = 175; guard: 175 > 100 is true"),
        ("&stride-x=x/2", 3, "stride x = 118 / 2 = 59; now x = 118 + 59 = 177"),
        ("&stride-x=0&guard=false", 1, "not followed past 20,000 turns"),
    ] {
        let shown = worked(&format!("{line}{more}"), [2, 0], [15, 0], write);
        assert!(shown.contains(part), "{more}: {shown}");
    }
    let nested = worked("size=16x8&grid=1&loop=yes", [0, 0], [1, 2], 3);
    assert!(nested.ends_with("1 < 16 && 6 < 8 is true; offset = 6 × 16 + 1 = 97"), "{nested}");
    // The stride of y sees the x that ended its loop.
    let after = worked("size=16x8&grid=1&loop=yes&stride-y=x/4", [0, 0], [1, 2], 3);
    assert!(after.contains("stride y = 17 / 4 = 4") && after.ends_with("= 97"), "{after}");
}

#[test]
fn a_refusal_points_the_right_way() {
    for (link, advice) in [
        ("offset=y*width+x+1&size=200", "a vector has no `y`"),
        ("offset=z", "a matrix has no `z`"),
        ("x=y", "above it"),
        ("guard=x%3D2", "`==`"),
        ("guard=data[x] > 0", "reads no array"),
        ("guard=if x < width {", "only the condition"),
    ] {
        let refusal = describe(link).expect_err(link);
        assert!(refusal.contains(advice), "{link}: {refusal}");
    }
    assert_eq!(describe("guard=// x < n"), describe("guard="));
}

#[test]
fn the_help_for_a_second_write_speaks_of_the_index() {
    for link in ["offset=y*height+x", "offset=x", "offset=0", "x=thread_idx.x"] {
        let markup = run(link).unwrap().picture.markup;
        let help = markup.split("Help: ").nth(1).expect(link).split("</summary>").next().unwrap();
        assert!(help.contains("index"), "{link}: {help}");
    }
}

#[test]
fn a_verdict_names_a_thread_as_its_finding_does() {
    let outcome = run("offset=y*width+x-1").unwrap();
    let who = "thread (0, 0) of block (0, 0)";
    assert!(outcome.verdicts[2].detail.ends_with(who) && outcome.picture.markup.contains(who));
}

#[test]
fn a_launch_that_hides_a_fault_says_so() {
    for (rest, is_hidden) in [
        ("missing-guard&size=1024", true),
        ("missing-guard&size=1024&fixed=yes", false),
        ("missing-guard", false),
        ("divergence&block=1&grid=1", true),
        // The fault was in the launch, and this one has taken its place.
        ("too-few-blocks&grid=1", false),
        ("partial-warp&block=33", false),
        ("grid-rounded-down&grid=4", false),
    ] {
        let lines = run(&format!("view=pitfall&pitfall={rest}")).unwrap().lines();
        assert_eq!(lines[0].contains("hides the fault"), is_hidden, "{rest}: {lines:?}");
    }
}

#[test]
fn a_slow_pitfall_leads_with_its_counter_and_the_way_to_its_explanation() {
    let outcome = run("view=pitfall&pitfall=bank-conflicts").unwrap();
    let lead = &outcome.verdicts[0];
    assert_eq!((lead.question, &*lead.detail), ("Bank conflicts", "0 with the fix"));
    let section = lead.pointer.as_ref().unwrap().section;
    assert!(outcome.picture.markup.contains(&format!(r#"id="{section}""#)));
}

#[test]
fn occupancy_says_whose_the_shared_bytes_are() {
    for (shared, words) in [
        (0, "1,024 bytes, all kept by the driver"),
        (2048, "3,072 bytes, of which the driver keeps 1,024"),
    ] {
        let shown = json!(screen(&format!("view=occupancy&shared={shared}"), &[])).to_string();
        assert!(shown.contains(words), "{shown}");
    }
}

#[test]
fn a_question_that_wants_several_numbers_says_how_to_write_them() {
    let shown = json!(screen("view=quiz&count=30", &[]));
    let sheet = warplab_course::quiz::sheet(1, 30, &[]);
    assert!(sheet.iter().any(|entry| entry.question.answer.len() > 1));
    for (place, entry) in sheet.iter().enumerate() {
        let hint = shown["quiz"]["questions"][place]["hint"].as_str().unwrap();
        assert_eq!(hint.contains("such as 4, 7"), entry.question.answer.len() > 1, "{hint}");
    }
}
