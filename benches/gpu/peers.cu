// The CUDA C++ and CUB peers. `peers COMMAND N` prints "name<TAB>microseconds" for each, after
// checking its result. A matrix is square, with N elements.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_transform.cuh>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/logical.h>
#include <thrust/reduce.h>
#include <thrust/tabulate.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>

using Run = std::function<void()>;

void require(bool holds, const char *what) {
  if (!holds) {
    std::fprintf(stderr, "peers: %s\n", what);
    std::exit(1);
  }
}

void check(cudaError_t result) { require(result == cudaSuccess, cudaGetErrorString(result)); }

// The method of crates/warplab/src/backend/gpu/timing.rs.
double microseconds(const Run &run, cudaStream_t stream = nullptr) {
  cudaEvent_t start, end;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&end));
  auto microseconds_per_run = [&](int runs) {
    check(cudaEventRecord(start, stream));
    for (int i = 0; i < runs; i++) run();
    check(cudaEventRecord(end, stream));
    check(cudaEventSynchronize(end));
    check(cudaGetLastError());
    float milliseconds;
    check(cudaEventElapsedTime(&milliseconds, start, end));
    return milliseconds * 1e3 / runs;
  };
  microseconds_per_run(1);
  int runs = std::clamp(std::ceil(10000 / microseconds_per_run(1)), 1.0, 1000.0);
  microseconds_per_run(runs);
  double times[7];
  for (double &time : times) time = microseconds_per_run(runs);
  std::sort(times, times + 7);
  return times[3];
}

void print(const std::string &name, double time) { std::printf("%s\t%f\n", name.c_str(), time); }

void report(const std::string &name, const Run &run) { print(name, microseconds(run)); }

__host__ __device__ float sample(size_t i) {
  size_t mixed = (i + 1) * 0x9e3779b97f4a7c15;
  return ((mixed ^ mixed >> 29) * 0x9e3779b97f4a7c15 >> 40) / 8388608.0f - 1.0f;
}

struct Floats {
  thrust::device_vector<float> values;
  float *data;
  Floats(size_t n, size_t seed) : values(n), data(values.data().get()) { reset(seed); }
  void reset(size_t seed) {
    thrust::tabulate(values.begin(), values.end(),
                     [=] __device__(size_t i) -> float { return sample(seed + i); });
  }
};

// Runs once on fresh values, and holds every element against `expected`.
template <class Expected> void verify(Floats &result, Expected expected, const Run &run) {
  result.reset(0);
  run();
  const float *actual = result.data;
  auto first = thrust::counting_iterator<size_t>(0);
  auto right = [=] __device__(size_t i) -> bool { return actual[i] == expected(i); };
  require(thrust::all_of(thrust::device, first, first + result.values.size(), right),
          "wrong result");
}

template <class Expected>
void measure(const std::string &name, Floats &result, Expected expected, const Run &run) {
  verify(result, expected, run);
  report(name, run);
}

__global__ void scale_quads(float *data, float factor, size_t n) {
  size_t i = (size_t(blockIdx.x) * blockDim.x + threadIdx.x) * 4;
  if (i + 4 <= n) {
    float4 &quad = *reinterpret_cast<float4 *>(data + i);
    quad = {quad.x * factor, quad.y * factor, quad.z * factor, quad.w * factor};
  } else {
    for (; i < n; i++) data[i] *= factor;
  }
}

__global__ void add_quads(const float *__restrict__ a, const float *__restrict__ b, float *sum,
                          size_t n) {
  size_t i = (size_t(blockIdx.x) * blockDim.x + threadIdx.x) * 4;
  if (i + 4 <= n) {
    float4 p = *reinterpret_cast<const float4 *>(a + i),
           q = *reinterpret_cast<const float4 *>(b + i);
    *reinterpret_cast<float4 *>(sum + i) = {p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w};
  } else {
    for (; i < n; i++) sum[i] = a[i] + b[i];
  }
}

template <int Tile>
__global__ void transpose_tiles(const float *__restrict__ in, float *out, size_t side) {
  __shared__ float tile[Tile][Tile + 1];
  size_t left = blockIdx.x * Tile, top = blockIdx.y * Tile;
  for (int step = 0; step < Tile; step += 8) {
    int x = threadIdx.x, y = threadIdx.y + step;
    if (left + x < side && top + y < side) tile[y][x] = in[(top + y) * side + left + x];
  }
  __syncthreads();
  for (int step = 0; step < Tile; step += 8) {
    int x = threadIdx.x, y = threadIdx.y + step;
    if (top + x < side && left + y < side) out[(left + y) * side + top + x] = tile[x][y];
  }
}

