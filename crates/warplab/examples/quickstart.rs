//! Checks `scale_simple` on the simulator. Give it the path of `kernels.ptx`:
//!
//! ```sh
//! cargo run -p warplab --example quickstart -- kernels-gpu/ptx/kernels.ptx
//! ```

use warplab::{Counter, Device};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("give the path of kernels.ptx")?;
    let values: Vec<f32> = (0..1000).map(|i| i as f32).collect();

    let device = Device::simulator();
    let scale = device.load_file(path)?.kernel("scale_simple")?;
    let mut data = device.upload("data", &values)?;

    // 4 blocks of 256 threads, and then the kernel's arguments.
    let report = scale.launch(4, 256, (&mut data, 2.0f32, values.len()))?;
    report.assert_clean();
    // Coalesced loads fetch each 32-byte sector once: 4,000 bytes are 125 sectors.
    report.assert_at_most(Counter::GlobalLoadSectors, 125);

    let doubled: Vec<f32> = values.iter().map(|value| value * 2.0).collect();
    assert_eq!(data.to_vec()?, doubled);
    println!("scale_simple doubled {} values, with no findings", data.len());
    Ok(())
}
