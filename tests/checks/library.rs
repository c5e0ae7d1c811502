//! The library beside the command line.

use crate::support::{Finish, root, warplab};
use warplab::Device;

#[test]
fn a_test_fails_with_the_diagnostic_that_run_prints() {
    let ptx = root().join("kernels-gpu/ptx/kernels.ptx");
    let device = Device::simulator();
    let scale = device.load_file(&ptx).unwrap().kernel("scale_simple").unwrap();
    let mut data = device.upload("data", &[1.0f32; 10]).unwrap();
    let report = scale.launch(1, 32, (&mut data, 2.0f32, 11usize)).unwrap();

    let mut run = warplab("run --grid 1 --block 32 --arg f32:10=1 --arg f32=2 --arg u64=11");
    // Both show a path from the working directory.
    run.arg(ptx).arg("scale_simple").current_dir(std::env::current_dir().unwrap());
    let printed = run.finish().exits(1).stdout;
    assert_eq!(printed[printed.find("error[").unwrap()..].trim_end(), report.to_string());
}
