//! What the light compiler makes of conformance/rust.

use std::fs;

use warplab_toolchain::{Compiler, KernelCrate, Record};

use crate::support::{Finish, root, warplab};

fn read(name: &str) -> String {
    fs::read_to_string(root().join("conformance").join(name)).unwrap()
}

#[test]
fn the_kept_ptx_comes_from_the_committed_sources() {
    let record = Record::parse(&read("light/light.json")).unwrap();
    let sources = KernelCrate::open(&root().join("conformance/rust")).unwrap();
    assert_eq!(record.built_by(), Compiler::Light);
    assert!(record.describes(&read("light/light.ptx")));
    assert_eq!(record.source_hash, sources.source_hash(), "run conformance/build-light.sh");
}

/// docs/compiler.md lists the integer operations that the full compiler gets wrong.
#[test]
fn the_gpu_gave_the_same_for_both_compilers_but_for_integers() {
    let (light, full) = (read("recorded/light.txt"), read("recorded/rust.txt"));
    let results = light.lines().filter(|line| !full.contains(line));
    let differing: Vec<_> = results.filter_map(|line| Some(line.split_once(" = ")?.0)).collect();
    assert_eq!(differing, ["integers"]);
}

mod compiler {
    use super::*;
    use crate::conformance::suite::Suite;
    use crate::conformance::{compiled, recording};

    /// Its bytes change with LLVM's patch release, so it is held to the results.
    #[test]
    #[ignore = "needs the light compiler"]
    fn todays_ptx_gives_what_the_gpu_gave() {
        let copy = tempfile::tempdir().unwrap();
        let sources = KernelCrate::open(&root().join("conformance/rust")).unwrap();
        fs::create_dir(copy.path().join("src")).unwrap();
        for file in sources.sources() {
            fs::copy(&file, copy.path().join(file.strip_prefix(sources.dir()).unwrap())).unwrap();
        }
        warplab("build").arg(copy.path()).env("WARPLAB_COMPILER", "light").json(0);
        let suite = compiled::suite(&copy.path().join("ptx/rust.ptx"));
        recording::check(&[Suite { name: "light".into(), ..suite }], "sim");
    }
}
