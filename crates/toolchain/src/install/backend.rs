//! rustc_codegen_nvvm, what it is built on, and the proof that it works.

use std::path::Path;
use std::process::Command;

use walkdir::WalkDir;

use super::fetch;
use super::job::{Job, Step};
use crate::full::Full;
use crate::lock::PINNED as PINNED_LOCK;
use crate::{Result, disk, process};

const CONDA_LLVM: &[&str] = &[
    "llvmdev=7.0.1=h6bb024c_1002 0a45a50a3928bca89c2f6a1b4a3c7c39198457c479afcc2b79fe5f1676c6e64f",
];
pub(super) const NVCC: &str = "nvidia-cuda-nvcc-cu11==11.8.89";
pub(super) const NVCC_SUM: &str =
    "f8e1e995166c884f2f5bf94975d7abb89175363b8712f7f81cd38d0df1b2cd85";
const BACKEND_SUM: &str = "cbaa20a37f4b9adc9fae23917d77f45deefeeb332f379a003c34bd9f38713b64";

const PATCH: &str = include_str!("../../builder/rustc_codegen_nvvm-0.3.0.patch");
const MANIFEST: &str = include_str!("../../builder/Cargo.toml.in");
const LOCK: &str = include_str!("../../builder/Cargo.lock");
const BUILD_PTX: &str = include_str!("../../builder/src/bin/build-ptx.rs");
const PICK_RUSTC: &str = include_str!("../../builder/src/bin/pick-rustc.rs");
const PINNED_MANIFEST: &str = include_str!("../../assets/kernel-dependencies/Cargo.toml");
const BUILDER: &[&str] = &[PATCH, MANIFEST, LOCK, BUILD_PTX, PICK_RUSTC];

/// The backend's build script splits LLVM's flags at spaces, so it is given relative paths.
const LLVM_CONFIG: &str = "#!/bin/sh\nllvm/bin/llvm-config \"$@\" |\n  \
                           sed 's|-I.*/llvm/include|-Illvm/include|; s|^-L.*/llvm/lib|-Lllvm/lib|'\n";

pub(super) static NVVM: Step =
    Step { name: "nvvm", title: "download libnvvm and ptxas 11.8", inputs: &[NVCC_SUM], run: nvvm };
pub(super) static LLVM: Step =
    Step { name: "llvm", title: "download LLVM 7", inputs: CONDA_LLVM, run: llvm };
pub(super) static CUDA_STD: Step =
    Step { name: "cuda-std", title: "download cuda_std", inputs: &[PINNED_LOCK], run: cuda_std };
pub(super) static SOURCE: Step = Step {
    name: "backend-source",
    title: "download and patch rustc_codegen_nvvm",
    inputs: &[BACKEND_SUM, PATCH, MANIFEST, LOCK],
    run: source,
};
pub(super) static BUILD: Step =
    Step { name: "backend", title: "build rustc_codegen_nvvm", inputs: BUILDER, run: build };
pub(super) static PROBE: Step = Step {
    name: "probe",
    title: "compile the core library and a probe kernel",
    inputs: BUILDER,
    run: probe,
};

fn nvvm(job: &Job) -> Result<()> {
    let cuda = Full::of(job).cuda();
    let wheel = fetch::wheel(job, NVCC, NVCC_SUM)?;
    disk::replace(&wheel.join("nvidia/cuda_nvcc"), &cuda)?;
    disk::make_executable(&cuda.join("bin/ptxas"))?;
    // The backend knows a CUDA folder by this file.
    disk::write(&cuda.join("include/cuda.h"), "")?;
    disk::symlink(Path::new("libnvvm.so"), &cuda.join("nvvm/lib64/libnvvm.so.4"))
}

fn llvm(job: &Job) -> Result<()> {
    fetch::conda(job, &job.dir.join("llvm"), CONDA_LLVM)
}

fn cuda_std(job: &Job) -> Result<()> {
    let project = job.scratch().join("kernel-dependencies");
    disk::write(&project.join("Cargo.toml"), PINNED_MANIFEST)?;
    disk::write(&project.join("Cargo.lock"), PINNED_LOCK)?;
    job.run(process::cargo_vendor(&project, &Full::of(job).crate_store()).arg("--locked"))
}

fn source(job: &Job) -> Result<()> {
    let builder = Full::of(job).builder();
    let backend = builder.join("backend");
    disk::fresh_dir(&builder)?;
    disk::replace(
        &fetch::crate_source(job, "rustc_codegen_nvvm", "0.3.0", BACKEND_SUM)?,
        &backend,
    )?;
    // It was published with CRLF line ends.
    for file in WalkDir::new(&backend).into_iter().flatten() {
        if file.path().extension().is_some_and(|kind| kind == "rs" || kind == "toml") {
            disk::edit(file.path(), |text| warplab_text::decode(text.as_bytes()))?;
        }
    }
    write_builder(&builder)?;
    job.run(Command::new("patch").args(["-p1", "-i", "../backend.patch"]).current_dir(&backend))?;
    job.run(process::cargo_vendor(&builder, &builder.join("vendor")).arg("--locked"))
}

fn write_builder(builder: &Path) -> Result<()> {
    let names = [
        "backend.patch",
        "Cargo.toml",
        "Cargo.lock",
        "src/bin/build-ptx.rs",
        "src/bin/pick-rustc.rs",
    ];
    names.iter().zip(BUILDER).try_for_each(|(name, text)| disk::write(&builder.join(name), text))
}

fn build(job: &Job) -> Result<()> {
    let full = Full::of(job);
    let builder = full.builder();
    write_builder(&builder)?;
    // What an earlier run built may belong to the other route's Rust.
    disk::remove(&builder.join("target"))?;
    // The build script runs in `backend`, and the linker in `builder`.
    disk::symlink(Path::new("../llvm"), &builder.join("llvm"))?;
    disk::symlink(Path::new("../../llvm"), &builder.join("backend/llvm"))?;
    let llvm_config = builder.join("llvm-config");
    disk::write(&llvm_config, LLVM_CONFIG)?;
    disk::make_executable(&llvm_config)?;
    job.run(full.cargo_build(&builder)?.arg("--locked").env("LLVM_CONFIG", llvm_config))
}

fn probe(job: &Job) -> Result<()> {
    let full = Full::of(job);
    full.clear_builds()?;
    let ptx = super::probe(|request| full.compile(request))?;
    full.assemble(&ptx).map(drop)
}
