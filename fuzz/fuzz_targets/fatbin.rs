//! Any bytes give a refusal, or PTX of a bounded size.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(ptx) = warplab_driver::ptx_in_fatbin(bytes, 90) {
        assert!(ptx.len() <= 256 << 20);
    }
});
