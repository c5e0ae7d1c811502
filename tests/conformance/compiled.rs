//! The kernels in conformance/cuda and conformance/rust, which all take the same launch.

use std::path::Path;

use super::suite::{Launch, Part, Rule, Suite};

pub fn suite(path: &Path) -> Suite {
    let ptx =
        std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let launches = warplab_ptx::parse(&ptx)
        .unwrap()
        .kernels()
        .map(|(_, kernel)| launch(&kernel.name))
        .collect();
    Suite { name: path.file_stem().unwrap().to_string_lossy().into(), ptx, launches }
}

fn launch(kernel: &str) -> Launch {
    let (flags, part_words, rule) = match tolerance(kernel) {
        Some(rule) => ("--grid 1 --block 32", 16 * 32, rule),
        None if kernel.starts_with("cooperative") => {
            ("--grid 2x2x2 --block 8x4x2 --cooperative", 64 * 512, Rule::Bits)
        }
        None => ("--grid 2x2x2 --block 8x4x2 --shared 256", 64 * 512, Rule::Bits),
    };
    Launch {
        kernel: kernel.into(),
        flags,
        parts: vec![Part { name: kernel.into(), rule }],
        part_words,
    }
}

/// The bounds are those of the PTX and CUDA manuals, rounded up to a power of two.
fn tolerance(kernel: &str) -> Option<Rule> {
    let least_normal = f32::MIN_POSITIVE.into();
    let (exponent, floor) = match kernel {
        "approx_relative" => (-22, least_normal),
        "approx_absolute" => (-20, 1.0),
        "approx_tanh" => (-11, least_normal),
        "approx_seeds" => (-19, 0.0),
        "approx_f16" => (-9, 2f64.powi(-14)),
        "approx_bf16" => (-7, least_normal),
        "libdevice_f32" => (-21, least_normal),
        "libdevice_f64" => (-51, f64::MIN_POSITIVE),
        _ => return None,
    };
    Some(Rule::Near { error: 2f64.powi(exponent), floor })
}
