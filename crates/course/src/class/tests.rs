//! Exports as the platforms lay them out. No compiler is needed to find the answers in them.

use super::{Export, Layout, Submission};
use crate::exercises::Course;
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;
use zip::write::{SimpleFileOptions, ZipWriter};

const GUARD: &[u8] = b"#[kernel] pub unsafe fn guard() {}";
const OTHER: &[u8] = b"#[kernel] pub unsafe fn guard() { other() }";

type Files<'a> = &'a [(&'a str, &'a [u8])];

fn zipped(files: Files) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn read(root: &Path) -> Result<Export, String> {
    let course = Course::load(None).unwrap();
    Export::read(root, &course, &[course.find("guard").unwrap()], false).map_err(|e| e.to_string())
}

fn read_zip(bytes: &[u8]) -> Result<Export, String> {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("export.zip"), bytes).unwrap();
    read(&home.path().join("export.zip"))
}

/// `learner: file taken`, and then `name: why` for each file that was left.
fn summary(export: &Export) -> Vec<String> {
    let name = |file: &str| file.rsplit(['/', '\\']).next().unwrap().to_owned();
    let lines = |Submission { learner, answers, left, .. }: &Submission| {
        let taken = answers[0].as_ref().map_or("nothing".into(), |answer| name(&answer.file));
        let left = left.iter().map(|left| format!("- {}: {}", name(&left.file), left.why));
        [format!("{}: {taken}", learner.learner)].into_iter().chain(left).collect::<Vec<_>>()
    };
    export.submissions.iter().flat_map(lines).collect()
}

/// As a folder, as a zip, and as a zip of the folder.
#[track_caller]
fn assert_reads(files: Files, layout: Layout, expected: &[&str]) -> Export {
    let home = tempfile::tempdir().unwrap();
    let root = home.path().join("export");
    for (name, bytes) in files {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), bytes).unwrap();
    }
    let names: Vec<_> = files.iter().map(|(name, _)| format!("export/{name}")).collect();
    let wrapped: Vec<_> = names.iter().zip(files).map(|(name, file)| (&**name, file.1)).collect();
    let exports = [read_zip(&zipped(files)), read_zip(&zipped(&wrapped)), read(&root)];
    let [zip, wrapped, folder] = exports.map(Result::unwrap);
    for export in [&zip, &wrapped, &folder] {
        assert_eq!(summary(export), expected);
    }
    assert_eq!([zip.layout, folder.layout], [layout; 2]);
    folder
}

#[test]
fn moodle_has_a_folder_or_a_prefix_for_each_learner() {
    let utf16: Vec<u8> =
        "\u{feff}#[kernel] fn guard() {}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let upload = zipped(&[("lab/02_guard.rs", GUARD), ("__MACOSX/lab/._02_guard.rs", b"x")]);
    let files: Files = &[
        ("A_1_assignsubmission_file/lab1/src/main.RS", GUARD),
        ("A_1_assignsubmission_onlinetext/onlinetext.html", b""),
        ("A_2_assignsubmission_file_/02-guard (1).rs.txt", &utf16),
        ("B_3_assignsubmission_file_lab.zip", &upload),
        ("李 明_4_assignsubmission_file/02_guard.rs", GUARD),
        ("李 明_4_assignsubmission_file/.DS_Store", b""),
    ];
    let expected = [
        "A: main.RS",
        "- onlinetext.html: not Rust source",
        "A: 02-guard (1).rs.txt",
        "B: 02_guard.rs",
        "李 明: 02_guard.rs",
    ];
    let first = &assert_reads(files, Layout::Moodle, &expected).submissions[0].learner;
    assert_eq!((&*first.name, first.id.as_deref()), ("A_1_assignsubmission_file", Some("1")));
}