unsigned blocks_for(size_t n, size_t per_block) { return (n + per_block - 1) / per_block; }

const int block_sizes[] = {128, 256, 512, 1024};

void scale(size_t n) {
  Floats data(n, 0);
  float factor = -1;
  auto expected = [=] __device__(size_t i) -> float { return sample(i) * factor; };
  auto multiply = [=] __device__(float value) -> float { return value * factor; };
  for (int block : block_sizes) {
    measure("CUDA C++", data, expected,
            [&] { scale_quads<<<blocks_for(n, block * 4), block>>>(data.data, factor, n); });
  }
  measure("CUB", data, expected,
          [&] { check(cub::DeviceTransform::Transform(data.data, data.data, n, multiply)); });
}

// The cost of one launch of `scale`, plain and as one of a graph's thousand.
void launches(size_t n) {
  const int count = 1000, block = 256;
  Floats data(n, 0);
  cudaStream_t stream;
  check(cudaStreamCreate(&stream));
  auto launch = [&](float factor) {
    scale_quads<<<blocks_for(n, block * 4), block, 0, stream>>>(data.data, factor, n);
  };
  auto negated = [=] __device__(size_t i) -> float { return -sample(i); };
  Run plain = [&] { launch(-1); };
  verify(data, negated, plain);
  print("plain", microseconds(plain, stream));

  // An odd number of changes of sign, so that a graph which did nothing would be seen.
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < count; i++) launch(i == 0 ? 1 : -1);
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  Run replay = [&] { check(cudaGraphLaunch(executable, stream)); };
  verify(data, negated, replay);
  print("graph", microseconds(replay, stream) / count);
}

void add(size_t n) {
  Floats a(n, n), b(n, 2 * n), sum(n, 0);
  auto expected = [=] __device__(size_t i) -> float { return sample(n + i) + sample(2 * n + i); };
  for (int block : block_sizes) {
    measure("CUDA C++", sum, expected,
            [&] { add_quads<<<blocks_for(n, block * 4), block>>>(a.data, b.data, sum.data, n); });
  }
  auto operands = cuda::std::make_tuple(a.data, b.data);
  measure("CUB", sum, expected, [&] {
    check(cub::DeviceTransform::Transform(operands, sum.data, n, cuda::std::plus<float>{}));
  });
}

void reduce(size_t n) {
  Floats values(n, 0), sum(1, 0);
  size_t scratch_bytes = 0;
  check(cub::DeviceReduce::Sum(nullptr, scratch_bytes, values.data, sum.data, n));
  thrust::device_vector<char> scratch(scratch_bytes);
  report("CUB", [&] {
    check(cub::DeviceReduce::Sum(scratch.data().get(), scratch_bytes, values.data, sum.data, n));
  });
  double exact = thrust::reduce(values.values.begin(), values.values.end(), 0.0);
  require(std::abs(sum.values[0] - exact) < 1e-4 * std::sqrt(n), "wrong sum");
}

void transpose(size_t n) {
  size_t side = std::sqrt(double(n));
  Floats in(n, n), out(n, 0);
  auto expected = [=] __device__(size_t i) -> float {
    return sample(n + i % side * side + i / side);
  };
  dim3 small(blocks_for(side, 32), blocks_for(side, 32)),
      big(blocks_for(side, 64), blocks_for(side, 64));
  measure("CUDA C++", out, expected,
          [&] { transpose_tiles<32><<<small, dim3(32, 8)>>>(in.data, out.data, side); });
  measure("CUDA C++", out, expected,
          [&] { transpose_tiles<64><<<big, dim3(64, 8)>>>(in.data, out.data, side); });
}

int main(int count, char **words) {
  require(count == 3, "usage: peers scale|add|matrix-add|reduce|transpose|launches N");
  std::string command = words[1];
  size_t n = std::stoull(words[2]);
  if (command == "scale") scale(n);
  else if (command == "add" || command == "matrix-add") add(n);
  else if (command == "reduce") reduce(n);
  else if (command == "transpose") transpose(n);
  else if (command == "launches") launches(n);
  else require(false, "unknown command");
}
