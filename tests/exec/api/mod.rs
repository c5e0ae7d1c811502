//! The driver API, called by this very test program, which `exec` starts a second time.

mod contract;
mod cuda;
mod graphs;
mod host_functions;
mod limits;
mod memory;
mod streams;

use super::{exec, parsed};
use crate::support::{Finish, Run, assert_mentions};
use cuda::{Cuda, OUT, at};
use serde_json::{Value, json};

const INSIDE: &str = "WARPLAB_TEST_INSIDE_EXEC";

/// Runs the calling test again under `exec`, where it does `steps`; then hands the report to `check`.
fn under_exec(options: &str, steps: fn(&Cuda), check: fn(Value)) {
    under_exec_exits(0, options, steps, check);
}

fn under_exec_exits(code: i32, options: &str, steps: fn(&Cuda), check: fn(Value)) {
    if std::env::var_os(INSIDE).is_some() {
        return Cuda::with(steps);
    }
    let run = run_under_exec(code, options, steps);
    assert_mentions(&run.stderr, &["1 passed"]);
    check(parsed(&run.stdout));
}

/// Inside, the process itself exits with `code`.
fn run_under_exec(code: i32, options: &str, steps: fn(&Cuda)) -> Run {
    if std::env::var_os(INSIDE).is_some() {
        Cuda::with(steps);
        std::process::exit(code);
    }
    let mut command = exec(&format!("--json {options}"));
    command.env(INSIDE, "1").arg(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]).finish().exits(code)
}

fn start(cuda: &Cuda) {
    cuda.ok("cuInit", &[0]);
    cuda.ok("cuCtxSetCurrent", &[cuda.ok("cuDevicePrimaryCtxRetain", &[OUT, 0])]);
}

#[test]
fn the_simulator_keeps_the_contract() {
    under_exec("--allow trap:stop", contract::whole, |report| {
        assert_eq!(report["kernels"], json!({ "advance": 26, "follow": 3, "stop": 1 }));
        assert_eq!(report["findings"][0]["source"]["file"], "tests/exec/api/kernels.ptx");
        assert_mentions(&report["notices"].to_string(), &["event times are not a GPU's"]);
    });
}

mod gpu {
    #[test]
    #[ignore = "needs a GPU"]
    fn nvidias_driver_keeps_the_same_contract() {
        super::Cuda::with(super::contract::whole);
    }
}

#[test]
fn what_the_simulator_lacks_is_refused_and_named() {
    let steps = |cuda: &Cuda| {
        start(cuda);
        cuda.gives(801, "cuMemCreate", &[OUT, 0]);
        cuda.gives(801, "cuGetExportTable", &[OUT, 0]);
        cuda.gives(801, "cuStreamWaitEvent", &[0, cuda.ok("cuEventCreate", &[OUT, 0]), 1]);
        cuda.gives(209, "cuModuleLoadData", &[OUT, at(b"\x7fELF\x02\0")]);
        let ptx = contract::PTX.replace("trap;", "wgmma.fence.sync.aligned;");
        let module = cuda.ok("cuModuleLoadData", &[OUT, at(&*ptx)]);
        cuda.gives(801, "cuModuleGetFunction", &[OUT, module, at(c"stop")]);
        let link = cuda.ok("cuLinkCreate_v2", &[0, 0, 0, OUT]);
        for code in [0, 801] {
            cuda.gives(code, "cuLinkAddData_v2", &[link, 1, at(&*ptx), ptx.len() as u64]);
        }
        cuda.gives(1, "cuGetProcAddress_v2", &[at(c"cuInit"), OUT, 99_000]);
    };
    under_exec_exits(1, "--strict", steps, |report| {
        let failures =
            ["no launch was checked", "cuMemCreate is not", "cuModuleLoadData was given no PTX"];
        assert_mentions(&report["strict_failures"].to_string(), &failures);
        let warnings = report["warnings"].to_string();
        assert_mentions(
            &warnings,
            &["launched no kernel", "cuMemCreate", "libcudart", "wgmma", "one piece of PTX"],
        );
        assert!(
            !report["failed_calls"].to_string().contains("cuGetProcAddress"),
            "a probe is no failure"
        );
    });
}

#[test]
fn a_program_that_does_without_the_private_calls_hears_nothing_of_libcudart() {
    let steps = |cuda: &Cuda| {
        let bench = streams::started(cuda);
        cuda.gives(801, "cuGetExportTable", &[OUT, 0]);
        bench.advance(0, bench.data);
    };
    under_exec("--strict", steps, |report| assert_eq!(report["warnings"], json!([])));
}

