// Loops that make no progress.
// After a change, run build.sh.
#define KERNEL extern "C" __global__ void

KERNEL index_never_advanced(const unsigned *a, unsigned *out, unsigned n) {
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x * blockIdx.x) out[i] += a[i];
}

KERNEL index_never_advanced_fixed(const unsigned *a, unsigned *out, unsigned n) {
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x * gridDim.x) out[i] += a[i];
}
