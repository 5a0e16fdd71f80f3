#include "backends/gpu/kernels/primitives.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

cudaError_t mpm_gpu_sort(void* scratch, size_t* bytes, mpm_sort_arrays* arrays, int32_t count,
                         int bits, cudaStream_t stream) {
  cub::DoubleBuffer<uint64_t> keys(arrays->keys[0], arrays->keys[1]);
  cub::DoubleBuffer<int32_t> values(arrays->values[0], arrays->values[1]);
  const cudaError_t result =
      cub::DeviceRadixSort::SortPairs(scratch, *bytes, keys, values, count, 0, bits, stream);
  *arrays = {{keys.Current(), keys.Alternate()}, {values.Current(), values.Alternate()}};
  return result;
}

cudaError_t mpm_gpu_scan(void* scratch, size_t* bytes, int32_t* values, int32_t count,
                         cudaStream_t stream) {
  return cub::DeviceScan::InclusiveSum(scratch, *bytes, values, values, count, stream);
}
