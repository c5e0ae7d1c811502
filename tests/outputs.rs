//! No output replaces a source or another output, and an interrupted command leaves no obstacle.

use crate::support::{Finish, root, warplab};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use walkdir::WalkDir;

const LAUNCH: &str = "scale_simple --grid 1 --block 4 --arg @data.csv --arg f32=2 --arg u64=2";

fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("my.rs", "mod tables;"),
        ("tables.rs", "static T: &[u8] = include_bytes!( \"table.txt\" );"),
        ("table.txt", "1\n"),
        ("crate/Cargo.toml", "package.name = 'k'\ndependencies.common.path = '../common'"),
        ("crate/src/lib.rs", "#[kernel]\nfn k() { include_str!(r#\"../weights.csv\"#); }"),
        ("crate/build.rs", ""),
        ("crate/result.csv", "1\n"),
        ("common/Cargo.toml", "package.name = 'common'"),
        ("common/src/lib.rs", "const B: &str = include_str!(\"biases.csv\");"),
        ("common/src/biases.csv", "1\n"),
        ("crate/weights.csv", "1\n"),
        ("crate/ptx/k.ptx", ""),
        ("crate/ptx/k.json", "{}"),
        ("data.csv", "1\n2\n"),
        ("data", "1\n2\n"),
        ("script", "true"),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    fs::copy(root().join("kernels-gpu/ptx/kernels.ptx"), folder.path().join("kernels")).unwrap();
    folder
}

/// Every entry, with the contents of those that have any.
fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    paths.map(|path| (path.strip_prefix(folder).unwrap().into(), fs::read(&path).ok())).collect()
}

#[track_caller]
fn assert_refused_untouched(folder: &Path, words: &str, cause: &str) {
    let before = snapshot(folder);
    let run = warplab(&words.replace("LAUNCH", LAUNCH)).current_dir(folder).finish().exits(2);
    assert!(run.stderr.contains(cause), "{words}: {}", run.stderr);
    assert!(snapshot(folder) == before, "{words} changed a file");
}

#[test]
fn no_output_replaces_a_source() {
    let folder = project();
    fs::hard_link(folder.path().join("my.rs"), folder.path().join("hard.xml")).unwrap();
    for words in [
        "run my.rs LAUNCH --junit my.rs",
        "run my.rs LAUNCH --junit absent/../my.rs",
        "run my.rs LAUNCH --junit hard.xml",
        "run my.rs LAUNCH --junit tables.rs",
        "run my.rs LAUNCH --save 0=table.txt",
        "run kernels LAUNCH --html ./kernels",
        "run crate LAUNCH --junit crate/Cargo.toml",
        "run crate LAUNCH --junit crate/ptx/k.json",
        "run crate/Cargo.toml LAUNCH --save 0=crate/weights.csv",
        "run . LAUNCH --save 0=crate/weights.csv",
        "run crate LAUNCH --save 0=common/src/biases.csv",
        "exec --junit crate/src/lib.rs -- cargo test",
        "run crate/ptx/k.ptx LAUNCH --junit crate/ptx/k.json",
        "exec --junit script -- sh script",
        "exec --junit data.csv -- true --table=data.csv",
    ] {
        assert_refused_untouched(folder.path(), words, "would write over a source file");
    }
}

#[test]
fn a_crate_that_cannot_be_read_loses_no_file_and_leaves_no_old_report() {
    let folder = project();
    fs::write(folder.path().join("crate/Cargo.toml"), "[package").unwrap();
    assert_refused_untouched(folder.path(), "run crate LAUNCH --junit crate/weights.csv", "Cargo");

    let report = folder.path().join("report.xml");
    fs::write(&report, "an earlier success").unwrap();
    let words = format!("run crate {LAUNCH} --junit report.xml");
    warplab(&words).current_dir(folder.path()).fails_with("bad-input");
    assert!(fs::read_to_string(report).unwrap().contains("<failure"));
}

