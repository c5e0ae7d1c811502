//! A formula is marked within its own text, or becomes PTX that can be read. A link always opens.
#![no_main]

use warplab_grid::{Axis, Dim3, Extent, Launch};
use warplab_playground::formula::{Effect, Expr, Kernel, Type, parse};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for ty in [Type::Number, Type::Truth] {
        match parse(text, ty, &[Axis::X]) {
            Err(mistake) => {
                assert!(text.get(mistake.span).is_some() && !mistake.message.is_empty())
            }
            Ok(formula) => {
                let (guard, offset) = match ty {
                    Type::Number => (None, formula),
                    Type::Truth => (Some(formula), Expr::Number(0)),
                };
                let kernel = Kernel {
                    coordinates: vec![Expr::Number(1)],
                    strides: Vec::new(),
                    guard,
                    offset,
                };
                kernel.source(Extent::line(1), Launch::new(Dim3::line(1), Dim3::line(1)));
                warplab_ptx::parse(&kernel.ptx(Effect::Store)).unwrap();
            }
        }
    }
    let origin = Dim3::new(0, 0, 0);
    warplab_playground::working(text, origin, origin, 2);
    // The link that the page stores means what the given one did.
    let stored = warplab_playground::screen(text, &[]).link;
    if stored.len() <= 16 << 10 {
        assert_eq!(warplab_playground::screen(&stored, &[]).link, stored);
    }
});
