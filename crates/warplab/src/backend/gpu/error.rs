//! Driver failures in words: the cause, the fix, and the driver's own code.

use super::forward::{self, FailedCall};
use crate::error::{Error, ErrorKind, Result};
use cust::error::CudaResult;
use std::ffi::CStr;

/// Runs cust code, and fails if any driver call in it did, even one whose result cust drops.
pub fn checked<T>(doing: &str, action: impl FnOnce() -> CudaResult<T>) -> Result<T> {
    forward::take_failure();
    let result = action();
    match (forward::take_failure(), result) {
        (Some(call), _) => Err(explain(doing, call)),
        (None, result) => {
            result.map_err(|error| ErrorKind::Driver.because(format!("{doing} failed: {error:?}")))
        }
    }
}

fn explain(doing: &str, FailedCall { function, code }: FailedCall) -> Error {
    use ErrorKind::*;
    let (kind, cause) = match code {
        2 if function == "cuMemAllocHost_v2" => (
            OutOfMemory,
            "the system refused page-locked host memory. Free some memory, or raise this process's limit",
        ),
        2 => (
            OutOfMemory,
            "the GPU is out of memory. Choose a smaller size, or stop other programs on it (nvidia-smi lists them)",
        ),
        34 => (
            Driver,
            "the CUDA library is the toolkit's stub, not a driver. Take its `stubs` folder off the library path",
        ),
        46 => (
            NoGpu,
            "the GPU is busy or reserved by another process. Wait, or choose another with --device gpu:N",
        ),
        100 if std::env::var_os("CUDA_VISIBLE_DEVICES").is_some() => {
            (NoGpu, "CUDA_VISIBLE_DEVICES hides every GPU. Unset it, or set it to a GPU's number")
        }
        100 => (NoGpu, "the driver finds no GPU. Check that nvidia-smi lists one"),
        801 if driver_is_simulator() => (
            Unsupported,
            "the simulator does not support it. The report of `warplab exec` says why",
        ),
        35 | 222 | 801 => (
            Driver,
            "the NVIDIA driver is too old for this. Update it; PTX 7.8 needs version 520 or later",
        ),
        221 => (Driver, "the driver's PTX compiler is missing. Reinstall the NVIDIA driver"),
        803 | 804 => (
            Driver,
            "the CUDA library does not match the kernel's driver. Reboot, or reinstall the NVIDIA driver",
        ),
        200 | 209 | 218 => (
            InvalidPtx,
            "the driver cannot compile this PTX for this GPU. Check its .target; ptxas names the line",
        ),
        701 => {
            (IllegalLaunch, "the block needs more registers than an SM has. Use a smaller block")
        }
        702 => (
            GpuFault,
            "the kernel ran too long and the display's watchdog ended it. Give each launch less work",
        ),
        700 | 717 => (
            GpuFault,
            "the kernel used an illegal address. Run it on the simulator (--device sim) to see the thread and the line",
        ),
        716 => (
            GpuFault,
            "the kernel used a misaligned address. Run it on the simulator (--device sim) to see the thread and the line",
        ),
        710 | 714 | 715 | 718 | 719 => (
            GpuFault,
            "the kernel trapped or faulted. Run it on the simulator (--device sim) to see the thread and the line",
        ),
        _ => (Driver, "the driver reports an error. `warplab doctor` checks the set-up"),
    };
    let name = driver_name(code).map(|name| format!(", {name}")).unwrap_or_default();
    kind.because(format!("{doing} failed: {cause} ({function} gave code {code}{name})"))
}

/// As it is under `warplab exec`.
fn driver_is_simulator() -> bool {
    let name = cust::device::Device::get_device(0).and_then(|device| device.name());
    name.is_ok_and(|name| name == warplab_sim::DEVICE_NAME)
}

fn driver_name(code: u32) -> Option<String> {
    let mut name = std::ptr::null();
    // SAFETY: the driver writes one pointer, to a string that it keeps for ever, or leaves it null.
    unsafe {
        forward::cuGetErrorName(code, &mut name);
        (!name.is_null()).then(|| CStr::from_ptr(name).to_string_lossy().into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure(code: u32) -> Error {
        explain("launching", FailedCall { function: "cuLaunchKernel", code })
    }

    #[test]
    fn the_kind_says_whose_fault_it_is() {
        use ErrorKind::*;
        assert_eq!(
            [700, 218, 2, 100, 222].map(|code| failure(code).kind()),
            [GpuFault, InvalidPtx, OutOfMemory, NoGpu, Driver]
        );
    }

    #[test]
    fn a_code_that_cust_does_not_know_is_kept() {
        assert!(failure(911).to_string().contains("cuLaunchKernel gave code 911"));
    }
}
