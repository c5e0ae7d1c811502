//! What went wrong is marked where it happened.

use super::{OWN, Picture};
use crate::support::{assert_mentions, warplab};
use std::fs;

#[test]
fn rows_that_no_thread_reached_are_hatched() {
    let picture = Picture::of("pitfall wrong-axis", 1);
    assert_mentions(&picture.words(), &["3,072 of 4,096 elements never written: 48 of 64 rows"]);
    assert_eq!(picture.cells("unwritten"), 48 * 64);
    assert!(!Picture::of("pitfall wrong-axis --fixed", 0).words().contains("never written"));
}

#[test]
fn a_cropped_array_keeps_the_place_where_the_writing_stops() {
    let data = Picture::of("pitfall swapped-axes", 1).data();
    let strips = data["arrays"][1]["sheet"]["strips"].as_array().unwrap();
    let spans = strips.iter().map(|it| [&it["index"], &it["count"]].map(|n| n.as_u64().unwrap()));
    assert!(spans.into_iter().any(|[first, count]| first < 64 && first + count > 64));
}

#[test]
fn an_overrun_crosses_out_its_threads_and_their_elements() {
    // 128 threads too many, each of which reads one array and writes another.
    assert_eq!(Picture::of("pitfall missing-guard", 1).cells("stray"), 3 * 128);
    assert_eq!(Picture::of("pitfall missing-guard --fixed", 0).cells("stray"), 0);
}

#[test]
fn a_race_marks_both_threads_their_element_and_both_lines() {
    let picture = Picture::of("pitfall missing-barrier", 1);
    let in_legend = 1;
    assert_eq!(picture.svg.matches(r#"class="mark""#).count(), 3 + in_legend);
    assert_eq!(picture.html.matches(r#"class="faulty"#).count(), 2);
    let unset = Picture::of("pitfall uninitialized-shared", 1);
    assert_mentions(&unset.words(), &["read before any write"]);
}

#[test]
fn the_window_follows_a_finding_and_the_second_run_leaves_no_mark() {
    let picture = Picture::of(&format!("{OWN} late_fault --grid 999 --block 8 --arg u32:4=7"), 1);
    assert_eq!(picture.window(), [0, 1, 700, 998]);
    let opening = &picture.data()["openings"][0];
    assert_eq!([&opening["block"], &opening["thread"]], [2, 3]);
    assert_eq!(picture.report["buffers"][0]["first"][0], "8");
}

#[test]
fn paths_and_source_stay_text() {
    const SOURCE: &str = "</script></td><img src=x onerror=alert(1)> @@script@@ ]]> \u{1b}\u{ffff}";
    let folder = tempfile::tempdir().unwrap();
    let ptx = ".version 7.8\n.target sm_70\n.address_size 64\n.file 1 \"<img src=x>/a&'.cu\"\n\
               .visible .entry k$1() {\n.loc 1 1 1\ntrap; }";
    fs::write(folder.path().join("k.ptx"), ptx).unwrap();
    fs::write(folder.path().join("a&'.cu"), SOURCE).unwrap();
    let mut command = warplab("run k.ptx k$1 --grid 1 --block 1");
    command.current_dir(folder.path());
    let Picture { html, svg, .. } = Picture::drawn_by(command, 1);
    assert_mentions(&html, &["&#60;/script&#62;", "@@script@@"]);
    assert_eq!(html.matches("</script>").count(), 2);
    for text in [html, svg] {
        assert_mentions(&text, &["&#60;img src=x&#62;/a&#38;&#39;.cu"]);
        assert!(!text.contains("<img") && !text.contains(['\u{1b}', '\u{ffff}']));
    }
}
