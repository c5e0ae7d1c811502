//! `warplab doctor`

use super::toolchain::{self, ToolchainStatus};
use crate::device::{self, DeviceChoice};
use crate::failure::Failure;
use crate::options::Global;
use crate::render::Report;
use crate::render::text::{GOOD, NOTICE, Page, bytes, paint, plain};
use serde::Serialize;
use std::path::Path;
use warplab::internal::discover;
use warplab_toolchain::{Compiler, Toolchain};

/// The first CUDA whose driver compiles the PTX that `build` writes.
const OLDEST_CUDA: (u32, u32) = (11, 8);
/// Disk space for the light compiler while it is being installed, and for builds afterwards.
const DISK_TO_INSTALL: u64 = 3 << 30;
const DISK_TO_BUILD: u64 = 256 << 20;

#[derive(Serialize)]
pub struct Diagnosis {
    pub checks: Vec<Check>,
}

#[derive(Serialize)]
pub struct Check {
    pub name: &'static str,
    pub ok: bool,
    pub found: String,
    pub fix: Option<String>,
}

impl Check {
    fn good(name: &'static str, found: impl ToString) -> Self {
        Self { name, ok: true, found: found.to_string(), fix: None }
    }

    fn bad(name: &'static str, found: impl ToString, fix: impl ToString) -> Self {
        Self { name, ok: false, found: found.to_string(), fix: Some(fix.to_string()) }
    }
}

/// Only `--device gpu` makes the lack of a GPU a failure: everything else runs without one.
pub fn run(global: &Global) -> Result<Diagnosis, Failure> {
    let number = if let DeviceChoice::Gpu(number) = global.device { number } else { None };
    let gpu = match device::open_gpu(number, "") {
        Ok(gpu) => Check::good("gpu", format!("{} ({})", gpu.info().name, gpu.info().arch)),
        Err(failure) if matches!(global.device, DeviceChoice::Gpu(_)) => return Err(failure),
        Err(failure) => {
            Check::bad("gpu", failure, "until a GPU works, kernels run on the simulator")
        }
    };
    let cuda = discover::has_driver().then(discover::cuda_version);
    let toolchain = Toolchain::locate()?;
    let status = toolchain::status(&toolchain);
    let disk = disk(
        toolchain.cache(),
        free_space(toolchain.cache()),
        status.full.installed || status.light.installed,
    );
    let ptx = ptx(cuda.clone().and_then(Result::ok));
    let compiler = compiler(&status, toolchain.file_compiler());
    Ok(Diagnosis { checks: vec![driver(cuda), gpu, ptx, compiler, disk] })
}

fn driver(cuda: Option<warplab::Result<(u32, u32)>>) -> Check {
    match cuda {
        Some(Ok((major, minor))) => Check::good("driver", format!("supports CUDA {major}.{minor}")),
        Some(Err(failure)) => Check::bad("driver", failure, "reinstall the NVIDIA driver"),
        None => Check::bad(
            "driver",
            "not installed",
            "with an NVIDIA GPU, install driver 520 or later; no CUDA toolkit is needed",
        ),
    }
}

fn ptx(cuda: Option<(u32, u32)>) -> Check {
    match cuda {
        Some(version) if version >= OLDEST_CUDA => {
            Check::good("ptx", "7.8, which the driver compiles")
        }
        Some((major, minor)) => Check::bad(
            "ptx",
            format!("7.8, which is too new for a CUDA {major}.{minor} driver"),
            "update the NVIDIA driver to 520 or later",
        ),
        None => Check::good("ptx", "7.8, which the simulator runs"),
    }
}

fn compiler(status: &ToolchainStatus, for_files: warplab_toolchain::Result<Compiler>) -> Check {
    let found = match (for_files, status.full.installed, status.light.installed) {
        (Err(error), ..) => return Check::bad("compiler", error, "or unset it"),
        (_, true, true) => "both compilers are installed",
        (_, true, false) => "the full compiler is installed",
        (Ok(Compiler::Full), false, _) => {
            let found = "WARPLAB_COMPILER asks for the full compiler, which is not installed";
            return Check::bad("compiler", found, status.full.remedy());
        }
        (_, false, true) => "the light compiler is installed",
        (_, false, false) => {
            let found = "none yet: the first edited kernel sets up the light one";
            return Check::bad("compiler", found, status.light.remedy());
        }
    };
    Check::good("compiler", found)
}

fn disk(cache: &Path, free: Option<u64>, is_installed: bool) -> Check {
    let (needed, purpose) = if is_installed {
        (DISK_TO_BUILD, "builds")
    } else {
        (DISK_TO_INSTALL, "the light compiler")
    };
    let fix = format!(
        "have {} free for {purpose}, or name another folder in WARPLAB_CACHE",
        bytes(needed)
    );
    let cache = cache.display();
    match free.map(|free| (free, format!("{} free for {cache}", bytes(free)))) {
        Some((free, found)) if free >= needed => Check::good("disk", found),
        Some((_, found)) => Check::bad("disk", found, fix),
        None => Check::bad("disk", format!("cannot tell how much is free for {cache}"), fix),
    }
}

/// On the disk that holds `folder`, or will hold it.
fn free_space(folder: &Path) -> Option<u64> {
    let folder = folder.ancestors().find_map(|folder| folder.canonicalize().ok())?;
    let disks = sysinfo::Disks::new_with_refreshed_list();
    let mounts =
        disks.iter().filter_map(|disk| Some((disk.mount_point().canonicalize().ok()?, disk)));
    let holders = mounts.filter(|(mount, _)| folder.starts_with(mount));
    holders
        .max_by_key(|(mount, _)| mount.components().count())
        .map(|(_, disk)| disk.available_space())
}

impl Report for Diagnosis {
    fn render(&self, page: &mut Page) {
        for check in &self.checks {
            let verdict = if check.ok { paint(GOOD, "ok ") } else { paint(NOTICE, "no ") };
            page.field(check.name, format_args!("{verdict} {}", plain(&check.found)));
            for line in check.fix.iter().flat_map(|fix| fix.lines()) {
                page.field("", format_args!("    {line}"));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ptx_needs_a_driver_of_cuda_11_8() {
        let verdicts = [(11, 7), (11, 8), (12, 0)].map(|version| ptx(Some(version)).ok);
        assert_eq!(verdicts, [false, true, true]);
    }

    #[test]
    fn an_installed_compiler_needs_less_disk() {
        let gibibyte = |is_installed| disk(Path::new("cache"), Some(1 << 30), is_installed);
        assert!(gibibyte(true).ok);
        assert!(gibibyte(false).fix.unwrap().contains("3 GiB"));
    }
}
