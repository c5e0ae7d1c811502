// Faults with halves, asynchronous copies and cooperative launches, some of which need sm_80.
// After a change, run build.sh.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#define KERNEL extern "C" __global__ void
#pragma nv_diag_suppress static_var_with_dynamic_init

KERNEL pair_in_odd_row(const __half *rows, unsigned *out, int width) {
  __half2 pair = *reinterpret_cast<const __half2 *>(rows + threadIdx.x * width);
  out[threadIdx.x] = __half2uint_rn(pair.x * pair.y);
}

KERNEL pair_in_odd_row_fixed(const __half *rows, unsigned *out, int width) {
  const __half *row = rows + threadIdx.x * width;
  out[threadIdx.x] = __half2uint_rn(row[0] * row[1]);
}

KERNEL copy_not_awaited(const unsigned *in, unsigned *out) {
  __shared__ unsigned tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

KERNEL copy_not_awaited_fixed(const unsigned *in, unsigned *out) {
  __shared__ unsigned tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

KERNEL copy_not_committed(const unsigned *in, unsigned *out) {
  __shared__ unsigned tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_wait_prior(0);
  out[threadIdx.x] = tile[threadIdx.x];
}

KERNEL copy_not_committed_fixed(const unsigned *in, unsigned *out) {
  __shared__ unsigned tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[threadIdx.x] = tile[threadIdx.x];
}

// With nothing left to fetch there is no newer group, and the last stage is the one left in flight.
template <bool commit_always>
__device__ void two_stages(const unsigned *in, unsigned *out, int steps) {
  __shared__ unsigned stages[2][32];
  unsigned t = threadIdx.x, sum = 0;
  __pipeline_memcpy_async(&stages[0][t], &in[t], 4);
  __pipeline_commit();
#pragma unroll 1
  for (int next = 1; next <= steps; next++) {
    if (next < steps) __pipeline_memcpy_async(&stages[next % 2][t], &in[32 * next + t], 4);
    if (next < steps || commit_always) __pipeline_commit();
    __pipeline_wait_prior(1);
    sum += stages[(next - 1) % 2][t];
  }
  out[t] = sum;
}

KERNEL last_stage_in_flight(const unsigned *in, unsigned *out, int steps) {
  two_stages<false>(in, out, steps);
}

KERNEL last_stage_in_flight_fixed(const unsigned *in, unsigned *out, int steps) {
  two_stages<true>(in, out, steps);
}

KERNEL barrier_before_wait(const unsigned *in, unsigned *out) {
  __shared__ unsigned tile[32];
  if (threadIdx.x < 32) __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  __syncthreads();
  __pipeline_wait_prior(0);
  out[threadIdx.x] = tile[threadIdx.x % 32];
}

KERNEL barrier_before_wait_fixed(const unsigned *in, unsigned *out) {
  __shared__ unsigned tile[32];
  if (threadIdx.x < 32) __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x % 32];
}

KERNEL copy_not_on_its_barrier(const unsigned *in, unsigned *out) {
  __shared__ unsigned tile[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> filled;
  if (threadIdx.x == 0) init(&filled, blockDim.x);
  __syncthreads();
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
  filled.arrive_and_wait();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

KERNEL copy_not_on_its_barrier_fixed(const unsigned *in, unsigned *out) {
  __shared__ unsigned tile[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> filled;
  if (threadIdx.x == 0) init(&filled, blockDim.x);
  __syncthreads();
  cuda::memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], cuda::aligned_size_t<4>(4), filled);
  filled.arrive_and_wait();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

KERNEL block_sync_for_grid(unsigned *cells, unsigned *out) {
  auto grid = cooperative_groups::this_grid();
  cells[grid.thread_rank()] += 1;
  __syncthreads();
  out[grid.thread_rank()] = cells[grid.size() - 1 - grid.thread_rank()];
}

KERNEL block_sync_for_grid_fixed(unsigned *cells, unsigned *out) {
  auto grid = cooperative_groups::this_grid();
  cells[grid.thread_rank()] += 1;
  grid.sync();
  out[grid.thread_rank()] = cells[grid.size() - 1 - grid.thread_rank()];
}

KERNEL grid_sync_in_plain_launch(unsigned *cells) {
  cells[threadIdx.x] += 1;
  cooperative_groups::this_grid().sync();
  if (threadIdx.x == 0) cells[0] += cells[1];
}

KERNEL grid_sync_in_plain_launch_fixed(unsigned *cells) {
  cells[threadIdx.x] += 1;
  __syncthreads();
  if (threadIdx.x == 0) cells[0] += cells[1];
}
