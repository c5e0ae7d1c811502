// Faults against the PTX memory model, and misused barriers. After a change, run build.sh.

#define KERNEL extern "C" __global__ void
#define DEVICE static __device__ __forceinline__

KERNEL atomic_of_block_scope(unsigned *total) { atomicAdd_block(total, 1); }

KERNEL atomic_of_block_scope_fixed(unsigned *total) { atomicAdd(total, 1); }

// Two counters, which the first warp raises in one go.
KERNEL atomics_of_two_widths(unsigned *pair) {
  if (threadIdx.x < 32) atomicAdd(reinterpret_cast<unsigned long long *>(pair), 1ull << 32 | 1);
  else atomicAdd(pair + 1, 1);
}

KERNEL atomics_of_two_widths_fixed(unsigned *pair) {
  if (threadIdx.x < 32) atomicAdd(pair, 1);
  atomicAdd(pair + 1, 1);
}

KERNEL volatile_for_atomic(volatile unsigned *total) { *total = *total + 1; }

// Any thread may tell the others to stop.
KERNEL volatile_for_atomic_fixed(volatile unsigned *stop) {
  if (!*stop && threadIdx.x == 37) *stop = 1;
}

// In the rest, block 0 sends message[0] to block 1, which copies it to message[1].
DEVICE void release(unsigned *flag) {
  asm volatile("st.release.gpu.u32 [%0], 1;" ::"l"(flag) : "memory");
}

DEVICE void acquire(unsigned *flag) {
  unsigned raised;
  do {
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(raised) : "l"(flag) : "memory");
  } while (!raised);
}

KERNEL fence_only_acquires(unsigned *message, unsigned *flag) {
  if (blockIdx.x == 0) {
    message[0] = 42;
    asm volatile("fence.acquire.gpu;" ::: "memory");
    atomicExch(flag, 1);
  } else {
    acquire(flag);
    message[1] = message[0];
  }
}

KERNEL fence_only_acquires_fixed(unsigned *message, unsigned *flag) {
  if (blockIdx.x == 0) {
    message[0] = 42;
    asm volatile("fence.release.gpu;" ::: "memory");
    atomicExch(flag, 1);
  } else {
    acquire(flag);
    message[1] = message[0];
  }
}

KERNEL release_of_another_flag(unsigned *message, unsigned *flags) {
  if (blockIdx.x == 0) {
    message[0] = 42;
    release(flags + 1);
    atomicExch(flags, 1);
  } else {
    acquire(flags);
    message[1] = message[0];
  }
}

KERNEL release_of_another_flag_fixed(unsigned *message, unsigned *flags) {
  if (blockIdx.x == 0) {
    message[0] = 42;
    atomicExch(flags + 1, 1);
    release(flags);
  } else {
    acquire(flags);
    message[1] = message[0];
  }
}

KERNEL fence_in_another_thread(unsigned *message, unsigned *flag) {
  if (blockIdx.x == 0) {
    if (threadIdx.x == 0) {
      message[0] = 42;
      __threadfence();
    }
    __syncthreads();
    if (threadIdx.x == 32) atomicExch(flag, 1);
  } else if (threadIdx.x == 0) {
    acquire(flag);
    message[1] = message[0];
  }
}

KERNEL fence_in_another_thread_fixed(unsigned *message, unsigned *flag) {
  if (blockIdx.x == 0) {
    if (threadIdx.x == 0) message[0] = 42;
    __syncthreads();
    if (threadIdx.x == 32) release(flag);
  } else if (threadIdx.x == 0) {
    acquire(flag);
    message[1] = message[0];
  }
}

KERNEL flag_not_acquired(unsigned *message, unsigned *flag) {
  if (blockIdx.x == 0) {
    message[0] = 42;
    release(flag);
  } else {
    while (!atomicOr(flag, 0)) continue;
    message[1] = message[0];
  }
}

KERNEL flag_not_acquired_fixed(unsigned *message, unsigned *flag) {
  if (blockIdx.x == 0) {
    message[0] = 42;
    release(flag);
  } else {
    while (!atomicOr(flag, 0)) continue;
    __threadfence();
    message[1] = message[0];
  }
}

KERNEL count_over_block() { __barrier_sync_count(1, 128); }

KERNEL count_over_block_fixed() { __barrier_sync_count(1, blockDim.x); }

// The first warp leaves itself out of its count.
KERNEL counts_disagree() { __barrier_sync_count(1, threadIdx.x < 32 ? 64 : 96); }

KERNEL counts_disagree_fixed() { __barrier_sync_count(1, 96); }

DEVICE unsigned count_at_barrier() {
  unsigned count;
  asm volatile("barrier.red.popc.u32 %0, 0, 1;" : "=r"(count));
  return count;
}

KERNEL reduction_meets_sync(unsigned *out) {
  if (threadIdx.x < 32) out[threadIdx.x] = count_at_barrier();
  else __barrier_sync(0);
}

KERNEL reduction_meets_sync_fixed(unsigned *out) {
  unsigned count = count_at_barrier();
  if (threadIdx.x < 32) out[threadIdx.x] = count;
}
