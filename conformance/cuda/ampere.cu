// Halves, asynchronous copies and cooperative launches. It is compiled for sm_80 and for sm_90,
// since NVIDIA's headers choose other instructions for each.
#include "asynchronous.cuh"
#include "grid.cuh"
#include "halves.cuh"
