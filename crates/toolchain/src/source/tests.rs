use std::fs;

use tempfile::TempDir;

use super::*;

const WORKSPACE: [(&str, &str); 6] = [
    (
        "Cargo.toml",
        "[workspace]\npackage.edition = '2021'\n\
         dependencies.common = { path = 'common', features = ['a'] }\n",
    ),
    (
        "gpu/Cargo.toml",
        "[package]\nname = 'my-gpu'\nedition.workspace = true\n\
         [dependencies]\ncommon = { workspace = true, features = ['b'] }\n",
    ),
    ("gpu/src/lib.rs", "const TABLE: &str = include_str!(\"../table.txt\");\nfn f() {}\n"),
    ("gpu/table.txt", "1\n2\n"),
    ("common/Cargo.toml", "[package]\nname = 'common'\n"),
    ("common/src/lib.rs", "pub fn g() {}\n"),
];

fn workspace(line_end: &str, changes: &[(&str, &str)]) -> TempDir {
    let dir = TempDir::with_prefix("dé jà ").unwrap();
    for (name, text) in WORKSPACE.iter().chain(changes) {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.replace('\n', line_end)).unwrap();
    }
    dir
}

fn hash(line_end: &str, changes: &[(&str, &str)]) -> String {
    KernelCrate::open(&workspace(line_end, changes).path().join("gpu")).unwrap().source_hash()
}

#[test]
fn the_hash_ignores_place_line_ends_and_bystanders() {
    let bystanders = [
        ("gpu/README.md", "words"),
        ("gpu/ptx/my_gpu.ptx", "ret;"),
        ("gpu/target/out.rs", ""),
        ("gpu/src/.#lib.rs", ""),
        ("gpu/nested/Cargo.toml", ""),
        ("gpu/nested/src/lib.rs", ""),
    ];
    assert_eq!(hash("\n", &[]), hash("\r\n", &bystanders));
}

#[test]
fn the_hash_covers_all_that_is_compiled() {
    let original = hash("\n", &[]);
    let inherited = WORKSPACE[0].1.replace("2021", "2018");
    let bounded = format!("{}[package.metadata.warplab.kernels.f]\n", WORKSPACE[1].1);
    for change in [
        ("gpu/src/lib.rs", "fn f() {}"),
        ("gpu/src/more.rs", ""),
        ("gpu/table.txt", "3"),
        ("gpu/Cargo.toml", &bounded),
        ("common/src/lib.rs", ""),
        ("Cargo.toml", &inherited),
    ] {
        assert_ne!(hash("\n", &[change]), original, "{}", change.0);
    }
}

#[test]
fn inherited_dependencies_are_spelled_out() {
    let dir = workspace("\n", &[]);
    let kernels = KernelCrate::open(&dir.path().join("gpu")).unwrap();
    let expected: Table = "path = '../common'\nfeatures = ['a', 'b']".parse().unwrap();
    assert_eq!(kernels.manifests[""]["dependencies"]["common"], expected.into());
    assert!(kernels.ptx_path().ends_with("gpu/ptx/my_gpu.ptx"));
}

#[test]
fn a_patch_counts_only_if_a_downloaded_dependency_needs_it() {
    let patched = format!("{}[patch.crates-io]\ndeep.path = 'deep'\n", WORKSPACE[0].1);
    let patches = |user: &str| {
        let lock = format!(
            "[[package]]\nname = 'my-gpu'\ndependencies = ['vek 1.0.0']\n\
             [[package]]\nname = '{user}'\nsource = 'registry'\ndependencies = ['deep']\n"
        );
        let deep = ("deep/Cargo.toml", "[package]\nname = 'deep'\n");
        let dir = workspace("\n", &[("Cargo.toml", &patched), ("Cargo.lock", &lock), deep]);
        let kernels = KernelCrate::open(&dir.path().join("gpu")).unwrap();
        get(&kernels.manifests[""], &["patch", "crates-io", "deep", "path"]).cloned()
    };
    assert_eq!(patches("vek"), Some("../deep".into()));
    assert_eq!(patches("cust"), None);
}

#[test]
fn a_folder_that_is_no_kernel_crate_is_the_users_fault() {
    let dir = workspace("\n", &[("bad/Cargo.toml", "[package]\nname = '../x'")]);
    for (folder, cause) in [
        ("", "names no [package]"),
        ("gpu/src", "is no crate"),
        ("absent", "cannot open"),
        ("bad", "cannot name a crate"),
    ] {
        let error = KernelCrate::open(&dir.path().join(folder)).unwrap_err();
        assert!(!error.is_environment() && error.to_string().contains(cause), "{error}");
    }
}