#[test]
fn canvas_and_blackboard_say_which_attempt_is_later() {
    let canvas: Files = &[
        ("a_11_900_02_guard.rs", OTHER),
        ("a_LATE_11_1000_02_guard-1.rs", GUARD),
        ("b_c_12_901_lab.zip", &zipped(&[("x.rs", GUARD)])),
        ("13_902_guard.rs", GUARD),
        ("d_e_f_14_903_02_guard.rs", GUARD),
    ];
    let expected = [
        "13: 13_902_guard.rs",
        "a: a_LATE_11_1000_02_guard-1.rs",
        "- a_11_900_02_guard.rs: also answers `guard`, but 02_guard-1.rs is a later attempt",
        "b_c: x.rs",
        "d_e_f: d_e_f_14_903_02_guard.rs",
    ];
    let late = assert_reads(canvas, Layout::Canvas, &expected).submissions;
    assert_eq!(
        late.iter().map(|it| it.learner.late).collect::<Vec<_>>(),
        [false, true, false, false]
    );

    let blackboard: Files = &[
        ("Lab_1_a_b_attempt_2026-10-01-10-00-00_02_guard.rs", OTHER),
        ("Lab_1_a_b_attempt_2026-10-02-09-00-00_k.rs", GUARD),
        ("Lab_1_c_Versuch_2026-10-01-10-00-00.txt", b"a receipt"),
    ];
    let expected = [
        "a_b: Lab_1_a_b_attempt_2026-10-02-09-00-00_k.rs",
        "- Lab_1_a_b_attempt_2026-10-01-10-00-00_02_guard.rs: also answers `guard`, but k.rs is a later attempt",
        "c: nothing",
        "- Lab_1_c_Versuch_2026-10-01-10-00-00.txt: defines no `#[kernel]`",
    ];
    assert_reads(blackboard, Layout::Blackboard, &expected);
    let download = zipped(&[("gradebook_Lab_2026-10-03-08-00-00.zip", &zipped(blackboard))]);
    assert_eq!(summary(&read_zip(&download).unwrap()), expected);
}

#[test]
fn each_file_of_a_repository_is_taken_or_has_its_reason() {
    let task = Course::load(None).unwrap().find("guard").unwrap().task.replace('\n', "\r\n");
    let files: Files = &[
        ("lab-a/02_guard.rs", task.as_bytes()),
        ("lab-a/mine/try.rs", GUARD),
        ("lab-a/.git/guard.rs", OTHER),
        ("lab-a/target/guard.rs", OTHER),
        ("lab-b/02_guard.rs", b"no kernel"),
        ("lab-b/02_guard.rs.1.bak", GUARD),
        ("lab-b/exercises/02_guard/exercise.toml", b""),
        ("lab-b/exercises/02_guard/solution.rs", GUARD),
        ("lab-c/02_guard.rs", GUARD),
        ("lab-c/guard.rs", OTHER),
        ("lab-c/h.rs", b"#[kernel] fn halo() {}"),
        ("lab-d/k.rs", b"#[kernel] fn gaurd() {}"),
        ("lab-d/lab.7z", b""),
        ("lab-e.zip", &zipped(&[("v9/guard.rs", OTHER), ("v10/guard.rs", GUARD)])),
        ("roster.csv", b""),
    ];
    let expected = [
        "lab-a: try.rs",
        "- 02_guard.rs: the untouched task of `guard`",
        "lab-b: 02_guard.rs",
        "- 02_guard.rs.1.bak: a backup",
        "- exercise.toml: not Rust source",
        "- solution.rs: part of an exercise, and no answer to it",
        "lab-c: 02_guard.rs",
        "- guard.rs: also answers `guard`, but 02_guard.rs is named more like the task",
        "- h.rs: answers `halo`, which is not being graded",
        "lab-d: nothing",
        "- k.rs: its kernel `gaurd` is that of no exercise",
        "- lab.7z: an archive that is no zip; unpack it",
        "lab-e: guard.rs",
        "- guard.rs: also answers `guard`, but v10/guard.rs has the higher number",
    ];
    assert_eq!(assert_reads(files, Layout::Folders, &expected).ignored, ["roster.csv"]);
}

