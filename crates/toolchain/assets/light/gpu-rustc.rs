//! Cargo's `RUSTC_WRAPPER`. It gives every GPU crate what cuda_builder would, and compiles our
//! macros in place of cuda_std's, wherever either came from.

#[allow(dead_code)]
#[path = "../../src/amend/mod.rs"]
mod amend;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

/// Where the PTX says that downloaded sources lie.
const CRATES: &str = "/cargo/registry/src";

fn main() -> ExitCode {
    match run() {
        Ok(code) => ExitCode::from(code as u8),
        Err(cause) => {
            eprintln!("cannot start rustc: {cause}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> io::Result<i32> {
    let mut args: Vec<String> = env::args().skip(1).collect();
    // Cargo's queries pass as they are.
    let is_a_build = args.iter().any(|arg| arg.starts_with("--emit=dep-info"));
    let source = args.iter().position(|arg| arg.ends_with(".rs")).filter(|_| is_a_build);
    let is_macros = variable("CARGO_CRATE_NAME") == "cuda_std_macros";
    // The probe of a macro's build script names the host as its target.
    let is_for_gpu = args.iter().any(|arg| arg == "nvptx64-nvidia-cuda");
    match source {
        Some(source) if is_macros => {
            args[source] = variable("WARPLAB_MACROS");
            args.push("--cap-lints=allow".into());
        }
        Some(source) if is_for_gpu => for_gpu(&mut args, source)?,
        _ => {}
    }
    let mut rustc = Command::new(&args[0]);
    if source.is_some() && (is_macros || is_for_gpu) {
        rustc.env("RUSTC_BOOTSTRAP", "1");
    }
    if is_for_gpu && source.is_some_and(|source| Path::new(&args[source]).is_absolute()) {
        // Line tables name a file from rustc's own folder, and every crate has a `src/lib.rs`.
        rustc.current_dir(variable("WARPLAB_KERNELS"));
    }
    Ok(rustc.args(&args[1..]).status()?.code().unwrap_or(1))
}

fn for_gpu(args: &mut Vec<String>, source: usize) -> io::Result<()> {
    let package = PathBuf::from(variable("CARGO_MANIFEST_DIR"));
    let identity = format!("{}-{}", variable("CARGO_PKG_NAME"), variable("CARGO_PKG_VERSION"));
    let is_cuda_std = variable("CARGO_CRATE_NAME") == "cuda_std";
    args.extend(variable("WARPLAB_GPU_ARGS").split_terminator('\x1f').map(str::to_owned));
    let text = fs::read_to_string(&args[source])?;
    let is_staged = package.starts_with(variable("WARPLAB_STAGE"));
    let has_header = text.contains("register_attr") || text.contains("asm_experimental_arch");
    if !is_staged {
        args.push(format!("--remap-path-prefix={}={CRATES}/{identity}", package.display()));
    }
    if !is_staged && (is_cuda_std || has_header) {
        // Cargo's name for this build, so that no other build shares the copy.
        let build = args.iter().find_map(|arg| arg.strip_prefix("extra-filename="));
        let builds = PathBuf::from(variable("WARPLAB_AMENDED"));
        let copy = builds.join(format!("{identity}{}", build.unwrap_or_default()));
        let root = Path::new(&args[source]).strip_prefix(&package).map_err(io::Error::other)?;
        let root = copy.join(root);
        copy_package(&package, &copy, "", is_cuda_std)?;
        fs::write(&root, amend::without_supplied_attributes(&fs::read_to_string(&root)?))?;
        backdate(&copy)?;
        args[source] = root.display().to_string();
        args.push(format!("--remap-path-prefix={}={CRATES}/{identity}", copy.display()));
    }
    // Cargo's own hashes the crate's path, and ends up in every symbol's name.
    for arg in args.iter_mut().filter(|arg| arg.starts_with("metadata=")) {
        *arg = format!("metadata={identity}");
    }
    // Nothing here can link, and nothing needs to.
    for kind in args.iter_mut().filter(|arg| *arg == "cdylib" || *arg == "staticlib") {
        *kind = "rlib".into();
    }
    if is_cuda_std {
        args.push("--cap-lints=allow".into());
    }
    Ok(())
}

/// `name` is the way from the package to `from`, with `/`.
fn copy_package(from: &Path, to: &Path, name: &str, is_cuda_std: bool) -> io::Result<()> {
    if from.is_dir() {
        fs::create_dir_all(to)?;
        for entry in fs::read_dir(from)? {
            let inner = entry?.file_name().to_string_lossy().into_owned();
            if !inner.starts_with('.') && inner != "target" {
                let name = format!("{name}/{inner}");
                copy_package(&from.join(&inner), &to.join(&inner), &name, is_cuda_std)?;
            }
        }
        return Ok(());
    }
    match name.strip_prefix("/src/").filter(|file| is_cuda_std && file.ends_with(".rs")) {
        Some(file) => fs::write(to, amend::cuda_std_for_light(file, &fs::read_to_string(from)?)),
        None => fs::write(to, fs::read(from)?),
    }
}

/// A file that is newer than the start of this build would have cargo build the crate again.
fn backdate(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| backdate(&entry?.path()));
    }
    fs::File::options().write(true).open(path)?.set_modified(std::time::UNIX_EPOCH)
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
