//! The library as a test uses it, through its promised surface alone.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use warplab::{ByValue, Counter, Device, ErrorKind, FindingKind, Kernel, Slice};

const KERNELS: &str = include_str!("../../../kernels-gpu/ptx/kernels.ptx");
const PITFALLS: &str = include_str!("../../../kernels-gpu/pitfalls/ptx/pitfalls.ptx");
/// Small kernels with slices, structs, printing and an unsupported instruction.
const SAMPLES: &str = include_str!("../../../tests/run/kernels.ptx");

fn kernel(device: &Device, ptx: &str, name: &str) -> Kernel {
    device.load(ptx).unwrap().kernel(name).unwrap()
}

fn pitfalls_folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../kernels-gpu/pitfalls")
}

fn panic_of<T>(action: impl FnOnce() -> T) -> String {
    let panic = catch_unwind(AssertUnwindSafe(action)).err().expect("it should have panicked");
    *panic.downcast().unwrap()
}

/// Every kind of argument, dynamic shared memory past 48 KiB, and a budget.
fn correct_kernels_pass(device: &Device) {
    let x = device.upload("x", &[1.0f32, 2.0, 3.0]).unwrap();
    let mut y = device.upload("y", &[10.0f32; 3]).unwrap();
    let report = kernel(device, SAMPLES, "saxpy").launch(1, 32, (2.0f32, Slice(&x), &mut y));
    report.unwrap().assert_clean().assert_at_most(Counter::GlobalStoreSectors, 1);
    assert_eq!(y.to_vec().unwrap(), [12.0, 14.0, 16.0]);

    let mut word = device.uninitialized::<u32>("word", 1).unwrap();
    let large = kernel(device, SAMPLES, "last_shared_word").with_shared_bytes(60 << 10);
    large.launch(1, 1, (&mut word,)).unwrap().assert_clean();
    assert_eq!(word.to_vec().unwrap(), [60 << 10]);

    let mut volume = device.upload("volume", &[0.0f32; 8]).unwrap();
    let ramp = kernel(device, KERNELS, "volume_ramp");
    ramp.launch((1, 1, 2), (2, 2), (&mut volume, 2usize, 2u64, ByValue(2u64)))
        .unwrap()
        .assert_clean();
    assert_eq!(volume.to_vec().unwrap(), [0.0, 1.0, 10.0, 11.0, 100.0, 101.0, 110.0, 111.0]);

    assert_eq!(device.upload::<f64>("empty", &[]).unwrap().to_vec().unwrap(), []);
}

#[test]
fn correct_kernels_pass_on_many_threads_at_once() {
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| correct_kernels_pass(&Device::simulator()));
        }
    });
}

#[test]
fn a_fault_fails_the_test_at_its_source_line() {
    let device = Device::simulator();
    let input = device.upload("input", &[1.0f32; 100]).unwrap();
    let mut output = device.uninitialized::<f32>("output", 100).unwrap();
    let from_file = device.load_file(pitfalls_folder().join("ptx/pitfalls.ptx")).unwrap();
    let from_text = device.load(PITFALLS).unwrap();
    let with_sources = from_text.clone().with_sources(pitfalls_folder());
    for (module, shows_text) in [(from_file, true), (with_sources, true), (from_text, false)] {
        let double = module.kernel("double_unguarded").unwrap();
        let report = double.launch(2, 64, (&input, &mut output, 100u32)).unwrap();
        let [finding] = report.findings() else { panic!("{report}") };
        assert_eq!(finding.kind(), FindingKind::OutOfBounds);
        assert_eq!((finding.file(), finding.line()), ("src/guards.rs", 8));
        assert_eq!(
            (finding.block(), finding.thread(), finding.count()),
            ([1, 0, 0], [36, 0, 0], 28)
        );

        let message = panic_of(|| report.assert_clean());
        assert_eq!(panic_of(|| report.assert_at_most(Counter::Branches, u64::MAX)), message);
        assert!(
            message.contains("error[out-of-bounds]: write past the end of `output`"),
            "{message}"
        );
        assert!(message.contains("src/guards.rs:8") && !message.contains('\u{1b}'), "{message}");
        assert_eq!(
            message.contains("*output.add(i) = *input.add(i) * 2.0;"),
            shows_text,
            "{message}"
        );
    }
}