#[test]
fn an_earlier_result_in_a_crate_is_no_source() {
    let folder = project();
    let words = format!("run crate {LAUNCH} --save 0=crate/result.csv");
    let message = warplab(&words).current_dir(folder.path()).fails_with("bad-input");
    assert!(message.contains("does not depend on cuda_std"), "{message}");
}

#[test]
fn no_output_replaces_another_and_no_report_replaces_data() {
    let folder = project();
    for words in [
        "run kernels LAUNCH --junit out.npy --save 0=out.npy",
        "run kernels LAUNCH --junit out.html --html crate/../out.html",
        "run kernels LAUNCH --junit data.csv",
        "run kernels LAUNCH --expect 0=data --svg data",
        "explain --size 8 --html out --svg ./out",
        "scale --input data --html data",
    ] {
        assert_refused_untouched(folder.path(), words, "name one file twice");
    }
}

#[test]
fn outputs_replace_their_earlier_selves_and_a_result_its_input() {
    let folder = project();
    let words = format!("run kernels {LAUNCH} --save 0=data.csv --junit out/a.xml --svg a.svg");
    for expected in ["2.0\n4.0\n", "4.0\n8.0\n"] {
        warplab(&words).current_dir(folder.path()).finish().exits(0);
        assert_eq!(fs::read_to_string(folder.path().join("data.csv")).unwrap(), expected);
    }
}

#[cfg(unix)]
#[test]
fn symbolic_links_hide_nothing() {
    let folder = project();
    for (link, target) in [("page.html", "my.rs"), ("here", "."), ("out.svg", "here/out.npy")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    for (words, cause) in [
        ("run my.rs LAUNCH --html page.html", "a source file"),
        ("learn check guard --html page.html", "a source file"),
        ("run here/kernels LAUNCH --junit kernels", "a source file"),
        ("scale --n 8 --output out.npy --svg out.svg", "one file twice"),
    ] {
        assert_refused_untouched(folder.path(), words, cause);
    }
}

#[cfg(unix)]
#[test]
fn a_report_to_standard_output_joins_the_file_that_is_open_there() {
    use std::io::Write;
    let folder = project();
    let path = folder.path().join("log.txt");
    let mut log = fs::File::create(&path).unwrap();
    writeln!(log, "earlier").unwrap();
    let mut command = warplab(&format!("run kernels {LAUNCH} --junit /dev/stdout"));
    command.current_dir(folder.path()).stdout(log).finish().exits(0);
    let text = fs::read_to_string(path).unwrap();
    assert!(text.starts_with("earlier\n<?xml") && text.contains("no findings"), "{text}");
    assert!(!text.contains("<failure"), "{text}");
}

/// The system kills the command in the first file that passes 1 KiB.
#[cfg(target_os = "linux")]
fn kill_while_writing(folder: &Path, words: &str) {
    use std::os::unix::process::ExitStatusExt;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("ulimit -c 0; ulimit -f 2; exec \"$0\" {words}")]);
    let output = shell.arg(crate::support::binary()).current_dir(folder).output().unwrap();
    assert_eq!(output.status.signal(), Some(libc::SIGXFSZ), "{output:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_write_leaves_the_folder_as_it_was() {
    let folder = project();
    let before = snapshot(folder.path());
    kill_while_writing(folder.path(), "scale --device sim --n 10000 --output data.csv");
    assert!(snapshot(folder.path()) == before);
}

#[cfg(target_os = "linux")]
#[test]
fn new_finishes_what_a_killed_new_began() {
    let [whole, killed] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    kill_while_writing(killed.path(), "new app");
    assert!(killed.path().join("app/.github").exists());
    for folder in [&whole, &killed] {
        warplab("new app").current_dir(folder.path()).finish().exits(0);
    }
    assert!(snapshot(killed.path()) == snapshot(whole.path()));
    assert_refused_untouched(whole.path(), "new app", "not empty");
}
