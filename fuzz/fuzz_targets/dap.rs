//! Whatever an editor sends before a launch, the adapter comes to an end, with a reason if it fails.
#![no_main]

use std::io::{Cursor, sink};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut adapter =
        warplab_debug::dap::Adapter::new(Cursor::new(bytes.to_vec()), Box::new(sink()));
    while adapter.launch_request().is_some() {
        adapter.refuse_launch("there is no kernel".into());
    }
    assert_ne!(adapter.finish(), Err(String::new()));
});