#[test]
fn unwritten_memory_and_races_are_found() {
    let device = Device::simulator();
    let mut blank = device.uninitialized::<f32>("blank", 256).unwrap();
    let scale = kernel(&device, KERNELS, "scale_simple");
    let report = scale.launch(1, 32, (&mut blank, 2.0f32, 32usize)).unwrap();
    assert_eq!(report.findings()[0].kind(), FindingKind::UninitializedRead);

    let values: Vec<f32> = (0..256).map(|i| i as f32).collect();
    let input = device.upload("input", &values).unwrap();
    let reverse = kernel(&device, PITFALLS, "reverse_without_barrier");
    let report = reverse.launch(1, 256, (&input, &mut blank)).unwrap();
    assert!(
        report.findings().iter().any(|finding| finding.kind() == FindingKind::DataRace),
        "{report}"
    );
}

#[test]
fn a_budget_names_the_costliest_line() {
    let device = Device::simulator();
    let module = device.load_file(pitfalls_folder().join("../ptx/kernels.ptx")).unwrap();
    let input = device.upload("input", &[1.0f32; 1024]).unwrap();
    let mut output = device.uninitialized::<f32>("output", 1024).unwrap();
    let tiled = module.kernel("transpose_tiled").unwrap();
    let report = tiled.launch(1, (32, 8), (&input, &mut output, 32usize, 32usize)).unwrap();
    // Each of the 32 columns is read from one bank, in 32 passes where one would do.
    assert_eq!(report.counter(Counter::SharedLoadConflicts), Some(32 * 31));
    report.assert_at_most(Counter::SharedLoadConflicts, 992);
    let message = panic_of(|| report.assert_at_most(Counter::SharedLoadConflicts, 991));
    assert!(message.contains("shared_load_conflicts is 992, and at most 991"), "{message}");
    assert!(message.contains("src/transpose.rs:"), "{message}");
}

#[test]
fn arguments_are_held_to_the_signature_by_count_width_and_kind() {
    let device = Device::simulator();
    let scale = kernel(&device, KERNELS, "scale_grid_stride");
    let data = device.upload("data", &[1.0f32]).unwrap();
    let elsewhere = Device::simulator().upload("elsewhere", &[1.0f32]).unwrap();
    for (launch, phrase) in [
        (
            scale.launch(1, 1, (&data, 2.0f32, 1usize)),
            "takes 4 parameters, but the launch passes 3",
        ),
        (scale.launch(1, 1, (&data, 2.0f32, 1usize, 1.0f32)), "is u32, but the launch passes f32"),
        (scale.launch(1, 1, (&data, 2u32, 1usize, 1u32)), "is f32, but the launch passes u32"),
        (scale.launch(1, 1, (&data, 2.0, 1usize, 1u32)), "is f32, but the launch passes f64"),
        (scale.launch(1, 1, (&data, 2.0f32, 1, 1u32)), "is u64, but the launch passes i32"),
        (scale.launch(1, 1, (1.0f64, 2.0f32, 1usize, 1u32)), "is u64, but the launch passes f64"),
        (
            scale.launch(1, 1, (&elsewhere, 2.0f32, 1usize, 1u32)),
            "`elsewhere` is on another device",
        ),
    ] {
        let error = launch.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::WrongArguments);
        assert!(error.to_string().contains(phrase), "{error}");
    }
    assert_eq!(data.to_vec().unwrap(), [1.0]);
}

#[test]
fn a_buffer_suits_only_a_struct_that_may_wrap_a_pointer() {
    let ptx = ".version 7.8\n.target sm_70\n.address_size 64\n\
               .entry pair(.param .align 4 .b8 p[8]) { ret; }\n\
               .entry wrapper(.param .align 8 .b8 p[8]) { ret; }";
    let device = Device::simulator();
    let data = device.upload("data", &[0u32]).unwrap();
    let error = kernel(&device, ptx, "pair").launch(1, 1, (&data,)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::WrongArguments);
    kernel(&device, ptx, "wrapper").launch(1, 1, (&data,)).unwrap().assert_clean();
}

