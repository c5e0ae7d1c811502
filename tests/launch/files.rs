//! `--input` and `--output`, with answers worked out by hand.

use crate::support::{Finish, assert_mentions, warplab};
use std::fs;
use std::process::Command;
use tempfile::TempDir;

pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, contents) in files {
            fs::write(folder.path().join(name), contents).unwrap();
        }
        Self(folder)
    }

    pub fn warplab(&self, words: &str) -> Command {
        let mut command = warplab(words);
        command.current_dir(self.0.path());
        command
    }

    pub fn numbers(&self, name: &str) -> Vec<Vec<f32>> {
        let text = fs::read_to_string(self.0.path().join(name)).unwrap();
        text.lines()
            .map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect())
            .collect()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

fn npy(fortran_order: &str, shape: &str, values: &[f32]) -> Vec<u8> {
    let header =
        format!("{{'descr': '<f4', 'fortran_order': {fortran_order}, 'shape': {shape}, }}");
    let mut file = [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes()].concat();
    file.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    file
}

const MATRIX: &[u8] = b"1,2,3\n4,5,6\n";

#[test]
fn a_result_can_replace_its_own_input() {
    let folder = Folder::with(&[("m.csv", MATRIX)]);
    folder.warplab("scale --factor -2 --input m.csv --output m.csv").finish().exits(0);
    assert_eq!(folder.numbers("m.csv"), [[-2.0, -4.0, -6.0], [-8.0, -10.0, -12.0]]);
}

#[test]
fn a_refused_run_leaves_the_output_as_it_was() {
    let folder = Folder::with(&[("m.csv", MATRIX)]);
    folder.warplab("scale --block 2000 --input m.csv --output m.csv").finish().exits(2);
    assert_eq!(folder.bytes("m.csv"), MATRIX);
}

#[test]
fn the_sum_is_the_same_whatever_the_order_of_files_and_device() {
    let c = npy("False", "(2, 3)", &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    let fortran = npy("True", "(2, 3)", &[10.0, 40.0, 20.0, 50.0, 30.0, 60.0]);
    let folder = Folder::with(&[("c.npy", &c), ("f.npy", &fortran)]);
    for words in ["add", "matrix-add", "matrix-add --layout column", "matrix-add --variant tuned"] {
        for inputs in ["--input c.npy --input f.npy", "--input f.npy --input c.npy"] {
            folder.warplab(&format!("{words} {inputs} --output sum.csv")).finish().exits(0);
            assert_eq!(
                folder.numbers("sum.csv"),
                [[11.0, 22.0, 33.0], [44.0, 55.0, 66.0]],
                "{words} {inputs}"
            );
        }
    }
}

#[test]
fn a_transpose_turns_matrices_rows_and_columns() {
    let folder =
        Folder::with(&[("m.csv", MATRIX), ("row.csv", b"1,2,3\n"), ("column.csv", b"1\n2\n3\n")]);
    let transposed = |name: &str| {
        folder.warplab(&format!("transpose --input {name} --output t.csv")).finish().exits(0);
        folder.numbers("t.csv")
    };
    assert_eq!(transposed("m.csv"), [[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]]);
    assert_eq!(transposed("row.csv"), [[1.0], [2.0], [3.0]]);
    assert_eq!(transposed("column.csv"), [[1.0, 2.0, 3.0]]);
}

#[test]
fn among_matrices_a_vector_is_a_column() {
    let column = npy("False", "(3, 1)", &[10.0, 20.0, 30.0]);
    let folder =
        Folder::with(&[("v.csv", b"1\n2\n3\n"), ("row.csv", b"1,2,3\n"), ("column.npy", &column)]);
    folder.warplab("matrix-add --input v.csv --input column.npy --output s.csv").finish().exits(0);
    assert_eq!(folder.numbers("s.csv"), [[11.0], [22.0], [33.0]]);
    let message =
        folder.warplab("matrix-add --input v.csv --input row.csv").fails_with("bad-input");
    assert_mentions(&message, &["(3,)", "(1, 3)", "must match"]);
}

#[test]
fn a_sum_near_the_largest_f32_is_warned_of() {
    let folder = Folder::with(&[("v.csv", b"3e38\n-1e38\n")]);
    let report = folder.warplab("reduce --input v.csv").finish().exits(0).stdout;
    assert_mentions(&report, &["may overflow f32", "e38\n"]);
}

#[test]
fn a_volume_takes_x_from_the_last_axis() {
    let folder = Folder::with(&[("v.npy", &npy("False", "(2, 1, 3)", &[0.5; 6]))]);
    folder.warplab("volume --input v.npy --output v.npy").finish().exits(0);
    let expected = npy("False", "(2, 1, 3)", &[0.5, 1.5, 2.5, 100.5, 101.5, 102.5]);
    assert!(folder.bytes("v.npy").ends_with(&expected[128..]));
}

#[test]
fn a_sum_is_reported_and_written() {
    let folder = Folder::with(&[("m.csv", MATRIX)]);
    assert_eq!(folder.warplab("reduce --input m.csv --output sum.csv").json(0)["sum"], 21.0);
    assert_eq!(folder.numbers("sum.csv"), [[21.0]]);
}

#[test]
fn operands_that_do_not_go_together_are_refused() {
    let cube = npy("False", "(1, 2, 1)", &[1.0, 2.0]);
    let vast = npy("False", "(1099511627776, 1099511627776, 0)", &[]);
    let folder = Folder::with(&[
        ("m.csv", MATRIX),
        ("tall.csv", b"1,2\n3,4\n5,6\n"),
        ("cube.npy", &cube),
        ("vast.npy", &vast),
    ]);
    for (words, code, phrase) in [
        ("matrix-add --input m.csv --input tall.csv", "bad-input", "must match"),
        ("add --input m.csv", "usage", "--input twice"),
        ("scale --input m.csv --input m.csv", "usage", "--input once"),
        ("scale --input m.csv --n 6", "usage", "cannot be used with"),
        ("transpose --input cube.npy", "bad-input", "at most 2 axes"),
        ("scale --input absent.csv", "bad-input", "absent.csv: there is no such file"),
        ("scale --input m.csv --output out.csv/", "bad-input", "it is a folder"),
        ("scale --input vast.npy", "bad-input", "no valid `shape`"),
    ] {
        assert_mentions(&folder.warplab(words).fails_with(code), &[phrase]);
    }
}
