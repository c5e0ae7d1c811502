//! A launch that has passed every check, and has yet to run.

use crate::argument::{self, Arg};
use crate::backend::{Entry, Observed, Request};
use crate::buffer::Allocation;
use crate::device::Device;
use crate::error::{Error, ErrorKind, Result};
use std::rc::Rc;
use warplab_grid::Launch;
use warplab_sim::observe::Watcher;

/// A legal launch with arguments that fit. A device runs nothing else. It can run many times, and
/// keeps its buffers alive.
#[derive(Clone)]
pub struct Call {
    device: Device,
    pub(crate) request: Request,
    _buffers: Vec<Rc<Allocation>>,
}

impl Call {
    pub(crate) fn new(
        device: &Device,
        kernel: &Entry,
        launch: Launch,
        args: Vec<Arg>,
    ) -> Result<Self> {
        Self::check(device, kernel, launch)?;
        argument::check(&kernel.name, &kernel.parameters, &args)?;
        let buffers: Vec<_> = args.iter().filter_map(|arg| arg.buffer.clone()).collect();
        if let Some(stranger) = buffers.iter().find(|buffer| !buffer.device.is(device)) {
            return Err(ErrorKind::WrongArguments.because(format!(
                "`{}` is on another device than `{}`. Make it on the device that loaded the kernel",
                stranger.name, kernel.name
            )));
        }
        let args = args.into_iter().map(|arg| arg.bytes).collect();
        let request = Request { kernel: kernel.clone(), launch, args };
        Ok(Self { device: device.clone(), request, _buffers: buffers })
    }

    /// Holds a launch against the device's limits and the kernel's needs.
    pub(crate) fn check(device: &Device, kernel: &Entry, launch: Launch) -> Result<()> {
        let (backend, info) = (&device.backend, device.backend.info());
        info.limits.check(launch, &kernel.needs).map_err(Error::of_launch)?;
        if !kernel.cooperative {
            return Ok(());
        }
        let per_sm =
            backend.resident_blocks(kernel, launch.block.count() as u32, launch.shared_bytes)?;
        let resident = launch.check_resident(per_sm, info.sms);
        resident.map_err(|error| ErrorKind::IllegalLaunch.because(error.to_string()))
    }

    /// Runs the kernel to its end.
    pub fn run(&self) -> Result<Observed> {
        self.device.backend.launch(&self.request, None)
    }

    /// Runs it with one more watcher beside the checks. A GPU tells the watcher nothing.
    pub fn run_watched(&self, watcher: &mut dyn Watcher) -> Result<Observed> {
        self.device.backend.launch(&self.request, Some(watcher))
    }
}
