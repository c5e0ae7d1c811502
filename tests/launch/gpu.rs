//! The launch commands on a real GPU.

use super::files::Folder;
use super::sizes::awkward_launches;
use crate::support::{Finish, warplab};
use rayon::prelude::*;
use serde_json::{Value, json};

fn verified_on_gpu(words: &str) -> Value {
    let report = warplab(words).args(["--device", "gpu"]).json(0);
    assert_eq!(
        (&report["device"]["kind"], &report["verified"]),
        (&json!("gpu"), &json!(true)),
        "{words}"
    );
    report
}

#[test]
#[ignore = "needs a GPU"]
fn every_variant_gives_the_simulators_bytes_at_every_awkward_size() {
    awkward_launches().par_iter().for_each(|words| {
        let folder = Folder::with(&[]);
        let [gpu, sim] = ["gpu", "sim"].map(|device| {
            let report =
                folder.warplab(&format!("{words} --device {device} --output out.npy")).json(0);
            assert_eq!(report["device"]["kind"], device);
            folder.bytes("out.npy")
        });
        assert!(gpu == sim, "{words}");
    });
}

#[test]
#[ignore = "needs a GPU"]
fn data_taller_than_any_grid_is_still_computed() {
    for words in [
        "matrix-add --size 16x2000000 --block 16x16",
        "transpose --size 3x5000000 --variant padded",
        "transpose --size 3x5000000 --variant tuned",
    ] {
        assert_eq!(verified_on_gpu(words)["launch"]["grid"][1], 65_535);
    }
}

#[test]
#[ignore = "needs a GPU, with 17 GiB free on it and on the host"]
fn indices_at_and_past_two_to_the_32_do_not_wrap() {
    for words in [
        "scale --variant tuned --n 4294968299",
        "scale --variant grid-stride --n 4294968299",
        "scale --variant grid-stride --n 4294967168",
    ] {
        let report = verified_on_gpu(words);
        assert_eq!(report["verdict"]["checked"], report["elements"]);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_users_file_is_scaled_and_timed() {
    let folder = Folder::with(&[("m.csv", b"\xef\xbb\xbfa;b\r\n1,5;2\r\n-3;4e2\r\n")]);
    let report = folder.warplab("scale --device auto --input m.csv --output out.csv").json(0);
    assert_eq!(folder.numbers("out.csv"), [[3.0, 4.0], [-6.0, 800.0]]);
    assert_eq!((&report["device"]["kind"], &report["time"]["batches"]), (&json!("gpu"), &json!(7)));
}

#[test]
#[ignore = "needs a GPU"]
fn the_copies_are_timed_and_passes_run_as_a_graph() {
    let report = verified_on_gpu("scale --n 40000003 --factor 1.001 --passes 1001");
    let transfer = &report["transfer"];
    assert_eq!([&transfer["upload_bytes"], &transfer["download_bytes"]], [160_000_012; 2]);
    assert!(["upload_us", "download_us"].iter().all(|way| transfer[way].as_f64() > Some(0.0)));
    assert_eq!((&report["graph"], &report["launches"]), (&json!(true), &json!(1001)));
}
