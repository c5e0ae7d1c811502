//! The part of the contract that is about memory.

use super::contract::INVALID_VALUE;
use super::cuda::{Cuda, OUT, at, at_mut};
use super::streams::Bench;

pub fn allocations(cuda: &Cuda) {
    cuda.gives(INVALID_VALUE, "cuMemAlloc_v2", &[OUT, 0]);
    cuda.gives(2, "cuMemAlloc_v2", &[OUT, 1 << 44]);
    let [a, b] = [(); 2].map(|()| cuda.ok("cuMemAlloc_v2", &[OUT, 16]));
    cuda.ok("cuMemsetD32_v2", &[a, 7, 4]);
    cuda.ok("cuMemsetD16_v2", &[a + 4, 0x0102, 2]);
    cuda.ok("cuMemcpyHtoD_v2", &[a + 8, at(&9u32), 4]);
    cuda.ok("cuMemcpy", &[b, a, 16]);
    cuda.same(cuda.read(b), [7, 0x0102_0102, 9, 7]);
    cuda.same(cuda.ok("cuMemGetAddressRange_v2", &[OUT, 0, a + 5]), a);
    cuda.gives(INVALID_VALUE, "cuMemcpyHtoD_v2", &[a, at(&[0u8; 32]), 32]);
    cuda.gives(INVALID_VALUE, "cuMemsetD32_v2", &[a + 2, 0, 1]);
    cuda.gives(INVALID_VALUE, "cuMemFree_v2", &[a + 4]);
    for address in [a, b, 0] {
        cuda.ok("cuMemFree_v2", &[address]);
    }
    cuda.gives(INVALID_VALUE, "cuMemFree_v2", &[a]);

    // Longer than one of the library's messages.
    let mut values = vec![0u32; 1_100_000];
    (values[0], values[1_099_999]) = (1, 2);
    let (bytes, mut back) = (size_of_val(&*values) as u64, vec![9u32; values.len()]);
    let (device, pinned) =
        (cuda.ok("cuMemAlloc_v2", &[OUT, bytes]), cuda.ok("cuMemAllocHost_v2", &[OUT, bytes]));
    for [to, from] in [[device, at(&*values)], [pinned, device], [at_mut(&mut *back), pinned]] {
        cuda.ok("cuMemcpy", &[to, from, bytes]);
    }
    cuda.same(back == values, true);
    cuda.ok("cuMemFreeHost", &[pinned]);
    cuda.gives(INVALID_VALUE, "cuMemFreeHost", &[pinned]);
    cuda.ok("cuMemFree_v2", &[device]);
}

pub fn rectangles(cuda: &Cuda) {
    let (mut pitch, mut host) = (0u64, [0u32; 4]);
    let device = cuda.ok("cuMemAllocPitch_v2", &[OUT, at_mut(&mut pitch), 12, 3, 4]);
    cuda.ok("cuMemsetD2D32_v2", &[device, pitch, 1, 3, 3]);
    cuda.ok("cuMemsetD2D32_v2", &[device + pitch + 8, pitch, 2, 1, 2]);
    let (from, to) = ([4, 0, 2, 0, device, 0, pitch], [0, 0, 1, at_mut(&mut host), 0, 0, 8]);
    cuda.ok("cuMemcpy2D_v2", &[at(&*[&from[..], &to, &[8, 2]].concat())]);
    cuda.same(host, [1, 1, 1, 2]);
    cuda.ok("cuMemFree_v2", &[device]);
}

/// One word of row 1, from each of two layers of 2 x 2.
pub fn boxes(cuda: &Cuda) {
    let (device, mut host) = (cuda.ok("cuMemAlloc_v2", &[OUT, 32]), [0u32; 2]);
    cuda.ok("cuMemcpyHtoD_v2", &[device, at(&[0u32, 1, 2, 3, 4, 5, 6, 7]), 32]);
    let from = [4, 1, 0, 0, 2, 0, device, 0, 0, 8, 2];
    let to = [0, 0, 0, 0, 1, at_mut(&mut host), 0, 0, 0, 4, 1];
    cuda.ok("cuMemcpy3D_v2", &[at(&*[&from[..], &to, &[4, 1, 2]].concat())]);
    cuda.same(host, [3, 7]);
    cuda.gives(INVALID_VALUE, "cuMemcpy3D_v2", &[at(&*[&from[..], &to, &[4, 2, 2]].concat())]);
    cuda.ok("cuMemFree_v2", &[device]);
}

