// `cp.async`, its groups, and `mbarrier`.
#pragma once
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>

#include "common.cuh"

#pragma nv_diag_suppress static_var_with_dynamic_init

// Gives the thread 16 bytes of global memory to copy, in the buffer's last rows.
__device__ inline const uint4 *source(u64 *buffer) {
  uint4 *own = reinterpret_cast<uint4 *>(buffer + 62 * 512) + global_id();
  *own = make_uint4(operand(2), operand(3), operand(4), operand(5));
  return own;
}

__device__ inline u32 shared_address(const void *at) { return __cvta_generic_to_shared(at); }

__device__ inline Rows &operator<<(Rows &out, uint4 value) {
  return out << (u64(value.y) << 32 | value.x) << (u64(value.w) << 32 | value.z);
}

#define COPY(form, to, rest, ...)                                                                  \
  asm volatile("{ .reg .pred odd; setp.ne.u32 odd, %3, 0; cp.async." form " [%0], [%1], " rest     \
               "; }" ::"r"(shared_address(to)),                                                    \
               "l"(from), __VA_ARGS__                                                              \
               : "memory")

KERNEL(copy_lengths) {
  Rows out(buffer);
  __shared__ uint4 cells[9][64];
  u32 t = local_id();
  u64 from = __cvta_generic_to_global(source(buffer));
  for (auto &row : cells) row[t] = make_uint4(~0u, ~0u, ~0u, ~0u);
  COPY("ca.shared.global", &cells[0][t], "4", "r"(0), "r"(0));
  COPY("ca.shared.global.L2::128B", &cells[1][t], "8", "r"(0), "r"(0));
  COPY("cg.shared.global", &cells[2][t], "16", "r"(0), "r"(0));
  COPY("ca.shared.global", &cells[3][t], "4, %2", "r"(t % 5), "r"(0));
  COPY("ca.shared.global", &cells[4][t], "8, %2", "r"(t % 9), "r"(0));
  COPY("cg.shared.global", &cells[5][t], "16, %2", "r"(t % 17), "r"(0));
  COPY("ca.shared.global", &cells[6][t], "16, 7", "r"(0), "r"(0));
  COPY("cg.shared.global", &cells[7][t], "16, odd", "r"(0), "r"(t % 2));
  COPY("ca.shared.global", &cells[8][t], "8, !odd", "r"(0), "r"(t % 2));
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  for (auto &row : cells) out << row[63 - t];
}

KERNEL(copy_groups) {
  Rows out(buffer);
  __shared__ u32 stages[2][64];
  u32 t = local_id();
  const u32 *words = &source(buffer)->x;
  auto pipeline = cuda::make_pipeline();
  auto fetch = [&](u32 step) {
    pipeline.producer_acquire();
    if (step < 4) {
      cuda::memcpy_async(&stages[step % 2][t], words + step, cuda::aligned_size_t<4>(4), pipeline);
    }
    pipeline.producer_commit();
  };
  fetch(0);
#pragma unroll 1
  for (u32 step = 0; step < 4; step++) {
    fetch(step + 1);
    cuda::pipeline_consumer_wait_prior<1>(pipeline);
    __syncthreads();
    out << stages[step % 2][63 - t];
    __syncthreads();
  }
}

KERNEL(copy_barrier) {
  Rows out(buffer);
  __shared__ u32 cells[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  u32 t = local_id();
  const u32 *words = &source(buffer)->x;
  if (t == 0) init(&barrier, 64);
  __syncthreads();
#pragma unroll 1
  for (u32 step = 0; step < 4; step++) {
    cuda::memcpy_async(&cells[t], words + step, cuda::aligned_size_t<4>(4), barrier);
    barrier.arrive_and_wait();
    out << cells[63 - t];
    barrier.arrive_and_wait();
  }
}

// One warp fetches and the other consumes.
KERNEL(copy_pipeline) {
  Rows out(buffer);
  __shared__ u32 stages[2][32];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  u32 t = local_id();
  const u32 *words = &source(buffer)->x;
  auto role = t < 32 ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
  auto pipeline = cuda::make_pipeline(cooperative_groups::this_thread_block(), &state, role);
#pragma unroll 1
  for (u32 step = 0; step < 4; step++) {
    if (t < 32) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&stages[step % 2][t], words + step, cuda::aligned_size_t<4>(4), pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      out << stages[step % 2][63 - t];
      pipeline.consumer_release();
    }
  }
}

#define MBARRIER(code) asm volatile(code : "+l"(state), "+r"(answer) : "r"(at) : "memory")
#define ASK(test)                                                                                  \
  MBARRIER("{ .reg .pred p; mbarrier." test "; selp.u32 %1, 1, 0, p; }");                          \
  out << answer

// Each thread takes a barrier of its own through its phases.
KERNEL(barrier_phases) {
  Rows out(buffer);
  __shared__ u64 barriers[64];
  u32 at = shared_address(&barriers[local_id()]), answer = 0;
  u64 state = 0;
  MBARRIER("mbarrier.init.shared.b64 [%2], 5;");
  ASK("test_wait.parity.shared.b64 p, [%2], 0");
  ASK("test_wait.parity.shared.b64 p, [%2], 1");
  MBARRIER("mbarrier.arrive.noComplete.shared.b64 %0, [%2], 2; mbarrier.pending_count.b64 %1, %0;");
  out << answer;
  MBARRIER(
      "mbarrier.arrive_drop.noComplete.shared.b64 %0, [%2], 1; mbarrier.pending_count.b64 %1, %0;");
  out << answer;
  MBARRIER("mbarrier.arrive_drop.shared.b64 %0, [%2];");
  ASK("test_wait.shared.b64 p, [%2], %0");
  MBARRIER("mbarrier.arrive.shared.b64 _, [%2];");
  ASK("test_wait.shared.b64 p, [%2], %0");
  ASK("test_wait.parity.shared.b64 p, [%2], 1");
  MBARRIER("mbarrier.arrive.noComplete.shared.b64 %0, [%2], 2; mbarrier.pending_count.b64 %1, %0;");
  out << answer;
  MBARRIER("cp.async.mbarrier.arrive.noinc.shared.b64 [%2];");
  MBARRIER("{ .reg .pred p; AGAIN: mbarrier.test_wait.shared.b64 p, [%2], %0; @!p bra AGAIN; }");
  ASK("test_wait.parity.shared.b64 p, [%2], 0");
#if __CUDA_ARCH__ >= 900
  MBARRIER("mbarrier.arrive.release.cta.shared::cta.b64 %0, [%2], 3;");
  ASK("try_wait.acquire.cta.shared::cta.b64 p, [%2], %0, 1000");
  ASK("try_wait.parity.relaxed.cta.shared::cta.b64 p, [%2], 0");
#endif
  MBARRIER("mbarrier.inval.shared.b64 [%2];");
}