#[test]
fn each_refusal_has_its_kind() {
    let device = Device::simulator();
    let (samples, greet) = (device.load(SAMPLES).unwrap(), kernel(&device, SAMPLES, "greet"));
    for (error, kind) in [
        (device.load_file("absent.ptx").unwrap_err(), ErrorKind::BadInput),
        (device.load_file("src/lib.rs").unwrap_err(), ErrorKind::BadInput),
        (device.load("kernels.ptx").unwrap_err(), ErrorKind::InvalidPtx),
        (device.load("fn main() {}").unwrap_err(), ErrorKind::InvalidPtx),
        (samples.kernel("axpy").unwrap_err(), ErrorKind::NoSuchKernel),
        (samples.kernel("breakpoint").unwrap_err(), ErrorKind::Unsupported),
        (greet.launch(1, (33, 32), ()).unwrap_err(), ErrorKind::IllegalLaunch),
        (greet.launch(0, 32, ()).unwrap_err(), ErrorKind::IllegalLaunch),
        (greet.with_shared_bytes(u32::MAX).launch(1, 1, ()).unwrap_err(), ErrorKind::IllegalLaunch),
        (device.uninitialized::<f32>("huge", 1 << 33).unwrap_err(), ErrorKind::OutOfMemory),
        (device.uninitialized::<f32>("absurd", usize::MAX).unwrap_err(), ErrorKind::OutOfMemory),
    ] {
        assert_eq!(error.kind(), kind, "{error}");
    }
}

#[test]
fn a_cpp_kernel_goes_by_its_source_name_unless_it_is_overloaded() {
    let ptx = ".version 7.8\n.target sm_70\n.address_size 64\n.entry _Z4lonev() { ret; }\n\
               .entry _Z4twini(.param .u32 a) { ret; }\n.entry _Z4twinf(.param .f32 a) { ret; }";
    let module = Device::simulator().load(ptx).unwrap();
    assert_eq!(module.kernel("lone").unwrap().name(), "_Z4lonev");
    let error = module.kernel("twin").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoSuchKernel);
    assert!(error.to_string().ends_with("one of: _Z4twini, _Z4twinf"), "{error}");
}

#[test]
fn a_dropped_buffer_gives_its_memory_back() {
    let device = Device::simulator();
    // Together they would pass the simulator's 16 GiB.
    for _ in 0..100 {
        device.uninitialized::<u8>("scratch", 256 << 20).unwrap();
    }
}

#[test]
fn ptx_as_git_on_windows_and_nvrtc_leave_it_loads() {
    let saved = format!("\u{feff}{}\0", SAMPLES.replace("\r\n", "\n").replace('\n', "\r\n"));
    let [saved, clean] = [&saved, SAMPLES]
        .map(|ptx| kernel(&Device::simulator(), ptx, "greet").launch(1, 2, ()).unwrap());
    assert_eq!(clean.output().lines().count(), 2);
    assert_eq!(saved.output(), clean.output());
}

#[test]
fn results_can_leave_their_thread() {
    let launch = || kernel(&Device::simulator(), SAMPLES, "greet").launch(1, 1, ());
    assert!(std::thread::spawn(launch).join().unwrap().unwrap().is_clean());
}

#[cfg(feature = "cust")]
mod gpu {
    use super::*;

    #[test]
    #[ignore = "needs a GPU"]
    fn correct_kernels_pass_on_many_threads_at_once() {
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| correct_kernels_pass(&Device::gpu().unwrap()));
            }
        });
    }

    #[test]
    #[ignore = "needs a GPU"]
    fn it_checks_arguments_and_counts_nothing() {
        let device = Device::gpu().unwrap();
        let scale = kernel(&device, KERNELS, "scale_simple");
        let data = device.upload("data", &[1.0f32]).unwrap();
        let integer = scale.launch(1, 1, (&data, 2u32, 1usize));
        assert_eq!(integer.unwrap_err().kind(), ErrorKind::WrongArguments);
        let report = scale.launch(1, 1, (&data, 2.0f32, 1usize)).unwrap();
        assert_eq!(report.counter(Counter::GlobalLoadRequests), None);
        assert!(!device.is_simulator());
        assert_eq!(data.to_vec().unwrap(), [2.0]);
    }
}
