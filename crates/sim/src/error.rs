//! Why the simulator turns a request down. A kernel's own faults are findings, not errors.

use warplab_grid::{Arch, Dim3, LaunchError, NotResident, counted, grouped};
use warplab_ptx::{ParseError, Target, Unsupported};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Parse(#[from] ParseError),
    #[error(transparent)]
    Unsupported(#[from] Unsupported),
    #[error(transparent)]
    Launch(#[from] LaunchError),
    #[error(transparent)]
    NotResident(#[from] NotResident),
    #[error(
        "the PTX is for {target}, which needs {}, and the device is {device}. Compile it for \
         {device}, or simulate another device, as with `--device sim:sm_{}`",
        .target.devices(),
        oldest_device(*.target)
    )]
    Target { target: Target, device: Arch },
    #[error("the module has no kernel named `{0}`")]
    NoSuchKernel(String),
    #[error("the kernel needs {} {what}, over the limit of {}", grouped(*.needed), grouped(*.limit))]
    TooLarge { what: &'static str, needed: u64, limit: u64 },
    #[error("the kernel's `.reqntid` allows only block {required}, not {given}")]
    RequiredBlock { required: Dim3, given: Dim3 },
    #[error("the kernel takes {} of parameters, but got {given}", counted(*.expected, "byte"))]
    Params { expected: u64, given: u64 },
    #[error(
        "out of simulated memory: `{name}` needs {} bytes and {} are free",
        grouped(*.bytes),
        grouped(*.available)
    )]
    OutOfMemory { name: String, bytes: u64, available: u64 },
    #[error("no allocation holds {} at {address:#x}", counted(*.bytes, "byte"))]
    BadRange { address: u64, bytes: u64 },
    #[error("no allocation starts at {0:#x}")]
    BadFree(u64),
}

fn oldest_device(target: Target) -> u32 {
    Arch::ALL.into_iter().map(Arch::number).find(|&sm| target.loads_on(sm)).unwrap_or(target.sm)
}

impl Error {
    pub(crate) fn check_limit(what: &'static str, needed: u64, limit: u64) -> Result<(), Self> {
        if needed > limit { Err(Self::TooLarge { what, needed, limit }) } else { Ok(()) }
    }
}
