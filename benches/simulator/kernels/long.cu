// Kernels that are long, and kernels that never end.
// `nvcc -ptx -arch=sm_75 long.cu` writes long.ptx.
#define KERNEL extern "C" __global__ void

KERNEL bodies(const float4 *all, float4 *pulls, unsigned n) {
  __shared__ float4 tile[1024];
  float4 own = all[blockIdx.x * blockDim.x + threadIdx.x], pull = {};
  for (unsigned start = 0; start < n; start += blockDim.x) {
    tile[threadIdx.x] = all[start + threadIdx.x];
    __syncthreads();
    for (unsigned k = 0; k < blockDim.x; k++) {
      float x = tile[k].x - own.x, y = tile[k].y - own.y, z = tile[k].z - own.z;
      float nearness = rsqrtf(x * x + y * y + z * z + 0.01f);
      float weight = tile[k].w * nearness * nearness * nearness;
      pull.x += x * weight, pull.y += y * weight, pull.z += z * weight;
    }
    __syncthreads();
  }
  pulls[blockIdx.x * blockDim.x + threadIdx.x] = pull;
}

KERNEL add_alone(const float *a, const float *b, float *sum, unsigned n) {
  for (unsigned i = 0; i < n; i++) sum[i] = a[i] + b[i];
}

KERNEL iterate(float *data, unsigned n) {
  float x = data[threadIdx.x];
#pragma unroll 1
  for (unsigned i = 0; i < n; i++) x = 3.7f * x * (1 - x);
  data[threadIdx.x] = x;
}

// With an odd `end` these never end, and with a `step` of 0 they make no progress either.
#define UNTIL(end, step) for (unsigned long long i = 0; i != end; i += step)

KERNEL count(volatile float *data, unsigned n, unsigned end, unsigned step) {
  UNTIL(end, step) data[threadIdx.x] += 1;
}

KERNEL wander(float *data, unsigned n, unsigned end, unsigned step) {
  unsigned at = threadIdx.x;
  UNTIL(end, step) {
    at = at * 1664525 + 1013904223;
    data[__umulhi(at, n / blockDim.x) * blockDim.x + threadIdx.x] += 1;
  }
}
