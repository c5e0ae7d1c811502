//! Holds the simulator to the results that a GPU gave. See docs/conformance.md.

mod compiled;
mod light;
mod programs;
mod random;
mod recording;
mod suite;
mod sweep;

use std::collections::BTreeSet;

use suite::Suite;

const COMPILED: [&str; 8] = [
    "ptx/nvcc11",
    "ptx/nvcc12",
    "ptx/nvcc13",
    "ptx/maths",
    "ptx/ampere80",
    "ptx/ampere90",
    "rust/ptx/rust",
    "light/light",
];

fn compiled_suites() -> [Suite; 8] {
    COMPILED.map(|name| {
        compiled::suite(&crate::support::root().join(format!("conformance/{name}.ptx")))
    })
}

#[test]
fn compiled_kernels_give_what_the_gpu_gave() {
    recording::check(&compiled_suites(), "sim");
}

#[test]
fn every_form_of_every_instruction_gives_what_the_gpu_gave() {
    recording::check(&sweep::suites(), "sim");
}

#[test]
fn random_programs_give_what_the_gpu_gave() {
    recording::check(&[programs::suite()], "sim");
}

#[test]
fn every_implemented_instruction_is_in_a_compiled_kernel() {
    let suites = compiled_suites();
    let statements = suites.iter().flat_map(|suite| suite.ptx.split([';', '\n', '{']));
    let opcodes =
        statements.filter_map(|text| text.split_whitespace().find(|word| !word.starts_with('@')));
    let used: BTreeSet<_> = opcodes.filter_map(|opcode| opcode.split('.').next()).collect();
    let missing: Vec<_> =
        warplab_ptx::instruction_names().filter(|name| !used.contains(name)).collect();
    assert!(missing.is_empty(), "no kernel in conformance/ uses {missing:?}");
}

mod gpu {
    use rayon::prelude::*;

    use super::*;

    /// With suites named in `WARPLAB_RECORD`, this is how the recordings are made.
    #[test]
    #[ignore = "needs a GPU"]
    fn recordings_hold() {
        let suites: Vec<_> = compiled_suites()
            .into_iter()
            .chain(sweep::suites())
            .chain([programs::suite()])
            .collect();
        if let Ok(names) = std::env::var("WARPLAB_RECORD") {
            let is_named =
                |suite: &&Suite| names.split(' ').any(|name| name == "all" || name == suite.name);
            suites.par_iter().filter(is_named).for_each(recording::record);
        } else {
            recording::check(&suites, "gpu");
        }
    }

    /// Compares the devices on each module in the folder `WARPLAB_COMPARE`, or else on the committed ones.
    #[test]
    #[ignore = "needs a GPU"]
    fn devices_agree() {
        let committed = || crate::support::root().join("conformance/ptx").into();
        let folder =
            std::fs::read_dir(std::env::var_os("WARPLAB_COMPARE").unwrap_or_else(committed))
                .unwrap();
        let suites: Vec<_> = folder.map(|entry| compiled::suite(&entry.unwrap().path())).collect();
        assert!(!suites.is_empty(), "there is no module to compare");
        recording::compare_devices(&suites);
    }
}
