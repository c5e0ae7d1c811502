//! NVIDIA's maths library: one file of bitcode, fetched when a kernel first needs it.

use std::env;
use std::path::PathBuf;

use super::backend::{NVCC, NVCC_SUM};
use super::job::{Job, Progress};
use super::{fetch, light};
use crate::compiler::Compiler;
use crate::disk;
use crate::error::{Error, Result};
use crate::toolchain::Toolchain;

const IN_TOOLKIT: &str = "nvvm/libdevice/libdevice.10.bc";
const NVIDIA: &str = "https://developer.download.nvidia.com/compute/cuda/redist/cuda_nvcc";

/// The system, ending and sum of the archive that this system's `tar` can open. The file in it is
/// that of the full compiler.
const ARCHIVE: (&str, &str, &str) = if cfg!(windows) {
    ("windows-x86_64", "zip", "4cdd7555f31186e5af0b14ab761838bbc8b5e6441589f5bb326930c7a502dcd3")
} else {
    ("linux-x86_64", "tar.xz", "7ee8450dbcc16e9fe5d2a7b567d6dec220c5894a94ac6640459e06231e3b39a5")
};

impl Toolchain {
    pub(crate) fn libdevice(&self, report: &dyn Fn(Progress)) -> Result<PathBuf> {
        if let Some(named) = env::var_os("WARPLAB_LIBDEVICE").filter(|path| !path.is_empty()) {
            return Some(PathBuf::from(&named)).filter(|path| path.is_file()).ok_or_else(|| {
                Error::Input(format!(
                    "WARPLAB_LIBDEVICE names {}, which is no file",
                    named.display()
                ))
            });
        }
        let dir = self.cache().join("libdevice");
        let own = dir.join("libdevice.10.bc");
        if let Some(found) =
            [self.full().libdevice(), own.clone()].into_iter().find(|it| it.exists())
        {
            return Ok(found);
        }
        report(Progress::Notice("downloading libdevice, NVIDIA's maths library, once"));
        let job = Job::start(&dir, report)?;
        if !own.exists() {
            let mut sources = [from_nvidia, from_wheel];
            // A machine that could not reach rustup reaches package mirrors alone.
            if light::FROM_USERS_RUST.is_done(&self.dir(Compiler::Light)) {
                sources.reverse();
            }
            let file = sources[0](&job).or_else(|first| sources[1](&job).map_err(|_| first));
            let file = file.map_err(|cause| {
                Error::Environment(format!(
                    "cannot download libdevice: {cause}\nWith a CUDA toolkit at hand, name its \
                     {IN_TOOLKIT} in WARPLAB_LIBDEVICE"
                ))
            })?;
            disk::replace(&file, &own)?;
        }
        disk::remove(&job.scratch()).map(|()| own)
    }
}

fn from_nvidia(job: &Job) -> Result<PathBuf> {
    let (system, ending, sum) = ARCHIVE;
    let name = format!("cuda_nvcc-{system}-11.8.89-archive");
    let url = format!("{NVIDIA}/{system}/{name}.{ending}");
    fetch::archive_member(job, &url, sum, &format!("{name}/{IN_TOOLKIT}"))
}

fn from_wheel(job: &Job) -> Result<PathBuf> {
    Ok(fetch::wheel(job, NVCC, NVCC_SUM)?.join("nvidia/cuda_nvcc").join(IN_TOOLKIT))
}