#[test]
fn a_comment_in_the_task_does_not_put_it_before_an_answer() {
    let task = format!("// By A.\n{}", Course::load(None).unwrap().find("guard").unwrap().task);
    let files: Files = &[("02_guard.rs", task.as_bytes()), ("final.rs", GUARD)];
    let expected = ["export: final.rs", "- 02_guard.rs: the untouched task of `guard`"];
    assert_eq!(summary(&read_zip(&zipped(files)).unwrap()), expected);
}

#[test]
fn a_checkout_of_warplab_answers_nothing() {
    let marker = "exercises/launch_kernel.rs";
    assert!(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(marker).exists());
    let files: Files = &[
        (&format!("a/{marker}"), b""),
        ("a/docs/02_guard.rs", OTHER),
        ("a/warplab-course/mine.rs", GUARD),
        (&format!("b/{marker}"), b""),
        ("b/docs/02_guard.rs", OTHER),
    ];
    let (left, taken): (Vec<_>, Vec<_>) = (summary(&read_zip(&zipped(files)).unwrap()).into_iter())
        .partition(|line| line.contains("part of Warplab's repository"));
    assert_eq!((left.len(), taken), (4, vec!["a: mine.rs".into(), "b: nothing".into()]));
}

#[test]
fn a_files_own_name_is_not_taken_for_another_platforms_label() {
    let files: Files =
        &[("a_11_900_guard.rs", GUARD), ("b_12_901_guard_2026-10-01-10-00-00.rs", GUARD)];
    let expected = ["a: a_11_900_guard.rs", "b: b_12_901_guard_2026-10-01-10-00-00.rs"];
    assert_reads(files, Layout::Canvas, &expected);
}

#[test]
fn a_lone_folder_of_answers_is_a_learner() {
    assert_reads(&[("guard.rs", GUARD)], Layout::OneLearner, &["export: guard.rs"]);
    let dated: Files = &[("my_guard_02_2026_final.rs", GUARD), ("README.md", b"")];
    assert_eq!(read_zip(&zipped(dated)).unwrap().layout, Layout::OneLearner);
    let project: Files =
        &[("Cargo.toml", b""), ("src/lib.rs", b"// Old Mac\r#[kernel] fn guard() {}")];
    let expected = ["export: lib.rs", "- Cargo.toml: not Rust source"];
    assert_eq!(summary(&read_zip(&zipped(project)).unwrap()), expected);
    let class = read_zip(&zipped(&[("a/lab/warplab-course/guard.rs", GUARD)])).unwrap();
    assert_eq!(summary(&class), ["a: guard.rs"]);
}

#[test]
fn no_learner_is_lost_for_want_of_an_answer() {
    let files: Files = &[("a/guard.rs", GUARD), ("b/lab.pdf", b""), ("c/.guard.rs.swp", GUARD)];
    let expected = ["a: guard.rs", "b: nothing", "- lab.pdf: not Rust source", "c: nothing"];
    assert_reads(files, Layout::Folders, &expected);
    let project: Files = &[("a/Cargo.toml", b""), ("a/src/lib.rs", GUARD), ("a/docs/x.pdf", b"")];
    assert_eq!(summary(&read_zip(&zipped(project)).unwrap())[0], "a: lib.rs");
}

#[test]
fn a_class_that_is_taken_for_one_learner_is_doubted() {
    let doubts = |files: Files| -> Vec<bool> {
        read_zip(&zipped(files)).unwrap().submissions.iter().map(|it| it.may_be_class).collect()
    };
    let mut files =
        vec![("lab/a/guard.rs", GUARD), ("lab/b/guard.rs", GUARD), ("roster/x.csv", b"")];
    assert_eq!(doubts(&files), [true, false]);
    files.push(("roster/guard.rs", GUARD));
    assert_eq!(doubts(&files), [false, false]);
}

