use warplab_grid::{Arch, Dim3, Extent, Indexing, KernelNeeds, Launch, Limits, occupancy};

const LIMITS: Limits = Arch::SM_90.limits();
const ONE: Dim3 = Dim3::line(1);

fn refusal(grid: Dim3, block: Dim3, needs: KernelNeeds) -> String {
    LIMITS.check(Launch::new(grid, block), &needs).unwrap_err().to_string()
}

#[test]
fn the_grid_rounds_up() {
    let grid = Dim3::covering(Extent::new(160, 20, 1), Dim3::new(32, 32, 1));
    assert_eq!(grid, Extent::new(5, 1, 1));
}

#[test]
fn a_refusal_names_the_limit_the_value_and_a_shape_that_works() {
    let plain = |grid, block| refusal(grid, block, KernelNeeds::default());
    assert_eq!(
        plain(ONE, Dim3::new(33, 32, 1)),
        "block 33x32 has 1,056 threads, over the limit of 1,024 threads per block. \
         Grid 2x1 with block 32x32 works"
    );
    assert_eq!(
        plain(ONE, Dim3::new(1, 1, 71)),
        "block z is 71, over the limit of 64 threads along z. Grid 1x1x2 with block 1x1x64 works"
    );
    assert_eq!(
        plain(Dim3::new(1, 65_536, 1), Dim3::new(16, 16, 1)),
        "grid y is 65,536, over the limit of 65,535 blocks along y. \
         Grid 1x32768 with block 16x32 works"
    );
    let tall = plain(Dim3::new(1, 65_536, 1), Dim3::new(32, 32, 1));
    assert!(tall.contains("Grid 1x65535 with block 32x32 works, if the kernel loops along y"));
    let rounded_down = plain(Dim3::new(5, 0, 1), Dim3::new(32, 32, 1));
    assert!(rounded_down.contains("y is 0") && rounded_down.contains("rounds down"));
}

#[test]
fn a_shape_for_any_kernel_comes_with_what_it_takes_to_cover_the_same() {
    let all = Indexing { block_idx: [true; 3], block_dim: [true; 3], thread_idx: [true; 3] };
    let with = |indexing, grid, block| {
        refusal(grid, block, KernelNeeds { indexing: Some(indexing), ..KernelNeeds::default() })
    };
    let (tall, row) = (Dim3::new(1, 70_000, 1), Dim3::line(4));
    assert!(with(all, tall, row).ends_with(
        "Grid 1x35000 with block 4x2 is legal. It covers the same elements if the kernel finds them \
         by `block_idx * block_dim + thread_idx`, under a guard, and assumes no block size"
    ));
    let block_per_row = Indexing { thread_idx: [true, false, false], ..all };
    let advice = with(block_per_row, tall, row);
    assert!(advice.contains("never reads the thread's index along y"), "{advice}");
    assert!(advice.contains("along x") && !advice.contains("35000"), "{advice}");
    assert!(with(block_per_row, tall, Dim3::line(1024)).ends_with(
        "is legal. It covers the same elements if the kernel loops along y (a grid-stride loop)"
    ));
    let one_block = Indexing { block_idx: [false; 3], ..all };
    assert!(with(one_block, ONE, Dim3::line(2048)).contains("never reads the block's index"));
    assert!(with(one_block, Dim3::line(0), row).ends_with("Grid 1 with block 4 is legal"));
}

#[test]
fn registers_and_launch_bounds_cap_the_block() {
    let hungry = KernelNeeds { registers: Some(162), ..KernelNeeds::default() };
    assert!(refusal(ONE, Dim3::line(512), hungry).contains("largest block that fits has 384"));
    let bounded = KernelNeeds { max_threads: Some(128), ..KernelNeeds::default() };
    assert!(
        refusal(ONE, Dim3::line(256), bounded).ends_with("of 128. Grid 2 with block 128 works")
    );
}

#[test]
fn static_shared_memory_counts_towards_the_opt_in() {
    let launch = Launch { shared_bytes: 48 * 1024, ..Launch::new(ONE, ONE) };
    let needs = KernelNeeds { static_shared: 4, ..KernelNeeds::default() };
    assert!(!LIMITS.needs_shared_opt_in(launch, &KernelNeeds::default()));
    assert!(LIMITS.needs_shared_opt_in(launch, &needs));
    assert_eq!(LIMITS.check(launch, &needs), Ok(()));
    let pascal = Arch::from_capability(6, 1).unwrap().limits();
    assert!(
        pascal.check(launch, &needs).unwrap_err().to_string().ends_with("49,148 dynamic bytes fit")
    );
}

#[test]
fn every_bad_shape_gets_a_legal_one() {
    let lengths = [0, 1, 33, 71, 1025, 65_536, u32::MAX];
    let shape = |n: usize| Dim3::new(lengths[n % 7], lengths[n / 7 % 7], lengths[n / 49]);
    let needs = KernelNeeds { registers: Some(162), ..KernelNeeds::default() };
    for (grid, block) in (0..343).flat_map(|g| (0..343).step_by(5).map(move |b| (g, b))) {
        if let Err(error) = LIMITS.check(Launch::new(shape(grid), shape(block)), &needs) {
            assert_eq!(LIMITS.check(error.nearest.unwrap(), &needs), Ok(()));
        }
    }
}

#[test]
fn a_launch_is_legal_exactly_when_a_block_is_resident() {
    for arch in Arch::ALL {
        for (registers, threads) in
            (1..=256).step_by(3).flat_map(|r| (1..=33).map(move |w| (r, w * 32)))
        {
            let needs = KernelNeeds { registers: Some(registers), ..KernelNeeds::default() };
            let legal = arch.limits().check(Launch::new(ONE, Dim3::line(threads)), &needs).is_ok();
            assert_eq!(legal, occupancy(arch, threads, registers, 0).blocks_per_sm > 0);
        }
    }
}

#[test]
fn a_covering_grid_past_the_limit_is_refused_with_its_true_size() {
    let cause = |size, block| {
        LIMITS.covering(size, block, 0, &KernelNeeds::default()).unwrap_err().to_string()
    };
    assert_eq!(
        cause(Extent::new(16, 2_000_000, 1), Dim3::new(16, 16, 1)),
        "grid y is 125,000, over the limit of 65,535 blocks along y. Grid 1x62500 with block 16x32 works"
    );
    assert!(
        cause(Extent::line(1 << 50), Dim3::line(1024)).starts_with("grid x is 1,099,511,627,776,")
    );
    assert!(
        cause(Extent::new(20, 20, 1), Dim3::new(33, 32, 1))
            .ends_with("Grid 1x1 with block 32x32 works")
    );
}
