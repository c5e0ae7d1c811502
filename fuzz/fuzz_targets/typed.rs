//! What people type, in options and at the debugger's prompt, gives a value or a reason.
#![no_main]

#[allow(dead_code)]
#[path = "../../crates/debug/src/expression.rs"]
mod expression;
#[allow(dead_code)]
#[path = "../../host/src/arguments/spec.rs"]
mod spec;

use warplab_grid::{Arch, grouped, parse};

type Answer<T> = Result<T, String>;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let refusals = [
        parse::extent(text).err(),
        parse::dim3(text).err(),
        parse::position(text).err(),
        parse::index3(text).err(),
        parse::bytes(text).err(),
        parse::factor(text).err(),
        text.parse::<Arch>().err().map(|why| why.to_string()),
        text.parse::<spec::ArgSpec>().err(),
        expression::Expression::parse(text).err(),
    ];
    assert!(refusals.iter().flatten().all(|why| !why.is_empty()));
    // A count that Warplab prints can be typed back.
    if let Ok(count) = parse::count(text) {
        assert_eq!(parse::count(&grouped(count)), Ok(count));
    }
});