/// Overwrites each `old` in an archive.
fn patched(mut zip: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = zip.windows(old.len()).position(|bytes| bytes == old) {
        zip[at..at + new.len()].copy_from_slice(new);
    }
    zip
}

#[test]
fn names_from_windows_are_read() {
    let zip = zipped(&[("NAMENA\\FOLDERFO\\guard.rs", GUARD)]);
    let zip = patched(zip, b"NAMENA", b"\xb5\xda\xd2\xbb\xd7\xe9");
    let zip = patched(zip, b"FOLDERFO", b"\xca\xb5\xd1\xe9\xb1\xa8\xb8\xe6");
    assert_eq!(summary(&read_zip(&zip).unwrap()), ["第一组: guard.rs"]);
}

#[test]
fn an_archive_past_a_limit_costs_only_its_owner() {
    let claiming = |size: u32| {
        let zip = zipped(&[("guard.rs", &[b' '; 0x1234])]);
        patched(zip, &0x1234u32.to_le_bytes(), &size.to_le_bytes())
    };
    let refusal = read_zip(&claiming(1 << 31)).err().unwrap();
    assert!(refusal.contains("over the limit of 1024 MiB unpacked"), "{refusal}");

    let nested =
        |depth| (1..depth).fold(zipped(&[("k.rs", GUARD)]), |zip, _| zipped(&[("in.zip", &zip)]));
    let names: Vec<_> = (0..=20_000).map(|number| format!("{number}/")).collect();
    let mut many = ZipWriter::new(Cursor::new(Vec::new()));
    names
        .iter()
        .for_each(|name| many.add_directory(&**name, SimpleFileOptions::default()).unwrap());
    let class = zipped(&[
        ("a.zip", &claiming(1 << 29)),
        ("b.zip", &claiming(10)),
        ("c.zip", &nested(3)),
        ("d.zip", &nested(4)),
        ("e.zip", many.finish().unwrap().get_ref()),
        ("f.zip", b"cut short"),
        ("g/guard.rs", &[b' '; (1 << 20) + 1]),
    ]);
    let found = summary(&read_zip(&class).unwrap()).join("\n");
    for line in [
        "a: nothing\n- a.zip: over the limit of 256 MiB unpacked",
        "b: nothing\n- guard.rs: unreadable",
        "c: k.rs",
        "d: nothing\n- in.zip: over the limit of 3 zips",
        "e: nothing\n- e.zip: over the limit of 20,000 files",
        "f: nothing\n- f.zip: no zip that can be read",
        "g: nothing\n- guard.rs: over the limit of 1 MiB",
    ] {
        assert!(found.contains(line), "no {line} in {found}");
    }
}

#[test]
fn no_name_or_link_in_a_zip_leads_to_another_learner() {
    let mut zip =
        ZipWriter::new_append(Cursor::new(zipped(&[("../a/02_guard.rs", OTHER)]))).unwrap();
    zip.add_symlink("guard.rs", "../a/guard.rs", SimpleFileOptions::default()).unwrap();
    let class = zipped(&[("a/guard.rs", GUARD), ("b.zip", zip.finish().unwrap().get_ref())]);
    let expected = [
        "a: guard.rs",
        "b: nothing",
        "- 02_guard.rs: named with `..`, which leads out of its archive",
        "- guard.rs: a link or a device, which is never followed",
    ];
    assert_eq!(summary(&read_zip(&class).unwrap()), expected);
}

#[test]
#[cfg(unix)]
fn no_link_in_a_folder_is_followed() {
    let home = tempfile::tempdir().unwrap();
    ["a", "b"].iter().for_each(|name| fs::create_dir(home.path().join(name)).unwrap());
    fs::write(home.path().join("a/guard.rs"), GUARD).unwrap();
    std::os::unix::fs::symlink("../a", home.path().join("b/lab")).unwrap();
    let expected =
        ["a: guard.rs", "b: nothing", "- lab: a link or a device, which is never followed"];
    assert_eq!(summary(&read(home.path()).unwrap()), expected);
}
