// Kernels that are sound C++, and ask more of the stack, the heap or `printf` than a GPU has.
// After a change, run build.sh.
#include <stdio.h>

#define KERNEL extern "C" __global__ void

__device__ unsigned digest(const unsigned *data, unsigned n) {
  return n == 0 ? 0 : (digest(data + 1, n - 1) >> 1) + data[0];
}

KERNEL deep_recursion(const unsigned *data, unsigned n, unsigned *out) { *out = digest(data, n); }

KERNEL deep_recursion_fixed(const unsigned *data, unsigned n, unsigned *out) {
  unsigned sum = 0;
#pragma unroll 1
  while (n > 0) sum = (sum >> 1) + data[--n];
  *out = sum;
}

KERNEL heap_exhausted(unsigned *out) {
  volatile unsigned *scratch = static_cast<unsigned *>(malloc(1 << 20));
  __syncthreads();
  scratch[0] = threadIdx.x;
  out[threadIdx.x] = threadIdx.x;
  free(const_cast<unsigned *>(scratch));
}

KERNEL heap_exhausted_fixed(unsigned *out) {
  volatile unsigned *scratch = static_cast<unsigned *>(malloc(1 << 10));
  __syncthreads();
  scratch[0] = threadIdx.x;
  out[threadIdx.x] = threadIdx.x;
  free(const_cast<unsigned *>(scratch));
}

KERNEL size_format(size_t n) { printf("%zu of %d\n", n, 7); }

KERNEL size_format_fixed(size_t n) { printf("%llu of %d\n", (unsigned long long)n, 7); }

#define FOUR(x) x, x, x, x
#define SIXTEEN(x) FOUR(x), FOUR(x), FOUR(x), FOUR(x)
#define FORMATS "%d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d "

KERNEL long_print(int x) { printf(FORMATS FORMATS "%d\n", SIXTEEN(x), SIXTEEN(x), x); }

KERNEL long_print_fixed(int x) {
  printf(FORMATS FORMATS, SIXTEEN(x), SIXTEEN(x));
  printf("%d\n", x);
}
