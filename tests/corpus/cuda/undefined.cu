// Undefined values that reach a use. Most twins read the same garbage, and drop it.
// After a change, run build.sh.
#include <stdio.h>

#define KERNEL extern "C" __global__ void

KERNEL shuffle_from_absent_lane(const unsigned *rows, unsigned *sums) {
  unsigned present = (1u << blockDim.x) - 1, sum = rows[blockIdx.x * blockDim.x + threadIdx.x];
  for (int distance = 8; distance > 0; distance /= 2)
    sum += __shfl_down_sync(present, sum, distance);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

KERNEL shuffle_from_absent_lane_fixed(const unsigned *rows, unsigned *sums) {
  unsigned present = (1u << blockDim.x) - 1, sum = rows[blockIdx.x * blockDim.x + threadIdx.x];
  for (int distance = 8; distance > 0; distance /= 2) {
    unsigned other = __shfl_down_sync(present, sum, distance);
    if (threadIdx.x + distance < blockDim.x) sum += other;
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

KERNEL shuffle_from_exited_lane(unsigned *data, unsigned n) {
  if (threadIdx.x >= n) return;
  unsigned next = __shfl_down_sync(0xffffffff, data[threadIdx.x], 1);
  data[threadIdx.x] = next;
}

KERNEL shuffle_from_exited_lane_fixed(unsigned *data, unsigned n) {
  unsigned own = threadIdx.x < n ? data[threadIdx.x] : 0;
  unsigned next = __shfl_down_sync(0xffffffff, own, 1);
  if (threadIdx.x < n) data[threadIdx.x] = next;
}

KERNEL local_counts_not_cleared(const unsigned *a, unsigned *out, unsigned n) {
  unsigned counts[8];
  for (unsigned i = 0; i < n; i++) counts[a[i] % 8] += 1;
  out[threadIdx.x] = counts[threadIdx.x];
}

KERNEL local_counts_not_cleared_fixed(const unsigned *a, unsigned *out, unsigned n) {
  unsigned counts[8] = {};
  for (unsigned i = 0; i < n; i++) counts[a[i] % 8] += 1;
  out[threadIdx.x] = counts[threadIdx.x];
}

KERNEL variable_set_on_one_path(const unsigned *a, unsigned *out, unsigned n) {
  unsigned value;
  if (threadIdx.x < n) value = a[threadIdx.x];
  out[threadIdx.x] = value + 1;
}

KERNEL variable_set_on_one_path_fixed(const unsigned *a, unsigned *out, unsigned n) {
  unsigned value = 0;
  if (threadIdx.x < n) value = a[threadIdx.x];
  out[threadIdx.x] = value + 1;
}

// Fills the first `n` slots of a shared array, and gives the thread's own slot, filled or not.
__device__ unsigned own_slot(unsigned n) {
  __shared__ unsigned slots[32];
  if (threadIdx.x < n) slots[threadIdx.x] = n - 1 - threadIdx.x;
  __syncthreads();
  return *(volatile unsigned *)&slots[threadIdx.x];
}

KERNEL garbage_as_index(const unsigned *a, unsigned *out, unsigned n) {
  unsigned index = own_slot(n);
  out[threadIdx.x] = a[index];
}

KERNEL garbage_as_index_fixed(const unsigned *a, unsigned *out, unsigned n) {
  unsigned index = own_slot(n);
  out[threadIdx.x] = a[threadIdx.x < n ? index : 0];
}

KERNEL garbage_decides_branch(unsigned *zeros, unsigned n) {
  unsigned value = own_slot(n);
  if (value == 0) atomicAdd(zeros, 1);
}

KERNEL garbage_decides_branch_fixed(unsigned *zeros, unsigned n) {
  unsigned value = own_slot(n);
  if (threadIdx.x < n && value == 0) atomicAdd(zeros, 1);
}

KERNEL garbage_printed(unsigned n) {
  unsigned value = own_slot(n);
  printf("%u\n", value);
}

KERNEL garbage_printed_fixed(unsigned n) {
  unsigned value = own_slot(n);
  if (threadIdx.x < n) printf("%u\n", value);
}

// Two bytes of padding follow `count`.
struct Entry {
  unsigned key;
  unsigned short count;
};

KERNEL field_not_set(Entry *out) {
  __shared__ Entry entries[8];
  entries[threadIdx.x].count = 1;
  __syncthreads();
  Entry entry = entries[7 - threadIdx.x];
  out[threadIdx.x] = entry;
}

KERNEL field_not_set_fixed(Entry *out) {
  __shared__ Entry entries[8];
  entries[threadIdx.x].key = threadIdx.x;
  entries[threadIdx.x].count = 1;
  __syncthreads();
  Entry entry = entries[7 - threadIdx.x];
  out[threadIdx.x] = entry;
}
