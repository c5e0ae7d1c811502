//! The same runs on a GPU.

use super::{ONE_THREAD, first, run};
use crate::support::{Finish, assert_mentions};

#[test]
#[ignore = "needs a GPU"]
fn a_gpu_and_the_simulator_give_the_same_buffers_and_output() {
    for (kernel, args, flags) in [
        ("saxpy", "f32=0.3 slice:f32:7=random f32:8=random", "--grid 2 --block 5"),
        ("store", "u8=2 i64:3=zeros i64=-1", ONE_THREAD),
        ("last_shared_word", "u32:1=uninit", "--grid 1 --block 1 --shared 60KB"),
        ("greet", "", "--grid 1 --block 2"),
    ] {
        let [gpu, sim] = ["gpu", "sim"]
            .map(|device| run(kernel, args, flags).args(["--device", device]).json(0));
        assert_eq!(gpu["device"]["kind"], "gpu");
        assert_eq!(
            (&gpu["buffers"], &gpu["output"]),
            (&sim["buffers"], &sim["output"]),
            "{kernel}"
        );
    }
}

#[test]
#[ignore = "needs a GPU"]
fn the_driver_counts_the_registers() {
    let report =
        run("untouched", "u8:1=9", "--grid 1 --block 1024 --registers 200 --device gpu").json(0);
    assert_eq!(
        (report["registers"]["from"].as_str(), first(&report, 0)),
        (Some("driver"), "9".into())
    );
}

#[test]
#[ignore = "needs a GPU"]
fn a_fault_on_the_gpu_points_to_the_simulator() {
    let message =
        run("store", "u8=0 u64=0 i64=1", "--grid 1 --block 1 --device gpu").fails_with("gpu-fault");
    assert_mentions(&message, &["illegal address", "--device sim"]);
}
