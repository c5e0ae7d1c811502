// Faults that cuda_std cannot spell, or that the Rust compiler would turn into a panic.
// After a change, run build.sh.
#include <assert.h>

#define KERNEL extern "C" __global__ void

KERNEL shifted_vector(const unsigned *a, uint4 *out) {
  out[threadIdx.x] = reinterpret_cast<const uint4 *>(a + 1)[threadIdx.x];
}

KERNEL shifted_vector_fixed(const unsigned *a, uint4 *out) {
  const unsigned *from = a + 1 + 4 * threadIdx.x;
  out[threadIdx.x] = make_uint4(from[0], from[1], from[2], from[3]);
}

extern __shared__ unsigned dynamic[];

KERNEL shared_size_in_elements(unsigned *data) {
  dynamic[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = dynamic[threadIdx.x % 16];
}

KERNEL shared_size_in_elements_fixed(unsigned *data) {
  if (threadIdx.x < 16) dynamic[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = dynamic[threadIdx.x % 16];
}

__constant__ unsigned weights[5] = {1, 4, 6, 4, 1};

KERNEL constant_overrun(unsigned *out) { out[threadIdx.x] = weights[threadIdx.x]; }

KERNEL constant_overrun_fixed(unsigned *out) { out[threadIdx.x] = weights[threadIdx.x % 5]; }

KERNEL local_overrun(unsigned *data) {
  unsigned counts[16] = {};
  counts[data[threadIdx.x]] = 1;
  data[threadIdx.x] = counts[threadIdx.x % 16];
}

KERNEL local_overrun_fixed(unsigned *data) {
  unsigned counts[16] = {};
  counts[data[threadIdx.x] % 16] = 1;
  data[threadIdx.x] = counts[threadIdx.x % 16];
}

__device__ volatile unsigned *allocate(unsigned words) {
  return static_cast<unsigned *>(malloc(words * sizeof(unsigned)));
}

KERNEL use_after_free(unsigned *out) {
  volatile unsigned *scratch = allocate(4);
  scratch[0] = threadIdx.x;
  free((void *)scratch);
  out[threadIdx.x] = scratch[0];
}

KERNEL use_after_free_fixed(unsigned *out) {
  volatile unsigned *scratch = allocate(4);
  scratch[0] = threadIdx.x;
  out[threadIdx.x] = scratch[0];
  free((void *)scratch);
}

KERNEL heap_overrun(unsigned words) {
  volatile unsigned *scratch = allocate(words);
  scratch[words] = 1;
  free((void *)scratch);
}

KERNEL heap_overrun_fixed(unsigned words) {
  volatile unsigned *scratch = allocate(words);
  scratch[words - 1] = 1;
  free((void *)scratch);
}

KERNEL double_free() {
  __shared__ void *scratch;
  if (threadIdx.x == 0) scratch = malloc(64);
  __syncthreads();
  free(scratch);
}

KERNEL double_free_fixed() {
  __shared__ void *scratch;
  if (threadIdx.x == 0) scratch = malloc(64);
  __syncthreads();
  if (threadIdx.x == 0) free(scratch);
}

KERNEL failed_assert(unsigned n) { assert(threadIdx.x < n); }

KERNEL failed_assert_fixed(unsigned n) { assert(threadIdx.x <= n); }

KERNEL lane_outside_mask(unsigned *data) {
  if (threadIdx.x <= 16) __syncwarp(0xffff);
  data[threadIdx.x] += 1;
}

KERNEL lane_outside_mask_fixed(unsigned *data) {
  if (threadIdx.x < 16) __syncwarp(0xffff);
  data[threadIdx.x] += 1;
}

KERNEL shuffle_inside_guard(unsigned *data) {
  unsigned value = data[threadIdx.x];
  if (threadIdx.x < 16) value += __shfl_xor_sync(0xffffffff, value, 1);
  __syncthreads();
  data[threadIdx.x] = value;
}

KERNEL shuffle_inside_guard_fixed(unsigned *data) {
  unsigned value = data[threadIdx.x];
  if (threadIdx.x < 16) value += __shfl_xor_sync(0xffff, value, 1);
  __syncthreads();
  data[threadIdx.x] = value;
}

KERNEL lock_without_fence(unsigned *lock, volatile unsigned *count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *count = *count + 1;
  atomicExch(lock, 0);
}

KERNEL lock_without_fence_fixed(unsigned *lock, volatile unsigned *count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
}

// Samples a table at equal steps of a long range.
KERNEL product_overflows(const unsigned *table, unsigned *out, int step) {
  out[threadIdx.x] = table[static_cast<int>(threadIdx.x) * step / 1024];
}

KERNEL product_overflows_fixed(const unsigned *table, unsigned *out, int step) {
  out[threadIdx.x] = table[static_cast<long long>(threadIdx.x) * step / 1024];
}

KERNEL rows_overlap(unsigned *out, unsigned width, unsigned height) {
  unsigned i = threadIdx.y * width + threadIdx.x;
  if (i < width * height) out[i] = threadIdx.y;
}

KERNEL rows_overlap_fixed(unsigned *out, unsigned width, unsigned height) {
  unsigned i = threadIdx.y * width + threadIdx.x;
  if (threadIdx.x < width && threadIdx.y < height) out[i] = threadIdx.y;
}
