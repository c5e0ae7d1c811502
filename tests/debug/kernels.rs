use cuda_std::prelude::*;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pair {
    count: i32,
    weights: [f32; 2],
}

#[inline(always)]
fn element(values: &[u32], index: usize) -> u32 {
    1 + values[index] // indexes
}

fn weigh(pair: Pair) -> f32 {
    pair.weights[1] * pair.count as f32 // weighs
}

#[kernel]
pub unsafe fn gather(values: &[u32], out: *mut u32) {
    let i = thread::index_1d() as usize;
    let value = element(values, i); // calls
    *out.add(i) = value; // stores
}

#[kernel]
pub unsafe fn asserts(limit: u32) {
    let t = thread::thread_idx_x();
    assert!(t < limit, "thread {t} is past {limit}");
    debug_assert!(t < 3);
}

#[kernel]
pub unsafe fn wraps(out: *mut u32) {
    let before = thread::thread_idx_x() - 1; // subtracts
    *out.add(before as usize % 4) = 1;
}

#[kernel]
pub unsafe fn shapes(values: &[u32], given: Pair, out: *mut f32) {
    let t = thread::thread_idx_x();
    let pair = Pair { count: -(t as i32), weights: [0.5, 0.1] };
    let found = values.get(t as usize).copied();
    let mine = out.add(t as usize);
    let level = 1;
    let late;
    if t % 2 == 1 {
        let level = level + values[0] + 10;
        *mine = level as f32; // odd
    }
    late = weigh(pair) + weigh(given); // outside
    *mine = late + found.unwrap_or(level) as f32; // last
}

#[derive(Clone, Copy)]
#[repr(i16)]
pub enum Signed {
    Below(u8) = -2,
    Above(u8) = 254,
}

pub mod low {
    pub static TABLE: [u32; 2] = [1, 2];
}

pub mod high {
    pub static TABLE: [u32; 2] = [3, 4];
}

#[kernel]
pub unsafe fn lookalikes(values: &[u32], out: *mut u32) {
    let signs = [Signed::Below(1), Signed::Above(2)];
    let failed: Result<core::convert::Infallible, u8> = Err(7);
    for iter in 0..2 {
        for column in 0..2 {
            *out += low::TABLE[iter] + high::TABLE[column] + values[0]; // sums
        }
    }
    core::hint::black_box((signs, failed.is_ok()));
}

#[kernel]
pub unsafe fn totals(values: &[f32], pairs: *mut Pair) {
    let t = thread::thread_idx_x() as usize;
    let first = values[t];
    let half = values[t] * 0.5;
    let mut sum = 0.0;
    for index in 0..3 {
        sum += values[index];
    }
    let mine = pairs.add(t);
    (*mine).weights = [first + half, sum]; // totals
}

#[kernel]
pub unsafe fn shadows(_: &[u32], n: u32, values: &[u32]) {
    let values = &values[1..];
    let n = n + 1;
    core::hint::black_box((values, n)); // shadowed
}
