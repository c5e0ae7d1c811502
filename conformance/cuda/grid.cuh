// A cooperative launch, whose blocks meet.
#pragma once
#include <cooperative_groups.h>

#include "common.cuh"

KERNEL(cooperative_rounds) {
  Rows out(buffer);
  auto grid = cooperative_groups::this_grid();
  u64 *cells = buffer + 63 * grid.size(), value = operand(0);
  out << grid.is_valid() << grid.thread_rank();
#pragma unroll 1
  for (u32 round = 1; round <= 4; round++) {
    cells[global_id()] = value;
    grid.sync();
    value += cells[(global_id() + 101 * round) % grid.size()];
    out << value;
    grid.sync();
  }
}
