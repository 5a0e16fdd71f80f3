/* In the common subset of C and CUDA C++: the tests compile this file as C. */
#include "backends/gpu/cuda/entries.h"
#include "backends/gpu/kernels/all.h"

MPM_GPU_KERNELS(GPU_ENTRY)

#define ENTRY_NAME(index, name, ...) mpm_##name,

#ifdef __cplusplus
extern "C"
#endif
    const mpm_cuda_entries MPM_OF_VARIANT(mpm_cuda) = {{MPM_GPU_KERNELS(ENTRY_NAME)}};
