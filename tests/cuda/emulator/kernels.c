/* The device's own kernels, compiled for the host. */
#define MPM_EMULATED_KERNELS
#include "backends/gpu/cuda/kernels.cu" /* NOLINT(bugprone-suspicious-include) */