#[test]
fn an_overrun_of_managed_memory_is_found_with_its_launch() {
    let steps = |cuda: &Cuda| {
        let (bench, managed) = (streams::started(cuda), cuda.ok("cuMemAllocManaged", &[OUT, 4, 1]));
        bench.advance(0, managed);
        cuda.ok("cuCtxSynchronize", &[]);
        cuda.same(cuda.peek(managed), [5, 0]);
    };
    under_exec_exits(1, "", steps, |report| {
        assert_mentions(streams::messages(&report)[0], &["past the end of `data`"]);
        let arguments = json!([{ "name": "times", "value": "1" }, { "name": "data", "value": "a buffer of 4 bytes" }]);
        let launch = json!({ "grid": [1, 1, 1], "block": [2, 1, 1], "shared_bytes": 0, "arguments": arguments });
        assert_eq!(report["findings"][0]["launch"], launch);
    });
}

#[test]
fn a_fatbin_that_is_damaged_or_too_new_is_refused() {
    let steps = |cuda: &Cuda| {
        start(cuda);
        let mut fatbin = include_bytes!("zstd.fatbin").to_vec();
        cuda.gives(209, "cuModuleLoadData", &[OUT, at(&*fatbin)]);
        for size_byte in [25, 13] {
            fatbin[size_byte] = 0xff;
            cuda.gives(200, "cuModuleLoadData", &[OUT, at(&*fatbin)]);
        }
    };
    under_exec("--device sim:sm_70", steps, |report| {
        assert_mentions(
            &report["failed_calls"].to_string(),
            &["none for sm_70 or older", "damaged"],
        );
    });
}

#[test]
fn stale_handles_are_caught_and_leaks_are_counted() {
    let steps = |cuda: &Cuda| {
        start(cuda);
        let (stream, memory) =
            (cuda.ok("cuStreamCreate", &[OUT, 0]), cuda.ok("cuMemAlloc_v2", &[OUT, 4]));
        let module = cuda.ok("cuModuleLoadData", &[OUT, at(contract::PTX)]);
        let stop = cuda.ok("cuModuleGetFunction", &[OUT, module, at(c"stop")]);
        cuda.gives(400, "cuEventQuery", &[stream]);
        cuda.ok("cuModuleUnload", &[module]);
        cuda.gives(400, "cuLaunchKernel", &[stop, 1, 1, 1, 1, 1, 1]);
        cuda.ok("cuDevicePrimaryCtxRelease_v2", &[0]);
        start(cuda);
        cuda.gives(400, "cuStreamSynchronize", &[stream]);
        cuda.gives(1, "cuMemsetD8_v2", &[memory, 0, 4]);
    };
    under_exec("", steps, |report| {
        let left =
            json!({ "contexts": 1, "modules": 0, "allocations": 1, "streams": 1, "events": 0 });
        assert_eq!(report["unreleased"], left);
    });
}

#[test]
fn copying_back_what_nothing_wrote_is_a_warning() {
    let steps = |cuda: &Cuda| {
        start(cuda);
        let (memory, mut host) = (cuda.ok("cuMemAlloc_v2", &[OUT, 400]), [0u8; 300]);
        cuda.ok("cuMemsetD8_v2", &[memory, 0, 130]);
        cuda.ok("cuMemcpyDtoH_v2", &[host.as_mut_ptr() as u64, memory, 130]);
        cuda.ok("cuMemcpyDtoH_v2", &[host.as_mut_ptr() as u64, memory + 50, 300]);
    };
    under_exec("", steps, |report| {
        let warning = "220 bytes that nothing wrote, the first from byte 130 of `allocation 1`";
        assert_mentions(&report["warnings"].to_string(), &[warning]);
    });
}

#[test]
fn strict_fails_a_kernel_that_was_only_ever_refused() {
    let steps = |cuda: &Cuda| {
        let (bench, module) =
            (streams::started(cuda), cuda.ok("cuModuleLoadData", &[OUT, at(contract::PTX)]));
        bench.advance(0, bench.data);
        let arguments = [at(&1u32), at(&bench.data)];
        for kernel in [bench.kernel, cuda.ok("cuModuleGetFunction", &[OUT, module, at(c"stop")])] {
            cuda.gives(1, "cuLaunchKernel", &[kernel, 1, 1, 1, 2048, 1, 1, 0, 0, at(&arguments)]);
        }
    };
    under_exec_exits(1, "--strict", steps, |report| {
        assert_eq!(report["strict_failures"], json!(["every launch of `stop` was refused"]));
    });
}

#[test]
fn a_program_that_fails_after_asking_for_a_managed_variable_is_told_of_the_limit() {
    let steps = |cuda: &Cuda| {
        start(cuda);
        let ptx = contract::PTX.replace(".global .align", ".global .attribute(.managed) .align");
        let module = cuda.ok("cuModuleLoadData", &[OUT, at(&*ptx)]);
        cuda.ok("cuModuleGetGlobal_v2", &[OUT, 0, module, at(c"step")]);
    };
    assert_mentions(&run_under_exec(7, "", steps).stdout, &["`step` is a managed variable"]);
}
