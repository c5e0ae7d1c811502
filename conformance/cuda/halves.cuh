// f16 and bf16, as their headers spell them.
#pragma once
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "common.cuh"

template <class Half> __device__ Half half_operand(u32 index) {
  u16 bits = operand(index) >> 16 ^ operand(index);
  return *reinterpret_cast<Half *>(&bits);
}

template <class Half, class Pair> __device__ void half_arithmetic(u64 *buffer) {
  Rows out(buffer);
  Half a = half_operand<Half>(0), b = half_operand<Half>(1), c = half_operand<Half>(2);
  out << float(__hadd_rn(a, b)) << float(__hmul_rn(a, b)) << float(__hfma(a, b, c));
  out << float(__hmax(a, b)) << float(__habs(-a)) << float(hrint(a)) << (a < b) << __hisnan(a);
  out << float(Half(__uint_as_float(operand(3)))) << float(Half(int(operand(3)) >> 12));
  Pair product = __hfma2(Pair(a, b), Pair(b, c), Pair(c, a)), less = __hlt2(Pair(a, b), Pair(b, c));
  out << float(product.x) << float(product.y) << float(less.x) << float(less.y);

  // Small whole numbers add up to the same in any order.
  __shared__ Half counts[2];
  __shared__ Pair totals;
  if (local_id() == 0) counts[0] = counts[1] = totals.x = totals.y = Half(0);
  __syncthreads();
  atomicAdd(&counts[local_id() % 2], Half(local_id() % 3));
  atomicAdd(&totals, Pair(Half(1), Half(-2)));
  __syncthreads();
  out << float(counts[local_id() % 2]) << float(totals.x) << float(totals.y);
}

KERNEL(f16_arithmetic) { half_arithmetic<__half, __half2>(buffer); }
KERNEL(bf16_arithmetic) { half_arithmetic<__nv_bfloat16, __nv_bfloat162>(buffer); }

// The result of an instruction on one half, and then of the same on a pair.
#define APPROXIMATE(opcode, Half, Pair)                                                            \
  {                                                                                                \
    Pair in(Half(x), Half(-x / 3)), pair;                                                          \
    Half one;                                                                                      \
    asm(opcode " %0, %1;" : "=h"(*(u16 *)&one) : "h"(*(u16 *)&in.x));                              \
    asm(opcode "x2 %0, %1;" : "=r"(*(u32 *)&pair) : "r"(*(u32 *)&in));                             \
    out << float(one) << float(pair.x) << float(pair.y);                                           \
  }

KERNEL(approx_f16) {
  Rows out(buffer);
  float x = (int(local_id()) - 16) * 0.53f;
  APPROXIMATE("ex2.approx.f16", __half, __half2)
  APPROXIMATE("tanh.approx.f16", __half, __half2)
}

#if __CUDA_ARCH__ >= 900
KERNEL(approx_bf16) {
  Rows out(buffer);
  float x = (int(local_id()) - 16) * 0.53f;
  APPROXIMATE("ex2.approx.ftz.bf16", __nv_bfloat16, __nv_bfloat162)
  APPROXIMATE("tanh.approx.bf16", __nv_bfloat16, __nv_bfloat162)
}
#endif
