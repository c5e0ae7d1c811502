//! The warp functions and compare-and-swap, against values that the host works out.

use crate::support::{assert_mentions, root};
use std::array;
use warplab::{Device, Module};
use warplab_toolchain::{Compiler, Options, Toolchain};

const KERNELS: &str = "tests/toolchain/kernels/warp.rs";
/// The bytes of each type, in the order of `shuffles`.
const SIZES: [usize; 14] = [1, 1, 2, 2, 2, 2, 4, 4, 4, 8, 8, 8, 16, 16];

#[test]
#[ignore = "needs the light compiler"]
fn the_light_compiler_for_sm_70() {
    assert!(!checked(Compiler::Light, "sm_70").contains("redux"));
}

#[test]
#[ignore = "needs the light compiler"]
fn the_light_compiler_for_sm_80() {
    assert_mentions(&checked(Compiler::Light, "sm_80"), &["redux.sync.min.s32"]);
}

#[test]
#[ignore = "needs the full compiler"]
fn the_full_compiler_for_sm_70() {
    assert!(!checked(Compiler::Full, "sm_70").contains("redux"));
}

#[test]
#[ignore = "needs the full compiler"]
fn the_full_compiler_for_sm_80() {
    checked(Compiler::Full, "sm_80");
}

#[test]
#[ignore = "needs the light compiler"]
fn the_debug_build() {
    let options = Options { checked: true, ..Options::default() };
    let built = Toolchain::locate().unwrap().debug_file(&root().join(KERNELS), &options, &|_| ());
    assert_right(&built.unwrap().ptx);
}

/// Gives the PTX that has passed.
fn checked(compiler: Compiler, arch: &str) -> String {
    let file = root().join(KERNELS);
    let options = Options { arch: Some(arch.parse().unwrap()), ..Options::default() };
    let toolchain = Toolchain::locate().unwrap();
    let ptx = toolchain.compile_file(&file, Some(compiler), &options, &|_| ()).unwrap().ptx;
    assert_mentions(&ptx, &[&format!(".target {arch}")]);
    for scope in ["cta", "gpu", "sys"] {
        assert_mentions(&ptx, &[&format!("fence.sc.{scope}")]);
        for order in ["relaxed", "acquire", "release", "acq_rel"] {
            assert_mentions(&ptx, &[&format!("atom.{order}.{scope}.cas.b64")]);
        }
    }
    assert_right(&ptx);
    ptx
}

fn assert_right(ptx: &str) {
    let device = Device::simulator();
    let module = device.load(ptx).unwrap();
    for check in [shuffles, collectives, swaps, contended, a_bad_width_traps] {
        check(&device, &module);
    }
}