pub fn pointers(cuda: &Cuda, context: u64) {
    let [device, pinned] =
        ["cuMemAlloc_v2", "cuMemAllocHost_v2"].map(|name| cuda.ok(name, &[OUT, 64]));
    let ask = |which, address: u64| cuda.ok("cuPointerGetAttribute", &[OUT, which, address + 8]);
    cuda.same(
        [1, 2, 3, 8, 11, 12].map(|which| ask(which, device)),
        [context, 2, device + 8, 0, device, 64],
    );
    cuda.same([2, 4].map(|which| ask(which, pinned)), [1, pinned + 8]);
    cuda.ok("cuMemFree_v2", &[device]);
    cuda.ok("cuMemFreeHost", &[pinned]);

    let (own, mut kind) = (vec![0u8; 8192], 9u32);
    cuda.gives(INVALID_VALUE, "cuPointerGetAttribute", &[OUT, 2, at(&*own)]);
    cuda.ok("cuPointerGetAttributes", &[1, at(&2u32), at(&at_mut(&mut kind)), at(&*own)]);
    cuda.same(kind, 0);
    cuda.ok("cuMemHostRegister_v2", &[at(&*own), 8192, 0]);
    cuda.gives(712, "cuMemHostRegister_v2", &[at(&own[4096]), 16, 0]);
    cuda.ok("cuMemHostUnregister", &[at(&*own)]);
    cuda.gives(713, "cuMemHostUnregister", &[at(&*own)]);
}

/// A kernel reaches each kind by its argument, and by a pointer that it finds in memory.
pub fn host_memory(cuda: &Cuda, module: u64) {
    let bench = Bench::new(cuda);
    let follow = cuda.ok("cuModuleGetFunction", &[OUT, module, at(c"follow")]);
    let mut own = vec![0u32; 2048];
    cuda.ok("cuMemHostRegister_v2", &[at_mut(&mut *own), 8192, 2]);
    let registered = cuda.ok("cuMemHostGetDevicePointer_v2", &[OUT, at_mut(&mut *own), 0]);
    let (managed, mapped) =
        (cuda.ok("cuMemAllocManaged", &[OUT, 8, 1]), cuda.ok("cuMemHostAlloc", &[OUT, 8, 2]));
    for memory in [managed, mapped, registered] {
        cuda.ok("cuMemcpy", &[memory, at(&[1u32, 2]), 8]);
        cuda.ok("cuMemcpyHtoD_v2", &[bench.data, at(&memory), 8]);
        cuda.ok("cuLaunchKernel", &[follow, 1, 1, 1, 3, 1, 1, 0, 0, at(&[at(&bench.data)])]);
        bench.advance(0, memory);
        cuda.ok("cuCtxSynchronize", &[]);
        cuda.same(cuda.peek(memory), [9, 7]);
    }
    cuda.same([2, 8].map(|which| cuda.ok("cuPointerGetAttribute", &[OUT, which, managed])), [2, 1]);
    cuda.ok("cuMemPrefetchAsync", &[managed, 8, 0, 0]);
    cuda.gives(INVALID_VALUE, "cuMemAllocManaged", &[OUT, 0, 1]);
    cuda.ok("cuMemFree_v2", &[managed]);
    cuda.ok("cuMemFreeHost", &[mapped]);
    cuda.ok("cuMemHostUnregister", &[at(&*own)]);
}

pub fn pools(cuda: &Cuda) {
    let mut properties = [0u32; 22];
    (properties[0], properties[2]) = (1, 1);
    let pool = cuda.ok("cuMemPoolCreate", &[OUT, at(&properties)]);
    cuda.ok("cuMemPoolSetAttribute", &[pool, 4, at(&4096u64)]);
    let memory = cuda.ok("cuMemAllocFromPoolAsync", &[OUT, 1024, pool, 0]);
    let ask = |which| cuda.ok("cuMemPoolGetAttribute", &[pool, which, OUT]);
    cuda.same([4, 7].map(ask), [4096, 1024]);
    cuda.ok("cuMemFreeAsync", &[memory, 0]);
    cuda.ok("cuCtxSynchronize", &[]);
    cuda.same([7, 8].map(ask), [0, 1024]);
    cuda.ok("cuDeviceSetMemPool", &[0, pool]);
    cuda.same(cuda.ok("cuDeviceGetMemPool", &[OUT, 0]), pool);
    cuda.ok("cuMemPoolDestroy", &[pool]);
    cuda.same(
        cuda.ok("cuDeviceGetMemPool", &[OUT, 0]),
        cuda.ok("cuDeviceGetDefaultMemPool", &[OUT, 0]),
    );
}

/// The right column of 2 x 2 words.
pub fn arrays(cuda: &Cuda) {
    let (values, mut column) = ([1u32, 2, 3, 4], [0u32; 2]);
    let array = cuda.ok("cuArrayCreate_v2", &[OUT, at(&[2u64, 2, 3 | 1 << 32])]);
    let copy = |code, from: [u64; 7], to: [u64; 7], size: [u64; 2]| {
        cuda.gives(code, "cuMemcpy2D_v2", &[at(&*[&from[..], &to, &size].concat())]);
    };
    let (in_array, out) = (|x| [x, 0, 3, 0, 0, array, 0], [0, 0, 1, at_mut(&mut column), 0, 0, 4]);
    copy(0, [0, 0, 1, at(&values), 0, 0, 8], in_array(0), [8, 2]);
    copy(0, in_array(4), out, [4, 2]);
    copy(INVALID_VALUE, in_array(8), out, [4, 2]);
    cuda.same(column, [2, 4]);
    cuda.gives(INVALID_VALUE, "cuArrayCreate_v2", &[OUT, at(&[2u64, 2, 3 | 3 << 32])]);
    cuda.ok("cuArrayDestroy", &[array]);
}
