// Kernels whose threads read anywhere, or whose blocks all write one place.
// `nvcc -ptx -arch=sm_75 scattered.cu` writes scattered.ptx.
#define KERNEL extern "C" __global__ void

__device__ unsigned in_grid() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ unsigned scramble(unsigned i) {
  i *= 0x9e3779b1u;
  return (i ^ i >> 15) * 0x85ebca6bu;
}

KERNEL gather(const float *in, float *out, unsigned n) {
  unsigned i = in_grid();
  if (i < n) out[i] = in[__umulhi(scramble(i), n)];
}

KERNEL histogram(const unsigned *in, unsigned *bins, unsigned n) {
  unsigned i = in_grid();
  if (i < n) atomicAdd(&bins[scramble(in[i]) >> 24], 1);
}

KERNEL atomic_sum(const float *in, float *sum, unsigned n) {
  unsigned i = in_grid();
  if (i < n) atomicAdd(sum, in[i]);
}

KERNEL relax(const float *in, float *out, int *changed, unsigned n) {
  unsigned i = in_grid();
  if (i == 0 || i >= n - 1) return;
  out[i] = 0.5f * (in[i - 1] + in[i + 1]);
  if (fabsf(out[i] - in[i]) > 1e-3f) *changed = 1;
}