fn noise(seed: usize) -> u64 {
    (seed as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(seed as u32)
}

/// The lane that `lane` reads, if it is in range.
fn source(mode: usize, lane: usize, operand: usize, width: usize) -> Option<usize> {
    let first = lane - lane % width;
    match mode {
        0 => Some(first + operand % width),
        1 => lane.checked_sub(operand).filter(|&other| other >= first),
        2 => Some(lane + operand).filter(|&other| other < first + width),
        _ => Some(lane ^ operand).filter(|&other| other < first + width),
    }
}

fn shuffles(device: &Device, module: &Module) {
    let words: [u64; 64] = array::from_fn(noise);
    let count = SIZES.len() * 6 * 32 * 32 * 4;
    let values = device.upload("values", &words).unwrap();
    let mut received = device.upload("received", &vec![0u8; 16 * count]).unwrap();
    let mut in_range = device.uninitialized::<u8>("in_range", count).unwrap();
    let arguments = (&values, &mut received, &mut in_range);
    module.kernel("shuffles").unwrap().launch((32, 6, 14), 32, arguments).unwrap().assert_clean();

    let sent: &[[u8; 16]] = bytemuck::cast_slice(&words);
    let (received, in_range) = (received.to_vec().unwrap(), in_range.to_vec().unwrap());
    for (at, (bytes, flag)) in received.chunks(16).zip(in_range).enumerate() {
        let (mode, lane, operand) = (at % 4, at / 4 % 32, at / 128 % 32);
        let (width, kind) = (1 << (at / 4096 % 6), at / 4096 / 6);
        let (source, size) = (source(mode, lane, operand, width), SIZES[kind]);
        assert_eq!(
            (&bytes[..size], flag == 1),
            (&sent[source.unwrap_or(lane)][..size], source.is_some()),
            "type {kind}, width {width}, mode {mode}, operand {operand}, lane {lane}"
        );
    }
}

fn a_bad_width_traps(device: &Device, module: &Module) {
    for width in [0u32, 3, 8, 64] {
        let mut out = device.uninitialized::<u32>("out", 32).unwrap();
        let report = module.kernel("shuffle_at_width").unwrap().launch(1, 32, (&mut out, width));
        assert_eq!(report.unwrap().is_clean(), width == 8, "width {width}");
    }
}

fn collectives(device: &Device, module: &Module) {
    let zeros_and_nans = [0, 1 << 31, 1 << 63, u64::MAX];
    let sets: [[u64; 32]; 5] = [
        array::from_fn(noise),
        array::from_fn(|lane| zeros_and_nans[noise(lane) as usize % 4]),
        array::from_fn(|lane| (lane as u64 % 3) << 32 | 6),
        array::from_fn(|lane| !(1 << (lane / 2))),
        [u64::MAX; 32],
    ];
    let masks = [u32::MAX, 1, 1 << 31, 0x8000_0001, 0xFFFF, 0xAAAA_AAAA, !(1 << 16), 0x00F0_7100];
    let masks = masks.into_iter().chain((0..8).map(|seed| noise(seed) as u32));
    for (mask, set) in masks.flat_map(|mask| sets.map(|set| (mask, set))) {
        let values = device.upload("values", &set).unwrap();
        let mut out = device.upload("out", &[0u32; 32 * 29]).unwrap();
        let kernel = module.kernel("collectives").unwrap();
        kernel.launch(1, 32, (mask, &values, &mut out)).unwrap().assert_clean();
        for (lane, words) in out.to_vec().unwrap().chunks(29).enumerate() {
            let expected =
                if mask >> lane & 1 == 1 { agreed(mask, set, lane) } else { vec![0; 29] };
            assert_eq!(words, expected, "mask {mask:#x}, lane {lane} of {set:x?}");
        }
    }
}

/// The words that `collectives` writes for a lane of the mask.
fn agreed(mask: u32, values: [u64; 32], lane: usize) -> Vec<u32> {
    let members = || (0..32).filter(|other| mask >> other & 1 == 1);
    let those = |holds: &dyn Fn(u64) -> bool| -> u32 {
        members().filter(|&other| holds(values[other])).map(|other| 1 << other).sum()
    };
    let fold = |op: fn(u32, u32) -> u32| members().map(|it| values[it] as u32).reduce(op).unwrap();
    let odd = those(&|value| value % 2 == 1);
    let mut words = vec![1, fold(|first, _| first), odd, (odd == mask).into(), (odd != 0).into()];
    words.extend([fold(u32::wrapping_add); 2]);
    words.extend([fold(u32::min), fold(|a, b| (a as i32).min(b as i32) as u32)]);
    words.extend([fold(u32::max), fold(|a, b| (a as i32).max(b as i32) as u32)]);
    for bits in [fold(|a, b| a & b), fold(|a, b| a | b), fold(|a, b| a ^ b)] {
        words.extend([bits; 2]);
    }
    for compared in [u32::MAX.into(), u64::MAX] {
        let alike = those(&|value| (value ^ values[lane]) & compared == 0);
        words.extend([alike, if alike == mask { mask } else { 0 }].repeat(3));
    }
    words
}

fn swaps(device: &Device, module: &Module) {
    let new = noise(7);
    // As floats, the first three pairs are equal and the last is not. Only the bits count.
    for (held, expected) in [(0, 0), (0, 1 << 31), (0, 1 << 63), (u64::MAX, u64::MAX)] {
        let mut words = device.upload("words", &[held, expected, new, 0].repeat(5 * 18)).unwrap();
        module.kernel("swaps").unwrap().launch(1, 5, (&mut words,)).unwrap().assert_clean();
        for (call, words) in words.to_vec().unwrap().chunks(4).enumerate() {
            let bits = if call % 18 < 9 { u32::MAX.into() } else { u64::MAX };
            let after =
                if (held ^ expected) & bits == 0 { held & !bits | new & bits } else { held };
            assert_eq!(words, [after, expected, new, held & bits], "call {call}");
        }
    }
}

fn contended(device: &Device, module: &Module) {
    let [mut held, mut total] = ["held", "total"].map(|name| device.upload(name, &[0u32]).unwrap());
    let kernel = module.kernel("contended").unwrap();
    kernel.launch(4, 64, (&mut held, &mut total)).unwrap().assert_clean();
    assert_eq!([held.to_vec().unwrap(), total.to_vec().unwrap()], [[0], [(0..256).sum::<u32>()]]);
}
