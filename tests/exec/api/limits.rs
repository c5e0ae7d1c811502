//! Kernels that outgrow the default stack and heap, in a context that has asked for more.

use super::cuda::{Cuda, OUT, at};
use super::{start, under_exec};
use serde_json::json;

const PTX: &str = concat!(include_str!("../../corpus/cuda/limits.ptx"), "\0");

#[test]
fn a_raised_limit_gives_the_kernels_their_room() {
    let steps = |cuda: &Cuda| {
        start(cuda);
        cuda.ok("cuCtxSetLimit", &[0, 8 << 10]);
        cuda.ok("cuCtxSetLimit", &[2, 64 << 20]);
        let module = cuda.ok("cuModuleLoadData", &[OUT, at(PTX)]);
        let data = cuda.ok("cuMemAlloc_v2", &[OUT, 400]);
        cuda.ok("cuMemsetD8_v2", &[data, 0, 400]);
        let arguments = [at(&data), at(&100u32), at(&data)];
        for (name, threads) in [(c"deep_recursion", 1), (c"heap_exhausted", 16)] {
            let kernel = cuda.ok("cuModuleGetFunction", &[OUT, module, at(name)]);
            cuda.ok("cuLaunchKernel", &[kernel, 1, 1, 1, threads, 1, 1, 0, 0, at(&arguments)]);
        }
        cuda.ok("cuCtxSynchronize", &[]);
    };
    under_exec("", steps, |report| {
        assert_eq!(report["kernels"], json!({ "deep_recursion": 1, "heap_exhausted": 1 }));
        assert_eq!(report["findings"], json!([]));
    });
}
